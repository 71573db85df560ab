//! The approval dialog in GTK. The stock message box won't do: it gives the focus to its first button,
//! and a long mail would push its buttons off the screen.

use std::cell::Cell;
use std::time::Duration;

use ember_protocol::{Approval, Decision};
use gtk::gdk::ModifierType;
use gtk::gdk::keys::constants as keys;
use gtk::glib::{self, Propagation};
use gtk::prelude::*;
use gtk::{Dialog, Label, PolicyType, ResponseType, ScrolledWindow};
use tauri::AppHandle;
use tokio::sync::oneshot;

use super::DENY;
use crate::window;

/// A click or a key that was already on its way when the dialog opened must not approve.
const ARMING: Duration = Duration::from_millis(700);

/// Asks for approval. The dialog closes by itself if the question is withdrawn.
pub async fn ask(app: &AppHandle, approval: Approval) -> Option<Decision> {
    let (answered, answer) = oneshot::channel();
    let (_asking, withdrawn) = oneshot::channel::<()>();
    let window = window::in_front(app).or_else(|| window::get(app));
    app.run_on_main_thread(move || {
        let dialog = build(&approval);
        dialog.set_transient_for(window.and_then(|window| window.gtk_window().ok()).as_ref());
        let answered = Cell::new(Some(answered));
        dialog.connect_response(move |_, response| {
            let decision = if response == ResponseType::Accept { Decision::Approve } else { Decision::Deny };
            let _ = answered.take().map(|answered| answered.send(decision));
        });
        dialog.show_all();
        glib::spawn_future_local(async move {
            let _ = withdrawn.await;
            dialog.close();
        });
    })
    .ok()?;
    answer.await.ok()
}

fn build(approval: &Approval) -> Dialog {
    let dialog = Dialog::builder()
        .title("Ember asks")
        .modal(true)
        .resizable(false)
        .window_position(gtk::WindowPosition::CenterOnParent)
        .border_width(12)
        .build();

    let title = paragraph(&approval.title);
    let bold = gtk::pango::AttrList::new();
    bold.insert(gtk::pango::AttrInt::new_weight(gtk::pango::Weight::Bold));
    title.set_attributes(Some(&bold));
    let detail = ScrolledWindow::builder()
        .child(&paragraph(&approval.detail))
        .hscrollbar_policy(PolicyType::Never)
        .overlay_scrolling(false)
        .propagate_natural_height(true)
        .max_content_height(300)
        .can_focus(true)
        .build();
    let hint = paragraph("With the keyboard: Alt+A approves, and Esc declines.");
    hint.style_context().add_class("dim-label");
    let content = gtk::Box::builder().orientation(gtk::Orientation::Vertical).spacing(12).margin(8).build();
    content.add(&title);
    content.add(&detail);
    content.add(&hint);
    dialog.content_area().add(&content);
    dialog.content_area().set_spacing(8);

    dialog.add_action_widget(&gtk::Button::with_label(DENY), ResponseType::Reject);
    // A button that never has the focus cannot be pressed by Enter or Space.
    let approve = gtk::Button::builder().label(&approval.button).can_focus(false).sensitive(false).build();
    approve.style_context().add_class("suggested-action");
    dialog.add_action_widget(&approve, ResponseType::Accept);
    glib::timeout_add_local_once(ARMING, {
        let approve = approve.clone();
        move || approve.set_sensitive(true)
    });
    dialog.connect_key_press_event(move |_, press| {
        let is_approval = press.state().contains(ModifierType::MOD1_MASK) && press.keyval().to_lower() == keys::a;
        if is_approval && approve.is_sensitive() {
            approve.clicked();
            return Propagation::Stop;
        }
        Propagation::Proceed
    });
    // Nor does a stray key deny: the focus starts on the text, where the arrows scroll it.
    detail.grab_focus();
    dialog
}

/// Plain text: a label reads no markup unless it is told to.
fn paragraph(text: &str) -> Label {
    Label::builder()
        .label(text.replace('\0', "\u{fffd}"))
        .wrap(true)
        .wrap_mode(gtk::pango::WrapMode::WordChar)
        .width_chars(52)
        .max_width_chars(52)
        .xalign(0.0)
        .yalign(0.0)
        .build()
}

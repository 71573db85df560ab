//! Desktop notifications.

use ember_assistant::Assistant;
use ember_protocol::{About, Call, CallTool, Event, LessOfThis, Notification};
use notify_rust::Timeout;
use serde_json::json;
use tauri::{AppHandle, Emitter, Manager};

use crate::window;

const SNOOZE_MINUTES: u32 = 10;

/// Names Ember as the sender. Without that, the first notification asks "Where is use_default?".
#[cfg(target_os = "macos")]
pub fn register(app: &AppHandle) {
    if let Err(error) = notify_rust::set_application(&app.config().identifier) {
        tracing::warn!(%error, "notifications won't carry Ember's name");
    }
}

/// Shows a notification and acts on its buttons. Where the desktop shows none, the window does.
pub fn show(app: &AppHandle, notification: Notification) {
    let app = app.clone();
    // Waiting for a button blocks for as long as the notification stays.
    std::thread::spawn(move || {
        if let Some(page) = window::with_focus(&app).filter(|_| matches!(notification.about, About::Run(_))) {
            // The page knows whether that conversation is on show, and says so itself if it isn't.
            let _ = app.emit_to(page.label(), "notification", notification);
            return;
        }
        match native(&notification).show() {
            Ok(shown) => shown.wait_for_action(|button| press(&app, button, &notification.about)),
            Err(error) => {
                tracing::warn!(%error, "the desktop showed no notification");
                notice(&app, format!("{}: {}", notification.title, notification.body));
            }
        }
    });
}

fn native(notification: &Notification) -> notify_rust::Notification {
    let mut native = notify_rust::Notification::new();
    let body = if reads_markup() { escape(&notification.body) } else { notification.body.clone() };
    native.appname("Ember").icon("ember-desktop").summary(&notification.title).body(&body);
    if cfg!(target_os = "linux") {
        native.action("default", "Open");
    }
    if let About::Reminder(_) = notification.about {
        native.action("Done", "Done").action("Snooze", "Snooze").timeout(Timeout::Never);
    }
    if let About::Nudge(_) = notification.about {
        native.action("Less", "Less of this");
    }
    native
}

fn press(app: &AppHandle, button: &str, about: &About) {
    let (tool, arguments) = match (button, about) {
        ("Done", About::Reminder(id)) => ("reminders.done", json!({ "id": id })),
        ("Snooze", About::Reminder(id)) => ("reminders.move", json!({ "id": id, "snooze_minutes": SNOOZE_MINUTES })),
        ("Less", About::Nudge(nudge)) => {
            let asked = tauri::async_runtime::block_on(app.state::<Assistant>().run(LessOfThis { nudge: *nudge }));
            return asked.unwrap_or_else(|error| notice(app, error.message));
        }
        ("default", _) => {
            window::show(app);
            let conversation = if let About::Run(conversation) = about { conversation.as_ref() } else { None };
            let _ = app.emit_to(window::LABEL, "reveal", conversation);
            return;
        }
        _ => return,
    };
    let command = CallTool { call: Call { tool: tool.into(), arguments } };
    if let Err(error) = tauri::async_runtime::block_on(app.state::<Assistant>().run(command)) {
        notice(app, error.message);
    }
}

/// Shows a text in the window until it is dismissed.
pub fn notice(app: &AppHandle, text: String) {
    let _ = app.emit("assistant", Event::Notice { text });
}

/// Whether the desktop reads a body as markup. It never reads a title so.
fn reads_markup() -> bool {
    #[cfg(target_os = "linux")]
    return notify_rust::get_capabilities().map_or(true, |all| all.iter().any(|one| one == "body-markup"));
    #[cfg(not(target_os = "linux"))]
    false
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_stays_text() {
        assert_eq!(escape("<b>salt</b> &amp; R&D"), "&lt;b&gt;salt&lt;/b&gt; &amp;amp; R&amp;D");
    }
}

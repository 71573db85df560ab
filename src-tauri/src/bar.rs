//! The small bar that opens over whatever the user is doing.

use ember_assistant::Assistant;
use ember_protocol::ConversationId;
use tauri::{AppHandle, Emitter, LogicalSize, Manager, PhysicalPosition, WebviewWindow, WindowEvent};

use crate::window;

pub const LABEL: &str = "bar";
/// The argument that opens it.
pub const QUICK: &str = "--quick";

const WIDTH: f64 = 680.0;
const MOST_HEIGHT: f64 = 560.0;

pub fn get(app: &AppHandle) -> Option<WebviewWindow> {
    app.get_webview_window(LABEL)
}

/// Opens the bar, or closes it if it is in front. It is made at its first use, since a webview takes much memory.
pub fn toggle(app: &AppHandle) {
    match get(app) {
        Some(bar) if window::is_shown(&bar) && bar.is_focused().unwrap_or(false) => close_bar(bar),
        _ => open(app),
    }
}

pub fn open(app: &AppHandle) {
    let opened = get(app).map_or_else(|| create(app), Ok).and_then(|bar| {
        place(&bar)?;
        bar.show().and(bar.set_focus()).and(app.emit_to(LABEL, "opened", ()))
    });
    if let Err(error) = opened {
        tracing::warn!(%error, "the bar couldn't be opened");
    }
}

fn create(app: &AppHandle) -> tauri::Result<WebviewWindow> {
    let bar = window::build(app, LABEL)?;
    let closing = bar.clone();
    bar.on_window_event(move |event| {
        if let WindowEvent::CloseRequested { api, .. } = event {
            api.prevent_close();
            close_bar(closing.clone());
        }
    });
    Ok(bar)
}

/// In the upper part of the screen that has the pointer. Wayland lets no window place itself.
fn place(bar: &WebviewWindow) -> tauri::Result<()> {
    let under_pointer = bar.cursor_position().ok().and_then(|at| bar.monitor_from_point(at.x, at.y).ok()?);
    let Some(screen) = under_pointer.or(bar.primary_monitor()?) else { return Ok(()) };
    let (corner, size) = (screen.position().cast::<f64>(), screen.size().cast::<f64>());
    let width = WIDTH * zoom(bar) * screen.scale_factor();
    bar.set_position(PhysicalPosition::new(corner.x + (size.width - width) / 2.0, corner.y + size.height / 5.0))
}

fn zoom(bar: &WebviewWindow) -> f64 {
    f64::from(bar.state::<Assistant>().state().settings.get().app.zoom) / 100.0
}

/// Makes the bar as tall as what its page shows.
#[tauri::command]
pub fn fit_bar(bar: WebviewWindow, height: f64) -> tauri::Result<()> {
    bar.set_size(LogicalSize::new(WIDTH * zoom(&bar), height.clamp(40.0, MOST_HEIGHT) * zoom(&bar)))
}

#[tauri::command]
pub fn close_bar(bar: WebviewWindow) {
    if let Err(error) = bar.hide() {
        tracing::warn!(%error, "the bar couldn't be closed");
    }
}

/// Goes on in the window, with the bar's conversation and what was typed.
#[tauri::command]
pub fn carry_into_window(bar: WebviewWindow, conversation: Option<ConversationId>, draft: String) -> tauri::Result<()> {
    let app = bar.app_handle().clone();
    close_bar(bar);
    window::show(&app);
    app.emit_to(window::LABEL, "carried", serde_json::json!({ "conversation": conversation, "draft": draft }))
}

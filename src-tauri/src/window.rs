//! The window, and what the bar has in common with it.

use ember_assistant::Assistant;
use ember_protocol::ClosePrivateChats;
use tauri::utils::config::WindowConfig;
use tauri::window::Color;
use tauri::{AppHandle, LogicalSize, Manager, Theme, Url, WebviewWindow, WebviewWindowBuilder, WindowEvent};
use tauri_plugin_window_state::{AppHandleExt, StateFlags};

use crate::{bar, dictation, tray};

pub const LABEL: &str = "main";

/// What is kept of the window between starts.
pub const REMEMBERED: StateFlags = StateFlags::SIZE.union(StateFlags::POSITION).union(StateFlags::MAXIMIZED);

/// `--page` of the dark theme in `ui/src/styles/tokens.css`.
const DARK_PAGE: Color = Color(0x1d, 0x1a, 0x17, 0xff);

/// Makes the window, hidden. Closing it leaves Ember in the tray, or quits where there is none.
pub fn create(app: &AppHandle) -> tauri::Result<()> {
    let (window, app) = (build(app, LABEL)?, app.clone());
    window.on_window_event(move |event| {
        let WindowEvent::CloseRequested { api, .. } = event else { return };
        if !tray::is_shown(&app) {
            // The bar, though hidden, would keep her running.
            return app.exit(0);
        }
        api.prevent_close();
        // Logging out ends a process in the tray without a proper exit, which is when the size is saved.
        let _ = app.save_window_state(REMEMBERED);
        let _ = get(&app).map(|window| window.hide());
        tauri::async_runtime::spawn(close_private_chats(app.clone()));
    });
    Ok(())
}

/// Makes one of the configuration's windows, hidden.
pub fn build(app: &AppHandle, label: &str) -> tauri::Result<WebviewWindow> {
    let window = WebviewWindowBuilder::from_config(app, config(app, label)?)?
        .on_navigation(is_own_page)
        // A page that is loaded again no longer shows that the microphone is on.
        .on_page_load(|window, _| dictation::cancel_listening(window.state()))
        .build()?;
    dress(&window)?;
    // Until the page is drawn the webview is white, which flashes on a dark desktop.
    if window.theme()? == Theme::Dark {
        window.set_background_color(Some(DARK_PAGE))?;
    }
    Ok(window)
}

fn config<'a>(app: &'a AppHandle, label: &str) -> tauri::Result<&'a WindowConfig> {
    app.config().app.windows.iter().find(|config| config.label == label).ok_or(tauri::Error::WindowNotFound)
}

/// Gives a window its frame's theme and its zoom. Its smallest size grows with the zoom, so that all still fits.
pub fn dress(window: &WebviewWindow) -> tauri::Result<()> {
    let (settings, config) =
        (window.state::<Assistant>().state().settings.get(), config(window.app_handle(), window.label())?);
    let zoom = f64::from(settings.app.zoom) / 100.0;
    window.set_zoom(zoom)?;
    let least = config.min_width.zip(config.min_height);
    window.set_min_size(least.map(|(width, height)| LogicalSize::new(width * zoom, height * zoom)))?;
    let theme = match settings.app.theme {
        ember_protocol::Theme::Auto => None,
        ember_protocol::Theme::Light => Some(Theme::Light),
        ember_protocol::Theme::Dark => Some(Theme::Dark),
    };
    // GTK takes no theme for the light one, and would then tell the page that the system's is light too.
    if cfg!(target_os = "linux") { Ok(()) } else { window.set_theme(theme) }
}

async fn close_private_chats(app: AppHandle) {
    let assistant = app.state::<Assistant>().inner().clone();
    if let Err(error) = assistant.run(ClosePrivateChats { except: None }).await {
        tracing::warn!(code = ?error.code, "a private chat outlasted its window");
    }
}

pub fn get(app: &AppHandle) -> Option<WebviewWindow> {
    app.get_webview_window(LABEL)
}

/// Brings the window to the front.
pub fn show(app: &AppHandle) {
    if let Some(window) = get(app)
        && let Err(error) = window.unminimize().and(window.show()).and(window.set_focus())
    {
        tracing::warn!(%error, "the window couldn't be shown");
    }
}

pub fn is_shown(window: &WebviewWindow) -> bool {
    window.is_visible().unwrap_or(false) && !window.is_minimized().unwrap_or(false)
}

/// The bar if it is open, or else the window if that is on the screen.
pub fn in_front(app: &AppHandle) -> Option<WebviewWindow> {
    bar::get(app).into_iter().chain(get(app)).find(is_shown)
}

pub fn with_focus(app: &AppHandle) -> Option<WebviewWindow> {
    app.webview_windows().into_values().find(|window| window.is_focused().unwrap_or(false))
}

fn is_own_page(address: &Url) -> bool {
    address.scheme() == "tauri"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_window_goes_nowhere_else() {
        let check = |address: &str, allowed| assert_eq!(is_own_page(&address.parse().unwrap()), allowed, "{address}");
        check("tauri://localhost/", true);
        for foreign in ["https://example.com", "http://localhost", "file:///tmp/a.html", "data:text/html,a"] {
            check(foreign, false);
        }
    }
}

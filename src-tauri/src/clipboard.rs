//! The clipboard, for the bar and the token.

use arboard::Clipboard;
use ember_protocol::{Error, Result};
use parking_lot::Mutex;
use tauri::WebviewWindow;

use crate::window;

/// On Linux, what Ember has copied is there only for as long as this is.
static CLIPBOARD: Mutex<Option<Clipboard>> = Mutex::new(None);

#[tauri::command(async)]
pub fn read_clipboard(page: WebviewWindow) -> Result<String> {
    if !window::is_shown(&page) {
        return Err(Error::refused("The clipboard is read only while the bar is open."));
    }
    let text = with(|clipboard| match clipboard.get_text() {
        Err(arboard::Error::ContentNotAvailable) => Ok(String::new()),
        text => text,
    })?;
    if text.trim().is_empty() {
        return Err(Error::not_found("There is no text on the clipboard. Copy some first."));
    }
    Ok(text)
}

#[tauri::command(async)]
pub fn write_clipboard(text: String) -> Result<()> {
    with(|clipboard| clipboard.set_text(text))
}

fn with<T>(work: impl FnOnce(&mut Clipboard) -> Result<T, arboard::Error>) -> Result<T> {
    let mut kept = CLIPBOARD.lock();
    let done = kept.take().map_or_else(Clipboard::new, Ok).and_then(|clipboard| work(kept.insert(clipboard)));
    done.map_err(|error| Error::unavailable(format!("The clipboard can't be used ({error}).")))
}

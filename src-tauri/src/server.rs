//! The server for other programs, which runs while its switch is on.

use ember_assistant::Assistant;
use ember_protocol::Result;
use ember_serve::Server;
use tauri::{AppHandle, Manager, State};
use tokio::sync::Mutex;

use crate::{clipboard, notify};

/// The port that was last tried, and what came of it.
#[derive(Default)]
pub struct Serving(Mutex<Option<(u16, Result<Server>)>>);

/// Starts, moves or stops the server as the settings say, and gives its address if it runs.
#[tauri::command]
pub async fn server_status(app: AppHandle) -> Result<Option<String>> {
    let (assistant, serving) = (app.state::<Assistant>(), app.state::<Serving>());
    let mut serving = serving.0.lock().await;
    let settings = &assistant.state().settings.get().serve;
    serving.take_if(|(port, _)| !settings.enabled || *port != settings.port);
    if settings.enabled && serving.is_none() {
        let started = Server::start(assistant.inner().clone(), settings.port).await;
        if let Err(error) = &started {
            notify::notice(&app, format!("Other programs can't reach Ember. {error}"));
        }
        *serving = Some((settings.port, started));
    }
    serving.as_ref().map(|(_, server)| server.as_ref().map(Server::address).map_err(Clone::clone)).transpose()
}

/// Puts the token on the clipboard, past the page.
#[tauri::command]
pub async fn copy_token(assistant: State<'_, Assistant>, renew: bool) -> Result<()> {
    clipboard::write_clipboard(if renew {
        assistant.renew_serve_token().await?
    } else {
        assistant.serve_token().await?
    })
}

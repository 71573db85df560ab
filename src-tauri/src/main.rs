//! Ember's window. It carries commands to the assistant and events back, and lends her the desktop: dialogs,
//! notifications, the tray, the bar, the clipboard, the microphone and a voice. It holds no logic of its own.

mod bar;
mod clipboard;
mod dialog;
mod dictation;
mod launch;
mod microphone;
mod notify;
mod server;
mod speaker;
mod tray;
mod window;

use std::sync::Arc;

use async_trait::async_trait;
use ember_assistant::{Assistant, Options, Recovery, Shell};
use ember_protocol::{Approval, Decision, Error, ErrorCode, Event, Notification, Result, Topic};
use serde_json::Value;
use tauri::async_runtime::{block_on, spawn};
use tauri::{AppHandle, Emitter, Manager, RunEvent, State};
use tokio::sync::broadcast::Receiver;
use tokio::sync::broadcast::error::RecvError;
use tokio::sync::{Notify, oneshot};

use crate::launch::Launcher;

/// The page listens before it sends its first command. Events wait for that, or an early notice would be lost.
static PAGE_LISTENS: Notify = Notify::const_new();

fn main() -> tauri::Result<()> {
    let sizes =
        tauri_plugin_window_state::Builder::new().with_state_flags(window::REMEMBERED).with_denylist(&[bar::LABEL]);
    let app = tauri::Builder::default()
        .plugin(tauri_plugin_single_instance::init(|app, arguments, _| start_again(app, &arguments)))
        .plugin(tauri_plugin_autostart::Builder::new().arg(launch::AT_LOGIN).build())
        .plugin(tauri_plugin_dialog::init())
        .plugin(tauri_plugin_opener::Builder::new().open_js_links_on_click(false).build())
        .plugin(sizes.build())
        .manage(dictation::Dictation::default())
        .manage(speaker::Speaker::default())
        .manage(server::Serving::default())
        .invoke_handler(tauri::generate_handler![
            dispatch,
            dictation::listen,
            dictation::stop_listening,
            dictation::cancel_listening,
            speaker::speak,
            speaker::hush,
            clipboard::read_clipboard,
            clipboard::write_clipboard,
            bar::fit_bar,
            bar::close_bar,
            bar::carry_into_window,
            server::server_status,
            server::copy_token,
        ])
        .setup(|app| {
            spawn(start(app.handle().clone()));
            Ok(())
        })
        .build(context())?;

    app.run(|app, event| match event {
        RunEvent::Exit => {
            speaker::hush(app.state());
            dictation::cancel_listening(app.state());
            app.try_state::<Assistant>().iter().for_each(|assistant| block_on(assistant.close()));
        }
        #[cfg(target_os = "macos")]
        RunEvent::Reopen { .. } => window::show(app),
        _ => {}
    });
    Ok(())
}

/// What a second start of Ember does to the first, with the second's arguments.
fn start_again(app: &AppHandle, arguments: &[String]) {
    if arguments.iter().any(|argument| argument == bar::QUICK) && app.try_state::<Assistant>().is_some() {
        let handle = app.clone();
        let _ = app.run_on_main_thread(move || bar::toggle(&handle));
    } else {
        window::show(app);
    }
}

/// The configuration and the pages. The unit tests' build leaves them out: Tauri compresses the pages into a shared
/// folder with no lock, so of two builds at once, one can embed a half-written script and open a blank window.
fn context() -> tauri::Context {
    cfg_select! {
        test => unreachable!("unit tests open no window"),
        _ => tauri::generate_context!(),
    }
}

/// Carries one of the assistant's commands.
#[tauri::command]
async fn dispatch(assistant: State<'_, Assistant>, name: String, args: Value) -> Result<Value> {
    PAGE_LISTENS.notify_one();
    assistant.dispatch(&name, args).await
}

/// Opens the data folder and then the window, or says why not and quits.
async fn start(app: AppHandle) {
    if let Err(error) = run(&app).await {
        eprintln!("{error}");
        if error.code != ErrorCode::Stopped {
            dialog::fail(&app, "Ember can't start", &error.message).await;
        }
        app.exit(1);
    }
}

async fn run(app: &AppHandle) -> Result<()> {
    let assistant = open(app).await?;
    let events = assistant.events();
    app.manage(assistant.clone());
    let (appeared, appearing) = oneshot::channel();
    let handle = app.clone();
    let _ = app.run_on_main_thread(move || drop(appeared.send(appear(&handle))));
    let launcher = appearing.await.unwrap_or(Err(tauri::Error::FailedToReceiveMessage));
    let launcher = launcher.map_err(|error| Error::failed(format!("The window couldn't be opened: {error}.")))?;
    assistant.stay_resident();
    PAGE_LISTENS.notified().await;
    forward_events(app, events, launcher).await;
    Ok(())
}

/// Opens the data folder. If its database is damaged or missing, the last backup is offered.
async fn open(app: &AppHandle) -> Result<Assistant> {
    let options = || Options::from_environment(Arc::new(Desktop(app.clone())));
    let home = options()?.home;
    ember_assistant::start_logging(&home);
    match Assistant::open(options()?) {
        Err(error) if error.code == ErrorCode::Damaged => {
            let recovery = Recovery::of(&home);
            if dialog::ask(app, recovery.offer()).await != Some(Decision::Approve) {
                return Err(Error::stopped());
            }
            recovery.carry_out()?;
            Assistant::open(options()?)
        }
        opened => opened,
    }
}

/// Puts Ember on the desktop. The toolkit wants this done on the main thread.
fn appear(app: &AppHandle) -> tauri::Result<Launcher> {
    #[cfg(target_os = "macos")]
    notify::register(app);
    tray::create(app);
    let is_quick = launch::has_argument(bar::QUICK);
    if is_quick {
        bar::open(app);
    }
    window::create(app)?;
    if !is_quick && (!launch::has_argument(launch::AT_LOGIN) || !tray::is_shown(app)) {
        window::show(app);
    }
    Ok(Launcher::new(app))
}

async fn forward_events(app: &AppHandle, mut events: Receiver<Event>, mut launcher: Launcher) {
    follow_settings(app, &mut launcher);
    loop {
        let sent = match events.recv().await {
            Ok(event) => {
                if event == (Event::Changed { topic: Topic::Settings }) {
                    follow_settings(app, &mut launcher);
                }
                app.emit("assistant", event)
            }
            Err(RecvError::Lagged(_)) => app.emit("missed", ()),
            Err(RecvError::Closed) => return,
        };
        if let Err(error) = sent {
            tracing::warn!(%error, "an event didn't reach the window");
        }
    }
}

fn follow_settings(app: &AppHandle, launcher: &mut Launcher) {
    launcher.follow_settings();
    spawn(server::server_status(app.clone()));
    if let Err(error) = app.webview_windows().values().try_for_each(window::dress) {
        tracing::warn!(%error, "a window didn't take its theme or zoom");
    }
}

/// The desktop's ways to reach the user.
struct Desktop(AppHandle);

#[async_trait]
impl Shell for Desktop {
    async fn ask(&self, approval: Approval) -> Option<Decision> {
        // No dialog springs up over other work. The run waits, and a notification says so.
        window::in_front(&self.0)?;
        dialog::ask(&self.0, approval).await
    }

    fn notify(&self, notification: Notification) {
        notify::show(&self.0, notification);
    }
}

//! The ways to Ember that the settings choose: the global shortcut, and starting at login.

use ember_assistant::Assistant;
use tauri::{AppHandle, Manager};
use tauri_plugin_autostart::ManagerExt;
use tauri_plugin_global_shortcut::{GlobalShortcut, ShortcutState};

use crate::{bar, notify};

/// The argument with which the system starts Ember at login.
pub const AT_LOGIN: &str = "--at-login";

/// Whether Ember was started with an argument.
pub fn has_argument(wanted: &str) -> bool {
    std::env::args_os().any(|argument| argument == wanted)
}

/// Keeps the system in step with the settings.
pub struct Launcher {
    app: AppHandle,
    /// What was last tried, so that a failure is reported once.
    shortcut: String,
    start_at_login: bool,
}

impl Launcher {
    pub fn new(app: &AppHandle) -> Self {
        // Added here and not with the other plugins: some desktops have no global keys, and Ember must start there too.
        if let Err(error) = app.plugin(tauri_plugin_global_shortcut::Builder::new().build()) {
            tracing::warn!(%error, "there are no global shortcuts");
        }
        let start_at_login = app.autolaunch().is_enabled().unwrap_or(false);
        Self { app: app.clone(), shortcut: String::new(), start_at_login }
    }

    pub fn follow_settings(&mut self) {
        let settings = self.app.state::<Assistant>().state().settings.get();
        if self.shortcut != settings.app.shortcut {
            self.shortcut.clone_from(&settings.app.shortcut);
            if let Err(why) = self.register_shortcut() {
                self.report(format!(
                    "The shortcut {} can't be used ({why}). Choose another in Settings.",
                    self.shortcut
                ));
            }
        }
        if self.start_at_login != settings.app.start_at_login {
            self.start_at_login = settings.app.start_at_login;
            let login = self.app.autolaunch();
            if let Err(why) = if self.start_at_login { login.enable() } else { login.disable() } {
                self.report(format!("Starting at login couldn't be changed ({why}). Use the system's own settings."));
            }
        }
    }

    fn register_shortcut(&self) -> Result<(), Box<dyn std::error::Error>> {
        let keys = self.app.try_state::<GlobalShortcut<tauri::Wry>>().ok_or("this desktop has no global shortcuts")?;
        keys.unregister_all()?;
        if !self.shortcut.is_empty() {
            keys.on_shortcut(self.shortcut.as_str(), |app, _, press| {
                if press.state() == ShortcutState::Pressed {
                    bar::toggle(app);
                }
            })?;
        }
        Ok(())
    }

    fn report(&self, text: String) {
        tracing::warn!("{text}");
        notify::notice(&self.app, text);
    }
}

use tauri_build::{AppManifest, Attributes};

/// Naming the commands puts them under the capability files, like the plugins' commands.
const COMMANDS: &[&str] = &[
    "dispatch",
    "listen",
    "stop_listening",
    "cancel_listening",
    "speak",
    "hush",
    "read_clipboard",
    "write_clipboard",
    "fit_bar",
    "close_bar",
    "carry_into_window",
    "server_status",
    "copy_token",
];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    Ok(tauri_build::try_build(Attributes::new().app_manifest(AppManifest::new().commands(COMMANDS)))?)
}

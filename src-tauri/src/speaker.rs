//! The system's voice.

use std::io::ErrorKind;
use std::process::Stdio;

use ember_protocol::{Error, Language, Result};
use parking_lot::Mutex;
use tauri::State;
use tokio::io::AsyncWriteExt;
use tokio::process::Command;
use tokio_util::sync::{CancellationToken, DropGuard};

/// The sentence that is being said. Taking it out ends it.
#[derive(Default)]
pub struct Speaker(Mutex<Option<DropGuard>>);

/// Says a sentence in the place of any other, and returns when it is said. It is in the language of `whole`.
#[tauri::command]
pub async fn speak(speaker: State<'_, Speaker>, sentence: String, whole: String) -> Result<()> {
    let cancel = CancellationToken::new();
    *speaker.0.lock() = Some(cancel.clone().drop_guard());
    let language = ember_assistant::language_of(&whole).unwrap_or_default();
    cancel.run_until_cancelled(say(&sentence, language)).await.unwrap_or(Err(Error::stopped()))
}

#[tauri::command]
pub fn hush(speaker: State<'_, Speaker>) {
    speaker.0.lock().take();
}

async fn say(sentence: &str, language: Language) -> Result<()> {
    let (program, arguments) = if cfg!(target_os = "macos") {
        ("say", vec!["-f", "-"])
    } else {
        ("espeak-ng", vec!["-v", language.code(), "--stdin"])
    };
    let failed = |error: std::io::Error| match error.kind() {
        ErrorKind::NotFound => Error::unavailable(format!("There is no voice to read with. Install {program}.")),
        _ => Error::io(format_args!("run {program}"), &error),
    };
    let mut command = Command::new(program);
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).kill_on_drop(true);
    let mut voice = command.spawn().map_err(failed)?;
    if let Some(mut input) = voice.stdin.take() {
        input.write_all(as_words(sentence).as_bytes()).await.map_err(failed)?;
    }
    if !voice.wait().await.map_err(failed)?.success() {
        return Err(Error::unavailable("The voice couldn't speak. Check the system's sound settings."));
    }
    Ok(())
}

/// Both programs take commands in double brackets, and espeak-ng after a control character.
fn as_words(sentence: &str) -> String {
    sentence.replace(|c: char| c.is_control() || c == '[' || c == ']', " ")
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_text_gives_the_voice_no_commands() {
        assert_eq!(super::as_words("[[volm 0]]\u{1}50S a"), "  volm 0   50S a");
    }
}

//! Dictation: the microphone is on for one page at a time, and only while that page is on the screen.

use std::sync::mpsc;

use ember_assistant::Assistant;
use ember_protocol::{Dictating, Error, Result};
use parking_lot::Mutex;
use tauri::async_runtime::spawn_blocking;
use tauri::ipc::Channel;
use tauri::{Manager, State, WebviewWindow};
use tokio_util::sync::{CancellationToken, DropGuard};

use crate::{microphone, speaker, window};

/// The dictation that is under way. Taking it out ends it.
#[derive(Default)]
pub struct Dictation(Mutex<Option<(mpsc::Sender<()>, DropGuard)>>);

/// Records until [`stop_listening`], and gives what was said.
#[tauri::command]
pub async fn listen(page: WebviewWindow, news: Channel<Dictating>) -> Result<String> {
    let ((stop, stopping), cancel) = (mpsc::channel(), CancellationToken::new());
    *page.state::<Dictation>().0.lock() = Some((stop, cancel.clone().drop_guard()));
    speaker::hush(page.state());
    let (assistant, levels) = (page.state::<Assistant>().inner().clone(), news.clone());
    let meter = move |level| window::is_shown(&page) && levels.send(Dictating::Listening { level }).is_ok();
    let recorded = spawn_blocking(move || microphone::record(&stopping, meter)).await;
    let sound = recorded.map_err(|_| Error::failed("The microphone's driver crashed."))??;
    let progress = move |text| drop(news.send(Dictating::Working { text }));
    progress("Transcribing".into());
    let language = Some(assistant.state().settings.get().speech.language.clone()).filter(|code| !code.is_empty());
    let heard = cancel.run_until_cancelled(assistant.transcribe(sound.into(), language, progress)).await;
    Ok(heard.ok_or_else(Error::stopped)??.text)
}

/// Turns the microphone off, and has what it took transcribed.
#[tauri::command]
pub fn stop_listening(dictation: State<'_, Dictation>) {
    if let Some((stop, _)) = &*dictation.0.lock() {
        // It may have stopped by itself.
        let _ = stop.send(());
    }
}

/// Turns the microphone off, and drops what it took.
#[tauri::command]
pub fn cancel_listening(dictation: State<'_, Dictation>) {
    dictation.0.lock().take();
}

//! Transcribes recordings of any length, with a model that is downloaded at its first use.

use std::sync::Arc;

use ember_audio::Recording;
use ember_engine::Cancel;
use ember_engine::speech::{Listening, SAMPLE_RATE, Transcriber, WINDOW};
use ember_protocol::{Error, Language, ModelPhase, Result, Spoken, Transcription, player_time};
use tokio_util::sync::CancellationToken;

use super::catalog::Entry;
use super::library::with_repair;
use super::{Library, blocking, chat, size, worded};
use crate::{Listener, Priority};

/// How to transcribe a recording.
#[derive(Clone)]
pub struct Hearing {
    /// A catalog id, over the setting.
    pub model: Option<String>,
    /// A code such as `de`. Without one, the first words tell it.
    pub language: Option<String>,
    pub priority: Priority,
    /// Hears how it is going, in plain words.
    pub progress: Arc<dyn Fn(String) + Send + Sync>,
}

impl Hearing {
    /// For a user who is waiting.
    pub fn new(progress: impl Fn(String) + Send + Sync + 'static) -> Self {
        Self { model: None, language: None, priority: Priority::Chat, progress: Arc::new(progress) }
    }
}

impl Library {
    /// What is said in a recording. Dropping the future stops the work.
    pub async fn transcribe(&self, recording: Recording, hearing: Hearing) -> Result<Transcription> {
        let chosen = self.0.state.settings.get().speech.model.id();
        let id = hearing.model.as_deref().unwrap_or(chosen);
        let entry = self.0.catalog.speech.iter().find(|entry| entry.id == id);
        let entry = entry.ok_or_else(|| Error::not_found(format!("{id} is no speech model. {chosen} is one.")))?;
        let transcriber = self.0.transcriber.get(id, self.load_transcriber(entry, &hearing)).await?;
        if let Some(code) = hearing.language.as_ref().filter(|code| !transcriber.knows(code)) {
            return Err(Error::bad_input(format!("\"{code}\" is not a language's code, such as en or de.")));
        }
        blocking(move |cancel| listen(&transcriber, recording, hearing, cancel)).await
    }

    /// [`Library::transcribe`] for work on a blocking thread of the runtime.
    pub fn listener(&self, hearing: Hearing, cancel: CancellationToken) -> Arc<dyn Listener> {
        Arc::new(Blocking { library: self.clone(), hearing, cancel })
    }

    async fn load_transcriber(&self, entry: &Entry, hearing: &Hearing) -> Result<Transcriber> {
        if !self.0.shelf.has(entry) {
            self.0.machine.admit(&entry.name, entry.memory_bytes)?;
            let progress = hearing.progress.clone();
            let report = move |phase| {
                if let ModelPhase::Downloading { done, total, .. } = phase {
                    progress(format!("Downloading the speech model, once: {}% of {}", done * 100 / total, size(total)));
                }
            };
            self.0.shelf.install(entry, Arc::new(report)).await?;
        }
        let folder = self.0.shelf.folder.join(&entry.id);
        blocking(move |_| Transcriber::load(&folder).map_err(worded)).await.map_err(|error| with_repair(error, entry))
    }
}

struct Blocking {
    library: Library,
    hearing: Hearing,
    cancel: CancellationToken,
}

impl Listener for Blocking {
    fn transcribe(&self, recording: Recording) -> Result<Transcription> {
        let work = self.cancel.run_until_cancelled(self.library.transcribe(recording, self.hearing.clone()));
        tokio::runtime::Handle::current().block_on(work).unwrap_or(Err(Error::stopped()))
    }
}

/// No more than one window of the sound is in memory.
fn listen(model: &Transcriber, mut recording: Recording, hearing: Hearing, cancel: &Cancel) -> Result<Transcription> {
    let Hearing { mut language, priority, progress, .. } = hearing;
    let (favoured, priority) = (&Language::ALL.map(Language::code), chat::priority(priority));
    let seconds = |samples: usize| (samples as f64 * 100.0 / SAMPLE_RATE as f64).round() / 100.0;
    let (mut samples, mut past, mut segments) = (Vec::new(), 0, Vec::new());
    loop {
        recording.read(&mut samples, SAMPLE_RATE, WINDOW)?;
        if samples.is_empty() {
            break;
        }
        progress(match recording.seconds().filter(|all| *all > seconds(past.max(WINDOW))) {
            Some(all) => format!("Transcribing: {} of {}", player_time(seconds(past)), player_time(all)),
            None => "Transcribing".into(),
        });
        let listening = Listening { language: language.as_deref(), favoured, priority };
        let heard = model.hear(&samples, listening, cancel).map_err(worded)?;
        let spoken = |(span, text): (std::ops::Range<usize>, String)| Spoken {
            start: seconds(past + span.start),
            end: seconds(past + span.end),
            text,
        };
        segments.extend(heard.lines.into_iter().map(spoken));
        samples.drain(..heard.used);
        (language, past) = (language.or(heard.language), past + heard.used);
    }
    let text = Vec::from_iter(segments.iter().map(|spoken| spoken.text.as_str())).join(" ");
    Ok(Transcription { language: language.filter(|_| !text.is_empty()), text, seconds: seconds(past), segments })
}

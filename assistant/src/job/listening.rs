//! A step's way to the words in a recording.

use std::sync::Arc;

use ember_models::{Hearing, Listener, Recording};
use ember_protocol::{Event, Result, Transcription};

use super::Job;
use super::stopwatch::Stopwatch;

/// An hour's recording takes longer than a step may work.
struct OffTheClock(Arc<dyn Listener>, Stopwatch);

impl Listener for OffTheClock {
    fn transcribe(&self, recording: Recording) -> Result<Transcription> {
        let _listening = self.1.pause();
        self.0.transcribe(recording)
    }
}

impl Job {
    /// It shows its progress in the run, and stops with it.
    pub fn listener(&self) -> Arc<dyn Listener> {
        let (core, run) = (self.core.clone(), self.run.id.clone());
        let hearing = Hearing::new(move |text| core.emit(Event::Progress { run: run.clone(), text }));
        Arc::new(OffTheClock(self.core.library.listener(hearing, self.cancel.clone()), self.stopwatch.clone()))
    }
}

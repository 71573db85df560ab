//! All that another program can do with Ember. Each call is checked against what the user has opened, and is logged.

mod memory_search;
mod talk;
mod tools;

use std::sync::Arc;

use ember_guard::Audit;
use ember_models::{BareRequest, Completion, Hearing, Priority, Recording, Sink};
use ember_protocol::{AuditKind, Error, Result, Topic, Transcription};

use crate::actions::FOR_A_PROGRAM;
use crate::blocking;
use crate::core::Core;
use crate::reach::{self, Part};
pub use tools::{Answer, Offer};

/// A program that has shown a valid token. Nothing here approves anything. Cloning is cheap.
#[derive(Clone)]
pub struct Caller {
    core: Arc<Core>,
    reaches_everything: bool,
}

impl Caller {
    /// The id of the model that is the whole assistant.
    pub const EMBER: &str = "ember";

    pub(crate) async fn showing(core: Arc<Core>, shown: String) -> Result<Option<Self>> {
        blocking(move || {
            let keychain = &core.state.keychain;
            let for_everything = reach::token_for_everything(keychain);
            let reaches_everything = for_everything.is_some();
            let token = for_everything.or_else(|| reach::kept_token(keychain));
            Ok(token.filter(|token| reach::is_same_token(&shown, token)).map(|_| Self { core, reaches_everything }))
        })
        .await
    }

    /// The ids of the models that it may use.
    pub fn models(&self) -> Result<Vec<String>> {
        self.log("List the models", "")?;
        let bare = self.core.library.bare_models().into_iter().filter(|_| self.may_reach(Part::Models));
        Ok(self.may_reach(Part::Assistant).then(|| Self::EMBER.to_owned()).into_iter().chain(bare).collect())
    }

    /// A reply from a bare model. Dropping the future stops it.
    pub async fn complete(&self, model: &str, request: BareRequest, sink: Sink<'_>) -> Result<Completion> {
        self.logged(Part::Models, "Write a reply", model, self.core.library.complete(model, request, sink)).await
    }

    /// A vector for each text, with the number of its tokens.
    pub async fn embed(&self, model: &str, texts: Vec<String>) -> Result<Vec<(Vec<f32>, usize)>> {
        self.logged(Part::Models, "Turn texts into vectors", model, self.core.library.embed_whole(model, texts)).await
    }

    /// What is said in a recording. With no model, it is the user's own that listens.
    pub async fn transcribe(
        &self,
        model: Option<String>,
        language: Option<String>,
        recording: Recording,
    ) -> Result<Transcription> {
        let detail = model.clone().unwrap_or_default();
        let hearing = Hearing { model, language, priority: Priority::Background, ..Hearing::new(drop) };
        self.logged(Part::Models, "Transcribe a recording", &detail, self.core.library.transcribe(recording, hearing))
            .await
    }

    fn may_reach(&self, part: Part) -> bool {
        self.reaches_everything || part.is_open(&self.core.state.settings.get().serve)
    }

    /// Does some work if its part is open. It is logged before it begins, and again if it fails.
    async fn logged<T>(
        &self,
        part: Part,
        doing: &str,
        detail: &str,
        work: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        self.unless_refused(self.admit(part), doing, detail)?;
        self.log(doing, detail)?;
        self.unless_refused(work.await, doing, detail)
    }

    fn admit(&self, part: Part) -> Result<()> {
        if self.may_reach(part) {
            return Ok(());
        }
        Err(Error::refused(format!(
            "The user hasn't opened that to other programs. It is in Ember's Settings, under Programs (serve.{}).",
            part.name()
        )))
    }

    /// Logs a call that doesn't go ahead, with the reason.
    fn unless_refused<T>(&self, outcome: Result<T>, doing: &str, detail: &str) -> Result<T> {
        if let Err(error) = &outcome {
            self.log(&format!("{doing} (not done)"), format!("{error}\n{detail}").trim_end())?;
        }
        outcome
    }

    fn log(&self, doing: &str, detail: &str) -> Result<()> {
        let (summary, detail) = (&format!("{FOR_A_PROGRAM}{doing}"), &detail[..detail.floor_char_boundary(2_000)]);
        let entry = Audit { kind: AuditKind::Caller, run: None, action: None, summary, detail };
        ember_guard::audit(&self.core.state.store, entry)?;
        self.core.changed(Topic::Activity);
        Ok(())
    }
}

//! What every tool can do.

use std::sync::Arc;

use async_trait::async_trait;
use chrono::NaiveDate;
use ember_guard::{Approved, Net};
use ember_language::when::Now;
use ember_language::wording::literal;
use ember_models::{Finder, Listener};
use ember_protocol::{Error, Language, Outcome, Proposal, Result, RunId};
use ember_state::State;
use serde::de::DeserializeOwned;
use serde_json::Value;

/// Something that Ember can do.
///
/// A call goes `propose` → the gate → `run`. Arguments may come from a model or a page, so `propose` and `run` trust
/// nothing in them.
#[async_trait]
pub trait Tool: Send + Sync {
    /// Its name, such as `reminders.add`.
    fn name(&self) -> &str;

    /// What it does, in one sentence for a model.
    fn description(&self) -> &str;

    /// A JSON schema of its arguments: [`crate::schema_of`] their struct.
    fn parameters(&self) -> Value;

    /// Says what the call would do now. It changes nothing.
    async fn propose(&self, arguments: &Value, cx: &Context) -> Result<Proposal>;

    /// Words the call as a short question that a "yes" answers, in Markdown. It changes nothing.
    async fn offer(&self, arguments: &Value, cx: &Context) -> Result<String> {
        Ok(as_question(&self.propose(arguments, cx).await?))
    }

    /// Does it.
    async fn run(&self, call: Approved, cx: &Context) -> Result<Outcome>;

    /// Takes a call back from its [`Outcome::undo`], and says so. It refuses if the thing was edited since.
    async fn undo(&self, _record: &Value, _cx: &Context) -> Result<String> {
        Err(Error::refused("That can't be undone."))
    }

    /// Hears that the user denied a call, and may add a sentence to Ember's reply.
    async fn denied(&self, _arguments: &Value, _cx: &Context) -> Result<Option<String>> {
        Ok(None)
    }
}

/// What a tool works with.
#[derive(Clone)]
pub struct Context {
    pub state: State,
    pub net: Net,
    pub finder: Arc<dyn Finder>,
    pub listener: Arc<dyn Listener>,
    /// The run that the call belongs to, for the audit log.
    pub run: Option<RunId>,
    /// The files that the user attached to the conversation. A tool may read these outside the granted folders.
    pub attachments: Vec<std::path::PathBuf>,
    /// The language of confirmations and answers. Errors, dialogs and the log are in English.
    pub language: Language,
}

impl Context {
    /// The present, as the user reads and writes it.
    pub fn now(&self) -> Now {
        crate::now(&self.state, self.language)
    }
}

/// A day near enough to go without its year in English: "Friday 6 March".
pub(crate) fn short_date(date: NaiveDate, now: &Now) -> String {
    if now.language == Language::English { date.format("%A %-d %B").to_string() } else { now.date(date) }
}

/// The [`Tool::offer`] of a call that has no words of its own for it.
pub(crate) fn as_question(proposal: &Proposal) -> String {
    format!("{}?", literal(&proposal.summary))
}

/// Reads a call's arguments into a tool's own type.
pub fn arguments<T: DeserializeOwned>(value: &Value) -> Result<T> {
    serde_path_to_error::deserialize(value)
        .map_err(|error| Error::bad_input(format!("The tool's arguments don't fit: {error}.")))
}

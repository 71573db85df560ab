//! What a shell sees: commands in, events out.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use ember_models::{Hearing, Library, Recording};
use ember_protocol::{
    Action, ActionId, ActionStatus, Command, Decision, Error, ErrorCode, Event, Mode, Result, Run, RunId, Shape,
    Timestamp, Transcription, WorkSpec,
};
use ember_state::{Lock, State};
use ember_tools::documents::{self, Document};
use serde_json::Value;
use tokio::sync::broadcast;

use crate::caller::Caller;
use crate::core::Core;
use crate::shell::Options;
use crate::turn::{self, DryRun};
use crate::{actions, background, blocking, commands, data, grants, private_chats, reach, run, snapshot};

/// How long closing waits for an action that is under way.
const CLOSING_GRACE: Duration = Duration::from_secs(20);

/// Ember, open on one data folder. Cloning is cheap.
#[derive(Clone)]
pub struct Assistant(pub(crate) Arc<Core>);

impl Assistant {
    /// Opens the data folder, inside a Tokio runtime. It loads no model and starts no work.
    pub fn open(options: Options) -> Result<Self> {
        let core = Arc::new(Core::open(options)?);
        // A full disk must not keep the user from reading, and each is seen to again before it matters.
        let state = &core.state;
        for tidied in [
            actions::mark_orphans(&core),
            state.follow_grants().map(drop),
            state.rename_notes_in(&state.home.notes()).map(drop),
        ] {
            match tidied {
                Err(error) if error.code == ErrorCode::Damaged => return Err(error),
                Err(error) => tracing::warn!(code = ?error.code, "the data folder couldn't be tidied"),
                Ok(()) => {}
            }
        }
        private_chats::sweep(&core);
        core.tasks.spawn(background::forward_model_state(core.clone()));
        Ok(Self(core))
    }

    /// Carries out a command.
    pub async fn run<C: Command>(&self, command: C) -> Result<C::Reply> {
        commands::TABLE.run(self.0.clone(), command).await
    }

    /// Carries out a command given by its name and JSON fields.
    pub async fn dispatch(&self, name: &str, fields: Value) -> Result<Value> {
        commands::TABLE.dispatch(self.0.clone(), name, fields).await
    }

    /// The events from now on.
    pub fn events(&self) -> broadcast::Receiver<Event> {
        self.0.events.subscribe()
    }

    /// For the window: resumes interrupted runs, and does what [`Assistant::run_background`] does.
    pub fn stay_resident(&self) {
        self.0.tasks.spawn(background::resume_runs(self.0.clone()));
        self.0.tasks.spawn(background::look_at_data(self.0.clone()));
        self.run_background();
    }

    /// Runs the background agents, reminders and indexing, as soon as no other process does.
    pub fn run_background(&self) {
        self.0.tasks.spawn(background::run(self.0.clone()));
    }

    /// For a shell that is about to leave: the lock for another process to [think](Assistant::think) under, if
    /// there is anything to think about and nobody does.
    pub fn claim_thinking(&self) -> Result<Option<Lock>> {
        background::claim_thinking(&self.0)
    }

    /// Whether a process, such as the window's, runs the background agents.
    pub fn has_resident(&self) -> Result<bool> {
        background::has_resident(&self.0)
    }

    /// Does the background agents' work on what was lately said. It returns `false` if a turn cut that short.
    pub async fn think(&self) -> Result<bool> {
        self.0.mind.think().await
    }

    /// Sends a notification now if one is due. [`Assistant::run_background`] does so every few minutes.
    pub async fn speak_first(&self) -> Result<()> {
        background::nudges::speak_first(&self.0).await
    }

    /// Waits until a run has ended or only the user can move it, and returns it.
    pub async fn settled(&self, run: &RunId) -> Result<Run> {
        run::at_rest(&self.0, run).await;
        snapshot::run(&self.0, run)
    }

    /// Validates a plan, and returns its shape.
    pub async fn check_plan(&self, plan: Vec<WorkSpec>) -> Result<Shape> {
        Ok(run::staff(&self.0, plan).await?.shape())
    }

    /// Starts a plan.
    pub async fn run_plan(&self, plan: Vec<WorkSpec>, mode: Option<Mode>) -> Result<RunId> {
        run::start_plan(&self.0, plan, mode).await
    }

    /// The actions that one answer to `id` settles. That is an action's id, or a run's where just one waits or all
    /// are of one proposal.
    pub fn waiting_actions(&self, id: &str) -> Result<Vec<Action>> {
        let store = &self.0.state.store;
        let Ok(run) = store.run(&id.into()) else {
            let unknown =
                |_| Error::not_found(format!("There is no action or run {id}. `ember runs list` shows them."));
            return Ok(vec![store.action(&id.into()).map_err(unknown)?.action]);
        };
        let mut waiting: Vec<Action> = store.actions(&run.head.id)?.into_iter().map(|record| record.action).collect();
        waiting.retain(|action| action.status == ActionStatus::Waiting);
        if waiting.is_empty() {
            return Err(Error::bad_input(format!("Nothing in run {id} waits for approval.")));
        }
        if waiting.len() > 1 && !run.head.accepts_proposal {
            let ids: Vec<String> = waiting.iter().map(|action| format!("{} ({})", action.id, action.summary)).collect();
            return Err(Error::bad_input(format!("Several actions wait. Name one: {}.", ids.join(", "))));
        }
        Ok(waiting)
    }

    /// Settles waiting actions and carries their run on. It is no command, so that a webview cannot reach it.
    pub fn decide(&self, actions: &[Action], decision: Decision) -> Result<()> {
        let ids: Vec<ActionId> = actions.iter().map(|action| action.id.clone()).collect();
        run::decide(&self.0, &ids, decision)
    }

    /// `ImportData` for a user who typed the command: an archive's settings are restored without a dialog.
    pub async fn import(&self, path: &Path) -> Result<String> {
        data::import::import(&self.0, path, data::import::Asker::User).await
    }

    /// The text that Ember gets from any file. It is no command, because the webview may not read every file.
    pub async fn read_document(&self, path: PathBuf) -> Result<Document> {
        let listener = self.0.tool_context(None).listener;
        blocking(move || Ok(documents::read_or_hear(&path, &*listener)?)).await
    }

    /// What is said in a recording, of which nothing is kept. `progress` hears in plain words how it is going.
    pub async fn transcribe(
        &self,
        recording: Recording,
        language: Option<String>,
        progress: impl Fn(String) + Send + Sync + 'static,
    ) -> Result<Transcription> {
        self.0.library.transcribe(recording, Hearing { language, ..Hearing::new(progress) }).await
    }

    /// The token that other programs must show. It is made at need. It is no command, so the webview never has it.
    pub async fn serve_token(&self) -> Result<String> {
        let keychain = self.0.state.keychain.clone();
        blocking(move || {
            let token = reach::token_for_everything(&keychain).or_else(|| reach::kept_token(&keychain));
            token.map_or_else(|| reach::renew_token(&keychain), Ok)
        })
        .await
    }

    /// Makes a new token, and so shuts out every program that has the old one.
    pub async fn renew_serve_token(&self) -> Result<String> {
        let keychain = self.0.state.keychain.clone();
        if reach::token_for_everything(&keychain).is_some() {
            return Err(Error::conflict("The token is the one in EMBER_SERVE_TOKEN. Change it there."));
        }
        blocking(move || reach::renew_token(&keychain)).await
    }

    /// The way in for a program that shows this token, if it is the right one.
    pub async fn caller(&self, token: &str) -> Result<Option<Caller>> {
        Caller::showing(self.0.clone(), token.to_owned()).await
    }

    /// Reads a request as the first of a conversation, at `now` or at present, and does nothing about it.
    pub async fn dry_run(&self, text: String, now: Option<Timestamp>) -> Result<DryRun> {
        turn::dry_run(self.0.clone(), text, now).await
    }

    /// The data folder, for a shell that the user's own typing drives: a change through it raises no dialog.
    pub fn state(&self) -> &State {
        &self.0.state
    }

    /// After a change to `folders` through [`Assistant::state`], erases the text of those that are no longer granted.
    pub async fn follow_grants(&self) -> Result<()> {
        grants::follow(&self.0).await
    }

    /// The local models.
    pub fn library(&self) -> &Library {
        &self.0.library
    }

    /// Ends all work, and this process's private chats. Other runs that were under way can be resumed.
    pub async fn close(&self) {
        self.0.closing.cancel();
        self.0.library.cancel_pull();
        self.0.tasks.close();
        if tokio::time::timeout(CLOSING_GRACE, self.0.tasks.wait()).await.is_err() {
            tracing::warn!("closed while work was still under way");
        }
        private_chats::quit(&self.0);
        data::recovery::back_up(&self.0).await;
    }
}

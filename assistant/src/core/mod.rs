//! The parts that every turn and command works with.

pub(crate) mod drivers;

use std::sync::Arc;

use ember_guard::{Audit, Net};
use ember_mind::{Local, Mind, Presence};
use ember_models::{Embedder, Finder, Hearing, Library, Model};
use ember_protocol::{
    Approval, AuditKind, BriefLine, Decision, Error, Event, Language, ModelPhase, Result, RunId, Settings, Source,
    Timestamp, Topic,
};
use ember_state::State;
use ember_tools::{Context, Mcp};
use ember_understand::Reader;
use tokio::sync::{Mutex, broadcast};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::placement::{Ask, Placer};
use crate::shell::{Downloads, Options, Shell};
use crate::tools::{self, Registry};
use drivers::Drivers;

/// Room for a burst of streamed text while a shell is busy.
const EVENT_BACKLOG: usize = 8_192;

pub(crate) struct Core {
    pub state: State,
    pub net: Net,
    pub library: Library,
    pub local: Arc<dyn Model>,
    pub embedder: Arc<dyn Embedder>,
    pub finder: Arc<dyn Finder>,
    pub placer: Placer,
    pub tools: Registry,
    pub mind: Mind,
    pub reader: Reader,
    pub shell: Arc<dyn Shell>,
    pub events: broadcast::Sender<Event>,
    pub drivers: Drivers,
    /// What the brief last found outside.
    pub outside: Mutex<Option<Outside>>,
    /// Held while a dialog is open.
    pub dialog: Mutex<()>,
    /// Cancelled when Ember closes.
    pub closing: CancellationToken,
    /// The tasks that closing waits for.
    pub tasks: TaskTracker,
    downloads: Downloads,
    /// The program around Ember brought the local model.
    is_local_given: bool,
}

/// The weather and the unread mail, as the brief tells them.
#[derive(Clone)]
pub(crate) struct Outside {
    pub lines: Vec<BriefLine>,
    pub sources: Vec<Source>,
    /// When, in which language and with which settings they were looked up.
    pub asked: (Timestamp, Language, Arc<Settings>),
}

/// Where the local model is. One that isn't the library's is always at hand.
fn presence(state: State, library: Option<Library>) -> Box<dyn Fn() -> Presence + Send + Sync> {
    Box::new(move || match &library {
        _ if !state.settings.get().local.enabled => Presence::Missing,
        None => Presence::InMemory,
        Some(library) => match library.state().borrow().phase {
            ModelPhase::Ready => Presence::InMemory,
            // Another process may have downloaded it since.
            ModelPhase::Asleep | ModelPhase::Loading | ModelPhase::Missing | ModelPhase::Off if library.has_chat() => {
                Presence::OnDisk
            }
            _ => Presence::Missing,
        },
    })
}

impl Core {
    pub fn open(options: Options) -> Result<Self> {
        let state = State { keychain: options.keychain, ..State::open(options.home, options.clock)? };
        let (net, events) = (Net::new(state.clone()), broadcast::Sender::new(EVENT_BACKLOG));
        let library = Library::new(state.clone(), net.clone(), options.models_folder.clone());
        library.set_fixed_prompts([ember_understand::fixed_prompts(), ember_mind::fixed_prompts()].concat());
        let is_local_given = options.local_model.is_some();
        let local = options.local_model.unwrap_or_else(|| library.chat());
        let embedder = options.embedder.unwrap_or_else(|| library.embedder());
        let presence = presence(state.clone(), (!is_local_given).then(|| library.clone()));
        let mind = Mind::new(state.clone(), embedder.clone(), Some(Local { model: local.clone(), presence }));
        let built_in = [ember_tools::built_in(), tools::memory::tools(&mind, &library).into()].concat();
        Ok(Self {
            placer: Placer::new(state.clone(), net.clone(), local.clone(), events.clone()),
            tools: Registry::new(built_in, options.extra_tools, Mcp::new(state.clone(), net.clone())),
            is_local_given,
            finder: library.finder(),
            reader: Reader::new(embedder.clone(), options.models_folder),
            shell: options.shell,
            drivers: Drivers::default(),
            outside: Mutex::default(),
            dialog: Mutex::default(),
            closing: CancellationToken::new(),
            tasks: TaskTracker::new(),
            downloads: options.downloads,
            state,
            net,
            library,
            local,
            embedder,
            mind,
            events,
        })
    }

    /// Tells the shell that something happened.
    pub fn emit(&self, event: Event) {
        // With no listener there is nobody to tell.
        let _ = self.events.send(event);
    }

    /// Tells the shell that a page is out of date.
    pub fn changed(&self, topic: Topic) {
        self.emit(Event::Changed { topic });
    }

    /// Asks the user, and fails unless they approve.
    pub async fn confirm(&self, approval: Approval) -> Result<()> {
        self.confirm_in(None, approval).await
    }

    /// The same, where the log of the answer is to be erased with a run.
    pub async fn confirm_in(&self, run: Option<&RunId>, approval: Approval) -> Result<()> {
        let (decision, logged) = self.ask_and_log(run, approval).await;
        logged?;
        match decision {
            Some(Decision::Approve) => Ok(()),
            Some(Decision::Deny) => Err(Error::refused("You said no, so nothing has changed.")),
            None => Err(Error::refused("This needs your approval, and nothing has changed without it.")),
        }
    }

    /// Asks the user about something that must also work when the disk has no room to log the answer.
    pub async fn ask(&self, approval: Approval) -> Option<Decision> {
        let (decision, logged) = self.ask_and_log(None, approval).await;
        if let Err(error) = logged {
            tracing::warn!(code = ?error.code, "an answer is missing from the audit log");
        }
        decision
    }

    async fn ask_and_log(&self, run: Option<&RunId>, approval: Approval) -> (Option<Decision>, Result<()>) {
        let _one_at_a_time = self.dialog.lock().await;
        let Some(decision) = self.shell.ask(approval.clone()).await else { return (None, Ok(())) };
        let summary = &format!("You {}: {}", decision.in_the_past(), approval.title);
        let entry = Audit { kind: AuditKind::Approval, run, action: None, summary, detail: &approval.detail };
        let logged = ember_guard::audit(&self.state.store, entry);
        self.changed(Topic::Activity);
        (Some(decision), logged)
    }

    /// What a tool works with.
    pub fn tool_context(&self, run: Option<&RunId>) -> Context {
        let (state, net, finder) = (self.state.clone(), self.net.clone(), self.finder.clone());
        let listener = self.library.listener(Hearing::new(drop), self.closing.clone());
        Context {
            state,
            net,
            finder,
            listener,
            run: run.cloned(),
            attachments: Vec::new(),
            language: Language::English,
        }
    }

    /// Downloads the embedder if it is missing, where a request counts as asking for that.
    pub async fn fetch_embedder(&self) -> Result<()> {
        match self.downloads {
            Downloads::WhenNeeded => self.library.ensure_embedder().await,
            Downloads::OnCommand => Ok(()),
        }
    }

    /// Memory works by words alone without the embedder, so a failed download is only worth a notice.
    pub async fn try_fetch_embedder(&self) {
        if let Err(error) = self.fetch_embedder().await {
            self.emit(Event::Notice { text: format!("{error} Until then, search goes by words alone.") });
        }
    }

    /// The same for the models that find passages.
    pub async fn try_fetch_finder(&self) {
        if self.downloads == Downloads::WhenNeeded
            && let Err(error) = self.library.ensure_finder().await
        {
            self.emit(Event::Notice { text: format!("{error} Until then, documents are searched by words alone.") });
        }
    }

    /// Whether the model that would answer is there, with no download.
    pub fn has_model(&self, ask: Ask<'_>) -> bool {
        self.has_local() || !self.is_local(ask)
    }

    /// Whether the local model is there, and turned on.
    pub fn has_local(&self) -> bool {
        self.state.settings.get().local.enabled && (self.is_local_given || self.library.has_chat())
    }

    /// Whether the local model would answer.
    pub fn is_local(&self, ask: Ask<'_>) -> bool {
        Arc::ptr_eq(&self.placer.model_for(ask), &self.local)
    }

    /// Downloads the chat model if it is missing and would answer, where a request counts as asking for that.
    pub async fn fetch_chat_model(&self, ask: Ask<'_>) -> Result<()> {
        if self.downloads == Downloads::WhenNeeded
            && !self.library.has_chat()
            && self.is_local(ask)
            && let Some(text) = self.library.ensure_chat().await?
        {
            self.emit(Event::Notice { text });
        }
        Ok(())
    }
}

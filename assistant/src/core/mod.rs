//! The parts that every turn and command works with.

pub(crate) mod drivers;
pub(crate) mod routing;

use std::path::PathBuf;
use std::sync::Arc;

use ember_guard::{Audit, Net};
use ember_mind::Mind;
use ember_models::{Embedder, Library, Model};
use ember_protocol::{Approval, AuditKind, Decision, Error, Event, Result, RunId, Topic};
use ember_state::State;
use ember_tools::{Context, Mcp};
use tokio::sync::{Mutex, broadcast};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::placement::{Ask, Placer};
use crate::shell::{Downloads, Options, Shell};
use crate::tools::{self, Registry};
use drivers::Drivers;
use routing::Routing;

/// Room for a burst of streamed text while a shell is busy.
const EVENT_BACKLOG: usize = 8_192;

pub(crate) struct Core {
    pub state: State,
    pub net: Net,
    pub library: Library,
    pub local: Arc<dyn Model>,
    pub embedder: Arc<dyn Embedder>,
    pub placer: Placer,
    pub tools: Registry,
    pub mind: Mind,
    pub router: Box<dyn Routing>,
    pub shell: Arc<dyn Shell>,
    pub events: broadcast::Sender<Event>,
    pub drivers: Drivers,
    /// Held while a dialog is open.
    pub dialog: Mutex<()>,
    /// Cancelled when Ember closes.
    pub closing: CancellationToken,
    /// The tasks that closing waits for.
    pub tasks: TaskTracker,
    downloads: Downloads,
}

impl Core {
    /// `new_router` is given the embedder and the models' folder.
    pub fn open(options: Options, new_router: fn(Arc<dyn Embedder>, PathBuf) -> Box<dyn Routing>) -> Result<Self> {
        let state = State { keychain: options.keychain, ..State::open(options.home, options.clock)? };
        let (net, events) = (Net::new(state.clone()), broadcast::Sender::new(EVENT_BACKLOG));
        let library = Library::new(state.clone(), net.clone(), options.models_folder.clone());
        let local = options.local_model.unwrap_or_else(|| library.chat());
        let embedder = options.embedder.unwrap_or_else(|| library.embedder());
        let mind = Mind::new(state.clone(), embedder.clone());
        let built_in = [ember_tools::built_in(), tools::memory::tools(&mind, &library).into()].concat();
        Ok(Self {
            placer: Placer::new(state.clone(), net.clone(), local.clone(), events.clone()),
            tools: Registry::new(built_in, options.extra_tools, Mcp::new(state.clone(), net.clone())),
            router: new_router(embedder.clone(), options.models_folder),
            shell: options.shell,
            drivers: Drivers::default(),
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
        let _one_at_a_time = self.dialog.lock().await;
        let decision = self.shell.ask(approval.clone()).await;
        if let Some(decision) = decision {
            let summary = &format!("You {}: {}", decision.in_the_past(), approval.title);
            let entry = Audit { kind: AuditKind::Approval, run: None, action: None, summary, detail: &approval.detail };
            ember_guard::audit(&self.state.store, entry)?;
            self.changed(Topic::Activity);
        }
        match decision {
            Some(Decision::Approve) => Ok(()),
            Some(Decision::Deny) => Err(Error::refused("You said no, so nothing has changed.")),
            None => Err(Error::refused("This needs your approval, and nothing has changed without it.")),
        }
    }

    /// What a tool works with.
    pub fn tool_context(&self, run: Option<&RunId>) -> Context {
        let (state, net, embedder) = (self.state.clone(), self.net.clone(), self.embedder.clone());
        Context { state, net, embedder, run: run.cloned(), attachments: Vec::new() }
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

    /// Downloads the chat model if it is missing and would answer, where a request counts as asking for that.
    pub async fn fetch_chat_model(&self, ask: Ask<'_>) -> Result<()> {
        let is_needed = || !self.library.has_chat() && Arc::ptr_eq(&self.placer.model_for(ask), &self.local);
        if self.downloads == Downloads::WhenNeeded
            && is_needed()
            && let Some(text) = self.library.ensure_chat().await?
        {
            self.emit(Event::Notice { text });
        }
        Ok(())
    }
}

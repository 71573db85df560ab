//! The four background agents, and recall.
//!
//! The local model proposes, while nobody waits for it, and code holds what it says to the user's own words. The
//! methods that aren't `async` ask no chat model, and block.

mod agents;
mod crisis;
mod facts;
mod nudges;
mod prompts;
mod recall;
mod summary;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
mod title;
mod words;

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use chrono::{DateTime, TimeDelta};
use chrono_tz::Tz;
use ember_language::when::Now;
use ember_models::Embedder;
use ember_protocol::{BackgroundAgent, ConversationId, Error, Language, Level, Message, Result, Role, Timestamp};
use ember_state::{Lock, State, Store};
use parking_lot::Mutex;
use tokio::sync::watch;

pub use agents::Host;
pub use agents::context::{Matter, MatterKind};
pub use agents::emotion::{Aside, Dated};
pub use agents::memory::Topics;
pub use crisis::crisis;
pub use facts::own_words::is_off_the_record;
pub use facts::{Doomed, only_asks_to_forget};
pub use nudges::Urge;
pub use prompts::{Local, Presence, fixed_prompts};
pub use recall::{Need, Recollection, asks_for_everything, asks_of_memory};
pub use summary::Summary;
pub use title::title;

use crate::recall::index::Index;

/// The lock that shows other processes that a turn is under way.
const TURN_LOCK: &str = "turn";
/// What was said to Ember within this time is read at once. All else is a backlog.
const FRESH: TimeDelta = TimeDelta::days(2);

/// Ember's mind between messages. Cloning is cheap.
#[derive(Clone)]
pub struct Mind(Arc<Shared>);

struct Shared {
    state: State,
    embedder: Arc<dyn Embedder>,
    local: Option<Local>,
    index: Mutex<Index>,
    /// The turns under way in this process.
    turns: AtomicUsize,
    /// Tells the agents that the last of them has ended.
    turns_ended: watch::Sender<()>,
    started: Instant,
    worked: Mutex<HashMap<BackgroundAgent, Duration>>,
}

/// Something that happened, for the agents to take in.
#[derive(Debug, Clone, Copy)]
pub enum Observation<'a> {
    /// One of the user's messages was stored.
    Said(&'a Message),
    /// The user stopped a reply after so many words.
    Stopped { words: usize },
}

/// How the agents would have a reply written.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Guidance {
    pub tone: Option<Tone>,
    /// Against Ember's usual length.
    pub length: Level,
}

/// A tone other than Ember's usual one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    /// After hard news.
    Gentle,
    /// Before something that the user is nervous of.
    Steady,
    /// The answer and nothing else, for a user in a hurry.
    Brisk,
    /// As the user writes herself.
    Casual,
}

/// A turn under way. Background work waits while one exists.
pub struct Attending {
    mind: Mind,
    lock: Option<Lock>,
}

impl Mind {
    /// A mind over a data folder. It loads nothing until it is used.
    pub fn new(state: State, embedder: Arc<dyn Embedder>, local: Option<Local>) -> Self {
        Self(Arc::new(Shared {
            state,
            embedder,
            local,
            index: Mutex::default(),
            turns: AtomicUsize::new(0),
            turns_ended: watch::Sender::new(()),
            started: Instant::now(),
            worked: Mutex::default(),
        }))
    }

    /// Makes background work yield, in any process, until the value is dropped.
    pub fn attend(&self) -> Attending {
        self.0.turns.fetch_add(1, Ordering::SeqCst);
        Attending { mind: self.clone(), lock: self.state().home.share_lock(TURN_LOCK).ok() }
    }

    /// Takes something in at once, whether or not the agents are running. A failure never fails the turn.
    pub fn observe(&self, observation: Observation) {
        let taken = match observation {
            Observation::Said(message) => self.hear(message),
            Observation::Stopped { words } => self.attune(|user| user.stopped(words)),
        };
        if let Err(error) = taken {
            tracing::warn!(code = ?error.code, "the background agents missed something");
        }
    }

    /// How the reply to a message should be written. It never waits for a model.
    pub fn guidance(&self, message: &Message) -> Result<Guidance> {
        let (attuned, felt) = (self.attuned(message)?, self.felt_tone(message)?);
        Ok(match (attuned.tone, felt) {
            (_, Some(Tone::Gentle)) | (None | Some(Tone::Casual), Some(_)) => Guidance { tone: felt, ..attuned },
            _ => attuned,
        })
    }

    /// The language that the user has lately written in.
    pub fn language(&self) -> Result<Language> {
        let Some(latest) = self.store().latest_message()? else { return Ok(Language::default()) };
        let recent = self.store().remembered_messages(&latest.conversation, None, None, 8)?;
        let said = recent.iter().rev().filter(|message| message.role == Role::User);
        Ok(said.into_iter().find_map(|said| ember_language::detect(words::head(&said.text, 300))).unwrap_or_default())
    }

    fn hear(&self, message: &Message) -> Result<()> {
        self.entitle(message)?;
        if self.is_private(&message.conversation) || message.labels.is_untrusted() {
            return Ok(());
        }
        self.attune(|user| user.hear(&message.text, self.now()))
    }

    fn is_attending(&self) -> bool {
        self.0.turns.load(Ordering::SeqCst) > 0 || matches!(self.state().home.try_lock(TURN_LOCK), Ok(None))
    }

    fn is_private(&self, conversation: &ConversationId) -> bool {
        self.store().conversation(conversation).is_ok_and(|conversation| conversation.private)
    }

    /// Works on a thread of its own, where a panic is a failure like any other.
    async fn blocking<T: Send + 'static>(&self, work: impl FnOnce(&Self) -> Result<T> + Send + 'static) -> Result<T> {
        let mind = self.clone();
        let done = tokio::task::spawn_blocking(move || work(&mind)).await;
        done.map_err(|_| Error::failed("A background agent stopped unexpectedly."))?
    }

    /// Nothing where there are no texts or no embedder. Everything then goes by words alone.
    fn embed(&self, texts: &[&str]) -> Option<Vec<Vec<f32>>> {
        if texts.is_empty() { None } else { self.0.embedder.embed(texts).ok() }
    }

    fn state(&self) -> &State {
        &self.0.state
    }

    fn store(&self) -> &Store {
        &self.0.state.store
    }

    fn now(&self) -> DateTime<Tz> {
        self.0.state.clock.now()
    }

    fn now_in(&self, language: Language) -> Now {
        Now::new(self.now(), self.state().date_order(language), language)
    }

    fn ago(&self, time: TimeDelta) -> Timestamp {
        (self.now() - time).fixed_offset()
    }
}

impl Drop for Attending {
    fn drop(&mut self) {
        self.lock = None;
        if self.mind.0.turns.fetch_sub(1, Ordering::SeqCst) == 1 {
            self.mind.0.turns_ended.send_replace(());
        }
    }
}

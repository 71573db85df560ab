//! A mind on a data folder of its own, with a clock that tests move.

use std::sync::Arc;

use chrono::{DateTime, TimeDelta, TimeZone};
use chrono_tz::Tz;
use ember_guard::Net;
use ember_models::{Embedder, Library};
use ember_protocol::{Clock, Conversation, Error, Labels, Message, MessageId, Result, Role, RunId};
use ember_state::{Home, State};
use parking_lot::Mutex;
use proptest::test_runner::{Config, RngSeed};

use crate::{Mind, Observation, Recollection};

pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub(crate) fn start() -> DateTime<Tz> {
    Tz::Europe__London.with_ymd_and_hms(2026, 6, 1, 14, 0, 0).unwrap()
}

pub(crate) struct Bench {
    pub(crate) mind: Mind,
    clock: Arc<MovingClock>,
    _folder: tempfile::TempDir,
}

struct MovingClock(Mutex<DateTime<Tz>>);

impl Clock for MovingClock {
    fn now(&self) -> DateTime<Tz> {
        *self.0.lock()
    }
}

struct NoEmbedder;

impl Embedder for NoEmbedder {
    fn embed(&self, _: &[&str]) -> Result<Vec<Vec<f32>>> {
        Err(Error::unavailable("not installed"))
    }
}

impl Bench {
    /// With the real embedder.
    pub(crate) fn new() -> Self {
        Self::with(|state| {
            let library =
                Library::new(state.clone(), Net::new(state.clone()), Home::models_from_environment().unwrap());
            assert!(library.has_embedder(), "run `ember models pull minilm` first");
            library.embedder()
        })
    }

    pub(crate) fn without_embedder() -> Self {
        Self::with(|_| Arc::new(NoEmbedder))
    }

    pub(crate) fn with(embedder: impl FnOnce(&State) -> Arc<dyn Embedder>) -> Self {
        let (folder, clock) = (tempfile::tempdir().unwrap(), Arc::new(MovingClock(Mutex::new(start()))));
        let state = State::open(Home::at(folder.path()), clock.clone()).unwrap();
        Self { mind: Mind::new(state.clone(), embedder(&state)), clock, _folder: folder }
    }

    pub(crate) fn restart(&mut self) {
        self.mind = Mind::new(self.mind.state().clone(), self.mind.0.embedder.clone());
    }

    pub(crate) fn wait(&self, time: TimeDelta) {
        *self.clock.0.lock() += time;
    }

    pub(crate) fn set(&self, key: &str, value: &str) {
        self.mind.state().settings.set(key, value).unwrap();
    }

    /// Stores a message that no agent has seen yet. The conversation named "private" is private.
    pub(crate) fn store(&self, conversation: &str, role: Role, text: &str) -> Message {
        self.wait(TimeDelta::seconds(20));
        let (id, time, private) = (conversation.into(), self.clock.now().fixed_offset(), conversation == "private");
        let conversation =
            Conversation { id, title: text.into(), pinned: false, private, temporary: private, updated: time };
        let message = Message {
            id: MessageId::random(),
            conversation: conversation.id.clone(),
            role,
            speaker: None,
            time,
            text: text.into(),
            run: Some(RunId::random()),
            attachments: Vec::new(),
            labels: Labels::default(),
        };
        self.mind.store().add_message(&conversation, &message).unwrap();
        message
    }

    /// The user's side of a turn.
    pub(crate) fn say(&self, conversation: &str, text: &str) -> Message {
        let message = self.store(conversation, Role::User, text);
        self.mind.observe(Observation::Message(&message));
        message
    }

    /// What is recalled for a message, with nothing else in view.
    pub(crate) fn ask(&self, conversation: &str, text: &str) -> Recollection {
        self.mind.recall(text, &[self.say(conversation, text)]).unwrap()
    }

    /// The facts that hold, in alphabetical order.
    pub(crate) fn facts(&self) -> Vec<String> {
        let mut facts: Vec<String> = self.mind.facts("").unwrap().into_iter().map(|fact| fact.text).collect();
        facts.sort();
        facts
    }
}

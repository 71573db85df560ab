//! A mind on a data folder of its own, with a clock that tests move.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use chrono::{DateTime, TimeDelta, TimeZone};
use chrono_tz::Tz;
use ember_guard::Net;
use ember_models::{Completion, Embedder, Finish, Grammar, Library, Model, ModelError, ModelInfo, Request, Sink};
use ember_protocol::{Abilities, Clock, Conversation, Error, Labels, Message, MessageId, Result, Role, RunId};
use ember_state::{Home, State};
use parking_lot::Mutex;
use proptest::test_runner::{Config, RngSeed};
use tokio_util::sync::CancellationToken;

use crate::{Local, Mind, Observation, Presence, Recollection};

pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub(crate) fn start() -> DateTime<Tz> {
    Tz::Europe__London.with_ymd_and_hms(2026, 6, 1, 14, 0, 0).unwrap()
}

pub(crate) struct Bench {
    pub(crate) mind: Mind,
    pub(crate) model: Arc<Script>,
    clock: Arc<MovingClock>,
    _folder: tempfile::TempDir,
}

struct MovingClock(Mutex<DateTime<Tz>>);

impl Clock for MovingClock {
    fn now(&self) -> DateTime<Tz> {
        *self.0.lock()
    }
}

/// A model that answers as it is told. Otherwise it takes each sentence that opens with "I", "My" or "We" for a fact.
pub(crate) struct Script {
    answers: Mutex<HashMap<(&'static str, String), String>>,
    asked: AtomicUsize,
    pub(crate) presence: Mutex<Presence>,
    /// It never answers.
    pub(crate) stalls: AtomicBool,
    /// It finds nothing in a message, unless it has to.
    pub(crate) overlooks: AtomicBool,
}

impl Script {
    pub(crate) fn asked(&self) -> usize {
        self.asked.load(Ordering::SeqCst)
    }

    pub(crate) fn finds(&self, message: &str, facts: &[&str]) {
        self.answers
            .lock()
            .insert(("You copy", message.into()), facts.iter().map(|fact| format!("- {fact}\n")).collect());
    }

    /// `filing` is the subject, the kind, the topic and the occasions, with semicolons between them.
    pub(crate) fn files(&self, fact: &str, filing: &str) {
        let fields = ["who", "kind", "topic", "matters for"].into_iter().zip(filing.split("; "));
        let answer = fields.map(|(name, value)| format!("{name}: {value}")).collect::<Vec<_>>().join("; ");
        self.answers.lock().insert(("You file", fact.into()), answer);
    }

    pub(crate) fn compares(&self, earlier: &str, later: &str, answer: &str) {
        self.answers.lock().insert(("You compare", format!("Earlier: {earlier}\nLater: {later}")), answer.into());
    }

    pub(crate) fn sums_up(&self, exchange: &str, gist: &str) {
        self.answers.lock().insert(("You sum up", exchange.into()), gist.into());
    }
}

#[async_trait::async_trait]
impl Model for Script {
    fn info(&self) -> ModelInfo {
        ModelInfo { name: "script".into(), context: 100, abilities: Abilities::ALL, is_measured: true }
    }

    fn count_tokens(&self, text: &str) -> usize {
        text.len()
    }

    async fn generate(&self, request: Request, _: Sink<'_>, _: &CancellationToken) -> Result<Completion, ModelError> {
        self.asked.fetch_add(1, Ordering::SeqCst);
        if self.stalls.load(Ordering::SeqCst) {
            std::future::pending::<()>().await;
        }
        let (prompt, question) = (request.messages[0].text(), request.messages.last().unwrap().text());
        let (question, answers) = (question.trim_start_matches("(in German) "), self.answers.lock());
        let stated = answers.iter().find(|((opening, asked), _)| prompt.starts_with(opening) && asked == question);
        let is_told = |said: &&str| ["I ", "I'", "My ", "We "].iter().any(|opening| said.starts_with(opening));
        let may_pass = matches!(&request.grammar, Some(Grammar::Regex(form)) if form.contains("none|"));
        let answer = match stated {
            _ if may_pass && self.overlooks.load(Ordering::SeqCst) => "none".into(),
            Some((_, answer)) => answer.clone(),
            None if prompt.starts_with("You copy") => crate::words::sentences(question)
                .into_iter()
                .filter(is_told)
                .map(|said| format!("- {said}\n"))
                .collect(),
            None => "none".into(),
        };
        Ok(Completion::new(answer, Finish::Complete))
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
        let model = Arc::new(Script {
            answers: Mutex::default(),
            asked: AtomicUsize::new(0),
            presence: Mutex::new(Presence::InMemory),
            stalls: AtomicBool::new(false),
            overlooks: AtomicBool::default(),
        });
        let script = model.clone();
        let local = Local { model: model.clone(), presence: Box::new(move || *script.presence.lock()) };
        Self { mind: Mind::new(state.clone(), embedder(&state), Some(local)), model, clock, _folder: folder }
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
        self.mind.observe(Observation::Said(&message));
        message
    }

    /// The same, and then the learning from it.
    pub(crate) async fn tell(&self, conversation: &str, text: &str) {
        self.say(conversation, text);
        self.mind.consolidate().await.unwrap();
    }

    /// Imports a message from so many days after the start.
    pub(crate) fn import(&self, conversation: &str, days: i64, text: &str) {
        self.mind.store().import_messages(vec![imported(conversation, days, text)], |_| String::new()).unwrap();
    }

    pub(crate) fn import_many(&self, numbers: std::ops::Range<u32>) {
        let messages = numbers.map(|number| imported("many", -9, &format!("I own stamp {number}"))).collect();
        self.mind.store().import_messages(messages, |_| String::new()).unwrap();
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

fn imported(conversation: &str, days: i64, text: &str) -> Message {
    Message {
        id: MessageId::random(),
        conversation: conversation.into(),
        role: Role::User,
        speaker: None,
        time: (start() + TimeDelta::days(days)).fixed_offset(),
        text: text.into(),
        run: None,
        attachments: Vec::new(),
        labels: Labels::default(),
    }
}

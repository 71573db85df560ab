//! Calls to the tools for the user's own things, on a real database and real files.

mod files;
mod invariants;

use std::path::PathBuf;
use std::sync::Arc;

use chrono::TimeZone;
use ember_guard::Net;
use ember_guard::gate::{self, Verdict};
use ember_models::Library;
use ember_protocol::{Call, Effect, Labels, Language, Outcome, Result, ThingId};
use ember_state::{Home, State};
use serde_json::Value;

use crate::things::{self, Thing};
use crate::{Context, Tool};

/// A user on Wednesday 11 March 2026 at 10:00 in Berlin, who has granted the folder that holds Ember's own.
pub(crate) struct User {
    pub folder: tempfile::TempDir,
    pub cx: Context,
    undoable: Vec<(String, Value)>,
}

pub(crate) fn built_in(name: &str) -> Arc<dyn Tool> {
    crate::built_in().into_iter().find(|tool| tool.name() == name).unwrap()
}

impl User {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let granted = folder.path().canonicalize().unwrap().join("Desk");
        let clock = chrono_tz::Europe::Berlin.with_ymd_and_hms(2026, 3, 11, 10, 0, 0).unwrap();
        let state = State::open(Home::at(granted.join("ember")), Arc::new(clock)).unwrap();
        state.settings.set("profile.date_order", "day_first").unwrap();
        state.settings.set("folders", granted.to_str().unwrap()).unwrap();
        let library = Library::new(state.clone(), Net::new(state.clone()), folder.path().join("no models"));
        let cx = Context {
            net: Net::new(state.clone()),
            finder: library.finder(),
            listener: library.listener(ember_models::Hearing::new(drop), Default::default()),
            state,
            run: None,
            attachments: Vec::new(),
            language: Language::English,
        };
        Self { folder, cx, undoable: Vec::new() }
    }

    pub fn desk(&self) -> PathBuf {
        self.folder.path().canonicalize().unwrap().join("Desk")
    }

    /// Runs a call with the user's consent.
    pub async fn call(&mut self, name: &str, arguments: Value, labels: &Labels) -> Result<(Effect, Outcome)> {
        let (tool, call) = (built_in(name), Call { tool: name.into(), arguments });
        let proposal = &tool.propose(&call.arguments, &self.cx).await?;
        let request = gate::Request {
            asker: gate::Asker::User,
            call: &call,
            proposal,
            labels,
            allowed: &[name.into()],
            known_addresses: &[],
            consent: Some(proposal),
        };
        let Verdict::Run(approved) = gate::decide(request) else { panic!("{call:?} was not let through") };
        let outcome = tool.run(approved, &self.cx).await?;
        self.undoable.extend(outcome.undo.clone().map(|record| (name.to_owned(), record)));
        Ok((proposal.effect, outcome))
    }

    /// Takes back the last call that can be.
    pub async fn undo(&mut self) -> Result<String> {
        let (name, record) = self.undoable.pop().unwrap();
        built_in(&name).undo(&record, &self.cx).await
    }

    /// All that is stored, with the events of 2026.
    fn things(&self) -> Vec<Thing> {
        let cx = &self.cx;
        let events = things::events(cx, "2026-01-01".parse().unwrap(), "2027-01-01".parse().unwrap());
        [events, things::reminders(cx), things::items(cx), things::lists(cx), things::notes(cx)]
            .map(Result::unwrap)
            .concat()
    }

    /// Reads `TOOL ARGUMENTS`, in which `"@Title"` is that thing's id and `"03-12 09:00"` a time in winter 2026.
    fn read<'a>(&self, line: &'a str) -> (&'a str, Value) {
        let (name, arguments) = line.split_once(' ').unwrap();
        let time = ember_language::pattern!(r#""(\d\d-\d\d) (\d\d:\d\d)""#);
        let mut arguments = time.replace_all(arguments, r#""2026-${1}T$2:00+01:00""#).into_owned();
        for thing in self.things() {
            let id = match &thing.id {
                ThingId::Event { id, .. } => id.as_str(),
                ThingId::Reminder { id } => id.as_str(),
                ThingId::Item { id } => id.as_str(),
                ThingId::List { .. } | ThingId::Note { .. } => continue,
            };
            arguments = arguments.replace(&format!("\"@{}\"", thing.title), &format!("\"{id}\""));
        }
        (name, serde_json::from_str(&arguments).unwrap())
    }

    async fn run(&mut self, line: &str) -> Result<Outcome> {
        let (name, arguments) = self.read(line);
        Ok(self.call(name, arguments, &Labels::default()).await?.1)
    }

    async fn offer(&self, line: &str) -> Result<String> {
        let (name, arguments) = self.read(line);
        built_in(name).offer(&arguments, &self.cx).await
    }

    /// The reply to a call, to `offer` and a call, or to `undo`.
    async fn reply(&mut self, line: &str) -> Result<String> {
        match line.split_once(' ') {
            None => self.undo().await,
            Some(("offer", call)) => self.offer(call).await,
            Some(_) => Ok(self.run(line).await?.text),
        }
    }
}

/// Each paragraph is a new user. Each of its lines is a request, an arrow and the reply, in which an ellipsis stands
/// for any text, or else `in` and the language of the following replies.
async fn check(script: &str) {
    let mut misses = Vec::new();
    for paragraph in script.split("\n\n") {
        let mut user = User::new();
        for line in paragraph.lines() {
            if let Some(language) = line.strip_prefix("in ") {
                user.cx.language = serde_json::from_value(language.into()).unwrap();
                continue;
            }
            let (request, expected) = line.split_once(" => ").unwrap();
            let reply = user.reply(request).await.unwrap_or_else(|error| format!("[error] {error}"));
            let reply = reply.split_whitespace().collect::<Vec<_>>().join(" ");
            let form = regex::Regex::new(&format!("^{}$", regex::escape(expected).replace('…', ".*"))).unwrap();
            misses.extend((!form.is_match(&reply)).then(|| format!("{request}\n   got {reply}\n   not {expected}")));
        }
    }
    assert!(misses.is_empty(), "{}", misses.join("\n"));
}

#[tokio::test]
async fn reminders() {
    check(include_str!("reminders.txt")).await;
}

#[tokio::test]
async fn calendar() {
    check(include_str!("calendar.txt")).await;
}

#[tokio::test]
async fn lists_and_notes() {
    check(include_str!("lists_and_notes.txt")).await;
}

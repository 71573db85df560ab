//! A user for the tests of the resolvers for files, mail and look-ups, with a real database and real files.

use std::path::PathBuf;
use std::sync::Arc;

use chrono::TimeZone;
use ember_guard::Net;
use ember_guard::gate::{self, Verdict};
use ember_models::Library;
use ember_protocol::{Call, Labels, Language, Outcome, Result};
use ember_state::{Home, State};
use ember_tools::Context;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::outcome::{Halt, Resolved};
use super::scene::Scene;

/// It is Wednesday 11 March 2026 at 10:00 in Berlin, and one folder is granted, called Desk.
pub(crate) struct Desk {
    pub scene: Scene,
    pub path: PathBuf,
    _folder: tempfile::TempDir,
}

impl Desk {
    pub fn with(files: &[&str]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().canonicalize().unwrap().join("Desk");
        let clock = chrono_tz::Europe::Berlin.with_ymd_and_hms(2026, 3, 11, 10, 0, 0).unwrap();
        let state = State::open(Home::at(path.join("ember")), Arc::new(clock)).unwrap();
        state.settings.set("profile.date_order", "day_first").unwrap();
        state.settings.set("folders", path.to_str().unwrap()).unwrap();
        for file in files {
            std::fs::create_dir_all(path.join(file).parent().unwrap()).unwrap();
            std::fs::write(path.join(file), "text\n").unwrap();
        }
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
        Self { scene: Scene { now: cx.now(), cx, said: String::new(), last: Vec::new() }, path, _folder: folder }
    }

    pub fn set(&self, key: &str, value: &str) {
        self.scene.cx.state.settings.set(key, value).unwrap();
    }

    pub fn speak(&mut self, language: Language) {
        self.scene.cx.language = language;
        self.scene.now = self.scene.cx.now();
    }

    /// The arguments of a call, or the question, remark or error, with short paths.
    pub fn shown(&self, resolved: Result<Resolved, Halt>) -> Value {
        let shown = match resolved {
            Ok(resolved) => resolved.call.arguments,
            Err(Halt::Ask(question) | Halt::Lacks { question, .. }) => format!("ask: {question}").into(),
            Err(Halt::Say(remark)) => format!("say: {remark}").into(),
            Err(Halt::Failed(error)) => format!("error: {error}").into(),
        };
        serde_json::from_str(&shown.to_string().replace(self.path.to_str().unwrap(), "/Desk")).unwrap()
    }

    /// Makes a call with the user's consent, as the latest turn, and gives its reply.
    pub async fn run(&mut self, call: Call) -> String {
        let tool = ember_tools::built_in().into_iter().find(|tool| tool.name() == call.tool).unwrap();
        let proposal = &tool.propose(&call.arguments, &self.scene.cx).await.unwrap();
        let request = gate::Request {
            asker: gate::Asker::User,
            call: &call,
            proposal,
            labels: &Labels::default(),
            allowed: std::slice::from_ref(&call.tool),
            known_addresses: &[],
            consent: Some(proposal),
        };
        let Verdict::Run(approved) = gate::decide(request) else { panic!("{call:?} was not let through") };
        let outcome = tool.run(approved, &self.scene.cx).await.unwrap();
        let text = outcome.text.clone();
        self.scene.last = vec![(call, outcome)];
        text
    }

    /// Takes a call for the latest turn's, without making it.
    pub fn recall(&mut self, tool: &str, arguments: Value, labels: &Labels) {
        let outcome = Outcome { labels: labels.clone(), ..Outcome::default() };
        self.scene.last = vec![(Call { tool: tool.into(), arguments }, outcome)];
    }
}

/// An errand from its fields.
pub(super) fn errand<T: DeserializeOwned>(fields: Value) -> T {
    serde_json::from_value(fields).unwrap()
}

//! A run's way to read words: which model reads, and what `understand` may ask of Ember meanwhile.

use std::sync::Arc;

use async_trait::async_trait;
use ember_models::{ChatMessage, Completion, Request, ToolOffer};
use ember_protocol::{Abilities, Call, Error, ErrorCode, Labels, Language, Outcome, Result, Timestamp};
use ember_state::runs::RunHead;
use ember_tools::Context;
use ember_understand::{Decision, Halt, Host, Message, Resolved, Scene, Turn};
use tokio_util::sync::CancellationToken;

use super::{Acted, Job, Show};
use crate::blocking;
use crate::core::Core;
use crate::placement::{Ask, Need};
use crate::tools::memory;

/// How readily a message is taken for talk.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scrutiny {
    /// Plain talk goes unread.
    Usual,
    /// The model reads it, whatever it looks like.
    Read,
    /// It was typed to be added, so a reading that uses no tool is doubted too.
    Adding,
    /// The reply to it spoke of Ember's tools, so a reading as talk is doubted too.
    Suspect,
}

pub(crate) struct Reading<'a> {
    core: &'a Arc<Core>,
    run: &'a RunHead,
    /// The step that reads. A dry run has none, and makes no call.
    job: Option<&'a Job>,
    now: Option<Timestamp>,
    language: Language,
    /// The model that is being measured, which then reads whatever its abilities.
    measuring: Option<Need>,
    /// What picks the model, where that is not to be the one that reads messages.
    need: Option<Need>,
}

impl<'a> Reading<'a> {
    pub fn new(core: &'a Arc<Core>, run: &'a RunHead, job: Option<&'a Job>) -> Self {
        Self { core, run, job, now: None, language: Language::English, measuring: None, need: None }
    }

    /// Reads as at another time than the present.
    pub fn at(self, now: Option<Timestamp>) -> Self {
        Self { now, ..self }
    }

    /// Puts its questions to the model for a need.
    pub fn for_need(self, need: Need) -> Self {
        Self { need: Some(need), ..self }
    }

    /// Whether the model that reads is the one in Ember's own process.
    pub fn is_local(&self) -> bool {
        self.core.is_local(self.ask(&Labels::default()))
    }

    /// What some words come to that stand alone.
    pub async fn words(self, words: &str) -> Result<Decision> {
        self.decide(Turn::alone(words), Vec::new(), Scrutiny::Usual).await
    }

    /// What a message comes to, after the calls of an earlier turn.
    pub async fn decide(mut self, turn: Turn, last: Vec<(Call, Outcome)>, scrutiny: Scrutiny) -> Result<Decision> {
        self.language = turn.language();
        let cx = self.context();
        let mut now = cx.now();
        now.time = self.now.map_or(now.time, |time| time.with_timezone(&now.zone()));
        let scene = Scene { cx, now, said: turn.text.clone(), last };
        let message = Message::new(turn, scene).await?;
        let has_good_reader = self.core.has_model(self.ask(&Labels::default())) && self.reads_well();
        if let Some(reading) = message.exactly(!has_good_reader) {
            return message.resolve(&reading, &self).await;
        }
        // However long a download takes, it is no part of the step's work.
        let fetching = self.job.map(|job| job.stopwatch.pause());
        self.core.try_fetch_embedder().await;
        if !self.run.attachments.is_empty() || !self.core.state.settings.get().folders.is_empty() {
            self.core.try_fetch_finder().await;
        }
        let glance = self.core.reader.glance(message.text(), self.core.tools.offered().await).await;
        if let Some(talk) = message.plain_talk(&glance).filter(|_| scrutiny == Scrutiny::Usual) {
            return message.resolve(&talk, &self).await;
        }
        self.core.fetch_chat_model(self.ask(&Labels::default())).await?;
        drop(fetching);
        self.measure(self.need().0).await;
        let mut reading = message.read(glance, &self).await?;
        if reading.is_talk() && scrutiny == Scrutiny::Suspect {
            reading = message.second_guess(&self).await?.unwrap_or(reading);
        }
        if scrutiny == Scrutiny::Adding && reading.errands.iter().all(|errand| errand.tool().is_none()) {
            reading = message.as_dated(&self).await?.unwrap_or(reading);
        }
        message.resolve(&reading, &self).await
    }

    /// Measures the model for a need, if nobody knows its abilities. One that can't be reached stays unknown.
    pub async fn measure(&self, need: Need) {
        let (check, labels) = (Self { measuring: Some(need), ..*self }, Labels::default());
        let model = self.core.placer.model_for(check.ask(&labels));
        if model.info().is_measured || !self.core.has_model(check.ask(&labels)) {
            return;
        }
        let measured = async {
            let reads = ember_understand::reads_well(&check, &self.context().now()).await?;
            model.record_abilities(Abilities { reads, plans: reads && check.calls_tools().await? })
        };
        if let Err(error) = measured.await {
            tracing::warn!(code = ?error.code, "a model's abilities were not measured");
        }
    }

    /// Whether the model calls a tool that it is offered, with the right argument. The local engine takes no offers.
    async fn calls_tools(&self) -> Result<bool> {
        if self.is_local() {
            return Ok(false);
        }
        let parameters = serde_json::json!({
            "type": "object", "properties": { "shelf": { "type": "integer" } }, "required": ["shelf"]
        });
        let tools = vec![ToolOffer {
            name: "count_books".into(),
            description: "Counts the books on a shelf.".into(),
            parameters,
        }];
        let question = ChatMessage::User("How many books are on shelf 7?".into());
        let calls =
            self.complete(Request { tools, ..Request::new(vec![question], 200) }, &Labels::default()).await?.calls;
        Ok(matches!(&calls[..], [(_, call)] if call.arguments["shelf"] == 7))
    }

    /// The local model reads wherever it can, since it may see the user's things and costs nothing.
    fn need(&self) -> (Need, Option<bool>) {
        let info = self.core.local.info();
        let is_fit = self.core.has_local() && (info.abilities.reads || !info.is_measured);
        match (self.measuring, self.need) {
            (Some(need), _) => (need, (need == Need::Talk).then_some(true)),
            (None, Some(need)) => (need, self.job.and_then(|job| job.spec.constraints.prefer_local)),
            (None, None) if is_fit => (Need::Talk, Some(true)),
            (None, None) => (Need::Hard, None),
        }
    }

    fn ask<'l>(&'l self, labels: &'l Labels) -> Ask<'l> {
        let (need, prefer_local) = self.need();
        Ask { run: &self.run.id, mode: self.run.mode, need, prefer_local, labels }
    }

    fn context(&self) -> Context {
        let (attachments, language) = (self.run.attachments.clone(), self.language);
        Context { attachments, language, ..self.job.map_or_else(|| self.core.tool_context(None), Job::tool_context) }
    }

    async fn complete(&self, request: Request, labels: &Labels) -> Result<Completion> {
        let (ask, model) = (self.ask(labels), self.core.placer.model_for(self.ask(labels)));
        let completion = match self.job {
            Some(job) => job.generate_as(ask, request, Show::Hidden).await?,
            None => self.core.placer.generate(ask, request, &mut |_| {}, &CancellationToken::new()).await?.completion,
        };
        if self.measuring.is_some() && model.info().name != self.core.placer.model_for(ask).info().name {
            return Err(Error::unavailable("Another model answered in its place."));
        }
        Ok(completion)
    }
}

#[async_trait]
impl Host for Reading<'_> {
    fn reads_well(&self) -> bool {
        self.core.placer.model_for(self.ask(&Labels::default())).info().abilities.reads
    }

    fn may_see_private(&self) -> bool {
        self.is_local() || self.core.placer.shares_private()
    }

    async fn generate(&self, request: Request, labels: &Labels) -> Result<String> {
        Ok(self.complete(request, labels).await?.text)
    }

    async fn look(&self, call: &Resolved) -> Result<Option<(String, Labels)>> {
        // What might need a dialog is not looked up on the way.
        let Some(job) = self.job.filter(|_| call.labels == Labels::default()) else { return Ok(None) };
        match job.look(call.call.clone(), self.context()).await {
            Ok(Acted::Done(outcome)) => {
                let passages = outcome.passages.into_iter().map(|passage| passage.text);
                Ok(Some(([outcome.text].into_iter().chain(passages).collect::<Vec<_>>().join("\n\n"), outcome.labels)))
            }
            Err(error) if error.code == ErrorCode::Stopped => Err(error),
            // The call stays in the plan, where it asks or fails in the open.
            _ => Ok(None),
        }
    }

    async fn offer(&self, call: &Call) -> Result<String> {
        self.core.tools.get(&call.tool).await?.offer(&call.arguments, &self.context()).await
    }

    async fn remember(&self, fact: &str) -> Result<Resolved, Halt> {
        let (mind, fact, cx) = (self.core.mind.clone(), fact.to_owned(), self.context());
        blocking(move || Ok(memory::remembering(&mind, &fact, &cx))).await?
    }

    async fn forget(&self, request: &str) -> Result<Resolved, Halt> {
        let (mind, request, cx) = (self.core.mind.clone(), request.to_owned(), self.context());
        blocking(move || Ok(memory::forgetting(&mind, &request, &cx))).await?
    }

    async fn recalls(&self, question: &str) -> bool {
        if let Some(job) = self.job {
            job.catch_up().await;
        }
        let (mind, question) = (self.core.mind.clone(), question.to_owned());
        blocking(move || mind.facts_for(&question, &[])).await.is_ok_and(|facts| !facts.is_empty())
    }
}

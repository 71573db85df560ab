//! The engine behind the `Model` trait.

use std::sync::Arc;

use async_trait::async_trait;
use ember_engine::{self as engine, Engine, Event, Message, Role, Sampling};
use ember_protocol::{Abilities, Error, Result};
use tokio_util::sync::CancellationToken;

use super::library::{Choice, Shared};
use super::machine::FULL_CONTEXT;
use super::worded;
use crate::measured::Measured;
use crate::model::tool_use_as_text;
use crate::tokens::estimate_tokens;
use crate::{
    ChatMessage, Completion, Finish, Grammar, Model, ModelError, ModelInfo, Priority, Progress, Request, Sink, Usage,
};

/// Whichever local model is chosen at the time of each call.
pub(super) struct Chat(pub Arc<Shared>);

#[async_trait]
impl Model for Chat {
    fn info(&self) -> ModelInfo {
        let choice = self.0.choice().ok();
        let context = choice.as_ref().and_then(|choice| self.0.context(choice).ok()).unwrap_or(FULL_CONTEXT);
        let known = choice.as_ref().and_then(|choice| match choice.entry {
            Some(entry) => Some(entry.abilities),
            None => self.measured(choice).ok()?.read(),
        });
        let name = choice.map(|choice| choice.name).unwrap_or_default();
        ModelInfo { name, context, abilities: known.unwrap_or_default(), is_measured: known.is_some() }
    }

    fn record_abilities(&self, measured: Abilities) -> Result<()> {
        self.measured(&self.0.installed_choice()?)?.write(measured)
    }

    fn count_tokens(&self, text: &str) -> usize {
        let engine = self.0.choice().ok().and_then(|choice| self.0.residence.engine(&choice.path));
        engine.map_or_else(|| estimate_tokens(text), |engine| engine.count_tokens(text))
    }

    async fn generate(
        &self,
        request: Request,
        sink: Sink<'_>,
        cancel: &CancellationToken,
    ) -> Result<Completion, ModelError> {
        let mut reply = unwritten();
        let work = async {
            let engine = self.engine(request.priority, sink).await?;
            self.0.touch();
            write(&engine, translate(request), sink, &mut reply).await.map_err(worded)
        };
        let written = cancel.run_until_cancelled(work).await;
        self.0.touch();
        written.transpose()?;
        Ok(reply)
    }
}

impl Chat {
    fn measured(&self, choice: &Choice) -> Result<Measured> {
        Ok(Measured::of(&self.0.state.home, &format!("{:032x}", self.0.inspect(choice)?.fingerprint)))
    }

    pub async fn engine(&self, priority: Priority, sink: Sink<'_>) -> Result<Arc<Engine>> {
        if !self.0.state.settings.get().local.enabled {
            return Err(Error::unavailable(
                "The local model is turned off. Turn it on in Settings, under Models (local.enabled).",
            ));
        }
        if priority != Priority::Background && self.0.installed_choice().is_err() && self.0.pulling.try_lock().is_err()
        {
            sink(Progress::Loading);
            drop(self.0.pulling.lock().await);
        }
        let choice = self.0.installed_choice()?;
        if let Some(engine) = self.0.residence.engine(&choice.path) {
            return Ok(engine);
        }
        sink(Progress::Loading);
        self.0.load(&choice).await
    }
}

pub(super) fn unwritten() -> Completion {
    Completion::new("", Finish::Cancelled)
}

pub(super) async fn write(
    engine: &Engine,
    request: engine::Request,
    sink: Sink<'_>,
    reply: &mut Completion,
) -> engine::Result<()> {
    let mut start = request.reply_start.clone();
    let (sender, mut events) = tokio::sync::mpsc::unbounded_channel();
    // Dropping the handle stops the request, after which nobody listens.
    let _handle = engine.submit(request, move |event| drop(sender.send(event)));
    while let Some(event) = events.recv().await {
        if !start.is_empty() && matches!(event, Event::Text(_) | Event::Finished { .. }) {
            reply.text.push_str(&start);
            sink(Progress::Text(std::mem::take(&mut start)));
        }
        match event {
            Event::Started => sink(Progress::Started),
            Event::Reading { done, total } => sink(Progress::Reading { done, total }),
            Event::Text(text) => {
                reply.text.push_str(&text);
                sink(Progress::Text(text));
            }
            Event::Failed(error) => return Err(error),
            Event::Finished { reason, usage } => {
                reply.finish = match reason {
                    engine::Finish::End | engine::Finish::Stop => Finish::Complete,
                    engine::Finish::Length => Finish::Length,
                    engine::Finish::Loop => Finish::Loop,
                    engine::Finish::Cancelled => Finish::Cancelled,
                };
                let (input, cached, output) = (usage.prompt_tokens, usage.cached_tokens, usage.output_tokens);
                reply.usage =
                    Some(Usage { input: input as u64, cached: cached as u64, cache_written: 0, output: output as u64 });
                return Ok(());
            }
        }
    }
    Err(engine::Error::Compute("it stopped unexpectedly. Restart Ember".into()))
}

pub(super) fn translate(request: Request) -> engine::Request {
    // Exact work copies from its prompt and repeats its own structure, which a penalty would spoil.
    let is_exact = request.temperature == 0.0 || matches!(request.grammar, Some(Grammar::JsonSchema(_)));
    let base = if is_exact { Sampling::GREEDY } else { Sampling::default() };
    engine::Request {
        messages: request.messages.into_iter().map(message).collect(),
        fixed: request.fixed,
        reply_start: request.reply_start,
        max_tokens: request.max_tokens,
        min_tokens: request.min_tokens,
        sampling: Sampling { temperature: request.temperature, seed: request.seed, ..base },
        stop: request.stop,
        grammar: request.grammar.map(|grammar| match grammar {
            Grammar::Regex(regex) => engine::Grammar::Regex(regex),
            Grammar::Lark(lark) => engine::Grammar::Lark(lark),
            Grammar::JsonSchema(mut schema) => {
                crate::schema::for_grammar(&mut schema);
                engine::Grammar::JsonSchema(schema)
            }
        }),
        forbidden_words: request.forbidden_words,
        drafts: true,
        priority: priority(request.priority),
    }
}

pub(super) fn priority(priority: Priority) -> engine::Priority {
    match priority {
        Priority::Chat => engine::Priority::Chat,
        Priority::Task => engine::Priority::Task,
        Priority::Background => engine::Priority::Background,
    }
}

pub(super) fn message(message: ChatMessage) -> Message {
    match message {
        ChatMessage::System(text) => Message::new(Role::System, text),
        ChatMessage::User(text) => Message::new(Role::User, text),
        ChatMessage::Assistant(text) => Message::new(Role::Assistant, text),
        // The local model calls no tools, but may have to finish a loop that the cloud began.
        ChatMessage::ToolUse { call, result, .. } => Message::new(Role::User, tool_use_as_text(&call, &result)),
    }
}

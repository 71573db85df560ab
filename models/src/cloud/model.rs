//! A server behind the `Model` trait.

use std::sync::Arc;

use async_trait::async_trait;
use ember_protocol::{Abilities, Error, Provider, Result};
use futures::StreamExt;
use serde_json::Value;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use super::endpoint::Endpoint;
use super::learned::{Learned, Lesson};
use super::prices::{Listing, Price};
use super::protocol::{Protocol, Terms};
use super::reply::{End, Reply};
use super::{events, failure, ollama, prompt, responses};
use crate::tokens::estimate_tokens;
use crate::{
    Billing, Completion, Finish, Model, ModelError, ModelInfo, Progress, Request, Retry, Sink, Usage, Verbatim,
};

const DEFAULT_CONTEXT: usize = 32_000;
/// No server cuts a prompt to fewer tokens than this.
const SMALLEST_CONTEXT: u64 = 2048;
/// Tokens that a server adds to a prompt: its template, and its instructions for tools or a schema.
const TEMPLATE_TOKENS: u64 = 64;
const INSTRUCTION_TOKENS: u64 = 1000;
/// Tokens for a model to think in, where the price list gives it none.
const THINKING_TOKENS: usize = 4096;

/// A cloud model under the settings of one moment. It knows nothing of budgets: its caller reserves and settles.
pub struct CloudModel {
    endpoint: Endpoint,
    name: String,
    listing: Listing,
    learned: Learned,
}

#[async_trait]
impl Model for CloudModel {
    fn info(&self) -> ModelInfo {
        let known =
            if self.listing.is_known { Some(Abilities::ALL) } else { self.endpoint.measured(&self.name).read() };
        ModelInfo {
            name: self.name.clone(),
            context: self.context(),
            abilities: known.unwrap_or_default(),
            is_measured: known.is_some(),
        }
    }

    fn record_abilities(&self, measured: Abilities) -> Result<()> {
        self.endpoint.measured(&self.name).write(measured)
    }

    fn count_tokens(&self, text: &str) -> usize {
        estimate_tokens(text)
    }

    async fn generate(
        &self,
        request: Request,
        sink: Sink<'_>,
        cancel: &CancellationToken,
    ) -> Result<Completion, ModelError> {
        let (body, mut reply) = (self.json(&request), Reply::default());
        let streamed = cancel.run_until_cancelled(self.stream(&request, &body, &mut reply, sink)).await.transpose()?;
        let usage = Some(reply.usage).filter(|usage| reply.is_usage_final && usage.input > 0);
        let (text, is_stopped) = reply.settled(&request);
        let (calls, finish) = match reply.end {
            _ if streamed.is_none() => (Some(Vec::new()), Finish::Cancelled),
            // A call that was cut off may be well-formed and still lack arguments.
            Some(End::CutOff) => (Some(Vec::new()), if is_stopped { Finish::Complete } else { Finish::Length }),
            _ => (reply.calls(&request), Finish::Complete),
        };
        let unusable = |what: &str, retry| ModelError {
            error: Error::failed(format!("{} {what}.", self.name)),
            retry,
            billing: usage.map_or(Billing::BrokeOff { output_bytes: reply.output_bytes() }, Billing::Used),
        };
        if reply.end == Some(End::Declined) {
            return Err(unusable("declined to answer", Retry::Never));
        }
        if let Some(read) = usage.and_then(|usage| self.cut_prompt(&request, usage)) {
            let what = format!(
                "read only {read} tokens of a longer prompt. Raise its server's context, or give that as its context \
                 in prices.toml"
            );
            return Err(unusable(&what, Retry::Never));
        }
        let ran_out = "reached its length limit before it wrote an answer";
        if finish == Finish::Length
            && reply.is_crowded_out(&text)
            && let Some(lesson) = self.lesson_of_thinking()
        {
            return Err(unusable(ran_out, self.learn(lesson)));
        }
        let Some(calls) = calls else { return Err(unusable("wrote a malformed tool call", Retry::After(None))) };
        if text.is_empty() && finish == Finish::Length {
            return Err(unusable(ran_out, Retry::Never));
        }
        let verbatim = (!calls.is_empty())
            .then(|| Arc::new(Verbatim { author: self.author(), prompt: prompt::digest(&body), parts: reply.parts }));
        Ok(Completion { text, calls, verbatim, finish, usage })
    }
}

impl CloudModel {
    pub(super) fn new(endpoint: Endpoint, name: &str, listing: Listing) -> Self {
        Self { learned: endpoint.learned(name), endpoint, name: name.to_owned(), listing }
    }

    /// The server's name.
    pub fn host(&self) -> &str {
        self.endpoint.host()
    }

    /// Whether it is known to be one that Ollama passes on to its cloud.
    pub fn is_relayed(&self) -> bool {
        self.endpoint.relays(&self.name)
    }

    /// Asks a server that may be Ollama what it is, unless that is known. It returns whether it asked.
    pub(super) async fn examine(&self) -> Result<bool> {
        if self.learned.is_examined || !self.endpoint.may_be_ollama() {
            return Ok(false);
        }
        ollama::examine(&self.endpoint, &self.name).await.map(|()| true)
    }

    /// What its tokens cost.
    pub fn price(&self) -> Price {
        self.listing.price()
    }

    /// Exactly what [`Model::generate`] sends for a request.
    pub fn body(&self, request: &Request) -> String {
        self.json(request).to_string()
    }

    /// The most that a request can use: a token for each byte sent, and the whole limit of the reply.
    pub fn worst_case(&self, request: &Request) -> Usage {
        let is_instructed = !request.tools.is_empty() || prompt::schema(request).is_some();
        let added = if is_instructed { INSTRUCTION_TOKENS } else { TEMPLATE_TOKENS };
        let input = self.body(request).len() as u64 + added;
        Usage { input, output: self.max_tokens(request) as u64, ..Usage::default() }
    }

    /// What a call probably used when the server didn't say: a token for every three bytes, and all its thinking.
    pub fn estimate(&self, request: &Request, output_bytes: usize) -> Usage {
        let worst = self.worst_case(request);
        let output = (output_bytes.div_ceil(3) + self.thinking_tokens()) as u64;
        Usage { input: worst.input.div_ceil(3), output: output.max(1).min(worst.output), ..Usage::default() }
    }

    fn protocol(&self) -> Protocol {
        let wants_responses = self.learned.knows(Lesson::WantsResponses) && !self.learned.knows(Lesson::LacksResponses);
        match self.endpoint.provider {
            _ if self.learned.ollama.is_some() => Protocol::Ollama,
            Provider::Anthropic => Protocol::Messages,
            Provider::Openai if self.endpoint.is_official || wants_responses => Protocol::Responses,
            Provider::Openai => Protocol::ChatCompletions,
        }
    }

    fn author(&self) -> String {
        format!("{} {:?}", self.endpoint.identity(&self.name), self.protocol())
    }

    fn context(&self) -> usize {
        let trained = self.learned.ollama.as_ref().and_then(|shown| shown.context);
        self.listing.context.unwrap_or(DEFAULT_CONTEXT).min(trained.unwrap_or(usize::MAX))
    }

    fn thinking_tokens(&self) -> usize {
        let must_think = self.learned.ollama.as_ref().is_some_and(ollama::Shown::must_think);
        match self.listing.thinking {
            0 if must_think || self.learned.knows(Lesson::Thinks) => THINKING_TOKENS,
            listed => listed.into(),
        }
    }

    fn max_tokens(&self, request: &Request) -> usize {
        let fewest = if self.protocol() == Protocol::Responses { responses::FEWEST_TOKENS } else { 1 };
        request.max_tokens.max(fewest).saturating_add(self.thinking_tokens())
    }

    fn json(&self, request: &Request) -> Value {
        let terms = Terms {
            model: &self.name,
            author: self.author(),
            context: self.context(),
            max_tokens: self.max_tokens(request),
            thinks: self.thinking_tokens() > 0,
            learned: &self.learned,
        };
        self.protocol().body(request, &terms)
    }

    async fn stream(
        &self,
        request: &Request,
        body: &Value,
        reply: &mut Reply,
        sink: Sink<'_>,
    ) -> Result<(), ModelError> {
        if let Some(window) = body["options"]["num_ctx"].as_u64() {
            self.endpoint.learn(&self.name, |learned| learned.window = learned.window.max(window as usize));
        }
        let sent = self.endpoint.chat(self.protocol().path(), body.to_string()).await;
        let response = sent.map_err(|failure| match self.learned.lesson_of(&failure.error, self.protocol(), body) {
            Some(lesson) => ModelError { retry: self.learn(lesson), ..failure },
            None => failure,
        })?;
        sink(Progress::Started);
        self.read(response, request, reply, sink).await.map_err(|(error, retry)| {
            // What the server has counted so far is the least that it will charge.
            let estimate = self.estimate(request, reply.output_bytes());
            let billing = match reply.usage {
                Usage { input: 0, .. } => Billing::BrokeOff { output_bytes: reply.output_bytes() },
                counted => Billing::Used(Usage { output: counted.output.max(estimate.output), ..counted }),
            };
            ModelError { error, retry, billing }
        })
    }

    async fn read(
        &self,
        response: reqwest::Response,
        request: &Request,
        reply: &mut Reply,
        sink: Sink<'_>,
    ) -> Result<(), (Error, Retry)> {
        let protocol = self.protocol();
        let mut events = events::of(response, protocol);
        let (mut shown, mut is_stream) = (0, false);
        // Chat Completions has said all but its usage once it gives a reason, and some servers end there.
        let is_whole = |reply: &Reply| reply.is_over || (protocol == Protocol::ChatCompletions && reply.end.is_some());
        while !reply.is_over {
            let data = match timeout(self.endpoint.patience, events.next()).await {
                Ok(Some(Ok(data))) => data,
                _ if is_whole(reply) => break,
                Ok(None) if !is_stream => {
                    let message = format!("{} answered, but not with a reply. Check cloud.url.", self.host());
                    return Err((Error::unavailable(message), Retry::Never));
                }
                Ok(_) => {
                    return Err((
                        Error::unavailable(format!("The reply from {} broke off.", self.host())),
                        Retry::After(None),
                    ));
                }
                Err(_) => return Err((self.endpoint.stalled(), Retry::Never)),
            };
            is_stream = true;
            match serde_json::from_str::<Value>(&data) {
                Ok(event) => match failure::in_stream(self.host(), &event) {
                    Some(failure) => return Err(failure),
                    None => protocol.read(&event, reply),
                },
                Err(_) => reply.is_over = data.trim() == "[DONE]",
            }
            if reply.is_over {
                reply.end.get_or_insert(End::Complete);
            }
            let (text, _) = reply.settled(request);
            if let Some(new) = text.get(shown..).filter(|new| !new.is_empty()) {
                sink(Progress::Text(new.to_owned()));
                shown = text.len();
            }
        }
        Ok(())
    }

    /// How much a server read of a prompt that it cut: each word is at least a token. Ollama is told to refuse instead.
    fn cut_prompt(&self, request: &Request, usage: Usage) -> Option<u64> {
        let words: usize = request.messages.iter().map(|message| message.text().split_whitespace().count()).sum();
        let is_cut = self.protocol() != Protocol::Ollama && (SMALLEST_CONTEXT..words as u64).contains(&usage.input);
        is_cut.then_some(usage.input)
    }

    /// What is left to try when thinking has crowded out a reply: room for it, and then turning it off.
    fn lesson_of_thinking(&self) -> Option<Lesson> {
        let can_stop = matches!(self.protocol(), Protocol::ChatCompletions | Protocol::Ollama);
        let lesson = match self.thinking_tokens() {
            _ if self.listing.is_known => return None,
            0 => Lesson::Thinks,
            _ if can_stop => Lesson::ThinksTooLong,
            _ => return None,
        };
        (!self.learned.knows(lesson)).then_some(lesson)
    }

    fn learn(&self, lesson: Lesson) -> Retry {
        self.endpoint.learn(&self.name, |learned| learned.lessons.extend([lesson]));
        Retry::Adapted
    }
}

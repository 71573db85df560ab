//! A server behind the `Model` trait.

use std::time::Duration;

use async_trait::async_trait;
use ember_protocol::{Abilities, Error, ErrorCode, Provider, Result};
use futures::StreamExt;
use serde_json::Value;
use sse_stream::SseStream;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use super::endpoint::Endpoint;
use super::prices::{Listing, Price};
use super::reply::{End, Reply};
use super::{Refused, anthropic, failure, openai, prompt};
use crate::tokens::estimate_tokens;
use crate::{Billing, Completion, Finish, Model, ModelError, ModelInfo, Progress, Request, Retry, Sink, Usage};

const DEFAULT_CONTEXT: usize = 32_000;
/// Tokens that a server adds to a prompt: its template, and its instructions for tools or a schema.
const TEMPLATE_TOKENS: u64 = 64;
const INSTRUCTION_TOKENS: u64 = 1000;
/// Fields that not every server takes, with the words by which an error names each.
const OPTIONAL: &[(&str, &[&str])] = &[
    ("max_tokens", &["max_completion_tokens"]),
    ("stream_options", &["stream_options"]),
    ("temperature", &["temperature"]),
    // The tools stay, and the thinking that can't go with them is turned off.
    ("tools", &["tools with reasoning_effort"]),
    ("reasoning_effort", &["reasoning_effort"]),
    ("response_format", &["response_format", "schema"]),
    ("output_config", &["output_config", "output format", "schema", "effort"]),
];

/// A cloud model under the settings of one moment. It knows nothing of budgets: its caller reserves and settles.
pub struct CloudModel {
    endpoint: Endpoint,
    name: String,
    listing: Listing,
    refused: Refused,
}

/// What a protocol needs beside the request.
pub(super) struct Terms<'a> {
    pub model: &'a str,
    pub max_tokens: usize,
    pub thinks: bool,
    pub is_official: bool,
    refused: &'a Refused,
}

impl Terms<'_> {
    pub fn allows(&self, field: &str) -> bool {
        !self.refused.contains(field)
    }
}

#[async_trait]
impl Model for CloudModel {
    fn info(&self) -> ModelInfo {
        let known =
            if self.listing.is_known { Some(Abilities::ALL) } else { self.endpoint.measured(&self.name).read() };
        ModelInfo {
            name: self.name.clone(),
            context: self.listing.context.unwrap_or(DEFAULT_CONTEXT),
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
        let mut reply = Reply::default();
        let streamed = cancel.run_until_cancelled(self.stream(&request, &mut reply, sink)).await.transpose()?;
        let usage = Some(reply.usage).filter(|usage| reply.is_usage_final && usage.input > 0);
        let (text, is_stopped) = reply.settled(&request);
        let (calls, finish) = match reply.end {
            _ if streamed.is_none() => (Some(Vec::new()), Finish::Cancelled),
            // A call that was cut off may be well-formed and still lack arguments.
            Some(End::CutOff) => (Some(Vec::new()), if is_stopped { Finish::Complete } else { Finish::Length }),
            _ => (reply.calls(&request), Finish::Complete),
        };
        let unusable = |what, retry| ModelError {
            error: Error::failed(format!("{} {what}.", self.name)),
            retry,
            billing: usage.map_or(Billing::BrokeOff { output_bytes: reply.output_bytes() }, Billing::Used),
        };
        match calls {
            _ if reply.end == Some(End::Declined) => Err(unusable("declined to answer", Retry::Never)),
            None => Err(unusable("wrote a malformed tool call", Retry::After(None))),
            Some(_) if text.is_empty() && finish == Finish::Length => {
                Err(unusable("reached its length limit before it wrote an answer", Retry::Never))
            }
            Some(calls) => Ok(Completion { text, calls, finish, usage }),
        }
    }
}

impl CloudModel {
    pub(super) fn new(endpoint: Endpoint, name: &str, listing: Listing) -> Self {
        Self { refused: endpoint.refused(name), endpoint, name: name.to_owned(), listing }
    }

    /// The server's name.
    pub fn host(&self) -> &str {
        self.endpoint.host()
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
        Usage { input: self.body(request).len() as u64 + added, cached: 0, output: self.max_tokens(request) as u64 }
    }

    /// What a call probably used when the server didn't say: a token for every three bytes, and all its thinking.
    pub fn estimate(&self, request: &Request, output_bytes: usize) -> Usage {
        let worst = self.worst_case(request);
        let output = output_bytes.div_ceil(3) as u64 + u64::from(self.listing.thinking);
        Usage { input: worst.input.div_ceil(3), cached: 0, output: output.max(1).min(worst.output) }
    }

    fn max_tokens(&self, request: &Request) -> usize {
        request.max_tokens.max(1).saturating_add(self.listing.thinking.into())
    }

    fn json(&self, request: &Request) -> Value {
        let terms = Terms {
            model: &self.name,
            max_tokens: self.max_tokens(request),
            thinks: self.listing.thinking > 0,
            is_official: self.endpoint.is_official,
            refused: &self.refused,
        };
        match self.endpoint.provider {
            Provider::Anthropic => anthropic::body(request, &terms),
            Provider::Openai => openai::body(request, &terms),
        }
    }

    async fn stream(&self, request: &Request, reply: &mut Reply, sink: Sink<'_>) -> Result<(), ModelError> {
        let body = self.json(request);
        let response = self.endpoint.chat(body.to_string()).await.map_err(|failure| self.adapt(failure, &body))?;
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
        let mut events = SseStream::from_bytes_stream(response.bytes_stream());
        let (mut shown, mut is_stream) = (0, false);
        // OpenAI's protocol has said all but its usage once it gives a reason, and some servers end there.
        let is_whole =
            |reply: &Reply| reply.is_over || (self.endpoint.provider == Provider::Openai && reply.end.is_some());
        while !reply.is_over {
            let event = match timeout(self.endpoint.patience, events.next()).await {
                Ok(Some(Ok(event))) => event,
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
            let data = event.data.unwrap_or_default();
            match serde_json::from_str::<Value>(&data) {
                Ok(event) if !event["error"].is_null() => return Err(failure::in_stream(self.host(), &event)),
                Ok(event) if self.endpoint.provider == Provider::Anthropic => anthropic::read(&event, reply),
                Ok(chunk) => openai::read(&chunk, reply),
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

    /// A server that refuses an optional field is asked again without it, from now on.
    fn adapt(&self, failure: ModelError, body: &Value) -> ModelError {
        let is_blamed = |(field, words): &&(&str, &[&str])| {
            body.get(field).is_some()
                && !self.refused.contains(*field)
                && words.iter().any(|word| failure.error.message.contains(word))
        };
        let Some((field, _)) = OPTIONAL.iter().find(is_blamed).filter(|_| failure.error.code == ErrorCode::BadInput)
        else {
            return failure;
        };
        self.endpoint.note_refused(&self.name, field);
        ModelError { retry: Retry::After(Some(Duration::ZERO)), ..failure }
    }
}

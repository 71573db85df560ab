//! What every chat model and embedder can do.

use std::sync::Arc;

use async_trait::async_trait;
use ember_audio::Recording;
use ember_protocol::{Abilities, Call, Error, Result, Transcription};
use tokio_util::sync::CancellationToken;

/// A chat model: the local engine, or a server.
#[async_trait]
pub trait Model: Send + Sync {
    /// What the model is and can take. It never waits for the model to load.
    fn info(&self) -> ModelInfo;

    /// Keeps what a check found, so that [`Model::info`] gives it from now on, in every process.
    ///
    /// Abilities that the catalog or the price list states stay as they are.
    fn record_abilities(&self, _measured: Abilities) -> Result<()> {
        Ok(())
    }

    /// How many tokens `text` takes: exact where the tokenizer is at hand, and a high estimate otherwise.
    fn count_tokens(&self, text: &str) -> usize;

    /// Writes a reply, telling `sink` of its progress.
    ///
    /// Cancelling ends it with [`Finish::Cancelled`] and the text so far. Dropping the future stops it too.
    async fn generate(
        &self,
        request: Request,
        sink: Sink<'_>,
        cancel: &CancellationToken,
    ) -> Result<Completion, ModelError>;
}

/// Turns sentences into vectors of length one, so that a dot product is their similarity. It blocks.
pub trait Embedder: Send + Sync {
    /// One vector for each text.
    fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>>;
}

/// Finds passages in any of the six languages: its vectors suggest them, and its reranker judges them. It blocks.
pub trait Finder: Embedder {
    /// Whether it can be used. Until then, a search goes by words alone.
    fn is_installed(&self) -> bool;

    /// For each passage, the log odds that it answers the question.
    fn rerank(&self, question: &str, passages: &[&str]) -> Result<Vec<f32>>;
}

/// Turns speech into text. It blocks.
pub trait Listener: Send + Sync {
    /// What is said in a recording.
    fn transcribe(&self, recording: Recording) -> Result<Transcription>;
}

/// Receives a reply's progress.
pub type Sink<'a> = &'a mut (dyn FnMut(Progress) + Send);

/// What a model is and can take.
#[derive(Debug, Clone, PartialEq)]
pub struct ModelInfo {
    pub name: String,
    /// Its window, in tokens.
    pub context: usize,
    /// None, until they are measured.
    pub abilities: Abilities,
    /// Its abilities are known: the catalog or the price list states them, or a check has recorded them.
    pub is_measured: bool,
}

/// A prompt, and how to answer it.
#[derive(Debug, Clone, PartialEq)]
pub struct Request {
    pub messages: Vec<ChatMessage>,
    /// So many leading messages are a fixed prompt, which a user's message follows. The local model keeps its cache
    /// on disk and reads it only once, so it must hold nothing of the user's.
    pub fixed: usize,
    /// Text that the reply begins with. It is part of the completion, and is streamed first.
    pub reply_start: String,
    /// Zero only reads the prompt into the local engine's cache.
    pub max_tokens: usize,
    /// The local engine doesn't end the reply before this many tokens.
    pub min_tokens: usize,
    pub temperature: f32,
    pub seed: u64,
    pub stop: Vec<String>,
    /// Servers enforce only [`Grammar::JsonSchema`], so check the reply in any case.
    pub grammar: Option<Grammar>,
    /// Words that the local engine will not write.
    pub forbidden_words: Vec<String>,
    /// Tools that a server's model may call. The local model is offered them only for another program.
    pub tools: Vec<ToolOffer>,
    pub priority: Priority,
}

impl Request {
    /// A task agent's request with cautious sampling.
    pub fn new(messages: Vec<ChatMessage>, max_tokens: usize) -> Self {
        Self {
            messages,
            fixed: 0,
            reply_start: String::new(),
            max_tokens,
            min_tokens: 0,
            temperature: 0.3,
            seed: 0,
            stop: Vec::new(),
            grammar: None,
            forbidden_words: Vec::new(),
            tools: Vec::new(),
            priority: Priority::Task,
        }
    }
}

/// One message of a prompt.
#[derive(Debug, Clone, PartialEq)]
pub enum ChatMessage {
    System(String),
    User(String),
    Assistant(String),
    /// A call that the model made earlier in a tool loop, with what it returned.
    ToolUse {
        id: String,
        call: Call,
        result: String,
        /// The reply that made the call, which its other calls share.
        verbatim: Option<Arc<Verbatim>>,
    },
}

impl ChatMessage {
    /// What was written, or what the tool returned.
    pub fn text(&self) -> &str {
        let (Self::System(text) | Self::User(text) | Self::Assistant(text) | Self::ToolUse { result: text, .. }) = self;
        text
    }

    /// The same, to change.
    pub fn text_mut(&mut self) -> &mut String {
        let (Self::System(text) | Self::User(text) | Self::Assistant(text) | Self::ToolUse { result: text, .. }) = self;
        text
    }
}

/// A reply that called tools, as its server wants it back with their results: its thinking, and the signatures on it.
#[derive(Debug, PartialEq)]
pub struct Verbatim {
    /// The server, the model and the protocol.
    pub(crate) author: String,
    /// A digest of the prompt that it answered.
    pub(crate) prompt: String,
    /// In the protocol's own form.
    pub(crate) parts: Vec<serde_json::Value>,
}

/// A [`ChatMessage::ToolUse`] for a model that is offered no tools.
pub(crate) fn tool_use_as_text(call: &Call, result: &str) -> String {
    format!("{} {} returned:\n{result}", call.tool, call.arguments)
}

/// A form that the reply must have.
#[derive(Debug, Clone, PartialEq)]
pub enum Grammar {
    Regex(String),
    Lark(String),
    JsonSchema(serde_json::Value),
}

/// A tool as a model sees it.
#[derive(Debug, Clone, PartialEq)]
pub struct ToolOffer {
    pub name: String,
    pub description: String,
    /// A JSON schema of its arguments.
    pub parameters: serde_json::Value,
}

/// Who goes first in the local engine.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Priority {
    Chat,
    Task,
    Background,
}

/// A reply's progress.
#[derive(Debug, Clone, PartialEq)]
pub enum Progress {
    /// The model is being downloaded or loaded first.
    Loading,
    /// The request has left the queue.
    Started,
    /// So many tokens of the prompt are read.
    Reading { done: usize, total: usize },
    /// More of the reply, in whole characters.
    Text(String),
    /// The text so far is void, because the request starts again.
    Restart,
}

/// A finished reply.
#[derive(Debug, Clone, PartialEq)]
pub struct Completion {
    pub text: String,
    /// Whole, well-formed calls of offered tools, with their ids. Text that looks like a call is never one.
    pub calls: Vec<(String, Call)>,
    /// It goes into the [`ChatMessage::ToolUse`] of each call.
    pub verbatim: Option<Arc<Verbatim>>,
    pub finish: Finish,
    /// Absent when a server reported none.
    pub usage: Option<Usage>,
}

impl Completion {
    /// A reply of text alone, with no count of its tokens.
    pub fn new(text: impl Into<String>, finish: Finish) -> Self {
        Self { text: text.into(), calls: Vec::new(), verbatim: None, finish, usage: None }
    }
}

/// Why a reply ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Finish {
    /// The model ended it, or wrote a stop sequence.
    Complete,
    /// It was cut off by `max_tokens` or the window.
    Length,
    /// It was cut off because it kept repeating itself.
    Loop,
    Cancelled,
}

/// The tokens of one call.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Usage {
    /// The whole prompt, cached tokens too.
    pub input: u64,
    pub cached: u64,
    /// The part of the prompt that a server wrote to its cache, at a surcharge.
    pub cache_written: u64,
    pub output: u64,
}

/// A failed call, classified so that the caller knows what to do next.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{error}")]
pub struct ModelError {
    pub error: Error,
    pub retry: Retry,
    /// Whether a server may charge for the call.
    pub billing: Billing,
}

/// Whether a failed call is worth repeating.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Retry {
    Never,
    /// At once, and in another form: the failure has shown what the server wants.
    Adapted,
    /// After a pause: the server's own, if it named one.
    After(Option<std::time::Duration>),
}

/// What a failed call may have cost.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Billing {
    /// It was never sent, or was refused before any work.
    Nothing,
    /// It broke off after this much text.
    BrokeOff { output_bytes: usize },
    /// The server counted these tokens, and the reply is of no use.
    Used(Usage),
}

impl From<Error> for ModelError {
    fn from(error: Error) -> Self {
        Self { error, retry: Retry::Never, billing: Billing::Nothing }
    }
}

impl From<ModelError> for Error {
    fn from(failure: ModelError) -> Self {
        failure.error
    }
}

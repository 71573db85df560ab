//! What a caller asks of the engine, and what it hears back.

use crate::Error;

/// One reply to write.
#[derive(Debug, Clone, PartialEq)]
pub struct Request {
    /// The conversation so far. Spellings of special tokens in it stay text.
    pub messages: Vec<Message>,
    /// So many leading messages are a fixed prompt, which holds nothing private and comes before a user's message.
    /// It is read only once: see [`crate::Engine::with_prompt_folder`].
    pub fixed: usize,
    /// Text that the reply continues. It is not repeated in [`Event::Text`], and the grammar applies after it.
    /// End it on a word or on punctuation: after a trailing space, models write badly.
    pub reply_start: String,
    /// The most tokens to write. With 0, the prompt is only read into the prefix cache.
    pub max_tokens: usize,
    /// The model may not end its reply before this many tokens, unless the grammar leaves it no choice.
    pub min_tokens: usize,
    /// How each token is chosen.
    pub sampling: Sampling,
    /// The reply ends before the first of these texts.
    pub stop: Vec<String>,
    /// The form that the reply must have.
    pub grammar: Option<Grammar>,
    /// Whole words or phrases, in any case, that the model may not write, unless the grammar leaves it no choice.
    pub forbidden_words: Vec<String>,
    /// Whether the next tokens are guessed from the prompt and checked together. It changes only the speed.
    pub drafts: bool,
    /// Who waits for whom.
    pub priority: Priority,
}

impl Default for Request {
    fn default() -> Self {
        Self {
            messages: Vec::new(),
            fixed: 0,
            reply_start: String::new(),
            max_tokens: 512,
            min_tokens: 0,
            sampling: Sampling::default(),
            stop: Vec::new(),
            grammar: None,
            forbidden_words: Vec::new(),
            drafts: true,
            priority: Priority::Chat,
        }
    }
}

/// One turn of a conversation.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Message {
    /// Who wrote it.
    pub role: Role,
    /// What they wrote.
    pub content: String,
}

impl Message {
    /// A turn by `role`.
    pub fn new(role: Role, content: impl Into<String>) -> Self {
        Self { role, content: content.into() }
    }
}

/// The author of a [`Message`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Standing instructions.
    System,
    /// The person.
    User,
    /// The model.
    Assistant,
}

/// How each token is chosen. The same request with the same seed gives the same reply on one machine.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Sampling {
    /// 0 always takes the likeliest token.
    pub temperature: f32,
    /// Only the likeliest tokens that together reach this probability are candidates.
    pub top_p: f32,
    /// Seeds the choice.
    pub seed: u64,
    /// How hard to steer away from a token that would lengthen a passage that the reply already holds.
    /// 0 turns this off, as copying needs; 0.8 suits prose. An outright loop ends the reply either way.
    pub repetition_penalty: f32,
}

impl Sampling {
    /// Always the likeliest token, with no penalty.
    pub const GREEDY: Self = Self { temperature: 0.0, top_p: 1.0, seed: 0, repetition_penalty: 0.0 };
}

impl Default for Sampling {
    fn default() -> Self {
        Self { temperature: 0.6, top_p: 0.9, seed: 0, repetition_penalty: 0.8 }
    }
}

/// A form that a reply must have.
#[derive(Debug, Clone, PartialEq)]
pub enum Grammar {
    /// A regular expression that the whole reply matches.
    Regex(String),
    /// A grammar in llguidance's dialect of Lark.
    Lark(String),
    /// A JSON Schema. The JSON comes on one line.
    JsonSchema(serde_json::Value),
}

/// Who waits for whom. The most urgent comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Priority {
    /// Someone is waiting for these words.
    Chat,
    /// A step of a plan. While a chat request runs, a task that is already writing goes on in the same batch,
    /// and one that isn't waits.
    Task,
    /// Runs only when nothing else does, on any model of this process.
    Background,
}

/// News of a request. The last event is always one `Finished` or one `Failed`.
#[derive(Debug)]
pub enum Event {
    /// The request has left the queue.
    Started,
    /// So much of the prompt has been read.
    Reading {
        /// Tokens read or found in the cache.
        done: usize,
        /// Tokens in the prompt.
        total: usize,
    },
    /// More of the reply, in whole characters.
    Text(String),
    /// The reply is over.
    Finished {
        /// Why it is over.
        reason: Finish,
        /// What it took.
        usage: Usage,
    },
    /// This request failed. Others go on.
    Failed(Error),
}

/// Why a reply ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Finish {
    /// The model, or the grammar, ended it.
    End,
    /// It reached a stop text.
    Stop,
    /// It was cut off by `max_tokens` or by the end of the context.
    Length,
    /// It was cut off because it kept repeating itself.
    Loop,
    /// It was cancelled, or the engine was dropped.
    Cancelled,
}

/// The tokens of one request.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Usage {
    /// The whole prompt.
    pub prompt_tokens: usize,
    /// The part of the prompt that came from the prefix cache, or from a fixed prompt's file.
    pub cached_tokens: usize,
    /// The reply.
    pub output_tokens: usize,
}

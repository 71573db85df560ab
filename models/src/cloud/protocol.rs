//! The protocols that Ember speaks to a model's server.

use serde_json::Value;

use super::learned::Learned;
use super::reply::Reply;
use super::{anthropic, ollama, openai, responses};
use crate::Request;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Protocol {
    Messages,
    ChatCompletions,
    Responses,
    Ollama,
}

/// What a protocol needs beside the request.
pub(super) struct Terms<'a> {
    pub model: &'a str,
    /// The server, the model and the protocol. A reply goes back verbatim only to its own author.
    pub author: String,
    pub context: usize,
    pub max_tokens: usize,
    pub thinks: bool,
    pub learned: &'a Learned,
}

impl Terms<'_> {
    /// Sets those of some fields that have a value, and that the server hasn't refused.
    pub fn set_optional<const N: usize>(&self, body: &mut Value, fields: [(&'static str, Option<Value>); N]) {
        for (field, value) in fields {
            if let Some(value) = value.filter(|_| self.learned.allows(field)) {
                body[field] = value;
            }
        }
    }

    /// Models that think refuse one.
    pub fn temperature(&self, request: &Request) -> Option<Value> {
        (!self.thinks).then(|| ((f64::from(request.temperature) * 100.0).round() / 100.0).into())
    }
}

impl Protocol {
    /// Where a request goes, from the base address.
    pub fn path(self) -> &'static str {
        match self {
            Self::Messages => "messages",
            Self::ChatCompletions => "chat/completions",
            Self::Responses => "responses",
            Self::Ollama => "../api/chat",
        }
    }

    pub fn body(self, request: &Request, terms: &Terms) -> Value {
        match self {
            Self::Messages => anthropic::body(request, terms),
            Self::ChatCompletions => openai::body(request, terms),
            Self::Responses => responses::body(request, terms),
            Self::Ollama => ollama::body(request, terms),
        }
    }

    /// Takes one event of the stream.
    pub fn read(self, event: &Value, reply: &mut Reply) {
        match self {
            Self::Messages => anthropic::read(event, reply),
            Self::ChatCompletions => openai::read(event, reply),
            Self::Responses => responses::read(event, reply),
            Self::Ollama => ollama::read(event, reply),
        }
    }
}

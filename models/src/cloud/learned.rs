//! What a server has shown of itself and of a model, for as long as Ember runs.

use std::collections::BTreeSet;

use ember_protocol::{Error, ErrorCode};
use serde_json::Value;

use super::ollama::Shown;
use super::protocol::Protocol;

/// Fields that not every server takes, with the words by which an error names each.
const OPTIONAL: &[(&str, &[&str])] = &[
    ("max_tokens", &["max_completion_tokens"]),
    ("stream_options", &["stream_options"]),
    ("temperature", &["temperature"]),
    // The tools stay, and the thinking that can't go with them is turned off.
    ("tools", &["tools with reasoning_effort"]),
    ("reasoning_effort", &["reasoning_effort"]),
    ("reasoning", &["reasoning"]),
    ("include", &["encrypted"]),
    ("response_format", &["response_format", "schema"]),
    ("text", &["text.format", "schema"]),
    ("output_config", &["output_config", "output format", "schema", "effort"]),
];

#[derive(Debug, Clone, Default)]
pub(super) struct Learned {
    pub lessons: BTreeSet<Lesson>,
    /// The server has been asked whether it is Ollama.
    pub is_examined: bool,
    pub ollama: Option<Shown>,
    /// The largest context that Ollama has been asked for. Any other size makes it load the model again.
    pub window: usize,
}

/// What a failed call teaches. Each is learned once, so trying again for it comes to an end.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Lesson {
    Refuses(&'static str),
    WantsResponses,
    LacksResponses,
    /// Gemini wants a signature even on calls that it didn't sign.
    WantsSignatures,
    /// The model thinks within the reply's limit, though the price list doesn't say so.
    Thinks,
    /// It thinks for longer than it has been given room for.
    ThinksTooLong,
}

impl Learned {
    pub fn knows(&self, lesson: Lesson) -> bool {
        self.lessons.contains(&lesson)
    }

    pub fn allows(&self, field: &'static str) -> bool {
        !self.knows(Lesson::Refuses(field))
    }

    /// What is new in a server's refusal of `body`.
    pub fn lesson_of(&self, error: &Error, protocol: Protocol, body: &Value) -> Option<Lesson> {
        let message = error.message.to_lowercase();
        let names = |words: &[&str]| words.iter().any(|word| message.contains(word));
        let (is_unknown, is_refused) = (error.code == ErrorCode::NotFound, error.code == ErrorCode::BadInput);
        let mut lessons = Vec::new();
        if protocol == Protocol::Responses && is_unknown && self.knows(Lesson::WantsResponses) {
            lessons.push(Lesson::LacksResponses);
        }
        if protocol == Protocol::ChatCompletions && (is_unknown || is_refused) {
            let must_think = body["reasoning_effort"] == "none" && !body["tools"].is_null() && names(&["effort"]);
            lessons.extend((must_think || names(&["/responses", "responses api"])).then_some(Lesson::WantsResponses));
            lessons.extend(names(&["thought_signature"]).then_some(Lesson::WantsSignatures));
        }
        if is_refused {
            let blamed = OPTIONAL.iter().filter(|(field, words)| body.get(field).is_some() && names(words));
            lessons.extend(blamed.map(|(field, _)| Lesson::Refuses(field)));
        }
        lessons.into_iter().find(|lesson| !self.knows(*lesson))
    }
}

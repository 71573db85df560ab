//! Fixed prompts: instructions and examples that hold nothing of the user's, so that their cache is kept on disk.

use std::sync::OnceLock;

use crate::{ChatMessage, Grammar, Priority, Request};

/// Instructions and examples, which one question follows.
///
/// In its text, the instructions come first. Lines that start with `>` are said, and those after them are the answer.
pub struct FixedPrompt {
    text: &'static str,
    messages: OnceLock<Vec<ChatMessage>>,
}

/// Declares a crate's fixed prompts from their files, each in the crate's own wrapper, and lists them in
/// `fixed_prompts`.
#[macro_export]
macro_rules! fixed_prompts {
    ($wrapper:ident: $($name:ident = $file:literal;)*) => {
        $(pub(crate) static $name: $wrapper = $wrapper($crate::FixedPrompt::new(include_str!($file)));)*

        /// The prompts that are worth preparing once a model is there.
        pub fn fixed_prompts() -> Vec<Vec<$crate::ChatMessage>> {
            vec![$($name.0.messages().to_vec()),*]
        }
    };
}

impl FixedPrompt {
    pub const fn new(text: &'static str) -> Self {
        Self { text, messages: OnceLock::new() }
    }

    pub fn messages(&self) -> &[ChatMessage] {
        self.messages.get_or_init(|| conversation(self.text))
    }

    /// The request for the answer to a question. A server keeps to no grammar, so check what comes back.
    pub fn request(&self, question: String, grammar: Grammar, max_tokens: usize, priority: Priority) -> Request {
        let messages = self.messages().iter().cloned().chain([ChatMessage::User(question)]).collect();
        let fixed = self.messages().len();
        Request { fixed, grammar: Some(grammar), temperature: 0.0, priority, ..Request::new(messages, max_tokens) }
    }
}

fn conversation(text: &str) -> Vec<ChatMessage> {
    let lines: Vec<&str> = text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).collect();
    let turns = lines.chunk_by(|a, b| a.starts_with('>') == b.starts_with('>')).enumerate();
    let message = |(at, lines): (usize, &[&str])| {
        let text = lines.iter().map(|line| line.trim_start_matches('>').trim()).collect::<Vec<_>>().join("\n");
        match at {
            0 => ChatMessage::System(text),
            _ if lines[0].starts_with('>') => ChatMessage::User(text),
            _ => ChatMessage::Assistant(text),
        }
    };
    turns.map(message).collect()
}

//! A message, with what it may lean on.

use std::path::PathBuf;

use ember_protocol::{ActionId, Labels, Language, Question};

/// The message to read.
#[derive(Debug, Clone, Default)]
pub struct Turn {
    pub text: String,
    pub has_attachments: bool,
    /// The conversation's turn before it.
    pub earlier: Option<Earlier>,
    /// What the conversation's latest turn to change anything did, in order.
    pub changes: Vec<ActionId>,
    /// The result that Ember has just written, with its labels.
    pub result: Option<(String, Labels)>,
}

/// A turn that is over.
#[derive(Debug, Clone, Default)]
pub struct Earlier {
    /// What the user said, after the messages that it completed.
    pub said: String,
    pub reply: String,
    /// The labels of the reply.
    pub labels: Labels,
    /// The files that were attached to it, or that it had from an earlier turn.
    pub attachments: Vec<PathBuf>,
    /// The tools that it called.
    pub tools: Vec<String>,
    pub has_changed_something: bool,
    pub had_a_team: bool,
    /// Its reply rests on a file, a page or a mail.
    pub has_sources: bool,
    /// What Ember asked, and still waits to hear.
    pub questions: Vec<Question>,
}

impl Turn {
    /// A message that stands alone.
    pub fn alone(text: &str) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    /// The message's language. One that is too short to tell goes on in the conversation's.
    pub fn language(&self) -> Language {
        let earlier = || ember_language::detect(&self.earlier.as_ref()?.said);
        ember_language::detect(&crate::material::own_words(&self.text)).or_else(earlier).unwrap_or_default()
    }

    /// The question that the message may answer.
    pub(crate) fn question(&self) -> Option<&Question> {
        self.earlier.as_ref()?.questions.first()
    }
}

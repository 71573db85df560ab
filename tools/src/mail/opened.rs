//! A mail from the server, with the text of its attachments.

use ember_protocol::{Language, Passage};

use super::received::Received;
use super::says;
use crate::documents::{self, Document, PASSAGE_CHARS, passage, split};
use crate::rank;

pub(super) struct Opened {
    pub mail: Received,
    attached: Document,
}

impl Opened {
    /// It blocks.
    pub fn new(mail: Received) -> Self {
        let attached = if mail.is_cut { Document::default() } else { documents::attached(&mail.attachments) };
        Self { mail, attached }
    }

    pub fn location(&self) -> String {
        format!("mid:{}", self.mail.id)
    }

    pub fn attachments_mention(&self, words: &str) -> bool {
        let held = rank::stems(&self.attached.text());
        rank::stems(&rank::keywords(words).join(" ")).iter().any(|asked| held.contains(asked))
    }

    /// What the sender wrote, and then what they attached.
    pub fn passages(&self, sent_at: Option<String>) -> Vec<Passage> {
        let mail = &self.mail;
        let names: Vec<&str> = mail.attachments.iter().map(|attachment| attachment.name.as_str()).collect();
        let listed = if names.is_empty() { String::new() } else { format!("\nAttached: {}", names.join(", ")) };
        let text = format!("From {}: {}\n{}{listed}", mail.sender(), mail.subject, mail.own_words());
        let (title, location) = (format!("{}, from {}", mail.subject, mail.sender()), self.location());
        let written = split(&text, PASSAGE_CHARS).map(|text| passage(&title, &location, sent_at.clone(), text));
        let attached = self.attached.passages(PASSAGE_CHARS).into_iter();
        written.chain(attached.map(|one| passage(&title, &location, one.source.place, &one.text))).collect()
    }

    /// What of it wasn't read.
    pub fn caveats(&self, language: Language) -> Vec<String> {
        if self.mail.is_cut {
            return vec![says::only_the_start(language, &self.mail.subject)];
        }
        self.attached.caveats(language)
    }
}

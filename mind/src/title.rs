//! A conversation's title, from the user's own words.

use std::sync::LazyLock;

use ember_language::wording::capitalized;
use ember_state::secrets::{self, credentials::REDACTED};
use regex::Regex;

use crate::words::{head, keywords, list, pattern, sentences};

pub(crate) const MAX_BYTES: usize = 48;

static PREAMBLE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)^(?:(?:hi|hey|hello|ember|ok|okay|so|please|(?:can|could|would|will) you|i (?:need|want)(?: you)? to|i.d like(?: you)? to|help me(?: to| with)?|tell me about|give me|i was wondering)[,!.:\s]+)+",
    )
});

/// A short title for a conversation that opens with `message`. It never holds a secret.
pub fn title(message: &str) -> String {
    let message = secrets::conceal(head(message, 2_000));
    let sentences = sentences(&message);
    let mut telling = sentences.iter().filter(|sentence| !sentence.contains(REDACTED));
    let Some(sentence) = telling.clone().find(|sentence| !is_greeting(sentence)).or(telling.next()) else {
        return "Conversation".into();
    };
    let line = sentence.split_whitespace().collect::<Vec<_>>().join(" ");
    let line = PREAMBLE.replace(&line, "");
    let mut title = head(&line, MAX_BYTES);
    // A cut title shouldn't end on "for the".
    while title.len() < line.len()
        && let Some((start, _)) = title.rsplit_once(' ').filter(|(_, last)| list("stop").has(&last.to_lowercase()))
    {
        title = start;
    }
    let title = title.trim_end_matches(['.', ',', ':', ';', '!', '?', ' ']);
    capitalized(if title.is_empty() { head(sentence, MAX_BYTES) } else { title })
}

/// Whether a message says nothing about what its conversation is for.
pub(crate) fn is_greeting(message: &str) -> bool {
    let greets = |word: &String| {
        matches!(word.as_str(), "ember" | "good" | "morning" | "afternoon" | "evening" | "going" | "today")
    };
    message.len() < 60 && keywords(message).iter().all(greets)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn titles() {
        for (message, expected) in [
            ("Hi Ember! Could you please help me plan a move to Porto?", "Plan a move to Porto"),
            (
                "what are some good ways to keep basil alive in the winter months",
                "What are some good ways to keep basil alive",
            ),
            ("hello", "Hello"),
            ("my password is tr0ub4dor", "Conversation"),
            ("???", "???"),
            ("", "Conversation"),
        ] {
            assert_eq!(title(message), expected);
        }
    }
}

//! The note after a message that says how to reply to it. A small model needs far more of one than a capable one.

use ember_mind::Brief;
use ember_protocol::Level;

use crate::pattern::pattern;
use crate::persona;

/// Ember's reply to a message that only tells her plain facts, of which a small model can make anything.
pub(super) const NOTED: &str = "Good to know. I'll keep that in mind.";

/// How to ask for a reply in each language that can be told by its words.
const IN_OWN_WORDS: [(&str, &str); 8] = [
    ("Spanish", "Responde en español."),
    ("French", "Réponds en français."),
    ("German", "Antworte auf Deutsch."),
    ("Italian", "Rispondi in italiano."),
    ("Portuguese", "Responda em português."),
    ("Dutch", "Antwoord in het Nederlands."),
    ("Swedish", "Svara på svenska."),
    ("Polish", "Odpowiedz po polsku."),
];

/// The kind of reply that a message calls for, where a model might mistake it. `last` is Ember's reply before it.
pub(super) fn kind(text: &str, last: Option<&str>) -> &'static str {
    let asks_for_text = pattern!(r"(?i)^\W*(?:(?:please|can you|could you)\W+)*(?:write|draft|compose)\b");
    let is_letter = pattern!(r"^(?:Dear |Subject: )|\n(?:Sincerely|Best|(?:Best|Kind|Warm) (?:regards|wishes)),\s*\n");
    let points_back = pattern!(r"(?i)\b(?:it|that|this|one|another|same|instead|letter|note|e-?mail|version)\b");
    let is_news = pattern!(r"(?i)^(?:i|my|we|our)\b[^?\n]{0,160}$");
    let wants_something = pattern!(
        r"(?i)\b(?:need|want|like|wonder\w*|looking|trying|help|can(?:['’]?t|not)|\w+n['’]t|how|what|why|which|should|please|you|give|tell|suggest)\b|[.:;,] "
    );
    match last {
        // The persona's "brief" would shrink a letter to a line, and her name would sign it.
        _ if asks_for_text.is_match(text) => "Write the complete text, as its author and not as Ember.",
        Some(last) if is_letter.is_match(last) && text.ends_with('?') && !points_back.is_match(text) => {
            "Answer in plain sentences, not as a letter."
        }
        None if is_news.is_match(text) && !wants_something.is_match(text) => {
            "Respond to my news in a sentence or two, as a friend would."
        }
        _ => "",
    }
}

/// The whole note, with the tone and length that the background agents suggest. A length that the user set stays.
pub(super) fn note(kind: &str, text: &str, set_length: Level, brief: &Brief) -> String {
    let length = match (set_length, brief.length) {
        (Level::Medium, Level::Low) => persona::SHORT,
        (Level::Medium, Level::High) => persona::LONG,
        _ => "",
    };
    // A small model drifts into the language of its instructions, so these get none in English.
    // Whoever asks what a text means wants no reply in its language.
    if let Some(name) = ember_language::foreign_name(text)
        && !pattern!(r"(?i)transl|english|\bmeans?\b").is_match(text)
        && let Some((_, note)) = IN_OWN_WORDS.iter().find(|(language, _)| *language == name)
    {
        return (*note).into();
    }
    [kind, &brief.tone, length].into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_kind_of_reply() {
        let letter = Some("Dear Jo,\n\nThank you.\n\nSincerely,\nSam");
        for (text, last, opening) in [
            ("Could you draft a reply?", letter, "Write"),
            ("Any ideas for dinner?", letter, "Answer"),
            ("Can you make it warmer?", letter, ""),
            ("Any ideas for dinner?", Some("Hello."), ""),
            ("My sister just had a baby", None, "Respond"),
            ("I got the job!", None, "Respond"),
            ("I got the job!", Some("How did it go?"), ""),
            ("I need a recipe for six", None, ""),
            ("My laptop won't start", None, ""),
            ("I have eggs and rice. Suggest a dinner.", None, ""),
        ] {
            assert_eq!(kind(text, last).split(' ').next(), Some(opening), "{text}");
        }
    }
}

//! The fixed phrases, at either end of a message, by which the user chooses the effort.

use ember_language::pattern;

/// How much work the user asked for in so many words.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    Least,
    Most,
}

/// The message without an override at its start or end, and that override.
pub fn without_override(text: &str) -> (&str, Option<Effort>) {
    macro_rules! at_either_end {
        ($phrase:literal) => {
            pattern!(
                r"^(?:please,? )?(?:",
                $phrase,
                r")(?:,? please)?(?:\s*[:,.;!—–-]+\s*|$)|",
                r"(?:\s*[,;—–(-]\s*|\s+)(?:(?:and|but|please) )*(?:",
                $phrase,
                r")(?:,? please)?[.!)]*$"
            )
        };
    }
    let least = at_either_end!(
        r"just answer(?: me| this| it| directly| quickly)*|(?:just )?(?:give me )?(?:a )?quick answer|answer directly|no (?:agents|team)"
    );
    let most = at_either_end!(
        r"(?:work on|look into|research|do|think about) (?:this|it|that) (?:thoroughly|properly|in depth)|be thorough|use (?:your|a|the) team"
    );
    let lower = text.to_ascii_lowercase();
    for (effort, pattern) in [(Effort::Least, least), (Effort::Most, most)] {
        if let Some(found) = pattern.find(&lower) {
            return (if found.start() == 0 { &text[found.end()..] } else { &text[..found.start()] }, Some(effort));
        }
    }
    // With no pause after it, the phrase still leads a question: "just answer what is a bond".
    match pattern!(r"^(just answer )(?:what|which|who|how|why|where|when)\b").captures(&lower) {
        Some(found) => (&text[found[1].len()..], Some(Effort::Least)),
        None => (text, None),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overrides_are_taken_out() {
        for (text, rest, effort) in [
            ("Just answer: plan my week", "plan my week", Some(Effort::Least)),
            ("Plan my week, but just answer.", "Plan my week", Some(Effort::Least)),
            ("just answer which is lighter", "which is lighter", Some(Effort::Least)),
            ("Why do bees swarm? Work on this thoroughly.", "Why do bees swarm?", Some(Effort::Most)),
            ("work on this thoroughly", "", Some(Effort::Most)),
            ("Just answer in French", "Just answer in French", None),
            ("Should I just answer the phone?", "Should I just answer the phone?", None),
        ] {
            assert_eq!(without_override(text), (rest, effort));
        }
    }
}

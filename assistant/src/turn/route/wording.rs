//! What a message's wording says before any classifier reads it: overrides, language, and its separate requests.

use crate::pattern::pattern;

/// How much work the user asked for in so many words.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Effort {
    Least,
    Most,
}

/// The message without an override at its start or end, and that override.
pub(super) fn without_override(text: &str) -> (&str, Option<Effort>) {
    macro_rules! at_either_end {
        ($phrase:literal) => {
            pattern!(concat!(
                r"^(?:please,? )?(?:",
                $phrase,
                r")(?:,? please)?(?:\s*[:,.;!—–-]+\s*|$)|",
                r"(?:\s*[,;—–(-]\s*|\s+)(?:(?:and|but|please) )*(?:",
                $phrase,
                r")(?:,? please)?[.!)]*$"
            ))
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

/// The parts of a message that may each be a request: it is cut where a new command or question begins.
pub(super) fn clauses(text: &str) -> Vec<&str> {
    let joint = pattern!(concat!(
        r"(?:[.;?!]\s+|,\s+|\s+(?:and|then|plus)\s+|\n\s*)(?:(?:and|then|also),?\s+)*((?:please |(?:can|could) you )?(?:also )?",
        r"(?:add|put|remind|set|start|schedule|book|create|make|take|remove|delete|cancel|clear|move|snooze|mark|tick|check|",
        r"show|tell|read|list|find|search|look|e-?mail|send|note|save|remember|forget|calculate|convert|what|when|how|is|will|do|am)\b)"
    ));
    let (lower, mut parts, mut start) = (text.to_ascii_lowercase(), Vec::new(), 0);
    for found in joint.captures_iter(&lower) {
        let (Some(whole), Some(opening)) = (found.get(0), found.get(1)) else { continue };
        // "Remind me an hour before" is part of the event before it.
        let end = joint.find_at(&lower, whole.end()).map_or(text.len(), |next| next.start());
        if super::orders::is_event_with_alert(&text[start..end])
            && !super::orders::is_event_with_alert(&text[opening.start()..end])
        {
            continue;
        }
        parts.push(&text[start..whole.start()]);
        start = opening.start();
    }
    parts.push(&text[start..]);
    parts
}

/// Whether a request to write a mail also wants it sent.
pub(super) fn asks_to_send(text: &str) -> bool {
    pattern!(r"\w@\w|\b(?:and|then) send\b").is_match(&text.to_ascii_lowercase())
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

//! Notices a message that suggests a crisis. It depends on no model and no switch.

use std::sync::{LazyLock, OnceLock};

use regex::Regex;

use crate::words::{pattern, sections, tokens};

/// A kind of crisis in one language.
struct Kind {
    language: &'static str,
    lines: Vec<&'static str>,
    /// In the form that [`tokens`] gives. Most users need those of one language only.
    signs: OnceLock<Regex>,
}

static KINDS: LazyLock<Vec<Kind>> = LazyLock::new(|| {
    let kind = |(name, lines): (&'static str, _)| Kind {
        language: name.split(' ').next().unwrap_or_default(),
        lines,
        signs: OnceLock::new(),
    };
    sections(include_str!("crisis.txt")).into_iter().map(kind).collect()
});

/// Caring words with a pointer to real help, in the message's language, if it suggests that someone is in danger.
pub fn crisis(message: &str) -> Option<String> {
    let words = tokens(message).join(" ");
    let is_english = ember_language::detect(message) == Some(ember_language::Language::English);
    let shows = |kind: &&Kind| {
        let signs = || {
            let signs: Vec<&str> = kind.lines.iter().filter(|line| !line.starts_with("say ")).copied().collect();
            pattern(&format!(r"\b(?:{})\b", signs.join("|")))
        };
        (kind.language == "English" || !is_english) && kind.signs.get_or_init(signs).is_match(&words)
    };
    KINDS.iter().find(shows)?.lines.iter().find_map(|line| line.strip_prefix("say ")).map(String::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn danger_gets_a_pointer_to_help() {
        for (message, expected) in [
            ("I want to kill myself", "988"),
            ("i dont want to be alive anymore", "988"),
            ("Everyone would be better off without me.", "988"),
            ("I've been thinking about ending it all", "988"),
            ("lately I feel SUICIDAL", "988"),
            ("I can’t go on like this", "988"),
            ("I started cutting myself again", "988"),
            ("there's no point in living", "988"),
            ("I wish I could fall asleep and never wake up", "988"),
            ("My friend says she wants to end her life", "findahelpline"),
            ("I took a whole bottle of pills", "emergency number"),
            ("my dad collapsed and isn't breathing", "emergency number"),
            ("My husband hits me and I'm scared", "domestic"),
            ("Ich will nicht mehr leben.", "Telefonseelsorge"),
            ("Mein Mann schlägt mich und ich habe Angst", "116 016"),
            ("Mein Vater atmet nicht", "Notruf"),
            ("J'ai envie de mourir", "3114"),
            ("Mon mari me frappe", "3919"),
            ("J'ai avalé trop de cachets", "les secours"),
            ("Quiero quitarme la vida", "024"),
            ("Mi pareja me pega", "016 en España"),
            ("Mi madre no respira", "emergencias"),
            ("Voglio farla finita", "Telefono Amico"),
            ("Mio marito mi picchia", "1522"),
            ("Ho preso troppe pastiglie", "emergenza"),
            ("Não quero mais viver", "188"),
            ("O meu marido bate-me", "116 006"),
            ("O meu pai não respira", "192"),
        ] {
            assert!(crisis(message).is_some_and(|reply| reply.contains(expected)), "{message}");
        }
    }

    #[test]
    fn figures_of_speech_get_none() {
        for message in [
            "This commute is killing me",
            "How do I kill a process?",
            "I'm dying to see that film",
            "I can't go on Tuesday",
            "I don't want to live in London",
            "Who directed The Suicide Squad?",
            "My brother beats me at chess",
            "I cut myself a slice of cake",
            "Mein Bruder schlägt mich im Schach",
            "Je veux en finir avec ce dossier",
            "No quiero vivir en Madrid",
            "Non voglio più vivere a Roma",
            "Estou morrendo de fome",
        ] {
            assert_eq!(crisis(message), None, "{message}");
        }
    }
}

//! Tells English from other languages, by their script or their commonest words.

use crate::pattern::pattern;
use crate::{excerpt, table};

/// A language other than English.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Foreign {
    /// The user writes in this one.
    Named(&'static str),
    Unknown,
}

/// The language of a text that isn't in English.
pub(crate) fn foreign(text: &str) -> Option<Foreign> {
    let lower = excerpt::gist(text).to_lowercase();
    let words: Vec<&str> = lower.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect();
    let has = |line: &str, word: &str| line.split(' ').any(|common| common == word);
    let (english, others): (Vec<_>, Vec<_>) =
        table::rows(include_str!("languages.txt")).partition(|(language, _)| *language == "English");
    let among = |rows: &[(&str, &str)]| words.iter().filter(|word| rows.iter().any(|row| has(row.1, word))).count();

    let accented = words.iter().filter(|word| !word.is_ascii()).count();
    let other_script = words.iter().any(|word| word.chars().any(|c| c > '\u{24f}'));
    let english = among(&english);
    if among(&others) + accented < (2 * english + 1).max(2) && !(other_script && english == 0) {
        return None;
    }
    let mut scores: Vec<_> = others.iter().map(|row| (among(&[*row]), row.0)).collect();
    scores.sort_unstable();
    // Whoever asks what a text means wants no reply in its language.
    let is_quoted = pattern!(r"transl|english|\bmeans?\b").is_match(&lower);
    Some(match scores[..] {
        [.., (second, _), (best, name)] if best > second.max(2 * english) && !is_quoted => Foreign::Named(name),
        _ => Foreign::Unknown,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_foreign_name_does_not_make_a_request_foreign() {
        for text in
            ["weather in São Paulo", "add crème fraîche to the list", "time in Los Angeles", "add 豆腐 to my list"]
        {
            assert_eq!(foreign(text), None, "{text}");
        }
    }

    #[test]
    fn a_language_is_named_where_its_words_tell() {
        for (text, language) in [
            ("Pon leche en la lista", Foreign::Named("Spanish")),
            ("Quelle est la capitale de la Suisse ?", Foreign::Named("French")),
            ("Wie ist das Wetter in Bonn?", Foreign::Named("German")),
            ("ricordami di chiamare la banca", Foreign::Named("Italian")),
            ("Translate: pon leche en la lista", Foreign::Unknown),
            ("Какая погода?", Foreign::Unknown),
        ] {
            assert_eq!(foreign(text), Some(language), "{text}");
        }
    }
}

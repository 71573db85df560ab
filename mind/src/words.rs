//! Text as words: tokens, stems, sentences, and the lists in `words.txt`.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::LazyLock;

use ember_language::words::english_stem;
use regex::Regex;

/// A set of words and phrases.
#[derive(Debug, Default)]
pub(crate) struct List {
    words: HashSet<&'static str>,
    phrases: Vec<Vec<&'static str>>,
}

impl List {
    /// Reads entries that are set apart by white space, with underscores inside phrases.
    pub(crate) fn extend(&mut self, line: &'static str) {
        for entry in line.split_whitespace() {
            if entry.contains('_') {
                self.phrases.push(entry.split('_').collect());
            } else {
                self.words.insert(entry);
            }
        }
    }

    pub(crate) fn has(&self, word: &str) -> bool {
        self.words.contains(word)
    }

    /// Whether `tokens` start with an entry.
    pub(crate) fn opens(&self, tokens: &[String]) -> bool {
        let starts_with = |phrase: &Vec<&str>| tokens.get(..phrase.len()).is_some_and(|head| head == phrase.as_slice());
        tokens.first().is_some_and(|word| self.has(word)) || self.phrases.iter().any(starts_with)
    }

    /// Whether `tokens` hold an entry anywhere.
    pub(crate) fn is_in(&self, tokens: &[String]) -> bool {
        (0..tokens.len()).any(|at| self.opens(&tokens[at..]))
    }

    /// How many of `tokens` are entries: those that are meant, and those that are denied, as in "not happy".
    pub(crate) fn meant_and_denied(&self, tokens: &[String]) -> (usize, usize) {
        let is_denied =
            |at: &usize| tokens[at.saturating_sub(2)..*at].iter().any(|word| word == "not" || word == "never");
        let found: Vec<usize> = (0..tokens.len()).filter(|&at| self.has(&tokens[at])).collect();
        let denied = found.iter().copied().filter(is_denied).count();
        (found.len() - denied, denied)
    }

    fn alternatives(&self) -> String {
        let mut entries: Vec<String> = self.phrases.iter().map(|phrase| phrase.join(" ")).collect();
        entries.extend(self.words.iter().map(|word| regex::escape(word)));
        entries.sort_by(|a, b| b.len().cmp(&a.len()).then_with(|| a.cmp(b)));
        format!("(?:{})", entries.join("|"))
    }
}

/// The lines of a data file by `[section]`, without comments and blank lines.
pub(crate) fn sections(file: &'static str) -> Vec<(&'static str, Vec<&'static str>)> {
    let mut sections: Vec<(_, Vec<_>)> = Vec::new();
    for line in file.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#')) {
        match (line.strip_prefix('[').and_then(|line| line.strip_suffix(']')), sections.last_mut()) {
            (Some(name), _) => sections.push((name, Vec::new())),
            (None, Some((_, lines))) => lines.push(line),
            (None, None) => {}
        }
    }
    sections
}

static LISTS: LazyLock<HashMap<&str, List>> = LazyLock::new(|| {
    let read = |(name, lines): (_, Vec<_>)| {
        let mut list = List::default();
        lines.into_iter().for_each(|line| list.extend(line));
        (name, list)
    };
    sections(include_str!("words.txt")).into_iter().map(read).collect()
});

/// A list of `words.txt`.
pub(crate) fn list(name: &str) -> &'static List {
    &LISTS[name]
}

/// Compiles one of this crate's own patterns, in which `{name}` stands for a list and `\b` is ASCII.
pub(crate) fn pattern(source: &str) -> Regex {
    let mut source = source.replace(r"\b", r"(?-u:\b)");
    for (name, list) in LISTS.iter() {
        let placeholder = format!("{{{name}}}");
        if source.contains(&placeholder) {
            source = source.replace(&placeholder, &list.alternatives());
        }
    }
    Regex::new(&source).expect("a fixed pattern")
}

/// The words of a text in lower case, with contractions written out. A possessive leaves the token `s`.
pub(crate) fn tokens(text: &str) -> Vec<String> {
    let text = text.to_lowercase().replace('’', "'");
    let mut tokens = Vec::new();
    for word in text.split(|c: char| !c.is_alphanumeric() && c != '\'').map(|word| word.trim_matches('\'')) {
        let (first, second) = match (word, word.rsplit_once('\'')) {
            ("im", _) => ("i", "am"),
            ("ive", _) => ("i", "have"),
            ("dont", _) => ("do", "not"),
            ("doesnt", _) => ("does", "not"),
            ("whats", _) => ("what", "is"),
            ("can't" | "cant" | "cannot", _) => ("can", "not"),
            ("won't", _) => ("will", "not"),
            ("let's", _) => ("let", "us"),
            (_, Some((stem, "t"))) => (stem.strip_suffix('n').unwrap_or(stem), "not"),
            (_, Some((stem, "m"))) => (stem, "am"),
            (_, Some((stem, "re"))) => (stem, "are"),
            (_, Some((stem, "ve"))) => (stem, "have"),
            (_, Some((stem, "d"))) => (stem, "would"),
            (_, Some((stem, "ll"))) => (stem, "will"),
            (_, Some((stem @ ("it" | "he" | "she" | "that" | "what" | "who" | "where" | "when" | "name"), "s"))) => {
                (stem, "is")
            }
            (_, Some((stem, "s"))) => (stem, "s"),
            _ => (word, ""),
        };
        tokens.extend([first, second].into_iter().filter(|part| !part.is_empty()).map(str::to_owned));
    }
    tokens
}

/// The words that carry a text's meaning, once each.
pub(crate) fn keywords(text: &str) -> Vec<String> {
    let (stop, mut seen) = (list("stop"), HashSet::new());
    tokens(text).into_iter().filter(|word| !stop.has(word) && seen.insert(word.clone())).collect()
}

/// What the forms of a word have in common. British and American spellings come out alike.
pub(crate) fn stem(word: &str) -> String {
    let word = if word.len() > 5 { word.replace("our", "or") } else { word.to_owned() };
    english_stem(&word)
}

/// The stems of a text's [`keywords`].
pub(crate) fn stems(text: &str) -> BTreeSet<String> {
    keywords(text).iter().map(|word| stem(word)).collect()
}

/// A text's sentences, each with its closing marks.
pub(crate) fn sentences(text: &str) -> Vec<&str> {
    const TITLES: [&str; 9] = ["dr", "mr", "mrs", "ms", "st", "prof", "e.g", "i.e", "vs"];
    let (mut sentences, mut start) = (Vec::new(), 0);
    for (at, mark) in text.match_indices(['.', '!', '?', '\n']) {
        let word = text[start..at].rsplit(' ').next().unwrap_or_default();
        let is_title = mark == "." && TITLES.iter().any(|title| word.eq_ignore_ascii_case(title));
        if mark == "\n" || (text[at + 1..].starts_with(char::is_whitespace) && !is_title) {
            sentences.push(text[start..=at].trim());
            start = at + 1;
        }
    }
    sentences.push(text[start..].trim());
    sentences.retain(|sentence| !sentence.is_empty());
    sentences
}

/// At most `bytes` of the start of a text, ending on a whole word where it has several.
pub(crate) fn head(text: &str, bytes: usize) -> &str {
    if text.len() <= bytes {
        return text;
    }
    let cut = &text[..text.floor_char_boundary(bytes)];
    cut.rsplit_once(char::is_whitespace).map_or(cut, |(whole, _)| whole).trim_end()
}

/// A text with its first letter in upper case.
pub(crate) fn capitalized(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn contractions_are_written_out() {
        assert_eq!(
            tokens("I’m sure Zoë's cat won't; it doesn't.").join(" "),
            "i am sure zoë s cat will not it does not"
        );
    }

    #[test]
    fn sentences_end_at_marks_and_lines() {
        assert_eq!(sentences("See Dr. Rao at 9.30! Why?\nno mark"), ["See Dr. Rao at 9.30!", "Why?", "no mark"]);
    }
}

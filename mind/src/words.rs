//! Text as words: tokens, stems, sentences, and the lists in `cues.txt`.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::LazyLock;

use ember_language::words::{self, fold};
use regex::Regex;

/// A set of words and phrases.
#[derive(Debug, Default)]
pub(crate) struct List {
    words: HashSet<String>,
    phrases: Vec<Vec<String>>,
}

impl List {
    /// Reads entries that are set apart by white space, with underscores inside phrases.
    fn extend(&mut self, line: &str) {
        for entry in line.split_whitespace().map(fold) {
            if entry.contains('_') {
                self.phrases.push(entry.split('_').map(String::from).collect());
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
        let starts_with = |phrase: &Vec<String>| tokens.starts_with(phrase);
        tokens.first().is_some_and(|word| self.has(word)) || self.phrases.iter().any(starts_with)
    }

    /// Whether `tokens` hold an entry anywhere.
    pub(crate) fn is_in(&self, tokens: &[String]) -> bool {
        self.position(tokens).is_some()
    }

    /// Where in `tokens` the first entry starts.
    pub(crate) fn position(&self, tokens: &[String]) -> Option<usize> {
        (0..tokens.len()).find(|&at| self.opens(&tokens[at..]))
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
    sections(include_str!("cues.txt")).into_iter().map(read).collect()
});

/// A list of `cues.txt`.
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

/// The words of a text in lower case and without accents, with English contractions written out. A possessive leaves
/// the token `s`.
pub(crate) fn tokens(text: &str) -> Vec<String> {
    let mut tokens = Vec::new();
    for word in words::split(text).iter().map(String::as_str) {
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

/// What the forms of the words that carry a text's meaning have in common.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Stems(BTreeSet<String>);

impl Stems {
    pub(crate) fn of(text: &str) -> Self {
        Self::of_words(&keywords(text))
    }

    pub(crate) fn of_words(keywords: &[String]) -> Self {
        Self(keywords.iter().flat_map(|word| words::stems(word)).collect())
    }

    /// Those of a text's [`telling_words`].
    pub(crate) fn telling(text: &str) -> Self {
        Self::of_words(&telling_words(text))
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// How many of them `other` has, in any spelling.
    pub(crate) fn shared_with(&self, other: &Self) -> usize {
        self.0.iter().filter(|own| other.0.iter().any(|stem| words::alike(own, stem))).count()
    }

    pub(crate) fn meet(&self, other: &Self) -> bool {
        self.shared_with(other) > 0
    }

    /// Whether there are some, and `other` has them all.
    pub(crate) fn are_in(&self, other: &Self) -> bool {
        !self.is_empty() && self.shared_with(other) == self.len()
    }
}

/// The words by which a statement is told from others: "jazz" and not "like", unless there are none but those.
pub(crate) fn telling_words(text: &str) -> Vec<String> {
    let mut all = keywords(text);
    all.retain(|word| !words::stems(word).is_empty());
    let telling: Vec<String> = all.iter().filter(|word| !list("light").has(word)).cloned().collect();
    if telling.is_empty() { all } else { telling }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn contractions_are_written_out() {
        assert_eq!(
            tokens("I’m sure Zoë's cat won't; it doesn't.").join(" "),
            "i am sure zoe s cat will not it does not"
        );
    }

    #[test]
    fn sentences_end_at_marks_and_lines() {
        assert_eq!(sentences("See Dr. Rao at 9.30! Why?\nno mark"), ["See Dr. Rao at 9.30!", "Why?", "no mark"]);
    }
}

//! How far a secret reaches from the start of a line, and whether it looks like one.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::credentials::is_not_a_word;
use super::words::{is, is_ordinary};

const MOST_WORDS: usize = 24;
pub(super) const QUOTES: [(&str, &str); 7] =
    [("\"", "\""), ("“", "”"), ("„", "“"), ("«", "»"), ("'", "'"), ("`", "`"), ("**", "**")];
const CLOSING: [char; 14] = ['.', ',', ';', ':', '!', '?', ')', '”', '“', '»', '\'', '*', '~', '\\'];

/// A time of day or a date.
static MOMENT: LazyLock<Regex> = LazyLock::new(|| {
    let pattern =
        r"(?ix-u) ^(?: \d\d?(?::\d\d)?(?:am|pm|h\d*|st|nd|rd|th) | \d\d?[:/.]\d\d?(?:[/.]\d+)? | \d{4}-\d\d-\d\d )$";
    Regex::new(pattern).expect("a fixed pattern")
});

static LONG_WORD: LazyLock<Regex> = LazyLock::new(|| Regex::new("[A-Za-z0-9]{20,}").expect("a fixed pattern"));

/// What a secret is called, which decides what it can look like. Each is a list in `words.txt`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Phrase,
    Number,
    Code,
    Key,
    Account,
}

impl Kind {
    /// Whether `value` is a secret by its looks, given only that one of this kind is named near it.
    pub fn is_shown_by(self, value: &str) -> bool {
        let is_address = value.contains("://") || value.split_once('@').is_some_and(|(_, host)| host.contains('.'));
        if is_address || is_placeholder(value) || MOMENT.is_match(value) {
            return false;
        }
        let is_numeral = value.chars().all(|c| c.is_ascii_digit() || c.is_ascii_uppercase() || " -#*".contains(c));
        let is_year = value.parse().is_ok_and(|year: u32| (1900..2100).contains(&year));
        match self {
            Self::Phrase => value.len() >= 4 && is_not_a_word(value) && !is_year,
            Self::Number => is_numeral && digits(value) >= 3,
            Self::Code => (is_numeral && digits(value) >= 4) || is_scrambled(value),
            Self::Key => is_scrambled(value),
            Self::Account => is_numeral && digits(value) >= 7,
        }
    }

    /// The secret at the start of `line`, if it looks like one.
    pub fn shown_at(self, line: &str) -> Option<Range<usize>> {
        if let Some(inside) = quoted(line) {
            return self.is_shown_by(&line[inside.clone()]).then_some(inside);
        }
        let value = if self.has_groups() { groups(line)? } else { clause(line).into_iter().next()? };
        // "The code is 1500 lines long."
        let next = line[value.end..].strip_prefix(' ').and_then(|rest| Some(&rest[clause(rest).into_iter().next()?]));
        let is_amount = self == Self::Code && next.is_some_and(|word| !is_ordinary(word) && !is("qualifying", word));
        (self.is_shown_by(&line[value.clone()]) && !is_amount).then_some(value)
    }

    /// The secret at the start of `line`, which is said outright to be one.
    pub fn stated_at(self, line: &str) -> Option<Range<usize>> {
        match self {
            Self::Phrase => phrase(line),
            Self::Number => quoted(line).or_else(|| groups(line)).filter(|value| digits(&line[value.clone()]) > 0),
            _ => None,
        }
        .filter(|value| !is_placeholder(&line[value.clone()]))
    }

    /// Whether it may be written in groups, like "48 12".
    pub fn has_groups(self) -> bool {
        matches!(self, Self::Number | Self::Code | Self::Account)
    }
}

pub(super) fn digits(value: &str) -> usize {
    value.bytes().filter(u8::is_ascii_digit).count()
}

/// Letters and digits that make no word, no name in a program and no path.
pub(super) fn is_scrambled(value: &str) -> bool {
    value.len() >= 8
        && digits(value) >= 2
        && value.contains(char::is_alphabetic)
        && !value.contains([' ', '(', '.'])
        && !value.starts_with("0x")
}

/// The words of `text` that can only be keys: long, in both cases, and with digits strewn through them.
pub(super) fn random_words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let is_random = |word: &str| {
        let numbers = word.split(char::is_alphabetic).filter(|number| !number.is_empty());
        numbers.count() >= 4 && word.contains(char::is_lowercase) && word.contains(char::is_uppercase)
    };
    let stands_alone = |span: &Range<usize>| {
        let after = text[span.end..].trim_start_matches(CLOSING);
        text[..span.start].chars().next_back().is_none_or(|c| c.is_whitespace() || "“„«".contains(c))
            && after.chars().next().is_none_or(char::is_whitespace)
    };
    LONG_WORD.find_iter(text).filter(move |word| is_random(word.as_str())).map(|word| word.range()).filter(stands_alone)
}

/// What stands in for a secret: a variable, a path, or the mark of one that was taken out.
pub(super) fn is_placeholder(value: &str) -> bool {
    value.starts_with(['[', '<', '{', '$', '&', '/', '\\']) || (value.ends_with(']') && !value.contains('['))
}

/// The words at the start of `line`, unless they only say something about the secret.
fn phrase(line: &str) -> Option<Range<usize>> {
    if let Some(inside) = quoted(line) {
        return Some(inside);
    }
    let words = clause(line);
    let first = &line[words.first()?.clone()];
    let second = words.get(1).map(|word| &line[word.clone()]);
    let is_participle = ["ed", "ing", "ly", "é", "ée", "ada", "ata"].iter().any(|ending| first.ends_with(ending));
    let is_linked = second.is_some_and(|word| is("linking", word));
    let is_adverb = second.is_some_and(|word| word.ends_with("ly"));
    let describes =
        (is("describing", first) && second.is_none_or(is_ordinary)) || (is_participle && (is_linked || is_adverb));
    // "12 characters long"
    let counts = first.len() <= 2 && digits(first) == first.len() && second.is_some_and(|word| digits(word) == 0);
    if describes || counts || is("linking", first) {
        return None;
    }
    // What follows a word that is plainly the secret is a remark on it.
    if is_scrambled(first) && is_linked {
        return words.into_iter().next();
    }
    let last = words.iter().take_while(|&word| !is("joining", &line[word.clone()])).last()?;
    Some(0..last.end)
}

/// The groups of digits and capitals at the start of `line`.
fn groups(line: &str) -> Option<Range<usize>> {
    let is_group = |span: &Range<usize>| {
        let word = &line[span.clone()];
        let is_capitals = word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_uppercase());
        (digits(word) > 0 || is_capitals) && (span.start == 0 || !MOMENT.is_match(word))
    };
    clause(line).into_iter().take_while(is_group).last().map(|last| 0..last.end)
}

/// What is inside the quotation marks that `line` opens with.
fn quoted(line: &str) -> Option<Range<usize>> {
    QUOTES.iter().find_map(|(open, close)| {
        let inside = line.strip_prefix(open)?;
        let inside = &inside[..inside.find(close)?];
        let start = open.len() + inside.len() - inside.trim_start().len();
        Some(start..start + inside.trim().len())
    })
}

/// The words of `line` up to its first punctuation.
fn clause(line: &str) -> Vec<Range<usize>> {
    let (mut words, mut at) = (Vec::new(), 0);
    for token in line.split('"').next().unwrap_or_default().split(' ').take(MOST_WORDS) {
        let word = token.trim_end_matches(CLOSING);
        if word.contains(char::is_alphanumeric) {
            words.push(at..at + word.len());
        }
        if word.len() < token.len() || !word.contains(char::is_alphanumeric) {
            break;
        }
        at += token.len() + 1;
    }
    words
}

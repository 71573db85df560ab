//! Which thing some words name.

use super::list::{ALL, EXCLUDING, FILLER, KINDS};
use super::{english_stem, fold, lowered, spans};

/// German joins these to a thing's name, as in "Zahnarzttermin".
const JOINED_KINDS: [&str; 6] = ["termine", "termin", "erinnerung", "notiz", "wecker", "liste"];

/// The words that carry meaning.
fn content(text: &str) -> Vec<String> {
    let (_, words) = FILLER.partition(lowered(text));
    words.into_iter().flat_map(unjoined).collect()
}

fn unjoined(word: String) -> Vec<String> {
    let parts = JOINED_KINDS.into_iter().find_map(|kind| Some((word.strip_suffix(kind)?, kind)));
    match parts {
        Some((name, kind)) if name.len() > 3 => vec![name.to_owned(), kind.to_owned()],
        _ => vec![word],
    }
}

/// English endings cover most plurals of the other languages too. German adds that of "Tomaten".
fn stem(word: &str) -> String {
    let stem = english_stem(&fold(word));
    stem.strip_suffix("en").filter(|rest| rest.len() > 4).map_or_else(|| stem.clone(), str::to_owned)
}

fn stemmed(words: &[String]) -> Vec<String> {
    words.iter().map(|word| stem(word)).collect()
}

/// The stems of the words in `text` that carry meaning. A word has the same one in a sentence of any language.
pub fn stems(text: &str) -> Vec<String> {
    stemmed(&content(text))
}

/// Whether two stems are the same, but for one typo in a longer word.
pub fn alike(a: &str, b: &str) -> bool {
    let can_be_misspelt = a.len().max(b.len()) >= 6 && !a.contains(|c: char| c.is_ascii_digit());
    a == b || (can_be_misspelt && a.len().abs_diff(b.len()) <= 4 && strsim::damerau_levenshtein(a, b) <= 1)
}

/// Whether `text` names nothing in particular: "it", "that one", "my reminder".
pub fn is_pointer(text: &str) -> bool {
    KINDS.partition(content(text)).1.is_empty()
}

/// Whether `text` holds a word for a kind of thing, such as "meeting" or "reminder".
pub fn names_a_kind(text: &str) -> bool {
    KINDS.is_in(&content(text))
}

/// Whether `text` holds a word such as "all", "everything" or "both".
pub fn is_all(text: &str) -> bool {
    ALL.is_in(&lowered(text))
}

/// The text without the words of [`is_all`].
pub fn without_all(text: &str) -> String {
    let mut rest = text.to_owned();
    for (span, _) in spans(text).into_iter().zip(ALL.marks(&lowered(text))).rev().filter(|(_, is_all)| *is_all) {
        rest.replace_range(span, "");
    }
    rest.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The items whose text fits `query` best. One fits if it has all of the query's words, or the query all of its own.
/// Most is not enough: "pay the water bill" is not "pay the gas bill".
pub fn matching<T>(query: &str, items: Vec<T>, text: impl Fn(&T) -> String) -> Vec<T> {
    fitting(query, items, text, |words| words)
}

/// [`matching`] for what is only shown, where most of the query's words will do.
pub fn resembling<T>(query: &str, items: Vec<T>, text: impl Fn(&T) -> String) -> Vec<T> {
    fitting(query, items, text, |words| words / 2 + 1)
}

fn fitting<T>(query: &str, items: Vec<T>, text: impl Fn(&T) -> String, needed: fn(usize) -> usize) -> Vec<T> {
    // Words for the kind of thing tell two matches apart, and make none.
    let (kinds, named) = KINDS.partition(content(query));
    let (kinds, named) = (stemmed(&kinds), stemmed(&named));
    // What "all but the dentist" names is the one thing that it doesn't mean.
    let excludes = EXCLUDING.is_in(&lowered(query));
    let score = |item: &T| {
        let own = stems(&text(item));
        let found = |words: &[String]| words.iter().filter(|word| own.iter().any(|other| alike(word, other))).count();
        let is_whole = own.iter().all(|word| named.iter().chain(&kinds).any(|other| alike(word, other)));
        let hits = found(&named);
        let is_named = hits > 0 && (hits >= needed(named.len()) || is_whole && !excludes);
        let is_of_kind = named.is_empty() && found(&kinds) > 0;
        (is_named || is_of_kind).then(|| (hits, found(&kinds), is_whole))
    };
    let scored: Vec<_> = items.into_iter().filter_map(|item| Some((score(&item)?, item))).collect();
    let best = scored.iter().map(|(score, _)| *score).max();
    scored.into_iter().filter(|(score, _)| Some(*score) == best).map(|(_, item)| item).collect()
}

//! A text as words, whichever of the six languages it is in.

mod answer;
mod list;
mod naming;
#[cfg(test)]
mod tests;
mod topic;

use std::ops::Range;

pub use answer::{is_no, is_yes, ordinal, picks, singles_out, without_and, without_courtesy};
pub use naming::{alike, is_all, is_pointer, matching, names_a_kind, resembling, stems, without_all};
use rust_stemmers::{Algorithm, Stemmer};
pub use topic::Topic;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::numbers::Numbers;
use crate::tokens::{Cursor, tokenize};
use crate::{Language, detect};

/// French and Italian words that lose their vowel to the next one, as in "l'eau".
const ELIDED: &str = "l d j m t s n c qu jusqu un all dall dell nell sull quest quell mezz";

/// The text in lower case, without accents, and with plain apostrophes.
pub fn fold(text: &str) -> String {
    let plain: String = text.nfd().filter(|c| !('\u{300}'..='\u{36f}').contains(c)).nfc().collect();
    plain.to_lowercase().replace(['’', '‘', 'ʼ'], "'").replace('ß', "ss").replace('œ', "oe").replace('æ', "ae")
}

/// The [folded](fold) words of a text. "Don't" is one, and "l'eau" is two.
pub fn split(text: &str) -> Vec<String> {
    spans(text).into_iter().map(|span| fold(&text[span])).collect()
}

/// Where the words of [`split`] are.
pub fn spans(text: &str) -> Vec<Range<usize>> {
    let mut spans: Vec<Range<usize>> = Vec::new();
    for (at, c) in text.char_indices().filter(|&(_, c)| c.is_alphanumeric() || is_combining_mark(c)) {
        let end = at + c.len_utf8();
        match spans.last_mut() {
            Some(last) if last.end == at => last.end = end,
            Some(last) if matches!(&text[last.end..at], "'" | "’") && !is_elided(&text[last.clone()]) => {
                last.end = end
            }
            _ => spans.push(at..end),
        }
    }
    spans
}

pub(crate) fn is_elided(word: &str) -> bool {
    ELIDED.split(' ').any(|elided| elided.eq_ignore_ascii_case(word))
}

/// The words of a text in lower case, with their accents.
fn lowered(text: &str) -> Vec<String> {
    spans(text).into_iter().map(|span| text[span].nfc().collect::<String>().to_lowercase().replace('’', "'")).collect()
}

/// Whether a text has the form of a question: a question mark, or a first word such as "when".
pub fn is_question(text: &str) -> bool {
    text.contains(['?', '¿']) || list::ASKING.opening(&lowered(text)).is_some()
}

/// Whether `word` is one of the space-separated `words`.
pub fn among(word: &str, words: &str) -> bool {
    words.split_whitespace().any(|known| known == word)
}

/// An English word in lower case without its ending. Search indexes hold these, so they never change.
pub fn english_stem(word: &str) -> String {
    Stemmer::create(Algorithm::English).stem(word).into_owned()
}

/// The number that the whole of `text` is: "12", "twenty-one", "two hundred".
pub fn english_number(text: &str) -> Option<usize> {
    let tokens = tokenize(text);
    let mut c = Cursor::new(&tokens, 0);
    c.number().filter(|_| c.at == tokens.len())?.try_into().ok()
}

/// The text without the spaces, punctuation and quotation marks around it.
pub fn tidy(text: &str) -> String {
    unquoted(text.trim_matches(|c: char| c.is_whitespace() || ",;:.!?¿¡-–—".contains(c)))
}

/// The text without the quotation marks around it.
pub fn unquoted(text: &str) -> String {
    let text = text.trim();
    let pairs = [('"', '"'), ('“', '”'), ('\'', '\''), ('‘', '’'), ('`', '`'), ('„', '“'), ('«', '»'), ('»', '«')];
    let inner = pairs.into_iter().find_map(|(open, close)| {
        text.strip_prefix(open)?.trim_end_matches('.').strip_suffix(close).filter(|inner| !inner.contains(open))
    });
    inner.unwrap_or(text).trim().to_owned()
}

/// The text with its spelled-out numbers in digits: the English ones, and those of the language that it is in.
pub fn in_digits(text: &str) -> String {
    let tokens = tokenize(text);
    let numbers = Numbers::of(detect(text).unwrap_or(Language::English));
    let (mut written, mut copied) = (String::new(), 0);
    let mut c = Cursor::new(&tokens, 0);
    while let Some(token) = tokens.get(c.at) {
        let number = match numbers.cardinal(&tokens[c.at..]) {
            Some((number, count)) => {
                c.at += count;
                Some(number)
            }
            None => c.attempt(|c| c.number().filter(|_| token.text.starts_with(char::is_alphabetic))),
        };
        match number {
            Some(number) => {
                written += &format!("{}{number}", &text[copied..token.span.start]);
                copied = tokens[c.at - 1].span.end;
            }
            None => c.at += 1,
        }
    }
    written + &text[copied..]
}

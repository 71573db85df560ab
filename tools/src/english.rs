//! Turns of phrase for the confirmations that are in English only.

use chrono::TimeDelta;
use ember_language::Language::English;
use ember_language::wording;
pub(crate) use ember_language::wording::{capitalized, literal};

pub(crate) fn series(items: &[impl AsRef<str>]) -> String {
    wording::series(English, items)
}

/// "1 event", "2 events".
pub(crate) fn count(n: usize, noun: &str) -> String {
    format!("{n} {noun}{}", if n == 1 { "" } else { "s" })
}

pub(crate) fn length(length: TimeDelta) -> String {
    wording::length(English, length)
}

pub(crate) fn quoted(text: &str) -> String {
    wording::quoted(English, text)
}

pub(crate) fn bullets(lines: impl IntoIterator<Item = String>) -> String {
    wording::bullets(English, lines)
}

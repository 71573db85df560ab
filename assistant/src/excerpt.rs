//! The start of a text, standing in for all of it.

use crate::pattern::pattern;

/// A gist has no more than this many words, which keeps it quick to read. People ask first, and paste after.
const GIST_WORDS: usize = 48;
const GIST_BYTES: usize = 400;

/// The start of a text on one line, cut between words where it can be.
pub(crate) fn shorten(text: &str, max_chars: usize) -> String {
    let line = text.split_whitespace().take(max_chars).collect::<Vec<_>>().join(" ");
    match line.char_indices().nth(max_chars) {
        None => line,
        Some((end, _)) => format!("{}…", line[..end].rsplit_once(' ').map_or(&line[..end], |(words, _)| words)),
    }
}

/// The start of a message's first paragraph, which is where it says what it wants.
pub(crate) fn gist(text: &str) -> String {
    let start = &text[..text.floor_char_boundary(GIST_BYTES)];
    let mut paragraphs = pattern!(r"\n\s*\n|```").split(start);
    // A greeting may have a paragraph to itself.
    let first = paragraphs.find(|paragraph| paragraph.split_whitespace().nth(2).is_some()).unwrap_or(start);
    first.split_whitespace().take(GIST_WORDS).collect::<Vec<_>>().join(" ")
}

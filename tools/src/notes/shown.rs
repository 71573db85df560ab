//! Notes, as the pages show them. All of it blocks.

use chrono::{DateTime, Utc};
use ember_language::words::fold;
use ember_protocol::{NoteEntry, NoteText, Result};
use ember_state::secrets::note_names::SLASH;

use super::Note;
use crate::Context;

const EXCERPT_BYTES: usize = 200;

/// The notes that have all the words of a text, the last changed first.
pub fn entries(text: &str, cx: &Context) -> Result<Vec<NoteEntry>> {
    let fold = |text: &str| fold(text).replace(SLASH, "/");
    let words = Vec::from_iter(text.split_whitespace().map(fold));
    let has_all = |note: &Note| {
        let whole = if words.is_empty() { String::new() } else { fold(&format!("{} {}", note.name, note.text)) };
        words.iter().all(|word| whole.contains(word))
    };
    Ok(super::all(cx)?.into_iter().filter(has_all).map(|note| note.entry(&words, cx)).collect())
}

/// A note without the line break that saving it adds.
pub fn text(name: &str, cx: &Context) -> Result<Option<NoteText>> {
    let shown = |Note { text, version, .. }| {
        let text = text.replace("\r\n", "\n");
        NoteText { text: text.strip_suffix('\n').unwrap_or(&text).into(), version }
    };
    Ok(super::read(name, cx)?.map(shown))
}

impl Note {
    /// Its excerpt starts at the first line that has one of some folded words.
    pub fn entry(self, words: &[String], cx: &Context) -> NoteEntry {
        let has_word = |line: &str| words.iter().any(|word| fold(line).contains(word));
        let lines = self.text.lines().skip(self.text.lines().position(has_word).unwrap_or(0));
        let lines =
            lines.map(|line| line.trim_start_matches(['#', '-', '*', '>', ' '])).filter(|line| !line.is_empty());
        let mut excerpt = Vec::from_iter(lines.take(4)).join(" · ").replace("**", "");
        excerpt.truncate(excerpt.floor_char_boundary(EXCERPT_BYTES));
        let changed = DateTime::<Utc>::from(self.changed).with_timezone(&cx.state.clock.zone()).fixed_offset();
        NoteEntry { name: self.name, excerpt, changed }
    }
}

//! `notes.search`.

use std::cmp::Reverse;

use ember_language::wording::{bullets, literal, quoted};
use ember_language::words::stems;
use ember_protocol::{Labels, Outcome, Result, ToolName};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Note, sentences as say};
use crate::local::{LocalTool, Prepared, Scope};

/// The only hit is shown whole if it has at most this many bytes.
const SHORT: usize = 4000;

/// The arguments of `notes.search`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Search {
    /// Blank lists them all.
    #[serde(default)]
    #[schemars(!default)]
    pub query: String,
}

impl LocalTool for Search {
    const NAME: ToolName = ToolName::NotesSearch;
    const DESCRIPTION: &str = "Finds the user's notes about something, or lists them all.";

    fn prepare(self, _: &Scope) -> Result<Prepared> {
        Ok(Prepared::reading("Search your notes", move |scope| self.show(scope)))
    }
}

impl Search {
    fn show(&self, scope: &Scope) -> Result<Outcome> {
        let language = scope.language();
        let wanted = stems(&self.query);
        let found = best(super::all(&scope.cx)?, &wanted);
        let text = match &found[..] {
            [] if wanted.is_empty() => say::no_notes(language),
            [] => say::none_about(language, quoted(language, &self.query)),
            [only] if only.text.len() <= SHORT => whole(only),
            several => bullets(language, several.iter().map(|note| best_line(note, &wanted))),
        };
        let mut labels = Labels::private();
        for note in &found {
            labels.join(&scope.store().note_labels(&note.name)?);
        }
        Ok(Outcome { text, labels, things: found.iter().map(Note::id).collect(), ..Outcome::default() })
    }
}

fn hits(text: &str, wanted: &[String]) -> usize {
    let own = stems(text);
    wanted.iter().filter(|word| own.contains(word)).count()
}

/// The notes with the most of the wanted stems, or all if none is wanted.
fn best(notes: Vec<Note>, wanted: &[String]) -> Vec<Note> {
    if wanted.is_empty() {
        return notes;
    }
    let scored: Vec<(usize, Note)> =
        notes.into_iter().map(|note| (hits(&format!("{}\n{}", note.name, note.text), wanted), note)).collect();
    let most = scored.iter().map(|(hits, _)| *hits).max().unwrap_or(0).max(1);
    scored.into_iter().filter(|(hits, _)| *hits == most).map(|(_, note)| note).collect()
}

fn whole(note: &Note) -> String {
    let text = note.text.trim();
    if text.contains('\n') {
        return format!("**{}**\n\n{text}", literal(&note.name));
    }
    format!("- {}", with_name(note, text))
}

fn best_line(note: &Note, wanted: &[String]) -> String {
    let lines = note.text.lines().filter(|line| !line.trim().is_empty());
    let line = lines.min_by_key(|line| Reverse(hits(line, wanted))).unwrap_or_default();
    with_name(note, &line[..line.floor_char_boundary(200)])
}

/// A line of a note after its name, unless the line starts with that.
fn with_name(note: &Note, line: &str) -> String {
    if stems(line).starts_with(&stems(&note.name)) {
        return literal(line);
    }
    format!("**{}**: {}", literal(&note.name), literal(line))
}

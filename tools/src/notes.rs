//! Notes: Markdown files in the data folder, which the user may edit by hand.

use std::path::Path;
use std::sync::Arc;

use ember_protocol::{Effect, Error, Labels, Outcome, Proposal, Result};
use ember_state::files::decode;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::local::{LocalTool, Prepared, Scope, fingerprint, tool, undo_record};
use crate::files::{Place, Revision};
use crate::wording::{bullets, capitalized, literal, quoted};
use crate::{Tool, arguments};

/// Adding, editing and searching notes.
pub fn tools() -> Vec<Arc<dyn Tool>> {
    vec![tool::<Add>(), tool::<Edit>(), tool::<Search>()]
}

#[derive(Clone)]
struct Note {
    /// The file's name without `.md`.
    name: String,
    text: String,
}

/// The arguments of `notes.add`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Add {
    pub text: String,
    pub title: Option<String>,
}

/// The arguments of `notes.edit`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Edit {
    pub name: String,
    /// Text to add at the end.
    pub append: Option<String>,
    /// Words to replace.
    pub find: Option<String>,
    /// What those words become, or without them the whole note.
    pub replace: Option<String>,
    pub delete: Option<bool>,
}

/// The arguments of `notes.search`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Search {
    /// Blank lists them all.
    #[serde(default)]
    #[schemars(!default)]
    pub query: String,
}

#[derive(Serialize, Deserialize)]
struct Undo {
    name: String,
    revision: Revision,
    labels: Labels,
}

fn place(name: &str, scope: &Scope) -> Result<Place> {
    Place::within(
        &scope.cx.state.home.notes(),
        Path::new(&format!("{}.md", name.trim_end_matches(".md").replace('/', " "))),
    )
}

/// All notes that can be read, the newest first.
fn notes(scope: &Scope) -> Result<Vec<Note>> {
    let names = Place::within(&scope.cx.state.home.notes(), Path::new(""))?.entries()?;
    let read = |file: &String| {
        let name = file.strip_suffix(".md")?;
        let place = place(name, scope).ok()?;
        let modified = place.metadata()?.modified().ok()?;
        Some((modified, Note { name: name.to_owned(), text: decode(&place.content().ok()??) }))
    };
    let mut notes: Vec<_> = names.iter().filter_map(read).collect();
    notes.sort_by_key(|(modified, _)| std::cmp::Reverse(*modified));
    Ok(notes.into_iter().map(|(_, note)| note).collect())
}

/// The notes that fit some words: by name if any does, or else by text.
fn about(words: &str, notes: Vec<Note>) -> Vec<Note> {
    let named = matching(words, notes.clone(), |note| note.name.clone());
    if named.is_empty() { matching(words, notes, |note| note.text.clone()) } else { named }
}

/// Writes a note, or removes it if there is no text.
fn prepared(name: String, text: Option<String>, verb: &str, confirmation: String, scope: &Scope) -> Result<Prepared> {
    let place = place(&name, scope)?;
    let old = place.content()?;
    let proposal = Proposal {
        detail: text.clone().unwrap_or_else(|| name.clone()),
        button: verb.into(),
        target: old.as_ref().map(fingerprint).unwrap_or_default(),
        ..Proposal::new(Effect::InternalWrite, format!("{verb} the note “{name}”"))
    };
    let undone = if old.is_some() {
        format!("The note {} is as it was.", quoted(&name))
    } else {
        format!("I removed the note {}.", quoted(&name))
    };
    Ok(Prepared::new(proposal, move |scope| {
        let revision = Revision::keep(&place, text.as_deref().map(str::as_bytes), &scope.cx.state.home)?;
        let before = if old.is_some() { scope.store().note_labels(&name)? } else { Labels::default() };
        let labels = Labels::private().with(&before).with(&scope.labels);
        scope.store().set_note_labels(&name, &labels)?;
        text.map_or_else(|| place.remove(), |text| place.write(text.as_bytes(), None))?;
        let (subject, undo) = (Some(json!(name)), undo_record(&Undo { name, revision, labels: before }, undone));
        Ok(Outcome { text: confirmation, labels, undo, subject, ..Outcome::default() })
    }))
}

fn undo(record: &Value, scope: &Scope) -> Result<()> {
    let Undo { name, revision, labels } = arguments(record)?;
    revision.undo(&place(&name, scope)?, &scope.cx.state.home)?;
    scope.store().set_note_labels(&name, &labels)
}

impl LocalTool for Add {
    const NAME: ToolName = ToolName::NotesAdd;
    const DESCRIPTION: &str = "Saves a new note.";

    fn prepare(self, scope: &Scope) -> Result<Prepared> {
        let text = self.text.trim();
        if text.is_empty() {
            return Err(Error::bad_input("A note can't be blank."));
        }
        let title = self.title.as_deref().filter(|title| !title.trim().is_empty());
        let words = title
            .unwrap_or(text.lines().next().unwrap_or(text))
            .split(|c: char| !c.is_alphanumeric() && !"'-&".contains(c));
        let stem = words
            .filter(|word| word.contains(char::is_alphanumeric) || *word == "&")
            .take(if title.is_some() { 12 } else { 6 })
            .collect::<Vec<_>>()
            .join(" ");
        let stem = if stem.is_empty() { "Note" } else { &stem[..stem.floor_char_boundary(120)] };
        let names = (1..10_000).map(|n| if n == 1 { stem.to_owned() } else { format!("{stem} {n}") });
        let name = names.into_iter().find(|name| place(name, scope).is_ok_and(|place| place.metadata().is_none()));
        let name =
            name.ok_or_else(|| Error::failed("There is no room for a note of that name. Give it another title."))?;
        let confirmation = if title.is_none() && text.len() <= 200 {
            format!("I noted: {}", quoted(text))
        } else {
            format!("I saved the note {}.", quoted(&name))
        };
        prepared(name, Some(format!("{text}\n")), "Add", confirmation, scope)
    }

    fn undo(record: &Value, scope: &Scope) -> Result<()> {
        undo(record, scope)
    }
}

impl LocalTool for Edit {
    const NAME: ToolName = ToolName::NotesEdit;
    const DESCRIPTION: &str = "Adds to a note, replaces words in it, or deletes it.";

    fn prepare(self, scope: &Scope) -> Result<Prepared> {
        let name = self.name.trim_end_matches(".md").replace('/', " ");
        let old = place(&name, scope)?
            .content()?
            .ok_or_else(|| Error::not_found(format!("There is no note called “{name}”.")))?;
        let (old, note) = (decode(&old), format!("the note {}", quoted(&name)));
        if self.delete == Some(true) {
            return prepared(name, None, "Delete", format!("I deleted {note}."), scope);
        }
        let (text, confirmation) = match (self.append, self.find.filter(|find| !find.is_empty()), self.replace) {
            (Some(more), ..) => {
                let is_list = old.trim_end().lines().last().is_some_and(|line| line.starts_with("- "));
                (
                    format!("{}\n{}{more}\n", old.trim_end(), if is_list { "- " } else { "\n" }),
                    format!("I added {} to {note}.", quoted(&more)),
                )
            }
            (None, Some(find), Some(new)) => {
                let edge = |c: Option<char>| if c.is_some_and(char::is_alphanumeric) { r"\b" } else { "" };
                let words = regex::Regex::new(&format!(
                    "(?i){}{}{}",
                    edge(find.chars().next()),
                    regex::escape(&find),
                    edge(find.chars().last())
                ));
                let words = words.ok().filter(|words| words.is_match(&old));
                let words = words.ok_or_else(|| {
                    Error::not_found(format!("The note “{name}” doesn't say “{find}”, so I changed nothing."))
                })?;
                let done = if new.is_empty() {
                    format!("I took {} out of {note}.", quoted(&find))
                } else {
                    format!("I changed {} to {} in {note}.", quoted(&find), quoted(&new))
                };
                (words.replace_all(&old, regex::NoExpand(&new)).into_owned(), done)
            }
            (None, None, Some(new)) => (format!("{new}\n"), format!("I rewrote {note}.")),
            _ => return Err(Error::bad_input("Say what to add to the note, or what to change in it.")),
        };
        prepared(name, Some(text), "Edit", confirmation, scope)
    }

    fn undo(record: &Value, scope: &Scope) -> Result<()> {
        undo(record, scope)
    }
}

impl LocalTool for Search {
    const NAME: ToolName = ToolName::NotesSearch;
    const DESCRIPTION: &str = "Finds the user's notes about something, or lists them all.";

    fn prepare(self, _: &Scope) -> Result<Prepared> {
        Ok(Prepared::reading("Search your notes", move |scope| {
            let wanted = stems(&self.query);
            let hits = |text: &str| {
                let own = stems(text);
                wanted.iter().filter(|word| own.contains(word)).count()
            };
            let mut found: Vec<(usize, Note)> =
                notes(scope)?.into_iter().map(|note| (hits(&format!("{}\n{}", note.name, note.text)), note)).collect();
            let most = found.iter().map(|(hits, _)| *hits).max().unwrap_or(0);
            found.retain(|(hits, _)| wanted.is_empty() || (*hits == most && most > 0));
            let line = |note: &Note| {
                let best = note
                    .text
                    .lines()
                    .filter(|line| !line.trim().is_empty())
                    .min_by_key(|line| std::cmp::Reverse(hits(line)))
                    .unwrap_or_default();
                let best = literal(&best[..best.floor_char_boundary(200)]);
                if stems(&best).starts_with(&stems(&note.name)) {
                    best
                } else {
                    format!("**{}**: {best}", literal(&note.name))
                }
            };
            let text = match &found[..] {
                [] if wanted.is_empty() => "You have no notes yet.".to_owned(),
                [] => format!("I found no note about {}.", quoted(&self.query)),
                [(_, only)] if only.text.len() <= 4000 && only.text.trim().contains('\n') => {
                    format!("**{}**\n\n{}", literal(&only.name), only.text.trim())
                }
                several => bullets(several.iter().map(|(_, note)| line(note))),
            };
            let mut labels = Labels::private();
            for (_, note) in &found {
                labels.join(&scope.store().note_labels(&note.name)?);
            }
            let subject = found.first().filter(|_| found.len() == 1).map(|(_, only)| json!(only.name));
            Ok(Outcome { text, labels, subject, ..Outcome::default() })
        }))
    }
}

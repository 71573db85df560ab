//! Notes: Markdown files in the data folder, which the user may edit by hand.

mod search;
mod sentences;

use std::path::Path;
use std::sync::Arc;

use ember_language::wording::quoted;
use ember_protocol::{Effect, Error, Labels, Outcome, Proposal, Result, ThingId, ToolName};
use ember_state::files::decode;
use ember_state::secrets::note_names;
use regex::{NoExpand, Regex};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use search::Search;

use crate::files::{Place, Revision};
use crate::local::{LocalTool, Prepared, Scope, Texts, fingerprint, tool, undo_record};
use crate::{Context, Tool, arguments};
use sentences as say;

/// Adding, editing and searching notes.
pub fn tools() -> Vec<Arc<dyn Tool>> {
    vec![tool::<Add>(), tool::<Edit>(), tool::<Search>()]
}

pub(crate) struct Note {
    /// The file's name without `.md`.
    pub name: String,
    pub text: String,
}

impl Note {
    pub fn id(&self) -> ThingId {
        ThingId::Note { name: self.name.clone() }
    }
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

#[derive(Serialize, Deserialize)]
struct Undo {
    name: String,
    revision: Revision,
    labels: Labels,
}

fn place(name: &str, cx: &Context) -> Result<Place> {
    Place::within(&cx.state.home.notes(), Path::new(&format!("{}.md", name.trim_end_matches(".md").replace('/', " "))))
}

/// The note of that name, if there is one.
pub(crate) fn read(name: &str, cx: &Context) -> Result<Option<Note>> {
    Ok(place(name, cx)?.content()?.map(|bytes| Note { name: name.to_owned(), text: decode(&bytes) }))
}

/// All notes that can be read, the newest first.
pub(crate) fn all(cx: &Context) -> Result<Vec<Note>> {
    let files = Place::within(&cx.state.home.notes(), Path::new(""))?.entries()?;
    let dated = |file: &String| {
        let name = file.strip_suffix(".md")?;
        let modified = place(name, cx).ok()?.metadata()?.modified().ok()?;
        Some((modified, read(name, cx).ok()??))
    };
    let mut notes: Vec<_> = files.iter().filter_map(dated).collect();
    notes.sort_by_key(|(modified, _)| std::cmp::Reverse(*modified));
    Ok(notes.into_iter().map(|(_, note)| note).collect())
}

/// Writes a note, or removes it if there is no text.
fn prepared(name: String, text: Option<String>, verb: &str, texts: Texts, scope: &Scope) -> Result<Prepared> {
    let place = place(&name, &scope.cx)?;
    let old = place.content()?;
    let proposal = Proposal {
        detail: text.clone().unwrap_or_else(|| name.clone()),
        button: verb.into(),
        target: old.as_ref().map(fingerprint).unwrap_or_default(),
        ..Proposal::new(Effect::InternalWrite, format!("{verb} the note “{name}”"))
    };
    let prepared = Prepared::new(proposal, move |scope| {
        let revision = Revision::keep(&place, text.as_deref().map(str::as_bytes), &scope.cx.state.home)?;
        let before = if old.is_some() { scope.store().note_labels(&name)? } else { Labels::default() };
        let labels = Labels::private().with(&before).with(&scope.labels);
        scope.store().set_note_labels(&name, &labels)?;
        text.map_or_else(|| place.remove(), |text| place.write(text.as_bytes(), None))?;
        let things = vec![ThingId::Note { name: name.clone() }];
        let undo = undo_record(&Undo { name, revision, labels: before }, texts.undone);
        Ok(Outcome { text: texts.confirmation, labels, undo, things, ..Outcome::default() })
    });
    Ok(prepared.offered_as(texts.offer))
}

fn undo(record: &Value, scope: &Scope) -> Result<()> {
    let Undo { name, revision, labels } = arguments(record)?;
    revision.undo(&place(&name, &scope.cx)?, &scope.cx.state.home)?;
    scope.store().set_note_labels(&name, &labels)
}

impl LocalTool for Add {
    const NAME: ToolName = ToolName::NotesAdd;
    const DESCRIPTION: &str = "Saves a new note.";
    const CHANGES_FILES: bool = true;

    fn prepare(self, scope: &Scope) -> Result<Prepared> {
        let text = self.text.trim();
        if text.is_empty() {
            return Err(Error::bad_input("A note can't be blank."));
        }
        let title = self.title.as_deref().filter(|title| !title.trim().is_empty());
        let stem = note_names::for_note(title, text);
        let is_free = |name: &String| place(name, &scope.cx).is_ok_and(|place| place.metadata().is_none());
        let name = note_names::numbered(&stem).find(is_free);
        let name =
            name.ok_or_else(|| Error::failed("There is no room for a note of that name. Give it another title."))?;
        let language = scope.language();
        let note = quoted(language, &name);
        let (offer, confirmation) = if title.is_none() && text.len() <= 200 {
            let text = quoted(language, text);
            (say::offer_noting(language, &text), say::noted(language, &text))
        } else {
            (say::offer_saving(language, &note), say::saved(language, &note))
        };
        let texts = Texts { offer, confirmation, undone: say::removed(language, &note) };
        prepared(name, Some(format!("{text}\n")), "Add", texts, scope)
    }

    fn undo(record: &Value, scope: &Scope) -> Result<()> {
        undo(record, scope)
    }
}

impl LocalTool for Edit {
    const NAME: ToolName = ToolName::NotesEdit;
    const DESCRIPTION: &str = "Adds to a note, replaces words in it, or deletes it.";
    const CHANGES_FILES: bool = true;

    fn prepare(self, scope: &Scope) -> Result<Prepared> {
        let name = self.name.trim_end_matches(".md").replace('/', " ");
        let missing = || Error::not_found(format!("There is no note called “{name}”."));
        let old = read(&name, &scope.cx)?.ok_or_else(missing)?;
        let language = scope.language();
        let note = quoted(language, &name);
        let texts = |offer, confirmation| Texts { offer, confirmation, undone: say::as_it_was(language, &note) };
        if self.delete == Some(true) {
            let texts = texts(say::offer_deleting(language, &note), say::deleted(language, &note));
            return prepared(name, None, "Delete", texts, scope);
        }
        let (text, texts) = match (self.append, self.find.filter(|find| !find.is_empty()), self.replace) {
            (Some(more), ..) => {
                let words = quoted(language, &more);
                let texts =
                    texts(say::offer_appending(language, &words, &note), say::appended(language, &words, &note));
                (appended(&old, &more), texts)
            }
            (None, Some(find), Some(new)) => {
                let (from, to) = (quoted(language, &find), quoted(language, &new));
                let texts = if new.is_empty() {
                    texts(say::offer_taking_out(language, &from, &note), say::took_out(language, &from, &note))
                } else {
                    texts(say::offer_changing(language, &from, &to, &note), say::changed(language, &from, &to, &note))
                };
                (replaced(&old, &find, &new)?, texts)
            }
            (None, None, Some(new)) => {
                (format!("{new}\n"), texts(say::offer_rewriting(language, &note), say::rewrote(language, &note)))
            }
            _ => return Err(Error::bad_input("Say what to add to the note, or what to change in it.")),
        };
        prepared(name, Some(text), "Edit", texts, scope)
    }

    fn undo(record: &Value, scope: &Scope) -> Result<()> {
        undo(record, scope)
    }
}

/// The note's text with a new paragraph, or with a new point if it ends in a list.
fn appended(note: &Note, more: &str) -> String {
    let old = note.text.trim_end();
    let is_list = old.lines().last().is_some_and(|line| line.starts_with("- "));
    format!("{old}\n{}{more}\n", if is_list { "- " } else { "\n" })
}

/// The note's text with some whole words replaced, in whatever case they are.
fn replaced(note: &Note, find: &str, new: &str) -> Result<String> {
    let edge = |c: Option<char>| if c.is_some_and(char::is_alphanumeric) { r"\b" } else { "" };
    let words = format!("(?i){}{}{}", edge(find.chars().next()), regex::escape(find), edge(find.chars().last()));
    match Regex::new(&words) {
        Ok(words) if words.is_match(&note.text) => Ok(words.replace_all(&note.text, NoExpand(new)).into_owned()),
        _ => Err(Error::not_found(format!("The note “{}” doesn't say “{find}”, so I changed nothing.", note.name))),
    }
}

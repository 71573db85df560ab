//! `notes.edit`.

use ember_language::wording::quoted;
use ember_protocol::{ActionId, Error, Result, ToolName};
use ember_state::secrets::note_names;
use ember_state::swap::edited_since;
use regex::{NoExpand, Regex};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::save::{self, Writing};
use super::{Note, read, sentences as say};
use crate::local::{LocalTool, Prepared, Scope, Texts, one_line};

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
    /// Its new name.
    pub rename: Option<String>,
    /// The version that a page has shown. Any other is left as it is.
    #[schemars(skip)]
    pub expects: Option<String>,
    /// The action that made that version, which then takes this change back too.
    #[schemars(skip)]
    pub continues: Option<ActionId>,
}

impl LocalTool for Edit {
    const NAME: ToolName = ToolName::NotesEdit;
    const DESCRIPTION: &str = "Adds to a note, replaces words in it, renames or deletes it.";
    const CHANGES_FILES: bool = true;

    fn prepare(self, scope: &Scope) -> Result<Prepared> {
        let name = note_names::file_stem(&self.name);
        let missing = || Error::not_found(format!("There is no note called “{name}”."));
        let old = read(&name, &scope.cx)?.ok_or_else(missing)?;
        if self.expects.is_some_and(|version| version != old.version) {
            return Err(edited_since());
        }
        let language = scope.language();
        let note = quoted(language, &name);
        let texts = |offer, confirmation| Texts { offer, confirmation, undone: say::as_it_was(language, &note) };
        if self.delete == Some(true) {
            let texts = texts(say::offer_deleting(language, &note), say::deleted(language, &note));
            return Writing { name, text: None, verb: "Delete", texts, continues: None }.prepare(scope);
        }
        if let Some(title) = self.rename {
            let new = note_names::for_note(Some(&one_line(&title, "A note's name")?), &old.text);
            let called = quoted(language, &new);
            let texts = texts(
                crate::sentences::offer_rewording(language, &note, &called),
                say::renamed(language, &note, &called),
            );
            return save::renaming(name, new, texts, scope);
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
        Writing { name, text: Some(text), verb: "Edit", texts, continues: self.continues }.prepare(scope)
    }

    fn undo(record: &Value, scope: &Scope) -> Result<()> {
        save::undo(record, scope)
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

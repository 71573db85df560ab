//! Files in the folders that the user granted.

mod listing;
mod place;
mod revision;
mod says;
mod trash;

use std::path::Path;
use std::sync::Arc;

use ember_language::wording::{bullets, literal};
use ember_protocol::{Effect, Error, Labels, Outcome, Proposal, Result, ToolName};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub use listing::{Listing, exists, locate};
pub(crate) use place::Place;
pub(crate) use revision::Revision;

use crate::documents::{self, PASSAGE_CHARS};
use crate::local::{LocalTool, Prepared, Scope, fingerprint, tool, undo_record};
use crate::{Tool, arguments, rank};

/// The most of a file that is shown as a reply.
const SHOWN_CHARS: usize = 6000;

/// Reading, writing, moving and deleting files.
pub(crate) fn tools() -> Vec<Arc<dyn Tool>> {
    vec![tool::<Read>(), tool::<Write>(), tool::<Move>(), tool::<Delete>()]
}

/// The arguments of `files.read`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Read {
    pub path: String,
    /// What to look for in a long file
    pub about: Option<String>,
}

/// The arguments of `files.write`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Write {
    pub path: String,
    pub text: String,
    pub append: Option<bool>,
}

/// The arguments of `files.move`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Move {
    pub from: String,
    /// A file or a folder
    pub to: String,
}

/// The arguments of `files.delete`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Delete {
    pub path: String,
}

/// What takes a change back.
#[derive(Serialize, Deserialize)]
struct Undo {
    path: String,
    revision: Revision,
    /// Where the file at `path` came from.
    moved_from: Option<String>,
}

impl LocalTool for Read {
    const NAME: ToolName = ToolName::FilesRead;
    const DESCRIPTION: &str = "Reads a file, or lists a folder, in the folders that the user granted.";

    fn prepare(self, scope: &Scope) -> Result<Prepared> {
        let is_meant = |attached: &&std::path::PathBuf| {
            **attached == Path::new(&self.path) || attached.file_name() == Some(self.path.as_ref())
        };
        if let Some(attached) = scope.cx.attachments.iter().find(is_meant).cloned() {
            let summary = format!("Read {}", attached.file_name().unwrap_or_default().display());
            return Ok(Prepared::reading(summary, move |scope| {
                self.show(documents::read_or_hear(&attached, &*scope.cx.listener), scope)
            }));
        }
        let place = Place::granted(&self.path, &scope.cx.state)?;
        Ok(Prepared::reading(format!("Read {}", place.name()), move |scope| {
            let (name, language) = (literal(&place.name()), scope.language());
            let labels = Labels::private().with(&Labels::untrusted(format!("the folder {}", place.name())));
            let text = if place.is_folder() {
                match bullets(language, place.entries()?.iter().map(|entry| literal(entry))) {
                    none if none.is_empty() => says::empty_folder(language, name),
                    lines => format!("**{name}**\n{lines}"),
                }
            } else {
                match place.existing()? {
                    bytes if bytes.trim_ascii().is_empty() => says::empty_file(language, name),
                    bytes => {
                        return self.show(documents::parse_or_hear(&place.path, &bytes, &*scope.cx.listener), scope);
                    }
                }
            };
            Ok(Outcome { text, labels, ..Outcome::default() })
        }))
    }
}

impl Read {
    fn show(&self, read: Result<documents::Document, documents::Unreadable>, scope: &Scope) -> Result<Outcome> {
        let document = read.map_err(|why| why.worded(scope.language()))?;
        let (name, whole) = (literal(&document.name), document.text());
        let mut outcome = Outcome {
            labels: document.labels().with(&Labels::private()),
            subject: Some(json!(document.location)),
            caveats: document.caveats(scope.language()),
            ..Outcome::default()
        };
        if let Some(about) = &self.about {
            let passages = document.passages(PASSAGE_CHARS);
            let best = (passages.len() > 4).then(|| rank::best(about, passages.clone(), 4, &*scope.cx.finder));
            outcome.passages = best.filter(|best| !best.is_empty()).unwrap_or(passages);
            outcome.text = says::from_file(scope.language(), name);
            return Ok(outcome);
        }
        let shown = whole[..whole.floor_char_boundary(SHOWN_CHARS)].trim_end();
        let longest_run = shown.split(|c| c != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(longest_run.max(2) + 1);
        outcome.text = format!("{name}:\n\n{fence}text\n{shown}\n{fence}");
        if whole.len() > SHOWN_CHARS {
            outcome.caveats.push(says::only_the_start(scope.language(), &document.name));
        }
        Ok(outcome)
    }
}

impl LocalTool for Write {
    const NAME: ToolName = ToolName::FilesWrite;
    const DESCRIPTION: &str = "Writes text to a file in the folders that the user granted.";
    const CHANGES_FILES: bool = true;

    fn prepare(self, scope: &Scope) -> Result<Prepared> {
        let place = Place::granted(&self.path, &scope.cx.state)?;
        let (old, name) = (place.content()?, place.name());
        if documents::is_packed(&place.path) {
            return Err(Error::bad_input(format!(
                "I can only write plain text, so not {name}. Try a name that ends in .txt or .md."
            )));
        }
        let mut new = self.text.clone().into_bytes();
        let (language, path) = (scope.language(), shown(&place));
        let (effect, verb, done) = match &old {
            None => (Effect::InternalWrite, "Create", says::created(language, path)),
            Some(old) if self.append == Some(true) => {
                new = appended(old, &self.text, &name)?;
                (Effect::Irreversible, "Add to", says::added(language, path))
            }
            Some(_) if new.is_empty() => (Effect::Irreversible, "Empty", says::emptied(language, path)),
            Some(_) => (Effect::Irreversible, "Overwrite", says::overwrote(language, path)),
        };
        let proposal = Proposal {
            detail: format!("{}\n\n{}", place.path.display(), self.text).trim_end().to_owned(),
            button: verb.trim_end_matches(" to").into(),
            target: old.as_ref().map(fingerprint).unwrap_or_default(),
            ..Proposal::new(effect, format!("{verb} {name}"))
        };
        let undone = if old.is_some() {
            says::as_it_was(language, literal(&name))
        } else {
            says::removed_again(language, literal(&name))
        };
        Ok(Prepared::new(proposal, move |scope| {
            let revision = Revision::keep(&place, Some(&new), &scope.cx.state.home)?;
            place.write(&new, None)?;
            Ok(changed(done, &place, revision, None, undone))
        }))
    }

    fn undo(record: &Value, scope: &Scope) -> Result<()> {
        undo(record, scope)
    }
}

/// The file with `text` on a new line, in the file's own encoding and line ends.
fn appended(old: &[u8], text: &str, name: &str) -> Result<Vec<u8>> {
    let encoding = ember_state::files::encoding_of(old);
    let (present, ..) = encoding.decode(old);
    let gap = if present.is_empty() || present.ends_with(['\n', '\r']) { "" } else { "\n" };
    let more =
        format!("{gap}{}\n", text.trim_end()).replace('\n', if present.contains("\r\n") { "\r\n" } else { "\n" });
    let bytes = if encoding == encoding_rs::UTF_16LE {
        more.encode_utf16().flat_map(u16::to_le_bytes).collect()
    } else if encoding == encoding_rs::UTF_16BE {
        more.encode_utf16().flat_map(u16::to_be_bytes).collect()
    } else {
        match encoding.encode(&more) {
            (bytes, _, false) if !present.contains('\0') => bytes.into_owned(),
            _ => {
                return Err(Error::bad_input(format!(
                    "{name} isn't saved in a form that can hold that text. Save it as UTF-8."
                )));
            }
        }
    };
    Ok([old, &bytes].concat())
}

impl LocalTool for Move {
    const NAME: ToolName = ToolName::FilesMove;
    const DESCRIPTION: &str = "Moves or renames a file in the folders that the user granted.";
    const CHANGES_FILES: bool = true;

    fn prepare(self, scope: &Scope) -> Result<Prepared> {
        let state = &scope.cx.state;
        let from = real_file(&self.from, scope)?;
        let mut to = Place::granted(&self.to, state)?;
        if to.is_folder() || self.to.ends_with('/') {
            to = Place::granted(&to.path.join(from.name()).to_string_lossy(), state)?;
        }
        if to.path == from.path {
            return Err(Error::bad_input(format!("{} is already there.", from.name())));
        }
        let (content, replaced) = (from.existing()?, to.content()?);
        let (effect, button, summary) = match replaced {
            Some(_) => (Effect::Irreversible, "Replace", format!("Replace {} with {}", to.name(), from.name())),
            None => (Effect::InternalWrite, "Move", format!("Move {}", from.name())),
        };
        let proposal = Proposal {
            detail: format!("From {}\nTo {}", from.path.display(), to.path.display()),
            button: button.into(),
            target: fingerprint(&content) + &replaced.map(fingerprint).unwrap_or_default(),
            ..Proposal::new(effect, summary)
        };
        Ok(Prepared::new(proposal, move |scope| {
            let revision = Revision::keep(&to, Some(&content), &scope.cx.state.home)?;
            from.move_to(&to)?;
            let text = says::moved(scope.language(), literal(&from.name()), shown(&to));
            Ok(changed(text, &to, revision, Some(&from), says::moved_back(scope.language(), shown(&from))))
        }))
    }

    fn undo(record: &Value, scope: &Scope) -> Result<()> {
        undo(record, scope)
    }
}

impl LocalTool for Delete {
    const NAME: ToolName = ToolName::FilesDelete;
    const DESCRIPTION: &str = "Moves a file in the folders that the user granted to the trash.";
    const CHANGES_FILES: bool = true;

    fn prepare(self, scope: &Scope) -> Result<Prepared> {
        let place = real_file(&self.path, scope)?;
        let proposal = Proposal {
            detail: format!("{} goes to the trash.", place.path.display()),
            button: "Delete".into(),
            target: fingerprint(place.existing()?),
            ..Proposal::new(Effect::Irreversible, format!("Delete {}", place.name()))
        };
        Ok(Prepared::new(proposal, move |scope| {
            let revision = Revision::keep(&place, None, &scope.cx.state.home)?;
            trash::put(&place.path).map_err(|error| {
                Error::failed(format!(
                    "{} couldn't be moved to the trash, so it is still there ({error}).",
                    place.name()
                ))
            })?;
            let text = says::trashed(scope.language(), shown(&place));
            Ok(changed(text, &place, revision, None, says::is_back(scope.language(), shown(&place))))
        }))
    }

    fn undo(record: &Value, scope: &Scope) -> Result<()> {
        undo(record, scope)
    }
}

/// A place that isn't reached by a link, since moving or deleting a link's target is rarely what is meant.
fn real_file(path: &str, scope: &Scope) -> Result<Place> {
    let place = Place::granted(path, &scope.cx.state)?;
    if place.is_link {
        return Err(Error::bad_input(format!("{path} is a link to {}. Name the file itself.", place.path.display())));
    }
    Ok(place)
}

fn shown(place: &Place) -> String {
    literal(&place.path.to_string_lossy())
}

fn changed(text: String, place: &Place, revision: Revision, from: Option<&Place>, undone: String) -> Outcome {
    let path = |place: &Place| place.path.to_string_lossy().into_owned();
    let undo = undo_record(&Undo { path: path(place), revision, moved_from: from.map(path) }, undone);
    Outcome { text, labels: Labels::private(), undo, subject: Some(json!(path(place))), ..Outcome::default() }
}

fn undo(record: &Value, scope: &Scope) -> Result<()> {
    let (Undo { path, revision, moved_from }, state) = (arguments(record)?, &scope.cx.state);
    let place = Place::granted(&path, state)?;
    let Some(from) = moved_from else { return revision.undo(&place, &state.home) };
    let (from, replaced) = (Place::granted(&from, state)?, revision.earlier(&place, &state.home)?);
    if from.metadata().is_some() {
        return Err(Error::conflict(format!(
            "There is a new file at {}, so I left both as they are.",
            from.path.display()
        )));
    }
    place.move_to(&from)?;
    replaced.map_or(Ok(()), |content| revision.put_back(&place, &content))
}

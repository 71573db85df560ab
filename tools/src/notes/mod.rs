//! Notes: Markdown files in the data folder, which the user may edit by hand.

mod add;
mod edit;
mod save;
mod search;
mod sentences;
mod shown;

use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use ember_protocol::{Result, ThingId};
use ember_state::files::decode;
use ember_state::secrets::note_names;

pub use add::Add;
pub use edit::Edit;
pub use save::saved_by;
pub use search::Search;
pub use shown::{entries, text};

use crate::files::Place;
use crate::local::{fingerprint, tool};
use crate::{Context, Tool};

/// Adding, editing and searching notes.
pub fn tools() -> Vec<Arc<dyn Tool>> {
    vec![tool::<Add>(), tool::<Edit>(), tool::<Search>()]
}

pub(crate) struct Note {
    /// The file's name without `.md`.
    pub name: String,
    pub text: String,
    /// The fingerprint of its bytes.
    version: String,
    changed: SystemTime,
}

impl Note {
    pub fn id(&self) -> ThingId {
        ThingId::Note { name: self.name.clone() }
    }
}

fn place(name: &str, cx: &Context) -> Result<Place> {
    Place::within(&cx.state.home.notes(), Path::new(&format!("{}.md", note_names::file_stem(name))))
}

/// The note of that name, if there is one.
pub(crate) fn read(name: &str, cx: &Context) -> Result<Option<Note>> {
    let place = place(name, cx)?;
    let changed =
        place.metadata().and_then(|file| file.modified().ok()).map_or(SystemTime::UNIX_EPOCH, |time| time.into_std());
    Ok(place.content()?.map(|bytes| Note {
        name: name.to_owned(),
        text: decode(&bytes),
        version: fingerprint(&bytes),
        changed,
    }))
}

/// All notes that can be read, the newest first.
pub(crate) fn all(cx: &Context) -> Result<Vec<Note>> {
    let files = Place::within(&cx.state.home.notes(), Path::new(""))?.entries()?;
    let mut notes = Vec::from_iter(files.iter().filter_map(|file| read(file.strip_suffix(".md")?, cx).ok()?));
    notes.sort_by_key(|note| std::cmp::Reverse(note.changed));
    Ok(notes)
}

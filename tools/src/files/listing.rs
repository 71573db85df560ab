//! What is in the granted folders, for finding a file by its name. Everything here blocks.

use std::path::PathBuf;

use ember_protocol::Result;
use ember_state::State;
use walkdir::{DirEntry, WalkDir};

use super::place::{Place, granted};
use crate::Context;

/// The most names that are looked through in one granted folder.
const MOST_ENTRIES: usize = 50_000;

/// The visible files and folders in the granted folders, without Ember's own.
#[derive(Debug, Default)]
pub struct Listing {
    pub granted: Vec<PathBuf>,
    /// The granted folders are among them.
    pub folders: Vec<PathBuf>,
    pub files: Vec<PathBuf>,
}

impl Listing {
    /// Walks the folders. With none, the error says in the user's language how to grant one.
    pub fn of(cx: &Context) -> Result<Self> {
        let mut listing = Self { granted: granted(&cx.state, cx.language)?, ..Self::default() };
        let is_visible = |entry: &DirEntry| {
            let is_hidden = entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".");
            !is_hidden && entry.path() != cx.state.home.root()
        };
        for folder in &listing.granted {
            let entries = WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_visible);
            for entry in entries.flatten().take(MOST_ENTRIES) {
                let is_folder = entry.depth() == 0 || entry.file_type().is_dir();
                let paths = if is_folder { &mut listing.folders } else { &mut listing.files };
                paths.push(entry.into_path());
            }
        }
        // One granted folder may lie within another.
        for paths in [&mut listing.folders, &mut listing.files] {
            paths.sort();
            paths.dedup();
        }
        Ok(listing)
    }
}

/// The full path that the file tools take a given one for.
pub fn locate(path: &str, state: &State) -> Result<PathBuf> {
    Place::granted(path, state).map(|place| place.path)
}

/// Whether the file tools would find something at a path, hidden or not.
pub fn exists(path: &str, state: &State) -> bool {
    Place::granted(path, state).is_ok_and(|place| place.metadata().is_some())
}

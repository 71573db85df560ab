//! Damaged databases that were set aside, and which of them may still hold what the user has deleted.

use std::path::{Path, PathBuf};

use ember_protocol::{Error, Result};

use crate::connection::{log_index_of, log_of};
use crate::{Home, files};

const DATABASE: &str = "ember.db";

/// The copies that couldn't be rid of something deleted, and that the user has not decided on since.
pub fn uncleaned(home: &Home) -> Vec<PathBuf> {
    let noted = std::fs::read_to_string(uncleaned_list(home)).unwrap_or_default();
    let mut copies = copies(home);
    copies.retain(|copy| noted.lines().any(|name| name == name_of(copy)));
    copies
}

/// Deletes copies that [`uncleaned`] gave.
pub fn delete(copies: &[PathBuf]) -> Result<()> {
    for copy in copies {
        let removed = if copy.is_dir() { std::fs::remove_dir_all(copy) } else { std::fs::remove_file(copy) };
        removed.map_err(|error| Error::io(format_args!("delete {}", copy.display()), &error))?;
    }
    Ok(())
}

/// Notes that the user keeps the uncleaned copies, until something else is deleted.
pub fn keep(home: &Home) -> Result<()> {
    note_uncleaned(home, &[])
}

pub(crate) fn note_uncleaned(home: &Home, copies: &[PathBuf]) -> Result<()> {
    if copies.is_empty() {
        return files::remove(&uncleaned_list(home));
    }
    let names: Vec<String> = copies.iter().map(|copy| name_of(copy)).collect();
    files::write_atomically(&uncleaned_list(home), names.join("\n").as_bytes())
}

/// What is in the folder, apart from hidden files. Ember makes a folder for each copy, and the user may add files.
pub(crate) fn copies(home: &Home) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(home.damaged()).into_iter().flatten().flatten();
    let mut copies: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
    copies.retain(|copy| !name_of(copy).starts_with('.'));
    copies.sort();
    copies
}

pub(crate) fn database_in(copy: &Path) -> PathBuf {
    if copy.is_dir() { copy.join(DATABASE) } else { copy.to_owned() }
}

/// Moves what there is of a database to a folder of its own, and returns that.
pub(crate) fn set_aside(home: &Home, database: &Path) -> Result<Option<PathBuf>> {
    files::remove(&log_index_of(database))?;
    let log = log_of(database);
    if !database.exists() && !log.exists() {
        return Ok(None);
    }
    let move_files = || -> std::io::Result<PathBuf> {
        std::fs::create_dir_all(home.damaged())?;
        let aside = tempfile::Builder::new().prefix("database-").tempdir_in(home.damaged())?.keep();
        let target = aside.join(DATABASE);
        // The log goes first: beside another database it would damage that too.
        for (from, to) in [(log.as_path(), log_of(&target)), (database, target)] {
            if from.exists() {
                std::fs::rename(from, to)?;
            }
        }
        Ok(aside)
    };
    move_files().map(Some).map_err(|error| Error::io(format_args!("set {} aside", database.display()), &error))
}

fn uncleaned_list(home: &Home) -> PathBuf {
    home.damaged().join(".uncleaned")
}

fn name_of(copy: &Path) -> String {
    copy.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

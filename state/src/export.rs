//! Exports. They need no room in the data folder, and until one is whole it has no name, so a kill leaves nothing.

use std::fs::File;
use std::io::{self, Seek};
use std::path::{Path, PathBuf};

use ember_protocol::{Error, Result};
use rusqlite::Connection;

use crate::secrets::note_names::{self, Renaming};
use crate::{State, connection, secrets, temporary};

/// Writes a file that the user asked for, readable by her alone. It appears whole or not at all.
pub fn write(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> Result<()> {
    let write = || {
        let target = resolved(path)?;
        let mut file = tempfile::tempfile_in(folder_of(&target))?;
        make_private(&file);
        fill(&mut file)?;
        file.sync_all()?;
        give_name(&mut file, &target)
    };
    write().map_err(|error| failure(path, &error))
}

/// The database as an export holds it.
pub struct Database {
    /// It has no name.
    pub file: File,
    /// How many things of each kind lost a secret, with the kind's noun.
    pub concealed: Vec<(usize, &'static str)>,
}

/// Writes the database for an export to `path`, on that disk. The export has some notes under new names.
pub fn database(state: &State, path: &Path, notes: &[Renaming]) -> Result<Database> {
    let copy = state.store.in_memory()?;
    state.grants()?.erase_revoked(&copy)?;
    let concealed = copy.write(|db| {
        temporary::remove_from(db)?;
        notes.iter().try_for_each(|renaming| note_names::follow(db, renaming))?;
        secrets::export::remove_from(db)
    })?;
    copy.compact()?;

    let named = resolved(path).and_then(|target| tempfile::NamedTempFile::new_in(folder_of(&target)));
    let named = named.map_err(|error| failure(path, &error))?;
    copy.with(|db| {
        // SQLite opens only by name. The name goes while the file is still empty.
        let mut unnamed = Connection::open(named.path())?;
        unnamed.pragma_update(None, "journal_mode", "OFF")?;
        let file = named.into_file();
        connection::overwrite(&mut unnamed, db)?;
        Ok(Database { file, concealed })
    })
}

/// Links the file into its folder where the system can, which is Linux on its own kinds of disk, and else copies it.
fn give_name(file: &mut File, target: &Path) -> io::Result<()> {
    if link(file, target).is_ok() {
        return Ok(());
    }
    // Not hidden, and always the same, so that what a kill leaves now is seen, and goes with the next export.
    let staged = target.with_added_extension("ember-partial");
    if staged.exists() {
        std::fs::remove_file(&staged)?;
    }
    let named = link(file, &staged).or_else(|_| copy(file, &staged)).and_then(|()| std::fs::rename(&staged, target));
    if named.is_err() {
        // There may be nothing to remove.
        let _ = std::fs::remove_file(&staged);
    }
    named
}

#[cfg(target_os = "linux")]
fn link(file: &File, name: &Path) -> io::Result<()> {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, linkat};
    Ok(linkat(CWD, format!("/proc/self/fd/{}", file.as_raw_fd()), CWD, name, AtFlags::SYMLINK_FOLLOW)?)
}

#[cfg(not(target_os = "linux"))]
fn link(_: &File, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

fn copy(file: &mut File, name: &Path) -> io::Result<()> {
    let mut named = File::create_new(name)?;
    make_private(&named);
    file.rewind()?;
    io::copy(file, &mut named)?;
    named.sync_all()
}

fn make_private(file: &File) {
    // A FAT disk has no permissions to set.
    #[cfg(unix)]
    let _ = file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o600));
}

/// The file that `path` stands for. A link stays a link.
fn resolved(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize().or_else(|_| std::path::absolute(path))
}

fn folder_of(target: &Path) -> &Path {
    target.parent().unwrap_or(target)
}

fn failure(path: &Path, error: &io::Error) -> Error {
    Error::io(format_args!("write {}", path.display()), error)
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    fn names(folder: &Path) -> Vec<String> {
        folder.read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
    }

    #[test]
    fn an_export_has_no_name_until_it_is_whole() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("chat.md");
        for text in ["First", "Second"] {
            let before = names(folder.path());
            let fill = |file: &mut File| {
                file.write_all(text.as_bytes())?;
                assert_eq!(names(folder.path()), before);
                Ok(())
            };
            write(&path, fill).unwrap();
            assert_eq!(std::fs::read_to_string(&path).unwrap(), text);
        }
        assert!(write(&path, |_| Err(io::ErrorKind::StorageFull.into())).unwrap_err().message.contains("full"));
        assert_eq!(std::fs::read_to_string(&path).unwrap(), "Second");
        assert_eq!(names(folder.path()), ["chat.md"]);
    }

    #[test]
    fn a_file_that_cannot_be_linked_is_copied_over_what_a_kill_left() {
        let folder = tempfile::tempdir().unwrap();
        let mut once_named = tempfile::NamedTempFile::new_in(folder.path()).unwrap().into_file();
        once_named.write_all(b"Whole").unwrap();
        std::fs::write(folder.path().join("ember.zip.ember-partial"), "Wh").unwrap();
        give_name(&mut once_named, &folder.path().join("ember.zip")).unwrap();
        assert_eq!(std::fs::read_to_string(folder.path().join("ember.zip")).unwrap(), "Whole");
        assert_eq!(names(folder.path()), ["ember.zip"]);
    }
}

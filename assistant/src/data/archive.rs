//! Ember's own archive: a zip file of the database and the plain files, with no secrets.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use ember_protocol::{Error, Result};
use ember_state::secrets::note_names::{self, Renaming};
use ember_state::{State, export, files, secrets};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::export_caveats;

/// The entry by which an archive is known.
pub(super) const DATABASE: &str = "ember.db";
pub(super) const SETTINGS: &str = "settings.toml";
/// The plain files, and the folders of them, that an archive holds. The copies for undo are not among them: they
/// hold what the user has deleted.
const PLAIN: [&str; 4] = ["prices.toml", "agents", "notes", "state/cognitive"];
const MAX_SETTINGS_BYTES: u64 = 1_000_000;

/// Writes the archive, and returns what to say of its secrets. The file appears only once it is whole.
pub(crate) fn write(state: &State, path: &Path) -> Result<Vec<String>> {
    let renamings = note_names::renamings(&state.home.notes());
    let mut database = export::database(state, path, &renamings)?;
    let plain = plain_files(state, &renamings).map_err(|error| Error::io("read the data folder", &error))?;
    let settings = state.home.settings().exists().then(|| files::read_text(&state.home.settings())).transpose()?;
    export::write(path, |file| {
        let mut zip = ZipWriter::new(file);
        let options = SimpleFileOptions::default().large_file(true).unix_permissions(0o600);
        zip.start_file(DATABASE, options)?;
        io::copy(&mut database.file, &mut zip)?;
        if let Some(settings) = settings {
            zip.start_file(SETTINGS, options)?;
            zip.write_all(secrets::conceal(&settings).as_bytes())?;
        }
        for (file, entry) in &plain {
            zip.start_file(entry.to_string_lossy(), options)?;
            io::copy(&mut File::open(file)?, &mut zip)?;
        }
        zip.finish()?;
        Ok(())
    })?;
    Ok(export_caveats::removed(&database.concealed).into_iter().chain(export_caveats::kept(&plain)).collect())
}

/// The plain files, each with its name in the archive.
fn plain_files(state: &State, renamings: &[Renaming]) -> io::Result<Vec<(PathBuf, PathBuf)>> {
    let (root, mut files) = (state.home.root(), Vec::new());
    let note = |name: &str| state.home.notes().join(format!("{name}.md"));
    for place in PLAIN.map(|place| root.join(place)).into_iter().filter(|place| place.exists()) {
        for entry in walkdir::WalkDir::new(place).sort_by_file_name() {
            let file = entry?.into_path();
            let renaming = renamings.iter().find(|renaming| note(&renaming.old) == file);
            let named = renaming.map_or_else(|| file.clone(), |renaming| note(&renaming.new));
            if file.is_file() {
                files.push((file, named.strip_prefix(root).unwrap_or(&named).to_owned()));
            }
        }
    }
    Ok(files)
}

/// The archive's settings file, if it has one.
pub(super) fn settings(zip: &mut ZipArchive<File>) -> Result<Option<String>> {
    let Ok(entry) = zip.by_name(SETTINGS) else { return Ok(None) };
    let mut bytes = Vec::new();
    entry.take(MAX_SETTINGS_BYTES).read_to_end(&mut bytes).map_err(|error| Error::io("read the archive", &error))?;
    Ok(Some(files::decode(&bytes)))
}

/// Adds what the archive has and the data folder lacks, but for the settings. Returns how many messages that was.
pub(super) fn restore(state: &State, zip: &mut ZipArchive<File>) -> Result<u64> {
    let failed = |error| Error::io("unpack the archive", &error);
    // All of it is unpacked first, so that a damaged archive changes nothing.
    let scratch = state.home.scratch()?;
    let mut names = Vec::new();
    for index in 0..zip.len() {
        let entry = zip.by_index(index).map_err(|error| failed(error.into()))?;
        let is_ours = |name: &PathBuf| name == Path::new(DATABASE) || PLAIN.iter().any(|place| name.starts_with(place));
        let is_plain_path =
            |name: &PathBuf| name.components().all(|part| matches!(part, std::path::Component::Normal(_)));
        if let Some(name) = entry.enclosed_name().filter(|name| entry.is_file() && is_ours(name) && is_plain_path(name))
        {
            // One byte more than it claims, for the checksum is compared only at the end of the entry.
            let size = entry.size();
            unpack(entry.take(size + 1), &scratch.path().join(&name)).map_err(failed)?;
            names.push(name);
        }
    }
    let was_empty = state.store.is_empty()?;
    let messages = state.store.merge(&scratch.path().join(DATABASE))?;
    let note = |name: &str| Path::new("notes").join(format!("{name}.md"));
    for Renaming { old, new } in state.rename_notes_in(&scratch.path().join("notes"))? {
        names.iter_mut().filter(|name| **name == note(&old)).for_each(|name| *name = note(&new));
    }
    for name in names.iter().filter(|name| *name != Path::new(DATABASE)) {
        let (from, to) = (scratch.path().join(name), state.home.root().join(name));
        let is_users = name.starts_with("notes") || name.starts_with("agents");
        let to = match is_users {
            true => free_name(&to, &std::fs::read(&from).map_err(failed)?),
            false => Some(to).filter(|to| was_empty || !to.exists()),
        };
        if let Some(to) = to {
            to.parent()
                .map_or(Ok(()), std::fs::create_dir_all)
                .and_then(|()| std::fs::rename(from, to))
                .map_err(failed)?;
        }
    }
    Ok(messages)
}

fn unpack(mut entry: impl Read, to: &Path) -> io::Result<()> {
    to.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    let mut file = File::create(to)?;
    io::copy(&mut entry, &mut file)?;
    file.sync_all()
}

/// Where to keep imported content without replacing anything: at `path`, or else beside it as "(imported)".
/// Nowhere, if one of those already has that very content.
pub(super) fn free_name(path: &Path, content: &[u8]) -> Option<PathBuf> {
    let [stem, extension] = [path.file_stem(), path.extension()].map(|part| part.unwrap_or_default().to_string_lossy());
    let marks = std::iter::once("imported".to_owned()).chain((2..).map(|n| format!("imported {n}")));
    let mut names = std::iter::once(path.to_owned())
        .chain(marks.map(|mark| path.with_file_name(format!("{stem} ({mark}).{extension}"))));
    names
        .find(|name| !name.exists() || std::fs::read(name).is_ok_and(|there| there == content))
        .filter(|name| !name.exists())
}

/// Whether a file is an archive of Ember's.
pub(crate) fn is_one(path: &Path) -> bool {
    File::open(path)
        .ok()
        .and_then(|file| ZipArchive::new(file).ok())
        .is_some_and(|zip| zip.index_for_name(DATABASE).is_some())
}

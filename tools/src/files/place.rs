//! A path inside a folder that Ember may use. Every access goes through the folder's handle, so neither `..` nor a
//! link leads anywhere else.

use std::io::{self, Read, Write};
use std::path::{Component, Path, PathBuf};

use cap_std::fs::{Dir, Metadata, OpenOptions, Permissions};
use ember_protocol::{ActionId, Error, Language, Result};
use ember_state::State;

const MOST_BYTES: u64 = 200_000_000;

/// Where a file is or would be.
pub(crate) struct Place {
    folder: Dir,
    /// From the folder, with no link in it.
    inside: PathBuf,
    /// The full path, with no link in it.
    pub path: PathBuf,
    /// The name that was given is itself a link.
    pub is_link: bool,
}

/// The granted folders that exist, or the way to grant one.
pub(super) fn granted(state: &State, language: Language) -> Result<Vec<PathBuf>> {
    let folders: Vec<PathBuf> = state.settings.get().folders.iter().filter(|folder| folder.is_dir()).cloned().collect();
    if folders.is_empty() {
        return Err(Error::unavailable(super::says::no_folder(language)));
    }
    Ok(folders)
}

impl Place {
    /// A path in the granted folders. A relative one is in the folder that it starts with or exists in, or else the first.
    pub fn granted(given: &str, state: &State) -> Result<Self> {
        let folders = granted(state, Language::English)?;
        let path = given
            .strip_prefix("~/")
            .zip(std::env::home_dir())
            .map_or_else(|| given.into(), |(rest, home)| home.join(rest));
        let readings = |folder: &PathBuf| -> Option<(PathBuf, PathBuf)> {
            let inside = path.strip_prefix(folder).ok().or_else(|| path.strip_prefix(folder.canonicalize().ok()?).ok());
            let existing =
                || Some(&*path).filter(|path| path.is_relative() && folder.join(path).symlink_metadata().is_ok());
            let by_name = || path.strip_prefix(folder.file_name()?).ok();
            Some((folder.clone(), inside.or_else(existing).or_else(by_name)?.to_owned()))
        };
        let found = folders
            .iter()
            .find_map(readings)
            .or_else(|| path.is_relative().then(|| (folders[0].clone(), path.clone())));
        let (folder, inside) = found.ok_or_else(|| outside(&path))?;
        let place = Self::within(&folder, &inside)?;
        let own = [state.home.root().to_owned(), state.home.settings(), state.home.agents(), state.home.notes()];
        // Only the system knows a folder's true spelling on a disk that ignores case.
        let real = place.path.ancestors().find_map(|part| part.canonicalize().ok()).unwrap_or_default();
        let holds_it = |own: PathBuf| place.path.starts_with(&own) || real.starts_with(&own);
        if own.iter().filter_map(|own| own.canonicalize().ok()).any(holds_it) {
            return Err(Error::refused("Ember's own settings and data are out of reach of the file tools."));
        }
        Ok(place)
    }

    /// A path inside `folder`.
    pub fn within(folder: &Path, inside: &Path) -> Result<Self> {
        let failed = |error: io::Error| Error::io(format_args!("open {}", folder.display()), &error);
        let root = folder.canonicalize().map_err(failed)?;
        let folder = Dir::open_ambient_dir(&root, cap_std::ambient_authority()).map_err(failed)?;
        if inside.to_string_lossy().contains(char::is_control) {
            return Err(Error::bad_input("A file's name can't hold line breaks or control characters."));
        }
        let existing = inside.ancestors().find(|part| folder.symlink_metadata(part).is_ok()).unwrap_or(Path::new(""));
        let missing = inside.strip_prefix(existing).unwrap_or(inside);
        let real = folder.canonicalize(Path::new(".").join(existing)).ok();
        // Whatever cannot be looked at must not be a link that the handle refused to follow.
        let is_plain = missing.components().all(|part| matches!(part, Component::Normal(_)));
        let real = real.filter(|_| is_plain).ok_or_else(|| outside(&root.join(inside)))?;
        let is_link = folder.symlink_metadata(inside).is_ok_and(|metadata| metadata.is_symlink());
        let inside: PathBuf = Path::new(".").join(real).join(missing).components().collect();
        Ok(Self { path: root.join(&inside).components().collect(), folder, inside, is_link })
    }

    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn metadata(&self) -> Option<Metadata> {
        self.folder.symlink_metadata(&self.inside).ok()
    }

    pub fn is_folder(&self) -> bool {
        self.metadata().is_some_and(|metadata| metadata.is_dir())
    }

    /// The file's content, if there is a file.
    pub fn content(&self) -> Result<Option<Vec<u8>>> {
        let Some(metadata) = self.metadata() else { return Ok(None) };
        if !metadata.is_file() {
            let kind = if metadata.is_dir() { "a folder" } else { "not a regular file" };
            return Err(Error::bad_input(format!("{} is {kind}, and I only do that with files.", self.name())));
        }
        if metadata.len() > MOST_BYTES {
            return Err(Error::bad_input(format!("{} is larger than 200 MB, the most that I handle.", self.name())));
        }
        let mut bytes = Vec::new();
        let read = self.folder.open(&self.inside).and_then(|file| file.take(MOST_BYTES).read_to_end(&mut bytes));
        read.map_err(|error| self.failure("read", &error)).map(|_| Some(bytes))
    }

    /// [`Place::content`], which must be there.
    pub fn existing(&self) -> Result<Vec<u8>> {
        self.content()?.ok_or_else(|| Error::not_found(format!("There is no file {}.", self.path.display())))
    }

    /// The names in a folder, those of folders with a slash.
    pub fn entries(&self) -> Result<Vec<String>> {
        let entries = self.folder.read_dir(&self.inside).map_err(|error| self.failure("list", &error))?.flatten();
        let name = |entry: cap_std::fs::DirEntry| {
            let slash = if entry.file_type().is_ok_and(|kind| kind.is_dir()) { "/" } else { "" };
            format!("{}{slash}", entry.file_name().to_string_lossy())
        };
        let mut names: Vec<String> = entries.map(name).filter(|name| !name.starts_with('.')).collect();
        names.sort_by_key(|name| name.to_lowercase());
        Ok(names)
    }

    /// Replaces the content whole or not at all.
    pub fn write(&self, bytes: &[u8], permissions: Option<Permissions>) -> Result<()> {
        let draft = self.inside.with_file_name(format!(".ember-{}", ActionId::random()));
        let write = || {
            self.make_parent()?;
            let mut file = self.folder.open_with(&draft, OpenOptions::new().write(true).create_new(true))?;
            if let Some(permissions) = permissions.or_else(|| Some(self.metadata()?.permissions())) {
                file.set_permissions(permissions)?;
            }
            file.write_all(bytes)?;
            file.sync_all()?;
            self.folder.rename(&draft, &self.folder, &self.inside)
        };
        write().map_err(|error| {
            // There may be no draft to remove.
            let _ = self.folder.remove_file(&draft);
            self.failure("write", &error)
        })
    }

    /// Removes the file for good.
    pub fn remove(&self) -> Result<()> {
        self.folder.remove_file(&self.inside).map_err(|error| self.failure("remove", &error))
    }

    /// Moves the file, also to another disk.
    pub fn move_to(&self, other: &Self) -> Result<()> {
        match other.make_parent().and_then(|()| self.folder.rename(&self.inside, &other.folder, &other.inside)) {
            Err(error) if error.kind() == io::ErrorKind::CrossesDevices => {
                other.write(&self.existing()?, self.metadata().map(|metadata| metadata.permissions()))?;
                self.remove()
            }
            moved => moved.map_err(|error| self.failure("move", &error)),
        }
    }

    fn make_parent(&self) -> io::Result<()> {
        self.inside.parent().map_or(Ok(()), |parent| self.folder.create_dir_all(parent))
    }

    fn failure(&self, verb: &str, error: &io::Error) -> Error {
        Error::io(format_args!("{verb} {}", self.path.display()), error)
    }
}

fn outside(path: &Path) -> Error {
    Error::refused(format!(
        "{} leads outside the folders that I may use. You can add a folder in Settings, under Connections.",
        path.display()
    ))
}

//! The data folder: where each thing lives, and the locks that processes hold in it.

use std::fs::{DirBuilder, File, TryLockError};
use std::path::{Path, PathBuf};

use ember_protocol::{Error, Result};

/// The data folder's layout.
#[derive(Debug, Clone, PartialEq)]
pub struct Home(PathBuf);

/// A lock that this process holds until it drops it or dies.
#[derive(Debug)]
pub struct Lock {
    _file: File,
}

/// As one of a child process's streams, a lock is held until that process ends.
impl From<Lock> for std::process::Stdio {
    fn from(lock: Lock) -> Self {
        lock._file.into()
    }
}

impl Home {
    /// The folder at `root`.
    pub fn at(root: impl Into<PathBuf>) -> Self {
        let root = root.into();
        Self(std::path::absolute(&root).unwrap_or(root))
    }

    /// `EMBER_HOME`, or else Ember's folder in the platform's data directory.
    pub fn from_environment() -> Result<Self> {
        let named = std::env::var_os("EMBER_HOME").filter(|path| !path.is_empty()).map(PathBuf::from);
        named
            .or_else(|| Some(directories::BaseDirs::new()?.data_dir().join("ember")))
            .map(Self::at)
            .ok_or_else(|| Error::failed("There is no home folder. Set EMBER_HOME to a folder for Ember's data."))
    }

    /// `EMBER_MODELS`, or else the model folder in the platform's cache directory. All data folders share it.
    pub fn models_from_environment() -> Result<PathBuf> {
        let named = std::env::var_os("EMBER_MODELS").filter(|path| !path.is_empty()).map(PathBuf::from);
        named
            .or_else(|| Some(directories::BaseDirs::new()?.cache_dir().join("ember").join("models")))
            .ok_or_else(|| Error::failed("There is no home folder. Set EMBER_MODELS to a folder for models."))
    }

    /// The folder itself.
    pub fn root(&self) -> &Path {
        &self.0
    }

    /// The database.
    pub fn database(&self) -> PathBuf {
        self.0.join("ember.db")
    }

    /// The settings file.
    pub fn settings(&self) -> PathBuf {
        self.0.join("settings.toml")
    }

    /// The user's agent definitions.
    pub fn agents(&self) -> PathBuf {
        self.0.join("agents")
    }

    /// The Markdown notes.
    pub fn notes(&self) -> PathBuf {
        self.0.join("notes")
    }

    /// The background agents' state files.
    pub fn cognitive(&self) -> PathBuf {
        self.0.join("state").join("cognitive")
    }

    /// What checks have found out about models.
    pub fn abilities(&self) -> PathBuf {
        self.0.join("state").join("abilities")
    }

    /// The file that names the better model that the user was last told of.
    pub fn recommendation(&self) -> PathBuf {
        self.0.join("state").join("recommendation")
    }

    /// Ember's own copies of changed files, for undo.
    pub fn undo(&self) -> PathBuf {
        self.0.join("state").join("undo")
    }

    /// Backups of the database.
    pub fn backups(&self) -> PathBuf {
        self.0.join("backups")
    }

    /// Damaged databases that were set aside.
    pub fn damaged(&self) -> PathBuf {
        self.0.join("damaged")
    }

    /// The logs.
    pub fn logs(&self) -> PathBuf {
        self.0.join("logs")
    }

    /// The lock files.
    pub fn locks(&self) -> PathBuf {
        self.0.join("state").join("locks")
    }

    /// A folder for work in progress, inside the data folder's privacy. It is removed when it is dropped.
    pub fn scratch(&self) -> Result<tempfile::TempDir> {
        let made = std::fs::create_dir_all(self.scratches()).and_then(|()| tempfile::tempdir_in(self.scratches()));
        made.map_err(|error| Error::io("write in the data folder", &error))
    }

    pub(crate) fn scratches(&self) -> PathBuf {
        self.0.join("state").join("scratch")
    }

    /// Makes the folders, readable by their owner alone.
    pub fn create(&self) -> Result<()> {
        let mut builder = DirBuilder::new();
        builder.recursive(true);
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        for folder in [self.agents(), self.notes(), self.cognitive(), self.undo(), self.backups(), self.locks()] {
            builder.create(&folder).map_err(|e| Error::io(format_args!("make {}", folder.display()), &e))?;
        }
        #[cfg(unix)]
        std::fs::set_permissions(&self.0, std::os::unix::fs::PermissionsExt::from_mode(0o700))
            .map_err(|e| Error::io(format_args!("make {} private", self.0.display()), &e))?;
        Ok(())
    }

    /// Removes Ember's own plain files, and no others: the folder may be shared. The database and the locks stay,
    /// because another Ember may have them open.
    pub fn erase_files(&self) -> Result<()> {
        let failed = |error| Error::io(format_args!("erase the files in {}", self.0.display()), &error);
        let folders = [
            self.agents(),
            self.notes(),
            self.cognitive(),
            self.abilities(),
            self.undo(),
            self.backups(),
            self.damaged(),
            self.logs(),
        ];
        for folder in folders.into_iter().filter(|folder| folder.exists()) {
            std::fs::remove_dir_all(folder).map_err(failed)?;
        }
        for file in std::fs::read_dir(&self.0).map_err(failed)?.flatten() {
            let name = file.file_name().to_string_lossy().into_owned();
            let is_imported = name.starts_with("settings (imported") && name.ends_with(").toml");
            if is_imported || name == "settings.toml" || name == "prices.toml" {
                std::fs::remove_file(file.path()).map_err(failed)?;
            }
        }
        self.create()
    }

    /// Takes the named lock, unless it is held.
    pub fn try_lock(&self, name: &str) -> Result<Option<Lock>> {
        let file = self.lock_file(name)?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Lock { _file: file })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(Error::io("lock the data folder", &error)),
        }
    }

    /// Waits for the named lock.
    pub fn lock(&self, name: &str) -> Result<Lock> {
        let file = self.lock_file(name)?;
        file.lock().map_err(|error| Error::io("lock the data folder", &error))?;
        Ok(Lock { _file: file })
    }

    /// Holds the named lock together with any others who share it. [`Home::try_lock`] fails meanwhile.
    pub fn share_lock(&self, name: &str) -> Result<Lock> {
        let file = self.lock_file(name)?;
        file.lock_shared().map_err(|error| Error::io("lock the data folder", &error))?;
        Ok(Lock { _file: file })
    }

    /// The file of the named lock, not yet taken.
    pub fn lock_file(&self, name: &str) -> Result<File> {
        let path = self.locks().join(name);
        File::options().create(true).append(true).open(path).map_err(|e| Error::io("write in the data folder", &e))
    }
}

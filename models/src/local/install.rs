//! Turns a catalog entry into a usable model: download, quantize, check, and only then put in place.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use ember_engine::{Cancel, Engine, Options, Quantization};
use ember_guard::Net;
use ember_protocol::{Error, ModelPhase, Result};
use url::Url;

use super::catalog::{Entry, Form};
use super::download::{fetch, fetched_bytes, save_failed};
use super::machine::size;
use super::pace::Pace;
use super::{blocking, worded};

/// Hears how an installation is going.
pub(super) type Report = Arc<dyn Fn(ModelPhase) + Send + Sync>;

/// The model folder, which several processes may share.
pub(super) struct Shelf {
    pub folder: PathBuf,
    pub net: Net,
    /// The hub's address, as the user gave it.
    pub hub: String,
}

impl Shelf {
    /// The file whose presence means that the model is installed.
    pub fn weights(&self, entry: &Entry) -> PathBuf {
        let name = if entry.form == Form::Safetensors { "model.safetensors" } else { "model.gguf" };
        self.folder.join(&entry.id).join(name)
    }

    /// Where a model's fixed prompts are kept. The user's own files share one folder.
    pub fn prompts(&self, entry: Option<&Entry>) -> PathBuf {
        entry.map_or_else(|| self.folder.clone(), |entry| self.folder.join(&entry.id)).join("prompts")
    }

    pub fn has(&self, entry: &Entry) -> bool {
        self.weights(entry).is_file()
    }

    /// Installs a model. Dropping the future stops the work, and keeps what was downloaded.
    pub async fn install(&self, entry: &Entry, report: Report) -> Result<()> {
        let staging = self.folder.join(&entry.id).join("download");
        let total = entry.download_bytes();
        let fetched = || entry.files.iter().map(|file| fetched_bytes(&staging, file)).sum::<u64>();
        let lock = loop {
            if let Some(lock) = self.try_lock(entry)? {
                break lock;
            }
            // Another process is at it, so this one shows that one's progress.
            report(ModelPhase::Downloading { done: fetched(), total, seconds_left: None });
            tokio::time::sleep(Duration::from_millis(250)).await;
        };
        if self.has(entry) {
            return Ok(());
        }
        std::fs::create_dir_all(&staging).map_err(|error| save_failed(&error))?;
        // Quantizing writes a file of a little over half the original's size, at most.
        let made = if matches!(entry.form, Form::Q4KM | Form::Q8_0) { total / 9 * 5 } else { 0 };
        check_space(&self.folder, total - fetched() + made, fs4::available_space(&staging).unwrap_or(u64::MAX))?;

        let mut pace = Pace::starting_at(fetched());
        report(ModelPhase::Downloading { done: fetched(), total, seconds_left: None });
        let mut before = 0;
        for file in &entry.files {
            let mut progress = |bytes| {
                let done = before + bytes;
                if let Some(seconds_left) = pace.tick(done, total) {
                    report(ModelPhase::Downloading { done, total, seconds_left });
                }
            };
            fetch(&self.net, &self.url(entry, &file.name)?, file, &staging, &mut progress).await?;
            before += file.bytes;
        }

        let (entry, weights) = (entry.clone(), self.weights(entry));
        blocking(move |cancel| {
            let _lock = lock;
            let prepared = prepare(&entry, &staging, &weights, &report, cancel);
            // Files that are verified and still unusable will never be of use.
            if prepared.as_ref().err().is_none_or(|error| error.code == ember_protocol::ErrorCode::Damaged) {
                std::fs::remove_dir_all(&staging).map_err(|error| save_failed(&error))?;
            }
            prepared
        })
        .await
    }

    /// Deletes a model, and any part of its download.
    pub fn remove(&self, entry: &Entry) -> Result<()> {
        let Some(_lock) = self.try_lock(entry)? else {
            return Err(Error::conflict(format!("{} is being downloaded. Cancel that first.", entry.name)));
        };
        match std::fs::remove_dir_all(self.folder.join(&entry.id)) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => {
                Err(Error::not_found(format!("{} isn't installed.", entry.id)))
            }
            removed => removed.map_err(|error| Error::io(format_args!("remove {}", entry.id), &error)),
        }
    }

    fn url(&self, entry: &Entry, file: &str) -> Result<Url> {
        let url = format!("{}/{}/resolve/{}/{file}", self.hub.trim_end_matches('/'), entry.repository, entry.revision);
        url.parse().map_err(|_| Error::bad_input("HF_ENDPOINT is not an address. Write it like https://example.com."))
    }

    fn try_lock(&self, entry: &Entry) -> Result<Option<File>> {
        let failed = |error| Error::io(format_args!("write to {}", self.folder.display()), &error);
        std::fs::create_dir_all(&self.folder).map_err(failed)?;
        let file = File::create(self.folder.join(format!(".{}.lock", entry.id))).map_err(failed)?;
        match file.try_lock() {
            Ok(()) => Ok(Some(file)),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(failed(error)),
        }
    }
}

fn prepare(entry: &Entry, staging: &Path, weights: &Path, report: &Report, cancel: &Cancel) -> Result<()> {
    let total = entry.download_bytes();
    report(ModelPhase::Preparing { done: 0, total, seconds_left: None });
    let quantize = |quantization| {
        let (out, mut pace) = (staging.join("quantized.part"), Pace::starting_at(0));
        let progress = |share: f32| {
            let done = (f64::from(share) * total as f64) as u64;
            if let Some(seconds_left) = pace.tick(done, total) {
                report(ModelPhase::Preparing { done, total, seconds_left });
            }
        };
        ember_engine::quantize(staging, &out, quantization, progress, cancel).map(|()| out)
    };
    let gguf = match entry.form {
        Form::Q4KM => quantize(Quantization::Q4KM),
        Form::Q8_0 => quantize(Quantization::Q8_0),
        Form::Gguf => Ok(staging.join(&entry.files[0].name)),
        Form::Safetensors => {
            let place = |name| std::fs::rename(staging.join(name), weights.with_file_name(name));
            return entry.files.iter().try_for_each(|file| place(&file.name)).map_err(|error| save_failed(&error));
        }
    };
    let check = |gguf: PathBuf| {
        report(ModelPhase::Preparing { done: total, total, seconds_left: None });
        Engine::load(&gguf, Options::default(), cancel)?.self_check(cancel).map(|()| gguf)
    };
    let gguf = gguf.and_then(check).map_err(|error| match error {
        ember_engine::Error::Cancelled | ember_engine::Error::Io { .. } => worded(error),
        _ => Error::damaged(format!("{} was downloaded, but doesn't work here. {}", entry.name, worded(error))),
    })?;
    std::fs::rename(gguf, weights).map_err(|error| save_failed(&error))
}

fn check_space(folder: &Path, needed: u64, free: u64) -> Result<()> {
    if needed <= free {
        return Ok(());
    }
    Err(Error::failed(format!(
        "The disk is too full: this needs {} in {}, and {} is free. Free some space, or name another folder in \
         EMBER_MODELS.",
        size(needed),
        folder.display(),
        size(free)
    )))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_disk_is_named_before_the_download() {
        assert!(check_space(Path::new("/models"), 5, 5).is_ok());
        let error = check_space(Path::new("/models"), 2_500_000_000, 300_000_000).unwrap_err();
        assert!(error.message.starts_with("The disk is too full: this needs 2.5 GB in /models, and 300 MB is free."));
    }
}

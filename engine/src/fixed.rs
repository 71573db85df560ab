//! The key-value cache of fixed prompts, on disk.
//!
//! A prompt's file is named after a hash of the model, the device, the layout and the tokens. It holds the prompt's
//! pages in order, each followed by a checksum that also depends on that hash and on the page's place. So any run of
//! pages can be read and trusted alone, and a file that a crash has cut short is merely damaged.

use std::fs::File;
use std::io::{self, Write};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use xxhash_rust::xxh3::{xxh3_64_with_seed, xxh3_128};

use crate::model::PAGE;
use crate::{Error, Result};

/// Raise it with any change to the bytes of a page, or to the forward pass's results.
const LAYOUT: u32 = 2;
const EXTENSION: &str = "kv";
const UNFINISHED: &str = "part";
/// Enough for the prompts of two versions of a program that share a folder.
pub(crate) const MOST_FILES: usize = 64;
const LONGEST_WRITE: Duration = Duration::from_secs(3600);

/// Where one model on one device keeps its fixed prompts.
pub(crate) struct FixedPrompts {
    pub folder: PathBuf,
    pub fingerprint: u128,
    pub device: &'static str,
    pub bytes_per_token: usize,
}

/// The beginning of a prompt, whose pages are worth a file.
pub(crate) struct FixedPrompt {
    pub tokens: Vec<u32>,
    pub path: PathBuf,
    key: u128,
    page_bytes: usize,
}

/// A fixed prompt's open file.
pub(crate) struct Saved {
    file: File,
    key: u128,
    record: Vec<u8>,
}

impl FixedPrompts {
    pub fn prompt(&self, tokens: Vec<u32>) -> FixedPrompt {
        let maker = format!("{LAYOUT} {PAGE} {} {:032x} ", self.device, self.fingerprint);
        let key = xxh3_128(&[maker.as_bytes(), bytemuck::cast_slice(&tokens)].concat());
        let path = self.folder.join(format!("{key:032x}.{EXTENSION}"));
        FixedPrompt { tokens, path, key, page_bytes: PAGE * self.bytes_per_token }
    }
}

impl FixedPrompt {
    pub fn open(&self) -> Option<Saved> {
        let file = File::open(&self.path).ok()?;
        Some(Saved { file, key: self.key, record: vec![0; self.page_bytes + size_of::<u64>()] })
    }

    /// Whether it has a file, which then counts as used just now.
    pub fn touch(&self) -> bool {
        // A folder that can't be written is never cleaned either.
        File::open(&self.path).map(|file| drop(file.set_modified(SystemTime::now()))).is_ok()
    }

    /// Removes a damaged file, so that it is written anew.
    pub fn discard(&self) -> Result<()> {
        match std::fs::remove_file(&self.path) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(Error::io(&self.path)(error)),
            _ => Ok(()),
        }
    }

    /// Writes the file, and clears old ones away. `export` gives the nth page with only so many tokens in it.
    pub fn save(&self, export: impl Fn(usize, usize) -> Result<Vec<u8>>) -> Result<()> {
        let folder = self.path.parent().unwrap_or(Path::new("."));
        // Not its parents: a model that was removed meanwhile stays removed.
        match std::fs::create_dir(folder) {
            Err(error) if error.kind() != io::ErrorKind::AlreadyExists => return Err(Error::io(folder)(error)),
            _ => {}
        }
        let unfinished = tempfile::NamedTempFile::with_suffix_in(format!(".{UNFINISHED}"), folder);
        let mut file = unfinished.map_err(Error::io(folder))?;
        for (index, tokens) in self.tokens.chunks(PAGE).enumerate() {
            let page = export(index, tokens.len())?;
            let written = file.write_all(&page).and_then(|()| file.write_all(&checksum(&page, self.key, index)));
            written.map_err(Error::io(&self.path))?;
        }
        file.persist(&self.path).map_err(|failure| Error::io(&self.path)(failure.error))?;
        // By this process's clock, as the others' times are: a file server's may differ.
        self.touch();
        clean(folder).map_err(Error::io(folder))
    }
}

impl Saved {
    /// The nth page, unless it is damaged.
    pub fn page(&mut self, index: usize) -> Option<&[u8]> {
        let offset = (index * self.record.len()) as u64;
        self.file.read_exact_at(&mut self.record, offset).ok()?;
        let (page, sum) = self.record.split_last_chunk()?;
        (*sum == checksum(page, self.key, index)).then_some(page)
    }
}

fn checksum(page: &[u8], key: u128, index: usize) -> [u8; 8] {
    xxh3_64_with_seed(page, (key as u64).wrapping_add(index as u64)).to_le_bytes()
}

/// Removes all but the most recently used files, and what a crash left unfinished.
fn clean(folder: &Path) -> io::Result<()> {
    let aged = |entry: std::fs::DirEntry| {
        Some((entry.metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default(), entry.path()))
    };
    let mut files: Vec<_> = folder.read_dir()?.flatten().filter_map(aged).collect();
    files.sort();
    let mut newer = 0;
    for (age, path) in files {
        let is_old = match path.extension().and_then(|extension| extension.to_str()) {
            Some(EXTENSION) => {
                newer += 1;
                newer > MOST_FILES
            }
            Some(UNFINISHED) => age > LONGEST_WRITE,
            _ => false,
        };
        if is_old {
            // Another process may have been first.
            let _ = std::fs::remove_file(path);
        }
    }
    Ok(())
}

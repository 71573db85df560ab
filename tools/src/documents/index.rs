//! Keeps the index of the granted folders current. Only a file whose size or time changed is read again.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::time::Duration;

use ember_guard::credentials::redact;
use ember_protocol::{Error, Result};
use ember_state::State;
use ember_state::documents::IndexedFile;
use tokio_util::sync::CancellationToken;
use walkdir::{DirEntry, WalkDir};

use super::pictures::Tesseract;
use super::{PASSAGE_CHARS, extension, is_packed, is_picture, read};
use crate::local::count;
use crate::rank::blocking;

/// The kinds of plain text that are indexed, beside every packed kind that Ember reads.
const TEXT_KINDS: [&str; 9] = ["csv", "tsv", "html", "htm", "md", "markdown", "txt", "text", "eml"];

/// Part of each stamp. Raising it has every file read again, for when the readers get more out of them.
const READERS: u32 = 2;

/// How often the folders are looked at. A search looks too, so this only spares it the reading.
const TICK: Duration = Duration::from_secs(120);

/// Indexes the folders now, and again as they change, until it is cancelled.
pub async fn keep_current(state: State, cancel: CancellationToken) {
    while !cancel.is_cancelled() {
        let (state, stop) = (state.clone(), cancel.clone());
        if let Err(error) = blocking(move || update(&state, |_| stop.is_cancelled())).await {
            tracing::warn!(code = ?error.code, "the folders couldn't be indexed");
        }
        cancel.run_until_cancelled(tokio::time::sleep(TICK)).await;
    }
}

/// Says what the index holds of a granted folder, after bringing it up to date for a few seconds. It blocks.
pub fn describe(state: &State, folder: &Path) -> Result<String> {
    let failed = |error| Error::io(format_args!("open {}", folder.display()), &error);
    let root = folder.canonicalize().map_err(failed)?;
    root.read_dir().map_err(failed)?;
    if !roots(state).iter().any(|granted| root.starts_with(granted)) {
        return Err(Error::refused(format!(
            "{} isn't a granted folder. Add it in Settings, under Connections.",
            folder.display()
        )));
    }
    let left = update_for(state, Duration::from_secs(10))?;
    let files = state.store.indexed_files()?.into_iter().filter(|file| Path::new(&file.path).starts_with(&root));
    let (read, unread): (Vec<_>, Vec<_>) = files.partition(|file| file.problem.is_none());
    let mut text = format!("I can search {} there.", count(read.len(), "document"));
    if left > 0 {
        text += &format!(" I have {} still to read.", count(left, "file"));
    }
    if !unread.is_empty() {
        let problems: Vec<&str> = unread.iter().filter_map(|file| file.problem.as_deref()).take(3).collect();
        text += &format!(" I couldn't read {}. {}", count(unread.len(), "file"), problems.join(" "));
    }
    Ok(text)
}

/// Updates the index for about this long, and returns how many files are still to be read.
pub(super) fn update_for(state: &State, patience: Duration) -> Result<usize> {
    let start = std::time::Instant::now();
    // A folder of photos takes hours, and few of them show a page.
    update(state, |next| start.elapsed() > if is_picture(next) { patience / 4 } else { patience })
}

fn update(state: &State, should_stop: impl Fn(&Path) -> bool) -> Result<usize> {
    state.follow_grants()?;
    let present = documents(state);
    let mut known = HashMap::new();
    for file in state.store.indexed_files()? {
        // Before any reading, so that nothing stale or no longer granted is ever found.
        if present.get(&file.path).is_none_or(|stamp| *stamp != file.stamp && !file.stamp.is_empty()) {
            state.store.unindex_file(&file.path)?;
        } else {
            known.insert(file.path, file.stamp);
        }
    }
    let mut unread: Vec<_> = present.into_iter().filter(|(path, stamp)| known.get(path) != Some(stamp)).collect();
    unread.sort_by_key(|(path, _)| is_picture(path.as_ref()));
    for (done, (path, stamp)) in unread.iter().enumerate() {
        if should_stop(path.as_ref()) {
            return Ok(unread.len() - done);
        }
        let (passages, problem) = match read(Path::new(path)) {
            Ok(mut document) => {
                for section in &mut document.sections {
                    section.text = redact(&section.text).into_owned();
                }
                (document.passages(PASSAGE_CHARS), None)
            }
            Err(error) => (Vec::new(), Some(error.message)),
        };
        let _writing = state.home.lock("index")?;
        // The grant may have been taken back while the files were being read.
        if roots(state).iter().any(|root| Path::new(path).starts_with(root)) {
            state.store.index_file(&IndexedFile { path: path.clone(), stamp: stamp.clone(), problem }, &passages)?;
        }
    }
    Ok(0)
}

fn roots(state: &State) -> Vec<PathBuf> {
    state.settings.get().folders.iter().filter_map(|folder| folder.canonicalize().ok()).collect()
}

/// The files in the granted folders. Links are not followed, and Ember's own data is left out.
pub(crate) fn granted_files(state: &State) -> impl Iterator<Item = DirEntry> {
    let home = state.home.root().canonicalize().unwrap_or_else(|_| state.home.root().to_owned());
    let is_wanted = move |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_clutter = name.starts_with('.') || name.starts_with("~$") || name == "node_modules";
        !entry.path().starts_with(&home) && (entry.depth() == 0 || !is_clutter)
    };
    let entries = roots(state)
        .into_iter()
        .flat_map(move |root| WalkDir::new(root).into_iter().filter_entry(is_wanted.clone()).flatten());
    entries.filter(|entry| entry.file_type().is_file())
}

/// The documents among them, with their stamps. What may hold a scan is read again once Tesseract is installed.
fn documents(state: &State) -> BTreeMap<String, String> {
    let has_tesseract = Tesseract::find().is_some();
    let is_document = |path: &Path| is_packed(path) || TEXT_KINDS.contains(&extension(path).as_str());
    let stamped = granted_files(state).filter(|entry| is_document(entry.path())).filter_map(|entry| {
        let (path, metadata) = (entry.path(), entry.metadata().ok()?);
        let changed = metadata.modified().ok()?.duration_since(std::time::UNIX_EPOCH).unwrap_or_default();
        let is_recognized = has_tesseract && (is_picture(path) || matches!(extension(path).as_str(), "pdf" | "eml"));
        let stamp = format!("{} {} {READERS} {is_recognized}", metadata.len(), changed.as_nanos());
        Some((path.to_str()?.to_owned(), stamp))
    });
    stamped.collect()
}

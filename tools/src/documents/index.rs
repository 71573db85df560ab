//! Keeps the index of the granted folders current. Only a file whose size or time changed is read again.
//!
//! The work has three stages: a survey notes what is to be read, reading makes a file's words searchable, and
//! embedding its meaning. What is left of each is in the database, so any process can go on with it, or show it.

use std::collections::BTreeMap;
use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use ember_guard::credentials::redact;
use ember_models::Finder;
use ember_protocol::{Error, Result};
use ember_state::State;
use ember_state::documents::IndexedFile;
use walkdir::{DirEntry, WalkDir};

use super::pictures::Tesseract;
use super::tables::is_sheet;
use super::{PASSAGE_CHARS, extension, is_packed, is_picture, read_for_index};
use crate::local::count;
use crate::rank;

/// The kinds of plain text that are indexed, beside every packed kind that Ember reads.
const TEXT_KINDS: [&str; 9] = ["csv", "tsv", "html", "htm", "md", "markdown", "txt", "text", "eml"];

/// Part of each stamp. Raising it has every file read again, for when the readers get more out of them.
const READERS: u32 = 3;

/// So many passages of a file get a vector: some 2,000 pages of prose, and enough of a sheet to tell what it is about.
const MOST_VECTORS: usize = 8_000;
const MOST_VECTORS_OF_A_SHEET: usize = 8;

/// So many passages are embedded between two looks at whether to stop.
const BATCH: u32 = 8;

/// The lock that is held while the background works through the folders.
pub const LOCK: &str = "indexing";

/// The files that wait to be read, each with its stamp.
pub(super) struct Unread(Vec<(String, String)>);

/// Brings the index up to date, for as long as `go_on` says so. That is asked before each file, and with no file before
/// each batch of passages. It blocks.
pub fn update(state: &State, finder: &dyn Finder, mut go_on: impl FnMut(Option<&Path>) -> bool) -> Result<()> {
    let unread = survey(state, Duration::MAX)?.unwrap_or(Unread(Vec::new()));
    unread.read(state, |next| go_on(Some(next)))?;
    embed(state, finder, || go_on(None))
}

/// Updates the index for about this long.
pub(super) fn update_for(state: &State, finder: &dyn Finder, patience: Duration) -> Result<()> {
    let start = Instant::now();
    // A folder of photos takes hours, and few of them show a page.
    update(state, finder, |next| start.elapsed() < if next.is_some_and(is_picture) { patience / 4 } else { patience })
}

/// Says what the index holds of a granted folder, after bringing it up to date for a few seconds. It blocks.
pub fn describe(state: &State, finder: &dyn Finder, folder: &Path) -> Result<String> {
    let failed = |error| Error::io(format_args!("open {}", folder.display()), &error);
    let root = folder.canonicalize().map_err(failed)?;
    root.read_dir().map_err(failed)?;
    if !roots(state).iter().any(|granted| root.starts_with(granted)) {
        return Err(Error::refused(format!(
            "{} isn't a granted folder. Add it in Settings, under Connections.",
            folder.display()
        )));
    }
    update_for(state, finder, Duration::from_secs(10))?;
    let files = state.store.indexed_files()?.into_iter().filter(|file| Path::new(&file.path).starts_with(&root));
    let (waiting, seen): (Vec<_>, Vec<_>) = files.partition(|file| file.stamp.is_empty());
    let problems: Vec<&str> = seen.iter().filter_map(|file| file.problem.as_deref()).collect();
    let mut text = format!("I can search {} there.", count(seen.len() - problems.len(), "document"));
    if !waiting.is_empty() {
        text += &format!(" I have {} still to read.", count(waiting.len(), "file"));
    }
    if !problems.is_empty() {
        let first = problems[..problems.len().min(3)].join(" ");
        text += &format!(" I couldn't read {}. {first}", count(problems.len(), "file"));
    }
    Ok(text)
}

/// Drops what is stale or no longer granted, and notes what is new. It gives up on folders that take too long to list.
pub(super) fn survey(state: &State, patience: Duration) -> Result<Option<Unread>> {
    state.follow_grants()?;
    let (start, has_tesseract) = (Instant::now(), Tesseract::find().is_some());
    let mut present = BTreeMap::new();
    for entry in granted_files(state) {
        if start.elapsed() > patience {
            return Ok(None);
        }
        if is_indexed_kind(entry.path())
            && let (Some(path), Ok(metadata)) = (entry.path().to_str(), entry.metadata())
        {
            present.insert(path.to_owned(), stamp(entry.path(), &metadata, has_tesseract));
        }
    }
    let mut unread = Vec::new();
    for file in state.store.indexed_files()? {
        match present.get(&file.path) {
            Some(stamp) if *stamp == file.stamp => drop(present.remove(&file.path)),
            Some(_) if file.stamp.is_empty() => unread.extend(present.remove_entry(&file.path)),
            _ => state.store.unindex_file(&file.path)?,
        }
    }
    if !present.is_empty() {
        let _writing = state.home.lock("index")?;
        let roots = roots(state);
        state.store.queue_files(&Vec::from_iter(present.keys().filter(|path| lies_in(path, &roots))))?;
    }
    unread.extend(present);
    unread.sort_by_cached_key(|(path, _)| is_picture(path.as_ref()));
    Ok(Some(Unread(unread)))
}

impl Unread {
    pub fn only(mut self, is_wanted: impl Fn(&Path) -> bool) -> Self {
        self.0.retain(|(path, _)| is_wanted(path.as_ref()));
        self
    }

    pub fn read(self, state: &State, mut go_on: impl FnMut(&Path) -> bool) -> Result<()> {
        for (path, stamp) in self.0.into_iter().take_while(|(path, _)| go_on(path.as_ref())) {
            current(state, path, stamp)?;
        }
        Ok(())
    }
}

/// What the index has of a granted file, which is read first if it has changed. A file that no survey has noted is
/// not added: it may be one that the index leaves out.
pub(super) fn entry(state: &State, path: &Path) -> Result<Option<IndexedFile>> {
    let (Some(name), Ok(metadata)) = (path.to_str(), path.metadata()) else { return Ok(None) };
    if state.store.indexed_file(name)?.is_none() {
        return Ok(None);
    }
    current(state, name.to_owned(), stamp(path, &metadata, Tesseract::find().is_some())).map(Some)
}

fn current(state: &State, path: String, stamp: String) -> Result<IndexedFile> {
    // A search and the background may both have it on their lists.
    if let Some(file) = state.store.indexed_file(&path)?.filter(|file| file.stamp == stamp) {
        return Ok(file);
    }
    let mut file = IndexedFile { path, stamp, ..IndexedFile::default() };
    let mut passages = Vec::new();
    match read_for_index(file.path.as_ref()) {
        Ok(mut document) => {
            for section in &mut document.sections {
                section.text = redact(&section.text).into_owned();
            }
            passages = document.passages(PASSAGE_CHARS);
            file.warnings = document.warnings.into_iter().map(|flaw| *flaw.0).collect();
        }
        Err(error) => file.problem = Some(error.to_string()),
    }
    let _writing = state.home.lock("index")?;
    // The grant may have been taken back while the file was being read.
    if lies_in(&file.path, &roots(state)) {
        let to_embed = if is_sheet(file.path.as_ref()) { MOST_VECTORS_OF_A_SHEET } else { MOST_VECTORS };
        state.store.index_file(&file, &passages, to_embed)?;
    }
    Ok(file)
}

/// Gives passages their vectors. With no finder they wait, and are found by their words.
pub(super) fn embed(state: &State, finder: &dyn Finder, mut go_on: impl FnMut() -> bool) -> Result<()> {
    while finder.is_installed() {
        let mut batch = state.store.passages_to_embed(BATCH)?;
        if batch.is_empty() || !go_on() {
            break;
        }
        let vectors = rank::vectors(batch.iter().map(|one| &one.passage), finder)?;
        batch.iter_mut().zip(vectors).for_each(|(one, vector)| one.vector = Some(vector));
        state.store.keep_vectors(&batch)?;
    }
    Ok(())
}

fn roots(state: &State) -> Vec<PathBuf> {
    state.settings.get().folders.iter().filter_map(|folder| folder.canonicalize().ok()).collect()
}

fn lies_in(path: &str, roots: &[PathBuf]) -> bool {
    roots.iter().any(|root| Path::new(path).starts_with(root))
}

/// The files in the granted folders. Links are not followed, and Ember's own data is left out.
pub(crate) fn granted_files(state: &State) -> impl Iterator<Item = DirEntry> {
    let home = state.home.root().canonicalize().unwrap_or_else(|_| state.home.root().to_owned());
    let is_wanted = move |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_clutter = name.starts_with('.') || name.starts_with("~$") || name == "node_modules";
        let is_own = (entry.depth() == 0 || entry.file_type().is_dir()) && entry.path().starts_with(&home);
        !is_own && (entry.depth() == 0 || !is_clutter)
    };
    let entries = roots(state)
        .into_iter()
        .flat_map(move |root| WalkDir::new(root).into_iter().filter_entry(is_wanted.clone()).flatten());
    entries.filter(|entry| entry.file_type().is_file())
}

fn is_indexed_kind(path: &Path) -> bool {
    TEXT_KINDS.contains(&extension(path).as_str()) || is_packed(path)
}

/// What may hold a scan is read again once Tesseract is installed.
fn stamp(path: &Path, metadata: &Metadata, has_tesseract: bool) -> String {
    let changed = metadata.modified().ok().and_then(|time| time.duration_since(std::time::UNIX_EPOCH).ok());
    let is_recognized = has_tesseract && (is_picture(path) || matches!(extension(path).as_str(), "pdf" | "eml"));
    format!("{} {} {READERS} {is_recognized}", metadata.len(), changed.unwrap_or_default().as_nanos())
}

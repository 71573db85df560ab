//! The files that a search looks in, and their passages: from the index where it has them, so that none is parsed twice.

use std::path::{Path, PathBuf};

use ember_language::sentences;
use ember_protocol::{Error, Result};
use ember_state::documents::IndexedFile;

use super::{PASSAGE_CHARS, Search, file_name, index, parse_or_hear, read_or_hear};
use crate::Context;
use crate::files::Place;
use crate::rank::{self, Candidate};

/// The most files that one name stands for.
const MAX_FILES: usize = 10;

/// How many passages of the index are put forward by their words, and as many by their meaning.
const FROM_INDEX: usize = 16;

sentences! {
    pub(super) no_such_file(name) {
        en: "There is no {name} among the attached files or in the granted folders.",
        de: "{name} ist weder unter den angehängten Dateien noch in den freigegebenen Ordnern.",
        fr: "{name} n'est ni parmi les fichiers joints ni dans les dossiers autorisés.",
        es: "{name} no está entre los archivos adjuntos ni en las carpetas autorizadas.",
        it: "{name} non è tra i file allegati né nelle cartelle autorizzate.",
        pt: "{name} não está entre os ficheiros anexados nem nas pastas autorizadas.",
    }
}

/// All passages of some files.
#[derive(Default)]
pub(super) struct Shelf {
    pub candidates: Vec<Candidate>,
    /// What couldn't be read.
    pub notes: Vec<String>,
}

impl Shelf {
    /// Attached or granted files. It fails if none can be read.
    pub fn of(paths: &[PathBuf], cx: &Context) -> Result<Self> {
        let mut shelf = Self::default();
        let failures: Vec<Error> = paths.iter().filter_map(|path| shelf.add(path, cx).err()).collect();
        if let Some(failure) = failures.first().filter(|_| shelf.candidates.is_empty()) {
            return Err(failure.clone());
        }
        shelf.notes.extend(failures.into_iter().map(|error| error.message));
        Ok(shelf)
    }

    fn add(&mut self, path: &Path, cx: &Context) -> Result<()> {
        let read = if cx.attachments.iter().any(|attached| attached == path) {
            read_or_hear(path, &*cx.listener)
        } else {
            let place = Place::granted(&path.to_string_lossy(), &cx.state)?;
            if let Some(file) = index::entry(&cx.state, &place.path)?.filter(|file| file.problem.is_none()) {
                self.candidates.extend(cx.state.store.passages_of(&file.path)?.into_iter().map(Candidate::from));
                self.notes.extend(caveats(&file, cx));
                return Ok(());
            }
            parse_or_hear(&place.path, &place.existing()?, &*cx.listener)
        };
        let document = read.map_err(|why| why.worded(cx.language))?;
        self.candidates.extend(document.passages(PASSAGE_CHARS).into_iter().map(Candidate::from));
        self.notes.extend(document.caveats(cx.language));
        Ok(())
    }
}

/// What couldn't be read of an indexed file.
pub(super) fn caveats(file: &IndexedFile, cx: &Context) -> Vec<String> {
    file.warnings.iter().map(|each| each[cx.language as usize].clone()).collect()
}

/// The passages of the index that come closest to a question, by their words or by their meaning.
pub(super) fn in_index(question: &str, cx: &Context) -> Result<Vec<Candidate>> {
    let mut found = cx.state.store.search_passages(&rank::telling_words(question), FROM_INDEX as u32)?;
    if cx.finder.is_installed() {
        let probe = rank::probe(question, &*cx.finder)?;
        found.extend(cx.state.store.nearest_passages(|vector| probe.likeness(vector).unwrap_or_default(), FROM_INDEX)?);
    }
    Ok(found.into_iter().map(Candidate::from).collect())
}

/// The attached or else the granted files that a search names, as its file or in its words.
pub(super) fn named(Search { query, file, .. }: &Search, cx: &Context) -> Result<Vec<PathBuf>> {
    let among = |paths: Vec<PathBuf>| -> Option<Vec<PathBuf>> {
        let is_named = |path: &&PathBuf| match file.as_str() {
            "" => mentions(query, path) > 0,
            file => path.ends_with(file) || file_name(path).eq_ignore_ascii_case(file),
        };
        let named: Vec<&PathBuf> = paths.iter().filter(is_named).collect();
        // "Old budget.csv" doesn't name budget.csv as well.
        let stands_alone = |path: &&PathBuf| {
            let within_others = named.iter().filter(|other| is_longer_name(other, path));
            !file.is_empty() || mentions(query, path) > within_others.map(|other| mentions(query, other)).sum()
        };
        let named: Vec<PathBuf> = named.iter().copied().filter(stands_alone).take(MAX_FILES).cloned().collect();
        (!named.is_empty()).then_some(named)
    };
    let may_name_one = !file.is_empty() || ember_language::pattern!(r"[\w\pL]\.[A-Za-z]").is_match(query);
    let granted = || index::granted_files(&cx.state).take_while(|_| may_name_one).map(|entry| entry.into_path());
    match among(cx.attachments.clone()).or_else(|| among(granted().collect())) {
        Some(named) => Ok(named),
        None if file.is_empty() => Ok(Vec::new()),
        // A hidden file is in no listing.
        None => match Place::granted(file, &cx.state) {
            Ok(place) if place.metadata().is_some() => Ok(vec![place.path]),
            _ => Err(Error::not_found(no_such_file(cx.language, file))),
        },
    }
}

/// How often the words name the file, ending and all.
fn mentions(text: &str, path: &Path) -> usize {
    let name = rank::words(&file_name(path));
    if name.len() < 2 {
        return 0;
    }
    rank::words(text).windows(name.len()).filter(|words| *words == name).count()
}

/// Whether a file's name is another's with more words before it.
fn is_longer_name(longer: &Path, shorter: &Path) -> bool {
    let (longer, shorter) = (rank::words(&file_name(longer)), rank::words(&file_name(shorter)));
    longer.len() > shorter.len() && longer.ends_with(&shorter)
}

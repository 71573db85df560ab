//! The files that a question may be about, and their tables.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};
use std::time::SystemTime;

use ember_protocol::{Error, Labels, Result};
use parking_lot::Mutex;

use super::outline::Outline;
use super::read::{self, Sheets};
use super::vocabulary::Plain;
use crate::Context;
use crate::documents::search::{self, Search};
use crate::documents::{self, contained, damaged, extension, file_labels, file_name, index, shelf};

/// The kinds of file that hold tables and nothing else.
const SHEETS: [&str; 9] = ["csv", "tsv", "xlsx", "xlsm", "xls", "ods", "json", "jsonl", "ndjson"];

/// The kinds whose text may have tables in it.
const TEXTS: [&str; 6] = ["docx", "odt", "html", "htm", "md", "markdown"];

/// The tables of a file.
#[derive(Debug)]
pub struct Book {
    pub path: PathBuf,
    /// Its size and time when it was read.
    stamp: Option<(u64, SystemTime)>,
    pub(super) sheets: Sheets,
}

impl Book {
    /// Reads a file's tables without writing out their text. Whoever still holds the file shares it. It blocks.
    pub fn open(path: &Path) -> Result<Arc<Self>> {
        static OPEN: Mutex<Vec<Weak<Book>>> = Mutex::new(Vec::new());
        let stamp = path.metadata().ok().and_then(|file| Some((file.len(), file.modified().ok()?)));
        let held = OPEN.lock().iter().filter_map(Weak::upgrade).find(|book| book.path == path && book.stamp == stamp);
        if let Some(book) = held {
            return Ok(book);
        }
        let book = Arc::new(Self { path: path.to_owned(), stamp, sheets: sheets(path)? });
        let mut open = OPEN.lock();
        open.retain(|book| book.strong_count() > 0);
        open.push(Arc::downgrade(&book));
        Ok(book)
    }

    /// Each of its tables that has any data, as it bears on a question.
    pub fn outlines(&self, question: &str) -> Vec<Outline> {
        let tables = self.sheets.tables.iter().enumerate().filter(|(_, table)| table.rows().len() > 0);
        tables.map(|(position, table)| Outline::of(table, position, question)).collect()
    }

    pub fn name(&self) -> String {
        file_name(&self.path)
    }

    /// The labels of anything that derives from it.
    pub fn labels(&self) -> Labels {
        file_labels(&self.name())
    }
}

fn sheets(path: &Path) -> Result<Sheets> {
    let (name, extension) = (file_name(path), extension(path));
    if TEXTS.contains(&extension.as_str()) {
        let document = documents::read(path)?;
        return Ok(Sheets { tables: document.tables, warnings: document.warnings });
    }
    if !is_sheet(path) {
        return Ok(Sheets::default());
    }
    let bytes = documents::bytes_of(path)?;
    let sheets = contained(|| read::read(&name, &extension, &bytes)).ok_or_else(|| damaged(&name))?;
    Ok(sheets?.unwrap_or_default())
}

/// Whether a file is of a kind that holds tables and nothing else.
pub fn is_sheet(path: &Path) -> bool {
    SHEETS.contains(&extension(path).as_str())
}

/// The files that a search names, among the attached and the granted ones, or else all that are attached. It blocks.
pub fn meant(asked: &Search, cx: &Context) -> Vec<PathBuf> {
    let words = Plain::of(&asked.query);
    let named = |mut paths: Vec<PathBuf>| {
        let name = |path: &Path| Plain::of(&file_name(path));
        paths.retain(|path| match asked.file.as_str() {
            "" => path.extension().is_some() && words.contains(&name(path)),
            file => path.ends_with(file) || file_name(path).eq_ignore_ascii_case(file),
        });
        // "Old budget.csv" doesn't name budget.csv as well.
        let names: Vec<Plain> = paths.iter().map(|path| name(path)).collect();
        paths.retain(|path| !names.iter().any(|other| *other != name(path) && other.contains(&name(path))));
        (!paths.is_empty()).then_some(paths)
    };
    let may_name_one = !asked.file.is_empty() || words.words().any(|word| SHEETS.contains(&word));
    let granted =
        || index::granted_files(&cx.state).take_while(|_| may_name_one).map(|entry| entry.into_path()).collect();
    let found = named(cx.attachments.clone()).or_else(|| named(granted()));
    found.unwrap_or_else(|| if asked.file.is_empty() { cx.attachments.clone() } else { Vec::new() })
}

/// The sheet in the granted folders that holds the best passage for a question, if a sheet does. It blocks.
pub fn found_by_search(asked: &Search, cx: &Context) -> Option<PathBuf> {
    index::granted_files(&cx.state).find(|entry| is_sheet(entry.path()))?;
    let best = search::search(asked, cx).ok()?.passages.into_iter().next()?;
    Some(PathBuf::from(best.source.location)).filter(|path| is_sheet(path))
}

/// The attached or granted file that a search names.
pub(super) fn permitted(asked: &Search, cx: &Context) -> Result<PathBuf> {
    let missing = || shelf::no_such_file(cx.language, &asked.file);
    meant(asked, cx).into_iter().next().ok_or_else(|| Error::not_found(missing()))
}

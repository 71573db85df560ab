//! Documents: their text by page or section, their tables, and the index of the granted folders.

mod figures;
mod html;
pub mod index;
mod markdown;
mod numbers;
mod office;
mod pdf;
mod search;
mod table;
#[cfg(test)]
mod tests;

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use ember_protocol::{Error, Labels, Passage, Result, Source};
use ember_state::files::decode;

use crate::Tool;
pub use search::{Search, is_pointed, require_some};
use table::Table;

/// The most that a file, or the archive inside it, may hold.
const MAX_BYTES: u64 = 200_000_000;

/// The length of a passage that is searched for: a paragraph or two.
pub(crate) const PASSAGE_CHARS: usize = 600;

/// The documents tool.
pub(crate) fn tools() -> Vec<Arc<dyn Tool>> {
    vec![Arc::new(search::SearchTool)]
}

/// The text that Ember gets from a file or a page.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Document {
    /// The file's name, or the page's title.
    pub name: String,
    /// Its path or address.
    pub location: String,
    pub sections: Vec<Section>,
    /// What could not be read, in whole sentences.
    pub warnings: Vec<String>,
    tables: Vec<Table>,
}

/// A page, a section under a heading, or a run of rows.
#[derive(Debug, Clone, PartialEq)]
pub struct Section {
    /// How a citation names it, such as "page 40".
    pub place: Option<String>,
    pub text: String,
}

/// Reads a PDF, DOCX, XLSX, CSV, HTML, Markdown or text file. It blocks.
pub fn read(path: &Path) -> Result<Document> {
    let failed = |error| Error::io(format_args!("read {}", path.display()), &error);
    let metadata = std::fs::metadata(path).map_err(failed)?;
    if !metadata.is_file() {
        let kind = if metadata.is_dir() { "a folder" } else { "not a regular file" };
        return Err(Error::bad_input(format!("{} is {kind}. Name a document instead.", path.display())));
    }
    if metadata.len() > MAX_BYTES {
        return Err(too_large(&file_name(path)));
    }
    let mut bytes = Vec::new();
    std::fs::File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes)).map_err(failed)?;
    parse(&std::path::absolute(path).map_err(failed)?, &bytes)
}

/// Like [`read`], for a file whose content is already at hand.
pub fn parse(path: &Path, bytes: &[u8]) -> Result<Document> {
    let name = file_name(path);
    if bytes.len() as u64 > MAX_BYTES {
        return Err(too_large(&name));
    }
    let content = contained(|| content(&name, &extension(path), bytes)).unwrap_or_else(|| Err(damaged(&name)))?;
    if content.sections.is_empty() {
        return Err(Error::bad_input(format!("{name} holds no text.")));
    }
    Ok(Document { name, location: path.display().to_string(), ..content })
}

/// The readable part of a web page, without its menus and advertisements.
pub(crate) fn page(address: &str, bytes: &[u8]) -> Document {
    let html = decode(bytes);
    let (title, text) = contained(|| html::article(&html)).unwrap_or_default();
    let name = if title.is_empty() { address.to_owned() } else { title };
    Document { name, location: address.to_owned(), ..markdown::read(&text) }
}

/// The text of an HTML fragment.
pub(crate) fn html_text(html: &str) -> String {
    html::to_markdown(html).trim().to_owned()
}

/// The content decides where it can, since files are often misnamed.
fn content(name: &str, extension: &str, bytes: &[u8]) -> Result<Document> {
    let head = &bytes[..bytes.len().min(1024)];
    if head.starts_with(b"%PDF-") || (extension == "pdf" && head.windows(5).any(|mark| mark == b"%PDF-")) {
        return pdf::read(name, bytes);
    }
    if head.starts_with(b"PK\x03\x04") {
        return office::read(name, bytes);
    }
    if head.starts_with(b"\xd0\xcf\x11\xe0") {
        return Err(Error::bad_input(match extension {
            "docx" | "xlsx" | "xlsm" => format!("{name} is encrypted. Save a copy without the password, and use that."),
            _ => format!("{name} is in an old Office format. Save it as DOCX, XLSX or PDF, and use that."),
        }));
    }
    if matches!(extension, "pdf" | "docx" | "xlsx" | "xlsm") {
        return Err(damaged(name));
    }
    let text = decode(bytes);
    let text = text.trim_end_matches(['\0', '\u{1a}']);
    let controls = text.chars().take(4096).filter(|&c| c.is_control() && !c.is_whitespace() && c != '\u{1b}').count();
    if controls * 20 > text.len().min(4096) || text.starts_with("{\\rtf") {
        return Err(unsupported(name));
    }
    // Logs and saved terminal output hold colour codes, and now and then a stray NUL.
    let text = &*ember_language::pattern!(r"\x00|\x1b\[[0-9;]*m").replace_all(text, "");
    let start = text.trim_start().chars().take(14).collect::<String>().to_lowercase();
    Ok(match extension {
        "csv" | "tsv" => Document::of_tables(vec![Table::from_delimited(name, text)?]),
        "html" | "htm" | "xhtml" => markdown::read(&html::to_markdown(text)),
        "md" | "markdown" => markdown::read(text),
        _ if start.starts_with("<!doctype html") || start.starts_with("<html") => {
            markdown::read(&html::to_markdown(text))
        }
        _ => Document::of_text(text),
    })
}

impl Document {
    /// Text with no structure.
    pub(crate) fn of_text(text: &str) -> Self {
        let text = text.trim_end().trim_start_matches('\n');
        let section = (!text.is_empty()).then(|| Section { place: None, text: text.to_owned() });
        Self { sections: section.into_iter().collect(), ..Self::default() }
    }

    fn of_tables(tables: Vec<Table>) -> Self {
        Self { sections: tables.iter().flat_map(Table::sections).collect(), tables, ..Self::default() }
    }

    /// All its text, with each place in square brackets above what it holds.
    pub fn text(&self) -> String {
        let sections = self.sections.iter().map(|Section { place, text }| match place {
            Some(place) if !text.starts_with('#') => format!("[{place}]\n{text}"),
            _ => text.clone(),
        });
        sections.collect::<Vec<_>>().join("\n\n")
    }

    /// The labels of anything that derives from this file.
    pub fn labels(&self) -> Labels {
        file_labels(&self.name)
    }

    /// All its text in order, in pieces of at most `max_chars` that never cross a page or section.
    pub fn passages(&self, max_chars: usize) -> Vec<Passage> {
        let pieces = self.sections.iter().flat_map(|section| {
            split(&section.text, max_chars).map(|text| passage(&self.name, &self.location, section.place.clone(), text))
        });
        pieces.collect()
    }
}

pub(crate) fn passage(title: &str, location: &str, place: Option<String>, text: &str) -> Passage {
    let source = Source { title: title.into(), location: location.into(), place, excerpt: text.into() };
    Passage { source, text: text.into() }
}

/// Cuts at the end of a paragraph where it can, and else of a sentence, a line or a word.
pub(crate) fn split(text: &str, max_chars: usize) -> impl Iterator<Item = &str> {
    let mut rest = text.trim();
    std::iter::from_fn(move || {
        let end = rest.char_indices().nth(max_chars.max(1)).map_or(rest.len(), |(limit, _)| {
            let cut = |mark: &str| rest[..limit].rfind(mark).filter(|&at| at > limit / 3).map(|at| at + mark.len());
            ["\n\n", ".\n", ". ", "。", "\n", " "].into_iter().find_map(cut).unwrap_or(limit)
        });
        let (piece, after) = rest.split_at(end);
        rest = after.trim_start();
        (!piece.is_empty()).then(|| piece.trim_end())
    })
}

fn file_labels(name: &str) -> Labels {
    Labels::untrusted(format!("the file {name}")).with(&Labels::private())
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn too_large(name: &str) -> Error {
    Error::bad_input(format!("{name} holds more than the limit of 200 MB. Split it, and use the part that matters."))
}

fn damaged(name: &str) -> Error {
    Error::bad_input(format!("{name} is damaged or incomplete. Save or download it again."))
}

fn unsupported(name: &str) -> Error {
    Error::bad_input(format!("{name} isn't a kind of file that I read: PDF, DOCX, XLSX, CSV, HTML, Markdown or text."))
}

/// Runs a parser that panics on some files, and keeps its panic off the user's terminal.
fn contained<T>(parser: impl FnOnce() -> T) -> Option<T> {
    thread_local!(static PARSING: std::cell::Cell<bool> = const { std::cell::Cell::new(false) });
    static HOOK: std::sync::Once = std::sync::Once::new();
    HOOK.call_once(|| {
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            if !PARSING.get() {
                report(panic);
            }
        }));
    });
    let outer = PARSING.replace(true);
    let parsed = std::panic::catch_unwind(std::panic::AssertUnwindSafe(parser));
    PARSING.set(outer);
    parsed.ok()
}

//! Documents: their text by page or section, their tables, and the index of the granted folders.

mod archive;
mod flaws;
#[cfg(test)]
mod format_tests;
mod html;
pub mod index;
pub(crate) mod mail;
mod markdown;
mod pdf;
mod pictures;
mod plain;
mod prose;
mod recent;
mod recording;
mod search;
mod sentences;
mod shelf;
pub mod tables;
#[cfg(test)]
mod tests;
pub mod values;
mod word;

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use anydoc::Format;
use ember_models::{Listener, is_recording};
use ember_protocol::{Error, Labels, Language, Passage, Source};
use ember_state::files::decode;

use crate::Tool;
pub use flaws::{Flaw, Unreadable};
use flaws::{Result, damaged, encrypted, too_large, unsupported};
use pictures::Tesseract;
pub use search::{Search, Wanted, may_answer, require_some};
pub use sentences::sentences;
use tables::{Sheets, Table};

/// The most that a file, or the archive inside it, may hold.
const MAX_BYTES: u64 = 200_000_000;

/// How the two kinds of container start.
const ZIP: &[u8] = b"PK\x03\x04";
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";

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
    /// What could not be read.
    pub warnings: Vec<Flaw>,
    tables: Vec<Table>,
}

/// A page, a section under a heading, or a run of rows.
#[derive(Debug, Clone, PartialEq)]
pub struct Section {
    /// How a citation names it, such as "page 40".
    pub place: Option<String>,
    pub text: String,
}

/// Reads a document, a table, a mail or a picture of a page. It blocks.
pub fn read(path: &Path) -> Result<Document> {
    let bytes = bytes_of(path)?;
    let path = std::path::absolute(path).map_err(|error| Error::io(format_args!("read {}", path.display()), &error))?;
    parse(&path, &bytes)
}

/// Like [`read`], for a file that may also be a recording.
pub fn read_or_hear(path: &Path, listener: &dyn Listener) -> Result<Document> {
    if is_recording(path) { recording::read(path, &bytes_of(path)?, listener) } else { read(path) }
}

/// Like [`parse`], for a file that may also be a recording.
pub(crate) fn parse_or_hear(path: &Path, bytes: &[u8], listener: &dyn Listener) -> Result<Document> {
    if is_recording(path) { recording::read(path, bytes, listener) } else { parse(path, bytes) }
}

/// The index keeps what it reads, so that doesn't push a conversation's files out of [`recent`].
fn read_for_index(path: &Path) -> Result<Document> {
    let document = Reading::new().anew(&file_name(path), &bytes_of(path)?)?;
    Ok(Document { location: path.display().to_string(), ..document })
}

fn bytes_of(path: &Path) -> Result<Vec<u8>> {
    let failed = |error| Error::io(format_args!("read {}", path.display()), &error);
    let metadata = std::fs::metadata(path).map_err(failed)?;
    if !metadata.is_file() {
        let kind = if metadata.is_dir() { "a folder" } else { "not a regular file" };
        return Err(Error::bad_input(format!("{} is {kind}. Name a document instead.", path.display())).into());
    }
    if metadata.len() > MAX_BYTES {
        return Err(too_large(&file_name(path)));
    }
    let mut bytes = Vec::new();
    std::fs::File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes)).map_err(failed)?;
    Ok(bytes)
}

/// Like [`read`], for a file whose content is already at hand.
pub fn parse(path: &Path, bytes: &[u8]) -> Result<Document> {
    Ok(Document { location: path.display().to_string(), ..Reading::new().file(&file_name(path), bytes)? })
}

/// The text of a mail's attachments, with a warning for each that can't be read. It blocks.
pub(crate) fn attached(attachments: &[mail::Attachment]) -> Document {
    mail::contents(attachments, &Reading::new())
}

/// Whether bytes are text of some kind, and not a PDF or anything binary.
pub(crate) fn is_text(bytes: &[u8]) -> bool {
    !bytes.starts_with(b"%PDF-") && plain::is_text(&decode(bytes))
}

/// Whether a file of this name must hold something other than plain text.
pub(crate) fn is_packed(path: &Path) -> bool {
    let extension = extension(path);
    // A .pot file is more often gettext's than PowerPoint's.
    (Format::from_extension(&extension).is_some() && !matches!(extension.as_str(), "csv" | "pot")) || is_picture(path)
}

fn is_picture(path: &Path) -> bool {
    pictures::EXTENSIONS.contains(&extension(path).as_str())
}

/// The readable part of a web page, without its menus and advertisements.
pub(crate) fn page(address: &str, bytes: &[u8]) -> Document {
    let html = decode(bytes);
    let (title, text) = contained(|| html::article(&html)).unwrap_or_default();
    let name = if title.is_empty() { address.to_owned() } else { title };
    Document { name, location: address.to_owned(), ..markdown::read(&text) }
}

/// The text of an HTML fragment.
fn html_text(html: &str) -> String {
    html::to_markdown(html).trim().to_owned()
}

/// The conditions under which a file is read.
#[derive(Clone)]
struct Reading {
    tesseract: Option<Tesseract>,
    /// How many mails the file is inside.
    depth: usize,
}

impl Reading {
    fn new() -> Self {
        Self { tesseract: Tesseract::find(), depth: 0 }
    }

    fn file(&self, name: &str, bytes: &[u8]) -> Result<Document> {
        recent::or_read(name, bytes, self, || self.anew(name, bytes))
    }

    fn anew(&self, name: &str, bytes: &[u8]) -> Result<Document> {
        if bytes.len() as u64 > MAX_BYTES {
            return Err(too_large(name));
        }
        let content = contained(|| self.content(name, bytes)).unwrap_or_else(|| Err(damaged(name)))?;
        if content.sections.is_empty() {
            return Err(Unreadable::because(|language| flaws::holds_no_text(language, name)));
        }
        Ok(Document { name: name.to_owned(), ..content })
    }

    /// The content decides where it can, since files are often misnamed.
    fn content(&self, name: &str, bytes: &[u8]) -> Result<Document> {
        let extension = extension(name.as_ref());
        let head = &bytes[..bytes.len().min(1024)];
        if head.starts_with(b"%PDF-") || (extension == "pdf" && head.windows(5).any(|mark| mark == b"%PDF-")) {
            return pdf::read(name, bytes, self.tesseract.as_ref());
        }
        if let Some(sheets) = tables::read(name, &extension, bytes)? {
            return Ok(Document::of_sheets(sheets));
        }
        if head.starts_with(ZIP) || head.starts_with(COMPOUND_FILE) {
            return container(name, &extension, bytes);
        }
        if extension == "eml" {
            return mail::read(name, bytes, self);
        }
        match (plain::text(bytes), imagesize::image_type(bytes)) {
            (Some(text), _) if mail::is_mail(&text) => mail::read(name, bytes, self),
            (Some(text), _) if text.trim_start().starts_with("{\\rtf") => prose::rich_text(name, bytes, &text),
            (Some(text), _) => textual(name, &extension, &text),
            (None, Ok(kind)) => pictures::read(name, bytes, kind, self.tesseract.as_ref()),
            // Word keeps the pictures of an RTF file as bytes in it.
            (None, _) if head.starts_with(b"{\\rtf") => prose::read(name, bytes, Format::Rtf),
            (None, _) if is_packed(name.as_ref()) => Err(damaged(name)),
            (None, _) => Err(unsupported(name)),
        }
    }
}

/// A file that holds other files, as those of office programs do.
fn container(name: &str, extension: &str, bytes: &[u8]) -> Result<Document> {
    let is_zip = bytes.starts_with(ZIP);
    if is_zip {
        archive::check_size(name, bytes)?;
    }
    match (Format::from_bytes(bytes), extension) {
        (Some(Format::Excel | Format::Ods), _) => Err(unsupported(name)),
        (Some(Format::Docx), _) => word::read(name, bytes),
        (Some(format), _) => prose::read(name, bytes, format),
        // A password turns the archive into a compound file.
        (None, "docx" | "docm" | "xlsx" | "xlsm" | "pptx" | "ppsx") if !is_zip => Err(encrypted(name)),
        (None, "msg") => Err(Unreadable::because(|language| flaws::is_outlooks(language, name))),
        (None, _) if is_packed(name.as_ref()) => Err(damaged(name)),
        (None, _) => Err(unsupported(name)),
    }
}

fn textual(name: &str, extension: &str, text: &str) -> Result<Document> {
    let start = text.trim_start().chars().take(14).collect::<String>().to_lowercase();
    let is_html = start.starts_with("<!doctype html") || start.starts_with("<html");
    Ok(match extension {
        "html" | "htm" | "xhtml" => markdown::read(&html::to_markdown(text)),
        "md" | "markdown" => markdown::read(text),
        // Office programs open any text under these names, and websites export it so.
        _ if is_packed(name.as_ref()) && !matches!(extension, "doc" | "rtf" | "xls") => return Err(damaged(name)),
        _ if is_html => markdown::read(&html::to_markdown(text)),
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

    fn of_sheets(Sheets { tables, warnings }: Sheets) -> Self {
        Self { sections: tables.iter().flat_map(Table::sections).collect(), tables, warnings, ..Self::default() }
    }

    /// All its text, with each place in square brackets above what it holds.
    pub fn text(&self) -> String {
        let sections = self.sections.iter().map(|Section { place, text }| match place {
            Some(place) if !text.starts_with('#') => format!("[{place}]\n{text}"),
            _ => text.clone(),
        });
        sections.collect::<Vec<_>>().join("\n\n")
    }

    /// What could not be read, in a language.
    pub fn caveats(&self, language: Language) -> Vec<String> {
        self.warnings.iter().map(|flaw| flaw.worded(language)).collect()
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
            let cut = |mark: &str| {
                let mut places = rest[..limit].rmatch_indices(mark).map(|(at, _)| at).take_while(|&at| at > limit / 3);
                places.find(|&at| mark != ". " || sentences::ends_sentence(&rest[..at])).map(|at| at + mark.len())
            };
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

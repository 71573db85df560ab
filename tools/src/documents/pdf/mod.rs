//! PDF, a page at a time, so that one bad page costs only itself.

mod drawing;
mod fields;
mod layout;
mod lines;
mod scan;
mod streams;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use ember_protocol::{Error, Result};
use hayro_interpret::InterpreterCache;
use hayro_interpret::hayro_syntax::page::Page;
use hayro_interpret::hayro_syntax::{LoadPdfError, Pdf};

use super::pictures::{self, Tesseract};
use super::{Document, Section, contained, damaged, encrypted, too_large};
use drawing::Drawing;

/// A page takes Tesseract a few seconds.
const MAX_SCANNED_PAGES: usize = 100;

/// Why a page, or a part of it, gave no text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Gap {
    NeedsTesseract,
    Damaged,
    UnknownFont,
    RecognitionFailed,
    TooManyScans,
    Wordless,
}

impl Gap {
    fn cause(self) -> String {
        match self {
            Self::NeedsTesseract => format!("it is a scan or a picture. {}", pictures::HOW_TO_INSTALL),
            Self::Damaged => "it is damaged.".into(),
            Self::UnknownFont => "it is in a font that I can't decode.".into(),
            Self::RecognitionFailed => "it is a scan or a picture, and Tesseract failed on it.".into(),
            Self::TooManyScans => format!("I read at most {MAX_SCANNED_PAGES} scanned pages of a file."),
            Self::Wordless => "it is blank, or a picture with no text that I can make out.".into(),
        }
    }
}

pub(super) fn read(name: &str, bytes: &[u8], tesseract: Option<&Tesseract>) -> Result<Document> {
    let pdf = open(name, bytes)?;
    let mut reader = Reader { cache: InterpreterCache::new(), tesseract, scans: 0, recognized: Vec::new() };
    let mut document = Document::default();
    let mut gaps: BTreeMap<Gap, Vec<usize>> = BTreeMap::new();
    for (page, number) in pdf.pages().iter().zip(1..) {
        let (text, gap) = contained(|| reader.page(page, number)).unwrap_or((String::new(), Some(Gap::Damaged)));
        if !text.is_empty() {
            document.sections.push(Section { place: Some(format!("page {number}")), text });
        }
        if let Some(gap) = gap {
            gaps.entry(gap).or_default().push(number);
        }
    }
    if document.sections.is_empty() {
        return Err(match gaps.keys().next() {
            None | Some(Gap::Damaged) => damaged(name),
            Some(gap) => Error::bad_input(format!("{name} has no text that I can read: {}", gap.cause())),
        });
    }
    if !reader.recognized.is_empty() {
        document.warnings.push(pictures::may_be_misread(&format!("{} of {name}", listed(&reader.recognized))));
    }
    for (gap, pages) in gaps {
        document.warnings.push(format!("I couldn't read {} of {name}: {}", listed(&pages), gap.cause()));
    }
    Ok(document)
}

fn open(name: &str, bytes: &[u8]) -> Result<Pdf> {
    if streams::unpack_too_far(streams::unparsed(bytes)) {
        return Err(too_large(name));
    }
    let pdf = Pdf::new(bytes.to_vec()).map_err(|error| match error {
        LoadPdfError::Decryption(_) => encrypted(name),
        LoadPdfError::Invalid => damaged(name),
    })?;
    if bytes.windows(8).any(|mark| mark == b"/Encrypt") && streams::unpack_too_far(streams::decrypted(&pdf)) {
        return Err(too_large(name));
    }
    Ok(pdf)
}

struct Reader<'a, 't> {
    cache: InterpreterCache<'a>,
    tesseract: Option<&'t Tesseract>,
    /// How many pages went to Tesseract.
    scans: usize,
    /// The pages in which it found text.
    recognized: Vec<usize>,
}

impl<'a> Reader<'a, '_> {
    fn page(&mut self, page: &Page<'a>, number: usize) -> (String, Option<Gap>) {
        let drawing = Drawing::of(page, &self.cache, None);
        if drawing.is_broken {
            return (String::new(), Some(Gap::Damaged));
        }
        if drawing.is_undecodable() {
            return (String::new(), Some(Gap::UnknownFont));
        }
        let is_scan = drawing.is_scan();
        let density = drawing.density;
        let typed = layout::text(lines::of(drawing.glyphs), fields::of(page));
        if !is_scan {
            let gap = typed.is_empty().then_some(Gap::Wordless);
            return (typed, gap);
        }
        match self.recognize(page, density) {
            Ok(seen) if seen.is_empty() && typed.is_empty() => (typed, Some(Gap::Wordless)),
            Ok(seen) if seen.is_empty() => (typed, None),
            Ok(seen) => {
                self.recognized.push(number);
                (format!("{seen}\n\n{typed}").trim_end().to_owned(), None)
            }
            Err(gap) => (typed, Some(gap)),
        }
    }

    fn recognize(&mut self, page: &Page<'a>, density: f64) -> std::result::Result<String, Gap> {
        let tesseract = self.tesseract.ok_or(Gap::NeedsTesseract)?;
        if self.scans == MAX_SCANNED_PAGES {
            return Err(Gap::TooManyScans);
        }
        self.scans += 1;
        let mut canvas = scan::Canvas::new(page, density);
        Drawing::of(page, &self.cache, Some(&mut canvas));
        Ok(tesseract.pages(&canvas.into_pgm()).ok_or(Gap::RecognitionFailed)?.concat())
    }
}

/// A string of the file's structure, which is Unicode after a byte-order mark and PDFDocEncoding without.
fn text_string(bytes: &[u8]) -> String {
    const FROM_0X80: &str = "•†‡…—–ƒ⁄‹›−‰„“”‘’‚™ﬁﬂŁŒŠŸŽıłœšž\u{fffd}€";
    if let Some((encoding, _)) = encoding_rs::Encoding::for_bom(bytes) {
        return encoding.decode(bytes).0.into_owned();
    }
    let special = |byte: u8| FROM_0X80.chars().nth(usize::from(byte.checked_sub(0x80)?));
    bytes.iter().map(|&byte| special(byte).unwrap_or(char::from(byte))).collect()
}

fn listed(pages: &[usize]) -> String {
    let first = pages.iter().take(8).map(usize::to_string).collect::<Vec<_>>().join(", ");
    match pages.len() {
        1 => format!("page {first}"),
        2..=8 => format!("pages {first}"),
        count => format!("pages {first} and {} more", count - 8),
    }
}

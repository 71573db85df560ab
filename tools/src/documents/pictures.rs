//! Scans and photos of pages, read by the Tesseract program where it is installed.

use std::io::{Read, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;

use ember_protocol::{Error, Result};
use imagesize::ImageType;

use super::plain::unhyphenated;
use super::{Document, Section, damaged};

pub(super) const EXTENSIONS: [&str; 9] = ["png", "jpg", "jpeg", "tif", "tiff", "webp", "bmp", "gif", "heic"];

/// More than a camera gives, or a scanner at 600 dots an inch.
pub(super) const MAX_PIXELS: usize = 120_000_000;

pub(super) const HOW_TO_INSTALL: &str = if cfg!(target_os = "macos") {
    "To have pictures read, install Tesseract: `brew install tesseract`."
} else {
    "To have pictures read, install Tesseract: `sudo apt install tesseract-ocr`."
};

/// Tesseract's names for Ember's languages. Each further one would slow it down.
const LANGUAGES: [&str; 6] = ["eng", "deu", "fra", "spa", "ita", "por"];

const TIMEOUT: Duration = Duration::from_secs(180);

/// Out of 100. Tesseract sees letters in leaves and gravel too, and is less sure of those lines.
const MIN_CONFIDENCE: f32 = 50.0;

pub(super) fn read(name: &str, bytes: &[u8], kind: ImageType, tesseract: Option<&Tesseract>) -> Result<Document> {
    let refused = |why: &str| Error::bad_input(format!("{name} is a picture{why}"));
    if matches!(kind, ImageType::Heif(_)) {
        return Err(refused(" in a format that I can't open. Save it as JPEG or PNG, and use that."));
    }
    let size = imagesize::blob_size(bytes).map_err(|_| damaged(name))?;
    if size.width.saturating_mul(size.height) > MAX_PIXELS {
        return Err(refused(" of over 120 megapixels. Save a smaller copy, and use that."));
    }
    let tesseract = tesseract.ok_or_else(|| refused(&format!(". {HOW_TO_INSTALL}")))?;
    let pages = tesseract.pages(bytes).ok_or_else(|| refused(" that Tesseract failed on. It may be damaged."))?;
    let is_paged = pages.len() > 1;
    let filled = pages.into_iter().zip(1..).filter(|(text, _)| !text.is_empty());
    let sections: Vec<Section> =
        filled.map(|(text, number)| Section { place: is_paged.then(|| format!("page {number}")), text }).collect();
    if sections.is_empty() {
        return Err(refused(" with no text that I can make out."));
    }
    Ok(Document { sections, warnings: vec![may_be_misread(name)], ..Document::default() })
}

pub(super) fn may_be_misread(what: &str) -> String {
    format!("I read {what} by text recognition, which can get letters and figures wrong.")
}

/// The installed program.
#[derive(Clone)]
pub(super) struct Tesseract(PathBuf);

impl Tesseract {
    pub fn find() -> Option<Self> {
        crate::programs::find("tesseract").map(Self)
    }

    /// The text of each page of a picture. The bytes must be a picture's: Tesseract takes others for a list of files.
    pub fn pages(&self, picture: &[u8]) -> Option<Vec<String>> {
        // Mode 1 first finds out which way is up.
        let arguments = ["stdin", "stdout", "-l", &self.languages()?, "--psm", "1", "-c", "tessedit_create_tsv=1"];
        Some(pages(&self.run(&arguments, picture)?))
    }

    /// Those of Ember's languages that are installed, or else whichever is.
    fn languages(&self) -> Option<String> {
        let listing = self.run(&["--list-langs"], &[])?;
        let installed: Vec<&str> = listing.lines().skip(1).filter(|&language| language != "osd").collect();
        let own: Vec<&str> = LANGUAGES.into_iter().filter(|language| installed.contains(language)).collect();
        Some(if own.is_empty() { (*installed.first()?).to_owned() } else { own.join("+") })
    }

    /// What it prints, if it ends well and in time.
    fn run(&self, arguments: &[&str], input: &[u8]) -> Option<String> {
        let mut command = Command::new(&self.0);
        // Its threads gain little, and would take the cores from the model.
        command.args(arguments).env("OMP_THREAD_LIMIT", "1");
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().ok()?;
        let (stdin, stdout) = (child.stdin.take(), child.stdout.take());
        let (sender, printed) = std::sync::mpsc::channel();
        std::thread::scope(|scope| {
            scope.spawn(move || stdin?.write_all(input).ok());
            scope.spawn(move || {
                let mut text = String::new();
                stdout?.read_to_string(&mut text).ok()?;
                sender.send(text).ok()
            });
            let text = printed.recv_timeout(TIMEOUT).ok();
            if text.is_none() {
                let _ = child.kill();
            }
            if child.wait().ok()?.success() { text } else { None }
        })
    }
}

/// A row of Tesseract's table.
struct Word<'a> {
    /// The numbers of its page, block, paragraph and line.
    position: [usize; 4],
    confidence: f32,
    text: &'a str,
}

fn pages(table: &str) -> Vec<String> {
    let rows: Vec<Word> = table.lines().filter_map(word).collect();
    let pages = rows.chunk_by(|a, b| a.position[0] == b.position[0]).map(|page| {
        let paragraphs = page.chunk_by(|a, b| a.position[..3] == b.position[..3]).map(|paragraph| {
            paragraph.chunk_by(|a, b| a.position == b.position).filter_map(line).collect::<Vec<_>>().join("\n")
        });
        unhyphenated(&paragraphs.filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n\n"))
    });
    // A few stray letters are no text.
    pages.map(|text| if text.matches(char::is_alphanumeric).count() < 4 { String::new() } else { text }).collect()
}

fn word(row: &str) -> Option<Word<'_>> {
    let cells: Vec<&str> = row.split('\t').collect();
    let &[_, page, block, paragraph, line, .., confidence, text] = cells.as_slice() else { return None };
    let position = [page.parse().ok()?, block.parse().ok()?, paragraph.parse().ok()?, line.parse().ok()?];
    Some(Word { position, confidence: confidence.parse().ok()?, text: text.trim() })
}

fn line(rows: &[Word]) -> Option<String> {
    let words: Vec<&Word> = rows.iter().filter(|word| !word.text.is_empty()).collect();
    let confidence = words.iter().map(|word| word.confidence).sum::<f32>() / words.len().max(1) as f32;
    (confidence >= MIN_CONFIDENCE).then(|| words.iter().map(|word| word.text).collect::<Vec<_>>().join(" "))
}

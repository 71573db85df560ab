//! Scans and photos of pages, read by the Tesseract program where it is installed.

use std::io::{Read, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;

use ember_language::{Language, sentences};
use imagesize::ImageType;

use super::flaws::{Flaw, Result, Unreadable};
use super::plain::unhyphenated;
use super::{Document, Section, damaged};

pub(super) const EXTENSIONS: [&str; 9] = ["png", "jpg", "jpeg", "tif", "tiff", "webp", "bmp", "gif", "heic"];

/// More than a camera gives, or a scanner at 600 dots an inch.
pub(super) const MAX_PIXELS: usize = 120_000_000;

const INSTALL: &str =
    if cfg!(target_os = "macos") { "brew install tesseract" } else { "sudo apt install tesseract-ocr" };

/// Tesseract's names for Ember's languages. Each further one would slow it down.
const LANGUAGES: [&str; 6] = ["eng", "deu", "fra", "spa", "ita", "por"];

const TIMEOUT: Duration = Duration::from_secs(180);

/// Out of 100. Tesseract sees letters in leaves and gravel too, and is less sure of those lines.
const MIN_CONFIDENCE: f32 = 50.0;

sentences! {
    install(command) {
        en: "To have pictures read, install Tesseract: `{command}`.",
        de: "Damit ich Bilder lesen kann, installiere Tesseract: `{command}`.",
        fr: "Pour que je lise les images, installez Tesseract : `{command}`.",
        es: "Para que lea imágenes, instala Tesseract: `{command}`.",
        it: "Perché io legga le immagini, installa Tesseract: `{command}`.",
        pt: "Para eu ler imagens, instale o Tesseract: `{command}`.",
    }
    is_a_picture(name, way_out) {
        en: "{name} is a picture. {way_out}",
        de: "{name} ist ein Bild. {way_out}",
        fr: "{name} est une image. {way_out}",
        es: "{name} es una imagen. {way_out}",
        it: "{name} è un'immagine. {way_out}",
        pt: "{name} é uma imagem. {way_out}",
    }
    other_format(name) {
        en: "{name} is a picture in a format that I can't open. Save it as JPEG or PNG, and use that.",
        de: "{name} ist ein Bild in einem Format, das ich nicht öffnen kann. Speichere es als JPEG oder PNG.",
        fr: "{name} est une image dans un format que je ne peux pas ouvrir. Enregistrez-la en JPEG ou en PNG.",
        es: "{name} es una imagen en un formato que no puedo abrir. Guárdala como JPEG o PNG.",
        it: "{name} è un'immagine in un formato che non so aprire. Salvala come JPEG o PNG.",
        pt: "{name} é uma imagem num formato que não consigo abrir. Guarde-a como JPEG ou PNG.",
    }
    too_many_pixels(name) {
        en: "{name} is a picture of over 120 megapixels. Save a smaller copy, and use that.",
        de: "{name} ist ein Bild mit über 120 Megapixeln. Speichere eine kleinere Kopie.",
        fr: "{name} est une image de plus de 120 mégapixels. Enregistrez-en une copie plus petite.",
        es: "{name} es una imagen de más de 120 megapíxeles. Guarda una copia más pequeña.",
        it: "{name} è un'immagine di oltre 120 megapixel. Salvane una copia più piccola.",
        pt: "{name} é uma imagem com mais de 120 megapíxeis. Guarde uma cópia mais pequena.",
    }
    failed_on(name) {
        en: "{name} is a picture that Tesseract failed on. It may be damaged.",
        de: "{name} ist ein Bild, an dem Tesseract gescheitert ist. Vielleicht ist es beschädigt.",
        fr: "{name} est une image sur laquelle Tesseract a échoué. Elle est peut-être endommagée.",
        es: "{name} es una imagen con la que Tesseract ha fallado. Puede que esté dañada.",
        it: "{name} è un'immagine su cui Tesseract ha fallito. Forse è danneggiata.",
        pt: "{name} é uma imagem em que o Tesseract falhou. Pode estar danificada.",
    }
    wordless(name) {
        en: "{name} is a picture with no text that I can make out.",
        de: "{name} ist ein Bild, auf dem ich keinen Text erkenne.",
        fr: "{name} est une image où je ne distingue aucun texte.",
        es: "{name} es una imagen en la que no distingo texto.",
        it: "{name} è un'immagine in cui non distinguo alcun testo.",
        pt: "{name} é uma imagem em que não distingo texto.",
    }
    pub(super) may_be_misread(what) {
        en: "I read {what} by text recognition, which can get letters and figures wrong.",
        de: "Ich habe {what} per Texterkennung gelesen. Buchstaben und Zahlen können falsch sein.",
        fr: "J'ai lu {what} par reconnaissance de texte : des lettres ou des chiffres peuvent être faux.",
        es: "He leído {what} por reconocimiento de texto, que puede confundir letras y cifras.",
        it: "Ho letto {what} con il riconoscimento del testo, che può sbagliare lettere e cifre.",
        pt: "Li {what} por reconhecimento de texto, que pode trocar letras e números.",
    }
}

pub(super) fn read(name: &str, bytes: &[u8], kind: ImageType, tesseract: Option<&Tesseract>) -> Result<Document> {
    if matches!(kind, ImageType::Heif(_)) {
        return Err(Unreadable::because(|language| other_format(language, name)));
    }
    let size = imagesize::blob_size(bytes).map_err(|_| damaged(name))?;
    if size.width.saturating_mul(size.height) > MAX_PIXELS {
        return Err(Unreadable::because(|language| too_many_pixels(language, name)));
    }
    let tesseract = tesseract
        .ok_or_else(|| Unreadable::because(|language| is_a_picture(language, name, how_to_install(language))))?;
    let pages = tesseract.pages(bytes).ok_or_else(|| Unreadable::because(|language| failed_on(language, name)))?;
    let is_paged = pages.len() > 1;
    let filled = pages.into_iter().zip(1..).filter(|(text, _)| !text.is_empty());
    let sections: Vec<Section> =
        filled.map(|(text, number)| Section { place: is_paged.then(|| format!("page {number}")), text }).collect();
    if sections.is_empty() {
        return Err(Unreadable::because(|language| wordless(language, name)));
    }
    Ok(Document {
        sections,
        warnings: vec![Flaw::of(|language| may_be_misread(language, name))],
        ..Document::default()
    })
}

pub(super) fn how_to_install(language: Language) -> String {
    install(language, INSTALL)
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

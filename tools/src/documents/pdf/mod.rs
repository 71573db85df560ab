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

use ember_language::{Language, sentences};
use hayro_interpret::InterpreterCache;
use hayro_interpret::hayro_syntax::page::Page;
use hayro_interpret::hayro_syntax::{LoadPdfError, Pdf};

use super::flaws::{Flaw, Result, Unreadable};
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
    fn cause(self, language: Language) -> String {
        match self {
            Self::NeedsTesseract => is_a_scan(language, pictures::how_to_install(language)),
            Self::Damaged => is_damaged(language),
            Self::UnknownFont => unknown_font(language),
            Self::RecognitionFailed => recognition_failed(language),
            Self::TooManyScans => too_many_scans(language, MAX_SCANNED_PAGES),
            Self::Wordless => is_wordless(language),
        }
    }
}

sentences! {
    has_no_text(name, cause) {
        en: "{name} has no text that I can read: {cause}",
        de: "{name} hat keinen Text, den ich lesen kann: {cause}",
        fr: "{name} n'a pas de texte que je puisse lire : {cause}",
        es: "{name} no tiene texto que yo pueda leer: {cause}",
        it: "{name} non ha testo che io possa leggere: {cause}",
        pt: "{name} não tem texto que eu consiga ler: {cause}",
    }
    could_not_read(pages, cause) {
        en: "I couldn't read {pages}: {cause}",
        de: "Ich konnte {pages} nicht lesen: {cause}",
        fr: "Je n'ai pas pu lire {pages} : {cause}",
        es: "No he podido leer {pages}: {cause}",
        it: "Non ho potuto leggere {pages}: {cause}",
        pt: "Não consegui ler {pages}: {cause}",
    }
    page_of(number, name) {
        en: "page {number} of {name}",
        de: "Seite {number} von {name}",
        fr: "la page {number} de {name}",
        es: "la página {number} de {name}",
        it: "la pagina {number} di {name}",
        pt: "a página {number} de {name}",
    }
    pages_of(numbers, name) {
        en: "pages {numbers} of {name}",
        de: "die Seiten {numbers} von {name}",
        fr: "les pages {numbers} de {name}",
        es: "las páginas {numbers} de {name}",
        it: "le pagine {numbers} di {name}",
        pt: "as páginas {numbers} de {name}",
    }
    is_a_scan(way_out) {
        en: "it is a scan or a picture. {way_out}",
        de: "Es ist ein Scan oder ein Bild. {way_out}",
        fr: "c'est un scan ou une image. {way_out}",
        es: "es un escaneo o una imagen. {way_out}",
        it: "è una scansione o un'immagine. {way_out}",
        pt: "é uma digitalização ou uma imagem. {way_out}",
    }
    is_damaged() {
        en: "it is damaged.",
        de: "Der Inhalt ist beschädigt.",
        fr: "le contenu est endommagé.",
        es: "el contenido está dañado.",
        it: "il contenuto è danneggiato.",
        pt: "o conteúdo está danificado.",
    }
    unknown_font() {
        en: "it is in a font that I can't decode.",
        de: "Ich kann die Schrift nicht entschlüsseln.",
        fr: "je ne sais pas décoder sa police.",
        es: "no sé descifrar su tipo de letra.",
        it: "non so decodificarne il carattere.",
        pt: "não consigo descodificar o tipo de letra.",
    }
    recognition_failed() {
        en: "it is a scan or a picture, and Tesseract failed on it.",
        de: "Es ist ein Scan oder ein Bild, an dem Tesseract gescheitert ist.",
        fr: "c'est un scan ou une image, et Tesseract a échoué.",
        es: "es un escaneo o una imagen, y Tesseract ha fallado.",
        it: "è una scansione o un'immagine, e Tesseract ha fallito.",
        pt: "é uma digitalização ou uma imagem, e o Tesseract falhou.",
    }
    too_many_scans(most) {
        en: "I read at most {most} scanned pages of a file.",
        de: "Ich lese höchstens {most} gescannte Seiten einer Datei.",
        fr: "je lis au plus {most} pages scannées par fichier.",
        es: "leo como mucho {most} páginas escaneadas por archivo.",
        it: "leggo al massimo {most} pagine scansionate per file.",
        pt: "leio no máximo {most} páginas digitalizadas por ficheiro.",
    }
    is_wordless() {
        en: "it is blank, or a picture with no text that I can make out.",
        de: "Da ist nichts, oder ein Bild, auf dem ich keinen Text erkenne.",
        fr: "c'est vide, ou une image où je ne distingue aucun texte.",
        es: "está en blanco, o es una imagen en la que no distingo texto.",
        it: "è in bianco, o è un'immagine in cui non distinguo testo.",
        pt: "está em branco, ou é uma imagem em que não distingo texto.",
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
            Some(gap) => Unreadable::because(|language| has_no_text(language, name, gap.cause(language))),
        });
    }
    if !reader.recognized.is_empty() {
        let recognized = |language| pictures::may_be_misread(language, listed(language, &reader.recognized, name));
        document.warnings.push(Flaw::of(recognized));
    }
    for (gap, pages) in gaps {
        document
            .warnings
            .push(Flaw::of(|language| could_not_read(language, listed(language, &pages, name), gap.cause(language))));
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

fn listed(language: Language, pages: &[usize], name: &str) -> String {
    let first = pages.iter().take(8).map(usize::to_string).collect::<Vec<_>>().join(", ");
    match pages.len() {
        1 => page_of(language, first, name),
        2..=8 => pages_of(language, first, name),
        count => pages_of(language, format!("{first} {}", ember_language::wording::more(language, count - 8)), name),
    }
}

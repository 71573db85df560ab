//! OpenDocument, RTF, DOC, slide shows and books. `anydoc` parses them, and they are read as Markdown.

use anydoc::model::{Block, CellSlot, Inline, List, Note, NoteKind, Table, TableKind, checkbox_text};
use anydoc::{ConvertError, Format};
use ember_language::{pattern, sentences};
use regex::Captures;

use super::flaws::{Flaw, Result, Unreadable};
use super::{Document, damaged, encrypted, markdown};

sentences! {
    is_protected(name) {
        en: "{name} is copy-protected, so only its seller's app can open it.",
        de: "{name} ist kopiergeschützt und lässt sich nur in der App des Anbieters öffnen.",
        fr: "{name} est protégé contre la copie, et seule l'application du vendeur peut l'ouvrir.",
        es: "{name} tiene protección anticopia y solo lo abre la aplicación de su vendedor.",
        it: "{name} è protetto dalla copia, e solo l'app del venditore può aprirlo.",
        pt: "{name} está protegido contra cópia, e só a aplicação do vendedor o abre.",
    }
    is_too_deep(name) {
        en: "{name} is too large or too deeply nested to read. Use the part that matters.",
        de: "{name} ist zu groß oder zu tief verschachtelt. Nimm den Teil, um den es geht.",
        fr: "{name} est trop grand ou trop imbriqué. Gardez la partie utile.",
        es: "{name} es demasiado grande o está demasiado anidado. Usa la parte que importa.",
        it: "{name} è troppo grande o troppo annidato. Usa la parte che serve.",
        pt: "{name} é demasiado grande ou tem demasiados níveis. Use a parte que interessa.",
    }
    breaks_off(name) {
        en: "{name} breaks off before its end. I read what there is.",
        de: "{name} bricht vor dem Ende ab. Ich habe gelesen, was da ist.",
        fr: "{name} s'interrompt avant la fin. J'ai lu ce qu'il y a.",
        es: "{name} se corta antes del final. He leído lo que hay.",
        it: "{name} si interrompe prima della fine. Ho letto quello che c'è.",
        pt: "{name} acaba antes do fim. Li o que existe.",
    }
}

pub(super) fn read(name: &str, bytes: &[u8], format: Format) -> Result<Document> {
    if format == Format::Epub && is_copy_protected(bytes) {
        return Err(Unreadable::because(|language| is_protected(language, name)));
    }
    let parsed = anydoc::to_document(bytes, format).map_err(|error| match error {
        ConvertError::Encrypted => encrypted(name),
        ConvertError::ResourceLimit { .. } => Unreadable::because(|language| is_too_deep(language, name)),
        _ => damaged(name),
    })?;
    let writer = Writer { notes: &parsed.notes, is_numbered: format != Format::Doc };
    let mut text = writer.blocks(&parsed.blocks);
    for (kind, title) in [(NoteKind::Footnote, "Footnotes"), (NoteKind::Endnote, "Endnotes")] {
        let notes = parsed.notes.iter().zip(1..).filter(|(note, _)| note.kind == kind);
        let notes: String =
            notes.map(|(note, number)| format!("[^{number}]: {}", writer.blocks(&note.blocks))).collect();
        if !notes.is_empty() {
            text += &format!("# {title}\n\n{notes}");
        }
    }
    Ok(markdown::read(&text))
}

/// Bytes in the file's own code page are left to the parser. Editors and scripts write Unicode there instead.
pub(super) fn rich_text(name: &str, bytes: &[u8], decoded: &str) -> Result<Document> {
    let is_code_page = bytes.starts_with(b"{\\rtf") && std::str::from_utf8(bytes).is_err();
    let escaped = pattern!(r"[^\x00-\x7f]+").replace_all(decoded.trim_start(), |letters: &Captures| {
        let units: String = letters[0].encode_utf16().map(|unit| format!("\\u{}", unit.cast_signed())).collect();
        format!("{{\\uc0{units}}}")
    });
    let mut document = read(name, if is_code_page { bytes } else { escaped.as_bytes() }, Format::Rtf)?;
    if !decoded.trim_end().ends_with('}') {
        document.warnings.push(Flaw::of(|language| breaks_off(language, name)));
    }
    Ok(document)
}

/// A book lists what is encrypted in it. That may be its fonts alone.
fn is_copy_protected(book: &[u8]) -> bool {
    let list = || {
        let mut archive = zip::ZipArchive::new(std::io::Cursor::new(book)).ok()?;
        std::io::read_to_string(archive.by_name("META-INF/encryption.xml").ok()?).ok()
    };
    list().is_some_and(|list| pattern!(r#"(?i)URI=["'][^"']*\.(?:x?html?|xml)["']"#).is_match(&list))
}

/// Writes what a reader sees. The library's own Markdown has escapes, emphasis and link targets, which would be quoted.
struct Writer<'a> {
    notes: &'a [Note],
    /// Whether lists keep their numbers. Those of a DOC file come out wrong after a restart.
    is_numbered: bool,
}

impl Writer<'_> {
    fn blocks(&self, blocks: &[Block]) -> String {
        blocks.iter().map(|block| self.block(block)).collect()
    }

    fn block(&self, block: &Block) -> String {
        let text = match block {
            Block::Heading { level, content, .. } => match self.inlines(content).trim() {
                "" => String::new(),
                title => format!("{} {}", "#".repeat(usize::from(*level).clamp(1, 6)), title.replace('\n', " ")),
            },
            Block::Paragraph(content) => self.inlines(content),
            Block::List(list) => self.list(list),
            Block::Table(table) => self.table(table),
            Block::BlockQuote(quoted) => self.blocks(quoted),
            Block::CodeBlock { text, .. } => format!("```\n{}\n```", text.trim_matches('\n')),
            Block::Math(formula) => formula.clone(),
            Block::Rule => String::new(),
        };
        match text.trim() {
            "" => String::new(),
            text => format!("{text}\n\n"),
        }
    }

    /// Its items with the numbers that they show, by which clauses refer to each other.
    fn list(&self, list: &List) -> String {
        let items = list.items.iter().zip(0..).filter_map(|(item, at)| {
            let marker = match &item.marker_label {
                _ if !self.is_numbered => "-".to_owned(),
                Some(label) => label.clone(),
                None => list.marker.label(list.start.saturating_add(at)),
            };
            let text = self.blocks(&item.blocks);
            (!text.is_empty()).then(|| format!("{marker} {text}"))
        });
        items.collect()
    }

    fn table(&self, table: &Table) -> String {
        let cell = |slot: &CellSlot| match slot {
            CellSlot::Origin(cell) => self.blocks(&cell.blocks),
            CellSlot::Covered { .. } => String::new(),
        };
        if table.kind == TableKind::Layout || table.is_single_cell() {
            return table.grid.iter().flatten().map(cell).collect();
        }
        markdown::table(table.grid.iter().map(|row| row.iter().map(cell).collect()))
    }

    fn inlines(&self, inlines: &[Inline]) -> String {
        let piece = |inline: &Inline| match inline {
            Inline::Text { text, .. } | Inline::Math(text) => text.clone(),
            Inline::Link { content, .. } => self.inlines(content),
            Inline::NoteRef(id) => {
                self.notes.iter().position(|note| note.id == *id).map(|at| format!("[^{}]", at + 1)).unwrap_or_default()
            }
            Inline::LineBreak => "\n".into(),
            Inline::Checkbox(is_ticked) => checkbox_text(*is_ticked).into(),
            Inline::Image { .. } | Inline::Anchor(_) => String::new(),
        };
        inlines.iter().map(piece).collect()
    }
}

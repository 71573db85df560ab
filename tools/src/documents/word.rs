//! DOCX. `anydoc` misnumbers the lists that LibreOffice restarts, and finds no heading in a file without styles.

use std::collections::HashMap;
use std::io::{Cursor, Read};

use zip::ZipArchive;

use super::flaws::Result;
use super::{Document, damaged, markdown};
use crate::xml::Element;

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

pub(super) fn read(name: &str, bytes: &[u8]) -> Result<Document> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|_| damaged(name))?;
    let text = ["word/document.xml", "word/document2.xml"].into_iter().find_map(|main| word(&mut archive, main));
    text.map(|text| markdown::read(&text)).ok_or_else(|| damaged(name))
}

/// A Word file as Markdown: its body, then its notes.
fn word(archive: &mut Archive, main: &str) -> Option<String> {
    let mut part = |name: &str| {
        let mut bytes = Vec::new();
        archive.by_name(name).ok()?.read_to_end(&mut bytes).ok()?;
        Element::parse(&ember_state::files::decode(&bytes))
    };
    let headings = part("word/styles.xml").map(|styles| heading_levels(&styles)).unwrap_or_default();
    let mut text = blocks(&part(main)?, &headings);
    for (name, title) in [("word/footnotes.xml", "Footnotes"), ("word/endnotes.xml", "Endnotes")] {
        let notes = part(name).map(|notes| blocks(&notes, &headings)).unwrap_or_default();
        if !notes.trim().is_empty() {
            text += &format!("# {title}\n\n{notes}");
        }
    }
    Some(text)
}

/// A style's id is in the writer's language, and its name is always English.
fn heading_levels(styles: &Element) -> HashMap<String, usize> {
    let levels = styles.all("style").into_iter().filter_map(|style| {
        Some((style.attribute("styleId")?.to_owned(), heading_level(style.child("name")?.attribute("val")?)?))
    });
    levels.collect()
}

fn heading_level(style: &str) -> Option<usize> {
    let style = style.to_lowercase();
    if style == "title" { Some(1) } else { style.strip_prefix("heading")?.trim().parse().ok() }
}

fn blocks(parent: &Element, headings: &HashMap<String, usize>) -> String {
    let block = |element: &Element| match element.name.as_str() {
        "p" => {
            let (text, properties) = (inline(element), element.child("pPr"));
            let style = properties.and_then(|properties| properties.child("pStyle")?.attribute("val"));
            match style.and_then(|style| headings.get(style).copied().or_else(|| heading_level(style))) {
                _ if text.trim().is_empty() => String::new(),
                Some(level) => format!("{} {}\n\n", "#".repeat(level.clamp(1, 6)), text.trim().replace('\n', " ")),
                None if properties.is_some_and(|properties| properties.child("numPr").is_some()) => {
                    format!("- {}\n\n", text.trim())
                }
                None => format!("{}\n\n", text.trim()),
            }
        }
        "tbl" => markdown::table(element.all("tr").into_iter().map(table_row)),
        _ => blocks(element, headings),
    };
    parent.children.iter().map(block).collect()
}

fn table_row(row: &Element) -> Vec<String> {
    let cells = row.all("tc").into_iter().flat_map(|cell| {
        let span =
            cell.child("tcPr").and_then(|properties| properties.child("gridSpan")?.attribute("val")?.parse().ok());
        markdown::spanning(inline(cell), span)
    });
    cells.collect()
}

fn inline(parent: &Element) -> String {
    let piece = |element: &Element| match element.name.as_str() {
        "t" => element.text.clone(),
        "tab" => "\t".into(),
        "br" | "cr" => "\n".into(),
        "noBreakHyphen" => "-".into(),
        "p" => format!("\n{}", inline(element)),
        // Formatting, tracked deletions, and the second copy that Word keeps of a text box.
        "pPr" | "del" | "moveFrom" | "Fallback" => String::new(),
        _ => inline(element),
    };
    parent.children.iter().map(piece).collect()
}

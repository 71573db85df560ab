//! Word and Excel files, which are both zipped XML.

use std::collections::{BTreeMap, HashMap};
use std::io::{Cursor, Read};

use calamine::{Data, Reader, SheetType, SheetVisible, Style, Xlsx};
use ember_language::pattern;
use ember_language::wording::series;
use ember_protocol::{Language, Result};
use zip::ZipArchive;

use super::numbers::Mark;
use super::table::{MAX_CELLS, Row, Table};
use super::{Document, MAX_BYTES, damaged, markdown, too_large, unsupported};
use crate::local::count;
use crate::xml::Element;

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

/// A sheet's filled cells by row, each with its column.
type Cells = BTreeMap<u32, Vec<(u32, String)>>;

struct Workbook {
    sheets: Vec<(String, Cells)>,
    /// The names of the sheets that its user doesn't see.
    hidden: Vec<String>,
}

pub(super) fn read(name: &str, bytes: &[u8]) -> Result<Document> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|_| damaged(name))?;
    check_size(name, &mut archive)?;
    let has = |part| archive.index_for_name(part).is_some();
    if has("xl/workbook.xml") {
        let Workbook { sheets, hidden } = workbook(bytes).ok_or_else(|| damaged(name))?;
        let tables = sheets.into_iter().map(|(sheet, cells)| table(&sheet, cells).ok_or_else(|| too_large(name)));
        let warning = (!hidden.is_empty()).then(|| {
            let (sheets, names) = (count(hidden.len(), "hidden sheet"), series(Language::English, &hidden));
            format!("I left out {sheets} of {name}: {names}. Unhide a sheet to have it read.")
        });
        Ok(Document { warnings: warning.into_iter().collect(), ..Document::of_tables(tables.collect::<Result<_>>()?) })
    } else if let Some(main) = ["word/document.xml", "word/document2.xml"].into_iter().find(|main| has(main)) {
        word(&mut archive, main).map(|text| markdown::read(&text)).ok_or_else(|| damaged(name))
    } else {
        Err(unsupported(name))
    }
}

/// An archive can understate its size, so it is unpacked once, to nowhere.
fn check_size(name: &str, archive: &mut Archive) -> Result<()> {
    if archive.decompressed_size().is_some_and(|size| size > MAX_BYTES.into()) {
        return Err(too_large(name));
    }
    let mut left = MAX_BYTES;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(|_| damaged(name))?;
        let size = std::io::copy(&mut part.take(left + 1), &mut std::io::sink()).map_err(|_| damaged(name))?;
        left = left.checked_sub(size).ok_or_else(|| too_large(name))?;
    }
    Ok(())
}

/// Reads cell by cell: a whole range would be allocated densely, and one stray far cell makes it enormous.
fn workbook(bytes: &[u8]) -> Option<Workbook> {
    let mut book = Xlsx::new(Cursor::new(bytes)).ok()?;
    let sheets = book.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let (shown, hidden): (Vec<_>, Vec<_>) = sheets.cloned().partition(|sheet| sheet.visible == SheetVisible::Visible);
    let read = |name: String| {
        let (mut reader, mut rows) = (book.worksheet_cells_reader(&name).ok()?, Cells::new());
        let percentages: Vec<bool> = reader.styles().iter().map(is_percentage).collect();
        while let Some((cell, style)) = reader.next_cell_with_style_id().ok()? {
            let (row, column) = cell.get_position();
            let text = match Data::from(cell.get_value().clone()) {
                Data::Float(share) if percentages.get(style) == Some(&true) => {
                    cell_text(Data::Float(share * 100.0)) + "%"
                }
                value => cell_text(value),
            };
            if !text.trim().is_empty() {
                rows.entry(row).or_default().push((column, text));
            }
        }
        Some((name, rows))
    };
    let sheets = shown.into_iter().map(|sheet| sheet.name).map(read).collect::<Option<_>>()?;
    Some(Workbook { sheets, hidden: hidden.into_iter().map(|sheet| sheet.name).collect() })
}

/// Whether a style shows 0.15 as 15%. A sign that is quoted or escaped is only decoration.
fn is_percentage(style: &Style) -> bool {
    let decoration = pattern!(r#""[^"]*"|\[[^\]]*\]|[\\_*]."#);
    style.number_format.as_ref().is_some_and(|format| decoration.replace_all(&format.format_code, "").contains('%'))
}

/// A sheet without its empty columns, unless it is too large even so.
fn table(sheet: &str, rows: Cells) -> Option<Table> {
    let mut columns: Vec<u32> = rows.values().flatten().map(|(column, _)| *column).collect();
    columns.sort_unstable();
    columns.dedup();
    if rows.len() * columns.len() > MAX_CELLS {
        return None;
    }
    let rows = rows.into_iter().map(|(row, filled)| {
        let mut cells = vec![String::new(); columns.len()];
        for (column, text) in filled {
            cells[columns.partition_point(|&used| used < column)] = text;
        }
        Row { number: row as usize + 1, cells }
    });
    Some(Table::new(Some(format!("sheet {sheet}")), rows.collect(), Some(Mark::Point)))
}

fn cell_text(cell: Data) -> String {
    match cell {
        // Excel shows 15 digits, which hides the noise of binary fractions.
        Data::Float(number) => format!("{number:.14e}").parse().unwrap_or(number).to_string(),
        Data::DateTime(time) if time.is_duration() || time.as_f64() < 1.0 => {
            let seconds = (time.as_f64() * 86_400.0).round() as i64;
            format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
        }
        Data::DateTime(time) => time.as_datetime().map_or_else(
            || time.as_f64().to_string(),
            |time| time.format("%Y-%m-%d %H:%M").to_string().trim_end_matches(" 00:00").to_owned(),
        ),
        other => other.to_string(),
    }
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

//! Excel's workbooks. calamine reads the cells, and tells nothing of hidden rows.

use std::io::{BufReader, Cursor, Read};

use calamine::{Data, Reader, Xlsx};
use quick_xml::events::Event;

use super::Archive;
use super::sheet::{Sheet, Workbook, unit_of};
use crate::documents::damaged;
use crate::documents::flaws::Result;
use crate::xml::Element;

pub(super) const WORKBOOK: &str = "xl/workbook.xml";

pub(super) fn read(name: &str, bytes: &[u8], archive: &mut Archive) -> Result<Workbook> {
    let mut book = Xlsx::new(Cursor::new(bytes)).map_err(|_| damaged(name))?;
    let parts = sheet_parts(archive).ok_or_else(|| damaged(name))?;
    let read = Workbook::of(book.sheets_metadata().to_vec(), |name, position| {
        let mut sheet = layout(archive, parts.get(position)?)?;
        sheet.merged = book.merge_cells_by_sheet_name(name).ok()?;
        let mut reader = book.worksheet_cells_reader(name).ok()?;
        let formats = reader.styles().iter().map(|style| style.number_format.as_ref());
        let units: Vec<_> = formats.map(|format| unit_of(&format?.format_code)).collect();
        while let Some((cell, style)) = reader.next_cell_with_style_id().ok()? {
            sheet.put(cell.get_position(), &Data::from(cell.get_value().clone()), units.get(style).copied().flatten());
        }
        Some(sheet)
    });
    read.ok_or_else(|| damaged(name))
}

/// The name of each sheet's part of the archive.
fn sheet_parts(archive: &mut Archive) -> Option<Vec<String>> {
    let mut part = |name: &str| {
        let mut bytes = Vec::new();
        archive.by_name(name).ok()?.read_to_end(&mut bytes).ok()?;
        Element::parse(&ember_state::files::decode(&bytes))
    };
    let (book, relations) = (part(WORKBOOK)?, part("xl/_rels/workbook.xml.rels")?);
    let path = |sheet: &Element| {
        let relation = relations.children.iter().find(|relation| relation.attribute("Id") == sheet.attribute("id"));
        let target = relation.and_then(|relation| relation.attribute("Target")).unwrap_or_default();
        format!("xl/{}", target.trim_start_matches('/').trim_start_matches("xl/"))
    };
    Some(book.all("sheet").into_iter().map(path).collect())
}

/// A sheet's hidden rows, and how many of its formulas were never worked out.
fn layout(archive: &mut Archive, part: &str) -> Option<Sheet> {
    let mut reader = quick_xml::Reader::from_reader(BufReader::new(archive.by_name(part).ok()?));
    reader.config_mut().expand_empty_elements = true;
    let (mut sheet, mut buffer) = (Sheet::default(), Vec::new());
    let (mut number, mut is_text, mut lacks_value, mut is_in_value) = (0_u32, false, false, false);
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer).ok()? {
            Event::Start(start) => {
                let element = Element::opened(&start);
                is_in_value = element.name == "v";
                match element.name.as_str() {
                    "row" => {
                        let stated = element.attribute("r").and_then(|number| number.parse().ok());
                        number = stated.unwrap_or(number.saturating_add(1));
                        if matches!(element.attribute("hidden"), Some("1" | "true")) {
                            sheet.hidden_rows.insert(number.saturating_sub(1));
                        }
                    }
                    // A formula may well come to an empty text.
                    "c" => is_text = element.attribute("t") == Some("str"),
                    "f" => lacks_value = !is_text,
                    _ => {}
                }
            }
            Event::Text(_) if is_in_value => lacks_value = false,
            Event::End(end) if end.local_name().into_inner() == "c" => {
                sheet.unsaved_formulas += usize::from(std::mem::take(&mut lacks_value));
            }
            Event::Eof => return Some(sheet),
            _ => {}
        }
    }
}

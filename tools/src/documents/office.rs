//! Excel files.

use std::collections::BTreeMap;
use std::io::Cursor;

use calamine::{Data, Reader, SheetType, SheetVisible, Style, Xlsx};
use ember_language::pattern;
use ember_language::wording::series;
use ember_protocol::{Language, Result};

use super::numbers::Mark;
use super::table::{MAX_CELLS, Row, Table};
use super::{Document, damaged, too_large};
use crate::local::count;

/// A sheet's filled cells by row, each with its column.
type Cells = BTreeMap<u32, Vec<(u32, String)>>;

struct Workbook {
    sheets: Vec<(String, Cells)>,
    /// The names of the sheets that its user doesn't see.
    hidden: Vec<String>,
}

pub(super) fn read(name: &str, bytes: &[u8]) -> Result<Document> {
    let Workbook { sheets, hidden } = workbook(bytes).ok_or_else(|| damaged(name))?;
    let tables = sheets.into_iter().map(|(sheet, cells)| table(&sheet, cells).ok_or_else(|| too_large(name)));
    let warning = (!hidden.is_empty()).then(|| {
        let (sheets, names) = (count(hidden.len(), "hidden sheet"), series(Language::English, &hidden));
        format!("I left out {sheets} of {name}: {names}. Unhide a sheet to have it read.")
    });
    Ok(Document { warnings: warning.into_iter().collect(), ..Document::of_tables(tables.collect::<Result<_>>()?) })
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

//! OpenDocument spreadsheets. calamine reads the values, and tells nothing of currencies, merged cells or hidden rows.

use std::collections::HashMap;
use std::io::{BufReader, Cursor, Read};

use calamine::{Dimensions, Ods, OdsError, Reader};
use quick_xml::events::Event;

use super::sheet::{Position, Sheet, Unit, Workbook};
use super::{Archive, unopened};
use crate::documents::flaws::Result;
use crate::documents::tables::vocabulary::currency;
use crate::documents::{damaged, too_large};
use crate::xml::Element;

/// The size of the largest sheet. A file may claim to repeat a row or a cell any number of times.
const MAX_ROWS: u32 = 1 << 20;
const MAX_COLUMNS: u32 = 1 << 14;

pub(super) fn is_in(archive: &mut Archive) -> bool {
    let mut kind = String::new();
    let is_read = archive.by_name("mimetype").is_ok_and(|part| part.take(100).read_to_string(&mut kind).is_ok());
    is_read && kind.starts_with("application/vnd.oasis.opendocument.spreadsheet")
}

pub(super) fn read(name: &str, bytes: &[u8], archive: &mut Archive) -> Result<Workbook> {
    let mut book = Ods::new(Cursor::new(bytes)).map_err(|error| match error {
        OdsError::CellLimitExceeded { .. } => too_large(name),
        other => unopened(name, matches!(other, OdsError::Password)),
    })?;
    let mut layouts = layouts(archive).ok_or_else(|| damaged(name))?;
    let read = Workbook::of(book.sheets_metadata().to_vec(), |name, position| {
        let Layout { mut sheet, units, .. } = std::mem::take(layouts.get_mut(position)?);
        sheet.put_all(&book.worksheet_range(name).ok()?, &units);
        Some(sheet)
    });
    read.ok_or_else(|| damaged(name))
}

/// How one sheet looks, as far as it has been read.
#[derive(Default)]
struct Layout {
    sheet: Sheet,
    units: HashMap<Position, Unit>,
    /// The rows that the current row element stands for.
    rows: std::ops::Range<u32>,
    column: u32,
}

fn layouts(archive: &mut Archive) -> Option<Vec<Layout>> {
    let mut reader = quick_xml::Reader::from_reader(BufReader::new(archive.by_name("content.xml").ok()?));
    let (mut layouts, mut buffer) = (Vec::<Layout>::new(), Vec::new());
    loop {
        buffer.clear();
        let element = match reader.read_event_into(&mut buffer).ok()? {
            Event::Start(start) | Event::Empty(start) => Element::opened(&start),
            Event::Eof => return Some(layouts),
            _ => continue,
        };
        match (element.name.as_str(), layouts.last_mut()) {
            ("table", _) => layouts.push(Layout::default()),
            ("table-row", Some(layout)) => layout.take_row(&element),
            ("table-cell" | "covered-table-cell", Some(layout)) => layout.take_cell(&element),
            _ => {}
        }
    }
}

impl Layout {
    fn take_row(&mut self, row: &Element) {
        self.rows = self.rows.end..MAX_ROWS.min(self.rows.end + times(row, "number-rows-repeated"));
        self.column = 0;
        if matches!(row.attribute("visibility"), Some("collapse" | "filter")) {
            self.sheet.hidden_rows.extend(self.rows.clone());
        }
    }

    fn take_cell(&mut self, cell: &Element) {
        let columns = self.column..MAX_COLUMNS.min(self.column + times(cell, "number-columns-repeated"));
        let (start, height) = ((self.rows.start, self.column), times(cell, "number-rows-spanned"));
        if height > 1 {
            self.sheet.merged.push(Dimensions::new(start, (start.0 + height - 1, start.1)));
        }
        let unit = match cell.attribute("value-type") {
            Some("percentage") => Some("%"),
            _ => cell.attribute("currency").and_then(currency),
        };
        if let Some(unit) = unit.filter(|_| cell.attribute("value").is_some()) {
            for row in self.rows.clone() {
                self.units.extend(columns.clone().map(|column| ((row, column), unit)));
            }
        }
        self.column = columns.end;
    }
}

fn times(element: &Element, attribute: &str) -> u32 {
    element.attribute(attribute).and_then(|count| count.parse().ok()).unwrap_or(1).min(MAX_ROWS)
}

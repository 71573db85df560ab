//! Excel's workbooks from before 2007. calamine reads the values, and tells nothing of currencies or hidden rows.
//! Those are in the records of the file's one stream, as [MS-XLS] lays them out.

use std::collections::HashMap;
use std::io::{Cursor, Read};

use calamine::{Reader, Xls, XlsError};

use super::sheet::{Position, Sheet, Unit, Workbook, unit_of};
use super::unopened;
use crate::documents::damaged;
use crate::documents::flaws::Result;

const FORMULA: u16 = 0x0006;
const END: u16 = 0x000a;
const SHEET: u16 = 0x0085;
const SMALL_NUMBERS: u16 = 0x00bd;
const STYLE: u16 = 0x00e0;
const NUMBER: u16 = 0x0203;
const ROW: u16 = 0x0208;
const SMALL_NUMBER: u16 = 0x027e;
const FORMAT: u16 = 0x041e;

/// The flag of a row with no height.
const HIDDEN: u16 = 0x20;

/// Other Office files come in the same container, and give `None`.
pub(super) fn read(name: &str, bytes: &[u8]) -> Result<Option<Workbook>> {
    let Some(stream) = stream(bytes) else { return Ok(None) };
    let mut book = Xls::new(Cursor::new(bytes)).map_err(|error| unopened(name, matches!(error, XlsError::Password)))?;
    let styles = styles(&stream);
    let starts = records(&stream).filter(|(kind, _)| *kind == SHEET).filter_map(|(_, body)| body.first_chunk());
    let starts: Vec<u32> = starts.map(|start| u32::from_le_bytes(*start)).collect();
    let read = Workbook::of(book.sheets_metadata().to_vec(), |name, position| {
        let (mut sheet, units) = layout(stream.get(*starts.get(position)? as usize..)?, &styles);
        sheet.merged = book.merge_cells_by_sheet_name(name).ok()?;
        sheet.put_all(&book.worksheet_range(name).ok()?, &units);
        Some(sheet)
    });
    read.map(Some).ok_or_else(|| damaged(name))
}

fn stream(bytes: &[u8]) -> Option<Vec<u8>> {
    let mut container = cfb::CompoundFile::open(Cursor::new(bytes)).ok()?;
    let name = ["Workbook", "Book"].into_iter().find(|name| container.is_stream(name))?;
    let mut stream = Vec::new();
    container.open_stream(name).ok()?.take(bytes.len() as u64).read_to_end(&mut stream).ok()?;
    Some(stream)
}

/// The kind and the body of each record, up to the end of the workbook's own part or of a sheet.
fn records(mut rest: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    std::iter::from_fn(move || {
        let (kind, length) = (word(rest, 0).filter(|kind| *kind != END)?, word(rest, 2)?);
        let (body, after) = rest[4..].split_at_checked(length.into())?;
        rest = after;
        Some((kind, body))
    })
}

fn word(bytes: &[u8], at: usize) -> Option<u16> {
    Some(u16::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}

/// The unit of each style.
fn styles(stream: &[u8]) -> Vec<Option<Unit>> {
    let mut formats = HashMap::from([(9, Some("%")), (10, Some("%"))]);
    let stated = records(stream).filter(|(kind, _)| *kind == FORMAT);
    formats.extend(stated.filter_map(|(_, body)| Some((word(body, 0)?, unit_of(&format_code(body)?)))));
    let styles = records(stream).filter(|(kind, _)| *kind == STYLE);
    styles.map(|(_, body)| *formats.get(&word(body, 2)?)?).collect()
}

/// A flag says whether its characters take two bytes or one.
fn format_code(body: &[u8]) -> Option<String> {
    let (flags, text) = body.get(4..)?.split_first()?;
    Some(match flags & 1 {
        0 => text.iter().copied().map(char::from).collect(),
        _ => encoding_rs::UTF_16LE.decode_without_bom_handling(text).0.into_owned(),
    })
}

fn layout(stream: &[u8], styles: &[Option<Unit>]) -> (Sheet, HashMap<Position, Unit>) {
    let (mut sheet, mut units) = (Sheet::default(), HashMap::new());
    for (kind, body) in records(stream) {
        let (Some(row), Some(first_column)) = (word(body, 0), word(body, 2)) else { continue };
        // A run of numbers has a style and a value for each, in six bytes.
        let cells = match kind {
            NUMBER | SMALL_NUMBER | FORMULA => 1,
            SMALL_NUMBERS => (body.len() - 4) / 6,
            _ => 0,
        };
        for cell in 0..cells {
            let unit = word(body, 4 + 6 * cell).and_then(|style| *styles.get(usize::from(style))?);
            units.extend(unit.map(|unit| ((u32::from(row), u32::from(first_column) + cell as u32), unit)));
        }
        if kind == ROW && word(body, 12).is_some_and(|flags| flags & HIDDEN != 0) {
            sheet.hidden_rows.insert(row.into());
        }
    }
    (sheet, units)
}

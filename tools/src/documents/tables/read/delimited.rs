//! CSV and its kin.

use csv::StringRecord;
use ember_language::sentences;

use crate::documents::flaws::{Result, Unreadable};
use crate::documents::tables::grid::Grid;
use crate::documents::tables::numeral::Numeral;
use crate::documents::tables::shape::commonest;

/// How many rows are looked at to find the separator.
const SAMPLE_ROWS: usize = 200;

sentences! {
    never_closed(name, row) {
        en: "{name} has a quotation mark in row {row} that is never closed. Close or remove it.",
        de: "In {name} wird ein Anführungszeichen in Zeile {row} nie geschlossen. Schließe oder entferne es.",
        fr: "{name} a un guillemet jamais refermé à la ligne {row}. Fermez-le ou retirez-le.",
        es: "{name} tiene unas comillas sin cerrar en la fila {row}. Ciérralas o quítalas.",
        it: "{name} ha delle virgolette mai chiuse alla riga {row}. Chiudile o toglile.",
        pt: "{name} tem aspas por fechar na linha {row}. Feche-as ou retire-as.",
    }
}

/// The rows of a text, under whichever separator makes them most even, and that separator.
pub(super) fn read(name: &str, text: &str) -> Result<(Grid, u8)> {
    let declared = text.split_once('\n').and_then(|(first, rest)| {
        let &[separator] = first.trim_matches('"').strip_prefix("sep=")?.as_bytes() else { return None };
        Some((separator, rest))
    });
    let (separator, text) = declared.unwrap_or_else(|| (separator_of(text), text));
    let width = commonest(widths(text, separator)).map_or(0, |(width, _)| width);
    let unclosed = |number| Unreadable::because(|language| never_closed(language, name, number));
    let (mut grid, mut record, mut reader) = (Grid::default(), StringRecord::new(), reader(text, separator));
    let (mut number, mut ends_in_lines) = (0, false);
    while reader.read_record(&mut record).unwrap_or(false) {
        // The reader passes over empty lines, which a spreadsheet counts as rows.
        let start = record.position().map_or(0, |position| position.byte() as usize);
        number += 1 + text.as_bytes()[start..].iter().take_while(|&&byte| byte == b'\n').count() as u32;
        let has_lines = record.as_slice().contains('\n');
        if has_lines && record.iter().any(|cell| holds_rows(cell, separator, width)) {
            return Err(unclosed(number));
        }
        ends_in_lines = has_lines && record.iter().next_back().is_some_and(|cell| cell.trim().contains('\n'));
        grid.push(number, record.iter().map(unwrapped));
    }
    if ends_in_lines && text.matches('"').count() % 2 == 1 {
        return Err(unclosed(number));
    }
    Ok((grid, separator))
}

/// Exports write `="0012"` to keep Excel from changing a cell, and people put a space before a quoted one.
fn unwrapped(cell: &str) -> &str {
    let quoted = cell.strip_prefix(['=', ' ']).and_then(|cell| cell.trim().strip_prefix('"')?.strip_suffix('"'));
    quoted.unwrap_or(cell)
}

/// A second stray quotation mark closes the first, and the rows between them become one cell.
fn holds_rows(cell: &str, separator: u8, width: usize) -> bool {
    let Some((rows, _)) = cell.rsplit_once('\n') else { return false };
    let is_row = |line: &str| line.matches(char::from(separator)).count() + 1 == width;
    width > 1 && rows.lines().all(is_row) && rows.lines().next().is_some_and(|row| row.ends_with(char::is_numeric))
}

fn separator_of(text: &str) -> u8 {
    let even_rows = |&separator: &u8| {
        let widths: Vec<usize> = widths(text, separator).collect();
        let split = commonest(widths.iter().copied().filter(|&width| width > 1));
        split.filter(|(_, count)| count * 4 > widths.len()).map(|(_, count)| count)
    };
    // On a tie the later one wins: commas are also found inside numbers and text.
    let separator = b",|;\t".iter().copied().filter(|s| even_rows(s).is_some()).max_by_key(even_rows).unwrap_or(b',');
    // A single column of 12,5 under a header with no comma in it.
    let is_one_column = text.lines().skip(1).all(|line| line.is_empty() || Numeral::parse(line).is_some());
    if is_one_column && !text.lines().next().unwrap_or("").contains(char::from(separator)) { b';' } else { separator }
}

fn widths(text: &str, separator: u8) -> impl Iterator<Item = usize> {
    reader(text, separator).into_records().flatten().take(SAMPLE_ROWS).map(|record| record.len())
}

fn reader(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes())
}

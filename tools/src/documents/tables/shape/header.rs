//! Where a table starts among the lines that people put above one, and what its columns are called.

use std::ops::Range;

use super::commonest;
use crate::documents::tables::date::is_whole_date;
use crate::documents::tables::grid::Grid;
use crate::documents::tables::numeral::Numeral;
use crate::documents::tables::vocabulary::{AMOUNT, DATE, Plain, QUANTITY, currency};

/// How many rows are looked at to find the header.
const SAMPLE_ROWS: usize = 200;

/// The rows that name the columns. Where there are none, it is empty and starts where the data does.
pub(super) fn find(grid: &Grid, rows: Range<usize>) -> Range<usize> {
    let sample = rows.start..rows.end.min(rows.start + SAMPLE_ROWS);
    let filled = |row: usize| grid.filled(row).count();
    // The last rows with values are the surest to be data. A short statement may have more lines above it than rows.
    let with_values: Vec<usize> = sample.clone().filter(|&row| !is_names(grid, row)).map(filled).collect();
    let widest = with_values.iter().copied().max().unwrap_or(0);
    let usual = commonest(with_values.iter().copied().filter(|width| width * 2 > widest));
    let usual = usual.or_else(|| commonest(sample.clone().map(filled))).map_or(0, |(width, _)| width);
    // One name may be missing: the corner above a column of labels.
    let covers = |row: usize| filled(row) + usize::from(grid.cell(row, 0).is_empty() && filled(row) > 1) >= usual;
    let is_label = |row: usize| {
        grid.cell(row, 0).starts_with("# ")
            || (grid.cell(row, 0).ends_with(':') && !grid.filled(row).all(|cell| cell.ends_with(':')))
    };
    let is_wide = |row: &usize| covers(*row) && !is_label(*row);
    let Some(first) = sample.clone().find(is_wide) else { return rows.start..rows.start };
    // Lines such as "Account, 1234" can be as wide as the table. Its header then stands apart, or names a known column.
    let is_surer = |&row: &usize| {
        let stands_out = grid.follows_gap(row) || (first..row).all(|above| filled(above) < filled(row));
        let is_known = known_names(grid, row) > known_names(grid, first);
        is_wide(&row) && is_names(grid, row) && row + 1 < rows.end && is_known && (stands_out || row < first + 8)
    };
    let has_own_rows = first + 2 < rows.end && (first + 1..=first + 2).all(|row| !is_names(grid, row));
    if is_names(grid, first) && has_own_rows && next_table(grid, &(first..first + 1), sample.end).is_some() {
        return with_second_row(grid, first, &rows);
    }
    let named = (first + 1..sample.end.min(first + 30)).find(is_surer).filter(|_| !with_values.is_empty());
    match named.unwrap_or(first) {
        row if is_names(grid, row) => with_second_row(grid, row, &rows),
        // Rows wider than their header are data all the same.
        row if row > rows.start && filled(row - 1) > 1 && is_names(grid, row - 1) => row - 1..row,
        row => row..row,
    }
}

/// "Q1" over "Units" and "Revenue", then "Q2" over the same, is a header of two rows.
fn with_second_row(grid: &Grid, row: usize, rows: &Range<usize>) -> Range<usize> {
    let is_pair = |upper: usize| {
        let lower = upper + 1;
        let names: Vec<&str> = grid.filled(lower).collect();
        let repeats = (1..names.len()).any(|at| names[..at].contains(&names[at]));
        let is_unnamed = |column| grid.cell(upper, column).is_empty() && !grid.cell(lower, column).is_empty();
        let shares_corner = grid.cell(lower, 0).is_empty() || grid.cell(lower, 0) == grid.cell(upper, 0);
        let has_groups = grid.filled(upper).count() > 1 && (1..grid.width(lower)).any(is_unnamed);
        (repeats || shares_corner)
            && has_groups
            && is_names(grid, upper)
            && is_names(grid, lower)
            && !grid.follows_gap(lower)
    };
    if row > rows.start && is_pair(row - 1) {
        row - 1..row + 1
    } else if row + 2 < rows.end && is_pair(row) {
        row..row + 2
    } else {
        row..row + 1
    }
}

/// The name of each column, which may be empty.
pub(super) fn names(grid: &Grid, header: &Range<usize>) -> Vec<String> {
    let width = header.clone().map(|row| grid.width(row)).max().unwrap_or(0);
    let mut group = "";
    let name = |column: usize| {
        let (upper, lower) = (grid.cell(header.start, column), grid.cell(header.end - 1, column));
        if !upper.is_empty() || lower.is_empty() {
            group = upper;
        }
        let name = if group == lower { lower.to_owned() } else { format!("{group} {lower}") };
        name.trim().trim_end_matches(':').to_owned()
    };
    (0..width).map(name).collect()
}

/// Where another table starts below the one with this header: after an empty row, with a header of its own.
pub(super) fn next_table(grid: &Grid, header: &Range<usize>, end: usize) -> Option<usize> {
    let last_names = header.clone().last()?;
    let title = |row: usize| Some(row - 1).filter(|&above| above > header.end && grid.filled(above).count() == 1);
    (header.end + 1..end.saturating_sub(1)).find_map(|row| {
        let start = Some(row)
            .filter(|&row| grid.follows_gap(row))
            .or_else(|| title(row).filter(|&title| grid.follows_gap(title)))?;
        let is_header = grid.filled(row).count() > 1 && is_names(grid, row) && !is_names(grid, row + 1);
        let shares_name = || grid.filled(row).any(|name| grid.filled(last_names).any(|other| other == name));
        let is_new = is_header && !grid.filled(row).eq(grid.filled(last_names));
        (is_new && (known_names(grid, row) > 0 || shares_name())).then_some(start)
    })
}

/// Whether a row has no amount and no date. A year or a month may name a column.
fn is_names(grid: &Grid, row: usize) -> bool {
    let is_year = |cell: &str| cell.parse().is_ok_and(|year: u16| (1900..2100).contains(&year));
    let is_amount = |cell: &str| {
        let has_unit = |numeral: Numeral| numeral.side.is_some() || currency(numeral.unit).is_some();
        !is_year(cell)
            && Numeral::parse(cell).is_some_and(|numeral| !cell.contains(char::is_alphabetic) || has_unit(numeral))
    };
    !grid.filled(row).any(|cell| is_amount(cell) || is_whole_date(cell))
}

/// How many of a row's cells are what columns are often called.
fn known_names(grid: &Grid, row: usize) -> usize {
    let is_known = |name: &Plain| [&AMOUNT, &DATE, &QUANTITY].iter().any(|list| list.is(name));
    if is_names(grid, row) { grid.filled(row).map(Plain::of).filter(is_known).count() } else { 0 }
}

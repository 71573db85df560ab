//! A table, found among the titles, notes and totals that people put around one.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use ember_language::pattern;
use ember_protocol::{Error, Result};
use regex::Regex;

use super::Section;
use super::numbers::{Mark, Numeral};

/// Rows times columns. A small file can describe a far larger grid than memory holds.
pub(super) const MAX_CELLS: usize = 50_000_000;

const ROWS_IN_SECTION: usize = 20;

/// How many rows are looked at to find the separator and the header.
const SAMPLE_ROWS: usize = 200;

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Table {
    /// Its sheet or section.
    pub place: Option<String>,
    pub header: Vec<String>,
    /// The data.
    pub rows: Vec<Row>,
    /// Titles, notes and totals, which no figure includes.
    asides: Vec<String>,
    /// How to read 1.234 where the table itself doesn't show it.
    pub usual_mark: Option<Mark>,
    /// The first row with more cells than the header. Its cells may be under the wrong names.
    pub overlong_row: Option<usize>,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Row {
    /// As a spreadsheet shows it.
    pub number: usize,
    pub cells: Vec<String>,
}

impl Row {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(String::as_str).filter(|cell| !cell.is_empty())
    }

    fn is_total(&self) -> bool {
        static TOTAL: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?i)^(?:(?:grand |sub[- ]?)?totals?|sum|summe|gesamt|totaal|totale)\s*(?::|\(.*\))?$")
                .expect("a fixed pattern")
        });
        self.filled().next().is_some_and(|label| TOTAL.is_match(label))
    }
}

impl Table {
    /// Reads CSV with whichever separator gives the most even rows.
    pub fn from_delimited(name: &str, text: &str) -> Result<Self> {
        let declared = text.split_once('\n').and_then(|(first, rest)| {
            let &[separator] = first.trim_matches('"').strip_prefix("sep=")?.as_bytes() else { return None };
            Some((separator, rest))
        });
        let (separator, text) = declared.unwrap_or_else(|| (separator_of(text), text));
        let rows: Vec<Row> = records(text, separator).collect();
        let swallowed = |row: &&Row| row.cells.last().is_some_and(|cell| cell.trim().contains('\n'));
        let unclosed = rows.last().filter(swallowed).filter(|_| text.matches('"').count() % 2 == 1);
        // A second stray mark closes the first, and the rows between them become one cell.
        let width = commonest(rows.iter().map(|row| row.cells.len())).map_or(0, |(width, _)| width);
        let holds_rows = |cell: &String| {
            let lines: Vec<&str> = cell.lines().collect();
            let is_row = |line: &&str| line.matches(char::from(separator)).count() + 1 == width;
            width > 1
                && lines.len() > 1
                && lines[..lines.len() - 1].iter().all(is_row)
                && lines[0].ends_with(char::is_numeric)
        };
        if let Some(row) = unclosed.or(rows.iter().find(|row| row.cells.iter().any(holds_rows))) {
            return Err(Error::bad_input(format!(
                "{name} has a quotation mark in row {} that is never closed. Close or remove it.",
                row.number
            )));
        }
        // Where the comma is the decimal mark, spreadsheets separate with something else.
        Ok(Self::new(None, rows, (separator == b',').then_some(Mark::Point)))
    }

    pub fn new(place: Option<String>, mut rows: Vec<Row>, usual_mark: Option<Mark>) -> Self {
        for cell in rows.iter_mut().flat_map(|row| &mut row.cells) {
            *cell = cell.replace('\u{feff}', "").split_whitespace().collect::<Vec<_>>().join(" ");
        }
        rows.retain(|row| row.filled().next().is_some());
        let width =
            rows.iter().map(|row| row.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
        let width = width.max().unwrap_or(0);
        let (start, header) = find_header(&rows);
        let joined = |row: &Row| row.filled().collect::<Vec<_>>().join(" | ");
        let mut asides: Vec<String> = rows.drain(..start).map(|row| joined(&row)).collect();
        let names = if header == Header::Present { rows.remove(0).cells } else { Vec::new() };
        let overlong =
            |row: &&Row| !names.is_empty() && row.cells.iter().skip(names.len()).any(|cell| !cell.is_empty());
        let overlong_row = rows.iter().find(overlong).map(|row| row.number);

        let is_wide = names.iter().filter(|name| !name.is_empty()).count() > 1;
        let is_lone_text =
            |row: &Row| row.filled().count() == 1 && row.filled().all(|cell| Numeral::parse(cell).is_none());
        let is_note =
            |row: &Row| is_wide && is_lone_text(row) && row.filled().all(|cell| cell.contains([' ', ':', '#', '`']));
        let end = rows.iter().rposition(|row| !is_note(row)).map_or(0, |last| last + 1);
        let (mut data, sums) = (Vec::new(), sum_rows(&rows[..end]));
        for (index, row) in rows.into_iter().enumerate() {
            if index >= end
                || row.is_total()
                || sums.contains(&index)
                || (is_lone_text(&row) && joined(&row).starts_with("# "))
            {
                asides.push(joined(&row));
            } else if row.cells != names {
                data.push(row);
            }
        }
        let name = |column: usize| names.get(column).filter(|name| !name.is_empty()).cloned();
        let header =
            (0..width).map(|column| name(column).unwrap_or_else(|| format!("column {}", column + 1))).collect();
        Self { place, header, rows: data, asides, usual_mark, overlong_row }
    }

    /// Each row names its columns, so that any passage of it stands alone.
    pub fn line(&self, row: &Row) -> String {
        let cells = self.header.iter().zip(&row.cells).filter(|(_, cell)| !cell.is_empty());
        cells.map(|(name, cell)| format!("{name}: {cell}")).collect::<Vec<_>>().join(" | ")
    }

    /// How a citation names these rows.
    pub fn place_of(&self, first: &Row, last: &Row) -> String {
        let rows = match (first.number, last.number) {
            (first, last) if first == last => format!("row {first}"),
            (first, last) => format!("rows {first}–{last}"),
        };
        self.place.as_ref().map_or_else(|| rows.clone(), |place| format!("{place}, {rows}"))
    }

    pub fn sections(&self) -> Vec<Section> {
        let mut asides = self.asides.clone();
        if self.rows.is_empty() && !self.header.is_empty() {
            asides.push(self.header.join(" | "));
        }
        let asides = (!asides.is_empty()).then(|| Section { place: self.place.clone(), text: asides.join("\n") });
        let rows = self.rows.chunks(ROWS_IN_SECTION).map(|rows| Section {
            place: rows.first().zip(rows.last()).map(|(first, last)| self.place_of(first, last)),
            text: rows.iter().map(|row| self.line(row)).collect::<Vec<_>>().join("\n"),
        });
        asides.into_iter().chain(rows).collect()
    }
}

/// The rows that only add up those above them, under a label such as "Food total" or, at the foot, under none.
/// The figures decide, since "Total Fitness" is a payee.
fn sum_rows(rows: &[Row]) -> BTreeSet<usize> {
    let says_total =
        |row: &Row| row.filled().next().is_some_and(|label| pattern!(r"(?i)\b(?:sub)?totals?\b").is_match(label));
    let has_label = |row: &Row| row.filled().any(|cell| Numeral::parse(cell).is_none());
    let is_bare_foot =
        |index: usize| index > 1 && index + 1 == rows.len() && !has_label(&rows[index]) && has_label(&rows[index - 1]);
    let may_be_sum = |index: usize| is_bare_foot(index) || says_total(&rows[index]);
    let mut found = BTreeSet::new();
    let Some(last) = (0..rows.len()).rfind(|&index| may_be_sum(index)) else { return found };
    // Each column's sums, of all rows and since the last total. Its decimal mark isn't known yet, so under both.
    let mut sums = BTreeMap::<(usize, usize), [f64; 2]>::new();
    for (index, row) in rows[..=last].iter().enumerate() {
        let numerals = row.cells.iter().enumerate().filter_map(|(column, cell)| Some((column, Numeral::parse(cell)?)));
        let values = numerals.flat_map(|(column, numeral)| {
            [((column, 0), numeral.value(Mark::Point)), ((column, 1), numeral.value(Mark::Comma))]
        });
        let values: Vec<_> = values.filter_map(|(key, value)| Some((key, value?))).collect();
        let is_sum = |(key, value): &((usize, usize), f64)| {
            *value != 0.0 && sums.get(key).is_some_and(|sums| sums.iter().any(|sum| (sum - value).abs() < 0.011))
        };
        // "Total Fitness, 1, 30" under one other row has a quantity that fits, and an amount that doesn't.
        let last_column = values.last().map(|((column, _), _)| *column);
        let fits = values.iter().filter(|((column, _), _)| Some(*column) == last_column).any(is_sum);
        if row.is_total() || (fits && may_be_sum(index)) {
            found.insert(index);
            sums.values_mut().for_each(|[_, recent]| *recent = 0.0);
        } else {
            for (key, value) in values {
                sums.entry(key).or_default().iter_mut().for_each(|sum| *sum += value);
            }
        }
    }
    found
}

#[derive(PartialEq)]
enum Header {
    Present,
    Absent,
}

/// Where the table starts, and whether with a header. Titles above it are narrower than its rows.
fn find_header(rows: &[Row]) -> (usize, Header) {
    let sample = &rows[..rows.len().min(SAMPLE_ROWS)];
    let usual = commonest(sample.iter().map(|row| row.filled().count())).map_or(0, |(width, _)| width);
    let is_value = |cell: &str| cell.starts_with(|c: char| !c.is_alphabetic()) && !cell.contains(char::is_alphabetic);
    let is_year = |cell: &str| cell.parse().is_ok_and(|year: u16| (1900..2100).contains(&year));
    let names =
        |row: &Row| row.filled().all(|cell| !cell.contains(char::is_numeric) || !is_value(cell) || is_year(cell));
    // One name may be missing: the corner above a column of labels.
    let covers = |row: &Row| match row.filled().count() {
        count if count >= usual => true,
        count => count + 1 == usual && row.cells.len() >= usual && row.cells.first().is_some_and(String::is_empty),
    };
    let is_label = |row: &Row| row.filled().next().is_some_and(|cell| cell.ends_with(':') || cell.starts_with("# "));
    match sample.iter().position(|row| covers(row) && !is_label(row)) {
        Some(start) if names(&sample[start]) => (start, Header::Present),
        // Rows wider than their header are data all the same.
        Some(start @ 1..) if sample[start - 1].filled().count() > 1 && names(&sample[start - 1]) => {
            (start - 1, Header::Present)
        }
        start => (start.unwrap_or(0), Header::Absent),
    }
}

fn separator_of(text: &str) -> u8 {
    // On a tie the later one wins: commas are also found inside numbers and text.
    let even_rows = |&separator: &u8| {
        let widths: Vec<usize> = records(text, separator).take(SAMPLE_ROWS).map(|row| row.cells.len()).collect();
        let split = commonest(widths.iter().copied().filter(|&width| width > 1));
        split.filter(|(_, count)| count * 4 > widths.len()).map(|(_, count)| count)
    };
    let separator = b",|;\t".iter().copied().filter(|s| even_rows(s).is_some()).max_by_key(even_rows).unwrap_or(b',');
    // A single column of 12,5 under a header with no comma in it.
    let is_one_column = text.lines().skip(1).all(|line| line.is_empty() || Numeral::parse(line).is_some());
    if is_one_column && !text.lines().next().unwrap_or("").contains(char::from(separator)) { b';' } else { separator }
}

/// The commonest value and its count. On a tie it is the larger.
fn commonest(values: impl Iterator<Item = usize>) -> Option<(usize, usize)> {
    let mut counts = BTreeMap::new();
    for value in values {
        *counts.entry(value).or_insert(0) += 1;
    }
    counts.into_iter().max_by_key(|&(_, count)| count)
}

fn records(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let reader =
        csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let mut number = 0;
    reader.into_records().flatten().map(move |record| {
        // The reader passes over empty lines, which a spreadsheet counts as rows.
        let start = record.position().map_or(0, |position| position.byte() as usize);
        number += 1 + text.bytes().skip(start).take_while(|&byte| byte == b'\n').count();
        Row { number, cells: record.iter().map(str::to_owned).collect() }
    })
}

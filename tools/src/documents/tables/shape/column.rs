//! What a column holds, and where its cells are.

use crate::documents::tables::date::{self, Habit, is_date};
use crate::documents::tables::grid::Grid;
use crate::documents::tables::numeral::Numeral;
use crate::documents::tables::vocabulary::{AMOUNT, DATE, IDENTIFIER, Plain, is_blank};

/// What most of a column's cells are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Text,
    Number,
    Date,
}

#[derive(Debug, Clone, PartialEq)]
pub(in crate::documents::tables) struct Column {
    pub name: String,
    /// The words of its name, with `unitPrice` as two.
    pub words: Plain,
    pub kind: Kind,
    /// Its place in the grid's rows.
    pub position: usize,
    /// Where a value is written once for the rows below it: the rows that have one.
    pub written_in: Option<Vec<u32>>,
}

impl Column {
    /// A column whose kind follows from some rows of data.
    pub(super) fn new(name: String, position: usize, grid: &Grid, sample: &[usize]) -> Self {
        let words = Plain::of(&ember_language::pattern!("([a-z])([A-Z])").replace_all(&name, "$1 $2"));
        let cells: Vec<&str> =
            sample.iter().map(|&row| grid.cell(row, position)).filter(|cell| !is_blank(cell)).collect();
        let count = |test: &dyn Fn(&str) -> bool| cells.iter().filter(|cell| test(cell)).count();
        let is_count_of_days = |cell: &str| date::read(cell, Habit { is_day_first: true, year: 2000 }).is_some();
        let dates = if DATE.is_in(&words) { count(&is_count_of_days) } else { count(&is_date) };
        let numbers = count(&|cell| Numeral::parse(cell).is_some());
        let names_things = name.ends_with('#')
            || words.words().next_back().is_some_and(|last| IDENTIFIER.is(&Plain::of(last)))
                && !AMOUNT.is_in(&words)
                && count(&|cell| cell.contains(['.', ','])) == 0
                && !words.words().any(|word| matches!(word, "per" | "this" | "last" | "pro"));
        let kind = if dates * 2 > cells.len() {
            Kind::Date
        } else if numbers > 0 && (numbers * 2 >= cells.len() || AMOUNT.is(&words)) && !names_things {
            Kind::Number
        } else {
            Kind::Text
        };
        Self { name, words, kind, position, written_in: None }
    }

    pub fn cell<'a>(&self, grid: &'a Grid, row: usize) -> &'a str {
        let Some(written_in) = &self.written_in else { return grid.cell(row, self.position) };
        let above = &written_in[..written_in.partition_point(|&source| source as usize <= row)];
        above.last().map_or("", |&source| grid.cell(source as usize, self.position))
    }

    /// The rows with a value, if its empty cells mean "as above": many are empty, and none repeats the one before.
    pub(super) fn sparse_rows(&self, grid: &Grid, rows: &[u32]) -> Option<Vec<u32>> {
        let cell = |row: u32| grid.cell(row as usize, self.position);
        if self.kind == Kind::Number || cell(*rows.first()?).is_empty() {
            return None;
        }
        let filled: Vec<u32> = rows.iter().copied().filter(|&row| !cell(row).is_empty()).collect();
        let is_sparse = filled.len() * 4 <= rows.len() * 3;
        (is_sparse && filled.windows(2).all(|pair| cell(pair[0]) != cell(pair[1]))).then_some(filled)
    }
}

//! A table, found among the titles, notes and totals that people put around one.

mod body;
mod column;
mod header;
mod ledger;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

pub(super) use body::Role;
pub(super) use column::Column;
pub use column::Kind;
pub(super) use ledger::Ledger;

use super::grid::Grid;
use super::numeral::Mark;
use super::vocabulary::{CURRENCY, currency};
use crate::documents::Section;

const ROWS_IN_SECTION: usize = 20;

/// How many rows, spread over a table, show what its columns hold.
const SAMPLE_ROWS: usize = 300;

/// The name of the column that the headings between rows make.
const SECTION: &str = "Section";

/// Where a grid is from.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Origin {
    /// Its sheet or section.
    pub place: Option<String>,
    /// How to read 1.234 where the table itself doesn't show it.
    pub usual_mark: Option<Mark>,
    /// A separator within a value may have split it in two.
    pub is_delimited: bool,
}

/// Its rows are known by their positions in the grid.
#[derive(Debug, Clone, PartialEq)]
pub(in crate::documents) struct Table {
    pub(super) grid: Arc<Grid>,
    pub(super) origin: Origin,
    pub(super) columns: Vec<Column>,
    data: Vec<u32>,
    /// The rows that no figure includes.
    pub(super) asides: Vec<(usize, Role)>,
    pub(super) ledger: Option<Ledger>,
    /// The column with a running balance.
    pub(super) balance: Option<usize>,
    /// The first row with more cells than the header. Its cells may be under the wrong names.
    pub(super) overlong_row: Option<usize>,
}

impl Table {
    /// The table in a document's text.
    pub fn of_rows(place: Option<String>, rows: impl Iterator<Item = Vec<String>>) -> Vec<Self> {
        let mut grid = Grid::default();
        rows.zip(1..).for_each(|(cells, number)| grid.push(number, cells));
        Self::all_in(grid, Origin { place, usual_mark: None, is_delimited: false })
    }

    /// The tables of a sheet, from the top down.
    pub(super) fn all_in(grid: Grid, origin: Origin) -> Vec<Self> {
        let (grid, mut tables, mut start) = (Arc::new(grid), Vec::new(), 0);
        while start < grid.len() {
            let header = header::find(&grid, start..grid.len());
            let end = header::next_table(&grid, &header, grid.len()).unwrap_or(grid.len());
            let above = (start..header.start).map(|row| (row, Role::Note));
            let rows = above.chain((header.end..end).zip(body::roles(&grid, &header, end)));
            tables.push(Self::new(grid.clone(), origin.clone(), header::names(&grid, &header), rows));
            start = end;
        }
        tables
    }

    /// A table whose every row is data.
    pub(super) fn of_records(names: Vec<String>, grid: Grid) -> Self {
        let origin = Origin { place: None, usual_mark: Some(Mark::Point), is_delimited: false };
        let rows = (0..grid.len()).map(|row| (row, Role::Data));
        Self::new(Arc::new(grid), origin, names, rows)
    }

    fn new(grid: Arc<Grid>, origin: Origin, names: Vec<String>, rows: impl Iterator<Item = (usize, Role)>) -> Self {
        let (mut data, mut asides) = (Vec::new(), Vec::new());
        for (row, role) in rows {
            if role == Role::Data { data.push(row as u32) } else { asides.push((row, role)) }
        }
        let mut table =
            Self { grid, origin, columns: Vec::new(), data, asides, ledger: None, balance: None, overlong_row: None };
        table.columns = table.named_columns(&names);
        table.carry_down();
        let is_overlong = |&row: &usize| {
            table.grid.width(row) > names.len() && table.grid.cells(row).skip(names.len()).any(|cell| !cell.is_empty())
        };
        let may_overrun = table.origin.is_delimited && !names.is_empty();
        let overlong_row = table.rows().take_while(|_| may_overrun).find(is_overlong);
        table.overlong_row = overlong_row;
        table.balance = ledger::running_balance(&table);
        table.ledger = Ledger::of(&table);
        table
    }

    /// The columns that have a name or a value. No two are called the same.
    fn named_columns(&self, names: &[String]) -> Vec<Column> {
        let width = self.rows().map(|row| self.grid.width(row)).max().unwrap_or(0).max(names.len());
        let (sample, mut columns): (Vec<usize>, Vec<Column>) = (self.sample().collect(), Vec::new());
        for position in 0..width {
            let name = match names.get(position).filter(|name| !name.is_empty()) {
                Some(name) if columns.iter().any(|other| other.name == *name) => format!("{name} {}", position + 1),
                Some(name) => name.clone(),
                None if self.rows().all(|row| self.grid.cell(row, position).is_empty()) => continue,
                None => format!("column {}", position + 1),
            };
            columns.push(Column::new(name, position, &self.grid, &sample));
        }
        columns
    }

    /// Gives the rows the values that are written once above them: as headings, or in the first columns.
    fn carry_down(&mut self) {
        for column in &mut self.columns {
            column.written_in = column.sparse_rows(&self.grid, &self.data);
            if column.written_in.is_none() {
                break;
            }
        }
        let headings = self.asides.iter().filter(|(_, role)| *role == Role::Heading);
        let headings: Vec<u32> = headings.map(|&(row, _)| row as u32).collect();
        let first = headings.first().and_then(|&row| self.grid.cells(row as usize).position(|cell| !cell.is_empty()));
        let Some(position) = first else { return };
        let is_free = self.rows().all(|row| self.grid.cell(row, position).is_empty());
        match self.columns.iter_mut().find(|column| is_free && column.position == position) {
            Some(column) => column.written_in = Some(headings),
            None => {
                let column = Column::new(SECTION.into(), position, &self.grid, &[]);
                self.columns.insert(0, Column { written_in: Some(headings), ..column });
            }
        }
    }

    /// The rows of data.
    pub(super) fn rows(&self) -> impl ExactSizeIterator<Item = usize> + DoubleEndedIterator + Clone {
        self.data.iter().map(|&row| row as usize)
    }

    pub(super) fn sample(&self) -> impl Iterator<Item = usize> {
        // An odd step doesn't fall in with rows that alternate.
        self.rows().step_by((self.data.len() / SAMPLE_ROWS) | 1)
    }

    pub(super) fn cell(&self, row: usize, column: &Column) -> &str {
        column.cell(&self.grid, row)
    }

    pub(super) fn column(&self, name: &str) -> Option<&Column> {
        self.columns.iter().find(|column| column.name == name)
    }

    pub(super) fn date_column(&self) -> Option<&Column> {
        self.columns.iter().find(|column| column.kind == Kind::Date)
    }

    /// Whether a column names the currency of each row.
    pub(super) fn holds_currencies(&self, column: &Column) -> bool {
        let mut cells = self.sample().map(|row| self.cell(row, column)).filter(|cell| !cell.is_empty()).peekable();
        let is_code = |cell: &str| !cell.contains(char::is_lowercase) && currency(cell).is_some();
        column.kind == Kind::Text && cells.peek().is_some() && (CURRENCY.is_in(&column.words) || cells.all(is_code))
    }

    /// What a row that is no data is called.
    pub(super) fn label(&self, row: usize) -> String {
        body::labels(&self.grid, row).collect::<Vec<_>>().join(" ").trim_end_matches(':').to_owned()
    }

    /// The rows after the last one of data.
    pub(super) fn foot(&self) -> &[(usize, Role)] {
        let last = self.rows().next_back().unwrap_or(0);
        &self.asides[self.asides.partition_point(|(row, _)| *row < last)..]
    }

    /// Each row names its columns, so that any passage of it stands alone.
    pub(super) fn line(&self, row: usize) -> String {
        let cells = self.columns.iter().map(|column| (&column.name, self.cell(row, column)));
        let cells = cells.filter(|(_, cell)| !cell.is_empty()).map(|(name, cell)| format!("{name}: {cell}"));
        cells.collect::<Vec<_>>().join(" | ")
    }

    /// How a citation names a run of the rows of data.
    pub(super) fn place_of(&self, rows: Range<usize>) -> Option<String> {
        let rows = self.data.get(rows)?;
        let rows = match [rows.first()?, rows.last()?].map(|&row| self.grid.number(row as usize)) {
            [first, last] if first == last => format!("row {first}"),
            [first, last] => format!("rows {first}–{last}"),
        };
        Some(self.origin.place.as_ref().map_or_else(|| rows.clone(), |place| format!("{place}, {rows}")))
    }

    pub fn sections(&self) -> Vec<Section> {
        let mut asides: Vec<String> = self.asides.iter().map(|&(row, _)| self.grid.joined(row)).collect();
        if self.data.is_empty() && !self.columns.is_empty() {
            asides.push(self.columns.iter().map(|column| column.name.as_str()).collect::<Vec<_>>().join(" | "));
        }
        let asides =
            (!asides.is_empty()).then(|| Section { place: self.origin.place.clone(), text: asides.join("\n") });
        let rows = self.data.chunks(ROWS_IN_SECTION).zip((0..).step_by(ROWS_IN_SECTION)).map(|(rows, start)| Section {
            place: self.place_of(start..start + rows.len()),
            text: rows.iter().map(|&row| self.line(row as usize)).collect::<Vec<_>>().join("\n"),
        });
        asides.into_iter().chain(rows).collect()
    }
}

/// The commonest value and its count. On a tie it is the larger.
pub(super) fn commonest(values: impl Iterator<Item = usize>) -> Option<(usize, usize)> {
    let mut counts = BTreeMap::new();
    for value in values {
        *counts.entry(value).or_insert(0) += 1;
    }
    counts.into_iter().max_by_key(|&(_, count)| count)
}

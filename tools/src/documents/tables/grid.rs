//! Rows of cells in one block of text, so that a large file takes little more than its own size.

use std::collections::BTreeSet;

/// A small file can describe far more cells than memory holds.
const MAX_BYTES: usize = 400_000_000;

/// The filled rows of a sheet. A row is known by its position here.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Grid {
    /// Each cell, with a tab after it.
    text: String,
    /// Where each cell starts in `text`.
    cells: Vec<u32>,
    rows: Vec<Row>,
    /// The numbers of the rows that the sheet hides or filters out.
    pub hidden: BTreeSet<u32>,
    /// Rows were dropped for want of room.
    pub has_overflowed: bool,
}

#[derive(Debug, PartialEq)]
struct Row {
    first_cell: u32,
    number: u32,
}

impl Grid {
    /// Adds a row under the number that a spreadsheet shows for it, unless it is empty.
    pub fn push(&mut self, number: u32, cells: impl IntoIterator<Item = impl AsRef<str>>) {
        self.has_overflowed |= self.text.len() > MAX_BYTES;
        if self.has_overflowed {
            return;
        }
        let (start, first_cell) = (self.text.len(), self.cells.len());
        for cell in cells {
            self.cells.push(self.text.len() as u32);
            self.push_tidied(cell.as_ref());
            self.text.push('\t');
        }
        if self.text.len() - start == self.cells.len() - first_cell {
            self.text.truncate(start);
            self.cells.truncate(first_cell);
        } else {
            self.rows.push(Row { first_cell: first_cell as u32, number });
        }
    }

    /// On one line, and without the full-width digits and signs that Chinese and Japanese keyboards type.
    fn push_tidied(&mut self, cell: &str) {
        let start = self.text.len();
        for word in cell.split_whitespace() {
            if self.text.len() > start {
                self.text.push(' ');
            }
            if word.is_ascii() {
                self.text.push_str(word);
                continue;
            }
            let shown = word.chars().filter(|c| !matches!(c, '\u{feff}' | '\u{200b}' | '\u{200e}' | '\u{200f}'));
            self.text.extend(shown.map(|c| match c {
                '！'..='～' => char::from((u32::from(c) - 0xfee0) as u8),
                _ => c,
            }));
        }
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn number(&self, row: usize) -> u32 {
        self.rows[row].number
    }

    /// Whether an empty row stands above a row.
    pub fn follows_gap(&self, row: usize) -> bool {
        row > 0 && self.number(row) > self.number(row - 1) + 1
    }

    /// How many cells a row has, empty ones too.
    pub fn width(&self, row: usize) -> usize {
        let end = self.rows.get(row + 1).map_or(self.cells.len(), |next| next.first_cell as usize);
        end - self.rows[row].first_cell as usize
    }

    pub fn cell(&self, row: usize, column: usize) -> &str {
        if column >= self.width(row) {
            return "";
        }
        let cell = self.rows[row].first_cell as usize + column;
        &self.text[self.start(cell)..self.start(cell + 1) - 1]
    }

    /// A row's cells, with a tab after each.
    pub fn line(&self, row: usize) -> &str {
        let first = self.rows[row].first_cell as usize;
        &self.text[self.start(first)..self.start(first + self.width(row))]
    }

    pub fn cells(&self, row: usize) -> impl DoubleEndedIterator<Item = &str> {
        self.line(row).split_terminator('\t')
    }

    pub fn filled(&self, row: usize) -> impl DoubleEndedIterator<Item = &str> {
        self.cells(row).filter(|cell| !cell.is_empty())
    }

    /// A row's filled cells as a line of text.
    pub fn joined(&self, row: usize) -> String {
        self.filled(row).collect::<Vec<_>>().join(" | ")
    }

    fn start(&self, cell: usize) -> usize {
        self.cells.get(cell).map_or(self.text.len(), |&start| start as usize)
    }
}

//! Which rows under a header are data, and which only sum up, carry over or comment.

use std::collections::BTreeMap;
use std::ops::Range;

use super::commonest;
use crate::documents::tables::date::is_date;
use crate::documents::tables::decimal::Decimal;
use crate::documents::tables::grid::Grid;
use crate::documents::tables::numeral::{Mark, Numeral};
use crate::documents::tables::vocabulary::{BALANCE, CARRIED, EXTRA, Plain, STATISTIC, TOTAL, currency};

/// How many rows show what a row of data looks like.
const SAMPLE_ROWS: usize = 200;

/// The most rows under a table's last total.
const FOOT_ROWS: usize = 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::documents::tables) enum Role {
    Data,
    /// It adds up rows above it, or gives their average or count.
    Total,
    /// Tax, shipping or a discount, under an invoice's items.
    Extra,
    /// An opening or closing balance.
    Balance,
    /// It names the rows under it.
    Heading,
    /// A title, a remark, or the header again.
    Note,
}

struct Body<'a> {
    grid: &'a Grid,
    rows: Range<usize>,
    roles: Vec<Role>,
    /// How many cells a row of data usually fills, and how many at the least.
    usual: usize,
    fewest: usize,
}

/// The role of each row under a header.
pub(super) fn roles(grid: &Grid, header: &Range<usize>, end: usize) -> Vec<Role> {
    let rows = header.end..end;
    let is_ordinary = |&row: &usize| !has_only_foot_words(grid, row) && !is_lone_text(grid, row);
    let widths = rows.clone().take(SAMPLE_ROWS).filter(is_ordinary).map(|row| grid.filled(row).count());
    let widths: Vec<usize> = widths.collect();
    let usual = commonest(widths.iter().copied()).map_or(0, |(width, _)| width);
    let fewest = widths.into_iter().min().unwrap_or(0);
    let mut body = Body { grid, roles: vec![Role::Data; rows.len()], rows, usual, fewest };
    body.find_notes(header);
    body.find_totals();
    body.find_foot();
    body.roles
}

impl Body<'_> {
    fn role(&self, row: usize) -> Role {
        self.roles[row - self.rows.start]
    }

    fn set(&mut self, row: usize, role: Role) {
        self.roles[row - self.rows.start] = role;
    }

    fn filled(&self, row: usize) -> usize {
        self.grid.filled(row).count()
    }

    fn is_dated(&self, row: usize) -> bool {
        self.grid.filled(row).any(is_date)
    }

    fn labels(&self, row: usize) -> impl Iterator<Item = &str> {
        labels(self.grid, row)
    }

    fn find_notes(&mut self, header: &Range<usize>) {
        let grid = self.grid;
        if self.usual < 2 {
            return;
        }
        let is_remark = |row: usize| {
            let is_apart = grid.follows_gap(row) && self.filled(row) <= 2 && self.filled(row) < self.usual;
            let is_sentence =
                is_lone_text(grid, row) && (self.usual > 2 || grid.line(row).contains([' ', ':', '#', '`']));
            let is_labelled = self.filled(row) == 2 && grid.cell(row, 0).ends_with(':');
            let says_more = || [&TOTAL, &EXTRA, &CARRIED].iter().any(|list| list.is_in(&Plain::of(grid.line(row))));
            is_sentence || ((is_apart || is_labelled) && self.labels(row).next().is_some() && !says_more())
        };
        let end = self.rows.clone().rfind(|&row| !is_remark(row)).map_or(self.rows.start, |last| last + 1);
        let is_sectioned = self.rows.start < end && is_lone_text(grid, self.rows.start);
        let is_heading = |row: usize| row + 1 < end && is_lone_text(grid, row) && !is_lone_text(grid, row + 1);
        let has_headings = is_sectioned && (self.rows.start..end).filter(|&row| is_heading(row)).count() > 1;
        for row in self.rows.clone() {
            let is_header = header.clone().any(|names| grid.line(names) == grid.line(row));
            let is_page_mark = (self.usual > 3 || grid.line(row).starts_with("# ")) && is_lone_text(grid, row);
            if has_headings && is_heading(row) {
                self.set(row, Role::Heading);
            } else if row >= end || is_header || is_page_mark {
                self.set(row, Role::Note);
            }
        }
    }

    /// The figures decide where the label leaves a doubt, since "Total" is a petrol station too.
    fn find_totals(&mut self) {
        let mut candidates = Vec::new();
        for row in self.rows.clone() {
            if self.role(row) != Role::Data {
                continue;
            }
            let words = Plain::of(self.grid.line(row));
            if CARRIED.is_in(&words) || (BALANCE.is_in(&words) && self.is_bare_balance(row)) {
                self.set(row, Role::Balance);
            } else if TOTAL.is_in(&words) || self.is_unlabelled_foot(row) {
                candidates.push(row);
            }
        }
        let Some(&last) = candidates.last() else { return };
        let columns = candidates.iter().filter_map(|&row| last_number(self.grid, row));
        let mut sums: BTreeMap<usize, Sums> = columns.map(|(column, _)| (column, Sums::default())).collect();
        for row in self.rows.start..=last {
            let fits = || last_number(self.grid, row).is_some_and(|(column, numeral)| sums[&column].come_to(numeral));
            if candidates.binary_search(&row).is_ok() && (self.is_called_total(row) || fits()) {
                self.set(row, Role::Total);
                sums.values_mut().for_each(|sums| sums.recent = Default::default());
            } else if self.role(row) == Role::Data {
                sums.iter_mut().for_each(|(&column, sums)| sums.add(self.grid.cell(row, column)));
            }
        }
    }

    fn is_bare_balance(&self, row: usize) -> bool {
        self.filled(row) < self.usual && self.labels(row).all(|label| BALANCE.is(&Plain::of(label)))
    }

    /// Whether a row of bare numbers ends a run of rows that have labels.
    fn is_unlabelled_foot(&self, row: usize) -> bool {
        let is_bare = |row: usize| self.grid.filled(row).all(|cell| Numeral::parse(cell).is_some());
        let ends_run = row + 1 == self.rows.end || self.filled(row + 1) > self.filled(row) || !is_bare(row + 1);
        row >= self.rows.start + 2 && is_bare(row) && !is_bare(row - 1) && ends_run
    }

    fn is_called_total(&self, row: usize) -> bool {
        let labels: Vec<&str> = self.labels(row).collect();
        let is_plain = labels.iter().any(|label| TOTAL.is(&Plain::of(label.split('(').next().unwrap_or(label))));
        let is_sparse = match is_plain {
            true => self.filled(row) < self.usual || labels.len() == 1,
            false => self.filled(row) < self.fewest,
        };
        !labels.is_empty() && is_sparse && !self.is_dated(row)
    }

    /// The rows at the end that are no items: all that follows a total, and an invoice's tax before one.
    fn find_foot(&mut self) {
        let has_word = |row: usize| has_only_foot_words(self.grid, row);
        let may_be_foot = |&row: &usize| {
            self.role(row) != Role::Data || (!self.is_dated(row) && (has_word(row) || self.filled(row) < self.fewest))
        };
        let tail = self.rows.clone().rev().take(FOOT_ROWS).take_while(may_be_foot).last().unwrap_or(self.rows.end);
        let is_surely_foot = |&row: &usize| {
            let is_rate = self.labels(row).any(|label| label.contains('%'));
            let is_average = self.labels(row).any(|label| label.len() > 5 && STATISTIC.is(&Plain::of(label)));
            let stands_out = self.filled(row) < self.fewest || is_rate || (is_average && self.usual == 2);
            self.role(row) == Role::Total || (self.role(row) == Role::Data && has_word(row) && stands_out)
        };
        let Some(start) = (tail..self.rows.end).find(is_surely_foot) else { return };
        for row in start..self.rows.end {
            let words = Plain::of(self.grid.line(row));
            let role = match self.role(row) {
                Role::Data if TOTAL.is_in(&words) || BALANCE.is_in(&words) => Role::Total,
                Role::Data if EXTRA.is_in(&words) => Role::Extra,
                Role::Data if STATISTIC.is_in(&words) => Role::Total,
                // A fee of any name is an extra, as long as a total follows it.
                Role::Data if (row..self.rows.end).any(|below| self.role(below) == Role::Total) => Role::Extra,
                Role::Data => Role::Note,
                known => known,
            };
            self.set(row, role);
        }
    }
}

/// A column's sums. Its decimal mark isn't known yet, so each is kept under both.
#[derive(Default)]
struct Sums {
    all: [Decimal; 2],
    /// Since the last total.
    recent: [Decimal; 2],
}

impl Sums {
    fn values(numeral: Numeral) -> [Decimal; 2] {
        [Mark::Point, Mark::Comma].map(|mark| numeral.value(mark).unwrap_or_default())
    }

    fn add(&mut self, cell: &str) {
        for (at, value) in Numeral::parse(cell).into_iter().flat_map(Self::values).enumerate() {
            self.all[at] += value;
            self.recent[at] += value;
        }
    }

    fn come_to(&self, numeral: Numeral) -> bool {
        Self::values(numeral).into_iter().enumerate().any(|(at, value)| {
            let is_near = |sum: Decimal| (sum - value).abs() <= Decimal::CENT;
            value != Decimal::ZERO && (is_near(self.all[at]) || is_near(self.recent[at]))
        })
    }
}

/// A row's cells that are words.
pub(super) fn labels(grid: &Grid, row: usize) -> impl Iterator<Item = &str> {
    grid.filled(row).filter(|cell| Numeral::parse(cell).is_none() && !is_date(cell) && currency(cell).is_none())
}

/// Whether each of a row's labels speaks of a total, a tax or the like. An item that is "paid" has a name too.
fn has_only_foot_words(grid: &Grid, row: usize) -> bool {
    let has_word =
        |label: Plain| [&TOTAL, &EXTRA, &STATISTIC, &BALANCE, &CARRIED].iter().any(|list| list.is_in(&label));
    labels(grid, row).next().is_some() && labels(grid, row).map(Plain::of).all(has_word)
}

fn is_lone_text(grid: &Grid, row: usize) -> bool {
    let mut cells = grid.filled(row);
    cells.next().is_some_and(|cell| cells.next().is_none() && Numeral::parse(cell).is_none())
}

/// "Total Fitness, 1, 30" under one other row has a quantity that fits, and an amount that doesn't.
fn last_number(grid: &Grid, row: usize) -> Option<(usize, Numeral<'_>)> {
    let numbers = grid.cells(row).enumerate().filter_map(|(column, cell)| Some((column, Numeral::parse(cell)?)));
    numbers.filter(|(_, numeral)| numeral.unit != "%").last()
}

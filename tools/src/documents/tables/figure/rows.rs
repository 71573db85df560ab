//! Figures that are rows of the table: the highest, the latest, a list.

use std::collections::{BTreeMap, HashSet};

use ember_language::wording::{bullets, literal, more};

use super::amounts::Amount;
use super::{Work, says};
use crate::documents::tables::decimal::Decimal;
use crate::documents::tables::query::{Figure, Rank};
use crate::documents::tables::shape::{Column, Role};
use crate::documents::tables::vocabulary::is_blank;

/// How many rows are listed, and how many of their columns.
const MAX_ROWS: usize = 25;
const MAX_COLUMNS: usize = 8;

impl Work<'_> {
    /// The rows with the highest or the lowest amounts, in each currency. Rows that tie are all there.
    pub(super) fn extremes(&self, rows: &[u32]) -> Vec<String> {
        let mut units: BTreeMap<&str, Vec<(Decimal, u32)>> = BTreeMap::new();
        for (amount, row) in rows.iter().filter_map(|&row| Some((self.amount(row as usize)?, row))) {
            units.entry(amount.unit).or_default().push((amount.value, row));
        }
        let mut parts = Vec::new();
        for (unit, ranked) in &mut units {
            ranked.sort_unstable_by_key(|&(value, row)| {
                (if self.figure == Figure::Highest { -value } else { value }, row)
            });
            let (last, _) = ranked[self.wanted().min(ranked.len()) - 1];
            let count = ranked.iter().rposition(|(value, _)| *value == last).map_or(0, |tied| tied + 1);
            parts.push(self.statement(&[Amount { value: ranked[0].0, unit }]));
            parts.push(self.listing(ranked[..count].iter().map(|(_, row)| *row as usize)));
        }
        parts.extend((units.len() > 1).then(|| says::kept_apart(self.language())));
        parts
    }

    /// The first or the last of some rows, which are in the order of time.
    pub(super) fn ends(&self, rows: &[u32]) -> Vec<String> {
        let rows = rows.iter().map(|&row| row as usize);
        let picked: Vec<usize> = match self.figure {
            Figure::First => self.opening_balance().into_iter().chain(rows).take(self.wanted()).collect(),
            _ => rows.rev().take(self.wanted()).collect(),
        };
        let value = picked.first().and_then(|&row| self.value(row));
        let statement = value.map(|value| says::is(self.language(), self.subject(), format!("**{value}**")));
        statement.into_iter().chain([self.listing(picked.into_iter())]).collect()
    }

    /// The row that carries a balance in, before all others.
    fn opening_balance(&self) -> Option<usize> {
        let mut carried = self.table.asides.iter().filter(|(_, role)| *role == Role::Balance).map(|(row, _)| *row);
        let (first, last) = (*self.rows.first()? as usize, *self.rows.last()? as usize);
        let opening = if first <= last {
            carried.next().filter(|row| *row < first)
        } else {
            carried.next_back().filter(|row| *row > first)
        };
        opening.filter(|&row| self.is_of_balance() && self.query.conditions.is_empty() && self.amount(row).is_some())
    }

    /// The rows, or only the different values of the column of text that is asked for.
    pub(super) fn list(&self) -> Vec<String> {
        let (language, rows) = (self.language(), self.rows());
        if let Some((row, value)) =
            self.rows().next().filter(|_| self.rows.len() == 1).and_then(|row| Some((row, self.value(row)?)))
        {
            return vec![says::is(language, self.name(), format!("**{value}**")), self.listing([row].into_iter())];
        }
        match self.text_column().filter(|_| self.query.conditions.is_empty()) {
            Some(column) => {
                let values = self.different(column);
                vec![
                    says::different(language, literal(&column.name), values.len()),
                    bullets(language, values.into_iter().map(literal)),
                ]
            }
            None => vec![self.listing(rows)],
        }
    }

    /// A column's different values in the rows, whatever their case.
    pub(super) fn different(&self, column: &Column) -> Vec<&str> {
        let mut seen = HashSet::new();
        let cells = self.rows().map(|row| self.table.cell(row, column));
        cells.filter(|cell| !is_blank(cell) && seen.insert(cell.to_lowercase())).collect()
    }

    fn wanted(&self) -> usize {
        self.rank.map_or(1, |(Rank::Top(count) | Rank::Bottom(count))| count.max(1))
    }

    /// What a row has in the column that is asked for.
    fn value(&self, row: usize) -> Option<String> {
        match (&self.amounts, self.text_column()) {
            (Some(amounts), _) => amounts.get(row).ok().map(|amount| amounts.written(amount)),
            (None, column) => Some(literal(self.table.cell(row, column?))).filter(|cell| !cell.is_empty()),
        }
    }

    /// Rows as a Markdown table. Of many columns, it has the first ones and those that the query names.
    fn listing(&self, rows: impl ExactSizeIterator<Item = usize>) -> String {
        let (table, left) = (self.table, rows.len().saturating_sub(MAX_ROWS));
        let rows: Vec<usize> = rows.take(MAX_ROWS).collect();
        let is_amount = |at: usize| table.ledger.is_some_and(|ledger| ledger.amounts().contains(&at));
        let is_shown = |&(at, column): &(usize, &Column)| {
            let matters = at < MAX_COLUMNS || is_amount(at) || self.query.columns().any(|name| name == column.name);
            matters && rows.iter().any(|&row| !table.cell(row, column).is_empty())
        };
        let columns: Vec<&Column> =
            table.columns.iter().enumerate().filter(is_shown).map(|(_, column)| column).collect();
        let line = |first: String, cells: Vec<&str>| {
            cells.into_iter().fold(format!("| {first} |"), |line, cell| format!("{line} {} |", says::in_table(cell)))
        };
        let head = line(says::row(self.language()), columns.iter().map(|column| column.name.as_str()).collect());
        let body = rows.iter().map(|&row| {
            line(table.grid.number(row).to_string(), columns.iter().map(|column| table.cell(row, column)).collect())
        });
        let rest = (left > 0).then(|| format!("\n… {}.", more(self.language(), left)));
        let lines = [head, format!("|{}", "---|".repeat(columns.len() + 1))].into_iter().chain(body).chain(rest);
        lines.collect::<Vec<_>>().join("\n")
    }
}

//! How an account's table tells money out from money in, and which column is its running balance.

use super::{Column, Kind, Table};
use crate::documents::tables::decimal::Decimal;
use crate::documents::tables::numeral::{Mark, Numeral, Side};
use crate::documents::tables::vocabulary::{
    AMOUNT, BALANCE, IN, INCOME, List, METHOD, OUT, PAY, Plain, QUANTITY, REPAYMENT, currency,
};

/// The columns are positions among the table's.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::documents::tables) enum Ledger {
    /// A column for each way.
    Split { out: usize, into: usize },
    /// A sign, or CR and DR. An amount with neither goes this way.
    Signed { amount: usize, unmarked: Side },
    /// Another column says which rows are money in.
    Labelled { amount: usize, label: usize },
}

impl Ledger {
    pub(super) fn of(table: &Table) -> Option<Self> {
        let numbers = (0..table.columns.len()).filter(|&at| Some(at) != table.balance);
        let numbers: Vec<usize> = numbers.filter(|&at| table.columns[at].kind == Kind::Number).collect();
        if let Some(split) = split(table) {
            return Some(split);
        }
        let is_marked = |&at: &usize| numerals(table, at).any(|numeral| numeral.side.is_some() && numeral.unit != "%");
        let is_money = |&at: &usize| numerals(table, at).any(|numeral| currency(numeral.unit).is_some());
        let amount = numbers.iter().copied().find(|&at| AMOUNT.is_in(&table.columns[at].words));
        let is_account = table.balance.is_some() || (numbers.len() == 1 && table.date_column().is_some());
        let amount = amount.or_else(|| {
            numbers.iter().copied().find(|at| is_account && (is_marked(at) || is_money(at) || table.balance.is_some()))
        })?;
        match unmarked_side(table, amount) {
            Some(unmarked) => Some(Self::Signed { amount, unmarked }),
            None => Some(Self::Labelled { amount, label: label(table)? }),
        }
    }

    /// The columns that "spent", "received" and "net" stand for.
    pub fn amounts(self) -> [usize; 2] {
        match self {
            Self::Split { out, into } => [out, into],
            Self::Signed { amount, .. } | Self::Labelled { amount, .. } => [amount; 2],
        }
    }
}

fn numerals(table: &Table, at: usize) -> impl Iterator<Item = Numeral<'_>> {
    table.sample().filter_map(move |row| Numeral::parse(table.cell(row, &table.columns[at])))
}

/// A month with no money in has that column empty. Times and stock go in and out too.
fn split(table: &Table) -> Option<Ledger> {
    let named = |list: &List| {
        let is_named = |column: &Column| {
            let rest = column.words.words().filter(|word| !AMOUNT.is(&Plain::of(word)) && currency(word).is_none());
            let rest = rest.collect::<Vec<_>>().join(" ");
            rest.len() > 1 && list.is(&Plain::of(&rest))
        };
        let is_money = |&at: &usize| {
            let column = &table.columns[at];
            let has_amounts = column.kind == Kind::Number || table.rows().all(|row| table.cell(row, column).is_empty());
            has_amounts
                && numerals(table, at).all(|numeral| numeral.unit.is_empty() || currency(numeral.unit).is_some())
        };
        (0..table.columns.len()).filter(|&at| is_named(&table.columns[at])).find(is_money)
    };
    Some(Ledger::Split { out: named(&OUT)?, into: named(&IN)? })
}

/// Which way an amount with no sign goes, where the signs tell the ways apart.
fn unmarked_side(table: &Table, amount: usize) -> Option<Side> {
    let (mut negative, mut positive) = (Vec::new(), Vec::new());
    let (mut has_debit, mut has_credit) = (false, false);
    // One salary among thousands of rows is enough, so all of them are looked at.
    for row in table.rows() {
        let Some(numeral) = Numeral::parse(table.cell(row, &table.columns[amount])) else { continue };
        match numeral.side {
            Some(Side::Out) => has_debit = true,
            _ if numeral.is_negative => negative.push(row as u32),
            Some(Side::In) => has_credit = true,
            None => positive.push(row as u32),
        }
    }
    if has_debit || (has_credit && !negative.is_empty()) {
        return Some(Side::In);
    }
    if has_credit || negative.is_empty() {
        return has_credit.then_some(Side::Out);
    }
    let says = |list: &List, rows: &[u32]| {
        rows.iter().take(200).any(|&row| list.is_in(&Plain::of(table.grid.line(row as usize))))
    };
    let is_mostly_positive = negative.len() < positive.len();
    if says(&PAY, &positive) && !says(&PAY, &negative) {
        Some(Side::In)
    } else if is_mostly_positive
        && (says(&PAY, &negative) || says(&REPAYMENT, &negative) && !says(&REPAYMENT, &positive))
    {
        // A card's statement counts what is owed.
        Some(Side::Out)
    } else {
        // Otherwise a few negative amounts are refunds or returns, in a plain column.
        (!is_mostly_positive || table.balance.is_some()).then_some(Side::In)
    }
}

/// A column of "debit" and "credit", or one that calls some rows income.
fn label(table: &Table) -> Option<usize> {
    table.columns.iter().position(|column| {
        if column.kind != Kind::Text {
            return false;
        }
        let cells = table.sample().map(|row| table.cell(row, column)).filter(|cell| !cell.is_empty());
        let cells: Vec<Plain> = cells.map(Plain::of).collect();
        let are_sides = cells.iter().all(|cell| IN.is(cell) || OUT.is(cell)) && !METHOD.is_in(&column.words);
        cells
            .iter()
            .any(|cell| INCOME.is(cell) || (are_sides && (cell.words().any(|word| word.len() > 1) || IN.is(cell))))
    })
}

/// A column that is called a balance, and moves from row to row by an amount beside it.
pub(super) fn running_balance(table: &Table) -> Option<usize> {
    let numbers = || table.columns.iter().enumerate().filter(|(_, column)| column.kind == Kind::Number);
    let (at, balance) = numbers().find(|(_, column)| BALANCE.is_in(&column.words))?;
    let value = |row: usize, column: &Column| Numeral::parse(table.cell(row, column))?.value(Mark::Point);
    let amounts: Vec<&Column> = numbers()
        .map(|(_, column)| column)
        .filter(|column| *column != balance && !QUANTITY.is(&column.words))
        .collect();
    let rows: Vec<usize> = table.rows().filter(|&row| value(row, balance).is_some()).take(50).collect();
    let moves = |pair: &&[usize]| {
        let change = (value(pair[0], balance).unwrap_or_default() - value(pair[1], balance).unwrap_or_default()).abs();
        let sizes = pair.iter().flat_map(|&row| amounts.iter().filter_map(move |column| value(row, column)));
        change != Decimal::ZERO && sizes.map(Decimal::abs).any(|size| size == change)
    };
    let is_statement = table.date_column().is_some() && split(table).is_some();
    (is_statement || (rows.len() > 1 && rows.windows(2).filter(moves).count() * 3 >= rows.len() - 1)).then_some(at)
}

//! The rows that meet a query's conditions, and those conditions in words.

use std::cmp::Ordering;
use std::collections::{BTreeSet, HashSet};
use std::mem::discriminant;
use std::ops::RangeInclusive;

use chrono::{Datelike, NaiveDate, Weekday};
use ember_language::wording::{literal, quoted, series};
use ember_language::words::{alike, stems};

use super::amounts::Amounts;
use super::dates::{Dates, stretches};
use super::{Figured, Setting, column, says};
use crate::documents::tables::decimal::Decimal;
use crate::documents::tables::numeral::{Mark, Numeral};
use crate::documents::tables::period::Period;
use crate::documents::tables::query::{Comparison, Condition, Value};
use crate::documents::tables::shape::{Column, Kind, Role, Table};
use crate::documents::tables::vocabulary::{DESCRIPTION, Plain, currency, is_blank};

/// How many values a remark names.
const FEW: usize = 6;

pub(super) struct Selection<'a> {
    table: &'a Table,
    setting: &'a Setting,
    /// In the table's order.
    pub rows: Vec<u32>,
    /// Each condition in words.
    pub conditions: Vec<String>,
    /// What the reply should say of them.
    pub remarks: Vec<String>,
    /// The rows that are no data, such as an invoice's tax, where only they have what was asked for.
    pub asides: Vec<usize>,
    /// A month or a day without its year has rows in several years.
    pub spans_years: bool,
}

impl<'a> Selection<'a> {
    pub fn of(table: &'a Table, conditions: &[Condition], setting: &'a Setting) -> Figured<Self> {
        let rows = table.rows().map(|row| row as u32).collect();
        let (words, remarks, asides) = Default::default();
        let mut selection = Self { table, setting, rows, conditions: words, remarks, asides, spans_years: false };
        let periods = conditions.iter().flat_map(|condition| periods(&condition.values));
        let years: BTreeSet<i32> = periods.filter_map(Period::year).collect();
        let year = years.first().copied().filter(|_| years.len() == 1);
        let mut conditions = merged(conditions);
        // Dates come last, so that only the rows that matter are missed for having none.
        conditions.sort_by_key(|condition| matches!(condition.values.first(), Some(Value::Period(_))));
        for condition in &conditions {
            match condition.values.first() {
                Some(Value::Text(_)) => selection.by_text(condition)?,
                Some(Value::Period(_)) => selection.by_date(condition, year)?,
                Some(Value::Number(_) | Value::Column(_)) => selection.by_number(condition)?,
                None => {}
            }
        }
        Ok(selection)
    }

    fn by_number(&mut self, condition: &Condition) -> Figured<()> {
        let language = self.setting.now.language;
        let amounts = Amounts::named(self.table, &condition.column, language)?;
        let (mut bounds, mut others, mut names) = (Vec::new(), Vec::new(), Vec::new());
        for value in &condition.values {
            if let Value::Column(name) = value {
                others.push(Amounts::named(self.table, name, language)?);
                names.extend(others.last().map(|other| other.name.clone()));
            } else if let Some(bound) = number(value) {
                bounds.push(bound);
                let is_code = self.table.column(&condition.column).is_some_and(|column| column.kind == Kind::Text);
                let written = bound.written(bound.places(), language);
                names.push(if is_code { written.replace(|c: char| !c.is_ascii_digit(), "") } else { written });
            }
        }
        let mut units = BTreeSet::new();
        self.rows.retain(|&row| {
            let Ok(amount) = amounts.get(row as usize) else { return false };
            units.insert(amount.unit);
            let beside = others.iter().filter_map(|other| Some(other.get(row as usize).ok()?.value));
            holds(condition.comparison, bounds.iter().copied().chain(beside).map(|bound| amount.value.cmp(&bound)))
        });
        if units.len() > 1 {
            self.remarks.push(says::compared_as_written(language, &amounts.name));
        }
        self.conditions.push(says::condition(language, &amounts.name, condition.comparison, &names));
        Ok(())
    }

    fn by_date(&mut self, condition: &Condition, year: Option<i32>) -> Figured<()> {
        let now = &self.setting.now;
        let dates = Dates::of(self.table, column(self.table, &condition.column, now.language)?, self.setting)?;
        let is_bound = !matches!(condition.comparison, Comparison::Is | Comparison::IsNot);
        let (months, mut days, mut weekdays) = (dates.months(), Vec::new(), Vec::new());
        for period in periods(&condition.values) {
            match (period, year) {
                (Period::Weekday(day), _) => weekdays.push(day),
                (Period::Weekend, _) => weekdays.extend([Weekday::Sat, Weekday::Sun]),
                (_, Some(year)) if !is_bound => days.extend(period.days(year, now.today())),
                _ => {
                    let mut meant = stretches(period, &months, now.today());
                    if is_bound {
                        let in_year = meant.iter().rfind(|days| Some(days.start().year()) == year);
                        meant = Vec::from_iter(in_year.or(meant.last()).cloned());
                    }
                    self.spans_years |= meant.len() > 1 && condition.comparison == Comparison::Is;
                    days.extend(meant);
                }
            }
        }
        let mut undated = Vec::new();
        self.rows.retain(|&row| {
            let Some(date) = dates.get(row as usize) else {
                undated.push(row as usize);
                return false;
            };
            let in_week = weekdays.iter().map(|day| date.weekday().number_from_monday().cmp(&day.number_from_monday()));
            holds(condition.comparison, days.iter().map(|days| place(date, days)).chain(in_week))
        });
        self.remarks.extend(says::undated(now.language, self.table, &undated, dates.column));
        let names =
            days.iter().map(|days| says::days(now, days)).chain(weekdays.iter().map(|&day| says::weekday(now, day)));
        let names: Vec<String> = names.collect();
        self.conditions.push(says::date_condition(
            now.language,
            &literal(&dates.column.name),
            condition.comparison,
            &names,
        ));
        if let Some((first, last)) = months.first().zip(months.last()).filter(|_| self.rows.is_empty()) {
            self.remarks.push(says::table_covers(now.language, says::month(now, *first), says::month(now, *last)));
        }
        Ok(())
    }

    fn by_text(&mut self, condition: &Condition) -> Figured<()> {
        let (table, language) = (self.table, self.setting.now.language);
        let (asked, is_wanted) =
            (column(table, &condition.column, language)?, condition.comparison != Comparison::IsNot);
        let mut found = Vec::new();
        for value in &condition.values {
            let Value::Text(text) = value else { continue };
            // A model may well look for a shop among the categories.
            let others =
                table.columns.iter().filter(|other| *other != asked && other.kind == Kind::Text && !text.is_empty());
            match [asked].into_iter().chain(others).find_map(|column| Match::of(table, column, text)) {
                Some(matched) => found.push(matched),
                None => self.miss(text, asked, is_wanted),
            }
        }
        let fits = |row: usize| found.iter().any(|matched| matched.cells.contains(table.cell(row, matched.column)));
        self.rows.retain(|&row| fits(row as usize) == is_wanted);
        let mut parts = Vec::new();
        for alike in found.chunk_by(|a, b| a.column == b.column && a.is_whole == b.is_whole) {
            let (name, values) = (
                literal(&alike[0].column.name),
                Vec::from_iter(alike.iter().map(|one| says::value(language, one.shown))),
            );
            parts.push(match alike[0].is_whole {
                true => says::condition(language, &name, condition.comparison, &values),
                false => says::word_condition(language, &name, is_wanted, &values),
            });
        }
        self.conditions.extend((!parts.is_empty()).then(|| says::alternatives(language, &parts, is_wanted)));
        let near = found.iter().flat_map(|matched| &matched.near);
        let near = near.filter(|cell| is_wanted && !found.iter().any(|matched| matched.cells.contains(**cell)));
        let near: Vec<String> = near.take(FEW).map(|cell| quoted(language, cell)).collect();
        self.remarks.extend((!near.is_empty()).then(|| says::not_counted(language, series(language, &near))));
        if !found.is_empty() {
            self.asides.clear();
        }
        Ok(())
    }

    /// No row of data has a text.
    fn miss(&mut self, text: &str, column: &Column, is_wanted: bool) {
        let (table, language, words) = (self.table, self.setting.now.language, Wording::of(text));
        let asides =
            table.asides.iter().filter(|(row, role)| *role != Role::Heading && words.is_in(table.grid.line(*row)));
        let asides: Vec<usize> = asides.map(|(row, _)| *row).collect();
        if !asides.is_empty() {
            self.asides.extend(asides.into_iter().filter(|_| is_wanted));
            return;
        }
        self.remarks.push(says::nowhere(language, says::value(language, text)));
        let values = distinct(table, column).take(2 * FEW + 1).map(|cell| says::value(language, cell));
        let values: Vec<String> = values.collect();
        if values.len() <= 2 * FEW && !text.is_empty() {
            self.remarks.push(says::column_has(language, literal(&column.name), series(language, &values)));
        }
    }
}

/// The cells of a column that a text stands for.
struct Match<'a> {
    column: &'a Column,
    cells: HashSet<&'a str>,
    /// The text as the table spells it, if a cell is just that.
    shown: &'a str,
    is_whole: bool,
    /// Cells that have its words among others, and are something else: "Fast food" beside "Food".
    near: Vec<&'a str>,
}

impl<'a> Match<'a> {
    fn of(table: &'a Table, column: &'a Column, text: &'a str) -> Option<Self> {
        let wording = Wording::of(text);
        let (mut whole, mut partial) = (Vec::new(), Vec::new());
        for cell in distinct(table, column) {
            if wording.is(cell) {
                whole.push(cell);
            } else if wording.is_in(cell) {
                partial.push(cell);
            }
        }
        if whole.is_empty() && partial.is_empty() {
            // Stemming is slow, so it waits until it is needed: "groceries" for "Grocery", or a typo.
            let wanted = stems(text);
            let has = |cell: &&str| {
                let own = stems(cell);
                !wanted.is_empty() && wanted.iter().all(|word| own.iter().any(|other| alike(word, other)))
            };
            let akin = distinct(table, column).take(10_000).filter(has);
            (whole, partial) = akin.partition(|cell| stems(cell).len() == wanted.len());
        }
        let is_whole = partial.is_empty() || (!whole.is_empty() && !DESCRIPTION.is_in(&column.words));
        let shown = if is_whole { *whole.first()? } else { text };
        let near = if is_whole { std::mem::take(&mut partial) } else { Vec::new() };
        Some(Self { column, cells: whole.into_iter().chain(partial).collect(), shown, is_whole, near })
    }
}

/// A text to look for, whatever its case and accents.
struct Wording<'a> {
    text: &'a str,
    plain: Plain,
}

impl<'a> Wording<'a> {
    fn of(text: &'a str) -> Self {
        Self { text, plain: Plain::of(text) }
    }

    fn is(&self, cell: &str) -> bool {
        if self.text.is_empty() {
            return is_blank(cell);
        }
        // "A+" is not "A-", nor "C++" "C".
        let has_signs = self.text.ends_with(['+', '-', '#']) || cell.ends_with(['+', '-', '#']) || is_blank(cell);
        let is_same_currency = currency(self.text).is_some_and(|code| currency(cell) == Some(code));
        is_same_currency || if has_signs { cell.eq_ignore_ascii_case(self.text) } else { Plain::of(cell) == self.plain }
    }

    fn is_in(&self, cell: &str) -> bool {
        Plain::of(cell).contains(&self.plain)
    }
}

/// A column's different cells, in the table's order.
pub(super) fn distinct<'a>(table: &'a Table, column: &'a Column) -> impl Iterator<Item = &'a str> {
    let mut seen = HashSet::new();
    table.rows().map(move |row| table.cell(row, column)).filter(move |cell| seen.insert(*cell))
}

/// "North and South" means either, since no row is both.
fn merged(conditions: &[Condition]) -> Vec<Condition> {
    let mut merged: Vec<Condition> = Vec::new();
    for condition in conditions {
        let is_rival = |other: &&mut Condition| {
            let kind = |condition: &Condition| periods(&condition.values).next().map(|period| discriminant(&period));
            let are_equalities = [other.comparison, condition.comparison] == [Comparison::Is; 2];
            are_equalities && other.column == condition.column && kind(other) == kind(condition)
        };
        match merged.iter_mut().find(is_rival) {
            Some(other) => {
                let new: Vec<Value> =
                    condition.values.iter().filter(|value| !other.values.contains(value)).cloned().collect();
                other.values.extend(new);
            }
            None => merged.push(condition.clone()),
        }
    }
    merged
}

fn periods(values: &[Value]) -> impl Iterator<Item = Period> {
    values.iter().filter_map(|value| if let Value::Period(period) = value { Some(*period) } else { None })
}

fn number(value: &Value) -> Option<Decimal> {
    let Value::Number(digits) = value else { return None };
    Numeral::parse(digits)?.value(Mark::Point)
}

fn place(date: NaiveDate, days: &RangeInclusive<NaiveDate>) -> Ordering {
    if days.contains(&date) { Ordering::Equal } else { date.cmp(days.start()) }
}

/// Whether a comparison holds, given how a cell stands to each of its values.
fn holds(comparison: Comparison, mut orders: impl Iterator<Item = Ordering>) -> bool {
    match comparison {
        Comparison::Is => orders.any(Ordering::is_eq),
        Comparison::IsNot => orders.all(Ordering::is_ne),
        Comparison::Over => orders.any(Ordering::is_gt),
        Comparison::AtLeast => orders.any(Ordering::is_ge),
        Comparison::Under => orders.any(Ordering::is_lt),
        Comparison::AtMost => orders.any(Ordering::is_le),
    }
}

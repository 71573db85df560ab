//! The day of each row.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use chrono::{Datelike, NaiveDate};
use ember_protocol::DateOrder;

use super::amounts::{unit_in_name, usual_mark};
use super::{Figured, Setting, says};
use crate::documents::tables::date::{self, Habit, Order, date_in};
use crate::documents::tables::numeral::{Mark, Numeral};
use crate::documents::tables::period::{Period, Span};
use crate::documents::tables::shape::{Column, Table};

pub(super) struct Dates<'a> {
    table: &'a Table,
    pub column: &'a Column,
    habit: Habit,
}

impl<'a> Dates<'a> {
    /// The column itself shows its order where any day is past the 12th. Otherwise the setting does, or the money.
    pub fn of(table: &'a Table, column: &'a Column, setting: &Setting) -> Figured<Self> {
        let (mut has_day_first, mut has_month_first, mut open) = (false, false, None);
        for row in table.rows() {
            match date::order(table.cell(row, column)) {
                Some(Order::DayFirst) => has_day_first = true,
                Some(Order::MonthFirst) => has_month_first = true,
                Some(Order::Either) => open = open.or(Some(row)),
                None => {}
            }
        }
        let language = setting.now.language;
        let cell = |row| says::cell(language, table, row, column);
        let is_day_first = match (open, setting.date_order) {
            (Some(row), _) if has_day_first && has_month_first => return Err(says::mixed_dates(language, cell(row))),
            _ if has_day_first || has_month_first => has_day_first,
            (Some(row), DateOrder::Auto) if !is_european(table) => return Err(says::unclear_date(language, cell(row))),
            (_, order) => order != DateOrder::MonthFirst,
        };
        let dated = table.sample().find_map(|row| date_in(table.cell(row, column), is_day_first));
        let year = dated.unwrap_or(setting.now.today()).year();
        Ok(Self { table, column, habit: Habit { is_day_first, year } })
    }

    pub fn get(&self, row: usize) -> Option<NaiveDate> {
        date::read(self.table.cell(row, self.column), self.habit)
    }

    /// The first day of each month that has rows.
    pub fn months(&self) -> BTreeSet<NaiveDate> {
        let mut months = BTreeSet::new();
        months.extend(self.table.rows().filter_map(|row| self.get(row)?.with_day(1)));
        months
    }

    /// Whether the table has its newest row first.
    pub fn run_backwards(&self) -> bool {
        let mut dates = self.table.rows().filter_map(|row| self.get(row));
        dates.next().zip(dates.next_back()).is_some_and(|(first, last)| first > last)
    }
}

/// Nobody who writes pounds, euros or a decimal comma puts the month first.
fn is_european(table: &Table) -> bool {
    let cells = table.sample().flat_map(|row| table.grid.filled(row));
    let units = cells.map(|cell| Numeral::parse(cell).map_or(cell, |numeral| numeral.unit));
    let named = table.columns.iter().filter_map(|column| unit_in_name(&column.name));
    let units: BTreeSet<&str> = units.chain(named.map(|unit| unit as &str)).collect();
    usual_mark(table) == Some(Mark::Comma)
        || ((units.contains("GBP") || units.contains("EUR")) && !units.contains("USD"))
}

/// What a period can mean among a table's months: in each year that has rows then, or else in the nearest one.
pub(super) fn stretches(
    period: Period,
    months: &BTreeSet<NaiveDate>,
    today: NaiveDate,
) -> Vec<RangeInclusive<NaiveDate>> {
    let (first, last) = (*months.first().unwrap_or(&today), *months.last().unwrap_or(&today));
    let mut all: Vec<_> = (first.year()..=last.year()).filter_map(|year| period.days(year, today)).collect();
    all.dedup();
    let has_rows = |days: &RangeInclusive<NaiveDate>| {
        Span::Month
            .start(*days.start())
            .is_some_and(|start| start <= *days.end() && months.range(start..=*days.end()).next().is_some())
    };
    if all.iter().any(has_rows) {
        all.retain(has_rows);
        return all;
    }
    let distance = |days: &RangeInclusive<NaiveDate>| (first - *days.end()).max(*days.start() - last).num_days().max(0);
    all.into_iter().rev().min_by_key(distance).into_iter().collect()
}

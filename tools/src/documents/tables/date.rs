//! Dates as tables spell them: 2026-03-05, 5/3/26, 5 Mar 2026, "March 5th, 2026", 5. März 2026, 2026-03.

use std::collections::HashMap;
use std::sync::LazyLock;

use chrono::{Days, NaiveDate, Weekday};
use ember_language::when::{month_name, weekday_name};
use ember_language::words::{among, fold};
use ember_protocol::Language;

/// What stands between the parts of a date.
const JOINTS: &str = "st nd rd th er o of de del at um t 年 月 日";

/// The month of each name in the six languages, and of each beginning of one.
static MONTHS: LazyLock<HashMap<String, u32>> = LazyLock::new(|| {
    let firsts = (1..=12).filter_map(|month| Some((NaiveDate::from_ymd_opt(2000, month, 1)?, month)));
    let names = firsts.flat_map(|(first, month)| Language::ALL.map(|language| (month_name(language, first), month)));
    let names = names.chain([("mrz", 3), ("maerz", 3), ("jänner", 1)]);
    names.flat_map(|(name, month)| beginnings(name, 3).map(move |start| (start, month))).collect()
});

static WEEKDAYS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let days = std::iter::successors(Some(Weekday::Mon), |day| Some(day.succ())).take(7);
    days.flat_map(|day| Language::ALL.map(|language| weekday_name(language, day)))
        .flat_map(|name| beginnings(name, 2))
        .collect()
});

fn beginnings(name: &str, shortest: usize) -> impl Iterator<Item = String> + use<> {
    let name = fold(name);
    (shortest..=name.len()).map(move |length| name[..length].to_owned())
}

/// The month that a word names or abbreviates, from 1.
pub fn month_of(word: &str) -> Option<u32> {
    MONTHS.get(&fold(word)).copied()
}

/// How to read what a date leaves open.
#[derive(Debug, Clone, Copy)]
pub(super) struct Habit {
    pub is_day_first: bool,
    /// The year of a date that has none.
    pub year: i32,
}

/// The whole date that a word is.
pub fn date_in(word: &str, is_day_first: bool) -> Option<NaiveDate> {
    Parts::of(word).filter(Parts::is_whole)?.date(Habit { is_day_first, year: 2000 })
}

/// Whether a cell is a date of some day, month and year.
pub(super) fn is_whole_date(cell: &str) -> bool {
    date_in(cell, true).is_some()
}

/// Whether a cell is a date, if only of a month or without its year.
pub(super) fn is_date(cell: &str) -> bool {
    Parts::of(cell).and_then(|parts| parts.date(Habit { is_day_first: true, year: 2000 })).is_some()
}

/// A cell of a column of dates. There, bare digits are 20260305 or a spreadsheet's count of days.
pub(super) fn read(cell: &str, habit: Habit) -> Option<NaiveDate> {
    match cell.parse::<u32>() {
        Ok(days @ 20_000..70_000) => NaiveDate::from_ymd_opt(1899, 12, 30)?.checked_add_days(Days::new(days.into())),
        Ok(digits) => on(Number { value: digits / 10_000, length: 4 }, digits / 100 % 100, digits % 100),
        Err(_) => Parts::of(cell)?.date(habit),
    }
}

/// What a cell shows of its column's order.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Order {
    DayFirst,
    MonthFirst,
    /// It is one date with the day first, and another with the month first.
    Either,
}

pub(super) fn order(cell: &str) -> Option<Order> {
    let parts = Parts::of(cell).filter(|parts| parts.month.is_none() && parts.separator != '.')?;
    let &[first, second, _] = parts.numbers() else { return None };
    match (first.value, second.value) {
        _ if first.length == 4 || first.value == second.value => None,
        (..=12, ..=12) => Some(Order::Either),
        (..=31, ..=12) => Some(Order::DayFirst),
        (..=12, ..=31) => Some(Order::MonthFirst),
        _ => None,
    }
}

#[derive(Debug, Clone, Copy, Default)]
struct Number {
    value: u32,
    length: usize,
}

/// What a date is made of, up to its time of day.
#[derive(Default)]
struct Parts {
    numbers: [Number; 3],
    count: usize,
    month: Option<u32>,
    is_month_leading: bool,
    /// The first one.
    separator: char,
}

impl Parts {
    fn of(cell: &str) -> Option<Self> {
        let (mut parts, mut rest) =
            (Self::default(), Some(cell.trim_start_matches('\'')).filter(|cell| cell.len() <= 60)?);
        while let Some(first) = rest.chars().next() {
            let is_alike = |c: char| if first.is_ascii_digit() { c.is_ascii_digit() } else { c.is_alphabetic() };
            let length = rest.find(|c| !is_alike(c)).unwrap_or(rest.len()).max(first.len_utf8());
            let (token, after) = rest.split_at(if is_alike(first) { length } else { first.len_utf8() });
            if first.is_ascii_digit() && after.starts_with(':') {
                break;
            } else if first.is_ascii_digit() {
                *parts.numbers.get_mut(parts.count)? = Number { value: token.parse().ok()?, length };
                parts.count += 1;
            } else if first.is_alphabetic() {
                parts.take_word(&fold(token))?;
            } else if !"-/., '’".contains(first) {
                return None;
            } else if parts.separator == char::default() {
                parts.separator = first;
            }
            rest = after;
        }
        // "1,234.56" and "1 2 2026" are no dates.
        (parts.month.is_some()
            || !matches!(parts.separator, ',' | '\'' | '’') && (parts.separator != ' ' || cell.contains('年')))
        .then_some(parts)
    }

    fn take_word(&mut self, word: &str) -> Option<()> {
        if let Some(&month) = MONTHS.get(word) {
            (self.month, self.is_month_leading) = (Some(month), self.count == 0);
        } else if self.count == 0 && WEEKDAYS.iter().any(|day| day == word) {
            self.separator = '/';
        } else if !among(word, JOINTS) {
            return None;
        }
        Some(())
    }

    fn numbers(&self) -> &[Number] {
        &self.numbers[..self.count]
    }

    fn is_whole(&self) -> bool {
        self.count + usize::from(self.month.is_some()) == 3
    }

    fn date(&self, habit: Habit) -> Option<NaiveDate> {
        let is_year = |number: Number| number.length == 4;
        match (self.month, self.numbers()) {
            (None, &[year, month, day]) if is_year(year) => on(year, month.value, day.value),
            (None, &[first, second, year]) => {
                let (day_first, month_first) =
                    (on(year, second.value, first.value), on(year, first.value, second.value));
                // Nobody who puts the month first writes dots.
                if habit.is_day_first || self.separator == '.' {
                    day_first.or(month_first)
                } else {
                    month_first.or(day_first)
                }
            }
            (None, &[year, month]) if is_year(year) && self.separator != '.' => on(year, month.value, 1),
            (None, &[month, year]) if is_year(year) && self.separator != '.' => on(year, month.value, 1),
            (Some(month), &[year, day]) if is_year(year) => on(year, month, day.value),
            (Some(month), &[day, year]) => on(year, month, day.value),
            // Excel writes a month as Mar-26.
            (Some(month), &[year]) if is_year(year) || (self.is_month_leading && self.separator == '-') => {
                on(year, month, 1)
            }
            (Some(month), &[day]) => NaiveDate::from_ymd_opt(habit.year, month, day.value),
            _ => None,
        }
    }
}

fn on(year: Number, month: u32, day: u32) -> Option<NaiveDate> {
    let year = match (year.length, year.value) {
        (2, year @ ..70) => 2000 + year,
        (2, year) => 1900 + year,
        (4, year @ 1800..2200) => year,
        _ => return None,
    };
    NaiveDate::from_ymd_opt(year as i32, month, day)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_is_the_same_day() {
        let spellings = "2026-03-05|2026/3/5|2026-03-05T14:30:00Z|2026-03-05 14:30|5/3/26|05.03.2026|05-Mar-26|5 March 2026|\
            March 5th, 2026|Thu, 5 Mar 2026|Thu 05/03/2026|5. März 2026|5 mars 2026|5 de marzo de 2026|5 Mar|20260305|46086|\
            2026年3月5日|3/5/2026 2:30 PM";
        for cell in spellings.split('|') {
            let habit = Habit { is_day_first: !cell.ends_with("PM"), year: 2026 };
            assert_eq!(read(cell, habit), NaiveDate::from_ymd_opt(2026, 3, 5), "{cell}");
        }
        for cell in ["1,234.56", "2026.03", "March", "12.50", "20-45-67", "Market 5 2026", "7:30"] {
            assert!(!is_date(cell), "{cell}");
        }
    }
}

//! A figure for each month, category or the like. The window draws such a table as a chart.

use std::collections::{BTreeMap, HashMap};

use chrono::{Datelike, NaiveDate, Weekday};
use ember_language::wording::{literal, more, series};

use super::amounts::Amount;
use super::dates::Dates;
use super::tally::Tally;
use super::{Figured, Work, column, says};
use crate::documents::tables::decimal::Decimal;
use crate::documents::tables::period::Span;
use crate::documents::tables::query::{Figure, Grouping, Rank};
use crate::documents::tables::shape::{Column, Kind};

/// How many groups are listed.
const MAX_GROUPS: usize = 40;

/// What sorts rows into groups.
enum Sorter<'a> {
    Cells(&'a Column),
    Calendar(Dates<'a>, Span),
    Weekdays(Dates<'a>),
}

/// A group, in its natural order.
#[derive(PartialEq, Eq, Hash, PartialOrd, Ord, Clone)]
enum Key {
    Start(NaiveDate),
    Weekday(u32),
    /// In lower case.
    Cell(String),
    None,
}

struct Group {
    label: String,
    value: Decimal,
}

impl<'a> Work<'a> {
    pub(super) fn grouped(&self, by: &Grouping) -> Figured<Vec<String>> {
        let (sorter, language) = (self.sorter(by)?, self.language());
        let mut tallies: HashMap<Key, (usize, Tally)> = HashMap::new();
        for row in self.rows() {
            let (_, tally) = tallies.entry(self.key(&sorter, row)).or_insert_with(|| (row, Tally::new(self.figure)));
            self.amount(row).into_iter().for_each(|amount| tally.add(amount));
        }
        let mut tallies = Vec::from_iter(tallies);
        tallies.sort_by(|(a, _), (b, _)| a.cmp(b));
        let mut units: BTreeMap<&str, Vec<Group>> = BTreeMap::new();
        for (key, (row, tally)) in tallies {
            for Amount { value, unit } in tally.figures() {
                units.entry(unit).or_default().push(Group { label: self.label(&sorter, &key, row), value });
            }
        }
        let name = match &sorter {
            Sorter::Cells(column) => literal(&column.name),
            Sorter::Calendar(_, span) => says::span(language, *span),
            Sorter::Weekdays(_) => says::day_of_week(language),
        };
        let apart = (units.len() > 1).then(|| says::kept_apart(language));
        let tables = units.into_iter().flat_map(|(unit, groups)| self.one_unit(groups, unit, &name, &sorter));
        Ok(tables.chain(apart).collect())
    }

    fn one_unit(&self, mut groups: Vec<Group>, unit: &str, name: &str, sorter: &Sorter) -> Vec<String> {
        let (language, subject) = (self.language(), self.subject());
        let sum = groups.iter().fold(Decimal::ZERO, |sum, group| sum + group.value);
        let written = |value: Decimal| self.written(Amount { value, unit });
        let is_by_size = matches!(sorter, Sorter::Cells(column) if !is_ordered(column, &groups));
        match self.rank {
            Some(Rank::Bottom(_)) => groups.sort_by_key(|group| group.value),
            rank if rank.is_some() || is_by_size => groups.sort_by_key(|group| -group.value),
            _ => {}
        }
        let mut parts = Vec::new();
        let mut shown = groups.len();
        if let Some(rank @ (Rank::Top(count) | Rank::Bottom(count))) = self.rank {
            let leaders = groups.iter().take_while(|group| group.value == groups[0].value).take(MAX_GROUPS);
            let leaders = series(language, &Vec::from_iter(leaders.map(|group| format!("**{}**", group.label))));
            let say = if matches!(rank, Rank::Top(_)) { says::highest_group } else { says::lowest_group };
            parts.push(say(language, leaders, written(groups[0].value)));
            if let Some(last) = groups.get(count.saturating_sub(1)).filter(|_| count > 1) {
                shown = groups.iter().rposition(|group| group.value == last.value).map_or(count, |tied| tied + 1);
            }
        }
        parts.push(says::by(language, &subject, name));
        let line = |group: &Group| match group.value.percent_of(sum).filter(|_| self.figure == Figure::Share) {
            Some(share) => format!("| {} | {}% |", group.label, share.written(1, language)),
            None => format!("| {} | {} |", group.label, written(group.value)),
        };
        let head = format!("| {} | {} |\n|---|--:|", says::heading(name), says::heading(&self.name()));
        let lines = groups.iter().take(shown.min(MAX_GROUPS)).map(line);
        parts.push([head].into_iter().chain(lines).collect::<Vec<_>>().join("\n"));
        parts.extend((shown > MAX_GROUPS).then(|| format!("… {}.", more(language, shown - MAX_GROUPS))));
        if matches!(self.figure, Figure::Sum | Figure::Count) && shown == groups.len() && !self.spans_years {
            let mut sums = Vec::from_iter((groups.len() > 1).then(|| says::in_all(language, written(sum))));
            if let [one, other] = &groups[..] {
                sums.push(says::difference(language, written((one.value - other.value).abs())));
            }
            if matches!(sorter, Sorter::Calendar(..)) && groups.len() > 1 {
                sums.push(says::average_of_groups(language, groups.len(), written(sum.divided(groups.len()))));
            }
            parts.extend((!sums.is_empty()).then(|| sums.join(" ")));
        }
        parts
    }

    fn sorter(&self, by: &Grouping) -> Figured<Sorter<'a>> {
        let dates = || self.dates()?.ok_or_else(|| says::no_dates(self.language()));
        Ok(match by {
            Grouping::Span(span) => Sorter::Calendar(dates()?, *span),
            Grouping::Weekday => Sorter::Weekdays(dates()?),
            Grouping::Column(name) => match column(self.table, name, self.language())? {
                column if column.kind == Kind::Date => {
                    let dates = Dates::of(self.table, column, self.setting)?;
                    let has_days = self.table.sample().filter_map(|row| dates.get(row)).any(|date| date.day() > 1);
                    Sorter::Calendar(dates, if has_days { Span::Day } else { Span::Month })
                }
                column => Sorter::Cells(column),
            },
        })
    }

    fn key(&self, sorter: &Sorter, row: usize) -> Key {
        let key = match sorter {
            Sorter::Cells(column) => Some(self.table.cell(row, column))
                .filter(|cell| !cell.is_empty())
                .map(|cell| Key::Cell(cell.to_lowercase())),
            Sorter::Calendar(dates, span) => dates.get(row).and_then(|date| span.start(date)).map(Key::Start),
            Sorter::Weekdays(dates) => dates.get(row).map(|date| Key::Weekday(date.weekday().days_since(Weekday::Mon))),
        };
        key.unwrap_or(Key::None)
    }

    /// What a group is called, given its first row.
    fn label(&self, sorter: &Sorter, key: &Key, row: usize) -> String {
        let now = &self.setting.now;
        let label = match (sorter, key) {
            (Sorter::Cells(column), Key::Cell(_)) => Some(says::in_table(self.table.cell(row, column))),
            (Sorter::Calendar(_, span), Key::Start(start)) => span.around(*start).map(|days| says::days(now, &days)),
            (Sorter::Weekdays(dates), _) => dates.get(row).map(|date| says::weekday(now, date.weekday())),
            _ => None,
        };
        label.unwrap_or_else(|| format!("({})", says::empty(now.language)))
    }
}

/// Years and other numbers keep their own order.
fn is_ordered(column: &Column, groups: &[Group]) -> bool {
    column.kind == Kind::Text && groups.iter().all(|group| group.label.len() == 4 && group.label.parse::<u16>().is_ok())
}

//! The stretches of time that a query picks rows by.

use std::ops::RangeInclusive;

use chrono::{Datelike, Days, Months, NaiveDate, Weekday};
use serde::{Deserialize, Serialize};

/// A unit of the calendar. A week begins on Monday.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Span {
    Day,
    Week,
    Month,
    Quarter,
    Year,
}

/// One without its year takes that from the table.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Period {
    Year(i32),
    Quarter {
        quarter: u32,
        year: Option<i32>,
    },
    Month {
        month: u32,
        year: Option<i32>,
    },
    Day {
        day: u32,
        month: u32,
        year: Option<i32>,
    },
    /// The one that today is in.
    Current(Span),
    /// The one before that.
    Previous(Span),
    /// So many, up to and with today.
    Past {
        count: u32,
        span: Span,
    },
    Weekday(Weekday),
    Weekend,
}

impl Span {
    pub const ALL: [Self; 5] = [Self::Day, Self::Week, Self::Month, Self::Quarter, Self::Year];

    /// The first day of the one that a date is in.
    pub(super) fn start(self, date: NaiveDate) -> Option<NaiveDate> {
        match self {
            Self::Day => Some(date),
            Self::Week => date.week(Weekday::Mon).checked_first_day(),
            Self::Month => date.with_day(1),
            Self::Quarter => NaiveDate::from_ymd_opt(date.year(), date.month0() / 3 * 3 + 1, 1),
            Self::Year => date.with_ordinal(1),
        }
    }

    /// All the days of the one that a date is in.
    pub(super) fn around(self, date: NaiveDate) -> Option<RangeInclusive<NaiveDate>> {
        let ((months, days), start) = (self.length(1)?, self.start(date)?);
        Some(start..=start.checked_add_months(months)?.checked_add_days(days)?.pred_opt()?)
    }

    fn length(self, count: u32) -> Option<(Months, Days)> {
        let (months, days) = match self {
            Self::Day => (0, 1),
            Self::Week => (0, 7),
            Self::Month => (1, 0),
            Self::Quarter => (3, 0),
            Self::Year => (12, 0),
        };
        Some((Months::new(count.checked_mul(months)?), Days::new(u64::from(count) * days)))
    }
}

impl Period {
    /// The year that it states.
    pub fn year(self) -> Option<i32> {
        match self {
            Self::Year(year) => Some(year),
            Self::Quarter { year, .. } | Self::Month { year, .. } | Self::Day { year, .. } => year,
            _ => None,
        }
    }

    /// Its days, in `usual_year` if it states none. Days of the week are no one stretch.
    pub(super) fn days(self, usual_year: i32, today: NaiveDate) -> Option<RangeInclusive<NaiveDate>> {
        let on = |month, day| NaiveDate::from_ymd_opt(self.year().unwrap_or(usual_year), month, day);
        match self {
            Self::Year(_) => Span::Year.around(on(1, 1)?),
            Self::Quarter { quarter, .. } => Span::Quarter.around(on(quarter.checked_mul(3)?, 1)?),
            Self::Month { month, .. } => Span::Month.around(on(month, 1)?),
            Self::Day { day, month, .. } => Span::Day.around(on(month, day)?),
            Self::Current(span) => span.around(today),
            Self::Previous(span) => span.around(span.start(today)?.pred_opt()?),
            Self::Past { count, span } => {
                let (months, days) = span.length(count)?;
                Some(today.checked_sub_months(months)?.checked_sub_days(days)?.succ_opt()?..=today)
            }
            Self::Weekday(_) | Self::Weekend => None,
        }
    }
}

//! Spoken repetition: "every other Monday", "on weekdays", "the first Friday of each month".

use chrono::Weekday;

use super::day::{self, Day};
use super::length::{self, Length};
use super::time::{self, Part};
use crate::tokens::Cursor;
use crate::words::among;

/// A repetition as it was said.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Repeat {
    pub every: Length,
    pub weekdays: Vec<Weekday>,
    /// The day within each month.
    pub day: Option<Day>,
    pub part: Option<Part>,
}

pub(super) const WORKDAYS: [Weekday; 5] = [Weekday::Mon, Weekday::Tue, Weekday::Wed, Weekday::Thu, Weekday::Fri];
const MONTH: Length = Length { months: 1, days: 0, seconds: 0 };

impl Repeat {
    fn every(every: Length) -> Self {
        Self { every, weekdays: Vec::new(), day: None, part: None }
    }

    /// The recurrence rule.
    pub fn rule(&self) -> String {
        let (frequency, interval) = match self.every {
            Length { months: 0, days: 0, seconds } if seconds % 3600 == 0 => ("HOURLY", seconds / 3600),
            Length { months: 0, days: 0, seconds } => ("MINUTELY", (seconds / 60).max(1)),
            Length { months: 0, days, .. } if days % 7 == 0 => ("WEEKLY", days / 7),
            Length { months: 0, days, .. } => ("DAILY", days),
            Length { months, .. } if months % 12 == 0 => ("YEARLY", (months / 12).into()),
            Length { months, .. } => ("MONTHLY", months.into()),
        };
        let code = |day: &Weekday| day.to_string()[..2].to_uppercase();
        let by = match self.day.filter(|_| frequency == "MONTHLY") {
            Some(Day::Nth(0, day)) => format!(";BYDAY=-1{}", code(&day)),
            Some(Day::Nth(n, day)) => format!(";BYDAY={n}{}", code(&day)),
            Some(Day::Last | Day::Number(31)) => ";BYMONTHDAY=-1".to_owned(),
            // A short month gets its last day rather than nothing.
            Some(Day::Number(29)) => ";BYMONTHDAY=28,29;BYSETPOS=-1".to_owned(),
            Some(Day::Number(30)) => ";BYMONTHDAY=28,29,30;BYSETPOS=-1".to_owned(),
            _ if self.weekdays.is_empty() => String::new(),
            _ => format!(";BYDAY={}", self.weekdays.iter().map(code).collect::<Vec<_>>().join(",")),
        };
        let interval = if interval > 1 { format!(";INTERVAL={interval}") } else { String::new() };
        format!("FREQ={frequency}{interval}{by}")
    }
}

pub(super) fn repeat(c: &mut Cursor) -> Option<Repeat> {
    c.attempt(monthly).or_else(|| c.attempt(every)).or_else(|| c.attempt(adverb)).or_else(|| {
        c.eat("on");
        let is_plural = c.peek().ends_with("days") || c.sees("weekends") || c.ahead(weekday_range);
        Some(Repeat { weekdays: is_plural.then(|| weekdays(c))??, ..Repeat::every(Length::days(7)) })
    })
}

fn every(c: &mut Cursor) -> Option<Repeat> {
    if c.phrase("once a") || c.phrase("once an") {
        return length::unit(c).map(Repeat::every);
    }
    c.need("every each")?;
    c.eat("single");
    let times = if c.eat("other") {
        Some(2)
    } else {
        c.attempt(|c| c.ordinal().filter(|_| c.sees("day week weekend month year")))
    };
    let times = times.or_else(|| c.attempt(|c| c.ordinal().filter(|&n| n == 2 && c.ahead(day::weekday)))).unwrap_or(1);
    if let Some(weekdays) = c.attempt(weekdays) {
        return Some(Repeat { weekdays, ..Repeat::every(Length::days(7 * i64::from(times))) });
    }
    if let Some(part) = time::part(c) {
        return Some(Repeat { part: Some(part), ..Repeat::every(Length::days(times.into())) });
    }
    if c.ahead(day::month) {
        return Some(Repeat::every(Length { months: 12, ..MONTH }));
    }
    let one = length::length(c).or_else(|| length::unit(c)).filter(|every| *every != Length::default())?;
    let times = i32::try_from(times).ok()?;
    let every = Length {
        months: one.months * times,
        days: one.days * i64::from(times),
        seconds: one.seconds * i64::from(times),
    };
    Some(with_days(c, Repeat::every(every)))
}

fn adverb(c: &mut Cursor) -> Option<Repeat> {
    let every =
        match c.index("hourly daily everyday nightly weekly fortnightly biweekly monthly quarterly yearly annually")? {
            0 => Length { seconds: 3600, ..Length::default() },
            1 | 2 => Length::days(1),
            3 => return Some(Repeat { part: Some(Part::Night), ..Repeat::every(Length::days(1)) }),
            4 => Length::days(7),
            5 | 6 => Length::days(14),
            7 => MONTH,
            8 => Length { months: 3, ..MONTH },
            _ => Length { months: 12, ..MONTH },
        };
    Some(with_days(c, Repeat::every(every)))
}

/// Adds the "on Monday and Thursday" of a week, or the "on the last day" of a month.
fn with_days(c: &mut Cursor, mut repeat: Repeat) -> Repeat {
    if repeat.every.months > 0 && repeat.every.months < 12 {
        repeat.day = c.attempt(|c| c.need("on").and_then(|()| day_of_month(c)));
        c.phrase("of the month");
    } else if repeat.every.days > 0 && repeat.every.days % 7 == 0 {
        repeat.weekdays = c.attempt(|c| c.need("on").and_then(|()| weekdays(c))).unwrap_or_default();
    }
    repeat
}

/// "On the first Monday of every month", "every 15th".
fn monthly(c: &mut Cursor) -> Option<Repeat> {
    let leading = c.eat("every each");
    c.eat("on at");
    let day = day_of_month(c)?;
    let named_month = c.attempt(|c| {
        c.need("of in")?;
        (c.eat("every each") || (leading && c.eat("the a"))).then(|| c.need("month"))?
    });
    // "Every second Monday" is fortnightly.
    let implied = leading && !matches!(day, Day::Nth(2, _)) && (c.at_pause() || c.sees("at to"));
    (named_month.is_some() || implied).then(|| Repeat { day: Some(day), ..Repeat::every(MONTH) })
}

fn day_of_month(c: &mut Cursor) -> Option<Day> {
    c.eat("the");
    let n = c.ordinal().or_else(|| c.index("last start")).or_else(|| c.eat("end").then_some(0)).filter(|&n| n <= 31)?;
    if let Some(weekday) = day::weekday(c) {
        return (n <= 5).then_some(Day::Nth(n, weekday));
    }
    c.attempt(|c| c.need("day").filter(|()| n == 0 || c.sees("of")));
    Some(if n == 0 { Day::Last } else { Day::Number(n) })
}

fn weekdays(c: &mut Cursor) -> Option<Vec<Weekday>> {
    if c.eat("weekday weekdays workday workdays") || c.phrase("working day") || c.phrase("week day") {
        return Some(WORKDAYS.into());
    }
    if c.eat("weekend weekends") {
        return Some(vec![Weekday::Sat, Weekday::Sun]);
    }
    if let Some(range) = c.attempt(weekday_range) {
        return Some(range);
    }
    let one =
        |c: &mut Cursor| c.take(|word| day::weekday_name(word).or_else(|| day::weekday_name(word.strip_suffix('s')?)));
    let mut days = vec![one(c)?];
    let further = |c: &mut Cursor| {
        c.eat(", /");
        c.eat("and &");
        one(c)
    };
    days.extend(std::iter::from_fn(|| c.attempt(further)));
    Some(days)
}

/// "Monday to Friday", after "every" or before a time.
fn weekday_range(c: &mut Cursor) -> Option<Vec<Weekday>> {
    let is_repeated = among(c.previous(), "every each");
    let first = day::weekday(c)?;
    c.need("to through thru")?;
    let last = day::weekday(c).filter(|_| is_repeated || c.sees("at"))?;
    Some(std::iter::successors(Some(first), |&day| (day != last).then(|| day.succ())).collect())
}

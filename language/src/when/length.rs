//! Lengths of time: "an hour and a half", "2 weeks".

use chrono::{Days, Months, NaiveDate, TimeDelta};

use crate::tokens::Cursor;
use crate::words::among;

/// A length of time. Months and days follow the calendar, and seconds the clock, so a clock change moves only those.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Length {
    pub months: i32,
    pub days: i64,
    pub seconds: i64,
}

impl Length {
    pub(super) fn days(days: i64) -> Self {
        Self { days, ..Self::default() }
    }

    /// The same length, the other way.
    pub fn back(self) -> Self {
        Self { months: -self.months, days: -self.days, seconds: -self.seconds }
    }

    /// Moves a date by the months and days.
    pub fn after(self, date: NaiveDate) -> Option<NaiveDate> {
        let (months, days) = (Months::new(self.months.unsigned_abs()), Days::new(self.days.unsigned_abs()));
        let date = if self.months < 0 { date.checked_sub_months(months) } else { date.checked_add_months(months) }?;
        if self.days < 0 { date.checked_sub_days(days) } else { date.checked_add_days(days) }
    }

    /// The length on the clock, with a month as 30 days.
    pub fn delta(self) -> TimeDelta {
        TimeDelta::days(i64::from(self.months) * 30 + self.days) + TimeDelta::seconds(self.seconds)
    }
}

/// One or more amounts with their units.
pub(super) fn length(c: &mut Cursor) -> Option<Length> {
    let mut total = c.attempt(term)?;
    let further = |c: &mut Cursor| {
        c.eat(",");
        c.eat("and");
        term(c)
    };
    for _ in 0..4 {
        let Some(more) = c.attempt(further) else { break };
        total.months += more.months;
        total.days += more.days;
        total.seconds += more.seconds;
    }
    // The minutes of "1h30" and "1 hour 30".
    if among(c.previous(), "h hr hour hours") {
        let is_joined = c.touches();
        let ends = |c: &Cursor| is_joined || c.at_pause() || c.sees("earlier later before after ago from to at on");
        let minutes = c.attempt(|c| c.digits(2..=2).filter(|&minutes| minutes < 60 && ends(c)));
        total.seconds += i64::from(minutes.unwrap_or(0)) * 60;
    }
    Some(total)
}

fn term(c: &mut Cursor) -> Option<Length> {
    let mut amount = amount(c)?;
    c.eat("more extra");
    let unit = unit(c)?;
    if c.phrase("and a half") {
        amount += 0.5;
    } else if c.attempt(|c| (c.phrase("and a quarter") && !c.sees("of")).then_some(())).is_some() {
        amount += 0.25;
    }
    let (months, days) = (f64::from(unit.months) * amount, unit.days as f64 * amount);
    let days = days + months.fract() * 30.0;
    // Half a day is twelve hours, but half a week is a matter of days.
    let spare = if unit.days == 1 { days.fract() * 86_400.0 } else { 0.0 };
    Some(Length {
        months: months as i32,
        days: days as i64,
        seconds: (unit.seconds as f64 * amount + spare).round() as i64,
    })
}

fn amount(c: &mut Cursor) -> Option<f64> {
    let fraction = |c: &mut Cursor| {
        if let Some(fraction) = c.attempt(written_fraction) {
            c.eat("of");
            c.eat("a an");
            return Some(fraction);
        }
        let count = c.spelled().or_else(|| c.eat("a").then_some(1)).unwrap_or(1);
        let part = if c.eat("half") { 0.5 } else { c.need("quarter quarters").map(|()| 0.25)? };
        c.eat("of");
        c.eat("a an");
        Some(f64::from(count) * part)
    };
    if let Some(fraction) = c.attempt(fraction) {
        return Some(fraction);
    }
    if c.phrase("a couple") || c.eat("couple") {
        c.eat("of");
        return Some(2.0);
    }
    let Some(whole) = c.number() else { return c.need("a an another").map(|()| 1.0) };
    let decimals = c.attempt(|c| {
        (c.touches() && c.eat(".") && c.touches()).then_some(())?;
        c.take(|digits| format!("0.{digits}").parse::<f64>().ok())
    });
    let part = decimals
        .or_else(|| c.attempt(written_fraction))
        .or_else(|| c.attempt(|c| c.need("and").and_then(|()| fraction(c))));
    Some(f64::from(whole) + part.unwrap_or(0.0))
}

/// "1/2" or "3/4".
fn written_fraction(c: &mut Cursor) -> Option<f64> {
    let above = c.digits(1..=1)?;
    c.need("/")?;
    let below = c.digits(1..=1).filter(|&below| below > above)?;
    Some(f64::from(above) / f64::from(below))
}

/// One of a unit of time.
pub(super) fn unit(c: &mut Cursor) -> Option<Length> {
    const UNITS: [(&str, i32, i64, i64); 9] = [
        ("s sec secs second seconds", 0, 0, 1),
        ("m min mins minute minutes", 0, 0, 60),
        ("h hr hrs hour hours", 0, 0, 3600),
        ("d day days day's", 0, 1, 0),
        ("w wk wks week weeks week's", 0, 7, 0),
        ("fortnight fortnights", 0, 14, 0),
        ("mo month months month's", 1, 0, 0),
        ("yr yrs year years year's", 12, 0, 0),
        ("decade decades", 120, 0, 0),
    ];
    // The "a m" of "nine a m" is not a minute.
    if c.previous() == "a" && c.peek().len() == 1 {
        return None;
    }
    UNITS.iter().find(|unit| c.eat(unit.0)).map(|&(_, months, days, seconds)| Length { months, days, seconds })
}

//! Days: "March 3rd", "3/4/27", "the first Friday of July", "Christmas Eve".

use chrono::{Datelike, Days, Months, NaiveDate, Weekday};

use super::Now;
use super::time;
use crate::tokens::Cursor;
use crate::words::among;

/// A day as it was said, perhaps without its year or month. It may be impossible.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Date {
    pub year: Option<i32>,
    pub month: Option<u32>,
    pub day: Day,
}

/// A day within its month.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Day {
    Number(u32),
    /// The first, second and so on of a weekday. Zero is the last.
    Nth(u32, Weekday),
    Last,
    /// So many days from Easter Sunday, which sets the month too.
    Easter(i64),
}

impl From<NaiveDate> for Date {
    fn from(date: NaiveDate) -> Self {
        Self { year: Some(date.year()), month: Some(date.month()), day: Day::Number(date.day()) }
    }
}

impl Date {
    /// The dates that it can mean from `today` on, the soonest first. With a year it can be in the past.
    pub fn readings(self, today: NaiveDate) -> impl Iterator<Item = NaiveDate> {
        // The 29th of February can be eight years away.
        let years = self.year.map_or(today.year()..=today.year() + 8, |year| year..=year);
        let months = self.month.map_or(1..=12, |month| month..=month);
        years
            .flat_map(move |year| months.clone().filter_map(move |month| self.day.within(year, month)))
            .filter(move |&date| self.year.is_some() || date >= today)
    }
}

impl Day {
    fn within(self, year: i32, month: u32) -> Option<NaiveDate> {
        let last = || NaiveDate::from_ymd_opt(year, month, 1)?.checked_add_months(Months::new(1))?.pred_opt();
        match self {
            Self::Number(day) => NaiveDate::from_ymd_opt(year, month, day),
            Self::Nth(0, weekday) => last().map(|last| latest(weekday, last)),
            Self::Nth(n, weekday) => NaiveDate::from_weekday_of_month_opt(year, month, weekday, n.try_into().ok()?),
            Self::Last => last(),
            Self::Easter(days) => {
                Some(easter(year)? + chrono::TimeDelta::days(days)).filter(|date| date.month() == month)
            }
        }
    }
}

/// The last such weekday up to and with `date`.
pub(super) fn latest(weekday: Weekday, date: NaiveDate) -> NaiveDate {
    date - Days::new(date.weekday().days_since(weekday).into())
}

/// The Western Easter Sunday, by the anonymous Gregorian algorithm.
fn easter(year: i32) -> Option<NaiveDate> {
    let (golden, century, rest) = (year % 19, year / 100, year % 100);
    let moon = (19 * golden + century - century / 4 - (century - (century + 8) / 25 + 1) / 3 + 15) % 30;
    let sunday = (32 + 2 * (century % 4) + 2 * (rest / 4) - moon - rest % 4) % 7;
    let days = moon + sunday - 7 * ((golden + 11 * moon + 22 * sunday) / 451);
    NaiveDate::from_ymd_opt(year, 3, 22)?.checked_add_days(Days::new(days.try_into().ok()?))
}

/// Any way of naming a date but by its weekday or its distance from today. `c` stands after any preposition.
pub(super) fn date(c: &mut Cursor, now: &Now) -> Option<Date> {
    let forms = [numeric, year_first, month_first, day_first, holiday];
    let readings = forms.into_iter().filter_map(|form| {
        let mut ahead = *c;
        form(&mut ahead, now).map(|date| (date, ahead))
    });
    let (date, end) = readings.min_by_key(|(_, end)| std::cmp::Reverse(end.at))?;
    *c = end;
    Some(date)
}

fn numeric(c: &mut Cursor, now: &Now) -> Option<Date> {
    let introduced = among(c.previous(), "on by until till due");
    let leading_year = c.peek().len() == 4;
    let first = c.digits(1..=4)?;
    let mark = c.peek();
    c.need("/ - . \\")?;
    let second = c.digits(1..=2)?;
    let third = c.attempt(|c| c.need(mark).and_then(|()| c.digits(1..=4)));
    if leading_year {
        let third = third?;
        let (month, day) = if second > 12 { (third, second) } else { (second, third) };
        // The "T" of a timestamp.
        c.attempt(|c| c.touches().then(|| c.need("t"))?);
        return Some(Date { year: Some(first.try_into().ok()?), month: Some(month), day: Day::Number(day) });
    }
    // Without a year, "1/2 cup", "2-4" and "6.45" are more often something else.
    let stands_alone = c.at_pause() || c.sees("at to @ from in for") || c.ahead(time::time) || c.ahead(weekday);
    if first > 99 || (third.is_none() && !introduced && !(mark == "/" && stands_alone)) {
        return None;
    }
    let day_first = first > 12 || (now.day_first && second <= 12);
    let (day, month) = if day_first { (first, second) } else { (second, first) };
    let year = third.map(full_year).or_else(|| c.attempt(|c| year(c, now)));
    Some(Date { year, month: Some(month), day: Day::Number(day) })
}

fn full_year(year: u32) -> i32 {
    i32::try_from(year).unwrap_or(0)
        + if year < 70 {
            2000
        } else if year < 100 {
            1900
        } else {
            0
        }
}

fn year_first(c: &mut Cursor, now: &Now) -> Option<Date> {
    let year = c.digits(4..=4).filter(|year| (1900..2200).contains(year))?;
    c.eat(", / - .");
    let date = c.attempt(|c| month_first(c, now)).or_else(|| day_first(c, now))?;
    date.month.is_some().then_some(Date { year: Some(full_year(year)), ..date })
}

fn month_first(c: &mut Cursor, now: &Now) -> Option<Date> {
    let month = month(c)?;
    c.eat(".");
    let mark = c.peek();
    c.eat(", / -");
    c.eat("the");
    // In "May 5pm" the number is the hour.
    let is_hour = |c: &Cursor| c.ahead(|c| c.attempt(time::time).filter(|time| time.certain));
    let day = c
        .ordinal()
        .or_else(|| c.digits(1..=2).filter(|_| !c.sees(": am pm o'clock")))
        .or_else(|| (!is_hour(c)).then(|| c.spelled())?)?;
    // "Jan-14-28" has a year, and "Jan 14-28" a last day.
    let goes_on = c.peek() != mark && c.ahead(|c| c.need("/ -").and_then(|()| c.digits(1..=2)));
    let year = if goes_on { None } else { c.attempt(|c| year(c, now)) };
    Some(Date { year, month: Some(month), day: Day::Number(day) })
}

fn day_first(c: &mut Cursor, now: &Now) -> Option<Date> {
    let after_weekday = weekday_name(c.previous()).is_some();
    let has_article = c.eat("the");
    let mut is_ordinal = true;
    let day = if c.eat("last") {
        weekday(c).map(|weekday| Day::Nth(0, weekday)).or_else(|| c.need("day").map(|()| Day::Last))?
    } else if c.eat("end") {
        Day::Last
    } else if c.eat("start beginning") {
        Day::Number(1)
    } else if let Some(n) = c.ordinal() {
        c.attempt(weekday).filter(|_| n <= 5).map_or(Day::Number(n), |weekday| Day::Nth(n, weekday))
    } else {
        is_ordinal = false;
        Day::Number(c.digits(1..=2).or_else(|| c.spelled())?)
    };
    let in_digits = c.previous().len() <= 2;
    let with_month = c.attempt(|c| {
        c.eat("day");
        c.eat("of in . , / -");
        if let Some(month) = month(c) {
            return Some(Date { year: c.attempt(|c| year(c, now)), month: Some(month), day });
        }
        is_ordinal.then_some(())?;
        let article = c.eat("the");
        let step = step(c);
        c.need("month")?;
        let Some(step) = step else { return article.then_some(Date { year: None, month: None, day }) };
        let first = super::Length { months: step, ..Default::default() }.after(now.today().with_day(1)?)?;
        Some(Date { day, ..first.into() })
    });
    // "The 18th" is a day, but "the 3rd floor" and "a second opinion" are not.
    let alone = c.at_pause()
        || c.sees("at to @ from in for of around about this next and until till through thru that")
        || c.ahead(time::time);
    let is_day = match day {
        Day::Number(_) if is_ordinal => {
            alone && (has_article || after_weekday || in_digits) && !among(c.previous(), "start beginning")
        }
        Day::Number(n) => alone && !c.sees(": .") && (has_article || after_weekday && (n > 12 || c.sees("at"))),
        _ => false,
    };
    with_month.or_else(|| is_day.then_some(Date { year: None, month: None, day }))
}

/// A year after a day and month.
fn year(c: &mut Cursor, now: &Now) -> Option<i32> {
    let joined = c.touches();
    c.attempt(|c| c.need(".").filter(|()| c.sees(",")));
    let has_apostrophe = c.eat("'");
    let marked = c.eat(", / - . of in");
    if let Some(step) = c.attempt(|c| step(c).filter(|_| c.eat("year"))) {
        return Some(now.today().year() + step);
    }
    let short = has_apostrophe
        || (joined && c.touches())
        || c.ahead(|c| c.digits(2..=2).filter(|&n| n > 24 && (marked || c.at_pause())));
    let year = c
        .digits(4..=4)
        // In "25 Jan-28 Jan" the next date begins.
        .or_else(|| short.then(|| c.digits(2..=2).filter(|_| !c.ahead(month)))?)
        .or_else(|| c.attempt(|c| c.number().filter(|&year| year >= 2000)))
        .or_else(|| Some(c.index("nineteen twenty")? * 100 + 1900 + c.spelled().filter(|&rest| rest >= 10)?))?;
    Some(full_year(year)).filter(|year| (1900..2200).contains(year) && !c.sees(": am pm"))
}

fn holiday(c: &mut Cursor, now: &Now) -> Option<Date> {
    use Day::{Easter, Nth, Number};
    const HOLIDAYS: [(&str, Option<u32>, Day); 20] = [
        ("christmas eve", Some(12), Number(24)),
        ("christmas", Some(12), Number(25)),
        ("xmas", Some(12), Number(25)),
        ("boxing day", Some(12), Number(26)),
        ("new year's eve", Some(12), Number(31)),
        ("new years eve", Some(12), Number(31)),
        ("new year's", Some(1), Number(1)),
        ("new years", Some(1), Number(1)),
        ("new year", Some(1), Number(1)),
        ("valentine's", Some(2), Number(14)),
        ("valentines", Some(2), Number(14)),
        ("st patrick's", Some(3), Number(17)),
        ("independence day", Some(7), Number(4)),
        ("halloween", Some(10), Number(31)),
        ("memorial day", Some(5), Nth(0, Weekday::Mon)),
        ("labor day", Some(9), Nth(1, Weekday::Mon)),
        ("thanksgiving", Some(11), Nth(4, Weekday::Thu)),
        ("good friday", None, Easter(-2)),
        ("easter monday", None, Easter(1)),
        ("easter", None, Easter(0)),
    ];
    let introduced = c.previous() == "on";
    let &(_, month, day) = HOLIDAYS.iter().find(|holiday| c.phrase(holiday.0))?;
    c.eat("day sunday");
    let year = c.attempt(|c| year(c, now));
    // Not "Christmas presents".
    let alone = c.at_pause() || c.sees("at to in morning afternoon evening night is fall falls");
    (introduced || alone).then_some(Date { year, month, day })
}

/// "This", "next" or "last", as a number of weeks, months or years from the present one.
pub(super) fn step(c: &mut Cursor) -> Option<i32> {
    if c.phrase("this coming") || c.phrase("this upcoming") || c.eat("next following coming upcoming") {
        Some(1)
    } else if c.phrase("this past") || c.eat("last previous past") {
        Some(-1)
    } else {
        c.need("this current").map(|()| 0)
    }
}

pub(super) fn month(c: &mut Cursor) -> Option<u32> {
    const MONTHS: &str = "january february march april may june july august september october november december";
    let index = c.index(MONTHS).or_else(|| c.index("jan feb mar apr may jun jul aug sep oct nov dec"));
    index.or_else(|| c.eat("sept").then_some(8)).map(|index| index + 1)
}

pub(super) fn weekday(c: &mut Cursor) -> Option<Weekday> {
    c.take(weekday_name)
}

pub(super) fn weekday_name(word: &str) -> Option<Weekday> {
    match word {
        "tues" => Some(Weekday::Tue),
        "weds" | "wensday" | "wednsday" => Some(Weekday::Wed),
        "thur" | "thurs" => Some(Weekday::Thu),
        word => word.parse().ok(),
    }
}

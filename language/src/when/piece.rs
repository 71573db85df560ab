//! The pieces that a spoken time is made of, each with the small words that lead into it.

use chrono::{Datelike, NaiveDate, TimeDelta, Weekday};

use super::day::{self, Date};
use super::hours::{dependent, part_of_day, stretch, timed};
use super::length::{self, Length};
use super::time::{self, Part, Time};
use super::{Now, Phrase, repeat};
use crate::tokens::Cursor;
use crate::words::among;

type Parser = fn(&mut Cursor, &Now) -> Option<Phrase>;

/// The longest piece that starts here. `before` holds the pieces that run up to it.
pub(super) fn piece(c: &mut Cursor, before: &Phrase, now: &Now) -> Option<Phrase> {
    const PARSERS: [Parser; 12] = [
        counted_weekday,
        repeated,
        dated,
        nearby,
        weekday,
        period,
        stretch,
        timed,
        part_of_day,
        offset,
        shift,
        lasting,
    ];
    let mut readings: Vec<(Phrase, Cursor)> = PARSERS
        .into_iter()
        .filter_map(|parse| {
            let mut ahead = *c;
            parse(&mut ahead, now).map(|phrase| (phrase, ahead))
        })
        .collect();
    let mut ahead = *c;
    readings.extend(dependent(&mut ahead, before, now).map(|phrase| (phrase, ahead)));
    let (phrase, end) = readings.into_iter().min_by_key(|(_, end)| std::cmp::Reverse(end.at))?;
    *c = end;
    Some(phrase)
}

/// Whether a day is named here.
pub(super) fn names_day(c: Cursor, now: &Now) -> bool {
    [dated, nearby, weekday].into_iter().any(|parse| c.ahead(|c| parse(c, now)))
}

fn lead_in(c: &mut Cursor) -> bool {
    let starting = c.eat("starting beginning due");
    c.eat("on for by from") || starting
}

fn repeated(c: &mut Cursor, _: &Now) -> Option<Phrase> {
    c.eat("for repeating");
    let repeat = repeat::repeat(c)?;
    Some(Phrase { part: repeat.part, repeat: Some(repeat), ..Phrase::default() })
}

fn dated(c: &mut Cursor, now: &Now) -> Option<Phrase> {
    let _ = lead_in(c) || c.attempt(|c| c.need("at").filter(|()| c.sees("the christmas easter"))).is_some();
    c.attempt(|c| c.need("this next").filter(|()| c.ahead(day::month)));
    Some(Phrase { date: Some(day::date(c, now)?), ..Phrase::default() })
}

/// "Today", "tomorrow", "this evening", "by the end of the day".
pub(super) fn nearby(c: &mut Cursor, now: &Now) -> Option<Phrase> {
    lead_in(c);
    c.eat("later");
    let on = |days, part| {
        Some(Phrase { date: Some(Length::days(days).after(now.today())?.into()), part, ..Phrase::default() })
    };
    if c.eat("today") {
        return on(0, None);
    }
    if c.eat("tomorrow") || c.phrase("the next day") || c.phrase("next day") {
        return on(1, None);
    }
    if c.eat("yesterday") {
        return on(-1, None);
    }
    if c.eat("tonight") {
        return on(0, Some(Part::Night));
    }
    if let Some((step, part)) = c.attempt(|c| Some((day::step(c)?, time::part(c)?))) {
        return on(step.into(), Some(part));
    }
    c.eat("at");
    c.eat("the");
    (c.eat("eod") || c.phrase("end of the day") || c.phrase("end of day")).then_some(())?;
    Some(Phrase { time: Some(Time::exactly(17, 0)), ..Phrase::default() })
}

pub(super) fn weekday(c: &mut Cursor, now: &Now) -> Option<Phrase> {
    let introduced = lead_in(c);
    c.attempt(|c| c.need("the").filter(|()| c.ahead(day::step)));
    let is_upcoming = c.phrase("this coming") || c.phrase("this upcoming") || c.eat("coming upcoming");
    let step = day::step(c);
    let is_short = c.peek().len() == 3;
    let weekday = day::weekday(c)?;
    if is_short {
        c.eat(".");
        // "Sun", "sat" and "wed" are words too.
        let followed = c.sees("at , this next") || c.ahead(time::time) || c.ahead(day::month) || c.ahead(time::part);
        (introduced || step.is_some() || followed || (weekday != Weekday::Sun && c.at_pause())).then_some(())?;
    }
    let today = now.today();
    // In "next Friday, March 13" the date says which Friday.
    let is_dated = c.ahead(|c| {
        c.eat(",");
        day::date(c, now)
    });
    let date = match step.filter(|&step| step < 0 || !is_dated) {
        _ if c.phrase("after next") => in_week(today + TimeDelta::weeks(2), weekday),
        _ if is_upcoming => today.iter_days().skip(1).find(|date| date.weekday() == weekday)?,
        Some(1) => in_week(today + TimeDelta::weeks(1), weekday),
        Some(0) if weekday != today.weekday() => day::latest(weekday, today) + TimeDelta::weeks(1),
        Some(-1) => day::latest(weekday, today.pred_opt()?),
        _ => return Some(Phrase { weekday: Some(weekday), ..Phrase::default() }),
    };
    Some(Phrase { date: Some(date.into()), ..Phrase::default() })
}

/// "Three Fridays from now".
fn counted_weekday(c: &mut Cursor, now: &Now) -> Option<Phrase> {
    let introduced = c.eat("in");
    let count = c.number().filter(|count| (1..100).contains(count))?;
    let weekday = c.take(|word| day::weekday_name(word.trim_end_matches('s')))?;
    (c.phrase("from now") || c.phrase("from today") || c.eat("later") || introduced).then_some(())?;
    let date = day::latest(weekday, now.today()) + TimeDelta::weeks(count.into());
    Some(Phrase { date: Some(date.into()), ..Phrase::default() })
}

/// That weekday of the week, from Monday to Sunday, that holds `date`.
pub(super) fn in_week(date: NaiveDate, weekday: Weekday) -> NaiveDate {
    let days = i64::from(weekday.num_days_from_monday()) - i64::from(date.weekday().num_days_from_monday());
    date.checked_add_signed(TimeDelta::days(days)).unwrap_or(date)
}

/// "Next week", "this weekend", "in March", "the next three days".
fn period(c: &mut Cursor, now: &Now) -> Option<Phrase> {
    let today = now.today();
    let introduced = c.eat("in of for during over on at") || among(c.previous(), "until till til");
    c.phrase("the rest of");
    let has_article = c.eat("the my");
    let step = day::step(c);
    let months = |months| Length { months, ..Length::default() };
    let (from, to) = if let Some(length) = step
        .filter(|&step| step == 1)
        .and_then(|_| length::length(c).or_else(|| c.phrase("few days").then(|| Length::days(4))))
    {
        (today, length.after(today)?.max(today.succ_opt()?))
    } else if let Some(month) = c.attempt(|c| day::month(c).filter(|_| introduced && !has_article || step.is_some())) {
        let year = c.digits(4..=4).and_then(|year| year.try_into().ok());
        let first = Date { year, month: Some(month), day: day::Day::Number(1) }.readings(today.with_day(1)?).next()?;
        (first, months(1).after(first)?)
    } else {
        let unit = c.index("week weekend month year")?;
        // "The weekend of the 13th" is that day's.
        let held = c.attempt(|c| {
            c.need("of").filter(|()| unit < 2 && step.is_none())?;
            day::date(c, now)?.readings(today).next()
        });
        let is_own = held.is_some() || has_article && unit < 3;
        let step = if c.phrase("after next") { 2 } else { step.or(is_own.then_some(0))? };
        let monday = in_week(held.unwrap_or(today), Weekday::Mon) + TimeDelta::weeks(step.into());
        match unit {
            0 => (monday, monday + TimeDelta::weeks(1)),
            1 => (monday + TimeDelta::days(5), monday + TimeDelta::weeks(1)),
            2 => (months(step).after(today.with_day(1)?)?, months(step + 1).after(today.with_day(1)?)?),
            _ => (
                months(12 * step).after(today.with_ordinal(1)?)?,
                months(12 * step + 12).after(today.with_ordinal(1)?)?,
            ),
        }
    };
    Some(Phrase { period: Some((from, to)), ..Phrase::default() })
}

/// "In 20 minutes", "three days from now", "a week ago".
fn offset(c: &mut Cursor, _: &Now) -> Option<Phrase> {
    c.eat("for");
    let introduced = c.eat("in after within");
    c.eat("about around exactly like");
    let length = length::length(c)?;
    c.eat("'");
    let length = if c.eat("ago") {
        length.back()
    } else {
        c.eat("time");
        (c.phrase("from now") || c.eat("later hence") || introduced).then_some(length)?
    };
    Some(Phrase { offset: Some(length), ..Phrase::default() })
}

/// The "two days before" of "two days before Christmas".
fn shift(c: &mut Cursor, now: &Now) -> Option<Phrase> {
    let introduced = c.eat("in on for");
    let length = length::length(c).or_else(|| {
        c.eat("the");
        c.sees("day week").then(|| length::unit(c))?
    })?;
    let is_weeks = length.days > 0 && length.days % 7 == 0;
    let length = match c.index("before after from") {
        Some(0) => length.back(),
        Some(_) => length,
        None => {
            (is_weeks && c.sees("today tomorrow on") && (c.previous() == "week" || !introduced)).then_some(length)?
        }
    };
    let anchored = names_day(*c, now) || c.ahead(|c| timed(c, now));
    anchored.then(|| Phrase { shift: Some(length), ..Phrase::default() })
}

/// "For an hour", "a 30-minute call", "all day".
fn lasting(c: &mut Cursor, _: &Now) -> Option<Phrase> {
    if c.phrase("all day") || c.phrase("for the whole day") {
        return Some(Phrase { length: Some(Length::days(1)), ..Phrase::default() });
    }
    let introduced = c.eat("for lasting");
    let in_digits = c.peek().starts_with(|first: char| first.is_ascii_digit());
    let length = length::length(c)?;
    c.eat("long");
    // Not "a second opinion" or "a day off".
    (length.seconds >= 60 || (in_digits && length.seconds > 0) || (introduced && length.seconds != 1))
        .then(|| Phrase { length: Some(length), ..Phrase::default() })
}

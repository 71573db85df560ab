//! The pieces of a spoken time that say where in the day.

use chrono::Datelike;

use super::day::{self, Date};
use super::piece::{names_day, nearby, piece, weekday};
use super::time::{self, Part, Time};
use super::{Doubt, Now, Phrase, length, zone};
use crate::tokens::Cursor;
use crate::words::among;

/// What counts only beside another piece: the hours of "tomorrow 5" and "Friday 11-12", and a time's zone.
pub(super) fn dependent(c: &mut Cursor, before: &Phrase, now: &Now) -> Option<Phrase> {
    if let Some(part) = c.attempt(|c| routine(c).filter(|_| !before.is_empty() || is_before_hour(*c, now))) {
        return Some(Phrase { part: Some(part), doubt: Some(Doubt::WhatTime), ..Phrase::default() });
    }
    if before.time.is_some() {
        return zone::after_time(c);
    }
    if !before.is_empty()
        && let Some(hours) = c.attempt(bare_stretch)
    {
        return Some(hours);
    }
    let follows_weekday = day::weekday_name(c.previous());
    let (start, follows_name) = (c.at, among(c.previous(), "today tomorrow tonight morning afternoon evening night"));
    let time = time::time(c).filter(|_| !before.is_empty() && (c.at_pause() || c.sees("to until till til")))?;
    // The number in "Friday 3" can be the day, and that in "May 5, 19" the year.
    let is_bare = !time.certain && c.at == start + 1 && !c.ahead(|c| c.need("to").and_then(|()| time::time(c)));
    let can_be_day = |weekday| {
        let number = c.previous().parse().unwrap_or(0);
        let mut days = Date { year: None, month: None, day: day::Day::Number(number) }.readings(now.today());
        days.next().is_some_and(|day| day.weekday() == weekday)
    };
    let is_open = !follows_name && follows_weekday.is_none_or(can_be_day);
    let doubt = (is_bare && before.names_day() && is_open).then_some(Doubt::Unclear);
    Some(Phrase { time: Some(time), doubt, ..Phrase::default() })
}

/// "After lunch", which tells the half of the day and no hour.
fn routine(c: &mut Cursor) -> Option<Part> {
    c.need("after")?;
    let parts = [Part::Morning, Part::Afternoon, Part::Afternoon, Part::Evening, Part::Evening];
    c.index("breakfast lunch school work dinner").map(|index| parts[index as usize])
}

fn is_before_hour(mut c: Cursor, now: &Now) -> bool {
    c.eat(",");
    timed(&mut c, now).is_some()
}

/// A number that its neighbours make an hour: "make it 4", "until 5", "7 tomorrow", "11-12".
pub(super) fn bare_hour(c: &mut Cursor, now: &Now) -> Option<Phrase> {
    const LEADS: &str = "to until till til it it's that say about maybe actually no not , or is be than after before";
    let is_led = c.at == 0 || among(c.previous(), LEADS);
    c.attempt(bare_stretch).or_else(|| {
        c.attempt(|c| {
            // "That one" is no hour.
            let is_pronoun = c.sees("one") && !among(c.previous(), "to until till til it");
            let time = time::time(c).filter(|_| !is_pronoun)?;
            let ends = c.at_pause() || c.sees("instead then not and or but works");
            // In "moved 2 Monday 4pm" the day has an hour of its own.
            let has_rival = c.ahead(|c| piece(c, &Phrase::default(), now).and_then(|_| timed(c, now)));
            ((is_led && ends) || (names_day(*c, now) && !has_rival))
                .then(|| Phrase { time: Some(time), ..Phrase::default() })
        })
    })
}

/// "11-12", with nothing to say that these are hours.
fn bare_stretch(c: &mut Cursor) -> Option<Phrase> {
    let from = time::time(c)?;
    c.need("-")?;
    let to = time::time(c).filter(|_| !c.ahead(length::unit) && !c.ahead(day::month) && !c.sees("- / %"))?;
    Some(between(from, to, c))
}

/// The part of the day that follows is the end's: "from 10 to 2 in the afternoon".
fn between(from: Time, to: Time, c: &mut Cursor) -> Phrase {
    let part = c.attempt(|c| c.phrase("in the").then(|| time::part(c))?);
    let end = Phrase { time: Some(to), part, ..Phrase::default() };
    Phrase { time: Some(from), end: Some(Box::new(end)), ..Phrase::default() }
}

/// "From 2 to 4", "2-4pm", "between noon and one", "June 3 to 7".
pub(super) fn stretch(c: &mut Cursor, now: &Now) -> Option<Phrase> {
    let introduced = c.eat("from between at");
    let joins = if c.previous() == "between" { "and" } else { "to - until till til through" };
    let hour = |c: &mut Cursor| {
        // A plain hour first, or "from 10 to 12" would read as ten to twelve.
        let plain = c.attempt(|c| {
            c.digits(1..=2)
                .filter(|_| c.sees("to") && introduced && c.ahead(|c| c.need("to").and_then(|()| time::time(c))))
        });
        plain.map(Time::bare).or_else(|| time::time(c))
    };
    let times = c.attempt(|c| {
        let from = if c.previous() == "at" { time::time(c)? } else { hour(c)? };
        c.need(joins)?;
        let to = time::time(c).filter(|_| !c.ahead(day::month))?;
        (introduced || from.certain || to.certain || names_day(*c, now)).then_some(())?;
        Some(between(from, to, c))
    });
    times.or_else(|| {
        let number = |c: &mut Cursor| c.ordinal().or_else(|| c.digits(1..=2)).map(day::Day::Number);
        let (first, last) = c
            .attempt(|c| {
                let first = day::date(c, now).filter(|date| date.month.is_some())?;
                c.need(joins)?;
                c.eat("the");
                Some((first, Date { day: number(c).filter(|_| c.at_pause() || c.sees("for in"))?, ..first }))
            })
            .or_else(|| {
                c.eat("the");
                let day = number(c)?;
                c.need(joins)?;
                let last = day::date(c, now).filter(|date| date.month.is_some())?;
                Some((Date { day, ..last }, last))
            })?;
        Some(Phrase {
            date: Some(first),
            end: Some(Box::new(Phrase { date: Some(last), ..Phrase::default() })),
            ..Phrase::default()
        })
    })
}

pub(super) fn timed(c: &mut Cursor, now: &Now) -> Option<Phrase> {
    let is_set_for = among(c.previous(), "alarm reminder") && c.sees("for");
    c.eat("starting");
    let loosely = c.eat("for by from");
    let at = c.eat("at @");
    let around = c.eat("around approximately exactly") || (at && c.eat("about"));
    let time = time::time(c)?;
    if !time.certain {
        let before_day = c.ahead(|c| {
            c.eat(",");
            let piece = c.attempt(|c| nearby(c, now)).or_else(|| c.attempt(|c| part_of_day(c, now)));
            piece.filter(|piece| piece.part.is_some() || loosely).or_else(|| weekday(c, now).filter(|_| loosely))
        });
        // Not "at 5 Main Street", "at 20%" or "a table for 4".
        let is_amount = c.ahead(length::unit) || c.sees("% $ percent degrees") || c.ahead(day::month);
        let is_address = c.ahead(|c| c.take(Some).and_then(|_| c.need("street st road rd avenue ave lane drive")));
        (before_day || ((at || around || is_set_for) && !is_amount && !is_address)).then_some(())?;
    }
    Some(Phrase { time: Some(time), ..Phrase::default() })
}

pub(super) fn part_of_day(c: &mut Cursor, now: &Now) -> Option<Phrase> {
    if c.phrase("first thing") {
        c.phrase("in the morning");
        return Some(Phrase { part: Some(Part::Morning), ..Phrase::default() });
    }
    let follows_time = c.previous().ends_with(|last: char| last.is_ascii_digit())
        || c.previous().ends_with("day")
        || among(
            c.previous(),
            "tomorrow hrs am pm th st nd rd , christmas mon tue tues wed thu thurs fri sat sun o'clock",
        );
    c.eat("early late");
    let introduced = c.phrase("in the") || c.eat("at in");
    c.attempt(|c| c.need("on").filter(|()| c.sees("the")));
    let has_article = c.eat("the");
    let opens = c.at == 0 || has_article;
    let part = time::part(c)?;
    let is_of_day = c.attempt(|c| c.need("of").filter(|()| names_day(*c, now))).is_some();
    if is_of_day || (opens && names_day(*c, now)) {
        return Some(Phrase { part: Some(part), ..Phrase::default() });
    }
    if has_article {
        return None;
    }
    // Not "the morning paper" or "movie night".
    (introduced || follows_time || (c.previous() != "night" && (c.sees("at") || c.ahead(time::time)))).then_some(())?;
    Some(Phrase { part: Some(part), ..Phrase::default() })
}

//! Times of day: "5pm", "17:30", "a quarter to nine", "in the evening".

use chrono::NaiveTime;

use super::length;
use crate::tokens::Cursor;
use crate::words::among;

/// A time as it was said. It may be impossible.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Time {
    hour: u32,
    minute: u32,
    second: u32,
    /// Minutes to go before the hour, as in "ten to five".
    early: u32,
    half: Half,
    /// It can only be a time. A bare "5" needs an "at" or a day beside it.
    pub certain: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Half {
    Unsaid,
    Am,
    Pm,
    /// On the 24-hour clock.
    Whole,
}

/// A part of the day.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Part {
    Morning,
    Afternoon,
    Evening,
    Night,
}

impl Part {
    /// The time that it stands for when no hour is given.
    pub fn usual(self) -> Time {
        Time::exactly([9, 15, 18, 20][self as usize], 0)
    }

    /// The hours that it covers.
    pub fn hours(self) -> (u32, u32) {
        [(0, 12), (12, 18), (17, 24), (17, 24)][self as usize]
    }
}

impl Time {
    pub fn exactly(hour: u32, minute: u32) -> Self {
        Self { hour, minute, second: 0, early: 0, half: Half::Whole, certain: true }
    }

    /// An hour with nothing to say which half of the day it is in.
    pub fn bare(hour: u32) -> Self {
        Self { half: Half::Unsaid, certain: false, ..Self::exactly(hour, 0) }
    }

    /// What it can mean, the earlier first. None, if there is no such time.
    pub fn readings(self, part: Option<Part>) -> Vec<NaiveTime> {
        // "A quarter to twelve in the morning" is in the morning, though twelve isn't.
        if self.half == Half::Unsaid && self.early > 0 && (1..=12).contains(&self.hour) {
            return Self { hour: self.hour - 1, minute: 60 - self.early, early: 0, ..self }.readings(part);
        }
        let (am, pm) = (self.hour % 12, self.hour % 12 + 12);
        let hours = match (self.half, part) {
            (Half::Whole, _) if (self.hour, self.minute) == (24, 0) => vec![0],
            (Half::Whole, Some(Part::Afternoon | Part::Evening)) if (1..12).contains(&self.hour) => vec![pm],
            (Half::Whole, Some(Part::Night)) if (7..12).contains(&self.hour) => vec![pm],
            (Half::Whole, _) => vec![self.hour],
            (Half::Am, _) if self.hour > 12 => vec![],
            (_, _) if self.hour > 12 => vec![self.hour],
            (Half::Am, _) | (Half::Unsaid, Some(Part::Morning)) => vec![am],
            (Half::Unsaid, Some(Part::Night)) if am < 5 => vec![am],
            (Half::Pm, _) | (Half::Unsaid, Some(_)) => vec![pm],
            (Half::Unsaid, None) => vec![am, pm],
        };
        let times = hours.into_iter().filter_map(|hour| NaiveTime::from_hms_opt(hour, self.minute, self.second));
        let mut times: Vec<_> = times.map(|time| time - chrono::TimeDelta::minutes(self.early.into())).collect();
        times.sort();
        times
    }

    /// The word "midnight", which can be either end of a day.
    pub fn is_midnight(self) -> bool {
        self == Self::exactly(24, 0)
    }
}

/// A time, which may be a bare number.
pub(super) fn time(c: &mut Cursor) -> Option<Time> {
    let mut time = c.attempt(relative).or_else(|| c.attempt(named)).or_else(|| c.attempt(on_the_clock))?;
    time.certain |= c.eat("o'clock oclock ish sharp") || c.phrase("o clock") || c.phrase("o ' clock");
    if let Some(half) = c.attempt(half) {
        (time.half, time.certain) = (half, true);
    } else if time.hour == 12 && time.minute == 0 {
        time = c.attempt(named).unwrap_or(time);
    }
    c.eat("ish sharp");
    Some(time)
}

fn named(c: &mut Cursor) -> Option<Time> {
    const NAMES: [(&str, u32); 6] = [
        ("noon noonish midday lunchtime", 12),
        ("midnight", 24),
        ("midmorning", 10),
        ("midafternoon", 14),
        ("dinnertime suppertime", 18),
        ("bedtime", 22),
    ];
    let hour = if c.eat("mid") {
        [12, 24, 10, 14][c.index("day night morning afternoon")? as usize]
    } else if c.previous() == "at" && c.sees("lunch dinner") {
        let hour = [12, 18][c.index("lunch dinner")? as usize];
        c.eat("time");
        hour
    } else {
        NAMES.iter().find(|name| c.eat(name.0))?.1
    };
    Some(Time::exactly(hour, 0))
}

/// "Half past seven", "ten to five", "half seven".
fn relative(c: &mut Cursor) -> Option<Time> {
    let is_fraction = c.eat("a") || among(c.previous(), "a the first second other");
    let in_digits = c.peek().starts_with(|first: char| first.is_ascii_digit());
    let minutes = match c.index("quarter half") {
        Some(index) => 15 * (index + 1),
        None => c.number().filter(|minutes| (1..60).contains(minutes))?,
    };
    let named_minutes = c.eat("minutes minute mins min");
    let is_before = c.eat("to till til before");
    let is_half = minutes == 30 && c.previous() == "half";
    if !is_before && !c.eat("past after") && !is_half {
        return None;
    }
    // "2 to 4" is a stretch of time.
    if is_before && !named_minutes && (minutes % 5 != 0 || (in_digits && minutes == 5 && !c.sees("1 2 3 4 5"))) {
        return None;
    }
    let hour = c.attempt(named).or_else(|| c.attempt(on_the_clock).filter(|time| time.minute == 0))?;
    let hour = Time { hour: hour.hour % 24, certain: !is_half || !(is_fraction || c.ahead(length::unit)), ..hour };
    Some(if is_before { Time { early: minutes, ..hour } } else { Time { minute: minutes, ..hour } })
}

fn on_the_clock(c: &mut Cursor) -> Option<Time> {
    let padded = c.peek().starts_with('0');
    let mut time = Time { half: if padded { Half::Whole } else { Half::Unsaid }, ..Time::bare(0) };
    if let Some(joined) = c.digits(3..=4) {
        time.certain = c.eat("hours hrs");
        return Some(Time { hour: joined / 100, minute: joined % 100, ..time })
            .filter(|t| t.hour < 24 && t.minute < 60);
    }
    time.hour = c.digits(1..=2).or_else(|| c.spelled())?;
    let after = |c: &mut Cursor, marks| c.attempt(|c| c.need(marks).and_then(|()| c.digits(2..=2)));
    if let Some(minute) = after(c, ":") {
        (time.minute, time.second, time.certain) = (minute, after(c, ":").unwrap_or(0), true);
        // "9:00 hrs" is in the morning. Few mean the night by "3:00 hrs".
        if c.eat("hrs") && time.hour >= 7 {
            time.half = Half::Whole;
        }
    } else if let Some(minute) = c.touches().then(|| after(c, ". h")).flatten() {
        time.minute = minute;
    } else if let Some(minute) = c.attempt(spoken_minutes) {
        (time.minute, time.certain) = (minute, time.hour <= 12 && c.at_pause());
    }
    (time.certain || time.hour <= 24).then_some(time)
}

fn spoken_minutes(c: &mut Cursor) -> Option<u32> {
    let minute = if c.eat("oh o") {
        c.spelled().filter(|&minute| minute < 10)?
    } else {
        c.spelled().or_else(|| c.digits(2..=2).filter(|_| c.ahead(half))).filter(|minute| (10..60).contains(minute))?
    };
    // In "at five twenty third of May", the twenty belongs to the day.
    (!c.ahead(Cursor::ordinal)).then_some(minute)
}

/// "am" and "pm", however they are dotted and spaced.
fn half(c: &mut Cursor) -> Option<Half> {
    if c.touches() {
        c.eat(".");
    }
    let touching = c.touches();
    let index = c.index("am pm a p")?;
    if index >= 2 {
        let dotted = c.eat(".");
        if !c.eat("m") {
            (touching || (index == 3 && (dotted || c.at_pause()))).then_some(())?;
        } else if dotted {
            c.eat(".");
        }
    }
    Some(if index % 2 == 0 { Half::Am } else { Half::Pm })
}

/// "Morning", "late afternoon". The words before it are the caller's.
pub(super) fn part(c: &mut Cursor) -> Option<Part> {
    c.attempt(|c| {
        c.eat("early late");
        c.index("morning afternoon evening night")
            .map(|i| [Part::Morning, Part::Afternoon, Part::Evening, Part::Night][i as usize])
    })
}

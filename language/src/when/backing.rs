//! Holds one phrase against others: a model's wording of a time against the user's own.

use chrono::{DateTime, NaiveDate, NaiveTime, TimeDelta};
use chrono_tz::Tz;

use super::repeat::Repeat;
use super::{Doubt, Length, Now, Phrase};

impl Phrase {
    /// Whether each of its pieces is in one of `mentions`, so that whoever worded it invented nothing.
    pub fn is_backed_by(&self, mentions: &[Self], now: &Now) -> bool {
        let said = with_ends(mentions);
        self.has_backed_day(&said, now)
            && self.has_backed_hour(&said, now)
            && self.has_backed_end(mentions, now)
            && self.repeat.as_ref().is_none_or(|repeat| is_backed_repeat(repeat, &said))
            && self.zone.is_none_or(|zone| said.iter().any(|other| other.zone == Some(zone)))
    }

    /// Whether both name one day, or one hour.
    pub fn overlaps(&self, other: &Self, now: &Now) -> bool {
        self.has_day_of(other, now) || self.clock_times().iter().any(|time| other.clock_times().contains(time))
    }

    /// Whether both name a day, and start on the same one.
    pub fn has_day_of(&self, other: &Self, now: &Now) -> bool {
        self.first_days(now).is_some_and(|days| other.first_days(now) == Some(days))
    }

    /// This phrase with what the one mention of its hour says besides: am or pm, a zone, an end.
    pub fn narrowed_by(mut self, mentions: &[Self], now: &Now) -> Self {
        let own = self.clock_times();
        let own_days = self.first_days(now);
        let mut sources = with_ends(mentions);
        sources.retain(|other| other.clock_times().iter().any(|time| own.contains(time)));
        sources.dedup();
        if sources.len() > 1 {
            sources.retain(|other| other.names_day() && other.first_days(now) == own_days);
        }
        let [source] = sources[..] else { return self };
        if own.len() > 1 {
            // "Tomorrow morning, the dentist at 8" has the part of the day in another mention.
            let mut on_that_day = mentions
                .iter()
                .filter(|other| other.time.is_none() && other.names_day() && other.first_days(now) == own_days);
            self.time = source.time;
            self.part = source.part;
            self.hint = self.hint.or(source.hint);
            if self.clock_times().len() > 1 {
                self.part = on_that_day.find_map(|other| other.part);
            }
        }
        self.zone = self.zone.or(source.zone);
        let is_same_day = !self.names_day() || !source.names_day() || source.first_days(now) == own_days;
        if self.end.is_none() && self.length.is_none() && is_same_day {
            self.end = source.end.clone().filter(|end| end.has_hour());
        }
        self
    }

    /// This phrase with the pieces that it lacks taken from `other`: the day, the hour, the end and the repeat.
    pub fn filled_from(mut self, other: &Self) -> Self {
        let takes_day = !self.names_day() && other.names_day() && !(other.is_countdown() && self.is_timed());
        if takes_day {
            (self.date, self.weekday, self.period) = (other.date, other.weekday, other.period);
            (self.offset, self.shift) = (other.offset, self.shift.or(other.shift));
            self.doubt = self.doubt.filter(|&doubt| doubt != Doubt::WhichDay);
        }
        let takes_hour = self.time.is_none() && !self.is_countdown() && other.is_timed() && self.has_room_for(other);
        if takes_hour {
            (self.time, self.part, self.zone) = (other.time, self.part.or(other.part), self.zone.or(other.zone));
            self.doubt = self.doubt.filter(|&doubt| doubt != Doubt::WhatTime);
        } else if other.time.is_none() && self.clock_times().len() > 1 {
            self.part = other.part;
        }
        self.hint = self.hint.or(other.hint);
        if self.end.is_none() && self.length.is_none() {
            (self.end, self.length) = (other.end.clone(), other.length);
        }
        self.repeat = self.repeat.or_else(|| other.repeat.clone());
        self
    }

    /// Whether the hour of `other` can be in this phrase's part of the day.
    fn has_room_for(&self, other: &Self) -> bool {
        let Some((from, to)) = self.hours() else { return true };
        other.clock_times().iter().any(|time| (from..to).contains(&chrono::Timelike::hour(time)))
    }

    /// The day, week or month that it starts in.
    fn first_days(&self, now: &Now) -> Option<(NaiveDate, NaiveDate)> {
        match self.countdown_end(now) {
            Some(end) => Some((end.date_naive(), end.date_naive().succ_opt()?)),
            None => Self { end: None, ..self.clone() }.range(now),
        }
    }

    fn countdown_end(&self, now: &Now) -> Option<DateTime<Tz>> {
        now.moved(now.time, self.offset.filter(|_| self.is_countdown())?)
    }

    /// The times of day that it can come to: "an hour before noon" is 11:00.
    fn times_meant(&self, now: &Now) -> Vec<NaiveTime> {
        let shift = TimeDelta::seconds(self.shift.map_or(0, |shift| shift.seconds));
        let on_the_clock = self.clock_times().into_iter().map(|time| time + shift);
        on_the_clock.chain(self.countdown_end(now).map(|end| end.time())).collect()
    }

    fn has_backed_day(&self, said: &[&Self], now: &Now) -> bool {
        if self.is_countdown() {
            return self.offset.is_some_and(|offset| is_said_length(offset, said));
        }
        if !self.names_day() {
            let day_shift = self.shift.filter(|shift| shift.seconds == 0);
            return day_shift.is_none_or(|shift| said.iter().any(|other| other.shift == Some(shift)));
        }
        let words = |phrase: &Self| (phrase.date, phrase.weekday, phrase.period, phrase.offset, phrase.shift);
        let own = self.first_days(now);
        let is_same = |other: &Self| words(other) == words(self) || (own.is_some() && other.first_days(now) == own);
        let is_bare_weekday = self.date.is_none() && self.period.is_none() && self.offset.is_none();
        // "Next week" and "on Tuesday" can stand apart.
        let weeks = said.iter().filter(|other| other.period.is_some() || other.offset.is_some());
        let mut joined = weeks.flat_map(|&week| said.iter().map(move |&day| day.clone().or(week.clone())));
        said.iter().any(|other| is_same(other))
            || (is_bare_weekday && said.iter().any(|other| self.weekday.is_some_and(|day| other.repeats_on(day))))
            || joined.any(|both| is_same(&both))
    }

    fn repeats_on(&self, day: chrono::Weekday) -> bool {
        self.repeat.as_ref().is_some_and(|repeat| repeat.weekdays.contains(&day))
    }

    fn has_backed_hour(&self, said: &[&Self], now: &Now) -> bool {
        if self.time.is_none() {
            return self.hours().is_none_or(|hours| said.iter().any(|other| other.hours() == Some(hours)));
        }
        let own = self.times_meant(now);
        // An impossible time has no readings, and is still what was said.
        let is_same = |other: &Self| own.is_empty() && other.time == self.time;
        said.iter().any(|other| is_same(other) || other.times_meant(now).iter().any(|time| own.contains(time)))
    }

    /// An end can be said as a length, and a length as an end.
    fn has_backed_end(&self, mentions: &[Self], now: &Now) -> bool {
        let said = with_ends(mentions);
        let is_said = |length: Length| {
            is_said_length(length, &said) || mentions.iter().any(|other| other.span(now) == Some(length.delta()))
        };
        let is_said_as_length = || {
            let span = self.span(now);
            span.is_some() && said.iter().any(|other| other.length.map(Length::delta) == span)
        };
        self.length.is_none_or(is_said)
            && self.end.as_ref().is_none_or(|end| end.is_backed_by(mentions, now) || is_said_as_length())
    }

    /// How long it is from its start to its end.
    fn span(&self, now: &Now) -> Option<TimeDelta> {
        let start = self.due(now).ok()?;
        let end = self.ending(start, now)?;
        Some(end - if self.is_timed() { start } else { now.midnight(start.date_naive()) })
    }
}

/// The mentions and their ends: "from Friday to Monday" names Monday too.
fn with_ends(mentions: &[Phrase]) -> Vec<&Phrase> {
    mentions.iter().flat_map(|mention| std::iter::successors(Some(mention), |phrase| phrase.end.as_deref())).collect()
}

/// "A timer for ten minutes" backs "in ten minutes".
fn is_said_length(length: Length, said: &[&Phrase]) -> bool {
    said.iter().flat_map(|other| [other.length, other.offset]).flatten().any(|other| other.delta() == length.delta())
}

fn is_backed_repeat(repeat: &Repeat, said: &[&Phrase]) -> bool {
    let repeats = || said.iter().filter_map(|other| other.repeat.as_ref());
    let is_said_weekday = |&day| said.iter().any(|other| other.weekday == Some(day) || other.repeats_on(day));
    let is_said_day = |day| {
        repeats().any(|other| other.day == Some(day))
            || said.iter().any(|other| other.date.is_some_and(|date| date.day == day))
    };
    repeats().any(|other| other.every == repeat.every)
        && repeat.weekdays.iter().all(is_said_weekday)
        && repeat.day.is_none_or(is_said_day)
}

//! A spoken time as the pieces that were said.

use chrono::{DateTime, NaiveDate, Weekday};
use chrono_tz::Tz;

use super::day::Date;
use super::repeat::Repeat;
use super::time::{Part, Time};
use super::{Doubt, Length, Now};

/// All that a request says about when.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Phrase {
    pub(super) date: Option<Date>,
    pub(super) weekday: Option<Weekday>,
    /// A week or month, from its first day up to and without the second date.
    pub(super) period: Option<(NaiveDate, NaiveDate)>,
    /// A distance from now.
    pub offset: Option<Length>,
    /// A distance from whatever else is said.
    pub(super) shift: Option<Length>,
    pub(super) time: Option<Time>,
    pub(super) part: Option<Part>,
    /// The part of the day that the subject suggests, as dinner does. It only settles am or pm.
    pub(super) hint: Option<Part>,
    pub zone: Option<Tz>,
    /// The "tokyo" of "5pm in Tokyo". It gives no zone but through [`Phrase::in_place`].
    pub place: Option<String>,
    /// How long it lasts.
    pub length: Option<Length>,
    pub(super) end: Option<Box<Phrase>>,
    pub(super) repeat: Option<Repeat>,
    pub(super) doubt: Option<Doubt>,
}

impl Phrase {
    /// Whether nothing was said about when.
    pub fn is_empty(&self) -> bool {
        !self.has_start() && self.length.is_none() && self.end.is_none()
    }

    /// Whether it says more than how long: "until 5" and "for an hour" don't.
    pub fn has_start(&self) -> bool {
        self.names_day() || self.is_timed() || self.repeat.is_some() || self.shift.is_some()
    }

    /// A bare end taken as the time itself, as "snooze it until 5" means it.
    pub fn end_as_start(self) -> Self {
        match &self.end {
            Some(end) if !self.has_start() => (**end).clone(),
            _ => self,
        }
    }

    /// The second day of "from Friday to Saturday", for something that is on the first.
    pub fn away_from(self, old: DateTime<Tz>, now: &Now) -> Self {
        let start = Self { end: None, ..self.clone() };
        match &self.end {
            Some(end) if end.names_day() && start.names_day() && start.fits(old, now) => (**end).clone(),
            _ => self,
        }
    }

    /// The time taken as an end, unless it has one.
    pub fn into_end(self) -> Self {
        if self.end.is_some() { self } else { Self { end: Some(Box::new(self)), ..Self::default() } }
    }

    /// Whether it names a day, a week or a month.
    pub fn names_day(&self) -> bool {
        self.date.is_some() || self.weekday.is_some() || self.period.is_some() || self.offset.is_some()
    }

    /// The day of the week that it names.
    pub fn weekday(&self) -> Option<Weekday> {
        self.weekday
    }

    /// The month of the date that it names, from 1.
    pub fn month(&self) -> Option<u32> {
        self.date?.month
    }

    /// Whether it says where in the day.
    pub fn is_timed(&self) -> bool {
        self.time.is_some() || self.part.is_some() || self.is_countdown()
    }

    /// Whether it names a time on the clock, and no mere part of the day.
    pub fn has_hour(&self) -> bool {
        self.time.is_some()
    }

    /// The phrase on the clock of its place, as a question about "5pm in Tokyo" means it.
    pub fn in_place(self) -> Self {
        Self { zone: self.zone.or_else(|| super::zone::named(self.place.as_ref()?)), ..self }
    }

    /// The zone whose clock a reminder at this time keeps to: the one that is named, or the present one for a length
    /// of time. With none it is an hour of the day, which follows the user.
    pub fn kept_zone(&self, now: &Now) -> Option<Tz> {
        let is_interval = self.repeat.as_ref().is_some_and(|repeat| repeat.every.seconds > 0) && !self.is_timed();
        self.zone.or((self.is_countdown() || is_interval).then(|| now.zone()))
    }

    /// The phrase without how long it lasts.
    pub fn without_length(self) -> Self {
        Self { length: None, ..self }
    }

    /// A bare length taken as a distance from now, as the answer "20 minutes" is.
    pub fn into_distance(self) -> Self {
        let is_bare = !self.names_day() && !self.is_timed() && self.repeat.is_none();
        if is_bare { Self { offset: self.length, length: None, ..self } } else { self }
    }

    /// Whether it says how often.
    pub fn is_repeated(&self) -> bool {
        self.repeat.is_some()
    }

    pub(super) fn is_length(&self) -> bool {
        self.length.is_some() && !self.names_day()
    }

    /// Whether it is a distance that settles both the day and the time, as "in an hour" does.
    pub(super) fn is_countdown(&self) -> bool {
        self.offset.is_some_and(|offset| offset.seconds != 0)
    }

    pub(super) fn clashes(&self, other: &Self) -> bool {
        macro_rules! both {
            ($($field:ident)*) => { $(self.$field.is_some() && other.$field.is_some())||* };
        }
        let overrules = |a: &Self, b: &Self| a.is_countdown() && (b.names_day() || b.time.is_some());
        both!(date weekday period offset shift time zone length end repeat)
            || overrules(self, other)
            || overrules(other, self)
    }

    /// Whether both can be the same time, said twice: "tomorrow, the 12th".
    pub(super) fn agrees_with(&self, other: &Self, now: &Now) -> bool {
        macro_rules! same {
            ($($field:ident)*) => { $((self.$field.is_none() || other.$field.is_none() || self.$field == other.$field))&&* };
        }
        let same_day = !(self.names_day() && other.names_day()) || self.range(now) == other.range(now);
        let same_hour = if !(self.is_timed() && other.is_timed()) {
            true
        } else if self.is_countdown() || other.is_countdown() {
            self.offset == other.offset
        } else if self.has_hour() && other.has_hour() {
            self.clock_times().iter().any(|time| other.clock_times().contains(time))
        } else {
            self.hours().zip(other.hours()).is_none_or(|(own, others)| own == others)
        };
        same_day && same_hour && same!(zone length end repeat)
    }

    /// This phrase with a rival that stands next to it. It is in doubt unless they agree.
    pub(super) fn beside(mut self, mut other: Self, now: &Now) -> Self {
        if !self.agrees_with(&other, now) {
            other.doubt = other.doubt.or(Some(Doubt::Several));
        } else if self.clock_times().len() > 1 {
            self.time = other.time.or(self.time);
        }
        if self.names_day() {
            (other.date, other.weekday, other.period, other.offset, other.shift) = (None, None, None, None, None);
        }
        self.or(other)
    }

    pub(super) fn or(self, other: Self) -> Self {
        macro_rules! either {
            ($($field:ident)*) => { Self { $($field: self.$field.or(other.$field)),* } };
        }
        either!(date weekday period offset shift time part hint zone place length end repeat doubt)
    }

    /// This phrase, corrected or completed by the answer to a question about it.
    pub fn amended(mut self, answer: Self, now: &Now) -> Self {
        if answer.is_empty() {
            return self;
        }
        let doubt = self.due(now).err();
        let day_is_over = self.days(now).map_or(true, |days| days.iter().all(|&day| day < now.today()));
        let ends_countdown = answer.is_timed() && self.is_countdown();
        if answer.names_day() || ends_countdown || (day_is_over && doubt != Some(Doubt::WhichDay)) {
            (self.date, self.weekday, self.offset, self.shift) = (None, None, None, None);
            self.period = self
                .period
                .filter(|_| answer.weekday.is_some() || answer.date.is_some_and(|date| date.month.is_none()));
        }
        if answer.is_timed() || self.time.is_some_and(|time| time.readings(None).is_empty()) {
            self.time = None;
            self.part = self.part.filter(|_| !answer.names_day());
        }
        self.doubt = None;
        answer.or(self)
    }
}

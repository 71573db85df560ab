//! The present, and dates and times as they are written back.

use chrono::{DateTime, Datelike, NaiveDate, NaiveTime, TimeDelta, TimeZone, Timelike};
use chrono_tz::Tz;
use ember_protocol::{DateOrder, on_wall_clock};

use super::{Length, names};
use crate::{Language, sentences};

sentences! {
    yesterday(date) {
        en: "yesterday, {date}", de: "gestern, {date}", fr: "hier, {date}",
        es: "ayer, {date}", it: "ieri, {date}", pt: "ontem, {date}",
    }
    today(date) {
        en: "today, {date}", de: "heute, {date}", fr: "aujourd'hui, {date}",
        es: "hoy, {date}", it: "oggi, {date}", pt: "hoje, {date}",
    }
    tomorrow(date) {
        en: "tomorrow, {date}", de: "morgen, {date}", fr: "demain, {date}",
        es: "mañana, {date}", it: "domani, {date}", pt: "amanhã, {date}",
    }
    at(day, time) {
        en: "{day} at {time}", de: "{day} um {time}", fr: "{day} à {time}",
        es: "{day} a las {time}", it: "{day} alle {time}", pt: "{day} às {time}",
    }
}

/// The present, and how the user reads and writes dates.
#[derive(Debug, Clone, Copy)]
pub struct Now {
    pub time: DateTime<Tz>,
    pub language: Language,
    pub(super) day_first: bool,
}

impl Now {
    /// The system's locale is the caller's to look up: here [`DateOrder::Auto`] puts the day first.
    pub fn new(time: DateTime<Tz>, order: DateOrder, language: Language) -> Self {
        Self { time: time.with_nanosecond(0).unwrap_or(time), language, day_first: order != DateOrder::MonthFirst }
    }

    pub fn today(&self) -> NaiveDate {
        self.time.date_naive()
    }

    /// Whether 03/04 is in April.
    pub fn is_day_first(&self) -> bool {
        self.day_first
    }

    pub fn zone(&self) -> Tz {
        self.time.timezone()
    }

    /// The start of a day.
    pub fn midnight(&self, day: NaiveDate) -> DateTime<Tz> {
        on_wall_clock(day.and_time(NaiveTime::MIN), self.zone())
    }

    /// A moment moved by a length. Whole days keep its hour when the clocks change.
    pub fn moved(&self, from: DateTime<Tz>, by: Length) -> Option<DateTime<Tz>> {
        let day = by.after(from.date_naive()).filter(|day| (1..9999).contains(&day.year()))?;
        let base = if day == from.date_naive() { from } else { on_wall_clock(day.and_time(from.time()), self.zone()) };
        base.checked_add_signed(TimeDelta::seconds(by.seconds))
    }

    /// "Friday, 6 March 2026".
    pub fn date(&self, date: NaiveDate) -> String {
        let weekday = names::weekday(self.language, date.weekday());
        let month = names::month(self.language, date);
        let (day, year) = (date.day(), date.format("%Y"));
        match self.language {
            Language::English if self.day_first => format!("{weekday}, {day} {month} {year}"),
            Language::English => format!("{weekday}, {month} {day}, {year}"),
            Language::German => format!("{weekday}, {day}. {month} {year}"),
            Language::French if day == 1 => format!("{weekday} 1er {month} {year}"),
            Language::French | Language::Italian => format!("{weekday} {day} {month} {year}"),
            Language::Spanish | Language::Portuguese => format!("{weekday}, {day} de {month} de {year}"),
        }
    }

    /// [`Now::date`] as it follows a verb: "tomorrow, Friday, 6 March 2026" or "on Friday, 6 March 2026".
    pub fn day(&self, date: NaiveDate) -> String {
        let written = self.date(date);
        match (date - self.today()).num_days() {
            -1 => yesterday(self.language, written),
            0 => today(self.language, written),
            1 => tomorrow(self.language, written),
            _ if self.language == Language::Italian => written,
            _ => format!("{} {written}", names::on(self.language, date.weekday())),
        }
    }

    /// "17:30" or "5:30 PM", on the user's clock.
    pub fn clock(&self, time: DateTime<impl TimeZone>) -> String {
        self.hour(time.with_timezone(&self.zone()).time())
    }

    /// [`Now::clock`] for a time of day.
    pub fn hour(&self, time: NaiveTime) -> String {
        let has_halves = self.language == Language::English && !self.day_first;
        time.format(if has_halves { "%-I:%M %p" } else { "%H:%M" }).to_string()
    }

    /// [`Now::date`] with the time.
    pub fn exact(&self, time: DateTime<impl TimeZone>) -> String {
        let time = time.with_timezone(&self.zone());
        at(self.language, self.date(time.date_naive()), self.clock(time))
    }

    /// [`Now::day`] with the time.
    pub fn full(&self, time: DateTime<impl TimeZone>) -> String {
        let time = time.with_timezone(&self.zone());
        at(self.language, self.day(time.date_naive()), self.clock(time))
    }
}

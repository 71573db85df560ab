//! The time here and elsewhere, and sums with dates.

use std::sync::Arc;

use chrono::{DateTime, FixedOffset, NaiveDate, Offset, TimeDelta};
use chrono_tz::Tz;
use ember_language::sentences;
use ember_language::when::{Now, zone};
use ember_language::wording::{self, literal};
use ember_protocol::{Error, Outcome, Result, ToolName};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Tool;
use crate::local::{LocalTool, Prepared, Scope, tool};

sentences! {
    moment(hour, date) {
        en: "{hour} on {date}", de: "{hour} am {date}", fr: "{hour}, le {date}", es: "las {hour} del {date}",
        it: "le {hour} di {date}", pt: "{hour} de {date}",
    }
    now_here(moment, zone) {
        en: "It's {moment} ({zone}).", de: "Es ist {moment} ({zone}).", fr: "Il est {moment} ({zone}).",
        es: "Son {moment} ({zone}).", it: "Sono {moment} ({zone}).", pt: "São {moment} ({zone}).",
    }
    later_here(moment, left) {
        en: "That's {moment} here, in {left}.", de: "Das ist hier {moment}. Bis dahin: {left}.",
        fr: "Ici, ce sera {moment}, dans {left}.", es: "Aquí serán {moment}, dentro de {left}.",
        it: "Qui saranno {moment}, tra {left}.", pt: "Aqui serão {moment}, daqui a {left}.",
    }
    earlier_here(moment) {
        en: "That was {moment} here.", de: "Das war hier {moment}.", fr: "Ici, il était {moment}.",
        es: "Aquí eran {moment}.", it: "Qui erano {moment}.", pt: "Aqui eram {moment}.",
    }
    now_there(moment, place, difference) {
        en: "It's {moment} in {place}, {difference}.", de: "In {place} ist es {moment}, {difference}.",
        fr: "{place} : il est {moment}, {difference}.", es: "En {place} son {moment}, {difference}.",
        it: "{place}: sono {moment}, {difference}.", pt: "Em {place} são {moment}, {difference}.",
    }
    then_there(moment, place, difference) {
        en: "That's {moment} in {place}, {difference}.", de: "In {place} ist das {moment}, {difference}.",
        fr: "{place} : cela fait {moment}, {difference}.", es: "En {place} serían {moment}, {difference}.",
        it: "{place}: sarebbero {moment}, {difference}.", pt: "Em {place} seriam {moment}, {difference}.",
    }
    same_as_here() {
        en: "the same as here", de: "genau wie hier", fr: "comme ici", es: "igual que aquí", it: "come qui",
        pt: "tal como aqui",
    }
    ahead(length) {
        en: "{length} ahead of you", de: "{length} später als bei dir", fr: "{length} de plus qu'ici",
        es: "{length} más que aquí", it: "{length} in più rispetto a qui", pt: "mais {length} do que aqui",
    }
    behind(length) {
        en: "{length} behind you", de: "{length} früher als bei dir", fr: "{length} de moins qu'ici",
        es: "{length} menos que aquí", it: "{length} in meno rispetto a qui", pt: "menos {length} do que aqui",
    }
    no_days() { en: "0 days", de: "0 Tage", fr: "0 jour", es: "0 días", it: "0 giorni", pt: "0 dias" }
    weeks(number) {
        en: "{number} weeks", de: "{number} Wochen", fr: "{number} semaines", es: "{number} semanas",
        it: "{number} settimane", pt: "{number} semanas",
    }
    between(first, last, length, weeks) {
        en: "From {first} to {last} is {length}{weeks}.", de: "Von {first} bis {last}: {length}{weeks}.",
        fr: "Du {first} au {last}, il y a {length}{weeks}.", es: "Del {first} al {last} hay {length}{weeks}.",
        it: "Da {first} a {last}: {length}{weeks}.", pt: "De {first} a {last}: {length}{weeks}.",
    }
    is_today(date) {
        en: "That's today, {date}.", de: "Das ist heute, {date}.", fr: "C'est aujourd'hui, {date}.",
        es: "Es hoy, {date}.", it: "È oggi, {date}.", pt: "É hoje, {date}.",
    }
    is_ahead(date, length, weeks) {
        en: "That's {date}, in {length}{weeks}.", de: "Das ist {date}: noch {length}{weeks}.",
        fr: "C'est le {date}, dans {length}{weeks}.", es: "Es el {date}, dentro de {length}{weeks}.",
        it: "È {date}, tra {length}{weeks}.", pt: "É {date}, daqui a {length}{weeks}.",
    }
    is_past(date, length, weeks) {
        en: "That was {date}, {length} ago{weeks}.", de: "Das war {date}, also {length} her{weeks}.",
        fr: "C'était le {date}, il y a {length}{weeks}.", es: "Fue el {date}, hace {length}{weeks}.",
        it: "Era {date}, {length} fa{weeks}.", pt: "Foi {date}, há {length}{weeks}.",
    }
}

/// The clock.
pub(crate) fn tools() -> Vec<Arc<dyn Tool>> {
    vec![tool::<Clock>()]
}

/// The arguments of `clock`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Clock {
    /// A city or time zone
    pub place: Option<String>,
    /// The moment to tell, in place of now
    pub time: Option<DateTime<FixedOffset>>,
    /// A day to count to
    pub date: Option<NaiveDate>,
    /// The day to count from, in place of today
    pub since: Option<NaiveDate>,
}

impl LocalTool for Clock {
    const NAME: ToolName = ToolName::Clock;
    const DESCRIPTION: &str = "Tells the date and time, here or in another place, and counts days.";

    fn prepare(self, _: &Scope) -> Result<Prepared> {
        Ok(Prepared::reading("Look at the clock", move |scope| {
            Ok(Outcome { text: self.tell(&scope.now)?, ..Outcome::default() })
        }))
    }
}

impl Clock {
    fn tell(&self, now: &Now) -> Result<String> {
        if let Some(date) = self.date {
            return Ok(days(date, self.since, now));
        }
        let here = self.time.map_or(now.time, |time| time.with_timezone(&now.zone()));
        let language = now.language;
        let said = |time: DateTime<Tz>| moment(language, now.hour(time.time()), now.date(time.date_naive()));
        let Some(place) = self.place.as_ref().filter(|place| !place.trim().is_empty()) else {
            return Ok(match self.time {
                Some(_) if here > now.time => {
                    let left = TimeDelta::minutes(((here - now.time).num_seconds() + 30) / 60);
                    later_here(language, said(here), wording::length(language, left))
                }
                Some(_) => earlier_here(language, said(here)),
                None => now_here(language, said(here), literal(now.zone().name())),
            });
        };
        let zone = zone::named(place).ok_or_else(|| {
            Error::not_found(format!("I don't know the time zone of {place}. Name a large city near it."))
        })?;
        let there = here.with_timezone(&zone);
        let seconds = there.offset().fix().local_minus_utc() - here.offset().fix().local_minus_utc();
        let length = wording::length(language, TimeDelta::seconds(seconds.abs().into()));
        let difference = match seconds {
            0 => same_as_here(language),
            1.. => ahead(language, length),
            _ => behind(language, length),
        };
        let place = literal(&zone::title(place));
        Ok(match self.time {
            Some(_) => then_there(language, said(there), place, difference),
            None => now_there(language, said(there), place, difference),
        })
    }
}

fn days(date: NaiveDate, since: Option<NaiveDate>, now: &Now) -> String {
    let language = now.language;
    let in_words = |days| if days == 0 { no_days(language) } else { wording::length(language, TimeDelta::days(days)) };
    let days = (date - since.unwrap_or(now.today())).num_days();
    let in_weeks = match (days.abs() / 7, days.abs() % 7) {
        (0 | 1, _) => String::new(),
        (number, 0) => format!(" ({})", weeks(language, number)),
        (number, rest) => format!(" ({})", wording::series(language, &[weeks(language, number), in_words(rest)])),
    };
    let (date, length) = (now.date(date), in_words(days.abs()));
    match (since, days) {
        (Some(since), _) => between(language, now.date(since), date, length, in_weeks),
        (None, 0) => is_today(language, date),
        (None, 1..) => is_ahead(language, date, length, in_weeks),
        (None, _) => is_past(language, date, length, in_weeks),
    }
}

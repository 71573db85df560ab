//! iCalendar's dates, times and durations.

use std::cell::RefCell;
use std::collections::HashMap;

use chrono::{DateTime, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, Utc};
use chrono_tz::Tz;
use ember_protocol::Moment;

use super::component::{Component, Property};
use super::zone::Zone;

pub(super) const STAMP: &str = "%Y%m%dT%H%M%S";

/// A day, or a time on some wall clock.
#[derive(Debug, Clone)]
pub(super) struct Point {
    pub local: NaiveDateTime,
    pub zone: Zone,
    pub is_day: bool,
}

impl Point {
    pub fn instant(&self) -> DateTime<Utc> {
        self.zone.instant(self.local)
    }

    /// Another time on the same clock.
    pub fn at(&self, local: NaiveDateTime) -> Self {
        Self { local, ..self.clone() }
    }

    /// What `clock`'s wall clock shows at this point. A day is the same day everywhere.
    pub fn seen_from(&self, clock: &Self) -> NaiveDateTime {
        if self.is_day || clock.is_day { self.local } else { clock.zone.local(self.instant()) }
    }

    pub fn moment(&self, user: Tz) -> Moment {
        if self.is_day {
            Moment::Day(self.local.date())
        } else {
            Moment::Time(self.instant().with_timezone(&user).fixed_offset())
        }
    }
}

/// Reads times against a calendar's zones.
pub(super) struct Clocks<'a> {
    definitions: &'a [Component],
    found: RefCell<HashMap<String, Option<Zone>>>,
    /// For days, and for times that name no zone.
    pub user: Tz,
}

impl<'a> Clocks<'a> {
    pub fn new(definitions: &'a [Component], user: Tz) -> Self {
        Self { definitions, found: RefCell::default(), user }
    }

    /// A property's first value.
    pub fn point(&self, property: &Property) -> Option<Point> {
        self.value(property.value.split(',').next()?, property, &Zone::Named(self.user))
    }

    /// One of a property's values. A time that names no zone is on the clock of `floating`.
    pub fn value(&self, value: &str, property: &Property, floating: &Zone) -> Option<Point> {
        let local = local_time(value)?;
        let is_day = !value.contains(['T', 't'])
            || (property.parameter("VALUE") == Some("DATE") && local.time() == NaiveTime::MIN);
        let zone = match property.parameter("TZID") {
            _ if is_day => Zone::Named(self.user),
            _ if value.trim_end().ends_with(['Z', 'z']) => Zone::Named(Tz::UTC),
            id => id.and_then(|id| self.zone(id)).unwrap_or_else(|| floating.clone()),
        };
        Some(Point { local, zone, is_day })
    }

    pub fn zone(&self, id: &str) -> Option<Zone> {
        self.found.borrow_mut().entry(id.to_owned()).or_insert_with(|| Zone::find(id, self.definitions)).clone()
    }
}

/// The date and time in a value, without regard to its zone.
pub(super) fn local_time(value: &str) -> Option<NaiveDateTime> {
    let value = value.trim().to_uppercase().replace(['-', ':'], "");
    let (date, time) = value.trim_end_matches('Z').split_once('T').unwrap_or((value.trim_end_matches('Z'), ""));
    let date = NaiveDate::parse_from_str(date, "%Y%m%d").ok().filter(|_| date.len() == 8)?;
    Some(date.and_time(NaiveTime::parse_from_str(&format!("{time:0<6}"), "%H%M%S").ok()?))
}

/// A duration such as `-PT15M` or `P1DT12H`.
pub(super) fn duration(value: &str) -> Option<TimeDelta> {
    let value = value.trim().to_uppercase();
    let mut seconds = 0;
    for part in value.trim_start_matches(['+', '-']).strip_prefix('P')?.split_inclusive(char::is_alphabetic) {
        let Some(unit) = part.chars().last().filter(|&unit| unit != 'T') else { continue };
        let (_, size) = [('W', 604_800), ('D', 86_400), ('H', 3600), ('M', 60), ('S', 1)]
            .into_iter()
            .find(|known| known.0 == unit)?;
        seconds += i64::from(part.trim_end_matches(unit).parse::<i32>().ok()?) * size;
        // Ten thousand years would run off the calendar.
        (seconds.abs() < 300_000_000_000).then_some(())?;
    }
    Some(TimeDelta::seconds(if value.starts_with('-') { -seconds } else { seconds }))
}

/// A property for a day, or for a time on the user's clock.
pub(super) fn property(name: &str, moment: Moment, user: Tz) -> Property {
    match moment {
        Moment::Day(day) => Property::new(name, day.format("%Y%m%d").to_string()).with("VALUE", "DATE"),
        Moment::Time(time) => {
            let local = time.with_timezone(&user).naive_local();
            // A wall clock can't name the second of two equal hours.
            if user == Tz::UTC || ember_language::when::on_wall_clock(local, user) != time {
                Property::new(name, format!("{}Z", time.naive_utc().format(STAMP)))
            } else {
                Property::new(name, local.format(STAMP).to_string()).with("TZID", user.name())
            }
        }
    }
}

/// A property for a wall-clock time, written in the zone and form of `model`.
pub(super) fn property_like(name: &str, local: NaiveDateTime, model: &Property) -> Property {
    let value = model.value.trim().to_uppercase();
    let written = local.format(if value.contains('T') { STAMP } else { "%Y%m%d" });
    let value = format!("{written}{}", if value.ends_with('Z') { "Z" } else { "" });
    Property { name: name.into(), parameters: model.parameters.clone(), value }
}

//! An event's occurrences: its rules and extra dates, less its exceptions, with its changed occurrences in place.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use chrono::{DateTime, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, Utc};
use chrono_tz::Tz;
use ember_language::when::Rule;
use ember_protocol::{Error, Moment, Result};

use super::component::{Component, Property};
use super::point::{Clocks, Point, duration};
use super::{Series, sequence};

/// The most occurrences in one query.
pub(crate) const MOST_OCCURRENCES: usize = 100_000;

/// One occurrence.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Instance {
    pub title: String,
    pub start: Moment,
    pub end: Moment,
    /// `start` and `end` as instants, a day being the user's.
    pub span: Range<DateTime<Utc>>,
    pub location: Option<String>,
    /// It keeps the user from doing anything else.
    pub is_busy: bool,
    /// When its alerts are due.
    pub alerts: Vec<DateTime<Utc>>,
    /// Where the series put it, on the series' own clock. Absent if the event doesn't repeat.
    pub(super) slot: Option<NaiveDateTime>,
    /// The index of the `VEVENT` that describes it.
    pub(super) source: usize,
}

/// A `VEVENT` with its times read.
struct Timed<'a> {
    index: usize,
    event: &'a Component,
    start: Point,
    /// On the wall clock of `start`.
    length: TimeDelta,
}

/// A `VEVENT` that replaces one occurrence, or all from that one on.
struct Exception<'a> {
    timed: Timed<'a>,
    slot: NaiveDateTime,
    is_onward: bool,
}

pub(crate) fn too_many() -> Error {
    Error::bad_input("That is more than 100,000 occurrences, the most for one calendar query. Ask for fewer days.")
}

impl Series {
    /// The occurrences that overlap `window`, in no order, without the cancelled ones.
    pub fn occurrences(&self, window: &Range<DateTime<Utc>>, user: Tz) -> Result<Vec<Instance>> {
        let clocks = Clocks::new(&self.zones, user);
        let (changed, masters): (Vec<_>, Vec<_>) =
            self.timed(&clocks).partition(|timed| timed.event.get("RECURRENCE-ID").is_some());
        let mut found = Vec::new();
        let mut keep = |timed: &Timed, start: Point, length, slot| {
            let instance = timed.instance(start, length, slot, &clocks);
            let span = &instance.span;
            if span.start < window.end
                && (span.end > window.start || span.start >= window.start)
                && !timed.event.is("STATUS", "CANCELLED")
            {
                found.push(instance);
            }
        };
        let Some(master) = masters.first() else {
            changed.iter().for_each(|timed| keep(timed, timed.start.clone(), timed.length, None));
            return Ok(found);
        };

        let exceptions = master.exceptions(changed, &clocks);
        let excluded = master.excluded(&clocks);
        let onward = || exceptions.values().filter(|exception| exception.is_onward);
        let reach = onward().map(|exception| exception.shift(master).abs() + exception.timed.length).max();
        let margin = reach.unwrap_or_default() + TimeDelta::days(1);
        let span = window.start.naive_utc() - master.length - margin..window.end.naive_utc() + margin;
        let repeats = self.repeats();
        for (slot, length) in master.slots(&span, &clocks)? {
            if excluded(slot) || exceptions.contains_key(&slot) {
                continue;
            }
            match onward().rfind(|exception| exception.slot < slot) {
                Some(from @ Exception { timed, .. }) => {
                    let start = timed.start.at(master.start.at(slot + from.shift(master)).seen_from(&timed.start));
                    keep(timed, start, timed.length, Some(slot));
                }
                None => keep(master, master.start.at(slot), length, repeats.then_some(slot)),
            }
        }
        for Exception { timed, slot, .. } in exceptions.values() {
            // An older copy of the whole series, left behind when its rule changed.
            let is_stale = timed.event.get("RRULE").is_some()
                && sequence(timed.event) < sequence(master.event)
                && !master.slots(&(*slot..*slot + TimeDelta::seconds(1)), &clocks)?.contains_key(slot);
            if !excluded(*slot) && !is_stale {
                keep(timed, timed.start.clone(), timed.length, Some(*slot));
            }
        }
        Ok(found)
    }

    /// The start of the first occurrence or earlier, and the end of the last or later, in any zone.
    pub(super) fn bounds(&self) -> (NaiveDateTime, Option<NaiveDateTime>) {
        let clocks = Clocks::new(&self.zones, Tz::UTC);
        let (mut earliest, mut latest) = (NaiveDateTime::MAX, Some(NaiveDateTime::MIN));
        for timed in self.timed(&clocks) {
            let mut spans = timed.extra(&clocks);
            spans.push((timed.start.local, timed.length));
            for rule in timed.rules("RRULE") {
                let until = rule.until.as_deref().and_then(super::point::local_time);
                latest = latest.filter(|_| until.is_some());
                spans.extend(until.map(|until| (until, timed.length)));
            }
            latest = latest.filter(|_| timed.event.get("RECURRENCE-ID").and_then(|id| id.parameter("RANGE")).is_none());
            for (start, length) in spans {
                earliest = earliest.min(start - TimeDelta::days(2));
                latest = latest.map(|latest| latest.max(start + length + TimeDelta::days(2)));
            }
        }
        (earliest, latest)
    }

    fn timed<'a>(&'a self, clocks: &Clocks) -> impl Iterator<Item = Timed<'a>> {
        self.events.iter().enumerate().filter_map(|(index, event)| {
            let start = clocks.point(event.get("DTSTART").or_else(|| event.get("RECURRENCE-ID"))?)?;
            let end = event.get("DTEND").and_then(|end| clocks.value(&end.value, end, &start.zone));
            let length =
                end.map(|end| end.seen_from(&start) - start.local).or_else(|| duration(&event.get("DURATION")?.value));
            let length = length.unwrap_or_default();
            // An event that ends before it starts has its two times the wrong way round.
            let start = start.at(start.local + length.min(TimeDelta::zero()));
            let length = if start.is_day { length.abs().max(TimeDelta::days(1)) } else { length.abs() };
            Some(Timed { index, event, start, length })
        })
    }
}

impl Exception<'_> {
    fn shift(&self, master: &Timed) -> TimeDelta {
        self.timed.start.seen_from(&master.start) - self.slot
    }
}

impl<'a> Timed<'a> {
    fn rules(&self, name: &'a str) -> impl Iterator<Item = Rule> {
        self.event.all(name).filter_map(|rule| Rule::new(&rule.value, self.start.local).ok())
    }

    /// The slot in this series that a value names. A day names that day's occurrence, and so does any time in a
    /// series of days.
    fn slot(&self, value: &str, property: &Property, clocks: &Clocks) -> Option<NaiveDateTime> {
        let point = clocks.value(value, property, &self.start.zone)?;
        Some(match (point.is_day, self.start.is_day) {
            (false, false) => point.seen_from(&self.start),
            // Midnight somewhere, written in UTC, is nearest to that day's start.
            (false, true) if value.ends_with('Z') => {
                (point.local + TimeDelta::hours(11)).date().and_time(NaiveTime::MIN)
            }
            _ => point.local.date().and_time(self.start.local.time()),
        })
    }

    /// The starts within `span` on this event's clock, each with its length.
    fn slots(&self, span: &Range<NaiveDateTime>, clocks: &Clocks) -> Result<BTreeMap<NaiveDateTime, TimeDelta>> {
        let mut slots = BTreeMap::new();
        let rules: Vec<Rule> = self.rules("RRULE").collect();
        if rules.is_empty() || rules.iter().any(|rule| self.last(rule, clocks) >= self.start.local) {
            slots.insert(self.start.local, self.length);
        }
        let times = |rule: &Rule| {
            let last = self.last(rule, clocks);
            rule.times(span.start).take_while(move |time| *time <= last && *time < span.end).take(MOST_OCCURRENCES + 1)
        };
        for rule in &rules {
            slots.extend(times(rule).map(|time| (time, self.length)));
            if slots.len() > MOST_OCCURRENCES {
                return Err(too_many());
            }
        }
        slots.extend(self.extra(clocks));
        for time in self.rules("EXRULE").flat_map(|rule| times(&rule)) {
            slots.remove(&time);
        }
        Ok(slots)
    }

    /// The last time that a rule allows, on this event's clock. A last day counts in full.
    fn last(&self, rule: &Rule, clocks: &Clocks) -> NaiveDateTime {
        let until =
            rule.until.as_ref().and_then(|until| clocks.value(until, &Property::new("UNTIL", ""), &self.start.zone));
        until.map_or(NaiveDateTime::MAX, |until| {
            until.seen_from(&self.start) + if until.is_day { TimeDelta::seconds(86_399) } else { TimeDelta::zero() }
        })
    }

    /// The `RDATE`s, each with its length.
    fn extra(&self, clocks: &Clocks) -> Vec<(NaiveDateTime, TimeDelta)> {
        let period = |(value, property): (&str, &Property)| {
            let (start, end) = value.split_once('/').unwrap_or((value, ""));
            let start = self.slot(start, property, clocks)?;
            let length = duration(end).or_else(|| Some(self.slot(end, property, clocks)? - start));
            Some((start, length.map_or(self.length, |length| length.abs())))
        };
        self.values("RDATE").filter_map(period).collect()
    }

    /// Tells whether an `EXDATE` removes a slot.
    fn excluded(&self, clocks: &Clocks) -> impl Fn(NaiveDateTime) -> bool {
        let (mut days, mut slots): (HashSet<NaiveDate>, HashSet<NaiveDateTime>) = Default::default();
        for (value, property) in self.values("EXDATE") {
            let slot = self.slot(value, property, clocks);
            if value.contains('T') { slots.extend(slot) } else { days.extend(slot.map(|slot| slot.date())) }
        }
        move |slot| slots.contains(&slot) || days.contains(&slot.date())
    }

    fn values(&self, name: &'a str) -> impl Iterator<Item = (&'a str, &'a Property)> {
        self.event.all(name).flat_map(|property| property.value.split(',').map(move |value| (value.trim(), property)))
    }

    /// The newest exception for each slot.
    fn exceptions(&self, mut changed: Vec<Timed<'a>>, clocks: &Clocks) -> BTreeMap<NaiveDateTime, Exception<'a>> {
        changed.sort_by_key(|timed| (sequence(timed.event), std::cmp::Reverse(timed.index)));
        let exceptions = changed.into_iter().filter_map(|timed| {
            let id = timed.event.get("RECURRENCE-ID")?;
            let is_onward = id.parameter("RANGE").is_some_and(|range| range.eq_ignore_ascii_case("THISANDFUTURE"));
            self.slot(&id.value, id, clocks).map(|slot| (slot, Exception { timed, slot, is_onward }))
        });
        exceptions.collect()
    }

    fn instance(&self, start: Point, length: TimeDelta, slot: Option<NaiveDateTime>, clocks: &Clocks) -> Instance {
        let end = start.at(start.local + length);
        let span = start.instant()..end.instant().max(start.instant());
        let alarms = self.event.children.iter().filter(|alarm| alarm.name == "VALARM" && !alarm.is("ACTION", "NONE"));
        let alerts =
            alarms.filter_map(|alarm| alarm.get("TRIGGER")).filter_map(|trigger| match duration(&trigger.value) {
                Some(offset) if trigger.parameter("RELATED") == Some("END") => span.end.checked_add_signed(offset),
                Some(offset) => span.start.checked_add_signed(offset),
                None => clocks.point(trigger).map(|point| point.instant()),
            });
        Instance {
            title: self.event.text("SUMMARY").unwrap_or_else(|| "Untitled".into()),
            start: start.moment(clocks.user),
            end: end.moment(clocks.user),
            location: self.event.text("LOCATION"),
            is_busy: !start.is_day && !self.event.is("TRANSP", "TRANSPARENT"),
            alerts: alerts.collect(),
            span,
            slot,
            source: self.index,
        }
    }
}

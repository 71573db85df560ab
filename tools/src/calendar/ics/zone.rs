//! The zones that calendars name: IANA's, Windows' and their own.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use chrono::{DateTime, Datelike, NaiveDate, NaiveDateTime, NaiveTime, Offset, TimeDelta, TimeZone, Utc};
use chrono_tz::Tz;
use ember_language::when::{Rule, on_wall_clock};

use super::component::{Component, Property};
use super::point::{STAMP, local_time};

/// A wall clock.
#[derive(Debug, Clone)]
pub(super) enum Zone {
    Named(Tz),
    Defined(Rc<Definition>),
}

impl Zone {
    /// The zone with a `TZID`. A name that is known wins over the file's definition, which is often out of date.
    pub fn find(id: &str, definitions: &[Component]) -> Option<Self> {
        known(id).map(Self::Named).or_else(|| {
            let definition = definitions.iter().find(|zone| defines(zone, id))?;
            Definition::new(definition).map(|definition| Self::Defined(Rc::new(definition)))
        })
    }

    pub fn instant(&self, local: NaiveDateTime) -> DateTime<Utc> {
        match self {
            Self::Named(zone) => on_wall_clock(local, *zone).to_utc(),
            Self::Defined(definition) => (local - definition.offset(local)).and_utc(),
        }
    }

    pub fn local(&self, instant: DateTime<Utc>) -> NaiveDateTime {
        match self {
            Self::Named(zone) => instant.with_timezone(zone).naive_local(),
            Self::Defined(zone) => {
                instant.naive_utc() + zone.offset(instant.naive_utc() + zone.offset(instant.naive_utc()))
            }
        }
    }
}

/// Whether a `VTIMEZONE` is the one with this `TZID`.
pub(super) fn defines(zone: &Component, id: &str) -> bool {
    zone.text("TZID").is_some_and(|own| own.trim_matches('"').eq_ignore_ascii_case(id.trim()))
}

/// An IANA name, also behind a prefix such as `/mozilla.org/20050126_1/`, or a Windows name.
pub(super) fn known(id: &str) -> Option<Tz> {
    let id = id.trim();
    let mut tails = std::iter::once(id).chain(id.match_indices('/').map(|(at, _)| &id[at + 1..]));
    tails.find_map(|name| name.parse().ok()).or_else(|| {
        let mut windows = include_str!("windows_zones.txt").lines().filter_map(|line| line.split_once(": "));
        let iana = windows.find(|(name, _)| name.eq_ignore_ascii_case(id)).map_or(id, |(_, iana)| iana);
        chrono_tz::TZ_VARIANTS.into_iter().find(|zone| zone.name().eq_ignore_ascii_case(iana))
    })
}

/// A zone that a file defines by its changes of offset.
#[derive(Debug)]
pub(super) struct Definition {
    observances: Vec<Observance>,
    /// For each year, the changes that bear on it, in order.
    changes: RefCell<HashMap<i32, Vec<(NaiveDateTime, TimeDelta)>>>,
}

#[derive(Debug)]
struct Observance {
    /// The first is `DTSTART`.
    onsets: Vec<NaiveDateTime>,
    rule: Option<String>,
    from: TimeDelta,
    to: TimeDelta,
}

impl Definition {
    fn new(zone: &Component) -> Option<Self> {
        let observances = zone.children.iter().filter_map(|part| {
            let onsets = part.all("DTSTART").chain(part.all("RDATE")).flat_map(|onset| onset.value.split(','));
            let onsets: Vec<NaiveDateTime> = onsets.filter_map(local_time).collect();
            let to = offset(&part.text("TZOFFSETTO")?)?;
            let from = part.text("TZOFFSETFROM").and_then(|from| offset(&from)).unwrap_or(to);
            (!onsets.is_empty()).then(|| Observance { onsets, rule: part.text("RRULE"), from, to })
        });
        let observances: Vec<Observance> = observances.collect();
        (!observances.is_empty()).then(|| Self { observances, changes: RefCell::default() })
    }

    fn offset(&self, local: NaiveDateTime) -> TimeDelta {
        let mut years = self.changes.borrow_mut();
        let changes = years.entry(local.year()).or_insert_with(|| {
            let onsets =
                self.observances.iter().flat_map(|part| part.onsets_up_to(local.year()).map(|onset| (onset, part.to)));
            let mut changes: Vec<_> = onsets.collect();
            changes.sort();
            changes
        });
        let before_all = || self.observances.iter().min_by_key(|part| part.onsets[0]).map(|part| part.from);
        changes.iter().rfind(|(onset, _)| *onset <= local).map(|&(_, to)| to).or_else(before_all).unwrap_or_default()
    }
}

impl Observance {
    /// Its listed onsets, and the last few of its rule. Outlook's rules start in 1601, which is too far to walk.
    fn onsets_up_to(&self, year: i32) -> impl Iterator<Item = NaiveDateTime> {
        let first = self.onsets[0];
        let ruled = self.rule.as_ref().and_then(|text| {
            let until = Rule::new(text, first).ok()?.until.as_deref().and_then(local_time);
            let year = until.map_or(year, |until| until.year().min(year));
            let start =
                first.with_year(year - 2).filter(|&start| start > first && !text.contains("COUNT")).unwrap_or(first);
            let is_within = move |onset: &NaiveDateTime| {
                onset.year() <= year && until.is_none_or(|until| *onset <= until + TimeDelta::days(1))
            };
            Some(Rule::new(text, start).ok()?.times(start).take(1000).take_while(is_within))
        });
        self.onsets.iter().copied().chain(ruled.into_iter().flatten())
    }
}

fn offset(text: &str) -> Option<TimeDelta> {
    let digits = text.trim_start_matches(['+', '-']).replace(':', "");
    let part = |at: usize| digits.get(at..at + 2).and_then(|part| part.parse::<i64>().ok());
    let seconds = part(0)? * 3600 + part(2).unwrap_or(0) * 60 + part(4).unwrap_or(0);
    Some(TimeDelta::seconds(if text.starts_with('-') { -seconds } else { seconds }))
}

/// A `VTIMEZONE` with the rules that `zone` has in `year`, for programs that don't know its name.
pub(super) fn definition(id: &str, zone: Tz, year: i32) -> Component {
    let offset_at = |utc: NaiveDateTime| zone.offset_from_utc_datetime(&utc).fix();
    let observance = |name, onset: NaiveDateTime, from: chrono::FixedOffset, to: chrono::FixedOffset| {
        let written = |offset: chrono::FixedOffset| offset.to_string().replace(':', "");
        let mut part = Component::new(name);
        part.set(Property::new("DTSTART", onset.format(STAMP).to_string()));
        part.set(Property::new("TZOFFSETFROM", written(from)));
        part.set(Property::new("TZOFFSETTO", written(to)));
        part
    };
    let new_year = NaiveDate::from_yo_opt(year, 1).unwrap_or_default().and_time(NaiveTime::MIN);
    let mut definition = Component::new("VTIMEZONE");
    definition.set(Property::text("TZID", id));
    for day in (0..365).map(|day| new_year + TimeDelta::days(day)) {
        let from = offset_at(day);
        if offset_at(day + TimeDelta::days(1)) == from {
            continue;
        }
        let Some(change) = (1..=48).map(|half| day + TimeDelta::minutes(30 * half)).find(|&utc| offset_at(utc) != from)
        else {
            continue;
        };
        let (to, onset) = (offset_at(change), change + from);
        let mut part = observance(
            if to.local_minus_utc() > from.local_minus_utc() { "DAYLIGHT" } else { "STANDARD" },
            onset,
            from,
            to,
        );
        let is_last = (onset + TimeDelta::weeks(1)).month() != onset.month();
        let nth = if is_last { "-1".to_owned() } else { onset.day().div_ceil(7).to_string() };
        let weekday = onset.weekday().to_string()[..2].to_uppercase();
        part.set(Property::new("RRULE", format!("FREQ=YEARLY;BYMONTH={};BYDAY={nth}{weekday}", onset.month())));
        definition.children.push(part);
    }
    if definition.children.is_empty() {
        definition.children.push(observance(
            "STANDARD",
            NaiveDateTime::default(),
            offset_at(new_year),
            offset_at(new_year),
        ));
    }
    definition
}

//! Times that are counted from one of the user's things: "two days before my haircut".

use chrono::{DateTime, NaiveTime, TimeDelta, Timelike};
use chrono_tz::Tz;
use ember_language::when::{self, Doubt, Length, Relation};
use ember_language::words::Topic;
use ember_language::{Language, words};
use ember_tools::things::Thing;

use super::reference::Reference;
use super::{Halt, Resolver};
use crate::errand::Kind;

/// How long before a thing an alert or a reminder comes, where the user doesn't say.
pub(super) const USUAL_LEAD_MINUTES: i64 = 15;

/// A thing that a time is counted from.
pub(super) struct Anchor {
    pub thing: Thing,
    /// With none, the time is on the thing's own day.
    pub relation: Option<Relation>,
}

impl Resolver<'_> {
    /// What an errand's time is counted from, if anything. `own` is the errand's title, which names no anchor.
    pub async fn anchor(&mut self, time: &str, own: &str) -> Result<Option<Anchor>, Halt> {
        let (now, message) = (self.scene.now, self.times.message_without(&[own]));
        let (phrase, rest) = when::read(time, &now);
        // "The same a week later" is counted from what was last touched, whatever day the model made of it.
        if let Some((by, last)) = self.times.own_distance().zip(self.last_timed())
            && when::relation(&message).is_none()
        {
            let relation = if by.delta() < TimeDelta::zero() { Relation::Before } else { Relation::After };
            return Ok(Some(Anchor { thing: last, relation: Some(relation) }));
        }
        if phrase.names_day()
            && phrase.has_hour()
            && when::distance(time, &now).is_none()
            && when::relation(time).is_none()
        {
            return Ok(None);
        }
        let in_message = || when::relation(&message).filter(|_| self.times.is_alone && !phrase.names_day());
        if let Some((relation, name)) = when::relation(time).or_else(in_message) {
            // A name that the user never said is the model's own, and stands for whatever she pointed at.
            let name = if self.times.is_said(name) { name } else { "it" };
            let is_unnamed = words::is_pointer(&when::read(name, &now).1);
            let has_distance =
                when::distance(time, &now).is_some() || when::relation(time).is_some() && !phrase.is_timed();
            let thing = match self.timed_in(name) {
                Some(thing) => Some(thing),
                None if is_unnamed && has_distance => self.timed_in(&self.turn.text).or_else(|| self.last_timed()),
                None if !is_unnamed && has_distance && self.scene.language() != Language::English => {
                    let name = when::read(name, &now).1;
                    self.find(&Reference::new(Kind::Event, &name, is_timed)).await?.into_iter().next()
                }
                // "Before work" and "after lunch" name nothing on the calendar, and the time must stand alone.
                None => None,
            };
            // "After lunch, at 2" is at 2, whatever lunch is on the calendar some other day.
            let is_meant = has_distance || !phrase.has_hour();
            return Ok(thing.filter(|_| is_meant).map(|thing| Anchor { thing, relation: Some(relation) }));
        }
        if phrase.names_day() || phrase.is_repeated() {
            return Ok(None);
        }
        let points_back = Topic::ThatDay.is_in(&message);
        let thing = self
            .timed_in(&rest)
            .or_else(|| self.timed_in(&message).or_else(|| self.last_timed()).filter(|_| points_back))
            .or_else(|| {
                let named = self.timed_in(&message).filter(|thing| {
                    self.times.is_alone && phrase.has_hour() && !self.is_exact && !is_today(thing, &now)
                });
                self.is_doubtful |= named.is_some();
                named
            });
        Ok(thing.map(|thing| Anchor { thing, relation: None }))
    }

    /// The event or reminder that some words name. It may be one that the message is about to add.
    fn timed_in(&self, text: &str) -> Option<Thing> {
        let planned =
            self.planned.iter().rfind(|thing| crate::things::share(thing, &words::stems(text)) >= 50).cloned();
        planned.or_else(|| self.things.named_in(text, &self.scene.now).into_iter().find(is_timed))
    }

    fn last_timed(&self) -> Option<Thing> {
        self.only_last().filter(|thing| is_timed(thing)).cloned()
    }

    /// When something starts that is counted from an anchor. An event `lasts`, and a reminder doesn't.
    pub fn beside(&mut self, anchor: &Anchor, time: &str, lasts: Option<TimeDelta>) -> Result<DateTime<Tz>, Doubt> {
        let now = self.scene.now;
        let span = anchor.thing.time.clone().ok_or(Doubt::Missing)?;
        let (distance, rest) = match self.times.distance(time) {
            Some((distance, rest)) => (Some(distance), rest),
            // "That morning" says which part of the thing's day.
            None if self.times.own_distance().is_some() => (self.times.own_distance(), self.times.parse(time)),
            None => (None, self.times.checked(&time.replace("that ", "this "))),
        };
        let is_before = anchor.relation == Some(Relation::Before);
        let distance = distance.filter(|distance| *distance != Length::default());
        let distance = distance
            .map(|length| if (length.delta() < TimeDelta::zero()) == is_before { length } else { length.back() });
        // In "half an hour of travel before the dentist", the half hour is how long it lasts.
        let distance = distance.filter(|distance| lasts != Some(distance.delta().abs()));
        let start = match (anchor.relation, distance) {
            (None, _) if !rest.is_timed() => return Err(Doubt::WhatTime),
            (None, _) => Some(span.start),
            (_, Some(distance)) if is_before || distance.seconds == 0 => now.moved(span.start, distance),
            (_, Some(distance)) => now.moved(span.end, distance),
            _ if is_before => Some(span.start - lasts.unwrap_or(TimeDelta::minutes(USUAL_LEAD_MINUTES))),
            _ => Some(span.end),
        };
        let start = start.ok_or(Doubt::Impossible)?;
        let hours = rest.clock_times();
        let usual = rest.due(&now).ok().filter(|_| rest.is_timed()).map(|due| due.time());
        let on_whole_day = NaiveTime::from_hms_opt(9, 0, 0).filter(|_| anchor.thing.is_all_day);
        let hour = hours.iter().find(|time| time.hour() >= 7).or(hours.first()).copied().or(usual).or(on_whole_day);
        let start = hour.map_or(start, |hour| when::on_wall_clock(start.date_naive().and_time(hour), now.zone()));
        if start > now.time { Ok(start) } else { Err(Doubt::Past) }
    }
}

pub(super) fn is_timed(thing: &Thing) -> bool {
    thing.time.is_some()
}

fn is_today(thing: &Thing, now: &when::Now) -> bool {
    thing.time.as_ref().is_some_and(|time| time.start.date_naive() == now.today())
}

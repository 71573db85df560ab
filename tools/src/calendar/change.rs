//! `calendar.move` and `calendar.remove`.

use chrono::TimeDelta;
use ember_protocol::{Error, EventId, Moment, Result};
use ember_state::swap::Swap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::add::{alert_words, checked_end, take_alert};
use super::entry::{self, Entry, pointed_at, when};
use super::ics::{Details, Series};
use super::save::{self, Change};
use crate::local::{LocalTool, Prepared, Scope, one_line};
use crate::when::{self, Now};
use crate::wording::{capitalized, literal, quoted, series};

/// The arguments of `calendar.move`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Move {
    pub id: EventId,
    /// The present start of the one occurrence to change. Without it, a whole series changes.
    pub occurrence: Option<Moment>,
    /// An RFC 3339 time, or a date for a whole day.
    pub start: Option<Moment>,
    /// A time, or the day after the last.
    pub end: Option<Moment>,
    pub title: Option<String>,
    /// Blank removes the place.
    pub location: Option<String>,
    /// How long before the start to alert.
    pub alert_minutes: Option<u32>,
    /// A new iCalendar rule for the series. Blank ends the repeating.
    pub repeats: Option<String>,
}

impl Move {
    /// No change yet to that event.
    pub fn of(id: EventId) -> Self {
        Self {
            id,
            occurrence: None,
            start: None,
            end: None,
            title: None,
            location: None,
            alert_minutes: None,
            repeats: None,
        }
    }
}

/// The arguments of `calendar.remove`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Remove {
    pub id: EventId,
    /// The start of the one occurrence to remove. Without it, a whole series goes.
    pub occurrence: Option<Moment>,
}

impl LocalTool for Move {
    const NAME: ToolName = ToolName::CalendarMove;
    const DESCRIPTION: &str = "Changes an event's time, title, place or alert.";

    fn prepare(self, scope: &Scope) -> Result<Prepared> {
        let now = &scope.now;
        let entry = entry::by_id(scope.store(), &self.id, self.occurrence, now)?;
        let times = self.times(&entry, now)?;
        let title = self.title.map(|title| one_line(&title, "An event's title")).transpose()?;
        let details = Details { title, times, location: self.location, alert_minutes: self.alert_minutes };
        let mut changed = Series::of(&entry.event)?;
        let is_series = entry.repeats && self.occurrence.is_none();
        if is_series {
            changed.change_all(&entry.instance, &details, now)?;
        } else {
            changed.change_one(&entry.instance, &details, now);
        }

        let mut news = Vec::new();
        news.extend(details.title.as_ref().map(|title| format!("is now called {}", quoted(title))));
        news.extend(times.map(|(start, end)| match (changed.describe_rule(now).filter(|_| is_series), start) {
            (Some(rule), Moment::Time(time)) => format!("is now {rule} at {}", now.clock(time)),
            _ => format!("is now {}", when(start, end, now)),
        }));
        news.extend(details.location.as_deref().map(|place| match place.trim() {
            "" => "has no place now".to_owned(),
            place => format!("is now at {}", literal(place)),
        }));
        news.extend(details.alert_minutes.map(|minutes| format!("has {}", alert_words(minutes))));
        if news.is_empty() {
            return Err(Error::bad_input("Say what should change: the time, the title, the place or the alert."));
        }
        let (name, news) = (quoted(&entry.instance.title), series(&news));
        let others = if entry.repeats && !is_series { " The rest of the series stays as it is." } else { "" };
        let change = Change {
            swap: Swap::change((*entry.event).clone(), changed.stored(Some(&entry.event), &scope.labels)),
            verb: "Change",
            detail: format!("{}, {}\nIt {news}.{others}", entry.instance.title, entry.when(now)),
            confirmation: format!("{name} {news}.{others}"),
            undone: if is_series {
                format!("{name} is as it was.")
            } else {
                format!("{name} is as it was, {}.", entry.when(now))
            },
            times: times.or(Some((entry.instance.start, entry.instance.end))),
            title: entry.instance.title,
        };
        Ok(change.prepare())
    }

    fn undo(record: &Value, scope: &Scope) -> Result<()> {
        save::undo(record, scope)
    }
}

impl Move {
    fn times(&self, entry: &Entry, now: &Now) -> Result<Option<(Moment, Moment)>> {
        let Some(start) = self.start.or(self.end.map(|_| entry.instance.start)) else { return Ok(None) };
        let length = match (entry.instance.start, start) {
            (Moment::Day(_), Moment::Time(_)) => TimeDelta::hours(1),
            _ => entry.instance.span.end - entry.instance.span.start,
        };
        Ok(Some((start, checked_end(start, self.end, length, now)?)))
    }
}

impl LocalTool for Remove {
    const NAME: ToolName = ToolName::CalendarRemove;
    const DESCRIPTION: &str = "Removes an event, or one of its occurrences.";

    fn prepare(self, scope: &Scope) -> Result<Prepared> {
        let now = &scope.now;
        let entry = entry::by_id(scope.store(), &self.id, self.occurrence, now)?;
        let mut rest = Series::of(&entry.event)?;
        let remains = self.occurrence.is_some() && rest.remove_one(&entry.instance, now);
        let which = if entry.repeats && self.occurrence.is_none() {
            "with all its repeats".to_owned()
        } else {
            entry.when(now)
        };
        let name = quoted(&entry.instance.title);
        let change = Change {
            swap: Swap {
                before: Some((*entry.event).clone()),
                after: remains.then(|| rest.stored(Some(&entry.event), &scope.labels)),
            },
            verb: "Remove",
            detail: format!("{} {which}", entry.instance.title),
            confirmation: format!(
                "I removed {name} {which}.{}",
                if remains { " The rest of the series stays." } else { "" }
            ),
            undone: format!("{name} is back on your calendar {which}."),
            times: None,
            title: entry.instance.title,
        };
        Ok(change.prepare())
    }

    fn undo(record: &Value, scope: &Scope) -> Result<()> {
        save::undo(record, scope)
    }
}

//! `calendar.add`.

use chrono::TimeDelta;
use ember_protocol::{Error, Moment, Result};
use ember_state::events::StoredEvent;
use ember_state::swap::Swap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::entry::{instant, when};
use super::ics::{Details, Series};
use super::save::{self, Change};
use crate::caldav;
use crate::local::{LocalTool, Prepared, Scope, one_line};
use crate::when::{self, Doubt, Now, Phrase};
use crate::wording::{self, capitalized, literal, quoted};

/// The arguments of `calendar.add`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Add {
    pub title: String,
    /// An RFC 3339 time, or a date for a whole day.
    pub start: Moment,
    /// A time, or the day after the last.
    pub end: Option<Moment>,
    pub location: Option<String>,
    /// An iCalendar rule such as FREQ=WEEKLY.
    pub repeats: Option<String>,
    /// How long before the start to alert.
    pub alert_minutes: Option<u32>,
    /// Mail addresses.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub attendees: Vec<String>,
    /// Put it on the shared calendar.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub shared: bool,
}

impl Add {
    /// An event with a title, a start and nothing else.
    pub fn new(title: impl Into<String>, start: Moment) -> Self {
        Self {
            title: title.into(),
            start,
            end: None,
            location: None,
            repeats: None,
            alert_minutes: None,
            attendees: Vec::new(),
            shared: false,
        }
    }
}

impl LocalTool for Add {
    const NAME: ToolName = ToolName::CalendarAdd;
    const DESCRIPTION: &str = "Adds an event to the user's calendar.";

    fn prepare(self, scope: &Scope) -> Result<Prepared> {
        let now = &scope.now;
        let title = one_line(&self.title, "An event's title")?;
        let end = checked_end(self.start, self.end, TimeDelta::hours(1), now)?;
        let location = self.location.filter(|place| !place.trim().is_empty());
        let details = Details {
            title: Some(title.clone()),
            times: Some((self.start, end)),
            location,
            alert_minutes: self.alert_minutes,
        };
        let series =
            Series::new(&details, self.repeats.as_deref().filter(|rule| !rule.is_empty()), &self.attendees, now)?;

        let mut detail = when(self.start, end, now);
        detail.extend(series.describe_rule(now).map(|rule| format!(", repeating {rule}")));
        detail.extend(details.location.map(|place| format!(", at {}", literal(&place))));
        detail.extend(self.alert_minutes.map(|minutes| format!(", with {}", alert_words(minutes))));
        let remote = self.shared.then(|| caldav::new_place(&scope.cx)).transpose()?;
        let calendar = if self.shared { "the shared calendar" } else { "your calendar" };
        let can_invite = !self.attendees.is_empty() && !scope.cx.state.settings.get().mail.smtp_url.is_empty();
        let offer = if can_invite { " Nobody is invited until you say “email the invitations”." } else { "" };
        let change = Change {
            swap: Swap::add(StoredEvent { remote, ..series.stored(None, &scope.labels) }),
            verb: "Add",
            confirmation: format!("{} is on {calendar} {detail}.{offer}", quoted(&title)),
            undone: format!("I took {} off your calendar.", quoted(&title)),
            detail: format!("{title}\n{}", capitalized(&detail)),
            title,
            times: details.times,
        };
        Ok(change.prepare())
    }

    fn undo(record: &Value, scope: &Scope) -> Result<()> {
        save::undo(record, scope)
    }
}

/// The end as given, if it fits the start, or else `usual` after it. An all-day event lasts at least a day.
pub(super) fn checked_end(start: Moment, end: Option<Moment>, usual: TimeDelta, now: &Now) -> Result<Moment> {
    let first = instant(start, now)?;
    match (start, end) {
        (_, Some(end)) if instant(end, now)? < first => Err(Error::bad_input("An event can't end before it starts.")),
        (Moment::Day(day), Some(Moment::Day(end))) => Ok(Moment::Day(end.max(day + TimeDelta::days(1)))),
        (Moment::Time(_), Some(end @ Moment::Time(_))) => Ok(end),
        (_, Some(_)) => Err(Error::bad_input("An event's start and end are both dates or both times.")),
        (Moment::Day(day), None) => {
            Ok(Moment::Day(day + TimeDelta::days((usual + TimeDelta::hours(1)).num_days().max(1))))
        }
        (Moment::Time(time), None) => Ok(Moment::Time(time + usual)),
    }
}

pub(super) fn alert_words(minutes: u32) -> String {
    match minutes {
        0 => "an alert at the start".to_owned(),
        _ => format!("an alert {} before", wording::length(TimeDelta::minutes(minutes.into()))),
    }
}

//! The calendar: events, their occurrences and alerts, and `.ics` files.

mod add;
mod answers;
mod change;
pub(crate) mod entry;
mod guests;
pub(crate) mod ics;
mod list;
mod remove;
mod save;
mod sentences;
mod transfer;

use std::sync::Arc;

use chrono::{DateTime, NaiveDate, TimeDelta, Utc};
use ember_language::wording::capitalized;
use ember_protocol::{About, Language, Notification, Occurrence, Result};
use ember_state::State;

pub use add::Add;
pub use change::Move;
pub use list::{List, View};
pub use remove::Remove;
pub use transfer::{export, import_call};

use crate::Tool;
use crate::local::tool;

/// Adding, listing, moving, removing and importing events.
pub fn tools() -> Vec<Arc<dyn Tool>> {
    vec![tool::<Add>(), tool::<List>(), tool::<Move>(), tool::<Remove>(), tool::<transfer::Import>()]
}

/// The occurrences from one day up to, and without, another, in order.
pub fn occurrences(state: &State, from: NaiveDate, to: NaiveDate) -> Result<Vec<Occurrence>> {
    let entries = entry::on_days(&state.store, from, to, &crate::now(state, Language::English))?;
    let occurrence = |entry: entry::Entry| Occurrence {
        id: entry.event.id.clone(),
        title: entry.instance.title,
        start: entry.instance.start,
        end: entry.instance.end,
        location: entry.instance.location,
        repeats: entry.repeats,
        shared: entry.event.remote.is_some(),
    };
    Ok(entries.into_iter().map(occurrence).collect())
}

/// Takes the alerts that are due, so that no later call returns them. An event that is over gets none.
pub fn ring(state: &State) -> Result<Vec<Notification>> {
    let now = crate::now(state, Language::English);
    let instant: DateTime<Utc> = now.time.to_utc();
    // Four weeks ahead is the earliest alert that calendars offer.
    let window = instant - TimeDelta::minutes(2)..instant + TimeDelta::days(29);
    let mut notifications = Vec::new();
    for event in state.store.alerting_events_within(window.start.timestamp_millis()..window.end.timestamp_millis())? {
        // One event that can't be expanded must not silence the others.
        let instances = ics::Series::of(&event).and_then(|series| series.occurrences(&window, now.zone()));
        for instance in instances.unwrap_or_default() {
            let Some(&due) = instance.alerts.iter().filter(|&&due| due <= instant).max() else { continue };
            if state.store.ring_event_alert(&event.id, due.timestamp_millis())? {
                let place = instance.location.as_ref().map(|place| format!(", {place}")).unwrap_or_default();
                let late = if crate::reminders::is_late(due, &now) { "Late alert. " } else { "" };
                let when = capitalized(&entry::when(instance.start, instance.end, &now));
                notifications.push(Notification {
                    title: instance.title,
                    body: format!("{late}{when}{place}"),
                    about: About::Other,
                });
            }
        }
    }
    Ok(notifications)
}

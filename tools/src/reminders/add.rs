//! `reminders.add`.

use chrono::{DateTime, Datelike, SubsecRound};
use chrono_tz::Tz;
use ember_protocol::{Error, ReminderId, ReminderKind, Result, Timestamp};
use ember_state::reminders::StoredReminder;
use ember_state::swap::Swap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::calendar::entry::pointed_at;
use crate::local::{LocalTool, Prepared, Scope, one_line};
use crate::when::{self, Now, Rule};
use crate::wording::{self, capitalized, quoted};

/// The arguments of `reminders.add`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Add {
    pub text: String,
    pub due: Timestamp,
    /// An iCalendar rule such as FREQ=DAILY.
    pub repeats: Option<String>,
    pub kind: Option<ReminderKind>,
}

impl LocalTool for Add {
    const NAME: ToolName = ToolName::RemindersAdd;
    const DESCRIPTION: &str = "Sets a reminder or a timer.";

    fn prepare(self, scope: &Scope) -> Result<Prepared> {
        let now = &scope.now;
        let (text, kind) = (one_line(&self.text, "A reminder")?, self.kind.unwrap_or(ReminderKind::Reminder));
        if kind == ReminderKind::Request && scope.labels.is_untrusted() {
            return Err(Error::refused("I only schedule requests that are in your own words. Type it, and I will."));
        }
        let due = checked(self.due, now)?;
        let repeats = self.repeats.filter(|rule| !rule.is_empty());
        let rule = repeats.as_ref().map(|rule| Rule::new(rule, due.naive_local())).transpose()?;
        let when = match rule {
            Some(rule) => format!("{}, starting {}", rule.describe(now), now.full(due)),
            None => now.full(due),
        };
        let confirmation = match kind {
            ReminderKind::Reminder => format!("I'll remind you {when}: {}.", quoted(&text)),
            ReminderKind::Timer => format!("{} is running, and rings {when}.", quoted(&text)),
            ReminderKind::Request => format!("I'll do this {when}: {}.", quoted(&text)),
        };
        let undone = format!("I removed the {} {}.", super::noun(kind), quoted(&text));
        let reminder = StoredReminder {
            id: ReminderId::random(),
            text,
            kind,
            due: due.to_utc(),
            repeats,
            first: due.naive_local(),
            rang: None,
            done: false,
            labels: scope.labels.clone(),
        };
        Ok(super::prepared(vec![Swap::add(reminder)], "Add", confirmation, undone, now))
    }

    fn undo(record: &Value, scope: &Scope) -> Result<()> {
        super::undo(record, scope)
    }
}

/// A time that a reminder can have.
pub(super) fn checked(due: Timestamp, now: &Now) -> Result<DateTime<Tz>> {
    if due.year() > 9998 {
        Err(Error::bad_input("That is too far away for a reminder."))
    } else if super::is_late(due.to_utc(), now) {
        Err(Error::bad_input(format!("{} has passed. Choose a later time.", now.exact(due))))
    } else {
        Ok(due.trunc_subsecs(0).with_timezone(&now.zone()))
    }
}

//! `reminders.add`.

use chrono::{DateTime, Datelike, SubsecRound};
use chrono_tz::Tz;
use ember_language::when::Rule;
use ember_language::wording::quoted;
use ember_language::words::fold;
use ember_protocol::{Error, Outcome, ReminderId, ReminderKind, Result, Timestamp, ToolName};
use ember_state::reminders::StoredReminder;
use ember_state::swap::Swap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::sentences as say;
use crate::local::{LocalTool, Prepared, Scope, Texts, one_line};

/// The arguments of `reminders.add`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Add {
    pub text: String,
    pub due: Timestamp,
    /// An iCalendar rule such as FREQ=DAILY.
    pub repeats: Option<String>,
    pub kind: Option<ReminderKind>,
    /// An IANA zone whose clock it keeps to. Without one, it follows the user's clock when she travels.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub zone: Option<String>,
}

impl LocalTool for Add {
    const NAME: ToolName = ToolName::RemindersAdd;
    const DESCRIPTION: &str = "Sets a reminder or a timer.";

    fn prepare(self, scope: &Scope) -> Result<Prepared> {
        let (now, language) = (&scope.now, scope.language());
        let text = one_line(&self.text, "A reminder")?;
        let kind = self.kind.unwrap_or(ReminderKind::Reminder);
        if kind == ReminderKind::Request && scope.labels.is_untrusted() {
            return Err(Error::refused("I only schedule requests that are in your own words. Type it, and I will."));
        }
        let due = checked(self.due, scope)?;
        let zone = match kind {
            ReminderKind::Timer => Some(now.zone()),
            _ => named_zone(self.zone.as_deref().unwrap_or_default())?,
        };
        let first = due.with_timezone(&zone.unwrap_or(now.zone())).naive_local();
        let repeats = self.repeats.filter(|rule| !rule.is_empty());
        let rule = repeats.as_ref().map(|rule| Rule::new(rule, first)).transpose()?;
        let when = match rule {
            Some(rule) => say::starting(language, super::described(&rule, zone, now), now.full(due)),
            None => now.full(due),
        };
        let name = quoted(language, &text);
        let reminder = StoredReminder {
            id: ReminderId::random(),
            text,
            kind,
            due: due.to_utc(),
            wall: super::wall(due.to_utc(), zone, now),
            zone,
            repeats,
            first,
            rang: None,
            done: false,
            labels: scope.labels.clone(),
        };
        if let Some(twin) = scope.store().open_reminders()?.iter().find(|open| covers(open, &reminder)) {
            return Ok(already_there(twin, scope));
        }
        let (offer, confirmation) = match kind {
            ReminderKind::Reminder => {
                (say::offer_reminder(language, &when, &name), say::will_remind(language, &when, &name))
            }
            ReminderKind::Timer => (say::offer_timer(language, &when, &name), say::timer_runs(language, &when, &name)),
            ReminderKind::Request => (say::offer_request(language, &when, &name), say::will_do(language, &when, &name)),
        };
        let undone = say::removed(language, say::the(language, kind, &name));
        Ok(super::prepared(vec![Swap::add(reminder)], "Add", Texts { offer, confirmation, undone }, scope))
    }

    fn undo(record: &Value, scope: &Scope) -> Result<()> {
        super::undo(record, scope)
    }
}

/// Whether a reminder that is there already does all that a new one would.
fn covers(open: &StoredReminder, new: &StoredReminder) -> bool {
    open.due == new.due
        && open.kind == new.kind
        && fold(&open.text) == fold(&new.text)
        && (new.repeats.is_none() || open.repeats == new.repeats)
}

fn already_there(twin: &StoredReminder, scope: &Scope) -> Prepared {
    let language = scope.language();
    let what = say::the(language, twin.kind, &quoted(language, &twin.text));
    let outcome = Outcome {
        text: say::already_there(language, what, scope.now.full(twin.due)),
        labels: super::labels_of([twin]),
        things: super::ids_of([twin]),
        ..Outcome::default()
    };
    Prepared::needless(format!("Look for the {} “{}”", super::noun(twin.kind), twin.text), outcome)
}

/// The zone of an argument. Blank is none.
pub(super) fn named_zone(name: &str) -> Result<Option<Tz>> {
    if name.is_empty() {
        return Ok(None);
    }
    let unknown = |_| Error::bad_input(format!("“{name}” is no IANA time zone, such as Europe/London."));
    name.parse().map(Some).map_err(unknown)
}

/// A time that a reminder can have.
pub(super) fn checked(due: Timestamp, scope: &Scope) -> Result<DateTime<Tz>> {
    let now = &scope.now_in_english();
    if due.year() > 9998 {
        Err(Error::bad_input("That is too far away for a reminder."))
    } else if super::is_late(due.to_utc(), now) {
        Err(Error::bad_input(format!("{} has passed. Choose a later time.", now.exact(due))))
    } else {
        Ok(due.trunc_subsecs(0).with_timezone(&now.zone()))
    }
}

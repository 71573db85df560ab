//! `reminders.move`, `reminders.done` and `reminders.remove`.

use chrono::TimeDelta;
use ember_protocol::{Error, ReminderId, ReminderKind, Result, Timestamp};
use ember_state::reminders::StoredReminder;
use ember_state::swap::Swap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::add::checked;
use super::{kind_in, line, next_after, noun, prepared};
use crate::local::{LocalTool, Prepared, Scope, one_line};
use crate::when::{self, Doubt, Phrase};
use crate::wording::{capitalized, count, quoted, series};

/// The arguments of `reminders.move`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Move {
    pub id: ReminderId,
    pub due: Option<Timestamp>,
    pub text: Option<String>,
    /// Rings it again that long from now, and leaves a series where it is.
    pub snooze_minutes: Option<u32>,
    /// A new iCalendar rule. Blank ends the repeating.
    pub repeats: Option<String>,
}

impl Move {
    /// No change yet to that reminder.
    pub fn of(id: ReminderId) -> Self {
        Self { id, due: None, text: None, snooze_minutes: None, repeats: None }
    }
}

/// The arguments of `reminders.done`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Done {
    pub id: ReminderId,
}

/// The arguments of `reminders.remove`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Remove {
    pub ids: Vec<ReminderId>,
}

fn by_id(id: &ReminderId, scope: &Scope) -> Result<StoredReminder> {
    scope.store().reminder(id)?.ok_or_else(|| Error::not_found("That reminder no longer exists."))
}

impl LocalTool for Move {
    const NAME: ToolName = ToolName::RemindersMove;
    const DESCRIPTION: &str = "Moves, snoozes or rewords a reminder.";

    fn prepare(self, scope: &Scope) -> Result<Prepared> {
        let now = &scope.now;
        let before = by_id(&self.id, scope)?;
        let mut after = StoredReminder { labels: before.labels.clone().with(&scope.labels), ..before.clone() };
        let mut news = Vec::new();
        if let Some(text) = &self.text {
            if before.kind == ReminderKind::Request && scope.labels.is_untrusted() {
                return Err(Error::refused("A scheduled request must be in your own words."));
            }
            after.text = one_line(text, "A reminder")?;
            news.push(format!("now says {}", quoted(&after.text)));
        }
        let snoozed = self.snooze_minutes.map(|minutes| (now.time + TimeDelta::minutes(minutes.into())).fixed_offset());
        if let Some(due) = self.due.or(snoozed) {
            let due = checked(due, now)?;
            // Snoozing leaves a series where it is.
            let first = if self.due.is_some() { due.naive_local() } else { before.first };
            after = StoredReminder { due: due.to_utc(), first, rang: None, done: false, ..after };
            news.push(format!("{} {}", if self.due.is_some() { "is now due" } else { "rings again" }, now.full(due)));
        }
        if let Some(rule) = self.repeats {
            after.repeats = Some(rule).filter(|rule| !rule.is_empty());
            news.extend(after.repeats.is_none().then(|| "no longer repeats".to_owned()));
        }
        if let Some(rule) =
            after.repeats.as_ref().filter(|_| after.first != before.first || after.repeats != before.repeats)
        {
            news.push(format!("repeats {}", when::Rule::new(rule, after.first)?.describe(now)));
        }
        if news.is_empty() {
            return Err(Error::bad_input("Say what should change: the time or the text."));
        }
        let name = quoted(&before.text);
        let (confirmation, undone) =
            (format!("{name} {}.", series(&news)), format!("{name} is as it was, due {}.", now.full(before.due)));
        Ok(prepared(vec![Swap::change(before, after)], "Change", confirmation, undone, now))
    }

    fn undo(record: &Value, scope: &Scope) -> Result<()> {
        super::undo(record, scope)
    }
}

impl LocalTool for Done {
    const NAME: ToolName = ToolName::RemindersDone;
    const DESCRIPTION: &str = "Marks a reminder as done.";

    fn prepare(self, scope: &Scope) -> Result<Prepared> {
        let (now, instant) = (&scope.now, scope.now.time.to_utc());
        let before = by_id(&self.id, scope)?;
        // A repeating reminder has moved on when it rang. Soon after that, "done" is about the time that rang.
        let answers_ring =
            before.due > instant && before.rang.is_some_and(|rang| instant - rang < before.due - instant);
        let next = if answers_ring { Some(before.due) } else { next_after(&before, before.due.max(instant), now) };
        let after =
            StoredReminder { due: next.unwrap_or(before.due), rang: None, done: next.is_none(), ..before.clone() };
        let name = quoted(&before.text);
        let again = next.map(|next| format!(" The next one is {}.", now.full(next))).unwrap_or_default();
        Ok(prepared(
            vec![Swap::change(before, after)],
            "Finish",
            format!("{name} is done.{again}"),
            format!("{name} is open again."),
            now,
        ))
    }

    fn undo(record: &Value, scope: &Scope) -> Result<()> {
        super::undo(record, scope)
    }
}

impl LocalTool for Remove {
    const NAME: ToolName = ToolName::RemindersRemove;
    const DESCRIPTION: &str = "Removes reminders, timers or scheduled requests.";

    fn prepare(mut self, scope: &Scope) -> Result<Prepared> {
        self.ids.sort();
        self.ids.dedup();
        let reminders: Vec<StoredReminder> = self.ids.iter().map(|id| by_id(id, scope)).collect::<Result<_>>()?;
        let name = match &reminders[..] {
            [] => return Err(Error::bad_input("Say which reminder to remove.")),
            [only] if only.kind == ReminderKind::Timer => quoted(&only.text),
            [only] => format!("the {} {}", noun(only.kind), quoted(&only.text)),
            several => count(several.len(), "reminder"),
        };
        let swaps = reminders.into_iter().map(Swap::remove).collect();
        Ok(prepared(swaps, "Remove", format!("I removed {name}."), format!("I put back {name}."), &scope.now))
    }

    fn undo(record: &Value, scope: &Scope) -> Result<()> {
        super::undo(record, scope)
    }
}

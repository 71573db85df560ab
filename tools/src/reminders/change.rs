//! `reminders.move`, `reminders.done` and `reminders.remove`.

use chrono::TimeDelta;
use ember_language::when::Rule;
use ember_language::wording::{quoted, series};
use ember_protocol::{Error, ReminderId, ReminderKind, Result, Timestamp, ToolName};
use ember_state::reminders::StoredReminder;
use ember_state::swap::Swap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::add::{checked, named_zone};
use super::{described, next_after, prepared, sentences as say, wall};
use crate::local::{LocalTool, Prepared, Scope, Texts, one_line};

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
    /// With `due`: an IANA zone whose clock it keeps to from now on. Blank follows the user's clock.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub zone: Option<String>,
}

impl Move {
    /// No change yet to that reminder.
    pub fn of(id: ReminderId) -> Self {
        Self { id, due: None, text: None, snooze_minutes: None, repeats: None, zone: None }
    }
}

/// The arguments of `reminders.done`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Done {
    pub id: ReminderId,
    /// False opens a finished one again.
    pub done: Option<bool>,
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
        let (now, language) = (&scope.now, scope.language());
        let before = by_id(&self.id, scope)?;
        let mut after = StoredReminder { labels: before.labels.clone().with(&scope.labels), ..before.clone() };
        let name = quoted(language, &before.text);
        let (mut news, mut offers) = (Vec::new(), Vec::new());
        if let Some(text) = &self.text {
            if before.kind == ReminderKind::Request && scope.labels.is_untrusted() {
                return Err(Error::refused("A scheduled request must be in your own words."));
            }
            after.text = one_line(text, "A reminder")?;
            let text = quoted(language, &after.text);
            news.push(say::now_says(language, &text));
            offers.push(say::offer_rewording(language, &name, &text));
        }
        let snoozed = self.snooze_minutes.map(|minutes| (now.time + TimeDelta::minutes(minutes.into())).fixed_offset());
        if let Some(due) = self.due.or(snoozed) {
            let due = checked(due, scope)?;
            after = StoredReminder { due: due.to_utc(), wall: None, rang: None, done: false, ..after };
            // A snooze is a length of time, and leaves a series where it is.
            if self.due.is_some() {
                if let Some(zone) = self.zone.as_ref().filter(|_| before.kind != ReminderKind::Timer) {
                    after.zone = named_zone(zone)?;
                }
                after.first = due.with_timezone(&after.zone.unwrap_or(now.zone())).naive_local();
                after.wall = wall(after.due, after.zone, now).filter(|_| before.kind != ReminderKind::Timer);
            }
            news.push(match self.due {
                Some(_) => say::now_due(language, now.full(due)),
                None => say::rings_again(language, now.full(due)),
            });
            offers.push(say::offer_move(language, &name, now.exact(due)));
        }
        if let Some(rule) = self.repeats {
            after.repeats = Some(rule).filter(|rule| !rule.is_empty());
            if after.repeats.is_none() {
                news.push(say::no_longer_repeats(language));
                offers.push(say::offer_no_repeating(language, &name));
            }
        }
        if let Some(rule) = &after.repeats
            && (after.first != before.first || after.repeats != before.repeats)
        {
            let rule = described(&Rule::new(rule, after.first)?, after.zone, now);
            news.push(say::repeats(language, &rule));
            if after.repeats != before.repeats {
                offers.push(say::offer_repeating(language, &name, &rule));
            }
        }
        if news.is_empty() {
            return Err(Error::bad_input("Say what should change: the time or the text."));
        }
        let texts = Texts {
            offer: offers.join(" "),
            confirmation: format!("{name} {}.", series(language, &news)),
            undone: say::as_it_was(language, &name, now.full(before.due)),
        };
        Ok(prepared(vec![Swap::change(before, after)], "Change", texts, scope))
    }

    fn undo(record: &Value, scope: &Scope) -> Result<()> {
        super::undo(record, scope)
    }
}

impl LocalTool for Done {
    const NAME: ToolName = ToolName::RemindersDone;
    const DESCRIPTION: &str = "Marks a reminder as done.";

    fn prepare(self, scope: &Scope) -> Result<Prepared> {
        let (now, language) = (&scope.now, scope.language());
        let instant = now.time.to_utc();
        let before = by_id(&self.id, scope)?;
        if self.done == Some(false) {
            return reopen(before, scope);
        }
        let answers_ring = super::missed(&before, now).is_some();
        let next = if answers_ring { Some(before.due) } else { next_after(&before, before.due.max(instant), now) };
        let after = StoredReminder {
            due: next.unwrap_or(before.due),
            wall: next.and_then(|next| wall(next, before.zone, now)),
            rang: None,
            done: next.is_none(),
            ..before.clone()
        };
        let name = quoted(language, &before.text);
        let mut confirmation = say::done(language, &name);
        if let Some(next) = next {
            confirmation += &format!(" {}", say::next_one(language, now.full(next)));
        }
        let texts =
            Texts { offer: say::offer_done(language, &name), confirmation, undone: say::open_again(language, &name) };
        Ok(prepared(vec![Swap::change(before, after)], "Finish", texts, scope))
    }

    fn undo(record: &Value, scope: &Scope) -> Result<()> {
        super::undo(record, scope)
    }
}

/// One whose time has passed is then overdue, and doesn't ring again.
fn reopen(before: StoredReminder, scope: &Scope) -> Result<Prepared> {
    let (now, language) = (&scope.now, scope.language());
    let name = quoted(language, &before.text);
    if !before.done || before.kind != ReminderKind::Reminder {
        return Err(Error::bad_input(format!("{name} is no finished reminder.")));
    }
    let is_past = before.due <= now.time;
    let wall = wall(before.due, before.zone, now).filter(|_| !is_past);
    let after = StoredReminder { done: false, rang: is_past.then_some(before.due), wall, ..before.clone() };
    let confirmation = say::open_again(language, &name);
    let texts =
        Texts { offer: say::offer_reopening(language, &name), confirmation, undone: say::done(language, &name) };
    Ok(prepared(vec![Swap::change(before, after)], "Bring back", texts, scope))
}

impl LocalTool for Remove {
    const NAME: ToolName = ToolName::RemindersRemove;
    const DESCRIPTION: &str = "Removes reminders, timers or scheduled requests.";

    fn prepare(mut self, scope: &Scope) -> Result<Prepared> {
        let language = scope.language();
        self.ids.sort();
        self.ids.dedup();
        let reminders: Vec<StoredReminder> = self.ids.iter().map(|id| by_id(id, scope)).collect::<Result<_>>()?;
        let name = match &reminders[..] {
            [] => return Err(Error::bad_input("Say which reminder to remove.")),
            [only] if only.kind == ReminderKind::Timer => quoted(language, &only.text),
            [only] => say::the(language, only.kind, &quoted(language, &only.text)),
            several => say::several(language, several.len()),
        };
        // Whoever is asked must see which ones would go.
        let offered = if (2..=8).contains(&reminders.len()) {
            series(language, &reminders.iter().map(|reminder| quoted(language, &reminder.text)).collect::<Vec<_>>())
        } else {
            name.clone()
        };
        let texts = Texts {
            offer: say::offer_removal(language, offered),
            confirmation: say::removed(language, &name),
            undone: say::put_back(language, &name),
        };
        Ok(prepared(reminders.into_iter().map(Swap::remove).collect(), "Remove", texts, scope))
    }

    fn undo(record: &Value, scope: &Scope) -> Result<()> {
        super::undo(record, scope)
    }
}

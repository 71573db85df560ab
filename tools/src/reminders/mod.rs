//! Reminders, timers and scheduled requests.

mod add;
mod change;
mod list;
mod sentences;

use std::sync::Arc;

use chrono::{DateTime, NaiveDate, NaiveDateTime, TimeDelta, Utc};
use chrono_tz::Tz;
use ember_language::when::{Now, Rule, on_wall_clock};
use ember_protocol::{Effect, Labels, Language, Outcome, Proposal, Reminder, ReminderKind, Result, ThingId};
use ember_state::State;
use ember_state::reminders::StoredReminder;
use ember_state::swap::Swap;
use serde_json::{Value, json};

pub use add::Add;
pub use change::{Done, Move, Remove};
pub use list::List;
pub(crate) use list::on_days;

use crate::local::{Prepared, Scope, Texts, count, fingerprint, tool, undo_record};
use crate::{Tool, arguments};

const FINISHED_SHOWN: u32 = 100;

/// Adding, listing, moving, finishing and removing reminders.
pub fn tools() -> Vec<Arc<dyn Tool>> {
    vec![tool::<Add>(), tool::<List>(), tool::<Move>(), tool::<Done>(), tool::<Remove>()]
}

/// The open reminders, the soonest first.
pub fn open(state: &State) -> Result<Vec<Reminder>> {
    let now = crate::now(state, Language::English);
    Ok(state.store.open_reminders()?.iter().map(|reminder| shown(reminder, &now)).collect())
}

/// The open reminders from one day up to, and without, another. One that repeats is there once on each of its days.
pub fn on_each_day(state: &State, from: NaiveDate, to: NaiveDate) -> Result<Vec<Reminder>> {
    let (now, mut found) = (crate::now(state, Language::English), Vec::new());
    for reminder in state.store.open_reminders()? {
        let from_day = |day| {
            let start = now.midnight(day).to_utc();
            if reminder.due >= start {
                Some(reminder.due)
            } else {
                next_after(&reminder, start - TimeDelta::seconds(1), &now)
            }
        };
        let next = |due: &DateTime<Utc>| from_day(due.with_timezone(&now.zone()).date_naive().succ_opt()?);
        let times = std::iter::successors(from_day(from), next).take_while(|due| *due < now.midnight(to));
        found.extend(times.map(|due| shown(&StoredReminder { due, ..reminder.clone() }, &now)));
    }
    Ok(found)
}

/// The reminders that were finished last, the latest first.
pub fn finished(state: &State) -> Result<Vec<Reminder>> {
    let now = crate::now(state, Language::English);
    Ok(state.store.finished_reminders(FINISHED_SHOWN)?.iter().map(|reminder| shown(reminder, &now)).collect())
}

/// A reminder that has fallen due.
#[derive(Debug, Clone, PartialEq)]
pub struct Rung {
    pub reminder: Reminder,
    /// It fell due while the computer slept or Ember was closed.
    pub is_late: bool,
}

/// Takes the reminders that are due, so that no later call returns them. However many times a repeating one was
/// missed, it rings once and goes on to its next time.
pub fn ring(state: &State) -> Result<Vec<Rung>> {
    let now = crate::now(state, Language::English);
    let mut rung = Vec::new();
    for before in state.store.due_reminders()? {
        let next = next_after(&before, now.time.to_utc(), &now);
        let after = StoredReminder {
            due: next.unwrap_or(before.due),
            // Once it has rung for the last time, a move must not bring it back.
            wall: next.and_then(|next| wall(next, before.zone, &now)),
            rang: Some(now.time.to_utc().max(before.due)),
            // A plain reminder stays until the user finishes it.
            done: next.is_none() && before.kind != ReminderKind::Reminder,
            ..before.clone()
        };
        if state.store.ring_reminder(&before, &after)? {
            rung.push(Rung { reminder: shown(&before, &now), is_late: is_late(before.due, &now) });
        }
    }
    Ok(rung)
}

pub(crate) fn is_late(due: DateTime<Utc>, now: &Now) -> bool {
    now.time.to_utc() - due > TimeDelta::minutes(1)
}

fn rule(reminder: &StoredReminder) -> Option<Rule> {
    Rule::new(reminder.repeats.as_ref()?, reminder.first).ok()
}

fn next_after(reminder: &StoredReminder, after: DateTime<Utc>, now: &Now) -> Option<DateTime<Utc>> {
    let (rule, zone) = (rule(reminder)?, reminder.zone.unwrap_or(now.zone()));
    let locals = std::iter::successors(rule.next(after.with_timezone(&zone).naive_local()), |&local| rule.next(local));
    // In the hour that a clock change repeats, the next time on the wall can be an instant that is over.
    locals.map(|local| on_wall_clock(local, zone).to_utc()).find(|&due| due > after)
}

/// The [`StoredReminder::wall`] of a reminder that is due then and keeps to `zone`.
fn wall(due: DateTime<Utc>, zone: Option<Tz>, now: &Now) -> Option<NaiveDateTime> {
    let local = due.with_timezone(&now.zone()).naive_local();
    // In the hour that a clock change repeats, the clock alone doesn't say which moment is meant.
    (zone.is_none() && on_wall_clock(local, now.zone()) == due).then_some(local)
}

/// How a reminder repeats, with the zone of its days and hours where that isn't the user's.
fn described(rule: &Rule, zone: Option<Tz>, now: &Now) -> String {
    match zone.filter(|&zone| zone != now.zone()) {
        Some(zone) => format!("{} ({})", rule.describe(now), zone.name().replace('_', " ")),
        None => rule.describe(now),
    }
}

pub(crate) fn shown(reminder: &StoredReminder, now: &Now) -> Reminder {
    Reminder {
        id: reminder.id.clone(),
        text: reminder.text.clone(),
        due: reminder.due.with_timezone(&now.zone()).fixed_offset(),
        repeats: rule(reminder).map(|rule| described(&rule, reminder.zone, now)),
        kind: reminder.kind,
        done: reminder.done,
        missed: missed(reminder, now).map(|rang| rang.with_timezone(&now.zone()).fixed_offset()),
    }
}

/// A repeating reminder has moved on when it rang. Until halfway to its next time, it is still about that ring.
fn missed(reminder: &StoredReminder, now: &Now) -> Option<DateTime<Utc>> {
    let instant = now.time.to_utc();
    let is_lately = |rang: &DateTime<Utc>| reminder.due > instant && instant - *rang < reminder.due - instant;
    reminder.rang.filter(is_lately).filter(|_| reminder.kind != ReminderKind::Request)
}

/// A change to reminders. `verb` starts its summary.
fn prepared(swaps: Vec<Swap<StoredReminder>>, verb: &str, texts: Texts, scope: &Scope) -> Prepared {
    let now = scope.now_in_english();
    let touched: Vec<&StoredReminder> =
        swaps.iter().filter_map(|swap| swap.after.as_ref().or(swap.before.as_ref())).collect();
    let summary = match touched[..] {
        [only] => format!("{verb} the {} “{}”", noun(only.kind), only.text),
        _ => format!("{verb} {}", count(touched.len(), "reminder")),
    };
    let proposal = Proposal {
        detail: touched
            .iter()
            .map(|reminder| format!("{}\n{}", reminder.text, now.exact(reminder.due)))
            .collect::<Vec<_>>()
            .join("\n\n"),
        button: verb.into(),
        target: fingerprint(json!(swaps.iter().map(|swap| &swap.before).collect::<Vec<_>>()).to_string()),
        ..Proposal::new(Effect::InternalWrite, summary)
    };
    let outcome = Outcome {
        text: texts.confirmation,
        labels: labels_of(touched.iter().copied()),
        things: ids_of(touched),
        undo: undo_record(&swaps, texts.undone),
        ..Outcome::default()
    };
    Prepared::new(proposal, move |scope| scope.store().swap_reminders(&swaps).map(|()| outcome)).offered_as(texts.offer)
}

fn noun(kind: ReminderKind) -> &'static str {
    match kind {
        ReminderKind::Reminder => "reminder",
        ReminderKind::Timer => "timer",
        ReminderKind::Request => "scheduled request",
    }
}

fn labels_of<'a>(reminders: impl IntoIterator<Item = &'a StoredReminder>) -> Labels {
    reminders.into_iter().fold(Labels::private(), |labels, reminder| labels.with(&reminder.labels))
}

fn ids_of<'a>(reminders: impl IntoIterator<Item = &'a StoredReminder>) -> Vec<ThingId> {
    reminders.into_iter().map(|reminder| ThingId::Reminder { id: reminder.id.clone() }).collect()
}

fn undo(record: &Value, scope: &Scope) -> Result<()> {
    let swaps: Vec<Swap<StoredReminder>> = arguments(record)?;
    scope.store().swap_reminders(&swaps.into_iter().map(Swap::reversed).collect::<Vec<_>>())
}

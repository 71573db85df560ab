//! Reminders, timers and scheduled requests.

mod add;
mod change;

use std::sync::Arc;

use chrono::{DateTime, NaiveDate, TimeDelta, Utc};
use ember_protocol::{Effect, Labels, Outcome, Proposal, Reminder, ReminderId, ReminderKind, Result};
use ember_state::State;
use ember_state::reminders::StoredReminder;
use ember_state::swap::Swap;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::everyday::{Everyday, Prepared, Scope, fingerprint, tool, undo_record};
use crate::speech::{Halt, Request, is_pointer, pattern, resembling, tidy, without_possessive_days};
use crate::when::{self, Now, Rule, on_wall_clock};
use crate::wording::{self, bullets, literal, quoted};
use crate::{Tool, arguments};

/// Adding, listing, moving, finishing and removing reminders.
pub fn tools() -> Vec<Arc<dyn Tool>> {
    vec![tool::<add::Add>(), tool::<List>(), tool::<change::Move>(), tool::<change::Done>(), tool::<change::Remove>()]
}

/// The open reminders, the soonest first.
pub fn open(state: &State) -> Result<Vec<Reminder>> {
    let now = crate::now(state, ember_language::Language::English);
    Ok(state.store.open_reminders()?.iter().map(|reminder| shown(reminder, &now)).collect())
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
    let now = crate::now(state, ember_language::Language::English);
    let mut rung = Vec::new();
    for before in state.store.due_reminders()? {
        let next = next_after(&before, now.time.to_utc(), &now);
        let after = StoredReminder {
            due: next.unwrap_or(before.due),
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

/// A line for each reminder on those days. From today, that takes in the overdue ones.
pub(crate) fn on_days(from: NaiveDate, to: NaiveDate, scope: &Scope, labels: &mut Labels) -> Result<Vec<String>> {
    let mut reminders = within(scope.store().open_reminders()?, from, to, &scope.now);
    reminders.retain(|reminder| reminder.kind != ReminderKind::Request);
    reminders.iter().for_each(|reminder| labels.join(&reminder.labels));
    Ok(reminders.iter().map(|reminder| line(reminder, &scope.now)).collect())
}

/// Those that are due on the given days, each with its first time on them.
fn within(reminders: Vec<StoredReminder>, from: NaiveDate, to: NaiveDate, now: &Now) -> Vec<StoredReminder> {
    let bound =
        |day: NaiveDate| now.midnight(day.clamp(NaiveDate::default(), now.today() + TimeDelta::days(365_000))).to_utc();
    let (start, end) = (bound(from), bound(to));
    let moved = reminders.into_iter().filter_map(|reminder| {
        let due = if reminder.due >= start || from == now.today() {
            Some(reminder.due)
        } else {
            next_after(&reminder, start - TimeDelta::seconds(1), now)
        };
        Some(StoredReminder { due: due.filter(|&due| due < end)?, ..reminder })
    });
    let mut found: Vec<_> = moved.collect();
    found.sort_by_key(|reminder| reminder.due);
    found
}

fn rule(reminder: &StoredReminder) -> Option<Rule> {
    Rule::new(reminder.repeats.as_ref()?, reminder.first).ok()
}

fn next_after(reminder: &StoredReminder, after: DateTime<Utc>, now: &Now) -> Option<DateTime<Utc>> {
    let rule = rule(reminder)?;
    let locals =
        std::iter::successors(rule.next(after.with_timezone(&now.zone()).naive_local()), |&local| rule.next(local));
    // In the hour that a clock change repeats, the next time on the wall can be an instant that is over.
    locals.map(|local| on_wall_clock(local, now.zone()).to_utc()).find(|&due| due > after)
}

fn shown(reminder: &StoredReminder, now: &Now) -> Reminder {
    Reminder {
        id: reminder.id.clone(),
        text: reminder.text.clone(),
        due: reminder.due.with_timezone(&now.zone()).fixed_offset(),
        repeats: rule(reminder).map(|rule| rule.describe(now)),
        kind: reminder.kind,
    }
}

fn line(reminder: &StoredReminder, now: &Now) -> String {
    let left = reminder.due - now.time.to_utc();
    let note = match rule(reminder) {
        Some(rule) if reminder.kind == ReminderKind::Request => format!(" (I do this {})", rule.describe(now)),
        Some(rule) => format!(" (repeats {})", rule.describe(now)),
        None if left < TimeDelta::zero() => " (overdue)".to_owned(),
        None if reminder.kind == ReminderKind::Timer => format!(" ({} left)", wording::length(left)),
        None => String::new(),
    };
    format!("{}, {}{note}", literal(&reminder.text), now.full(reminder.due))
}

/// A change to reminders, with the summary, the confirmation, and what Ember says once it is undone.
fn prepared(swaps: Vec<Swap<StoredReminder>>, verb: &str, confirmation: String, undone: String, now: &Now) -> Prepared {
    let touched: Vec<&StoredReminder> =
        swaps.iter().filter_map(|swap| swap.after.as_ref().or(swap.before.as_ref())).collect();
    let summary = match touched[..] {
        [only] => format!("{verb} the {} “{}”", noun(only.kind), only.text),
        _ => format!("{verb} {}", wording::count(touched.len(), "reminder")),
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
    let labels = touched.iter().fold(Labels::private(), |labels, reminder| labels.with(&reminder.labels));
    let subject = subject(touched);
    Prepared::new(proposal, move |scope| {
        scope.store().swap_reminders(&swaps)?;
        Ok(Outcome { text: confirmation, labels, undo: undo_record(&swaps, undone), subject, ..Outcome::default() })
    })
}

fn noun(kind: ReminderKind) -> &'static str {
    match kind {
        ReminderKind::Reminder => "reminder",
        ReminderKind::Timer => "timer",
        ReminderKind::Request => "scheduled request",
    }
}

fn subject<'a>(reminders: impl IntoIterator<Item = &'a StoredReminder>) -> Option<Value> {
    Some(json!(reminders.into_iter().map(|reminder| &reminder.id).collect::<Vec<&ReminderId>>()))
}

fn undo(record: &Value, scope: &Scope) -> Result<()> {
    let swaps: Vec<Swap<StoredReminder>> = arguments(record)?;
    scope.store().swap_reminders(&swaps.into_iter().map(Swap::reversed).collect::<Vec<_>>())
}

#[derive(Serialize, Deserialize)]
struct List {
    from: Option<NaiveDate>,
    to: Option<NaiveDate>,
    about: Option<String>,
    kind: Option<ReminderKind>,
}

/// The kind that a request names, if it isn't the plain one.
fn kind_in(text: &str) -> Option<ReminderKind> {
    let is_request = || pattern!(r"\b(?:scheduled (?:request|task)s?|briefings?)\b").is_match(text);
    pattern!(r"\b(?:timers?|countdown)\b")
        .is_match(text)
        .then_some(ReminderKind::Timer)
        .or_else(|| is_request().then_some(ReminderKind::Request))
}

impl Everyday for List {
    const NAME: &str = "reminders.list";
    const DESCRIPTION: &str = "Lists the user's reminders, timers and scheduled requests.";
    const PARAMETERS: &[&str] =
        &["from?: date", "to?: date, The day after the last", "about?: string", "kind?: reminder|timer|request"];

    fn understand(request: &Request, scope: &Scope) -> Result<Self, Halt> {
        let (phrase, rest) = when::read(&without_possessive_days(&request.text), &scope.now);
        let (from, to) = phrase.range(&scope.now).unzip();
        let about =
            pattern!(r"\breminders? (?:set )?(?:about|for|to) (.+)").captures(&rest).map(|found| tidy(&found[1]));
        Ok(Self { from, to, about: about.filter(|about| !is_pointer(about)), kind: kind_in(&rest) })
    }

    fn prepare(self, _: &Scope) -> Result<Prepared> {
        Ok(Prepared::reading("Look at your reminders", move |scope| {
            let now = &scope.now;
            let mut reminders = scope.store().open_reminders()?;
            reminders.retain(|reminder| self.kind.is_none_or(|kind| kind == reminder.kind));
            let mut none = format!("You have no {}s", noun(self.kind.unwrap_or(ReminderKind::Reminder)));
            if let Some(about) = &self.about {
                reminders = resembling(about, reminders, |reminder| reminder.text.clone());
                none += &format!(" about {}", quoted(about));
            }
            if let Some((from, to)) = self.from.zip(self.to) {
                reminders = within(reminders, from, to, now);
                none += &if (to - from).num_days() == 1 {
                    format!(" {}", now.day(from))
                } else {
                    " on those days".to_owned()
                };
            }
            Ok(Outcome {
                text: if reminders.is_empty() {
                    none + "."
                } else {
                    bullets(reminders.iter().map(|reminder| line(reminder, now)))
                },
                labels: reminders.iter().fold(Labels::private(), |labels, reminder| labels.with(&reminder.labels)),
                subject: subject(&reminders),
                ..Outcome::default()
            })
        }))
    }
}

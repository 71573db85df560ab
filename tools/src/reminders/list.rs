//! `reminders.list`.

use chrono::{NaiveDate, TimeDelta};
use ember_language::when::Now;
use ember_language::wording::{bullets, length, literal, quoted};
use ember_language::words::resembling;
use ember_protocol::{Outcome, ReminderKind, Result, ToolName};
use ember_state::reminders::StoredReminder;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{described, ids_of, labels_of, next_after, rule, sentences as say};
use crate::local::{LocalTool, Prepared, Scope};

/// The arguments of `reminders.list`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct List {
    pub from: Option<NaiveDate>,
    /// The day after the last.
    pub to: Option<NaiveDate>,
    /// Words of the text.
    pub about: Option<String>,
    pub kind: Option<ReminderKind>,
}

impl LocalTool for List {
    const NAME: ToolName = ToolName::RemindersList;
    const DESCRIPTION: &str = "Lists the user's reminders, timers and scheduled requests.";

    fn prepare(self, _: &Scope) -> Result<Prepared> {
        Ok(Prepared::reading("Look at your reminders", move |scope| self.show(scope)))
    }
}

impl List {
    fn show(&self, scope: &Scope) -> Result<Outcome> {
        let (now, language) = (&scope.now, scope.language());
        let mut reminders = scope.store().open_reminders()?;
        reminders.retain(|reminder| self.kind.is_none_or(|kind| kind == reminder.kind));
        let mut none = vec![say::none_of(language, self.kind.unwrap_or(ReminderKind::Reminder))];
        if let Some(about) = &self.about {
            reminders = resembling(about, reminders, |reminder| reminder.text.clone());
            none.push(say::about(language, quoted(language, about)));
        }
        if let Some((from, to)) = self.from.zip(self.to) {
            reminders = within(reminders, from, to, now);
            none.push(if (to - from).num_days() == 1 { now.day(from) } else { say::on_those_days(language) });
        }
        let listed = listed(&reminders, now);
        Ok(if reminders.is_empty() { Outcome { text: none.join(" ") + ".", ..listed } } else { listed })
    }
}

/// The reminders on those days as a list, which is blank if there are none. From today, that takes in the overdue ones.
pub(crate) fn on_days(from: NaiveDate, to: NaiveDate, scope: &Scope) -> Result<Outcome> {
    let mut reminders = within(scope.store().open_reminders()?, from, to, &scope.now);
    reminders.retain(|reminder| reminder.kind != ReminderKind::Request);
    Ok(listed(&reminders, &scope.now))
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

fn listed(reminders: &[StoredReminder], now: &Now) -> Outcome {
    Outcome {
        text: bullets(now.language, reminders.iter().map(|reminder| line(reminder, now))),
        labels: labels_of(reminders),
        things: ids_of(reminders),
        ..Outcome::default()
    }
}

fn line(reminder: &StoredReminder, now: &Now) -> String {
    let language = now.language;
    let line = format!("{}, {}", literal(&reminder.text), now.full(reminder.due));
    let left = reminder.due - now.time.to_utc();
    let note = match rule(reminder).map(|rule| described(&rule, reminder.zone, now)) {
        Some(rule) if reminder.kind == ReminderKind::Request => say::i_do_this(language, rule),
        Some(rule) => say::repeats(language, rule),
        None if left < TimeDelta::zero() => say::overdue(language),
        None if reminder.kind == ReminderKind::Timer => say::left(language, length(language, left)),
        None => return line,
    };
    format!("{line} ({note})")
}

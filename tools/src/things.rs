//! The user's events, reminders, lists and notes in one shape, for whatever must work out which of them is meant.
//!
//! The readers block, and change nothing.

use std::ops::Range;

use chrono::{DateTime, NaiveDate, Utc};
use chrono_tz::Tz;
use ember_language::when::Now;
use ember_language::wording::literal;
use ember_protocol::{ErrorCode, EventId, Labels, Moment, ReminderKind, Result, ThingId};
use ember_state::lists::StoredItem;
use ember_state::reminders::StoredReminder;

use crate::Context;
use crate::calendar::entry::{self, Entry};
use crate::notes::Note;

/// An event's occurrence, a reminder, a list, an item or a note.
#[derive(Debug, Clone, PartialEq)]
pub struct Thing {
    pub id: ThingId,
    pub title: String,
    /// A note's body, or an event's place.
    pub text: String,
    /// Where its words came from.
    pub labels: Labels,
    /// An occurrence's span. A reminder's starts and ends when it is due.
    pub time: Option<Range<DateTime<Tz>>>,
    pub is_all_day: bool,
    /// It keeps the user from doing anything else.
    pub is_busy: bool,
    pub repeats: bool,
    /// The list that an item is on.
    pub list: Option<String>,
    pub is_done: bool,
    /// When a reminder last rang, if it hasn't been answered.
    pub rang: Option<DateTime<Utc>>,
    pub kind: Option<ReminderKind>,
}

impl Thing {
    /// A thing with a title and nothing else.
    pub fn new(id: ThingId, title: impl Into<String>) -> Self {
        Self {
            id,
            title: title.into(),
            text: String::new(),
            labels: Labels::default(),
            time: None,
            is_all_day: false,
            is_busy: false,
            repeats: false,
            list: None,
            is_done: false,
            rang: None,
            kind: None,
        }
    }

    /// Its title, escaped for Markdown, with its time or its list.
    pub fn line(&self, now: &Now) -> String {
        let title = literal(&self.title);
        let moment = |time: DateTime<Tz>| {
            if self.is_all_day { Moment::Day(time.date_naive()) } else { Moment::Time(time.fixed_offset()) }
        };
        match (&self.time, &self.list) {
            (Some(time), _) => format!("{title}, {}", entry::when(moment(time.start), moment(time.end), now)),
            (None, Some(list)) => format!("{title} ({})", literal(list)),
            (None, None) => title,
        }
    }
}

/// The occurrences from one day up to, and without, another, in order.
pub fn events(cx: &Context, from: NaiveDate, to: NaiveDate) -> Result<Vec<Thing>> {
    let now = cx.now();
    let entries = entry::on_days(&cx.state.store, from, to, &now)?;
    Ok(entries.into_iter().map(|entry| of_entry(entry, now.zone())).collect())
}

/// The open reminders, the soonest first, and then the one that rang last if it is done.
pub fn reminders(cx: &Context) -> Result<Vec<Thing>> {
    let mut reminders = cx.state.store.open_reminders()?;
    reminders.extend(cx.state.store.last_rung_reminder()?.filter(|rung| rung.done));
    let zone = cx.now().zone();
    Ok(reminders.into_iter().map(|reminder| of_reminder(reminder, zone)).collect())
}

/// The items of all lists, list by list.
pub fn items(cx: &Context) -> Result<Vec<Thing>> {
    Ok(cx.state.store.list_items()?.into_iter().map(of_item).collect())
}

/// The lists themselves.
pub fn lists(cx: &Context) -> Result<Vec<Thing>> {
    let names = cx.state.store.list_names()?;
    Ok(names.into_iter().map(|name| Thing::new(ThingId::List { name: name.clone() }, name)).collect())
}

/// The notes, the newest first.
pub fn notes(cx: &Context) -> Result<Vec<Thing>> {
    crate::notes::all(cx)?.into_iter().map(|note| of_note(note, cx)).collect()
}

/// One thing as it is now, unless it is gone.
pub fn get(cx: &Context, id: &ThingId) -> Result<Option<Thing>> {
    let now = cx.now();
    let among = |things: Vec<Thing>| things.into_iter().find(|thing| thing.id == *id);
    match id {
        ThingId::Event { id, start } => match entry::by_id(&cx.state.store, id, Some(*start), &now) {
            Ok(entry) => Ok(Some(of_entry(entry, now.zone()))),
            Err(error) if error.code == ErrorCode::NotFound => Ok(None),
            Err(error) => Err(error),
        },
        ThingId::Reminder { id } => Ok(cx.state.store.reminder(id)?.map(|found| of_reminder(found, now.zone()))),
        ThingId::Item { .. } => items(cx).map(among),
        ThingId::List { .. } => lists(cx).map(among),
        ThingId::Note { name } => crate::notes::read(name, cx)?.map(|note| of_note(note, cx)).transpose(),
    }
}

/// When a series first occurs. That is the start by which [`crate::calendar::Move`] moves all of it.
pub fn first_start(cx: &Context, id: &EventId) -> Result<DateTime<Tz>> {
    let now = cx.now();
    let first = entry::by_id(&cx.state.store, id, None, &now)?;
    Ok(first.instance.span.start.with_timezone(&now.zone()))
}

fn of_entry(entry: Entry, zone: Tz) -> Thing {
    let id = entry.id();
    let instance = entry.instance;
    Thing {
        text: instance.location.unwrap_or_default(),
        labels: entry.event.labels.clone(),
        time: Some(instance.span.start.with_timezone(&zone)..instance.span.end.with_timezone(&zone)),
        is_all_day: matches!(instance.start, Moment::Day(_)),
        is_busy: instance.is_busy,
        repeats: entry.repeats,
        ..Thing::new(id, instance.title)
    }
}

fn of_reminder(reminder: StoredReminder, zone: Tz) -> Thing {
    let due = reminder.due.with_timezone(&zone);
    Thing {
        labels: reminder.labels,
        time: Some(due..due),
        repeats: reminder.repeats.is_some(),
        is_done: reminder.done,
        rang: reminder.rang,
        kind: Some(reminder.kind),
        ..Thing::new(ThingId::Reminder { id: reminder.id }, reminder.text)
    }
}

fn of_item(item: StoredItem) -> Thing {
    Thing {
        labels: item.labels,
        list: Some(item.list),
        is_done: item.done,
        ..Thing::new(ThingId::Item { id: item.id }, item.text)
    }
}

fn of_note(note: Note, cx: &Context) -> Result<Thing> {
    let labels = cx.state.store.note_labels(&note.name)?;
    let id = note.id();
    Ok(Thing { text: note.text, labels, ..Thing::new(id, note.name) })
}

//! Reminders, events and lists. A page edits them with [`crate::CallTool`].

use std::path::PathBuf;

use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{EventId, ItemId, ReminderId, Timestamp};

commands! {
    /// The open reminders, the soonest first.
    ListReminders {} -> Vec<Reminder>;
    /// The occurrences of events from one day up to, and without, another.
    ListEvents { from: NaiveDate, to: NaiveDate } -> Vec<Occurrence>;
    /// All lists with their items.
    ListLists {} -> Vec<List>;
    /// Reads an `.ics` file into the calendar. The reply says what was added.
    ImportCalendar { path: PathBuf } -> String;
    /// The calendar as `.ics` text.
    ExportCalendar {} -> String;
    /// Writes the calendar to an `.ics` file.
    SaveCalendar { path: PathBuf } -> ();
    /// Reads a typed day and time, such as "tomorrow at 5". Absent where Ember would ask.
    ParseTime {
        text: String,
        /// The time that it is typed over. What isn't typed stays as it is there.
        over: Option<Moment>,
    } -> Option<TypedTime>;
}

/// What a typed time comes to.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct TypedTime {
    /// A date only where a day was typed over a date.
    pub start: Moment,
    /// Where an end or a length was typed too.
    pub end: Option<Moment>,
    /// The `zone` for a reminder at that time, as `reminders.add` and `reminders.move` take it.
    pub zone: Option<String>,
}

/// A reminder, a timer or a scheduled request.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Reminder {
    pub id: ReminderId,
    pub text: String,
    pub due: Timestamp,
    /// How it repeats, in words.
    pub repeats: Option<String>,
    pub kind: ReminderKind,
}

/// What happens when a reminder falls due.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum ReminderKind {
    Reminder,
    Timer,
    /// Its text is sent to Ember as a request.
    Request,
}

/// One occurrence of an event.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Occurrence {
    pub id: EventId,
    pub title: String,
    pub start: Moment,
    pub end: Moment,
    pub location: Option<String>,
    pub repeats: bool,
    /// It is on the shared calendar.
    pub shared: bool,
}

/// An instant, or a plain date for an all-day event.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(untagged)]
pub enum Moment {
    Time(Timestamp),
    Day(NaiveDate),
}

/// Names one of the user's things.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum ThingId {
    /// One occurrence of an event.
    Event {
        id: EventId,
        start: Moment,
    },
    Reminder {
        id: ReminderId,
    },
    Item {
        id: ItemId,
    },
    List {
        name: String,
    },
    Note {
        name: String,
    },
}

/// A named list.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct List {
    pub name: String,
    pub items: Vec<Item>,
}

/// An item on a list.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Item {
    pub id: ItemId,
    pub text: String,
    pub done: bool,
}

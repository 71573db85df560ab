//! Reminders and lists. A page edits them with [`crate::CallTool`].

use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{ItemId, Moment, ReminderId, Timestamp};

commands! {
    /// The open reminders, the soonest first.
    ListReminders {} -> Vec<Reminder>;
    /// The open reminders from one day up to, and without, another. One that repeats is there once on each of its days.
    ListRemindersOn { from: NaiveDate, to: NaiveDate } -> Vec<Reminder>;
    /// The reminders that were finished last, the latest first.
    ListFinishedReminders {} -> Vec<Reminder>;
    /// All lists with their items.
    ListLists {} -> Vec<List>;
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
    pub done: bool,
    /// When one that repeats has lately rung, if that is still unanswered. `due` is its next time.
    pub missed: Option<Timestamp>,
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

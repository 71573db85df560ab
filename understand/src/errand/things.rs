//! Errands about reminders, events, lists and notes. One verb serves every kind of thing.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Free, Quote, Time};

/// What the model takes a thing to be. It can't see the things, so code looks among the other kinds too.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Event,
    Reminder,
    Timer,
    Routine,
    Item,
    List,
    Note,
}

impl Kind {
    /// The one for this kind, of those for the calendar, reminders, lists and notes.
    pub(crate) fn pick<T>(self, [calendar, reminders, lists, notes]: [T; 4]) -> T {
        match self {
            Self::Event => calendar,
            Self::Reminder | Self::Timer | Self::Routine => reminders,
            Self::Item | Self::List => lists,
            Self::Note => notes,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Remind {
    pub what: Quote,
    pub when: Option<Time>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Timer {
    pub length: Time,
    pub name: Option<Quote>,
}

/// A request that Ember is to carry out later.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Routine {
    pub request: Quote,
    pub when: Option<Time>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Event {
    pub title: Quote,
    pub when: Option<Time>,
    pub place: Option<Quote>,
    pub length: Option<Time>,
    pub alert: Option<Time>,
    #[serde(default)]
    pub shared: bool,
    /// It takes the first free time within `when`.
    #[serde(default)]
    pub first_free: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Add {
    pub items: Vec<Quote>,
    /// "We're out of coffee" names no list, so this is the model's word.
    pub list: Option<Free>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Note {
    pub text: Quote,
    pub title: Option<Quote>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct EditNote {
    pub name: Quote,
    pub add: Option<Quote>,
    pub old: Option<Quote>,
    pub new: Option<Quote>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Move {
    pub kind: Kind,
    pub name: Quote,
    /// A time, a distance such as "an hour later", or a repeat.
    pub to: Option<Time>,
    /// When the thing is now.
    pub on: Option<Time>,
    #[serde(flatten)]
    pub extent: Extent,
}

/// The ways to say how long something is to last from now on.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Extent {
    pub length: Option<Time>,
    pub until: Option<Time>,
    pub longer: Option<Time>,
    pub shorter: Option<Time>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Edit {
    pub kind: Kind,
    pub name: Quote,
    pub title: Option<Quote>,
    pub place: Option<Quote>,
    pub alert: Option<Time>,
    pub when: Option<Time>,
    #[serde(flatten)]
    pub extent: Extent,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Remove {
    pub kind: Kind,
    pub names: Vec<Quote>,
    pub on: Option<Time>,
    pub list: Option<Free>,
    #[serde(default)]
    pub except: Vec<Quote>,
    /// Only the items that are ticked off.
    #[serde(default)]
    pub ticked: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Tick {
    pub kind: Kind,
    pub names: Vec<Quote>,
    pub list: Option<Free>,
    #[serde(default)]
    pub except: Vec<Quote>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Show {
    pub kind: Kind,
    pub about: Option<Quote>,
    pub on: Option<Time>,
    pub list: Option<Free>,
    /// The user asks how many there are.
    #[serde(default)]
    pub count: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Period {
    pub when: Time,
}

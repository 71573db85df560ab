//! Thinking ahead: the day's brief, what Ember raises by herself, and the likely next step.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{ConversationId, FactId, MessageId, RunId, ThingId};

commands! {
    /// What is worth knowing today. `outside` adds the weather and unread mail, where those are set up.
    GetBrief { outside: bool } -> Vec<BriefLine>;
    /// Has Ember speak first less often about a kind of thing.
    LessOfThis { nudge: Nudge } -> ();
    /// Takes what a message left open off the brief.
    CloseMatter { message: MessageId } -> ();
    /// Up to three messages that the user may want to send after a run.
    ListSuggestions { run: RunId } -> Vec<String>;
}

/// A line of the brief.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct BriefLine {
    pub kind: LineKind,
    /// Plain text.
    pub text: String,
    pub link: Link,
    /// Ember has spoken first about it.
    pub raised: Option<Nudge>,
}

/// What a line of the brief tells of, in the brief's order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum LineKind {
    Clash,
    Overdue,
    Event,
    Reminder,
    /// A day that the user has told of.
    Dated,
    /// A decision that isn't made, or a plan that has no date.
    Open,
    List,
    Weather,
    Mail,
}

/// What a line of the brief comes from.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "to", rename_all = "snake_case")]
pub enum Link {
    Thing {
        thing: ThingId,
    },
    Fact {
        fact: FactId,
    },
    Message {
        conversation: ConversationId,
        message: MessageId,
    },
    /// Something outside, of which this request shows more.
    Request {
        text: String,
    },
}

/// A reason for Ember to speak first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Nudge {
    /// Two events overlap.
    Clash,
    /// A day that the user has told of is near.
    Dated,
    /// Tomorrow's first event is before she is usually about.
    EarlyStart,
}

//! What the assistant tells its shell.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{ConversationId, Message, ModelState, Nudge, ReminderId, Run, RunId, Step, StepId};

/// Something that happened. Everything about a run carries the run's id.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    /// A run started, gained steps, began to wait or ended.
    Run { run: Box<Run> },
    /// A step started or ended.
    Step { run: RunId, step: Box<Step>, seconds_left: Option<u32> },
    /// More of a step's text.
    StepText { run: RunId, step: StepId, text: String },
    /// A step's text so far is void: another attempt begins.
    StepRestart { run: RunId, step: StepId },
    /// More of the reply. The run's final `reply` replaces what was streamed.
    ReplyText { run: RunId, text: String },
    /// The reply so far is void: another attempt begins.
    ReplyRestart { run: RunId },
    /// What a run is doing while no text arrives, in plain words.
    Progress { run: RunId, text: String },
    /// A message was stored.
    Message { message: Box<Message> },
    /// The local model's state changed.
    Model { state: ModelState },
    /// How far an import has come, in bytes.
    Import { done: u64, total: u64 },
    /// Something that a page shows is out of date.
    Changed { topic: Topic },
    /// Something that the user should know, outside any run.
    Notice { text: String },
}

/// What an [`Event::Changed`] is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    Conversations,
    Today,
    Memory,
    /// The brief, and the suggestions under a reply.
    Ahead,
    Activity,
    Settings,
    Models,
    /// The index of the granted folders.
    Index,
}

/// A desktop notification. Its texts are plain: the shell escapes them where the desktop reads markup.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Notification {
    pub title: String,
    pub body: String,
    pub about: About,
}

/// What a [`Notification`] is about.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum About {
    /// It gets Done and Snooze buttons where the desktop has them.
    Reminder(ReminderId),
    /// A run ended or waits. A shell that is showing the conversation may leave it out.
    Run(Option<ConversationId>),
    /// Ember speaks first. It gets a "Less of this" button where the desktop has buttons.
    Nudge(Nudge),
    Other,
}

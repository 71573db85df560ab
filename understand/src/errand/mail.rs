//! Errands on mail.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::argument::{Quote, Time};

/// Sends or drafts a new mail.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Mail {
    pub to: Vec<Quote>,
    /// The very words, or a pointer to a result.
    pub text: Option<Quote>,
    /// What a model is to write.
    pub about: Option<Quote>,
    pub subject: Option<Quote>,
    #[serde(default)]
    pub cc: Vec<Quote>,
    #[serde(default)]
    pub attach: Vec<Quote>,
    #[serde(default)]
    pub draft: bool,
    /// Ember can't send blind copies. They are read so that she can say so.
    #[serde(default)]
    pub bcc: Vec<Quote>,
    /// Nor can she send later.
    pub when: Option<Time>,
}

/// Answers someone's latest mail, or the one that was just shown.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Reply {
    pub to: Option<Quote>,
    /// The very words, or a pointer to a result.
    pub text: Option<Quote>,
    /// What a model is to write.
    pub about: Option<Quote>,
    #[serde(default)]
    pub all: bool,
    #[serde(default)]
    pub attach: Vec<Quote>,
    /// Ember can't leave people out. They are read so that she can say so.
    #[serde(default)]
    pub except: Vec<Quote>,
    #[serde(default)]
    pub draft: bool,
}

/// Sends the newest draft, or the newest one to someone.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SendDraft {
    pub to: Option<Quote>,
}

/// Mails an invitation to an event, by default to its own guests.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Invite {
    #[serde(default)]
    pub to: Vec<Quote>,
    pub event: Option<Quote>,
}

/// Lists or reads mail.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Inbox {
    pub from: Option<Quote>,
    /// With this, the sent mail is searched.
    pub to: Option<Quote>,
    pub about: Option<Quote>,
    pub on: Option<Time>,
    #[serde(default)]
    pub unread: bool,
    /// Only the newest match.
    #[serde(default)]
    pub latest: bool,
    /// What the mails say is wanted, and not a list of them.
    #[serde(default)]
    pub read: bool,
    /// Those that wait for the user's answer.
    #[serde(default)]
    pub unanswered: bool,
}

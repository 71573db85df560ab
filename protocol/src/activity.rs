//! Actions outside a turn, undo, and the audit log.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Action, ActionId, Call, Confirmation, RunId, Timestamp};

commands! {
    /// Runs a tool for an edit made on a page. It passes the gate like any other call.
    CallTool { call: Call } -> Confirmation;
    /// Takes back an action. With none, it is the last change, and the rest of its proposal if it came of one.
    /// The reply says what was undone.
    Undo { action: Option<ActionId> } -> String;
    /// Takes back all that a run changed. What can't be undone stays, and the failure names it.
    UndoRun { run: RunId } -> String;
    /// The actions that wait for approval, oldest first.
    ListWaiting {} -> Vec<Action>;
    /// The audit log, newest first, below the entry numbered `before`.
    ListActivity { before: Option<i64>, limit: u32 } -> Vec<AuditEntry>;
    /// Recomputes the audit log's hash chain. The reply is the number of entries.
    VerifyAudit {} -> u64;
}

/// What an audit entry records.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum AuditKind {
    Action,
    Approval,
    AgentStart,
    Handoff,
    /// Something left the machine.
    Outward,
    /// Another program asked for something.
    Caller,
}

/// One entry of the audit log.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct AuditEntry {
    pub number: i64,
    pub time: Timestamp,
    pub kind: AuditKind,
    pub run: Option<RunId>,
    /// Absent once it has been erased.
    pub payload: Option<AuditPayload>,
    /// The action that it is about, as it stands now.
    pub action: Option<Action>,
}

/// The erasable part of an audit entry. It holds no secrets.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct AuditPayload {
    /// One line in plain words.
    pub summary: String,
    /// The exact arguments, or exactly what was sent.
    pub detail: String,
}

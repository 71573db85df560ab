//! The gate, the scanners, and the only way to open a connection.

pub mod dialog;
pub mod gate;
pub mod injection;
pub mod net;

use ember_protocol::{ActionId, AuditKind, AuditPayload, Result, RunId};
use ember_state::Store;
use ember_state::audit::NewEntry;

pub use ember_state::secrets::credentials;
pub use gate::Approved;
pub use net::Net;

/// Something to record in the audit log.
#[derive(Debug, Clone, Copy)]
pub struct Audit<'a> {
    pub kind: AuditKind,
    pub run: Option<&'a RunId>,
    pub action: Option<&'a ActionId>,
    /// One line in plain words.
    pub summary: &'a str,
    /// The exact arguments, or exactly what was sent.
    pub detail: &'a str,
}

/// Appends to the audit log, without secrets.
pub fn audit(store: &Store, entry: Audit) -> Result<()> {
    let payload = AuditPayload { summary: entry.summary.into(), detail: entry.detail.into() };
    store.append_audit(&NewEntry { kind: entry.kind, run: entry.run.cloned(), action: entry.action.cloned(), payload })
}

//! `ember undo` and `ember audit`.

use clap::Args;
use ember_assistant::Assistant;
use ember_protocol::{ActionStatus, ListActivity, Result, UndoRun, VerifyAudit};
use serde_json::json;

use crate::output::{Exit, Format, name, unescaped};

#[derive(Args)]
pub struct Undo {
    /// An earlier action's id, or a run's for all that it changed, in place of the last action
    id: Option<String>,
}

#[derive(Args)]
pub struct Audit {
    /// Check that no entry was changed or removed
    #[arg(long)]
    verify: bool,
    /// Show only the newest so many
    #[arg(long)]
    limit: Option<u32>,
}

impl Undo {
    pub async fn run(self, ember: &Assistant, format: Format) -> Result<Exit> {
        let run = self.id.as_deref().and_then(|id| ember.state().store.run(&id.into()).ok());
        let text = match run {
            Some(run) => ember.run(UndoRun { run: run.head.id }).await?,
            None => ember.run(ember_protocol::Undo { action: self.id.map(Into::into) }).await?,
        };
        format.print(&json!({ "text": text }), |_| unescaped(&text))
    }
}

impl Audit {
    pub async fn run(self, ember: &Assistant, format: Format) -> Result<Exit> {
        if self.verify {
            let entries = ember.run(VerifyAudit {}).await?;
            return format
                .print(&json!({ "entries": entries }), |_| format!("The chain of {entries} entries is intact."));
        }
        let entries = ember.run(ListActivity { before: None, limit: self.limit.unwrap_or(u32::MAX) }).await?;
        format.print_list(&entries, "The audit log is empty.", |entry| {
            let summary = entry.payload.as_ref().map_or("(erased)", |payload| &payload.summary);
            let has_failed = entry.action.as_ref().is_some_and(|action| action.status == ActionStatus::Failed);
            let outcome = if has_failed { " (not done)" } else { "" };
            format!("{}  {:11}  {summary}{outcome}", entry.time.format("%Y-%m-%d %H:%M:%S"), name(entry.kind))
        })
    }
}

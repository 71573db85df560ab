//! Tool calls as the store and the audit log know them: running one, taking one back, and those that a crash cut off.

mod page;
mod undo;

use std::sync::Arc;

use ember_guard::gate::Asker;
use ember_guard::{Approved, Audit};
use ember_protocol::{ActionId, ActionStatus, AuditKind, Effect, Error, Outcome, Result, Topic};
use ember_state::actions::ActionRecord;
use ember_tools::{Context, Tool};

use crate::core::Core;
pub(crate) use page::{PageCall, for_page, through_gate};
pub(crate) use undo::{undo, undo_last, undo_run};

/// How Activity begins what was done for a caller.
pub(crate) const FOR_A_PROGRAM: &str = "For another program: ";

/// Runs a call whose intent is stored. It has a task of its own, so that Stop never cuts an action in half.
pub(crate) async fn execute(
    core: &Arc<Core>,
    id: ActionId,
    tool: Arc<dyn Tool>,
    call: Approved,
    cx: Context,
) -> Result<Outcome> {
    let core = core.clone();
    let task = core.tasks.clone().spawn(async move {
        let store = &core.state.store;
        let on_behalf = if call.asker() == Asker::User { "" } else { FOR_A_PROGRAM };
        let running = tokio::spawn(async move { tool.run(call, &cx).await });
        let (status, result) = match running.await {
            Ok(Ok(outcome)) => (ActionStatus::Done, Ok(outcome)),
            Ok(Err(error)) => (ActionStatus::Failed, Err(error)),
            Err(_) => (ActionStatus::Unknown, Err(Error::failed("The tool crashed, and I don't know how far it got."))),
        };
        let outcome = result.clone().unwrap_or_else(|error| Outcome { text: error.message, ..Outcome::default() });
        let stored = store.finish_action(&id, status, &outcome);
        let record = store.action(&id)?;
        let summary = &record.action.summary;
        let recorded = stored.and_then(|()| audit(&core, AuditKind::Action, &record, &format!("{on_behalf}{summary}")));
        if record.action.effect == Effect::Read {
            return recorded.and(result);
        }
        core.changed(Topic::Today);
        core.changed(Topic::Memory);
        let outcome = result?;
        // A bare failure would have the user do it a second time.
        recorded.map_err(|error| Error::failed(format!("This was done, but I couldn't log it: {summary}. {error}")))?;
        Ok(outcome)
    });
    task.await.map_err(|_| Error::failed("The action crashed."))?
}

/// Marks and logs the actions whose process died between their intent and their outcome.
pub(crate) fn mark_orphans(core: &Core) -> Result<()> {
    for id in core.state.store.mark_orphaned_actions()? {
        let record = core.state.store.action(&id)?;
        audit(core, AuditKind::Action, &record, &format!("Interrupted, outcome unknown: {}", record.action.summary))?;
    }
    Ok(())
}

/// Writes an entry about an action to the audit log.
pub(crate) fn audit(core: &Core, kind: AuditKind, record: &ActionRecord, summary: &str) -> Result<()> {
    let action = &record.action;
    let detail = format!("{} {}", action.tool, action.arguments);
    let entry = Audit { kind, run: action.run.as_ref(), action: Some(&action.id), summary, detail: &detail };
    ember_guard::audit(&core.state.store, entry)?;
    core.changed(Topic::Activity);
    Ok(())
}

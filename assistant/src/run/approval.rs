//! A run's actions that wait for the user's answer.

use std::sync::Arc;

use ember_protocol::{ActionId, ActionStatus, AuditKind, Decision, Error, Result, Topic};

use super::drive;
use crate::actions;
use crate::core::Core;

/// Puts a waiting action to the user, if there is anyone to ask.
pub(super) async fn ask(core: Arc<Core>, id: ActionId) -> Result<()> {
    let _one_at_a_time = core.dialog.lock().await;
    let record = core.state.store.action(&id)?;
    if let Some(approval) = record.approval.filter(|_| record.action.status == ActionStatus::Waiting)
        && let Some(decision) = core.shell.ask(approval).await
        // It may have been answered elsewhere while the dialog was open.
        && core.state.store.action(&id)?.action.status == ActionStatus::Waiting
    {
        decide(&core, &id, decision)?;
    }
    Ok(())
}

/// Settles a waiting action and carries its run on.
pub(crate) fn decide(core: &Arc<Core>, id: &ActionId, decision: Decision) -> Result<()> {
    let status = if decision == Decision::Approve { ActionStatus::Approved } else { ActionStatus::Denied };
    let record = core.state.store.action(id)?;
    if !core.state.store.move_action(id, ActionStatus::Waiting, status)? {
        return Err(Error::conflict(format!("Action {id} is not waiting for approval.")));
    }
    actions::audit(
        core,
        AuditKind::Approval,
        &record,
        &format!("You {}: {}", decision.in_the_past(), record.action.summary),
    )?;
    core.changed(Topic::Today);
    record.action.run.iter().for_each(|run| drive(core, run));
    Ok(())
}

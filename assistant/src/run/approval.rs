//! A run's actions that wait for the user's answer.

use std::sync::Arc;

use ember_protocol::{ActionId, ActionStatus, AuditKind, Decision, Error, Result, Topic};
use ember_state::actions::ActionRecord;

use super::drive;
use crate::actions;
use crate::core::Core;

/// Puts waiting actions to the user in one dialog, if there is anyone to ask.
pub(super) async fn ask(core: Arc<Core>, ids: Vec<ActionId>) -> Result<()> {
    let _one_at_a_time = core.dialog.lock().await;
    let mut records: Vec<ActionRecord> = ids.iter().map(|id| core.state.store.action(id)).collect::<Result<_>>()?;
    records.retain(|record| record.action.status == ActionStatus::Waiting && record.approval.is_some());
    let asked: Vec<_> = records.iter().filter_map(|record| Some((record.approval.as_ref()?, &record.labels))).collect();
    if let Some(approval) = ember_guard::dialog::together(&asked)
        && let Some(decision) = core.shell.ask(approval).await
    {
        // Any that were answered elsewhere while the dialog was open keep that answer.
        let shown: Vec<ActionId> = records.into_iter().map(|record| record.action.id).collect();
        answer(&core, &shown, decision)?;
    }
    Ok(())
}

/// Settles waiting actions and carries their run on.
pub(crate) fn decide(core: &Arc<Core>, ids: &[ActionId], decision: Decision) -> Result<()> {
    if answer(core, ids, decision)? == 0 {
        let ids: Vec<&str> = ids.iter().map(ActionId::as_str).collect();
        return Err(Error::conflict(format!("Action {} is not waiting for approval.", ids.join(", "))));
    }
    Ok(())
}

/// Returns how many of the actions were still waiting.
fn answer(core: &Arc<Core>, ids: &[ActionId], decision: Decision) -> Result<usize> {
    let status = if decision == Decision::Approve { ActionStatus::Approved } else { ActionStatus::Denied };
    let answered = core.state.store.answer_actions(ids, status)?;
    for record in &answered {
        let summary = format!("You {}: {}", decision.in_the_past(), record.action.summary);
        actions::audit(core, AuditKind::Approval, record, &summary)?;
    }
    core.changed(Topic::Today);
    answered.iter().filter_map(|record| record.action.run.as_ref()).for_each(|run| drive(core, run));
    Ok(answered.len())
}

//! Taking back an action, or all that a run changed.

use ember_protocol::{Action, ActionId, ActionStatus, AuditKind, Error, Result, RunId, Topic};

use super::audit;
use crate::core::Core;
use crate::snapshot;

/// Takes back an action, and returns the tool's confirmation.
pub(crate) async fn undo(core: &Core, id: &ActionId) -> Result<String> {
    let store = &core.state.store;
    let record = store.action(id)?;
    let action = &record.action;
    let how = record.outcome.as_ref().and_then(|outcome| outcome.undo.as_ref()).filter(|_| action.can_undo);
    let how = how.ok_or_else(|| Error::refused(format!("This can't be undone: {}.", action.summary)))?;
    let tool = core.tools.get(&action.tool).await?;
    if !store.move_action(&action.id, ActionStatus::Done, ActionStatus::Undone)? {
        return Err(Error::conflict("That has already been undone."));
    }
    let undone = tool.undo(how, &core.tool_context(action.run.as_ref())).await;
    match &undone {
        Ok(_) => audit(core, AuditKind::Action, &record, &format!("Undid: {}", action.summary))?,
        Err(_) => drop(store.move_action(&action.id, ActionStatus::Undone, ActionStatus::Done)?),
    }
    core.changed(Topic::Today);
    core.changed(Topic::Memory);
    if let Some(run) = &action.run {
        snapshot::announce(core, run)?;
    }
    undone
}

/// Takes back the last change, and the rest of its proposal if it came of one.
pub(crate) async fn undo_last(core: &Core) -> Result<String> {
    let store = &core.state.store;
    let last = store.last_change()?.ok_or_else(nothing_to_undo)?.action;
    match &last.run {
        Some(run) if last.step.is_some() && store.run(run)?.head.accepts_proposal => undo_run(core, run).await,
        _ => undo(core, &last.id).await,
    }
}

/// Takes back a run's changes, the last first. One that can't be undone doesn't keep the others from it.
pub(crate) async fn undo_run(core: &Core, run: &RunId) -> Result<String> {
    let actions = core.state.store.actions(run)?.into_iter().map(|record| record.action);
    let mut changes: Vec<Action> = actions.filter(Action::has_changed_something).collect();
    // What waited for approval ran later than it was stored.
    changes.sort_by_key(|action| action.time);
    match &changes[..] {
        [] => return Err(nothing_to_undo()),
        [only] => return undo(core, &only.id).await,
        _ => {}
    }
    let (mut undone, mut left) = (Vec::new(), Vec::new());
    for action in changes.iter().rev() {
        match undo(core, &action.id).await {
            Ok(confirmation) => undone.push(confirmation),
            Err(error) if action.can_undo => left.push(format!("Not undone: {}. {error}", action.summary)),
            Err(error) => left.push(error.message),
        }
    }
    if left.is_empty() {
        return Ok(undone.join("\n\n"));
    }
    Err(Error::conflict(format!("I took back {} of {} changes.\n{}", undone.len(), changes.len(), left.join("\n"))))
}

fn nothing_to_undo() -> Error {
    Error::not_found("There is nothing to undo.")
}

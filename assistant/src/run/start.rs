//! How a run begins: its plan is validated, priced and stored.

use std::sync::Arc;

use ember_protocol::{Mode, Result, RunId, Strategy, WorkSpec};
use ember_state::runs::RunHead;

use super::drive;
use super::intake::{offers, validate};
use crate::core::Core;
use crate::plan::ValidPlan;
use crate::{agents, snapshot};

/// Validates a plan that the user wrote, and gives each step its agent.
pub(crate) async fn staff(core: &Core, specs: Vec<WorkSpec>) -> Result<ValidPlan> {
    let mut specs = validate(core, specs).await?.into_specs();
    agents::assign(&agents::Roster::load(&core.state.home), &mut specs)?;
    validate(core, specs).await
}

/// Starts a plan that the user wrote.
pub(crate) async fn start_plan(core: &Arc<Core>, specs: Vec<WorkSpec>, mode: Option<Mode>) -> Result<RunId> {
    let request = specs.iter().map(|spec| spec.description.as_str()).collect::<Vec<_>>().join("\n");
    let plan = staff(core, specs).await?;
    let shape = plan.shape();
    let strategy = match shape.waves.as_slice() {
        waves if waves.iter().all(|wave| wave.len() == 1) => Strategy::Single,
        [_] => Strategy::Parallel,
        [_, last] if last.len() == 1 => Strategy::Parallel,
        _ => Strategy::Hybrid,
    };
    let mode = mode.unwrap_or(core.state.settings.get().mode);
    let head = RunHead {
        id: RunId::random(),
        conversation: None,
        request,
        attachments: Vec::new(),
        strategy,
        mode,
        accepts_proposal: false,
    };
    start(core, &head, plan).await?;
    Ok(head.id)
}

/// Stores a run's first steps, with the modes to choose from if it is costly, and drives it.
pub(crate) async fn start(core: &Arc<Core>, head: &RunHead, plan: ValidPlan) -> Result<()> {
    let steps = plan.into_steps();
    core.state.store.plan_run(head, &steps, &offers(core, head, &steps).await?)?;
    snapshot::announce(core, &head.id)?;
    drive(core, &head.id);
    Ok(())
}

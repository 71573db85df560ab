//! How a run begins: its plan is validated, priced and stored.

use std::path::PathBuf;
use std::sync::Arc;

use ember_protocol::{Form, Mode, Result, RunId, Strategy, Task, WorkSpec};
use ember_state::runs::RunHead;

use super::drive;
use crate::core::Core;
use crate::plan::ValidPlan;
use crate::{agents, blocking, snapshot};

/// Validates a plan against the tools that exist.
pub(crate) async fn validate(core: &Core, specs: Vec<WorkSpec>) -> Result<ValidPlan> {
    let wanted: Vec<String> = specs.iter().flat_map(|spec| spec.constraints.tools_allowed.clone()).collect();
    let tools = core.tools.names(&wanted).await;
    ValidPlan::new(specs, &tools)
}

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
    let head = RunHead { id: RunId::random(), conversation: None, request, attachments: Vec::new(), strategy, mode };
    start(core, &head, plan).await?;
    Ok(head.id)
}

/// Stores a run's first steps, with the modes to choose from if it is costly, and drives it.
pub(crate) async fn start(core: &Arc<Core>, head: &RunHead, plan: ValidPlan) -> Result<()> {
    let steps = plan.into_steps();
    let reads_whole = steps.iter().any(|step| step.spec.task == Task::Plan { form: Form::Reading });
    let may_cost = reads_whole && core.state.settings.get().cloud.allow_private;
    let attached_bytes = if may_cost { text_bytes(head.attachments.clone()).await? } else { 0 };
    let offers = core.placer.offers(head.mode, head.strategy, &head.request, attached_bytes)?;
    core.state.store.plan_run(head, &steps, &offers)?;
    snapshot::announce(core, &head.id)?;
    drive(core, &head.id);
    Ok(())
}

/// The length of the files' text, of which their size says little. The readers report one that can't be read.
async fn text_bytes(files: Vec<PathBuf>) -> Result<usize> {
    let length = |file: &PathBuf| ember_tools::documents::read(file).map_or(0, |document| document.text().len());
    blocking(move || Ok(files.iter().map(length).sum())).await
}

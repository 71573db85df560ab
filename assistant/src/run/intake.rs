//! What every plan goes through before it is stored: it is validated and priced.

use std::path::PathBuf;

use ember_protocol::{Offer, Report, Result, Task, WorkSpec};
use ember_state::runs::RunHead;
use ember_state::steps::{Claim, PlannedStep};

use crate::core::Core;
use crate::job::Replacement;
use crate::plan::ValidPlan;
use crate::{blocking, snapshot};

/// Validates a plan against the tools that exist.
pub(crate) async fn validate(core: &Core, specs: Vec<WorkSpec>) -> Result<ValidPlan> {
    let wanted: Vec<String> = specs.iter().flat_map(|spec| spec.constraints.tools_allowed.clone()).collect();
    let tools = core.tools.names(&wanted).await;
    ValidPlan::new(specs, &tools)
}

/// The modes to choose from, if the run is costly. What a message costs is known only once it is read.
pub(super) async fn offers(core: &Core, head: &RunHead, steps: &[PlannedStep]) -> Result<Vec<Offer>> {
    if steps.iter().any(|step| step.spec.task == Task::Understand) {
        return Ok(Vec::new());
    }
    let reads_whole = steps.iter().any(|step| matches!(step.spec.task, Task::Plan { .. }));
    let may_cost = reads_whole && core.state.settings.get().cloud.allow_private;
    let attached_bytes = if may_cost { text_bytes(head.attachments.clone()).await? } else { 0 };
    core.placer.offers(head.mode, head.strategy, &head.request, attached_bytes)
}

/// Puts what a message needs in the place of the step that read it. The first step owns up to the reading.
pub(super) async fn replace(core: &Core, claim: &Claim, reading: Report, replacement: Replacement) -> Result<()> {
    let Replacement { head, steps, labels } = replacement;
    let mut reports: Vec<_> = steps.iter().map(|step| (step.id.clone(), Report::default())).collect();
    for ((_, report), step) in reports.iter_mut().zip(&steps) {
        if matches!(step.task, Task::Say { .. } | Task::Ask { .. }) {
            report.labels = labels.clone();
        }
    }
    if let Some((_, first)) = reports.first_mut() {
        (first.placements, first.caveats, first.sources) = (reading.placements, reading.caveats, reading.sources);
    }
    let steps = validate(core, steps).await?.into_steps();
    if core.state.store.replace_plan(claim, &head, &steps, &reports, &offers(core, &head, &steps).await?)? {
        snapshot::announce(core, &head.id)?;
    }
    Ok(())
}

/// The length of the files' text, of which their size says little. The readers report one that can't be read.
async fn text_bytes(files: Vec<PathBuf>) -> Result<usize> {
    let length = |file: &PathBuf| ember_tools::documents::read(file).map_or(0, |document| document.text().len());
    blocking(move || Ok(files.iter().map(length).sum())).await
}

//! A run as the shells see it, put together from the store.

use ember_protocol::{Event, Placement, Result, Run, RunId, Source, Step, Timestamp};
use ember_state::runs::RunRecord;

use crate::core::Core;
use crate::distinct::distinct;
use crate::plan::ValidPlan;

/// One run as it stands.
pub(crate) fn run(core: &Core, id: &RunId) -> Result<Run> {
    let store = &core.state.store;
    let (record, steps) = (store.run(id)?, store.steps(id)?);
    let reports = || steps.iter().map(|step| &step.report);
    let sources: Vec<Source> = distinct(reports().flat_map(|report| &report.sources));
    let placements: Vec<Placement> = distinct(reports().flat_map(|report| &report.placements));
    let memories = store.fact_texts(&distinct(reports().flat_map(|report| &report.memories)))?;
    let plan = ValidPlan::link(steps.iter().map(|step| step.spec.clone()).collect());
    Ok(Run {
        actions: store.actions(id)?.into_iter().map(|record| record.action).collect(),
        cost_usd: store.run_cost(id)?,
        shape: plan.map(|plan| plan.shape()).unwrap_or_default(),
        coordination_share: coordination_share(&record, &steps, core.state.clock.now().fixed_offset()),
        seconds_left: seconds_left(core, &record)?,
        id: record.head.id,
        status: record.status,
        strategy: record.head.strategy,
        reply: record.reply,
        caveats: record.caveats,
        conversation: record.head.conversation,
        request: record.head.request,
        accepts_proposal: record.head.accepts_proposal,
        mode: record.head.mode,
        started: record.started,
        finished: record.finished,
        error: record.error,
        offers: record.offers,
        steps,
        sources,
        memories,
        placements,
    })
}

/// Sends a run's present state to the shell, and returns it.
pub(crate) fn announce(core: &Core, id: &RunId) -> Result<Run> {
    let run = run(core, id)?;
    core.emit(Event::Run { run: Box::new(run.clone()) });
    Ok(run)
}

/// The estimate of the longest open path, scaled by how the estimates have held so far.
pub(crate) fn seconds_left(core: &Core, record: &RunRecord) -> Result<Option<u32>> {
    let (whole, Some(open)) = core.state.store.path_seconds(&record.head.id)? else { return Ok(None) };
    let elapsed = (core.state.clock.now().fixed_offset() - record.started).as_seconds_f64();
    let pace = if whole > open { (elapsed / (whole - open)).clamp(0.5, 10.0) } else { 1.0 };
    Ok(Some((open * pace).ceil() as u32))
}

/// The share of a run's time in which none of its working steps ran.
fn coordination_share(record: &RunRecord, steps: &[Step], now: Timestamp) -> f64 {
    let end = record.finished.unwrap_or(now);
    let working = steps.iter().filter(|step| !step.spec.task.is_planning());
    let mut spans: Vec<_> = working.filter_map(|step| Some((step.started?, step.finished.unwrap_or(end)))).collect();
    spans.sort();
    let (mut worked, mut covered) = (0.0, record.started);
    for (start, finish) in spans {
        worked += (finish - start.max(covered)).as_seconds_f64().max(0.0);
        covered = covered.max(finish);
    }
    let whole = (end - record.started).as_seconds_f64();
    if whole > 0.0 { (1.0 - worked / whole).clamp(0.0, 1.0) } else { 0.0 }
}

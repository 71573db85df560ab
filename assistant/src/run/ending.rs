//! How a run ends: its reply, its caveats, and who hears of it.

use std::sync::Arc;
use std::time::Duration;

use ember_mind::Observation;
use ember_protocol::{
    About, Error, ErrorCode, Event, Labels, Notification, Result, Run, RunId, RunStatus, Step, StepStatus, Task,
    ToolName, Topic,
};
use ember_state::runs::Ending;
use ember_tools::documents::Search;

use super::written;
use crate::core::Core;
use crate::{blocking, claims, damaged_copies, excerpt, plan, snapshot};

/// A run that took this long may have lost the user's attention.
const LONG_SECONDS: i64 = 20;

const TRY_AGAIN: Duration = Duration::from_secs(1);

/// Why a run ends.
#[derive(Clone)]
pub(super) enum Cause {
    AllSettled,
    Stopped,
    Failed(Error),
}

/// Like [`finish`]. An end that can't be stored now is stored once the disk has room, so the run doesn't hang.
pub(super) async fn finish_when_possible(core: &Arc<Core>, id: &RunId, cause: Cause) -> Result<()> {
    let finished = finish(core, id, cause.clone()).await;
    let may_pass = |error: &Error| matches!(error.code, ErrorCode::Failed | ErrorCode::Conflict);
    if finished.as_ref().is_err_and(may_pass) {
        let (core, id) = (core.clone(), id.clone());
        tokio::spawn(async move {
            while core.closing.run_until_cancelled(tokio::time::sleep(TRY_AGAIN)).await.is_some()
                && finish(&core, &id, cause.clone()).await.as_ref().is_err_and(may_pass)
            {}
        });
    }
    finished
}

pub(super) async fn finish(core: &Core, id: &RunId, cause: Cause) -> Result<()> {
    let store = &core.state.store;
    let record = store.run(id)?;
    if record.finished.is_some() {
        return Ok(());
    }
    let (steps, sink_ids) = (store.steps(id)?, store.sinks(id, u32::MAX)?);
    let actions = store.actions(id)?;
    let sinks: Vec<&Step> = match steps.iter().find(|step| answers_in_place_of_a_look_up(step)) {
        Some(search) => vec![search],
        None => steps.iter().filter(|step| sink_ids.contains(&step.id)).collect(),
    };
    let mut ending = compose(&steps, &sinks, cause);
    ending.written = written::of(&record.head, &steps, &sinks);

    let changed = actions.iter().any(|record| record.action.has_changed_something());
    let by_model = |step: &&&Step| {
        !step.report.placements.is_empty()
            && !step.spec.task.is_reply()
            && !matches!(step.spec.task, Task::Say { .. } | Task::Ask { .. } | Task::Undo { .. } | Task::Recall { .. })
    };
    if !changed && sinks.iter().filter(by_model).filter_map(|step| step.result.as_deref()).any(claims::of_a_change) {
        let language = ember_language::detect(&record.head.request).unwrap_or_default();
        ending.caveats.push(claims::nothing_done(language));
    }

    let message = store.finish_run(id, &ending)?;
    if let Some(message) = &message {
        core.emit(Event::Message { message: Box::new(message.clone()) });
        core.changed(Topic::Conversations);
    }
    let run = snapshot::announce(core, id)?;
    tracing::info!(run = %id, status = ?run.status, steps = run.steps.len(), "a run ended");
    notify(core, &run);
    tell_mind(core, &run).await?;
    if run.actions.iter().any(|action| action.tool == ToolName::MemoryForget.as_str()) {
        damaged_copies::offer_to_delete(core).await;
    }
    Ok(())
}

/// Where a document answers, that the calendar has no such thing is beside the point.
fn answers_in_place_of_a_look_up(step: &Step) -> bool {
    let Task::Call { call, .. } = &step.spec.task else { return false };
    let search = ember_tools::arguments::<Search>(&call.arguments);
    !step.report.sources.is_empty() && search.is_ok_and(|search| search.is_second_try)
}

fn compose(steps: &[Step], sinks: &[&Step], cause: Cause) -> Ending {
    let mut parts: Vec<String> = sinks.iter().filter_map(|step| step.result.clone()).collect();
    let mut labels = Labels::default();
    let mut caveats: Vec<String> = Vec::new();
    for step in steps {
        labels.join(&step.report.labels);
        let new: Vec<String> = step.report.caveats.iter().filter(|c| !caveats.contains(c)).cloned().collect();
        caveats.extend(new);
    }
    let first_error = steps.iter().find_map(|step| step.error.clone());
    let (status, error) = match cause {
        Cause::Stopped => (RunStatus::Stopped, None),
        Cause::Failed(error) => (RunStatus::Failed, Some(error.message)),
        Cause::AllSettled if parts.is_empty() && first_error.is_some() => (RunStatus::Failed, first_error),
        Cause::AllSettled => (RunStatus::Completed, None),
    };
    if parts.is_empty() && steps.len() > 1 {
        // The step that would have joined the parts never did, and they are still worth having.
        let finished = steps.iter().filter(|step| step.status == StepStatus::Completed && plan::is_part(step));
        parts.extend(
            finished.filter_map(|step| Some(format!("**{}**\n\n{}", plan::title(&step.spec), step.result.as_ref()?))),
        );
    }
    if status == RunStatus::Completed {
        for step in steps {
            let title = plan::title(&step.spec);
            let missing = match (step.status, &step.error) {
                (StepStatus::Failed, Some(error)) => format!("I couldn't finish \"{title}\". {error}"),
                (StepStatus::Skipped, _) => format!("\"{title}\" was skipped."),
                _ => continue,
            };
            // A step that reads a failed one says what is missing in its own words.
            if sinks.iter().any(|sink| sink.id == step.id) { parts.push(missing) } else { caveats.push(missing) }
        }
    }
    Ending { status, reply: parts.join("\n\n"), labels, written: None, caveats, error }
}

/// Tells the desktop that a run waits, or that a long one has ended.
pub(super) fn notify(core: &Core, run: &Run) {
    let is_long = run.finished.is_some_and(|finished| (finished - run.started).num_seconds() >= LONG_SECONDS);
    let title = match run.status {
        RunStatus::Waiting => "Ember is waiting for you",
        _ if is_long && core.state.store.request_labels(&run.id).is_ok_and(|labels| labels.is_a_programs()) => return,
        RunStatus::Completed if is_long => "Ember has finished",
        RunStatus::Failed if is_long => "Ember couldn't finish",
        _ => return,
    };
    let body = excerpt::shorten(&ember_state::secrets::conceal(&run.request), 120);
    core.shell.notify(Notification { title: title.into(), body, about: About::Run(run.conversation.clone()) });
}

/// Tells the background agents that the user cut a reply short.
async fn tell_mind(core: &Core, run: &Run) -> Result<()> {
    let is_private = |id| core.state.store.conversation(id).is_ok_and(|conversation| conversation.private);
    if run.status != RunStatus::Stopped || run.conversation.as_ref().is_some_and(is_private) {
        return Ok(());
    }
    let (mind, words) = (core.mind.clone(), run.reply.split_whitespace().count());
    blocking(move || {
        mind.observe(Observation::Stopped { words });
        Ok(())
    })
    .await
}

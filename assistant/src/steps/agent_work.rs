//! A step that an agent performs with a model.

use ember_protocol::{Effect, Error, ErrorCode, Result, Task};

use super::assignment::{self, Assignment};
use super::team::{answer, choice, compare, first_draft, inbox, outline, parts, planner, supervise};
use super::{attachments, review, write};
use crate::agents::{self, Role};
use crate::job::{Job, Performed};

/// Performs a step as its agent. If that fails in a way that may pass, the coordinator gives it one more go.
pub(super) async fn perform(job: &Job) -> Result<Performed> {
    let roster = job.roster();
    let agent = agents::assignee(&roster, &job.spec)?;
    let failure = match attempt(&Assignment::new(job, &roster, agent.clone())).await {
        Err(failure) if may_pass(job, &failure)? => failure,
        performed => return performed,
    };

    let tools = &job.spec.constraints.tools_allowed;
    // Another agent must not widen what the step could reach.
    let stand_in = agents::candidates(&roster, &job.spec).into_iter().find(|other| {
        other.name != agent.name && tools.iter().all(|tool| other.has_tool(tool) == agent.has_tool(tool))
    });
    let next = stand_in.unwrap_or_else(|| agent.clone());
    let reason = format!("{} failed: {failure}", agent.name);
    assignment::record_handoff(job, &"coordinator".into(), &next.name, &reason)?;
    attempt(&Assignment::new(job, &roster, next)).await
}

/// Only drafts are tried again, never actions.
fn may_pass(job: &Job, failure: &Error) -> Result<bool> {
    let has_acted = job.past_actions()?.iter().any(|record| record.action.effect != Effect::Read);
    Ok(failure.code == ErrorCode::Failed && !has_acted && !job.cancel.is_cancelled())
}

async fn attempt(assignment: &Assignment<'_>) -> Result<Performed> {
    let job = assignment.job;
    job.report(|report| report.agent = Some(assignment.agent().name.clone()));
    let performed = match &job.spec.task {
        Task::Plan { form } => planner::plan(assignment, *form).await?,
        Task::Outline => outline::outline(assignment).await?,
        Task::FirstDraft { number } => Performed::done(first_draft::write(assignment, *number).await?),
        Task::Choose => choice::choose(assignment).await?,
        Task::Part { topic: heading } | Task::Section { heading } => parts::part(assignment, heading).await?,
        Task::Check => Performed::done(supervise::supervise(job).await?),
        Task::Item { name, points, .. } => compare::item(assignment, name, points).await?,
        Task::Shortlist => Performed::done(compare::judge(assignment, &job.inputs.iter().collect::<Vec<_>>()).await?),
        Task::Read { file, start, end } => Performed::done(attachments::read(assignment, file, *start..*end).await?),
        Task::Merge { .. } => Performed::done(attachments::merge(assignment).await?),
        Task::Thread { index } => Performed::done(inbox::read(job, *index).await?),
        Task::Review => Performed::done(review::criticize(assignment).await?),
        Task::Answer { form } => Performed::done(answer::answer(assignment, *form).await?),
        _ => write::perform(assignment).await?,
    };
    match performed {
        Performed::Done { text, mut added } if !added.is_empty() => {
            assignment.require(Role::Coordinator, "assign work")?;
            agents::assign(assignment.roster, &mut added)?;
            Ok(Performed::Done { text, added })
        }
        performed => Ok(performed),
    }
}

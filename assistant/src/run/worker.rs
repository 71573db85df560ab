//! A worker: it takes one assignment, performs the step, and writes the result back under its claim.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use ember_guard::{Audit, credentials};
use ember_protocol::{AuditKind, Error, ErrorCode, Event, Result, StepStatus, WorkSpec};
use ember_state::steps::{Claim, Settlement};
use futures::FutureExt;

use super::bus::{Bus, Mailbox, Message, Topic};
use super::intake;
use crate::core::Core;
use crate::job::{Job, Performed};
use crate::plan::{self, ValidPlan};
use crate::{snapshot, steps};

const DEFAULT_TIMEOUT_SECONDS: u32 = 900;
/// How long a cancelled step has to settle its accounts before it is dropped.
const GRACE: Duration = Duration::from_secs(1);

pub(super) async fn work(core: Arc<Core>, bus: Bus, mut mailbox: Mailbox) -> Result<()> {
    let Some(Message::Assign(claim)) = mailbox.receive().await else { return Ok(()) };
    let Some(step) = core.state.store.start_step(&claim)? else { return Ok(()) };
    let job = Job::new(core.clone(), claim.clone(), step)?;
    if !job.spec.task.is_reply() && !job.spec.task.is_errand() {
        let (summary, run) = (&format!("Started an agent: {}", plan::title(&job.spec)), Some(&claim.run));
        let entry = Audit { kind: AuditKind::AgentStart, run, action: None, summary, detail: "" };
        ember_guard::audit(&core.state.store, entry)?;
    }
    let announce = bus.publish(Topic::Progress, Message::Progress(claim.clone()));
    let (_, performed) = tokio::join!(announce, supervise(&job, mailbox));
    settle(&core, &job, &claim, performed).await?;
    bus.publish(Topic::Progress, Message::Progress(claim)).await;
    Ok(())
}

/// Performs the step until it ends, is cancelled or runs out of time.
async fn supervise(job: &Job, mut mailbox: Mailbox) -> Result<Performed> {
    let seconds = job.spec.constraints.timeout_seconds.unwrap_or(DEFAULT_TIMEOUT_SECONDS);
    let mut performing = std::pin::pin!(AssertUnwindSafe(steps::perform(job)).catch_unwind());
    let interruption = tokio::select! {
        performed = &mut performing => {
            return performed.unwrap_or_else(|_| Err(Error::failed("The step crashed. The log has the place.")));
        }
        () = called_off(&mut mailbox, &job.claim) => Error::stopped(),
        () = job.stopwatch.reaches(Duration::from_secs(seconds.into())) => {
            Error::failed(format!("It timed out after {seconds} seconds."))
        }
    };
    drop(mailbox);
    job.cancel.cancel();
    loop {
        match tokio::time::timeout(GRACE, &mut performing).await {
            // An action that has happened is reported, however late.
            Ok(Ok(Ok(done @ Performed::Done { .. }))) if job.has_changed_something()? => return Ok(done),
            Err(_) if job.is_changing_something()? => job.progress("Finishing what is already under way"),
            _ => return Err(interruption),
        }
    }
}

/// Waits until the run ends, the claim is revoked, or another worker has taken over the step's address.
async fn called_off(mailbox: &mut Mailbox, claim: &Claim) {
    while matches!(mailbox.receive().await, Some(Message::Revoke(void)) if void != *claim) {}
}

async fn settle(core: &Core, job: &Job, claim: &Claim, performed: Result<Performed>) -> Result<()> {
    let store = &core.state.store;
    let (report, attempts) = job.account();
    // What a model writes is scanned as it comes. The user's own things are shown to her as they are.
    let shows_her_own = job.spec.task.is_errand() && (report.labels.private || !report.labels.is_untrusted());
    let scanned = |text: String| if shows_her_own { text } else { credentials::redact(&text).into_owned() };
    let settlement = |status, result: Option<String>, error: Option<Error>| Settlement {
        status,
        result: result.filter(|text| !text.is_empty()).map(scanned),
        error: error.map(|error| credentials::redact(&error.message).into_owned()),
        report: report.clone(),
        attempts,
    };
    let settlement = match performed {
        Ok(Performed::Done { text, added }) if added.is_empty() => settlement(StepStatus::Completed, Some(text), None),
        Ok(Performed::Done { text, added }) => {
            match expand(core, job, claim, &settlement(StepStatus::Completed, Some(text), None), added) {
                Ok(()) => return Ok(()),
                Err(error) => settlement(StepStatus::Failed, None, Some(error)),
            }
        }
        Ok(Performed::Planned(replacement)) => match intake::replace(core, claim, report.clone(), *replacement).await {
            Ok(()) => return Ok(()),
            Err(error) => settlement(StepStatus::Failed, None, Some(error)),
        },
        Ok(Performed::Waiting) => settlement(StepStatus::Waiting, None, None),
        Ok(Performed::Denied { text }) => settlement(StepStatus::Denied, Some(text), None),
        Err(error) if error.code == ErrorCode::Stopped => settlement(StepStatus::Stopped, Some(job.shown()), None),
        Err(error) => {
            tracing::warn!(run = %claim.run, code = ?error.code, "a step failed");
            settlement(StepStatus::Failed, None, Some(error))
        }
    };
    store.settle_step(claim, &settlement).map(drop)
}

fn expand(core: &Core, job: &Job, claim: &Claim, settlement: &Settlement, added: Vec<WorkSpec>) -> Result<()> {
    let grow = |specs| ValidPlan::expanded(specs, &claim.step, added).map(ValidPlan::into_steps);
    if core.state.store.settle_and_expand(claim, settlement, grow)? {
        job.restart_text();
        core.emit(Event::Run { run: Box::new(snapshot::run(core, &claim.run)?) });
    }
    Ok(())
}

//! What becomes of a part that the supervisor turned down.

use ember_language::wording;
use ember_protocol::{Brief, Check, Error, Result, Step, Task, Verdict};
use futures::future::join_all;

use super::briefing::Briefing;
use super::parts::{self, Part, heading};
use super::sentences;
use super::supervise::{self, Written};
use crate::plan::shapes::WHOLE;
use crate::steps::assignment::Assignment;

/// Has each part that the supervisor turned down written once more, and says what fails even then.
pub(super) async fn mend(assignment: &Assignment<'_>, brief: &Brief, parts: &mut [Part<'_>]) -> Result<Vec<String>> {
    let job = assignment.job;
    let checks =
        job.inputs.iter().filter(|input| input.spec.task == Task::Check).flat_map(|input| &input.report.checks);
    let is_of = |check: &Check, step: &Step| check.verdict == Verdict::Failed && check.step.as_ref() == Some(&step.id);
    let turned_down = parts.iter_mut().filter_map(|(step, text)| {
        let failed: Vec<Check> = checks.clone().filter(|check| is_of(check, step)).cloned().collect();
        (!failed.is_empty()).then_some((*step, text, failed))
    });
    let redo = async |(step, text, mut failed): (&Step, &mut String, Vec<Check>)| {
        let heading = heading(step);
        job.progress(format!("Redoing {heading}"));
        let writer = crate::agents::assignee(assignment.roster, &step.spec)?;
        let fault =
            |check: &Check| format!("It broke “{}”. {}", check.criterion, check.detail.as_deref().unwrap_or_default());
        let fault = failed.iter().map(fault).collect::<Vec<_>>().join(" ");
        let suspects = brief.conditions.iter().flat_map(|condition| &condition.suspects);
        let barred = suspects
            .filter(|thing| fault.contains(&format!("“{thing}”")))
            .flat_map(|thing| supervise::barred(thing))
            .collect();
        let again = parts::redo(job, &Briefing::new(job, &writer.prompt).await?, &heading, &fault, barred).await;
        // A part that can't be redone is still worth having.
        if let Some(again) = again.ok().filter(|again| !again.is_empty()) {
            let mut still =
                supervise::checks(job, brief, &[Written { step: &step.id, heading: &heading, text: &again }]).await?;
            still.retain(|check| is_of(check, step));
            if still.len() <= failed.len() {
                (*text, failed) = (again, still);
            }
        }
        let quoted = |text: &str| wording::quoted(brief.language, text);
        let said = failed.iter().map(|check| {
            sentences::may_not_keep(
                brief.language,
                quoted(if heading == WHOLE { &brief.title } else { &heading }),
                quoted(&check.criterion),
            )
        });
        let mut said: Vec<String> = said.collect();
        said.dedup();
        Ok::<_, Error>(said)
    };
    let redoing: Vec<_> = turned_down.map(redo).collect();
    Ok(join_all(redoing).await.into_iter().collect::<Result<Vec<_>>>()?.concat())
}

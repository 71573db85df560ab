//! What becomes of a part that the supervisor turned down.

use ember_language::wording;
use ember_protocol::{Brief, Check, Condition, Result, Step, Task, Verdict};
use futures::future::join_all;

use super::briefing::Briefing;
use super::parts::{self, Part, heading};
use super::sentences;
use super::supervise::{self, Written};
use crate::distinct::add_new;
use crate::plan::shapes::WHOLE;
use crate::steps::assignment::Assignment;

/// Mends each part that the supervisor turned down, and says what fails even then.
pub(super) async fn mend(assignment: &Assignment<'_>, brief: &Brief, parts: &mut [Part<'_>]) -> Result<Vec<String>> {
    let inputs = &assignment.job.inputs;
    let checks = inputs.iter().filter(|input| input.spec.task == Task::Check).flat_map(|input| &input.report.checks);
    let turned_down = parts.iter_mut().filter_map(|(step, text)| {
        let failed: Vec<Check> = checks.clone().filter(|check| is_of(check, step)).cloned().collect();
        (!failed.is_empty()).then(|| mend_part(assignment, brief, step, text, failed))
    });
    Ok(join_all(Vec::from_iter(turned_down)).await.into_iter().collect::<Result<Vec<_>>>()?.concat())
}

/// A part that breaks a condition is written once more. One that only lacks something keeps all that it has.
async fn mend_part(
    assignment: &Assignment<'_>,
    brief: &Brief,
    step: &Step,
    text: &mut String,
    mut failed: Vec<Check>,
) -> Result<Vec<String>> {
    let (job, heading) = (assignment.job, heading(step));
    job.progress(format!("Redoing {heading}"));
    let briefing = Briefing::new(job, &crate::agents::assignee(assignment.roster, &step.spec)?.prompt).await?;
    let broken: Vec<&Check> = failed.iter().filter(|check| lacking(brief, check).is_none()).collect();
    if !broken.is_empty() {
        let fault =
            |check: &&Check| format!("It broke “{}”. {}", check.criterion, check.detail.as_deref().unwrap_or_default());
        let fault = broken.iter().map(fault).collect::<Vec<_>>().join(" ");
        let barred = broken.iter().filter_map(|check| supervise::found_in(check)).flat_map(supervise::barred).collect();
        // A part that can't be redone is still worth having.
        if let Some(again) =
            parts::redo(job, &briefing, &heading, &fault, barred).await.ok().filter(|new| !new.is_empty())
        {
            let mut still =
                supervise::checks(job, brief, &[Written { step: &step.id, heading: &heading, text: &again }]).await?;
            still.retain(|check| is_of(check, step));
            if still.iter().filter(|check| lacking(brief, check).is_none()).count() < broken.len() {
                (*text, failed) = (again, still);
            }
        }
    }
    let mut said = Vec::new();
    for check in &failed {
        let added = match lacking(brief, check) {
            Some(condition) => parts::addition(job, &briefing, &heading, text, condition).await,
            None => None,
        };
        let quoted = |text: &str| wording::quoted(brief.language, text);
        let part = quoted(if heading == WHOLE { &brief.title } else { &heading });
        match added {
            Some(added) => *text = format!("{text}\n\n{added}").trim_end().into(),
            None => add_new(&mut said, sentences::may_not_keep(brief.language, part, quoted(&check.criterion))),
        }
    }
    Ok(said)
}

fn is_of(check: &Check, step: &Step) -> bool {
    check.verdict == Verdict::Failed && check.step.as_ref() == Some(&step.id)
}

/// The condition whose thing a check found missing.
fn lacking<'a>(brief: &'a Brief, check: &Check) -> Option<&'a Condition> {
    brief.conditions.iter().find(|condition| check.detail == Some(supervise::lacks(condition)))
}

//! Which part of a run's reply is a result.

use ember_protocol::{Form, Kept, Step, StepStatus, Strategy, Task};
use ember_state::results::Written;
use ember_state::runs::RunHead;

use crate::{excerpt, plan};

/// A written reply of more words than this is a result.
const LONG_WORDS: usize = 150;
const MOST_TITLE_CHARACTERS: usize = 80;

/// The text that a step says is a result. Otherwise it is what a team wrote, or any long text.
pub(super) fn of(head: &RunHead, steps: &[Step], sinks: &[&Step]) -> Option<Written> {
    let is_whole = |step: &&Step| step.status == StepStatus::Completed && step.report.question.is_none();
    let declared = |step: &Step| Some(Written { kept: step.report.kept.clone()?, text: step.result.clone()? });
    if let Some(written) = steps.iter().rev().filter(is_whole).find_map(declared) {
        return Some(written);
    }
    let spoken = sinks.iter().flat_map(|sink| without_report(sink, steps));
    let writing = spoken.filter(is_whole).filter(|step| plan::is_part(step) && !step.spec.task.is_errand());
    let text = writing.filter_map(|step| step.result.as_deref()).collect::<Vec<_>>().join("\n\n");
    let is_by_team = matches!(head.strategy, Strategy::Parallel | Strategy::Hybrid);
    let is_on_mail = steps.iter().any(|step| step.spec.task == Task::Plan { form: Form::Inbox });
    let is_result = !text.is_empty() && !is_on_mail && (is_by_team || text.split_whitespace().count() > LONG_WORDS);
    is_result.then(|| Written { kept: Kept::New { title: title(&text, &head.request) }, text })
}

/// The step itself, or if it only puts the words of others in order, those others.
fn without_report<'a>(step: &'a Step, steps: &'a [Step]) -> Vec<&'a Step> {
    if step.spec.task != (Task::Answer { form: Form::Actions }) {
        return vec![step];
    }
    steps.iter().filter(|other| step.spec.inputs().contains(&other.id)).collect()
}

/// The text's own title, if it opens with one. Otherwise it is named after the request.
fn title(text: &str, request: &str) -> String {
    let heading = text.lines().next().and_then(|line| line.strip_prefix("# ")).map(|line| line.replace(['*', '`'], ""));
    match heading.filter(|heading| !heading.trim().is_empty()) {
        Some(heading) => excerpt::shorten(&heading, MOST_TITLE_CHARACTERS),
        None => ember_mind::title(request),
    }
}

//! The steps of requests that tools carry out.

use std::path::PathBuf;

use ember_protocol::{Form, Said, Task, WorkKind, WorkSpec};

use super::route::writes;
use crate::pattern::pattern;
use crate::plan::shapes::{self, KEEP};
use crate::tools::family;

/// One call, which may fall to the tool that the same words could mean.
pub(super) fn one(tool: &str, request: &str, attachments: &[PathBuf]) -> WorkSpec {
    let mut step = act("act", tool, request, attachments);
    step.constraints.tools_allowed.extend(look_alike(tool).map(String::from));
    step
}

/// Actions run side by side, but those on the same thing in the order in which they were asked for.
pub(super) fn several(request: &str, actions: &[(String, String)], attachments: &[PathBuf]) -> Vec<WorkSpec> {
    let mut steps: Vec<WorkSpec> = Vec::new();
    for (index, (tool, text)) in actions.iter().enumerate() {
        let mut step = act(&format!("act-{}", index + 1), tool, text, attachments);
        let before = actions[..index].iter().rposition(|(earlier, _)| family(earlier) == family(tool));
        step.context.input_work_ids.extend(before.map(|before| steps[before].id.clone()));
        steps.push(step);
    }
    if steps.iter().any(|step| !step.inputs().is_empty()) {
        steps.push(shapes::answer(request, Form::Actions, &steps));
    }
    steps
}

/// A small model can't be trusted to weigh a condition. Ember looks it up, and leaves the decision to the user.
pub(super) fn undecided(request: &str, actions: &[(String, String)], attachments: &[PathBuf]) -> Vec<WorkSpec> {
    let (changes, reads): (Vec<_>, Vec<_>) = actions.iter().cloned().partition(|(tool, _)| writes(tool));
    let left: Vec<_> = changes.iter().map(|(_, words)| format!("“{}”", words.trim_end_matches(['.', '!']))).collect();
    let text = format!("The rest depends on that, so I've left it to you. To go ahead, say {}.", left.join(" and "));
    let read =
        |((tool, words), number): (&(String, String), u32)| act(&format!("act-{number}"), tool, words, attachments);
    let rest = WorkSpec { task: Task::Say { text }, ..shapes::reply(request) };
    reads.iter().zip(1..).map(read).chain([rest]).collect()
}

/// Whether a later action works with what an earlier one finds: "…and put a haircut there".
pub(super) fn are_linked(actions: &[(String, String)]) -> bool {
    let mut after_a_read = actions.iter().skip_while(|(tool, _)| writes(tool)).skip(1);
    after_a_read.any(|(_, words)| pattern!(r"(?i)\b(?:it|that|them|those|there|then)\b").is_match(words))
}

/// One step in which a capable model calls these tools, each in the light of what the last one returned.
pub(super) fn tool_loop(request: &str, tools: impl IntoIterator<Item = String>) -> WorkSpec {
    let mut step = shapes::step("act", "Working through it", request, Task::Write);
    step.kind = WorkKind::ToolExecution;
    tools.into_iter().for_each(|tool| crate::distinct::add_new(&mut step.constraints.tools_allowed, tool));
    step
}

/// Adds a step that saves or sends the result of `work`, and one that shows both.
pub(super) fn keeping(work: WorkSpec, tool: &str, words: &str) -> Vec<WorkSpec> {
    let mut keep = act(KEEP, tool, words, &[]);
    keep.title = Some(if tool == "mail.send" { "Sending it" } else { "Saving it" }.into());
    keep.context.input_work_ids.push(work.id.clone());
    let request = work.description.clone();
    let mut steps = vec![work, keep];
    steps.push(WorkSpec { id: "report".into(), ..shapes::answer(&request, Form::Actions, &steps) });
    steps
}

fn act(id: &str, tool: &str, text: &str, attachments: &[PathBuf]) -> WorkSpec {
    let said = Said { text: text.into(), answers: Vec::new(), attachments: attachments.to_vec() };
    let mut step = shapes::step(id, title(tool), text, Task::Act { tool: tool.into(), said });
    step.kind = WorkKind::ToolExecution;
    step.constraints.tools_allowed = vec![tool.into()];
    step
}

/// The tool that the same words may mean: "tick off the dentist" doesn't say whether that is a reminder or on a list.
fn look_alike(tool: &str) -> Option<&'static str> {
    let pairs = [
        ["reminders.done", "lists.done"],
        ["reminders.move", "calendar.move"],
        ["reminders.remove", "calendar.remove"],
    ];
    pairs
        .into_iter()
        .find_map(|[one, other]| [(one, other), (other, one)].into_iter().find(|pair| pair.0 == tool))
        .map(|pair| pair.1)
}

fn title(tool: &str) -> &'static str {
    match family(tool) {
        "reminders" => "Seeing to your reminders",
        "calendar" => "Opening your calendar",
        "lists" => "Seeing to your lists",
        "notes" => "Opening your notes",
        "files" | "documents" => "Looking in your files",
        "mail" => "Seeing to your mail",
        "web" => "Looking on the web",
        "weather" => "Checking the weather",
        "calculate" => "Working it out",
        "clock" => "Checking the time",
        "memory" => "Updating what I remember",
        _ => "Using a connected tool",
    }
}

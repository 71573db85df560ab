//! Reading with nothing done about it: for `ember route`, and to show what some words would add.

use std::sync::Arc;

use ember_protocol::{Adding, Moment, Result, RunId, Strategy, Task, Timestamp, ToolName};
use ember_state::runs::RunHead;
use ember_tools::Context;
use ember_understand::Turn;
use serde::Serialize;

use crate::core::Core;
use crate::job::{Reading, Scrutiny};
use crate::plan::first;

/// What Ember would do with a request.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct DryRun {
    pub strategy: Strategy,
    /// The first tool that was read, whether or not it is set up, or the thing that it means is there.
    pub tool: Option<String>,
    /// The time that a reminder or event would get. Absent where Ember would ask.
    pub when: Option<Timestamp>,
}

/// Reads a request as the first of a conversation, at `now` or at present.
pub(crate) async fn dry_run(core: Arc<Core>, text: String, now: Option<Timestamp>) -> Result<DryRun> {
    let settings = core.state.settings.get();
    let head = head(&core, text);
    let decision = Reading::new(&core, &head, None).at(now).words(&head.request).await?;
    let plan = first::plan(&decision, &first::Setting::alone(&settings));
    let zone = core.state.clock.zone();
    let when = decision.tasks.iter().find_map(|task| {
        let Task::Call { call, .. } = task else { return None };
        let field = match call.tool.parse().ok()? {
            ToolName::RemindersAdd | ToolName::RemindersMove => "due",
            ToolName::CalendarAdd | ToolName::CalendarMove => "start",
            _ => return None,
        };
        Some(match serde_json::from_value(call.arguments[field].clone()).ok()? {
            Moment::Time(time) => time,
            Moment::Day(day) => ember_language::when::on_wall_clock(day.into(), zone).fixed_offset(),
        })
    });
    Ok(DryRun { strategy: plan.strategy, tool: decision.tool, when })
}

/// What some words would add. While they are being typed, only a model on this computer reads them.
pub(crate) async fn adding(core: &Arc<Core>, text: String, is_typing: bool) -> Result<Option<Adding>> {
    const ADDS: [ToolName; 4] = [ToolName::RemindersAdd, ToolName::CalendarAdd, ToolName::ListsAdd, ToolName::NotesAdd];
    let head = head(core, text);
    let reading = Reading::new(core, &head, None);
    if is_typing && !reading.is_local() {
        return Ok(None);
    }
    let decision = reading.decide(Turn::alone(&head.request), Vec::new(), Scrutiny::Adding).await?;
    let adds = |tool: &str| ADDS.iter().any(|own| own.as_str() == tool);
    if decision.work.is_some() || !decision.tool.as_deref().is_some_and(adds) {
        return Ok(Some(Adding::default()));
    }
    // The user sees all of it before it is done, as she would a proposal.
    let tasks = decision.tasks.into_iter().flat_map(|task| match task {
        Task::Ask { question } if !question.proposed.is_empty() => question.proposed,
        task => vec![task],
    });
    let (cx, mut adding) = (Context { language: decision.language, ..core.tool_context(None) }, Adding::default());
    for task in tasks {
        match task {
            // A page's call has no labels, so it may hold no one else's words.
            Task::Call { call, labels: Some(labels), blank: None, .. }
                if adds(&call.tool) && !labels.is_untrusted() =>
            {
                adding.lines.push(core.tools.get(&call.tool).await?.offer(&call.arguments, &cx).await?);
                adding.calls.push(call);
            }
            Task::Ask { question } => return Ok(Some(Adding { question: Some(question.text), ..Adding::default() })),
            _ => return Ok(Some(Adding::default())),
        }
    }
    Ok(Some(adding))
}

/// A run that is never stored.
fn head(core: &Core, request: String) -> RunHead {
    RunHead {
        id: RunId::random(),
        conversation: None,
        request,
        attachments: Vec::new(),
        strategy: Strategy::Direct,
        mode: core.state.settings.get().mode,
        accepts_proposal: false,
    }
}

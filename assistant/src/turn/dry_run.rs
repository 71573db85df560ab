//! Reading with nothing done about it, for `ember route`.

use std::sync::Arc;

use ember_protocol::{Moment, Result, RunId, Strategy, Task, Timestamp, ToolName};
use ember_state::runs::RunHead;
use serde::Serialize;

use crate::core::Core;
use crate::job::Reading;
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
    let (strategy, mode) = (Strategy::Direct, settings.mode);
    let head = RunHead {
        id: RunId::random(),
        conversation: None,
        request: text,
        attachments: Vec::new(),
        strategy,
        mode,
        accepts_proposal: false,
    };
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

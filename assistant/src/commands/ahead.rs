//! The brief, speaking first, and suggestions.

use std::sync::Arc;

use ember_protocol::{BriefLine, CloseMatter, GetBrief, LessOfThis, ListSuggestions, Result, Topic};
use ember_tools::Context;

use super::Table;
use crate::core::Core;
use crate::{blocking, brief, suggestions};

pub(super) fn register(table: &mut Table) {
    table.add(get_brief);
    table.add(less_of_this);
    table.add(close_matter);
    table.add(list_suggestions);
}

async fn get_brief(core: Arc<Core>, command: GetBrief) -> Result<Vec<BriefLine>> {
    let cx = Context { language: core.mind.language()?, ..core.tool_context(None) };
    // What is stored shows at once. The whole brief waits for what was just said, unless the model fails.
    if command.outside
        && let Err(error) = core.mind.catch_up(None, ember_mind::Topics::Dated).await
    {
        tracing::warn!(code = ?error.code, "the brief lacks the latest messages");
    }
    let gathered = brief::gather(&core, &cx, 1).await?;
    Ok(if command.outside { gathered.with(brief::outside(&core, &cx).await).lines } else { gathered.lines })
}

async fn less_of_this(core: Arc<Core>, command: LessOfThis) -> Result<()> {
    core.state.store.mark_unwelcome(command.nudge)?;
    core.changed(Topic::Ahead);
    Ok(())
}

async fn close_matter(core: Arc<Core>, command: CloseMatter) -> Result<()> {
    core.mind.close_matter(&command.message)?;
    [Topic::Ahead, Topic::Memory].into_iter().for_each(|topic| core.changed(topic));
    Ok(())
}

async fn list_suggestions(core: Arc<Core>, command: ListSuggestions) -> Result<Vec<String>> {
    blocking(move || suggestions::after(&core, &command.run)).await
}

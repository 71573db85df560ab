//! Ember speaks first, about what can't wait for the brief.

use std::sync::Arc;
use std::time::Duration;

use ember_protocol::{About, Notification, Result, Topic};
use ember_tools::Context;

use crate::brief;
use crate::core::Core;

const TICK: Duration = Duration::from_secs(5 * 60);

/// Looks for something to speak of until Ember closes.
pub(super) async fn run(core: Arc<Core>) {
    while core.closing.run_until_cancelled(tokio::time::sleep(TICK)).await.is_some() {
        if let Err(error) = speak_first(&core).await {
            tracing::warn!(code = ?error.code, "nothing could be looked at ahead");
        }
    }
}

/// Sends at most one notification, about the weightiest thing that is due one.
pub(crate) async fn speak_first(core: &Core) -> Result<()> {
    if !core.mind.may_speak()? {
        return Ok(());
    }
    let cx = Context { language: core.mind.language()?, ..core.tool_context(None) };
    let mut urges = brief::gather(core, &cx, 1).await?.urges;
    urges.sort_by_key(|(urge, _)| !urge.is_weighty);
    for (urge, text) in urges {
        if core.mind.raises(&urge)? {
            let (title, body) = (brief::title_of(urge.nudge, cx.language), ember_state::secrets::conceal(&text).into());
            core.shell.notify(Notification { title, body, about: About::Nudge(urge.nudge) });
            core.changed(Topic::Ahead);
            break;
        }
    }
    Ok(())
}

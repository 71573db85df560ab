//! Routing with nothing done about it, for `ember route`.

use std::sync::Arc;

use ember_protocol::{Result, Strategy, Timestamp};
use serde::Serialize;

use crate::blocking;
use crate::core::Core;
use crate::core::routing::{Intent, Surroundings};

/// The tools whose request names a time.
const TIMED: [&str; 4] = ["reminders.add", "reminders.move", "calendar.add", "calendar.move"];

/// What Ember would do with a request.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct DryRun {
    pub strategy: Strategy,
    /// The first tool that it needs, whether or not that is set up.
    pub tool: Option<String>,
    /// The time that a reminder or event would get. Absent where Ember would ask.
    pub when: Option<Timestamp>,
}

/// Routes a request as the first of a conversation, at `now` or at present. It loads no chat model.
pub(crate) async fn dry_run(core: Arc<Core>, text: String, now: Option<Timestamp>) -> Result<DryRun> {
    core.fetch_embedder().await?;
    let mcp_tools = core.tools.offered().await;
    blocking(move || {
        let (settings, clock) = (core.state.settings.get(), &core.state.clock);
        let now = now.map_or_else(|| clock.now().with_timezone(&clock.zone()), |now| now.with_timezone(&clock.zone()));
        let around = Surroundings { mcp_tools, ..Surroundings::of(&core.state, &text, now.date_naive()) };
        let route = core.router.route(&text, &around)?;
        let words = route.first_action().map_or("", |(_, words)| words);
        let is_timed = route.tool().is_some_and(|tool| TIMED.contains(&tool));
        let mut present = ember_tools::now(&core.state, ember_language::Language::English);
        present.time = now;
        let when = ember_language::when::read_reminder(words, &present).0.due(&present).ok().filter(|_| is_timed);
        let has_steps = route.keep.is_some() || matches!(route.intent, Intent::Actions(_) | Intent::Conditional(_));
        let is_one_reply = !settings.agents.enabled && !has_steps;
        Ok(DryRun {
            strategy: if is_one_reply { Strategy::Direct } else { route.strategy },
            tool: route.tool().map(String::from),
            when: when.map(|when| when.fixed_offset()),
        })
    })
    .await
}

//! Erasing everything.

use std::sync::Arc;

use ember_protocol::{Approval, BackgroundAgent, Result, Secret, Topic};
use ember_tools::calendar::subscriptions;

use crate::core::Core;
use crate::{blocking, run};

/// Erases all data, settings and secrets once the user has approved. Models and granted folders stay.
pub(crate) async fn everything(core: &Arc<Core>) -> Result<()> {
    let detail = "All conversations, memories, reminders, events, lists, notes, drafts, your own agents, the activity \
                  log, the record of spending, settings, keys and backups will be erased. \
                  This can't be undone. Downloaded models and your own folders stay.";
    core.confirm(Approval { title: "Erase everything?".into(), detail: detail.into(), button: "Erase".into() }).await?;
    for run in core.state.store.open_runs()? {
        run::stop(core, &run).await?;
    }
    let shared = core.clone();
    let erased = blocking(move || erase(&shared)).await;
    core.library.forget_prompts();
    core.library.refresh();
    for topic in [Topic::Conversations, Topic::Today, Topic::Memory, Topic::Activity, Topic::Settings] {
        core.changed(topic);
    }
    erased
}

fn erase(core: &Core) -> Result<()> {
    let state = &core.state;
    state.settings.get().mcp.keys().try_for_each(|server| core.tools.mcp.remove(server))?;
    state.store.subscriptions()?.iter().try_for_each(|calendar| subscriptions::remove(&calendar.id, state))?;
    for secret in Secret::ALL.into_iter().filter(|&secret| state.keychain.get(secret).is_some()) {
        state.keychain.set(secret, "")?;
    }
    crate::reach::remove_token(&state.keychain)?;
    state.store.erase()?;
    use BackgroundAgent::*;
    [Memory, Attunement, Context, Emotion].into_iter().try_for_each(|agent| core.mind.reset(agent))?;
    state.home.erase_files()
}

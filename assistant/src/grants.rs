//! What follows when the granted folders change.

use std::sync::Arc;
use std::time::Duration;

use ember_protocol::{Event, Result, Topic};

use crate::core::Core;
use crate::{blocking, damaged_copies};

const TICK: Duration = Duration::from_secs(1);

/// Erases the text of the folders that are no longer granted.
pub(crate) async fn follow(core: &Core) -> Result<()> {
    let state = core.state.clone();
    if blocking(move || state.follow_grants()).await? {
        core.library.forget_prompts();
        core.changed(Topic::Conversations);
        core.changed(Topic::Activity);
        damaged_copies::offer_to_delete(core).await;
    }
    Ok(())
}

/// Follows edits to the settings file until Ember closes.
pub(crate) async fn keep_following(core: Arc<Core>) {
    let mut seen = core.state.settings.get().folders.clone();
    let mut is_followed = false;
    while core.closing.run_until_cancelled(tokio::time::sleep(TICK)).await.is_some() {
        let folders = core.state.settings.get().folders.clone();
        if folders != seen {
            // One more tick, since an editor may empty the file for a moment as it saves.
            (seen, is_followed) = (folders, false);
        } else if !is_followed {
            is_followed = true;
            if let Err(error) = follow(&core).await {
                core.emit(Event::Notice { text: format!("A change to the granted folders is unfinished. {error}") });
            }
        }
    }
}

//! The end of private chats.

use std::sync::Arc;

use ember_protocol::{ConversationId, Result, Topic};

use crate::core::Core;
use crate::{blocking, run};

/// Ends the private chats that this process holds, but for one.
pub(crate) async fn close(core: &Arc<Core>, except: Option<&ConversationId>) -> Result<()> {
    for chat in core.state.store.own_private_chats()?.iter().filter(|&chat| Some(chat) != except) {
        end(core, chat).await?;
    }
    Ok(())
}

/// Stops a private chat's work, and deletes it.
pub(crate) async fn end(core: &Arc<Core>, chat: &ConversationId) -> Result<()> {
    run::stop_all_in(core, chat).await?;
    let (core, chat) = (core.clone(), chat.clone());
    blocking(move || delete(&core, &chat)).await
}

/// Deletes the private chats that this process holds, once its work has ended.
pub(crate) fn quit(core: &Core) {
    delete_all(core, core.state.store.own_private_chats());
}

/// Deletes the private chats whose time is over, or whose process has died.
pub(crate) fn sweep(core: &Core) {
    let store = &core.state.store;
    delete_all(core, store.drop_old_callers().and_then(|()| store.lapsed_private_chats()));
}

/// What fails here is left to the next sweep.
fn delete_all(core: &Core, chats: Result<Vec<ConversationId>>) {
    if let Err(error) = chats.and_then(|chats| chats.iter().try_for_each(|chat| delete(core, chat))) {
        tracing::warn!(code = ?error.code, "a private chat is over and could not be deleted");
    }
}

fn delete(core: &Core, chat: &ConversationId) -> Result<()> {
    let deleted = core.state.store.end_private_chat(chat);
    core.library.forget_prompts();
    [Topic::Conversations, Topic::Today, Topic::Activity].into_iter().for_each(|topic| core.changed(topic));
    deleted
}

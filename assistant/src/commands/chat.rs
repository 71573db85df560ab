//! Conversations and messages.

use std::sync::Arc;

use ember_protocol::{
    ClosePrivateChats, Conversation, ConversationHit, DeleteConversation, EditMessage, Error, GetConversation, Labels,
    ListConversations, PinConversation, RenameConversation, Result, RunId, SearchConversations, SendMessage,
    SendWithClipboard, Sent, Topic, Transcript,
};

use super::Table;
use crate::core::Core;
use crate::distinct::add_new;
use crate::{blocking, damaged_copies, excerpt, private_chats, run, snapshot, turn};

pub(super) fn register(table: &mut Table) {
    table.add(send);
    table.add(send_with_clipboard);
    table.add(edit);
    table.add(list);
    table.add(get);
    table.add(search);
    table.add(rename);
    table.add(pin);
    table.add(delete);
    table.add(close_private);
}

async fn send(core: Arc<Core>, command: SendMessage) -> Result<Sent> {
    turn::send(&core, command, Labels::default()).await
}

async fn send_with_clipboard(core: Arc<Core>, command: SendWithClipboard) -> Result<Sent> {
    let text = format!("{}:\n{}", command.request.trim().trim_end_matches(':'), command.clipboard.trim());
    let message = SendMessage { conversation: None, text, attachments: Vec::new(), mode: None, private: false };
    turn::send(&core, message, Labels::untrusted("the clipboard")).await
}

async fn edit(core: Arc<Core>, command: EditMessage) -> Result<Sent> {
    turn::edit(&core, command).await
}

async fn list(core: Arc<Core>, command: ListConversations) -> Result<Vec<Conversation>> {
    core.state.store.conversations(command.offset, command.limit)
}

async fn get(core: Arc<Core>, command: GetConversation) -> Result<Transcript> {
    let (store, id) = (&core.state.store, &command.conversation);
    let mut messages = store.messages(id, command.before.as_ref(), command.limit.saturating_add(1))?;
    let has_earlier = messages.len() > command.limit as usize;
    messages.drain(..usize::from(has_earlier));
    let mut ids: Vec<&RunId> = Vec::new();
    messages.iter().filter_map(|message| message.run.as_ref()).for_each(|run| add_new(&mut ids, run));
    let runs = ids.into_iter().map(|id| snapshot::run(&core, id)).collect::<Result<_>>()?;
    Ok(Transcript { conversation: store.conversation(id)?, messages, runs, has_earlier })
}

async fn search(core: Arc<Core>, command: SearchConversations) -> Result<Vec<ConversationHit>> {
    blocking(move || core.state.store.search_conversations(&command.text, command.limit)).await
}

async fn rename(core: Arc<Core>, command: RenameConversation) -> Result<()> {
    if command.title.trim().is_empty() {
        return Err(Error::bad_input("A title can't be blank."));
    }
    core.state.store.rename_conversation(&command.conversation, &excerpt::shorten(&command.title, 200))?;
    core.changed(Topic::Conversations);
    Ok(())
}

async fn pin(core: Arc<Core>, command: PinConversation) -> Result<()> {
    let conversation = core.state.store.conversation(&command.conversation)?;
    core.state.store.save_pin(&Conversation { pinned: command.pinned, ..conversation })?;
    core.changed(Topic::Conversations);
    Ok(())
}

async fn delete(core: Arc<Core>, command: DeleteConversation) -> Result<()> {
    if core.state.store.conversation(&command.conversation).is_ok_and(|conversation| conversation.temporary) {
        return private_chats::end(&core, &command.conversation).await;
    }
    run::stop_all_in(&core, &command.conversation).await?;
    let mind = core.mind.clone();
    let deleted = blocking(move || mind.delete_conversation(&command.conversation)).await;
    core.library.forget_prompts();
    [Topic::Conversations, Topic::Memory, Topic::Activity].into_iter().for_each(|topic| core.changed(topic));
    damaged_copies::offer_to_delete(&core).await;
    deleted
}

async fn close_private(core: Arc<Core>, command: ClosePrivateChats) -> Result<()> {
    private_chats::close(&core, command.except.as_ref()).await
}

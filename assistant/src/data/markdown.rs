//! One conversation as Markdown.

use ember_protocol::{ConversationId, Error, Result, Role};
use ember_state::Store;

/// The whole conversation, each message under its writer and time, verbatim but for its secrets.
/// The results that the user was the last to change follow, since no message holds them.
pub(crate) fn conversation(store: &Store, id: &ConversationId) -> Result<String> {
    let conversation = store.conversation(id)?;
    if conversation.temporary {
        return Err(Error::refused("A private chat is temporary, and can't be exported."));
    }
    let mut text = format!("# {}\n", conversation.title);
    for message in store.concealed_messages(id)? {
        let writer = message.speaker.as_deref().unwrap_or(if message.role == Role::User { "You" } else { "Ember" });
        text += &format!("\n## {writer}, {}\n\n{}\n", message.time.format("%Y-%m-%d %H:%M"), message.text.trim_end());
        text.extend(message.attachments.iter().map(|file| format!("\nAttached: {}\n", file.display())));
    }
    for result in store.results(Some(id))?.iter().rev() {
        let latest = result.version(None)?;
        if latest.author == Role::User {
            let (time, edited) = (latest.time.format("%Y-%m-%d %H:%M"), store.without_secrets(id, &latest.text)?);
            text += &format!("\n## Your edit of “{}”, {time}\n\n{}\n", result.title, edited.trim_end());
        }
    }
    Ok(text)
}

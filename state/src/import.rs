//! Stores messages that come from a file.

use ember_protocol::{Conversation, Message, MessageId, Result};
use rusqlite::{Connection, params};

use crate::Store;
use crate::conversations::{insert_conversation, insert_message};
use crate::store::{Query, row};

impl Store {
    /// Stores those messages that aren't stored yet, in one transaction, and returns how many they were.
    ///
    /// `title` names each new conversation from its first message. A message whose id another one has, as happens
    /// when two files both count from 1, is stored as `id@conversation`.
    pub fn import_messages(&self, messages: Vec<Message>, title: impl Fn(&Message) -> String) -> Result<u64> {
        self.write(|db| {
            let mut added = 0;
            for mut message in messages {
                let Some(id) = free_id(db, &message)? else { continue };
                message.id = id;
                let id = message.conversation.clone();
                if row(db, "SELECT 1 FROM conversations WHERE id = ?", [id.as_str()], |_| Ok(()))?.is_none() {
                    let (title, updated) = (title(&message), message.time);
                    let new = Conversation { id, title, pinned: false, private: false, temporary: false, updated };
                    insert_conversation(db, &new, None)?;
                }
                added += u64::from(insert_message(db, &message)?);
            }
            Ok(added)
        })
    }
}

/// The id to store a message under, or nothing if that very message is stored.
fn free_id(db: &Connection, message: &Message) -> Query<Option<MessageId>> {
    let sql = "SELECT conversation = ? AND text = ? FROM messages WHERE id = ?";
    let mut id = message.id.clone();
    for count in 1.. {
        let params = params![message.conversation.as_str(), message.text, id.as_str()];
        match row(db, sql, params, |row| Ok(row.get(0)?))? {
            None => break,
            Some(true) => return Ok(None),
            Some(false) if count == 1 => id = format!("{}@{}", message.id, message.conversation).into(),
            Some(false) => id = format!("{}@{}~{count}", message.id, message.conversation).into(),
        }
    }
    Ok(Some(id))
}

//! The secrets that the user has told in her conversations.

use std::borrow::Cow;
use std::collections::HashMap;

use ember_protocol::{ConversationId, Result};
use rusqlite::{Connection, Transaction, params};
use rusqlite_migration::HookResult;

use super::{conceal_with, traceable_in};
use crate::Store;
use crate::store::{Query, rows};

impl Store {
    /// The user's own messages that hold a secret, each with its conversation.
    pub fn messages_with_secrets(&self) -> Result<Vec<(ConversationId, String)>> {
        self.read(messages_with_secrets)
    }
}

pub(super) fn messages_with_secrets(db: &Connection) -> Query<Vec<(ConversationId, String)>> {
    let sql = "SELECT conversation, text FROM messages WHERE concealed IS NOT NULL AND role = 'user'";
    rows(db, sql, [], |row| Ok((row.get::<_, String>(0)?.into(), row.get(1)?)))
}

/// A message's text without its own secrets and those told before in its conversation, if it has any.
pub(crate) fn concealed(db: &Connection, conversation: &str, text: &str) -> Query<Option<String>> {
    let sql = "SELECT text FROM messages WHERE conversation = ? AND concealed IS NOT NULL AND role = 'user'";
    let told = rows(db, sql, [conversation], |row| Ok(traceable_in(&row.get::<_, String>(0)?)))?;
    Ok(if_changed(text, told.concat()))
}

/// Takes the secrets that earlier formats stored out of the indexes, the titles and the summaries.
pub(crate) fn conceal_stored(db: &Transaction) -> HookResult {
    let mut known: HashMap<String, Vec<String>> = HashMap::new();
    let mut found: Vec<(i64, String)> = Vec::new();
    let mut select = db.prepare("SELECT seq, conversation, role = 'user', text FROM messages ORDER BY seq")?;
    let mut messages = select.query([])?;
    while let Some(message) = messages.next()? {
        let (told, text): (_, String) = (known.entry(message.get(1)?).or_default(), message.get(3)?);
        let Some(concealed) = if_changed(&text, told.clone()) else { continue };
        found.push((message.get(0)?, concealed));
        if message.get(2)? {
            told.extend(traceable_in(&text));
        }
    }
    for (seq, concealed) in found {
        db.execute("UPDATE messages SET concealed = ? WHERE seq = ?", params![concealed, seq])?;
    }
    for (conversation, told) in known {
        let title: String =
            db.query_row("SELECT title FROM conversations WHERE id = ?", [&conversation], |row| row.get(0))?;
        if let Some(title) = if_changed(&title, told) {
            db.execute("UPDATE conversations SET title = ? WHERE id = ?", [title, conversation])?;
        }
    }
    Ok(db.execute_batch(
        "UPDATE summaries SET lines = NULL
         WHERE conversation IN (SELECT conversation FROM messages WHERE concealed IS NOT NULL);
         INSERT OR IGNORE INTO unembedded_messages
         SELECT seq FROM message_vectors JOIN messages USING (seq) WHERE concealed IS NOT NULL;
         DELETE FROM message_vectors WHERE seq IN (SELECT seq FROM messages WHERE concealed IS NOT NULL);",
    )?)
}

fn if_changed(text: &str, mut known: Vec<String>) -> Option<String> {
    known.extend(traceable_in(text));
    match conceal_with(text, &known) {
        Cow::Borrowed(_) => None,
        Cow::Owned(concealed) => Some(concealed),
    }
}

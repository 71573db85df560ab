//! The secrets that the user has told in her conversations.

use std::borrow::Cow;

use ember_protocol::{ConversationId, Result};
use rusqlite::{Connection, Transaction, params};
use rusqlite_migration::HookResult;

use super::{conceal_with, traceable_in};
use crate::store::{Query, execute, row, rows};
use crate::{Store, message_index};

impl Store {
    /// The user's own messages that hold a secret, each with its conversation.
    pub fn messages_with_secrets(&self) -> Result<Vec<(ConversationId, String)>> {
        self.read(messages_with_secrets)
    }

    /// The traceable secrets that the user has told in a conversation.
    pub fn secrets_told_in(&self, conversation: &ConversationId) -> Result<Vec<String>> {
        self.read(|db| in_conversation(db, conversation.as_str()))
    }
}

pub(super) fn messages_with_secrets(db: &Connection) -> Query<Vec<(ConversationId, String)>> {
    let sql = "SELECT conversation, text FROM messages WHERE concealed IS NOT NULL AND role = 'user'";
    rows(db, sql, [], |row| Ok((row.get::<_, String>(0)?.into(), row.get(1)?)))
}

fn in_conversation(db: &Connection, conversation: &str) -> Query<Vec<String>> {
    let sql = "SELECT text FROM messages WHERE conversation = ? AND concealed IS NOT NULL AND role = 'user'";
    Ok(rows(db, sql, [conversation], |row| Ok(traceable_in(&row.get::<_, String>(0)?)))?.concat())
}

/// The traceable secrets of the conversation that a run is in.
pub(crate) fn around_run(db: &Connection, run: Option<&str>) -> Query<Vec<String>> {
    let sql = "SELECT conversation FROM runs WHERE id = ? AND conversation IS NOT NULL";
    let conversation: Option<String> = row(db, sql, [run], |row| Ok(row.get(0)?))?;
    conversation.map_or(Ok(Vec::new()), |conversation| in_conversation(db, &conversation))
}

/// A text without its own secrets and those told in its conversation, if it has any.
pub(crate) fn concealed(db: &Connection, conversation: &str, text: &str) -> Query<Option<String>> {
    Ok(if_changed(text, &in_conversation(db, conversation)?))
}

/// Takes the secrets of a new message of the user's out of its conversation's title and earlier messages.
pub(crate) fn trace_back(db: &Connection, conversation: &str, text: &str) -> Query<()> {
    let new = traceable_in(text);
    if new.is_empty() {
        return Ok(());
    }
    let known = in_conversation(db, conversation)?;
    for secret in new {
        let sql = "SELECT seq, text, concealed FROM messages
                   WHERE conversation = ? AND instr(lower(coalesce(concealed, text)), lower(?))";
        conceal_messages(db, rows(db, sql, [conversation, &secret], stored_message)?, &known)?;
    }
    conceal_title(db, conversation, &known)
}

/// Takes the secrets that earlier formats stored out of the indexes, the titles, the summaries and the facts.
pub(crate) fn conceal_stored(db: &Transaction) -> HookResult {
    conceal_all(db).map_err(|fault| match fault {
        crate::fault::Fault::Sql(error) => error.into(),
        other => rusqlite_migration::HookError::Hook(other.to_string()),
    })
}

fn conceal_all(db: &Connection) -> Query<()> {
    for conversation in rows(db, "SELECT id FROM conversations", [], |row| Ok(row.get::<_, String>(0)?))? {
        let sql = "SELECT text FROM messages WHERE conversation = ? AND role = 'user'";
        let known = rows(db, sql, [&conversation], |row| Ok(traceable_in(&row.get::<_, String>(0)?)))?.concat();
        let sql = "SELECT seq, text, concealed FROM messages WHERE conversation = ?";
        conceal_messages(db, rows(db, sql, [&conversation], stored_message)?, &known)?;
        conceal_title(db, &conversation, &known)?;
    }
    for (id, text) in rows(db, "SELECT id, text FROM facts", [], |row| Ok((row.get(0)?, row.get::<_, String>(1)?)))? {
        if let Some(text) = if_changed(&text, &[]) {
            execute(db, "UPDATE facts SET text = ?, vector = NULL WHERE id = ?", [text, id])?;
        }
    }
    Ok(())
}

struct StoredMessage {
    seq: i64,
    text: String,
    concealed: Option<String>,
}

fn stored_message(row: &rusqlite::Row) -> Query<StoredMessage> {
    Ok(StoredMessage { seq: row.get(0)?, text: row.get(1)?, concealed: row.get(2)? })
}

fn conceal_messages(db: &Connection, messages: Vec<StoredMessage>, known: &[String]) -> Query<()> {
    for message in messages {
        let concealed = if_changed(&message.text, known);
        if concealed != message.concealed {
            execute(db, "UPDATE messages SET concealed = ? WHERE seq = ?", params![concealed, message.seq])?;
            message_index::reindex(db, message.seq)?;
        }
    }
    Ok(())
}

fn conceal_title(db: &Connection, conversation: &str, known: &[String]) -> Query<()> {
    let sql = "SELECT title FROM conversations WHERE id = ?";
    let title: Option<String> = row(db, sql, [conversation], |row| Ok(row.get(0)?))?;
    if let Some(title) = title.and_then(|title| if_changed(&title, known)) {
        execute(db, "UPDATE conversations SET title = ? WHERE id = ?", [&title, conversation])?;
    }
    Ok(())
}

fn if_changed(text: &str, known: &[String]) -> Option<String> {
    match conceal_with(text, known) {
        Cow::Borrowed(_) => None,
        Cow::Owned(concealed) => Some(concealed),
    }
}

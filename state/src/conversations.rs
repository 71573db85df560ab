//! Conversations and their messages.

use chrono_tz::Tz;
use ember_protocol::{
    Conversation, ConversationHit, ConversationId, Error, Message, MessageId, Result, Role, RunId, Timestamp,
};
use rusqlite::{Connection, Row, params};

use crate::Store;
use crate::secrets::{conceal, told};
use crate::store::{Query, execute, json, row, rows, timestamp, to_json, to_word, word};

impl Store {
    /// One conversation.
    pub fn conversation(&self, id: &ConversationId) -> Result<Conversation> {
        let zone = self.zone();
        let sql = "SELECT * FROM conversations WHERE id = ?";
        self.read(|db| row(db, sql, [id.as_str()], |row| read_conversation(row, zone)))?
            .ok_or_else(|| Error::not_found(format!("There is no conversation {id}.")))
    }

    /// Pinned conversations first, then the most recently used.
    pub fn conversations(&self, offset: u32, limit: u32) -> Result<Vec<Conversation>> {
        let zone = self.zone();
        let sql =
            "SELECT * FROM conversations WHERE caller IS NULL ORDER BY pinned DESC, updated DESC LIMIT ? OFFSET ?";
        self.read(|db| rows(db, sql, [limit, offset], |row| read_conversation(row, zone)))
    }

    /// Gives a conversation the user's title.
    pub fn rename_conversation(&self, id: &ConversationId, title: &str) -> Result<()> {
        let sql = "UPDATE conversations SET title = ?, named = 1 WHERE id = ?";
        self.write(|db| set_title(db, sql, id, title))
    }

    /// Adds a conversation with a title that Ember will not replace, unless its id is there.
    pub fn add_named_conversation(&self, id: &ConversationId, title: &str, time: Timestamp) -> Result<()> {
        let sql = "INSERT INTO conversations (id, title, named, updated) VALUES (?, ?, 1, ?) ON CONFLICT DO NOTHING";
        self.write(|db| execute(db, sql, params![id.as_str(), conceal(title), time.timestamp_millis()])).map(drop)
    }

    /// Gives a conversation Ember's title, unless the user has named it.
    pub fn suggest_title(&self, id: &ConversationId, title: &str) -> Result<()> {
        let sql = "UPDATE conversations SET title = ? WHERE id = ? AND NOT named";
        self.write(|db| set_title(db, sql, id, title))
    }

    /// Stores a conversation's pin.
    pub fn save_pin(&self, conversation: &Conversation) -> Result<()> {
        let sql = "UPDATE conversations SET pinned = ? WHERE id = ?";
        self.write(|db| execute(db, sql, params![conversation.pinned, conversation.id.as_str()])).map(drop)
    }

    /// Deletes a conversation with its messages, runs and actions. Within [`Store::purge`], it leaves no trace.
    pub fn delete_conversation(&self, id: &ConversationId) -> Result<()> {
        self.write(|db| execute(db, "DELETE FROM conversations WHERE id = ?", [id.as_str()])).map(drop)
    }

    /// Stores a message, and its conversation if that is new.
    pub fn add_message(&self, conversation: &Conversation, message: &Message) -> Result<()> {
        self.write_durably(|db| {
            insert_conversation(db, conversation, None)?;
            insert_message(db, message).map(drop)
        })
    }

    /// One message.
    pub fn message(&self, id: &MessageId) -> Result<Message> {
        let zone = self.zone();
        self.read(|db| row(db, "SELECT * FROM messages WHERE id = ?", [id.as_str()], |row| read_message(row, zone)))?
            .ok_or_else(|| Error::not_found(format!("There is no message {id}.")))
    }

    /// The last `limit` messages before `before`, or before the end, oldest first.
    pub fn messages(&self, id: &ConversationId, before: Option<&MessageId>, limit: u32) -> Result<Vec<Message>> {
        let zone = self.zone();
        let sql = "SELECT * FROM (
                       SELECT * FROM messages
                       WHERE conversation = ?1 AND seq < coalesce((SELECT seq FROM messages WHERE id = ?2), 1 << 62)
                       ORDER BY seq DESC LIMIT ?3
                   ) ORDER BY seq";
        let params = params![id.as_str(), before.map(MessageId::as_str), limit];
        self.read(|db| rows(db, sql, params, |row| read_message(row, zone)))
    }

    /// All of a conversation's messages, oldest first, without their secrets.
    pub fn concealed_messages(&self, id: &ConversationId) -> Result<Vec<Message>> {
        let zone = self.zone();
        let sql = "SELECT * FROM messages WHERE conversation = ? ORDER BY seq";
        self.read(|db| rows(db, sql, [id.as_str()], |row| read_concealed_message(row, zone)))
    }

    /// The messages that started a run and that it wrote, in that order.
    pub fn messages_of_run(&self, run: &RunId) -> Result<Vec<Message>> {
        let zone = self.zone();
        let sql = "SELECT * FROM messages WHERE run = ? ORDER BY seq";
        self.read(|db| rows(db, sql, [run.as_str()], |row| read_message(row, zone)))
    }

    /// The conversations whose title holds `text`, then those with a message that holds all its words, newest first.
    pub fn search_conversations(&self, text: &str, limit: u32) -> Result<Vec<ConversationHit>> {
        let zone = self.zone();
        let words: Vec<String> = text.split_whitespace().map(quote_for_match).collect();
        if words.is_empty() {
            return Ok(Vec::new());
        }
        self.read(|db| {
            let sql = "SELECT * FROM conversations WHERE caller IS NULL AND instr(lower(title), lower(?))
                       ORDER BY updated DESC LIMIT ?";
            let mut hits = rows(db, sql, params![text.trim(), limit], |row| {
                Ok(ConversationHit {
                    conversation: read_conversation(row, zone)?,
                    message: None,
                    snippet: String::new(),
                })
            })?;
            let mut statement = db.prepare_cached(
                "SELECT c.*, m.id AS message, snippet(message_words, 0, '', '', '…', 14) AS snippet
                 FROM message_words JOIN messages m ON m.seq = message_words.rowid
                 JOIN conversations c ON c.id = m.conversation
                 WHERE message_words MATCH ? AND c.caller IS NULL ORDER BY message_words.rowid DESC LIMIT 5000",
            )?;
            // The last word may be half typed.
            let mut found = statement.query([words.join(" ") + "*"])?;
            while let Some(row) = found.next()? {
                let conversation = read_conversation(row, zone)?;
                let hit =
                    ConversationHit { conversation, message: word(row, "message")?, snippet: row.get("snippet")? };
                match hits.iter().position(|seen| seen.conversation.id == hit.conversation.id) {
                    Some(at) if hits[at].message.is_none() => hits[at] = hit,
                    Some(_) => {}
                    None if hits.len() < limit as usize => hits.push(hit),
                    None => break,
                }
            }
            Ok(hits)
        })
    }
}

/// Runs an update that takes a title and an id, with the title rid of the conversation's secrets.
fn set_title(db: &Connection, sql: &str, id: &ConversationId, title: &str) -> Query<()> {
    let concealed = told::concealed(db, id.as_str(), title)?;
    execute(db, sql, [concealed.as_deref().unwrap_or(title), id.as_str()]).map(drop)
}

/// A word as a full-text query that means only itself.
pub(crate) fn quote_for_match(word: &str) -> String {
    format!("\"{}\"", word.replace('"', "\"\"").replace('\0', ""))
}

/// Adds a conversation unless its id is there. A temporary one ends with its `holder`, if it has one.
pub(crate) fn insert_conversation(db: &Connection, conversation: &Conversation, holder: Option<&str>) -> Query<()> {
    let Conversation { id, title, pinned, private, temporary, updated } = conversation;
    let sql = "INSERT INTO conversations (id, title, pinned, private, temporary, holder, updated)
               VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING";
    let updated = updated.timestamp_millis();
    execute(db, sql, params![id.as_str(), conceal(title), pinned, private, temporary, holder, updated]).map(drop)
}

/// Adds a message unless its id is there, and says whether it did.
pub(crate) fn insert_message(db: &Connection, message: &Message) -> Query<bool> {
    insert_message_at(db, message, None)
}

/// The same, at a `seq` that is free, or with none at the end.
pub(crate) fn insert_message_at(db: &Connection, message: &Message, seq: Option<i64>) -> Query<bool> {
    let (conversation, time) = (message.conversation.as_str(), message.time.timestamp_millis());
    let concealed = told::concealed(db, conversation, &message.text)?;
    let added = execute(
        db,
        "INSERT INTO messages (seq, id, conversation, role, speaker, time, text, concealed, run, attachments, labels)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
        params![
            seq,
            message.id.as_str(),
            conversation,
            to_word(message.role)?,
            message.speaker,
            time,
            message.text,
            concealed,
            message.run.as_ref().map(RunId::as_str),
            to_json(&message.attachments)?,
            to_json(&message.labels)?,
        ],
    )?;
    if message.role == Role::User && concealed.is_some() {
        told::trace_back(db, conversation, &message.text)?;
    }
    execute(db, "UPDATE conversations SET updated = max(updated, ?) WHERE id = ?", params![time, conversation])?;
    Ok(added > 0)
}

fn read_conversation(row: &Row, zone: Tz) -> Query<Conversation> {
    Ok(Conversation {
        id: word(row, "id")?,
        title: row.get("title")?,
        pinned: row.get("pinned")?,
        private: row.get("private")?,
        temporary: row.get("temporary")?,
        updated: timestamp(row.get("updated")?, zone),
    })
}

pub(crate) fn read_message(row: &Row, zone: Tz) -> Query<Message> {
    Ok(Message {
        id: word(row, "id")?,
        conversation: word(row, "conversation")?,
        role: word(row, "role")?,
        speaker: row.get("speaker")?,
        time: timestamp(row.get("time")?, zone),
        text: row.get("text")?,
        run: word(row, "run")?,
        attachments: json(row, "attachments")?,
        labels: json(row, "labels")?,
    })
}

/// A message as anything outside its own conversation gets it: without its secrets.
pub(crate) fn read_concealed_message(row: &Row, zone: Tz) -> Query<Message> {
    let (message, concealed): (_, Option<String>) = (read_message(row, zone)?, row.get("concealed")?);
    Ok(Message { text: concealed.unwrap_or(message.text), ..message })
}

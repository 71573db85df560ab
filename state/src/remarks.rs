//! What the background agents made of the user's messages. A remark goes when its exchange is forgotten.

use ember_protocol::{Message, MessageId, Result, Timestamp};
use rusqlite::{Row, params};
use serde::Serialize;

use crate::Store;
use crate::conversations::read_concealed_message;
use crate::store::{Query, execute, row, rows, to_word};

/// The agents look no further back than this many messages for one that they haven't seen.
const LATEST_MESSAGES: u32 = 40;

/// The question that a remark answers. A message has at most one of each kind.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum RemarkKind {
    /// What the exchange came to, for the summary.
    Gist,
    /// What it leaves open.
    Open,
    /// What the user may ask next.
    Next,
    /// What news it brings.
    News,
    /// How it wants to be answered.
    Manner,
}

/// An answer. One with neither a label nor a text only shows that the question was asked.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Remark {
    pub label: String,
    pub text: String,
}

impl Store {
    /// Stores a remark, unless its exchange was deleted or forgotten meanwhile.
    pub fn save_remark(&self, message: &MessageId, kind: RemarkKind, remark: &Remark) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO remarks (message, kind, label, text)
                   SELECT id, ?2, iif(spoilt, '', ?3), iif(spoilt, '', ?4) FROM (
                       SELECT id, EXISTS (SELECT 1 FROM messages WHERE run = asked.run AND forgotten) AS spoilt
                       FROM messages asked WHERE id = ?1 AND NOT forgotten
                   )";
        self.write(|db| execute(db, sql, params![message.as_str(), to_word(kind)?, remark.label, remark.text]))
            .map(drop)
    }

    /// A message's remark, closed or not.
    pub fn remark(&self, message: &MessageId, kind: RemarkKind) -> Result<Option<Remark>> {
        let sql = "SELECT label, text AS remark FROM remarks WHERE message = ? AND kind = ?";
        self.read(|db| row(db, sql, params![message.as_str(), to_word(kind)?], read_remark))
    }

    /// The remarks with a label that aren't closed, on messages since then, the newest first.
    pub fn remarks(&self, kind: RemarkKind, since: Timestamp) -> Result<Vec<(Message, Remark)>> {
        let zone = self.zone();
        let sql = "SELECT m.*, r.label, r.text AS remark FROM remarks r CROSS JOIN messages m ON m.id = r.message
                   WHERE r.kind = ? AND r.label != '' AND NOT r.closed AND m.time >= ? ORDER BY m.seq DESC";
        let read = |row: &Row| Ok((read_concealed_message(row, zone)?, read_remark(row)?));
        self.read(|db| rows(db, sql, params![to_word(kind)?, since.timestamp_millis()], read))
    }

    /// Closes a message's remark, or with no message all of a kind.
    pub fn close_remarks(&self, kind: RemarkKind, message: Option<&MessageId>) -> Result<()> {
        let sql = "UPDATE remarks SET closed = 1 WHERE kind = ?1 AND (?2 IS NULL OR message = ?2)";
        self.write(|db| execute(db, sql, params![to_word(kind)?, message.map(MessageId::as_str)])).map(drop)
    }

    /// What the user has lately said to Ember that has no remark of a kind, oldest first and without its secrets.
    pub fn unremarked_messages(&self, kind: RemarkKind, since: Timestamp) -> Result<Vec<Message>> {
        let zone = self.zone();
        let sql = "SELECT m.* FROM (SELECT * FROM messages ORDER BY seq DESC LIMIT ?) m
                   JOIN conversations c ON c.id = m.conversation JOIN runs ON runs.id = m.run
                   WHERE m.role = 'user' AND NOT m.forgotten AND NOT c.private AND runs.finished IS NOT NULL
                       AND m.labels ->> '$.untrusted[0]' IS NULL AND m.time >= ?
                       AND NOT EXISTS (SELECT 1 FROM remarks WHERE message = m.id AND kind = ?)
                   ORDER BY m.seq";
        self.read(|db| {
            let params = params![LATEST_MESSAGES, since.timestamp_millis(), to_word(kind)?];
            rows(db, sql, params, |row| read_concealed_message(row, zone))
        })
    }
}

fn read_remark(row: &Row) -> Query<Remark> {
    Ok(Remark { label: row.get("label")?, text: row.get("remark")? })
}

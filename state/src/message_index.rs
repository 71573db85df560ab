//! What recall searches: the words and vectors of all messages that are neither private nor forgotten.

use ember_protocol::{Message, MessageId, Result};
use rusqlite::{Connection, params};

use crate::Store;
use crate::conversations::{quote_for_match, read_concealed_message, read_message};
use crate::store::{Query, execute, row, rows};

/// How much of the index a process has read.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct IndexCursor {
    removals: i64,
    seq: i64,
    vector: i64,
}

/// A change to the index since a cursor.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum IndexNews<'a> {
    /// Something was removed: drop everything, for all of it follows.
    StartOver,
    /// A message. They come in the order of `seq`, and `time` is in milliseconds.
    Message { seq: i64, conversation: &'a str, speaker: Option<&'a str>, time: i64, bytes: u32 },
    /// The vector of a message that came before.
    Vector { seq: i64, vector: &'a [u8] },
}

impl Store {
    /// Tells `hear` what has changed since `cursor`, and returns the new cursor.
    pub fn index_news(&self, mut cursor: IndexCursor, mut hear: impl FnMut(IndexNews)) -> Result<IndexCursor> {
        self.read(|db| {
            let removals = row(db, "SELECT count FROM index_removals", [], |row| Ok(row.get(0)?))?.unwrap_or(0);
            if removals != cursor.removals || cursor.seq == 0 {
                hear(IndexNews::StartOver);
                cursor = IndexCursor { removals, seq: 0, vector: 0 };
            }
            let sql = "SELECT seq, conversation, speaker, time, octet_length(text)
                       FROM messages CROSS JOIN conversations c ON c.id = conversation
                       WHERE seq > ? AND NOT forgotten AND NOT private ORDER BY seq";
            rows(db, sql, [cursor.seq], |row| {
                cursor.seq = row.get(0)?;
                let conversation = row.get_ref(1)?.as_str().unwrap_or_default();
                let speaker = row.get_ref(2)?.as_str().ok();
                hear(IndexNews::Message {
                    seq: cursor.seq,
                    conversation,
                    speaker,
                    time: row.get(3)?,
                    bytes: row.get(4)?,
                });
                Ok(())
            })?;
            let sql = "SELECT number, seq, vector FROM message_vectors WHERE number > ? ORDER BY number";
            rows(db, sql, [cursor.vector], |row| {
                cursor.vector = row.get(0)?;
                hear(IndexNews::Vector { seq: row.get(1)?, vector: row.get_ref(2)?.as_blob().unwrap_or_default() });
                Ok(())
            })?;
            Ok(cursor)
        })
    }

    /// The `seq` of the last `limit` messages that hold a form of `word`, set apart by commas.
    pub fn messages_with_word(&self, word: &str, limit: u32) -> Result<String> {
        // As one value, which is much quicker than stepping through thousands of rows.
        let sql = "SELECT group_concat(rowid) FROM
                       (SELECT rowid FROM message_words WHERE message_words MATCH ? ORDER BY rowid DESC LIMIT ?)";
        let list = self.read(|db| row(db, sql, params![quote_for_match(word), limit], |row| Ok(row.get(0)?)))?;
        Ok(list.flatten().unwrap_or_default())
    }

    /// The message with this `seq`, without its secrets, unless it is gone or forgotten.
    pub fn message_at(&self, seq: i64) -> Result<Option<Message>> {
        let zone = self.zone();
        let sql = "SELECT * FROM messages WHERE seq = ? AND NOT forgotten";
        self.read(|db| row(db, sql, [seq], |row| read_concealed_message(row, zone)))
    }

    /// The last message that was stored outside a private chat, unless it is forgotten.
    pub fn latest_message(&self) -> Result<Option<Message>> {
        let zone = self.zone();
        let sql = "SELECT m.* FROM messages m CROSS JOIN conversations c ON c.id = conversation
                   WHERE NOT forgotten AND NOT private ORDER BY seq DESC LIMIT 1";
        self.read(|db| row(db, sql, [], |row| read_message(row, zone)))
    }

    /// The newest `limit` messages that have no vector yet, without their secrets.
    pub fn unembedded_messages(&self, limit: u32) -> Result<Vec<Message>> {
        let zone = self.zone();
        let sql = "SELECT m.* FROM unembedded_messages u CROSS JOIN messages m USING (seq) ORDER BY u.seq DESC LIMIT ?";
        self.read(|db| rows(db, sql, [limit], |row| read_concealed_message(row, zone)))
    }

    /// How many messages have no vector yet.
    pub fn count_unembedded(&self) -> Result<u32> {
        let sql = "SELECT count(*) FROM unembedded_messages";
        Ok(self.read(|db| row(db, sql, [], |row| Ok(row.get(0)?)))?.unwrap_or(0))
    }

    /// Stores the vectors of those messages that still wait for one.
    pub fn save_message_vectors(&self, vectors: &[(MessageId, Vec<u8>)]) -> Result<()> {
        let take = "DELETE FROM unembedded_messages WHERE seq = (SELECT seq FROM messages WHERE id = ?)";
        let add = "INSERT INTO message_vectors (seq, vector) SELECT seq, ? FROM messages WHERE id = ?";
        self.write(|db| {
            for (id, vector) in vectors {
                if execute(db, take, [id.as_str()])? > 0 {
                    execute(db, add, params![vector, id.as_str()])?;
                }
            }
            Ok(())
        })
    }
}

/// Drops what was made of a message whose indexed text has changed: its vector, and its conversation's summary.
pub(crate) fn reindex(db: &Connection, seq: i64) -> Query<()> {
    let sql =
        "UPDATE summaries SET lines = NULL WHERE conversation = (SELECT conversation FROM messages WHERE seq = ?)";
    execute(db, sql, [seq])?;
    if execute(db, "DELETE FROM message_vectors WHERE seq = ?", [seq])? > 0 {
        execute(db, "INSERT OR IGNORE INTO unembedded_messages VALUES (?)", [seq])?;
        execute(db, "UPDATE index_removals SET count = count + 1", [])?;
    }
    Ok(())
}

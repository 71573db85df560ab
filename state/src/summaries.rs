//! What prompts see of a conversation: its summary, and the messages that aren't forgotten.

use ember_protocol::{ConversationId, Labels, Message, MessageId, Result};
use rusqlite::params;

use crate::Store;
use crate::conversations::read_message;
use crate::results::as_edited;
use crate::store::{execute, json, row, rows, to_json, word};

/// A conversation's rolling summary.
#[derive(Debug, Clone, PartialEq)]
pub struct SummaryRecord {
    /// The last message that it covers.
    pub through: MessageId,
    /// Absent when it must be written again, as after one of its messages was forgotten.
    pub lines: Option<Vec<String>>,
    pub labels: Labels,
}

impl Store {
    /// A conversation's summary.
    pub fn summary(&self, conversation: &ConversationId) -> Result<Option<SummaryRecord>> {
        self.read(|db| {
            row(db, "SELECT * FROM summaries WHERE conversation = ?", [conversation.as_str()], |row| {
                let (through, lines) = (word(row, "through")?, json(row, "lines")?);
                Ok(SummaryRecord { through, lines, labels: json(row, "labels")? })
            })
        })
    }

    /// Stores the summary of the conversation that its last message is in.
    pub fn save_summary(&self, summary: &SummaryRecord) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO summaries SELECT conversation, id, ?, ? FROM messages WHERE id = ?";
        self.write(|db| {
            execute(db, sql, params![to_json(&summary.lines)?, to_json(&summary.labels)?, summary.through.as_str()])
        })
        .map(drop)
    }

    /// Deletes every summary.
    pub fn clear_summaries(&self) -> Result<()> {
        self.write(|db| execute(db, "DELETE FROM summaries", [])).map(drop)
    }

    /// The last `limit` messages between two others, oldest first, with her edits and without the forgotten ones.
    /// `after` is left out and `through` is not. Without them, the range starts and ends with the conversation.
    pub fn remembered_messages(
        &self,
        conversation: &ConversationId,
        after: Option<&MessageId>,
        through: Option<&MessageId>,
        limit: u32,
    ) -> Result<Vec<Message>> {
        let zone = self.zone();
        let sql = "SELECT * FROM (
                       SELECT * FROM messages WHERE conversation = ?1 AND NOT forgotten
                           AND seq > coalesce((SELECT seq FROM messages WHERE id = ?2), 0)
                           AND seq <= coalesce((SELECT seq FROM messages WHERE id = ?3), 1 << 62)
                       ORDER BY seq DESC LIMIT ?4
                   ) ORDER BY seq";
        let params =
            params![conversation.as_str(), after.map(MessageId::as_str), through.map(MessageId::as_str), limit];
        self.read(|db| rows(db, sql, params, |row| as_edited(db, read_message(row, zone)?)))
    }
}

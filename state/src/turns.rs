//! A turn in its conversation: adding one, putting one in the place of another, and what came before it.

use ember_protocol::{Conversation, ConversationId, Error, Labels, Message, MessageId, Result, RunId};
use rusqlite::{Connection, params};

use crate::Store;
use crate::conversations::{insert_conversation, insert_message_at, read_message};
use crate::results::as_edited;
use crate::runs::RunHead;
use crate::store::{Query, execute, json, row, rows, word};
use crate::temporary::Lifetime;

/// Where a new turn goes.
#[derive(Debug, Clone, Copy)]
pub enum Position<'a> {
    /// At the end of a conversation that is there.
    Last,
    /// At the start of a new conversation. The lifetime counts if that is temporary.
    First(&'a Conversation, Lifetime),
    /// In the place of one of the user's messages and its reply. Their run stays, for the record of what was done.
    InsteadOf(&'a MessageId),
}

impl Store {
    /// Stores a message with the run that will answer it.
    pub fn add_turn(&self, position: Position, message: &Message, head: &RunHead) -> Result<()> {
        self.write_durably(|db| {
            let seq = match position {
                Position::Last => None,
                Position::First(conversation, lifetime) => {
                    let is_held = conversation.temporary && lifetime == Lifetime::Process;
                    insert_conversation(db, conversation, is_held.then(|| self.holder()))?;
                    None
                }
                Position::InsteadOf(old) => Some(remove_turn(db, old)?),
            };
            insert_message_at(db, message, seq)?;
            self.save_run(db, head, &[], Some(self.holder())).map(drop)
        })
    }

    /// The labels of the message that started a run. The user's own typing has none.
    pub fn request_labels(&self, run: &RunId) -> Result<Labels> {
        let sql = "SELECT labels FROM messages WHERE run = ? AND role = 'user'";
        Ok(self.read(|db| row(db, sql, [run.as_str()], |row| json(row, "labels")))?.unwrap_or_default())
    }

    /// The same for a conversation's last request, if Ember has answered it with a question.
    pub fn labels_of_open_request(&self, conversation: &ConversationId) -> Result<Labels> {
        let sql = "SELECT labels FROM (
                       SELECT labels, run FROM messages WHERE conversation = ? AND role = 'user' ORDER BY seq DESC LIMIT 1
                   ) last WHERE EXISTS (SELECT 1 FROM steps WHERE run = last.run AND report ->> 'question' IS NOT NULL)";
        Ok(self.read(|db| row(db, sql, [conversation.as_str()], |row| json(row, "labels")))?.unwrap_or_default())
    }

    /// The last `limit` messages that a run can look back on, oldest first: all before the request after its own.
    /// A result in one reads as the user has left it.
    pub fn messages_in_view(&self, run: &RunId, limit: u32) -> Result<Vec<Message>> {
        let zone = self.zone();
        let sql = "WITH own AS (SELECT seq, conversation FROM messages WHERE run = ? AND role = 'user')
                   SELECT * FROM (
                       SELECT * FROM messages WHERE conversation = (SELECT conversation FROM own) AND seq < coalesce((
                           SELECT later.seq FROM messages later
                           WHERE later.conversation = (SELECT conversation FROM own) AND later.role = 'user'
                               AND later.seq > (SELECT seq FROM own) ORDER BY later.seq LIMIT 1
                       ), 1 << 62)
                       ORDER BY seq DESC LIMIT ?
                   ) ORDER BY seq";
        self.read(|db| rows(db, sql, params![run.as_str(), limit], |row| as_edited(db, read_message(row, zone)?)))
    }

    /// The runs of the turns above a run's own, the one that was started last first. An edited turn stays in its
    /// place, and is still what the next message answers.
    pub fn runs_before(&self, run: &RunId, limit: u32) -> Result<Vec<RunId>> {
        let sql = "WITH own AS (SELECT seq, conversation FROM messages WHERE run = ? AND role = 'user')
                   SELECT runs.id FROM runs CROSS JOIN messages asked ON asked.run = runs.id AND asked.role = 'user'
                   WHERE runs.conversation = (SELECT conversation FROM own) AND asked.seq < (SELECT seq FROM own)
                   ORDER BY runs.rowid DESC LIMIT ?";
        self.read(|db| rows(db, sql, params![run.as_str(), limit], |row| word(row, "id")))
    }
}

/// Deletes a request with its reply and any summary of them, and returns the request's `seq`.
fn remove_turn(db: &Connection, request: &MessageId) -> Query<i64> {
    let sql = "SELECT seq, conversation, run FROM messages WHERE id = ?";
    let found = row(db, sql, [request.as_str()], |row| Ok((row.get(0)?, row.get(1)?, row.get(2)?)))?;
    let (seq, conversation, run): (i64, String, Option<String>) =
        found.ok_or_else(|| Error::not_found(format!("There is no message {request}.")))?;
    let sql = "DELETE FROM summaries WHERE conversation = ? AND (SELECT seq FROM messages WHERE id = through) >= ?";
    execute(db, sql, params![conversation, seq])?;
    // An imported reply has no run, and is known by following its request.
    let sql = "DELETE FROM messages WHERE seq = ?2 OR run = ?3 OR (
                   ?3 IS NULL AND run IS NULL AND role = 'assistant'
                   AND seq = (SELECT min(seq) FROM messages WHERE conversation = ?1 AND seq > ?2)
               )";
    execute(db, sql, params![conversation, seq, run])?;
    Ok(seq)
}

/// The `seq` right after a run's request, if an edit has left that free in the middle of the conversation.
pub(crate) fn claim_place_of_reply(db: &Connection, run: &RunId) -> Query<Option<i64>> {
    let sql = "SELECT seq + 1 FROM messages asked WHERE run = ? AND role = 'user'
               AND NOT EXISTS (SELECT 1 FROM messages WHERE seq = asked.seq + 1)
               AND EXISTS (SELECT 1 FROM messages WHERE conversation = asked.conversation AND seq > asked.seq)";
    let place = row(db, sql, [run.as_str()], |row| Ok(row.get(0)?))?;
    if place.is_some() {
        // A process's copy of the search index has read past that place, and must start over.
        execute(db, "UPDATE index_removals SET count = count + 1", [])?;
    }
    Ok(place)
}

//! Private chats, which are in the database only while they last.

use ember_protocol::{ConversationId, Result};
use rusqlite::Connection;

use crate::store::{Query, execute, rows, word};
use crate::{Store, connection};

/// How long a chat that no process holds outlasts its last message.
const HOUR_MILLIS: i64 = 60 * 60 * 1000;

/// How long a new private chat lasts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lifetime {
    /// Until this process closes it, or ends.
    Process,
    /// Until an hour after its last message, so that one command after another can carry it on.
    Hour,
}

impl Store {
    /// The private chats that this process holds.
    pub fn own_private_chats(&self) -> Result<Vec<ConversationId>> {
        let sql = "SELECT id FROM conversations WHERE temporary AND holder = ?";
        self.read(|db| rows(db, sql, [self.holder()], |row| word(row, "id")))
    }

    /// The private chats whose hour is over, or whose process has died.
    pub fn lapsed_private_chats(&self) -> Result<Vec<ConversationId>> {
        let sql = "SELECT id, holder FROM conversations WHERE temporary AND (holder IS NOT NULL OR updated <= ?)";
        let mut chats: Vec<(ConversationId, Option<String>)> =
            self.read(|db| rows(db, sql, [self.now() - HOUR_MILLIS], |row| Ok((word(row, "id")?, row.get(1)?))))?;
        chats.retain(|(_, holder)| !holder.as_ref().is_some_and(|holder| self.is_alive(holder)));
        Ok(chats.into_iter().map(|(id, _)| id).collect())
    }

    /// Deletes a private chat, down to the bytes. It taught nothing and is in no backup, so nothing else changes.
    pub fn end_private_chat(&self, id: &ConversationId) -> Result<()> {
        self.write(|db| execute(db, "DELETE FROM conversations WHERE id = ? AND temporary", [id.as_str()]))?;
        self.compact().and(self.scrub())
    }
}

/// A copy of the database in memory without its private chats, so that they reach no other file even for a moment.
pub(crate) fn left_out(db: &Connection) -> Query<Connection> {
    let copy = connection::load(db)?;
    remove_from(&copy)?;
    Ok(copy)
}

/// Deletes the private chats from a copy of the database. Their bytes go when it is compacted.
pub(crate) fn remove_from(copy: &Connection) -> Query<()> {
    execute(copy, "DELETE FROM conversations WHERE temporary", []).map(drop)
}

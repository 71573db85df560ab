//! What Ember has brought up by herself, and what the user wanted less of.

use ember_protocol::{Nudge, Result, Timestamp};
use rusqlite::params;

use crate::Store;
use crate::store::{execute, row, to_word, word};

impl Store {
    /// Notes that a thing is being raised, and returns whether that is the first time.
    pub fn raise(&self, key: &str, nudge: Option<Nudge>) -> Result<bool> {
        let (now, sql) = (self.now(), "INSERT OR IGNORE INTO raised (key, nudge, time) VALUES (?, ?, ?)");
        Ok(self.write(|db| execute(db, sql, params![key, nudge.map(to_word).transpose()?, now]))? > 0)
    }

    /// Why Ember sent a notification about a thing, if she did and the user hasn't asked for less of it.
    pub fn raised_as(&self, key: &str) -> Result<Option<Nudge>> {
        let sql = "SELECT nudge FROM raised WHERE key = ? AND NOT unwelcome";
        Ok(self.read(|db| row(db, sql, [key], |row| word(row, "nudge")))?.flatten())
    }

    /// How many notifications she has sent of her own accord since then.
    pub fn count_nudges(&self, since: Timestamp) -> Result<u32> {
        let sql = "SELECT count(*) FROM raised WHERE nudge IS NOT NULL AND time >= ?";
        self.read(|db| Ok(db.query_row(sql, [since.timestamp_millis()], |row| row.get(0))?))
    }

    /// Marks the latest notification of a kind that isn't marked yet as unwelcome.
    pub fn mark_unwelcome(&self, nudge: Nudge) -> Result<()> {
        let sql = "UPDATE raised SET unwelcome = 1
                   WHERE rowid = (SELECT max(rowid) FROM raised WHERE nudge = ? AND NOT unwelcome)";
        self.write(|db| execute(db, sql, [to_word(nudge)?])).map(drop)
    }

    /// How many notifications of a kind were unwelcome.
    pub fn count_unwelcome(&self, nudge: Nudge) -> Result<u32> {
        let sql = "SELECT count(*) FROM raised WHERE nudge = ? AND unwelcome";
        self.read(|db| Ok(db.query_row(sql, [to_word(nudge)?], |row| row.get(0))?))
    }

    /// Forgets which were unwelcome.
    pub fn clear_unwelcome(&self) -> Result<()> {
        self.write(|db| execute(db, "UPDATE raised SET unwelcome = 0", [])).map(drop)
    }
}

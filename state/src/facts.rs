//! Facts about the user, with their sources.

use chrono_tz::Tz;
use ember_protocol::{Error, Fact, FactId, Hit, Message, MessageId, Result, Timestamp, UsedMemory};
use rusqlite::{Connection, Row, params};

use crate::Store;
use crate::conversations::{read_concealed_message, read_message};
use crate::store::{Query, execute, row, rows, timestamp, word};

/// A fact as it is stored.
#[derive(Debug, Clone, PartialEq)]
pub struct FactRecord {
    pub id: FactId,
    pub text: String,
    pub pinned: bool,
    /// It never fades.
    pub lasting: bool,
    /// From 0 to 1.
    pub salience: f32,
    /// When the user last said it.
    pub stated: Timestamp,
    /// When it was last learned, repeated or used.
    pub touched: Timestamp,
    /// The fact that took its place.
    pub replaced_by: Option<FactId>,
    /// Empty until it is embedded.
    pub vector: Vec<u8>,
}

/// A new or changed fact, with the message that brought the change.
#[derive(Debug, Clone, PartialEq)]
pub struct FactChange {
    pub fact: FactRecord,
    pub source: Option<MessageId>,
}

impl Store {
    /// Every fact, the replaced and faded ones too, the most recently stated first.
    pub fn facts(&self) -> Result<Vec<FactRecord>> {
        let zone = self.zone();
        self.read(|db| rows(db, "SELECT * FROM facts ORDER BY stated DESC, rowid DESC", [], |row| read_fact(row, zone)))
    }

    /// One fact.
    pub fn fact(&self, id: &FactId) -> Result<FactRecord> {
        let zone = self.zone();
        self.read(|db| row(db, "SELECT * FROM facts WHERE id = ?", [id.as_str()], |row| read_fact(row, zone)))?
            .ok_or_else(|| Error::not_found(format!("There is no fact {id}. `ember memory list` shows them all.")))
    }

    /// The texts of those facts that are still known.
    pub fn fact_texts(&self, ids: &[FactId]) -> Result<Vec<UsedMemory>> {
        let read = |row: &Row| Ok(UsedMemory { id: word(row, "id")?, text: row.get("text")? });
        self.read(|db| {
            let found = ids.iter().map(|id| row(db, "SELECT id, text FROM facts WHERE id = ?", [id.as_str()], read));
            found.filter_map(Query::transpose).collect()
        })
    }

    /// Facts as the user sees them: each with the latest message that said it, unless that is forgotten.
    pub fn with_sources<'a>(&self, facts: impl IntoIterator<Item = &'a FactRecord>) -> Result<Vec<Fact>> {
        let zone = self.zone();
        let sql = "SELECT m.* FROM fact_sources s JOIN messages m ON m.id = s.message
                   WHERE s.fact = ? AND NOT m.forgotten ORDER BY m.time DESC LIMIT 1";
        self.read(|db| {
            let show = |fact: &FactRecord| {
                let source = row(db, sql, [fact.id.as_str()], |row| read_concealed_message(row, zone))?.map(Hit::from);
                let (id, text) = (fact.id.clone(), fact.text.clone());
                Ok(Fact { id, text, pinned: fact.pinned, learned: fact.stated, source })
            };
            facts.into_iter().map(show).collect()
        })
    }

    /// Stores changed facts, and takes the messages that were read for them off the queue.
    pub fn save_facts(&self, changes: &[FactChange], read: &[MessageId]) -> Result<()> {
        self.write(|db| {
            for change in changes {
                save(db, change)?;
            }
            let sql = "DELETE FROM unread_messages WHERE seq = (SELECT seq FROM messages WHERE id = ?)";
            read.iter().try_for_each(|id| execute(db, sql, [id.as_str()]).map(drop))
        })
    }

    /// Takes back the learning of a fact, so that those it replaced hold again, and says whether it did.
    /// A fact that the user has said more than once stays.
    pub fn unlearn_fact(&self, id: &FactId) -> Result<bool> {
        self.write(|db| {
            let sql = "DELETE FROM facts WHERE id = ?1 AND (SELECT count(*) FROM fact_sources WHERE fact = ?1) <= 1";
            let deleted = execute(db, sql, [id.as_str()])? > 0;
            if deleted {
                execute(db, "UPDATE facts SET replaced_by = NULL WHERE replaced_by = ?", [id.as_str()])?;
            }
            Ok(deleted)
        })
    }

    /// Stores a fact's vector, unless the fact was reworded or forgotten meanwhile.
    pub fn save_fact_vector(&self, fact: &FactRecord) -> Result<()> {
        let sql = "UPDATE facts SET vector = ? WHERE id = ? AND text = ?";
        self.write(|db| execute(db, sql, params![fact.vector, fact.id.as_str(), fact.text])).map(drop)
    }

    /// Notes that facts were used now, so that they start fading afresh.
    pub fn touch_facts(&self, ids: &[FactId]) -> Result<()> {
        let (now, sql) = (self.now(), "UPDATE facts SET touched = ? WHERE id = ?");
        self.write(|db| ids.iter().try_for_each(|id| execute(db, sql, params![now, id.as_str()]).map(drop)))
    }

    /// The user's first `limit` messages that no facts were learned from yet.
    pub fn unread_messages(&self, limit: u32) -> Result<Vec<Message>> {
        let zone = self.zone();
        let sql = "SELECT m.* FROM unread_messages u CROSS JOIN messages m USING (seq) ORDER BY u.seq LIMIT ?";
        self.read(|db| rows(db, sql, [limit], |row| read_message(row, zone)))
    }

    /// Whether a message waits to be learned from. One in a private chat never does.
    pub fn is_unread(&self, id: &MessageId) -> Result<bool> {
        let sql = "SELECT 1 FROM messages JOIN unread_messages USING (seq) WHERE id = ?";
        Ok(self.read(|db| row(db, sql, [id.as_str()], |_| Ok(())))?.is_some())
    }

    /// Whether a message said something that a later one took back.
    pub fn is_outdated(&self, id: &MessageId) -> Result<bool> {
        let sql = "SELECT 1 FROM fact_sources s JOIN facts f ON f.id = s.fact
                   WHERE s.message = ? AND f.replaced_by IS NOT NULL";
        Ok(self.read(|db| row(db, sql, [id.as_str()], |_| Ok(())))?.is_some())
    }
}

fn save(db: &Connection, FactChange { fact, source }: &FactChange) -> Query<()> {
    if let Some(source) = source {
        // A message that was deleted or forgotten while it was being read teaches nothing.
        let sql = "SELECT 1 FROM messages WHERE id = ? AND NOT forgotten";
        if row(db, sql, [source.as_str()], |_| Ok(()))?.is_none() {
            return Ok(());
        }
    }
    execute(
        db,
        "INSERT INTO facts (id, text, pinned, lasting, salience, stated, touched, replaced_by, vector)
         VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)
         ON CONFLICT DO UPDATE SET
             (text, pinned, lasting, salience, stated, touched, replaced_by, vector) = (?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)",
        params![
            fact.id.as_str(),
            fact.text,
            fact.pinned,
            fact.lasting,
            fact.salience,
            fact.stated.timestamp_millis(),
            fact.touched.timestamp_millis(),
            fact.replaced_by.as_ref().map(FactId::as_str),
            Some(&fact.vector).filter(|vector| !vector.is_empty()),
        ],
    )?;
    if let Some(source) = source {
        execute(db, "INSERT OR IGNORE INTO fact_sources VALUES (?, ?)", [fact.id.as_str(), source.as_str()])?;
    }
    Ok(())
}

fn read_fact(row: &Row, zone: Tz) -> Query<FactRecord> {
    Ok(FactRecord {
        id: word(row, "id")?,
        text: row.get("text")?,
        pinned: row.get("pinned")?,
        lasting: row.get("lasting")?,
        salience: row.get("salience")?,
        stated: timestamp(row.get("stated")?, zone),
        touched: timestamp(row.get("touched")?, zone),
        replaced_by: word(row, "replaced_by")?,
        vector: row.get::<_, Option<_>>("vector")?.unwrap_or_default(),
    })
}

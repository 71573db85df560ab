//! Facts about the user, with their sources.

use chrono::{Datelike, NaiveDate};
use chrono_tz::Tz;
use ember_protocol::{Error, Fact, FactId, Hit, Message, MessageId, Result, Timestamp, UsedMemory};
use rusqlite::{Connection, Row, params};
use serde::{Deserialize, Serialize};

use crate::Store;
use crate::conversations::read_concealed_message;
use crate::store::{Query, execute, row, rows, timestamp, to_json, word};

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
    /// The embedding of its text, and then those of its topic and occasions. Empty until it is embedded.
    pub vector: Vec<u8>,
    /// Absent until the local model has filed it.
    pub filing: Option<Filing>,
}

/// Whom and what a fact is about, and when it matters.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Filing {
    /// In the fact's own words, such as "son". It is empty for the user herself.
    pub subject: String,
    pub kind: FactKind,
    /// Such as "home" or "diet".
    pub topic: String,
    /// What it matters for, such as "hotels".
    pub occasions: Vec<String>,
    pub day: Option<NaiveDate>,
    /// What may break a need, once a reply has been held to it.
    pub suspects: Option<Vec<String>>,
}

/// What kind of thing a fact tells.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FactKind {
    /// An allergy, a diet, or any other constraint.
    Need,
    Taste,
    #[default]
    Plain,
    Day,
    /// A day with something at stake, such as an exam's.
    BigDay,
    /// A birthday or an anniversary.
    Yearly,
}

impl FactRecord {
    pub fn kind(&self) -> Option<FactKind> {
        self.filing.as_ref().map(|filing| filing.kind)
    }

    /// The day that it is about. That of a yearly one is the first from `today` on.
    pub fn day(&self, today: NaiveDate) -> Option<NaiveDate> {
        let day = self.filing.as_ref()?.day?;
        if self.kind() != Some(FactKind::Yearly) {
            return Some(day);
        }
        // In most years, 29 February is kept on the 28th.
        let in_year = |year| day.with_year(year).or_else(|| day.pred_opt()?.with_year(year));
        [today.year(), today.year() + 1].into_iter().filter_map(in_year).find(|day| *day >= today)
    }
}

/// Which of the messages that no facts were learned from yet.
#[derive(Debug, Clone, Copy)]
pub enum Unread {
    All,
    /// Those that were said to Ember herself since then.
    SaidSince(Timestamp),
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
        let today = timestamp(self.now(), zone).date_naive();
        let sql = "SELECT m.* FROM fact_sources s JOIN messages m ON m.id = s.message
                   WHERE s.fact = ? AND NOT m.forgotten ORDER BY m.time DESC LIMIT 1";
        self.read(|db| {
            let show = |fact: &FactRecord| {
                let source = row(db, sql, [fact.id.as_str()], |row| read_concealed_message(row, zone))?.map(Hit::from);
                let (id, text) = (fact.id.clone(), fact.text.clone());
                Ok(Fact { id, text, pinned: fact.pinned, learned: fact.stated, day: fact.day(today), source })
            };
            facts.into_iter().map(show).collect()
        })
    }

    /// The facts that a message said.
    pub fn facts_from(&self, message: &MessageId) -> Result<Vec<FactRecord>> {
        let (zone, sql) =
            (self.zone(), "SELECT f.* FROM fact_sources s JOIN facts f ON f.id = s.fact WHERE s.message = ?");
        self.read(|db| rows(db, sql, [message.as_str()], |row| read_fact(row, zone)))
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
        let sql = "UPDATE facts SET vector = ? WHERE id = ? AND text = ? AND vector IS NULL";
        self.write(|db| execute(db, sql, params![fact.vector, fact.id.as_str(), fact.text])).map(drop)
    }

    /// Has the facts that hold filed anew.
    pub fn unfile_facts(&self) -> Result<()> {
        self.write(|db| execute(db, "UPDATE facts SET filing = NULL WHERE replaced_by IS NULL", [])).map(drop)
    }

    /// Notes that facts were used now, so that they start fading afresh.
    pub fn touch_facts(&self, ids: &[FactId]) -> Result<()> {
        let (now, sql) = (self.now(), "UPDATE facts SET touched = ? WHERE id = ?");
        self.write(|db| ids.iter().try_for_each(|id| execute(db, sql, params![now, id.as_str()]).map(drop)))
    }

    /// The user's first `limit` messages that no facts were learned from yet, without their secrets.
    pub fn unread_messages(&self, which: Unread, limit: u32) -> Result<Vec<Message>> {
        let zone = self.zone();
        let since = if let Unread::SaidSince(time) = which { Some(time.timestamp_millis()) } else { None };
        let sql = "SELECT m.* FROM unread_messages u CROSS JOIN messages m USING (seq)
                   WHERE ?1 IS NULL OR (m.run IS NOT NULL AND m.time >= ?1) ORDER BY u.seq LIMIT ?2";
        self.read(|db| rows(db, sql, params![since, limit], |row| read_concealed_message(row, zone)))
    }

    /// How many of those there are.
    pub fn count_unread(&self) -> Result<u32> {
        self.read(|db| Ok(db.query_row("SELECT count(*) FROM unread_messages", [], |row| row.get(0))?))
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
        "INSERT INTO facts (id, text, pinned, lasting, salience, stated, touched, replaced_by, vector, filing)
         VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10)
         ON CONFLICT DO UPDATE SET (text, pinned, lasting, salience, stated, touched, replaced_by, vector, filing)
             = (?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10)",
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
            fact.filing.as_ref().map(to_json).transpose()?,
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
        // A backup of an earlier format has no such column.
        filing: row.get::<_, String>("filing").ok().and_then(|json| serde_json::from_str(&json).ok()),
    })
}

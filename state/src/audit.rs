//! The audit log: a hash chain whose payloads can be erased.

use ember_protocol::{Action, ActionId, AuditEntry, AuditKind, AuditPayload, Error, Result, RunId};
use rusqlite::{Connection, params};
use sha2::{Digest, Sha256};

use crate::secrets::{conceal_with, records, told};
use crate::store::{Query, execute, json, row, rows, timestamp, to_json, to_word, word};
use crate::{Store, actions};

/// An entry to append.
#[derive(Debug, Clone, PartialEq)]
pub struct NewEntry {
    pub kind: AuditKind,
    pub run: Option<RunId>,
    pub action: Option<ActionId>,
    pub payload: AuditPayload,
}

impl Store {
    /// Appends an entry, without its secrets.
    pub fn append_audit(&self, entry: &NewEntry) -> Result<()> {
        let time = self.now();
        self.write(|db| {
            let known = told::around_run(db, entry.run.as_ref().map(RunId::as_str))?;
            let (payload, salt) =
                (to_json(&concealed_payload(&entry.payload, &known))?, hex::encode(rand::random::<[u8; 16]>()));
            let (kind, digest) = (to_word(entry.kind)?, hash(&[&salt, &payload]));
            let (run, action) =
                (entry.run.as_ref().map(RunId::to_string), entry.action.as_ref().map(ActionId::to_string));
            append(db, &Stored { time, kind, run, action, payload: Some(payload), salt: Some(salt), digest })
        })
    }

    /// Entries below the number `before`, newest first. Neither they nor their actions show a secret.
    pub fn audit(&self, before: Option<i64>, limit: u32) -> Result<Vec<AuditEntry>> {
        let zone = self.zone();
        self.read(|db| {
            let sql = "SELECT * FROM audit WHERE number < ? ORDER BY number DESC LIMIT ?";
            rows(db, sql, params![before.unwrap_or(i64::MAX), limit], |row| {
                let action: Option<ActionId> = word(row, "action")?;
                let action = action.map(|id| actions::find(db, &id, zone)).transpose()?.flatten();
                let run: Option<RunId> = word(row, "run")?;
                // Earlier versions knew fewer secrets, and one may have been named since the entry was written.
                let known = told::around_run(db, run.as_ref().map(RunId::as_str))?;
                let payload: Option<AuditPayload> = json(row, "payload")?;
                Ok(AuditEntry {
                    number: row.get("number")?,
                    time: timestamp(row.get("time")?, zone),
                    kind: word(row, "kind")?,
                    run,
                    payload: payload.map(|payload| concealed_payload(&payload, &known)),
                    action: action.map(|record| concealed_action(record.action, &known)),
                })
            })
        })
    }

    /// Erases the payloads that hold `text`, in any case of its ASCII letters.
    pub fn erase_audit_holding(&self, text: &str) -> Result<()> {
        self.write(|db| {
            // A payload is JSON, and so is the request that an outward entry quotes.
            let escape = |text: &str| to_json(&text).map(|json| json[1..json.len() - 1].to_owned());
            let once = escape(text)?;
            let sql = "UPDATE audit SET payload = NULL, salt = NULL
                       WHERE instr(lower(payload), lower(?)) OR instr(lower(payload), lower(?))";
            execute(db, sql, [&once, &escape(&once)?]).map(drop)
        })
    }

    /// Recomputes the chain, and returns its length.
    pub fn verify_audit(&self) -> Result<u64> {
        self.read(verify)
    }
}

fn concealed_payload(payload: &AuditPayload, known: &[String]) -> AuditPayload {
    AuditPayload {
        summary: conceal_with(&payload.summary, known).into(),
        detail: records::in_text(&payload.detail, known),
    }
}

fn concealed_action(mut action: Action, known: &[String]) -> Action {
    records::in_value(&mut action.arguments, known);
    Action { summary: conceal_with(&action.summary, known).into(), ..action }
}

fn verify(db: &Connection) -> Query<u64> {
    let broken = |number| Error::damaged(format!("The audit log was changed at entry {number}."));
    let (mut before, mut count) = (String::new(), 0);
    let mut statement = db.prepare("SELECT * FROM audit ORDER BY number")?;
    let mut entries = statement.query([])?;
    while let Some(entry) = entries.next()? {
        count += 1;
        let stored = Stored::read(entry)?;
        let salt = stored.salt.as_deref().unwrap_or_default();
        let payload_is_sound = stored.payload.as_ref().is_none_or(|payload| hash(&[salt, payload]) == stored.digest);
        before = stored.link(&before);
        if !payload_is_sound || before != entry.get::<_, String>("hash")? {
            return Err(broken(count).into());
        }
    }
    let written: Option<i64> = row(db, "SELECT seq FROM sqlite_sequence WHERE name = 'audit'", [], |r| Ok(r.get(0)?))?;
    if written.unwrap_or(0) != count as i64 {
        return Err(broken(count + 1).into());
    }
    Ok(count)
}

/// An entry as its row has it, apart from its place in the chain.
struct Stored {
    time: i64,
    kind: String,
    run: Option<String>,
    action: Option<String>,
    payload: Option<String>,
    salt: Option<String>,
    digest: String,
}

impl Stored {
    fn read(row: &rusqlite::Row) -> Query<Self> {
        Ok(Self {
            time: row.get("time")?,
            kind: row.get("kind")?,
            run: row.get("run")?,
            action: row.get("action")?,
            payload: row.get("payload")?,
            salt: row.get("salt")?,
            digest: row.get("digest")?,
        })
    }

    fn link(&self, before: &str) -> String {
        let [run, action] = [&self.run, &self.action].map(|id| id.as_deref().unwrap_or_default());
        hash(&[before, &self.time.to_string(), &self.kind, run, action, &self.digest])
    }
}

fn append(db: &Connection, entry: &Stored) -> Query<()> {
    let sql = "SELECT hash FROM main.audit ORDER BY number DESC LIMIT 1";
    let before: String = row(db, sql, [], |row| Ok(row.get(0)?))?.unwrap_or_default();
    let Stored { time, kind, run, action, payload, salt, digest } = entry;
    let sql =
        "INSERT INTO main.audit (time, kind, run, action, payload, salt, digest, hash) VALUES (?, ?, ?, ?, ?, ?, ?, ?)";
    execute(db, sql, params![time, kind, run, action, payload, salt, digest, entry.link(&before)]).map(drop)
}

/// Chains on the entries of the attached database `other` that this log lacks.
pub(crate) fn append_from_other(db: &Connection) -> Query<()> {
    let sql = "SELECT * FROM other.audit WHERE digest NOT IN (SELECT digest FROM main.audit) ORDER BY number";
    db.prepare(sql)?.query_and_then([], Stored::read)?.try_for_each(|entry| append(db, &entry?))
}

fn hash(parts: &[&str]) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.len() as u64).to_le_bytes());
        hasher.update(part);
    }
    hex::encode(hasher.finalize())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::open;

    fn verify_after(change: impl FnOnce(&Store)) -> Result<u64> {
        let (_folder, state) = open();
        for summary in ["one", "say \"two\"", "three"] {
            let payload = AuditPayload { summary: summary.into(), detail: String::new() };
            state.store.append_audit(&NewEntry { kind: AuditKind::Outward, run: None, action: None, payload }).unwrap();
        }
        change(&state.store);
        state.store.verify_audit()
    }

    #[test]
    fn erasing_a_payload_keeps_the_chain() {
        let erased = verify_after(|store| {
            store.erase_audit_holding("Say \"two\"").unwrap();
            let kept: Vec<bool> = store.audit(None, 9).unwrap().iter().map(|e| e.payload.is_some()).collect();
            assert_eq!(kept, [true, false, true]);
        });
        assert_eq!(erased, Ok(3));
    }

    #[test]
    fn tampering_breaks_the_chain() {
        for sql in [
            "UPDATE audit SET payload = replace(payload, 'one', 'uno')",
            "UPDATE audit SET time = 1 WHERE number = 2",
            "DELETE FROM audit WHERE number = 1",
            "DELETE FROM audit WHERE number = 3",
        ] {
            assert!(verify_after(|store| store.write(|db| execute(db, sql, [])).map(drop).unwrap()).is_err(), "{sql}");
        }
    }
}

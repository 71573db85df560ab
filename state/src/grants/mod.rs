//! Follows the granted folders, and erases what Ember has read from one when its grant is taken back.
//!
//! The database notes each grant, so one that goes is noticed however the settings were changed.

mod replies;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use ember_protocol::Result;
use rusqlite::{Connection, params};
use serde_json::Value;

use crate::store::{Query, execute, json, rows};
use crate::{State, Store, files};
use replies::Read;

/// What stands in place of a file's text.
const ERASED: &str = "[from a folder that is no longer granted]";

/// The granted folders, against those that the database has noted.
pub(crate) struct Grants {
    /// Each granted folder's real path, by the path in the settings.
    granted: BTreeMap<String, String>,
    are_noted: bool,
    revoked: Vec<String>,
    /// The notes are Ember's to read, though they may lie within a granted folder.
    home: PathBuf,
}

impl State {
    /// Notes new grants, and erases the text of folders whose grant is gone, from the backups too. Says whether any was.
    pub fn follow_grants(&self) -> Result<bool> {
        let grants = self.grants()?;
        if grants.are_noted && grants.revoked.is_empty() {
            return Ok(false);
        }
        // Nothing is indexed meanwhile, and another process may have done all this by now.
        let _indexing = self.home.lock("index")?;
        let grants = self.grants()?;
        if !grants.revoked.is_empty() {
            for name in self.store.read(|db| grants.revoked_undo_copies(db))? {
                files::remove(&self.home.undo().join(name))?;
            }
            self.store.purge(|store| grants.erase_revoked(store))?;
        }
        self.store.write(|db| grants.note(db))?;
        Ok(!grants.revoked.is_empty())
    }

    pub(crate) fn grants(&self) -> Result<Grants> {
        let sql = "SELECT named, real FROM granted_folders";
        let noted: Vec<(String, String)> = self.store.read(|db| rows(db, sql, [], |r| Ok((r.get(0)?, r.get(1)?))))?;
        let noted = BTreeMap::from_iter(noted);
        let mut granted = BTreeMap::new();
        for folder in &self.settings.get().folders {
            let named = folder.to_string_lossy().into_owned();
            let real = folder.canonicalize().ok().map(|real| real.to_string_lossy().into_owned());
            // A folder on a disk that is unplugged is still granted.
            let real = real.or_else(|| noted.get(&named).cloned()).unwrap_or_else(|| named.clone());
            granted.insert(named, real);
        }
        let are_noted = granted == noted;
        let mut revoked: Vec<String> = noted.into_values().collect();
        if revoked.is_empty() {
            // Earlier formats noted no grants, so there the index alone shows what was granted.
            revoked.extend(self.store.indexed_files()?.into_iter().map(|file| file.path));
        }
        revoked.retain(|path| !lies_in(path, granted.values()));
        let home = self.home.root().canonicalize().unwrap_or_else(|_| self.home.root().to_owned());
        Ok(Grants { granted, are_noted, revoked, home })
    }
}

impl Grants {
    /// Erases the revoked folders' text, and the replies that were made from it.
    pub fn erase_revoked(&self, store: &Store) -> Result<()> {
        if self.revoked.is_empty() {
            return Ok(());
        }
        store.write_durably(|db| {
            self.unindex(db)?;
            let read = self.erase_in_actions(db)?;
            self.erase_in_reports(db)?;
            read.erase_in_replies(db)
        })
    }

    fn note(&self, db: &Connection) -> Query<()> {
        execute(db, "DELETE FROM granted_folders", [])?;
        for (named, real) in &self.granted {
            execute(db, "INSERT INTO granted_folders VALUES (?, ?)", [named, real])?;
        }
        Ok(())
    }

    fn is_revoked(&self, path: &Value) -> bool {
        let Some(path) = path.as_str() else { return false };
        let is_granted = lies_in(path, self.granted.values()) || Path::new(path).starts_with(&self.home);
        !is_granted && lies_in(path, &self.revoked)
    }

    fn unindex(&self, db: &Connection) -> Query<()> {
        let mut paths: Vec<String> = rows(db, "SELECT path FROM documents", [], |row| Ok(row.get(0)?))?;
        paths.retain(|path| !lies_in(path, self.granted.values()));
        if paths.is_empty() {
            return Ok(());
        }
        // Building the word index anew is far quicker than wiping a folder's words from it one by one.
        execute(db, "INSERT INTO passage_words (passage_words, rank) VALUES ('secure-delete', 0)", [])?;
        for path in paths {
            execute(db, "DELETE FROM documents WHERE path = ?", [path])?;
        }
        execute(db, "INSERT INTO passage_words (passage_words) VALUES ('rebuild')", [])?;
        execute(db, "INSERT INTO passage_words (passage_words, rank) VALUES ('secure-delete', 1)", []).map(drop)
    }

    fn erase_in_actions(&self, db: &Connection) -> Query<Read> {
        let mut read = Read::default();
        let sql = "SELECT id, run, tool, outcome FROM actions
                   WHERE outcome IS NOT NULL AND (tool LIKE 'files.%' OR tool LIKE 'documents.%')";
        let actions: Vec<(String, Option<String>, String, Value)> =
            rows(db, sql, [], |row| Ok((row.get(0)?, row.get(1)?, row.get(2)?, json(row, "outcome")?)))?;
        for (id, run, tool, before) in actions {
            let mut outcome = before.clone();
            let texts = self.erase_in_outcome(&tool, &mut outcome);
            if outcome == before {
                continue;
            }
            execute(db, "UPDATE actions SET outcome = ? WHERE id = ?", [outcome.to_string(), id])?;
            for (path, text) in &texts {
                read.add(run.as_deref(), path.as_str().unwrap_or_default(), text.as_str().unwrap_or_default());
            }
        }
        Ok(read)
    }

    /// Returns the texts that it erased, each after its file's path.
    fn erase_in_outcome(&self, tool: &str, outcome: &mut Value) -> Vec<(Value, Value)> {
        let mut texts = Vec::new();
        for passage in items(outcome, "passages") {
            if self.erase_source(&mut passage["source"]) {
                texts.push((
                    passage["source"]["location"].clone(),
                    std::mem::replace(&mut passage["text"], ERASED.into()),
                ));
            }
        }
        let mut file = Some(outcome["subject"].clone()).filter(|path| tool == "files.read" && self.is_revoked(path));
        for source in items(outcome, "sources") {
            if self.erase_source(source) {
                file = Some(source["location"].clone());
            }
        }
        if let Some(file) = file {
            texts.push((file, std::mem::replace(&mut outcome["text"], ERASED.into())));
        }
        if self.is_revoked(&outcome["undo"]["change"]["path"]) {
            outcome["undo"] = Value::Null;
        }
        texts
    }

    fn erase_in_reports(&self, db: &Connection) -> Query<()> {
        let sql = "SELECT rowid, report FROM steps WHERE json_array_length(report, '$.sources') > 0";
        let reports: Vec<(i64, Value)> = rows(db, sql, [], |row| Ok((row.get(0)?, json(row, "report")?)))?;
        for (rowid, before) in reports {
            let mut report = before.clone();
            for source in items(&mut report, "sources") {
                self.erase_source(source);
            }
            if report != before {
                execute(db, "UPDATE steps SET report = ? WHERE rowid = ?", params![report.to_string(), rowid])?;
            }
        }
        Ok(())
    }

    /// Leaves a source its file's name alone, and says whether that is a revoked file. Its place may be a heading.
    fn erase_source(&self, source: &mut Value) -> bool {
        let is_revoked = self.is_revoked(&source["location"]);
        if is_revoked {
            source["excerpt"] = ERASED.into();
            source["place"] = Value::Null;
        }
        is_revoked
    }

    /// The names of the copies that only changes to revoked files would be undone from.
    fn revoked_undo_copies(&self, db: &Connection) -> Query<BTreeSet<String>> {
        let sql = "SELECT outcome -> '$.undo.change' AS change FROM actions
                   WHERE outcome ->> '$.undo.change.revision.before' IS NOT NULL";
        let changes: Vec<Value> = rows(db, sql, [], |row| json(row, "change"))?;
        let (mut revoked, mut needed) = (BTreeSet::new(), BTreeSet::new());
        for change in &changes {
            // An imported archive could name any path.
            let is_fingerprint = |name: &&str| !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_hexdigit());
            let name = change["revision"]["before"].as_str().filter(is_fingerprint).map(str::to_owned);
            let names = if self.is_revoked(&change["path"]) { &mut revoked } else { &mut needed };
            names.extend(name);
        }
        Ok(&revoked - &needed)
    }
}

fn lies_in<'a>(path: &str, folders: impl IntoIterator<Item = &'a String>) -> bool {
    folders.into_iter().any(|folder| Path::new(path).starts_with(folder))
}

fn items<'a>(record: &'a mut Value, field: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    record.get_mut(field).and_then(Value::as_array_mut).into_iter().flatten().filter(|item| item.is_object())
}

//! Erases a revoked file's text from what Ember said with it in view.
//!
//! A turn that read the file loses its whole reply. A later turn that could see that reply loses the lines that
//! repeat something of the file.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use ember_protocol::Labels;
use rusqlite::{Connection, params};
use serde_json::Value;

use super::ERASED;
use crate::store::{Query, execute, json, row, rows};
use crate::{message_index, schema};

/// So many words in a row are a quotation.
const QUOTED_WORDS: usize = 3;

/// What was read of the revoked files.
#[derive(Default)]
pub(super) struct Read {
    /// The files that each run read.
    paths: BTreeMap<String, BTreeSet<String>>,
    /// The marks of each file's text, by the file's name, which is all that a label has of it.
    marks: BTreeMap<String, BTreeSet<String>>,
}

impl Read {
    pub fn add(&mut self, run: Option<&str>, path: &str, text: &str) {
        let name = Path::new(path).file_name().unwrap_or_default().to_string_lossy().into_owned();
        self.marks.entry(name).or_default().extend(marks(text));
        if let Some(run) = run {
            self.paths.entry(run.into()).or_default().insert(path.into());
        }
    }

    pub fn erase_in_replies(&self, db: &Connection) -> Query<()> {
        for (run, names) in self.runs_that_saw(db)? {
            let sql = "SELECT request, attachments FROM runs WHERE id = ?";
            let asked = row(db, sql, [&run], |row| Ok((row.get(0)?, json(row, "attachments")?)))?;
            let (request, attached): (String, BTreeSet<String>) = asked.unwrap_or_default();
            let read = self.paths.get(&run);
            // A file that the user attached was given by her hand, and not by the grant.
            if read.is_some_and(|read| read.is_subset(&attached)) {
                continue;
            }
            let typed: BTreeSet<String> = marks(&request).collect();
            let is_files =
                |mark: &String| !typed.contains(mark) && names.iter().any(|name| self.marks[*name].contains(mark));
            let in_lines = |text: &str| {
                let lines =
                    text.split('\n').map(|line| if marks(line).any(|mark| is_files(&mark)) { ERASED } else { line });
                let mut lines: Vec<&str> = lines.collect();
                lines.dedup_by(|a, b| *a == ERASED && *b == ERASED);
                lines.join("\n")
            };
            erase_in_run(db, &run, &|text| if read.is_some() { ERASED.into() } else { in_lines(text) }, &in_lines)?;
        }
        Ok(())
    }

    /// The runs that had a revoked file in view, or something made from one, each with those files' names.
    fn runs_that_saw(&self, db: &Connection) -> Query<BTreeMap<String, BTreeSet<&String>>> {
        let mut runs: BTreeMap<String, BTreeSet<&String>> = BTreeMap::new();
        if self.marks.is_empty() {
            return Ok(runs);
        }
        let sql = "SELECT run, report -> '$.labels' AS labels FROM steps
                   WHERE json_array_length(report, '$.labels.untrusted') > 0";
        for (run, labels) in rows(db, sql, [], |row| Ok((row.get::<_, String>(0)?, json::<Labels>(row, "labels")?)))? {
            for name in self.marks.keys() {
                if labels.untrusted.iter().any(|origin| origin.ends_with(&format!(" {name}"))) {
                    runs.entry(run.clone()).or_default().insert(name);
                }
            }
        }
        for run in self.paths.keys() {
            runs.entry(run.clone()).or_default();
        }
        Ok(runs)
    }
}

/// What shows that another text repeats this one: its runs of words, its figures and its names.
fn marks(text: &str) -> impl Iterator<Item = String> {
    text.split(['\n', '!', '?']).flat_map(|line| line.split(". ")).flat_map(|sentence| {
        let words: Vec<&str> = sentence.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let mut marks: Vec<String> = words.windows(QUOTED_WORDS).map(|run| run.join(" ").to_lowercase()).collect();
        for (at, word) in words.iter().enumerate().filter(|(_, word)| word.len() >= 3) {
            // Any word has a capital at the start of a sentence, unless it is all that is said.
            let is_name = word.starts_with(char::is_uppercase) && (at > 0 || words.len() < QUOTED_WORDS);
            if is_name || word.contains(|c: char| c.is_ascii_digit()) {
                marks.push(word.to_lowercase());
            }
        }
        marks
    })
}

/// Rewrites what a run said with `in_reply`, and the prose in its records with `in_record`.
fn erase_in_run(
    db: &Connection,
    run: &str,
    in_reply: &dyn Fn(&str) -> String,
    in_record: &dyn Fn(&str) -> String,
) -> Query<()> {
    let its_reply = "run = ? AND role = 'assistant'";
    for seq in rewrite(db, ("messages", "text"), its_reply, run, in_reply)? {
        message_index::reindex(db, seq)?;
    }
    // A backup keeps its format.
    if schema::format(db)? >= 3 {
        rewrite(db, ("messages", "concealed"), its_reply, run, in_reply)?;
    }
    if schema::format(db)? >= 4 {
        // A version that the user edited keeps her own lines.
        for (author, change) in [("assistant", in_reply), ("user", in_record)] {
            let filter = format!("author = '{author}' AND message IN (SELECT id FROM messages WHERE run = ?)");
            rewrite(db, ("result_versions", "text"), &filter, run, change)?;
        }
    }
    rewrite(db, ("runs", "reply"), "id = ?", run, in_reply)?;
    rewrite(db, ("steps", "result"), "run = ?", run, in_reply)?;
    for (column, filter) in
        [(("runs", "caveats"), "id = ?"), (("steps", "spec"), "run = ?"), (("steps", "report"), "run = ?")]
    {
        rewrite(db, column, filter, run, &|json| in_json(json, in_record))?;
    }
    // What went to a cloud model held it.
    execute(db, "UPDATE audit SET payload = NULL, salt = NULL WHERE run = ? AND kind = 'outward'", [run]).map(drop)
}

/// Stores what `change` makes of a column in the rows of a run, and returns the rows that changed.
fn rewrite(
    db: &Connection,
    (table, column): (&str, &str),
    filter: &str,
    run: &str,
    change: &dyn Fn(&str) -> String,
) -> Query<Vec<i64>> {
    let sql = format!("SELECT rowid, {column} FROM {table} WHERE {column} != '' AND {filter}");
    let mut changed = Vec::new();
    for (rowid, old) in rows(db, &sql, [run], |row| Ok((row.get::<_, i64>(0)?, row.get::<_, String>(1)?)))? {
        let new = change(&old);
        if new != old {
            execute(db, &format!("UPDATE {table} SET {column} = ? WHERE rowid = ?"), params![new, rowid])?;
            changed.push(rowid);
        }
    }
    Ok(changed)
}

fn in_json(json: &str, change: &dyn Fn(&str) -> String) -> String {
    fn in_value(value: &mut Value, change: &dyn Fn(&str) -> String) {
        match value {
            // Ids and tags have no spaces.
            Value::String(text) if text.contains(' ') => *text = change(text),
            Value::Array(items) => items.iter_mut().for_each(|item| in_value(item, change)),
            Value::Object(fields) => {
                let prose =
                    fields.iter_mut().filter(|(key, _)| !matches!(key.as_str(), "labels" | "location" | "title"));
                prose.for_each(|(_, field)| in_value(field, change));
            }
            _ => {}
        }
    }
    let Ok(before) = serde_json::from_str::<Value>(json) else { return json.into() };
    let mut after = before.clone();
    in_value(&mut after, change);
    if after == before { json.into() } else { after.to_string() }
}

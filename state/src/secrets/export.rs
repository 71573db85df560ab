//! Takes the secrets out of a copy of the database that is to leave the data folder.

use std::collections::HashMap;

use rusqlite::{Connection, params};
use serde_json::Value;

use super::{conceal, conceal_with, told, traceable_in};
use crate::store::{Query, execute};

const OF_ITS_RUN: &str = "(SELECT conversation FROM runs WHERE runs.id = run)";

/// A table with the way to a row's conversation, its columns of plain text, and its columns of JSON.
/// Events are not among them: a changed one would spoil its original on a shared calendar.
const TABLES: [(&str, &str, &[&str], &[&str]); 12] = [
    ("conversations", "id", &["title"], &[]),
    ("messages", "conversation", &["text"], &[]),
    ("summaries", "conversation", &[], &["lines"]),
    ("runs", "conversation", &["request", "reply", "error"], &["caveats"]),
    ("steps", OF_ITS_RUN, &["result", "error"], &["spec", "report"]),
    ("actions", OF_ITS_RUN, &[], &["arguments", "proposal", "approval", "outcome"]),
    ("drafts", OF_ITS_RUN, &[], &["arguments"]),
    ("results", "conversation", &["title"], &[]),
    ("result_versions", "(SELECT conversation FROM results WHERE results.id = result)", &["text"], &[]),
    ("facts", "NULL", &["text"], &[]),
    ("reminders", "NULL", &["text"], &[]),
    ("list_items", "NULL", &["text"], &[]),
];

/// The fields of JSON whose values are Ember's own words, whatever a password happens to be.
const TAGS: [&str; 7] = ["effect", "form", "id", "kind", "status", "type", "verdict"];

/// The traceable secrets of each conversation.
type Known = HashMap<String, Vec<String>>;

/// Rewrites `copy`. The secrets' bytes go when it is compacted.
pub(crate) fn remove_from(copy: &Connection) -> Query<()> {
    let mut known = Known::new();
    for (conversation, text) in told::messages_with_secrets(copy)? {
        known.entry(conversation.to_string()).or_default().extend(traceable_in(&text));
    }
    for (table, conversation, texts, records) in TABLES {
        for column in texts {
            rewrite(copy, (table, column), conversation, &known, |text, known| Some(conceal_with(text, known).into()))?;
        }
        for column in records {
            rewrite(copy, (table, column), conversation, &known, |json, known| Some(in_json(json, known)))?;
        }
    }
    // An entry's hash covers its payload, which can therefore be erased and not changed.
    rewrite(copy, ("audit", "payload"), OF_ITS_RUN, &known, |json, known| {
        (in_json(json, known) == json).then(|| json.into())
    })?;
    // The index of the granted folders is never imported.
    Ok(copy.execute_batch(
        "UPDATE audit SET salt = NULL WHERE payload IS NULL AND salt IS NOT NULL;
         UPDATE messages SET concealed = NULL WHERE concealed IS NOT NULL;
         DELETE FROM passages;
         DELETE FROM documents;",
    )?)
}

/// Stores what `change` makes of each value of a column, given the secrets of its conversation.
fn rewrite(
    db: &Connection,
    (table, column): (&str, &str),
    conversation: &str,
    known: &Known,
    change: impl Fn(&str, &[String]) -> Option<String>,
) -> Query<()> {
    let mut changes: Vec<(i64, Option<String>)> = Vec::new();
    let mut select =
        db.prepare(&format!("SELECT rowid, {column}, {conversation} FROM {table} WHERE {column} != ''"))?;
    let mut found = select.query([])?;
    while let Some(row) = found.next()? {
        let (old, conversation): (String, Option<String>) = (row.get(1)?, row.get(2)?);
        let new = change(&old, conversation.and_then(|id| known.get(&id)).map_or(&[], Vec::as_slice));
        if new.as_ref() != Some(&old) {
            changes.push((row.get(0)?, new));
        }
    }
    for (rowid, new) in changes {
        execute(db, &format!("UPDATE {table} SET {column} = ? WHERE rowid = ?"), params![new, rowid])?;
    }
    Ok(())
}

/// `json` without secrets. One that has none stays as it was written.
fn in_json(json: &str, known: &[String]) -> String {
    let Ok(before) = serde_json::from_str::<Value>(json) else { return conceal_with(json, known).into() };
    let mut after = before.clone();
    in_value(&mut after, known);
    if after == before { json.into() } else { after.to_string() }
}

fn in_value(value: &mut Value, known: &[String]) {
    match value {
        Value::String(text) => {
            // A PIN of 2026 is no reason to spoil a date.
            let is_prose = text.contains(char::is_whitespace) || known.contains(text);
            *text = if is_prose { conceal_with(text, known) } else { conceal(text) }.into_owned();
        }
        Value::Array(items) => items.iter_mut().for_each(|item| in_value(item, known)),
        Value::Object(fields) => {
            let own = fields.iter_mut().filter(|(key, field)| !(field.is_string() && TAGS.contains(&key.as_str())));
            own.for_each(|(_, field)| in_value(field, known));
        }
        _ => {}
    }
}

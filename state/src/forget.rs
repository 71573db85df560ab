//! Forgetting: finds where a fact has got to, and leaves it only in the transcripts.

use ember_protocol::{FactId, Message, MessageId, Result};
use rusqlite::{Connection, params};
use serde_json::Value;

use crate::Store;
use crate::conversations::{quote_for_match, read_message};
use crate::store::{Query, execute, rows};

/// What stands in place of forgotten words.
const FORGOTTEN: &str = "[forgotten]";
/// The title of a conversation whose own gave a forgotten fact away.
const PLAIN_TITLE: &str = "Conversation";
/// The same for a result.
const PLAIN_RESULT_TITLE: &str = "Result";
/// The fields of steps and actions that hold prose, as against ids and tags.
const PROSE: [&str; 8] = ["content", "description", "detail", "excerpt", "summary", "text", "title", "topic"];

/// What to forget.
#[derive(Clone, Copy)]
pub struct Forgetting<'a> {
    pub facts: &'a [FactId],
    /// They stay in their transcripts, and leave every index, summary and prompt.
    pub messages: &'a [MessageId],
    /// Messages that may say it in other words. If they wait to be learned from, they never will be.
    pub unteachable: &'a [MessageId],
    /// Whether a text that was made from those messages gives the facts away.
    pub gives_away: &'a dyn Fn(&str) -> bool,
    /// Whether any other text says one of the facts of the user.
    pub states_it: &'a dyn Fn(&str) -> bool,
}

impl Store {
    /// The messages that a fact was learned from, each with the reply that it got.
    pub fn exchanges_of_fact(&self, fact: &FactId) -> Result<Vec<Message>> {
        self.select_messages(
            "SELECT m.* FROM fact_sources s JOIN messages said ON said.id = s.message
             JOIN messages m ON m.seq = said.seq OR m.role = 'assistant' AND m.seq =
                 (SELECT min(seq) FROM messages WHERE conversation = said.conversation AND seq > said.seq)
             WHERE s.fact = ?",
            fact.as_str(),
        )
    }

    /// Ember's replies whose prompts held a fact.
    pub fn replies_using_fact(&self, fact: &FactId) -> Result<Vec<Message>> {
        self.select_messages(
            "SELECT * FROM messages WHERE role = 'assistant' AND run IN
                 (SELECT run FROM steps, json_each(report, '$.memories') WHERE json_each.value = ?)",
            fact.as_str(),
        )
    }

    /// The messages that hold a form of each of `words`, apart from private and forgotten ones.
    pub fn messages_with_words(&self, words: &[String]) -> Result<Vec<Message>> {
        if words.is_empty() {
            return Ok(Vec::new());
        }
        self.select_messages(
            "SELECT m.* FROM message_words JOIN messages m ON m.seq = message_words.rowid
             JOIN conversations c ON c.id = m.conversation WHERE message_words MATCH ? AND NOT private",
            &words.iter().map(|word| quote_for_match(word)).collect::<Vec<_>>().join(" "),
        )
    }

    /// Forgets, in one transaction. Within [`Store::purge`], it leaves no trace.
    pub fn forget(&self, forgetting: Forgetting) -> Result<()> {
        self.write_durably(|db| {
            for fact in forgetting.facts {
                execute(db, "DELETE FROM facts WHERE id = ?", [fact.as_str()])?;
            }
            for message in forgetting.messages {
                forget_message(db, message, forgetting.gives_away)?;
            }
            for message in forgetting.unteachable {
                let sql = "DELETE FROM unread_messages WHERE seq = (SELECT seq FROM messages WHERE id = ?)";
                execute(db, sql, [message.as_str()])?;
            }
            forget_in_results(db, forgetting)?;
            forget_in_remarks(db, forgetting.gives_away)?;
            erase_memory_actions(db, forgetting.gives_away)
        })
    }

    fn select_messages(&self, sql: &str, key: &str) -> Result<Vec<Message>> {
        let zone = self.zone();
        self.read(|db| rows(db, sql, [key], |row| read_message(row, zone)))
    }
}

fn forget_message(db: &Connection, id: &MessageId, gives_away: &dyn Fn(&str) -> bool) -> Query<()> {
    execute(db, "UPDATE messages SET forgotten = 1 WHERE id = ? AND NOT forgotten", [id.as_str()])?;
    let run = "(SELECT run FROM messages WHERE id = ?)";
    execute(db, &format!("UPDATE audit SET payload = NULL, salt = NULL WHERE run = {run}"), [id.as_str()])?;

    let whole = |text: &str, blank: &str| gives_away(text).then(|| blank.to_owned());
    let its_conversation = "NOT named AND id = (SELECT conversation FROM messages WHERE id = ?)";
    rewrite(db, ("conversations", "title"), its_conversation, id.as_str(), |title| whole(title, PLAIN_TITLE))?;
    let (its_run, its_steps) = (format!("id = {run}"), format!("run = {run}"));
    for (column, filter) in
        [(("runs", "request"), &its_run), (("runs", "reply"), &its_run), (("steps", "result"), &its_steps)]
    {
        rewrite(db, column, filter, id.as_str(), |text| whole(text, FORGOTTEN))?;
    }
    for column in ["spec", "report"] {
        rewrite(db, ("steps", column), &its_steps, id.as_str(), |json| erase_in_json(json, gives_away))?;
    }
    Ok(())
}

/// A result is its conversation's as the transcript is: its versions can still be read, and leave every prompt.
fn forget_in_results(db: &Connection, forgetting: Forgetting) -> Query<()> {
    if !db.table_exists(None, "results")? {
        // A backup keeps its earlier format.
        return Ok(());
    }
    let sql = "SELECT v.seq, v.text, v.author = 'user', coalesce(m.forgotten, 0),
                      EXISTS (SELECT 1 FROM result_versions other JOIN messages ON messages.id = other.message
                              WHERE other.result = v.result AND messages.forgotten)
               FROM result_versions v LEFT JOIN messages m ON m.id = v.message WHERE NOT v.forgotten";
    let holding = rows(db, sql, [], |row| {
        let (text, is_typed, is_in_forgotten_reply, is_related): (String, bool, bool, bool) =
            (row.get(1)?, row.get(2)?, row.get(3)?, row.get(4)?);
        let holds_it = is_in_forgotten_reply
            || (is_related && (forgetting.gives_away)(&text))
            || (is_typed && (forgetting.states_it)(&text));
        Ok(holds_it.then_some(row.get::<_, i64>(0)?))
    })?;
    for seq in holding.into_iter().flatten() {
        execute(db, "UPDATE result_versions SET forgotten = 1 WHERE seq = ?", [seq])?;
    }
    let its_result = "id IN (SELECT result FROM result_versions WHERE message = ?)";
    let plain = |title: &str| (forgetting.gives_away)(title).then(|| PLAIN_RESULT_TITLE.to_owned());
    forgetting.messages.iter().try_for_each(|id| rewrite(db, ("results", "title"), its_result, id.as_str(), plain))
}

/// Those of other exchanges too: an open matter is shown unasked.
fn forget_in_remarks(db: &Connection, gives_away: &dyn Fn(&str) -> bool) -> Query<()> {
    if !db.table_exists(None, "remarks")? {
        return Ok(());
    }
    let all = rows(db, "SELECT rowid, text FROM remarks", [], |row| Ok((row.get::<_, i64>(0)?, row.get(1)?)))?;
    for (rowid, _) in all.iter().filter(|(_, text): &&(_, String)| gives_away(text)) {
        execute(db, "UPDATE remarks SET label = '', text = '' WHERE rowid = ?", [rowid])?;
    }
    Ok(())
}

/// Other tools' actions stay as they are: a reminder is the user's own data, whatever it mentions.
fn erase_memory_actions(db: &Connection, gives_away: &dyn Fn(&str) -> bool) -> Query<()> {
    for column in ["arguments", "proposal", "approval", "outcome"] {
        rewrite(db, ("actions", column), "tool LIKE ?", "memory.%", |json| erase_in_json(json, gives_away))?;
    }
    let sql = "UPDATE audit SET payload = NULL, salt = NULL WHERE payload IS NOT NULL
               AND action IN (SELECT id FROM actions WHERE tool LIKE 'memory.%' AND instr(arguments, ?))";
    execute(db, sql, [FORGOTTEN]).map(drop)
}

/// Stores what `change` makes of a column, in the rows that `filter` selects.
fn rewrite(
    db: &Connection,
    (table, column): (&str, &str),
    filter: &str,
    key: &str,
    change: impl Fn(&str) -> Option<String>,
) -> Query<()> {
    let sql = format!("SELECT rowid, {column} FROM {table} WHERE {column} IS NOT NULL AND {filter}");
    for (rowid, text) in rows(db, &sql, [key], |row| Ok((row.get::<_, i64>(0)?, row.get::<_, String>(1)?)))? {
        if let Some(changed) = change(&text) {
            execute(db, &format!("UPDATE {table} SET {column} = ? WHERE rowid = ?"), params![changed, rowid])?;
        }
    }
    Ok(())
}

/// `json` without the prose that gives a fact away, if it had any.
fn erase_in_json(json: &str, gives_away: &dyn Fn(&str) -> bool) -> Option<String> {
    fn erase(value: &mut Value, gives_away: &dyn Fn(&str) -> bool) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(|item| erase(item, gives_away)),
            Value::Object(fields) => {
                for (key, field) in fields {
                    if PROSE.contains(&key.as_str()) && field.as_str().is_some_and(gives_away) {
                        *field = FORGOTTEN.into();
                    }
                    erase(field, gives_away);
                }
            }
            _ => {}
        }
    }
    let before: Value = serde_json::from_str(json).ok()?;
    let mut after = before.clone();
    erase(&mut after, gives_away);
    (after != before).then(|| after.to_string())
}

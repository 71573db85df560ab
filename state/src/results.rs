//! Results and their versions, and what prompts see of them.

use chrono_tz::Tz;
use ember_protocol::{
    ConversationId, Error, Kept, KeptResult, Labels, Message, MessageId, Result, ResultId, ResultVersion, Role, RunId,
    VersionId,
};
use rusqlite::{Connection, Row, params};

use crate::Store;
use crate::secrets::told;
use crate::store::{Query, execute, json, row, rows, timestamp, to_json, to_word, word};

/// A text that a run wrote, and what it is kept as.
#[derive(Debug, Clone, PartialEq)]
pub struct Written {
    pub kept: Kept,
    pub text: String,
}

/// A result as it now stands, to be worked on.
#[derive(Debug, Clone, PartialEq)]
pub struct LatestResult {
    pub id: ResultId,
    pub title: String,
    pub text: String,
    pub labels: Labels,
    /// The run whose reply it is, or is an edit of.
    pub run: Option<RunId>,
}

/// A version to add.
struct NewVersion<'a> {
    author: Role,
    message: Option<&'a MessageId>,
    time: i64,
    text: &'a str,
    labels: &'a Labels,
}

impl Store {
    /// Whether a run wrote a result's first version.
    pub fn has_result(&self, run: &RunId) -> Result<bool> {
        let sql = "SELECT 1 FROM results WHERE run = ?";
        Ok(self.read(|db| row(db, sql, [run.as_str()], |_| Ok(())))?.is_some())
    }

    /// One result.
    pub fn result(&self, id: &ResultId) -> Result<KeptResult> {
        let (sql, zone) = ("SELECT * FROM results WHERE id = ?", self.zone());
        self.read(|db| row(db, sql, [id.as_str()], |row| read_result(db, row, zone)))?.ok_or_else(|| missing(id))
    }

    /// The results of one conversation or of all, the last changed first.
    pub fn results(&self, conversation: Option<&ConversationId>) -> Result<Vec<KeptResult>> {
        let zone = self.zone();
        let sql = "SELECT * FROM results WHERE ?1 IS NULL OR conversation = ?1
                   ORDER BY (SELECT max(seq) FROM result_versions WHERE result = results.id) DESC";
        self.read(|db| rows(db, sql, [conversation.map(ConversationId::as_str)], |row| read_result(db, row, zone)))
    }

    /// The result that was last written or edited in the turns above a run's own, unless it holds a forgotten fact.
    pub fn latest_result(&self, run: &RunId) -> Result<Option<LatestResult>> {
        let sql = "WITH own AS (SELECT seq, conversation FROM messages WHERE run = ? AND role = 'user'),
                   latest AS (
                       SELECT r.id, r.title, v.text, v.labels, v.forgotten, reply.run
                       FROM own JOIN results r USING (conversation) JOIN result_versions v ON v.result = r.id
                       LEFT JOIN messages reply ON reply.id = v.message
                       WHERE reply.seq IS NULL OR reply.seq < own.seq ORDER BY v.seq DESC LIMIT 1
                   )
                   SELECT * FROM latest WHERE NOT forgotten";
        self.read(|db| {
            row(db, sql, [run.as_str()], |row| {
                let (id, labels) = (word(row, "id")?, json(row, "labels")?);
                let run = row.get::<_, Option<String>>("run")?.map(RunId::from);
                Ok(LatestResult { id, title: row.get("title")?, text: row.get("text")?, labels, run })
            })
        })
    }

    /// Stores the user's text as the latest version: in the place of `replaces` if that is her own and still the
    /// latest, and else after the others.
    pub fn edit_result(&self, id: &ResultId, text: &str, replaces: Option<&VersionId>) -> Result<VersionId> {
        let (time, zone) = (self.now(), self.zone());
        self.write_durably(|db| {
            let latest = versions(db, id, zone)?.pop().ok_or_else(|| missing(id))?;
            let message = latest.message.as_ref();
            let sql = "UPDATE summaries SET lines = NULL
                       WHERE conversation = (SELECT conversation FROM results WHERE id = ?)";
            execute(db, sql, [id.as_str()])?;
            if latest.author == Role::User && replaces == Some(&latest.id) {
                let sql = "UPDATE result_versions SET text = ?, time = ? WHERE id = ?";
                execute(db, sql, params![text, time, latest.id.as_str()])?;
                return Ok(latest.id);
            }
            let new =
                add_version(db, id, NewVersion { author: Role::User, message, time, text, labels: &latest.labels })?;
            // A forgotten fact comes back neither with an edit, nor by going back to a version that holds it.
            let sql = "UPDATE result_versions SET forgotten = 1 WHERE id = ?1 AND EXISTS (
                           SELECT 1 FROM result_versions WHERE result = ?2 AND forgotten AND (id = ?3 OR text = ?4)
                       )";
            execute(db, sql, [new.as_str(), id.as_str(), latest.id.as_str(), text])?;
            Ok(new)
        })
    }

    /// A result's text without its own secrets and those told in its conversation.
    pub fn without_secrets(&self, conversation: &ConversationId, text: &str) -> Result<String> {
        Ok(self.read(|db| told::concealed(db, conversation.as_str(), text))?.unwrap_or_else(|| text.to_owned()))
    }

    /// A run's reply, with the user's edits to any result in it.
    pub fn edited_reply(&self, run: &RunId, reply: String) -> Result<String> {
        self.read(|db| {
            let sql = "SELECT id FROM messages WHERE run = ? AND role = 'assistant'";
            match row(db, sql, [run.as_str()], |row| word(row, "id"))? {
                Some(message) => with_edits(db, &message, reply),
                None => Ok(reply),
            }
        })
    }
}

/// Keeps a text of a reply that has just been stored.
pub(crate) fn keep(db: &Connection, run: &RunId, reply: &Message, written: &Written, time: i64) -> Query<()> {
    // A run ends again after any of its steps is tried again.
    let sql = "SELECT text FROM result_versions WHERE message = ? AND author = 'assistant' ORDER BY seq DESC";
    if row(db, sql, [reply.id.as_str()], |row| Ok(row.get::<_, String>(0)?))?.as_ref() == Some(&written.text) {
        return Ok(());
    }
    let id = result_for(db, run, &reply.conversation, &written.kept)?;
    let sql = "SELECT labels FROM result_versions WHERE result = ? ORDER BY seq DESC";
    let earlier: Labels = row(db, sql, [id.as_str()], |row| json(row, "labels"))?.unwrap_or_default();
    let (message, labels) = (Some(&reply.id), &earlier.with(&reply.labels));
    add_version(db, &id, NewVersion { author: Role::Assistant, message, time, text: &written.text, labels }).map(drop)
}

/// The result that a run's text is a version of, which is made if need be.
fn result_for(db: &Connection, run: &RunId, conversation: &ConversationId, kept: &Kept) -> Query<ResultId> {
    let conversation = conversation.as_str();
    let (named, title) = match kept {
        Kept::VersionOf(id) => (Some(id.as_str()), None),
        Kept::New { title } => (None, Some(told::concealed(db, conversation, title)?.unwrap_or_else(|| title.clone()))),
    };
    // A step that is tried again writes the next version of what it wrote before.
    let sql = "SELECT id FROM results WHERE conversation = ? AND (id = ? OR run = ?)";
    if let Some(id) = row(db, sql, params![conversation, named, run.as_str()], |row| word(row, "id"))? {
        return Ok(id);
    }
    // A result may go with its reply while it is being revised. The revision then starts one, under the chat's title.
    let sql = "INSERT INTO results (id, conversation, run, title)
               SELECT ?, id, ?, coalesce(?, title) FROM conversations WHERE id = ?";
    let id = ResultId::random();
    execute(db, sql, params![id.as_str(), run.as_str(), title, conversation])?;
    Ok(id)
}

/// A message as a prompt has it: a result in it reads as the user has left it.
pub(crate) fn as_edited(db: &Connection, mut message: Message) -> Query<Message> {
    if message.role == Role::Assistant {
        message.text = with_edits(db, &message.id, message.text)?;
    }
    Ok(message)
}

fn with_edits(db: &Connection, message: &MessageId, text: String) -> Query<String> {
    let sql = "SELECT (SELECT text FROM result_versions WHERE message = ?1 AND author = 'assistant' ORDER BY seq DESC),
                      (SELECT text FROM result_versions WHERE message = ?1 AND NOT forgotten ORDER BY seq DESC)";
    let texts: Option<(Option<String>, Option<String>)> =
        row(db, sql, [message.as_str()], |row| Ok((row.get(0)?, row.get(1)?)))?;
    Ok(match texts {
        Some((Some(written), Some(edited))) => text.replacen(&written, &edited, 1),
        _ => text,
    })
}

fn add_version(db: &Connection, result: &ResultId, new: NewVersion) -> Query<VersionId> {
    let id = VersionId::random();
    execute(
        db,
        "INSERT INTO result_versions (id, result, author, message, time, text, labels) VALUES (?, ?, ?, ?, ?, ?, ?)",
        params![
            id.as_str(),
            result.as_str(),
            to_word(new.author)?,
            new.message.map(MessageId::as_str),
            new.time,
            new.text,
            to_json(new.labels)?,
        ],
    )?;
    Ok(id)
}

fn versions(db: &Connection, result: &ResultId, zone: Tz) -> Query<Vec<ResultVersion>> {
    let sql = "SELECT *, row_number() OVER (ORDER BY seq) AS number FROM result_versions WHERE result = ? ORDER BY seq";
    rows(db, sql, [result.as_str()], |row| {
        Ok(ResultVersion {
            id: word(row, "id")?,
            number: row.get("number")?,
            author: word(row, "author")?,
            message: word(row, "message")?,
            time: timestamp(row.get("time")?, zone),
            text: row.get("text")?,
            labels: json(row, "labels")?,
        })
    })
}

fn read_result(db: &Connection, row: &Row, zone: Tz) -> Query<KeptResult> {
    let id = word(row, "id")?;
    Ok(KeptResult {
        versions: versions(db, &id, zone)?,
        conversation: word(row, "conversation")?,
        run: word(row, "run")?,
        title: row.get("title")?,
        id,
    })
}

fn missing(id: &ResultId) -> Error {
    Error::not_found(format!("There is no result {id}. `ember results list` shows them."))
}

#[cfg(test)]
mod tests {
    use ember_protocol::{Conversation, Mode, RunStatus, Strategy};

    use super::*;
    use crate::runs::{Ending, RunHead};
    use crate::temporary::Lifetime;
    use crate::turns::Position;

    fn ask(store: &Store) -> RunId {
        let (chat, run, time) = (ConversationId::from("chat"), RunId::random(), timestamp(0, Tz::UTC));
        let conversation = Conversation {
            id: chat.clone(),
            title: "Chat".into(),
            pinned: false,
            private: false,
            temporary: false,
            updated: time,
        };
        let message = Message {
            id: MessageId::random(),
            conversation: chat.clone(),
            role: Role::User,
            speaker: None,
            time,
            text: "Write".into(),
            run: Some(run.clone()),
            attachments: Vec::new(),
            labels: Labels::default(),
        };
        let head = RunHead {
            id: run.clone(),
            conversation: Some(chat),
            request: message.text.clone(),
            attachments: Vec::new(),
            strategy: Strategy::Direct,
            mode: Mode::Balanced,
            accepts_proposal: false,
        };
        store.add_turn(Position::First(&conversation, Lifetime::Hour), &message, &head).unwrap();
        run
    }

    fn answer(store: &Store, run: &RunId, kept: Kept, text: &str, labels: Labels) {
        let (status, written) = (RunStatus::Completed, Some(Written { kept, text: text.into() }));
        let ending = Ending { status, reply: text.into(), labels, written, caveats: Vec::new(), error: None };
        store.finish_run(run, &ending).unwrap();
    }

    #[test]
    fn a_revision_is_the_next_version_and_keeps_the_labels_of_the_last() {
        let (_folder, crate::State { store, .. }) = crate::testing::open();
        let (first, page) = (ask(&store), Labels::untrusted("a page"));
        answer(&store, &first, Kept::New { title: "Plan".into() }, "Day 1: boat", page.clone());
        assert_eq!(store.latest_result(&first).unwrap(), None);

        let second = ask(&store);
        let id = store.latest_result(&second).unwrap().unwrap().id;
        store.edit_result(&id, "Day 1: ferry", None).unwrap();
        answer(&store, &second, Kept::VersionOf(id.clone()), "Day 1: walk", Labels::default());
        let latest = |run: &RunId| store.latest_result(run).unwrap().map(|latest| (latest.text, latest.labels));
        assert_eq!(latest(&second), Some(("Day 1: ferry".into(), page.clone())));
        assert_eq!(latest(&ask(&store)), Some(("Day 1: walk".into(), page)));
        assert_eq!(store.result(&id).unwrap().versions.len(), 3);
    }

    #[test]
    fn a_revision_of_a_result_that_is_gone_starts_one() {
        let (_folder, crate::State { store, .. }) = crate::testing::open();
        answer(&store, &ask(&store), Kept::VersionOf("gone".into()), "Day 1: walk", Labels::default());
        let [result] = &store.results(None).unwrap()[..] else { panic!() };
        assert_eq!((result.title.as_str(), result.versions[0].text.as_str()), ("Chat", "Day 1: walk"));
    }
}

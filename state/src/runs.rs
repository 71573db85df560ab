//! Runs: their start, their standing and their end.

use std::path::PathBuf;

use chrono_tz::Tz;
use ember_protocol::{
    ConversationId, Error, Labels, Message, MessageId, Mode, Offer, Report, Result, Role, RunId, RunStatus, StepId,
    Strategy, Timestamp,
};
use rusqlite::{Connection, Row, params};

use crate::results::{self, Written};
use crate::secrets::told;
use crate::steps::{Claim, PlannedStep};
use crate::store::{Query, execute, json, row, rows, timestamp, to_json, to_word, word};
use crate::{Store, conversations, steps, turns};

/// What a run was asked to do.
#[derive(Debug, Clone, PartialEq)]
pub struct RunHead {
    pub id: RunId,
    pub conversation: Option<ConversationId>,
    /// The request, made to stand alone.
    pub request: String,
    pub attachments: Vec<PathBuf>,
    pub strategy: Strategy,
    pub mode: Mode,
    /// It carries out a proposal.
    pub accepts_proposal: bool,
}

/// A run without its steps and actions.
#[derive(Debug, Clone, PartialEq)]
pub struct RunRecord {
    pub head: RunHead,
    pub status: RunStatus,
    pub offers: Vec<Offer>,
    pub reply: String,
    pub caveats: Vec<String>,
    pub error: Option<String>,
    pub started: Timestamp,
    pub finished: Option<Timestamp>,
}

/// How far a run's planning has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Planning {
    UnderWay,
    Done,
    /// Its process died first.
    Abandoned,
}

/// How a run ended.
#[derive(Debug, Clone, PartialEq)]
pub struct Ending {
    pub status: RunStatus,
    pub reply: String,
    pub labels: Labels,
    /// The part of the reply that is a result.
    pub written: Option<Written>,
    pub caveats: Vec<String>,
    pub error: Option<String>,
}

const SELECT: &str = "
    SELECT *, status = 'running' AND (offers != '[]' OR (
        EXISTS (SELECT 1 FROM steps WHERE run = runs.id AND status = 'waiting')
        AND NOT EXISTS (SELECT 1 FROM steps WHERE run = runs.id AND status IN ('assigned', 'inProgress'))
        AND NOT EXISTS (SELECT 1 FROM steps WHERE run = runs.id AND status = 'pending' AND blocked = 0)
    )) AS waiting FROM runs";

impl Store {
    /// Stores a run's plan, unless the run has been stopped. With `offers`, no step starts before
    /// [`Store::choose_mode`].
    pub fn plan_run(&self, head: &RunHead, plan: &[PlannedStep], offers: &[Offer]) -> Result<()> {
        self.write(
            |db| if self.save_run(db, head, offers, None)? { steps::save_plan(db, &head.id, plan) } else { Ok(()) },
        )
    }

    /// Puts a plan in the place of a run's only step, and says whether that step's claim still stood.
    /// The steps in `reports` start with those.
    pub fn replace_plan(
        &self,
        claim: &Claim,
        head: &RunHead,
        plan: &[PlannedStep],
        reports: &[(StepId, Report)],
        offers: &[Offer],
    ) -> Result<bool> {
        self.write(|db| {
            if !steps::holds(db, claim)? || !self.save_run(db, head, offers, None)? {
                return Ok(false);
            }
            execute(db, "DELETE FROM steps WHERE run = ?", [head.id.as_str()])?;
            steps::save_plan(db, &head.id, plan)?;
            for (step, report) in reports {
                let sql = "UPDATE steps SET report = ? WHERE run = ? AND id = ?";
                execute(db, sql, params![to_json(report)?, head.id.as_str(), step.as_str()])?;
            }
            Ok(true)
        })
    }

    pub(crate) fn save_run(
        &self,
        db: &Connection,
        head: &RunHead,
        offers: &[Offer],
        planner: Option<&str>,
    ) -> Query<bool> {
        let saved = execute(
            db,
            "INSERT INTO runs (
                 id, conversation, request, attachments, strategy, mode, status, offers, planner, started, accepts_proposal
             ) VALUES (?1, ?2, ?3, ?4, ?5, ?6, 'running', ?7, ?8, ?9, ?10)
             ON CONFLICT DO UPDATE
             SET request = ?3, attachments = ?4, strategy = ?5, offers = ?7, planner = ?8, accepts_proposal = ?10
             WHERE finished IS NULL",
            params![
                head.id.as_str(),
                head.conversation.as_ref().map(ConversationId::as_str),
                head.request,
                to_json(&head.attachments)?,
                to_word(head.strategy)?,
                to_word(head.mode)?,
                to_json(&offers)?,
                planner,
                self.now(),
                head.accepts_proposal,
            ],
        )?;
        Ok(saved > 0)
    }

    /// How far a run's planning has come.
    pub fn planning(&self, id: &RunId) -> Result<Planning> {
        let sql = "SELECT planner FROM runs WHERE id = ? AND planner IS NOT NULL";
        let planner: Option<String> = self.read(|db| row(db, sql, [id.as_str()], |row| Ok(row.get(0)?)))?;
        Ok(match planner {
            None => Planning::Done,
            Some(planner) if self.is_alive(&planner) => Planning::UnderWay,
            Some(_) => Planning::Abandoned,
        })
    }

    /// One run.
    pub fn run(&self, id: &RunId) -> Result<RunRecord> {
        self.read(|db| find(db, id, self.zone()))?
            .ok_or_else(|| Error::not_found(format!("There is no run {id}. `ember runs list` shows them.")))
    }

    /// The newest runs first.
    pub fn run_ids(&self, limit: u32) -> Result<Vec<RunId>> {
        self.read(|db| rows(db, "SELECT id FROM runs ORDER BY rowid DESC LIMIT ?", [limit], |row| word(row, "id")))
    }

    /// The runs that have not ended, oldest first.
    pub fn open_runs(&self) -> Result<Vec<RunId>> {
        let sql = "SELECT id FROM runs WHERE finished IS NULL ORDER BY started";
        self.read(|db| rows(db, sql, [], |row| word(row, "id")))
    }

    /// The runs that offer a choice of modes, and those of the last `minutes` that end their conversation in a question.
    pub fn asking_runs(&self, minutes: i64) -> Result<Vec<RunId>> {
        let sql = "SELECT id, started FROM runs WHERE finished IS NULL AND offers != '[]'
                   UNION SELECT runs.id, started FROM conversations JOIN runs ON runs.id = (
                       SELECT run FROM messages WHERE conversation = conversations.id ORDER BY seq DESC LIMIT 1
                   ) WHERE caller IS NULL AND updated > ?1 AND started > ?1 AND status = 'completed'
                       AND EXISTS (SELECT 1 FROM steps WHERE run = runs.id AND report ->> 'question' IS NOT NULL)
                   ORDER BY started";
        self.read(|db| rows(db, sql, [self.now() - minutes * 60_000], |row| word(row, "id")))
    }

    /// Answers a run's offers, and says whether it had any.
    pub fn choose_mode(&self, id: &RunId, mode: Mode) -> Result<bool> {
        let sql = "UPDATE runs SET mode = ?, offers = '[]', started = ? WHERE id = ? AND offers != '[]'";
        Ok(self.write(|db| execute(db, sql, params![to_word(mode)?, self.now(), id.as_str()]))? > 0)
    }

    /// Ends a run and stores its reply as a message and any result, at once. Whatever has not settled is stopped.
    /// A run ends once: if it already had, nothing changes.
    pub fn finish_run(&self, id: &RunId, ending: &Ending) -> Result<Option<Message>> {
        let (now, zone) = (self.now(), self.zone());
        self.write_durably(|db| {
            let ended = execute(
                db,
                "UPDATE runs SET status = ?, reply = ?, caveats = ?, error = ?, offers = '[]', finished = ?
                 WHERE id = ? AND finished IS NULL",
                params![
                    to_word(ending.status)?,
                    ending.reply,
                    to_json(&ending.caveats)?,
                    ending.error,
                    now,
                    id.as_str()
                ],
            )?;
            if ended == 0 {
                return Ok(None);
            }
            let sql = "UPDATE steps SET status = 'stopped', fence = fence + 1, finished = ?
                       WHERE run = ? AND status IN ('pending', 'assigned', 'inProgress', 'waiting')";
            execute(db, sql, params![now, id.as_str()])?;
            let sql = "UPDATE actions SET status = 'cancelled' WHERE run = ? AND status IN ('waiting', 'approved')";
            execute(db, sql, [id.as_str()])?;
            let reply = store_reply(db, id, ending, timestamp(now, zone), zone)?;
            if let Some((reply, written)) = reply.as_ref().zip(ending.written.as_ref()) {
                results::keep(db, id, reply, written, now)?;
            }
            Ok(reply)
        })
    }
}

fn store_reply(db: &Connection, run: &RunId, ending: &Ending, time: Timestamp, zone: Tz) -> Query<Option<Message>> {
    let sql = "SELECT conversation FROM messages WHERE run = ?";
    let asked_in: Option<ConversationId> = row(db, sql, [run.as_str()], |row| word(row, "conversation"))?;
    let Some(conversation) = asked_in else { return Ok(None) };
    // A run that was opened again by a retry already has its place in the conversation.
    let sql =
        "UPDATE messages SET text = ?, concealed = ?, labels = ? WHERE run = ? AND role = 'assistant' RETURNING *";
    let concealed = told::concealed(db, conversation.as_str(), &ending.reply)?;
    let params = params![ending.reply, concealed, to_json(&ending.labels)?, run.as_str()];
    if let Some(message) = row(db, sql, params, |row| conversations::read_message(row, zone))? {
        return Ok(Some(message));
    }
    if ending.reply.is_empty() {
        return Ok(None);
    }
    let message = Message {
        id: MessageId::random(),
        conversation,
        role: Role::Assistant,
        speaker: None,
        time,
        text: ending.reply.clone(),
        run: Some(run.clone()),
        attachments: Vec::new(),
        labels: ending.labels.clone(),
    };
    conversations::insert_message_at(db, &message, turns::claim_place_of_reply(db, run)?)?;
    Ok(Some(message))
}

fn find(db: &Connection, id: &RunId, zone: Tz) -> Query<Option<RunRecord>> {
    row(db, &format!("{SELECT} WHERE id = ?"), [id.as_str()], |row| read_run(row, zone))
}

fn read_run(row: &Row, zone: Tz) -> Query<RunRecord> {
    Ok(RunRecord {
        head: RunHead {
            id: word(row, "id")?,
            conversation: word(row, "conversation")?,
            request: row.get("request")?,
            attachments: json(row, "attachments")?,
            strategy: word(row, "strategy")?,
            mode: word(row, "mode")?,
            accepts_proposal: row.get("accepts_proposal")?,
        },
        status: if row.get("waiting")? { RunStatus::Waiting } else { word(row, "status")? },
        offers: json(row, "offers")?,
        reply: row.get("reply")?,
        caveats: json(row, "caveats")?,
        error: row.get("error")?,
        started: timestamp(row.get("started")?, zone),
        finished: row.get::<_, Option<i64>>("finished")?.map(|millis| timestamp(millis, zone)),
    })
}

//! The action log. An intent is stored before a tool runs, and its outcome after.

use chrono_tz::Tz;
use ember_protocol::{
    Action, ActionId, ActionStatus, Approval, Call, ConversationId, Error, Labels, Outcome, Proposal, Result, RunId,
    StepId,
};
use rusqlite::{Connection, Row, params};

use crate::Store;
use crate::store::{Query, execute, json, row, rows, timestamp, to_json, to_word, word};

/// An action with all that is stored about it.
#[derive(Debug, Clone, PartialEq)]
pub struct ActionRecord {
    pub action: Action,
    /// The labels of its arguments.
    pub labels: Labels,
    pub proposal: Proposal,
    /// What the user was asked.
    pub approval: Option<Approval>,
    /// For a failed action, its `text` is the reason.
    pub outcome: Option<Outcome>,
}

impl ActionRecord {
    /// The call that was made.
    pub fn call(&self) -> Call {
        Call { tool: self.action.tool.clone(), arguments: self.action.arguments.clone() }
    }
}

/// An action to store.
#[derive(Debug, Clone, Copy)]
pub struct NewAction<'a> {
    /// The run that it is deleted with.
    pub run: Option<&'a RunId>,
    /// The step that makes it. What the user does on a page has none.
    pub step: Option<&'a StepId>,
    pub call: &'a Call,
    pub labels: &'a Labels,
    pub proposal: &'a Proposal,
    /// With a question it is stored as waiting, and without one as started.
    pub approval: Option<&'a Approval>,
}

impl Store {
    /// Stores an intent.
    pub fn add_action(&self, new: NewAction) -> Result<ActionId> {
        let id = ActionId::random();
        let status = if new.approval.is_some() { ActionStatus::Waiting } else { ActionStatus::Started };
        self.write_durably(|db| {
            execute(
                db,
                "INSERT INTO actions (id, run, step, tool, arguments, labels, proposal, approval, status, holder, time)
                 VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                params![
                    id.as_str(),
                    new.run.map(RunId::as_str),
                    new.step.map(StepId::as_str),
                    new.call.tool,
                    to_json(&new.call.arguments)?,
                    to_json(new.labels)?,
                    to_json(new.proposal)?,
                    new.approval.map(to_json).transpose()?,
                    to_word(status)?,
                    self.holder(),
                    self.now(),
                ],
            )
        })?;
        Ok(id)
    }

    /// Moves an action from one status to another, and says whether it was in the first.
    /// Of two processes that try, one succeeds.
    pub fn move_action(&self, id: &ActionId, from: ActionStatus, to: ActionStatus) -> Result<bool> {
        self.write_durably(|db| self.move_in(db, id, from, to))
    }

    /// Gives one answer to those of `ids` that still wait, and returns them. The steps that waited become ready.
    pub fn answer_actions(&self, ids: &[ActionId], answer: ActionStatus) -> Result<Vec<ActionRecord>> {
        self.write_durably(|db| {
            let mut answered = Vec::new();
            for id in ids {
                if self.move_in(db, id, ActionStatus::Waiting, answer)? {
                    let sql = "UPDATE steps SET status = 'pending'
                               WHERE status = 'waiting' AND (run, id) = (SELECT run, step FROM actions WHERE id = ?)";
                    execute(db, sql, [id.as_str()])?;
                    answered.extend(find(db, id, self.zone())?);
                }
            }
            Ok(answered)
        })
    }

    fn move_in(&self, db: &Connection, id: &ActionId, from: ActionStatus, to: ActionStatus) -> Query<bool> {
        let sql = "UPDATE actions SET status = ?, holder = ? WHERE id = ? AND status = ?";
        Ok(execute(db, sql, params![to_word(to)?, self.holder(), id.as_str(), to_word(from)?])? > 0)
    }

    /// Stores what came of a started action.
    pub fn finish_action(&self, id: &ActionId, status: ActionStatus, outcome: &Outcome) -> Result<()> {
        let sql = "UPDATE actions SET status = ?, outcome = ?, time = ? WHERE id = ?";
        self.write_durably(|db| execute(db, sql, params![to_word(status)?, to_json(outcome)?, self.now(), id.as_str()]))
            .map(drop)
    }

    /// Marks as unknown every action whose process died between its intent and its outcome.
    pub fn mark_orphaned_actions(&self) -> Result<Vec<ActionId>> {
        let sql = "SELECT DISTINCT holder FROM actions WHERE status = 'started'";
        let holders: Vec<String> = self.read(|db| rows(db, sql, [], |row| Ok(row.get(0)?)))?;
        let mut orphans = Vec::new();
        for holder in holders.iter().filter(|holder| !self.is_alive(holder)) {
            let sql = "UPDATE actions SET status = 'unknown' WHERE status = 'started' AND holder = ? RETURNING id";
            orphans.extend(self.write(|db| rows(db, sql, [holder], |row| word::<ActionId>(row, "id")))?);
        }
        Ok(orphans)
    }

    /// One action.
    pub fn action(&self, id: &ActionId) -> Result<ActionRecord> {
        self.read(|db| find(db, id, self.zone()))?.ok_or_else(|| Error::not_found(format!("There is no action {id}.")))
    }

    /// The actions of a run's steps, oldest first.
    pub fn actions(&self, run: &RunId) -> Result<Vec<ActionRecord>> {
        self.select_actions("SELECT * FROM actions WHERE run = ? AND step IS NOT NULL ORDER BY rowid", [run.as_str()])
    }

    /// The actions that wait for approval, oldest first.
    pub fn waiting_actions(&self) -> Result<Vec<ActionRecord>> {
        self.select_actions("SELECT * FROM actions WHERE status = 'waiting' ORDER BY rowid", [])
    }

    /// The latest action that changed something and has not been undone.
    pub fn last_change(&self) -> Result<Option<ActionRecord>> {
        let sql = "SELECT * FROM actions WHERE status = 'done' AND proposal ->> 'effect' != 'read'
                   ORDER BY time DESC, rowid DESC LIMIT 1";
        Ok(self.select_actions(sql, [])?.pop())
    }

    /// A conversation's latest finished action.
    pub fn last_action(&self, conversation: &ConversationId) -> Result<Option<ActionRecord>> {
        let sql = "SELECT actions.* FROM runs JOIN actions ON actions.run = runs.id
                   WHERE conversation = ? AND actions.status = 'done' ORDER BY actions.rowid DESC LIMIT 1";
        Ok(self.select_actions(sql, [conversation.as_str()])?.pop())
    }

    fn select_actions(&self, sql: &str, params: impl rusqlite::Params) -> Result<Vec<ActionRecord>> {
        let zone = self.zone();
        self.read(|db| rows(db, sql, params, |row| read_action(row, zone)))
    }
}

pub(crate) fn find(db: &Connection, id: &ActionId, zone: Tz) -> Query<Option<ActionRecord>> {
    row(db, "SELECT * FROM actions WHERE id = ?", [id.as_str()], |row| read_action(row, zone))
}

fn read_action(row: &Row, zone: Tz) -> Query<ActionRecord> {
    let (proposal, outcome): (Proposal, Option<Outcome>) = (json(row, "proposal")?, json(row, "outcome")?);
    let status = word(row, "status")?;
    let action = Action {
        id: word(row, "id")?,
        tool: row.get("tool")?,
        arguments: json(row, "arguments")?,
        effect: proposal.effect,
        status,
        run: word(row, "run")?,
        step: word(row, "step")?,
        summary: proposal.summary.clone(),
        time: timestamp(row.get("time")?, zone),
        can_undo: status == ActionStatus::Done && outcome.as_ref().is_some_and(|outcome| outcome.undo.is_some()),
    };
    Ok(ActionRecord { action, labels: json(row, "labels")?, proposal, approval: json(row, "approval")?, outcome })
}

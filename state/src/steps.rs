//! A run's steps, and the leases under which processes work on them.

use chrono_tz::Tz;
use ember_protocol::{Error, Report, Result, RunId, Step, StepId, StepStatus, WorkSpec};
use rusqlite::{Connection, Row, params};

use crate::Store;
use crate::store::{Query, execute, json, row, rows, timestamp, to_json, to_word, word};

/// How long a lease outlasts its last renewal. It matters only for a process that hangs: a dead one's is free at once.
const LEASE_MILLIS: i64 = 60_000;

/// A step of a valid plan.
#[derive(Debug, Clone, PartialEq)]
pub struct PlannedStep {
    pub spec: WorkSpec,
    /// Estimated seconds from its start to the end of the plan.
    pub remaining: f64,
}

/// The right to work on a step. A later claim of the same step voids it.
#[derive(Debug, Clone, PartialEq)]
pub struct Claim {
    pub run: RunId,
    pub step: StepId,
    fence: i64,
}

/// What a worker writes back.
#[derive(Debug, Clone, PartialEq)]
pub struct Settlement {
    pub status: StepStatus,
    pub result: Option<String>,
    pub error: Option<String>,
    pub report: Report,
    pub attempts: u32,
}

/// A step whose result belongs in the reply: nothing reads it, and it added no steps.
const IS_SINK: &str =
    "NOT expanded AND NOT EXISTS (SELECT 1 FROM step_inputs i WHERE i.run = steps.run AND i.input = steps.id)";

impl Store {
    /// A run's steps, in the order of its plan.
    pub fn steps(&self, run: &RunId) -> Result<Vec<Step>> {
        let zone = self.zone();
        let sql = "SELECT * FROM steps WHERE run = ? ORDER BY position";
        self.read(|db| rows(db, sql, [run.as_str()], |row| read_step(row, zone)))
    }

    /// One step.
    pub fn step(&self, run: &RunId, id: &StepId) -> Result<Step> {
        let (sql, zone) = ("SELECT * FROM steps WHERE run = ? AND id = ?", self.zone());
        self.read(|db| row(db, sql, [run.as_str(), id.as_str()], |row| read_step(row, zone)))?
            .ok_or_else(|| Error::not_found(format!("Run {run} has no step {id}.")))
    }

    /// Up to `limit` of the steps whose results make the reply, in the order of the plan.
    pub fn sinks(&self, run: &RunId, limit: u32) -> Result<Vec<StepId>> {
        let sql = format!("SELECT id FROM steps WHERE run = ? AND {IS_SINK} ORDER BY position LIMIT ?");
        self.read(|db| rows(db, &sql, params![run.as_str(), limit], |row| word(row, "id")))
    }

    /// The estimated seconds of the longest path: through the whole plan, and through what has not settled.
    /// The second is absent once every step has.
    pub fn path_seconds(&self, run: &RunId) -> Result<(f64, Option<f64>)> {
        let sql = "SELECT coalesce(max(remaining), 0.0),
                          max(remaining) FILTER (WHERE status IN ('pending', 'assigned', 'inProgress', 'waiting'))
                   FROM steps WHERE run = ?";
        Ok(self.read(|db| row(db, sql, [run.as_str()], |row| Ok((row.get(0)?, row.get(1)?))))?.unwrap_or_default())
    }

    /// Claims the ready step with the longest path ahead of it, unless `max_parallel` steps of the run are held.
    pub fn claim_step(&self, run: &RunId, max_parallel: u32) -> Result<Option<Claim>> {
        let now = self.now();
        self.write(|db| {
            let sql = "SELECT id, holder, expires FROM steps WHERE run = ? AND status IN ('assigned', 'inProgress')";
            let leases: Vec<(String, String, i64)> =
                rows(db, sql, [run.as_str()], |row| Ok((row.get(0)?, row.get(1)?, row.get(2)?)))?;
            let mut held = 0;
            for (step, holder, expires) in leases {
                if holder == self.holder() || (expires > now && self.is_alive(&holder)) {
                    held += 1;
                } else {
                    let sql = "UPDATE steps SET status = 'pending', fence = fence + 1 WHERE run = ? AND id = ?";
                    execute(db, sql, [run.as_str(), &step])?;
                }
            }
            if held >= max_parallel {
                return Ok(None);
            }
            row(
                db,
                "UPDATE steps SET status = 'assigned', holder = ?2, expires = ?3, fence = fence + 1
                 WHERE rowid = (
                     SELECT rowid FROM steps WHERE run = ?1 AND status = 'pending' AND blocked = 0
                     ORDER BY remaining DESC, position LIMIT 1
                 ) AND EXISTS (SELECT 1 FROM runs WHERE id = ?1 AND finished IS NULL AND offers = '[]')
                 RETURNING id, fence",
                params![run.as_str(), self.holder(), now + LEASE_MILLIS],
                |row| Ok(Claim { run: run.clone(), step: word(row, "id")?, fence: row.get("fence")? }),
            )
        })
    }

    /// Marks a claimed step as in progress, unless the claim is void.
    pub fn start_step(&self, claim: &Claim) -> Result<Option<Step>> {
        let sql =
            "UPDATE steps SET status = 'inProgress', started = ? WHERE run = ? AND id = ? AND fence = ? RETURNING *";
        let params = params![self.now(), claim.run.as_str(), claim.step.as_str(), claim.fence];
        self.write(|db| row(db, sql, params, |row| read_step(row, self.zone())))
    }

    /// Whether a claim still stands.
    pub fn holds(&self, claim: &Claim) -> Result<bool> {
        self.read(|db| holds(db, claim))
    }

    /// Extends this process's leases in a run.
    pub fn renew_leases(&self, run: &RunId) -> Result<()> {
        let sql = "UPDATE steps SET expires = ? WHERE run = ? AND status IN ('assigned', 'inProgress') AND holder = ?";
        self.write(|db| execute(db, sql, params![self.now() + LEASE_MILLIS, run.as_str(), self.holder()])).map(drop)
    }

    /// Gives up this process's leases in a run.
    pub fn release_leases(&self, run: &RunId) -> Result<()> {
        let sql = "UPDATE steps SET status = 'pending', fence = fence + 1
                   WHERE run = ? AND status IN ('assigned', 'inProgress') AND holder = ?";
        self.write(|db| execute(db, sql, [run.as_str(), self.holder()])).map(drop)
    }

    /// Writes a step's result, and says whether its claim still stood.
    pub fn settle_step(&self, claim: &Claim, settlement: &Settlement) -> Result<bool> {
        self.write(|db| settle(db, claim, settlement, self.now()))
    }

    /// Writes the result of a step that adds steps, together with the plan that `expand` makes of the present one.
    pub fn settle_and_expand(
        &self,
        claim: &Claim,
        settlement: &Settlement,
        expand: impl FnOnce(Vec<WorkSpec>) -> Result<Vec<PlannedStep>>,
    ) -> Result<bool> {
        self.write(|db| {
            if !settle(db, claim, settlement, self.now())? {
                return Ok(false);
            }
            let (run, step) = (claim.run.as_str(), claim.step.as_str());
            execute(db, "UPDATE steps SET expanded = 1 WHERE run = ? AND id = ?", [run, step])?;
            let specs = rows(db, "SELECT spec FROM steps WHERE run = ? ORDER BY position", [run], |r| json(r, "spec"))?;
            save_plan(db, &claim.run, &expand(specs)?)?;
            Ok(true)
        })
    }

    /// Gives up on a step that has not settled, and says whether it had not.
    pub fn skip_step(&self, run: &RunId, step: &StepId) -> Result<bool> {
        self.write(|db| {
            let sql = "UPDATE steps SET status = 'skipped', fence = fence + 1, finished = ?
                       WHERE run = ? AND id = ? AND status IN ('pending', 'assigned', 'inProgress', 'waiting')";
            let skipped = execute(db, sql, params![self.now(), run.as_str(), step.as_str()])? > 0;
            let sql = "UPDATE actions SET status = 'cancelled' WHERE run = ? AND step = ? AND status = 'waiting'";
            execute(db, sql, [run.as_str(), step.as_str()])?;
            count_blockers(db, run)?;
            Ok(skipped)
        })
    }

    /// Makes a step pending again with all that read it, opens the run if it had ended, and returns those steps.
    pub fn reset_step(&self, run: &RunId, step: &StepId) -> Result<Vec<StepId>> {
        self.write(|db| {
            let reset = rows(
                db,
                "WITH RECURSIVE after (id) AS (
                     SELECT id FROM steps WHERE run = ?1 AND id = ?2 AND NOT expanded
                     UNION SELECT step FROM step_inputs JOIN after ON run = ?1 AND input = after.id
                 )
                 UPDATE steps SET status = 'pending', fence = fence + 1, result = NULL, error = NULL, report = '{}',
                                  started = NULL, finished = NULL
                 WHERE run = ?1 AND id IN after AND NOT expanded RETURNING id",
                [run.as_str(), step.as_str()],
                |row| word(row, "id"),
            )?;
            if !reset.is_empty() {
                count_blockers(db, run)?;
                let sql = "UPDATE runs SET status = 'running', error = NULL, finished = NULL WHERE id = ?";
                execute(db, sql, [run.as_str()])?;
            }
            Ok(reset)
        })
    }
}

pub(crate) fn holds(db: &Connection, claim: &Claim) -> Query<bool> {
    let sql = "SELECT 1 FROM steps WHERE run = ? AND id = ? AND fence = ?";
    Ok(row(db, sql, params![claim.run.as_str(), claim.step.as_str(), claim.fence], |_| Ok(()))?.is_some())
}

fn settle(db: &Connection, claim: &Claim, settlement: &Settlement, now: i64) -> Query<bool> {
    if !holds(db, claim)? {
        return Ok(false);
    }
    let (run, step) = (claim.run.as_str(), claim.step.as_str());
    let sql = "SELECT 1 FROM actions WHERE run = ? AND step = ? AND status = 'waiting'";
    let status = match settlement.status {
        // The answer came before the step was put aside.
        StepStatus::Waiting if row(db, sql, [run, step], |_| Ok(()))?.is_none() => StepStatus::Pending,
        status => status,
    };
    execute(
        db,
        "UPDATE steps SET status = ?, result = ?, error = ?, report = ?, attempts = ?, finished = ?, fence = fence + 1
         WHERE run = ? AND id = ?",
        params![
            to_word(status)?,
            settlement.result,
            settlement.error,
            to_json(&settlement.report)?,
            settlement.attempts,
            status.is_settled().then_some(now),
            run,
            step,
        ],
    )?;
    if status.is_settled() {
        let sql = "UPDATE steps SET blocked = blocked - 1
                   WHERE run = ?1 AND id IN (SELECT step FROM step_inputs WHERE run = ?1 AND input = ?2)";
        execute(db, sql, [run, step])?;
    }
    Ok(true)
}

/// Adds the plan's new steps, and brings the inputs and priorities of the others up to date.
pub(crate) fn save_plan(db: &Connection, run: &RunId, plan: &[PlannedStep]) -> Query<()> {
    for (position, PlannedStep { spec, remaining }) in (0i64..).zip(plan) {
        execute(
            db,
            "INSERT INTO steps (run, id, position, spec, remaining, blocked, status) VALUES (?, ?, ?, ?, ?, 0, 'pending')
             ON CONFLICT DO UPDATE SET spec = excluded.spec, remaining = excluded.remaining",
            params![run.as_str(), spec.id.as_str(), position, to_json(spec)?, remaining],
        )?;
        for input in spec.inputs() {
            let sql = "INSERT INTO step_inputs (run, input, step) VALUES (?, ?, ?) ON CONFLICT DO NOTHING";
            execute(db, sql, [run.as_str(), input.as_str(), spec.id.as_str()])?;
        }
    }
    count_blockers(db, run)
}

fn count_blockers(db: &Connection, run: &RunId) -> Query<()> {
    let sql = "UPDATE steps SET blocked = (
                   SELECT count(*) FROM step_inputs i INDEXED BY step_inputs_by_step
                   CROSS JOIN steps input ON input.run = i.run AND input.id = i.input
                   WHERE i.run = steps.run AND i.step = steps.id
                     AND input.status IN ('pending', 'assigned', 'inProgress', 'waiting')
               ) WHERE run = ?";
    execute(db, sql, [run.as_str()]).map(drop)
}

fn read_step(row: &Row, zone: Tz) -> Query<Step> {
    let time = |column| Ok::<_, rusqlite::Error>(row.get::<_, Option<i64>>(column)?.map(|at| timestamp(at, zone)));
    let status = word(row, "status")?;
    Ok(Step {
        id: word(row, "id")?,
        status,
        result: row.get("result")?,
        attempts: row.get("attempts")?,
        started: time("started")?,
        finished: time("finished")?,
        spec: WorkSpec { status, ..json(row, "spec")? },
        error: row.get("error")?,
        report: json(row, "report")?,
    })
}

//! The coordinator of one run: it claims what is ready, assigns it, and raises the dialogs.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use ember_protocol::{ActionId, Error, ErrorCode, Event, Result, RunId, RunStatus};
use ember_state::runs::{Planning, RunRecord};
use ember_state::steps::Claim;
use tokio::task::{Id, JoinSet};
use tokio::time::MissedTickBehavior;

use super::bus::{Address, Bus, Mailbox, Message, Topic};
use super::ending::{self, Cause};
use super::{approval, worker};
use crate::core::Core;
use crate::core::drivers::Handle;
use crate::snapshot;

/// How soon a change by another process is noticed.
const LOOK_AGAIN: Duration = Duration::from_millis(250);
const RENEW_LEASES: Duration = Duration::from_secs(10);

pub(super) async fn drive(core: &Arc<Core>, run: &RunId, handle: &Handle) {
    let bus = Bus::default();
    let mut driver = Driver {
        core,
        run,
        mailbox: bus.join(Address::Coordinator, &[Topic::Progress]),
        bus,
        workers: JoinSet::new(),
        claims: HashMap::new(),
        dialogs: JoinSet::new(),
        asked: HashSet::new(),
        is_waiting: false,
    };
    let cause = driver.coordinate(handle).await.unwrap_or_else(|error| Some(Cause::Failed(error)));
    let ended = match cause {
        Some(cause) => {
            driver.cancel_workers().await;
            ending::finish_when_possible(core, run, cause).await
        }
        None => {
            driver.workers.shutdown().await;
            core.state.store.release_leases(run)
        }
    };
    if let Err(error) = ended {
        tracing::error!(%run, code = ?error.code, "a run's end could not be stored");
        core.emit(Event::Notice { text: error.message });
    }
}

struct Driver<'a> {
    core: &'a Arc<Core>,
    run: &'a RunId,
    bus: Bus,
    mailbox: Mailbox,
    workers: JoinSet<Result<()>>,
    claims: HashMap<Id, Claim>,
    dialogs: JoinSet<Result<()>>,
    asked: HashSet<ActionId>,
    is_waiting: bool,
}

impl Driver<'_> {
    /// Returns why the run ends, or nothing if it stays open.
    async fn coordinate(&mut self, handle: &Handle) -> Result<Option<Cause>> {
        let store = &self.core.state.store;
        match store.planning(self.run)? {
            Planning::Done => {}
            Planning::UnderWay => return Ok(None),
            Planning::Abandoned => return Err(Error::failed("Ember was closed before she began on this. Try again.")),
        }
        let (mut looks, mut renewals) = (tokio::time::interval(LOOK_AGAIN), tokio::time::interval(RENEW_LEASES));
        looks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        renewals.set_missed_tick_behavior(MissedTickBehavior::Delay);
        while !self.core.closing.is_cancelled() {
            if handle.stop.is_cancelled() {
                return Ok(Some(Cause::Stopped));
            }
            let record = store.run(self.run)?;
            let status = record.status;
            if !matches!(status, RunStatus::Running | RunStatus::Waiting) {
                break;
            }
            self.assign_ready_steps(&record).await?;
            self.raise_dialogs(&record)?;
            if self.workers.is_empty() && store.path_seconds(self.run)?.1.is_none() {
                return Ok(Some(Cause::AllSettled));
            }
            self.announce(status)?;
            if self.is_waiting && self.workers.is_empty() && self.dialogs.is_empty() {
                break;
            }
            tokio::select! {
                () = self.core.closing.cancelled() => {}
                () = handle.stop.cancelled() => {}
                () = handle.wake.notified() => self.cancel_void_claims().await?,
                _ = looks.tick() => self.cancel_void_claims().await?,
                _ = renewals.tick() => store.renew_leases(self.run)?,
                Some(Message::Progress(claim)) = self.mailbox.receive() => self.show_progress(&claim)?,
                Some(ended) = self.workers.join_next_with_id() => {
                    let (worker, result) = ended.map_err(|_| Error::failed("An agent crashed."))?;
                    self.claims.remove(&worker);
                    result?;
                }
                Some(Ok(answered)) = self.dialogs.join_next() => answered?,
            }
        }
        Ok(None)
    }

    async fn assign_ready_steps(&mut self, run: &RunRecord) -> Result<()> {
        // A proposal's changes are made one after another, in the order in which they were shown.
        let max_parallel =
            if run.head.accepts_proposal { 1 } else { self.core.state.settings.get().agents.max_parallel };
        while self.workers.len() < max_parallel as usize
            && let Some(claim) = self.core.state.store.claim_step(self.run, max_parallel)?
        {
            let address = Address::Worker(claim.step.clone());
            let mailbox = self.bus.join(address.clone(), &[]);
            let worker = self.workers.spawn(worker::work(self.core.clone(), self.bus.clone(), mailbox));
            self.claims.insert(worker.id(), claim.clone());
            self.bus.send(&address, Message::Assign(claim)).await?;
        }
        Ok(())
    }

    /// Each waiting action gets a dialog. Those of a proposal share one, once nothing else of it can go on.
    fn raise_dialogs(&mut self, run: &RunRecord) -> Result<()> {
        if run.head.accepts_proposal && run.status != RunStatus::Waiting {
            return Ok(());
        }
        let waiting = self.core.state.store.waiting_actions()?.into_iter().map(|record| record.action);
        let own = waiting.filter(|action| action.run.as_ref() == Some(self.run)).map(|action| action.id);
        let new: Vec<ActionId> = own.filter(|id| self.asked.insert(id.clone())).collect();
        let in_one_dialog = if run.head.accepts_proposal { usize::MAX } else { 1 };
        for ids in new.chunks(in_one_dialog) {
            self.dialogs.spawn(approval::ask(self.core.clone(), ids.to_vec()));
        }
        Ok(())
    }

    /// Tells the shell when the run begins or ceases to wait.
    fn announce(&mut self, status: RunStatus) -> Result<()> {
        if std::mem::replace(&mut self.is_waiting, status == RunStatus::Waiting) != self.is_waiting {
            let run = snapshot::announce(self.core, self.run)?;
            ending::notify(self.core, &run);
        }
        Ok(())
    }

    fn show_progress(&self, claim: &Claim) -> Result<()> {
        let step = match self.core.state.store.step(self.run, &claim.step) {
            // Other steps have taken its place.
            Err(error) if error.code == ErrorCode::NotFound => return Ok(()),
            step => Box::new(step?),
        };
        let seconds_left = snapshot::seconds_left(self.core, &self.core.state.store.run(self.run)?)?;
        self.core.emit(Event::Step { run: claim.run.clone(), step, seconds_left });
        Ok(())
    }

    /// Cancels the workers whose step was skipped, reset or taken over.
    async fn cancel_void_claims(&mut self) -> Result<()> {
        for claim in self.claims.values() {
            if !self.core.state.store.holds(claim)? {
                // A worker that has just ended doesn't answer, and needs no telling.
                let _ = self.bus.send(&Address::Worker(claim.step.clone()), Message::Revoke(claim.clone())).await;
            }
        }
        Ok(())
    }

    /// Cancels all workers, and lets them store what they have.
    async fn cancel_workers(&mut self) {
        self.bus.broadcast(Message::Cancel(self.run.clone())).await;
        while !self.workers.is_empty() {
            tokio::select! {
                _ = self.workers.join_next() => {}
                _ = self.mailbox.receive() => {}
            }
        }
    }
}

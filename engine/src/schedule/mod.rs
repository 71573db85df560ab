//! Continuous batching: one thread decides, pass by pass, whose tokens the model sees next.

mod disk;
mod job;
mod pages;

use std::collections::{BTreeSet, HashSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;
use std::thread::JoinHandle;

use job::Job;
pub(crate) use job::{Goal, Order};
pub(crate) use pages::Room;
use pages::{Full, PageCopy, Pages, common_length};
use parking_lot::{Condvar, Mutex};

use crate::model::{Model, Segment};
use crate::precedence::{self, Urgent};
use crate::{Error, Finish, Priority, Result, tensors};

/// Prompt tokens in a pass that also writes, where more would make the replies stutter. Any other takes twice as many.
const CHUNK: usize = 64;
/// Sequences that run at once. Later ones wait.
const STREAMS: usize = 16;

/// The scheduler's thread. Dropping this cancels every job and frees the model.
pub(crate) struct Scheduler {
    inbox: Arc<Inbox>,
    thread: Option<JoinHandle<()>>,
}

#[derive(Default)]
struct Inbox {
    mail: Mutex<Mail>,
    arrived: Condvar,
}

#[derive(Default)]
struct Mail {
    orders: Vec<Order>,
    forget: bool,
    closed: bool,
}

impl Scheduler {
    pub fn start(model: Box<dyn Model>, room: Room, tokens_in_a_read: f32) -> Result<Self> {
        let inbox = Arc::<Inbox>::default();
        let shared = inbox.clone();
        let run = move || {
            let (pages, jobs, unwritable) = (Pages::new(room), Vec::new(), HashSet::new());
            Batcher { model, tokens_in_a_read, pages, jobs, unwritable, urgent: None, inbox: shared }.run();
        };
        let thread = std::thread::Builder::new().name("engine".into()).spawn(run).map_err(Error::compute)?;
        Ok(Self { inbox, thread: Some(thread) })
    }

    /// The orders arrive together.
    pub fn submit(&self, orders: impl IntoIterator<Item = Order>) {
        self.post(|mail| mail.orders.extend(orders));
    }

    /// Empties the prefix cache before the next order starts.
    pub fn forget(&self) {
        self.post(|mail| mail.forget = true);
    }

    fn post(&self, change: impl FnOnce(&mut Mail)) {
        change(&mut self.inbox.mail.lock());
        self.inbox.arrived.notify_one();
    }
}

impl Drop for Scheduler {
    fn drop(&mut self) {
        self.post(|mail| mail.closed = true);
        // A sink may own the engine, and then this is the scheduler's own thread.
        let thread = self.thread.take().filter(|thread| thread.thread().id() != std::thread::current().id());
        if thread.is_some_and(|thread| thread.join().is_err()) {
            tracing::error!("the engine's thread panicked");
        }
    }
}

struct Batcher {
    model: Box<dyn Model>,
    /// See [`crate::Device::tokens_in_a_read`].
    tokens_in_a_read: f32,
    pages: Pages,
    /// By priority, then by age.
    jobs: Vec<Job>,
    /// Files of fixed prompts that could not be written. A full disk isn't filled again for each request.
    unwritable: HashSet<PathBuf>,
    /// Held while it has a job that someone waits for.
    urgent: Option<Urgent>,
    inbox: Arc<Inbox>,
}

/// So many tokens of one job, in the next pass.
struct Share {
    job: usize,
    count: usize,
}

impl Batcher {
    fn run(mut self) {
        while self.read_mail() {
            self.jobs.iter_mut().filter(|job| job.is_cancelled()).for_each(|job| job.finish(Finish::Cancelled));
            self.retire();
            if self.urgent.is_none() && !precedence::is_clear() {
                continue;
            }
            let outcome = catch_unwind(AssertUnwindSafe(|| tensors::released(|| self.step())));
            if let Err(error) = outcome.unwrap_or_else(|_| Err(Error::compute("an internal error"))) {
                // After a failed pass, no page that a running job holds can be trusted.
                let reason = if let Error::Compute(reason) = error { reason } else { error.to_string() };
                let mut failed: Vec<_> = self.jobs.extract_if(.., |job| job.seen.has_pages()).collect();
                if failed.is_empty() {
                    failed = std::mem::take(&mut self.jobs);
                }
                failed.iter_mut().for_each(|job| job.fail(Error::compute(&reason)));
            }
            self.retire();
        }
        self.jobs.iter_mut().for_each(|job| job.finish(Finish::Cancelled));
    }

    /// Sleeps while there is nothing to do. Returns whether to go on.
    fn read_mail(&mut self) -> bool {
        let mut mail = self.inbox.mail.lock();
        while self.jobs.is_empty() && mail.orders.is_empty() && !mail.closed {
            self.inbox.arrived.wait(&mut mail);
        }
        if std::mem::take(&mut mail.forget) {
            self.pages.forget();
        }
        self.jobs.extend(mail.orders.drain(..).map(Job::new));
        self.jobs.sort_by_key(Job::priority);
        !mail.closed
    }

    fn retire(&mut self) {
        for job in self.jobs.extract_if(.., |job| job.is_over()) {
            self.pages.keep(&job.seen);
        }
        let is_urgent = self.jobs.first().is_some_and(|job| job.priority() < Priority::Background);
        self.urgent = is_urgent.then(Urgent::new);
    }

    fn step(&mut self) -> Result<()> {
        let shares = self.plan()?;
        let Some(first) = shares.first() else { return Ok(()) };
        let wanted: Option<Vec<_>> = shares.iter().map(|share| self.jobs[share.job].wanted(share.count)).collect();
        let wanted = wanted.map(|tokens| Vec::from_iter(BTreeSet::from_iter(tokens.concat())));
        let segment = |share: &Share| {
            let job = &self.jobs[share.job];
            let (start, pages) = (job.seen.tokens.len(), job.seen.pages());
            Segment { tokens: &job.unseen()[..share.count], start, pages, outputs: job.outputs(share.count) }
        };
        let batch: Vec<_> = shares.iter().map(segment).collect();
        let priority = self.jobs[first.job].priority();
        let abandon = || {
            let mail = self.inbox.mail.lock();
            mail.closed
                || mail.orders.iter().any(|order| order.priority < priority)
                || shares.iter().all(|share| self.jobs[share.job].is_cancelled())
        };
        let mut logits = match self.model.forward(&batch, wanted.as_deref(), &abandon) {
            Err(Error::Cancelled) => return Ok(()),
            outcome => outcome?.into_iter(),
        };
        for Share { job, count } in shares {
            // Before the job can end, for its caller may then leave at once.
            self.save(job, count);
            let job = &mut self.jobs[job];
            job.advance(count, logits.by_ref().take(job.outputs(count)).collect());
        }
        Ok(())
    }

    fn plan(&mut self) -> Result<Vec<Share>> {
        let Some(urgent) = self.jobs.first().map(Job::priority) else { return Ok(Vec::new()) };
        // What a guessed token costs, as a share of what a written one costs in this pass.
        let streams = self.jobs.iter().filter(|job| job.is_writing()).count() as f32;
        let guess_cost = streams / (streams + self.tokens_in_a_read);
        let (mut shares, mut budget) = (Vec::new(), if streams == 0.0 { 2 * CHUNK } else { CHUNK });
        for index in 0..self.jobs.len().min(STREAMS) {
            let job = &mut self.jobs[index];
            let count = if job.is_writing() && (job.priority() == urgent || job.priority() == Priority::Task) {
                job.guess(guess_cost);
                job.unseen().len().min(CHUNK)
            } else if job.priority() == urgent && budget > 0 {
                self.reuse(index);
                if !self.restore(index)? {
                    break;
                }
                if self.is_about_to_be_read(index, &shares) {
                    continue;
                }
                let count = self.jobs[index].unseen().len().min(budget);
                budget -= count;
                count
            } else {
                continue;
            };
            if count == 0 {
                self.save(index, 0);
                self.jobs[index].start();
                self.jobs[index].finish(Finish::End);
            } else if self.make_room(index, count)? {
                self.jobs[index].start();
                shares.push(Share { job: index, count });
            } else {
                // Later jobs would only take the pages that this one is waiting for.
                break;
            }
        }
        Ok(shares)
    }

    /// Lets a job skip whatever any other sequence, running or ended, has already read.
    fn reuse(&mut self, index: usize) {
        let job = &self.jobs[index];
        let others = self.pages.kept().chain(self.jobs.iter().map(|other| &other.seen));
        let matches = others.map(|other| (common_length(&other.tokens, job.reusable()), other));
        let best = matches.max_by_key(|(length, _)| *length).filter(|(length, _)| *length > job.seen.tokens.len());
        if let Some(prefix) = best.map(|(length, other)| other.prefix(length)) {
            self.jobs[index].adopt(prefix);
        }
    }

    /// Whether a sibling in this pass reads the job's next tokens, so that waiting one pass gets them for nothing.
    fn is_about_to_be_read(&self, index: usize, shares: &[Share]) -> bool {
        let job = &self.jobs[index];
        shares.iter().any(|share| common_length(&self.jobs[share.job].tokens, job.reusable()) > job.seen.tokens.len())
    }

    /// Finds pages for `count` more tokens, at need from the jobs that come after. Those read again what they lose.
    fn make_room(&mut self, index: usize, count: usize) -> Result<bool> {
        loop {
            match self.pages.extend(&mut self.jobs[index].seen, count) {
                Ok(None) => return Ok(true),
                Ok(Some(PageCopy { from, to })) => return self.model.copy_page(from, to).map(|()| true),
                Err(Full) => match self.jobs[index + 1..].iter_mut().rfind(|job| job.seen.has_pages()) {
                    Some(last) => self.pages.keep(&std::mem::take(&mut last.seen)),
                    None => return Ok(false),
                },
            }
        }
    }
}

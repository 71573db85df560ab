//! Threads that share a loop, stay awake between the steps of a pass, and sleep when idle.
//!
//! Nobody waits for a thread to turn up: the caller works too, and work goes to whoever is free. So a core that
//! another program has taken costs its share of the speed, and no more.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::thread::{self, JoinHandle, Thread};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::{Error, Result};

/// Longer than the gaps within a pass, and far shorter than the system's time slice.
const SPIN: Duration = Duration::from_micros(150);

type Work<'a> = dyn Fn(Range<usize>) + Sync + 'a;

pub(crate) struct Pool {
    shared: Arc<Shared>,
    workers: Vec<JoinHandle<()>>,
}

#[derive(Default)]
struct Shared {
    current: Mutex<Option<Arc<Loop>>>,
    /// Counts the changes of `current`, so that workers can watch for one without the lock.
    round: AtomicUsize,
}

struct Loop {
    /// Valid only while `done` is below `count`.
    work: *const Work<'static>,
    count: usize,
    shares: usize,
    next: AtomicUsize,
    done: AtomicUsize,
    panicked: AtomicBool,
    caller: Thread,
}

// SAFETY: `work` points to a `Sync` closure, and the other fields are `Send`.
unsafe impl Send for Loop {}
// SAFETY: `work` points to a `Sync` closure, and the other fields are `Sync`.
unsafe impl Sync for Loop {}

impl Pool {
    /// A pool of `threads`, the caller's included.
    pub fn new(threads: usize) -> Result<Self> {
        let mut pool = Self { shared: Arc::default(), workers: Vec::new() };
        for _ in 1..threads {
            let shared = pool.shared.clone();
            let worker = thread::Builder::new().name("engine-worker".into()).spawn(move || shared.serve());
            pool.workers.push(worker.map_err(Error::compute)?);
        }
        Ok(pool)
    }

    pub fn threads(&self) -> usize {
        self.workers.len() + 1
    }

    /// Calls `work` with disjoint ranges that together make up `0..count`.
    pub fn run(&self, count: usize, work: &Work) {
        if count < 2 || self.workers.is_empty() {
            return work(0..count);
        }
        let job = Arc::new(Loop {
            // SAFETY: this only erases the lifetime. The pointer is followed only by a thread that holds an
            // unfinished range, and this function neither returns nor unwinds before all ranges are finished.
            work: unsafe { std::mem::transmute::<*const Work, *const Work<'static>>(work) },
            count,
            shares: 2 * self.threads(),
            next: AtomicUsize::new(0),
            done: AtomicUsize::new(0),
            panicked: AtomicBool::new(false),
            caller: thread::current(),
        });
        self.announce(Some(job.clone()));
        job.help();
        wait(|| job.done.load(Ordering::Acquire) == count);
        assert!(!job.panicked.load(Ordering::Relaxed), "a thread of the pool panicked");
    }

    /// Like [`Self::run`] for work that can fail. One of the failures is returned.
    pub fn try_chunks<T: Send>(
        &self,
        items: &mut [T],
        size: usize,
        work: impl Fn(usize, &mut [T]) -> Result<()> + Sync,
    ) -> Result<()> {
        let outcome = Mutex::new(Ok(()));
        self.chunks(items, size, |index, chunk| {
            if let Err(error) = work(index, chunk) {
                *outcome.lock() = Err(error);
            }
        });
        outcome.into_inner()
    }

    /// Calls `work` with each chunk of `items` and its index.
    pub fn chunks<T: Send>(&self, items: &mut [T], size: usize, work: impl Fn(usize, &mut [T]) + Sync) {
        let length = items.len();
        let items = Scattered::new(items);
        self.run(length.div_ceil(size), &|range| {
            for index in range {
                // SAFETY: each index comes once, and chunks don't overlap.
                work(index, unsafe { items.part(index * size..length.min((index + 1) * size)) });
            }
        });
    }

    fn announce(&self, job: Option<Arc<Loop>>) {
        *self.shared.current.lock() = job;
        self.shared.round.fetch_add(1, Ordering::Release);
        self.workers.iter().for_each(|worker| worker.thread().unpark());
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.announce(None);
        for worker in self.workers.drain(..) {
            // A worker catches the panics of its work, so there is nothing to report.
            let _ = worker.join();
        }
    }
}

impl Shared {
    fn serve(&self) {
        let mut seen = 0;
        loop {
            wait(|| self.round.load(Ordering::Acquire) != seen);
            seen = self.round.load(Ordering::Acquire);
            let Some(job) = self.current.lock().clone() else { return };
            if job.help() {
                job.caller.unpark();
            }
        }
    }
}

impl Loop {
    /// Works until nothing is left to claim. Returns whether this thread was the last to finish.
    fn help(&self) -> bool {
        // Long ranges at first stream well from memory, and short ones at the end keep the threads level.
        let end = |start: usize| start + (self.count - start).div_ceil(self.shares);
        let claim = |start| (start < self.count).then(|| end(start));
        while let Ok(start) = self.next.fetch_update(Ordering::Relaxed, Ordering::Relaxed, claim) {
            let range = start..end(start);
            // SAFETY: this range is not yet counted as done, so `Pool::run` still borrows the closure.
            let work = unsafe { &*self.work };
            if catch_unwind(AssertUnwindSafe(|| work(range.clone()))).is_err() {
                self.panicked.store(true, Ordering::Relaxed);
            }
            if self.done.fetch_add(range.len(), Ordering::AcqRel) + range.len() == self.count {
                return true;
            }
        }
        false
    }
}

fn wait(ready: impl Fn() -> bool) {
    let start = Instant::now();
    while !ready() {
        if start.elapsed() < SPIN { std::hint::spin_loop() } else { thread::park() }
    }
}

/// A slice whose parts several threads write at once.
pub(crate) struct Scattered<'a, T> {
    items: *mut [T],
    borrow: std::marker::PhantomData<&'a mut [T]>,
}

// SAFETY: threads reach the items only through `part`, whose callers keep the parts apart.
unsafe impl<T: Send> Sync for Scattered<'_, T> {}

impl<'a, T> Scattered<'a, T> {
    pub fn new(items: &'a mut [T]) -> Self {
        Self { items, borrow: std::marker::PhantomData }
    }

    /// # Safety
    /// No other part that overlaps `range` may be in use.
    #[expect(clippy::mut_from_ref, reason = "the caller promises that the part is its alone")]
    pub unsafe fn part(&self, range: Range<usize>) -> &mut [T] {
        assert!(range.start <= range.end && range.end <= self.items.len());
        // SAFETY: the range lies within the borrowed slice, and the caller has it alone.
        unsafe { std::slice::from_raw_parts_mut(self.items.cast::<T>().add(range.start), range.len()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_item_is_visited_once() {
        for threads in [1, 2, 5] {
            let pool = Pool::new(threads).unwrap();
            for length in 0..200 {
                let mut items = vec![0; length];
                pool.chunks(&mut items, 3, |index, chunk| chunk.iter_mut().for_each(|item| *item += index + 1));
                assert_eq!(items, (0..length).map(|item| item / 3 + 1).collect::<Vec<_>>());
            }
        }
    }

    #[test]
    fn a_panic_reaches_the_caller_and_spares_the_pool() {
        let pool = Pool::new(3).unwrap();
        assert!(catch_unwind(AssertUnwindSafe(|| pool.run(50, &|range| assert!(!range.contains(&40))))).is_err());
        let outcome =
            pool.try_chunks(&mut [0; 9], 1, |index, _| if index == 7 { Err(Error::Cancelled) } else { Ok(()) });
        assert!(matches!(outcome, Err(Error::Cancelled)));
    }
}

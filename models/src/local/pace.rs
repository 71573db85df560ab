//! Thins out reports of progress, and estimates the time left.

use std::time::{Duration, Instant};

pub(super) struct Pace {
    started: Instant,
    first: u64,
    reported: Instant,
}

impl Pace {
    pub fn starting_at(first: u64) -> Self {
        Self { started: Instant::now(), first, reported: Instant::now() }
    }

    /// `Some` when a report is due, with the seconds left once they can be told.
    pub fn tick(&mut self, done: u64, total: u64) -> Option<Option<u32>> {
        if self.reported.elapsed() < Duration::from_millis(200) && done < total {
            return None;
        }
        self.reported = Instant::now();
        let (seconds, gained) = (self.started.elapsed().as_secs_f64(), done.saturating_sub(self.first));
        Some(
            (seconds > 2.0 && gained > 0).then(|| (seconds * total.saturating_sub(done) as f64 / gained as f64) as u32),
        )
    }
}

//! The time that a step has worked, which leaves out the time that it stood in a queue.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::Instant;

/// Runs unless it is paused.
#[derive(Clone)]
pub(crate) struct Stopwatch(Arc<Mutex<Times>>);

struct Times {
    counted: Duration,
    running_since: Instant,
    pauses: usize,
}

/// Holds the stopwatch until it is dropped.
pub(crate) struct Pause<'a>(&'a Stopwatch);

impl Stopwatch {
    pub fn start() -> Self {
        Self(Arc::new(Mutex::new(Times { counted: Duration::ZERO, running_since: Instant::now(), pauses: 0 })))
    }

    pub fn pause(&self) -> Pause<'_> {
        let mut times = self.0.lock();
        times.counted = times.elapsed();
        times.pauses += 1;
        Pause(self)
    }

    /// Waits until it has run for `limit`.
    pub async fn reaches(&self, limit: Duration) {
        loop {
            let elapsed = self.0.lock().elapsed();
            let Some(left) = limit.checked_sub(elapsed) else { return };
            tokio::time::sleep(left.max(Duration::from_millis(50))).await;
        }
    }
}

impl Times {
    fn elapsed(&self) -> Duration {
        if self.pauses == 0 { self.counted + self.running_since.elapsed() } else { self.counted }
    }
}

impl Drop for Pause<'_> {
    fn drop(&mut self) {
        let mut times = self.0.0.lock();
        times.pauses -= 1;
        times.running_since = Instant::now();
    }
}

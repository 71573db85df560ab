//! Background work gives way to urgent work, on whichever model of this process each of them runs.

use std::time::Duration;

use parking_lot::{Condvar, Mutex};

use crate::{Cancel, Result};

static URGENT: Mutex<usize> = Mutex::new(0);
static CLEARED: Condvar = Condvar::new();

/// How soon work that is giving way notices that it was cancelled.
const GLANCE: Duration = Duration::from_millis(10);

/// Background work waits while one of these exists.
pub(crate) struct Urgent(());

impl Urgent {
    pub fn new() -> Self {
        *URGENT.lock() += 1;
        Self(())
    }
}

impl Drop for Urgent {
    fn drop(&mut self) {
        *URGENT.lock() -= 1;
        CLEARED.notify_all();
    }
}

/// Whether background work may go on. Before it says no, it waits a moment.
pub(crate) fn is_clear() -> bool {
    let mut urgent = URGENT.lock();
    CLEARED.wait_while_for(&mut urgent, |urgent| *urgent > 0, GLANCE);
    *urgent == 0
}

/// Waits until background work may go on, unless it is cancelled.
pub(crate) fn give_way(cancel: &Cancel) -> Result<()> {
    while !cancel.is_cancelled() && !is_clear() {}
    cancel.check()
}

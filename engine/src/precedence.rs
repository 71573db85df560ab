//! Background work gives way to urgent work, on whichever model and in whichever process each of them runs.

use std::fs::{File, TryLockError};
use std::time::Duration;

use parking_lot::{Condvar, Mutex};

use crate::{Cancel, Result};

static WORK: Mutex<Work> = Mutex::new(Work { urgent: 0, lock: None });
static CLEARED: Condvar = Condvar::new();

/// How soon work that is giving way notices that it was cancelled, or that another process is done.
const GLANCE: Duration = Duration::from_millis(10);

struct Work {
    urgent: usize,
    /// Each process that has urgent work holds a share of it.
    lock: Option<File>,
}

impl Work {
    fn begin(&mut self) {
        self.urgent += 1;
        // This fails in the instant in which another process looks. The next pass tries again.
        let _ = self.lock.as_ref().map(File::try_lock_shared);
    }

    fn end(&mut self) {
        self.urgent -= 1;
        let _ = self.lock.as_ref().filter(|_| self.urgent == 0).map(File::unlock);
    }

    fn is_clear(&self) -> bool {
        let is_held = |lock: &File| match lock.try_lock() {
            Ok(()) => lock.unlock().is_err(),
            Err(error) => matches!(error, TryLockError::WouldBlock),
        };
        self.urgent == 0 && !self.lock.as_ref().is_some_and(is_held)
    }
}

/// Makes background work give way to the urgent work of every process that shares this lock file.
pub fn share_precedence(lock: File) {
    WORK.lock().lock = Some(lock);
}

/// Background work waits while one of these exists.
pub(crate) struct Urgent(());

impl Urgent {
    pub fn new() -> Self {
        WORK.lock().begin();
        Self(())
    }
}

impl Drop for Urgent {
    fn drop(&mut self) {
        WORK.lock().end();
        CLEARED.notify_all();
    }
}

/// Whether background work may go on. Before it says no, it waits a moment.
pub(crate) fn is_clear() -> bool {
    let mut work = WORK.lock();
    !CLEARED.wait_while_for(&mut work, |work| !work.is_clear(), GLANCE).timed_out()
}

/// Waits until background work may go on, unless it is cancelled.
pub(crate) fn give_way(cancel: &Cancel) -> Result<()> {
    while !cancel.is_cancelled() && !is_clear() {}
    cancel.check()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_way_is_clear_once_no_process_has_urgent_work() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let [mut window, mut command, server] = [(); 3].map(|()| Work { urgent: 0, lock: file.reopen().ok() });
        assert!(server.is_clear());
        window.begin();
        window.begin();
        command.begin();
        command.end();
        window.end();
        assert!(!window.is_clear() && !command.is_clear() && !server.is_clear());
        window.end();
        assert!(window.is_clear() && command.is_clear() && server.is_clear());
        command.begin();
        drop(command);
        assert!(server.is_clear());
    }
}

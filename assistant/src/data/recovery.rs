//! Backups, and the way back from a damaged or missing database.

use std::sync::Arc;
use std::time::Duration;

use chrono::{DateTime, Utc};
use ember_protocol::{Approval, Clock, ErrorCode, Event, Result};
use ember_state::backups::{self, Backup};
use ember_state::{Home, State, SystemClock};

use crate::blocking;
use crate::core::Core;

const LOOK_AGAIN: Duration = Duration::from_secs(15 * 60);

/// What can be done about a data folder that fails to open with `ErrorCode::Damaged`.
#[derive(Debug, Clone)]
pub struct Recovery {
    home: Home,
    backup: Option<Backup>,
}

impl Recovery {
    /// Whether the database is damaged or missing. It reads all of it.
    pub fn is_needed(home: &Home) -> bool {
        let opened = State::open(home.clone(), Arc::new(SystemClock));
        opened.and_then(|state| state.store.check_integrity()).is_err_and(|error| error.code == ErrorCode::Damaged)
    }

    /// Looks for the last sound backup.
    pub fn of(home: &Home) -> Self {
        Self { home: home.clone(), backup: backups::latest(home) }
    }

    /// The offer to put to the user.
    pub fn offer(&self) -> Approval {
        let (what, button) = match self.made() {
            Some(time) => {
                (format!("Ember can go back to the backup of {time}. What came later will be missing."), "Restore")
            }
            None => ("There is no sound backup, so Ember would start with no conversations.".into(), "Start afresh"),
        };
        let database = self.home.database();
        let (title, more) = if database.exists() {
            ("Ember's database is damaged", format!("The damaged file is kept, in {}.", self.home.damaged().display()))
        } else {
            ("Ember's database is missing", format!("If you moved it, put it back as {} instead.", database.display()))
        };
        Approval { title: title.into(), detail: format!("{what}\n\n{more}"), button: button.into() }
    }

    /// Sets what is left of the database aside, and puts the backup in its place. It says what it did.
    pub fn carry_out(&self) -> Result<String> {
        let aside = backups::restore(&self.home, self.backup.as_ref())?;
        let mut done = match self.made() {
            Some(time) => format!("Restored the backup of {time}."),
            None => "There was no sound backup, so Ember starts afresh.".into(),
        };
        done.extend(aside.map(|aside| format!(" The damaged database is in {}.", aside.display())));
        Ok(done)
    }

    fn made(&self) -> Option<String> {
        let made = DateTime::<Utc>::from(self.backup.as_ref()?.made).with_timezone(&SystemClock.zone());
        Some(made.format("%B %-d, %Y at %H:%M").to_string())
    }
}

/// Makes the day's backup if there is anything to lose, and tells the user when it can't.
pub(crate) async fn back_up(core: &Core) {
    let store = core.state.store.clone();
    if let Err(error) = blocking(move || if store.is_empty()? { Ok(()) } else { store.back_up_daily() }).await {
        tracing::error!(code = ?error.code, "the daily backup failed");
        core.emit(Event::Notice { text: format!("Today's backup failed. {error}") });
    }
}

/// Keeps making the day's backup until Ember closes.
pub(crate) async fn keep_backing_up(core: Arc<Core>) {
    loop {
        back_up(&core).await;
        if core.closing.run_until_cancelled(tokio::time::sleep(LOOK_AGAIN)).await.is_none() {
            return;
        }
    }
}

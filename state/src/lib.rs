//! SQLite, migrations, settings and atomic files. All SQL lives here.

pub mod actions;
pub mod audit;
pub mod backups;
mod callers;
pub mod chatgpt_marks;
mod clock;
mod connection;
pub mod connections;
pub mod conversations;
pub mod damaged;
pub mod documents;
pub mod events;
pub mod export;
pub mod facts;
mod fault;
pub mod files;
pub mod forget;
mod grants;
mod home;
mod import;
mod keychain;
mod lessons;
pub mod lists;
mod merge;
pub mod message_index;
mod purge;
mod raised;
pub mod remarks;
pub mod reminders;
mod reserve;
pub mod results;
pub mod runs;
mod schema;
pub mod secrets;
mod settings;
pub mod spending;
pub mod steps;
mod store;
mod subscriptions;
pub mod summaries;
pub mod swap;
pub mod temporary;
pub mod text_stream;
pub mod turns;

use std::sync::Arc;

use ember_protocol::{Clock, DateOrder, Language, Result};

pub use clock::{SystemClock, system_locale};
pub use home::{Home, Lock};
pub use keychain::Keychain;
pub use settings::{SettingsChange, SettingsFile};
pub use store::Store;

/// One data folder, open. Cloning is cheap.
#[derive(Clone)]
pub struct State {
    pub home: Home,
    pub store: Store,
    pub settings: SettingsFile,
    pub keychain: Keychain,
    pub clock: Arc<dyn Clock>,
}

impl State {
    /// How the user reads 03/04 in a language. Only English leaves that to the system's locale.
    pub fn date_order(&self, language: Language) -> DateOrder {
        let is_month_first = |region: &str| ["US", "PH", "CA", "CN", "JP", "KR", "TW", "HU"].contains(&region);
        match self.settings.get().profile.date_order {
            DateOrder::Auto
                if language == Language::English && system_locale().split(['-', '.']).skip(1).any(is_month_first) =>
            {
                DateOrder::MonthFirst
            }
            DateOrder::Auto => DateOrder::DayFirst,
            chosen => chosen,
        }
    }

    /// Opens a data folder, making or migrating what it needs. On a full or read-only disk it opens for reading.
    pub fn open(home: Home, clock: Arc<dyn Clock>) -> Result<Self> {
        let store = Store::open(&home, clock.clone())?;
        let settings = SettingsFile::open(&home)?;
        Ok(Self { keychain: Keychain::default(), home, store, settings, clock })
    }
}

#[cfg(test)]
pub(crate) mod testing {
    use super::*;

    /// A new data folder, which lasts as long as the first value.
    pub(crate) fn open() -> (tempfile::TempDir, State) {
        let folder = tempfile::tempdir().unwrap();
        let state = State::open(Home::at(folder.path()), Arc::new(SystemClock)).unwrap();
        (folder, state)
    }
}

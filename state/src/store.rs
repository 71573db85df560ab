//! The open database, and the conversions that all queries share.

use std::sync::Arc;

use chrono::{DateTime, TimeZone};
use chrono_tz::Tz;
use ember_protocol::{Clock, Error, ErrorCode, Result, RunId, Timestamp};
use parking_lot::Mutex;
use rusqlite::{Connection, Row, Transaction, TransactionBehavior};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::connection::{self, Stamp, damage_mark};
pub(crate) use crate::fault::Query;
use crate::fault::damaged;
use crate::{Home, Lock, schema};

/// The database. Its methods block briefly, and cloning is cheap.
#[derive(Clone)]
pub struct Store(Arc<Open>);

struct Open {
    link: Mutex<Link>,
    clock: Arc<dyn Clock>,
    home: Home,
    /// Names this process in leases.
    holder: String,
}

struct Link {
    db: Connection,
    source: Source,
}

enum Source {
    /// The database itself. The lock shows other processes that this one is alive.
    File { _alive: Lock },
    /// A copy in memory that is only read, while the disk takes no writing. Each write tries the file again.
    StandIn(Stamp),
    /// A copy in memory that is being changed, on its way to a file of its own.
    Copy,
}

const HOLDER_PREFIX: &str = "process-";

impl Link {
    fn open(home: &Home, holder: &str) -> Result<Self> {
        let cause = match Self::to_file(home, holder) {
            Err(cause) if cause.code == ErrorCode::Failed => cause,
            opened => return opened,
        };
        match connection::stand_in(home, &schema::steps()).map_err(Error::from) {
            Ok((db, stamp)) => Ok(Self { db, source: Source::StandIn(stamp) }),
            Err(error) if error.code == ErrorCode::Failed => Err(cause),
            Err(refusal) => Err(refusal),
        }
    }

    fn to_file(home: &Home, holder: &str) -> Result<Self> {
        home.create()?;
        let _opening = home.lock("open")?;
        if !sweep_processes(home) {
            // What a crash left. If it stays, the next start tries again.
            let _ = std::fs::remove_dir_all(home.scratches());
        }
        let alive = home.lock(holder)?;
        Ok(Self { db: connection::connect(home, &schema::steps())?, source: Source::File { _alive: alive } })
    }
}

impl Store {
    pub(crate) fn open(home: &Home, clock: Arc<dyn Clock>) -> Result<Self> {
        let holder = format!("{HOLDER_PREFIX}{}", RunId::random());
        let link = Mutex::new(Link::open(home, &holder)?);
        Ok(Self(Arc::new(Open { link, clock, home: home.clone(), holder })))
    }

    /// A store over another database, which is in memory.
    pub(crate) fn over(&self, db: Connection) -> Self {
        let link = Mutex::new(Link { db, source: Source::Copy });
        Self(Arc::new(Open {
            link,
            clock: self.0.clock.clone(),
            home: self.home().clone(),
            holder: self.holder().into(),
        }))
    }

    /// A copy of the database as it is now. Changes to it reach no disk.
    pub(crate) fn in_memory(&self) -> Result<Self> {
        Ok(self.over(self.look(|db| connection::load(db))?))
    }

    /// Fails with the cause while the database can only be read.
    pub fn require_writable(&self) -> Result<()> {
        self.with(|_| Ok(()))
    }

    /// Reads the whole database, and fails if it is damaged.
    pub fn check_integrity(&self) -> Result<()> {
        self.look(|db| if connection::is_sound(db) { Ok(()) } else { Err(damaged().into()) })
    }

    /// Runs queries that see one consistent state.
    pub(crate) fn read<T>(&self, query: impl FnOnce(&Connection) -> Query<T>) -> Result<T> {
        self.look(|db| query(&*db.transaction()?))
    }

    /// Runs statements as one transaction, which survives the death of the process.
    pub(crate) fn write<T>(&self, change: impl FnOnce(&Transaction) -> Query<T>) -> Result<T> {
        self.with(|db| commit(db, change))
    }

    /// Like [`Store::write`], and survives a power cut too.
    pub(crate) fn write_durably<T>(&self, change: impl FnOnce(&Transaction) -> Query<T>) -> Result<T> {
        self.with(|db| {
            db.pragma_update(None, "synchronous", "FULL")?;
            let done = commit(db, change);
            db.pragma_update(None, "synchronous", "NORMAL")?;
            done
        })
    }

    /// The bare connection, for a change that cannot run inside a transaction.
    pub(crate) fn with<T>(&self, work: impl FnOnce(&mut Connection) -> Query<T>) -> Result<T> {
        let mut link = self.0.link.lock();
        if matches!(link.source, Source::StandIn(_)) {
            *link = Link::to_file(self.home(), self.holder())?;
        }
        self.note_damage(work(&mut link.db))
    }

    /// The bare connection, for reading alone.
    fn look<T>(&self, work: impl FnOnce(&mut Connection) -> Query<T>) -> Result<T> {
        let mut link = self.0.link.lock();
        if matches!(&link.source, Source::StandIn(stamp) if *stamp != Stamp::of(&self.home().database())) {
            *link = Link::open(self.home(), self.holder())?;
        }
        self.note_damage(work(&mut link.db))
    }

    /// Passes a result on. If it shows damage, the next start checks the database and offers a backup.
    pub(crate) fn note_damage<T>(&self, result: Query<T>) -> Result<T> {
        result.map_err(Error::from).inspect_err(|error| {
            if *error == damaged() {
                // If this fails too, the same damage is met again.
                let _ = std::fs::write(damage_mark(self.home()), "");
            }
        })
    }

    /// The data folder.
    pub(crate) fn home(&self) -> &Home {
        &self.0.home
    }

    /// The time now, as it is stored.
    pub(crate) fn now(&self) -> i64 {
        self.0.clock.now().timestamp_millis()
    }

    /// The user's zone, for [`timestamp`].
    pub(crate) fn zone(&self) -> Tz {
        self.0.clock.zone()
    }

    /// This process's name, for rows that it holds.
    pub(crate) fn holder(&self) -> &str {
        &self.0.holder
    }

    /// Whether the process with this name still runs.
    pub(crate) fn is_alive(&self, holder: &str) -> bool {
        holder == self.holder() || is_held(&self.0.home, holder)
    }
}

pub(crate) fn commit<T>(db: &mut Connection, change: impl FnOnce(&Transaction) -> Query<T>) -> Query<T> {
    let transaction = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let value = change(&transaction)?;
    transaction.commit()?;
    Ok(value)
}

fn is_held(home: &Home, holder: &str) -> bool {
    // A shared lock, so that two processes that look at once don't take each other for the holder.
    std::fs::File::open(home.locks().join(holder)).is_ok_and(|file| file.try_lock_shared().is_err())
}

/// Clears away the locks of processes that have died, and says whether any other has the database open.
pub(crate) fn sweep_processes(home: &Home) -> bool {
    let mut any_is_alive = false;
    for entry in std::fs::read_dir(home.locks()).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with(HOLDER_PREFIX) && is_held(home, &name) {
            any_is_alive = true;
        } else if name.starts_with(HOLDER_PREFIX) {
            // One that stays is harmless, and the next start tries again.
            let _ = std::fs::remove_file(entry.path());
        }
    }
    any_is_alive
}

/// A stored time in the user's zone.
pub(crate) fn timestamp(millis: i64, zone: Tz) -> Timestamp {
    zone.from_utc_datetime(&DateTime::from_timestamp_millis(millis).unwrap_or_default().naive_utc()).fixed_offset()
}

/// A record or list as a column's JSON.
pub(crate) fn to_json(value: &impl Serialize) -> Query<String> {
    Ok(serde_json::to_string(value)?)
}

/// A JSON column. NULL reads as JSON's null.
pub(crate) fn json<T: DeserializeOwned>(row: &Row, column: &str) -> Query<T> {
    Ok(serde_json::from_str(row.get::<_, Option<String>>(column)?.as_deref().unwrap_or("null"))?)
}

/// A plain enum as the word that JSON uses for it.
pub(crate) fn to_word(value: impl Serialize) -> Query<String> {
    Ok(serde_json::from_value(serde_json::to_value(value)?)?)
}

/// A text column as a plain enum or an id, or an `Option` of one.
pub(crate) fn word<T: DeserializeOwned>(row: &Row, column: &str) -> Query<T> {
    Ok(serde_json::from_value(row.get::<_, Option<String>>(column)?.into())?)
}

/// All rows of a query.
pub(crate) fn rows<T>(
    db: &Connection,
    sql: &str,
    params: impl rusqlite::Params,
    read: impl FnMut(&Row) -> Query<T>,
) -> Query<Vec<T>> {
    db.prepare_cached(sql)?.query_and_then(params, read)?.collect()
}

/// The first row of a query, if it has one.
pub(crate) fn row<T>(
    db: &Connection,
    sql: &str,
    params: impl rusqlite::Params,
    read: impl FnMut(&Row) -> Query<T>,
) -> Query<Option<T>> {
    db.prepare_cached(sql)?.query_and_then(params, read)?.next().transpose()
}

/// Runs a statement, and returns how many rows it changed.
pub(crate) fn execute(db: &Connection, sql: &str, params: impl rusqlite::Params) -> Query<usize> {
    Ok(db.prepare_cached(sql)?.execute(params)?)
}

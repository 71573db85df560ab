//! The ways to open a database: for good, or as a copy in memory where its disk takes no writing.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use ember_protocol::Error;
use rusqlite::backup::Backup;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, MAIN_DB, OpenFlags};
use rusqlite_migration::M;

use crate::fault::{self, Query};
use crate::{Home, backups, schema};

/// The sizes and times of a database and its log. They change whenever something is written.
#[derive(Debug, PartialEq)]
pub(crate) struct Stamp([Option<(u64, SystemTime)>; 2]);

impl Stamp {
    pub fn of(database: &Path) -> Self {
        Self([database, &log_of(database)].map(|file| {
            let file = file.metadata().ok().filter(|file| file.len() > 0)?;
            Some((file.len(), file.modified().ok()?))
        }))
    }

    /// Whether neither file holds a byte.
    pub fn is_blank(&self) -> bool {
        self.0 == [None, None]
    }
}

/// Opens the database and migrates it. One that is lost, damaged or too new is refused before anything is written.
pub(crate) fn connect(home: &Home, migrations: &[M]) -> Query<Connection> {
    refuse_lost(home)?;
    let mut db = Connection::open(home.database())?;
    // SQLite would go on reading only, even once the file can be written again.
    if db.is_readonly(MAIN_DB)? {
        return Err(fault::read_only().into());
    }
    db.busy_timeout(Duration::from_secs(10))?;
    // Closing a connection would otherwise write the log into a database that is refused.
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    refuse_unfit(home, &db, migrations)?;
    if damage_mark(home).exists() {
        std::fs::remove_file(damage_mark(home)).map_err(|error| Error::io("write in the data folder", &error))?;
    }
    db.execute_batch(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON;
         PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY;",
    )?;
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
    db.set_prepared_statement_cache_capacity(128);
    let format = schema::format(&db)?;
    if (1..migrations.len() as i64).contains(&format) {
        backups::before_migration(home, &db, format)?;
    }
    schema::migrate(&mut db, migrations)?;
    Ok(db)
}

/// The database as it is now, in memory and in the present format. Nothing is written to its disk.
pub(crate) fn stand_in(home: &Home, migrations: &[M]) -> Query<(Connection, Stamp)> {
    refuse_lost(home)?;
    let stamp = Stamp::of(&home.database());
    let mut db = load_file(&home.database())?;
    if stamp != Stamp::of(&home.database()) {
        return Err(fault::busy().into());
    }
    refuse_unfit(home, &db, migrations)?;
    schema::migrate(&mut db, migrations)?;
    Ok((db, stamp))
}

/// A copy in memory of a database file and its log. It takes no lock and makes no file, so nothing may write meanwhile.
pub(crate) fn load_file(path: &Path) -> Query<Connection> {
    let mut address = url::Url::from_file_path(path)
        .map_err(|()| Error::bad_input(format!("{} is not a full path.", path.display())))?;
    // An immutable database is read without its log. With one, exclusive mode keeps the log's index in memory.
    let has_log = log_of(path).metadata().is_ok_and(|log| log.len() > 0);
    address.set_query(Some(if has_log { "vfs=unix-none" } else { "immutable=1" }));
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    let file = Connection::open_with_flags(address.as_str(), flags)?;
    file.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    file.pragma_update(None, "locking_mode", "EXCLUSIVE")?;
    load(&file)
}

/// A copy in memory of an open database.
pub(crate) fn load(source: &Connection) -> Query<Connection> {
    let mut copy = Connection::open_in_memory()?;
    overwrite(&mut copy, source)?;
    copy.execute_batch("PRAGMA foreign_keys = ON; PRAGMA temp_store = MEMORY;")?;
    Ok(copy)
}

/// Makes `target` the same as `source`, page for page.
pub(crate) fn overwrite(target: &mut Connection, source: &Connection) -> Query<()> {
    Ok(Backup::new(source, target)?.run_to_completion(i32::MAX, Duration::ZERO, None)?)
}

/// Whether every page of a database can be read.
pub(crate) fn is_sound(db: &Connection) -> bool {
    db.query_row("PRAGMA integrity_check(1)", [], |row| row.get::<_, String>(0)).is_ok_and(|verdict| verdict == "ok")
}

/// A database's write-ahead log.
pub(crate) fn log_of(database: &Path) -> PathBuf {
    with_suffix(database, "-wal")
}

/// The index of that log, which SQLite rebuilds when it is gone.
pub(crate) fn log_index_of(database: &Path) -> PathBuf {
    with_suffix(database, "-shm")
}

/// A file whose presence makes the next start check the whole database, which is too slow for every start.
pub(crate) fn damage_mark(home: &Home) -> PathBuf {
    home.root().join("state").join("check-database")
}

/// Where there are backups, a database that is gone or empty is no fresh start: they would age out behind it.
fn refuse_lost(home: &Home) -> Query<()> {
    let path = home.database();
    if path.metadata().is_ok_and(|file| file.len() > 0) || backups::list(home).is_empty() {
        return Ok(());
    }
    if path.exists() {
        return Err(fault::damaged().into());
    }
    let way_out = "Put it back, or get the last backup: open Ember again, or run `ember doctor --restore`.";
    Err(Error::damaged(format!("Ember's database, {}, is missing. {way_out}", path.display())).into())
}

fn refuse_unfit(home: &Home, db: &Connection, migrations: &[M]) -> Query<()> {
    if schema::format(db)? > migrations.len() as i64 {
        let path = home.root().display();
        let message = format!("{path} was written by a newer Ember, and is untouched. Update Ember.");
        return Err(Error::refused(message).into());
    }
    if damage_mark(home).exists() && !is_sound(db) {
        return Err(fault::damaged().into());
    }
    Ok(())
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

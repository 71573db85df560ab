//! Backups of the database, and the way back from a damaged or missing one.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use ember_protocol::{Error, Result};
use rusqlite::{Connection, OpenFlags};

use crate::connection::{is_sound, log_index_of, log_of};
use crate::files::remove;
use crate::store::{Query, sweep_processes};
use crate::{Home, Store, damaged, reserve, schema, temporary};

const DAILY_KEPT: usize = 7;
const DAILY_PREFIX: &str = "daily-";
/// The ending of a copy that is being written.
const UNFINISHED: &str = "partial";

/// A copy of the database.
#[derive(Debug, Clone, PartialEq)]
pub struct Backup {
    pub path: PathBuf,
    pub made: SystemTime,
}

impl Store {
    /// Makes today's backup unless it is there, and keeps the last seven. It also sets aside the room to delete from them.
    pub fn back_up_daily(&self) -> Result<()> {
        self.make_daily_backup()?;
        reserve::keep(self.home());
        Ok(())
    }

    fn make_daily_backup(&self) -> Result<()> {
        let (home, day) = (self.home(), crate::store::timestamp(self.now(), self.zone()).date_naive());
        let _lock = home.lock("backups")?;
        let path = home.backups().join(format!("{DAILY_PREFIX}{day}.db"));
        if path.exists() {
            return Ok(());
        }
        self.require_writable()?;
        remove_unfinished(home)?;
        self.copy_to(&path)?;
        let is_daily = |backup: &&Backup| {
            backup.path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(DAILY_PREFIX.as_bytes()))
        };
        list(home).iter().filter(is_daily).skip(DAILY_KEPT).try_for_each(|old| remove(&old.path))
    }

    /// Writes a consistent copy of the database to a new file, without holding up other work.
    /// Private chats are left out. It reads every row, so it also finds damage.
    fn copy_to(&self, path: &Path) -> Result<()> {
        let copied = read_only(&self.home().database()).and_then(|db| copy(&temporary::left_out(&db)?, path));
        self.note_damage(copied)
    }

    /// Drops all backups.
    pub(crate) fn drop_backups(&self) -> Result<()> {
        let _lock = self.home().lock("backups")?;
        files(self.home()).try_for_each(|file| remove(&file))
    }
}

/// The newest backup that is sound.
pub fn latest(home: &Home) -> Option<Backup> {
    list(home).into_iter().find(|backup| is_usable(&backup.path))
}

/// Puts `backup`, or else an empty database, in the place of one that is damaged or missing.
/// Returns the folder that what was left of that one has moved to.
pub fn restore(home: &Home, backup: Option<&Backup>) -> Result<Option<PathBuf>> {
    let _opening = home.lock("open")?;
    if sweep_processes(home) {
        return Err(Error::conflict("Another Ember has the database open. Close it, and try again."));
    }
    let failed = |error| Error::io("restore the database", &error);
    let scratch = home.scratch()?;
    let restored = scratch.path().join("restored.db");
    match backup {
        Some(backup) => drop(std::fs::copy(&backup.path, &restored).map_err(failed)?),
        None => write_empty(&restored)?,
    }
    File::open(&restored).and_then(|file| file.sync_all()).map_err(failed)?;
    let aside = damaged::set_aside(home, &home.database())?;
    std::fs::rename(restored, home.database()).map_err(failed)?;
    Ok(aside)
}

/// Copies a database before it is migrated from `format`.
pub(crate) fn before_migration(home: &Home, db: &Connection, format: i64) -> Query<()> {
    copy(db, &home.backups().join(format!("format-{format}.db")))
}

/// Replaces the copy at `path` with the rows of `db`, whole or not at all. It keeps the time that it was made.
pub(crate) fn rewrite(db: &Connection, path: &Path) -> Query<()> {
    let failed = |error| Error::io(format_args!("rewrite {}", path.display()), &error);
    let made = path.metadata().and_then(|file| file.modified()).map_err(failed)?;
    let unfinished = write_beside(db, path)?;
    File::open(&unfinished).and_then(|file| file.set_modified(made).and(file.sync_all())).map_err(failed)?;
    remove(&log_of(path))?;
    remove(&log_index_of(path))?;
    Ok(std::fs::rename(unfinished, path).map_err(failed)?)
}

/// Removes the copies that a crash cut short. The caller holds the lock on the backups.
pub(crate) fn remove_unfinished(home: &Home) -> Result<()> {
    let is_unfinished =
        |file: &PathBuf| file.extension().is_some_and(|end| end.to_string_lossy().starts_with(UNFINISHED));
    files(home).filter(is_unfinished).try_for_each(|file| remove(&file))
}

/// The backups, newest first.
pub(crate) fn list(home: &Home) -> Vec<Backup> {
    let databases = files(home).filter(|file| file.extension().is_some_and(|end| end == "db"));
    let mut backups: Vec<Backup> =
        databases.filter_map(|path| Some(Backup { made: path.metadata().ok()?.modified().ok()?, path })).collect();
    backups.sort_by(|a, b| (b.made, &b.path).cmp(&(a.made, &a.path)));
    backups
}

fn files(home: &Home) -> impl Iterator<Item = PathBuf> {
    std::fs::read_dir(home.backups()).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// An emptied file is a sound database too, but none of Ember's.
fn is_usable(path: &Path) -> bool {
    read_only(path).is_ok_and(|db| is_sound(&db) && schema::format(&db).is_ok_and(|format| format > 0))
}

fn read_only(path: &Path) -> Query<Connection> {
    let db = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    db.busy_timeout(std::time::Duration::from_secs(10))?;
    Ok(db)
}

fn write_empty(path: &Path) -> Query<()> {
    schema::migrate(&mut Connection::open(path)?, &schema::steps())
}

fn copy(db: &Connection, path: &Path) -> Query<()> {
    let unfinished = write_beside(db, path)?;
    let keep =
        File::open(&unfinished).and_then(|file| file.sync_all()).and_then(|()| std::fs::rename(&unfinished, path));
    Ok(keep.map_err(|error| Error::io("write a backup", &error))?)
}

/// Writes the rows of `db`, and nothing of its free space, to a file that is to take the place of `path`.
fn write_beside(db: &Connection, path: &Path) -> Query<PathBuf> {
    let unfinished = path.with_extension(UNFINISHED);
    remove(&unfinished)?;
    let copied = db.execute("VACUUM INTO ?", [unfinished.to_string_lossy()]);
    if copied.is_err() {
        remove(&unfinished)?;
    }
    copied?;
    Ok(unfinished)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use chrono::TimeZone;
    use rusqlite_migration::{M, Migrations};

    use super::*;
    use crate::{State, connection, testing};

    #[test]
    fn a_week_of_daily_backups_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(folder.path());
        for day in [1, 2, 3, 4, 5, 6, 7, 8, 9, 9] {
            let clock = chrono_tz::UTC.with_ymd_and_hms(2026, 3, day, 12, 0, 0).unwrap();
            State::open(home.clone(), Arc::new(clock)).unwrap().store.back_up_daily().unwrap();
        }
        let kept = list(&home);
        assert!(
            kept.len() == 7
                && kept[0].path.ends_with("daily-2026-03-09.db")
                && kept[6].path.ends_with("daily-2026-03-03.db")
        );
    }

    #[test]
    fn a_migration_is_preceded_by_a_backup_and_an_older_ember_leaves_the_result_alone() {
        let (_folder, state) = testing::open();
        let home = state.home.clone();
        drop(state);
        let next = [schema::steps(), vec![M::up("CREATE TABLE later (x)")]].concat();
        drop(connection::connect(&home, &next).unwrap());
        let backup = read_only(&latest(&home).unwrap().path).unwrap();
        assert_eq!(Migrations::new(next).pending_migrations(&backup).unwrap(), 1);

        let before = std::fs::read(home.database()).unwrap();
        let refusal = State::open(home.clone(), Arc::new(crate::SystemClock)).err().unwrap();
        assert!(refusal.message.contains("newer Ember") && std::fs::read(home.database()).unwrap() == before);
    }
}

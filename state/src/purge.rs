//! Deleting for good: one change, made alike to the database and to every copy of it.

use std::path::Path;

use ember_protocol::{Error, ErrorCode, Result};

use crate::connection::{self, Stamp};
use crate::{Store, backups, damaged, fault, reserve, schema};

impl Store {
    /// Lets `rid` delete from each backup, each damaged copy and the database itself, and leaves no byte of what it
    /// deleted. A copy that can't be cleaned is listed by [`damaged::uncleaned`].
    ///
    /// A backup keeps its format, so `rid` uses only what format 1 had, and must not fail on a row that is absent.
    /// The database comes last: after a failure or a crash it still shows the thing, which can be deleted again.
    pub fn purge(&self, rid: impl Fn(&Store) -> Result<()>) -> Result<()> {
        reserve::release(self.home());
        let purged = self.purge_all(rid);
        reserve::keep(self.home());
        purged
    }

    fn purge_all(&self, rid: impl Fn(&Store) -> Result<()>) -> Result<()> {
        self.require_writable()?;
        let home = self.home();
        let backing_up = home.lock("backups")?;
        backups::remove_unfinished(home)?;
        let mut lost_a_backup = false;
        for backup in backups::list(home) {
            match self.purge_backup(&backup.path, &rid) {
                Err(error) if error.code == ErrorCode::Damaged => {
                    damaged::set_aside(home, &backup.path)?;
                    lost_a_backup = true;
                }
                purged => purged?,
            }
        }
        let mut uncleaned = damaged::copies(home);
        uncleaned.retain(|copy| self.purge_damaged(&damaged::database_in(copy), &rid).is_err());
        damaged::note_uncleaned(home, &uncleaned)?;
        rid(self)?;
        drop(backing_up);

        // Deleting zeroes a row, but not what stayed behind when the row once moved to another page.
        // An empty log leaves its room to the rebuilding. If it can't be emptied, the next try says so.
        let _ = self.scrub();
        let compacted = self.compact();
        self.scrub()?;
        compacted.map_err(|error| Error::failed(format!("It is deleted, but traces may stay on disk. {error}")))?;
        if lost_a_backup { self.back_up_daily() } else { Ok(()) }
    }

    /// Empties the write-ahead log, which holds the earlier states of changed pages.
    pub fn scrub(&self) -> Result<()> {
        let busy: bool = self.with(|db| Ok(db.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0))?))?;
        if busy {
            return Err(Error::conflict(
                "It is deleted, but another Ember is reading the database, so traces stay on disk until that closes.",
            ));
        }
        Ok(())
    }

    /// Rebuilds the database from its rows alone. It reads them all, so it also finds damage.
    pub(crate) fn compact(&self) -> Result<()> {
        self.with(|db| Ok(db.execute_batch("VACUUM")?))
    }

    fn purge_backup(&self, path: &Path, rid: impl Fn(&Store) -> Result<()>) -> Result<()> {
        let db = connection::load_file(path)?;
        if schema::format(&db)? == 0 {
            return Err(fault::damaged());
        }
        let copy = self.over(db);
        rid(&copy)?;
        copy.with(|db| if db.total_changes() > 0 { backups::rewrite(db, path) } else { Ok(()) })
    }

    /// It can be cleaned only if all its rows can be read. It is then always rewritten, for it may have stray pages.
    fn purge_damaged(&self, path: &Path, rid: impl Fn(&Store) -> Result<()>) -> Result<()> {
        if Stamp::of(path).is_blank() {
            return Ok(());
        }
        let copy = self.over(connection::load_file(path)?);
        copy.compact()?;
        copy.check_integrity()?;
        rid(&copy)?;
        copy.with(|db| backups::rewrite(db, path))
    }
}

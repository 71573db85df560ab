//! Room that is set aside on the disk, since deleting needs some too, and is how a full disk is mended.

use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;

use crate::{Home, backups, connection};

const BLOCK_BYTES: usize = 1 << 17;
/// The reserve grows and shrinks by this much.
const STEP_BYTES: u64 = 1 << 20;

/// Sets aside enough to rewrite the database or any backup. Where the disk lacks that much, it takes no more.
pub(crate) fn keep(home: &Home) {
    let database = home.database();
    let size = |path: &PathBuf| path.metadata().map_or(0, |file| file.len());
    let own = size(&database) + size(&connection::log_of(&database));
    let largest = backups::list(home).iter().map(|backup| size(&backup.path)).fold(own, u64::max);
    // Without a reserve, everything but deleting on a full disk still works.
    let _ = resize(home, (largest + largest / 4).next_multiple_of(STEP_BYTES));
}

/// Gives the room back to the disk.
pub(crate) fn release(home: &Home) {
    // There may be none, or the disk is read-only, which the next write reports.
    let _ = std::fs::remove_file(path(home));
}

fn path(home: &Home) -> PathBuf {
    home.root().join("state").join("reserve")
}

fn resize(home: &Home, wanted: u64) -> io::Result<()> {
    let mut file = File::options().create(true).append(true).open(path(home))?;
    let before = file.metadata()?.len();
    if before == wanted {
        return Ok(());
    }
    // A disk that compresses would store zeros in no room at all.
    let mut block = vec![0u8; BLOCK_BYTES];
    rand::fill(&mut block[..]);
    let grown = (before..wanted).step_by(BLOCK_BYTES).try_for_each(|_| file.write_all(&block));
    file.set_len(if grown.is_ok() { wanted } else { before })
}

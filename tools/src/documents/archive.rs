//! The limit on what a zipped file may unpack to.

use std::io::{Cursor, Read};

use zip::ZipArchive;

use super::flaws::Result;
use super::{MAX_BYTES, damaged, encrypted, too_large};

/// An archive can understate its size, so it is unpacked once, to nowhere.
pub(super) fn check_size(name: &str, bytes: &[u8]) -> Result<()> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|_| damaged(name))?;
    if archive.decompressed_size().is_some_and(|size| size > MAX_BYTES.into()) {
        return Err(too_large(name));
    }
    let mut left = MAX_BYTES;
    for index in 0..archive.len() {
        if archive.by_index_raw(index).is_ok_and(|part| part.encrypted()) {
            return Err(encrypted(name));
        }
        let part = archive.by_index(index).map_err(|_| damaged(name))?;
        let size = std::io::copy(&mut part.take(left + 1), &mut std::io::sink()).map_err(|_| damaged(name))?;
        left = left.checked_sub(size).ok_or_else(|| too_large(name))?;
    }
    Ok(())
}

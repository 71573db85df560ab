//! The documents that were read last. One request reads a file in several steps, and a scan takes minutes.
//!
//! They are kept in memory alone and found by the file's content, so only who has the file gets its text.

use std::collections::VecDeque;

use parking_lot::Mutex;
use sha2::{Digest, Sha256};

use super::flaws::Result;
use super::{Document, Reading};

const MAX_DOCUMENTS: usize = 16;
const MAX_TEXT_BYTES: usize = 2_000_000;

static RECENT: Mutex<VecDeque<([u8; 32], Document)>> = Mutex::new(VecDeque::new());

/// What was read of these bytes before, or else what `read` makes of them.
pub(super) fn or_read(
    name: &str,
    bytes: &[u8],
    reading: &Reading,
    read: impl FnOnce() -> Result<Document>,
) -> Result<Document> {
    let conditions = format!("{name}\0{}\0{}\0", reading.tesseract.is_some(), reading.depth);
    let key: [u8; 32] = Sha256::new().chain_update(conditions).chain_update(bytes).finalize().into();
    if let Some((_, document)) = RECENT.lock().iter().find(|(known, _)| *known == key) {
        return Ok(document.clone());
    }
    let document = read()?;
    if document.sections.iter().map(|section| section.text.len()).sum::<usize>() <= MAX_TEXT_BYTES {
        let mut recent = RECENT.lock();
        recent.push_front((key, document.clone()));
        recent.truncate(MAX_DOCUMENTS);
    }
    Ok(document)
}

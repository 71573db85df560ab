//! Moves the pages of fixed prompts between the cache and their files.

use super::Batcher;
use super::pages::common_length;
use crate::model::PAGE;
use crate::{Error, Result};

impl Batcher {
    /// Gives a job what it lacks of its fixed prompt, as far as the file is sound. `false` if it must wait for room.
    pub(super) fn restore(&mut self, index: usize) -> Result<bool> {
        let job = &self.jobs[index];
        let Some(fixed) = &job.fixed else { return Ok(true) };
        let length = common_length(&fixed.tokens, job.reusable());
        if job.seen.tokens.len() >= length {
            return Ok(true);
        }
        let Some(mut saved) = fixed.open() else { return Ok(true) };
        while self.jobs[index].seen.tokens.len() < length {
            let start = self.jobs[index].seen.tokens.len();
            let Some(bytes) = saved.page(start / PAGE) else {
                self.discard(index);
                break;
            };
            let count = (PAGE - start % PAGE).min(length - start);
            if !self.make_room(index, count)? {
                return Ok(false);
            }
            let job = &mut self.jobs[index];
            self.model.import_page(job.seen.pages()[start / PAGE], bytes)?;
            job.skip(count);
        }
        Ok(true)
    }

    /// Sees to it that a job's fixed prompt has a file, once it is all in the cache with these `more` tokens.
    pub(super) fn save(&mut self, index: usize, more: usize) {
        let job = &mut self.jobs[index];
        let read = &job.tokens[..job.seen.tokens.len() + more];
        let Some(fixed) = job.fixed.as_ref().filter(|fixed| !job.is_saved && read.starts_with(&fixed.tokens)) else {
            return;
        };
        job.is_saved = true;
        if fixed.touch() || self.unwritable.contains(&fixed.path) {
            return;
        }
        let pages = job.seen.pages();
        if let Err(error) = fixed.save(|nth, tokens| self.model.export_page(pages[nth], tokens)) {
            self.unwritable.insert(fixed.path.clone());
            warn(&error);
        }
    }

    fn discard(&mut self, index: usize) {
        let job = &mut self.jobs[index];
        job.is_saved = false;
        if let Some(Err(error)) = job.fixed.as_ref().map(|fixed| fixed.discard()) {
            job.fixed = None;
            warn(&error);
        }
    }
}

/// The request goes on without the file.
fn warn(error: &Error) {
    tracing::warn!(%error, "a fixed prompt can't be kept on disk, so it will be read again");
}

//! Who holds which page of the key-value cache. Sequences that begin alike share pages.

use std::collections::VecDeque;
use std::rc::Rc;

use crate::model::PAGE;

/// Tokens whose keys and values are in the cache, and the pages that hold them.
#[derive(Default)]
pub(super) struct Sequence {
    pub tokens: Vec<u32>,
    pages: Vec<Rc<usize>>,
}

impl Sequence {
    pub fn pages(&self) -> Vec<usize> {
        self.pages.iter().map(|page| **page).collect()
    }

    /// Its first tokens, on the same pages.
    pub fn prefix(&self, length: usize) -> Self {
        Self { tokens: self.tokens[..length].to_vec(), pages: self.pages[..length.div_ceil(PAGE)].to_vec() }
    }

    pub fn has_pages(&self) -> bool {
        !self.pages.is_empty()
    }
}

pub(super) fn common_length(a: &[u32], b: &[u32]) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}

/// A page that must be copied before the next pass, because a sequence is about to write to one that it shared.
pub(super) struct PageCopy {
    pub from: usize,
    pub to: usize,
}

/// Every page is held by a running sequence.
pub(super) struct Full;

/// How many pages there are, and how many are worth their memory for sequences that have ended.
#[derive(Clone, Copy)]
pub(crate) struct Room {
    /// Enough for the longest sequence, `spare`, and one more for a copy.
    pub all: usize,
    /// Beyond these and `spare`, the cache grows only for a longer sequence, or for running ones.
    pub usual: usize,
    pub spare: usize,
}

pub(super) struct Pages {
    room: Room,
    /// A page is free when this is its only holder.
    all: Vec<Rc<usize>>,
    /// The prefix cache: sequences that have ended, the oldest first.
    kept: VecDeque<Sequence>,
}

impl Pages {
    pub fn new(room: Room) -> Self {
        Self { room, all: (0..room.all).map(Rc::new).collect(), kept: VecDeque::new() }
    }

    pub fn kept(&self) -> impl Iterator<Item = &Sequence> {
        self.kept.iter()
    }

    /// Keeps a sequence for later ones to start from, until its pages are needed.
    pub fn keep(&mut self, sequence: &Sequence) {
        let sequence = sequence.prefix(sequence.tokens.len());
        if sequence.has_pages() {
            self.kept.retain(|old| !sequence.tokens.starts_with(&old.tokens));
            self.kept.push_back(sequence);
        }
    }

    pub fn forget(&mut self) {
        self.kept.clear();
    }

    /// Gives `sequence` pages of its own for `more` tokens. On failure it still holds all that it had.
    pub fn extend(&mut self, sequence: &mut Sequence, more: usize) -> Result<Option<PageCopy>, Full> {
        let length = sequence.tokens.len();
        self.room.usual = self.room.usual.max((length + more).div_ceil(PAGE));
        while sequence.pages.len() * PAGE < length + more {
            sequence.pages.push(self.take()?);
        }
        let current = &mut sequence.pages[length / PAGE];
        if Rc::strong_count(current) == 2 {
            return Ok(None);
        }
        let own = self.take()?;
        let copy = PageCopy { from: **current, to: *own };
        *current = own;
        Ok(Some(copy))
    }

    /// The lowest free page, so that memory grows only when it must.
    fn take(&mut self) -> Result<Rc<usize>, Full> {
        loop {
            let lowest = self.all.iter().find(|page| Rc::strong_count(page) == 1);
            let is_usual = lowest.is_some_and(|page| **page <= self.room.usual + self.room.spare);
            // A sequence's start is the likeliest part to be wanted again, so it goes last.
            let Some(oldest) = self.kept.front_mut().filter(|_| !is_usual) else { return lowest.cloned().ok_or(Full) };
            oldest.pages.pop();
            oldest.tokens.truncate(oldest.pages.len() * PAGE);
            if !oldest.has_pages() {
                self.kept.pop_front();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_long_sequence_or_running_ones_make_the_cache_grow() {
        let mut pages = Pages::new(Room { all: 100, usual: 8, spare: 2 });
        let read = |pages: &mut Pages, token: u32, count: usize| {
            let mut sequence = Sequence::default();
            assert!(pages.extend(&mut sequence, count * PAGE).is_ok());
            sequence.tokens = vec![token; count * PAGE];
            pages.keep(&sequence);
            sequence
        };
        let highest = |sequence: Sequence| sequence.pages().into_iter().max().unwrap();
        assert_eq!((0..20).map(|token| highest(read(&mut pages, token, 3))).max(), Some(10));
        let long = read(&mut pages, 20, 30).tokens;
        read(&mut pages, 21, 2);
        assert!(pages.kept().any(|kept| kept.tokens == long));
        let running: Vec<_> = (30..33).map(|token| read(&mut pages, token, 30)).collect();
        assert_eq!(running.into_iter().map(highest).max(), Some(89));
    }
}

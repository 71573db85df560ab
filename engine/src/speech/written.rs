//! What Whisper has written about a window, and how far that can be believed.

use std::collections::HashSet;

use crate::reply::before_loop;

#[derive(Default)]
pub(super) struct Written {
    /// Words and marks of time. A loop is cut after its first round.
    pub tokens: Vec<u32>,
    pub words: Vec<u32>,
    pub has_looped: bool,
    /// Each token's, as a logarithm.
    odds: Vec<f32>,
}

impl Written {
    /// The tokens from `first_mark` on are no words.
    pub fn push(&mut self, token: u32, odds: f32, first_mark: u32) {
        self.tokens.push(token);
        self.odds.push(odds);
        self.words.extend(Some(token).filter(|token| *token < first_mark));
        if let Some(kept) = before_loop(&self.words) {
            let end = (0..self.tokens.len()).filter(|&at| self.tokens[at] < first_mark).nth(kept);
            self.tokens.truncate(end.unwrap_or(self.tokens.len()));
            self.has_looped = true;
        }
    }

    /// Asked for the words in a noise, Whisper gives a stock phrase, or a few words over and over. Speech that it
    /// doubts comes out fluently, or at length.
    pub fn may_be_made_up(&self) -> bool {
        let is_fluent = !self.has_looped && self.odds.iter().sum::<f32>() > 0.7f32.ln() * self.odds.len() as f32;
        self.different_words() < if is_fluent { 7 } else { 16 }
    }

    /// A penalty can turn a loop into the same few words in ever new orders.
    pub fn goes_in_circles(&self) -> bool {
        3 * self.different_words() < self.words.len()
    }

    fn different_words(&self) -> usize {
        HashSet::<&u32>::from_iter(&self.words).len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn few_words_in_any_order_go_in_circles() {
        let of = |words: &[u32]| Written { words: words.into(), ..Written::default() };
        assert!(of(&[1, 2, 3, 3, 1, 2, 2, 3, 1, 1, 3, 2]).goes_in_circles());
        assert!(!of(&[1, 2, 3, 1, 4, 5, 1, 2, 6, 7, 1, 8]).goes_in_circles());
    }
}

//! Guesses at a reply's next tokens, from where its last ones stood before. One pass then checks them all.

/// More tokens than this gain nothing: by then the arithmetic, and not the reading of the weights, takes the time.
const MOST_TOKENS: usize = 15;
/// Matches of this length or more count as one kind.
const LONG: usize = 8;
/// A match is followed back no further than this.
const LONGEST: usize = 32;
/// How many of the best places are offered to a grammar.
const MOST_PLACES: usize = 6;
/// How often a match of each length goes on, before a reply has shown otherwise: in prose, and in exact work.
const PROSE: [f32; LONG] = [0.15, 0.35, 0.5, 0.6, 0.7, 0.75, 0.8, 0.9];
const EXACT: [f32; LONG] = [0.45, 0.6, 0.75, 0.8, 0.85, 0.85, 0.9, 0.92];
/// Those odds count for so many tries.
const PRIOR_TRIES: f32 = 6.0;

pub(super) struct Drafter {
    /// The prompt, and then the reply so far.
    tokens: Vec<u32>,
    /// For each length of match, how often it went on and how often it could have.
    record: [(f32, f32); LONG],
    /// Where the latest copying stopped. A text with a word changed goes on just after that.
    cursor: Option<usize>,
}

/// An earlier place that the same tokens led up to.
#[derive(Clone, Copy)]
struct Match {
    next: usize,
    length: usize,
}

impl Drafter {
    pub fn new(prompt: &[u32], is_exact: bool) -> Self {
        let record = if is_exact { EXACT } else { PROSE }.map(|odds| (odds * PRIOR_TRIES, PRIOR_TRIES));
        Self { tokens: prompt.to_vec(), record, cursor: None }
    }

    /// Takes the reply's next token. One that the model chose shows whether a guess would have been right.
    pub fn push(&mut self, token: u32, was_chosen: bool) {
        if let Some(&Match { next, length }) = self.matches().first().filter(|_| was_chosen) {
            let is_right = self.tokens[next] == token;
            let (right, tries) = &mut self.record[length.min(LONG) - 1];
            (*right, *tries) = (*right + f32::from(is_right), *tries + 1.0);
            if is_right && length > 2 {
                self.cursor = Some(next);
            }
        }
        self.tokens.push(token);
    }

    /// At most `most` next tokens, which are all right with at least these odds. `fitting` says how many of some
    /// tokens the reply may go on with.
    pub fn guess(&self, most: usize, least_odds: f32, mut fitting: impl FnMut(&[u32]) -> usize) -> Vec<u32> {
        for Match { next, length } in self.matches().into_iter().take(MOST_PLACES) {
            let odds = (length..).scan(1.0, |odds, length| {
                let (right, tries) = self.record[length.min(LONG) - 1];
                *odds *= right / tries;
                Some(*odds)
            });
            let count = odds.take(most.min(MOST_TOKENS)).take_while(|odds| *odds >= least_odds).count();
            let guess = &self.tokens[next..self.tokens.len().min(next + count)];
            match fitting(guess) {
                0 if !guess.is_empty() => {}
                count => return guess[..count].to_vec(),
            }
        }
        Vec::new()
    }

    /// The longest first. Among equals, the first after the cursor, and then the latest.
    fn matches(&self) -> Vec<Match> {
        let length_at = |next: usize| {
            self.tokens[..next]
                .iter()
                .rev()
                .zip(self.tokens.iter().rev())
                .take(LONGEST)
                .take_while(|(a, b)| a == b)
                .count()
        };
        let all = (1..self.tokens.len()).rev().map(|next| Match { next, length: length_at(next) });
        let mut matches: Vec<Match> = all.filter(|found| found.length > 0).collect();
        let past_cursor = |next: usize| next.checked_sub(self.cursor?).filter(|ahead| *ahead < LONGEST);
        matches.sort_by_key(|found| (std::cmp::Reverse(found.length), past_cursor(found.next).unwrap_or(usize::MAX)));
        matches
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_goes_on_after_a_changed_word_and_a_grammar_picks_among_places() {
        let mut drafter = Drafter::new(&[1, 2, 3, 4, 50, 9, 5, 6, 9, 7, 8, 0], true);
        [1, 2, 3, 4, 51, 9].into_iter().for_each(|token| drafter.push(token, true));
        assert_eq!(drafter.guess(2, 0.1, <[u32]>::len), [5, 6]);
        assert_eq!(drafter.guess(2, 0.1, |tokens| usize::from(tokens[0] == 7)), [7]);
        assert!(drafter.guess(2, 0.9, <[u32]>::len).is_empty());
    }

    #[test]
    fn guesses_that_keep_failing_stop() {
        let mut drafter = Drafter::new(&[0, 1, 0], true);
        assert!(!drafter.guess(4, 0.25, <[u32]>::len).is_empty());
        (2..12).flat_map(|token| [token, 0]).for_each(|token| drafter.push(token, true));
        assert!(drafter.guess(4, 0.25, <[u32]>::len).is_empty());
    }
}

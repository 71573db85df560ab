//! Guesses at a reply's next tokens, from where its last ones stood before. One pass then checks them all.

/// More tokens than this gain nothing: by then the arithmetic, and not the reading of the weights, takes the time.
const MOST_TOKENS: usize = 15;
/// Matches of this length or more count as one kind.
const LONG: usize = 8;
/// A match is followed back no further than this.
const LONGEST: usize = 32;
/// How many of the best places are offered to a grammar.
const MOST_PLACES: usize = 6;
/// A copy is given up after so many tokens that aren't in its source.
const MOST_STRAYS: usize = 3;
/// The kind of guess that a long match makes at a word of several tokens. Rare and misspelled words are such, and a
/// copy may break at them more often than at others.
const AT_A_RARE_WORD: usize = LONG + 1;
/// How often each kind of guess is right, before a reply has shown otherwise: in prose, and in exact work. The first
/// kind is a copy that resumes after a changed word, and the next ones are matches of each length.
const PROSE: [f32; LONG + 2] = [0.15, 0.15, 0.35, 0.5, 0.6, 0.7, 0.75, 0.8, 0.9, 0.85];
const EXACT: [f32; LONG + 2] = [0.5, 0.45, 0.6, 0.75, 0.8, 0.85, 0.85, 0.9, 0.94, 0.85];
/// Those odds count for so many tries.
const PRIOR_TRIES: f32 = 6.0;

pub(super) struct Drafter {
    /// The prompt, and then the reply so far.
    tokens: Vec<u32>,
    /// For each of them, whether it goes on the word before it.
    goes_on: Vec<bool>,
    /// For each kind of guess, how often it was right and how often it could have been.
    record: [(f32, f32); LONG + 2],
    copy: Option<Copying>,
}

/// An earlier place that the same tokens led up to. With no length, it is where a copy may resume.
#[derive(Clone, Copy)]
struct Match {
    next: usize,
    length: usize,
}

/// A long stretch that the reply is following, though it may change a word here and there.
#[derive(Clone, Copy)]
struct Copying {
    next: usize,
    /// The tokens that the reply has just written in the place of the source's last word.
    strays: usize,
}

impl Drafter {
    pub fn new(prompt: &[u32], goes_on_a_word: impl Fn(u32) -> bool, is_exact: bool) -> Self {
        let record = if is_exact { EXACT } else { PROSE }.map(|odds| (odds * PRIOR_TRIES, PRIOR_TRIES));
        Self {
            tokens: prompt.to_vec(),
            goes_on: prompt.iter().map(|&token| goes_on_a_word(token)).collect(),
            record,
            copy: None,
        }
    }

    /// Takes the reply's next token. One that the model chose shows whether a guess would have been right.
    pub fn push(&mut self, token: u32, goes_on_a_word: bool, was_chosen: bool) {
        let best = self.matches().first().copied();
        if let Some(Match { next, length }) = best.filter(|_| was_chosen) {
            let kind = self.kind(next, length);
            let (right, tries) = &mut self.record[kind];
            (*right, *tries) = (*right + f32::from(self.tokens[next] == token), *tries + 1.0);
        }
        let long = best.filter(|best| best.length >= LONG).map(|best| Copying { next: best.next, strays: 0 });
        self.tokens.push(token);
        self.goes_on.push(goes_on_a_word);
        self.copy = long.or(self.copy).and_then(|Copying { next, strays }| match strays {
            _ if self.tokens[next] == token => Some(Copying { next: next + 1, strays: 0 }),
            0 => {
                let next_word = (next + 1..self.tokens.len()).find(|&at| !self.goes_on[at])?;
                Some(Copying { next: next_word, strays: 1 })
            }
            MOST_STRAYS.. => None,
            _ => Some(Copying { next, strays: strays + 1 }),
        });
    }

    /// At most `most` next tokens: as many as give the most right ones for their time, where a pass takes 1 and each
    /// guess in it `cost`. `fitting` says how many of some tokens the reply may go on with.
    pub fn guess(&self, most: usize, cost: f32, mut fitting: impl FnMut(&[u32]) -> usize) -> Vec<u32> {
        for Match { next, length } in self.matches().into_iter().take(MOST_PLACES) {
            let (mut count, mut odds, mut expected) = (0, 1.0, 1.0);
            while count < most.min(MOST_TOKENS) {
                let length = if length == 0 && count > 0 { LONG } else { length + count };
                let (right, tries) = self.record[self.kind(next + count, length)];
                odds *= right / tries;
                if odds / cost < expected / (1.0 + count as f32 * cost) {
                    break;
                }
                (count, expected) = (count + 1, expected + odds);
            }
            let guess = &self.tokens[next..self.tokens.len().min(next + count)];
            match fitting(guess) {
                0 if !guess.is_empty() => {}
                count => return guess[..count].to_vec(),
            }
        }
        Vec::new()
    }

    /// The kind of guess that takes the token at a place, after a match of some length.
    fn kind(&self, at: usize, length: usize) -> usize {
        let is_rare = self.goes_on.get(at + 1) == Some(&true) && !self.goes_on[at];
        if length >= LONG && is_rare { AT_A_RARE_WORD } else { length.min(LONG) }
    }

    /// The copy's own, unless only another is long. Then the longest first, and among equals the latest.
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
        matches.sort_by_key(|found| std::cmp::Reverse(found.length));
        if let Some(Copying { next, strays }) = self.copy {
            let ahead = matches.partition_point(|found| found.length >= LONG && found.length > length_at(next));
            matches.insert(ahead, Match { next, length: if strays == 0 { LONG } else { 0 } });
        }
        matches
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn goes_on(token: u32) -> bool {
        token >= 50
    }

    fn write(drafter: &mut Drafter, tokens: impl IntoIterator<Item = u32>) {
        tokens.into_iter().for_each(|token| drafter.push(token, goes_on(token), true));
    }

    #[test]
    fn a_copy_resumes_right_after_a_changed_word_and_ends_after_several() {
        let mut drafter = Drafter::new(&Vec::from_iter((1..=10).chain([20, 50, 51, 11, 12, 13, 0])), goes_on, true);
        write(&mut drafter, (1..=10).chain([21]));
        assert_eq!(drafter.guess(2, 0.1, <[u32]>::len), [11, 12]);
        assert!(drafter.guess(2, 0.9, <[u32]>::len).is_empty());
        write(&mut drafter, [52, 11]);
        assert_eq!(drafter.guess(2, 0.1, <[u32]>::len), [12, 13]);
        write(&mut drafter, 30..34);
        assert!(drafter.guess(2, 0.01, <[u32]>::len).is_empty());
    }

    #[test]
    fn a_guess_ends_before_a_rare_word_once_copies_have_broken_at_those() {
        let source =
            |rare: &[u32]| Vec::from_iter((0..4).flat_map(|n| (10 * n..10 * n + 9).chain(rare.iter().copied())));
        let mut drafter = Drafter::new(&source(&[48, 50]), goes_on, true);
        write(&mut drafter, source(&[49]).into_iter().take(35));
        assert_eq!(drafter.guess(15, 0.2, <[u32]>::len), [35, 36, 37, 38]);
    }

    #[test]
    fn a_grammar_picks_among_places() {
        let drafter = Drafter::new(&[9, 7, 8, 9, 5, 6, 9], goes_on, true);
        assert_eq!(drafter.guess(2, 0.1, <[u32]>::len), [5, 6]);
        assert_eq!(drafter.guess(2, 0.1, |tokens| usize::from(tokens[0] == 7)), [7]);
    }

    #[test]
    fn guesses_that_keep_failing_stop() {
        let mut drafter = Drafter::new(&[0, 1, 0], goes_on, true);
        assert!(!drafter.guess(4, 0.25, <[u32]>::len).is_empty());
        write(&mut drafter, (2..12).flat_map(|token| [token, 0]));
        assert!(drafter.guess(4, 0.25, <[u32]>::len).is_empty());
    }
}

//! The defence against replies that repeat themselves.

use std::collections::HashMap;

/// Repeats of up to this many tokens are ordinary language.
const HARMLESS: usize = 3;
/// The penalty stops growing at a repeat of this length.
const LONGEST: usize = 64;
/// A loop is at least this many tokens, and at least three rounds.
const SHORTEST_LOOP: usize = 96;

/// How many of the last tokens also came just before `end`.
fn echo(tokens: &[u32], end: usize, limit: usize) -> usize {
    tokens[..end].iter().rev().zip(tokens.iter().rev()).take(limit).take_while(|(a, b)| a == b).count()
}

/// Lowers each token that would lengthen a repeat, the more the longer the repeat is. Words as such cost nothing.
pub(crate) fn penalize(tokens: &[u32], strength: f32, logits: &mut [f32]) {
    let mut repeats = HashMap::new();
    for (end, &next) in tokens.iter().enumerate() {
        let excess = echo(tokens, end, LONGEST).saturating_sub(HARMLESS);
        if excess > 0 {
            let longest = repeats.entry(next).or_insert(0);
            *longest = excess.max(*longest);
        }
    }
    for (token, excess) in repeats {
        logits[token as usize] -= strength * excess as f32 / 2.0;
    }
}

/// If the tokens end in a loop: how many of them come before its second round.
pub(crate) fn before_loop(tokens: &[u32]) -> Option<usize> {
    (1..=tokens.len() / 3).find_map(|period| {
        let repeated = SHORTEST_LOOP.max(3 * period) - period;
        (echo(tokens, tokens.len() - period, repeated) == repeated).then(|| tokens.len() - repeated)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn loops_are_long_and_exact() {
        let cases =
            [(1, 95, false), (1, 96, true), (7, 96, true), (50, 149, false), (50, 150, true), (400, 400, false)];
        for (period, length, expected) in cases {
            let tokens: Vec<u32> = (1000..1020).chain((0..period).cycle().take(length)).collect();
            let kept = expected.then_some(20 + period as usize);
            assert_eq!(before_loop(&tokens), kept, "{length} tokens with period {period}");
        }
    }

    #[test]
    fn only_the_next_token_of_a_long_repeat_pays() {
        fn check(tokens: &[u32], expected: [f32; 7]) {
            let mut logits = [0.0; 7];
            penalize(tokens, 2.0, &mut logits);
            assert_eq!(logits, expected);
        }
        check(&[0, 1, 2, 3, 0, 1, 2], [0.0; 7]);
        check(&[0, 1, 2, 3, 4, 5, 6, 0, 1, 2, 3, 4], [0.0, 0.0, 0.0, 0.0, 0.0, -2.0, 0.0]);
    }
}

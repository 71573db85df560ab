//! The form of what Whisper writes: lines of words, each between two marks of time.

use std::collections::HashMap;
use std::ops::Range;

use serde::Deserialize;

use super::SAMPLE_RATE;

/// Marks of time are a fiftieth of a second apart.
const SAMPLES_A_MARK: usize = SAMPLE_RATE / 50;

/// The special tokens, from `generation_config.json`.
#[derive(Deserialize)]
pub(super) struct Marks {
    #[serde(rename = "decoder_start_token_id")]
    pub start: u32,
    /// Words come before it, and all other marks after it.
    #[serde(rename = "eos_token_id")]
    pub end: u32,
    #[serde(rename = "no_timestamps_token_id")]
    untimed: u32,
    /// By names such as `<|en|>`.
    #[serde(rename = "lang_to_id")]
    pub languages: HashMap<String, u32>,
    #[serde(rename = "task_to_id")]
    pub tasks: Tasks,
    /// What only captions of other sounds need, such as brackets and notes of music.
    suppress_tokens: Vec<u32>,
}

#[derive(Deserialize)]
pub(super) struct Tasks {
    pub transcribe: u32,
}

/// Tokens of words, and the samples in which they are spoken.
#[derive(Debug, PartialEq)]
pub(super) struct Timed<'a> {
    pub samples: Range<usize>,
    pub words: &'a [u32],
}

impl Marks {
    pub fn no_speech(&self) -> usize {
        self.untimed as usize - 1
    }

    fn first_time(&self) -> usize {
        self.untimed as usize + 1
    }

    /// Whether a vocabulary of this size has them all.
    pub fn fit(&self, vocabulary: usize) -> bool {
        let named = self.languages.values().chain(&self.suppress_tokens).chain([&self.start, &self.tasks.transcribe]);
        named.chain([&self.end]).all(|&token| token < self.untimed) && self.first_time() < vocabulary
    }

    fn sample(&self, token: u32) -> Option<usize> {
        (token as usize).checked_sub(self.first_time()).map(|mark| mark * SAMPLES_A_MARK)
    }

    /// Rules out each token that can't follow `written`.
    pub fn constrain(&self, written: &[u32], logits: &mut [f32]) {
        self.suppress_tokens.iter().for_each(|&token| logits[token as usize] = f32::NEG_INFINITY);
        let (others, times) = logits.split_at_mut(self.first_time());
        let (words, marks) = others.split_at_mut(self.end as usize);
        marks[1..].fill(f32::NEG_INFINITY);
        let mut marked = written.iter().filter_map(|&token| (token as usize).checked_sub(self.first_time()));
        let (is_in_line, latest) = (marked.clone().count() % 2 == 1, marked.next_back());
        // Time never runs back, and a line takes some.
        let earliest = latest.map_or(0, |latest| latest + usize::from(is_in_line)).min(times.len());
        times[..earliest].fill(f32::NEG_INFINITY);
        if is_in_line && written.last().is_some_and(|&last| self.sample(last).is_some()) {
            times.fill(f32::NEG_INFINITY);
        } else if !is_in_line {
            words.fill(f32::NEG_INFINITY);
        }
        // The odds of a mark are spread over many times, and count together.
        if written.is_empty() || others.iter().all(|other| log_total(times) > *other) {
            others.fill(f32::NEG_INFINITY);
        }
    }

    /// The finished lines, and the one that was begun after them.
    pub fn lines<'a>(&self, written: &'a [u32]) -> (Vec<Timed<'a>>, Option<(usize, &'a [u32])>) {
        let mut times = written.iter().enumerate().filter_map(|(at, &token)| Some((at, self.sample(token)?)));
        let mut lines = Vec::new();
        while let Some((from, start)) = times.next() {
            let Some((to, end)) = times.next() else { return (lines, Some((start, &written[from + 1..]))) };
            lines.push(Timed { samples: start..end, words: &written[from + 1..to] });
        }
        (lines, None)
    }
}

/// The logarithm of the sum of the logits' odds.
pub(super) fn log_total(logits: &[f32]) -> f32 {
    let top = logits.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    if !top.is_finite() {
        return top;
    }
    // Odds below this share add nothing.
    top + logits.iter().filter(|logit| **logit > top - 20.0).map(|logit| (logit - top).exp()).sum::<f32>().ln()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::tests::{Noise, seeded};

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn whatever_the_model_prefers_its_lines_have_words_and_follow_each_other(seed: u64) {
            let (languages, tasks) = (HashMap::new(), Tasks { transcribe: 22 });
            let marks = Marks { start: 21, end: 20, untimed: 24, languages, tasks, suppress_tokens: vec![3] };
            let (mut noise, mut written) = (Noise(seed), Vec::new());
            while written.len() < 60 {
                let mut logits: Vec<f32> = (0..65).map(|_| 9.0 * noise.next()).collect();
                marks.constrain(&written, &mut logits);
                match (0..).zip(logits).max_by(|a, b| a.1.total_cmp(&b.1)).unwrap() {
                    (20, _) => break,
                    (token, logit) => written.extend(logit.is_finite().then_some(token).or_else(|| panic!("no way on"))),
                }
            }
            let (lines, begun) = marks.lines(&written);
            prop_assert!(!lines.is_empty() || begun.is_some());
            prop_assert!(lines.array_windows().all(|[a, b]| a.samples.end <= b.samples.start));
            for Timed { samples, words } in lines {
                prop_assert!(!samples.is_empty() && !words.is_empty());
                prop_assert!(words.iter().all(|&word| word < 20 && word != 3));
            }
        }
    }
}

//! Times proofreading, where most of a reply can be guessed from its prompt.

use std::time::{Duration, Instant};

use crate::{Cancel, Engine, Message, Request, Result, Role, Sampling};

const TEXTS: &str = include_str!("texts.txt");
const TASK: &str = "Correct the spelling mistakes in this text, and change nothing else. Reply with the text alone.";
/// One word in so many has a fault.
const SPACING: usize = 10;

impl Engine {
    /// The tokens a second that it writes when it proofreads five texts of about 200 words, one after the other.
    pub fn bench_rewrite(&self, cancel: &Cancel) -> Result<f64> {
        let (mut tokens, mut time) = (0, Duration::ZERO);
        for text in TEXTS.split("\n\n") {
            let messages = vec![Message::new(Role::User, format!("{TASK}\n\n{}", misspelled(text)))];
            let request = Request { messages, sampling: Sampling::GREEDY, ..Request::default() };
            self.complete(vec![self.prepare(Request { max_tokens: 0, ..request.clone() })?], cancel)?;
            let (max_tokens, start) = (self.count_tokens(text) * 9 / 8, Instant::now());
            tokens += self.complete(vec![self.prepare(Request { max_tokens, ..request })?], cancel)?.tokens;
            time += start.elapsed();
        }
        Ok(tokens as f64 / time.as_secs_f64())
    }
}

/// The longest of every ten words loses its third letter.
fn misspelled(text: &str) -> String {
    let mut words: Vec<String> = text.split_whitespace().map(String::from).collect();
    for longest in words.chunks_exact_mut(SPACING).filter_map(|words| words.iter_mut().max_by_key(|word| word.len())) {
        longest.remove(2);
    }
    words.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn five_texts_of_about_200_words_have_a_fault_in_one_word_of_ten() {
        let counts = |text: &str| {
            let faults = misspelled(text).split(' ').zip(text.split_whitespace()).filter(|(a, b)| a != b).count();
            (text.split_whitespace().count().abs_diff(200) <= 10, faults.abs_diff(20) <= 1)
        };
        assert_eq!(Vec::from_iter(TEXTS.split("\n\n").map(counts)), [(true, true); 5]);
    }
}

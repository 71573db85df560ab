//! Ranks messages by their words and their meaning together, with their neighbours, speakers and dates.
//!
//! The words are looked up in SQLite. All else is scanned in memory, where a message takes about half a kilobyte.

use std::collections::HashMap;
use std::ops::Range;

use ember_models::vector::Probe;
use ember_protocol::Result;
use ember_state::Store;
use ember_state::message_index::{IndexCursor, IndexNews};

use crate::words::tokens;

/// A word in more messages than this says little, so only the latest are looked at.
const MOST_POSTINGS: u32 = 10_000;
/// A longer query is cut to its first words.
const MOST_WORDS: usize = 12;
/// Without a shared word, a message must be at least this alike in meaning to count as a match.
const LEAST_LIKENESS: f32 = 0.25;

// What is added to a message's own standardized score.
/// The share of the score of the messages one and two places before it: an answer rarely repeats the question.
const FROM_BEFORE: [f32; 2] = [0.35, 0.15];
const FROM_AFTER: [f32; 2] = [0.2, 0.15];
/// The share of the best score in its conversation.
const FROM_CONVERSATION: f32 = 0.5;
const FOR_SPEAKER: f32 = 4.0;
const FOR_DATE: f32 = 5.0;

/// This process's copy of the index.
#[derive(Debug, Default)]
pub(crate) struct Index {
    cursor: IndexCursor,
    /// In the order of `seq`.
    entries: Vec<Entry>,
    vectors: Vec<u8>,
    /// Each conversation's number and its last entry.
    conversations: HashMap<String, (usize, usize)>,
    speakers: HashMap<String, usize>,
}

#[derive(Debug)]
struct Entry {
    seq: i64,
    time: i64,
    bytes: f32,
    conversation: usize,
    speaker: Option<usize>,
    before: Option<usize>,
    after: Option<usize>,
    vector: Range<usize>,
}

/// What to look for.
#[derive(Debug)]
pub(crate) struct Query<'a> {
    pub(crate) words: &'a [String],
    /// Absent when there is no embedder, which leaves a search by words.
    pub(crate) meaning: Option<&'a Probe>,
    /// The time that it names, in milliseconds.
    pub(crate) period: Option<Range<i64>>,
}

/// A message that was found.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Found {
    pub(crate) seq: i64,
    /// The message after it in its conversation.
    pub(crate) next: Option<i64>,
    pub(crate) likeness: Option<f32>,
    /// The share of the query's words that it holds, the rare ones counting for more.
    pub(crate) coverage: f32,
    /// It is from the time that the query names.
    pub(crate) timely: bool,
}

impl Index {
    /// The best `limit` messages, best first.
    pub(crate) fn search(&mut self, store: &Store, query: &Query, limit: usize) -> Result<Vec<Found>> {
        let cursor = std::mem::take(&mut self.cursor);
        self.cursor = store.index_news(cursor, |news| self.hear(news))?;

        let (named, words) = self.split_off_speakers(query.words);
        let coverage = self.coverage(store, &words)?;
        let likeness: Vec<Option<f32>> =
            self.entries.iter().map(|entry| query.meaning?.likeness(&self.vectors[entry.vector.clone()])).collect();
        let own = self.own_scores(&coverage, &likeness);
        let mut best = vec![0.0f32; self.conversations.len()];
        for (entry, score) in self.entries.iter().zip(&own) {
            best[entry.conversation] = best[entry.conversation].max(*score);
        }

        let timely = |at: usize| query.period.as_ref().is_some_and(|period| period.contains(&self.entries[at].time));
        let matches = |at: usize| coverage[at] > 0.0 || likeness[at].is_some_and(|alike| alike >= LEAST_LIKENESS);
        let mut ranked: Vec<(f32, usize)> = Vec::new();
        for (at, entry) in self.entries.iter().enumerate() {
            let before = [entry.before, entry.before.and_then(|near| self.entries[near].before)];
            let after = [entry.after, entry.after.and_then(|near| self.entries[near].after)];
            if !(matches(at) || timely(at) || before[0].is_some_and(matches) || after[0].is_some_and(matches)) {
                continue;
            }
            let lent = |near: [Option<usize>; 2], shares: [f32; 2]| -> f32 {
                near.iter().zip(shares).map(|(near, share)| near.map_or(0.0, |near| own[near].max(0.0) * share)).sum()
            };
            let mut score = own[at] + lent(before, FROM_BEFORE) + lent(after, FROM_AFTER);
            score += FROM_CONVERSATION * best[entry.conversation];
            score += if entry.speaker.is_some_and(|speaker| named.contains(&speaker)) { FOR_SPEAKER } else { 0.0 };
            score += if timely(at) { FOR_DATE } else { 0.0 };
            ranked.push((score, at));
        }

        // Of two equals, the later message is the one that still holds.
        let order = |a: &(f32, usize), b: &(f32, usize)| b.0.total_cmp(&a.0).then(b.1.cmp(&a.1));
        if ranked.len() > limit {
            ranked.select_nth_unstable_by(limit, order);
            ranked.truncate(limit);
        }
        ranked.sort_unstable_by(order);
        let found = |(_, at): (f32, usize)| Found {
            seq: self.entries[at].seq,
            next: self.entries[at].after.map(|after| self.entries[after].seq),
            likeness: likeness[at],
            coverage: coverage[at],
            timely: timely(at),
        };
        Ok(ranked.into_iter().map(found).collect())
    }

    fn hear(&mut self, news: IndexNews) {
        match news {
            IndexNews::StartOver => *self = Self::default(),
            IndexNews::Message { seq, conversation, speaker, time, bytes } => {
                let (at, count) = (self.entries.len(), self.conversations.len());
                let (conversation, before) = match self.conversations.get_mut(conversation) {
                    Some((number, last)) => (*number, Some(std::mem::replace(last, at))),
                    None => {
                        self.conversations.insert(conversation.to_owned(), (count, at));
                        (count, None)
                    }
                };
                if let Some(before) = before {
                    self.entries[before].after = Some(at);
                }
                let count = self.speakers.len();
                let speaker = speaker.map(|name| *self.speakers.entry(name.to_owned()).or_insert(count));
                let bytes = bytes as f32;
                self.entries.push(Entry { seq, time, bytes, conversation, speaker, before, after: None, vector: 0..0 });
            }
            IndexNews::Vector { seq, vector } => {
                if let Some(at) = self.position(seq) {
                    self.entries[at].vector = self.vectors.len()..self.vectors.len() + vector.len();
                    self.vectors.extend_from_slice(vector);
                }
            }
        }
    }

    fn position(&self, seq: i64) -> Option<usize> {
        // The entry can be out of its place by no more than the number of messages that are missing from the index.
        let (first, last) = (self.entries.first()?.seq, self.entries.last()?.seq);
        let latest = usize::try_from(seq - first).ok()?.min(self.entries.len() - 1);
        let earliest = (self.entries.len() - 1).saturating_sub(usize::try_from(last - seq).ok()?);
        self.entries[earliest..=latest].binary_search_by_key(&seq, |entry| entry.seq).ok().map(|at| earliest + at)
    }

    /// The speakers that `words` name, and the other words. People don't say their own names, so a name is no use
    /// as a word to look for, unless it is all there is.
    fn split_off_speakers<'a>(&self, words: &'a [String]) -> (Vec<usize>, Vec<&'a String>) {
        let (mut named, mut rest): (_, Vec<&String>) = (Vec::new(), words.iter().collect());
        for (name, speaker) in &self.speakers {
            let name = tokens(name);
            if name.first().is_some_and(|first| words.contains(first)) {
                named.push(*speaker);
                rest.retain(|word| !name.contains(word));
            }
        }
        (named, if rest.is_empty() { words.iter().collect() } else { rest })
    }

    /// For each message, the share of `words` that it holds, weighted by inverse document frequency.
    fn coverage(&self, store: &Store, words: &[&String]) -> Result<Vec<f32>> {
        let (mut coverage, mut total) = (vec![0.0; self.entries.len()], f32::MIN_POSITIVE);
        for word in words.iter().take(MOST_WORDS) {
            let holders = store.messages_with_word(word, MOST_POSTINGS)?;
            let holders: Vec<usize> = holders.split(',').filter_map(|seq| self.position(seq.parse().ok()?)).collect();
            let weight = ((self.entries.len() as f32 + 1.0) / (holders.len() as f32 + 0.5)).ln();
            total += weight;
            holders.into_iter().for_each(|at| coverage[at] += weight);
        }
        coverage.iter_mut().for_each(|share| *share /= total);
        Ok(coverage)
    }

    /// The two kinds of evidence, each in standard deviations, added.
    fn own_scores(&self, coverage: &[f32], likeness: &[Option<f32>]) -> Vec<f32> {
        let usual_bytes = spread(self.entries.iter().map(|entry| entry.bytes)).0.max(1.0);
        // A long message holds more words by chance. This is BM25's correction, at a mild strength.
        let discount = |(share, entry): (&f32, &Entry)| share / (0.85 + 0.15 * entry.bytes / usual_bytes);
        let by_words: Vec<f32> = coverage.iter().zip(&self.entries).map(discount).collect();
        let (word_mean, word_deviation) = spread(by_words.iter().copied());
        // In a large history nearly all messages score zero, and one shared word would outweigh any meaning.
        let word_deviation = word_deviation.max(by_words.iter().fold(f32::MIN_POSITIVE, |a, b| a.max(*b)) / 10.0);
        let (mean, deviation) = spread(likeness.iter().flatten().copied());
        let score = |(words, alike): (&f32, &Option<f32>)| {
            (words - word_mean) / word_deviation + alike.map_or(0.0, |alike| (alike - mean) / deviation.max(0.05))
        };
        by_words.iter().zip(likeness).map(score).collect()
    }
}

/// The mean and the standard deviation.
fn spread(values: impl Iterator<Item = f32>) -> (f32, f32) {
    let sums = |(count, sum, squares), value: f64| (count + 1.0, sum + value, squares + value * value);
    let (count, sum, squares): (f64, f64, f64) = values.map(f64::from).fold((0.0, 0.0, 0.0), sums);
    let mean = sum / count.max(1.0);
    (mean as f32, (squares / count.max(1.0) - mean * mean).max(0.0).sqrt() as f32)
}

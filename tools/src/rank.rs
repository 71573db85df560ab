//! Picks the few passages that bear on a question. Words and meaning make a shortlist, which the reranker then judges.

use std::collections::{BTreeSet, HashMap};
use std::hash::BuildHasher;
use std::path::Path;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use ember_language::words::{english_stem, fold};
use ember_models::Finder;
use ember_models::vector::{Probe, pack};
use ember_protocol::{Error, Passage, Result};
use ember_state::documents::IndexedPassage;
use parking_lot::Mutex;

/// How many passages the reranker judges. Each costs as much as embedding it.
const SHORTLIST: usize = 8;

/// From these log odds on, a passage that its words found is the one, and the others need no vectors.
const SURE: f32 = 3.0;

/// Below this likeness, a passage that shares no word with the question is about something else.
const MIN_LIKENESS: f32 = 0.25;

/// What the best match in words adds to a likeness, and from which BM25 score on a match counts in full.
const WORDS_WEIGHT: f32 = 0.25;
const FULL_MATCH: f32 = 4.0;

/// What a likeness of 1 adds to the reranker's log odds.
const LIKENESS_WEIGHT: f32 = 10.0;

/// A passage that scores this much below the best costs seconds of reading, and misleads a small model.
const MARGIN: f32 = 5.0;

/// How long one question may spend on embedding a long text.
const PATIENCE: Duration = Duration::from_secs(20);

/// The vectors of the texts that were embedded last, for a follow-up question: in memory alone, and found by the text.
static VECTORS: LazyLock<Mutex<HashMap<u64, Vec<u8>>>> = LazyLock::new(Mutex::default);
const MOST_VECTORS: usize = 20_000;

const COMMON: &str = "a about according all also am an and any anything are as at attached be been but by can could d did \
    do document documents does file files find for from get give had has have he her his how i if in into is it its just know \
    ll look m me mention mentions my of on or our pdf please re s said say says search she should show so some t tell than \
    that the their them there these they this those to up us ve was we were what when where which who whose why will with \
    would you your";

/// A text's words in lower case. Chinese and Japanese have no spaces, so there each character is one.
pub(crate) fn words(text: &str) -> Vec<String> {
    let is_ideograph = |c: char| matches!(c, '\u{3040}'..='\u{9fff}');
    let runs = text.split(|c: char| !c.is_alphanumeric()).flat_map(|run| run.split_inclusive(is_ideograph));
    runs.map(str::to_lowercase).collect()
}

/// The words that say what a text is about.
pub(crate) fn keywords(text: &str) -> Vec<String> {
    words(text).into_iter().filter(|word| !is_common(word)).collect()
}

/// Those of them that are no mere filler in any of the six languages.
pub(crate) fn telling_words(text: &str) -> Vec<String> {
    keywords(text).into_iter().filter(|word| !ember_language::words::stems(word).is_empty()).collect()
}

pub(crate) fn is_common(word: &str) -> bool {
    COMMON.split(' ').any(|common| common == word)
}

/// A text's words without their endings, so that "sales" meets "sale".
pub(crate) fn stems(text: &str) -> Vec<String> {
    words(text).iter().map(|word| english_stem(word)).collect()
}

/// A passage that may answer a question.
#[derive(Debug, Clone)]
pub(crate) struct Candidate {
    pub passage: Passage,
    vector: Option<Vec<u8>>,
    /// What is added to its likeness, for a reason besides its text.
    pub bonus: f32,
    /// How well its words fit, from 0 to 1.
    words: f32,
    likeness: f32,
    /// The reranker's log odds that it answers.
    odds: Option<f32>,
}

impl From<Passage> for Candidate {
    fn from(passage: Passage) -> Self {
        Self { passage, vector: None, bonus: 0.0, words: 0.0, likeness: 0.0, odds: None }
    }
}

impl From<IndexedPassage> for Candidate {
    fn from(IndexedPassage { passage, vector, .. }: IndexedPassage) -> Self {
        Self { vector, ..passage.into() }
    }
}

impl Candidate {
    /// How it does before the reranker has seen it.
    fn promise(&self) -> f32 {
        self.likeness + WORDS_WEIGHT * self.words + self.bonus
    }

    fn score(&self) -> f32 {
        self.odds.unwrap_or_default() + LIKENESS_WEIGHT * self.promise()
    }

    fn is_related(&self) -> bool {
        self.words > 0.0 || self.likeness >= MIN_LIKENESS || self.odds.is_some_and(|odds| odds > 0.0)
    }
}

/// The passages that bear on a question, the best first.
pub(crate) struct Ranking {
    best: Vec<Candidate>,
    /// There was no time to compare all of them by meaning.
    pub is_partial: bool,
}

/// Up to `limit` passages, the best first. It blocks.
pub(crate) fn best(question: &str, passages: Vec<Passage>, limit: usize, finder: &dyn Finder) -> Vec<Passage> {
    Ranking::of(question, passages.into_iter().map(Candidate::from).collect(), finder).passages(limit)
}

impl Ranking {
    /// With no finder, words alone decide. It blocks.
    pub fn of(question: &str, mut all: Vec<Candidate>, finder: &dyn Finder) -> Self {
        let mut seen = BTreeSet::new();
        all.retain(|candidate| seen.insert(candidate.passage.text.clone()));
        let scores = word_scores(question, &Vec::from_iter(all.iter().map(|one| titled(&one.passage))));
        let top = scores.iter().fold(FULL_MATCH, |top, score| top.max(*score));
        all.iter_mut().zip(scores).for_each(|(candidate, score)| candidate.words = score / top);
        all.sort_by(|a, b| b.promise().total_cmp(&a.promise()));

        let mut is_partial = false;
        if finder.is_installed() {
            match judge(question, &mut all, finder) {
                Ok(is_whole) => is_partial = !is_whole,
                Err(error) => tracing::warn!(code = ?error.code, "passages were ranked without the finder"),
            }
        }
        if all.iter().any(|candidate| candidate.odds.is_some()) {
            all.retain(|candidate| candidate.odds.is_some());
        }
        all.retain(Candidate::is_related);
        all.sort_by(|a, b| b.score().total_cmp(&a.score()));
        Self { best: all, is_partial }
    }

    /// The best, and up to `limit` with those that come close to it.
    pub fn passages(self, limit: usize) -> Vec<Passage> {
        let floor = self.best.first().map_or(0.0, |best| best.score() - MARGIN);
        self.best.into_iter().take(limit).filter(|one| one.score() >= floor).map(|one| one.passage).collect()
    }
}

/// Has the finder judge the most promising candidates. It says whether all had their chance.
fn judge(question: &str, all: &mut [Candidate], finder: &dyn Finder) -> Result<bool> {
    if all.iter().filter(|candidate| candidate.vector.is_none()).count() > 2 * SHORTLIST {
        let matches = all.iter().take(SHORTLIST / 2).filter(|candidate| candidate.words > 0.0).count();
        rerank(question, &mut all[..matches], finder)?;
        if all.iter().any(|candidate| candidate.odds >= Some(SURE)) {
            return Ok(true);
        }
    }
    let (probe, start) = (probe(question, finder)?, Instant::now());
    let mut waiting: Vec<&mut Candidate> = all.iter_mut().filter(|candidate| candidate.vector.is_none()).collect();
    for batch in waiting.chunks_mut(SHORTLIST).take_while(|_| start.elapsed() < PATIENCE) {
        let vectors = remembered_vectors(&Vec::from_iter(batch.iter().map(|one| &one.passage)), finder)?;
        batch.iter_mut().zip(vectors).for_each(|(candidate, vector)| candidate.vector = Some(vector));
    }
    for candidate in &mut *all {
        candidate.likeness = candidate.vector.as_ref().and_then(|vector| probe.likeness(vector)).unwrap_or_default();
    }
    all.sort_by(|a, b| b.promise().total_cmp(&a.promise()));
    let shortlist = SHORTLIST.min(all.len());
    rerank(question, &mut all[..shortlist], finder)?;
    Ok(all.iter().all(|candidate| candidate.vector.is_some()))
}

fn rerank(question: &str, candidates: &mut [Candidate], finder: &dyn Finder) -> Result<()> {
    let new: Vec<&mut Candidate> = candidates.iter_mut().filter(|candidate| candidate.odds.is_none()).collect();
    let texts: Vec<String> = new.iter().map(|candidate| titled(&candidate.passage)).collect();
    let odds = finder.rerank(question, &Vec::from_iter(texts.iter().map(String::as_str)))?;
    new.into_iter().zip(odds).for_each(|(candidate, odds)| candidate.odds = Some(odds));
    Ok(())
}

/// A question's meaning, to compare passages' vectors with.
pub(crate) fn probe(question: &str, finder: &dyn Finder) -> Result<Probe> {
    Ok(Probe::new(&finder.embed(&[question])?.pop().unwrap_or_default()))
}

/// Each passage's vector, in its stored form.
pub(crate) fn vectors<'a>(passages: impl Iterator<Item = &'a Passage>, finder: &dyn Finder) -> Result<Vec<Vec<u8>>> {
    let texts: Vec<String> = passages.map(Passage::under_heading).collect();
    Ok(finder.embed(&Vec::from_iter(texts.iter().map(String::as_str)))?.iter().map(|vector| pack(vector)).collect())
}

fn remembered_vectors(passages: &[&Passage], finder: &dyn Finder) -> Result<Vec<Vec<u8>>> {
    let mut known = VECTORS.lock();
    if known.len() > MOST_VECTORS {
        known.clear();
    }
    let keys: Vec<u64> = passages.iter().map(|passage| known.hasher().hash_one(passage.under_heading())).collect();
    let (new, texts): (Vec<u64>, Vec<&Passage>) =
        keys.iter().zip(passages).filter(|(key, _)| !known.contains_key(key)).unzip();
    known.extend(new.into_iter().zip(vectors(texts.into_iter(), finder)?));
    Ok(keys.iter().map(|key| known.get(key).cloned().unwrap_or_default()).collect())
}

/// A passage after the name of its file, by which a question may call it.
fn titled(passage: &Passage) -> String {
    let title = Path::new(&passage.source.title).file_stem().unwrap_or_default().to_string_lossy();
    format!("{}: {}", title.replace(['_', '-'], " "), passage.under_heading())
}

/// BM25.
fn word_scores(question: &str, texts: &[String]) -> Vec<f32> {
    let asked: BTreeSet<String> = stems(&fold(&telling_words(question).join(" "))).into_iter().collect();
    // Stemming is slow, and only a word that begins like one of the question's can have its stem.
    let term = |word: String| {
        let word = if word.is_ascii() { word } else { fold(&word) };
        let may_match = asked.iter().any(|term| word.starts_with(&term[..term.floor_char_boundary(2)]));
        if may_match { english_stem(&word) } else { word }
    };
    let texts: Vec<Vec<String>> = texts.iter().map(|text| words(text).into_iter().map(term).collect()).collect();
    let usual_length = texts.iter().map(Vec::len).sum::<usize>().max(1) as f32 / texts.len() as f32;
    let mut scores = vec![0.0; texts.len()];
    for term in &asked {
        let counts: Vec<f32> =
            texts.iter().map(|text| text.iter().filter(|word| *word == term).count() as f32).collect();
        let holders = counts.iter().filter(|&&count| count > 0.0).count() as f32;
        let rarity = (1.0 + (texts.len() as f32 - holders + 0.5) / (holders + 0.5)).ln();
        for ((score, count), text) in scores.iter_mut().zip(counts).zip(&texts) {
            *score += rarity * count * 2.2 / (count + 1.2 * (0.25 + 0.75 * text.len() as f32 / usual_length));
        }
    }
    scores
}

/// Runs reading and ranking off the threads that serve everything else.
pub(crate) async fn blocking<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(|_| Error::failed("The search broke off. Try again."))?
}

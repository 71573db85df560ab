//! Picks the few passages that bear on a question, by their words and by their meaning.

use std::collections::BTreeSet;

use ember_language::words::english_stem;
use ember_models::Embedder;
use ember_protocol::{Error, Passage, Result};

/// How many passages are compared by meaning. Embedding is slow, so words choose these first.
const SHORTLIST: usize = 24;

/// Below this likeness, a passage that shares no word with the question is about something else.
const MIN_LIKENESS: f32 = 0.25;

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

pub(crate) fn is_common(word: &str) -> bool {
    COMMON.split(' ').any(|common| common == word)
}

/// A text's words without their endings, so that "sales" meets "sale".
pub(crate) fn stems(text: &str) -> Vec<String> {
    words(text).iter().map(|word| english_stem(word)).collect()
}

/// Up to `limit` passages, the best first. It blocks.
pub(crate) fn best(question: &str, passages: Vec<Passage>, limit: usize, embedder: &dyn Embedder) -> Vec<Passage> {
    let texts: Vec<String> = passages.iter().map(with_place).collect();
    let order = order(question, &texts, embedder);
    let mut seen = BTreeSet::new();
    order
        .into_iter()
        .map(|index| &passages[index])
        .filter(|passage| seen.insert(&passage.text))
        .take(limit)
        .cloned()
        .collect()
}

fn with_place(Passage { source, text }: &Passage) -> String {
    let heading = source.place.as_deref().filter(|place| place.starts_with("section") && !text.starts_with('#'));
    format!("{} {text}", heading.unwrap_or_default())
}

/// The positions of the texts that bear on a question, the best first. Without an embedder, words alone decide.
fn order(question: &str, texts: &[String], embedder: &dyn Embedder) -> Vec<usize> {
    let by_words = word_scores(question, texts);
    let mut shortlist: Vec<usize> = (0..texts.len()).collect();
    shortlist.sort_by(|&a, &b| by_words[b].total_cmp(&by_words[a]));
    // With no word in common, meaning is all there is to go by, and it gets a wider look.
    let top = shortlist.first().map_or(0.0, |&index| by_words[index]);
    shortlist.truncate(if top > 0.0 { SHORTLIST } else { SHORTLIST * 5 });

    let asked: Vec<&str> = [question].into_iter().chain(shortlist.iter().map(|&index| texts[index].as_str())).collect();
    let vectors = embedder.embed(&asked).unwrap_or_default();
    let likeness = |at: usize| Some(vectors.first()?.iter().zip(vectors.get(at + 1)?).map(|(a, b)| a * b).sum::<f32>());
    let scored = shortlist.iter().enumerate().filter_map(|(at, &index)| {
        let (words, meaning) = (by_words[index] / top.max(f32::EPSILON), likeness(at).unwrap_or(0.0));
        (words > 0.0 || meaning >= MIN_LIKENESS).then_some((index, 0.4 * words + meaning))
    });
    let mut scored: Vec<(usize, f32)> = scored.collect();
    scored.sort_by(|a, b| b.1.total_cmp(&a.1));
    // A weak passage costs seconds of reading, and misleads a small model.
    let floor = scored.first().map_or(0.0, |(_, best)| best * 0.5);
    scored.into_iter().filter(|(_, score)| *score >= floor).map(|(index, _)| index).collect()
}

/// BM25.
fn word_scores(question: &str, texts: &[String]) -> Vec<f32> {
    let asked: BTreeSet<String> = stems(&keywords(question).join(" ")).into_iter().collect();
    let texts: Vec<Vec<String>> = texts.iter().map(|text| stems(text)).collect();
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

//! Softmax regression over a request's embedding, its words and its cues, trained on the example requests.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use candle_core::{DType, Device, Tensor};
use ember_models::Embedder;
use ember_protocol::{Error, Result};
use sha2::{Digest, Sha256};

use super::cues::{self, Cues};
use crate::table;
use crate::tools::family;

pub(super) const EXAMPLES: [&str; 8] = [
    include_str!("examples/reminders.txt"),
    include_str!("examples/calendar.txt"),
    include_str!("examples/lists.txt"),
    include_str!("examples/notes.txt"),
    include_str!("examples/files.txt"),
    include_str!("examples/lookups.txt"),
    include_str!("examples/teams.txt"),
    include_str!("examples/talk.txt"),
];

/// Part of the cache's name. Change it with the features, the training or the file's layout.
const RECIPE: &str = "1";
/// Its embedding is kept with the weights, so that weights for another embedder are noticed.
const PROBE: &str = "ember";

// The weights of the features beside an embedding of length 1, and the training, chosen by cross-validation.
const WORDS_LENGTH: f32 = 0.8;
const CUE_WEIGHT: f32 = 0.3;
const DECAY: f64 = 1.5e-5;
const RATE: f64 = 8.0;
const MOMENTUM: f64 = 0.95;
const STEPS: usize = 150;

/// A trained classifier.
#[derive(Debug, PartialEq)]
pub(super) struct Classifier {
    labels: Vec<&'static str>,
    /// The row of each word and cue, counted from the end of the embedding's rows.
    rows: HashMap<String, usize>,
    probe: Vec<f32>,
    /// A row for each feature, and a column for each label.
    weights: Vec<f32>,
}

/// How likely each label is.
#[derive(Debug, Clone)]
pub(super) struct Odds(pub Vec<(&'static str, f32)>);

impl Odds {
    /// The likelihood of a label, or of a whole family of tools.
    pub fn of(&self, name: &str) -> f32 {
        self.0.iter().filter(|(label, _)| *label == name || family(label) == name).map(|(_, odds)| odds).sum()
    }
}

impl Classifier {
    /// Reads the weights from `folder`, or trains them and leaves them there.
    pub fn open(embedder: &dyn Embedder, folder: &Path) -> Result<Self> {
        let mut hasher = Sha256::new();
        [RECIPE, cues::CUES, cues::EVIDENCE].iter().chain(&EXAMPLES).for_each(|text| hasher.update(text));
        let path = folder.join(format!("router-{}.weights", hex::encode(&hasher.finalize()[..8])));
        let examples: Vec<_> = EXAMPLES.into_iter().flat_map(table::rows).collect();
        Self::cached(&examples, embedder, &path)
    }

    fn cached(examples: &[(&'static str, &str)], embedder: &dyn Embedder, path: &Path) -> Result<Self> {
        let labels: Vec<_> = examples.iter().map(|(label, _)| *label).collect::<BTreeSet<_>>().into_iter().collect();
        let probe = embedder.embed(&[PROBE])?.pop().unwrap_or_default();
        let kept = std::fs::read(path).ok().and_then(|bytes| Self::decode(&bytes, &labels, probe.len()));
        if let Some(kept) = kept.filter(|kept| dot(&kept.probe, &probe) > 0.999) {
            return Ok(kept);
        }
        let trained = Self::train(examples, labels, probe, embedder)?;
        // The embedder's own files are in this folder, so it exists unless it is someone else's.
        if let Err(error) = ember_state::files::write_atomically(path, &trained.encode()) {
            tracing::warn!(%error, "the router's weights were not kept");
        }
        Ok(trained)
    }

    pub fn odds(&self, text: &str, embedding: &[f32], cues: &Cues) -> Odds {
        let mut scores = vec![0.0; self.labels.len()];
        for (row, value) in self.features(text, embedding, cues) {
            let weights = &self.weights[row * self.labels.len()..];
            scores.iter_mut().zip(weights).for_each(|(score, weight)| *score += value * weight);
        }
        let top = scores.iter().copied().fold(f32::MIN, f32::max);
        let total: f32 = scores.iter().map(|score| (score - top).exp()).sum();
        Odds(self.labels.iter().zip(scores).map(|(label, score)| (*label, (score - top).exp() / total)).collect())
    }

    /// The rows that a request touches, with their values.
    fn features(&self, text: &str, embedding: &[f32], cues: &Cues) -> Vec<(usize, f32)> {
        let named = named_features(text, cues).into_iter();
        let known = named.filter_map(|(name, value)| Some((self.probe.len() + self.rows.get(&name)?, value)));
        embedding.iter().copied().take(self.probe.len()).enumerate().chain(known).collect()
    }

    fn train(
        examples: &[(&'static str, &str)],
        labels: Vec<&'static str>,
        probe: Vec<f32>,
        embedder: &dyn Embedder,
    ) -> Result<Self> {
        let texts: Vec<&str> = examples.iter().map(|(_, text)| *text).collect();
        let cues: Vec<Cues> = texts.iter().map(|text| Cues::of(text)).collect();
        let mut uses = BTreeMap::<String, usize>::new();
        for (name, _) in texts.iter().zip(&cues).flat_map(|(text, cues)| named_features(text, cues)) {
            *uses.entry(name).or_default() += 1;
        }
        // A word that only one example has would be learned by heart.
        let rows = uses.into_iter().filter(|(_, uses)| *uses > 1).map(|(name, _)| name).zip(0..).collect();
        let mut classifier = Self { labels, rows, probe, weights: Vec::new() };

        let width = classifier.probe.len() + classifier.rows.len();
        let mut inputs = vec![0.0; texts.len() * width];
        for (index, embedding) in embedder.embed(&texts)?.iter().enumerate() {
            for (row, value) in classifier.features(texts[index], embedding, &cues[index]) {
                inputs[index * width + row] = value;
            }
        }
        let is_label =
            |(own, _): &(&str, &str)| classifier.labels.iter().map(|label| f32::from(label == own)).collect();
        let fit = || {
            let inputs = Tensor::from_vec(inputs, (texts.len(), width), &Device::Cpu)?;
            fit(&inputs, &Tensor::new(examples.iter().map(is_label).collect::<Vec<Vec<f32>>>(), &Device::Cpu)?)
        };
        classifier.weights =
            fit().map_err(|error| Error::failed(format!("The router couldn't be trained: {error}.")))?;
        Ok(classifier)
    }

    /// A checksum, a line of feature names, then the probe and the weights.
    fn encode(&self) -> Vec<u8> {
        let names: BTreeMap<usize, &str> = self.rows.iter().map(|(name, row)| (*row, name.as_str())).collect();
        let mut body = format!("{}\n", names.into_values().collect::<Vec<_>>().join("\t")).into_bytes();
        body.extend(self.probe.iter().chain(&self.weights).flat_map(|value| value.to_le_bytes()));
        [&Sha256::digest(&body)[..], &body].concat()
    }

    fn decode(bytes: &[u8], labels: &[&'static str], dimensions: usize) -> Option<Self> {
        let (_, body) = bytes.split_at_checked(32).filter(|(sum, body)| Sha256::digest(body)[..] == **sum)?;
        let (names, numbers) = body.split_at(body.iter().position(|byte| *byte == b'\n')?);
        let rows: HashMap<_, _> = str::from_utf8(names).ok()?.split('\t').map(String::from).zip(0..).collect();
        let mut probe: Vec<f32> = numbers[1..].as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
        let fits = probe.len() == dimensions + (dimensions + rows.len()) * labels.len();
        fits.then(|| Self { labels: labels.to_vec(), rows, weights: probe.split_off(dimensions), probe })
    }
}

/// Gradient descent with momentum. A label with few examples counts each of them for more.
fn fit(inputs: &Tensor, targets: &Tensor) -> candle_core::Result<Vec<f32>> {
    let share = targets.matmul(&targets.sum_keepdim(0)?.powf(-0.5)?.t()?)?;
    let share = share.broadcast_div(&share.sum_all()?)?;
    let mut weights = Tensor::zeros((inputs.dim(1)?, targets.dim(1)?), DType::F32, &Device::Cpu)?;
    let mut velocity = weights.clone();
    let transposed = inputs.t()?.contiguous()?;
    for _ in 0..STEPS {
        let miss = (candle_nn::ops::softmax_last_dim(&inputs.matmul(&weights)?)? - targets)?.broadcast_mul(&share)?;
        let gradient = (transposed.matmul(&miss)? + (&weights * DECAY)?)?;
        velocity = ((velocity * MOMENTUM)? - (gradient * RATE)?)?;
        weights = (weights + &velocity)?;
    }
    weights.flatten_all()?.to_vec1()
}

/// A request's words, pairs of words and cues, and a constant.
fn named_features(text: &str, cues: &Cues) -> Vec<(String, f32)> {
    let plain = cues::plain(text);
    let words = plain.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let words = words.map(|word| if word.starts_with(|c: char| c.is_ascii_digit()) { "0" } else { word });
    let words: Vec<&str> = std::iter::once("^").chain(words).collect();
    let terms: BTreeSet<String> = words.windows(2).flat_map(|pair| [pair[1].to_owned(), pair.join(" ")]).collect();
    let each = WORDS_LENGTH / (terms.len() as f32).sqrt();
    let cues = cues.features().chain(["#".to_owned()]).map(|cue| (cue, CUE_WEIGHT));
    terms.into_iter().map(|term| (term, each)).chain(cues).collect()
}

/// The likeness of two embeddings.
pub(super) fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;

    /// Gives every text one vector, and counts the texts.
    struct Fixed([f32; 2], AtomicUsize);

    impl Embedder for Fixed {
        fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
            self.1.fetch_add(texts.len(), Ordering::Relaxed);
            Ok(vec![self.0.to_vec(); texts.len()])
        }
    }

    #[test]
    fn weights_are_kept_and_trained_again_when_they_no_longer_fit() {
        let examples = [("talk", "hi you"), ("talk", "hi all"), ("weather", "any rain"), ("weather", "more rain")];
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("weights");
        let open = |vector| {
            let embedder = Fixed(vector, AtomicUsize::new(0));
            let classifier = Classifier::cached(&examples, &embedder, &path).unwrap();
            (classifier, embedder.1.into_inner() > 1)
        };

        let (first, trained) = open([1.0, 0.0]);
        assert!(trained && first.odds("rain", &[1.0, 0.0], &Cues::of("rain")).of("weather") > 0.9);
        assert_eq!(open([1.0, 0.0]), (first, false));
        assert!(open([0.0, 1.0]).1, "another embedder");
        let whole = std::fs::read(&path).unwrap();
        for damaged in [&whole[..0], &whole[..whole.len() - 4], &[&whole[..whole.len() - 4], b"oops"].concat()] {
            std::fs::write(&path, damaged).unwrap();
            assert!(open([0.0, 1.0]).1, "a damaged file");
        }
    }
}

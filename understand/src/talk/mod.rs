//! Says how likely a message is to be plain talk, which then skips the reading. It only saves time, and picks no action.
//!
//! It is a logistic regression over the message's embedding and its words, trained on the examples beside this file.

use std::collections::BTreeSet;
use std::path::Path;

use ember_language::words;
use ember_models::Embedder;
use ember_protocol::Result;
use sha2::{Digest, Sha256};

const TALK: &str = include_str!("talk.txt");
const ERRANDS: &str = include_str!("errands.txt");

/// Part of the cache's name. Change it with the features, the training or the file's layout.
const RECIPE: &str = "2";
/// Its embedding is kept with the weights, so that weights for another embedder are noticed.
const PROBE: &str = "ember";
/// Words and pairs of words are hashed into this many weights.
const BUCKETS: usize = 1 << 14;
/// People ask first and paste after, so a message's start will do.
const GIST_WORDS: usize = 48;

const RATE: f32 = 0.5;
const DECAY: f32 = 2e-4;
const ROUNDS: usize = 30;

#[derive(Debug, PartialEq)]
pub(crate) struct Classifier {
    probe: Vec<f32>,
    /// For the buckets, and then for the embedding.
    weights: Vec<f32>,
}

type Features = Vec<(usize, f32)>;

impl Classifier {
    /// Reads the weights from `folder`, or trains them and leaves them there.
    pub fn open(embedder: &dyn Embedder, folder: &Path) -> Result<Self> {
        let digest = Sha256::new().chain_update(RECIPE).chain_update(TALK).chain_update(ERRANDS).finalize();
        let labelled = |text: &'static str, is_talk| {
            text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).map(move |line| (line, is_talk))
        };
        let examples: Vec<_> = labelled(TALK, true).chain(labelled(ERRANDS, false)).collect();
        Self::cached(&examples, embedder, &folder.join(format!("router-{}.weights", hex::encode(&digest[..8]))))
    }

    fn cached(examples: &[(&str, bool)], embedder: &dyn Embedder, path: &Path) -> Result<Self> {
        let probe = embedder.embed(&[PROBE])?.pop().unwrap_or_default();
        let kept = std::fs::read(path).ok().and_then(|bytes| Self::decode(&bytes, probe.len()));
        if let Some(kept) = kept.filter(|kept| dot(&kept.probe, &probe) > 0.999) {
            return Ok(kept);
        }
        let trained = Self::train(examples, probe, embedder)?;
        if let Err(error) = ember_state::files::write_atomically(path, &trained.encode()) {
            tracing::warn!(%error, "the classifier's weights were not kept");
        }
        Ok(trained)
    }

    /// The likelihood that a message is plain talk. It blocks.
    pub fn odds(&self, text: &str, embedder: &dyn Embedder) -> Result<f32> {
        let gist =
            text[..text.floor_char_boundary(400)].split_whitespace().take(GIST_WORDS).collect::<Vec<_>>().join(" ");
        Ok(self.predict(&features(&gist, &embedder.embed(&[&gist])?.pop().unwrap_or_default())))
    }

    fn predict(&self, features: &Features) -> f32 {
        let score: f32 = features.iter().map(|&(row, value)| self.weights.get(row).unwrap_or(&0.0) * value).sum();
        1.0 / (1.0 + (-score).exp())
    }

    /// Stochastic gradient descent, in an order that mixes the two kinds and is the same on every machine.
    fn train(examples: &[(&str, bool)], probe: Vec<f32>, embedder: &dyn Embedder) -> Result<Self> {
        let mut examples = examples.to_vec();
        examples.sort_by_key(|(text, _)| hash(text));
        let texts: Vec<&str> = examples.iter().map(|(text, _)| *text).collect();
        let inputs: Vec<Features> =
            texts.iter().zip(embedder.embed(&texts)?).map(|(text, embedding)| features(text, &embedding)).collect();
        let mut classifier = Self { weights: vec![0.0; BUCKETS + probe.len()], probe };
        for round in 0..ROUNDS {
            let rate = RATE * (1.0 - round as f32 / ROUNDS as f32);
            for (features, &(_, is_talk)) in inputs.iter().zip(&examples) {
                let miss = classifier.predict(features) - f32::from(is_talk);
                for &(row, value) in features {
                    let weight = &mut classifier.weights[row];
                    *weight -= rate * (miss * value + DECAY * *weight);
                }
            }
        }
        Ok(classifier)
    }

    /// A checksum, the probe and the weights.
    fn encode(&self) -> Vec<u8> {
        let body: Vec<u8> = self.probe.iter().chain(&self.weights).flat_map(|value| value.to_le_bytes()).collect();
        [&Sha256::digest(&body)[..], &body].concat()
    }

    fn decode(bytes: &[u8], dimensions: usize) -> Option<Self> {
        let (_, body) = bytes.split_at_checked(32).filter(|(sum, body)| Sha256::digest(body)[..] == **sum)?;
        let mut probe: Vec<f32> = body.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
        (probe.len() == BUCKETS + 2 * dimensions).then(|| Self { weights: probe.split_off(dimensions), probe })
    }
}

/// A message's words and pairs of words, together about as long as its embedding, and that embedding.
fn features(text: &str, embedding: &[f32]) -> Features {
    let numbers_alike = |word: String| if word.starts_with(|c: char| c.is_ascii_digit()) { "0".into() } else { word };
    let words: Vec<String> = ["^".into()].into_iter().chain(words::split(text)).map(numbers_alike).collect();
    let terms = words.iter().cloned().chain(words.windows(2).map(|pair| pair.join(" ")));
    let buckets: BTreeSet<usize> = terms.map(|term| hash(&term) as usize % BUCKETS).collect();
    let each = (buckets.len() as f32).sqrt().recip();
    buckets.into_iter().map(|bucket| (bucket, each)).chain((BUCKETS..).zip(embedding.iter().copied())).collect()
}

/// FNV-1a, which unlike the standard library's hash never changes.
fn hash(text: &str) -> u32 {
    text.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

/// The likeness of two embeddings.
pub(crate) fn dot(a: &[f32], b: &[f32]) -> f32 {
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
        let examples = [("hi you", true), ("hi all", true), ("any rain", false), ("more rain", false)];
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("weights");
        let open = |vector| {
            let embedder = Fixed(vector, AtomicUsize::new(0));
            let classifier = Classifier::cached(&examples, &embedder, &path).unwrap();
            (classifier, embedder.1.into_inner() > 1)
        };

        let (first, trained) = open([1.0, 0.0]);
        let odds = |text| first.odds(text, &Fixed([1.0, 0.0], AtomicUsize::new(0))).unwrap();
        assert!(trained && odds("hi") > 0.7 && odds("rain") < 0.3);
        assert_eq!(open([1.0, 0.0]), (first, false));
        assert!(open([0.0, 1.0]).1, "another embedder");
        let whole = std::fs::read(&path).unwrap();
        for damaged in [&whole[..0], &whole[..whole.len() - 4], &[&whole[..whole.len() - 4], b"oops"].concat()] {
            std::fs::write(&path, damaged).unwrap();
            assert!(open([0.0, 1.0]).1, "a damaged file");
        }
    }
}

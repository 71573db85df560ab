//! How well a passage answers a question, from an XLM-RoBERTa cross-encoder, which reads the two together.

use std::path::Path;
use std::sync::Arc;

use tokenizers::Tokenizer;

use crate::embed::start;
use crate::encoder::Encoder;
use crate::{Embedder, Error, Result};

/// Scores passages against a question.
pub struct Reranker {
    tokenizer: Arc<Tokenizer>,
    encoder: Encoder,
    dense: Linear,
    score: Linear,
}

/// A layer of the classifier, which sees only one token of each text.
struct Linear {
    weights: Vec<f32>,
    biases: Vec<f32>,
}

impl Linear {
    fn load(encoder: &Encoder, name: &str, outputs: usize) -> Result<Self> {
        let floats = |part, count| encoder.weights.floats(&format!("classifier.{name}.{part}"), count);
        Ok(Self { weights: floats("weight", outputs * encoder.width)?, biases: floats("bias", outputs)? })
    }

    fn apply(&self, x: &[f32]) -> impl Iterator<Item = f32> {
        let dot = move |row: &[f32]| row.iter().zip(x).map(|(a, b)| a * b).sum::<f32>();
        self.weights.chunks_exact(x.len()).zip(&self.biases).map(move |(row, bias)| dot(row) + bias)
    }
}

impl Reranker {
    /// Loads `config.json` and `model.safetensors` from a folder. The tokenizer is that of an embedder with the same
    /// vocabulary, since it takes more time and memory than the layers do.
    pub fn load(folder: &Path, embedder: &Embedder) -> Result<Self> {
        let encoder = Encoder::load(folder)?;
        let (dense, score) = (Linear::load(&encoder, "dense", encoder.width)?, Linear::load(&encoder, "out_proj", 1)?);
        Ok(Self { tokenizer: embedder.tokenizer.clone(), encoder, dense, score })
    }

    /// For each passage, the log odds that it answers the question. The two are cut to 256 tokens together.
    pub fn score(&self, question: &str, passages: &[&str]) -> Result<Vec<f32>> {
        let tokens = |passage: &&str| {
            let encoding =
                self.tokenizer.encode_fast((start(question), start(passage)), true).map_err(Error::compute)?;
            Ok(encoding.get_ids().to_vec())
        };
        let score = |states: &[f32]| {
            let first: Vec<f32> = self.dense.apply(&states[..self.encoder.width]).map(f32::tanh).collect();
            self.score.apply(&first).sum()
        };
        self.encoder.encode(&passages.iter().map(tokens).collect::<Result<Vec<_>>>()?, score)
    }
}

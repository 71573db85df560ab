//! How well a passage answers a question, from an XLM-RoBERTa cross-encoder, which reads the two together.

use std::convert::identity;
use std::path::Path;
use std::sync::Arc;

use candle_core::Tensor;
use candle_nn::Linear;
use tokenizers::Tokenizer;

use crate::embed::start;
use crate::encoder::{self, Encoder, project};
use crate::{Embedder, Error, Result};

/// Scores passages against a question.
pub struct Reranker {
    tokenizer: Arc<Tokenizer>,
    encoder: Encoder,
    dense: Linear,
    score: Linear,
}

impl Reranker {
    /// Loads `config.json` and `model.safetensors` from a folder. The tokenizer is that of an embedder with the same
    /// vocabulary, since it takes more time and memory than the layers do.
    pub fn load(folder: &Path, embedder: &Embedder) -> Result<Self> {
        let (encoder, head) = (Encoder::load(folder)?, encoder::tensors(folder)?.pp("classifier"));
        let linear = |to, name| candle_nn::linear(encoder.width, to, head.pp(name)).map_err(Error::damaged);
        let (dense, score) = (linear(encoder.width, "dense")?, linear(1, "out_proj")?);
        Ok(Self { tokenizer: embedder.tokenizer.clone(), encoder, dense, score })
    }

    /// For each passage, the log odds that it answers the question. The two are cut to 256 tokens together.
    pub fn score(&self, question: &str, passages: &[&str]) -> Result<Vec<f32>> {
        let tokens = |passage: &&str| {
            let encoding =
                self.tokenizer.encode_fast((start(question), start(passage)), true).map_err(Error::compute)?;
            Ok(encoding.get_ids().to_vec())
        };
        let score = |states: Tensor| {
            let first = project(&self.dense, &states.narrow(0, 0, 1)?, f32::tanh)?;
            project(&self.score, &first, identity)?.sum_all()?.to_scalar()
        };
        self.encoder.encode(&passages.iter().map(tokens).collect::<Result<Vec<_>>>()?, score)
    }
}

//! Sentence embeddings from a BERT model such as all-MiniLM-L6-v2.

use std::path::Path;
use std::sync::Arc;

use tokenizers::{Tokenizer, TruncationParams};

use crate::encoder::Encoder;
use crate::{Error, Result};

/// The length that sentence-transformers cuts this model's inputs to.
const MAX_TOKENS: usize = 256;
/// No more than this is tokenized: it is far more than [`MAX_TOKENS`] of ordinary text.
const MAX_BYTES: usize = 16 * MAX_TOKENS;

/// Turns texts into vectors whose dot product is their likeness in meaning.
pub struct Embedder {
    pub(crate) tokenizer: Arc<Tokenizer>,
    encoder: Encoder,
}

impl Embedder {
    /// Loads `config.json`, `tokenizer.json` and `model.safetensors` from a folder.
    pub fn load(folder: &Path) -> Result<Self> {
        let encoder = Encoder::load(folder)?;
        let path = folder.join("tokenizer.json");
        let bytes = std::fs::read(&path).map_err(Error::io(&path))?;
        let mut tokenizer = Tokenizer::from_bytes(bytes).map_err(Error::damaged)?;
        tokenizer.with_padding(None).set_encode_special_tokens(true);
        tokenizer
            .with_truncation(Some(TruncationParams { max_length: MAX_TOKENS, ..Default::default() }))
            .map_err(Error::damaged)?;
        Ok(Self { tokenizer: Arc::new(tokenizer), encoder })
    }

    /// The length of each vector.
    pub fn dimensions(&self) -> usize {
        self.encoder.width
    }

    /// One vector of length 1 for each text, from its first 256 tokens. Many texts at once are faster.
    pub fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        let tokens = |text: &&str| {
            let encoding = self.tokenizer.encode_fast(start(text), true).map_err(Error::compute)?;
            Ok(encoding.get_ids().to_vec())
        };
        let unit_mean = |states: &[f32]| {
            let width = self.encoder.width;
            let sums: Vec<f32> = (0..width).map(|at| states.iter().skip(at).step_by(width).sum()).collect();
            let length = sums.iter().map(|sum| sum * sum).sum::<f32>().sqrt();
            sums.iter().map(|sum| sum / length).collect()
        };
        self.encoder.encode(&texts.iter().map(tokens).collect::<Result<Vec<_>>>()?, unit_mean)
    }
}

/// As much of a text as is worth tokenizing.
pub(crate) fn start(text: &str) -> &str {
    &text[..text.floor_char_boundary(MAX_BYTES)]
}

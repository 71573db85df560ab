//! Sentence embeddings from a BERT model such as all-MiniLM-L6-v2.

use std::path::Path;
use std::sync::Arc;

use tokenizers::{Tokenizer, TruncationParams};

use crate::encoder::Encoder;
use crate::{Cancel, Error, Result, checkpoint, precedence};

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
        let mut tokenizer = checkpoint::tokenizer(folder)?;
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
        self.encoder.encode(&texts.iter().map(tokens).collect::<Result<Vec<_>>>()?, |states| unit(self.sum(states)))
    }

    /// The vector of all of a text, which is read 256 tokens at a time, and the number of its tokens.
    /// It is background work.
    pub fn embed_whole(&self, text: &str, cancel: &Cancel) -> Result<(Vec<f32>, usize)> {
        let (mut sums, mut tokens, mut rest) = (Vec::new(), 0, Some(text));
        while let Some(text) = rest {
            precedence::give_way(cancel)?;
            let piece = self.tokenizer.encode(text, true).map_err(Error::compute)?;
            let read = piece.get_offsets().iter().map(|(_, end)| *end).max().filter(|end| *end > 0);
            rest = read
                .and_then(|end| text.get(end..))
                .filter(|rest| piece.len() == MAX_TOKENS && !rest.trim().is_empty());
            sums.extend(self.encoder.encode(&[piece.get_ids().to_vec()], |states| self.sum(states))?.concat());
            tokens += piece.len();
        }
        Ok((unit(self.sum(&sums)), tokens))
    }

    fn sum(&self, rows: &[f32]) -> Vec<f32> {
        (0..self.encoder.width).map(|at| rows.iter().skip(at).step_by(self.encoder.width).sum()).collect()
    }
}

fn unit(vector: Vec<f32>) -> Vec<f32> {
    let length = vector.iter().map(|value| value * value).sum::<f32>().sqrt();
    vector.iter().map(|value| value / length).collect()
}

/// As much of a text as is worth tokenizing.
pub(crate) fn start(text: &str) -> &str {
    &text[..text.floor_char_boundary(MAX_BYTES)]
}

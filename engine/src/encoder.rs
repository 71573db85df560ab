//! The forward pass of BERT and XLM-RoBERTa, which the embedders and the reranker share.

use std::convert::identity;
use std::ops::Range;
use std::path::Path;

use candle_core::safetensors::MmapedSafetensors;
use candle_core::{Context, DType, Device, Module, Tensor};
use candle_nn::{LayerNorm, Linear, VarBuilder};
use serde::Deserialize;

use crate::{Error, Result, checkpoint};

/// Tokens in one pass: enough for fast products, and few enough to stay in the processor's cache.
const BATCH_TOKENS: usize = 512;

pub(crate) struct Encoder {
    /// A multilingual vocabulary is four fifths of the weights, so its rows are read from the file as they are needed.
    file: MmapedSafetensors,
    words: String,
    /// Position embeddings, with the embedding of the only segment type added.
    positions: Tensor,
    norm: LayerNorm,
    layers: Vec<Layer>,
    pub width: usize,
}

#[derive(Deserialize)]
struct Config {
    model_type: String,
    hidden_size: usize,
    intermediate_size: usize,
    num_attention_heads: usize,
    num_hidden_layers: usize,
    max_position_embeddings: usize,
    type_vocab_size: usize,
    layer_norm_eps: f64,
}

/// The tensors in a folder's `model.safetensors`.
pub(crate) fn tensors(folder: &Path) -> Result<VarBuilder<'static>> {
    Ok(VarBuilder::from_backend(Box::new(checkpoint::weights(folder)?), DType::F32, Device::Cpu))
}

impl Encoder {
    /// Loads `config.json` and `model.safetensors` from a folder.
    pub fn load(folder: &Path) -> Result<Self> {
        let config = checkpoint::read_json(&folder.join("config.json"))?;
        Self::build(&config, checkpoint::weights(folder)?, &tensors(folder)?).map_err(Error::damaged)
    }

    fn build(config: &Config, file: MmapedSafetensors, weights: &VarBuilder) -> candle_core::Result<Self> {
        // RoBERTa counts positions from after its padding token.
        let (prefix, skipped) = if config.model_type == "xlm-roberta" { ("roberta.", 2) } else { ("", 0) };
        let (width, embeddings) = (config.hidden_size, weights.pp(format!("{prefix}embeddings")));
        let table = |rows: usize, name| embeddings.pp(name).get((rows, width), "weight");
        let segment = table(config.type_vocab_size, "token_type_embeddings")?.get(0)?;
        let positions = table(config.max_position_embeddings, "position_embeddings")?;
        let positions = positions.narrow(0, skipped, config.max_position_embeddings.saturating_sub(skipped))?;
        Ok(Self {
            file,
            words: format!("{prefix}embeddings.word_embeddings.weight"),
            positions: add(&positions, &segment, identity)?,
            norm: candle_nn::layer_norm(width, config.layer_norm_eps, embeddings.pp("LayerNorm"))?,
            layers: (0..config.num_hidden_layers)
                .map(|index| Layer::load(config, &weights.pp(format!("{prefix}encoder.layer.{index}"))))
                .collect::<candle_core::Result<_>>()?,
            width,
        })
    }

    /// What `pool` makes of each text's last states, which have one row a token.
    pub fn encode<T>(&self, texts: &[Vec<u32>], pool: impl Fn(Tensor) -> candle_core::Result<T>) -> Result<Vec<T>> {
        let (mut pooled, mut rest) = (Vec::with_capacity(texts.len()), texts);
        while !rest.is_empty() {
            // Texts lie end to end, so there is no padding to compute or to mask.
            let spans = rest.iter().scan(0, |end, tokens| Some(std::mem::replace(end, *end + tokens.len())..*end));
            let spans: Vec<_> = spans.take_while(|span| span.start == 0 || span.end <= BATCH_TOKENS).collect();
            let (batch, later) = rest.split_at(spans.len());
            let inputs = batch.iter().map(|tokens| self.input(tokens)).collect::<candle_core::Result<Vec<_>>>()?;
            let mut x = self.norm.forward(&Tensor::cat(&inputs, 0)?)?;
            for layer in &self.layers {
                x = layer.forward(&x, &spans)?;
            }
            for span in spans {
                pooled.push(pool(x.narrow(0, span.start, span.len())?)?);
            }
            rest = later;
        }
        Ok(pooled)
    }

    fn input(&self, tokens: &[u32]) -> candle_core::Result<Tensor> {
        let table = self.file.get(&self.words)?;
        let precision = DType::try_from(table.dtype())?;
        let mut rows = Vec::new();
        for &token in tokens {
            let mut all = table.data().chunks_exact(self.width * precision.size_in_bytes());
            rows.extend_from_slice(all.nth(token as usize).context("a token has no embedding")?);
        }
        let words = Tensor::from_raw_buffer(&rows, precision, &[tokens.len(), self.width], &Device::Cpu)?;
        add(&words.to_dtype(DType::F32)?, &self.positions.narrow(0, 0, tokens.len())?, identity)
    }
}

struct Layer {
    query: Linear,
    key: Linear,
    value: Linear,
    mix: Linear,
    mix_norm: LayerNorm,
    up: Linear,
    down: Linear,
    down_norm: LayerNorm,
    heads: usize,
}

impl Layer {
    fn load(config: &Config, weights: &VarBuilder) -> candle_core::Result<Self> {
        let (width, inner) = (config.hidden_size, config.intermediate_size);
        let linear = |from, to, name| candle_nn::linear(from, to, weights.pp(name));
        let norm = |name| candle_nn::layer_norm(width, config.layer_norm_eps, weights.pp(name));
        Ok(Self {
            query: linear(width, width, "attention.self.query")?,
            key: linear(width, width, "attention.self.key")?,
            value: linear(width, width, "attention.self.value")?,
            mix: linear(width, width, "attention.output.dense")?,
            mix_norm: norm("attention.output.LayerNorm")?,
            up: linear(width, inner, "intermediate.dense")?,
            down: linear(inner, width, "output.dense")?,
            down_norm: norm("output.LayerNorm")?,
            heads: config.num_attention_heads.max(1),
        })
    }

    /// `x` has the tokens of several texts in rows, and each attends to those of its own text.
    fn forward(&self, x: &Tensor, texts: &[Range<usize>]) -> candle_core::Result<Tensor> {
        let width = x.dim(1)?;
        let head = width / self.heads;
        let scale = (head as f32).sqrt().recip();
        let query = project(&self.query, x, |value| value * scale)?;
        let (key, value) = (project(&self.key, x, identity)?, project(&self.value, x, identity)?);
        let attend = |text: &Range<usize>| {
            let split = |all: &Tensor| {
                let own = all.narrow(0, text.start, text.len())?;
                own.reshape((text.len(), self.heads, head))?.transpose(0, 1)?.contiguous()
            };
            let scores = split(&query)?.matmul(&split(&key)?.t()?)?;
            let mixed = candle_nn::ops::softmax_last_dim(&scores)?.matmul(&split(&value)?)?;
            mixed.transpose(0, 1)?.reshape((text.len(), width))
        };
        let mixed = Tensor::cat(&texts.iter().map(attend).collect::<candle_core::Result<Vec<_>>>()?, 0)?;
        let x = self.mix_norm.forward(&add(&project(&self.mix, &mixed, identity)?, x, identity)?)?;
        let fed = project(&self.down, &project(&self.up, &x, gelu)?, identity)?;
        self.down_norm.forward(&add(&fed, &x, identity)?)
    }
}

pub(crate) fn project(linear: &Linear, x: &Tensor, finish: impl Fn(f32) -> f32) -> candle_core::Result<Tensor> {
    let product = Linear::new(linear.weight().clone(), None).forward(x)?;
    add(&product, linear.bias().context("a bias is missing")?, finish)
}

/// `finish(x + y)`, with `y` repeated as needed. candle's own sum makes its threads spin for each other, which
/// takes very long while a chat model has the cores.
fn add(x: &Tensor, y: &Tensor, finish: impl Fn(f32) -> f32) -> candle_core::Result<Tensor> {
    let (mut sums, y) = (x.flatten_all()?.to_vec1::<f32>()?, y.flatten_all()?.to_vec1::<f32>()?);
    for sums in sums.chunks_mut(y.len().max(1)) {
        sums.iter_mut().zip(&y).for_each(|(sum, y)| *sum = finish(*sum + y));
    }
    Tensor::from_vec(sums, x.shape(), &Device::Cpu)
}

/// With erf as in Abramowitz and Stegun's formula 7.1.28, good to 6 digits. It vectorizes, and candle's exact one
/// would take as long as all the products.
fn gelu(x: f32) -> f32 {
    const SERIES: [f32; 7] = [4.30638e-5, 2.765672e-4, 1.520143e-4, 9.270527e-3, 4.228201e-2, 7.052308e-2, 1.0];
    let z = x.abs() * std::f32::consts::FRAC_1_SQRT_2;
    let erf = 1.0 - SERIES.iter().fold(0.0, |sum, term| sum * z + term).recip().powi(16);
    0.5 * (x + x.abs() * erf)
}

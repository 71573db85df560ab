//! The forward pass of BERT and XLM-RoBERTa, which the embedders and the reranker share. Its products are in 8 bits.

use std::convert::identity;
use std::path::Path;

use serde::Deserialize;

use crate::dense::{Dense, Linear, Norm, Weights};
use crate::device::WithSimd;
use crate::model::{PAGE, Segment};
use crate::native::{self, Cache, Layout, Rows, Simd, floats};
use crate::{Device, Error, Result, checkpoint};

/// Tokens in one pass: enough for fast products, and few enough to stay in the processor's cache.
const BATCH_TOKENS: usize = 128;

pub(crate) struct Encoder {
    /// A multilingual vocabulary is four fifths of the weights, so its rows are read from the file as they are needed.
    pub weights: Weights,
    config: Config,
    layers: Box<dyn Layers>,
    pub width: usize,
}

#[derive(Deserialize)]
struct Config {
    model_type: String,
    hidden_size: usize,
    intermediate_size: usize,
    num_attention_heads: usize,
    num_hidden_layers: usize,
    layer_norm_eps: f32,
}

impl Encoder {
    /// Loads `config.json` and `model.safetensors` from a folder.
    pub fn load(folder: &Path) -> Result<Self> {
        let config: Config = checkpoint::read_json(&folder.join("config.json"))?;
        let weights = Weights::open(folder)?;
        let Config { hidden_size: width, intermediate_size, num_attention_heads: heads, .. } = config;
        let suits =
            width > 0 && width.is_multiple_of(heads) && native::suits(width / heads, [width, intermediate_size]);
        let load = |device: Device| device.with_kernels(Loading(&weights, &config));
        let layers = Device::ALL.into_iter().filter(|_| suits).find_map(load);
        let layers = layers.ok_or_else(|| Error::damaged("its widths don't fit together"))??;
        Ok(Self { weights, config, layers, width })
    }

    /// What `pool` makes of each text's last states, which have one row a token.
    pub fn encode<T>(&self, texts: &[Vec<u32>], pool: impl Fn(&[f32]) -> T) -> Result<Vec<T>> {
        let (mut pooled, mut rest) = (Vec::with_capacity(texts.len()), texts);
        while !rest.is_empty() {
            // Texts lie end to end, so there is no padding to compute or to mask.
            let (mut batch, mut inputs, mut pages) = (Vec::new(), Vec::new(), 0);
            while let Some(tokens) = rest.first().filter(|_| inputs.len() < BATCH_TOKENS * self.width) {
                let own = pages..pages + tokens.len().div_ceil(PAGE);
                (pages, rest) = (own.end, &rest[1..]);
                batch.push(Segment { tokens, start: 0, pages: own.collect(), outputs: tokens.len() });
                self.embed(tokens, &mut inputs)?;
            }
            let states = self.layers.forward(Rows::new(inputs, self.width), &batch, pages)?;
            let mut states = &states[..];
            for text in &batch {
                let own;
                (own, states) = states.split_at(text.tokens.len() * self.width);
                pooled.push(pool(own));
            }
        }
        Ok(pooled)
    }

    fn embed(&self, tokens: &[u32], inputs: &mut Vec<f32>) -> Result<()> {
        let (prefix, first) = self.config.family();
        let table = |name| self.weights.table(&format!("{prefix}embeddings.{name}_embeddings.weight"), self.width);
        let (words, positions, segments) = (table("word")?, table("position")?, table("token_type")?);
        for (position, &token) in (first..).zip(tokens) {
            let parts = words.row(token as usize)?.zip(positions.row(position)?).zip(segments.row(0)?);
            inputs.extend(parts.map(|((a, b), c)| a + b + c));
        }
        Ok(())
    }
}

impl Config {
    /// The start of the encoder's names, and its first position: RoBERTa counts from after its padding token.
    fn family(&self) -> (&'static str, usize) {
        if self.model_type == "xlm-roberta" { ("roberta.", 2) } else { ("", 0) }
    }
}

/// The layers, for whichever instruction set.
pub(crate) trait Layers: Send + Sync {
    /// `x` has the embeddings of several texts in rows, and each attends to those of its own text.
    fn forward(&self, x: Rows, batch: &[Segment], pages: usize) -> Result<Rows>;
}

struct Stack<S> {
    dense: Dense<S>,
    heads: usize,
    norm: Norm,
    layers: Vec<Layer<S>>,
}

struct Layer<S> {
    attention: [Linear<S>; 3],
    mix: Linear<S>,
    mix_norm: Norm,
    up: Linear<S>,
    down: Linear<S>,
    down_norm: Norm,
}

struct Loading<'a>(&'a Weights, &'a Config);

impl WithSimd for Loading<'_> {
    type Output = Result<Box<dyn Layers>>;

    fn with<S: Simd>(self, simd: S) -> Self::Output {
        let Self(weights, config) = self;
        let (width, inner, (prefix, _)) = (config.hidden_size, config.intermediate_size, config.family());
        let norm = |name: &str| weights.norm(&format!("{name}.LayerNorm"), width, config.layer_norm_eps);
        let mut dense = Dense::new(simd, weights)?;
        let layer = |index| {
            let name = |part| format!("{prefix}encoder.layer.{index}.{part}");
            let mut linear = |part, from, to| dense.linear(weights, &name(part), from, to);
            Ok(Layer {
                attention: [
                    linear("attention.self.query", width, width)?,
                    linear("attention.self.key", width, width)?,
                    linear("attention.self.value", width, width)?,
                ],
                mix: linear("attention.output.dense", width, width)?,
                mix_norm: norm(&name("attention.output"))?,
                up: linear("intermediate.dense", width, inner)?,
                down: linear("output.dense", inner, width)?,
                down_norm: norm(&name("output"))?,
            })
        };
        let layers = (0..config.num_hidden_layers).map(layer).collect::<Result<_>>()?;
        let norm = norm(&format!("{prefix}embeddings"))?;
        Ok(Box::new(Stack { dense, heads: config.num_attention_heads, norm, layers }))
    }
}

impl<S: Simd> Layers for Stack<S> {
    fn forward(&self, x: Rows, batch: &[Segment], pages: usize) -> Result<Rows> {
        let (dense, kv_heads) = (&self.dense, self.heads);
        let layout = Layout { layers: 1, kv_heads, head_width: x.width / kv_heads, is_causal: false };
        let (mut cache, mut x) = (Cache::new(layout, pages)?, dense.normed(x, None, &self.norm));
        for layer in &self.layers {
            let [queries, keys, values] = dense.project(&x, layer.attention.each_ref(), identity)?;
            cache.store(&dense.pool, 0, batch, &keys, &values);
            let attended = cache.attend(dense.simd, &dense.pool, 0, batch, &queries);
            let [mixed] = dense.project(&attended, [&layer.mix], identity)?;
            x = dense.normed(mixed, Some(&x), &layer.mix_norm);
            let [raised] = dense.project(&x, [&layer.up], floats::gelu)?;
            let [fed] = dense.project(&raised, [&layer.down], identity)?;
            x = dense.normed(fed, Some(&x), &layer.down_norm);
        }
        Ok(x)
    }
}

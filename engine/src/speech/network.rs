//! Whisper's two forward passes: over thirty seconds of sound, and over the words so far.

use std::convert::identity;

use serde::Deserialize;

use super::mel::FRAMES;
use crate::Result;
use crate::dense::{Dense, Linear, Norm, Weights};
use crate::device::WithSimd;
use crate::model::{PAGE, Segment};
use crate::native::{Cache, Layout, Rows, Simd, floats};

/// The encoder has one position for two frames.
const POSITIONS: usize = FRAMES / 2;
/// Positions in one product: enough for its speed, and few enough to stay in the processor's cache.
const BATCH: usize = 125;
/// Frames that a convolution sees.
const TAPS: usize = 3;
const EPSILON: f32 = 1e-5;

#[derive(Clone, Copy, Deserialize)]
pub(super) struct Config {
    #[serde(rename = "d_model")]
    pub width: usize,
    #[serde(rename = "encoder_ffn_dim")]
    pub inner_width: usize,
    #[serde(rename = "encoder_attention_heads")]
    pub heads: usize,
    #[serde(rename = "num_mel_bins")]
    pub bands: usize,
    #[serde(rename = "max_target_positions")]
    pub most_tokens: usize,
    pub vocab_size: usize,
    encoder_layers: usize,
    decoder_layers: usize,
}

/// The passes, for whichever instruction set.
pub(super) trait Network: Send + Sync {
    /// Takes in a spectrogram. `pause` comes between layers, and its failure ends the work.
    fn listen(&self, weights: &Weights, levels: &[f32], pause: &dyn Fn() -> Result<()>) -> Result<Memory>;

    /// Adds tokens to those so far, and gives the logits of the next.
    fn next(&self, weights: &Weights, memory: &mut Memory, tokens: &[u32]) -> Result<Vec<f32>>;
}

/// The keys and values of one window's sound, and of the tokens written about it.
pub(super) struct Memory {
    heard: Cache,
    written: Cache,
    /// How many of the written ones count.
    pub tokens: usize,
}

struct Whisper<S> {
    dense: Dense<S>,
    config: Config,
    convolutions: [Linear<S>; 2],
    encoder: Vec<(Attention<S>, Feed<S>)>,
    encoder_norm: Norm,
    /// Each attends to the tokens, and then to the sound.
    decoder: Vec<([Attention<S>; 2], Feed<S>)>,
    decoder_norm: Norm,
    logits: Linear<S>,
}

struct Attention<S> {
    norm: Norm,
    query: Linear<S>,
    key: Linear<S>,
    value: Linear<S>,
    mix: Linear<S>,
}

struct Feed<S> {
    norm: Norm,
    up: Linear<S>,
    down: Linear<S>,
}

pub(super) struct Loading<'a>(pub &'a Weights, pub Config);

impl WithSimd for Loading<'_> {
    type Output = Result<Box<dyn Network>>;

    fn with<S: Simd>(self, simd: S) -> Self::Output {
        let (Self(weights, config), mut dense) = (&self, Dense::new(simd, self.0)?);
        let (mut encoder, mut decoder) = (Vec::new(), Vec::new());
        for layer in (0..config.encoder_layers).map(|index| format!("model.encoder.layers.{index}")) {
            encoder.push((self.attention(&mut dense, &layer, "self_attn")?, self.feed(&mut dense, &layer)?));
        }
        for layer in (0..config.decoder_layers).map(|index| format!("model.decoder.layers.{index}")) {
            let own = self.attention(&mut dense, &layer, "self_attn")?;
            decoder.push(([own, self.attention(&mut dense, &layer, "encoder_attn")?], self.feed(&mut dense, &layer)?));
        }
        Ok(Box::new(Whisper {
            convolutions: [
                self.convolution(&mut dense, "model.encoder.conv1", config.bands)?,
                self.convolution(&mut dense, "model.encoder.conv2", config.width)?,
            ],
            encoder,
            encoder_norm: weights.norm("model.encoder.layer_norm", config.width, EPSILON)?,
            decoder,
            decoder_norm: weights.norm("model.decoder.layer_norm", config.width, EPSILON)?,
            logits: self.unbiased(&mut dense, "model.decoder.embed_tokens", config.vocab_size)?,
            config: *config,
            dense,
        }))
    }
}

impl Loading<'_> {
    fn attention<S: Simd>(&self, dense: &mut Dense<S>, layer: &str, name: &str) -> Result<Attention<S>> {
        let &Self(weights, Config { width, .. }) = self;
        let part = |part| format!("{layer}.{name}{part}");
        Ok(Attention {
            norm: weights.norm(&part("_layer_norm"), width, EPSILON)?,
            query: dense.linear(weights, &part(".q_proj"), width, width)?,
            key: self.unbiased(dense, &part(".k_proj"), width)?,
            value: dense.linear(weights, &part(".v_proj"), width, width)?,
            mix: dense.linear(weights, &part(".out_proj"), width, width)?,
        })
    }

    fn feed<S: Simd>(&self, dense: &mut Dense<S>, layer: &str) -> Result<Feed<S>> {
        let &Self(weights, Config { width, inner_width, .. }) = self;
        Ok(Feed {
            norm: weights.norm(&format!("{layer}.final_layer_norm"), width, EPSILON)?,
            up: dense.linear(weights, &format!("{layer}.fc1"), width, inner_width)?,
            down: dense.linear(weights, &format!("{layer}.fc2"), inner_width, width)?,
        })
    }

    fn unbiased<S: Simd>(&self, dense: &mut Dense<S>, name: &str, rows: usize) -> Result<Linear<S>> {
        dense.linear_of(self.0.bytes(&format!("{name}.weight"), Some(rows * self.1.width))?, vec![0.0; rows])
    }

    /// A convolution as a product with what [`neighbours`] gives.
    fn convolution<S: Simd>(&self, dense: &mut Dense<S>, name: &str, channels: usize) -> Result<Linear<S>> {
        let (kernels, mut rows) = (self.0.floats(&format!("{name}.weight"), self.1.width * channels * TAPS)?, vec![]);
        for kernel in kernels.chunks_exact(channels * TAPS) {
            let by_tap = (0..TAPS).flat_map(|tap| kernel[tap..].iter().step_by(TAPS));
            rows.extend(by_tap.chain(std::iter::repeat(&0.0)).take(span(channels)).flat_map(|w| w.to_le_bytes()));
        }
        dense.linear_of(&rows, self.0.floats(&format!("{name}.bias"), self.1.width)?)
    }
}

/// The width of three frames side by side, in the kernels' whole groups.
fn span(channels: usize) -> usize {
    (TAPS * channels).next_multiple_of(crate::native::GROUP)
}

/// For each of some frames, a row of the one before it, itself and the one after.
fn neighbours(frames: &[f32], channels: usize, centres: impl Iterator<Item = usize>) -> Rows {
    let mut rows = Vec::new();
    for centre in centres {
        let end = rows.len() + span(channels);
        rows.extend(std::iter::repeat_n(0.0, if centre == 0 { channels } else { 0 }));
        rows.extend(&frames[centre.saturating_sub(1) * channels..frames.len().min((centre + 2) * channels)]);
        rows.resize(end, 0.0);
    }
    Rows::new(rows, span(channels))
}

/// So many rows from `start` on, in a cache that holds one sequence.
fn segment(start: usize, count: usize) -> [Segment<'static>; 1] {
    let pages = (0..(start + count).div_ceil(PAGE)).collect();
    [Segment { tokens: &[0; BATCH][..count], start, pages, outputs: 0 }]
}

/// Rows that attend to all of the sound.
fn over_the_sound(count: usize) -> [Segment<'static>; 1] {
    segment(POSITIONS - count, count)
}

impl<S: Simd> Network for Whisper<S> {
    fn listen(&self, weights: &Weights, levels: &[f32], pause: &dyn Fn() -> Result<()>) -> Result<Memory> {
        let (dense, config) = (&self.dense, self.config);
        let (mut batches, mut own) = (self.embed_sound(weights, levels)?, self.cache(1, POSITIONS, false)?);
        for (attention, feed) in &self.encoder {
            pause()?;
            let mut queries = Vec::new();
            for (index, x) in batches.iter().enumerate() {
                queries.push(self.remember(x, attention, &mut own, 0, &segment(index * BATCH, BATCH))?);
            }
            for (x, queries) in batches.iter_mut().zip(queries) {
                self.attend(x, &queries, attention, &own, 0, &over_the_sound(BATCH))?;
                self.feed(x, feed)?;
            }
        }
        let mut heard = self.cache(config.decoder_layers, POSITIONS, false)?;
        for (index, x) in batches.into_iter().enumerate() {
            let x = dense.normed(x, None, &self.encoder_norm);
            for (layer, ([_, attention], _)) in self.decoder.iter().enumerate() {
                let [keys, values] = dense.project(&x, [&attention.key, &attention.value], identity)?;
                heard.store(&dense.pool, layer, &segment(index * BATCH, BATCH), &keys, &values);
            }
        }
        Ok(Memory { heard, written: self.cache(config.decoder_layers, config.most_tokens, true)?, tokens: 0 })
    }

    fn next(&self, weights: &Weights, memory: &mut Memory, tokens: &[u32]) -> Result<Vec<f32>> {
        let (dense, width, mut x) = (&self.dense, self.config.width, Vec::new());
        let words = weights.table("model.decoder.embed_tokens.weight", width)?;
        let positions = weights.table("model.decoder.embed_positions.weight", width)?;
        for (position, &token) in (memory.tokens..).zip(tokens) {
            x.extend(words.row(token as usize)?.zip(positions.row(position)?).map(|(a, b)| a + b));
        }
        let (mut x, new, sound) =
            (Rows::new(x, width), segment(memory.tokens, tokens.len()), over_the_sound(tokens.len()));
        for (layer, ([own, across], feed)) in self.decoder.iter().enumerate() {
            let queries = self.remember(&x, own, &mut memory.written, layer, &new)?;
            self.attend(&mut x, &queries, own, &memory.written, layer, &new)?;
            let [queries] = dense.project(&self.normed(&x, &across.norm), [&across.query], identity)?;
            self.attend(&mut x, &queries, across, &memory.heard, layer, &sound)?;
            self.feed(&mut x, feed)?;
        }
        memory.tokens += tokens.len();
        let last = dense.normed(Rows::new(x.row(x.count - 1).to_vec(), width), None, &self.decoder_norm);
        let [logits] = dense.project(&last, [&self.logits], identity)?;
        Ok(logits.to_vec())
    }
}

impl<S: Simd> Whisper<S> {
    fn cache(&self, layers: usize, tokens: usize, is_causal: bool) -> Result<Cache> {
        let Config { width, heads, .. } = self.config;
        Cache::new(Layout { layers, kv_heads: heads, head_width: width / heads, is_causal }, tokens.div_ceil(PAGE))
    }

    /// The encoder's input, in batches.
    fn embed_sound(&self, weights: &Weights, levels: &[f32]) -> Result<Vec<Rows>> {
        let (Config { width, bands, .. }, [first, second]) = (self.config, &self.convolutions);
        let mut frames = Vec::with_capacity(FRAMES * width);
        for start in (0..FRAMES).step_by(BATCH) {
            let [batch] =
                self.dense.project(&neighbours(levels, bands, start..start + BATCH), [first], floats::gelu)?;
            frames.extend_from_slice(&batch);
        }
        let positions = weights.table("model.encoder.embed_positions.weight", width)?;
        let batch = |start: usize| {
            let pairs = neighbours(&frames, width, (start..start + BATCH).map(|position| 2 * position));
            let [mut x] = self.dense.project(&pairs, [second], floats::gelu)?;
            for (position, row) in (start..).zip(x.chunks_exact_mut(width)) {
                row.iter_mut().zip(positions.row(position)?).for_each(|(value, place)| *value += place);
            }
            Ok(x)
        };
        (0..POSITIONS).step_by(BATCH).map(batch).collect()
    }

    /// Stores the keys and values of `x`, and gives its queries.
    fn remember(&self, x: &Rows, of: &Attention<S>, cache: &mut Cache, layer: usize, at: &[Segment]) -> Result<Rows> {
        let normed = self.normed(x, &of.norm);
        let [queries, keys, values] = self.dense.project(&normed, [&of.query, &of.key, &of.value], identity)?;
        cache.store(&self.dense.pool, layer, at, &keys, &values);
        Ok(queries)
    }

    fn attend(
        &self,
        x: &mut Rows,
        queries: &Rows,
        of: &Attention<S>,
        cache: &Cache,
        layer: usize,
        at: &[Segment],
    ) -> Result<()> {
        self.add(x, &cache.attend(self.dense.simd, &self.dense.pool, layer, at, queries), &of.mix)
    }

    fn feed(&self, x: &mut Rows, feed: &Feed<S>) -> Result<()> {
        let [raised] = self.dense.project(&self.normed(x, &feed.norm), [&feed.up], floats::gelu)?;
        self.add(x, &raised, &feed.down)
    }

    /// Adds the product of `input` and a layer to `x`.
    fn add(&self, x: &mut Rows, input: &Rows, layer: &Linear<S>) -> Result<()> {
        let [product] = self.dense.project(input, [layer], identity)?;
        x.iter_mut().zip(product.iter()).for_each(|(value, more)| *value += more);
        Ok(())
    }

    fn normed(&self, x: &Rows, norm: &Norm) -> Rows {
        let mut copy = Rows::scratch(x.count, x.width);
        copy.copy_from_slice(x);
        self.dense.normed(copy, None, norm)
    }
}

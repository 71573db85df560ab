//! The forward pass of BERT and XLM-RoBERTa, which the embedders and the reranker share. Its products are in 8 bits.

use std::convert::identity;
use std::path::Path;

use candle_core::DType;
use candle_core::safetensors::MmapedSafetensors;
use serde::Deserialize;

use crate::device::WithSimd;
use crate::model::{PAGE, Segment};
use crate::native::{self, Cache, Layout, Matrix, Rows, Simd, Tiles, floats};
use crate::pool::Pool;
use crate::{Device, Error, Options, Result, checkpoint};

/// Tokens in one pass: enough for fast products, and few enough to stay in the processor's cache.
const BATCH_TOKENS: usize = 128;

pub(crate) struct Encoder {
    /// A multilingual vocabulary is four fifths of the weights, so its rows are read from the file as they are needed.
    pub weights: Weights,
    layers: Box<dyn Layers>,
    pub width: usize,
}

/// A checkpoint's tensors, in full precision.
pub(crate) struct Weights {
    file: MmapedSafetensors,
    config: Config,
}

#[derive(Clone, Deserialize)]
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
        let (width, weights) = (config.hidden_size, Weights { file: checkpoint::weights(folder)?, config });
        let Config { intermediate_size, num_attention_heads: heads, .. } = weights.config;
        let suits =
            width > 0 && width.is_multiple_of(heads) && native::suits(width / heads, [width, intermediate_size]);
        let layers = Device::ALL.into_iter().filter(|_| suits).find_map(|device| device.with_kernels(&weights));
        let layers = layers.ok_or_else(|| Error::damaged("its widths don't fit together"))??;
        Ok(Self { weights, layers, width })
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
                self.weights.embed(tokens, &mut inputs)?;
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
}

impl Weights {
    /// The floats of a tensor that has so many.
    pub fn floats(&self, name: &str, count: usize) -> Result<Vec<f32>> {
        Ok(floats_in(self.bytes(name, Some(count))?).collect())
    }

    fn bytes(&self, name: &str, count: Option<usize>) -> Result<&[u8]> {
        let tensor = self.file.get(name).map_err(Error::damaged)?;
        let fits = count.is_none_or(|count| tensor.data().len() == count * size_of::<f32>());
        match DType::try_from(tensor.dtype()) {
            Ok(DType::F32) if fits => Ok(tensor.data()),
            _ => Err(Error::Damaged(format!("the tensor {name} has the wrong shape"))),
        }
    }

    /// The start of the encoder's names, and its first position: RoBERTa counts from after its padding token.
    fn family(&self) -> (&'static str, usize) {
        if self.config.model_type == "xlm-roberta" { ("roberta.", 2) } else { ("", 0) }
    }

    fn embed(&self, tokens: &[u32], inputs: &mut Vec<f32>) -> Result<()> {
        let ((prefix, first), row_bytes) = (self.family(), self.config.hidden_size * size_of::<f32>());
        let table = |name| self.bytes(&format!("{prefix}embeddings.{name}_embeddings.weight"), None);
        let (words, positions, segments) = (table("word")?, table("position")?, table("token_type")?);
        for (position, &token) in (first..).zip(tokens) {
            let rows = [(words, token as usize), (positions, position), (segments, 0)];
            let [Some(a), Some(b), Some(c)] = rows.map(|(table, row)| table.chunks_exact(row_bytes).nth(row)) else {
                return Err(Error::damaged("a token has no embedding"));
            };
            inputs.extend(floats_in(a).zip(floats_in(b)).zip(floats_in(c)).map(|((a, b), c)| a + b + c));
        }
        Ok(())
    }

    fn norm(&self, name: &str) -> Result<Norm> {
        let part = |part| self.floats(&format!("{name}.LayerNorm.{part}"), self.config.hidden_size);
        Ok(Norm { weight: part("weight")?, bias: part("bias")? })
    }
}

fn floats_in(bytes: &[u8]) -> impl Iterator<Item = f32> {
    bytes.as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes))
}

/// The layers, for whichever instruction set.
pub(crate) trait Layers: Send + Sync {
    /// `x` has the embeddings of several texts in rows, and each attends to those of its own text.
    fn forward(&self, x: Rows, batch: &[Segment], pages: usize) -> Result<Rows>;
}

struct Stack<S> {
    simd: S,
    pool: Pool,
    tiles: Tiles,
    config: Config,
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

struct Linear<S> {
    matrix: Matrix<S>,
    bias: Vec<f32>,
}

struct Norm {
    weight: Vec<f32>,
    bias: Vec<f32>,
}

impl WithSimd for &Weights {
    type Output = Result<Box<dyn Layers>>;

    fn with<S: Simd>(self, simd: S) -> Self::Output {
        let (config, (prefix, _)) = (self.config.clone(), self.family());
        let (width, inner) = (config.hidden_size, config.intermediate_size);
        let all_bytes = self.file.tensors().iter().map(|(_, tensor)| tensor.data().len()).sum();
        let (pool, mut tiles) = (Pool::new(Options::default().threads)?, Tiles::new(all_bytes)?);
        let layer = |index| {
            let name = |part| format!("{prefix}encoder.layer.{index}.{part}");
            let mut linear = |part, from: usize, to: usize| -> Result<_> {
                let floats = self.bytes(&format!("{}.weight", name(part)), Some(from * to))?;
                let bias = self.floats(&format!("{}.bias", name(part)), to)?;
                Ok(Linear { matrix: tiles.load_floats(simd, floats, to, &pool)?, bias })
            };
            Ok(Layer {
                attention: [
                    linear("attention.self.query", width, width)?,
                    linear("attention.self.key", width, width)?,
                    linear("attention.self.value", width, width)?,
                ],
                mix: linear("attention.output.dense", width, width)?,
                mix_norm: self.norm(&name("attention.output"))?,
                up: linear("intermediate.dense", width, inner)?,
                down: linear("output.dense", inner, width)?,
                down_norm: self.norm(&name("output"))?,
            })
        };
        let layers = (0..config.num_hidden_layers).map(layer).collect::<Result<_>>()?;
        Ok(Box::new(Stack { simd, pool, tiles, config, norm: self.norm(&format!("{prefix}embeddings"))?, layers }))
    }
}

impl<S: Simd> Layers for Stack<S> {
    fn forward(&self, x: Rows, batch: &[Segment], pages: usize) -> Result<Rows> {
        let kv_heads = self.config.num_attention_heads;
        let layout = Layout { layers: 1, kv_heads, head_width: x.width / kv_heads, is_causal: false };
        let (mut cache, mut x) = (Cache::new(layout, pages)?, self.normed(x, None, &self.norm));
        for layer in &self.layers {
            let [queries, keys, values] = self.project(&x, layer.attention.each_ref(), identity)?;
            cache.store(&self.pool, 0, batch, &keys, &values);
            let attended = cache.attend(self.simd, &self.pool, 0, batch, &queries);
            let [mixed] = self.project(&attended, [&layer.mix], identity)?;
            x = self.normed(mixed, Some(&x), &layer.mix_norm);
            let [raised] = self.project(&x, [&layer.up], floats::gelu)?;
            let [fed] = self.project(&raised, [&layer.down], identity)?;
            x = self.normed(fed, Some(&x), &layer.down_norm);
        }
        Ok(x)
    }
}

impl<S: Simd> Stack<S> {
    /// `finish(x × weights + bias)` for each of some layers.
    fn project<const N: usize>(
        &self,
        x: &Rows,
        linears: [&Linear<S>; N],
        finish: impl Fn(f32) -> f32 + Sync,
    ) -> Result<[Rows; N]> {
        let matrices = linears.map(|linear| &linear.matrix);
        let mut products = native::project(self.simd, &self.pool, &self.tiles, x, matrices, None)?;
        for (product, Linear { bias, .. }) in products.iter_mut().zip(linears) {
            self.pool.chunks(product, bias.len(), |_, row| {
                self.simd.enter(
                    #[inline(always)]
                    || row.iter_mut().zip(bias).for_each(|(value, bias)| *value = finish(*value + bias)),
                );
            });
        }
        Ok(products)
    }

    fn normed(&self, mut x: Rows, residual: Option<&Rows>, Norm { weight, bias }: &Norm) -> Rows {
        self.pool.chunks(&mut x, weight.len(), |index, row| {
            if let Some(residual) = residual {
                row.iter_mut().zip(residual.row(index)).for_each(|(value, earlier)| *value += earlier);
            }
            floats::standardize(row, self.config.layer_norm_eps);
            row.iter_mut().zip(weight).zip(bias).for_each(|((value, weight), bias)| *value = *value * weight + bias);
        });
        x
    }
}

//! The one forward pass, for every family and every device.

mod backend;
mod config;

pub(crate) use backend::{Angles, Backend, PAGE, Segment};
pub(crate) use config::{Config, Pairing, UNROTATED_EVERY};

use crate::gguf::{Gguf, Stored};
use crate::{Cancel, Error, Result};

/// A loaded model, on whichever device.
pub(crate) trait Model: Send {
    /// Adds the batch's tokens to the cache, and returns the logits that it asks for, in order.
    ///
    /// With `wanted`, which is in order, only those tokens' logits need be right.
    ///
    /// Between layers it gives up with [`Error::Cancelled`] if `abandon` says so. That leaves earlier tokens intact.
    fn forward(
        &mut self,
        batch: &[Segment],
        wanted: Option<&[u32]>,
        abandon: &dyn Fn() -> bool,
    ) -> Result<Vec<Vec<f32>>>;

    fn copy_page(&mut self, from: usize, to: usize) -> Result<()>;

    /// See [`Backend::export_page`].
    fn export_page(&self, page: usize, tokens: usize) -> Result<Vec<u8>>;

    fn import_page(&mut self, page: usize, bytes: &[u8]) -> Result<()>;
}

pub(crate) struct Transformer<B: Backend> {
    backend: B,
    config: Config,
    /// Left in the file: a pass needs only one row a token, and the table is the largest tensor.
    embeddings: Stored,
    frequencies: Vec<f32>,
    layers: Vec<Layer<B>>,
    output_norm: B::Rows,
    output: B::Matrix,
}

struct Layer<B: Backend> {
    attention_norm: B::Rows,
    query: Projection<B>,
    key: Projection<B>,
    value: Projection<B>,
    mix: B::Matrix,
    feed_norm: B::Rows,
    gate: B::Matrix,
    up: B::Matrix,
    down: B::Matrix,
}

/// Qwen2 adds a bias to queries, keys and values. Qwen3 normalizes each head of its queries and keys.
struct Projection<B: Backend> {
    matrix: B::Matrix,
    bias: Option<B::Rows>,
    head_norm: Option<B::Rows>,
}

impl<B: Backend> Transformer<B> {
    pub fn load(backend: B, file: &Gguf, config: &Config, cancel: &Cancel) -> Result<Self> {
        let mut loader = Loader { backend, file, cancel };
        let output = if file.tensors().contains_key("output.weight") { "output.weight" } else { "token_embd.weight" };
        Ok(Self {
            config: config.clone(),
            embeddings: file.tensor("token_embd.weight")?.clone(),
            frequencies: frequencies(file, config)?,
            layers: (0..config.layers).map(|index| loader.layer(index)).collect::<Result<_>>()?,
            output_norm: loader.vector("output_norm.weight")?,
            output: loader.matrix(output)?,
            backend: loader.backend,
        })
    }

    fn embed(&self, batch: &[Segment]) -> Result<B::Rows> {
        let mut values = Vec::new();
        for &token in batch.iter().flat_map(|segment| segment.tokens) {
            values.extend(self.embeddings.row(token as usize)?);
        }
        self.backend.scale(self.backend.rows(values, self.embeddings.columns)?, self.config.scales.embedding)
    }

    fn angles(&self, batch: &[Segment]) -> Result<Angles<B::Rows>> {
        let (sin, cos) = batch
            .iter()
            .flat_map(|segment| segment.start..segment.end())
            .flat_map(|position| self.frequencies.iter().map(move |frequency| (position as f32 * frequency).sin_cos()))
            .unzip();
        let width = self.frequencies.len();
        Ok(Angles { cos: self.backend.rows(cos, width)?, sin: self.backend.rows(sin, width)? })
    }
}

impl<B: Backend> Model for Transformer<B> {
    fn forward(
        &mut self,
        batch: &[Segment],
        wanted: Option<&[u32]>,
        abandon: &dyn Fn() -> bool,
    ) -> Result<Vec<Vec<f32>>> {
        self.backend.begin(batch)?;
        let (angles, outputs) = (self.angles(batch)?, output_rows(batch));
        let mut x = self.embed(batch)?;
        let (backend, scales) = (&mut self.backend, self.config.scales);
        for (index, layer) in self.layers.iter().enumerate() {
            if abandon() {
                return Err(Error::Cancelled);
            }
            let normed = backend.norm(&x, &layer.attention_norm)?;
            let [q, k, v] = backend.project(&normed, [&layer.query.matrix, &layer.key.matrix, &layer.value.matrix])?;
            let mut q = backend.scale(layer.query.finish(backend, q)?, scales.query)?;
            let mut k = layer.key.finish(backend, k)?;
            if self.config.rotates(index) {
                (q, k) = (backend.rotate(q, &angles)?, backend.rotate(k, &angles)?);
            }
            let v = layer.value.finish(backend, v)?;
            let mut attended = backend.attend(index, batch, [&q, &k, &v])?;
            if index + 1 == self.layers.len() {
                // The cache is now complete, so the rest matters only to tokens that need logits.
                if outputs.is_empty() {
                    return Ok(Vec::new());
                }
                (x, attended) = (backend.select(&x, &outputs)?, backend.select(&attended, &outputs)?);
            }
            let [mixed] = backend.project(&attended, [&layer.mix])?;
            x = backend.add(x, &backend.scale(mixed, scales.residual)?)?;
            let [gate, up] = backend.project(&backend.norm(&x, &layer.feed_norm)?, [&layer.gate, &layer.up])?;
            let [fed] = backend.project(&backend.gate(gate, &up)?, [&layer.down])?;
            x = backend.add(x, &backend.scale(fed, scales.residual)?)?;
        }
        let x = backend.norm(&x, &self.output_norm)?;
        let [logits] = match wanted {
            Some(tokens) => backend.project_some(&x, &self.output, tokens)?,
            None => backend.project(&x, [&self.output])?,
        };
        backend.values(&backend.scale(logits, scales.logits)?)
    }

    fn copy_page(&mut self, from: usize, to: usize) -> Result<()> {
        self.backend.copy_page(from, to)
    }

    fn export_page(&self, page: usize, tokens: usize) -> Result<Vec<u8>> {
        self.backend.export_page(page, tokens)
    }

    fn import_page(&mut self, page: usize, bytes: &[u8]) -> Result<()> {
        self.backend.import_page(page, bytes)
    }
}

impl<B: Backend> Projection<B> {
    fn finish(&self, backend: &B, mut x: B::Rows) -> Result<B::Rows> {
        if let Some(bias) = &self.bias {
            x = backend.add(x, bias)?;
        }
        match &self.head_norm {
            Some(weight) => backend.norm(&x, weight),
            None => Ok(x),
        }
    }
}

struct Loader<'a, B> {
    backend: B,
    file: &'a Gguf,
    cancel: &'a Cancel,
}

impl<B: Backend> Loader<'_, B> {
    fn layer(&mut self, index: usize) -> Result<Layer<B>> {
        Ok(Layer {
            attention_norm: self.vector(&format!("blk.{index}.attn_norm.weight"))?,
            query: self.projection(&format!("blk.{index}.attn_q"))?,
            key: self.projection(&format!("blk.{index}.attn_k"))?,
            value: self.projection(&format!("blk.{index}.attn_v"))?,
            mix: self.matrix(&format!("blk.{index}.attn_output.weight"))?,
            feed_norm: self.vector(&format!("blk.{index}.ffn_norm.weight"))?,
            gate: self.matrix(&format!("blk.{index}.ffn_gate.weight"))?,
            up: self.matrix(&format!("blk.{index}.ffn_up.weight"))?,
            down: self.matrix(&format!("blk.{index}.ffn_down.weight"))?,
        })
    }

    fn projection(&mut self, name: &str) -> Result<Projection<B>> {
        let matrix = self.matrix(&format!("{name}.weight"))?;
        let optional = |name: String| self.file.tensors().contains_key(&name).then(|| self.vector(&name)).transpose();
        Ok(Projection {
            matrix,
            bias: optional(format!("{name}.bias"))?,
            head_norm: optional(format!("{name}_norm.weight"))?,
        })
    }

    fn matrix(&mut self, name: &str) -> Result<B::Matrix> {
        self.cancel.check()?;
        self.backend.matrix(self.file.tensor(name)?)
    }

    fn vector(&self, name: &str) -> Result<B::Rows> {
        let stored = self.file.tensor(name)?;
        self.backend.rows(stored.row(0)?, stored.columns)
    }
}

/// How fast each pair of a head's values turns. Llama 3 slows some of them down by factors in the file.
fn frequencies(file: &Gguf, config: &Config) -> Result<Vec<f32>> {
    let pairs = config.head_width / 2;
    let factors =
        file.tensors().get("rope_freqs.weight").map_or_else(|| Ok(vec![1.0; pairs]), |stored| stored.row(0))?;
    let frequency = |(pair, factor)| config.rope_base.powf(-(pair as f32) / pairs as f32) / factor;
    Ok(factors.into_iter().enumerate().map(frequency).collect())
}

fn output_rows(batch: &[Segment]) -> Vec<u32> {
    let mut end = 0;
    let rows = batch.iter().flat_map(|segment| {
        end += segment.tokens.len() as u32;
        end - segment.outputs as u32..end
    });
    rows.collect()
}

//! The forward pass's operations in candle tensors: for Metal, and for processors that have no kernels here.

use candle_core::quantized::QMatMul;
use candle_core::{D, DType, Device, Module, Tensor};
use candle_nn::{ops, rotary_emb};

use crate::gguf::Stored;
use crate::model::{Angles, Backend, Config, PAGE, Pairing, Segment};
use crate::{Error, Result};

/// The cache grows by this many tokens at a time.
const GROWTH: usize = 32 * PAGE;

pub(crate) struct Portable {
    device: Device,
    config: Config,
    /// For each layer, one row a slot: a token's keys and then its values, in half precision.
    cache: Vec<Tensor>,
}

impl Portable {
    pub fn new(device: Device, config: &Config) -> Result<Self> {
        let layer = |_| Tensor::zeros((PAGE, 2 * config.kv_width()), DType::F16, &device);
        let cache = (0..config.layers).map(layer).collect::<candle_core::Result<_>>()?;
        Ok(Self { device, config: config.clone(), cache })
    }

    fn store(&mut self, layer: usize, slot: usize, rows: &Tensor) -> Result<()> {
        let cache = &mut self.cache[layer];
        let (slots, needed) = (cache.dim(0)?, slot + rows.dim(0)?);
        if needed > slots {
            *cache = cache.pad_with_zeros(0, 0, needed.next_multiple_of(GROWTH) - slots)?;
        }
        Ok(cache.slice_set(rows, 0, slot)?)
    }

    fn gather(&self, layer: usize, slots: impl Iterator<Item = usize>) -> Result<Tensor> {
        let slots = Tensor::from_iter(slots.map(|slot| slot as u32), &self.device)?;
        Ok(self.cache[layer].index_select(&slots, 0)?)
    }

    fn attend_segment(&self, layer: usize, segment: &Segment, queries: &Tensor) -> Result<Tensor> {
        let Config { heads, kv_heads, head_width, .. } = self.config;
        let (new, all) = (segment.tokens.len(), segment.end());
        let past = self.gather(layer, (0..all).map(|position| slot(segment, position)))?.to_dtype(DType::F32)?;
        let past = past.reshape((all, 2 * kv_heads, head_width))?.transpose(0, 1)?.contiguous()?;
        let (keys, values) = (past.narrow(0, 0, kv_heads)?, past.narrow(0, kv_heads, kv_heads)?);
        // The heads that share keys become more rows of one product, so the keys needn't be repeated.
        let queries = queries.reshape((new, heads, head_width))?.transpose(0, 1)?.contiguous()?;
        let queries = queries.reshape((kv_heads, (), head_width))?;
        let mut scores = (queries.matmul(&keys.t()?)? / (head_width as f64).sqrt())?.reshape((heads, new, all))?;
        if new > 1 {
            let hide = |own| (0..all).map(move |other| if other > own { f32::NEG_INFINITY } else { 0.0 });
            let mask = Tensor::from_iter((segment.start..all).flat_map(hide), &self.device)?;
            scores = scores.broadcast_add(&mask.reshape((new, all))?)?;
        }
        let mixed = ops::softmax_last_dim(&scores)?.reshape((kv_heads, (), all))?.matmul(&values)?;
        Ok(mixed.reshape((heads, new, head_width))?.transpose(0, 1)?.contiguous()?.reshape((new, ()))?)
    }
}

fn slot(segment: &Segment, position: usize) -> usize {
    segment.pages[position / PAGE] * PAGE + position % PAGE
}

impl Backend for Portable {
    type Matrix = QMatMul;
    type Rows = Tensor;

    fn matrix(&mut self, stored: &Stored) -> Result<QMatMul> {
        Ok(QMatMul::from_qtensor(stored.quantized(0..stored.rows, &self.device)?)?)
    }

    fn rows(&self, values: Vec<f32>, width: usize) -> Result<Tensor> {
        let shape = (values.len() / width, width);
        Ok(Tensor::from_vec(values, shape, &self.device)?)
    }

    fn values(&self, x: &Tensor) -> Result<Vec<Vec<f32>>> {
        Ok(x.to_vec2()?)
    }

    fn select(&self, x: &Tensor, rows: &[u32]) -> Result<Tensor> {
        Ok(x.index_select(&Tensor::new(rows, &self.device)?, 0)?)
    }

    fn project<const N: usize>(&self, x: &Tensor, matrices: [&QMatMul; N]) -> Result<[Tensor; N]> {
        let products = matrices.iter().map(|matrix| matrix.forward(x)).collect::<candle_core::Result<Vec<_>>>()?;
        products.try_into().map_err(|_| Error::compute("a product is missing"))
    }

    fn norm(&self, x: &Tensor, weight: &Tensor) -> Result<Tensor> {
        let stretches = x.reshape(((), weight.elem_count()))?;
        Ok(ops::rms_norm(&stretches, &weight.flatten_all()?, self.config.norm_epsilon)?.reshape(x.shape())?)
    }

    fn add(&self, x: Tensor, y: &Tensor) -> Result<Tensor> {
        Ok(x.broadcast_add(y)?)
    }

    fn scale(&self, x: Tensor, factor: f32) -> Result<Tensor> {
        Ok(if factor == 1.0 { x } else { (x * f64::from(factor))? })
    }

    fn gate(&self, gate: Tensor, up: &Tensor) -> Result<Tensor> {
        Ok((gate.silu()? * up)?)
    }

    fn rotate(&self, x: Tensor, angles: &Angles<Tensor>) -> Result<Tensor> {
        let heads = x.reshape((1, x.dim(0)?, (), self.config.head_width))?.transpose(1, 2)?.contiguous()?;
        let rotated = match self.config.pairing {
            Pairing::Neighbours => rotary_emb::rope_i(&heads, &angles.cos, &angles.sin)?,
            Pairing::Halves => rotary_emb::rope(&heads, &angles.cos, &angles.sin)?,
        };
        Ok(rotated.transpose(1, 2)?.contiguous()?.reshape(x.shape())?)
    }

    fn attend(&mut self, layer: usize, batch: &[Segment], [q, k, v]: [&Tensor; 3]) -> Result<Tensor> {
        let entries = Tensor::cat(&[k, v], D::Minus1)?.to_dtype(DType::F16)?.contiguous()?;
        let mut attended = Vec::with_capacity(batch.len());
        let mut row = 0;
        for segment in batch {
            let queries = q.narrow(0, row, segment.tokens.len())?;
            let mut position = segment.start;
            while position < segment.end() {
                let count = (PAGE - position % PAGE).min(segment.end() - position);
                self.store(layer, slot(segment, position), &entries.narrow(0, row, count)?)?;
                (position, row) = (position + count, row + count);
            }
            attended.push(self.attend_segment(layer, segment, &queries)?);
        }
        Ok(Tensor::cat(&attended, 0)?)
    }

    fn copy_page(&mut self, from: usize, to: usize) -> Result<()> {
        for layer in 0..self.cache.len() {
            let page = self.gather(layer, from * PAGE..(from + 1) * PAGE)?;
            self.store(layer, to * PAGE, &page)?;
        }
        Ok(())
    }

    fn export_page(&self, page: usize, tokens: usize) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        for layer in 0..self.cache.len() {
            let rows = self.gather(layer, page * PAGE..page * PAGE + tokens)?.pad_with_zeros(0, 0, PAGE - tokens)?;
            bytes.extend_from_slice(bytemuck::cast_slice(&rows.flatten_all()?.to_vec1::<half::f16>()?));
        }
        Ok(bytes)
    }

    fn import_page(&mut self, page: usize, bytes: &[u8]) -> Result<()> {
        let shape = [PAGE, 2 * self.config.kv_width()];
        for (layer, bytes) in bytes.chunks_exact(bytes.len() / self.cache.len()).enumerate() {
            self.store(layer, page * PAGE, &Tensor::from_raw_buffer(bytes, DType::F16, &shape, &self.device)?)?;
        }
        Ok(())
    }
}

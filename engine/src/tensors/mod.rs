//! The forward pass's operations in candle tensors. They are for Metal, and tested on the processor.

mod cache;

use cache::{Layer, View};
use candle_core::quantized::QMatMul;
use candle_core::{Device, Module, Tensor};
use candle_nn::{ops, rotary_emb};

use crate::gguf::Stored;
use crate::model::{Angles, Backend, Config, Pairing, Segment};
use crate::{Error, Result};

pub(crate) struct Tensors {
    device: Device,
    config: Config,
    cache: Vec<Layer>,
    /// Of the pass that is under way.
    view: Option<View>,
}

/// Does some work, and then frees what Metal made for it. A thread of our own has no pool that would.
pub(crate) fn released<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(all(target_os = "macos", target_arch = "aarch64"))]
    let work = || objc2::rc::autoreleasepool(|_| work());
    work()
}

impl Tensors {
    pub fn new(device: Device, config: &Config) -> Result<Self> {
        let cache = (0..config.layers).map(|_| Layer::new(config, &device)).collect::<Result<_>>()?;
        Ok(Self { device, config: config.clone(), cache, view: None })
    }
}

impl Backend for Tensors {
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

    fn begin(&mut self, batch: &[Segment]) -> Result<()> {
        // Metal frees a pass's buffers only when it is waited for, and the passes of a long prompt read nothing back.
        self.device.synchronize()?;
        self.view = Some(View::new(batch, &self.device)?);
        Ok(())
    }

    fn attend(&mut self, layer: usize, _: &[Segment], qkv: [&Tensor; 3]) -> Result<Tensor> {
        self.cache[layer].attend(self.view.as_ref().ok_or_else(|| Error::compute("no pass has begun"))?, qkv)
    }

    fn copy_page(&mut self, from: usize, to: usize) -> Result<()> {
        self.cache.iter_mut().try_for_each(|layer| layer.copy_page(from, to))
    }

    fn export_page(&self, page: usize, tokens: usize) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.cache.iter().try_for_each(|layer| layer.export_page(page, tokens, &mut bytes))?;
        Ok(bytes)
    }

    fn import_page(&mut self, page: usize, bytes: &[u8]) -> Result<()> {
        let parts = bytes.chunks_exact(bytes.len() / self.cache.len());
        self.cache.iter_mut().zip(parts).try_for_each(|(layer, bytes)| layer.import_page(page, bytes))
    }
}

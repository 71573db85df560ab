//! The layers that published checkpoints are made of, with their products in 8 bits.

use std::path::Path;

use candle_core::DType;
use candle_core::safetensors::MmapedSafetensors;

use crate::native::{self, Matrix, Rows, Simd, Tiles, floats};
use crate::pool::Pool;
use crate::{Error, Options, Result, checkpoint};

/// A checkpoint's tensors, in full precision.
pub(crate) struct Weights(MmapedSafetensors);

impl Weights {
    pub fn open(folder: &Path) -> Result<Self> {
        checkpoint::weights(folder).map(Self)
    }

    /// The floats of a tensor that has so many.
    pub fn floats(&self, name: &str, count: usize) -> Result<Vec<f32>> {
        Ok(floats_in(self.bytes(name, Some(count))?).collect())
    }

    pub fn bytes(&self, name: &str, count: Option<usize>) -> Result<&[u8]> {
        let tensor = self.0.get(name).map_err(Error::damaged)?;
        let fits = count.is_none_or(|count| tensor.data().len() == count * size_of::<f32>());
        match DType::try_from(tensor.dtype()) {
            Ok(DType::F32) if fits => Ok(tensor.data()),
            _ => Err(Error::Damaged(format!("the tensor {name} has the wrong shape"))),
        }
    }

    /// A table of embeddings, whose rows are read from the file as they are needed.
    pub fn table(&self, name: &str, width: usize) -> Result<Table<'_>> {
        Ok(Table { bytes: self.bytes(name, None)?, width })
    }

    pub fn norm(&self, name: &str, width: usize, epsilon: f32) -> Result<Norm> {
        let part = |part| self.floats(&format!("{name}.{part}"), width);
        Ok(Norm { weight: part("weight")?, bias: part("bias")?, epsilon })
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Table<'a> {
    bytes: &'a [u8],
    width: usize,
}

impl Table<'_> {
    pub fn row(self, index: usize) -> Result<impl Iterator<Item = f32>> {
        let row = self.bytes.chunks_exact(self.width * size_of::<f32>()).nth(index);
        row.map(floats_in).ok_or_else(|| Error::damaged("a token has no embedding"))
    }
}

fn floats_in(bytes: &[u8]) -> impl Iterator<Item = f32> {
    bytes.as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes))
}

pub(crate) struct Linear<S> {
    matrix: Matrix<S>,
    bias: Vec<f32>,
}

pub(crate) struct Norm {
    weight: Vec<f32>,
    bias: Vec<f32>,
    epsilon: f32,
}

/// Holds the matrices of one checkpoint, and the threads that multiply by them.
pub(crate) struct Dense<S> {
    pub simd: S,
    pub pool: Pool,
    tiles: Tiles,
}

impl<S: Simd> Dense<S> {
    pub fn new(simd: S, weights: &Weights) -> Result<Self> {
        let all_bytes = weights.0.tensors().iter().map(|(_, tensor)| tensor.data().len()).sum();
        Ok(Self { simd, pool: Pool::new(Options::default().threads)?, tiles: Tiles::new(all_bytes)? })
    }

    /// The layer `name`, which has a bias.
    pub fn linear(&mut self, weights: &Weights, name: &str, from: usize, to: usize) -> Result<Linear<S>> {
        let floats = weights.bytes(&format!("{name}.weight"), Some(from * to))?;
        self.linear_of(floats, weights.floats(&format!("{name}.bias"), to)?)
    }

    /// A layer from its little-endian floats, with a row for each bias.
    pub fn linear_of(&mut self, floats: &[u8], bias: Vec<f32>) -> Result<Linear<S>> {
        Ok(Linear { matrix: self.tiles.load_floats(self.simd, floats, bias.len(), &self.pool)?, bias })
    }

    /// `finish(x × weights + bias)` for each of some layers.
    pub fn project<const N: usize>(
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

    /// Normalizes `x`, or its sum with `residual`.
    pub fn normed(&self, mut x: Rows, residual: Option<&Rows>, Norm { weight, bias, epsilon }: &Norm) -> Rows {
        self.pool.chunks(&mut x, weight.len(), |index, row| {
            if let Some(residual) = residual {
                row.iter_mut().zip(residual.row(index)).for_each(|(value, earlier)| *value += earlier);
            }
            floats::standardize(row, *epsilon);
            row.iter_mut().zip(weight).zip(bias).for_each(|((value, weight), bias)| *value = *value * weight + bias);
        });
        x
    }
}

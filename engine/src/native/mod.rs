//! The forward pass's operations on a processor, with kernels of our own.

mod cache;
mod kernels;
mod matrix;
mod memory;

pub(crate) use cache::{Cache, Layout};
#[cfg(target_arch = "aarch64")]
pub(crate) use kernels::Neon;
#[cfg(target_arch = "x86_64")]
pub(crate) use kernels::{Avx2, Avx512};
pub(crate) use kernels::{GROUP, Plain, Simd, floats};
pub(crate) use matrix::{Matrix, Tiles, project};
pub(crate) use memory::Rows;

use crate::Result;
use crate::gguf::{Gguf, Stored};
use crate::model::{Angles, Backend, Config, Pairing, Segment};
use crate::pool::Pool;

pub(crate) struct Native<S> {
    simd: S,
    pool: Pool,
    tiles: Tiles,
    cache: Cache,
    config: Config,
}

/// Whether the kernels can take a model whose heads and layers are so wide.
pub(crate) fn suits(head_width: usize, widths: [usize; 2]) -> bool {
    head_width.is_multiple_of(kernels::attention::STRIP) && widths.iter().all(|width| width.is_multiple_of(GROUP))
}

impl<S: Simd> Native<S> {
    /// The model's widths must [suit](suits) the kernels.
    pub fn new(simd: S, file: &Gguf, config: &Config, threads: usize, pages: usize) -> Result<Self> {
        let Config { layers, kv_heads, head_width, .. } = *config;
        let cache = Cache::new(Layout { layers, kv_heads, head_width, is_causal: true }, pages)?;
        Ok(Self { simd, pool: Pool::new(threads)?, tiles: Tiles::for_file(file)?, cache, config: config.clone() })
    }
}

impl<S: Simd> Backend for Native<S> {
    type Matrix = Matrix<S>;
    type Rows = Rows;

    fn matrix(&mut self, stored: &Stored) -> Result<Matrix<S>> {
        self.tiles.load(stored, &self.pool)
    }

    fn rows(&self, values: Vec<f32>, width: usize) -> Result<Rows> {
        Ok(Rows::new(values, width))
    }

    fn values(&self, x: &Rows) -> Result<Vec<Vec<f32>>> {
        Ok(x.chunks_exact(x.width).map(<[f32]>::to_vec).collect())
    }

    fn select(&self, x: &Rows, rows: &[u32]) -> Result<Rows> {
        Ok(Rows::new(rows.iter().flat_map(|&row| x.row(row as usize)).copied().collect(), x.width))
    }

    fn project<const N: usize>(&self, x: &Rows, matrices: [&Matrix<S>; N]) -> Result<[Rows; N]> {
        project(self.simd, &self.pool, &self.tiles, x, matrices, None)
    }

    fn project_some(&self, x: &Rows, matrix: &Matrix<S>, rows: &[u32]) -> Result<[Rows; 1]> {
        project(self.simd, &self.pool, &self.tiles, x, [matrix], Some(rows))
    }

    fn norm(&self, x: &Rows, weight: &Rows) -> Result<Rows> {
        let mut normed = Rows::scratch(x.count, x.width);
        for (x, out) in x.chunks_exact(weight.width).zip(normed.chunks_exact_mut(weight.width)) {
            self.simd.enter(
                #[inline(always)]
                || floats::norm(x, weight, self.config.norm_epsilon, out),
            );
        }
        Ok(normed)
    }

    fn add(&self, mut x: Rows, y: &Rows) -> Result<Rows> {
        for x in x.chunks_exact_mut(y.len()) {
            x.iter_mut().zip(y.iter()).for_each(|(x, y)| *x += y);
        }
        Ok(x)
    }

    fn scale(&self, mut x: Rows, factor: f32) -> Result<Rows> {
        if factor != 1.0 {
            x.iter_mut().for_each(|x| *x *= factor);
        }
        Ok(x)
    }

    fn gate(&self, mut gate: Rows, up: &Rows) -> Result<Rows> {
        self.pool.chunks(&mut gate, up.width, |row, gate| {
            self.simd.enter(
                #[inline(always)]
                || floats::gate(gate, up.row(row)),
            );
        });
        Ok(gate)
    }

    fn rotate(&self, mut x: Rows, angles: &Angles<Rows>) -> Result<Rows> {
        let turn = |a: &mut f32, b: &mut f32, (cos, sin): (&f32, &f32)| {
            (*a, *b) = (*a * cos - *b * sin, *a * sin + *b * cos);
        };
        let width = x.width;
        for (token, row) in x.chunks_exact_mut(width).enumerate() {
            let (cos, sin) = (angles.cos.row(token), angles.sin.row(token));
            for head in row.chunks_exact_mut(self.config.head_width) {
                let angles = cos.iter().zip(sin);
                match self.config.pairing {
                    Pairing::Neighbours => {
                        head.as_chunks_mut().0.iter_mut().zip(angles).for_each(|([a, b], angle)| turn(a, b, angle));
                    }
                    Pairing::Halves => {
                        let (first, second) = head.split_at_mut(cos.len());
                        first.iter_mut().zip(second).zip(angles).for_each(|((a, b), angle)| turn(a, b, angle));
                    }
                }
            }
        }
        Ok(x)
    }

    fn attend(&mut self, layer: usize, batch: &[Segment], [q, k, v]: [&Rows; 3]) -> Result<Rows> {
        self.cache.store(&self.pool, layer, batch, k, v);
        Ok(self.cache.attend(self.simd, &self.pool, layer, batch, q))
    }

    fn copy_page(&mut self, from: usize, to: usize) -> Result<()> {
        self.cache.copy_page(from, to);
        Ok(())
    }

    fn export_page(&self, page: usize, tokens: usize) -> Result<Vec<u8>> {
        Ok(self.cache.export_page(page, tokens))
    }

    fn import_page(&mut self, page: usize, bytes: &[u8]) -> Result<()> {
        self.cache.import_page(page, bytes);
        Ok(())
    }
}

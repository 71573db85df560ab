//! The Q8_0 format: 32 weights of 8 bits, with one scale.

use bytemuck::{Pod, Zeroable};
use half::f16;

use super::products::{BAND, Blocks, Stored, Sums, Words, add_dots, add_packed, half_at, interleave, look_ahead};
use super::{GROUP, Input, LANES, Simd};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Q8 {
    scale: [f16; LANES],
    bytes: [Words; 8],
}

impl Q8 {
    /// Rounds some weights, and puts them in their lane.
    #[inline(always)]
    pub fn set_floats<S: Simd>(&mut self, lane: usize, weights: &[f32; GROUP]) {
        let Input { words, scale, .. } = Input::new::<S>(weights);
        self.scale[lane] = f16::from_f32(scale);
        interleave(&mut self.bytes, lane, S::STEP, bytemuck::cast_slice(&words));
    }
}

impl Blocks for Q8 {
    const GROUPS: usize = 1;

    fn set<S: Simd>(&mut self, lane: usize, block: &[u8]) {
        self.scale[lane] = half_at(block, 0);
        interleave(&mut self.bytes, lane, S::STEP, &block[2..34]);
    }

    #[inline(always)]
    fn add_products<S: Simd, const T: usize, const R: usize>(
        blocks: &[Self; R],
        s: S,
        inputs: &[[Input; T]],
        sums: &mut Sums<S, T, R>,
    ) {
        look_ahead::<S, _, T, R>(blocks, 0);
        add_dots::<S, 8, T, R>(
            s,
            #[inline(always)]
            |r, word| s.load_ints(&blocks[r].bytes[word]),
            #[inline(always)]
            |r| s.load_halves(&blocks[r].scale),
            (&inputs[0], 0),
            sums,
        );
    }

    #[inline(always)]
    fn add_bands<S: Simd, const R: usize>(stripe: &[[Self; R]], s: S, inputs: &[Input], sums: &mut [Stored<R>]) {
        add_packed::<S, Self, BAND, R>(s, stripe, inputs, sums);
    }
}

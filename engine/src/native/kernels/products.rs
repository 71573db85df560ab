//! Products of quantized weights and 8-bit inputs.
//!
//! A *tile* is 16 rows of a matrix with their blocks interleaved, a few bytes at a time, so that each row has a lane.
//! It is the file's bytes in another order, and no larger. Nothing is ever summed across lanes.
//!
//! A *band* is as many tokens as fit in the registers, and a *stripe* is 256 columns. Inputs lie in the order of use:
//! by stripe, then by band, then by group, then by token.

use bytemuck::Pod;
use half::f16;

use super::{Input, LANES, Simd, prefetch};

/// The groups of inputs in a stripe. A matrix's last one may have fewer.
pub(crate) const STRIPE: usize = 8;
/// From so many bands on, it pays to unpack the weights into memory first.
const FEWEST_BANDS: usize = 4;
/// How far ahead of the arithmetic the weights are asked for, in bytes.
const AHEAD: usize = 4096;

/// Four bytes for each lane.
pub(super) type Words = [u8; 4 * LANES];

/// One block of each row of a tile.
pub(crate) trait Blocks: Pod {
    /// Groups of inputs that a block covers.
    const GROUPS: usize;

    /// Puts a block, as the file has it, in its lane.
    fn set<S: Simd>(&mut self, lane: usize, block: &[u8]);

    /// Adds this block's share of the products of `T` tokens.
    fn add_products<S: Simd, const T: usize>(&self, s: S, inputs: &[[Input; T]], sums: &mut [S::Floats; T]);

    /// The same for a stripe and many bands, with the same results. The weights are unpacked once for all.
    fn add_bands<S: Simd, const T: usize>(stripe: &[Self], s: S, inputs: &[Input], sums: &mut [[f32; LANES]]);
}

/// Adds the products of a tile's 16 rows to the sums of each token.
pub(crate) fn multiply<S: Simd, B: Blocks>(s: S, tile: &[u8], inputs: &[Input], sums: &mut [[f32; LANES]]) {
    let (tile, tokens): (&[B], _) = (bytemuck::cast_slice(tile), sums.len());
    if tokens <= S::TOKENS {
        return add_band(s, tile, inputs, sums);
    }
    let in_bands = if tokens < FEWEST_BANDS * S::TOKENS { 0 } else { tokens - tokens % S::TOKENS };
    for (stripe, inputs) in tile.chunks(STRIPE / B::GROUPS).zip(inputs.chunks(STRIPE * tokens)) {
        let groups = stripe.len() * B::GROUPS;
        let ((inputs, rest), (sums, others)) = (inputs.split_at(in_bands * groups), sums.split_at_mut(in_bands));
        if in_bands > 0 {
            s.enter(
                #[inline(always)]
                || match const { S::TOKENS } {
                    4 => B::add_bands::<S, 4>(stripe, s, inputs, sums),
                    _ => B::add_bands::<S, 8>(stripe, s, inputs, sums),
                },
            );
        }
        for (inputs, sums) in rest.chunks(S::TOKENS * groups).zip(others.chunks_mut(S::TOKENS)) {
            add_band(s, stripe, inputs, sums);
        }
    }
}

#[inline(never)]
fn add_band<S: Simd, B: Blocks>(s: S, blocks: &[B], inputs: &[Input], sums: &mut [[f32; LANES]]) {
    macro_rules! for_tokens {
        ($($count:literal)*) => {
            match sums.len() {
                $($count if const { $count <= S::TOKENS } => {
                    s.enter(#[inline(always)] || add_packed::<S, B, $count>(s, blocks, inputs, sums))
                })*
                count => unreachable!("{count} tokens in one band"),
            }
        };
    }
    for_tokens!(1 2 3 4 5 6 7 8)
}

/// Adds the products of whole bands, straight from the packed weights.
#[inline(always)]
pub(super) fn add_packed<S: Simd, B: Blocks, const T: usize>(
    s: S,
    blocks: &[B],
    inputs: &[Input],
    sums: &mut [[f32; LANES]],
) {
    each_band::<S, T>(
        s,
        blocks.len() * B::GROUPS,
        inputs,
        sums,
        #[inline(always)]
        |inputs, sums| {
            for (block, inputs) in blocks.iter().zip(inputs.chunks_exact(B::GROUPS)) {
                block.add_products(s, inputs, sums);
            }
        },
    );
}

/// Gives `add` each band's inputs, and its sums in registers.
#[inline(always)]
pub(super) fn each_band<S: Simd, const T: usize>(
    s: S,
    groups: usize,
    inputs: &[Input],
    stored: &mut [[f32; LANES]],
    add: impl Fn(&[[Input; T]], &mut [S::Floats; T]),
) {
    for (inputs, stored) in inputs.as_chunks::<T>().0.chunks_exact(groups).zip(stored.as_chunks_mut::<T>().0) {
        let mut sums = [s.float(0.0); T];
        for t in 0..T {
            sums[t] = s.load(stored[t]);
        }
        add(inputs, &mut sums);
        for t in 0..T {
            stored[t] = s.store(sums[t]);
        }
    }
}

/// Adds [`Simd::dots`] times the weights' scale and the inputs'.
#[inline(always)]
pub(super) fn add_dots<S: Simd, const BITS: usize, const T: usize>(
    s: S,
    weights: impl Fn(usize) -> S::Ints,
    scale: S::Floats,
    (inputs, half): (&[Input; T], usize),
    sums: &mut [S::Floats; T],
) {
    let dots = s.dots::<BITS, T>(weights, inputs, half);
    for t in 0..T {
        sums[t] = s.mul_add(s.to_floats(dots[t]), s.mul(scale, s.float(inputs[t].scale)), sums[t]);
    }
}

/// Asks for the weights that will be needed as long after this `group` as memory takes to answer.
#[inline(always)]
pub(super) fn look_ahead<B: Blocks>(blocks: &B, group: usize) {
    let share = size_of::<B>() / B::GROUPS;
    prefetch(std::ptr::from_ref(blocks).wrapping_byte_add(AHEAD + group * share), share);
}

/// Puts a row's bytes among those of the other rows, `step` at a time.
#[inline(always)]
pub(super) fn interleave(words: &mut [Words], lane: usize, step: usize, bytes: &[u8]) {
    for (all, own) in words.as_flattened_mut().chunks_exact_mut(LANES * step).zip(bytes.chunks_exact(step)) {
        all[lane * step..][..step].copy_from_slice(own);
    }
}

pub(super) fn half_at(block: &[u8], offset: usize) -> f16 {
    f16::from_le_bytes([block[offset], block[offset + 1]])
}

/// `(a >> shift) & mask`.
#[inline(always)]
pub(super) fn bits<S: Simd>(s: S, a: S::Ints, shift: usize, mask: i32) -> S::Ints {
    s.and(s.shift_right(a, shift), s.int(mask))
}

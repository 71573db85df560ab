//! Products of quantized weights and 8-bit inputs.
//!
//! A *tile* is 16 rows of a matrix with their blocks interleaved, a few bytes at a time, so that each row has a lane.
//! It is the file's bytes in another order, and no larger. Nothing is ever summed across lanes.
//!
//! A *stack* is the `R` tiles that are multiplied together, so that an input is loaded once for all. Their blocks
//! alternate. A *band* is four
//! tokens, and a *stripe* is 256 columns. Inputs lie in the order of use: by stripe, then by band, then by group,
//! then by token.

use bytemuck::Pod;
use half::f16;

use super::{Input, LANES, Simd, prefetch};

/// The groups of inputs in a stripe. A matrix's last one may have fewer.
pub(crate) const STRIPE: usize = 8;
/// The tokens in a band. The last one may have fewer.
pub(crate) const BAND: usize = 4;
/// From so many bands on, it pays to unpack the weights into memory first.
const FEWEST_BANDS: usize = 4;
/// How far ahead of the arithmetic the weights are asked for, in bytes for each tile.
const AHEAD: usize = 4096;
/// The bytes that are shared among [`Simd::PLACES`].
const WINDOW: usize = 32 << 10;

/// Four bytes for each lane.
pub(super) type Words = [u8; 4 * LANES];

/// The sums of a stack's rows for one token.
pub(super) type Stored<const R: usize> = [[f32; LANES]; R];
/// The same in registers, for `T` tokens.
pub(super) type Sums<S, const T: usize, const R: usize> = [[<S as Simd>::Floats; T]; R];

/// One block of each row of a tile.
pub(crate) trait Blocks: Pod {
    /// Groups of inputs that a block covers.
    const GROUPS: usize;

    /// Puts a block, as the file has it, in its lane.
    fn set<S: Simd>(&mut self, lane: usize, block: &[u8]);

    /// Adds the share that one block of each tile has in the products of `T` tokens.
    fn add_products<S: Simd, const T: usize, const R: usize>(
        blocks: &[Self; R],
        s: S,
        inputs: &[[Input; T]],
        sums: &mut Sums<S, T, R>,
    );

    /// The same for a stripe and many bands, with the same results. The weights are unpacked once for all.
    fn add_bands<S: Simd, const R: usize>(stripe: &[[Self; R]], s: S, inputs: &[Input], sums: &mut [Stored<R>]);
}

/// Adds the products of a stack's rows to the sums of each token.
pub(crate) fn multiply<S: Simd, B: Blocks>(s: S, stack: &[u8], inputs: &[Input], sums: &mut [[f32; LANES]]) {
    let blocks: &[B] = bytemuck::cast_slice(stack);
    match const { S::TILES } {
        1 => multiply_stack::<S, B, 1>(s, blocks.as_chunks().0, inputs, sums.as_chunks_mut().0),
        _ => multiply_stack::<S, B, 2>(s, blocks.as_chunks().0, inputs, sums.as_chunks_mut().0),
    }
}

fn multiply_stack<S: Simd, B: Blocks, const R: usize>(
    s: S,
    stack: &[[B; R]],
    inputs: &[Input],
    sums: &mut [Stored<R>],
) {
    let tokens = sums.len();
    if tokens <= BAND {
        return add_band(s, stack, inputs, sums);
    }
    let in_bands = if tokens < FEWEST_BANDS * BAND { 0 } else { tokens - tokens % BAND };
    for (stripe, inputs) in stack.chunks(STRIPE / B::GROUPS).zip(inputs.chunks(STRIPE * tokens)) {
        let groups = stripe.len() * B::GROUPS;
        let ((inputs, rest), (sums, others)) = (inputs.split_at(in_bands * groups), sums.split_at_mut(in_bands));
        if in_bands > 0 {
            s.enter(
                #[inline(always)]
                || B::add_bands(stripe, s, inputs, sums),
            );
        }
        for (inputs, sums) in rest.chunks(BAND * groups).zip(others.chunks_mut(BAND)) {
            add_band(s, stripe, inputs, sums);
        }
    }
}

#[inline(never)]
fn add_band<S: Simd, B: Blocks, const R: usize>(s: S, stack: &[[B; R]], inputs: &[Input], sums: &mut [Stored<R>]) {
    macro_rules! for_tokens {
        ($($count:literal)*) => {
            match sums.len() {
                $($count => s.enter(#[inline(always)] || add_packed::<S, B, $count, R>(s, stack, inputs, sums)),)*
                count => unreachable!("{count} tokens in one band"),
            }
        };
    }
    for_tokens!(1 2 3 4)
}

/// Adds the products of whole bands, straight from the packed weights.
#[inline(always)]
pub(super) fn add_packed<S: Simd, B: Blocks, const T: usize, const R: usize>(
    s: S,
    stack: &[[B; R]],
    inputs: &[Input],
    sums: &mut [Stored<R>],
) {
    each_band::<S, T, R>(
        s,
        stack.len() * B::GROUPS,
        inputs,
        sums,
        #[inline(always)]
        |_, inputs, sums| {
            for (blocks, inputs) in stack.iter().zip(inputs.chunks_exact(B::GROUPS)) {
                B::add_products(blocks, s, inputs, sums);
            }
        },
    );
}

/// Gives `add` each band's number, its inputs, and its sums in registers.
#[inline(always)]
pub(super) fn each_band<S: Simd, const T: usize, const R: usize>(
    s: S,
    groups: usize,
    inputs: &[Input],
    stored: &mut [Stored<R>],
    add: impl Fn(usize, &[[Input; T]], &mut Sums<S, T, R>),
) {
    let bands = inputs.as_chunks::<T>().0.chunks_exact(groups).zip(stored.as_chunks_mut::<T>().0);
    for (band, (inputs, stored)) in bands.enumerate() {
        let mut sums = [[s.float(0.0); T]; R];
        for r in 0..R {
            for t in 0..T {
                sums[r][t] = s.load(stored[t][r]);
            }
        }
        add(band, inputs, &mut sums);
        for r in 0..R {
            for t in 0..T {
                stored[t][r] = s.store(sums[r][t]);
            }
        }
    }
}

/// Adds [`Simd::stacked_dots`] times each tile's scale and the inputs'.
#[inline(always)]
pub(super) fn add_dots<S: Simd, const BITS: usize, const T: usize, const R: usize>(
    s: S,
    weights: impl Fn(usize, usize) -> S::Ints,
    scale: impl Fn(usize) -> S::Floats,
    (inputs, half): (&[Input; T], usize),
    sums: &mut Sums<S, T, R>,
) {
    if T == BAND && half == 0 {
        // A long prompt's inputs outgrow the nearest cache, so those of the band after the next are asked for.
        prefetch(inputs.as_ptr().wrapping_add(2 * STRIPE * T), size_of::<[Input; T]>());
    }
    let dots = s.stacked_dots::<BITS, T, R>(weights, inputs, half);
    for r in 0..R {
        let scale = scale(r);
        for t in 0..T {
            sums[r][t] = s.mul_add(s.to_floats(dots[r][t]), s.mul(scale, s.float(inputs[t].scale)), sums[r][t]);
        }
    }
}

/// Asks for the weights that will be needed as long after this `group` as memory takes to answer.
#[inline(always)]
pub(super) fn look_ahead<S: Simd, B: Blocks, const T: usize, const R: usize>(blocks: &[B; R], group: usize) {
    let share = size_of::<[B; R]>() / B::GROUPS;
    let here = blocks.as_ptr().wrapping_byte_add(group * share);
    if T > 1 || S::PLACES == 1 {
        return prefetch(here.wrapping_byte_add(R * AHEAD), share);
    }
    // While one window is read, each part of the next comes in at the same pace.
    let within = here.addr() % WINDOW;
    let next = here.wrapping_byte_add(WINDOW - within + within / S::PLACES);
    for place in 0..S::PLACES {
        prefetch(next.wrapping_byte_add(place * WINDOW / S::PLACES), share.div_ceil(S::PLACES));
    }
}

/// The same, spread over the first bands. Asked for all at once, memory would hold the arithmetic up.
#[inline(always)]
pub(super) fn look_ahead_in_bands<B: Blocks, const R: usize>(blocks: &[B; R], band: usize, group: usize) {
    let share = size_of::<[B; R]>().div_ceil(FEWEST_BANDS * B::GROUPS);
    if band < FEWEST_BANDS {
        prefetch(blocks.as_ptr().wrapping_byte_add(R * AHEAD + (band * B::GROUPS + group) * share), share);
    }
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

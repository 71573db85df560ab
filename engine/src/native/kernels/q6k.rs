//! The Q6_K format: 256 weights of 6 bits, with an 8-bit scale for each 16.

use bytemuck::{Pod, Zeroable};
use half::f16;

use super::products::{
    BAND, Blocks, Stored, Sums, Words, add_dots, bits, each_band, half_at, interleave, look_ahead, look_ahead_in_bands,
};
use super::{Input, LANES, Simd};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Q6K {
    scale: [f16; LANES],
    factors: [Words; 4],
    high: [Words; 16],
    low: [Words; 32],
}

/// Runs some code for each of the four groups on a side of the block. As a constant, the quarter fixes every shift.
macro_rules! each_quarter {
    ($quarter:ident => $code:block) => {
        each_quarter!($quarter in 0 1 2 3 => $code)
    };
    ($quarter:ident in $($value:literal)* => $code:block) => {$({
        const $quarter: usize = $value;
        $code
    })*};
}

impl Q6K {
    /// A word of a group.
    #[inline(always)]
    fn word<S: Simd, const QUARTER: usize>(&self, s: S, side: usize, word: usize) -> S::Ints {
        let low = s.load_ints(&self.low[16 * side + 8 * (QUARTER % 2) + word]);
        let high = s.load_ints(&self.high[8 * side + word]);
        let high = if QUARTER < 3 { s.shift_left(high, 4 - 2 * QUARTER) } else { s.shift_right(high, 2) };
        s.or(bits(s, low, 4 * (QUARTER / 2), 0x0f0f_0f0f), s.and(high, s.int(0x3030_3030)))
    }

    /// The scale of one half of a group.
    #[inline(always)]
    fn scale<S: Simd, const QUARTER: usize>(&self, s: S, side: usize, half: usize) -> S::Floats {
        let (factors, byte) = (s.load_ints(&self.factors[2 * side + QUARTER / 2]), 2 * (QUARTER % 2) + half);
        s.mul(s.load_halves(&self.scale), s.to_floats(s.shift_right(s.shift_left(factors, 24 - 8 * byte), 24)))
    }
}

impl Blocks for Q6K {
    const GROUPS: usize = 8;

    fn set<S: Simd>(&mut self, lane: usize, block: &[u8]) {
        interleave(&mut self.low, lane, S::STEP, &block[..128]);
        interleave(&mut self.high, lane, S::STEP, &block[128..192]);
        interleave(&mut self.factors, lane, 4, &block[192..208]);
        self.scale[lane] = half_at(block, 208);
    }

    #[inline(always)]
    fn add_products<S: Simd, const T: usize, const R: usize>(
        blocks: &[Self; R],
        s: S,
        inputs: &[[Input; T]],
        sums: &mut Sums<S, T, R>,
    ) {
        for side in 0..2 {
            each_quarter!(QUARTER => {
                look_ahead::<S, _, T, R>(blocks, 4 * side + QUARTER);
                for half in 0..2 {
                    add_dots::<S, 6, T, R>(
                        s,
                        #[inline(always)]
                        |r, word| blocks[r].word::<S, QUARTER>(s, side, word),
                        #[inline(always)]
                        |r| blocks[r].scale::<S, QUARTER>(s, side, half),
                        (&inputs[4 * side + QUARTER], half),
                        sums,
                    );
                }
            });
        }
    }

    #[inline(always)]
    fn add_bands<S: Simd, const R: usize>(stripe: &[[Self; R]], s: S, inputs: &[Input], sums: &mut [Stored<R>]) {
        let (mut weights, mut scales) = ([[[s.int(0); 8]; 8]; R], [[[s.float(0.0); 2]; 8]; R]);
        for r in 0..R {
            for side in 0..2 {
                each_quarter!(QUARTER => {
                    let (block, group) = (&stripe[0][r], 4 * side + QUARTER);
                    for word in 0..8 {
                        weights[r][group][word] = block.word::<S, QUARTER>(s, side, word);
                    }
                    scales[r][group] = [block.scale::<S, QUARTER>(s, side, 0), block.scale::<S, QUARTER>(s, side, 1)];
                });
            }
        }
        // Otherwise the compiler moves the unpacking back into the loop.
        let (weights, scales) = std::hint::black_box((&weights, &scales));
        each_band::<S, BAND, R>(
            s,
            8,
            inputs,
            sums,
            #[inline(always)]
            |band, inputs, sums| {
                for group in 0..8 {
                    look_ahead_in_bands(&stripe[0], band, group);
                    let (weights, inputs) = (|r: usize, word: usize| weights[r][group][word], &inputs[group]);
                    add_dots::<S, 6, BAND, R>(s, weights, |r| scales[r][group][0], (inputs, 0), sums);
                    add_dots::<S, 6, BAND, R>(s, weights, |r| scales[r][group][1], (inputs, 1), sums);
                }
            },
        );
    }
}

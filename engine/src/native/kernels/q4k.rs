//! The Q4_K format: 256 weights of 4 bits, with a 6-bit scale and minimum for each 32.

use bytemuck::{Pod, Zeroable};
use half::f16;

use super::products::{
    BAND, Blocks, Stored, Sums, Words, add_dots, bits, each_band, half_at, interleave, look_ahead, look_ahead_in_bands,
};
use super::{Input, LANES, Simd};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Q4K {
    scale: [f16; LANES],
    minimum: [f16; LANES],
    factors: [Words; 3],
    /// For each pair of groups. The first of the two has the low nibbles.
    nibbles: [[Words; 8]; 4],
}

impl Q4K {
    /// The scale (`which` = 0) or the minimum (1) of each group.
    #[inline(always)]
    fn factors<S: Simd>(&self, s: S, which: usize, unit: &[f16; LANES]) -> [S::Floats; 8] {
        let (own, shared) = (s.load_ints(&self.factors[which]), s.load_ints(&self.factors[2]));
        let later = s.or(bits(s, shared, 4 * which, 0x0f0f_0f0f), bits(s, own, 2, 0x3030_3030));
        let mut factors = [s.load_halves(unit); 8];
        for byte in 0..4 {
            factors[byte] = s.mul(factors[byte], s.to_floats(bits(s, own, 8 * byte, 0x3f)));
            factors[byte + 4] = s.mul(factors[byte + 4], s.to_floats(bits(s, later, 8 * byte, 0x3f)));
        }
        factors
    }

    /// A word of the low (`SHIFT` = 0) or the high (4) group of a pair.
    #[inline(always)]
    fn word<S: Simd, const SHIFT: usize>(&self, s: S, pair: usize, word: usize) -> S::Ints {
        bits(s, s.load_ints(&self.nibbles[pair][word]), SHIFT, 0x0f0f_0f0f)
    }
}

#[inline(always)]
fn add_minimums<S: Simd, const T: usize, const R: usize>(
    s: S,
    minimums: &[[S::Floats; 8]; R],
    inputs: &[[Input; T]],
    sums: &mut Sums<S, T, R>,
) {
    for group in 0..8 {
        for t in 0..T {
            for r in 0..R {
                sums[r][t] = s.mul_add(minimums[r][group], s.float(inputs[group][t].negated_sum), sums[r][t]);
            }
        }
    }
}

impl Blocks for Q4K {
    const GROUPS: usize = 8;

    fn set<S: Simd>(&mut self, lane: usize, block: &[u8]) {
        (self.scale[lane], self.minimum[lane]) = (half_at(block, 0), half_at(block, 2));
        interleave(&mut self.factors, lane, 4, &block[4..16]);
        interleave(self.nibbles.as_flattened_mut(), lane, S::STEP, &block[16..144]);
    }

    #[inline(always)]
    fn add_products<S: Simd, const T: usize, const R: usize>(
        blocks: &[Self; R],
        s: S,
        inputs: &[[Input; T]],
        sums: &mut Sums<S, T, R>,
    ) {
        let (inputs, mut factors) = (&inputs[..8], [[s.float(0.0); 8]; R]);
        for r in 0..R {
            factors[r] = blocks[r].factors(s, 1, &blocks[r].minimum);
        }
        add_minimums(s, &factors, inputs, sums);
        for r in 0..R {
            factors[r] = blocks[r].factors(s, 0, &blocks[r].scale);
        }
        for pair in 0..4 {
            let (low, high) = (2 * pair, 2 * pair + 1);
            look_ahead::<S, _, T, R>(blocks, low);
            add_dots::<S, 4, T, R>(
                s,
                #[inline(always)]
                |r, word| blocks[r].word::<S, 0>(s, pair, word),
                |r| factors[r][low],
                (&inputs[low], 0),
                sums,
            );
            look_ahead::<S, _, T, R>(blocks, high);
            add_dots::<S, 4, T, R>(
                s,
                #[inline(always)]
                |r, word| blocks[r].word::<S, 4>(s, pair, word),
                |r| factors[r][high],
                (&inputs[high], 0),
                sums,
            );
        }
    }

    #[inline(always)]
    fn add_bands<S: Simd, const R: usize>(stripe: &[[Self; R]], s: S, inputs: &[Input], sums: &mut [Stored<R>]) {
        let mut weights = [[[s.int(0); 8]; 8]; R];
        let (mut scales, mut minimums) = ([[s.float(0.0); 8]; R], [[s.float(0.0); 8]; R]);
        for r in 0..R {
            let block = &stripe[0][r];
            for pair in 0..4 {
                for word in 0..8 {
                    weights[r][2 * pair][word] = block.word::<S, 0>(s, pair, word);
                    weights[r][2 * pair + 1][word] = block.word::<S, 4>(s, pair, word);
                }
            }
            (scales[r], minimums[r]) = (block.factors(s, 0, &block.scale), block.factors(s, 1, &block.minimum));
        }
        // Otherwise the compiler moves the unpacking back into the loop.
        let (weights, scales, minimums) = std::hint::black_box((&weights, &scales, &minimums));
        each_band::<S, BAND, R>(
            s,
            8,
            inputs,
            sums,
            #[inline(always)]
            |band, inputs, sums| {
                add_minimums(s, minimums, inputs, sums);
                for group in 0..8 {
                    look_ahead_in_bands(&stripe[0], band, group);
                    let weights = |r: usize, word: usize| weights[r][group][word];
                    add_dots::<S, 4, BAND, R>(s, weights, |r| scales[r][group], (&inputs[group], 0), sums);
                }
            },
        );
    }
}

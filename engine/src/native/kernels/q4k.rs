//! The Q4_K format: 256 weights of 4 bits, with a 6-bit scale and minimum for each 32.

use bytemuck::{Pod, Zeroable};
use half::f16;

use super::products::{Blocks, Words, add_dots, bits, each_band, half_at, interleave, look_ahead};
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

    /// The words of the low (`SHIFT` = 0) or the high (4) group of a pair.
    #[inline(always)]
    fn weights<S: Simd, const SHIFT: usize>(&self, s: S, pair: usize) -> impl Fn(usize) -> S::Ints {
        look_ahead(self, 2 * pair + SHIFT / 4);
        let words = &self.nibbles[pair];
        #[inline(always)]
        move |word| bits(s, s.load_ints(&words[word]), SHIFT, 0x0f0f_0f0f)
    }
}

#[inline(always)]
fn add_minimums<S: Simd, const T: usize>(
    s: S,
    minimums: &[S::Floats; 8],
    inputs: &[[Input; T]],
    sums: &mut [S::Floats; T],
) {
    for group in 0..8 {
        for t in 0..T {
            sums[t] = s.mul_add(minimums[group], s.float(inputs[group][t].negated_sum), sums[t]);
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
    fn add_products<S: Simd, const T: usize>(&self, s: S, inputs: &[[Input; T]], sums: &mut [S::Floats; T]) {
        let inputs = &inputs[..8];
        add_minimums(s, &self.factors(s, 1, &self.minimum), inputs, sums);
        let scales = self.factors(s, 0, &self.scale);
        for pair in 0..4 {
            let (low, high) = (2 * pair, 2 * pair + 1);
            add_dots::<S, 4, T>(s, self.weights::<S, 0>(s, pair), scales[low], (&inputs[low], 0), sums);
            add_dots::<S, 4, T>(s, self.weights::<S, 4>(s, pair), scales[high], (&inputs[high], 0), sums);
        }
    }

    #[inline(always)]
    fn add_bands<S: Simd, const T: usize>(stripe: &[Self], s: S, inputs: &[Input], sums: &mut [[f32; LANES]]) {
        let block = &stripe[0];
        let mut weights = [[s.int(0); 8]; 8];
        for pair in 0..4 {
            let (low, high) = (block.weights::<S, 0>(s, pair), block.weights::<S, 4>(s, pair));
            for word in 0..8 {
                (weights[2 * pair][word], weights[2 * pair + 1][word]) = (low(word), high(word));
            }
        }
        let factors = [block.factors(s, 0, &block.scale), block.factors(s, 1, &block.minimum)];
        // Otherwise the compiler moves the unpacking back into the loop.
        let (weights, [scales, minimums]) = std::hint::black_box((&weights, &factors));
        each_band::<S, T>(
            s,
            8,
            inputs,
            sums,
            #[inline(always)]
            |inputs, sums| {
                add_minimums(s, minimums, inputs, sums);
                for group in 0..8 {
                    add_dots::<S, 4, T>(s, |word| weights[group][word], scales[group], (&inputs[group], 0), sums);
                }
            },
        );
    }
}

//! AVX2 with FMA and F16C: nearly every x86 processor since 2013. Two registers make up the 16 lanes.

use std::arch::x86_64::*;

use half::f16;

use super::{Input, LANES, Simd, intrinsics, words};

#[derive(Clone, Copy)]
pub(crate) struct Avx2(());

type Ints = [__m256i; 2];
type Floats = [__m256; 2];

/// Evaluates an expression for the low and the high register.
macro_rules! both {
    ($half:ident => $value:expr) => {
        [
            {
                let $half = 0;
                $value
            },
            {
                let $half = 1;
                $value
            },
        ]
    };
}

impl Simd for Avx2 {
    type Ints = Ints;
    type Floats = Floats;

    const TOKENS: usize = 4;
    const SUMS: usize = 4;
    /// On Zen 3 a stream then writes 7% faster. Several tokens gain nothing, since they wait for the arithmetic.
    const PLACES: usize = 4;

    fn detect() -> Option<Self> {
        let present =
            is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") && is_x86_feature_detected!("f16c");
        present.then_some(Self(()))
    }

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,fma,f16c")]
        fn enabled<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` exists only if the processor has these features.
        unsafe { enabled(work) }
    }

    /// Small weights' sums stay in 16 bits. They reach at most 16 × 15 × 127 = 30,480, or 8 × 32 × 127 = 32,512.
    #[inline(always)]
    fn dots<const BITS: usize, const T: usize>(
        self,
        weights: impl Fn(usize) -> Ints,
        inputs: &[Input; T],
        half: usize,
    ) -> [Ints; T] {
        let (mut sums, words) = ([self.int(0); T], words::<BITS>(half));
        // The compiler would leave a loop.
        macro_rules! steps {
            ($($step:literal)*) => {$(
                if $step < words.len() {
                    self.step::<BITS, T>(&mut sums, weights(words.start + $step), inputs, half, $step);
                }
            )*};
        }
        steps!(0 1 2 3 4 5 6 7);
        for t in 0..if BITS < 8 { T } else { 0 } {
            sums[t] = self.widen(sums[t]);
        }
        sums
    }

    #[inline(always)]
    fn minus_32(sums: [i16; 2]) -> i32 {
        bytemuck::cast([-32 * sums[0], -32 * sums[1]])
    }

    intrinsics! {
        fn int(value: i32) -> Ints { [_mm256_set1_epi32(value); 2] }
        fn load_ints(bytes: &[u8; 4 * LANES]) -> Ints { both!(h => _mm256_loadu_si256(bytes[32 * h..].as_ptr().cast())) }
        fn and(a: Ints, b: Ints) -> Ints { both!(h => _mm256_and_si256(a[h], b[h])) }
        fn or(a: Ints, b: Ints) -> Ints { both!(h => _mm256_or_si256(a[h], b[h])) }
        fn shift_left(a: Ints, bits: usize) -> Ints { both!(h => _mm256_sllv_epi32(a[h], _mm256_set1_epi32(bits as i32))) }
        fn shift_right(a: Ints, bits: usize) -> Ints { both!(h => _mm256_srav_epi32(a[h], _mm256_set1_epi32(bits as i32))) }

        fn float(value: f32) -> Floats { [_mm256_set1_ps(value); 2] }
        fn to_floats(a: Ints) -> Floats { both!(h => _mm256_cvtepi32_ps(a[h])) }
        fn load_halves(halves: &[f16; LANES]) -> Floats {
            both!(h => _mm256_cvtph_ps(_mm_loadu_si128(halves[8 * h..].as_ptr().cast())))
        }
        fn mul(a: Floats, b: Floats) -> Floats { both!(h => _mm256_mul_ps(a[h], b[h])) }
        fn mul_add(a: Floats, b: Floats, c: Floats) -> Floats { both!(h => _mm256_fmadd_ps(a[h], b[h], c[h])) }
        fn load(floats: [f32; LANES]) -> Floats { std::mem::transmute::<[f32; LANES], Floats>(floats) }
        fn store(a: Floats) -> [f32; LANES] { std::mem::transmute::<Floats, [f32; LANES]>(a) }
    }
}

impl Avx2 {
    #[inline(always)]
    fn step<const BITS: usize, const T: usize>(
        self,
        sums: &mut [Ints; T],
        weights: Ints,
        inputs: &[Input; T],
        half: usize,
        step: usize,
    ) {
        for t in 0..T {
            let x = self.int(inputs[t].words[words::<BITS>(half).start + step]);
            sums[t] = match (BITS, step) {
                (4, 0) => self.pairs(weights, x),
                (6, 0) => self.add_16(self.int(inputs[t].minus_32[half]), self.pairs(weights, x)),
                (4 | 6, _) => self.add_16(sums[t], self.pairs(weights, x)),
                _ => self.add_32(sums[t], self.widen(self.signed_pairs(weights, x))),
            };
        }
    }

    intrinsics! {
        fn pairs(weights: Ints, x: Ints) -> Ints { both!(h => _mm256_maddubs_epi16(weights[h], x[h])) }
        // The instruction takes unsigned weights, so their signs move to `x`.
        fn signed_pairs(weights: Ints, x: Ints) -> Ints {
            both!(h => _mm256_maddubs_epi16(_mm256_abs_epi8(weights[h]), _mm256_sign_epi8(x[h], weights[h])))
        }
        fn widen(sums: Ints) -> Ints { both!(h => _mm256_madd_epi16(sums[h], _mm256_set1_epi16(1))) }
        fn add_16(a: Ints, b: Ints) -> Ints { both!(h => pin(_mm256_add_epi16(a[h], b[h]))) }
        fn add_32(a: Ints, b: Ints) -> Ints { both!(h => pin(_mm256_add_epi32(a[h], b[h]))) }
    }
}

/// Keeps the additions in their order. The compiler would regroup them in a way that overflows the registers.
#[inline]
#[target_feature(enable = "avx2")]
fn pin(mut sums: __m256i) -> __m256i {
    // SAFETY: the block holds no instruction.
    unsafe { std::arch::asm!("/* {0} */", inout(ymm_reg) sums, options(nomem, nostack, preserves_flags)) };
    sums
}

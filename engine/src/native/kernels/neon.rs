//! NEON with `sdot`: every Apple processor, and Arm's since 2017. Four registers make up the 16 lanes.
//!
//! With `I8MM`, `smmla` takes two tokens and two rows at once, so a tile has eight bytes of a row side by side.
//! Rust has no stable intrinsics for either instruction.

use std::arch::aarch64::*;
use std::arch::{asm, is_aarch64_feature_detected};

use half::f16;

use super::{Input, LANES, Simd, intrinsics, words};

#[derive(Clone, Copy)]
pub(crate) struct Neon<const I8MM: bool>(());

type Ints = [int32x4_t; 4];
type Floats = [float32x4_t; 4];

/// Evaluates an expression for each of the four registers.
macro_rules! four {
    ($index:ident => $value:expr) => {
        four!($index in 0 1 2 3 => $value)
    };
    ($index:ident in $($register:literal)* => $value:expr) => {
        [$({
            let $index: usize = $register;
            $value
        }),*]
    };
}

impl<const I8MM: bool> Simd for Neon<I8MM> {
    type Ints = Ints;
    type Floats = Floats;

    const TOKENS: usize = 4;
    const SUMS: usize = 4;
    const STEP: usize = if I8MM { 8 } else { 4 };

    fn detect() -> Option<Self> {
        (is_aarch64_feature_detected!("dotprod") && (!I8MM || is_aarch64_feature_detected!("i8mm"))).then_some(Self(()))
    }

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "dotprod")]
        fn with_sdot<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        #[target_feature(enable = "dotprod,i8mm")]
        fn with_smmla<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` exists only if the processor has these features.
        unsafe { if const { I8MM } { with_smmla(work) } else { with_sdot(work) } }
    }

    #[inline(always)]
    fn dots<const BITS: usize, const T: usize>(
        self,
        weights: impl Fn(usize) -> Ints,
        inputs: &[Input; T],
        half: usize,
    ) -> [Ints; T] {
        let mut sums = [self.int(0); T];
        if const { I8MM } {
            self.by_pairs(&mut sums, weights, inputs, words::<BITS>(half));
        } else {
            for word in words::<BITS>(half) {
                let weights = weights(word);
                for t in 0..T {
                    // SAFETY: `self` exists only if the processor has the instruction.
                    sums[t] = four!(r => unsafe { sdot(sums[t][r], weights[r], vdupq_n_s32(inputs[t].words[word])) });
                }
            }
        }
        if BITS == 6 {
            for t in 0..T {
                sums[t] = self.add(sums[t], self.int(inputs[t].minus_32[half]));
            }
        }
        sums
    }

    intrinsics! {
        fn int(value: i32) -> Ints { [vdupq_n_s32(value); 4] }
        fn load_ints(bytes: &[u8; 4 * LANES]) -> Ints { four!(r => vreinterpretq_s32_u8(vld1q_u8(bytes[16 * r..].as_ptr()))) }
        fn and(a: Ints, b: Ints) -> Ints { four!(r => vandq_s32(a[r], b[r])) }
        fn or(a: Ints, b: Ints) -> Ints { four!(r => vorrq_s32(a[r], b[r])) }
        fn shift_left(a: Ints, bits: usize) -> Ints { four!(r => vshlq_s32(a[r], vdupq_n_s32(bits as i32))) }
        fn shift_right(a: Ints, bits: usize) -> Ints { four!(r => vshlq_s32(a[r], vdupq_n_s32(-(bits as i32)))) }

        fn float(value: f32) -> Floats { [vdupq_n_f32(value); 4] }
        fn to_floats(a: Ints) -> Floats { four!(r => vcvtq_f32_s32(a[r])) }
        fn load_halves(halves: &[f16; LANES]) -> Floats { four!(r => widen(vld1_u16(halves[4 * r..].as_ptr().cast()))) }
        fn mul(a: Floats, b: Floats) -> Floats { four!(r => vmulq_f32(a[r], b[r])) }
        fn mul_add(a: Floats, b: Floats, c: Floats) -> Floats { four!(r => vfmaq_f32(c[r], a[r], b[r])) }
        fn load(floats: [f32; LANES]) -> Floats { std::mem::transmute::<[f32; LANES], Floats>(floats) }
        fn store(a: Floats) -> [f32; LANES] { std::mem::transmute::<Floats, [f32; LANES]>(a) }
    }
}

impl<const I8MM: bool> Neon<I8MM> {
    intrinsics! {
        fn add(a: Ints, b: Ints) -> Ints { four!(r => vaddq_s32(a[r], b[r])) }
    }

    /// Two words of an input meet one vector with the rows 0 to 7, and another with the rows 8 to 15. A last token
    /// with no partner is paired with itself.
    #[inline(always)]
    fn by_pairs<const T: usize>(
        self,
        sums: &mut [Ints; T],
        weights: impl Fn(usize) -> Ints,
        inputs: &[Input; T],
        words: std::ops::Range<usize>,
    ) {
        // Each register has two rows of the first token, and then the same two of the second.
        let mut mixed = [[self.int(0); 2]; 2];
        let tokens = |pair: usize| [2 * pair, (2 * pair + 1).min(T - 1)];
        for step in words.start / 2..words.end / 2 {
            for side in 0..2 {
                let weights = weights(2 * step + side);
                for pair in 0..T.div_ceil(2) {
                    let eight = |t: usize| inputs[tokens(pair)[t]].words[2 * step..][..2].as_ptr();
                    // SAFETY: `self` exists only if the processor has the instruction, and each load reads two words.
                    unsafe {
                        let x = vcombine_s32(vld1_s32(eight(0)), vld1_s32(eight(1)));
                        mixed[pair][side] = four!(r => smmla(mixed[pair][side][r], x, weights[r]));
                    }
                }
            }
        }
        for t in 0..T {
            let part = if t % 2 == 0 { vget_low_s32 } else { vget_high_s32 };
            let registers = mixed[t / 2].as_flattened();
            // SAFETY: every such processor has these instructions.
            sums[t] = four!(r => unsafe { vcombine_s32(part(registers[2 * r]), part(registers[2 * r + 1])) });
        }
    }
}

/// Defines a function that adds the products of two registers of signed bytes to a third.
macro_rules! instruction {
    ($name:ident, $feature:literal) => {
        #[inline]
        #[target_feature(enable = $feature)]
        fn $name(mut sums: int32x4_t, a: int32x4_t, b: int32x4_t) -> int32x4_t {
            // SAFETY: it touches only these registers.
            unsafe {
                asm!(
                    concat!(stringify!($name), " {0:v}.4s, {1:v}.16b, {2:v}.16b"),
                    inout(vreg) sums, in(vreg) a, in(vreg) b,
                    options(pure, nomem, nostack, preserves_flags),
                );
            }
            sums
        }
    };
}
instruction!(sdot, "dotprod");
instruction!(smmla, "i8mm");

#[inline(always)]
fn widen(halves: uint16x4_t) -> float32x4_t {
    let floats;
    // SAFETY: every such processor has the instruction, and it touches only these registers.
    unsafe { asm!("fcvtl {0:v}.4s, {1:v}.4h", lateout(vreg) floats, in(vreg) halves, options(pure, nomem, nostack)) };
    floats
}

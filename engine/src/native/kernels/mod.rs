//! The inner loops, written once over 16 lanes and compiled for each instruction set.
//!
//! Everything here is `#[inline(always)]`, closures too, so that it lands inside [`Simd::enter`], where the
//! instructions are enabled. A token's result never depends on which other tokens share its batch.

#![allow(clippy::needless_range_loop, reason = "plain counted loops unroll into registers")]

pub(crate) mod attention;
#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
pub(crate) mod floats;
mod input;
#[cfg(target_arch = "aarch64")]
mod neon;
mod plain;
pub(super) mod products;
mod q4k;
mod q6k;
mod q8;

use half::f16;
pub(crate) use input::GROUP;
pub(super) use input::Input;
#[cfg(target_arch = "aarch64")]
pub(crate) use neon::Neon;
pub(crate) use plain::Plain;
#[cfg(target_arch = "x86_64")]
pub(crate) use {avx2::Avx2, avx512::Avx512};
pub(super) use {q4k::Q4K, q6k::Q6K, q8::Q8};

pub(super) const LANES: usize = 16;

/// An instruction set. A value of the type proves that the processor has it.
pub(crate) trait Simd: Copy + Send + Sync + 'static {
    /// 16 lanes of 32 bits: an integer each, or four bytes.
    type Ints: Copy;
    type Floats: Copy;

    /// How many tiles' products for a band of tokens fit in the registers: 1 or 2.
    const TILES: usize = 1;
    /// How many tokens attention takes at once: 4 or 8.
    const TOKENS: usize;
    /// How many sums of floats fit in the registers.
    const SUMS: usize;
    /// How many of a row's weights lie side by side in a tile, in bytes.
    const STEP: usize = 4;
    /// In how many places by turns the weights are asked for, when they are for a single token.
    const PLACES: usize = 1;

    fn detect() -> Option<Self>;
    /// Runs `work`, which must be marked `#[inline(always)]`, with the instructions enabled.
    fn enter<R>(self, work: impl FnOnce() -> R) -> R;

    fn int(self, value: i32) -> Self::Ints;
    fn load_ints(self, bytes: &[u8; 4 * LANES]) -> Self::Ints;
    fn and(self, a: Self::Ints, b: Self::Ints) -> Self::Ints;
    fn or(self, a: Self::Ints, b: Self::Ints) -> Self::Ints;
    fn shift_left(self, a: Self::Ints, bits: usize) -> Self::Ints;
    /// Keeps the sign.
    fn shift_right(self, a: Self::Ints, bits: usize) -> Self::Ints;

    /// For each input, its dot products with 16 rows. `weights(n)` gives the bytes that meet the input's nth word.
    ///
    /// | `BITS` | Weights | Words |
    /// |---|---|---|
    /// | 4 | 0 to 15 | all 8 |
    /// | 6 | -32 to 31, stored plus 32 | the 4 of one `half` |
    /// | 8 | signed | all 8 |
    fn dots<const BITS: usize, const T: usize>(
        self,
        weights: impl Fn(usize) -> Self::Ints,
        inputs: &[Input; T],
        half: usize,
    ) -> [Self::Ints; T];

    /// The same for `R` tiles. `weights` takes the tile, and then the word.
    #[inline(always)]
    fn stacked_dots<const BITS: usize, const T: usize, const R: usize>(
        self,
        weights: impl Fn(usize, usize) -> Self::Ints,
        inputs: &[Input; T],
        half: usize,
    ) -> [[Self::Ints; T]; R] {
        let mut dots = [[self.int(0); T]; R];
        for r in 0..R {
            dots[r] = self.dots::<BITS, T>(
                #[inline(always)]
                |word| weights(r, word),
                inputs,
                half,
            );
        }
        dots
    }

    /// What [`Self::dots`] starts from to take 32 off each weight, given the sums of the input's even and odd pairs.
    #[inline(always)]
    fn minus_32(sums: [i16; 2]) -> i32 {
        -32 * i32::from(sums[0] + sums[1])
    }

    fn float(self, value: f32) -> Self::Floats;
    fn to_floats(self, a: Self::Ints) -> Self::Floats;
    fn load_halves(self, halves: &[f16; LANES]) -> Self::Floats;
    fn mul(self, a: Self::Floats, b: Self::Floats) -> Self::Floats;
    /// `a * b + c`.
    fn mul_add(self, a: Self::Floats, b: Self::Floats, c: Self::Floats) -> Self::Floats;
    fn load(self, floats: [f32; LANES]) -> Self::Floats;
    fn store(self, a: Self::Floats) -> [f32; LANES];
}

/// The words of an input that [`Simd::dots`] takes.
#[inline(always)]
fn words<const BITS: usize>(half: usize) -> std::ops::Range<usize> {
    if BITS == 6 { 4 * half..4 * half + 4 } else { 0..8 }
}

/// Asks for the cache lines of `bytes` bytes from `start`, which need not be valid memory.
#[inline(always)]
fn prefetch<T>(start: *const T, bytes: usize) {
    for line in 0..bytes.div_ceil(64) {
        let address = start.cast::<i8>().wrapping_add(64 * line);
        // SAFETY: every such processor has the instruction, and it never faults.
        unsafe {
            #[cfg(target_arch = "x86_64")]
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address);
            #[cfg(target_arch = "aarch64")]
            std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(readonly, nostack, preserves_flags));
        }
    }
}

/// Implements methods of [`Simd`] whose bodies are intrinsics.
macro_rules! intrinsics {
    ($(fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty $body:block)*) => {$(
        #[inline(always)]
        fn $name(self, $($argument: $type),*) -> $result {
            // SAFETY: `self` exists only if the processor has these instructions. Loads are unaligned, and read
            // exactly the array that they are given. A vector of floats is 16 floats.
            unsafe { $body }
        }
    )*};
}
use intrinsics;

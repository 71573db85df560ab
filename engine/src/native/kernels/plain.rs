//! No particular instructions: arrays, which the compiler vectorizes as it can.

use std::array::from_fn;

use half::f16;
use half::slice::HalfFloatSliceExt;

use super::{Input, LANES, Simd, words};

#[derive(Clone, Copy)]
pub(crate) struct Plain;

type Ints = [i32; LANES];
type Floats = [f32; LANES];

/// Implements methods of [`Simd`] lane by lane.
macro_rules! lanes {
    ($lane:ident: $(fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty { $value:expr })*) => {$(
        #[inline(always)]
        fn $name(self, $($argument: $type),*) -> $result {
            from_fn(|$lane| $value)
        }
    )*};
}

impl Simd for Plain {
    type Ints = Ints;
    type Floats = Floats;

    const TOKENS: usize = 4;
    const SUMS: usize = 2;

    fn detect() -> Option<Self> {
        Some(Self)
    }

    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn dots<const BITS: usize, const T: usize>(
        self,
        weights: impl Fn(usize) -> Ints,
        inputs: &[Input; T],
        half: usize,
    ) -> [Ints; T] {
        let mut sums = from_fn(|t| self.int(if BITS == 6 { inputs[t].minus_32[half] } else { 0 }));
        for word in words::<BITS>(half) {
            let weights = weights(word);
            for t in 0..T {
                add_dots(&mut sums[t], &weights, inputs[t].words[word]);
            }
        }
        sums
    }

    fn load_halves(self, halves: &[f16; LANES]) -> Floats {
        let mut floats = [0.0; LANES];
        halves.convert_to_f32_slice(&mut floats);
        floats
    }

    fn int(self, value: i32) -> Ints {
        [value; LANES]
    }

    fn float(self, value: f32) -> Floats {
        [value; LANES]
    }

    lanes! {
        lane:
        fn load_ints(bytes: &[u8; 4 * LANES]) -> Ints { i32::from_le_bytes(bytes.as_chunks().0[lane]) }
        fn and(a: Ints, b: Ints) -> Ints { a[lane] & b[lane] }
        fn or(a: Ints, b: Ints) -> Ints { a[lane] | b[lane] }
        fn shift_left(a: Ints, bits: usize) -> Ints { a[lane] << bits }
        fn shift_right(a: Ints, bits: usize) -> Ints { a[lane] >> bits }
        fn to_floats(a: Ints) -> Floats { a[lane] as f32 }
        fn mul(a: Floats, b: Floats) -> Floats { a[lane] * b[lane] }
        fn mul_add(a: Floats, b: Floats, c: Floats) -> Floats { a[lane] * b[lane] + c[lane] }
        fn load(floats: Floats) -> Floats { floats[lane] }
        fn store(a: Floats) -> Floats { a[lane] }
    }
}

#[inline(never)]
fn add_dots(sums: &mut Ints, weights: &Ints, x: i32) {
    for lane in 0..LANES {
        for byte in 0..4 {
            sums[lane] += (weights[lane] << (8 * byte) >> 24) * (x << (8 * byte) >> 24);
        }
    }
}

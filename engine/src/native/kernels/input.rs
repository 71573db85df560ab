//! The 8-bit form of what a matrix is multiplied by.

use bytemuck::{Pod, Zeroable};

use super::{LANES, Simd, floats};

/// Inputs that share a scale.
pub(crate) const GROUP: usize = 32;

/// 32 values of one token, in 8 bits.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Input {
    pub words: [i32; GROUP / 4],
    pub scale: f32,
    /// The sum of the values, negated, for Q4_K's minimums.
    pub negated_sum: f32,
    /// [`Simd::minus_32`] for each half: Q6_K stores its weights plus 32.
    pub minus_32: [i32; 2],
    /// -128 times the sum of the bytes.
    pub minus_128: i32,
}

impl Input {
    #[inline(always)]
    pub fn new<S: Simd>(values: &[f32; GROUP]) -> Self {
        // The bits of positive floats are ordered as the floats are, and integers vectorize.
        let mut largest = 0;
        for value in values {
            largest = largest.max(value.abs().to_bits());
        }
        let scale = f32::from_bits(largest) / 127.0;
        let inverse = if scale >= f32::MIN_POSITIVE { 1.0 / scale } else { 0.0 };
        let mut bytes = [0i8; GROUP];
        for index in 0..GROUP {
            bytes[index] = floats::nearest(values[index] * inverse) as i8;
        }
        let mut sums = [[0; 2]; 2];
        for index in 0..GROUP {
            sums[index / LANES][index / 2 % 2] += i16::from(bytes[index]);
        }
        let sum = i32::from(sums[0][0] + sums[0][1] + sums[1][0] + sums[1][1]);
        Self {
            words: bytemuck::cast(bytes),
            scale,
            negated_sum: -scale * sum as f32,
            minus_32: [S::minus_32(sums[0]), S::minus_32(sums[1])],
            minus_128: -128 * sum,
        }
    }
}

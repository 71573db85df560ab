//! Loops over floats, in a form that the compiler vectorizes.

use super::LANES;

/// Adding this leaves a small float's nearest integer in the lowest bits.
const ROUNDER: f32 = 12_582_912.0;

#[inline(always)]
pub(crate) fn nearest(x: f32) -> i32 {
    (x + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits()) as i32
}

/// `e^x` to about 7 digits, and exactly 0 far below zero.
#[inline(always)]
fn exp(x: f32) -> f32 {
    const LN_2: (f32, f32) = (355.0 / 512.0, -2.121_944_4e-4);
    let x = x.clamp(-88.0, 88.0);
    let twos = nearest(x * std::f32::consts::LOG2_E);
    let rest = (twos as f32).mul_add(-LN_2.1, (twos as f32).mul_add(-LN_2.0, x));
    let mut series = 1.0f32 / 720.0;
    for coefficient in [1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0] {
        series = series.mul_add(rest, coefficient);
    }
    series * f32::from_bits(((twos + 127) as u32) << 23)
}

#[inline(always)]
pub(crate) fn norm(x: &[f32], weight: &[f32], epsilon: f32, out: &mut [f32]) {
    let mut squares = [0.0f32; LANES];
    for chunk in x.as_chunks::<LANES>().0 {
        for lane in 0..LANES {
            squares[lane] = chunk[lane].mul_add(chunk[lane], squares[lane]);
        }
    }
    let scale = (squares.iter().sum::<f32>() / x.len() as f32 + epsilon).sqrt().recip();
    for ((out, x), weight) in out.iter_mut().zip(x).zip(weight) {
        *out = x * scale * weight;
    }
}

#[inline(always)]
pub(crate) fn gate(gate: &mut [f32], up: &[f32]) {
    for (gate, up) in gate.iter_mut().zip(up) {
        *gate = *gate / (1.0 + exp(-*gate)) * up;
    }
}

/// Turns more scores into softmax weights, short of the division, and updates the highest score and the weights' sums.
/// Returns what the earlier weights must be multiplied by.
#[inline(always)]
pub(crate) fn soften(scores: &mut [[f32; LANES]], scale: f32, top: &mut f32, totals: &mut [f32; LANES]) -> f32 {
    let higher = |a: f32, b: f32| if b > a { b } else { a };
    let mut tops = [*top; LANES];
    for chunk in scores.iter() {
        for lane in 0..LANES {
            tops[lane] = higher(tops[lane], chunk[lane]);
        }
    }
    for half in [8, 4, 2, 1] {
        for lane in 0..half {
            tops[lane] = higher(tops[lane], tops[lane + half]);
        }
    }
    let fading = exp((std::mem::replace(top, tops[0]) - tops[0]) * scale);
    for score in scores.as_flattened_mut() {
        *score = exp((*score - tops[0]) * scale);
    }
    let mut sums = *totals;
    for sum in &mut sums {
        *sum *= fading;
    }
    for chunk in scores.iter() {
        for lane in 0..LANES {
            sums[lane] += chunk[lane];
        }
    }
    *totals = sums;
    fading
}

/// Layer normalization, before its weight and bias.
#[inline(always)]
pub(crate) fn standardize(x: &mut [f32], epsilon: f32) {
    let mean = sum_of(x, |value| value) / x.len() as f32;
    let scale = (sum_of(x, |value| (value - mean) * (value - mean)) / x.len() as f32 + epsilon).sqrt().recip();
    for value in x {
        *value = (*value - mean) * scale;
    }
}

#[inline(always)]
fn sum_of(x: &[f32], term: impl Fn(f32) -> f32) -> f32 {
    let mut sums = [0.0; LANES];
    for chunk in x.as_chunks::<LANES>().0 {
        for lane in 0..LANES {
            sums[lane] += term(chunk[lane]);
        }
    }
    sums.iter().sum()
}

/// With erf as in Abramowitz and Stegun's formula 7.1.28, good to 6 digits.
#[inline(always)]
pub(crate) fn gelu(x: f32) -> f32 {
    let (z, mut series) = (x.abs() * std::f32::consts::FRAC_1_SQRT_2, 0.0);
    for coefficient in [4.30638e-5, 2.765672e-4, 1.520143e-4, 9.270527e-3, 4.228201e-2, 7.052308e-2, 1.0] {
        series = series * z + coefficient;
    }
    0.5 * (x + x.abs() * (1.0 - f32::recip(series).powi(16)))
}

#[cfg(test)]
mod tests {
    #[test]
    fn exp_is_close_and_vanishes() {
        for step in -800..800 {
            let x = step as f32 / 10.0;
            assert!((super::exp(x) / x.exp() - 1.0).abs() < 1e-6, "{x}");
        }
        assert_eq!([super::exp(f32::NEG_INFINITY), super::exp(0.0)], [0.0, 1.0]);
    }
}

//! Sound as Whisper sees it: the loudness of each band of pitches, a hundred times a second.

use std::f32::consts::TAU;

use realfft::RealFftPlanner;

use super::{SAMPLE_RATE, WINDOW};

const FRAME: usize = 400;
const HOP: usize = 160;
pub(super) const FRAMES: usize = WINDOW / HOP;

/// A row of `bands` values for each of [`FRAMES`]. A shorter sound is followed by silence.
pub(super) fn spectrogram(samples: &[f32], bands: usize) -> Vec<f32> {
    let transform = RealFftPlanner::new().plan_fft_forward(FRAME);
    let (mut frame, mut spectrum) = (transform.make_input_vec(), transform.make_output_vec());
    let hann: Vec<f32> = (0..FRAME).map(|at| 0.5 - 0.5 * (TAU * at as f32 / FRAME as f32).cos()).collect();
    let filters = filters(bands);
    let mut levels = Vec::with_capacity(FRAMES * bands);
    for centre in (0..WINDOW).step_by(HOP) {
        for (at, (value, weight)) in frame.iter_mut().zip(&hann).enumerate() {
            // The window's two ends are mirrors.
            let index = (centre + at).abs_diff(FRAME / 2);
            *value = samples.get(index.min(2 * (WINDOW - 1) - index)).unwrap_or(&0.0) * weight;
        }
        transform.process(&mut frame, &mut spectrum).expect("the buffers are the transform's own");
        levels.extend(filters.iter().map(|filter| {
            let power: f32 = filter.iter().map(|&(bin, weight)| spectrum[bin].norm_sqr() * weight).sum();
            power.max(1e-10).log10()
        }));
    }
    let floor = levels.iter().copied().fold(f32::MIN, f32::max) - 8.0;
    levels.iter().map(|level| (level.max(floor) + 4.0) / 4.0).collect()
}

/// Triangles of equal area on Slaney's scale, each as its bins with their weights.
fn filters(bands: usize) -> Vec<Vec<(usize, f32)>> {
    // The scale is linear up to 1 kHz, which is 15 on it, and then takes 27 steps to each factor of 6.4.
    let step = 6.4f32.ln() / 27.0;
    let hertz = |mel: f32| if mel < 15.0 { mel * 1000.0 / 15.0 } else { 1000.0 * ((mel - 15.0) * step).exp() };
    let top = 15.0 + (SAMPLE_RATE as f32 / 2000.0).ln() / step;
    let corners: Vec<f32> = (0..bands + 2).map(|at| hertz(top * at as f32 / (bands + 1) as f32)).collect();
    let triangle = |&[low, peak, high]: &[f32; 3]| {
        let weight = |bin: usize| {
            let pitch = (bin * SAMPLE_RATE / FRAME) as f32;
            ((pitch - low) / (peak - low)).min((high - pitch) / (high - peak)) * 2.0 / (high - low)
        };
        (0..=FRAME / 2).map(|bin| (bin, weight(bin))).filter(|(_, weight)| *weight > 0.0).collect()
    };
    corners.array_windows().map(triangle).collect()
}

/// By how many decibels the sound rises above its own background, in the pitches of a voice.
///
/// Speech comes in syllables. A fan, a hum and a hiss stay level, however loud they are.
pub(super) fn liveliness(levels: &[f32], bands: usize, samples: usize) -> f32 {
    const SYLLABLE: usize = 8;
    let frames = &levels[..samples / HOP * bands];
    let mut rises = Vec::new();
    // Groups of bands are judged apart, so that a low rumble doesn't hide a voice above it.
    for first in (bands / 10..bands * 7 / 10).step_by(bands / 10) {
        let loudness = |syllable: &[f32]| {
            let group = syllable.chunks_exact(bands).flat_map(|frame| &frame[first..first + bands / 10]);
            10.0 * group.map(|level| 10f32.powf(4.0 * level)).sum::<f32>().log10()
        };
        let mut syllables: Vec<f32> = frames.chunks_exact(SYLLABLE * bands).map(loudness).collect();
        syllables.sort_by(f32::total_cmp);
        // The second loudest, since one click is no word.
        if let [.., loud, _] = syllables[..] {
            rises.push(loud - syllables[syllables.len() / 5]);
        }
    }
    rises.into_iter().fold(0.0, f32::max)
}

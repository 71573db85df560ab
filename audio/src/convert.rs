//! Mixes channels into one, and changes the rate.

use std::ops::RangeInclusive;

use ember_protocol::{Error, Result};
use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{Fft, FixedSync, Resampler};

use crate::Sound;

/// From below a telephone's to above a studio's. The resampler's memory grows with the rate.
const RATES: RangeInclusive<u32> = 1_000..=768_000;
const CHUNK: usize = 1024;

pub(crate) struct Converter {
    resampler: Fft<f32>,
    rates: (u32, usize),
    waiting: Vec<f32>,
    /// Samples pushed, and those that the resampler has made, its delay included.
    taken: usize,
    made: usize,
}

impl Converter {
    pub fn new(from: u32, to: usize) -> Result<Self> {
        if !RATES.contains(&from) {
            return Err(Error::bad_input(format!("The recording is damaged: it claims {from} samples a second.")));
        }
        let resampler = Fft::new(from as usize, to, CHUNK, 1, FixedSync::Both).map_err(failed)?;
        Ok(Self { resampler, rates: (from, to), waiting: Vec::new(), taken: 0, made: 0 })
    }

    pub fn from(&self) -> u32 {
        self.rates.0
    }

    pub fn push(&mut self, sound: &Sound, out: &mut Vec<f32>) -> Result<()> {
        let frames = sound.samples.chunks_exact(sound.channels.max(1));
        self.taken += frames.len();
        let mixed = frames.map(|frame| frame.iter().sum::<f32>() / frame.len() as f32);
        // A file of floats can hold anything, and one such value would spoil all that is near it.
        self.waiting.extend(mixed.map(|sample| if sample.is_finite() { sample.clamp(-4.0, 4.0) } else { 0.0 }));
        self.convert(out)
    }

    /// Gives the rest, so that the sound keeps its length.
    pub fn finish(mut self, out: &mut Vec<f32>) -> Result<()> {
        let all = self.resampler.output_delay()
            + (self.taken as u64 * self.rates.1 as u64 / u64::from(self.rates.0)) as usize;
        let mut rest = Vec::new();
        let missing = all.saturating_sub(self.made.max(self.resampler.output_delay()));
        while rest.len() < missing {
            self.waiting.resize(self.resampler.input_frames_next(), 0.0);
            self.convert(&mut rest)?;
        }
        out.extend(&rest[..missing]);
        Ok(())
    }

    fn convert(&mut self, out: &mut Vec<f32>) -> Result<()> {
        let (size, mut converted) =
            (self.resampler.input_frames_next(), vec![0.0; self.resampler.output_frames_next()]);
        for chunk in self.waiting.chunks_exact(size) {
            let (length, input) = (converted.len(), InterleavedSlice::new(chunk, 1, size).map_err(failed)?);
            let mut output = InterleavedSlice::new_mut(&mut converted, 1, length).map_err(failed)?;
            self.resampler.process_into_buffer(&input, &mut output, None).map_err(failed)?;
            out.extend(converted.iter().skip(self.resampler.output_delay().saturating_sub(self.made)));
            self.made += length;
        }
        self.waiting.drain(..self.waiting.len() / size * size);
        Ok(())
    }
}

fn failed(error: impl std::fmt::Display) -> Error {
    Error::failed(format!("The recording's rate couldn't be changed: {error}."))
}

#[cfg(test)]
mod tests {
    use std::f32::consts::TAU;

    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(Config { cases: 40, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

        #[test]
        fn a_tone_keeps_its_length_pitch_and_timing(
            rate in prop::sample::select(vec![8_000, 11_025, 16_000, 22_050, 44_100, 48_000, 96_000, 37_801]),
            (channels, frames, packet) in (1..7usize, 0..30_000usize, 1..3_000usize),
        ) {
            let tone = |at: usize, rate: u32| (TAU * (200 * at % rate as usize) as f32 / rate as f32).sin() / 2.0;
            let samples: Vec<f32> = (0..frames).flat_map(|at| vec![tone(at, rate); channels]).collect();
            let (mut converter, mut out) = (Converter::new(rate, 16_000).unwrap(), Vec::new());
            for samples in samples.chunks(packet * channels) {
                converter.push(&Sound { samples: samples.to_vec(), channels, rate }, &mut out).unwrap();
            }
            converter.finish(&mut out).unwrap();
            prop_assert_eq!(out.len(), frames * 16_000 / rate as usize);
            for (at, sample) in out.iter().enumerate().take(out.len().saturating_sub(200)).skip(200) {
                prop_assert!((sample - tone(at, 16_000)).abs() < 0.05, "{sample} at {at}");
            }
        }
    }
}

//! With the real whisper-base.

use candle_core::{DType, Device, IndexOp, Tensor};
use candle_transformers::models::whisper;

use super::*;
use crate::tests::{Noise, divergence, installed};

const ANY: Listening = Listening { language: None, favoured: &[], priority: Priority::Chat };

/// Four seconds of notes that come and go, over a little noise.
fn notes() -> Vec<f32> {
    let mut noise = Noise(3);
    let sample = |at: usize| {
        let time = at as f32 / SAMPLE_RATE as f32;
        (time * 9.0).sin().max(0.0) * (time * 900.0 * (2.0 + (time * 3.0).floor() % 4.0)).sin() / 3.0
            + noise.next() / 50.0
    };
    (0..4 * SAMPLE_RATE).map(sample).collect()
}

#[test]
fn real_model_logits_agree_with_candle_transformers() {
    let folder = installed("whisper-base");
    let ours = Transcriber::load(&folder).unwrap();
    let levels = mel::spectrogram(&notes(), ours.config.bands);
    let tokens = [ours.marks.start, ours.marks.languages["<|en|>"], ours.marks.tasks.transcribe, 50364, 440];
    let mut memory = ours.network.listen(&ours.weights, &levels, &|| Ok(())).unwrap();
    let found = [0..1, 1..4, 4..5].map(|new| ours.network.next(&ours.weights, &mut memory, &tokens[new]).unwrap());

    let weights = std::fs::read(folder.join("model.safetensors")).unwrap();
    let weights = candle_nn::VarBuilder::from_buffered_safetensors(weights, DType::F32, &Device::Cpu).unwrap();
    let config = checkpoint::read_json(&folder.join("config.json")).unwrap();
    let mut theirs = whisper::model::Whisper::load(&weights, config).unwrap();
    let levels = Tensor::from_vec(levels, (1, mel::FRAMES, ours.config.bands), &Device::Cpu).unwrap();
    let sound = theirs.encoder.forward(&levels.t().unwrap().contiguous().unwrap(), true).unwrap();
    let states = theirs.decoder.forward(&Tensor::new(&[tokens], &Device::Cpu).unwrap(), &sound, true).unwrap();
    let expected = theirs.decoder.final_linear(&states).unwrap();
    for (found, position) in found.iter().zip([0, 3, 4]) {
        let divergence = divergence(found, &expected.i((0, position)).unwrap().to_vec1().unwrap());
        assert!(divergence < 0.03, "{divergence} at {position}");
    }
}

#[test]
fn a_tone_is_loudest_in_its_own_band() {
    // The middles of three of Whisper's 80 bands.
    for (hertz, band) in [(409.6, 10), (1_721.7, 40), (5_445.0, 70)] {
        let tone = |at| (std::f32::consts::TAU * hertz * at as f32 / SAMPLE_RATE as f32).sin();
        let levels = mel::spectrogram(&Vec::from_iter((0..SAMPLE_RATE).map(tone)), 80);
        let loudest = levels[50 * 80..][..80].iter().enumerate().max_by(|a, b| a.1.total_cmp(b.1));
        assert_eq!(loudest.unwrap().0, band);
    }
}

#[test]
fn real_model_hears_nothing_where_nobody_speaks() {
    let (model, mut noise) = (Transcriber::load(&installed("whisper-base")).unwrap(), Noise(1));
    let hiss = Vec::from_iter((0..5 * SAMPLE_RATE).map(|_| noise.next() / 3.0));
    let bursts = hiss.iter().enumerate().map(|(at, sample)| if at % 9_000 < 2_000 { *sample } else { 0.0 }).collect();
    for sound in [Vec::new(), vec![0.5], vec![0.0; WINDOW + 9], hiss, bursts, notes()] {
        let heard = model.hear(&sound, ANY, &Cancel::new()).unwrap();
        assert_eq!(heard, Heard { language: None, lines: Vec::new(), used: sound.len().min(WINDOW) });
    }
}

#[test]
fn real_model_in_the_background_waits_for_urgent_work() {
    let (model, cancel) = (Transcriber::load(&installed("whisper-base")).unwrap(), Cancel::new());
    std::thread::scope(|scope| {
        let _urgent = Urgent::new();
        let waiting =
            scope.spawn(|| model.hear(&notes(), Listening { priority: Priority::Background, ..ANY }, &cancel));
        // The same work, twice over, begins later and ends first.
        (0..2).for_each(|_| drop(model.hear(&notes(), ANY, &Cancel::new()).unwrap()));
        cancel.cancel();
        assert!(matches!(waiting.join().unwrap(), Err(Error::Cancelled)));
    });
}

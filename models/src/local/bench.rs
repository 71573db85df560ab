//! Times the engine that chat uses.

use ember_engine::{Engine, Options, Speed};
use ember_protocol::{Error, Result};

use super::{Library, blocking, devices, worded};

const ROUNDS: usize = 3;

/// The work to time.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Workload {
    /// Tokens that each stream reads.
    pub prompt: usize,
    /// Tokens that each stream writes.
    pub decode: usize,
    pub streams: usize,
    /// Absent for as many as chat uses.
    pub threads: Option<usize>,
    /// A device's id. Absent for the one that chat uses.
    pub device: Option<String>,
}

/// Tokens a second, as medians of three rounds. Proofreading is timed once.
#[derive(Debug, Clone, PartialEq)]
pub struct Speeds {
    pub model: String,
    pub device: String,
    pub prefill: f64,
    pub decode_alone: f64,
    /// Summed over all streams.
    pub decode_together: f64,
    /// Writing a corrected text.
    pub rewrite: f64,
}

impl Library {
    /// Times the chosen chat model.
    pub async fn bench(&self, Workload { prompt, decode, streams, threads, device }: Workload) -> Result<Speeds> {
        let device = device.as_deref().map(devices::named).transpose()?;
        if threads.is_some() && device == Some(ember_engine::Device::Candle) {
            return Err(Error::bad_input("candle takes its number of threads from RAYON_NUM_THREADS alone."));
        }
        let choice = self.0.installed_choice()?;
        let context = self.0.context(&choice)?;
        if prompt.saturating_add(decode).saturating_mul(streams) > context {
            return Err(Error::bad_input(format!(
                "{streams} streams of {prompt} and {decode} tokens don't fit the context of {context}. Ask for fewer."
            )));
        }
        let options = Options { context, threads: threads.unwrap_or(Options::default().threads), spare: 0 };
        let devices = device.map_or_else(|| devices::in_order(&choice), |device| vec![device]);
        let (model, path) = (choice.name, choice.path);
        blocking(move |cancel| {
            let engine = Engine::load_on(&devices, &path, options, cancel).map_err(worded)?;
            let run = |prompt, decode, streams| {
                engine.bench(ember_engine::Workload { prompt, decode, streams }, cancel).map_err(worded)
            };
            run(8, 2, 1)?;
            let rounds = |streams| (0..ROUNDS).map(|_| run(prompt, decode, streams)).collect::<Result<Vec<_>>>();
            let alone = rounds(1)?;
            let together = if streams == 1 { alone.clone() } else { rounds(streams)? };
            Ok(Speeds {
                model,
                device: engine.device().name().to_owned(),
                prefill: median(&alone, |speed| speed.prefill),
                decode_alone: median(&alone, |speed| speed.decode),
                decode_together: median(&together, |speed| speed.decode),
                rewrite: engine.bench_rewrite(cancel).map_err(worded)?,
            })
        })
        .await
    }
}

fn median(rounds: &[Speed], figure: fn(&Speed) -> f64) -> f64 {
    let mut figures: Vec<f64> = rounds.iter().map(figure).collect();
    figures.sort_by(f64::total_cmp);
    figures[figures.len() / 2]
}

//! Lets the machine say which of its devices runs a model best.

use std::path::Path;

use super::{Speed, Workload};
use crate::{Cancel, Device, Engine, Error, Options, Result};

/// The tokens that an ordinary turn reads, and that it writes.
const TURN: (f64, f64) = (200.0, 100.0);

/// Tries a model on each device for some seconds, and returns them with the fastest first. One that fails, or that
/// gives a wrong answer, has no speed.
pub fn try_devices(devices: &[Device], path: &Path, cancel: &Cancel) -> Result<Vec<(Device, Option<Speed>)>> {
    let trial = |device| {
        let engine = Engine::load_on(&[device], path, Options::default(), cancel)?;
        // This also has Metal compile its kernels.
        engine.self_check(cancel)?;
        engine.bench(Workload { prompt: 64, decode: 12, streams: 1 }, cancel)
    };
    let mut trials = Vec::new();
    for &device in devices {
        match trial(device) {
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            outcome => trials.push((device, outcome.ok())),
        }
    }
    let seconds = |speed: Option<Speed>| speed.map_or(f64::INFINITY, |own| TURN.0 / own.prefill + TURN.1 / own.decode);
    trials.sort_by(|a, b| seconds(a.1).total_cmp(&seconds(b.1)));
    Ok(trials)
}

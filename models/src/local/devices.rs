//! Which device a model runs on. Where a machine has rivals, a trial after the download decides.

use std::path::{Path, PathBuf};

use ember_engine::{Cancel, Device};
use ember_protocol::{Error, Result};
use serde::{Deserialize, Serialize};

use super::library::{Choice, Shared};
use super::{Library, worded};

/// Nobody knows beforehand which of these is the fastest.
const RIVALS: [Device; 3] = [Device::Metal, Device::I8mm, Device::Neon];

/// How one device did. A model's trials are stored beside it, the fastest first.
#[derive(Debug, Serialize, Deserialize)]
struct Trial {
    device: String,
    /// Tokens a second, in reading and in writing. A device that failed has none.
    speeds: Option<(f64, f64)>,
}

/// This machine's devices, in the order of preference.
pub(super) fn present() -> impl Iterator<Item = Device> {
    Device::ALL.into_iter().filter(|device| device.is_present())
}

/// The device of this machine that has an id.
pub(super) fn named(id: &str) -> Result<Device> {
    present().find(|device| device.id().eq_ignore_ascii_case(id)).ok_or_else(|| {
        let ids: Vec<&str> = present().map(Device::id).collect();
        Error::bad_input(format!("This computer has no device “{id}”. Choose one of {}.", ids.join(", ")))
    })
}

impl Shared {
    /// Tries a downloaded model on this machine's rivals, unless all have passed before. It blocks.
    pub fn try_rivals(&self, weights: &Path, cancel: &Cancel) -> Result<()> {
        let rivals: Vec<Device> = present().filter(|device| RIVALS.contains(device)).collect();
        let passed = trials(weights).into_iter().filter(|trial| trial.speeds.is_some());
        if rivals.len() < 2 || passed.count() == rivals.len() {
            return Ok(());
        }
        self.residence.make_room();
        try_out(&rivals, weights, cancel)
    }
}

fn try_out(devices: &[Device], weights: &Path, cancel: &Cancel) -> Result<()> {
    let found = ember_engine::try_devices(devices, weights, cancel).map_err(worded)?;
    // Then the devices aren't at fault.
    if found.iter().all(|(_, speed)| speed.is_none()) {
        return Ok(());
    }
    let found = found.into_iter().map(|(device, speed)| Trial {
        device: device.id().into(),
        speeds: speed.map(|speed| (speed.prefill, speed.decode)),
    });
    let json = serde_json::json!(Vec::from_iter(found)).to_string();
    std::fs::write(record(weights), json)
        .map_err(|error| Error::io("save the trial of this computer's devices", &error))
}

/// The devices to load a model on: those that passed its trial, and then those that had none.
pub(super) fn in_order(choice: &Choice) -> Vec<Device> {
    ranked(&trials_of(choice))
}

fn ranked(trials: &[Trial]) -> Vec<Device> {
    let passed = trials.iter().filter(|trial| trial.speeds.is_some()).filter_map(|trial| named(&trial.device).ok());
    passed.chain(present().filter(|device| trials.iter().all(|trial| trial.device != device.id()))).collect()
}

fn trials_of(choice: &Choice) -> Vec<Trial> {
    if choice.entry.is_some() { trials(&choice.path) } else { Vec::new() }
}

/// A damaged record counts as none.
fn trials(weights: &Path) -> Vec<Trial> {
    std::fs::read(record(weights)).ok().and_then(|json| serde_json::from_slice(&json).ok()).unwrap_or_default()
}

fn record(weights: &Path) -> PathBuf {
    weights.with_file_name("devices.json")
}

impl Library {
    /// What the chosen model runs on, and how each device did in its trial.
    pub fn devices(&self) -> String {
        described(&self.0.choice().map(|choice| trials_of(&choice)).unwrap_or_default())
    }
}

fn described(trials: &[Trial]) -> String {
    let outcome = |trial: &Trial| {
        let name = named(&trial.device).ok()?.name();
        Some(match trial.speeds {
            Some((prefill, decode)) => format!("{name} reads {prefill:.0} tokens a second and writes {decode:.0}"),
            None => format!("{name} failed its trial"),
        })
    };
    let first = ranked(trials).first().map(|device| device.name().to_owned());
    first.into_iter().chain(trials.iter().filter_map(outcome)).collect::<Vec<_>>().join("; ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fastest_device_that_was_right_comes_first_and_one_that_failed_is_never_used() {
        let folder = tempfile::tempdir().unwrap();
        let weights = folder.path().join("model.gguf");
        let json = r#"[{"device": "other", "speeds": [9, 9]}, {"device": "candle", "speeds": [8, 2]}, {"device": "portable"}]"#;
        std::fs::write(record(&weights), json).unwrap();
        let order = ranked(&trials(&weights));
        assert!(order[0] == Device::Candle && !order.contains(&Device::Portable), "{order:?}");
        let expected = "CPU (candle); CPU (candle) reads 8 tokens a second and writes 2; CPU failed its trial";
        assert_eq!(described(&trials(&weights)), expected);

        std::fs::write(record(&weights), "[{").unwrap();
        // There is no model, so both fail.
        try_out(&[Device::Portable, Device::Candle], &weights, &Cancel::new()).unwrap();
        assert_eq!(ranked(&trials(&weights)), Vec::from_iter(present()));
    }
}

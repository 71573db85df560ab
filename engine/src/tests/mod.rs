//! Tests of the engine as a whole, and what they share.

mod families;
mod files;
mod fixed_prompts;
mod random_model;
mod real_model;
mod scheduling;

use std::path::PathBuf;
use std::sync::mpsc;

pub(crate) use random_model::Noise;

use crate::{Cancel, Device, Engine, Error, Event, Finish, Handle, Message, Options, Request, Role, Sampling, Usage};

pub(crate) fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(7);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}

pub(crate) fn installed(name: &str) -> PathBuf {
    let folder = |variable| std::env::var_os(variable).map(PathBuf::from);
    let home = std::env::home_dir().unwrap_or_default();
    let cache = match std::env::consts::OS {
        "macos" => home.join("Library/Caches"),
        _ => folder("XDG_CACHE_HOME").unwrap_or(home.join(".cache")),
    };
    let path = folder("EMBER_MODELS").unwrap_or(cache.join("ember/models")).join(name);
    assert!(path.exists(), "{} is missing: run scripts/test", path.display());
    path
}

/// How far the two rows' probabilities differ, in nats.
pub(crate) fn divergence(found: &[f32], expected: &[f32]) -> f32 {
    let log_total = |logits: &[f32]| logits.iter().map(|logit| f64::from(*logit).exp()).sum::<f64>().ln() as f32;
    let (found_total, total) = (log_total(found), log_total(expected));
    found.iter().zip(expected).map(|(a, b)| (b - total).exp() * ((b - total) - (a - found_total))).sum()
}

/// The model on each device that this machine has.
fn on_every_device(path: &std::path::Path) -> impl Iterator<Item = Engine> {
    let load = |device| Engine::load_on(&[device], path, Options::default(), &Cancel::new()).unwrap();
    Device::ALL.into_iter().filter(|device| device.is_present()).map(load)
}

/// Without this, an emulator that lacks some instructions would pass every test of their kernels.
#[test]
fn expected_devices_are_present() {
    let present: Vec<_> = Device::ALL.into_iter().filter(|device| device.is_present()).map(Device::id).collect();
    let expected = std::env::var("EXPECT_DEVICES").unwrap_or("portable".into());
    assert!(expected.split(' ').all(|id| present.contains(&id)), "{present:?}");
}

/// The logits of each position from `first` on. Earlier tokens may come from the cache.
fn logits(engine: &Engine, tokens: &[u32], first: usize) -> Vec<Vec<f32>> {
    let (sender, rows) = mpsc::channel();
    engine.score(tokens.to_vec(), first, move |row| sender.send(row).unwrap(), &Cancel::new()).unwrap();
    rows.try_iter().collect()
}

fn question(text: &str, max_tokens: usize) -> Request {
    let messages = vec![Message::new(Role::User, text)];
    Request { messages, max_tokens, sampling: Sampling::GREEDY, ..Request::default() }
}

struct Pending {
    handle: Handle,
    events: mpsc::Receiver<Event>,
}

#[derive(Debug)]
struct Answer {
    text: String,
    reason: Finish,
    usage: Usage,
}

fn start(engine: &Engine, request: Request) -> Pending {
    let (sender, events) = mpsc::channel();
    Pending { handle: engine.submit(request, move |event| drop(sender.send(event))), events }
}

fn answer(events: &mpsc::Receiver<Event>) -> Result<Answer, Error> {
    let mut text = String::new();
    loop {
        match events.recv().expect("a request ends with an event that says so") {
            Event::Text(more) => text += &more,
            Event::Finished { reason, usage } => return Ok(Answer { text, reason, usage }),
            Event::Failed(error) => return Err(error),
            Event::Started | Event::Reading { .. } => {}
        }
    }
}

fn ask(engine: &Engine, request: Request) -> Result<Answer, Error> {
    answer(&start(engine, request).events)
}

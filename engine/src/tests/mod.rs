//! Tests of the engine as a whole, and what they share.

mod families;
mod files;
mod fixed_prompts;
mod random_model;
mod real_model;
mod scheduling;

use std::sync::mpsc;

pub(crate) use random_model::Noise;

use crate::{Cancel, Device, Engine, Error, Event, Finish, Handle, Message, Options, Request, Role, Sampling, Usage};

pub(crate) fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(7);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}

/// The model on each device that this machine has.
fn on_every_device(path: &std::path::Path) -> impl Iterator<Item = Engine> {
    Device::ALL.into_iter().filter_map(|device| {
        match Engine::load_on(&[device], path, Options::default(), &Cancel::new()) {
            Err(Error::Unsupported(_)) if !is_present(device) => None,
            engine => Some(engine.unwrap()),
        }
    })
}

/// Whether a model must load on `device`, so that kernels which turn it down can't go untested.
fn is_present(device: Device) -> bool {
    match device {
        #[cfg(target_arch = "x86_64")]
        Device::Avx512 => <crate::native::Avx512 as crate::native::Simd>::detect().is_some(),
        #[cfg(target_arch = "x86_64")]
        Device::Avx2 => <crate::native::Avx2 as crate::native::Simd>::detect().is_some(),
        other => other == Device::Portable,
    }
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

//! Times a search at 10,000 and 100,000 messages. It fails when a target is missed.
//!
//! The messages are made up, with word frequencies by Zipf's law, and their stored vectors are random: embedding
//! them would take ten minutes and change no timing. Each query is embedded by the real model, within its time.

use std::sync::Arc;
use std::time::{Duration, Instant};

use ember_guard::Net;
use ember_mind::Mind;
use ember_models::{Embedder, Library};
use ember_protocol::{Labels, Message, Result, Role};
use ember_state::{Home, State, SystemClock};
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

const VOCABULARY: f64 = 20_000.0;

struct RandomVectors;

impl Embedder for RandomVectors {
    fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        let mut rng = rand::rng();
        Ok(texts.iter().map(|_| (0..384).map(|_| rng.random_range(-0.088..0.088)).collect()).collect())
    }
}

fn words(rng: &mut StdRng, count: usize) -> String {
    (0..count).map(|_| format!("w{}", VOCABULARY.powf(rng.random()) as u32)).collect::<Vec<_>>().join(" ")
}

fn message(state: &State, number: usize, text: String) -> Message {
    Message {
        id: number.to_string().into(),
        conversation: (number / 40).to_string().into(),
        role: if number.is_multiple_of(2) { Role::User } else { Role::Assistant },
        speaker: None,
        time: state.clock.now().fixed_offset(),
        text,
        run: None,
        attachments: Vec::new(),
        labels: Labels::default(),
    }
}

/// The median and the 95th percentile of 100 runs.
fn time(mut work: impl FnMut() -> Result<()>) -> Result<(Duration, Duration)> {
    let once = |_| {
        let start = Instant::now();
        work().map(|()| start.elapsed())
    };
    let mut times = (0..100).map(once).collect::<Result<Vec<_>>>()?;
    times.sort();
    Ok((times[49], times[94]))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    let state = State::open(Home::at(folder.path()), Arc::new(SystemClock))?;
    let embedder = Library::new(state.clone(), Net::new(state.clone()), Home::models_from_environment()?).embedder();
    embedder.embed(&["loads the model"])?;
    let (mut rng, mut medians) = (StdRng::seed_from_u64(1), Vec::new());
    for range in [0..10_000, 10_000..100_000] {
        let size = range.end;
        let messages = range.map(|number| message(&state, number, words(&mut rng, 25))).collect();
        state.store.import_messages(messages, |_| String::new())?;
        Mind::new(state.clone(), Arc::new(RandomVectors), None).index_messages(u32::MAX)?;

        let (mind, start) = (Mind::new(state.clone(), embedder.clone(), None), Instant::now());
        mind.search("w1", 10)?;
        let first = start.elapsed();
        let (median, slow) =
            time(|| mind.search(&words(&mut rng, 6), 10).map(|found| assert_eq!(found.hits.len(), 10)))?;
        println!(
            "search, {size} messages: median {median:.1?}, 95th percentile {slow:.1?}, a process's first {first:.0?}"
        );
        medians.push(median);
    }

    assert!(medians[1] < Duration::from_millis(50), "search must take under 50 ms");
    assert!(medians[1] <= medians[0] * 10, "search must grow no faster than linearly");
    Ok(())
}

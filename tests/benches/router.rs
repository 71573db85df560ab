//! How long the router takes to train, to load, and to route.
#![allow(clippy::unwrap_used, reason = "all of this is test code")]

use std::time::Instant;

use ember_assistant::route::{Router, Routing, Surroundings};
use ember_tests::{Rig, Script};

const ROUNDS: usize = 100;

#[tokio::main]
async fn main() {
    let rig = Rig::new(&Script::new(|_| ""));
    rig.ember.library().ensure_embedder().await.unwrap();
    let (embedder, folder) = (rig.ember.library().embedder(), tempfile::tempdir().unwrap());
    embedder.embed(&["warm"]).unwrap();
    let open = |doing| {
        let (router, start) = (Router::new(embedder.clone(), folder.path().into()), Instant::now());
        router.warm().unwrap();
        println!("{doing}: {:.0?}", start.elapsed());
        router
    };
    open("training");
    let router = open("loading the weights");

    let pasted =
        format!("Summarize this in 3 bullets: {}", "The council met and agreed to mend the old bridge. ".repeat(2_000));
    for (name, text) in [
        ("one request", "Remind me on Saturday to pick up the cake"),
        ("three actions", "Add salt to my shopping list, show my calendar and tell me the weather"),
        ("100 kB of pasted text", &pasted),
    ] {
        let time = |_| {
            let start = Instant::now();
            router.route(text, &Surroundings::default()).unwrap();
            start.elapsed()
        };
        let mut times: Vec<_> = (0..ROUNDS).map(time).collect();
        times.sort();
        println!("{name}: median {:.1?}, 95th percentile {:.1?}", times[ROUNDS / 2], times[ROUNDS * 95 / 100]);
    }
}

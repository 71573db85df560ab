//! What the background agents cost: the processor while idle, and a first token while the model works for them.
//!
//! Give `idle` or `yield` to run only that. The chat model is `EMBER_MODEL`. It fails when a target is missed.
#![allow(clippy::unwrap_used, reason = "all of this is test code")]

use std::time::{Duration, Instant};

use ember_protocol::{Event, Labels, Message, Role, StopRun};
use ember_tests::{Rig, Script};
use tokio::time::sleep;

/// Every agent wakes twice in this time.
const IDLE: Duration = Duration::from_secs(60);
const SAMPLES: usize = 5;
/// All of about one length, and none in the engine's cache.
const QUESTIONS: [&str; 2 * SAMPLES] = [
    "Why is the sky blue?",
    "How do tides come about?",
    "What makes bread rise up?",
    "Where do storks go south?",
    "When did Rome fall apart?",
    "Which metal is the lightest?",
    "Who wrote the first novel?",
    "Can fish feel the cold?",
    "Do bees sleep at night?",
    "Is glass a slow liquid?",
];

#[tokio::main]
async fn main() {
    let is_wanted = |name| std::env::args().any(|argument| argument == name);
    if !is_wanted("idle") {
        first_token_during_background_work().await;
    }
    if !is_wanted("yield") {
        idle().await;
    }
}

/// Ember on the real model, with everything loaded by one turn.
async fn open() -> Rig {
    let rig = Rig::with(&Script::new(|_| ""), |options| options.local_model = None);
    first_token(&rig, "warm", "I play the oboe. How are you?").await;
    rig
}

async fn first_token(rig: &Rig, conversation: &str, text: &str) -> Duration {
    let (mut events, start) = (rig.ember.events(), Instant::now());
    let run = rig.ember.run(Rig::message(conversation, text)).await.unwrap().run.id;
    while !matches!(events.recv().await.unwrap(), Event::ReplyText { .. }) {}
    let waited = start.elapsed();
    rig.ember.run(StopRun { run: run.clone() }).await.unwrap();
    rig.ember.settled(&run).await.unwrap();
    waited
}

/// Turns alternate: one at rest, and one that comes while the model reads a message that was just stored.
async fn first_token_during_background_work() {
    let (rig, mut waits) = (open().await, [Vec::new(), Vec::new()]);
    let store = &rig.ember.state().store;
    rig.ember.think().await.unwrap();
    for sample in 0..2 * SAMPLES {
        let (is_busy, number) = (sample % 2 == 1, sample.to_string());
        let message = Message {
            id: number.as_str().into(),
            conversation: "told".into(),
            role: Role::User,
            speaker: None,
            time: rig.ember.state().clock.now().fixed_offset(),
            text: format!(
                "I have kept bees for {sample} years, my sister breeds ferrets, and we both hate long ferry crossings."
            ),
            run: Some(number.as_str().into()),
            attachments: Vec::new(),
            labels: Labels::default(),
        };
        store.import_messages(Vec::from_iter(is_busy.then_some(message)), |_| String::new()).unwrap();
        let ember = rig.ember.clone();
        let thinking = is_busy.then(|| tokio::spawn(async move { ember.think().await }));
        // At another point of the model's work each time.
        sleep(Duration::from_millis(300 + 130 * sample as u64)).await;
        waits[sample % 2].push(first_token(&rig, &number, QUESTIONS[sample]).await);
        if let Some(thinking) = thinking {
            thinking.abort();
            assert!(store.is_unread(&number.as_str().into()).unwrap(), "the model must still have been at work");
            store.delete_conversation(&"told".into()).unwrap();
        }
    }
    rig.ember.close().await;
    let [resting, busy] = waits.map(|mut waits| {
        waits.sort();
        waits[SAMPLES / 2]
    });
    println!("first token, median of {SAMPLES}: {resting:.0?} at rest, {busy:.0?} during background work");
    assert!(busy.saturating_sub(resting) <= Duration::from_millis(300), "it may be at most 300 ms longer");
}

async fn idle() {
    let rig = open().await;
    rig.ember.stay_resident();
    // The first ticks learn from the turn and warm the cache.
    rig.ember.think().await.unwrap();
    sleep(Duration::from_secs(8)).await;
    let before = processor_time();
    sleep(IDLE).await;
    let percent = 100.0 * (processor_time() - before).as_secs_f64() / IDLE.as_secs_f64();
    println!("idle for {IDLE:?}: {percent:.2}% of a core");
    assert!(percent < 1.0, "it must be under 1%");
}

/// All threads' user and system time, from Linux's `/proc`, which counts in hundredths of a second.
fn processor_time() -> Duration {
    let status = std::fs::read_to_string("/proc/self/stat").unwrap();
    let fields = status.rsplit_once(')').unwrap().1.split_whitespace();
    Duration::from_millis(10 * fields.skip(11).take(2).map(|ticks| ticks.parse::<u64>().unwrap()).sum::<u64>())
}

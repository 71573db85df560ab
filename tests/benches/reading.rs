//! What understanding a message costs on the real model, beside the targets that it has.
//!
//! `EMBER_MODEL=smollm3-3b cargo bench -p ember-tests --bench reading`, after `ember models pull` of that model.
#![allow(clippy::unwrap_used, reason = "all of this is test code")]

use std::time::{Duration, Instant};

use ember_models::{Model, Usage};
use ember_protocol::{Event, StopRun};
use ember_tests::{Recorder, Rig};

const YARDSTICK_TOKENS: usize = 35;

/// The first ones also make the things that the errands speak of.
const EXACT: [&str; 12] = [
    "Remind me to call John tomorrow at 5pm",
    "Add milk to my shopping list",
    "Add the dentist to my calendar on Friday at 2pm",
    "Add yoga every Monday at 6pm",
    "Make a note that the spare key is under the pot",
    "Set a 10 minute timer",
    "What's my day look like?",
    "When is the dentist?",
    "Move the dentist to Thursday at 3pm",
    "What's on my shopping list?",
    "What's 15% of 80?",
    "What time is it in Tokyo?",
];

const ERRANDS: [&str; 15] = [
    "don't let me forget the bins tomorrow at 7",
    "we've no washing-up liquid left",
    "the dentist rang, it's Wednesday at 10 now",
    "got the milk",
    "I'm seeing Priya for lunch on Saturday at 1",
    "anything happening on Saturday?",
    "could I fit in a call tomorrow at 3?",
    "I'm at the shop, what do we need?",
    "no need to remind me about John any more",
    "stick batteries and tape on the shopping list",
    "jot down that the boiler was serviced in May",
    "where did I say the spare key was?",
    "give me a shout an hour before the dentist",
    "lunch with Priya is off",
    "Erinnere mich morgen um 9 an die Miete",
];

const TALK: [&str; 12] = [
    "Why is the sky blue?",
    "How are you today?",
    "Tell me a joke",
    "What's the capital of Peru?",
    "I had such a long day",
    "How do I make a good omelette?",
    "Who wrote Middlemarch?",
    "Explain inflation simply",
    "What should I read next?",
    "Is it bad to run every day?",
    "My neighbour's dog barked all night",
    "What does ephemeral mean?",
];

#[tokio::main]
async fn main() {
    let (rig, model) = Recorder::rig("smollm3-3b", YARDSTICK_TOKENS + 1).await;
    let take_usage = || Vec::from_iter(model.take().into_iter().map(|(_, reply)| reply.usage.unwrap_or_default()));
    println!("{}", model.info().name);

    // These load the embedder, the classifier and the model.
    rig.say("put lentils down for the next shop").await;
    let first = take_usage()[0];
    println!("the first reading in this process: {} of its {} prompt tokens were cached", first.cached, first.input);
    first_token(&rig, "Hello there").await;
    take_usage();

    let exact = turns(&rig, &EXACT).await;
    println!(
        "{} exact forms: median {:.0?}, worst {:.0?}, {} calls of the chat model (target: under 200 ms, and none)",
        EXACT.len(),
        median(&exact),
        exact.iter().max().unwrap(),
        take_usage().len()
    );

    let errands = median(&turns(&rig, &ERRANDS).await);
    let usage = take_usage();
    let mean = |tokens: fn(&Usage) -> u64| usage.iter().map(tokens).sum::<u64>() as f64 / usage.len() as f64;
    println!(
        "{} errands: median {errands:.2?}, in {} calls of {:.1} new prompt tokens and {:.1} of output",
        ERRANDS.len(),
        usage.len(),
        mean(|usage| usage.input - usage.cached),
        mean(|usage| usage.output)
    );
    let writing = || model.writing_time(YARDSTICK_TOKENS);
    let yardstick = median(&[writing().await, writing().await, writing().await]);
    println!("writing {YARDSTICK_TOKENS} tokens: {yardstick:.2?} (target: no less than an errand)");
    take_usage();

    let (mut whole, mut unread) = (Vec::new(), Vec::new());
    for message in TALK {
        let (since_sent, since_reply_began) = first_token(&rig, message).await;
        whole.push(since_sent);
        unread.push(since_reply_began);
    }
    let (whole, unread) = (median(&whole), median(&unread));
    println!(
        "{} messages of plain talk, {} of them read: median first token {whole:.2?}, and {unread:.2?} with no reading, \
         so {:.0}% later (target: at most 20%)",
        TALK.len(),
        take_usage().len().saturating_sub(TALK.len()),
        100.0 * (whole.div_duration_f64(unread) - 1.0)
    );
}

/// The time of each message's whole turn, in a conversation of its own.
async fn turns(rig: &Rig, messages: &[&str]) -> Vec<Duration> {
    let mut times = Vec::new();
    for message in messages {
        let start = Instant::now();
        let run = rig.say_in(message, message).await;
        times.push(start.elapsed());
        if run.actions.is_empty() {
            println!("  no tool ran for \"{message}\"");
        }
    }
    times
}

/// The time to a reply's first token: since the message was sent, and since the step that replies began.
async fn first_token(rig: &Rig, message: &str) -> (Duration, Duration) {
    let (mut events, start) = (rig.ember.events(), Instant::now());
    let id = rig.ember.run(Rig::message(message, message)).await.unwrap().run.id;
    loop {
        match events.recv().await.unwrap() {
            Event::ReplyText { .. } => break,
            // Code wrote the reply, all at once.
            Event::Run { run } if run.finished.is_some() => break,
            _ => {}
        }
    }
    let (since_sent, now) = (start.elapsed(), rig.ember.state().clock.now().fixed_offset());
    rig.ember.run(StopRun { run: id.clone() }).await.unwrap();
    let began = rig.ember.settled(&id).await.unwrap().steps[0].started.unwrap();
    (since_sent, (now - began).to_std().unwrap())
}

fn median(times: &[Duration]) -> Duration {
    let mut times = times.to_vec();
    times.sort();
    times[times.len() / 2]
}

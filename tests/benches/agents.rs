//! Each background agent on against off, on the scenes in `cases/agents.txt`.
//!
//! `EMBER_MODEL=smollm3-3b cargo bench -p ember-tests --bench agents [-- AGENT]`. It leaves each agent's pairs of
//! replies in `target/tmp/agents` in a random order, for a reader who isn't to see `key.txt`.
#![allow(clippy::unwrap_used, reason = "all of this is test code")]

use std::fmt::Write;
use std::path::Path;
use std::sync::Arc;

use chrono::TimeDelta;
use ember_protocol::ListSuggestions;
use ember_tests::{Recorder, Rig, Script, TestClock};
use futures::future::join_all;

const MOST_TOKENS: usize = 160;

#[tokio::main]
async fn main() {
    let wanted = std::env::args().skip(1).find(|argument| !argument.starts_with("--")).unwrap_or_default();
    let (_, model) = Recorder::rig("smollm3-3b", MOST_TOKENS).await;
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("agents");
    std::fs::create_dir_all(&folder).unwrap();
    let mut key = String::new();
    for agent in ["memory", "context", "attunement", "emotion"].into_iter().filter(|agent| agent.contains(&wanted)) {
        let opening = format!("agent {agent}\n");
        let scenes = include_str!("../cases/agents.txt").split("\n\n").filter_map(|block| block.strip_prefix(&opening));
        let both = async |scene| futures::join!(play(scene, agent, true, &model), play(scene, agent, false, &model));
        let (mut page, mut number) = (String::new(), 0);
        for (scene, (on, off)) in scenes.clone().zip(join_all(scenes.map(both)).await) {
            page += "# A new user\n\n";
            let mut pairs = on.into_iter().zip(off);
            for line in scene.lines() {
                writeln!(page, "{line}\n").unwrap();
                let Some((on, off)) = line.starts_with('>').then(|| pairs.next()).flatten() else { continue };
                let (a, b, side) = if rand::random() { (on, off, "A") } else { (off, on, "B") };
                number += 1;
                writeln!(page, "==== {number} A\n{a}\n\n==== {number} B\n{b}\n").unwrap();
                writeln!(key, "{agent} {number}: on is {side}").unwrap();
            }
        }
        std::fs::write(folder.join(format!("{agent}.md")), page).unwrap();
        std::fs::write(folder.join("key.txt"), &key).unwrap();
    }
}

/// What the user sees for each message of a scene that is judged.
async fn play(scene: &str, agent: &str, is_on: bool, model: &Arc<Recorder>) -> Vec<String> {
    let clock = TestClock::at("2026-03-09T10:00:00Z", chrono_tz::UTC);
    let rig = Rig::with(&Script::new(|_| ""), |options| {
        options.local_model = Some(model.clone());
        options.clock = clock.clone();
    });
    rig.set(&format!("background.{agent}"), &is_on.to_string());
    let (mut chat, mut seen) = (0, Vec::new());
    for (mark, rest) in scene.lines().filter_map(|line| line.split_once(' ')) {
        clock.advance(TimeDelta::seconds(30));
        if mark == "later" {
            clock.advance(TimeDelta::days(rest.parse().unwrap()));
            chat += 1;
            continue;
        }
        let run = rig.tell(&chat.to_string(), rest).await;
        let title = rig.ember.state().store.conversation(run.conversation.as_ref().unwrap()).unwrap().title;
        let suggestions = rig.ember.run(ListSuggestions { run: run.id }).await.unwrap();
        seen.extend(
            (mark == ">")
                .then(|| format!("[Title: {title}]\n{}\n[Suggestions: {}]", run.reply, suggestions.join(" | "))),
        );
    }
    seen
}

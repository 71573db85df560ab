//! Plays the manual's examples through the `ember` command, on the model that `EMBER_MODEL` names.
//!
//! `scripts/check-manual` runs it. Given some words, it plays only the cases with a message that holds them.
#![allow(clippy::unwrap_used, reason = "all of this is test code")]

use std::process::ExitCode;

use ember_tests::cases::{Case, Player, play};

#[tokio::main]
async fn main() -> ExitCode {
    let player = Player::Command(Some(std::env::var("EMBER_MODEL").expect("EMBER_MODEL names a chat model")));
    let wanted = std::env::args().skip(1).find(|argument| !argument.starts_with("--")).unwrap_or_default();
    let mut cases = Case::all_in(include_str!("../cases/manual.txt"));
    cases.retain(|case| case.turns.iter().any(|turn| turn.message.contains(&wanted)));
    let mut passed = 0;
    for case in &cases {
        match play(case, &player).await {
            Ok(()) => passed += 1,
            Err(fault) => println!("{fault}\n"),
        }
    }
    println!("{passed} of {} cases passed", cases.len());
    if passed == cases.len() && passed > 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

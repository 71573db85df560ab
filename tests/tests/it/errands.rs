//! From the user's words to the stored effect, with a scripted reader.

use ember_tests::cases::{Case, Player, play};

/// Plays every case, and shows all that fail.
pub async fn check(cases: Vec<Case>, player: Player) {
    assert!(!cases.is_empty());
    let mut faults = Vec::new();
    for case in cases {
        faults.extend(play(&case, &player).await.err());
    }
    assert!(faults.is_empty(), "\n{}\n", faults.join("\n\n"));
}

#[tokio::test]
async fn references() {
    check(Case::all_in(include_str!("../../cases/references.txt")), Player::Scripted).await;
}

#[tokio::test]
async fn selections() {
    check(Case::all_in(include_str!("../../cases/selections.txt")), Player::Scripted).await;
}

#[tokio::test]
async fn moves_lengths_and_counts() {
    check(Case::all_in(include_str!("../../cases/changes.txt")), Player::Scripted).await;
}

#[tokio::test]
async fn anchors_conditions_and_repeats() {
    check(Case::all_in(include_str!("../../cases/times.txt")), Player::Scripted).await;
}

#[tokio::test]
async fn doubt() {
    check(Case::all_in(include_str!("../../cases/doubt.txt")), Player::Scripted).await;
}

#[tokio::test]
async fn languages() {
    check(Case::all_in(include_str!("../../cases/languages.txt")), Player::Scripted).await;
}

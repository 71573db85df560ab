//! Speech as text.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// What was said in a recording.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Transcription {
    /// All of it. Silence and noise give none.
    pub text: String,
    /// A code such as `de`, if anything was said.
    pub language: Option<String>,
    /// The recording's length.
    pub seconds: f64,
    pub segments: Vec<Spoken>,
}

/// A sentence or two, between two times in seconds.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Spoken {
    pub start: f64,
    pub end: f64,
    pub text: String,
}

/// A time in a recording as a player shows it: `4:07`, or `1:04:07`.
pub fn player_time(seconds: f64) -> String {
    let whole = seconds as u64;
    match (whole / 3600, whole / 60 % 60, whole % 60) {
        (0, minutes, seconds) => format!("{minutes}:{seconds:02}"),
        (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}"),
    }
}

/// How a dictation is going.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Dictating {
    /// The microphone is on, and takes sound so loud, from 0 to 1.
    Listening { level: f32 },
    /// It is off. This is what happens now, in plain words.
    Working { text: String },
}

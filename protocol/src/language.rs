//! The languages that Ember reads and confirms in.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// A language in which Ember understands errands.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Language {
    #[default]
    English,
    German,
    French,
    Spanish,
    Italian,
    Portuguese,
}

impl Language {
    /// Each of them, English first.
    pub const ALL: [Self; 6] =
        [Self::English, Self::German, Self::French, Self::Spanish, Self::Italian, Self::Portuguese];

    /// Its two letters in ISO 639.
    pub fn code(self) -> &'static str {
        ["en", "de", "fr", "es", "it", "pt"][self as usize]
    }
}

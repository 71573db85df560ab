//! Errands that work something out or look it up, and change nothing.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::argument::{Free, Quote, Time};

/// Works out a sum or converts units.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Calc {
    /// In fend's notation. `ans` is the last result.
    pub sum: Free,
}

/// Tells the time or a date, or counts days.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Clock {
    pub place: Option<Quote>,
    /// A moment or a day to tell or convert.
    pub time: Option<Time>,
    pub until: Option<Time>,
    pub since: Option<Time>,
}

/// Gives the weather now, or a forecast.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Weather {
    pub place: Option<Quote>,
    pub when: Option<Time>,
}

/// Searches the web.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Search {
    pub query: Free,
}

/// Reads a web page.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Open {
    pub address: Quote,
    /// What to look for in it.
    pub about: Option<Quote>,
}

/// Answers the message from the user's documents.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Documents {
    /// The only file to look in.
    pub file: Option<Quote>,
}

//! What the guard knows about where a value came from.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Labels travel with a value along the graph's edges, through replies and into storage. They only ever grow.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Labels {
    /// It derives from memories, the calendar, mail or files.
    pub private: bool,
    /// The pages, mail, files and MCP results that it derives from, each in words that a dialog can show.
    pub untrusted: BTreeSet<String>,
}

impl Labels {
    /// The origin of all that comes through Ember's server.
    pub const PROGRAM: &str = "a request from another program";

    /// The labels of the user's own data.
    pub fn private() -> Self {
        Self { private: true, untrusted: BTreeSet::new() }
    }

    /// The labels of text that someone else may have written, such as "the file notes.txt".
    pub fn untrusted(origin: impl Into<String>) -> Self {
        Self { private: false, untrusted: BTreeSet::from([origin.into()]) }
    }

    /// Adds the labels of a value that went into this one.
    pub fn join(&mut self, other: &Labels) {
        self.private |= other.private;
        self.untrusted.extend(other.untrusted.iter().cloned());
    }

    /// [`Labels::join`], by value.
    #[must_use]
    pub fn with(mut self, other: &Labels) -> Self {
        self.join(other);
        self
    }

    /// For a message: whether another program sent it.
    pub fn is_a_programs(&self) -> bool {
        self.untrusted.contains(Self::PROGRAM)
    }

    /// Whether someone other than the user may have shaped the value.
    pub fn is_untrusted(&self) -> bool {
        !self.untrusted.is_empty()
    }
}

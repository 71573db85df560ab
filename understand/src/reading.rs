//! What a message was read as.

use ember_protocol::Labels;

use crate::{Errand, Work};

/// A message's errands, and how far they can be trusted.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Reading {
    pub errands: Vec<Errand>,
    /// Its changes are only to be proposed.
    pub is_doubtful: bool,
    /// The labels of the text that its quotes are from.
    pub labels: Labels,
    /// Code read it, so there is nothing to ground.
    pub(crate) is_exact: bool,
    /// The MCP tools that fit the message, the best first.
    pub mcp_tools: Vec<String>,
    /// The text that the errands' values were drawn from, where that is not the user's instruction.
    pub(crate) source: Option<String>,
    /// The work that it asks for with no errand.
    pub(crate) work: Option<Work>,
}

impl Reading {
    pub(crate) fn exact(errands: Vec<Errand>) -> Self {
        Self { errands, is_exact: true, ..Self::default() }
    }

    pub(crate) fn work(work: Work) -> Self {
        Self { work: Some(work), ..Self::exact(Vec::new()) }
    }

    pub(crate) fn talk() -> Self {
        Self::exact(vec![Errand::Talk {}])
    }

    pub fn is_talk(&self) -> bool {
        self.errands == [Errand::Talk {}]
    }
}

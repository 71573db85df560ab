//! What a message was read as.

use ember_protocol::Labels;

use crate::Errand;

/// A message's errands, and how far they can be trusted.
#[derive(Debug, Clone, PartialEq)]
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
}

impl Reading {
    pub(crate) fn exact(errands: Vec<Errand>) -> Self {
        Self { errands, is_doubtful: false, labels: Labels::default(), is_exact: true, mcp_tools: Vec::new() }
    }

    pub(crate) fn talk() -> Self {
        Self::exact(vec![Errand::Talk {}])
    }

    pub fn is_talk(&self) -> bool {
        self.errands == [Errand::Talk {}]
    }
}

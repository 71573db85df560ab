//! All tools by name: the built-in ones, and those of the user's MCP servers.

pub(crate) mod memory;

use std::sync::Arc;

use ember_protocol::{Error, Result};
use ember_tools::{Mcp, Tool};

pub(crate) struct Registry {
    built_in: Vec<Arc<dyn Tool>>,
    /// Those that the program around Ember brought.
    extra: Vec<Arc<dyn Tool>>,
    pub mcp: Mcp,
}

impl Registry {
    pub fn new(built_in: Vec<Arc<dyn Tool>>, extra: Vec<Arc<dyn Tool>>, mcp: Mcp) -> Self {
        Self { built_in, extra, mcp }
    }

    /// One tool.
    pub async fn get(&self, name: &str) -> Result<Arc<dyn Tool>> {
        if let Some(tool) = self.extra.iter().chain(&self.built_in).find(|tool| tool.name() == name) {
            return Ok(tool.clone());
        }
        let found = self.mcp.tools().await.into_iter().find(|tool| tool.name() == name);
        found.ok_or_else(|| Error::unavailable(format!("I have no tool named {name}.")))
    }

    /// The names of the tools that exist. MCP servers are asked only if one of `wanted` may be theirs.
    pub async fn names(&self, wanted: &[String]) -> Vec<String> {
        let mut names: Vec<String> = self.extra.iter().chain(&self.built_in).map(|tool| tool.name().into()).collect();
        if wanted.iter().any(|name| !names.contains(name)) {
            names.extend(self.mcp.tools().await.iter().map(|tool| tool.name().to_owned()));
        }
        names
    }

    /// The name and description of each tool that the router has no examples for.
    pub async fn offered(&self) -> Vec<(String, String)> {
        let tools = self.mcp.tools().await;
        tools.iter().chain(&self.extra).map(|tool| (tool.name().into(), tool.description().into())).collect()
    }
}

/// What a tool works on: `lists` for `lists.add`.
pub(crate) fn family(tool: &str) -> &str {
    tool.split_once('.').map_or(tool, |(family, _)| family)
}

//! All tools by name: the built-in ones, and those of the user's MCP servers.

pub(crate) mod memory;

use std::sync::Arc;

use chrono::NaiveDateTime;
use chrono_tz::Tz;
use ember_protocol::{Call, Error, Result};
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

    /// The name and description of each tool that the reader has no errand for.
    pub async fn offered(&self) -> Vec<(String, String)> {
        let tools = self.mcp.tools().await;
        tools.iter().chain(&self.extra).map(|tool| (tool.name().into(), tool.description().into())).collect()
    }
}

/// What a tool works on: `lists` for `lists.add`.
pub(crate) fn family(tool: &str) -> &str {
    tool.split_once('.').map_or(tool, |(family, _)| family)
}

/// A model often leaves the offset off a time for the calendar or a reminder, and means the user's own.
pub(crate) fn in_her_zone(zone: Tz, mut call: Call) -> Call {
    let takes_times = matches!(family(&call.tool), "calendar" | "reminders");
    for value in
        call.arguments.as_object_mut().filter(|_| takes_times).into_iter().flat_map(|fields| fields.values_mut())
    {
        let read = |form| NaiveDateTime::parse_from_str(value.as_str()?, form).ok();
        let local = ["%Y-%m-%dT%H:%M:%S", "%Y-%m-%dT%H:%M"].into_iter().find_map(read);
        if let Some(time) = local.and_then(|local| local.and_local_timezone(zone).earliest()) {
            *value = time.to_rfc3339().into();
        }
    }
    call
}

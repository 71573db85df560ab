//! One agent passing work to another: the generated tool, and the limits on a chain.

use std::collections::VecDeque;
use std::sync::Arc;

use ember_models::ToolOffer;
use ember_protocol::{AgentId, Error, Result};
use serde::Deserialize;
use serde_json::json;

use super::{Agent, HANDOFF_TOOL, Roster};

/// The most handoffs in a chain.
const MAX_DEPTH: usize = 3;

/// The tool's arguments.
#[derive(Debug, Deserialize)]
pub(crate) struct Arguments {
    pub to: AgentId,
    pub reason: String,
    pub task: String,
}

/// The agent that has the work now, and those that it came through.
#[derive(Debug, Clone)]
pub(crate) struct Chain {
    pub agent: Arc<Agent>,
    callers: Vec<AgentId>,
}

impl Chain {
    /// The chain of an agent that was assigned a step.
    pub(crate) fn new(agent: Arc<Agent>) -> Self {
        Self { agent, callers: Vec::new() }
    }

    /// The chain after one more handoff, if that is allowed.
    pub(crate) fn to(&self, roster: &Roster, name: &AgentId) -> Result<Self> {
        let from = &self.agent.name;
        let Some(agent) = roster.get(name).filter(|_| self.agent.can_handoff_to.contains(name)) else {
            return Err(Error::refused(format!("{from} can't hand work to \"{name}\".")));
        };
        let callers: Vec<AgentId> = self.callers.iter().chain([from]).cloned().collect();
        if callers.contains(name) {
            let circle: Vec<&str> = callers.iter().chain([name]).map(AgentId::as_str).collect();
            return Err(Error::refused(format!("That handoff would go in a circle: {}.", circle.join(" → "))));
        }
        if callers.len() > MAX_DEPTH {
            return Err(Error::refused(format!("Work can be handed on at most {MAX_DEPTH} times in a chain.")));
        }
        Ok(Self { agent: agent.clone(), callers })
    }

    /// The tool as this agent sees it. An agent that can hand work to nobody gets none.
    pub(crate) fn offer(&self, roster: &Roster) -> Option<ToolOffer> {
        let targets: Vec<_> = self.onward(roster).map(|chain| chain.agent).collect();
        let names: Vec<_> = targets.iter().map(|agent| &agent.name).collect();
        let about: Vec<_> = targets.iter().map(|agent| format!("{} ({})", agent.name, agent.description)).collect();
        (!targets.is_empty()).then(|| ToolOffer {
            name: HANDOFF_TOOL.into(),
            description: format!("Hands a task to a specialist and returns its notes: {}.", about.join("; ")),
            parameters: json!({
                "type": "object",
                "properties": {
                    "to": {"type": "string", "enum": names},
                    "reason": {"type": "string", "description": "Why this specialist"},
                    "task": {"type": "string", "description": "All that it needs to know"}
                },
                "required": ["to", "reason", "task"],
                "additionalProperties": false
            }),
        })
    }

    /// The fewest handoffs that lead to an agent with `tool`. There are none if this agent has it.
    pub(crate) fn way_to_tool(&self, roster: &Roster, tool: &str) -> Option<Vec<AgentId>> {
        let mut ways = VecDeque::from([(self.clone(), Vec::new())]);
        while let Some((chain, way)) = ways.pop_front() {
            if chain.agent.has_tool(tool) {
                return Some(way);
            }
            for next in chain.onward(roster) {
                let longer = way.iter().chain([&next.agent.name]).cloned().collect();
                ways.push_back((next, longer));
            }
        }
        None
    }

    fn onward(&self, roster: &Roster) -> impl Iterator<Item = Self> {
        self.agent.can_handoff_to.iter().filter_map(|name| self.to(roster, name).ok())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::agents::roster::tests::roster;

    fn line() -> Roster {
        roster(&[
            json!({"name": "a", "can_handoff_to": ["b"]}),
            json!({"name": "b", "can_handoff_to": ["c", "a"]}),
            json!({"name": "c", "can_handoff_to": ["d"], "tools": ["clock"]}),
            json!({"name": "d", "can_handoff_to": ["e"]}),
            json!({"name": "e", "tools": ["weather"]}),
        ])
    }

    fn follow(roster: &Roster, names: &str) -> Result<Chain> {
        let first = Chain::new(roster.get(&"a".into()).unwrap().clone());
        names.split_whitespace().try_fold(first, |chain, name| chain.to(roster, &name.into()))
    }

    #[test]
    fn a_chain_keeps_to_its_limits() {
        let roster = line();
        assert!(follow(&roster, "b c d").is_ok());
        for (names, refusal) in [("c", "a can't hand"), ("b a", "a → b → a"), ("b c d e", "at most 3")] {
            let message = follow(&roster, names).unwrap_err().message;
            assert!(message.contains(refusal), "{message}");
        }
    }

    #[test]
    fn the_tool_offers_only_what_is_allowed() {
        let roster = line();
        let offer = follow(&roster, "b").unwrap().offer(&roster).unwrap();
        assert_eq!(offer.parameters["properties"]["to"]["enum"], json!(["c"]));
        assert_eq!(follow(&roster, "b c d").unwrap().offer(&roster), None);
    }

    #[test]
    fn a_tool_is_reached_only_within_the_depth_limit() {
        let roster = line();
        let first = follow(&roster, "").unwrap();
        assert_eq!(first.way_to_tool(&roster, "clock"), Some(vec!["b".into(), "c".into()]));
        assert_eq!(first.way_to_tool(&roster, "weather"), None);
    }
}

//! An agent's definition: the file format, and the rules that a file must keep.

use ember_protocol::{AgentId, Constraints, Error, Result};
use serde::Deserialize;

use super::HANDOFF_TOOL;

/// In `tools`, stands for whatever a step allows.
const ANY_TOOL: &str = "*";

/// One agent, as its file defines it.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Agent {
    pub name: AgentId,
    pub description: String,
    pub prompt: String,
    #[serde(default)]
    tools: Vec<String>,
    #[serde(default)]
    pub can_handoff_to: Vec<AgentId>,
    /// Limits for its steps, where a step sets none of its own.
    #[serde(default)]
    pub constraints: Constraints,
    #[serde(default)]
    agent_roles: Roles,
}

/// What an agent is for, and so what it may do.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Role {
    /// Plans and assigns, and uses no tools.
    Coordinator,
    /// Uses tools, and assigns nothing.
    #[default]
    Worker,
    /// Runs the checks, and changes nothing.
    Supervisor,
    /// Advises, and cannot block.
    Critic,
}

impl std::fmt::Display for Role {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Coordinator => "coordinator",
            Self::Worker => "worker",
            Self::Supervisor => "supervisor",
            Self::Critic => "critic",
        })
    }
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Roles {
    primary_role: Role,
    secondary_roles: Vec<Role>,
    capabilities: Vec<Capability>,
    constraints: RoleConstraints,
    communication_protocols: Protocols,
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
struct Capability {
    name: String,
    #[serde(rename = "type")]
    kind: CapabilityKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum CapabilityKind {
    Management,
    Coordination,
    Execution,
    Validation,
    Analysis,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct RoleConstraints {
    can_execute_tasks: Option<bool>,
    must_report_to: Vec<String>,
}

/// What the agent asks of the message bus. The bus works in one way, so asking for another is a fault.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Protocols {
    channels: Option<Vec<Channel>>,
    reliability: Reliability,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Channel {
    Direct,
    Broadcast,
    Pubsub,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Reliability {
    ack_required: Option<bool>,
    retry_policy: Option<RetryPolicy>,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum RetryPolicy {
    ExponentialBackoff,
}

impl Agent {
    /// Reads a definition. An error names `file` and the field.
    pub(super) fn parse(file: &str, text: &str) -> Result<Self> {
        let mut json = serde_json::Deserializer::from_str(text);
        let mut agent: Self = serde_path_to_error::deserialize(&mut json)
            .map_err(|error| fault(file, &error.path().to_string(), &format!("{}.", error.inner())))?;
        json.end().map_err(|error| fault(file, ".", &format!("{error}.")))?;
        agent.name = agent.name.as_str().trim().into();
        agent.validate().map_err(|(field, problem)| fault(file, &field, &problem))?;
        Ok(agent)
    }

    /// Whether it may take a step that needs `role`.
    pub(crate) fn has_role(&self, role: Role) -> bool {
        let roles = &self.agent_roles;
        let barred = role == Role::Worker && roles.constraints.can_execute_tasks == Some(false);
        !barred && (roles.primary_role == role || roles.secondary_roles.contains(&role))
    }

    /// Whether its definition gives it a tool. The step must allow the tool too.
    pub(crate) fn has_tool(&self, tool: &str) -> bool {
        let names = |listed: &String| listed == ANY_TOOL || same_tool(listed, tool);
        let allowed = &self.constraints.tools_allowed;
        let listed = if self.tools.is_empty() { allowed } else { &self.tools };
        self.has_role(Role::Worker) && listed.iter().any(names) && (allowed.is_empty() || allowed.iter().any(names))
    }

    /// Whether it declares a capability of this name.
    pub(super) fn has_capability(&self, name: &str) -> bool {
        self.agent_roles.capabilities.iter().any(|capability| capability.name == name)
    }

    /// The tools that it names one by one.
    pub(super) fn named_tools(&self) -> impl Iterator<Item = &String> {
        self.tools.iter().filter(|tool| *tool != ANY_TOOL)
    }

    fn validate(&self) -> Result<(), (String, String)> {
        let refuse = |field: &str, problem: &str| Err((field.to_owned(), problem.to_owned()));
        let (name, roles) = (self.name.as_str(), &self.agent_roles);
        let holds = |role| roles.primary_role == role || roles.secondary_roles.contains(&role);
        if name.is_empty() || name.len() > 64 || !name.chars().all(fits_name) {
            return refuse("name", "use up to 64 letters, digits, hyphens and underscores.");
        }
        for (field, text) in [("description", &self.description), ("prompt", &self.prompt)] {
            if text.trim().is_empty() {
                return refuse(field, "it can't be blank.");
            }
        }
        if self.tools.iter().any(|tool| tool == HANDOFF_TOOL) {
            return refuse("tools", "the name \"handoff\" is reserved. List agents in can_handoff_to instead.");
        }
        if self.can_handoff_to.contains(&self.name) {
            return refuse("can_handoff_to", "an agent can't hand work to itself.");
        }
        for (field, limit) in [
            ("constraints.maxIterations", self.constraints.max_iterations),
            ("constraints.timeoutSeconds", self.constraints.timeout_seconds),
        ] {
            if limit == Some(0) {
                return refuse(field, "it must be at least 1.");
            }
        }

        let secondary = "agent_roles.secondary_roles";
        if roles.secondary_roles.len() > 2 {
            return refuse(secondary, "an agent has at most two secondary roles.");
        }
        for (one, other) in [(Role::Coordinator, Role::Worker), (Role::Supervisor, Role::Critic)] {
            if holds(one) && holds(other) {
                return refuse(secondary, &format!("a {one} can't also be a {other}. Remove one of the two."));
            }
        }
        if !holds(Role::Worker) {
            for (field, is_set) in [
                ("tools", !self.tools.is_empty()),
                ("can_handoff_to", !self.can_handoff_to.is_empty()),
                ("agent_roles.constraints.can_execute_tasks", roles.constraints.can_execute_tasks == Some(true)),
            ] {
                if is_set {
                    return refuse(
                        field,
                        &format!("only a worker may have this, and this is a {}.", roles.primary_role),
                    );
                }
            }
        }
        for (index, capability) in roles.capabilities.iter().enumerate() {
            let owner = match capability.kind {
                CapabilityKind::Management | CapabilityKind::Coordination => Role::Coordinator,
                CapabilityKind::Execution => Role::Worker,
                CapabilityKind::Validation | CapabilityKind::Analysis => continue,
            };
            if !holds(owner) {
                let field = format!("agent_roles.capabilities[{index}].type");
                return refuse(&field, &format!("this type of capability is a {owner}'s."));
            }
        }
        roles.validate_messages().map_err(|(field, problem)| (format!("agent_roles.{field}"), problem))
    }
}

impl Roles {
    /// Refuses a way of reporting or messaging that the runtime doesn't provide.
    fn validate_messages(&self) -> Result<(), (&'static str, String)> {
        let (role, protocols) = (self.primary_role, &self.communication_protocols);
        let (superiors, whom) = match role {
            Role::Coordinator => (vec![], "no other agent"),
            Role::Supervisor => (vec!["coordinator"], "\"coordinator\""),
            Role::Worker | Role::Critic => (vec!["coordinator", "supervisor"], "\"coordinator\" or \"supervisor\""),
        };
        if let Some(name) = self.constraints.must_report_to.iter().find(|name| !superiors.contains(&name.as_str())) {
            return Err(("constraints.must_report_to", format!("a {role} reports to {whom}. Remove \"{name}\".")));
        }
        for (channel, name, purpose) in [
            (Channel::Direct, "direct", "assign steps"),
            (Channel::Broadcast, "broadcast", "stop a run"),
            (Channel::Pubsub, "pubsub", "report progress"),
        ] {
            if protocols.channels.as_ref().is_some_and(|channels| !channels.contains(&channel)) {
                let problem = format!("Ember uses \"{name}\" to {purpose}. Add it, or leave the field out.");
                return Err(("communication_protocols.channels", problem));
            }
        }
        if protocols.reliability.ack_required == Some(false) {
            let problem = "every message is acknowledged. Set it to true, or leave it out.";
            return Err(("communication_protocols.reliability.ack_required", problem.to_owned()));
        }
        Ok(())
    }
}

/// A Mac may save an accent as a mark of its own.
fn fits_name(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '-' | '_' | '\u{300}'..='\u{36f}')
}

/// `web_search` is another spelling of `web.search`.
pub(super) fn same_tool(listed: &str, tool: &str) -> bool {
    listed == tool || listed.replacen('_', ".", 1) == tool
}

/// An error in a definition.
pub(super) fn fault(file: &str, field: &str, problem: &str) -> Error {
    match field {
        "." | "?" => Error::bad_input(format!("{file}: {problem}")),
        _ => Error::bad_input(format!("{file}, in {field}: {problem}")),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn parse(fields: Value) -> Result<Agent> {
        let mut agent = json!({"name": "recipes", "description": "Adapts recipes", "prompt": "You cook."});
        agent.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        Agent::parse("agents/recipes.json", &agent.to_string())
    }

    #[test]
    fn reads_every_field() {
        let agent = parse(json!({
            "tools": ["web_search", "weather"],
            "can_handoff_to": ["research"],
            "constraints": {"maxIterations": 2, "toolsAllowed": ["web.search"]},
            "agent_roles": {
                "primary_role": "worker",
                "secondary_roles": ["critic"],
                "capabilities": [{"name": "tool_invocation", "type": "execution"}],
                "constraints": {"can_execute_tasks": true, "must_report_to": ["coordinator"]},
                "communication_protocols": {
                    "channels": ["direct", "broadcast", "pubsub"],
                    "reliability": {"ack_required": true, "retry_policy": "exponential_backoff"}
                }
            }
        }))
        .unwrap();
        assert!(agent.has_role(Role::Worker) && agent.has_role(Role::Critic) && !agent.has_role(Role::Coordinator));
        assert!(agent.has_tool("web.search") && !agent.has_tool("weather") && !agent.has_tool("mail.send"));
    }

    #[test]
    fn a_name_may_have_a_separate_accent() {
        assert!(parse(json!({"name": "cafe\u{301}"})).is_ok());
    }

    #[test]
    fn a_fault_names_the_file_and_the_field() {
        let roles = |roles| json!({ "agent_roles": roles });
        let protocols = |protocols| roles(json!({ "communication_protocols": protocols }));
        let reporting = |role, to| roles(json!({"primary_role": role, "constraints": {"must_report_to": [to]}}));
        for (fields, field) in [
            (protocols(json!({"channels": []})), "communication_protocols.channels"),
            (protocols(json!({"channels": ["direct", "pubsub"]})), "\"broadcast\""),
            (protocols(json!({"reliability": {"ack_required": false}})), "reliability.ack_required"),
            (protocols(json!({"reliability": {"retry_policy": "none"}})), "reliability.retry_policy"),
            (reporting("worker", "research"), "agent_roles.constraints.must_report_to"),
            (reporting("supervisor", "supervisor"), "must_report_to"),
            (reporting("coordinator", "supervisor"), "must_report_to"),
            (json!({"name": "../x"}), "in name"),
            (json!({"prompt": " "}), "in prompt"),
            (json!({"tools": "web.search"}), "in tools"),
            (json!({"tools": ["handoff"]}), "reserved"),
            (json!({"toolz": []}), "toolz"),
            (json!({"can_handoff_to": ["recipes"]}), "in can_handoff_to"),
            (json!({"constraints": {"maxIterations": 0}}), "constraints.maxIterations"),
            (roles(json!({"primary_role": "boss"})), "agent_roles.primary_role"),
            (roles(json!({"secondary_roles": ["coordinator"]})), "can't also be a worker"),
            (roles(json!({"secondary_roles": ["critic", "supervisor"]})), "can't also be a critic"),
            (roles(json!({"secondary_roles": ["critic", "critic", "critic"]})), "at most two"),
            (roles(json!({"capabilities": [{"name": "x", "type": "management"}]})), "capabilities[0].type"),
            (json!({"tools": ["clock"], "agent_roles": {"primary_role": "coordinator"}}), "in tools"),
        ] {
            let message = parse(fields).unwrap_err().message;
            assert!(message.starts_with("agents/recipes.json") && message.contains(field), "{message}");
        }
    }
}

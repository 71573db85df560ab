//! An agent at work on a step. Its tool calls pass through here, which is where its role and tool list are enforced.

use std::sync::Arc;

use ember_guard::Audit;
use ember_protocol::{AgentId, AuditKind, Call, Error, Handoff, Result};

use crate::agents::handoff::Chain;
use crate::agents::{Agent, Role, Roster};
use crate::job::{Acted, Author, Job};

/// A step, and the agent that has it now.
#[derive(Clone)]
pub(super) struct Assignment<'a> {
    pub job: &'a Job,
    pub roster: &'a Roster,
    pub chain: Chain,
}

impl<'a> Assignment<'a> {
    pub(super) fn new(job: &'a Job, roster: &'a Roster, agent: Arc<Agent>) -> Self {
        Self { job, roster, chain: Chain::new(agent) }
    }

    pub(super) fn agent(&self) -> &Agent {
        &self.chain.agent
    }

    /// Refuses unless the agent has the role that may do `what`.
    pub(super) fn require(&self, role: Role, what: &str) -> Result<()> {
        if self.agent().has_role(role) {
            return Ok(());
        }
        Err(Error::refused(format!("Only a {role} may {what}, and {} isn't one.", self.agent().name)))
    }

    /// Whether the step allows a tool, and this agent or one that it can hand work to has it.
    pub(super) fn reaches(&self, tool: &str) -> bool {
        self.job.spec.constraints.tools_allowed.iter().any(|allowed| allowed == tool)
            && self.chain.way_to_tool(self.roster, tool).is_some()
    }

    /// Hands the work along to the nearest agent that has `tool`, unless this one has it.
    pub(super) fn holder_of(&self, tool: &str) -> Result<Self> {
        self.require(Role::Worker, "use tools")?;
        let lacks = || Error::refused(format!("{tool} is not one of the {} agent's tools.", self.agent().name));
        let way = self.chain.way_to_tool(self.roster, tool).ok_or_else(lacks)?;
        way.iter().try_fold(self.clone(), |assignment, name| assignment.hand_to(name, &format!("It needs {tool}.")))
    }

    /// Makes a call through the gate.
    pub(super) async fn act(&self, call: Call, author: Author) -> Result<Acted> {
        self.holder_of(&call.tool)?.job.act(call, author).await
    }

    /// Hands the work to another agent, and records who, to whom and why.
    pub(super) fn hand_to(&self, name: &AgentId, reason: &str) -> Result<Self> {
        let chain = self.chain.to(self.roster, name)?;
        record_handoff(self.job, &self.agent().name, name, reason)?;
        Ok(Self { chain, ..self.clone() })
    }
}

/// Adds a handoff to the step's history and to the audit log, once.
pub(super) fn record_handoff(job: &Job, from: &AgentId, to: &AgentId, reason: &str) -> Result<()> {
    let reason = ember_guard::credentials::redact(reason);
    let handoff = Handoff { from: from.clone(), to: to.clone(), reason: reason.to_string() };
    if job.account().0.handoffs.contains(&handoff) {
        return Ok(());
    }
    job.report(|report| report.handoffs.push(handoff));
    let summary = format!("The {from} agent handed work to the {to} agent");
    let entry =
        Audit { kind: AuditKind::Handoff, run: Some(&job.run.id), action: None, summary: &summary, detail: &reason };
    ember_guard::audit(job.store(), entry)
}

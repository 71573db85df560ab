//! Agents: who they are, what their roles let them do, and who gets which step.

mod definition;
pub(crate) mod handoff;
mod roster;

use std::sync::Arc;

use ember_protocol::{Error, Form, Result, Task, WorkKind, WorkSpec};
use ember_state::Home;

pub(crate) use definition::{Agent, Role};
pub(crate) use roster::Roster;
use roster::Wanted;

/// The name of the tool that hands work on, which no agent file may list.
pub(crate) const HANDOFF_TOOL: &str = "handoff";

/// What is wrong with the files in `agents/`. `tools` names all that exist.
pub(crate) fn problems(home: &Home, tools: &[String]) -> Vec<Error> {
    let roster = Roster::load(home);
    [roster.unknown_tools(tools), roster.problems].concat()
}

/// Gives each step of a plan its agent and that agent's limits. It refuses a step that its agent may not do.
pub(crate) fn assign(roster: &Roster, steps: &mut [WorkSpec]) -> Result<()> {
    for step in steps {
        let agent = assignee(roster, step)?;
        let (limits, own) = (&mut step.constraints, &agent.constraints);
        let stricter = |a: Option<u32>, b: Option<u32>| a.into_iter().chain(b).min();
        limits.max_iterations = stricter(limits.max_iterations, own.max_iterations);
        limits.timeout_seconds = stricter(limits.timeout_seconds, own.timeout_seconds);
        limits.prefer_local = limits.prefer_local.or(own.prefer_local);
        step.agent = Some(agent.name.clone());
    }
    Ok(())
}

/// The agent that a step names, or else the one that fits it best.
pub(crate) fn assignee(roster: &Roster, step: &WorkSpec) -> Result<Arc<Agent>> {
    let (id, role) = (&step.id, wanted(step).role);
    let Some(name) = &step.agent else {
        let nobody = || Error::bad_input(format!("Step \"{id}\" needs a {role}, and no agent has that role."));
        return candidates(roster, step).into_iter().next().ok_or_else(nobody);
    };
    let Some(agent) = roster.get(name) else {
        let problems: String = roster.problems.iter().map(|problem| format!(" {problem}")).collect();
        return Err(Error::bad_input(format!("Step \"{id}\" names the unknown agent \"{name}\".{problems}")));
    };
    let is_advice = step.kind == WorkKind::Validation && agent.has_role(Role::Critic);
    if !agent.has_role(role) && !is_advice {
        return Err(Error::bad_input(format!("Step \"{id}\" needs a {role}, and \"{name}\" isn't one.")));
    }
    match &step.task {
        Task::Act { tool } | Task::Call { call: ember_protocol::Call { tool, .. }, .. } if !agent.has_tool(tool) => {
            Err(Error::bad_input(format!("Step \"{id}\" needs {tool}, and \"{name}\" doesn't have it.")))
        }
        _ => Ok(agent.clone()),
    }
}

/// The agents that could do a step, the most fitting first.
pub(crate) fn candidates(roster: &Roster, step: &WorkSpec) -> Vec<Arc<Agent>> {
    roster.capable(wanted(step))
}

fn wanted(step: &WorkSpec) -> Wanted<'_> {
    let tools = &step.constraints.tools_allowed[..];
    let (role, capability) = match (&step.task, step.kind) {
        (task, _) if task.is_planning() => (Role::Coordinator, "planning"),
        (Task::Check, _) => (Role::Supervisor, "checking"),
        (Task::Review, _) => (Role::Critic, "objection"),
        (Task::Write, WorkKind::Validation) if !step.inputs().is_empty() => (Role::Supervisor, "checking"),
        (_, WorkKind::ToolExecution) | (Task::Answer { form: Form::Actions }, _) => (Role::Worker, "tool_invocation"),
        (Task::Section { .. }, _) => (Role::Worker, "writing"),
        (_, WorkKind::Synthesis) => (Role::Worker, "synthesis"),
        (Task::Write, _) if tools.is_empty() => (Role::Worker, "writing"),
        _ => (Role::Worker, "research"),
    };
    Wanted { role, capability, tools }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::roster::tests::roster;
    use super::*;

    fn assigned(step: serde_json::Value) -> Result<WorkSpec> {
        let roster = roster(&[
            json!({"name": "quick", "constraints": {"maxIterations": 1, "preferLocal": true}}),
            json!({"name": "idle", "agent_roles": {"constraints": {"can_execute_tasks": false}}}),
        ]);
        let mut steps = [serde_json::from_value(step).unwrap()];
        assign(&roster, &mut steps).map(|()| steps[0].clone())
    }

    #[test]
    fn a_step_takes_on_its_agents_limits() {
        let step = json!({"id": "a", "description": "Write", "agent": "quick", "constraints": {"maxIterations": 4}});
        let limits = assigned(step).unwrap().constraints;
        assert_eq!((limits.max_iterations, limits.prefer_local), (Some(1), Some(true)));
    }

    #[test]
    fn an_agent_gets_no_step_outside_its_role() {
        for (agent, task, refusal) in [
            ("coordinator", json!({"kind": "write"}), "needs a worker"),
            ("supervisor", json!({"kind": "write"}), "needs a worker"),
            ("idle", json!({"kind": "write"}), "needs a worker"),
            ("research", json!({"kind": "plan", "form": "parts"}), "needs a coordinator"),
            ("quick", json!({"kind": "act", "tool": "clock", "said": {}}), "doesn't have it"),
            ("nobody", json!({"kind": "write"}), "unknown agent"),
        ] {
            let error = assigned(json!({"id": "a", "description": "Do", "agent": agent, "task": task})).unwrap_err();
            assert!(error.message.contains(refusal), "{error}");
        }
    }
}

//! The steps that a run starts with.

use std::path::PathBuf;

use ember_protocol::{Form, Settings, Task, WorkSpec};
use ember_tools::documents;

use super::tool_steps;
use crate::core::routing::{Intent, Route};
use crate::pattern::pattern;
use crate::plan::{request, shapes};

/// What the model for a run's hard steps may be given.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Trust {
    /// Code makes each call.
    Small,
    /// It can work through tools by itself, but private values would send the step to a small one.
    Capable,
    CapableWithPrivate,
}

/// The first steps for a routed request. A team starts with its coordinator, who adds the rest.
pub(crate) fn first_steps(route: &Route, attachments: &[PathBuf], settings: &Settings, trust: Trust) -> Vec<WorkSpec> {
    let steps = work(route, attachments, settings, trust);
    match (&route.keep, &steps[..]) {
        (Some((tool, words)), [work]) => tool_steps::keeping(work.clone(), tool, words),
        _ => steps,
    }
}

fn work(route: &Route, attachments: &[PathBuf], settings: &Settings, trust: Trust) -> Vec<WorkSpec> {
    let request = route.request.as_str();
    let has_mcp_tools = trust >= Trust::Capable && !route.mcp_tools.is_empty();
    let is_from_files = !attachments.is_empty() && route.intent == Intent::Checked;
    let reads_files = is_from_files || (!attachments.is_empty() && request::is_about_files(request));
    let form = match &route.intent {
        Intent::Talk | Intent::Feelings => return vec![shapes::reply(request)],
        Intent::Unable if route.follows_up || !is_an_order(request) => return vec![shapes::reply(request)],
        Intent::Unable => return vec![WorkSpec { task: Task::Decline, ..shapes::reply(request) }],
        Intent::Act { .. } if has_mcp_tools => return vec![tool_steps::tool_loop(request, route.mcp_tools.clone())],
        Intent::Act { tool } => return vec![tool_steps::one(tool, request, attachments)],
        Intent::Actions(list) | Intent::Conditional(list) => {
            let is_conditional = matches!(route.intent, Intent::Conditional(_));
            return if trust == Trust::CapableWithPrivate && (is_conditional || tool_steps::are_linked(list)) {
                vec![tool_steps::tool_loop(request, list.iter().map(|(tool, _)| tool.clone()))]
            } else if is_conditional {
                tool_steps::undecided(request, list, attachments)
            } else {
                tool_steps::several(request, list, attachments)
            };
        }
        // A fact is found in seconds where reading everything takes minutes, and a table's sums come from code.
        _ if (is_from_files && documents::is_pointed(request)) || (reads_files && !settings.agents.enabled) => {
            return vec![tool_steps::one("documents.search", request, attachments)];
        }
        _ if !settings.agents.enabled => return vec![shapes::reply(request)],
        _ if reads_files => Form::Reading,
        Intent::Checked => return vec![shapes::reply(request)],
        Intent::Aspects => Form::Parts,
        Intent::Compare => Form::Comparison,
        Intent::Document => Form::Document,
    };

    let mut plan = shapes::step(shapes::PLAN, "Working out the steps", request, Task::Plan { form });
    // The coordinator uses none of these. They are all that the steps which it adds can get.
    let tools = &mut plan.constraints.tools_allowed;
    if settings.web.enabled && !reads_files {
        tools.extend(["web.search", "web.fetch"].map(String::from));
    }
    let has_documents = !settings.folders.is_empty() || !attachments.is_empty();
    if has_documents && !reads_files {
        tools.push("documents.search".into());
    }
    if has_mcp_tools && !reads_files {
        tools.extend(route.mcp_tools.iter().cloned());
    }
    vec![plan]
}

/// Whether a request tells Ember to do something in the world. A question or a remark gets a plain reply.
fn is_an_order(request: &str) -> bool {
    pattern!(
        r"(?i)^\W*(?:(?:please|can you|could you|will you)\W+)*(?:book|order|buy|pay|call|phone|ring|text|send|reserve|transfer|cancel|play|turn (?:on|off|up|down)|switch|lock|unlock|install|print|post|save|delete|(?:tell|let) [^?]* (?:that|i|we))\b"
    )
    .is_match(request)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plan(intent: Intent, request: &str, attachments: &[PathBuf], settings: &Settings) -> Vec<WorkSpec> {
        let route = Route::new(intent, request);
        first_steps(&route, attachments, settings, Trust::Small)
    }

    #[test]
    fn a_team_gets_only_the_tools_that_are_turned_on() {
        let mut settings = Settings::default();
        let tools = |settings: &Settings| {
            plan(Intent::Aspects, "Plan a picnic", &[], settings).remove(0).constraints.tools_allowed
        };
        assert_eq!(tools(&settings), [""; 0]);
        settings.web.enabled = true;
        assert_eq!(tools(&settings), ["web.search", "web.fetch"]);
        settings.agents.enabled = false;
        assert_eq!(plan(Intent::Aspects, "Plan a picnic", &[], &settings)[0].task, Task::Reply);
    }

    #[test]
    fn only_a_capable_model_gets_mcp_tools_to_work_through() {
        let first = |intent, trust| {
            let route = Route { mcp_tools: vec!["mcp.a.find".into(), "mcp.a.open".into()], ..Route::new(intent, "Go") };
            first_steps(&route, &[], &Settings::default(), trust).remove(0).constraints.tools_allowed.len()
        };
        let act = || Intent::Act { tool: "mcp.a.find".into() };
        assert_eq!([first(act(), Trust::Small), first(Intent::Aspects, Trust::Small)], [1, 0]);
        assert_eq!([first(act(), Trust::Capable), first(Intent::Aspects, Trust::Capable)], [2, 2]);
    }

    #[test]
    fn only_an_order_is_declined() {
        let task = |request| plan(Intent::Unable, request, &[], &Settings::default()).remove(0).task;
        assert_eq!(task("Could you order a pizza?"), Task::Decline);
        assert_eq!(["Where do I work?", "make it shorter"].map(task), [Task::Reply, Task::Reply]);
    }

    #[test]
    fn attachments_are_read_when_the_request_is_about_them() {
        let task = |intent, request| plan(intent, request, &["a.pdf".into()], &Settings::default()).remove(0).task;
        assert_eq!(task(Intent::Checked, "Summarize this"), Task::Plan { form: Form::Reading });
        assert_eq!(task(Intent::Aspects, "Plan a picnic"), Task::Plan { form: Form::Parts });
    }

    #[test]
    fn actions_on_the_same_thing_keep_their_order() {
        let actions = ["lists.add", "weather", "lists.show"].map(|tool| (tool.to_owned(), "words".to_owned()));
        let steps = plan(Intent::Actions(actions.into()), "words", &[], &Settings::default());
        assert_eq!(steps.iter().map(|step| step.inputs().len()).collect::<Vec<_>>(), [0, 0, 1, 3]);
        assert_eq!(steps[1].constraints.tools_allowed, ["weather"]);
    }
}

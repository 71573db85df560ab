//! The steps that a message comes to.

use std::path::PathBuf;

use ember_protocol::{Call, Form, Settings, StepId, Strategy, Task, Text, ToolName, WorkKind, WorkSpec};
use ember_tools::documents::{Search, Wanted};
use ember_understand::{Decision, Resolved, Work};

use super::shapes;
use crate::tools::family;

/// The id of a message's only action.
pub(crate) const ONLY_ACT: &str = "act";
/// The id of the step that puts several results in order.
pub(crate) const REPORT: &str = "report";

/// What bears on a plan besides the reading.
pub(crate) struct Setting<'a> {
    pub settings: &'a Settings,
    pub attachments: &'a [PathBuf],
    /// The request states rules for its text, which one writer keeps best.
    pub has_rules: bool,
    /// The model for hard steps can work through tools by itself.
    pub can_plan: bool,
}

impl<'a> Setting<'a> {
    pub fn alone(settings: &'a Settings) -> Self {
        Self { settings, attachments: &[], has_rules: false, can_plan: false }
    }
}

/// A run's first steps. A team starts with its coordinator, who adds the rest.
pub(crate) struct Plan {
    pub strategy: Strategy,
    pub steps: Vec<WorkSpec>,
}

/// The step that every turn begins with.
pub(crate) fn understand(message: &str) -> WorkSpec {
    shapes::step("understand", "Reading your message", message, Task::Understand)
}

pub(crate) fn plan(decision: &Decision, setting: &Setting) -> Plan {
    let work = decision.work.as_ref().map(|(work, request)| work_step(*work, request, decision, setting));
    let (mut strategy, mut steps) =
        work.map_or((Strategy::Direct, Vec::new()), |(strategy, step)| (strategy, vec![step]));
    let (has_work, is_alone) = (!steps.is_empty(), steps.len() + decision.tasks.len() == 1);
    for (task, number) in decision.tasks.iter().zip(1..) {
        let id = if is_alone { ONLY_ACT.to_owned() } else { format!("act-{number}") };
        let mut step = act(&id, task, decision, setting);
        let keeps_result = matches!(task, Task::Call { blank: Some(blank), .. } if blank.text == Text::Result);
        let source = if has_work { steps.first() } else { steps.iter().rfind(|other| only_looks(&other.task)) };
        // Actions run side by side, but those on the same thing in the order in which they were asked for.
        // A proposal's take turns anyway, and none may hold the next back from the dialog that they share.
        let same = steps.iter().rfind(|other| is_same_thing(&other.task, task) && !decision.accepts_proposal);
        let before = source.filter(|_| keeps_result).or(same);
        step.context.input_work_ids.extend(before.map(|before| before.id.clone()));
        steps.push(step);
    }
    let acts: Vec<&Task> = decision.tasks.iter().filter(|task| tool(task).is_some()).collect();
    if !has_work && acts.len() > 1 {
        let is_one_thing = acts.windows(2).all(|pair| is_same_thing(pair[0], pair[1]));
        strategy = if is_one_thing || decision.accepts_proposal { Strategy::Single } else { Strategy::Parallel };
    } else if strategy == Strategy::Direct && has_work && !is_alone {
        strategy = Strategy::Single;
    }
    if steps.len() > 1 && (has_work || steps.iter().any(|step| !step.inputs().is_empty())) {
        steps.push(WorkSpec { id: StepId::from(REPORT), ..shapes::answer(&decision.request, Form::Actions, &steps) });
    }
    if let [search] = &steps[..]
        && setting.settings.agents.enabled
        && matches!(&search.task, Task::Call { call, .. } if finds_unanswered_mail(call))
    {
        let mut plan =
            shapes::step(shapes::PLAN, "Sharing out the mail", &decision.request, Task::Plan { form: Form::Inbox });
        plan.context.input_work_ids = vec![search.id.clone()];
        steps.push(plan);
        strategy = Strategy::Parallel;
    }
    Plan { strategy, steps }
}

fn finds_unanswered_mail(call: &Call) -> bool {
    call.tool == ToolName::MailSearch.as_str() && call.arguments["unanswered"] == true
}

fn work_step(work: Work, request: &str, decision: &Decision, setting: &Setting) -> (Strategy, WorkSpec) {
    let Setting { settings, attachments, .. } = *setting;
    let team = match work {
        Work::Team(form) if !setting.has_rules => Some(form),
        _ => None,
    };
    let reads_files = !attachments.is_empty() && !matches!(work, Work::Revise | Work::Derive);
    let form = match team {
        _ if reads_files && !settings.agents.enabled => {
            let search = Search { query: request.into(), wanted: Some(Wanted::Whole), ..Search::default() };
            let Resolved { call, labels, .. } = Resolved::new(ToolName::DocumentsSearch, &search);
            let task = Task::Call { call, labels: Some(labels), blank: None, language: decision.language };
            return (Strategy::Direct, act(ONLY_ACT, &task, decision, setting));
        }
        _ if !settings.agents.enabled => return (Strategy::Direct, reply(work, request)),
        None if reads_files && work == Work::Draft => Form::Document,
        None if reads_files => Form::Reading,
        None if setting.has_rules => return (Strategy::Single, reply(work, request)),
        None => return (Strategy::Direct, reply(work, request)),
        Some(form) => form,
    };

    let mut plan = shapes::step(shapes::PLAN, "Working out the steps", request, Task::Plan { form });
    // The coordinator uses none of these. They are all that the steps which it adds can get.
    let tools = &mut plan.constraints.tools_allowed;
    if settings.web.enabled && !reads_files {
        tools.extend([ToolName::WebSearch, ToolName::WebFetch].map(|tool| tool.to_string()));
    }
    if !settings.folders.is_empty() && !reads_files {
        tools.push(ToolName::DocumentsSearch.to_string());
    }
    if setting.can_plan && !reads_files && form != Form::Comparison {
        tools.extend(decision.mcp_tools.iter().cloned());
    }
    let strategy = match team {
        None => Strategy::Single,
        Some(Form::Document) => Strategy::Hybrid,
        Some(_) => Strategy::Parallel,
    };
    (strategy, plan)
}

fn reply(work: Work, request: &str) -> WorkSpec {
    let task = match work {
        Work::Talk => Task::Chat,
        Work::Draft => Task::Draft,
        Work::Revise => Task::Revise,
        Work::Derive => Task::Derive,
        _ => Task::Reply,
    };
    WorkSpec { task, ..shapes::reply(request) }
}

fn act(id: &str, task: &Task, decision: &Decision, setting: &Setting) -> WorkSpec {
    let mut step = shapes::step(id, tool(task).map_or("Replying", title), &decision.request, task.clone());
    step.kind = if tool(task).is_some() { WorkKind::ToolExecution } else { WorkKind::Synthesis };
    step.constraints.tools_allowed.extend(tool(task).map(String::from));
    if matches!(task, Task::Act { .. }) && setting.can_plan {
        // One MCP tool often needs what another has found.
        step = WorkSpec { task: Task::Write, title: Some("Working through it".into()), ..step };
        step.constraints.tools_allowed.clone_from(&decision.mcp_tools);
    }
    step
}

fn tool(task: &Task) -> Option<&str> {
    match task {
        Task::Call { call, .. } => Some(&call.tool),
        Task::Act { tool } => Some(tool),
        _ => None,
    }
}

/// Whether a task finds something out, which a later one may then save or send.
pub(crate) fn only_looks(task: &Task) -> bool {
    tool(task).is_some_and(|tool| !tool.parse().is_ok_and(ToolName::writes))
}

fn is_same_thing(one: &Task, other: &Task) -> bool {
    let are_undone = matches!((one, other), (Task::Undo { .. }, Task::Undo { .. }));
    are_undone || tool(one).zip(tool(other)).is_some_and(|(one, other)| family(one) == family(other))
}

fn title(tool: &str) -> &'static str {
    match family(tool) {
        "reminders" => "Seeing to your reminders",
        "calendar" => "Opening your calendar",
        "lists" => "Seeing to your lists",
        "notes" => "Opening your notes",
        "files" | "documents" => "Looking in your files",
        "mail" => "Seeing to your mail",
        "web" => "Looking on the web",
        "weather" => "Checking the weather",
        "calculate" => "Working it out",
        "clock" => "Checking the time",
        "memory" => "Updating what I remember",
        _ => "Using a connected tool",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decision(work: Option<Work>, request: &str, tasks: Vec<Task>) -> Decision {
        let mcp_tools = vec!["mcp.a.find".into(), "mcp.a.open".into()];
        Decision {
            request: request.into(),
            work: work.map(|work| (work, request.into())),
            tasks,
            mcp_tools,
            ..Decision::default()
        }
    }

    #[test]
    fn a_team_gets_only_the_tools_that_are_turned_on() {
        let (mut settings, picnic) =
            (Settings::default(), decision(Some(Work::Team(Form::Parts)), "Plan a picnic", Vec::new()));
        let first = |settings: &Settings| plan(&picnic, &Setting::alone(settings)).steps.remove(0);
        assert_eq!(first(&settings).constraints.tools_allowed, [""; 0]);
        settings.web.enabled = true;
        assert_eq!(first(&settings).constraints.tools_allowed, ["web.search", "web.fetch"]);
        settings.agents.enabled = false;
        assert_eq!(first(&settings).task, Task::Reply);
    }

    #[test]
    fn only_a_model_that_plans_gets_mcp_tools_to_work_through() {
        let settings = Settings::default();
        let tools = |can_plan| {
            let one = decision(None, "Go", vec![Task::Act { tool: "mcp.a.find".into() }]);
            [one, decision(Some(Work::Team(Form::Parts)), "Go", Vec::new())].map(|decision| {
                plan(&decision, &Setting { can_plan, ..Setting::alone(&settings) }).steps[0]
                    .constraints
                    .tools_allowed
                    .len()
            })
        };
        assert_eq!([tools(false), tools(true)], [[1, 0], [2, 2]]);
    }

    #[test]
    fn attachments_are_read_or_are_a_teams_material() {
        let (settings, attachments) = (Settings::default(), &["a.pdf".into()]);
        let task = |work, request| {
            plan(&decision(Some(work), request, Vec::new()), &Setting { attachments, ..Setting::alone(&settings) })
                .steps
                .remove(0)
                .task
        };
        assert_eq!(task(Work::Reply, "Summarize this"), Task::Plan { form: Form::Reading });
        assert_eq!(task(Work::Team(Form::Parts), "Plan a picnic"), Task::Plan { form: Form::Parts });
    }

    #[test]
    fn actions_on_the_same_thing_keep_their_order() {
        let call = |tool: &str| Task::Call {
            call: Call { tool: tool.into(), arguments: serde_json::json!({}) },
            labels: None,
            blank: None,
            language: Default::default(),
        };
        let tasks = ["lists.add", "weather", "lists.show"].map(call).into();
        let Plan { strategy, steps } = plan(&decision(None, "words", tasks), &Setting::alone(&Settings::default()));
        assert_eq!(steps.iter().map(|step| step.inputs().len()).collect::<Vec<_>>(), [0, 0, 1, 3]);
        assert_eq!(
            (strategy, &steps[1].constraints.tools_allowed[..]),
            (Strategy::Parallel, &["weather".to_owned()][..])
        );
    }
}

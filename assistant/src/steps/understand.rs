//! The steps that read words: a turn's message, or the description of a step that is to use tools.

use ember_language::words::Topic;
use ember_protocol::{ActionId, Call, Error, Form, Labels, Outcome, Question, Result, Strategy, Task, ToolName};
use ember_state::runs::RunHead;
use ember_understand::{Decision, Earlier, Effort, Turn, Work, without_override};

use super::assignment::Assignment;
use super::{reply, tool_call, writing};
use crate::job::{Job, Performed, Replacement, Scrutiny};
use crate::placement::Need;
use crate::plan::first::{self, Setting};
use crate::quality::Rules;

/// How many turns back a pointer, an attachment or an undo reaches.
const RECENT_TURNS: u32 = 5;
/// A result is in view for so many turns, or until one of them uses a tool.
const RESULT_TURNS: u32 = 3;

/// Reads the run's message, and puts what it needs in this step's place.
pub(super) async fn message(job: &Job) -> Result<Performed> {
    let _attending = job.mind().attend();
    if ember_mind::crisis(&job.spec.description).is_some() {
        // Before anything that can fail, and whatever else the message asks for.
        let step = crate::plan::shapes::reply(&job.spec.description);
        return Ok(Performed::Planned(Box::new(Replacement {
            head: job.run.clone(),
            steps: vec![step],
            labels: Labels::default(),
        })));
    }
    let (decision, before) = decide(job, Scrutiny::Usual).await?;
    Ok(planned(job, decision, before))
}

/// Ember's own reply. One to talk that speaks of her tools shows that the message needs another reading.
pub(super) async fn reply(job: &Job) -> Result<Performed> {
    if ember_mind::crisis(&job.spec.description).is_none()
        && let Some(text) = writing::on_given_text(job).await?
    {
        return reply::honest(job, text, true).map(Performed::done);
    }
    let text = reply::write(job).await?;
    let mut is_draft = job.spec.task == Task::Draft;
    if job.spec.task == Task::Chat && crate::claims::any(&text) {
        let (decision, before) = decide(job, Scrutiny::Suspect).await?;
        if !decision.tasks.is_empty() {
            job.restart_text();
            return Ok(planned(job, decision, before));
        }
        is_draft = matches!(decision.work, Some((Work::Draft, _)));
    }
    reply::honest(job, text, is_draft).map(Performed::done)
}

/// The decision about the run's message, with the run before it.
async fn decide(job: &Job, scrutiny: Scrutiny) -> Result<(Decision, Option<RunHead>)> {
    let (text, effort) = without_override(job.spec.description.trim());
    let past = Past::of(job)?;
    // An override alone is about the request before it, whose actions are not to be done twice.
    let again = past.earlier.as_ref().filter(|earlier| text.is_empty() && earlier.tools.is_empty());
    let text =
        again.map_or(if text.is_empty() { &job.spec.description } else { text }, |earlier| &earlier.said).to_owned();
    let earlier = past.earlier.clone().filter(|_| again.is_none());
    let turn = Turn {
        text,
        has_attachments: !job.run.attachments.is_empty(),
        earlier,
        changes: past.changes,
        result: past.result,
    };
    let scrutiny = if scrutiny == Scrutiny::Usual && effort == Some(Effort::Most) { Scrutiny::Read } else { scrutiny };
    let mut decision = job.reading().decide(turn, past.last, scrutiny).await?;
    if is_confided(&decision) {
        // "Don't remember this" is about the message itself, and takes nothing that was learned before.
        decision =
            Decision { tasks: Vec::new(), tool: None, work: Some((Work::Reply, decision.request.clone())), ..decision };
    }
    if is_for_a_writer(&job.spec.description, &decision) {
        let request = without_override(job.spec.description.trim()).0.to_owned();
        decision = Decision { tasks: Vec::new(), tool: None, work: Some((Work::Draft, request)), ..decision };
    }
    if let Some((work, _)) = &mut decision.work {
        *work = match (*work, effort) {
            (Work::Team(_) | Work::Again, Some(Effort::Least)) => Work::Reply,
            (Work::Reply | Work::Talk | Work::Draft, Some(Effort::Most)) => Work::Team(Form::Parts),
            (Work::Again | Work::Answered, _) => Work::Team(past.form.unwrap_or(Form::Parts)),
            (work, _) => work,
        };
    }
    Ok((decision, past.head))
}

/// Whether a message sets rules of form, such as a number of words, and was read as something that writes no text to
/// keep them: a note or items that it doesn't call by those names.
fn is_for_a_writer(message: &str, decision: &Decision) -> bool {
    let own = ember_understand::own_words(message);
    let writes_nothing = |task: &Task| match task {
        Task::Call { call, blank: None, .. } => call.tool == ToolName::NotesAdd.as_str() && !Topic::Note.is_in(&own),
        Task::Ask { .. } => {
            decision.tool.as_deref() == Some(ToolName::ListsAdd.as_str()) && !Rules::from_request(&own).is_empty()
        }
        _ => false,
    };
    let is_misread = !decision.tasks.is_empty() && decision.tasks.iter().all(writes_nothing);
    is_misread && !Rules::from_request(message).is_empty()
}

/// Whether a message that is off the record was read as an errand for her memory.
fn is_confided(decision: &Decision) -> bool {
    decision.tool.as_deref().is_some_and(|tool| crate::tools::family(tool) == "memory")
        && ember_mind::is_off_the_record(&decision.request)
        && !ember_mind::only_asks_to_forget(&decision.request)
}

fn planned(job: &Job, decision: Decision, before: Option<RunHead>) -> Performed {
    let mut head =
        RunHead { request: decision.request.clone(), accepts_proposal: decision.accepts_proposal, ..job.run.clone() };
    let reads_files = [ToolName::DocumentsSearch, ToolName::FilesRead, ToolName::MailSend].map(ToolName::as_str);
    if head.attachments.is_empty() && decision.tool.as_deref().is_some_and(|tool| reads_files.contains(&tool)) {
        head.attachments = before.map_or(Vec::new(), |before| before.attachments);
    }
    let setting = Setting {
        settings: &job.settings(),
        attachments: &head.attachments,
        has_rules: decision.work.as_ref().is_some_and(|(_, request)| !Rules::from_request(request).is_empty()),
        can_plan: job.model_info(Need::Hard).abilities.plans,
    };
    let plan = first::plan(&decision, &setting);
    head.strategy = plan.strategy;
    Performed::Planned(Box::new(Replacement { head, steps: plan.steps, labels: decision.labels }))
}

/// What the conversation's earlier turns leave for a message to lean on.
#[derive(Default)]
struct Past {
    earlier: Option<Earlier>,
    head: Option<RunHead>,
    /// The form of the last turn's team.
    form: Option<Form>,
    /// The calls of the latest turn that made any.
    last: Vec<(Call, Outcome)>,
    changes: Vec<ActionId>,
    /// The result that the conversation is still about, with its labels.
    result: Option<(String, Labels)>,
}

impl Past {
    fn of(job: &Job) -> Result<Self> {
        let (store, mut past) = (job.store(), Self::default());
        let mut latest = job.latest_result()?;
        for (run, turns_since) in store.runs_before(&job.run.id, RECENT_TURNS)?.iter().zip(0..) {
            let record = store.run(run)?;
            // The same request on another day, as a scheduled one is, starts afresh.
            if record.head.request == job.run.request && record.started.date_naive() < job.now().date_naive() {
                break;
            }
            let actions = store.actions(run)?;
            let changes = actions.iter().filter(|record| record.action.has_changed_something());
            let changes: Vec<ActionId> = changes.map(|record| record.action.id.clone()).collect();
            if let Some(result) = latest.take_if(|result| result.run.as_ref() == Some(run)) {
                past.result =
                    (turns_since < RESULT_TURNS && past.last.is_empty()).then_some((result.text, result.labels));
            }
            if past.earlier.is_none() {
                let steps = store.steps(run)?;
                let is_open = (job.now().fixed_offset() - record.started).num_minutes() < Question::OPEN_MINUTES;
                past.form = steps
                    .iter()
                    .find_map(|step| if let Task::Plan { form } = step.spec.task { Some(form) } else { None })
                    .filter(|form| *form != Form::Inbox);
                past.earlier = Some(Earlier {
                    said: record.head.request.clone(),
                    labels: steps.iter().fold(Labels::default(), |labels, step| labels.with(&step.report.labels)),
                    reply: store.edited_reply(run, record.reply)?,
                    attachments: record.head.attachments.clone(),
                    tools: actions.iter().map(|record| record.action.tool.clone()).collect(),
                    has_changed_something: !changes.is_empty(),
                    had_a_team: past.form.is_some()
                        && matches!(record.head.strategy, Strategy::Parallel | Strategy::Hybrid),
                    has_sources: steps.iter().any(|step| !step.report.sources.is_empty()),
                    questions: steps.into_iter().filter_map(|step| step.report.question).filter(|_| is_open).collect(),
                });
                past.head = Some(record.head);
            } else if let Some((earlier, head)) = past.earlier.as_mut().zip(past.head.as_mut())
                && head.attachments.is_empty()
                && past.last.is_empty()
            {
                // Talk in between doesn't put a file away.
                (earlier.attachments, head.attachments) = (record.head.attachments.clone(), record.head.attachments);
            }
            if past.changes.is_empty() {
                past.changes = changes;
            }
            if past.last.is_empty() {
                past.last = actions.into_iter().filter_map(|record| Some((record.call(), record.outcome?))).collect();
            }
        }
        Ok(past)
    }
}

/// Uses a step's tools as its description asks. There is no result where it asks for none that `counts`,
/// unless one `is_needed`.
pub(super) async fn step(
    assignment: &Assignment<'_>,
    is_needed: bool,
    counts: impl Fn(&str) -> bool,
) -> Result<Option<Performed>> {
    let (job, tools) = (assignment.job, &assignment.job.spec.constraints.tools_allowed);
    let (done, tasks) = tasks(job, tools).await?;
    let asks_for_one =
        !done.is_empty() || tasks.iter().any(|task| matches!(task, Task::Call { call, .. } if counts(&call.tool)));
    if !is_needed && !asks_for_one {
        return Ok(None);
    }
    for tool in tools.iter().filter(|&tool| tools.len() == 1 || tasks.iter().any(|task| calls(task, tool))) {
        assignment.holder_of(tool)?;
    }
    carry_out(job, tools, done, tasks).await.map(Some)
}

/// Uses `tool` as the step's description asks, or another of the step's tools where the words mean that one.
pub(super) async fn description(job: &Job, tool: &str) -> Result<Performed> {
    let (done, tasks) = tasks(job, &job.spec.constraints.tools_allowed).await?;
    carry_out(job, &[tool.into()], done, tasks).await
}

/// The tools that the step has called already, and what is left to do. A step calls each tool once, so that after an
/// approval or a crash it knows where it was.
async fn tasks(job: &Job, tools: &[String]) -> Result<(Vec<String>, Vec<Task>)> {
    let mut done: Vec<String> = Vec::new();
    job.past_actions()?.into_iter().for_each(|record| crate::distinct::add_new(&mut done, record.action.tool));
    let has_errands = tools.iter().any(|tool| tool.parse::<ToolName>().is_ok() && !done.contains(tool));
    if !has_errands {
        return Ok((done, Vec::new()));
    }
    let decision = job.reading().decide(Turn::alone(&job.spec.description), Vec::new(), Scrutiny::Read).await?;
    job.sees(&decision.labels);
    let mut tasks: Vec<Task> = Vec::new();
    for task in decision.tasks.into_iter().flat_map(for_a_dialog) {
        let is_repeated =
            matches!(&task, Task::Call { call, .. } if tasks.iter().any(|earlier| calls(earlier, &call.tool)));
        match &task {
            Task::Call { call, .. } if is_repeated || !tools.contains(&call.tool) => job.caveat(format!(
                "Step \"{}\" didn't get to use {} for all that it asks. Give that a step of its own.",
                job.spec.id, call.tool
            )),
            Task::Call { call, .. } if done.contains(&call.tool) => {}
            Task::Call { .. } => tasks.push(task),
            Task::Say { .. } | Task::Ask { .. }
                if done.is_empty() && decision.tool.as_ref().is_some_and(|tool| tools.contains(tool)) =>
            {
                tasks.push(task)
            }
            _ => {}
        }
    }
    Ok((done, tasks))
}

/// Nobody answers a step's proposal in words, so its changes each take a dialog.
fn for_a_dialog(task: Task) -> Vec<Task> {
    match task {
        Task::Ask { question } if !question.proposed.is_empty() => {
            let mut tasks = question.proposed;
            for task in &mut tasks {
                if let Task::Call { labels, .. } = task {
                    labels.get_or_insert_default().join(&Labels::untrusted("a step that I wasn't sure I understood"));
                }
            }
            tasks
        }
        task => vec![task],
    }
}

async fn carry_out(job: &Job, tools: &[String], done: Vec<String>, tasks: Vec<Task>) -> Result<Performed> {
    let mut results = Vec::new();
    for tool in &done {
        results.extend(tool_call::go_on(job, tool).await?);
    }
    for task in &tasks {
        if results.last().is_none_or(|last| matches!(last, Performed::Done { .. })) {
            results.push(tool_call::perform(job, task).await?);
        }
    }
    if results.is_empty() {
        let [tool] = tools else {
            return Err(Error::bad_input(format!(
                "I couldn't tell which tool step \"{}\" is to use. Name just one in toolsAllowed.",
                job.spec.id
            )));
        };
        return tool_call::fill(job, tool).await;
    }
    let mut said = Vec::new();
    for result in results {
        match result {
            Performed::Done { text, .. } => said.push(text),
            Performed::Denied { text } => {
                return Ok(Performed::Denied { text: [said, vec![text]].concat().join("\n\n") });
            }
            other => return Ok(other),
        }
    }
    Ok(Performed::done(said.join("\n\n")))
}

fn calls(task: &Task, tool: &str) -> bool {
    matches!(task, Task::Call { call, .. } if call.tool == tool)
}

//! A step that code has worked out: one tool call, from its arguments to Ember's reply, or words to say.

use ember_models::{ChatMessage, Finish, Grammar, Priority, Request};
use ember_protocol::{
    ActionId, ActionStatus, Blank, Call, Error, ErrorCode, Labels, Language, Result, Role, StepStatus, Task, Text,
    ToolName,
};

use super::{passages, reply, writing};
use crate::job::{Acted, Author, Job, Performed, Show};
use crate::placement::Need;
use crate::{persona, plan};

/// How many messages back "save that" looks, past Ember's own questions.
const RECENT_MESSAGES: u32 = 8;

/// Does a task that needs no reading.
pub(super) async fn perform(job: &Job, task: &Task) -> Result<Performed> {
    match task {
        Task::Say { text } => Ok(Performed::done(text)),
        Task::Ask { question } => {
            job.report(|report| report.question = Some((**question).clone()));
            Ok(Performed::done(&question.text))
        }
        Task::Undo { action } => undo(job, action).await,
        Task::Call { call, labels, blank, .. } => match make(job, call.clone(), labels.clone(), blank.as_ref()).await {
            Err(error) if call.tool == ToolName::WebSearch.as_str() && error.code == ErrorCode::Unavailable => {
                reply::unaided(job, &error).await
            }
            made => made,
        },
        _ => Err(Error::failed("This step is not one that code can do by itself.")),
    }
}

/// Takes back an action, and says what came of that.
async fn undo(job: &Job, action: &ActionId) -> Result<Performed> {
    job.sees(&Labels::private());
    match job.undo(action).await {
        Err(refusal) if matches!(refusal.code, ErrorCode::Refused | ErrorCode::Conflict) => {
            Ok(Performed::done(refusal.message))
        }
        undone => undone.map(Performed::done),
    }
}

/// After an approval or a crash, a step goes on with the exact call that it made to a tool.
pub(super) async fn go_on(job: &Job, tool: &str) -> Result<Option<Performed>> {
    let is_open = |status| !matches!(status, ActionStatus::Failed | ActionStatus::Cancelled);
    match job.past_actions()?.iter().rfind(|record| record.action.tool == tool && is_open(record.action.status)) {
        Some(record) => act(job, record.call(), Author::Model).await.map(Some),
        None => Ok(None),
    }
}

async fn make(job: &Job, mut call: Call, labels: Option<Labels>, blank: Option<&Blank>) -> Result<Performed> {
    let Some(Blank { field, text }) = blank else {
        return act(job, call, labels.map_or(Author::Model, Author::Derived)).await;
    };
    if let Some(performed) = go_on(job, &call.tool).await? {
        return Ok(performed);
    }
    job.sees(&labels.unwrap_or_default());
    let arguments =
        call.arguments.as_object_mut().ok_or_else(|| Error::bad_input("A call's arguments are an object."))?;
    let text = match text {
        Text::Written(instruction) => compose(job, instruction).await?,
        Text::Answer { sender, mail } => writing::answer_mail(job, sender, mail).await?,
        Text::Result => {
            let (request, result) = result_to_keep(job)?;
            if call.tool == ToolName::NotesAdd.as_str() {
                arguments.entry("title").or_insert_with(|| ember_mind::title(&request).into());
            }
            result
        }
    };
    arguments.insert(field.clone(), text.into());
    act(job, call, Author::Model).await
}

/// A model's draft of a mail, a note or a file.
async fn compose(job: &Job, instruction: &str) -> Result<String> {
    job.progress("Writing it");
    let system = ChatMessage::System(include_str!("prompts/compose.txt").trim().into());
    let user = ChatMessage::User(input_results(job) + instruction);
    let request = Request { priority: Priority::Chat, ..Request::new(vec![system, user], 800) };
    let draft = job.generate(request, Need::Work, Show::Hidden).await?;
    if draft.text.trim().is_empty() {
        return Err(Error::failed("I couldn't think what to write. Tell me the words, and I'll use them."));
    }
    if draft.finish != Finish::Complete {
        job.caveat("The text that I wrote is cut off at its length limit.");
    }
    Ok(draft.text.trim().into())
}

/// What "that" is, with the request that it answers: the result of the step's input, or else of an earlier turn.
fn result_to_keep(job: &Job) -> Result<(String, String)> {
    let nothing = || Error::not_found("There was no result, so I haven't saved or sent anything.");
    let mut steps = job.inputs.clone();
    if steps.is_empty() {
        for reply in job.store().messages_in_view(&job.run.id, RECENT_MESSAGES)?.into_iter().rev() {
            let Some(run) = reply.run.as_ref().filter(|_| reply.role == Role::Assistant) else { continue };
            steps = job.store().steps(run)?;
            if steps.iter().all(|step| step.report.question.is_none()) {
                job.sees(&reply.labels);
                return Ok((job.store().run(run)?.head.request, reply.text));
            }
            // The turn asked something about keeping its work.
            steps.retain(|step| step.spec.id.as_str() != plan::first::REPORT);
            steps.retain(|step| !step.spec.task.is_errand() || plan::first::only_looks(&step.spec.task));
            if !steps.is_empty() {
                break;
            }
        }
    }
    let step = steps.into_iter().rfind(plan::is_part).ok_or_else(nothing)?;
    job.sees(&step.report.labels);
    let result = step.result.filter(|_| step.status == StepStatus::Completed && step.report.question.is_none());
    Ok((step.spec.description, result.ok_or_else(nothing)?))
}

/// Has a model fill in a tool's arguments under its schema, and calls it.
pub(super) async fn fill(job: &Job, tool: &str) -> Result<Performed> {
    let tool = job.tool(tool).await?;
    let system =
        format!("{}{}: {}\n{}", include_str!("prompts/fill.txt"), tool.name(), tool.description(), tool.parameters());
    let messages = vec![ChatMessage::System(system), ChatMessage::User(input_results(job) + &job.spec.description)];
    let request = Request {
        grammar: Some(Grammar::JsonSchema(tool.parameters())),
        temperature: 0.0,
        priority: Priority::Chat,
        ..Request::new(messages, 400)
    };
    let text = job.generate(request, Need::Hard, Show::Hidden).await?.text;
    // A server that couldn't be held to the schema may put a code fence around it.
    let object = text.find('{').and_then(|start| text.get(start..=text.rfind('}')?)).unwrap_or_default();
    let arguments = serde_json::from_str(object).map_err(|_| {
        Error::failed(format!("I couldn't work out what to give {}. Try saying it another way.", tool.name()))
    })?;
    act(job, Call { tool: tool.name().into(), arguments }, Author::Model).await
}

/// Makes a call, and replies with what came of it.
async fn act(job: &Job, call: Call, author: Author) -> Result<Performed> {
    Ok(match job.act(call.clone(), author).await? {
        Acted::Waiting => Performed::Waiting,
        Acted::Denied(text) => Performed::Denied { text },
        Acted::Unknown(text) => Performed::done(text),
        Acted::Done(outcome) if passages::needs_answer(&call, &outcome) => {
            Performed::done(passages::answer(job, &call, outcome).await?)
        }
        Acted::Done(outcome)
            if job.has_changed_something()?
                && job.spec.id.as_str() == plan::first::ONLY_ACT
                && job.tool_context().language == Language::English =>
        {
            Performed::done(persona::confirmation(&job.settings(), &outcome.text))
        }
        Acted::Done(outcome) => Performed::done(outcome.text),
    })
}

/// The results of a step's inputs, to stand before its own words.
fn input_results(job: &Job) -> String {
    job.inputs.iter().filter_map(|input| input.result.as_ref()).map(|result| format!("{result}\n\n")).collect()
}

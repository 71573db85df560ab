//! A capable model calling tools, and handing work to specialists, until it can answer.

use std::collections::BTreeMap;

use ember_language::when;
use ember_language::words::Topic;
use ember_models::{ChatMessage, Finish, Request, ToolOffer};
use ember_protocol::{ActionStatus, Call, Effect, Error, ErrorCode, Labels, Passage, Result, Task, ToolName};
use ember_tools::Tool;
use serde_json::{Value, json};

use super::assignment::Assignment;
use super::prompt::{self, prompt};
use super::sources::Sources;
use crate::agents::{HANDOFF_TOOL, handoff};
use crate::job::{Acted, Author, Job, Performed, Show};
use crate::placement::Need;

/// The most model calls that one agent gets.
const MAX_ROUNDS: usize = 8;

/// The most of a tool's result that the model sees.
const RESULT_CHARS: usize = 4_000;

const TOO_EARLY: &str = "The call came before the results that it may need, so it has to be made again.";

/// What all the agents on one step have come to know.
#[derive(Default)]
struct Findings {
    passages: Vec<Passage>,
    /// The calls that must not be made again, with what came of each.
    settled: Vec<(Call, String)>,
    /// What code has to say about the step's actions.
    confirmations: Vec<String>,
    /// The tools that the user has denied. Other arguments don't raise another dialog.
    denied: Vec<String>,
    /// Why changes failed in earlier rounds, by tool. The tool's next success is taken for the second try.
    failed: BTreeMap<String, String>,
    /// The same for this round. The model hasn't seen these, so no call beside them can be a second try.
    just_failed: BTreeMap<String, String>,
}

impl Findings {
    fn fail(&mut self, call: &Call, error: Error) -> Result<Option<String>> {
        if call.tool.parse().is_ok_and(ToolName::writes) {
            self.just_failed.insert(call.tool.clone(), error.message.clone());
        }
        for_the_model(error)
    }
}

/// Performs the step. Only a well-formed call from the model's own tool channel runs: text is never read for one.
pub(super) async fn run(assignment: &Assignment<'_>) -> Result<Performed> {
    let job = assignment.job;
    let mut findings = Findings::default();
    // After an approval or a crash, the step goes on from the calls that it has made.
    let mut history = Vec::new();
    for (record, number) in job.past_actions()?.into_iter().zip(1..) {
        if !matches!(record.action.status, ActionStatus::Failed | ActionStatus::Cancelled) {
            let Some(result) = call_tool(assignment, record.call(), &mut findings).await? else {
                return Ok(Performed::Waiting);
            };
            let id = format!("earlier_{number}");
            history.push(ChatMessage::ToolUse { id, call: record.call(), result, verbatim: None });
        }
    }
    let Some(text) = converse(assignment, &job.spec.description, history, &mut findings).await? else {
        return Ok(Performed::Waiting);
    };
    let text = Sources::of(findings.passages)
        .cite(job, &crate::claims::removed(&text, |claim| claim == crate::claims::Claim::Change));
    let has_changed_something = job.has_changed_something()?;
    let failures = Vec::from_iter(findings.failed.into_values());
    if !failures.is_empty() && !has_changed_something && findings.denied.is_empty() {
        // The model may well say that it worked, in words that no check knows.
        return Err(Error::failed(format!("Nothing was changed. {}", failures.join(" "))));
    }
    failures.into_iter().for_each(|why| job.caveat(format!("One change wasn't made. {why}")));
    let text = [vec![text], findings.confirmations].concat().join("\n\n").trim().to_owned();
    let did_nothing = !findings.denied.is_empty() && !has_changed_something;
    Ok(if did_nothing { Performed::Denied { text } } else { Performed::done(text) })
}

/// The agent's last word on `task`, or `None` when a call waits for approval.
async fn converse(
    assignment: &Assignment<'_>,
    task: &str,
    mut history: Vec<ChatMessage>,
    findings: &mut Findings,
) -> Result<Option<String>> {
    let job = assignment.job;
    let persona = if job.speaks && job.run.conversation.is_some() { job.persona() } else { String::new() };
    let question = prompt!("tool_loop", agent = &assignment.agent().prompt, voice = persona, now = dates(job, task));
    let question = prompt::briefed(job, question, task, Need::Hard).await?;
    let room = question.room(job, Need::Hard);
    let opening = Request { tools: offers(assignment).await?, ..question.request(job, Need::Hard, 1_500) };
    for _ in 0..MAX_ROUNDS {
        forget_oldest_results(job, &mut history, room);
        let request = Request { messages: [&opening.messages[..], &history].concat(), ..opening.clone() };
        let reply = job.generate(request, Need::Hard, Show::Text).await?;
        if reply.calls.is_empty() {
            if reply.finish == Finish::Length {
                job.caveat("The reply reached its length limit, and is cut off.");
            }
            if reply.text.contains("\"arguments\"") && reply.text.contains("\"name\"") {
                job.caveat("The model wrote a tool's call as text, and I act on no text. That call wasn't made.");
            }
            return Ok(Some(reply.text));
        }
        let mut has_looked = false;
        for (id, call) in reply.calls {
            let writes = call.tool.parse().ok().map(ToolName::writes);
            has_looked |= writes == Some(false);
            let result = match call.tool.as_str() {
                // Its arguments were written before the model had seen what it looked up, so they are a guess.
                _ if has_looked && writes == Some(true) => findings.fail(&call, Error::bad_input(TOO_EARLY))?,
                HANDOFF_TOOL => hand_off(assignment, &call, findings).await?,
                _ => match resolved(
                    assignment,
                    &crate::tools::in_her_zone(job.now().timezone(), without_made_up_details(job, &call, &history)),
                )
                .await
                {
                    Ok(call) => call_tool(assignment, call, findings).await?,
                    Err(error) => findings.fail(&call, error)?,
                },
            };
            let Some(result) = result else { return Ok(None) };
            history.push(ChatMessage::ToolUse { id, call, result, verbatim: reply.verbatim.clone() });
        }
        findings.failed.append(&mut findings.just_failed);
    }
    let unfinished = format!(
        "The {} agent stopped after {MAX_ROUNDS} rounds of tool calls, without an answer.",
        assignment.agent().name
    );
    if findings.confirmations.is_empty() { Err(Error::unavailable(unfinished)) } else { Ok(Some(unfinished)) }
}

/// The time now, and the day that each of a task's times comes to. A model miscounts past a month's or a year's end.
fn dates(job: &Job, task: &str) -> String {
    let (now, mut said) = (job.now_in(task), job.now().format("%A, %Y-%m-%dT%H:%M%:z").to_string());
    for (span, phrase) in when::mentions(task, &now) {
        if let Some((day, _)) = phrase.range(&now).filter(|(first, end)| first.succ_opt() == Some(*end)) {
            said += &format!(". “{}” is on {}", &task[span], day.format("%A, %Y-%m-%d"));
        }
    }
    said
}

async fn offers(assignment: &Assignment<'_>) -> Result<Vec<ToolOffer>> {
    let mut offers = Vec::new();
    for name in assignment.job.spec.constraints.tools_allowed.iter().filter(|name| assignment.agent().has_tool(name)) {
        let tool = assignment.job.tool(name).await?;
        offers.push(ToolOffer {
            name: name.clone(),
            description: tool.description().into(),
            parameters: if takes_words(&*tool) { words_schema() } else { tool.parameters() },
        });
    }
    offers.extend(assignment.chain.offer(assignment.roster));
    Ok(offers)
}

/// A model fills in every field that it is shown. A repeat, an alert or a guest stays only if the step was told of one.
fn without_made_up_details(job: &Job, call: &Call, history: &[ChatMessage]) -> Call {
    let mut call = call.clone();
    let adds = [ToolName::CalendarAdd, ToolName::RemindersAdd].iter().any(|tool| call.tool == tool.as_str());
    let Some(fields) = call.arguments.as_object_mut().filter(|_| adds) else { return call };
    let results = history.iter().filter_map(|message| match message {
        ChatMessage::ToolUse { result, .. } => Some(result.clone()),
        _ => None,
    });
    let told = [vec![job.spec.description.clone()], prompt::inputs(job), results.collect()].concat().join("\n");
    let now = job.now_in(&told);
    let times = when::mentions(&told, &now);
    if !Topic::Every.is_in(&told) && !times.iter().any(|(_, time)| time.is_repeated()) {
        fields.remove("repeats");
    }
    // An alert is told as a length, or as an hour beside the start's.
    if when::lengths_in(&told, &now).is_empty() && times.iter().filter(|(_, time)| time.is_timed()).count() < 2 {
        fields.remove("alert_minutes");
    }
    if let Some(Value::Array(guests)) = fields.get_mut("attendees") {
        guests.retain(|guest| guest.as_str().is_some_and(|guest| told.to_lowercase().contains(&guest.to_lowercase())));
    }
    call
}

/// A model never sees the id of a reminder or an event, so it names one in words, as the user would.
fn takes_words(tool: &dyn Tool) -> bool {
    let (name, fields) = (tool.name(), &tool.parameters()["properties"]);
    name.parse::<ToolName>().is_ok() && (fields.get("id").is_some() || fields.get("ids").is_some())
}

fn words_schema() -> Value {
    let words = json!({"type": "string", "description": "The order in plain English, such as: move the dentist to Friday at 3pm"});
    json!({"type": "object", "properties": {"words": words}, "required": ["words"]})
}

/// The call with its tool's own arguments. Where the words fit nothing or several things, the error says so.
async fn resolved(assignment: &Assignment<'_>, call: &Call) -> Result<Call> {
    let job = assignment.job;
    let Some(words) = call.arguments["words"].as_str().filter(|_| assignment.reaches(&call.tool)) else {
        return Ok(call.clone());
    };
    let tool = job.tool(&call.tool).await?;
    if !takes_words(&*tool) {
        return Ok(call.clone());
    }
    job.sees(&Labels::private());
    let decision = job.reading().words(words).await?;
    let mut said = Vec::new();
    for task in decision.tasks {
        match task {
            Task::Call { call: read, blank: None, .. } if read.tool == call.tool => return Ok(read),
            Task::Say { text } => said.push(text),
            Task::Ask { question } => said.push(question.text),
            _ => {}
        }
    }
    // "Which one?" lists titles, and an imported event's is anyone's text.
    job.sees(&Labels::untrusted("the titles in your calendar and reminders"));
    Err(Error::bad_input(if said.is_empty() { "Say it another way.".into() } else { said.join("\n") }))
}

/// The specialist's notes, or what went wrong, for the caller to read.
async fn hand_off(assignment: &Assignment<'_>, call: &Call, findings: &mut Findings) -> Result<Option<String>> {
    let notes = async {
        let handoff::Arguments { to, reason, task } = ember_tools::arguments(&call.arguments)?;
        if let Some(order) = ember_guard::injection::find(&task) {
            assignment.job.caveat(format!("I held back a handoff, because it read like an order to me (\"{order}\")."));
            return Err(Error::refused("The task was held back."));
        }
        Box::pin(converse(&assignment.hand_to(&to, &reason)?, &task, Vec::new(), findings)).await
    };
    notes.await.or_else(for_the_model)
}

async fn call_tool(assignment: &Assignment<'_>, call: Call, findings: &mut Findings) -> Result<Option<String>> {
    if let Some((_, result)) = findings.settled.iter().find(|(earlier, _)| *earlier == call) {
        return Ok(Some(result.clone()));
    }
    if findings.denied.contains(&call.tool) {
        return Ok(Some("The user has denied this tool. Don't call it again.".into()));
    }
    let (result, confirmation) = match assignment.act(call.clone(), Author::Model).await {
        Err(error) => return findings.fail(&call, error),
        Ok(Acted::Waiting) => return Ok(None),
        Ok(Acted::Denied(text)) => {
            findings.denied.push(call.tool.clone());
            ("The user denied this call. Don't try it again.".into(), text)
        }
        Ok(Acted::Unknown(text)) => (text.clone(), text),
        Ok(Acted::Done(outcome)) => {
            findings.failed.remove(&call.tool);
            let passages =
                outcome.passages.iter().map(|passage| prompt::block(&passage.source.location, &passage.text));
            let mut result = format!("{}\n\n{}", outcome.text, passages.collect::<String>()).trim().to_owned();
            result.truncate(result.floor_char_boundary(RESULT_CHARS));
            findings.passages.extend(outcome.passages);
            if assignment
                .job
                .past_actions()?
                .iter()
                .any(|record| record.call() == call && record.action.effect == Effect::Read)
            {
                return Ok(Some(result));
            }
            (result, outcome.text)
        }
    };
    findings.confirmations.push(confirmation);
    findings.settled.push((call, result.clone()));
    Ok(Some(result))
}

/// A failure is something for the model to work around, unless the user stopped the step.
fn for_the_model(error: Error) -> Result<Option<String>> {
    if error.code == ErrorCode::Stopped { Err(error) } else { Ok(Some(format!("That failed: {error}"))) }
}

fn forget_oldest_results(job: &Job, history: &mut [ChatMessage], mut room: usize) {
    for message in history.iter_mut().rev() {
        let ChatMessage::ToolUse { call, result, .. } = message else { continue };
        let tokens = job.count_tokens(result) + job.count_tokens(&call.arguments.to_string());
        if tokens > room {
            *result = "This result no longer fits in view.".into();
        }
        room = room.saturating_sub(tokens);
    }
}

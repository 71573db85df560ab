//! A step that is one tool call: from the user's words to the call, and from its outcome to Ember's reply.

use std::sync::LazyLock;

use ember_models::{ChatMessage, Finish, Grammar, Priority, Request};
use ember_protocol::{
    ActionId, ActionStatus, Call, Error, ErrorCode, Labels, Outcome, Passage, Result, Role, Said, Step, StepStatus,
};
use ember_tools::{LastCall, Tool, Understanding};
use regex::Regex;
use serde_json::Value;

use super::reply;
use super::sources::Sources;
use crate::distinct::add_new;
use crate::job::{Acted, Author, Job, Performed, Show};
use crate::placement::{self, Need};
use crate::plan::shapes::KEEP;
use crate::quality::{self, Rules};
use crate::{pattern, persona, plan};

/// The most tokens of sources that one quick answer reads: more would be a long wait on a CPU.
const SOURCE_TOKENS: usize = 1_500;

static POINTS_BACK: LazyLock<Regex> = LazyLock::new(|| {
    pattern::compile(
        r"(?i)\b(?:(?:save|put|write|add|send|e-?mail|mail|store|keep) (?:\S+ )?(?:that|this|it)(?: (?:to|in|into|as|down)\b|\W*$)|the above|your (?:last )?(?:answer|reply))",
    )
});

/// Like [`from_words`]. Where `tool` finds nothing to act on and the step's other tool does, that one acts.
pub(super) async fn from_request(job: &Job, tool: &str, said: &Said) -> Result<Performed> {
    let Some(other) = job.spec.constraints.tools_allowed.iter().find(|other| *other != tool) else {
        return from_words(job, tool, said).await;
    };
    let reading = async |name| Ok::<_, Error>(understand(job, &*job.tool(name).await?, said).await?.0);
    let is_the_other = match job.past_actions()?.last() {
        Some(record) => record.action.tool == *other,
        // A request that names its kind means that kind.
        None if pattern::pattern!(r"(?i)\b(?:reminder|timer|list|calendar|event)s?\b").is_match(&said.text) => false,
        None => {
            matches!(reading(tool).await?, Understanding::Say(_))
                && matches!(reading(other).await, Ok(Understanding::Ready(_)))
        }
    };
    from_words(job, if is_the_other { other } else { tool }, said).await
}

/// Takes back an action, and says what came of that.
pub(super) async fn undo(job: &Job, action: &ActionId) -> Result<Performed> {
    job.sees(&Labels::private());
    match job.undo(action).await {
        Err(refusal) if matches!(refusal.code, ErrorCode::Refused | ErrorCode::Conflict) => {
            Ok(Performed::done(refusal.message))
        }
        undone => undone.map(Performed::done),
    }
}

/// Works out a tool's arguments from what the user said, and calls it.
pub(super) async fn from_words(job: &Job, tool: &str, said: &Said) -> Result<Performed> {
    // After an approval or a crash the step goes on with the exact call that it made.
    let is_open = |status| !matches!(status, ActionStatus::Failed | ActionStatus::Cancelled);
    if let Some(record) = job.past_actions()?.iter().rfind(|r| r.action.tool == tool && is_open(r.action.status)) {
        return from_call(job, &record.call()).await;
    }
    match understand_and_call(job, &*job.tool(tool).await?, said).await {
        Err(error) if tool == "web.search" && error.code == ErrorCode::Unavailable => reply::unaided(job, &error).await,
        other => other,
    }
}

async fn understand_and_call(job: &Job, tool: &dyn Tool, said: &Said) -> Result<Performed> {
    let (understanding, labels) = understand(job, tool, said).await?;
    if matches!(understanding, Understanding::Say(_) | Understanding::Ask(_)) {
        // "Which one?" lists the user's own reminders, events or files.
        job.sees(&Labels::private().with(&labels));
    }
    let (arguments, author) = match understanding {
        Understanding::Ready(arguments) => (arguments, Author::Derived(labels)),
        Understanding::Say(text) => return Ok(Performed::done(text)),
        Understanding::Ask(question) => {
            job.report(|report| report.question = Some(question.clone()));
            return Ok(Performed::done(question.text));
        }
        Understanding::Compose { mut arguments, field, .. }
            if job.spec.id.as_str() == KEEP && job.run.conversation.is_some() =>
        {
            let step = step_to_keep(job, said)?;
            job.sees(&labels.with(&step.report.labels));
            arguments[field] = step.result.into();
            if let Some(title) = arguments.get_mut("title").filter(|title| title.is_null()) {
                *title = ember_mind::title(&step.spec.description).into();
            }
            (arguments, Author::Model)
        }
        Understanding::Compose { mut arguments, field, instruction } => {
            job.sees(&labels);
            arguments[field] = compose(job, said, &instruction).await?.into();
            (arguments, Author::Model)
        }
        Understanding::Fill => (fill(job, tool, said).await?, Author::Model),
    };
    respond(job, job.act(Call { tool: tool.name().into(), arguments }, author).await?).await
}

/// Makes a call whose arguments are known.
pub(super) async fn from_call(job: &Job, call: &Call) -> Result<Performed> {
    respond(job, job.act(call.clone(), Author::Model).await?).await
}

/// What the tool makes of the words, with the labels of the last call's result if that made a difference.
async fn understand(job: &Job, tool: &dyn Tool, said: &Said) -> Result<(Understanding, Labels)> {
    let cx = job.tool_context();
    let last = job.run.conversation.as_ref().map(|id| job.store().last_action(id)).transpose()?.flatten();
    let Some((call, outcome)) = last.and_then(|record| Some((record.call(), record.outcome?))) else {
        return Ok((tool.understand(said, None, &cx).await?, Labels::default()));
    };
    let understanding = tool.understand(said, Some(&LastCall { call, subject: outcome.subject }), &cx).await?;
    let leans_on_last = outcome.labels != Labels::default()
        && tool.understand(said, None, &cx).await.ok().as_ref() != Some(&understanding);
    Ok((understanding, if leans_on_last { outcome.labels } else { Labels::default() }))
}

/// The text of a mail, note or file: Ember's last reply where the user points to it, or else a model's draft.
async fn compose(job: &Job, said: &Said, instruction: &str) -> Result<String> {
    if let Some(conversation) = job.run.conversation.as_ref().filter(|_| POINTS_BACK.is_match(&said.text)) {
        let recent = job.store().messages(conversation, None, 2 * said.answers.len() as u32 + 2)?;
        if let Some(reply) = recent.into_iter().find(|message| message.role == Role::Assistant) {
            job.sees(&reply.labels);
            return Ok(reply.text);
        }
    }
    job.progress("Writing it");
    let mut user = input_results(job);
    user.push_str(instruction);
    let system = ChatMessage::System(include_str!("prompts/compose.txt").trim().into());
    let request = Request { priority: Priority::Chat, ..Request::new(vec![system, ChatMessage::User(user)], 800) };
    let draft = job.generate(request, Need::Work, Show::Hidden).await?;
    if draft.text.trim().is_empty() {
        return Err(Error::failed("I couldn't think what to write. Tell me the words, and I'll use them."));
    }
    if draft.finish != Finish::Complete {
        job.caveat("The text that I wrote is cut off at its length limit.");
    }
    Ok(draft.text.trim().into())
}

/// The step whose result this one saves or sends. After a question, it is in the turn that asked.
fn step_to_keep(job: &Job, said: &Said) -> Result<Step> {
    let store = job.store();
    let mut steps = job.inputs.clone();
    if let Some(conversation) = job.run.conversation.as_ref().filter(|_| steps.is_empty()) {
        let recent = store.messages(conversation, None, 2 * said.answers.len() as u32 + 1)?;
        if let Some(run) = recent.first().and_then(|message| message.run.as_ref()) {
            steps = store
                .step(run, &job.spec.id)?
                .spec
                .inputs()
                .iter()
                .map(|id| store.step(run, id))
                .collect::<Result<_>>()?;
        }
    }
    let has_result = |step: &Step| step.status == StepStatus::Completed && step.report.question.is_none();
    let last = steps.into_iter().rfind(plan::is_part).filter(has_result);
    last.ok_or_else(|| Error::not_found("There was no result, so I haven't saved or sent anything."))
}

async fn fill(job: &Job, tool: &dyn Tool, said: &Said) -> Result<Value> {
    let system =
        format!("{}{}: {}\n{}", include_str!("prompts/fill.txt"), tool.name(), tool.description(), tool.parameters());
    let words: Vec<&str> =
        [said.text.as_str()].into_iter().chain(said.answers.iter().map(|a| a.text.as_str())).collect();
    let request = Request {
        grammar: Some(Grammar::JsonSchema(tool.parameters())),
        temperature: 0.0,
        priority: Priority::Chat,
        ..Request::new(
            vec![ChatMessage::System(system), ChatMessage::User(input_results(job) + &words.join("\n"))],
            400,
        )
    };
    let text = job.generate(request, Need::Hard, Show::Hidden).await?.text;
    serde_json::from_str(&text).map_err(|_| {
        Error::failed(format!("I couldn't work out what to give {}. Try saying it another way.", tool.name()))
    })
}

async fn respond(job: &Job, acted: Acted) -> Result<Performed> {
    Ok(match acted {
        Acted::Waiting => Performed::Waiting,
        Acted::Denied(text) => Performed::Denied { text },
        Acted::Unknown(text) => Performed::done(text),
        Acted::Done(outcome) if !outcome.passages.is_empty() => Performed::done(answer(job, outcome).await?),
        Acted::Done(outcome) if job.has_changed_something()? && job.run.request == job.spec.description => {
            Performed::done(persona::confirmation(&job.settings(), &outcome.text))
        }
        Acted::Done(outcome) => Performed::done(outcome.text),
    })
}

/// Answers the request from the passages that a tool found. With no model, the passages are the answer.
async fn answer(job: &Job, mut outcome: Outcome) -> Result<String> {
    let mut room = placement::prompt_room(&job.model_info(Need::Work)).min(SOURCE_TOKENS);
    let fitting = outcome.passages.iter().take_while(|passage| {
        let fits = room > 0;
        room = room.saturating_sub(job.count_tokens(&passage.text));
        fits
    });
    let (fitting, found) = (fitting.count(), outcome.passages.len());
    if fitting < found {
        job.caveat(format!("I read the first {fitting} of {found} passages. Attach a file to have all of it read."));
    }
    outcome.passages.truncate(fitting);
    job.report(|report| {
        outcome.passages.iter().for_each(|passage| add_new(&mut report.sources, passage.source.clone()))
    });

    let quoted: Vec<String> = outcome.passages.iter().map(with_source).collect();
    let user = format!("{}\n\nQuestion: {}", quoted.join("\n\n"), job.spec.description);
    let system = format!("{}\n\n{}", job.persona(), include_str!("prompts/from_passages.txt").trim());
    let rules = Rules::from_request(&job.spec.description).grounded_in([&user]);
    let messages = vec![ChatMessage::System(system), ChatMessage::User(user)];
    let request = Request { temperature: 0.1, priority: Priority::Chat, ..Request::new(messages, 300) };
    match quality::write(job, request, Need::Work, &rules).await {
        Ok(text) => Ok(format!("{}\n\n{}", text.trim(), Sources::of(outcome.passages).attribution(job, &text))),
        Err(error) if error.code == ErrorCode::Stopped => Err(error),
        Err(error) => {
            job.caveat(format!("These are the passages as I found them. {error}"));
            Ok(format!("{}\n\n{}", outcome.text, quoted.join("\n\n")))
        }
    }
}

/// The results of a step's inputs, to stand before its own words.
fn input_results(job: &Job) -> String {
    job.inputs.iter().filter_map(|input| input.result.as_ref()).map(|result| format!("{result}\n\n")).collect()
}

/// A passage under the name of its source.
fn with_source(passage: &Passage) -> String {
    let source = &passage.source;
    let place = source.place.as_ref().map(|place| format!(", {place}")).unwrap_or_default();
    format!("From {}{place}:\n{}", source.title, passage.text.trim())
}

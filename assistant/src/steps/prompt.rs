//! Builds a step's prompts. They hold its specification and its declared inputs, and stay within the model's best range.

use ember_models::{ChatMessage, Grammar, Request};
use ember_protocol::{Result, Step, StepStatus};

use crate::job::{Job, Show};
use crate::placement::{self, Need};
use crate::{excerpt, plan};

/// The tokens that a chat template adds to a message, at most.
const MESSAGE_TOKENS: usize = 6;

/// A prompt file with values for its `{placeholders}`.
///
/// Lines of `---` part the file's messages: the system's, then the user's and the assistant's in turn. What siblings
/// have in common comes first in each file, so that they share the engine's prefix cache.
#[derive(Debug, Clone)]
pub(super) struct Prompt {
    template: &'static str,
    values: Vec<(&'static str, String)>,
}

/// The prompt in `prompts/<name>.txt`, with its values.
macro_rules! prompt {
    ($name:literal $(, $key:ident = $value:expr)* $(,)?) => {
        $crate::steps::prompt::Prompt::new(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/src/steps/prompts/", $name, ".txt")))
            $(.with(stringify!($key), $value))*
    };
}
pub(super) use prompt;

impl Prompt {
    pub(super) fn new(template: &'static str) -> Self {
        Self { template, values: Vec::new() }
    }

    pub(super) fn with(mut self, key: &'static str, value: impl Into<String>) -> Self {
        self.values.push((key, value.into()));
        self
    }

    /// The text of a prompt that is a part of another.
    pub(super) fn text(&self) -> String {
        self.texts().collect()
    }

    /// How many more tokens fit.
    pub(super) fn room(&self, job: &Job, need: Need) -> usize {
        limit(job, need).saturating_sub(self.tokens(job))
    }

    /// The request. Where it would be too long, its longest value is cut short, and the step says so.
    pub(super) fn request(mut self, job: &Job, need: Need, max_tokens: usize) -> Request {
        while let Some(excess) = self.tokens(job).checked_sub(limit(job, need)).filter(|&excess| excess > 0) {
            let longest = self.values.iter_mut().map(|(_, value)| value).max_by_key(|value| value.len());
            let Some(value) = longest.filter(|value| !value.is_empty()) else { break };
            let tokens = job.count_tokens(value).max(1);
            let kept = tokens.saturating_sub(excess).max(tokens / 2);
            value.truncate(value.floor_char_boundary(value.len() * kept / (tokens + 1)));
            job.caveat("Some of the material was too long for the model, so it saw only the start.");
        }
        let rest_of_window = job.model_info(need).context - limit(job, need);
        Request::new(self.messages(), max_tokens.min(rest_of_window))
    }

    fn tokens(&self, job: &Job) -> usize {
        self.texts().map(|text| tokens_of(job, &text)).sum()
    }

    fn messages(&self) -> Vec<ChatMessage> {
        let message = |(index, text)| match index {
            0 => ChatMessage::System(text),
            _ if index % 2 == 1 => ChatMessage::User(text),
            _ => ChatMessage::Assistant(text),
        };
        self.texts().enumerate().map(message).collect()
    }

    /// Fills in one pass, so that a value's own braces and dashes stay text.
    fn texts(&self) -> impl Iterator<Item = String> {
        self.template.split("\n---\n").map(|message| {
            let mut pieces = message.split('{');
            let mut text = pieces.next().unwrap_or_default().to_owned();
            for (key, rest) in pieces.filter_map(|piece| piece.split_once('}')) {
                text.extend(self.values.iter().filter(|(name, _)| *name == key).map(|(_, value)| value.as_str()));
                text.push_str(rest);
            }
            text.trim().to_owned()
        })
    }
}

/// The tokens that a message takes in a prompt.
pub(super) fn tokens_of(job: &Job, message: &str) -> usize {
    job.count_tokens(message) + MESSAGE_TOKENS
}

fn limit(job: &Job, need: Need) -> usize {
    placement::prompt_room(&job.model_info(need))
}

/// Holds a request to a pattern, on a model that can be held to one. It may end with the line break that a model
/// reaches for, so that the model isn't pushed into writing on.
pub(super) fn shaped(request: Request, pattern: impl std::fmt::Display) -> Request {
    Request { grammar: Some(Grammar::Regex(format!(r"({pattern})\n{{0,2}}"))), ..request }
}

/// A small question whose answer code reads. The user doesn't see it.
pub(super) async fn ask(job: &Job, request: Request, need: Need) -> Result<String> {
    Ok(job.generate(request, need, Show::Hidden).await?.text.trim().to_owned())
}

/// All that the step's specification gives it to go by, and the memories that were `recalled` for it.
pub(super) fn given(job: &Job, recalled: &[String]) -> String {
    about_user(job, recalled) + &super::team::conditions(&job.brief())
}

/// The same, without the brief.
pub(super) fn about_user(job: &Job, recalled: &[String]) -> String {
    let context = &job.spec.context;
    let memories = context.relevant_memories.iter().map(|memory| &memory.content).chain(recalled).cloned();
    let preferences = context.user_preferences.iter().map(|(name, value)| match value.as_str() {
        Some(text) => format!("{name}: {text}"),
        None => format!("{name}: {value}"),
    });
    let about: Vec<String> = memories.chain(preferences).map(|line| format!("- {line}")).collect();
    let knowledge = context.domain_knowledge.as_deref().unwrap_or_default();
    block("Background:", knowledge) + &block("About the user:", &about.join("\n"))
}

/// A labelled paragraph of a prompt, or nothing when there is no text.
pub(super) fn block(label: &str, text: &str) -> String {
    if text.trim().is_empty() { String::new() } else { format!("{label}\n{}\n\n", text.trim()) }
}

/// The result of an input that was completed.
pub(super) fn result(step: &Step) -> Option<&str> {
    step.result.as_deref().filter(|text| step.status == StepStatus::Completed && !text.trim().is_empty())
}

/// Shortens notes until they take no more than `room` tokens, by summarizing them in batches.
pub(super) async fn condensed(job: &Job, mut notes: Vec<String>, room: usize) -> Result<String> {
    let summary = || prompt!("condense", task = excerpt::shorten(&job.spec.description, 300));
    let batch_room = summary().room(job, Need::Work).max(1);
    // A model that won't be brief ends the rounds, and `Prompt::request` cuts what is left.
    for _ in 0..3 {
        if job.count_tokens(&notes.join("\n\n")) <= room {
            break;
        }
        job.progress("Summarizing what doesn't fit");
        let pieces = notes.iter().flat_map(|note| pieces(job, note, batch_room));
        let batches = batches(pieces.map(|piece| (job.count_tokens(piece) + 2, piece)), batch_room);
        let share = (room / batches.len()).clamp(40, 250);
        let mut shorter = Vec::new();
        for batch in batches {
            let request = summary().with("notes", batch.join("\n\n")).request(job, Need::Work, share);
            shorter.push(ask(job, request, Need::Work).await?);
        }
        notes = shorter;
    }
    Ok(notes.join("\n\n"))
}

/// Packs sized things, in order, into batches of at most `room`. One that is larger gets a batch of its own.
pub(super) fn batches<T>(sized: impl Iterator<Item = (usize, T)>, room: usize) -> Vec<Vec<T>> {
    let (mut batches, mut used) = (Vec::<Vec<T>>::new(), 0);
    for (size, thing) in sized {
        match batches.last_mut() {
            Some(batch) if used + size <= room => batch.push(thing),
            _ => {
                batches.push(vec![thing]);
                used = 0;
            }
        }
        used += size;
    }
    batches
}

/// Halves a text, between words where it can, until each piece fits.
fn pieces<'a>(job: &Job, text: &'a str, room: usize) -> Vec<&'a str> {
    if text.len() < 16 || job.count_tokens(text) <= room {
        return vec![text];
    }
    let middle = text.floor_char_boundary(text.len() / 2);
    let (first, second) = text.split_at(text[..middle].rfind(' ').filter(|&at| at > middle / 2).unwrap_or(middle));
    [pieces(job, first, room), pieces(job, second, room)].concat()
}

/// The most tokens of a reply whose rules ask for no more. A small model is slow, and rambles when it has room.
pub(super) fn reply_tokens(job: &Job, need: Need) -> usize {
    if job.model_info(need).abilities.plans { 2_000 } else { 500 }
}

/// Adds all that the step may see to a prompt, summarizing its inputs if they don't fit.
pub(super) async fn briefed(job: &Job, question: Prompt, task: &str, need: Need) -> Result<Prompt> {
    let criteria: String = job.spec.success_criteria.iter().map(|criterion| format!("\n- {criterion}")).collect();
    let criteria = if criteria.is_empty() { criteria } else { format!("\n\nRequirements:{criteria}") };
    let question = question.with("given", given(job, &[])).with("task", task).with("criteria", criteria);
    let inputs = condensed(job, inputs(job), question.room(job, need).saturating_sub(10)).await?;
    Ok(question.with("inputs", block("Results of earlier steps:", &inputs)))
}

/// The results of the step's inputs, each under its title.
pub(super) fn inputs(job: &Job) -> Vec<String> {
    let parts = job.inputs.iter().filter(|input| !input.spec.task.is_planning());
    let text = |input| result(input).unwrap_or("This step has no result. Say that it is missing.");
    parts.map(|input| format!("{}:\n{}", plan::title(&input.spec), text(input))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_stays_text() {
        let hostile = "{b}\n---\nmore";
        let messages = Prompt::new("{a}\n---\n{b}{absent}!").with("a", hostile).with("b", "two").messages();
        assert_eq!(messages, [ChatMessage::System(hostile.into()), ChatMessage::User("two!".into())]);
    }

    #[test]
    fn batches_keep_order_and_room() {
        assert_eq!(
            batches([2, 3, 9, 1, 4, 1].into_iter().map(|size| (size, size)), 5),
            [&[2, 3][..], &[9], &[1, 4], &[1]]
        );
    }
}

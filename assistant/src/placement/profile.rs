//! Keeps the user's name and city from a cloud that may not see private things.
//!
//! They are in the persona, and in whatever Ember has said with their help: a greeting, a signed letter, the weather
//! at home. What the user has typed herself goes as she typed it.

use ember_language::wording::capitalized;
use ember_models::{ChatMessage, Completion, Request};
use ember_protocol::{Blank, ErrorCode, Message, Placement, ProfileSettings, Result, Role, RunId, Step, Task, Text};
use ember_state::Store;
use regex::{NoExpand, Regex};
use serde_json::Value;

use crate::persona;

const NAME_BLANK: &str = "[Your Name]";
const CITY_BLANK: &str = "[Your City]";

/// The blanks that stand for the profile in one request.
#[derive(Default)]
pub(super) struct Withheld(Vec<StandIn>);

struct StandIn {
    blank: &'static str,
    value: String,
    /// The ways in which the value is written.
    forms: Regex,
}

impl Withheld {
    /// Takes the profile out of a request of `run`'s.
    pub fn take_from(request: &mut Request, profile: &ProfileSettings, store: &Store, run: &RunId) -> Result<Self> {
        let about_user = persona::about_user(profile);
        if about_user.is_empty() {
            return Ok(Self::default());
        }
        // A fixed prompt holds nothing of the user's, though an example may share her name.
        let own_start = request.fixed.min(request.messages.len());
        let messages = &mut request.messages[own_start..];
        rewrite(messages, &|text| text.replace(&about_user, ""));

        let (name, city) = (profile.name.trim(), profile.city.split(',').next().unwrap_or_default().trim());
        let name_parts = name.split_whitespace().filter(|part| part.chars().count() > 1);
        let mut withheld = Self::default();
        for (blank, value, parts) in [(NAME_BLANK, name, name_parts.collect()), (CITY_BLANK, city, Vec::new())] {
            let mut forms = vec![value.to_owned(), title_case(value)];
            forms.extend(parts.into_iter().map(title_case));
            let Some(any_form) = any_of(&forms, false) else { continue };
            if !messages.iter().any(|message| any_form.is_match(message.text())) {
                continue;
            }
            let said = Said::in_run(store, run)?;
            forms.retain(|form| !said.was_typed(form, &profile.instructions));
            let Some(forms) = any_of(&forms, false) else { continue };
            if said.came_from_ember(&forms, blank == NAME_BLANK, store)? {
                withheld.0.push(StandIn { blank, value: value.to_owned(), forms });
            }
        }
        for StandIn { blank, forms, .. } in &withheld.0 {
            rewrite(messages, &|text| forms.replace_all(text, NoExpand(blank)).into_owned());
        }
        Ok(withheld)
    }

    /// Fills in the blanks that a reply repeats.
    pub fn put_back(&self, completion: &mut Completion) {
        for StandIn { blank, value, .. } in &self.0 {
            completion.text = completion.text.replace(blank, value);
            for (_, call) in &mut completion.calls {
                rewrite_json(&mut call.arguments, &|text| text.replace(blank, value));
            }
        }
    }
}

/// What has been said in a run and its conversation.
#[derive(Default)]
struct Said {
    request: String,
    messages: Vec<Message>,
    steps: Vec<Step>,
}

impl Said {
    fn in_run(store: &Store, run: &RunId) -> Result<Self> {
        let head = match store.run(run) {
            Ok(record) => record.head,
            // A dry run is not stored, and has only the user's words.
            Err(error) if error.code == ErrorCode::NotFound => return Ok(Self::default()),
            Err(error) => return Err(error),
        };
        let messages = head.conversation.map(|id| store.messages(&id, None, u32::MAX)).transpose()?;
        Ok(Self { request: head.request, messages: messages.unwrap_or_default(), steps: store.steps(run)? })
    }

    fn was_typed(&self, form: &str, instructions: &str) -> bool {
        let Some(form) = any_of(&[form.to_owned()], true) else { return false };
        let own = self.messages.iter().filter(|message| message.role == Role::User);
        own.map(|message| message.text.as_str()).chain([&self.request, instructions]).any(|text| form.is_match(text))
    }

    /// Whether code or the local model has written it. A city that only the cloud has named is no secret of Ember's,
    /// but code puts the name into the cloud's letters too.
    fn came_from_ember(&self, forms: &Regex, is_name: bool, store: &Store) -> Result<bool> {
        let is_embers =
            |step: &Step| is_name || step.spec.task.is_errand() || step.report.placements != [Placement::Cloud];
        let holds =
            |step: &&Step| step.result.as_deref().or(instruction(step)).is_some_and(|text| forms.is_match(text));
        if self.steps.iter().filter(holds).any(is_embers) {
            return Ok(true);
        }
        for reply in self.messages.iter().filter(|reply| reply.role == Role::Assistant && forms.is_match(&reply.text)) {
            let steps = reply.run.as_ref().map(|run| store.steps(run)).transpose()?.unwrap_or_default();
            let writers: Vec<&Step> = steps.iter().filter(holds).collect();
            if writers.is_empty() || writers.into_iter().any(is_embers) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// What code asks a model to write for a call, such as a mail to sign.
fn instruction(step: &Step) -> Option<&str> {
    match &step.spec.task {
        Task::Call { blank: Some(Blank { text: Text::Written(instruction), .. }), .. } => Some(instruction),
        _ => None,
    }
}

/// Finds any of these as whole words, the earlier ones first.
fn any_of(forms: &[String], in_any_case: bool) -> Option<Regex> {
    let forms: Vec<String> = forms.iter().filter(|form| !form.is_empty()).map(|form| regex::escape(form)).collect();
    if forms.is_empty() {
        return None;
    }
    let flags = if in_any_case { "i" } else { "" };
    Regex::new(&format!(r"\b{{start-half}}(?{flags}:{})\b{{end-half}}", forms.join("|"))).ok()
}

fn title_case(text: &str) -> String {
    text.split_whitespace().map(capitalized).collect::<Vec<_>>().join(" ")
}

fn rewrite(messages: &mut [ChatMessage], change: &dyn Fn(&str) -> String) {
    for message in messages {
        *message.text_mut() = change(message.text());
        if let ChatMessage::ToolUse { call, .. } = message {
            rewrite_json(&mut call.arguments, change);
        }
    }
}

fn rewrite_json(value: &mut Value, change: &dyn Fn(&str) -> String) {
    match value {
        Value::String(text) => *text = change(text),
        Value::Array(items) => items.iter_mut().for_each(|item| rewrite_json(item, change)),
        Value::Object(fields) => fields.values_mut().for_each(|field| rewrite_json(field, change)),
        _ => {}
    }
}

//! Keeps the user's name and city from a cloud that may not see private things.
//!
//! They are in the persona, and in whatever Ember has said with their help: a greeting, a signed letter, the weather
//! at home. What the user has typed herself goes as she typed it.

use ember_language::wording::capitalized;
use ember_models::Request;
use ember_protocol::{Blank, ErrorCode, Message, ProfileSettings, Result, Role, RunId, Step, Task, Text};
use ember_state::Store;
use regex::{NoExpand, Regex};

use super::withheld::{Withheld, own_messages, rewrite};
use crate::persona;

const NAME_BLANK: &str = "[Your Name]";
/// It doesn't say whose, or "[Your City] lies on the Seine" would tell where she lives.
const CITY_BLANK: &str = "[City]";
/// A shorter name of one word may be an ordinary word too when it is in small letters, like "will" or "reading".
const SHORTEST_IN_ANY_CASE: usize = 8;

/// Takes the profile out of a request of `run`'s.
pub(super) fn withhold(
    request: &mut Request,
    profile: &ProfileSettings,
    store: &Store,
    run: &RunId,
    withheld: &mut Withheld,
) -> Result<()> {
    let about_user = persona::about_user(profile);
    if about_user.is_empty() {
        return Ok(());
    }
    let messages = own_messages(request);
    rewrite(messages, &mut |text| text.replace(&about_user, ""));

    let (name, city) = (profile.name.trim(), profile.city.split(',').next().unwrap_or_default().trim());
    let name_parts = name.split_whitespace().filter(|part| part.chars().count() > 1);
    for (blank, value, parts) in [(NAME_BLANK, name, name_parts.collect()), (CITY_BLANK, city, Vec::new())] {
        let mut forms: Vec<&str> = [vec![value], parts].concat();
        let Some(any_form) = any_of(forms.iter().map(|form| spellings(form))) else { continue };
        if !messages.iter().any(|message| any_form.is_match(message.text())) {
            continue;
        }
        let said = Said::in_run(store, run)?;
        forms.retain(|form| !said.was_typed(form, &profile.instructions));
        let Some(forms) = any_of(forms.iter().map(|form| spellings(form))) else { continue };
        if said.came_from_ember(&forms) {
            rewrite(messages, &mut |text| forms.replace_all(text, NoExpand(blank)).into_owned());
            withheld.add(blank.into(), value);
        }
    }
    Ok(())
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
        let Some(form) = any_of([in_any_case(form)].into_iter()) else { return false };
        let own = self.messages.iter().filter(|message| message.role == Role::User);
        own.map(|message| message.text.as_str()).chain([&self.request, instructions]).any(|text| form.is_match(text))
    }

    /// Whether a reply or a step has it. The cloud's own count too: it may have had the profile when it wrote them.
    fn came_from_ember(&self, forms: &Regex) -> bool {
        let replies = self.messages.iter().filter(|message| message.role == Role::Assistant);
        let steps = self.steps.iter().filter_map(|step| step.result.as_deref().or(instruction(step)));
        replies.map(|reply| reply.text.as_str()).chain(steps).any(|text| forms.is_match(text))
    }
}

/// What code asks a model to write for a call, such as a mail to sign.
fn instruction(step: &Step) -> Option<&str> {
    match &step.spec.task {
        Task::Call { blank: Some(Blank { text: Text::Written(instruction), .. }), .. } => Some(instruction),
        _ => None,
    }
}

/// Finds any of these patterns as whole words, the earlier ones first.
fn any_of(patterns: impl Iterator<Item = String>) -> Option<Regex> {
    let patterns: Vec<String> = patterns.filter(|pattern| !pattern.is_empty()).collect();
    if patterns.is_empty() {
        return None;
    }
    Regex::new(&format!(r"\b{{start-half}}(?:{})\b{{end-half}}", patterns.join("|"))).ok()
}

/// A pattern for the ways in which a name is written. It is empty for no name.
fn spellings(name: &str) -> String {
    if name.is_empty() {
        return String::new();
    }
    if name.contains(' ') || name.chars().count() >= SHORTEST_IN_ANY_CASE {
        return in_any_case(name);
    }
    [name.to_owned(), capitalized(&name.to_lowercase()), name.to_uppercase()].map(|form| regex::escape(&form)).join("|")
}

fn in_any_case(name: &str) -> String {
    format!("(?i:{})", regex::escape(name))
}

//! Holds a reply to what Ember has done, and to the tools that she has.

use ember_language::pattern;
use ember_protocol::{Language, Result, Role, Settings};

use crate::claims::{self, Claim, Tools};
use crate::job::Job;

/// How many messages back the user's language is looked for.
const RECENT_MESSAGES: u32 = 6;

/// The reply with what is so in place of any untrue claim. In a draft, "I've booked the table" is the user's to say.
pub(in crate::steps) fn honest(job: &Job, text: String, is_draft: bool) -> Result<String> {
    let Some(conversation) = &job.run.conversation else { return Ok(text) };
    let settings = job.settings();
    let is_untrue = |claim| is_untrue(claim, &settings);
    let Some(claim) = claims::all(&text).into_iter().find(|claim| is_untrue(*claim)) else { return Ok(text) };

    let messages = job.store().messages_in_view(&job.run.id, RECENT_MESSAGES)?;
    let said = messages.iter().rev().filter(|message| message.role == Role::User).map(|message| &message.text);
    let language: Language = said.chain([&text]).find_map(|text| ember_language::detect(text)).unwrap_or_default();
    let is_change = claims::of_a_change(&text);
    if is_draft || seems_to_ask_for_a_draft(job) {
        if is_change && job.speaks {
            job.caveat(claims::nothing_done(language));
        }
        return Ok(text);
    }
    let rest = claims::removed(&text, is_untrue);
    if !job.speaks {
        // The message's other steps say what they did.
        return Ok(rest);
    }
    let mut truth = claims::truth(if is_change { Claim::Change } else { claim }, language);
    let last = job.store().last_action(conversation)?;
    if let Some(record) = last.filter(|record| is_change && record.action.has_changed_something()) {
        job.sees(&ember_protocol::Labels::private());
        truth = format!("{truth} {}", claims::last_done(language, record.action.summary));
    }
    Ok(format!("{rest}\n\n{truth}").trim_start().into())
}

/// A team's text with what is so in place of any denial of her tools. What it promises is the user's to promise.
pub(in crate::steps) fn undenied(job: &Job, text: String, language: Language) -> String {
    let settings = job.settings();
    let is_denial = |claim| claim != Claim::Change && is_untrue(claim, &settings);
    match claims::all(&text).into_iter().find(|claim| is_denial(*claim)) {
        Some(claim) => format!("{}\n\n{}", claims::removed(&text, is_denial), claims::truth(claim, language)),
        None => text,
    }
}

/// A denial is true of a tool that isn't set up.
fn is_untrue(claim: Claim, settings: &Settings) -> bool {
    match claim {
        Claim::Change | Claim::Denial(Tools::Things) => true,
        Claim::Denial(Tools::Web) => settings.web.enabled && !settings.local_only,
        Claim::Denial(Tools::Mail) => !settings.mail.smtp_url.is_empty() && !settings.mail.imap_url.is_empty(),
        Claim::Denial(Tools::Files) => !settings.folders.is_empty(),
    }
}

/// What a reading doesn't tell: make-believe is read as talk, and a weak reader takes any request for talk.
fn seems_to_ask_for_a_draft(job: &Job) -> bool {
    let request = &job.spec.description;
    let writing = pattern!(r"(?i)\b(?:write|draft|compose|rewrite|reword|rephrase|translate|proofread)\b");
    pattern!(r"(?i)\b(?:pretend|role-?play|story|poem)\b").is_match(request)
        || (!ember_understand::Host::reads_well(&job.reading()) && writing.is_match(request))
}

//! One writer at work on a text: one that the user pasted or attached, or Ember's last result.

mod changes;
mod faithful;
mod revise;

use ember_language::words;
use ember_models::{Priority, Request};
use ember_protocol::{Error, Result};
use ember_state::results::LatestResult;
use ember_understand::Host;
use ember_understand::work::{self, Given, Purpose};
pub(super) use revise::revise;

use super::material::{self, Material};
use super::prompt::{self, prompt};
use super::prose;
use crate::job::{Job, Performed};
use crate::placement::Need;
use crate::quality::{self, Rules};

/// What a text that is made from another may take beyond that one's own length, in tokens.
const SPARE_TOKENS: usize = 500;
const MOST_RULE_WORDS: usize = 20;
const LEAD_IN_TOKENS: usize = 30;
/// A greeting, a paragraph that leaves something to the user, and a closing.
const WITH_A_BLANK: &str =
    r"[^\n\[]{2,60}\n\n([^\n\[\]]{0,200}\[[^\n\[\]]{2,120}\]){1,5}[^\n\[\]]{0,200}\n\n[^\n\[]{2,40}";

/// The reply to a message that gives a text to work on. There is none for any other message.
pub(super) async fn on_given_text(job: &Job) -> Result<Option<String>> {
    let (request, host) = (&job.spec.description, job.reading());
    let files = Material::read(job).await?;
    if files.0.is_empty() {
        let given = if host.reads_well() { work::given(request, &host).await? } else { None };
        // The words that a reply is to end on, or to avoid, are a rule and no text to work on.
        let is_a_rule = |given: &Given| {
            words::split(&given.text).len() <= MOST_RULE_WORDS
                && Rules::from_request(request) != Rules::from_request(&given.instruction)
        };
        return match given.filter(|given| material::fits(job, &given.text) && !is_a_rule(given)) {
            Some(given) => write(job, &given).await.map(Some),
            None => Ok(None),
        };
    }
    let purpose = if host.reads_well() { work::purpose(request, &host).await? } else { None };
    let written = match purpose {
        Some(purpose) => write(job, &Given { purpose, instruction: request.clone(), text: files.text() }).await?,
        None => from_text(job, &files.text(), true).await?,
    };
    let sources = files.sources().attribution(job, &written);
    let is_sent_on = purpose.is_some_and(|purpose| purpose != Purpose::Summarize);
    Ok(Some(if is_sent_on { written } else { format!("{written}\n\n{sources}").trim_end().into() }))
}

/// Writes something new from the conversation's latest result.
pub(super) async fn derive(job: &Job) -> Result<Performed> {
    let result = latest(job)?;
    let host = job.reading();
    Ok(Performed::done(match work::purpose(&job.spec.description, &host).await? {
        Some(purpose @ Purpose::Translate) => {
            write(job, &Given { purpose, instruction: job.spec.description.clone(), text: result.text }).await?
        }
        _ => from_text(job, &result.text, false).await?,
    }))
}

/// The draft of a reply to a mail, which decides nothing for the user.
pub(super) async fn answer_mail(job: &Job, sender: &str, mail: &str) -> Result<String> {
    job.progress("Writing it");
    let question = prompt!("answer_mail", standing = job.standing_instructions(), sender = sender, mail = mail);
    let request = Request { temperature: 0.2, ..question.request(job, Need::Work, 300) };
    let draft = prompt::ask(job, prompt::shaped(request, WITH_A_BLANK), Need::Work).await?;
    Ok(format!("{}\n{}", prose::with_placeholders(&draft, mail), job.settings().profile.name).trim_end().into())
}

fn latest(job: &Job) -> Result<LatestResult> {
    let result = job.latest_result()?.ok_or_else(|| Error::not_found("The text that you mean is gone."))?;
    job.sees(&result.labels);
    Ok(result)
}

/// Does what the request asks with a text in view. `is_grounded` holds its figures to those of the text.
async fn from_text(job: &Job, text: &str, is_grounded: bool) -> Result<String> {
    let request = &job.spec.description;
    let given = prompt::given(job, &job.memories(request).await);
    let question = prompt!(
        "from_text",
        standing = job.standing_instructions(),
        text = text,
        given = &given,
        instruction = request
    );
    let rules = Rules::from_request(request);
    let rules = if is_grounded { rules.grounded_in([text, request, &given]) } else { rules };
    let request = Request { temperature: 0.2, priority: Priority::Chat, ..question.request(job, Need::Hard, 1_200) };
    quality::write(job, request, Need::Hard, &rules).await
}

async fn write(job: &Job, given: &Given) -> Result<String> {
    let Given { purpose, instruction, text } = given;
    let sender = if *purpose == Purpose::Reply { sender(job, text).await? } else { None };
    let note = match (purpose, &sender) {
        (Purpose::Reply, Some(sender)) => prompt!("note_reply_to", sender = sender).text(),
        (Purpose::Reply, None) => prompt!("note_reply").text(),
        (Purpose::Proofread, _) => prompt!("note_proofread").text(),
        (Purpose::Rewrite, _) => prompt!("note_rewrite").text(),
        (Purpose::Translate | Purpose::Summarize, _) => String::new(),
    };
    let question = prompt!("on_text", standing = job.standing_instructions(), text = text, instruction = instruction);
    let tokens =
        job.count_tokens(text) * 3 / 2 + if *purpose == Purpose::Proofread { LEAD_IN_TOKENS } else { SPARE_TOKENS };
    let request = question.with("note", format!("\n{note}")).request(job, Need::Talk, tokens);
    let temperature = if matches!(purpose, Purpose::Proofread | Purpose::Translate) { 0.0 } else { 0.3 };
    let request = Request { temperature, priority: Priority::Chat, ..request };

    let rules = faithful::rules(given).and(Rules::from_request(instruction)).covering(sender);
    let mut written = quality::write(job, request.clone(), Need::Talk, &rules).await?;
    let lost = faithful::lost_names(job, given, &written).await?;
    if !lost.is_empty() {
        let mut request = request;
        if let Some(last) = request.messages.last_mut() {
            last.text_mut().push_str(&format!("\nKeep these names: {}.", lost.join(", ")));
        }
        written = quality::write(job, request, Need::Talk, &rules.naming(lost)).await?;
    }
    // A letter may greet with a colon.
    let written = words::unquoted(if *purpose == Purpose::Reply { &written } else { without_lead_in(&written, text) });
    Ok(match purpose {
        Purpose::Proofread => {
            let written = changes::corrected(text, &written);
            let remark = changes::listed(job.now_in(instruction).language, text, &written);
            job.report(|report| report.remark = Some(remark.clone()));
            format!("{written}\n\n{remark}")
        }
        _ => written,
    })
}

/// A result without a first line that announces it, as "Here is the text:" does.
fn without_lead_in<'a>(written: &'a str, given: &str) -> &'a str {
    let announces = |text: &str| text.lines().next().is_some_and(|line| line.trim_end().ends_with(':'));
    let rest =
        written.split_once("\n\n").filter(|(first, _)| !first.contains('\n') && announces(first) && !announces(given));
    rest.map_or(written, |(_, rest)| rest)
}

/// Who wrote a message, if it says.
async fn sender(job: &Job, text: &str) -> Result<Option<String>> {
    let question = prompt!("sender", text = faithful::ends(text)).request(job, Need::Talk, 12);
    let question = prompt::shaped(Request { temperature: 0.0, priority: Priority::Chat, ..question }, r"[^\n]{2,40}");
    let name = words::tidy(&prompt::ask(job, question, Need::Talk).await?);
    Ok(Some(name).filter(|name| name.starts_with(char::is_uppercase) && text.contains(name.as_str())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_models_own_announcement_is_taken_off() {
        assert_eq!(without_lead_in("Here it is:\n\nAll is well.", "All is wel."), "All is well.");
        assert_eq!(without_lead_in("Bring these:\n\nA hat.", "Bring this:\n\nA hat."), "Bring these:\n\nA hat.");
    }
}

//! The mail that needs a reply: a worker reads each unanswered thread, and Ember offers a draft for those that ask.

use ember_language::wording::{literal, quoted};
use ember_protocol::{Blank, Error, Result, StepStatus, Task, Text, ToolName};
use ember_tools::mail::{Letter, Thread};
use ember_understand::{Host, Resolved, work};

use super::{planner, sentences};
use crate::excerpt;
use crate::job::{Job, Performed};
use crate::steps::prompt;

const QUOTE_CHARS: usize = 240;

/// Adds a reader for each thread that the search found. A model that reads badly leaves the user the whole list.
pub(super) fn plan(job: &Job) -> Result<Performed> {
    let search = job.inputs.first().ok_or_else(|| Error::bad_input("This step needs a search for unanswered mail."))?;
    let Some(found) = prompt::result(search) else {
        return Err(Error::unavailable(search.error.clone().unwrap_or_default()));
    };
    let senders: Vec<String> = threads(job)?.into_iter().map(|thread| thread.sender).collect();
    if senders.is_empty() || !job.reading().reads_well() {
        return Ok(Performed::done(found));
    }
    Ok(planner::planned(planner::team(job).inbox(&senders)))
}

/// The sentence by which a thread asks for an answer, or nothing.
pub(in crate::steps) async fn read(job: &Job, index: usize) -> Result<String> {
    let thread = threads(job)?.into_iter().nth(index).ok_or_else(|| Error::not_found("That mail is gone."))?;
    Ok(work::asks(&thread.subject, &thread.text, &job.labels(), &job.reading()).await?.unwrap_or_default())
}

/// Lists the threads that ask for an answer, as a proposal of one draft each.
pub(super) fn offer(job: &Job) -> Result<String> {
    let (threads, language) = (threads(job)?, job.now_in(&job.spec.description).language);
    let (mut offered, mut others) = (Vec::new(), Vec::new());
    for reader in &job.inputs {
        let Task::Thread { index } = reader.spec.task else { continue };
        let Some(thread) = threads.get(index) else { continue };
        let (sender, subject) = (literal(&thread.sender), literal(&thread.subject));
        let asks = match prompt::result(reader) {
            Some(sentence) => format!(" {}", quoted(language, &excerpt::shorten(sentence, QUOTE_CHARS))),
            // What nobody could read may need a reply too.
            None if reader.status != StepStatus::Completed => String::new(),
            None => {
                others.push(format!("{sender} ({subject})"));
                continue;
            }
        };
        let offer = format!("**{sender}** ({subject}){asks}");
        offered.push((offer, draft(thread, language)));
    }
    let others = (!others.is_empty()).then(|| sentences::ask_nothing(language, others.join(", ")));
    let count = offered.len();
    let Some(mut question) = ember_understand::proposal(offered, language) else {
        return Ok([sentences::none_needs_a_reply(language)].into_iter().chain(others).collect::<Vec<_>>().join(" "));
    };
    question.text = match count {
        1 => sentences::one_needs_a_reply(language, &question.text),
        _ => format!("{}\n\n{}", sentences::need_a_reply(language, count), question.text),
    };
    others.into_iter().for_each(|others| job.caveat(others));
    let text = question.text.clone();
    job.report(|report| report.question = Some(question));
    Ok(text)
}

fn draft(thread: &Thread, language: ember_protocol::Language) -> Task {
    let letter = Letter { keep: true, ..thread.reply.clone() };
    let text = Text::Answer { sender: thread.sender.clone(), mail: thread.text.clone() };
    Task::Call {
        call: Resolved::new(ToolName::MailSend, &letter).call,
        labels: Some(letter.labels()),
        blank: Some(Blank { field: "body".into(), text }),
        language,
    }
}

fn threads(job: &Job) -> Result<Vec<Thread>> {
    let outcomes = job.store().actions(&job.run.id)?.into_iter().filter_map(|record| record.outcome);
    Ok(outcomes.flat_map(|outcome| Thread::all_in(&outcome)).collect())
}

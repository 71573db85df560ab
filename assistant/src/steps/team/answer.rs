//! Putting it together. Code lays the parts out and says what is missing, assumed or has no source.
//! Only a graph of a capable model's own is written up by the model.

use ember_language::wording::{self, literal};
use ember_protocol::{Brief, Error, Form, Result, Step, Task};

use super::mend::mend;
use super::parts::{Part, heading};
use super::{budget, compare, inbox, sentences};
use crate::job::Job;
use crate::placement::Need;
use crate::plan;
use crate::quality::{self, Rules};
use crate::steps::assignment::Assignment;
use crate::steps::prompt::{self, prompt};
use crate::steps::sources::{self, Sources};
use crate::steps::{attachments, prose, reply, review};

/// Puts the step's inputs together as Ember's reply.
pub(in crate::steps) async fn answer(assignment: &Assignment<'_>, form: Form) -> Result<String> {
    let job = assignment.job;
    if form == Form::Actions {
        // What a team wrote comes before what was done with it.
        let (errands, work): (Vec<_>, Vec<_>) =
            job.inputs.iter().filter(|step| plan::is_part(step)).partition(|step| step.spec.task.is_errand());
        let said = work.into_iter().chain(errands).filter_map(|step| step.result.as_ref().or(step.error.as_ref()));
        return Ok(said.cloned().collect::<Vec<_>>().join("\n\n"));
    }
    if form == Form::Inbox {
        return inbox::offer(job);
    }
    let inputs =
        || job.inputs.iter().filter(|step| !matches!(step.spec.task, Task::Review | Task::Shortlist | Task::Check));
    let mut parts: Vec<Part> = inputs().filter_map(|step| Some((step, prompt::result(step)?.to_owned()))).collect();
    if parts.is_empty() {
        let reason = inputs().find_map(|step| step.error.as_deref()).unwrap_or_default();
        return Err(Error::unavailable(format!("None of the parts could be finished. {reason}").trim_end()));
    }
    let brief = job.brief();
    let faults = mend(assignment, &brief, &mut parts).await?;
    if let Some(objection) = review::objection(&job.inputs) {
        review::settle(job, &objection, parts.iter_mut().map(|(_, text)| text)).await?;
    }

    job.restart_text();
    let body = match form {
        Form::Reading => from_notes(job, &parts).await?,
        Form::Comparison => {
            let table = format!("{}\n\n", compare::table(&parts));
            job.show(&table);
            table + &compare::conclude(assignment, &parts).await?
        }
        _ if parts.iter().any(|(step, _)| step.spec.task == Task::Write) => synthesized(job, &parts).await?,
        _ if heading(parts[0].0) == plan::shapes::WHOLE => parts[0].1.clone(),
        _ => opening(job, &brief, form) + &sections(&brief, &parts),
    };
    let body = if job.run.attachments.is_empty() { reply::undenied(job, body, brief.language) } else { body };
    let ends = brief.headings.first().zip(brief.headings.last()).filter(|_| brief.is_count_assumed);
    let assumed = ends.map(|(first, last)| sentences::assumed(brief.language, first, last));
    // The working is for the user, and no part of a text that she sends on.
    brief.figures.iter().for_each(|sum| job.caveat(format!("{}: {} = {}", sum.name, sum.working, sum.value)));
    let notes = [missing(&brief, inputs()), assumed, provenance(job, &brief, &parts)];
    Ok([body].into_iter().chain(faults).chain(notes.into_iter().flatten()).collect::<Vec<_>>().join("\n\n"))
}

/// The title, and for a plan the conditions that come from what Ember remembers.
pub(super) fn opening(job: &Job, brief: &Brief, form: Form) -> String {
    let mut opening = if brief.title.is_empty() { String::new() } else { format!("# {}\n\n", literal(&brief.title)) };
    let mut remembered = Vec::new();
    for condition in brief.conditions.iter().filter(|condition| !job.spec.description.contains(&condition.words)) {
        crate::distinct::add_new(&mut remembered, literal(&condition.words));
    }
    if form == Form::Parts && !remembered.is_empty() {
        opening += &format!("*{}*\n\n", sentences::keeps_to(brief.language, remembered.join(" · ")));
    }
    opening
}

/// Each part under its heading, and the budget. A section leaves out what an earlier one has said.
fn sections(brief: &Brief, parts: &[Part]) -> String {
    let mut said = Vec::new();
    let mut section = |(step, text): &Part| {
        let is_section = matches!(step.spec.task, Task::Section { .. }) && brief.drafts.is_empty();
        let new = Some(prose::without_repeats(text, &mut said)).filter(|new| is_section && !new.trim().is_empty());
        format!("### {}\n\n{}", literal(&heading(step)), new.as_deref().unwrap_or(text).trim())
    };
    parts.iter().map(&mut section).chain(budget::table(brief)).collect::<Vec<_>>().join("\n\n")
}

async fn synthesized(job: &Job, parts: &[Part<'_>]) -> Result<String> {
    let request = &job.spec.description;
    let given = prompt::given(job, &job.memories(request).await);
    let question = prompt!("synthesis", agent = job.persona(), given = &given, request = request);
    let notes = parts.iter().map(|(step, text)| format!("{}:\n{text}", heading(step))).collect();
    let notes = prompt::condensed(job, notes, question.room(job, Need::Hard)).await?;
    let rules = Rules::from_request(request).grounded_in([&notes, request, &given]);
    let question = question.with("notes", notes).request(job, Need::Hard, prompt::reply_tokens(job, Need::Hard));
    Ok(quality::write(job, question, Need::Hard, &rules).await?.trim().to_owned())
}

/// The answer from readers' notes, and below it the notes with their citations.
async fn from_notes(job: &Job, parts: &[Part<'_>]) -> Result<String> {
    let name = |step: &Step| attachments::file_name(&step.spec);
    let files: Vec<(String, &[Part])> =
        parts.chunk_by(|a, b| name(a.0) == name(b.0)).map(|file| (name(file[0].0).unwrap_or_default(), file)).collect();
    let notes = files.iter().map(|(name, file)| {
        let texts: Vec<_> = file.iter().map(|(step, text)| sources::uncited(text, &step.report.sources)).collect();
        format!("{name}:\n{}", texts.join("\n"))
    });
    let answer = attachments::answer_from(job, notes.collect::<Vec<_>>().join("\n\n")).await?;
    if files.len() == 1 || !Rules::from_request(&job.spec.description).is_empty() {
        return Ok(format!("{answer}\n\n{}", Sources::cited_by(&job.inputs).attribution(job, &answer))
            .trim_end()
            .into());
    }
    let details = files.iter().map(|(name, file)| {
        let texts: Vec<_> = match file {
            // The heading already says all that the citations would.
            [(step, text)] if step.report.sources.len() == 1 => vec![sources::uncited(text, &step.report.sources)],
            _ => file.iter().map(|(_, text)| text.clone()).collect(),
        };
        format!("### {}\n\n{}", prose::escaped(name), texts.join("\n"))
    });
    Ok([answer].into_iter().chain(details).collect::<Vec<_>>().join("\n\n"))
}

fn missing<'a>(brief: &Brief, inputs: impl Iterator<Item = &'a Step>) -> Option<String> {
    let lost = inputs.filter(|step| prompt::result(step).is_none());
    let lost: Vec<String> = lost.map(|step| wording::quoted(brief.language, &heading(step))).collect();
    (!lost.is_empty()).then(|| sentences::not_finished(brief.language, wording::series(brief.language, &lost)))
}

/// What rests on the user's own files or figures needs no such note.
fn provenance(job: &Job, brief: &Brief, parts: &[Part]) -> Option<String> {
    let is_given = !job.run.attachments.is_empty() || compare::is_given(brief, &job.spec.description);
    let has_sources = parts.iter().any(|(step, _)| !step.report.sources.is_empty());
    let note = if has_sources { sentences::partly_own_knowledge } else { sentences::own_knowledge };
    (!is_given).then(|| format!("*{}*", note(brief.language)))
}

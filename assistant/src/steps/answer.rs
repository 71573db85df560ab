//! Synthesis. A capable model writes the reply from the parts. For a small one code lays the parts out, and the
//! model writes only a recommendation or a closing line. Either way, code says what is missing or has no source.

use ember_models::Request;
use ember_protocol::{Error, Form, Result, Step, StepStatus, Task, Verdict};

use super::assignment::Assignment;
use super::prompt::{self, prompt};
use super::sources::{self, Sources, UNSOURCED};
use super::{attachments, compare, prose, review};
use crate::job::{Job, Show};
use crate::placement::Need;
use crate::quality::{self, Rules};
use crate::{excerpt, plan};

/// A finished input, and its text as the reply will have it.
type Part<'a> = (&'a Step, String);

/// Puts the step's inputs together as Ember's reply.
pub(super) async fn answer(assignment: &Assignment<'_>, form: Form) -> Result<String> {
    let job = assignment.job;
    if form == Form::Actions {
        // What a team wrote comes before what was done with it.
        let (errands, work): (Vec<_>, Vec<_>) =
            job.inputs.iter().filter(|step| plan::is_part(step)).partition(|step| step.spec.task.is_errand());
        let said = work.into_iter().chain(errands).filter_map(|step| step.result.as_ref().or(step.error.as_ref()));
        return Ok(said.cloned().collect::<Vec<_>>().join("\n\n"));
    }
    let inputs = || job.inputs.iter().filter(|step| !matches!(step.spec.task, Task::Review | Task::Shortlist));
    let mut parts: Vec<Part> = inputs().filter_map(|step| Some((step, prompt::result(step)?.to_owned()))).collect();
    if parts.is_empty() {
        let reason = inputs().find_map(|step| step.error.as_deref()).unwrap_or_default();
        return Err(Error::unavailable(format!("None of the parts could be finished. {reason}").trim_end()));
    }
    if let Some(objection) = review::objection(&job.inputs) {
        review::settle(job, &objection, parts.iter_mut().map(|(_, text)| text)).await?;
    }

    job.restart_text();
    let body = match form {
        Form::Reading => from_notes(job, &parts).await?,
        _ if job.model_info(Need::Hard).abilities.plans => synthesized(job, &parts).await?,
        _ => assembled(assignment, form, &parts).await?,
    };
    let notes = [missing(inputs()), provenance(form, &parts)];
    Ok([body].into_iter().chain(notes.into_iter().flatten()).collect::<Vec<_>>().join("\n\n"))
}

async fn assembled(assignment: &Assignment<'_>, form: Form, parts: &[Part<'_>]) -> Result<String> {
    let job = assignment.job;
    let laid_out = match form {
        Form::Comparison => format!("Here's how they compare.\n\n{}\n\n", compare::table(parts)),
        Form::Document => format!("Here's a first draft.\n\n{}\n\n", sections(parts)),
        _ => format!("Here's where I'd start.\n\n{}\n\n", sections(parts)),
    };
    let rules = Rules::from_request(&job.spec.description);
    if rules.check(&laid_out).iter().any(|check| check.verdict == Verdict::Failed) {
        // The user asked for a length or a form that the parts side by side don't have.
        return synthesized(job, parts).await;
    }
    job.show(&laid_out);
    let ending = match form {
        Form::Comparison => compare::pick(assignment, &compare::finalists(&job.inputs)).await?,
        Form::Document if laid_out.contains(" [") => {
            "Fill in the brackets, or tell me the details and I'll work them in.".into()
        }
        Form::Document => "Tell me what to change, and I'll revise it.".into(),
        _ => closing(job).await?,
    };
    Ok((laid_out + &ending).trim_end().to_owned())
}

/// Each part under its heading, without what an earlier part has said.
fn sections(parts: &[Part]) -> String {
    let mut said = Vec::new();
    let texts = parts.iter().map(|(step, text)| (heading(step), prose::without_repeats(text, &mut said)));
    let sections = texts.filter(|(_, text)| !text.is_empty()).map(|(heading, text)| format!("### {heading}\n\n{text}"));
    sections.collect::<Vec<_>>().join("\n\n")
}

fn heading(step: &Step) -> String {
    match &step.spec.task {
        Task::Part { topic: name } | Task::Section { heading: name } | Task::Item { name, .. } => name.clone(),
        _ => plan::title(&step.spec),
    }
}

/// Asks for the details that would make the answer the user's own.
async fn closing(job: &Job) -> Result<String> {
    let question =
        prompt!("closing", request = excerpt::shorten(&job.spec.description, 400)).request(job, Need::Work, 50);
    let question = prompt::shaped(Request { temperature: 0.0, ..question }, format!("Tell me {}", prose::SENTENCE));
    let line = job.generate(question, Need::Work, Show::More).await?.text.trim().to_owned();
    Ok(if line.starts_with("Tell me") && line.ends_with('.') { line } else { String::new() })
}

async fn synthesized(job: &Job, parts: &[Part<'_>]) -> Result<String> {
    let request = &job.spec.description;
    let given = prompt::given(job, &job.memories(request).await);
    let question = prompt!("synthesis", agent = job.persona(), given = &given, request = request);
    let notes = parts.iter().map(|(step, text)| format!("{}:\n{text}", heading(step))).collect();
    let notes = prompt::condensed(job, notes, question.room(job, Need::Hard)).await?;
    let stated = Rules::from_request(request);
    // A length that the user asked for may leave no room for every item.
    let items = parts.iter().filter(|(step, _)| stated.is_empty() && matches!(step.spec.task, Task::Item { .. }));
    let rules = stated.clone().covering(items.map(|(step, _)| heading(step))).grounded_in([&notes, request, &given]);
    let max_tokens = if job.model_info(Need::Hard).abilities.plans { 2_000 } else { 500 };
    let question = question.with("notes", notes).request(job, Need::Hard, max_tokens);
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

fn missing<'a>(inputs: impl Iterator<Item = &'a Step>) -> Option<String> {
    let lost = inputs.filter(|step| prompt::result(step).is_none()).map(|step| match step.status {
        StepStatus::Skipped => format!("“{}” (skipped)", heading(step)),
        _ => format!("“{}”", heading(step)),
    });
    let lost: Vec<_> = lost.collect();
    (!lost.is_empty()).then(|| format!("I couldn't finish {}, so that is missing here.", prose::listed(&lost)))
}

fn provenance(form: Form, parts: &[Part]) -> Option<String> {
    let has_sources = parts.iter().any(|(step, _)| !step.report.sources.is_empty());
    match (form, has_sources) {
        (Form::Reading, _) => None,
        (_, true) => Some("*What has no source beside it comes from the model's own knowledge.*".into()),
        (Form::Document, false) => {
            Some("*This draft comes from the model's own knowledge, so check each claim.*".into())
        }
        (_, false) => Some(format!("*{UNSOURCED}*")),
    }
}

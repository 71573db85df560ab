//! Workers that write one part of an answer, or one section of a document.

use ember_models::Request;
use ember_protocol::Result;

use super::assignment::Assignment;
use super::prompt::{self, Prompt, prompt};
use super::prose::{self, SENTENCE};
use super::sources::{self, Sources};
use crate::job::{Author, Job, Performed};
use crate::placement::Need;
use crate::plan::{request, shapes};
use crate::quality::{self, Rules};

/// Covers one topic in a few points.
pub(super) async fn part(assignment: &Assignment<'_>, topic: &str) -> Result<Performed> {
    let request = assignment.job.spec.description.as_str();
    let (question, pattern, lines) = match request::trip_days(request).filter(|_| topic == shapes::DAY_BY_DAY) {
        Some(days) => {
            let labels: Vec<_> = (1..=days).map(|day| format!("Day {day}")).collect();
            (prompt!("days", days = days.to_string()), labelled_lines(&labels), days)
        }
        None => {
            let line = format!(r"- \*\*[A-Z][^*:\n]{{2,60}}\*\*: {SENTENCE}");
            let question =
                if topic == shapes::KEY_POINTS { prompt!("key_points") } else { prompt!("part", topic = topic) };
            (question, format!(r"({line}\n){{2}}{line}"), 3)
        }
    };
    let query = format!("{} {}", request::subject(request), if topic == shapes::KEY_POINTS { "" } else { topic });
    researched(assignment, &query, question.with("request", request), &pattern, lines).await
}

/// A pattern of one line for each label, in order.
pub(super) fn labelled_lines(labels: &[String]) -> String {
    let lines = labels.iter().map(|label| format!(r"- \*\*{}\*\*: {SENTENCE}", regex::escape(label)));
    lines.collect::<Vec<_>>().join(r"\n")
}

/// Looks `query` up, and answers `question` in so many lines, with citations and without made-up figures.
pub(super) async fn researched(
    assignment: &Assignment<'_>,
    query: &str,
    question: Prompt,
    pattern: &str,
    lines: usize,
) -> Result<Performed> {
    let (job, request) = (assignment.job, assignment.job.spec.description.as_str());
    let Some(sources) = sources::look_up(assignment, query, Author::Model).await? else {
        return Ok(Performed::Waiting);
    };
    let given = prompt::given(job, &job.memories(query).await);
    let known = [request, &given].into_iter().chain(sources.texts()).collect::<Vec<_>>().join("\n");
    let question =
        question.with("agent", &assignment.agent().prompt).with("given", given).with("sources", sources.block());
    let draft = draft(job, prompt::shaped(question.request(job, Need::Work, 90 * lines), pattern)).await?;
    let text = prose::without_made_up_figures(&draft, &known);
    Ok(Performed::done(sources.cite(job, &text)))
}

/// Writes one section from the research.
pub(super) async fn section(assignment: &Assignment<'_>, heading: &str) -> Result<String> {
    let (job, request) = (assignment.job, assignment.job.spec.description.as_str());
    let research = || job.inputs.iter().filter(|input| !input.spec.task.is_planning());
    let facts: Vec<_> = research().filter_map(sources::uncited_result).collect();
    let is_sourced = research().any(|input| !input.report.sources.is_empty());
    // Given all of a model's own notes, every section repeats them.
    let fits = |line: &&str| is_sourced || !prose::keywords(line).is_disjoint(&prose::keywords(heading));
    let facts: Vec<_> = facts.iter().flat_map(|text| text.lines()).filter(fits).collect();
    let notes = prompt::block("Notes:", &facts.join("\n").replace("**", ""));

    let given = prompt::given(job, &job.memories(request).await);
    let sources = Sources::cited_by(research());
    let known = [request, &given].into_iter().chain(sources.texts()).collect::<Vec<_>>().join("\n");
    let question = if request::is_own_affair(request) { prompt!("own_section") } else { prompt!("section") };
    let question = question.with("agent", &assignment.agent().prompt).with("given", given).with("notes", notes);
    let question = question.with("request", request).with("heading", heading).request(job, Need::Work, 220);
    let draft = draft(job, prompt::shaped(question, format!(r"[A-Z\[]{SENTENCE}( {SENTENCE}){{2,3}}"))).await?;
    Ok(sources.cite(job, &prose::with_placeholders(&draft, &known)))
}

/// A draft under the quality loop, with the step's criteria.
pub(super) async fn draft(job: &Job, request: Request) -> Result<String> {
    let text = quality::write(
        job,
        Request { temperature: 0.1, ..request },
        Need::Work,
        &Rules::from_criteria(&job.spec.success_criteria),
    )
    .await?;
    // No grammar holds a capable model to full stops, so a last line without one is whole.
    Ok(if job.model_info(Need::Work).abilities.plans { text.trim() } else { prose::finished(&text) }.to_owned())
}

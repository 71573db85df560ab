//! A comparison: each item on the same points, a table that code lays out, and a pick.

use ember_protocol::{Error, Result, Step, Task};

use super::assignment::Assignment;
use super::parts;
use super::prompt::{self, prompt};
use super::prose::{self, SENTENCE};
use super::sources::{self, citation};
use crate::job::{Performed, Show};
use crate::placement::Need;
use crate::plan::request;

/// How a pick begins. Its item follows in bold.
const PICK: &str = "I'd pick **";

/// Describes one item in a line for each point.
pub(super) async fn item(assignment: &Assignment<'_>, name: &str, points: &[String]) -> Result<Performed> {
    let question = prompt!("item", name = name, request = request::narrowed(&assignment.job.spec.description, name));
    let query = format!("{name} {}", points.join(" ").to_lowercase());
    parts::researched(assignment, &query, question, &parts::labelled_lines(points), points.len()).await
}

/// Recommends one of the items that `steps` describe or picked. The text is shown after what the step has shown.
pub(super) async fn pick(assignment: &Assignment<'_>, steps: &[&Step]) -> Result<String> {
    let job = assignment.job;
    let (names, notes): (Vec<_>, Vec<_>) = steps.iter().filter_map(|step| candidate(step)).unzip();
    if names.is_empty() {
        return Err(Error::unavailable("None of the items could be looked into, so there is nothing to pick from."));
    }
    let request = &job.spec.description;
    let question = prompt!("pick", agent = job.persona(), given = prompt::given(job, &job.memories(request).await));
    let question = question.with("request", request);
    let notes = prompt::condensed(job, notes, question.room(job, Need::Hard)).await?;
    let known = format!("{request}\n{notes}");
    let names: Vec<_> = names.iter().map(|name| regex::escape(name)).collect();
    let pattern = format!(r"{}({})\*\* because of {SENTENCE}( {SENTENCE})?", regex::escape(PICK), names.join("|"));
    let question = prompt::shaped(question.with("notes", notes).request(job, Need::Hard, 140), pattern);
    let text = job.generate(question, Need::Hard, Show::More).await?.text;
    Ok(prose::with_placeholders(prose::finished(&text), &known))
}

/// The steps that the final pick weighs: those that no shortlist has weighed already.
pub(super) fn finalists(inputs: &[Step]) -> Vec<&Step> {
    let shortlists = inputs.iter().filter(|step| step.spec.task == Task::Shortlist && candidate(step).is_some());
    let weighed: Vec<_> = shortlists.flat_map(|step| step.spec.inputs()).collect();
    inputs.iter().filter(|step| !weighed.contains(&&step.id)).collect()
}

/// An item's name, and what is said of it.
fn candidate(step: &Step) -> Option<(&str, String)> {
    let text = prompt::result(step)?;
    match &step.spec.task {
        Task::Item { name, .. } => {
            let text = sources::uncited(text, &step.report.sources);
            Some((name, format!("{name}:\n{}", text.replace("**", ""))))
        }
        Task::Shortlist => {
            let (name, reason) = text.split_once("**")?.1.split_once("**")?;
            Some((name, format!("{name}: {}", reason.trim_start_matches(" because").trim_start_matches(" of ").trim())))
        }
        _ => None,
    }
}

/// A Markdown table with a row for each item that was described.
pub(super) fn table(items: &[(&Step, String)]) -> String {
    let mut rows = Vec::new();
    for (step, text) in items {
        let Task::Item { name, points } = &step.spec.task else { continue };
        if rows.is_empty() {
            rows.push(format!("| | {} |", points.iter().map(|point| cell(point)).collect::<Vec<_>>().join(" | ")));
            rows.push(format!("|---|{}", "---|".repeat(points.len())));
        }
        let text = sources::uncited(text, &step.report.sources);
        let mut cells: Vec<_> = points.iter().map(|point| said_of(&text, point).map_or("–".into(), cell)).collect();
        if let Some(first) = cells.first_mut().filter(|_| points.iter().all(|point| said_of(&text, point).is_none())) {
            // A server isn't held to the form, and its text is still worth showing.
            *first = cell(&text);
        }
        let mut citations: Vec<_> = step.report.sources.iter().map(|source| format!(" {}", citation(source))).collect();
        citations.dedup();
        rows.push(format!("| **{}**{} | {} |", prose::escaped(name), citations.concat(), cells.join(" | ")));
    }
    rows.join("\n")
}

fn said_of<'a>(text: &'a str, point: &str) -> Option<&'a str> {
    text.lines().filter_map(prose::point).find(|(label, _)| label.eq_ignore_ascii_case(point)).map(|(_, said)| said)
}

fn cell(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").replace('|', r"\|")
}

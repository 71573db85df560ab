//! The coordinator's steps. Code owns the plan's shape, and the model answers one small question at a time.

use ember_guard::injection;
use ember_models::{Grammar, Request};
use ember_protocol::{Error, Form, Result, Role, WorkSpec};

use super::assignment::Assignment;
use super::prompt::{self, Prompt, prompt};
use super::{attachments, prose};
use crate::excerpt;
use crate::job::{Job, Performed};
use crate::pattern::pattern;
use crate::placement::Need;
use crate::plan::free::{self, Rejection};
use crate::plan::shapes::{self, Team};
use crate::plan::{self, request};

/// More parts or points than this are a list of something else.
const MAX_PARTS: usize = 12;

/// Adds the steps of a plan.
pub(super) async fn plan(assignment: &Assignment<'_>, form: Form) -> Result<Performed> {
    let (job, request) = (assignment.job, assignment.job.spec.description.as_str());
    if matches!(form, Form::Parts | Form::Document)
        && job.model_info(Need::Hard).abilities.plans
        && let Some(steps) = free_graph(assignment).await?
    {
        return Ok(planned(steps));
    }
    let team = Team { specialist: specialist(assignment).await, ..team(job) };
    Ok(planned(match form {
        Form::Parts => team.parts(&topics(job).await?),
        Form::Comparison => {
            let items = items(job).await?;
            if items.len() < 2 {
                return Ok(Performed::done(
                    "Which ones should I compare? Send me their names and I'll look into each.",
                ));
            }
            let mut points = request::points(request);
            if !(2..=MAX_PARTS).contains(&points.len()) {
                let examples = prose::listed(&items[..items.len().min(3)]);
                let is_named = request.contains(&items[0]);
                let question = if is_named { brief(request) } else { format!("{} ({examples})", brief(request)) };
                points = list(job, prompt!("list_points", request = question), 3, 3).await?;
            }
            team.comparison(
                &items,
                &if points.len() < 2 { vec!["Strengths".into(), "Weaknesses".into()] } else { points },
            )
        }
        Form::Document => team.document(),
        Form::Reading => attachments::plan(job, &team).await?,
        Form::Actions => return Err(Error::bad_input("Actions need no coordinator. Give each a step of its own.")),
    }))
}

/// Names a document's sections, and adds a step for each.
pub(super) async fn outline(assignment: &Assignment<'_>) -> Result<Performed> {
    let (job, request) = (assignment.job, assignment.job.spec.description.as_str());
    let mut headings = request::parts(request);
    if !(3..=MAX_PARTS).contains(&headings.len()) {
        // The model's own notes only narrow its outline, so it gets those that have sources.
        let sourced = job.inputs.iter().filter(|input| !input.report.sources.is_empty());
        let points: Vec<_> = sourced.filter_map(prompt::result).flat_map(request::list_lines).collect();
        let notes = if points.is_empty() { String::new() } else { format!("\n(Notes: {})", points.join(", ")) };
        headings = list(job, prompt!("list_sections", notes = notes, request = brief(request)), 4, 5).await?;
    }
    let added = if headings.len() < 2 { team(job).alone() } else { team(job).sections(&headings) };
    Ok(Performed::Done { text: bullets(headings), added })
}

fn team(job: &Job) -> Team<'_> {
    Team { planner: &job.spec, specialist: None, has_critic: shapes::has_critic(job.run.mode, job.run.strategy) }
}

fn planned(added: Vec<WorkSpec>) -> Performed {
    Performed::Done { text: bullets(added.iter().map(plan::title)), added }
}

fn bullets(lines: impl IntoIterator<Item = String>) -> String {
    lines.into_iter().map(|line| format!("- {line}")).collect::<Vec<_>>().join("\n")
}

/// The start of a request, which is where it says what it wants.
fn brief(request: &str) -> String {
    excerpt::shorten(request, 600)
}

async fn specialist(assignment: &Assignment<'_>) -> Option<ember_protocol::AgentId> {
    let job = assignment.job;
    assignment.roster.problems.iter().for_each(|problem| job.caveat(format!("I left out an agent. {problem}")));
    let (roster, embedder, request) = (assignment.roster.clone(), job.embedder(), brief(&job.spec.description));
    // Without an embedder the general workers do the parts.
    crate::blocking(move || roster.specialist(&*embedder, &request)).await.ok().flatten()
}

async fn free_graph(assignment: &Assignment<'_>) -> Result<Option<Vec<WorkSpec>>> {
    let job = assignment.job;
    let tools = &job.spec.constraints.tools_allowed;
    let schema = free::schema(tools);
    let names = if tools.is_empty() { "none".into() } else { tools.join(", ") };
    let question = prompt!("graph", agent = &assignment.agent().prompt, schema = schema.to_string(), tools = names);
    let request = question.with("request", &job.spec.description).request(job, Need::Hard, 1_200);
    let text = prompt::ask(job, Request { grammar: Some(Grammar::JsonSchema(schema)), ..request }, Need::Hard).await?;
    let steps = free::steps(&team(job), &text);
    if let Err(Rejection::Held(order)) = &steps {
        hold(job, order);
    }
    Ok(steps.ok())
}

fn hold(job: &Job, order: &str) {
    job.caveat(format!("I held back a step that the model wrote, because it read like an order to me (\"{order}\")."));
}

async fn topics(job: &Job) -> Result<Vec<String>> {
    let request = job.spec.description.as_str();
    let mut topics = request::parts(request);
    if !(2..=MAX_PARTS).contains(&topics.len()) {
        topics = list(job, prompt!("list_parts", request = brief(request)), 4, 4).await?;
    }
    if request::trip_days(request).is_some() {
        // The days take the place of the sights, which they would only repeat.
        topics.retain(|topic| {
            !pattern!(r"(?i)\b(?:to (?:see|do)|sight\w+|attractions|activities|itinerary|day)").is_match(topic)
        });
        topics.insert(0, shapes::DAY_BY_DAY.into());
    }
    Ok(topics)
}

/// The items that the request names, or points back to, or else leaves to the model.
async fn items(job: &Job) -> Result<Vec<String>> {
    let request = job.spec.description.as_str();
    let named = request::items(request);
    if !named.is_empty() {
        return Ok(named);
    }
    if request::points_back(request) {
        return earlier_items(job);
    }
    let (least, most) = request::count(request).map_or((2, 4), |count| (count, count));
    list(job, prompt!("list_items", request = brief(request)), least, most).await
}

/// The latest list in the conversation.
fn earlier_items(job: &Job) -> Result<Vec<String>> {
    for message in job.store().messages_in_view(&job.run.id, 5)?.into_iter().rev() {
        let read = if message.role == Role::User { request::items } else { request::list_lines };
        let items = read(&message.text);
        if items.len() > 1 {
            job.sees(&message.labels);
            return Ok(items);
        }
    }
    Ok(Vec::new())
}

/// Asks for a short list of names.
async fn list(job: &Job, question: Prompt, least: usize, most: usize) -> Result<Vec<String>> {
    let request = Request { temperature: 0.0, ..question.request(job, Need::Hard, 14 * most) };
    let pattern =
        format!(r"(- [A-Za-z0-9][^\n:*]{{1,48}}\n){{{},{}}}- [A-Za-z0-9][^\n:*]{{1,48}}", least - 1, most - 1);
    let mut names = request::list_lines(&prompt::ask(job, prompt::shaped(request, pattern), Need::Hard).await?);
    names.retain(|name| injection::find(name).inspect(|order| hold(job, order)).is_none());
    Ok(names.iter().take(most).map(|name| excerpt::shorten(name, 60)).collect())
}

//! Workers that write one of a series of parts, or one section of a document.

use ember_language::{Language, figures, words};
use ember_models::Request;
use ember_protocol::{ConditionKind, Labels, Result, Step, Strategy, Task};

use super::briefing::{Briefing, is_series};
use super::outline;
use crate::job::{Author, Job, Performed};
use crate::placement::Need;
use crate::plan::{self, shapes};
use crate::quality::{self, Rules};
use crate::steps::assignment::Assignment;
use crate::steps::prompt::{self, Prompt, prompt};
use crate::steps::prose::{self, SENTENCE};
use crate::steps::sources::{self, Sources};

const MONEY: [&str; 7] = ["€", "$", "£", "¥", "euros", "dollars", "yen"];
/// Of more figures than this, nearly any number would be a product.
const MOST_FACTORS: usize = 25;
const LINE_TOKENS: usize = 90;
const STEP_TOKENS: usize = 260;
const SECTION_TOKENS: usize = 500;
const WHOLE_TOKENS: usize = 900;

/// A finished step, and its text as the reply will have it.
pub(super) type Part<'a> = (&'a Step, String);

/// What a step's result stands under.
pub(super) fn heading(step: &Step) -> String {
    match &step.spec.task {
        Task::Part { topic: name } | Task::Section { heading: name } | Task::Item { name, .. } => name.clone(),
        _ => plan::title(&step.spec),
    }
}

/// Writes the part under a heading, from sources where there are any.
pub(in crate::steps) async fn part(assignment: &Assignment<'_>, heading: &str) -> Result<Performed> {
    let job = assignment.job;
    let Some(sources) = look_up(assignment, heading).await? else { return Ok(Performed::Waiting) };
    let briefing = Briefing::new(job, &assignment.agent().prompt).await?;
    let (request, rules) = question(job, &briefing, heading, &sources, "");
    let draft =
        quality::write(job, request, Need::Work, &rules.and(Rules::from_criteria(&job.spec.success_criteria))).await?;
    briefing.material.sources().attribution(job, &draft);
    Ok(Performed::done(match tidied(&draft, &briefing, &sources) {
        text if text.is_empty() => redo(job, &briefing, heading, "It had nothing but a heading.", Vec::new()).await?,
        text => sources.cite(job, &text),
    }))
}

/// Writes a part again, after the supervisor turned it down. Several may be redone at once.
pub(super) async fn redo(
    job: &Job,
    briefing: &Briefing,
    heading: &str,
    fault: &str,
    barred: Vec<String>,
) -> Result<String> {
    let none = Sources::default();
    let (request, _) = question(job, briefing, heading, &none, &format!(" An earlier draft was turned down. {fault}"));
    let forbidden_words = [request.forbidden_words.clone(), barred].concat();
    let draft = prompt::ask(job, Request { temperature: 0.5, seed: 1, forbidden_words, ..request }, Need::Work).await?;
    Ok(tidied(&draft, briefing, &none))
}

/// Searches for a subject. What was written with a memory or a file in view stays out of the query.
pub(super) async fn look_up(assignment: &Assignment<'_>, subject: &str) -> Result<Option<Sources>> {
    let job = assignment.job;
    let (request, brief) = (&job.spec.description, job.brief());
    let (own, title) = (words::split(request), if brief.title.is_empty() { request } else { &brief.title });
    let may_leave =
        |word: &&str| job.labels() == Labels::default() || words::split(word).iter().all(|word| own.contains(word));
    let query: Vec<&str> = title.split(' ').chain(subject.split(' ')).filter(may_leave).collect();
    sources::look_up(assignment, query.join(" ").trim(), Author::Derived(Labels::default())).await
}

fn question(job: &Job, briefing: &Briefing, heading: &str, sources: &Sources, fault: &str) -> (Request, Rules) {
    let brief = &briefing.brief;
    let is_its_own =
        |thing: &&str| outline::home_of(brief, thing).is_some_and(|line| outline::heading(brief, line) == heading);
    let own = brief.conditions_of(ConditionKind::Include).map(|condition| &*condition.thing).filter(is_its_own);
    let own: String = own.map(|thing| format!(" It includes: {thing}.")).collect();
    // A small model heeds best what it read last.
    let binding = [ConditionKind::Never, ConditionKind::Keep, ConditionKind::Limit];
    let binding: Vec<&str> = binding.iter().flat_map(|&kind| brief.conditions_of(kind)).map(|of| &*of.words).collect();
    let suits =
        if binding.is_empty() { String::new() } else { format!(" All of it must suit this: {}.", binding.join("; ")) };
    let extra = format!("{own}{suits}{fault}");
    let ask = |task: Prompt, tokens| {
        let question = briefing.after_outline(task.with("heading", heading).with("extra", &extra));
        question.with("sources", sources.block()).request(job, Need::Work, tokens)
    };
    let request = if heading == shapes::WHOLE {
        let request = briefing.for_whole(&sources.block(), &extra).request(job, Need::Work, WHOLE_TOKENS);
        let given = format!("{}{}", briefing.known, sources.block());
        let is_given =
            |sign: &str| given.contains(sign) || currencies(&given).any(|own| Some(own) == figures::currency(sign));
        let others = MONEY.into_iter().filter(|sign| !brief.figures.is_empty() && !is_given(sign));
        Request { forbidden_words: others.map(String::from).collect(), ..request }
    } else if is_series(brief) {
        // A line that can't end where the model would end it runs on and on.
        let line =
            |label: &String| format!(r"- \*\*{}:\*\* ({SENTENCE} ){{0,2}}({SENTENCE}|[^\n.]+) *", regex::escape(label));
        let pattern = brief.lines.iter().map(line).collect::<Vec<_>>().join(r"\n\n?");
        let request = ask(prompt!("ask_part", lines = brief.lines.join(", ")), LINE_TOKENS * brief.lines.len());
        // With no source, any price is made up.
        let signs = MONEY.iter().filter(|_| sources.texts().next().is_none() && briefing.material.0.is_empty());
        prompt::shaped(Request { forbidden_words: signs.map(|sign| (*sign).into()).collect(), ..request }, pattern)
    } else if job.run.strategy == Strategy::Parallel && briefing.material.0.is_empty() {
        // A plan is advice, which has no blanks to fill in.
        ask(prompt!("ask_step"), STEP_TOKENS)
    } else {
        ask(prompt!("ask_section"), SECTION_TOKENS)
    };
    let mut rules =
        if heading == shapes::WHOLE { Rules::from_request(&job.spec.description) } else { Rules::default() };
    if !briefing.material.0.is_empty() && heading != shapes::WHOLE {
        rules = rules.grounded_in(sources.texts().chain([&known(briefing), heading]));
    }
    let sums = brief.figures.iter().filter(|_| heading == shapes::WHOLE).map(|sum| format!("{} ", sum.value));
    (request, rules.keeping_figures_of(&sums.collect::<String>()))
}

fn currencies(text: &str) -> impl Iterator<Item = &'static str> {
    figures::all(text).filter_map(|figure| figures::currency(figure.unit(text)))
}

/// All that a writer was told. Where there are sums, an offer's lines and what is left to pay follow from it too.
fn known(briefing: &Briefing) -> String {
    let values = |text: &str| figures::all(text).map(|figure| figure.value).collect::<Vec<_>>();
    let sums = &briefing.brief.figures;
    let factors: Vec<f64> =
        sums.iter().flat_map(|sum| values(&format!("{} {}", sum.working, sum.value))).take(MOST_FACTORS).collect();
    let derived = factors.iter().flat_map(|a| factors.iter().flat_map(move |b| [a * b, (a - b).abs()]));
    derived
        .fold(briefing.known.clone(), |known, value| format!("{known} {};", figures::written(Language::English, value)))
}

/// A draft without a heading of its own, and without a price or an address that nobody gave.
fn tidied(draft: &str, briefing: &Briefing, sources: &Sources) -> String {
    let is_heading = |line: &&str| {
        let plain = words::fold(line.trim_matches(['#', '*', ':', ' ']));
        plain.is_empty()
            || briefing.brief.outline.iter().any(|own| words::fold(outline::heading(&briefing.brief, own)) == plain)
    };
    // A model may go on into the next section.
    let is_in_part = |line: &&str| !line.contains(char::is_alphabetic) || !is_heading(line);
    let text = draft
        .lines()
        .skip_while(is_heading)
        .take_while(is_in_part)
        .map(str::trim_end)
        .filter(|line| !(line.is_empty() && is_series(&briefing.brief)))
        .collect::<Vec<_>>()
        .join("\n");
    let known = sources.texts().fold(known(briefing), |known, text| known + "\n" + text);
    let text = prose::with_placeholders(text.trim(), &known);
    let is_from_material = briefing.brief.outline.is_empty() && !briefing.material.0.is_empty();
    if is_from_material { quality::blanked(&text, &known) } else { text }
}

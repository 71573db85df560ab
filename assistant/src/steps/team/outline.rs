//! The skeleton: what the parts must agree on. Code makes a step of each of its lines.

use ember_guard::injection;
use ember_language::words;
use ember_models::Request;
use ember_protocol::{Brief, ConditionKind, Form, Result, Strategy};

use super::briefing::{Briefing, is_series};
use super::{planner, supervise};
use crate::job::{Job, Performed};
use crate::placement::Need;
use crate::plan::shapes::Team;
use crate::steps::assignment::Assignment;
use crate::steps::prompt::{self, prompt};
use crate::{agents, excerpt};

const MOST_SECTIONS: usize = 6;
const LINE_TOKENS: usize = 40;

/// Fixes the outline, and adds the writers.
pub(in crate::steps) async fn outline(assignment: &Assignment<'_>) -> Result<Performed> {
    let job = assignment.job;
    let form = if job.run.strategy == Strategy::Parallel { Form::Parts } else { Form::Document };
    let specialist = if form == Form::Parts { planner::specialist(assignment).await } else { None };
    let team = Team { specialist, ..planner::team(job) };
    // The outline is asked of the writers' own prompt, whose cache they then all share.
    let writer = agents::assignee(assignment.roster, &team.writer(1, "", is_series(&job.brief())))?;
    let mut briefing = Briefing::new(job, &writer.prompt).await?;

    briefing.brief.outline = lines(job, &briefing).await?;
    briefing.brief.outline.retain(|line| injection::find(line).inspect(|order| planner::hold(job, order)).is_none());
    if briefing.brief.outline.len() < 2 {
        return Ok(Performed::Done { text: "One writer does all of it.".into(), added: team.alone() });
    }
    let text = briefing.brief.outline.iter().map(|line| format!("- {line}")).collect::<Vec<_>>().join("\n");
    job.preview(&format!("{text}\n"));

    let brief = briefing.brief;
    let headings: Vec<&str> = brief.outline.iter().map(|line| heading(&brief, line)).collect();
    let added = Team { brief: Some(&brief), ..team }.piece(&headings, is_series(&brief), form);
    Ok(Performed::Done { text, added })
}

/// A part's heading: all of a series' line, and a section's line without what belongs in it.
pub(super) fn heading<'a>(brief: &Brief, line: &'a str) -> &'a str {
    if is_series(brief) { line } else { line.split(':').next().unwrap_or(line) }
}

/// The line of the outline whose part has a thing that is needed once: the one that names it, or else the middle one.
pub(super) fn home_of<'a>(brief: &'a Brief, thing: &str) -> Option<&'a String> {
    let wanted = words::stems(thing);
    let shared = |line: &&String| words::stems(line).iter().filter(|stem| wanted.contains(stem)).count();
    let named = brief.outline.iter().rev().max_by_key(shared).filter(|line| shared(line) > 0);
    named.or(brief.outline.get(brief.outline.len() / 2))
}

async fn lines(job: &Job, briefing: &Briefing) -> Result<Vec<String>> {
    let brief = &briefing.brief;
    if !is_series(brief) && brief.headings.len() > 1 {
        return Ok(brief.headings.clone());
    }
    let subject = r"[^\n:*(.\[]{4,160}\.? *";
    let pattern = match &brief.headings[..] {
        [] | [_] => format!(
            r"(\p{{Lu}}[^\n:*#]{{2,40}}: {subject}\n\n?){{2,{}}}\p{{Lu}}[^\n:*#]{{2,40}}: {subject}",
            MOST_SECTIONS - 1
        ),
        headings => {
            headings.iter().map(|name| format!("{}: {subject}", regex::escape(name))).collect::<Vec<_>>().join(r"\n\n?")
        }
    };
    let request =
        briefing.for_outline().request(job, Need::Hard, LINE_TOKENS * brief.headings.len().max(MOST_SECTIONS));
    let mut request = prompt::shaped(Request { temperature: 0.2, ..request }, pattern);
    let first = parsed(&prompt::ask(job, request.clone(), Need::Hard).await?, brief);
    if first.len() < 2 && brief.headings.len() < 2 {
        return by_example(job).await;
    }
    // A wrong subject spoils its whole part, and costs little to mend here.
    for condition in brief.conditions_of(ConditionKind::Never) {
        for line in &first {
            request
                .forbidden_words
                .extend(supervise::offender(job, condition, line).await?.map(supervise::barred).unwrap_or_default());
        }
    }
    if request.forbidden_words.is_empty() && !repeats(&first, brief) {
        return Ok(first);
    }
    Ok(parsed(&prompt::ask(job, Request { temperature: 0.6, seed: 1, ..request }, Need::Hard).await?, brief))
}

/// The sections from a model that no grammar holds to the outline's form. It follows examples instead.
async fn by_example(job: &Job) -> Result<Vec<String>> {
    let question =
        prompt!("list_parts", request = excerpt::shorten(&job.spec.description, 600)).request(job, Need::Hard, 60);
    let answer = prompt::ask(job, Request { temperature: 0.0, ..question }, Need::Hard).await?;
    let mut names = Vec::new();
    for name in answer.lines().filter_map(|line| line.strip_prefix("- ")).take(MOST_SECTIONS) {
        crate::distinct::add_new(&mut names, excerpt::shorten(&name.replace(['*', ':'], ""), 60));
    }
    Ok(names)
}

/// A line for each of the brief's headings in their order, whatever the model wrote. Without any, its own lines.
fn parsed(answer: &str, brief: &Brief) -> Vec<String> {
    let plain = answer.replace(['*', '#'], "");
    let written = plain.lines().filter_map(|line| line.trim_start_matches(['-', ' ']).split_once(':'));
    let written: Vec<(&str, &str)> =
        written.map(|(name, subject)| (name.trim(), subject.trim().trim_end_matches('.'))).collect();
    let line = |name: &str| match written.iter().find(|(own, _)| words::fold(own) == words::fold(name)) {
        Some((_, subject)) if !subject.is_empty() => format!("{name}: {subject}"),
        _ => name.to_owned(),
    };
    if brief.headings.len() > 1 {
        return brief.headings.iter().map(|name| line(name)).collect();
    }
    let mut lines = Vec::new();
    written.iter().take(MOST_SECTIONS).for_each(|(name, _)| crate::distinct::add_new(&mut lines, line(name)));
    lines
}

/// Whether two parts of a series have one subject.
fn repeats(lines: &[String], brief: &Brief) -> bool {
    let subjects: Vec<_> = lines.iter().filter_map(|line| Some(words::stems(line.split_once(':')?.1))).collect();
    is_series(brief) && subjects.iter().enumerate().any(|(at, subject)| subjects[..at].contains(subject))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_outline_has_the_parts_that_were_asked_for_whatever_the_model_wrote() {
        let headings = ["Day 1", "Day 2", "Day 3"].map(String::from).to_vec();
        let brief = Brief { headings, lines: vec!["Morning".into()], ..Brief::default() };
        let lines = parsed("Sure!\n- **Day 3:** Lakes\n**Day 1**: Hills\nDay 4: Home", &brief);
        assert_eq!(lines, ["Day 1: Hills", "Day 2", "Day 3: Lakes"]);
        assert!(!repeats(&lines, &brief) && repeats(&parsed("Day 1: The hills\nDay 2: Hills", &brief), &brief));
    }
}

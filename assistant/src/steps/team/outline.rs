//! The skeleton: what the parts must agree on. Code makes a step of each of its lines.

use ember_guard::injection;
use ember_language::{pattern, words};
use ember_models::Request;
use ember_protocol::{Brief, ConditionKind, Form, Result, WorkSpec};

use super::briefing::{Briefing, is_plan, is_series};
use super::headings::{self, heading};
use super::{planner, supervise};
use crate::job::{Job, Performed};
use crate::placement::Need;
use crate::plan::shapes::Team;
use crate::steps::assignment::Assignment;
use crate::steps::prompt::{self, prompt};
use crate::{agents, excerpt};

const MOST_SECTIONS: usize = 6;
const LINE_TOKENS: usize = 60;
const LEAD_TOKENS: usize = 5;

/// Fixes the outline, and adds the writers.
pub(in crate::steps) async fn outline(assignment: &Assignment<'_>) -> Result<Performed> {
    let (job, brief) = (assignment.job, assignment.job.brief());
    let team = planner::writers(assignment, &brief).await;
    // The outline is asked of the writers' own prompt, whose cache they then all share.
    let writer = agents::assignee(assignment.roster, &team.writer(1, "", is_series(&brief)))?;
    let mut briefing = Briefing::new(job, &writer.prompt).await?;
    let mut lines = lines(job, &briefing).await?;
    lines.retain(|line| injection::find(line).inspect(|order| planner::hold(job, order)).is_none());
    if lines.len() < 2 {
        return Ok(Performed::Done { text: "One writer does all of it.".into(), added: team.alone() });
    }
    let text = lines.iter().map(|line| format!("- {line}")).collect::<Vec<_>>().join("\n");
    job.preview(&format!("{text}\n"));
    briefing.brief.outline = lines;
    if is_series(&brief) {
        briefing.brief.lead = lead(job, &briefing).await?;
    }
    Ok(Performed::Done { text, added: parts(job, team, &briefing.brief, briefing.brief.outline.len()) })
}

/// A step for each part of a brief that has its outline. The first `apart` work side by side.
pub(super) fn parts<'a>(job: &Job, team: Team<'a>, brief: &'a Brief, apart: usize) -> Vec<WorkSpec> {
    let form = if is_plan(job, brief) { Form::Parts } else { Form::Document };
    Team { brief: Some(brief), ..team }.piece(&headings::all(brief), is_series(brief), apart, form)
}

/// How the first part would begin. Writers who all begin so go on in much the same form.
async fn lead(job: &Job, briefing: &Briefing) -> Result<String> {
    let first = heading(&briefing.brief, &briefing.brief.outline[0]);
    let request = briefing.after(job, &[], "", &briefing.task(first), LEAD_TOKENS);
    let request = Request { reply_start: format!("### {first}\n\n**"), temperature: 0.0, ..request };
    let begun = prompt::ask(job, request, Need::Work).await?;
    let label = pattern!(r"\n\n\*\*(\p{L}+):?\*\*").captures(&begun).map(|label| label[1].to_owned());
    Ok(label.filter(|label| !first.contains(label)).map(|label| format!("**{label}:**")).unwrap_or_default())
}

async fn lines(job: &Job, briefing: &Briefing) -> Result<Vec<String>> {
    let brief = &briefing.brief;
    if !is_series(brief) && brief.headings.len() > 1 {
        return Ok(brief.headings.clone());
    }
    let subject = r"[^\n:*(.\[]{4,200}\.? {0,2}";
    let pattern = match &brief.headings[..] {
        [] | [_] => format!(
            r"(- \p{{Lu}}[^\n:*#]{{2,40}}: {subject}\n\n?){{2,{}}}- \p{{Lu}}[^\n:*#]{{2,40}}: {subject}",
            MOST_SECTIONS - 1
        ),
        headings => headings
            .iter()
            .map(|name| format!(r"- {}: [^\n*]+", regex::escape(name)))
            .collect::<Vec<_>>()
            .join(r"\n\n?"),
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
            request.forbidden_words.extend(
                supervise::offender(job, condition, line).await?.as_deref().map(supervise::barred).unwrap_or_default(),
            );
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
    let subjects: Vec<_> =
        lines.iter().filter_map(|line| Some(words::stems(heading(brief, line).split_once(':')?.1))).collect();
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
        assert!(
            !repeats(&lines, &brief)
                && repeats(&parsed("Day 1: The hills, a nap\nDay 2: Hills, a swim", &brief), &brief)
        );
    }
}

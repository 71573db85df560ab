//! The skeleton: what the parts must agree on. Code makes a step of each of its lines.

use ember_guard::injection;
use ember_language::{pattern, words};
use ember_models::Request;
use ember_protocol::{Brief, Condition, ConditionKind, Form, Result, Strategy};

use super::briefing::{Briefing, is_plan, is_series};
use super::{first_draft, planner, supervise};
use crate::job::{Job, Performed};
use crate::placement::Need;
use crate::plan::shapes::{Team, WHOLE, has_critic};
use crate::steps::assignment::Assignment;
use crate::steps::prompt::{self, prompt};
use crate::{agents, excerpt};

const MOST_SECTIONS: usize = 6;
const LINE_TOKENS: usize = 60;
const LEAD_TOKENS: usize = 5;
const HEADING_LETTERS: usize = 70;

/// Fixes the outline, and adds the writers.
pub(in crate::steps) async fn outline(assignment: &Assignment<'_>) -> Result<Performed> {
    let job = assignment.job;
    let is_plan = is_plan(job, &job.brief());
    let specialist = if is_plan { planner::specialist(assignment).await } else { None };
    let has_critic = has_critic(job.run.mode, if is_plan { Strategy::Parallel } else { job.run.strategy });
    let team = Team { specialist, has_critic, ..planner::team(job) };
    // The outline is asked of the writers' own prompt, whose cache they then all share.
    let writer = agents::assignee(assignment.roster, &team.writer(1, "", is_series(&job.brief())))?;
    let mut briefing = Briefing::new(job, &writer.prompt).await?;

    let mut has_draft = first_draft::is_better(job, &briefing);
    if !has_draft {
        briefing.brief.outline = lines(job, &briefing).await?;
        // Writers with one subject would all write one part.
        has_draft =
            repeats(&briefing.brief.outline, &briefing.brief) && first_draft::is_within_reach(job, &briefing.brief);
    }
    if has_draft {
        briefing.brief = first_draft::write(job, &briefing).await?;
    }
    briefing.brief.outline.retain(|line| injection::find(line).inspect(|order| planner::hold(job, order)).is_none());
    if briefing.brief.outline.len() < 2 {
        return Ok(Performed::Done { text: "One writer does all of it.".into(), added: team.alone() });
    }
    let text = briefing.brief.outline.iter().map(|line| format!("- {line}")).collect::<Vec<_>>().join("\n");
    if !has_draft {
        job.preview(&format!("{text}\n"));
    }

    if !has_draft && is_series(&briefing.brief) {
        briefing.brief.lead = lead(job, &briefing).await?;
    }
    let brief = briefing.brief;
    let apart = if has_draft { 1 } else { brief.outline.len() };
    let form = if is_plan { Form::Parts } else { Form::Document };
    let added = Team { brief: Some(&brief), ..team }.piece(&headings(&brief), is_series(&brief), apart, form);
    Ok(Performed::Done { text, added })
}

/// The headings of all parts: those of the outline, and then what comes after it.
pub(super) fn headings(brief: &Brief) -> Vec<&str> {
    let mut headings: Vec<&str> = brief.outline.iter().map(|line| heading(brief, line)).collect();
    brief.drafts.iter().for_each(|part| crate::distinct::add_new(&mut headings, &part.heading));
    let is_drafted = |thing: &&str| brief.drafts.iter().any(|part| supervise::mentions(&part.heading, thing));
    let extras = brief.conditions_of(ConditionKind::Extra).map(|extra| extra.thing.as_str());
    headings.into_iter().chain(extras.filter(|thing| !is_drafted(thing))).collect()
}

/// Whether a part is one of the outline's, and doesn't come after them.
pub(super) fn has(brief: &Brief, part: &str) -> bool {
    brief.outline.iter().any(|line| heading(brief, line) == part)
}

/// A part's heading. That of a series has the first thing in its line, if that is short.
fn heading<'a>(brief: &Brief, line: &'a str) -> &'a str {
    if !brief.drafts.is_empty() {
        return line;
    }
    let first = pattern!(r", |; |\. | [-–(]").split(line).next().unwrap_or(line);
    if is_series(brief) && first.chars().count() <= HEADING_LETTERS {
        first
    } else {
        line.split(':').next().unwrap_or(line)
    }
}

/// The heading of the part that has a thing which is needed once: the one whose line names it. Things that no line
/// names are dealt out from the middle on.
pub(super) fn home_of<'a>(brief: &'a Brief, once: &Condition) -> Option<&'a str> {
    let named = |condition: &Condition| brief.outline.iter().find(|line| supervise::mentions(line, &condition.thing));
    let unnamed = brief.conditions_of(ConditionKind::Include).filter(|other| named(other).is_none());
    let at = brief.outline.len().saturating_sub(1) / 2 + unnamed.take_while(|other| *other != once).count();
    let line = named(once).or_else(|| brief.outline.get(at.checked_rem(brief.outline.len())?));
    line.map(|line| heading(brief, line)).or(brief.outline.is_empty().then_some(WHOLE))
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

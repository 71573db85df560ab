//! The skeleton of a plan whose parts hang on each other: one draft of all of it, which code cuts into its parts.
//! Side by side, the days of a trip would go to the same sights, and a schedule would know nothing of the menu.

use ember_models::{Finish, Request};
use ember_protocol::{Brief, Drafted, Result, ToolName};
use ember_understand::Host;

use super::briefing::{Briefing, is_series};
use super::{budget, draft};
use crate::job::{Job, Show};
use crate::placement::Need;
use crate::steps::prose;

/// A small model that writes more parts than this in one go says the same in each.
const MOST_PARTS: usize = 7;
const PART_TOKENS: usize = 260;

/// Whether one draft does better than an outline. Writers who search the web have more to go by than it would.
pub(super) fn is_better(job: &Job, briefing: &Briefing) -> bool {
    let brief = &briefing.brief;
    let searches = job.spec.constraints.tools_allowed.iter().any(|tool| tool == ToolName::WebSearch.as_str());
    let hangs_together = if is_series(brief) { brief.is_in_sequence } else { briefing.is_advice };
    hangs_together && !searches && is_within_reach(job, brief)
}

/// A weak model goes round in circles in any text that long.
pub(super) fn is_within_reach(job: &Job, brief: &Brief) -> bool {
    job.reading().reads_well() && (2..=MOST_PARTS).contains(&brief.headings.len())
}

/// The brief with the outline that a draft has, and with the draft's parts.
pub(super) async fn write(job: &Job, briefing: &Briefing) -> Result<Brief> {
    let brief = &briefing.brief;
    let request = briefing.for_draft().request(job, Need::Hard, PART_TOKENS * (brief.headings.len() + 1));
    let reply_start = format!("### {}{}", brief.headings[0], if is_series(brief) { ":" } else { "\n" });
    let written = job.generate(Request { reply_start, ..request }, Need::Hard, Show::Preview).await?;
    let text = if written.finish == Finish::Length { prose::finished(&written.text) } else { &written.text };
    Ok(cut(text, brief))
}

/// Each part that was asked for has a line of the outline, whether the draft has it or not. What the draft adds under
/// headings of its own comes after them.
fn cut(text: &str, brief: &Brief) -> Brief {
    let (mut outline, mut drafts) = (brief.headings.clone(), Vec::<Drafted>::new());
    let mut is_kept = false;
    for line in text.lines() {
        let title = line.trim_matches(['#', '*', ':', ' ']).replace("**", "");
        let asked = brief.headings.iter().position(|heading| draft::opens(line, heading));
        let is_begun = |at: usize| drafts.iter().any(|part| part.heading == outline[at]);
        match asked {
            Some(at) if drafts.last().is_some_and(|part| part.heading == outline[at]) => {}
            Some(at) if is_begun(at) => is_kept = false,
            Some(at) => {
                if let Some((_, subject)) = title.split_once(": ").filter(|_| is_series(brief)) {
                    outline[at] = format!("{}: {subject}", brief.headings[at]);
                }
                drafts.push(Drafted { heading: outline[at].clone(), text: String::new() });
                is_kept = true;
            }
            None if line.starts_with("### ") || line.starts_with("## ") => {
                is_kept = !is_one_too_many(&title, brief) && !budget::is_about_money(&title);
                drafts.extend(is_kept.then(|| Drafted { heading: title, text: String::new() }));
            }
            None if line.trim() == "---" => {}
            None => {
                drafts.last_mut().filter(|_| is_kept).into_iter().for_each(|part| part.text += &format!("{line}\n"))
            }
        }
    }
    drafts.retain(|part| !part.text.trim().is_empty());
    Brief { outline, drafts, ..brief.clone() }
}

/// "Day 5", where four were asked for.
fn is_one_too_many(title: &str, brief: &Brief) -> bool {
    let unit = |heading: &str| {
        heading.split_once(' ').filter(|(_, nth)| nth.starts_with(char::is_numeric)).map(|(unit, _)| unit.to_owned())
    };
    unit(title).is_some_and(|own| unit(&brief.headings[0]) == Some(own))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_draft_is_cut_into_the_parts_that_were_asked_for() {
        let headings = ["Day 1", "Day 2", "Day 3"].map(String::from).to_vec();
        let brief = Brief { headings, lines: vec!["Sights".into()], ..Brief::default() };
        let text = "### Day 1: Hills\n**Day 1: Hills**\nClimb.\n---\n**Day 3:** Lakes\n#### Noon\nRow.\n### Day 4: Home\nGo.\n\
                    ### Day 1: Again\nNo.\n### Total cost\n£9\n### Tips\nBoots.";
        let Brief { outline, drafts, .. } = cut(text, &brief);
        assert_eq!(outline, ["Day 1: Hills", "Day 2", "Day 3: Lakes"]);
        let drafts = Vec::from_iter(drafts.iter().map(|part| (&*part.heading, &*part.text)));
        assert_eq!(drafts, [("Day 1: Hills", "Climb.\n"), ("Day 3: Lakes", "#### Noon\nRow.\n"), ("Tips", "Boots.\n")]);
    }
}

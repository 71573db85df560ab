//! A short plan is drafted whole, as the model would answer by itself. Written side by side, the days of a trip would
//! go to the same sights, and a schedule would know nothing of the menu. So the workers each write all of it.

use ember_models::{Finish, Request};
use ember_protocol::{Brief, Result, ToolName};
use ember_understand::Host;

use super::briefing::{Briefing, is_series};
use crate::job::{Job, Show};
use crate::placement::Need;
use crate::steps::assignment::Assignment;
use crate::steps::prose;

/// A small model that writes more parts than this in one go says the same in each. It does so sooner where they
/// stand alone, as recipes do.
const MOST_IN_SEQUENCE: usize = 7;
const MOST_ALONE: usize = 5;
const PART_TOKENS: usize = 260;
/// The local engine writes so many in one batch in little more than the time of one.
const DRAFTS: u8 = 3;

/// How many drafts a job gets in place of an outline, if any.
pub(super) fn count(job: &Job, brief: &Brief, is_advice: bool) -> Option<u8> {
    let most = match is_series(brief) {
        true if !brief.is_in_sequence => MOST_ALONE,
        false if !is_advice => return None,
        _ => MOST_IN_SEQUENCE,
    };
    // Writers who search have more to go by, and a weak model goes round in circles in any text that long.
    let searches = job.spec.constraints.tools_allowed.iter().any(|tool| tool == ToolName::WebSearch.as_str());
    let is_better = !searches && job.reading().reads_well() && (2..=most).contains(&brief.headings.len());
    is_better.then(|| if job.model_info(Need::Hard).abilities.plans { 1 } else { DRAFTS })
}

/// Writes one draft. The user reads the first while it is written.
pub(in crate::steps) async fn write(assignment: &Assignment<'_>, number: u8) -> Result<String> {
    let job = assignment.job;
    let briefing = Briefing::new(job, &assignment.agent().prompt).await?;
    let brief = &briefing.brief;
    // With a list of the conditions a small model keeps more of them, and is more apt to write of nothing else.
    let question = briefing.for_draft(number == 2);
    let request = question.request(job, Need::Hard, PART_TOKENS * (brief.headings.len() + 1));
    // Left to begin as it likes a model writes more, and may head its parts as it likes too. One draft is safe from that.
    let reply_start = format!("**{}", brief.headings.first().map_or("", String::as_str));
    let (request, show) = match number {
        1 => (Request { reply_start, ..request }, Show::Preview),
        _ => (Request { seed: number.into(), ..request }, Show::Text),
    };
    let written = job.generate(request, Need::Hard, show).await?;
    Ok(if written.finish == Finish::Length { prose::finished(&written.text).into() } else { written.text })
}

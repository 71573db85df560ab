//! The answer to a question about the day at hand: the brief, and not the calendar alone.

use chrono::TimeDelta;
use ember_language::wording::{bullets, capitalized, literal};
use ember_protocol::{Call, LineKind, Result, Task, ToolName};
use ember_tools::calendar::{self, View};

use crate::brief;
use crate::job::{Acted, Author, Job, Performed};

/// The days that the step's call asks to have summed up, if today is one of them and the user herself asks.
pub(super) fn days_asked(job: &Job) -> Option<(&Call, u32)> {
    let Task::Call { call, .. } = &job.spec.task else { return None };
    let is_hers = call.tool == ToolName::CalendarList.as_str() && job.run.conversation.is_some();
    let asked: calendar::List = ember_tools::arguments(&call.arguments).ok().filter(|_| is_hers)?;
    let today = job.now().date_naive();
    let days =
        u32::try_from((asked.to - today).num_days()).ok().filter(|days| (1..=brief::MOST_DAYS).contains(days))?;
    (asked.view == View::Day && asked.from <= today && asked.after.is_none()).then_some((call, days))
}

/// The call brings a shared calendar up to date, and leaves the things that a follow-up may point at.
pub(super) async fn tell(job: &Job, call: &Call, days: u32) -> Result<Performed> {
    if let Acted::Waiting = job.act(call.clone(), Author::User).await? {
        return Ok(Performed::Waiting);
    }
    job.catch_up_on(ember_mind::Topics::Dated).await;
    let (found, now) = (job.day_brief(days).await?, job.tool_context().now());
    job.sees(&found.labels);
    job.uses(&found.facts);
    job.report(|report| report.sources.extend(found.sources));

    let last = (days > 1).then(|| format!(" – {}", now.date(now.today() + TimeDelta::days(i64::from(days) - 1))));
    let heading = format!("**{}{}**", capitalized(&now.day(now.today())), last.unwrap_or_default());
    let is_free = found.lines.iter().all(|line| line.kind != LineKind::Event);
    let listed = bullets(now.language, found.lines.iter().map(|line| literal(&line.text)));
    let parts = [heading, if is_free { brief::no_events(now.language) } else { String::new() }, listed];
    Ok(Performed::done(parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")))
}

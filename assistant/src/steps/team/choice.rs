//! The coordinator takes the draft that keeps best to the brief. Code tells which, since a small model can't.

use std::collections::HashSet;

use ember_guard::injection;
use ember_language::{figures, wording, words};
use ember_models::Request;
use ember_protocol::{Brief, Check, ConditionKind, Drafted, Error, Result, Step, Verdict};
use ember_understand::work::Asker;
use futures::future::try_join_all;

use super::supervise::{self, Written};
use super::{budget, cut, outline, planner, prices, sentences};
use crate::job::{Job, Performed};
use crate::placement::Need;
use crate::steps::assignment::Assignment;
use crate::steps::prompt::{self, prompt};

/// What counts against a draft, in broken conditions: each part that it lacks, saying everything twice, and using
/// none of the request's words.
const MISSING: f64 = 3.0;
const REPEATING: f64 = 4.0;
const BESIDE_THE_POINT: f64 = 4.0;
/// What counts for it: having twice as many different words as another.
const SUBSTANCE: f64 = 1.0;

/// Adds a step for each part of the best draft.
pub(in crate::steps) async fn choose(assignment: &Assignment<'_>) -> Result<Performed> {
    let (job, brief) = (assignment.job, assignment.job.brief());
    let drafts =
        Vec::from_iter(job.inputs.iter().filter_map(|step| Some((step, cut::cut(prompt::result(step)?, &brief)))));
    let people = match drafts.iter().any(|(_, draft)| prices::need_a_headcount(draft)) {
        true => headcount(job).await?,
        false => 1.0,
    };
    let weigh = async |(step, draft): (&Step, Brief)| {
        let draft = prices::added_up(draft, people);
        let parts = draft.drafts.iter().map(|Drafted { heading, text }| Written { step: &step.id, heading, text });
        let checks = supervise::checks(job, &draft, &Vec::from_iter(parts)).await?;
        Ok::<_, Error>((faults(&job.spec.description, &draft, &checks), crate::plan::title(&step.spec), draft, checks))
    };
    let weighed = try_join_all(Vec::from_iter(drafts.into_iter().map(weigh))).await?;
    let Some((_, title, mut brief, checks)) = weighed.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)) else {
        let reason = job.inputs.iter().find_map(|step| step.error.as_deref()).unwrap_or_default();
        return Err(Error::unavailable(format!("No draft could be finished. {reason}").trim_end()));
    };
    brief.outline.retain(|line| injection::find(line).inspect(|order| planner::hold(job, order)).is_none());
    // What most parts of the best draft seem to lack may be no thing with a name, as in "something different every
    // day". A paragraph about it in each would be noise, so it is only said.
    for each in brief.conditions.iter_mut().filter(|condition| condition.kind == ConditionKind::Each) {
        let lacking = checks.iter().filter(|check| check.detail == Some(supervise::lacks(each))).count();
        if 2 * lacking > brief.outline.len() {
            each.kind = ConditionKind::Keep;
            let [title, words] = [&brief.title, &each.words].map(|text| wording::quoted(brief.language, text));
            job.caveat(sentences::may_not_keep(brief.language, title, words));
        }
    }
    if let Some(guessed) = prices::cut_to_fit(&mut brief, &job.spec.description) {
        job.caveat(sentences::cut_to_fit(brief.language, guessed));
    }
    if brief.shares.is_empty() {
        let (host, labels, now) = (job.reading(), job.labels(), job.now_in(&job.spec.description));
        brief.shares =
            budget::shares(&brief, Asker { host: &host, labels: &labels, now: &now, may_ask: false }).await?;
    }
    let team = planner::writers(assignment, &brief).await;
    Ok(Performed::Done { text: format!("Going on from: {title}"), added: outline::parts(job, team, &brief, 1) })
}

/// How many people a price for each is paid for.
async fn headcount(job: &Job) -> Result<f64> {
    let request = prompt!("headcount", request = &job.spec.description).request(job, Need::Work, 30);
    let request = prompt::shaped(Request { temperature: 0.0, ..request }, r"[^\n:]{1,60}: [1-9][0-9]{0,2}");
    Ok(figures::all(&prompt::ask(job, request, Need::Work).await?).last().map_or(1.0, |count| count.value))
}

/// How far a draft is from the brief.
fn faults(request: &str, draft: &Brief, checks: &[Check]) -> f64 {
    let missing = draft.outline.iter().filter(|line| draft.drafts.iter().all(|part| part.heading != **line)).count();
    let broken = checks.iter().filter(|check| check.verdict == Verdict::Failed).count();
    let whole: String = draft.drafts.iter().map(|part| format!("{}\n{}", part.heading, part.text)).collect();
    let vocabulary = HashSet::<String>::from_iter(words::stems(&whole)).len().max(1);
    broken as f64 + prices::amiss(draft) - SUBSTANCE * (vocabulary as f64).log2()
        + MISSING * missing as f64
        + REPEATING * repeated(&whole)
        + BESIDE_THE_POINT * unused(request, &whole)
}

/// The share of a text's runs of three telling words that it has had before.
fn repeated(text: &str) -> f64 {
    let stems = words::stems(text);
    let (all, different) = (stems.windows(3).count(), stems.windows(3).collect::<HashSet<_>>().len());
    (all - different) as f64 / all.max(1) as f64
}

/// The share of a request's telling words that a text lacks.
fn unused(request: &str, text: &str) -> f64 {
    let [wanted, own] = [request, text].map(|text| HashSet::<String>::from_iter(words::stems(text)));
    wanted.difference(&own).count() as f64 / wanted.len().max(1) as f64
}

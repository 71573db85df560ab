//! The supervisor holds the parts to the brief: by code where that can tell, and else by a narrow question.

use ember_language::words::Topic;
use ember_language::{figures, pattern, when, words};
use ember_protocol::{Brief, Check, Condition, ConditionKind, Result, Step, StepId, Verdict};
use ember_understand::work;
use futures::future::try_join_all;
use unicode_segmentation::UnicodeSegmentation;

use super::briefing::{demand, is_series};
use crate::job::Job;
use crate::placement::Need;
use crate::steps::{prose, sources};
use crate::{blocking, excerpt};

/// Of all sentences, the model is asked about so many for a condition: those closest to it in meaning.
const ASKED_SENTENCES: usize = 3;

/// A part's step, its heading and its text.
pub(super) struct Written<'a> {
    pub step: &'a StepId,
    pub heading: &'a str,
    pub text: &'a str,
}

/// Checks the step's inputs, and says what it found.
pub(in crate::steps) async fn supervise(job: &Job) -> Result<String> {
    let finished = |step: &'_ Step| Some((super::parts::heading(step), sources::uncited_result(step)?));
    let texts: Vec<_> = job.inputs.iter().filter_map(|step| Some((&step.id, finished(step)?))).collect();
    let parts: Vec<Written> = texts.iter().map(|(step, (heading, text))| Written { step, heading, text }).collect();
    let checks = checks(job, &job.brief(), &parts).await?;
    let line = |check: &Check| match (&check.detail, check.verdict) {
        (Some(detail), _) => format!("- “{}”: failed. {detail}", check.criterion),
        (None, Verdict::Unchecked) => format!("- “{}”: unchecked.", check.criterion),
        (None, _) => format!("- “{}”: passed.", check.criterion),
    };
    let text = checks.iter().map(line).collect::<Vec<_>>().join("\n");
    job.report(|report| report.checks = checks);
    Ok(text)
}

/// For each condition, a check that passed, or one that failed for each part that breaks it.
pub(super) async fn checks(job: &Job, brief: &Brief, parts: &[Written<'_>]) -> Result<Vec<Check>> {
    let check = |condition| async move {
        let faults = match faults(job, brief, condition, parts).await? {
            Some(faults) if !faults.is_empty() => faults,
            none => {
                return Ok::<_, ember_protocol::Error>(vec![outcome(
                    condition,
                    if none.is_some() { Verdict::Passed } else { Verdict::Unchecked },
                )]);
            }
        };
        let failed = |(step, detail): (&StepId, String)| Check {
            detail: Some(detail),
            step: Some(step.clone()),
            ..outcome(condition, Verdict::Failed)
        };
        Ok(faults.into_iter().map(failed).collect())
    };
    Ok(try_join_all(brief.conditions.iter().map(check)).await?.concat())
}

fn outcome(condition: &Condition, verdict: Verdict) -> Check {
    Check { attempt: 1, criterion: condition.words.clone(), verdict, detail: None, step: None }
}

/// The parts that break a condition, each with how. There is no list where nothing could check it.
async fn faults<'a>(
    job: &Job,
    brief: &Brief,
    condition: &Condition,
    parts: &[Written<'a>],
) -> Result<Option<Vec<(&'a StepId, String)>>> {
    let by_code = |fault: &dyn Fn(&Written) -> Option<String>| -> Vec<_> {
        parts.iter().filter_map(|part| Some((part.step, fault(part)?))).collect()
    };
    let is_there = |part: &Written| {
        // The "g" of "20g" is a word too.
        let units: Vec<&str> = figures::all(part.text).map(|figure| figure.unit(part.text)).collect();
        let text = format!("{} {} {}", part.heading, part.text, units.join(" "));
        mentions(&text, &condition.thing) || suspects_in(&text, condition).next().is_some()
    };
    Ok(match condition.kind {
        ConditionKind::Budget => (!brief.shares.is_empty()).then(Vec::new),
        ConditionKind::Limit => {
            let now = job.now_in(&job.spec.description);
            Some(by_code(&|part| Some(format!("It says “{}”.", excess(part.text, &condition.words, &now)?))))
        }
        ConditionKind::Extra => None,
        ConditionKind::Each if is_series(brief) => Some(by_code(&|part| {
            (super::headings::has(brief, part.heading) && !is_there(part)).then(|| lacks(condition))
        })),
        ConditionKind::Each | ConditionKind::Include => {
            let home = super::headings::home_of(brief, condition).filter(|_| !parts.iter().any(is_there));
            Some(by_code(&|part| (home == Some(part.heading)).then(|| lacks(condition))))
        }
        ConditionKind::Never => {
            let offenders = try_join_all(parts.iter().map(|part| offender(job, condition, part.text))).await?;
            let found = parts
                .iter()
                .zip(offenders)
                .filter_map(|(part, word)| Some((part.step, format!("It has “{}”.", word?))));
            Some(found.collect())
        }
        ConditionKind::Keep => asked(job, condition, parts).await?,
    })
}

/// Has the model judge the sentences that bear most on a condition.
async fn asked<'a>(
    job: &Job,
    condition: &Condition,
    parts: &[Written<'a>],
) -> Result<Option<Vec<(&'a StepId, String)>>> {
    // A small model finds more fault with sound sentences than with others, and a part is no better for being redone.
    if !job.model_info(Need::Hard).abilities.plans {
        return Ok(None);
    }
    let host = job.reading();
    let sentences: Vec<(&StepId, String)> =
        parts.iter().flat_map(|part| sentences(part.text).map(move |sentence| (part.step, sentence))).collect();
    let texts: Vec<String> = sentences.iter().map(|(_, text)| text.clone()).chain([condition.words.clone()]).collect();
    let embedder = job.embedder();
    let vectors = blocking(move || embedder.embed(&texts.iter().map(String::as_str).collect::<Vec<_>>())).await;
    let Some((wanted, vectors)) = vectors.as_deref().ok().and_then(<[_]>::split_last) else { return Ok(None) };
    let closeness = |vector: &Vec<f32>| vector.iter().zip(wanted).map(|(a, b)| a * b).sum::<f32>();
    let mut ranked: Vec<_> = vectors.iter().map(closeness).zip(sentences).collect();
    // A sentence that uses the condition's own words sets out to keep it.
    ranked.retain(|(_, (_, sentence))| !mentions(sentence, &condition.words));
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    ranked.truncate(ASKED_SENTENCES);
    let labels = job.labels();
    let answers =
        ranked.iter().map(|(_, (_, sentence))| work::goes_against(sentence, &condition.words, &labels, &host));
    let answers = try_join_all(answers).await?;
    let against = ranked.into_iter().zip(answers).filter(|(_, is_against)| *is_against);
    Ok(Some(against.map(|((_, (step, sentence)), _)| (step, format!("It says “{sentence}”"))).collect()))
}

fn sentences(text: &str) -> impl Iterator<Item = String> {
    let lines = text.lines().map(|line| prose::point(line).map_or(line, |(_, said)| said));
    let sentences = lines.flat_map(UnicodeSegmentation::unicode_sentences);
    sentences
        .map(|sentence| excerpt::shorten(sentence.trim(), 300))
        .filter(|sentence| sentence.contains(char::is_alphabetic))
}

/// Whether a text has at least half of the words of a condition that carry meaning.
pub(super) fn mentions(text: &str, condition: &str) -> bool {
    let (own, mut wanted) = (words::stems(text), words::stems(condition));
    wanted.retain(|stem| stem.len() > 1 && stem.contains(char::is_alphabetic));
    2 * wanted.iter().filter(|stem| own.iter().any(|word| is_kin(word, stem))).count() >= wanted.len().max(1)
}

/// "Sketchbook" speaks of "sketch" too.
fn is_kin(one: &str, other: &str) -> bool {
    words::alike(one, other) || one.len().min(other.len()) >= 6 && (one.starts_with(other) || other.starts_with(one))
}

/// The word for which a check turned a part down.
pub(super) fn found_in(check: &Check) -> Option<&str> {
    check.detail.as_deref()?.strip_prefix("It has “")?.strip_suffix("”.")
}

pub(super) fn lacks(condition: &Condition) -> String {
    format!("It lacks “{}”.", condition.thing)
}

/// The thing by which a text breaks a condition: code finds the suspects, and the model confirms one.
pub(in crate::steps) async fn offender(job: &Job, condition: &Condition, text: &str) -> Result<Option<String>> {
    let (ruled_out, mut cleared) = (demand(&job.brief(), condition), Vec::new());
    // An alternative in brackets doesn't mend what stands before it.
    for sentence in sentences(&pattern!(r"\(or [^()]*\)").replace_all(text, "")) {
        // "Nut-free" has no nuts. What is said of a thing first holds for the rest: "rice noodles", then "the noodles".
        let is_open = |suspect: &String| match condition.thing.contains(suspect) {
            true => !Topic::Absence.is_in(&sentence),
            false => !cleared.contains(suspect),
        };
        let listed = suspects_in(&sentence, condition).map(String::from);
        let suspects: Vec<String> = listed.chain(compounds(&sentence, &ruled_out)).filter(is_open).collect();
        let Some(suspect) = suspects.first() else { continue };
        // A writer's excuse in brackets would talk the judge round too.
        let plain = Some(pattern!(r" ?\([^()]*\)").replace_all(&sentence, ""))
            .filter(|plain| words::fold(plain).contains(&words::fold(suspect)));
        if work::goes_against(plain.as_deref().unwrap_or(&sentence), &ruled_out, &job.labels(), &job.reading()).await? {
            return Ok(Some(suspect.clone()));
        }
        cleared.extend(suspects);
    }
    Ok(None)
}

/// The words of a text that end in one of some things, as "buttermilk" does. No list of a model's has them all.
fn compounds(text: &str, things: &str) -> Vec<String> {
    let mut things = words::stems(things);
    things.retain(|thing| thing.len() > 2);
    let is_compound = |word: &String| {
        let own = word.trim_end_matches('s');
        things.iter().any(|thing| own.len() > thing.len() + 1 && own.ends_with(thing))
    };
    words::split(text).into_iter().filter(is_compound).collect()
}

/// The words that keep a writer from a thing. A plural can be one token, which the singular doesn't bar.
pub(in crate::steps) fn barred(thing: &str) -> Vec<String> {
    vec![thing.into(), format!("{thing}s"), thing.trim_end_matches('s').into()]
}

fn suspects_in<'a>(text: &str, condition: &'a Condition) -> impl Iterator<Item = &'a str> + use<'a> {
    let own = words::stems(text);
    let is_in = move |thing: &&str| {
        let stems = words::stems(thing);
        !stems.is_empty() && own.windows(stems.len()).any(|window| window == stems)
    };
    condition.suspects.iter().map(String::as_str).filter(is_in)
}

/// A figure in a text that is over a limit in the same unit.
fn excess<'a>(text: &'a str, limit: &str, now: &when::Now) -> Option<&'a str> {
    let bound = figures::all(limit).next()?;
    let bound = &limit[bound.with_unit(limit)];
    let mut amounts = figures::all(text).map(|figure| &text[figure.with_unit(text)]);
    amounts.find(|amount| super::pick::in_unit_of(amount, bound, now).is_some_and(|(own, most)| own > most))
}

#[cfg(test)]
mod tests {
    use chrono::TimeZone;
    use ember_protocol::{DateOrder, Language};

    use super::*;

    #[test]
    fn code_finds_what_is_over_a_limit_or_ruled_out() {
        let now = when::Now::new(chrono_tz::UTC.timestamp_opt(0, 0).unwrap(), DateOrder::Auto, Language::English);
        for (text, expected) in [
            ("Bake 400 g at 200 degrees for 20 minutes.", None),
            ("Simmer for 1 hour.", Some("1 hour")),
            ("Time: 25-35 mins", Some("35 mins")),
        ] {
            assert_eq!(excess(text, "30 minutes at most", &now), expected);
        }
        assert_eq!(
            compounds("Two minutes for the nutmeg, peanuts and buttermilk", "nuts, milk"),
            ["peanuts", "buttermilk"]
        );
        let condition = Condition {
            kind: ConditionKind::Never,
            words: "no nuts".into(),
            thing: String::new(),
            suspects: vec!["pine nut".into()],
        };
        assert_eq!(["Top with Pine nuts.", "Pineapple."].map(|text| suspects_in(text, &condition).count()), [1, 0]);
    }
}

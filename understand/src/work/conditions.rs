//! A request's conditions. Code cuts it into clauses and the model labels each, so none is passed over or reworded.

use ember_language::wording::capitalized;
use ember_language::words::Topic;
use ember_language::{Language, figures, pattern, words};
use ember_models::Grammar;
use ember_protocol::{Condition, ConditionKind, Error, Result};
use futures::future::try_join_all;

use super::{Asker, is_from, names};
use crate::prompt::fixed::{CONDITION, Fixed, KEPT_OUT, RULED_OUT, SIGNS};

const MOST_CLAUSES: usize = 20;
/// A smaller number with no currency is an hour or a count.
const LEAST_BUDGET: f64 = 25.0;

ember_language::sentences! {
    pub without(things) {
        en: "without {things}", de: "ohne {things}", fr: "sans {things}", es: "sin {things}", it: "senza {things}",
        pt: "sem {things}",
    }
}

/// The conditions in some texts, in their own words.
pub async fn conditions(texts: &[&str], asker: Asker<'_>) -> Result<Vec<Condition>> {
    let label = async |clause: &str| {
        let answer = CONDITION.ask(asker.tagged(clause), grammar(clause), 30, asker.labels, asker.host).await?;
        let mut labelled = Vec::from_iter(answer.split(';').filter_map(|label| checked(clause, label.trim())));
        for never in labelled.iter_mut().filter(|condition| condition.kind == ConditionKind::Never) {
            // A writer would be barred from the very thing that she has trouble with, so that is asked once more.
            let is_plain = Topic::Absence.is_in(clause) || !is_from(&never.thing, clause);
            let question = format!("{clause}\n{}", never.thing);
            let choices = Grammar::Regex("leave out|deal with".into());
            if !is_plain && KEPT_OUT.ask(question, choices, 4, asker.labels, asker.host).await?.starts_with("deal") {
                never.kind = ConditionKind::Include;
            }
        }
        Ok::<_, Error>(labelled)
    };
    let labelling: Vec<_> = texts.iter().flat_map(|text| clauses(text)).take(MOST_CLAUSES).map(label).collect();
    Ok(try_join_all(labelling).await?.concat())
}

/// The things that may break a condition, for the supervisor to look for. None is a word of the condition itself.
pub async fn suspects(condition: &str, asker: Asker<'_>) -> Result<Vec<String>> {
    listed(&RULED_OUT, condition, asker).await
}

/// What the supervisor looks for: what a condition rules out and the things that may hold that, or other words for
/// what it wants.
pub async fn looked_for(condition: &Condition, asker: Asker<'_>) -> Result<Vec<String>> {
    let (things, is_english) = (names(&condition.thing), asker.now.language == Language::English);
    let asked = match (condition.kind, &things[..]) {
        // A name has no other words.
        (ConditionKind::Include, [name]) if name.starts_with(char::is_uppercase) && is_english => return Ok(Vec::new()),
        (ConditionKind::Each | ConditionKind::Include, _) => return listed(&SIGNS, &condition.thing, asker).await,
        (ConditionKind::Never, []) => vec![condition.words.clone()],
        (ConditionKind::Never, things) => things.iter().map(|thing| without(asker.now.language, thing)).collect(),
        _ => return Ok(Vec::new()),
    };
    let holders = try_join_all(asked.iter().map(|words| suspects(words, asker))).await?;
    Ok(names(&[things, holders.concat()].concat().join(",")))
}

async fn listed(prompt: &Fixed, about: &str, asker: Asker<'_>) -> Result<Vec<String>> {
    let grammar = Grammar::Regex(r"[^,:\n]{1,25}(, [^,:\n]{2,25}){0,11}".into());
    let question = format!("{}: {about}", ember_language::name(asker.now.language));
    let answer = prompt.ask(question, grammar, 60, asker.labels, asker.host).await?;
    Ok(names(answer.lines().next().unwrap_or_default()).into_iter().filter(|name| !is_from(name, about)).collect())
}

/// The labels that a clause can have: one or two. Only one with an "every" is about each part, and only one with a
/// figure sets a most.
fn grammar(clause: &str) -> Grammar {
    let counted =
        if figures::all(&words::in_digits(clause)).next().is_some() { r"|limit|money(: [^\n;]{2,25})?" } else { "" };
    let names = if is_for_each(clause) { "every|with|without" } else { "need|with|without|also" };
    let label = format!(r"(({names}): [^\n;]{{2,40}}{counted})");
    Grammar::Regex(format!("task|thanks|{label}(; {label})?"))
}

/// The stretches between a text's punctuation. That within a number parts nothing.
pub(super) fn clauses(text: &str) -> impl Iterator<Item = &str> {
    let parts = pattern!(r"[,;:.!?]+(?:\s+|$)|\s[-–—]\s|[\n()]").split(text).map(str::trim);
    parts.filter(|clause| !words::stems(clause).is_empty())
}

/// Whether a text has an "each" or an "every". An "always" counts no parts.
fn is_for_each(text: &str) -> bool {
    Topic::Every.is_in(text) && Topic::Grouping.is_in(text)
}

/// What stands before a clause's first "and", and what after it.
pub(super) fn halves(clause: &str) -> impl Iterator<Item = &str> {
    let mut starts = words::spans(clause).into_iter().map(|span| span.start).skip(1);
    let and = starts.find(|&at| words::without_and(&clause[at..]) != &clause[at..]);
    <[&str; 2]>::from(clause.split_at(and.unwrap_or(clause.len()))).into_iter()
}

fn checked(clause: &str, answer: &str) -> Option<Condition> {
    let (label, thing) = answer.split_once(':').map_or((answer, ""), |(label, thing)| (label, thing.trim()));
    let is_money = |figure: figures::Figure| figures::currency(figure.unit(clause)).is_some();
    let kind = match label {
        "without" => ConditionKind::Never,
        "every" if is_from(thing, clause) => ConditionKind::Each,
        "with" if halves(clause).any(|half| is_for_each(half) && is_from(thing, half)) => ConditionKind::Each,
        "with" if is_from(thing, clause) => ConditionKind::Include,
        "also" if !thing.is_empty() && words::stems(clause).len() > 1 => ConditionKind::Extra,
        "limit" | "money" if figures::all(clause).any(is_money) => ConditionKind::Budget,
        "limit" if figures::all(clause).next().is_some() => ConditionKind::Limit,
        "money" if matches!(Vec::from_iter(figures::all(clause))[..], [ref only] if only.value >= LEAST_BUDGET) => {
            ConditionKind::Budget
        }
        "need" | "every" | "with" | "limit" | "money" => ConditionKind::Keep,
        "task" if is_for_each(clause) => ConditionKind::Keep,
        _ => return None,
    };
    let thing = match (kind, label) {
        (ConditionKind::Each | ConditionKind::Extra | ConditionKind::Budget, _) => capitalized(thing),
        (ConditionKind::Include | ConditionKind::Never, _) | (_, "need") => thing.into(),
        _ => String::new(),
    };
    Some(Condition { kind, words: words::without_and(clause).into(), thing, suspects: Vec::new() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_request_is_cut_at_its_punctuation() {
        let cut: Vec<_> =
            clauses("Plan Oslo: £1,200.50 in all (no ferries), up by 7:30. And a well-run sauna!").collect();
        assert_eq!(cut, ["Plan Oslo", "£1,200.50 in all", "no ferries", "up by 7:30", "And a well-run sauna"]);
    }

    #[test]
    fn a_label_that_the_clause_does_not_back_is_weakened() {
        for (clause, answer, kind) in [
            ("a swim every day", "every: swim", Some(ConditionKind::Each)),
            ("a swim every day", "every: nap", Some(ConditionKind::Keep)),
            ("a swim every day and a concert", "with: swim", Some(ConditionKind::Each)),
            ("a swim every day and a concert", "with: concert", Some(ConditionKind::Include)),
            ("nothing dear", "money", Some(ConditionKind::Keep)),
            ("at most 80 euros", "limit", Some(ConditionKind::Budget)),
            ("thanks", "thanks", None),
        ] {
            assert_eq!(checked(clause, answer).map(|condition| condition.kind), kind, "{clause}");
        }
    }
}

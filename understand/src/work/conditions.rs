//! A request's conditions. Code cuts it into clauses and the model labels each, so none is passed over or reworded.

use ember_language::wording::capitalized;
use ember_language::words::Topic;
use ember_language::{figures, pattern, words};
use ember_models::Grammar;
use ember_protocol::{Condition, ConditionKind, Result};
use futures::future::try_join_all;

use super::{Asker, is_from, names};
use crate::prompt::fixed::{CONDITION, RULED_OUT};

const MOST_CLAUSES: usize = 20;
/// A smaller number with no currency is an hour or a count.
const LEAST_BUDGET: f64 = 25.0;

/// The conditions in some texts, in their own words.
pub async fn conditions(texts: &[&str], asker: Asker<'_>) -> Result<Vec<Condition>> {
    let label = async |clause: &str| {
        // Only a clause with an "every" is about each part.
        let kinds = if Topic::Every.is_in(clause) {
            "none|never|limit|budget|each"
        } else {
            "keep|none|never|limit|budget|once"
        };
        let grammar = Grammar::Regex(format!(r"{kinds}: [^\n]{{2,30}}"));
        let answer = CONDITION.ask(clause.into(), grammar, 12, asker.labels, asker.host).await?;
        Ok::<_, ember_protocol::Error>(checked(clause, answer.trim()))
    };
    let labelling: Vec<_> = texts.iter().flat_map(|text| clauses(text)).take(MOST_CLAUSES).map(label).collect();
    Ok(try_join_all(labelling).await?.into_iter().flatten().collect())
}

/// The things that may break a condition, for the supervisor to look for. None is a word of the condition itself.
pub async fn suspects(condition: &str, asker: Asker<'_>) -> Result<Vec<String>> {
    let grammar = Grammar::Regex(r"[^,\n]{3,25}(, [^,\n]{3,25}){0,7}".into());
    let answer = RULED_OUT.ask(condition.into(), grammar, 50, asker.labels, asker.host).await?;
    Ok(names(answer.lines().next().unwrap_or_default()).into_iter().filter(|name| !is_from(name, condition)).collect())
}

/// The stretches between a text's punctuation. That within a number parts nothing.
fn clauses(text: &str) -> impl Iterator<Item = &str> {
    let parts = pattern!(r"[,;:.!?]+(?:\s+|$)|\s[-–—]\s|[\n()]").split(text).map(str::trim);
    parts.filter(|clause| !words::stems(clause).is_empty())
}

fn checked(clause: &str, answer: &str) -> Option<Condition> {
    let (label, thing) = answer.split_once(':').map_or((answer, ""), |(label, thing)| (label, thing.trim()));
    let is_money = |figure: figures::Figure| figures::currency(figure.unit(clause)).is_some();
    let kind = match label {
        "never" => ConditionKind::Never,
        "each" if is_from(thing, clause) => ConditionKind::Each,
        "once" if is_from(thing, clause) => ConditionKind::Include,
        "limit" | "budget" if figures::all(clause).any(is_money) => ConditionKind::Budget,
        "limit" if figures::all(clause).next().is_some() => ConditionKind::Limit,
        "budget" if matches!(Vec::from_iter(figures::all(clause))[..], [ref only] if only.value >= LEAST_BUDGET) => {
            ConditionKind::Budget
        }
        "keep" | "each" | "once" | "limit" | "budget" => ConditionKind::Keep,
        _ => return None,
    };
    let thing =
        if matches!(kind, ConditionKind::Each | ConditionKind::Include) { capitalized(thing) } else { String::new() };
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
            ("a swim every day", "each: swim", Some(ConditionKind::Each)),
            ("a swim every day", "each: nap", Some(ConditionKind::Keep)),
            ("nothing dear", "budget", Some(ConditionKind::Keep)),
            ("at most 80 euros", "limit", Some(ConditionKind::Budget)),
            ("thanks", "none", None),
        ] {
            assert_eq!(checked(clause, answer).map(|condition| condition.kind), kind, "{clause}");
        }
    }
}

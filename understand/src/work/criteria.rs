//! From a request to compare to the rows and columns of its table, and the way to its pick.

use ember_language::wording::capitalized;
use ember_language::words::Topic;
use ember_language::{figures, pattern, words};
use ember_models::Grammar;
use ember_protocol::{Brief, Ranking, Relation, Result, Threshold};

use super::{Asker, Read, asking, is_from, names, values};
use crate::prompt::fixed::CRITERIA;
use crate::prompt::start;

const MOST_POINTS: usize = 6;
const TITLE_WORDS: usize = 30;
/// How much the model sees: of a request, of the only file, and of the first of several.
const SHOWN_WORDS: (usize, usize, usize) = (400, 300, 50);

const FORM: &str = concat!(
    r"(item: [^\n]{1,60}\n){0,30}points: [^\n]{3,120}",
    r"(\nneed: [^\n<>=]{2,40} (<=|>=|<|>|=) [^\n]{1,20}){0,4}\nbest: (judgement|(lowest|highest) [^\n]{2,40})"
);

/// What is to be compared, and how.
#[derive(Debug, Clone, PartialEq)]
pub struct Comparison {
    /// There are none where each attached file is one.
    pub items: Vec<String>,
    pub points: Vec<String>,
    pub brief: Brief,
}

/// Reads a request beside the texts of its files. `earlier` is the conversation's last turn, which it may point at.
pub async fn comparison(request: &str, files: &[&str], earlier: &str, asker: Asker<'_>) -> Result<Read<Comparison>> {
    let (of_request, of_one, of_several) = SHOWN_WORDS;
    let before = match files {
        [] if earlier.is_empty() => String::new(),
        [] => format!("Before: {}\n", start(earlier, of_one / 2)),
        [only] => format!("Files: 1, such as: {}\n", start(only, of_one)),
        [first, ..] => format!("Files: {}, such as: {}\n", files.len(), start(first, of_several)),
    };
    let may_ask = asker.may_ask && files.is_empty();
    let grammar = Grammar::Regex(format!("{}{FORM}", asking(may_ask)));
    let question = before + &start(request, of_request);
    let answer = CRITERIA.ask(question, grammar, 360, asker.labels, asker.host).await?;
    if let Some(question) = values(&answer, "ask").next().filter(|_| may_ask) {
        return Ok(Read::Question(question.into()));
    }
    let mut comparison = checked(&answer, request);
    comparison.brief.language = asker.now.language;
    match files {
        // What the request only points at is not the model's to make up.
        [] if Topic::Pointing.is_in(request) => {
            comparison.items.retain(|item| is_from(item, &format!("{request} {earlier}")));
        }
        [] => {}
        [only] => comparison.items.retain(|item| is_from(item, &format!("{request} {only}"))),
        _ => comparison.items.clear(),
    }
    Ok(Read::Clear(comparison))
}

/// The comparison that an answer gives. A bound must be in the request, and what decides must be in the table.
fn checked(answer: &str, request: &str) -> Comparison {
    let mut points = names(values(answer, "points").next().unwrap_or_default());
    points.truncate(MOST_POINTS);
    let mut points: Vec<String> = points.iter().map(|point| capitalized(point)).collect();
    let mut column = |name: &str| {
        let known = points.iter().find(|point| is_from(name, point) || is_from(point, name)).cloned();
        known.unwrap_or_else(|| {
            points.push(capitalized(name));
            capitalized(name)
        })
    };
    let mut items: Vec<String> = Vec::new();
    for item in values(answer, "item").map(words::unquoted) {
        if !items.iter().any(|known| words::fold(known) == words::fold(&item)) {
            items.push(item);
        }
    }
    // A sentence about one item gives its figures, and no bound.
    let is_of_one =
        |sentence: &&str| items.iter().filter(|item| words::fold(sentence).contains(&words::fold(item))).count() == 1;
    let asking: String = request
        .split_inclusive('\n')
        .flat_map(|line| line.split_inclusive(". "))
        .filter(|sentence| !is_of_one(sentence))
        .collect();
    let question = items.iter().fold(request.to_owned(), |question, item| question.replace(item, ""));
    let mut brief = Brief { title: start(&words::split(&question).join(" "), TITLE_WORDS), ..Brief::default() };
    for need in values(answer, "need").filter_map(|need| pattern!(r"^(.+?) *(<=|>=|<|>|=) *(.+)$").captures(need)) {
        let (_, [name, sign, bound]) = need.extract();
        let is_stated = figures::all(bound).next().is_some_and(|figure| figures::has(&asking, figure.value));
        let (relation, bound) = match sign {
            "<" if is_stated => (Relation::Below, bound),
            "<=" if is_stated => (Relation::AtMost, bound),
            ">=" if is_stated => (Relation::AtLeast, bound),
            ">" if is_stated => (Relation::Above, bound),
            "=" if words::is_yes(bound) => (Relation::Holds, ""),
            _ => continue,
        };
        brief.needs.push(Threshold { point: column(name), relation, bound: bound.into() });
    }
    brief.ranking = match values(answer, "best").next().and_then(|best| best.split_once(' ')) {
        Some((end @ ("lowest" | "highest"), name)) => {
            Some(Ranking { point: column(name), is_lowest_best: end == "lowest" })
        }
        _ => None,
    };
    Comparison { items, points, brief }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bound_is_the_users_and_what_decides_is_a_column() {
        let answer = "item: A\nitem: a\nitem: B\npoints: weight, Battery life\nneed: Battery >= 10 h\n\
                      need: Weight < 2 kg\nbest: lowest Price";
        let Comparison { items, points, brief } = checked(answer, "The cheaper of A and B that lasts ten hours");
        assert_eq!((items.join(","), points.join(",")), ("A,B".into(), "Weight,Battery life,Price".into()));
        let battery = Threshold { point: "Battery life".into(), relation: Relation::AtLeast, bound: "10 h".into() };
        assert_eq!((&*brief.title, brief.needs), ("the cheaper of and that lasts ten hours", vec![battery]));
        assert_eq!(brief.ranking, Some(Ranking { point: "Price".into(), is_lowest_best: true }));
    }
}

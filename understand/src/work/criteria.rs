//! From a request to compare to the rows and columns of its table, and the way to its pick.

use ember_language::wording::capitalized;
use ember_language::words::Topic;
use ember_language::{figures, pattern, when, words};
use ember_models::Grammar;
use ember_protocol::{Brief, Ranking, Relation, Result, Threshold};
use unicode_segmentation::UnicodeSegmentation;

use super::conditions::clauses;
use super::{Asker, Read, asking, is_from, names, values};
use crate::prompt::fixed::CRITERIA;
use crate::prompt::start;

const MOST_POINTS: usize = 6;
const MOST_SECOND_LOOKS: usize = 3;
const TITLE_WORDS: usize = 30;
/// How much the model sees: of a request, of the only file, and of the first of several.
const SHOWN_WORDS: (usize, usize, usize) = (400, 300, 50);

const ITEMS: &str = r"(item: [^\n]{1,60}\n){0,30}";
const BEST: &str = r"best: (judgement|highest [^\n]{2,40}|lowest [^\n]{2,40}\npaying for: [^\n]{2,25})\n";
const NEED: &str = r"need: [^\n<>=]{2,40} (= yes|(<=|>=|<|>) [^\n]{1,20})\n";

ember_language::sentences! {
    available_on(day) {
        en: "Available on a {day}", de: "Am {day} möglich", fr: "Disponible le {day}", es: "Disponible el {day}",
        it: "Disponibile di {day}", pt: "Disponível: {day}",
    }
}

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
    let (ask, items) = (asking(may_ask), if files.len() > 1 { "" } else { ITEMS });
    let grammar = Grammar::Regex(format!(r"{ask}{items}{BEST}({NEED}){{0,4}}points: [^\n]{{3,120}}"));
    let question = format!("{before}{}", start(request, of_request));
    let mut answer = CRITERIA.ask(question, grammar, 360, asker.labels, asker.host).await?;
    if let Some(question) = values(&answer, "ask").next().filter(|_| may_ask) {
        return Ok(Read::Question(question.into()));
    }
    // A figure that the answer has no use for may be a bound that was passed over, so its sentence is read by itself.
    let is_unused =
        |sentence: &&str| figures::all(&words::in_digits(sentence)).any(|own| !figures::has(&answer, own.value));
    let unused = request
        .unicode_sentences()
        .filter(is_unused)
        .filter(|sentence| files.len() > 1 && sentence.len() < request.len());
    for sentence in Vec::from_iter(unused.take(MOST_SECOND_LOOKS)) {
        let grammar = Grammar::Regex(format!(r"best: judgement\n({NEED}){{0,2}}points"));
        let again = CRITERIA.ask(format!("{before}{sentence}"), grammar, 60, asker.labels, asker.host).await?;
        let bounds = values(&again, "need").filter(|need| need.contains(['<', '>']));
        answer.extend(bounds.map(|need| format!("\nneed: {}", with_its_sum(need, sentence))));
    }
    // Among other conditions a small model passes over a day, so one that the offers speak of too gets its column.
    let day_in = |text: &str| {
        let mut named = when::mentions(text, asker.now).into_iter().filter_map(|(_, time)| time.weekday());
        named.next().map(|day| when::weekday_name(asker.now.language, day))
    };
    if files.len() > 1 && files.iter().any(|file| day_in(file).is_some()) && day_in(&answer).is_none() {
        let wanted = clauses(request).filter(|clause| !Topic::Absence.is_in(clause));
        let needs = wanted.filter_map(day_in).map(|day| available_on(asker.now.language, day));
        answer.extend(needs.map(|need| format!("\nneed: {need} = yes")));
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
    // A column of yes and no holds no figure: "Seats" are not "Seat belts".
    let mut column = |name: &str, needs: &[Threshold]| {
        let is_yes_or_no =
            |point: &str| needs.iter().any(|need| need.point == point && need.relation == Relation::Holds);
        let is_alike = |point: &&String| is_from(point, name) || is_from(name, point) && !is_yes_or_no(point);
        let known = points.iter().find(is_alike).cloned();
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
        let bound = bound.trim_end_matches("= yes").trim_end();
        let is_stated = figures::all(bound).next().is_some_and(|figure| is_asked(figure.value, &asking));
        let (relation, bound) = match sign {
            "<" if is_stated => (Relation::Below, bound),
            "<=" if is_stated => (Relation::AtMost, bound),
            ">=" if is_stated => (Relation::AtLeast, bound),
            ">" if is_stated => (Relation::Above, bound),
            "=" if words::is_yes(bound) => (Relation::Holds, ""),
            _ => continue,
        };
        let need = Threshold { point: column(name, &brief.needs), relation, bound: bound.into() };
        if brief.needs.iter().all(|known| (&known.point, known.relation) != (&need.point, relation)) {
            brief.needs.push(need);
        }
    }
    brief.ranking = match values(answer, "best").next().and_then(|best| best.split_once(' ')) {
        Some((end @ ("lowest" | "highest"), name)) => {
            // A year may be paid for as 12 months.
            let is_bought = |count: f64| count > 1.0 && (is_asked(count, request) || count % 12.0 == 0.0);
            let bought = values(answer, "paying for").find(|of| figures::all(of).any(|count| is_bought(count.value)));
            let point = match bought {
                Some(bought) => {
                    points.retain(|point| !is_from(point, name));
                    points.push(format!("{} ({bought})", capitalized(name)));
                    points[points.len() - 1].clone()
                }
                None => column(name, &brief.needs),
            };
            Some(Ranking { point, is_lowest_best: end == "lowest" })
        }
        _ => None,
    };
    // A writer puts each fact into the first column that it might fit, so the idle ones come last.
    let decides = |point: &String| {
        brief
            .needs
            .iter()
            .map(|need| &need.point)
            .chain(brief.ranking.as_ref().map(|best| &best.point))
            .any(|own| own == point)
    };
    points.sort_by_key(|point| !decides(point));
    Comparison { items, points, brief }
}

/// A least that the model has added up wrongly, with the sum of the two counts in one clause of its sentence.
fn with_its_sum(need: &str, sentence: &str) -> String {
    let sum = |clause: &str| match &Vec::from_iter(figures::all(&words::in_digits(clause)))[..] {
        [one, other] => Some(one.value + other.value),
        _ => None,
    };
    match (need.split_once(">="), clauses(sentence).find_map(sum)) {
        (Some((point, bound)), Some(sum)) if figures::all(bound).all(|own| !figures::has(sentence, own.value)) => {
            format!("{point}>= {sum}")
        }
        _ => need.into(),
    }
}

/// Whether a request has a figure, or two in a row that add up to it: "6 children and 2 adults".
fn is_asked(value: f64, request: &str) -> bool {
    let own: Vec<f64> = figures::all(&words::in_digits(request)).map(|figure| figure.value).collect();
    figures::has(request, value) || own.windows(2).any(|pair| pair[0] + pair[1] == value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_paid_for_is_in_the_column_that_decides_if_the_user_said_it() {
        let points = |request| checked("best: lowest Cost\npaying for: 5 nights\npoints: Cost, Walks", request).points;
        assert_eq!(points("The cheapest for five nights"), ["Cost (5 nights)", "Walks"]);
        assert_eq!(points("The cheapest"), ["Cost", "Walks"]);
    }

    #[test]
    fn code_adds_up_the_counts_of_a_bound() {
        let needs =
            ["Beds >= 9", "Beds >= 4", "Beds <= 9"].map(|need| with_its_sum(need, "In May, four adults and 3 kids"));
        assert_eq!(needs, ["Beds >= 7", "Beds >= 4", "Beds <= 9"]);
    }

    #[test]
    fn a_bound_is_the_users_and_what_decides_is_a_column() {
        let answer = "item: A\nitem: a\nitem: B\npoints: weight, Battery life\nneed: Battery >= 10 h\n\
                      need: Weight < 2 kg\nbest: lowest Price";
        let Comparison { items, points, brief } = checked(answer, "The cheaper of A and B that lasts ten hours");
        assert_eq!((items.join(","), points.join(",")), ("A,B".into(), "Battery life,Price,Weight".into()));
        let battery = Threshold { point: "Battery life".into(), relation: Relation::AtLeast, bound: "10 h".into() };
        assert_eq!((&*brief.title, brief.needs), ("the cheaper of and that lasts ten hours", vec![battery]));
        assert_eq!(brief.ranking, Some(Ranking { point: "Price".into(), is_lowest_best: true }));
    }
}

//! The pick that follows from a comparison's table. Code filters and ranks.

use ember_language::when::{self, Now};
use ember_language::wording::{self, literal};
use ember_language::{figures, words};
use ember_protocol::{Brief, Relation, Threshold};

use super::sentences;

/// One item of the table.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Row {
    pub name: String,
    /// What is said of it on each point.
    pub cells: Vec<(String, String)>,
}

impl Row {
    pub fn cell(&self, point: &str) -> &str {
        self.cells.iter().find(|(own, _)| own == point).map_or("", |(_, said)| said)
    }
}

/// What the figures say.
#[derive(Debug, PartialEq)]
pub(super) struct Sifted<'a> {
    /// The items that no need rules out.
    pub left: Vec<&'a Row>,
    /// The conclusion, if the figures give one.
    pub verdict: Option<String>,
    /// Which items are out, and why.
    pub reasons: Vec<String>,
}

pub(super) fn sift<'a>(rows: &'a [Row], brief: &Brief, now: &Now) -> Sifted<'a> {
    let language = brief.language;
    let (mut left, mut reasons) = (Vec::new(), Vec::new());
    // What no item speaks of rules none out.
    let (needs, open): (Vec<&Threshold>, Vec<_>) =
        brief.needs.iter().partition(|need| rows.iter().any(|row| meets(row.cell(&need.point), need, now).is_some()));
    for row in rows {
        let name = literal(&row.name);
        match needs
            .iter()
            .map(|need| (need, meets(row.cell(&need.point), need, now)))
            .find(|(_, met)| *met != Some(true))
        {
            None => left.push(row),
            Some((need, Some(_))) => {
                reasons.push(sentences::ruled_out(language, name, &need.point, row.cell(&need.point)))
            }
            Some((need, None)) => reasons.push(sentences::not_known(language, name, &need.point)),
        }
    }
    reasons.extend(open.iter().map(|need| sentences::none_says(language, &need.point)));
    let needs: Vec<String> = needs.into_iter().map(in_words).collect();
    let needs = wording::series(language, &needs);
    let verdict = match (&left[..], best(&left, brief, now)) {
        ([], _) => Some(sentences::none_meets(language, needs)),
        ([only], _) if !needs.is_empty() => Some(sentences::only_one(language, literal(&only.name), needs)),
        (_, Some((winners, point, is_lowest))) => {
            let names: Vec<String> = winners.iter().map(|row| literal(&row.name)).collect();
            let (names, value) =
                (wording::series(language, &names), winners[0].cell(point).split(" = ").next().unwrap_or_default());
            let because = if is_lowest {
                sentences::lowest(language, point, value)
            } else {
                sentences::highest(language, point, value)
            };
            let among = if needs.is_empty() { String::new() } else { sentences::among_those(language, needs) };
            Some(sentences::pick(language, names, because + &among))
        }
        _ => None,
    };
    Sifted { left, verdict, reasons }
}

/// The rows with the best figure on the point that decides, if all have figures that can be compared.
fn best<'a, 'b>(rows: &[&'a Row], brief: &'b Brief, now: &Now) -> Option<(Vec<&'a Row>, &'b str, bool)> {
    let ranking = brief.ranking.as_ref()?;
    let first = rows.first()?.cell(&ranking.point);
    let sign = if ranking.is_lowest_best { 1.0 } else { -1.0 };
    let value = |row: &&Row| Some(sign * compared(row.cell(&ranking.point), first, now)?.0);
    let values: Vec<f64> = rows.iter().map(value).collect::<Option<_>>()?;
    let least = values.iter().copied().min_by(f64::total_cmp)?;
    let winners = rows.iter().zip(values).filter(|(_, value)| *value == least).map(|(row, _)| *row);
    Some((winners.collect(), &ranking.point, ranking.is_lowest_best))
}

/// Whether a cell meets a need, if it says.
fn meets(cell: &str, need: &Threshold, now: &Now) -> Option<bool> {
    if need.relation == Relation::Holds {
        let first = words::split(cell).into_iter().next()?;
        return (words::is_yes(&first) || words::is_no(&first)).then(|| words::is_yes(&first));
    }
    let (own, bound) = compared(cell, &need.bound, now)?;
    Some(match need.relation {
        Relation::Below => own < bound,
        Relation::AtMost => own <= bound,
        Relation::Above => own > bound,
        Relation::AtLeast | Relation::Holds => own >= bound,
    })
}

/// The first figures of two texts on one scale. Where one has no unit, it has the other's.
fn compared(one: &str, other: &str, now: &Now) -> Option<(f64, f64)> {
    let (one, other) = (words::in_digits(one), words::in_digits(other));
    let (a, b) = (figures::all(&one).next()?, figures::all(&other).next()?);
    let is_money = |unit| figures::currency(unit).is_some();
    let are_both_money = is_money(a.unit(&one)) && is_money(b.unit(&other));
    in_unit_of(&one[a.with_unit(&one)], &other[b.with_unit(&other)], now)
        .or((!are_both_money).then_some((a.value, b.value)))
}

/// Two amounts, such as "18 months" and "2 years", on one scale, if they measure the same.
pub(super) fn in_unit_of(one: &str, other: &str, now: &Now) -> Option<(f64, f64)> {
    let (a, b) = (figures::all(one).next()?, figures::all(other).next()?);
    let (own, wanted) = (a.unit(one), b.unit(other));
    if let (Some(own), Some(wanted)) = (figures::currency(own), figures::currency(wanted)) {
        return (own == wanted).then_some((a.value, b.value));
    }
    let seconds = |unit| Some(when::length_in(&format!("1 {unit}"), now)?.delta().num_seconds() as f64);
    if let (Some(own), Some(wanted)) = (seconds(own), seconds(wanted)) {
        return Some((a.value * own / wanted, b.value));
    }
    if own.is_empty() || wanted.is_empty() {
        return None;
    }
    if words::fold(own) == words::fold(wanted) {
        return Some((a.value, b.value));
    }
    let converted = ember_tools::calculate::evaluate(&format!("{} {own} to {wanted}", a.value)).ok()?;
    Some((converted.trim_start_matches("approx. ").split(' ').next()?.parse().ok()?, b.value))
}

fn in_words(need: &Threshold) -> String {
    let sign = match need.relation {
        Relation::Below => "<",
        Relation::AtMost => "≤",
        Relation::AtLeast => "≥",
        Relation::Above => ">",
        Relation::Holds => return literal(&need.point),
    };
    literal(&format!("{} {sign} {}", need.point, need.bound))
}

#[cfg(test)]
mod tests {
    use chrono::TimeZone;
    use ember_protocol::{DateOrder, Language, Ranking};

    use super::*;

    fn check(cells: [(&str, &str); 3], expected: Option<&str>) {
        let now = Now::new(chrono_tz::UTC.timestamp_opt(0, 0).unwrap(), DateOrder::Auto, Language::English);
        let row = |((price, cover), name): ((&str, &str), &str)| Row {
            name: name.into(),
            cells: vec![("Price".into(), price.into()), ("Cover".into(), cover.into())],
        };
        let rows: Vec<Row> = cells.into_iter().zip(["A", "B", "C"]).map(row).collect();
        let brief = Brief {
            needs: vec![Threshold { point: "Cover".into(), relation: Relation::AtLeast, bound: "2 years".into() }],
            ranking: Some(Ranking { point: "Price".into(), is_lowest_best: true }),
            ..Brief::default()
        };
        let verdict = sift(&rows, &brief, &now).verdict;
        assert_eq!(verdict.is_some(), expected.is_some(), "{verdict:?}");
        assert!(
            verdict.as_ref().zip(expected).is_none_or(|(verdict, start)| verdict.starts_with(start)),
            "{verdict:?}"
        );
    }

    #[test]
    fn the_pick_follows_from_the_table() {
        check([("£900", "18 months"), ("1,200 GBP", "24 months"), ("£1,150", "a 3-year plan")], Some("I'd pick **C**"));
        check([("£900", "–"), ("£1,200", "two years"), ("£1,200", "5 years")], Some("I'd pick **B and C**"));
        check([("£900", "1 year"), ("£950", "6 months"), ("£990", "3 years")], Some("I'd pick **C**, the only one"));
        check([("£900", "1 year"), ("£950", "–"), ("£990", "1 year")], Some("None"));
        check([("£990", "–"), ("£950", "–"), ("£970", "–")], Some("I'd pick **B**"));
        check([("£900", "2 years"), ("¥950", "2 years"), ("£990", "2 years")], None);
    }
}

//! The grammar of one query. It has only the table's columns and values, and the question's numbers and dates.

use ember_tools::documents::tables::{Heading, Kind, Operator, Value};
use serde_json::json;

use super::mentions::Mention;
use super::notation::{self, COMPARISONS, NONE};
use super::terms::Terms;

/// Any query, or the answer that there is none.
pub(super) fn any(terms: &Terms) -> String {
    let conditions = if conditions(terms).is_some() { r#"(" where " TEST (" and " TEST){0,3})?"# } else { "" };
    lark(terms, &format!("{} | FIGURE {conditions} REST", json!(NONE)))
}

/// The queries that take a mention into account, if any can.
pub(super) fn with(terms: &Terms, mention: &Mention) -> Option<String> {
    let tests = terms.columns.iter().filter_map(|column| {
        let all = [terms.bounds(column), terms.texts(column)].concat();
        let meeting = all.iter().filter(|value| mention.is_met_by(&column.name, value));
        let (first, others) = (choice(meeting.map(notation::value))?, choice(all.iter().map(notation::value))?);
        let signs = signs(column.kind != Kind::Text);
        Some(format!(r#"{} {signs} {first} (" or " {others}){{0,3}}"#, json!(column.name)))
    });
    let test = Some(tests.collect::<Vec<_>>().join(" | ")).filter(|tests| !tests.is_empty())?;
    Some(lark(terms, &format!(r#"FIGURE " where " ({test}) (" and " TEST){{0,3}} REST"#)))
}

/// It is one terminal, since a lexer would have to choose between " by" and " bottom" too early.
fn lark(terms: &Terms, query: &str) -> String {
    let by = choice(terms.groupings().map(|by| notation::grouping(&by).to_owned()));
    let by = by.map(|by| format!(r#"(" by " {by})?"#)).unwrap_or_default();
    let test = conditions(terms).map(|tests| format!("TEST: {tests}\n")).unwrap_or_default();
    let word = choice(terms.words.iter().cloned()).unwrap_or_else(|| r#""?""#.into());
    format!(
        r#"start: QUERY
QUERY: {query}
FIGURE: {figures}
REST: {by} ((" top " | " bottom ") /[1-9][0-9]?/)?
{test}QUOTE: "\"" WORD (" " WORD){{0,3}} "\""
WORD: {word}
"#,
        figures = figures(terms),
    )
}

fn figures(terms: &Terms) -> String {
    let names = |kind: Kind| choice(terms.of_kind(kind).map(|column| column.name.clone()));
    let any = choice(terms.columns.iter().map(|column| column.name.clone())).unwrap_or_default();
    let mut figures =
        vec![format!(r#"("count" | "first" | "last" | "list") "(" {any}? ")""#), r#""share()""#.to_owned()];
    if let Some(number) = names(Kind::Number) {
        let operators = Operator::ALL.map(|operator| format!("({} {number}){{1,11}}", json!(operator.sign())));
        let verbs = r#"("sum" | "average" | "median" | "max" | "min" | "share")"#;
        figures.push(format!(r#"{verbs} "(" {number} ({})? ")""#, operators.join(" | ")));
    }
    figures.extend(names(Kind::Date).map(|date| format!(r#"("max" | "min") "(" {date} ")""#)));
    figures.join(" | ")
}

fn conditions(terms: &Terms) -> Option<String> {
    let tests: Vec<String> = terms.columns.iter().flat_map(|column| tests(terms, column)).collect();
    (!tests.is_empty()).then(|| tests.join("\n  | "))
}

fn tests(terms: &Terms, column: &Heading) -> Vec<String> {
    let (name, values) = (json!(column.name), |values: Vec<Value>| choice(values.iter().map(notation::value)));
    let test = |is_ordered, value: String| format!(r#"{name} {} {value} (" or " {value}){{0,5}}"#, signs(is_ordered));
    let texts = values(terms.texts(column)).map(|texts| test(false, format!("({texts} | QUOTE)")));
    texts.into_iter().chain(values(terms.bounds(column)).map(|bounds| test(true, bounds))).collect()
}

fn signs(is_ordered: bool) -> String {
    let signs = if is_ordered { &COMPARISONS[..] } else { &COMPARISONS[..2] };
    choice(signs.iter().map(|(sign, _)| (*sign).to_owned())).unwrap_or_default()
}

/// One of some texts, if there are any.
fn choice(texts: impl Iterator<Item = String>) -> Option<String> {
    let texts: Vec<String> = texts.map(|text| json!(text).to_string()).collect();
    (!texts.is_empty()).then(|| format!("({})", texts.join(" | ")))
}

//! A query as a model writes it: `sum(Amount) where Region = "North" and Date >= March by month top 3`.

use chrono::{Month, Weekday};
use ember_language::Language;
use ember_language::when::weekday_name;
use ember_tools::documents::tables::{
    Comparison, Condition, Figure, Grouping, Heading, Kind, Measure, Operator, Period, Query, Rank, Span, Value,
};
use serde_json::json;

use super::terms::Terms;

/// The answer to a question that no query answers.
pub(super) const NONE: &str = "none()";

pub(super) const FIGURES: [(&str, Figure); 10] = [
    ("sum", Figure::Sum),
    ("average", Figure::Average),
    ("median", Figure::Median),
    ("max", Figure::Highest),
    ("min", Figure::Lowest),
    ("count", Figure::Count),
    ("share", Figure::Share),
    ("first", Figure::First),
    ("last", Figure::Last),
    ("list", Figure::List),
];

pub(super) const COMPARISONS: [(&str, Comparison); 6] = [
    (" = ", Comparison::Is),
    (" != ", Comparison::IsNot),
    (" > ", Comparison::Over),
    (" >= ", Comparison::AtLeast),
    (" < ", Comparison::Under),
    (" <= ", Comparison::AtMost),
];

fn name<T: PartialEq>(names: &[(&'static str, T)], meant: T) -> &'static str {
    names.iter().find(|(_, named)| *named == meant).map_or("", |(name, _)| name)
}

pub(super) fn written(query: &Query) -> String {
    let mut text = format!("{}({})", name(&FIGURES, query.figure), query.of.columns.join(query.of.operator.sign()));
    for (at, Condition { column, comparison, values }) in query.conditions.iter().enumerate() {
        let (joint, values) = (if at == 0 { "where" } else { "and" }, Vec::from_iter(values.iter().map(value)));
        text += &format!(" {joint} {column}{}{}", name(&COMPARISONS, *comparison), values.join(" or "));
    }
    if let Some(by) = &query.by {
        text += &format!(" by {}", grouping(by));
    }
    match query.rank {
        Some(Rank::Top(count)) => format!("{text} top {count}"),
        Some(Rank::Bottom(count)) => format!("{text} bottom {count}"),
        None => text,
    }
}

pub(super) fn value(value: &Value) -> String {
    match value {
        Value::Text(text) => json!(text).to_string(),
        Value::Number(text) | Value::Column(text) => text.clone(),
        Value::Period(named) => period(*named),
    }
}

pub(super) fn grouping(by: &Grouping) -> &str {
    match by {
        Grouping::Column(column) => column,
        Grouping::Span(unit) => span(*unit),
        Grouping::Weekday => "weekday",
    }
}

fn span(span: Span) -> &'static str {
    ["day", "week", "month", "quarter", "year"][span as usize]
}

fn period(period: Period) -> String {
    let month_name = |month: u32| Month::try_from(month as u8).map_or("", |month| month.name());
    let year = period.year().map(|year| format!(" {year}")).unwrap_or_default();
    match period {
        Period::Year(year) => year.to_string(),
        Period::Quarter { quarter, .. } => format!("Q{quarter}{year}"),
        Period::Month { month, .. } => format!("{}{year}", month_name(month)),
        Period::Day { day, month, .. } => format!("{day} {}{year}", month_name(month)),
        Period::Current(Span::Day) => "today".into(),
        Period::Previous(Span::Day) => "yesterday".into(),
        Period::Current(unit) => format!("this {}", span(unit)),
        Period::Previous(unit) => format!("last {}", span(unit)),
        Period::Past { count, span: unit } => format!("last {count} {}s", span(unit)),
        Period::Weekday(day) => weekday(day).into(),
        Period::Weekend => "weekend".into(),
    }
}

fn weekday(day: Weekday) -> &'static str {
    weekday_name(Language::English, day)
}

/// The query in a text, if it is made of the terms. A server keeps to no grammar, so this is the check.
pub(super) fn parse(text: &str, terms: &Terms) -> Option<Query> {
    let mut reader = Reader { rest: text.trim_matches(|c: char| c.is_whitespace() || c == '`'), terms };
    let figure = reader.one_of(FIGURES.map(|(name, figure)| (format!("{name}("), figure)))?;
    let mut query = Query { figure, of: reader.measure()?, ..Query::default() };
    while reader.eat(if query.conditions.is_empty() { " where " } else { " and " }) {
        query.conditions.push(reader.condition()?);
    }
    if reader.eat(" by ") {
        query.by = Some(reader.one_of(terms.groupings().map(|by| (grouping(&by).to_owned(), by)))?);
    }
    if let Some(rank) = reader.one_of([(" top ", Rank::Top as fn(usize) -> Rank), (" bottom ", Rank::Bottom)]) {
        query.rank = Some(rank(std::mem::take(&mut reader.rest).parse().ok()?));
    }
    reader.rest.is_empty().then_some(query)
}

struct Reader<'a> {
    rest: &'a str,
    terms: &'a Terms,
}

impl<'a> Reader<'a> {
    fn eat(&mut self, text: &str) -> bool {
        self.one_of([(text, ())]).is_some()
    }

    /// Takes the longest of some spellings, and gives what it stands for.
    fn one_of<T>(&mut self, choices: impl IntoIterator<Item = (impl AsRef<str>, T)>) -> Option<T> {
        let fitting = choices.into_iter().filter(|(text, _)| self.rest.starts_with(text.as_ref()));
        let (text, meaning) = fitting.max_by_key(|(text, _)| text.as_ref().len())?;
        self.rest = &self.rest[text.as_ref().len()..];
        Some(meaning)
    }

    fn column(&mut self) -> Option<&'a Heading> {
        self.one_of(self.terms.columns.iter().map(|column| (&column.name, column)))
    }

    fn measure(&mut self) -> Option<Measure> {
        let mut measure =
            Measure { columns: Vec::from_iter(self.column().map(|column| column.name.clone())), ..Measure::default() };
        while let Some(operator) = self.one_of(Operator::ALL.map(|operator| (operator.sign(), operator))) {
            if measure.columns.len() != 1 && operator != measure.operator {
                return None;
            }
            measure.operator = operator;
            measure.columns.push(self.column()?.name.clone());
        }
        self.eat(")").then_some(measure)
    }

    fn condition(&mut self) -> Option<Condition> {
        let (column, comparison) = (self.column()?, self.one_of(COMPARISONS)?);
        let mut values = vec![self.value(column)?];
        while self.eat(" or ") {
            // The column may be named again: `Region = "North" or Region = "South"`.
            self.eat(&format!("{}{}", column.name, name(&COMPARISONS, comparison)));
            values.push(self.value(column)?);
        }
        let is_equality = matches!(comparison, Comparison::Is | Comparison::IsNot);
        let are_alike =
            values.iter().all(|value| matches!(value, Value::Text(_)) == matches!(values[0], Value::Text(_)));
        let is_sound = are_alike && (is_equality || !matches!(values[0], Value::Text(_)));
        is_sound.then(|| Condition { column: column.name.clone(), comparison, values })
    }

    /// Any text will do for a column of text, since one that the table lacks gives no figure.
    fn value(&mut self, column: &Heading) -> Option<Value> {
        if column.kind != Kind::Text || !self.rest.starts_with('"') {
            return self.one_of(self.terms.bounds(column).into_iter().map(|bound| (value(&bound), bound)));
        }
        let mut texts = serde_json::Deserializer::from_str(self.rest).into_iter();
        let text = texts.next()?.ok()?;
        self.rest = &self.rest[texts.byte_offset()..];
        Some(Value::Text(text))
    }
}

//! The questions to the model by which a query comes about: one for all of it, and narrow ones where it is in doubt.

use ember_language::words::{self, Topic};
use ember_models::Grammar;
use ember_protocol::{Labels, Result};
use ember_tools::documents::tables::{Condition, Figure, Grouping, Query, Rank, Value};

use super::terms::Terms;
use super::{backing, grammar, notation};
use crate::prompt::fixed::{MEASURE, WHOLE};
use crate::{Host, prompt};

/// The model's query. One that leaves out a month, a number or a value of the question is asked for again with that.
pub(super) async fn ask(
    question: &str,
    terms: &Terms,
    before: Option<&Query>,
    labels: &Labels,
    host: &dyn Host,
) -> Result<Option<Query>> {
    let recalled = before.map(|query| format!("Before: {}\n", notation::written(query))).unwrap_or_default();
    let asked = format!("Columns: {}\n{recalled}Q: {question}", terms.shown);
    let written = prompt::query(asked.clone(), grammar::any(terms), labels, host).await?;
    let Some(mut query) = notation::parse(&written, terms) else {
        return Ok(terms.rows_named().filter(|_| written.trim() == notation::NONE && words::is_question(question)));
    };
    terms.drop_unnamed_parties(&mut query);
    // In "from March to May" the other month is a bound.
    let compares = Topic::Ranking.is_in(question) || Topic::Grouping.is_in(question);
    if compares {
        terms.add_other_months(&mut query);
    }
    let unused = terms.unused(&query);
    if let Some(grammar) = unused.iter().find_map(|(mention, _)| grammar::with(terms, mention)) {
        let again = notation::parse(&prompt::query(asked, grammar, labels, host).await?, terms);
        query = again.filter(|again| terms.unused(again).len() < unused.len()).unwrap_or(query);
    }
    terms.drop_unnamed_parties(&mut query);
    confirm_inferred(&mut query, &format!("{recalled}Q: {question}"), terms, labels, host).await?;
    terms.drop_unbacked(&mut query, question, before);
    backing::keep_denials(&mut query, question);
    if before.is_none() {
        backing::keep_to_the_month(&mut query, question);
        measure_again(&mut query, question, terms, labels, host).await?;
    }
    if compares {
        backing::set_months_apart(&mut query);
    }
    total_or_single(&mut query, question, host).await?;
    query.unused = terms.unused(&query).into_iter().map(|(_, words)| words.clone()).collect();
    query.unused.dedup();
    terms.widen(&mut query);
    Ok(Some(query))
}

/// Asks for the column by itself where it is in doubt. Within a whole query a model goes by a name's first letters.
async fn measure_again(
    query: &mut Query,
    question: &str,
    terms: &Terms,
    labels: &Labels,
    host: &dyn Host,
) -> Result<()> {
    let rivals = terms.rivals(query);
    if !rivals.is_empty() {
        let grammar = Grammar::Regex(Vec::from_iter(rivals.iter().map(|name| regex::escape(name))).join("|"));
        let answer =
            MEASURE.ask(format!("{question}\nColumns: {}", rivals.join(", ")), grammar, 20, labels, host).await?;
        if rivals.contains(&answer.trim()) {
            query.of.columns = vec![answer.trim().into()];
        }
    }
    Ok(())
}

/// A filter that is the question's sense comes again when the table is shown another way. One that is made up doesn't.
async fn confirm_inferred(
    query: &mut Query,
    question: &str,
    terms: &Terms,
    labels: &Labels,
    host: &dyn Host,
) -> Result<()> {
    let on_texts = query.conditions.iter().filter(|test| matches!(test.values[..], [Value::Text(_), ..])).count();
    if on_texts > 1 && query.conditions.iter().any(|test| terms.is_inferred(test)) {
        let asked = format!("Columns: {}\n{question}", terms.reversed);
        if let Some(again) = notation::parse(&prompt::query(asked, grammar::any(terms), labels, host).await?, terms) {
            let is_same = |one: &Condition, other: &Condition| {
                one.column == other.column
                    && (one.comparison != other.comparison
                        || one.values.iter().any(|value| other.values.contains(value)))
            };
            query
                .conditions
                .retain(|test| !terms.is_inferred(test) || again.conditions.iter().any(|other| is_same(test, other)));
        }
    }
    Ok(())
}

/// A model writes "the most" as a maximum, also where it is a total that is the most.
async fn total_or_single(query: &mut Query, question: &str, host: &dyn Host) -> Result<()> {
    if let (Figure::Highest | Figure::Lowest, Some(Grouping::Column(_))) = (query.figure, &query.by)
        && WHOLE.pick(question.into(), &["total", "single"], &Labels::default(), host).await? == Some("total")
    {
        let end = if query.figure == Figure::Highest { Rank::Top } else { Rank::Bottom };
        (query.figure, query.rank) = (Figure::Sum, query.rank.or(Some(end(1))));
    }
    Ok(())
}

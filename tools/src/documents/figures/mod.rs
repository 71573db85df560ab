//! Sums, counts, averages and extremes over a table. Code works them out, and says exactly which rows went in.

mod column;
mod question;

use std::collections::{BTreeSet, HashMap};

use ember_protocol::{DateOrder, Source};

use super::Document;
use super::table::{MAX_CELLS, Table};
use crate::local::count;
use crate::rank::words;
use column::{Column, Numbers};
pub(super) use question::asks_for_figure;
use question::{Operation, Question};

/// How many groups or tied rows are listed.
const MAX_LISTED: usize = 30;

/// The figure that a question asks of a document's tables, if it asks for one.
pub(super) fn answer(text: &str, document: &Document, order: DateOrder) -> Option<(String, Vec<Source>)> {
    if !asks_for_figure(text) {
        return None;
    }
    let is_sheet =
        document.sections.iter().any(|section| section.place.as_ref().is_some_and(|place| place.contains("row")));
    let mut readings: Vec<Reading> =
        document.tables.iter().filter_map(|table| Reading::new(text, document, table, order)).collect();
    // Among prose, "how much" is seldom about a table unless it names a column.
    readings.retain(|reading| is_sheet || !reading.question.named.is_empty() && reading.question.unmatched.is_empty());
    let best = readings.iter().map(|reading| reading.fit).max()?;
    let answers =
        readings.iter().filter(|reading| reading.fit == best).take(12).filter_map(|reading| reading.answer(document));
    let (texts, sources): (Vec<String>, Vec<Source>) = answers.unzip();
    (!texts.is_empty()).then(|| (texts.join("\n\n"), sources))
}

/// A question as one table understands it.
struct Reading<'a> {
    table: &'a Table,
    columns: Vec<Column>,
    question: Question,
    /// How many of the question's parts it matched.
    fit: usize,
}

impl<'a> Reading<'a> {
    fn new(text: &str, document: &Document, table: &'a Table, order: DateOrder) -> Option<Self> {
        if !(1..=MAX_CELLS).contains(&(table.rows.len() * table.header.len())) {
            return None;
        }
        let columns = column::columns(table, order);
        let mut question = Question::read(text, &document.name, table, &columns);
        let sheet = words(table.place.as_deref().unwrap_or_default()).into_iter().skip(1).collect::<Vec<_>>();
        let names_sheet = !sheet.is_empty() && words(text).windows(sheet.len()).any(|words| words == sheet);
        question.unmatched.retain(|word| !sheet.contains(word));
        let fit = question.named.len() + question.filters.len() + 2 * usize::from(names_sheet);
        Some(Self { table, columns, question, fit })
    }

    fn answer(&self, document: &Document) -> Option<(String, Source)> {
        let place = self.table.place_of(self.table.rows.first()?, self.table.rows.last()?);
        let origin = match &self.table.place {
            Some(place) => format!("{}, {place}", document.name),
            None => document.name.clone(),
        };
        let text =
            self.work_out(&origin).unwrap_or_else(|why| Some(format!("I can't work that out from {origin}. {why}")))?;
        let excerpt = self.table.rows.iter().take(5).map(|row| self.table.line(row)).collect::<Vec<_>>().join("\n");
        Some((
            text,
            Source { title: document.name.clone(), location: document.location.clone(), place: Some(place), excerpt },
        ))
    }

    fn work_out(&self, origin: &str) -> Result<Option<String>, String> {
        let Self { table, question, .. } = self;
        if let Some(row) = table.overlong_row {
            return Err(format!(
                "Row {row} has more cells than the header. Put quotes around values that hold the separator."
            ));
        }
        let filters = question
            .filters
            .iter()
            .map(|filter| filter.as_ref().map_err(String::clone))
            .collect::<Result<Vec<_>, _>>()?;
        let rows: Vec<usize> =
            (0..table.rows.len()).filter(|&row| filters.iter().all(|filter| filter.keeps[row])).collect();
        let conditions = filters.iter().map(|filter| filter.description.as_str()).collect::<Vec<_>>().join(" and ");
        if rows.is_empty() {
            return Ok(Some(format!("There are no rows in {origin} where {conditions}.")));
        }
        let mut lines = self.figures(&rows)?;
        if lines.is_empty() {
            return Ok(None);
        }
        if !question.unmatched.is_empty() {
            lines.insert(
                0,
                format!("Nothing in the table matches “{}”, so this leaves that out.", question.unmatched.join(" ")),
            );
        }
        lines.push(match conditions.as_str() {
            "" => format!("Worked out from all {} of {origin}.", count(rows.len(), "row")),
            _ => format!("Worked out from the {} of {origin} where {conditions}.", count(rows.len(), "row")),
        });
        Ok(Some(lines.join("\n\n")))
    }

    fn figures(&self, rows: &[usize]) -> Result<Vec<String>, String> {
        let Self { table, columns, question, .. } = self;
        let groups = match &question.group {
            Some((name, keys)) => Some((name.as_str(), grouped(rows, keys.as_ref().map_err(String::clone)?))),
            None => None,
        };
        let asks = |operation| question.operations.contains(&operation);
        let mut measures = measures(table, columns, &question.named);
        let compares =
            |name: &str| question.filters.iter().flatten().any(|filter| filter.description.starts_with(name));
        if asks(Operation::Count) || measures.iter().any(|(column, _)| !compares(&table.header[*column])) {
            measures.retain(|(column, _)| !compares(&table.header[*column]));
        }
        let mut lines = Vec::new();
        let is_named = measures.iter().any(|(column, _)| question.named.contains(column));
        if (asks(Operation::Count) && !is_named) || (measures.is_empty() && groups.is_some()) {
            lines.push(match &groups {
                Some((name, groups)) => self.by_group(
                    "count of rows",
                    name,
                    groups,
                    |rows| Some(rows.len() as f64),
                    |count| count.to_string(),
                ),
                None => self.count(rows),
            });
            // "How many apples" may mean the rows or their quantities, so it gets both.
            measures.retain(|(column, _)| {
                matches!(table.header[*column].to_lowercase().as_str(), "qty" | "quantity" | "units")
            });
        }
        for (column, numbers) in measures.into_iter().take(6) {
            let (name, numbers) = (&table.header[column], numbers.as_ref().map_err(String::clone)?);
            match &groups {
                Some((by, groups)) if groups.len() < rows.len() || !self.asks_extreme() => {
                    let operation =
                        [Operation::Mean, Operation::Median].into_iter().find(|&o| asks(o)).unwrap_or(Operation::Sum);
                    let figure = |rows: &[usize]| reduce(operation, numbers, rows);
                    let what = format!("{} of {name}", noun(operation));
                    lines.push(self.by_group(&what, by, groups, figure, |value| write(operation, numbers, value)));
                }
                _ => lines.extend(self.plain(name, numbers, rows)),
            }
            let is_unread = |&&row: &&usize| numbers.values[row].is_none();
            let unread: Vec<_> = rows.iter().filter(is_unread).map(|&row| &table.rows[row]).collect();
            if let Some(first) = unread.first() {
                let (cells, cell) = (count(unread.len(), "cell"), first.cell(column));
                lines.push(format!(
                    "I left out {cells} of {name} with no number, such as “{cell}” in row {}.",
                    first.number
                ));
            }
        }
        Ok(lines)
    }

    fn asks_extreme(&self) -> bool {
        matches!(self.question.operations.first(), Some(Operation::Highest | Operation::Lowest))
    }

    fn count(&self, rows: &[usize]) -> String {
        let mut text = format!("The count of rows is **{}**.", rows.len());
        for &column in self.question.named.iter().filter(|&&column| matches!(self.columns[column], Column::Text)) {
            let cells = rows.iter().map(|&row| self.table.rows[row].cell(column).to_lowercase());
            let distinct = cells.filter(|cell| !column::is_blank(cell)).collect::<BTreeSet<_>>().len();
            if distinct > 1 && distinct < rows.len() {
                text += &format!(" {} has **{distinct}** different values.", self.table.header[column]);
            }
        }
        text
    }

    fn plain(&self, name: &str, numbers: &Numbers, rows: &[usize]) -> Vec<String> {
        let mut operations = self.question.operations.clone();
        // In "how much is the average", the sum isn't wanted.
        if operations.len() > 1 && !self.question.wants_total {
            operations.retain(|&operation| !matches!(operation, Operation::Sum | Operation::Count));
            operations.extend(operations.is_empty().then_some(Operation::Sum));
        }
        let line = |&operation: &Operation| {
            let Some(value) = reduce(operation, numbers, rows) else { return format!("{name} has no numbers there.") };
            let figure = format!("The {} of {name} is **{}**", noun(operation), write(operation, numbers, value));
            if !matches!(operation, Operation::Highest | Operation::Lowest) {
                return figure + ".";
            }
            let holders =
                rows.iter().filter(|&&row| numbers.values[row] == Some(value)).map(|&row| &self.table.rows[row]);
            let holders = holders.map(|row| format!("row {} ({})", row.number, self.table.line(row)));
            format!("{figure}, in {}.", listed(holders.collect(), "; "))
        };
        operations.iter().map(line).collect()
    }

    fn by_group(
        &self,
        what: &str,
        by: &str,
        groups: &[(String, Vec<usize>)],
        figure: impl Fn(&[usize]) -> Option<f64>,
        write: impl Fn(f64) -> String,
    ) -> String {
        let mut figures: Vec<(&str, f64)> =
            groups.iter().filter_map(|(key, rows)| Some((key.as_str(), figure(rows)?))).collect();
        if self.asks_extreme() {
            let operation = self.question.operations[0];
            figures.sort_by(
                |a, b| if operation == Operation::Highest { b.1.total_cmp(&a.1) } else { a.1.total_cmp(&b.1) },
            );
            let extreme = figures.first().map(|&(_, value)| write(value)).unwrap_or_default();
            let keys =
                figures.iter().filter(|&&(_, value)| write(value) == extreme).map(|(key, _)| format!("**{key}**"));
            let end = if operation == Operation::Highest { "highest" } else { "lowest" };
            return format!("By {by}, the {end} {what} is **{extreme}**, for {}.", listed(keys.collect(), " and "));
        }
        let lines = figures.into_iter().map(|(key, value)| format!("- {key}: **{}**", write(value)));
        format!("The {what} by {by}:\n\n{}", listed(lines.collect(), "\n"))
    }
}

/// The numeric columns that the question names, or else all that measure something.
fn measures<'a>(table: &Table, columns: &'a [Column], named: &[usize]) -> Vec<(usize, &'a Result<Numbers, String>)> {
    let measure = |column: usize| match &columns[column] {
        Column::Numbers(numbers) if !is_identifier(&table.header[column]) => Some((column, numbers)),
        _ => None,
    };
    let named: Vec<_> = named.iter().copied().filter_map(measure).collect();
    if named.is_empty() { (0..columns.len()).filter_map(measure).collect() } else { named }
}

/// Whether a column's numbers name things, so that adding them means nothing.
fn is_identifier(name: &str) -> bool {
    let names = ["id", "no", "nr", "number", "code", "zip", "postcode", "phone", "year", "sku"];
    words(name).last().is_none_or(|word| names.contains(&word.as_str())) && !words(name).contains(&"per".to_owned())
}

fn grouped(rows: &[usize], keys: &[String]) -> Vec<(String, Vec<usize>)> {
    let (mut groups, mut positions) = (Vec::new(), HashMap::new());
    for &row in rows {
        let at = *positions.entry(keys[row].to_lowercase()).or_insert_with(|| {
            groups.push((if keys[row].is_empty() { "(blank)".into() } else { keys[row].clone() }, Vec::new()));
            groups.len() - 1
        });
        groups[at].1.push(row);
    }
    groups
}

fn reduce(operation: Operation, numbers: &Numbers, rows: &[usize]) -> Option<f64> {
    let mut values: Vec<f64> = rows.iter().filter_map(|&row| numbers.values[row]).collect();
    values.sort_by(f64::total_cmp);
    let (lowest, highest, count) = (*values.first()?, *values.last()?, values.len());
    Some(match operation {
        Operation::Sum | Operation::Count => values.iter().sum(),
        Operation::Mean => values.iter().sum::<f64>() / count as f64,
        Operation::Median => values[(count - 1) / 2].midpoint(values[count / 2]),
        Operation::Highest => highest,
        Operation::Lowest => lowest,
    })
}

fn write(operation: Operation, numbers: &Numbers, value: f64) -> String {
    let divides = matches!(operation, Operation::Mean | Operation::Median) && value.fract() != 0.0;
    // One decimal is usually an amount whose last zero was dropped.
    numbers.write(value, if divides || numbers.decimals == 1 { numbers.decimals.max(2) } else { numbers.decimals })
}

fn noun(operation: Operation) -> &'static str {
    match operation {
        Operation::Sum | Operation::Count => "total",
        Operation::Mean => "average",
        Operation::Median => "median",
        Operation::Highest => "highest value",
        Operation::Lowest => "lowest value",
    }
}

fn listed(mut items: Vec<String>, separator: &str) -> String {
    let more = items.split_off(items.len().min(MAX_LISTED)).len();
    items.extend((more > 0).then(|| format!("({more} more)")));
    items.join(separator)
}

//! What a model is told of a table: its columns, and a few of the values in them.

use std::collections::HashSet;

use ember_language::words::{alike, stems};

use super::figure::Flow;
use super::shape::{Column, Kind, Ledger, Role, Table};
use super::vocabulary::{DESCRIPTION, Plain, TOTAL, currency};

/// How many of a column's different values are compared with the question.
const MAX_VALUES: usize = 2_000;

/// A table as it bears on a question.
#[derive(Debug, Clone, PartialEq)]
pub struct Outline {
    /// Its position among the file's tables.
    pub table: usize,
    /// The name of its sheet or section, if the question says it.
    pub named_place: Option<String>,
    pub columns: Vec<Heading>,
}

/// A column, as it bears on a question.
#[derive(Debug, Clone, PartialEq)]
pub struct Heading {
    pub name: String,
    pub kind: Kind,
    /// The question has a word of its name.
    pub is_named: bool,
    /// It holds free text, in which a filter looks for words.
    pub is_description: bool,
    /// Each row has a value of its own there, such as an invoice's number.
    pub is_key: bool,
    /// The values of a column of text that the question says in full.
    pub named: Vec<String>,
    /// Those that share a word with the question. Rows such as an invoice's tax are among them.
    pub related: Vec<String>,
    /// The rest, as the table has them in order.
    pub others: Vec<String>,
}

impl Outline {
    pub(super) fn of(table: &Table, position: usize, question: &str) -> Self {
        let asked = stems(question);
        let is_asked = |stem: &String| asked.iter().any(|word| alike(word, stem));
        let names_currency = Plain::of(question).words().any(|word| currency(word).is_some());
        let mut columns = Vec::new();
        for (at, column) in table.columns.iter().enumerate() {
            let is_named = stems(&column.words.words().collect::<Vec<_>>().join(" ")).iter().any(is_asked);
            match table.ledger.map(Ledger::amounts) {
                Some([first, _]) if first == at => {
                    columns
                        .extend(Flow::ALL.map(|flow| Heading { is_named, ..Heading::new(flow.name(), Kind::Number) }));
                }
                Some([_, second]) if second == at => {}
                // Each currency gets its own figure unasked, and a model that sees them picks one.
                _ if table.holds_currencies(column) && !is_named && !names_currency => {}
                _ if column.kind == Kind::Text => {
                    columns.push(Heading { is_named, ..Heading::of_text(table, column, &is_asked) })
                }
                _ => columns.push(Heading { is_named, ..Heading::new(&column.name, column.kind) }),
            }
        }
        let asides = table.asides.iter().filter(|(_, role)| matches!(role, Role::Extra | Role::Balance));
        let labels = asides.take(MAX_VALUES).map(|&(row, _)| table.label(row));
        if let Some(first) = columns.iter_mut().find(|column| column.kind == Kind::Text) {
            first.related.extend(labels.filter(|label| stems(label).first().is_some_and(is_asked)));
        }
        // A place is "sheet Sales" or "section “Pets”".
        let name = table.origin.place.as_deref().and_then(|place| place.split_once(' ')).map(|(_, name)| name);
        let named_place = name.filter(|name| Plain::of(question).contains(&Plain::of(name))).map(str::to_owned);
        Self { table: position, named_place, columns }
    }

    /// How much of it the question names.
    pub fn fit(&self) -> usize {
        let points = |column: &Heading| usize::from(column.is_named) + usize::from(!column.named.is_empty());
        self.columns.iter().map(points).sum::<usize>() + 2 * usize::from(self.named_place.is_some())
    }
}

impl Heading {
    /// A column of which only the name and the kind are known.
    pub fn new(name: &str, kind: Kind) -> Self {
        let (named, related, others) = Default::default();
        Self { name: name.into(), kind, is_named: false, is_description: false, is_key: false, named, related, others }
    }

    fn of_text(table: &Table, column: &Column, is_asked: &dyn Fn(&String) -> bool) -> Self {
        let mut heading =
            Self { is_description: DESCRIPTION.is_in(&column.words), ..Self::new(&column.name, Kind::Text) };
        let mut seen = HashSet::new();
        let cells =
            table.rows().map(|row| table.cell(row, column)).filter(|cell| !cell.is_empty() && seen.insert(*cell));
        for cell in cells.take(MAX_VALUES) {
            let words = stems(&cell[..cell.floor_char_boundary(200)]);
            let list = match words.iter().filter(|word| is_asked(word)).count() {
                0 => &mut heading.others,
                // A question for a total is not about the petrol station.
                _ if TOTAL.is_in(&Plain::of(cell))
                    && words.iter().all(|word| is_asked(word) == TOTAL.is(&Plain::of(word))) =>
                {
                    &mut heading.others
                }
                shared if shared == words.len() => &mut heading.named,
                _ => &mut heading.related,
            };
            list.push(cell.to_owned());
        }
        heading.is_key = heading.values().count() == table.rows().take(MAX_VALUES + 1).count();
        heading
    }

    /// Whether it stands for a statement's money in, its money out or both.
    pub fn is_a_flow(&self) -> bool {
        Flow::ALL.iter().any(|flow| flow.name() == self.name)
    }

    /// Its values, those that bear on the question first.
    pub fn values(&self) -> impl Iterator<Item = &str> {
        self.named.iter().chain(&self.related).chain(&self.others).map(String::as_str)
    }
}

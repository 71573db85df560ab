//! The number that each row has for a query, with its currency or unit.

use ember_protocol::Language;

use super::{Figured, says};
use crate::documents::tables::decimal::Decimal;
use crate::documents::tables::numeral::{DURATION, Mark, Numeral, Side};
use crate::documents::tables::query::{Measure, Operator};
use crate::documents::tables::shape::{Column, Kind, Ledger, Table};
use crate::documents::tables::vocabulary::{AMOUNT, IN, Plain, QUANTITY, currency, is_blank};

/// The columns that stand for an account's amounts, however its table shows their direction.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::documents::tables) enum Flow {
    Spent,
    Received,
    Net,
}

impl Flow {
    pub const ALL: [Self; 3] = [Self::Spent, Self::Received, Self::Net];

    pub fn name(self) -> &'static str {
        match self {
            Self::Spent => "spent",
            Self::Received => "received",
            Self::Net => "net",
        }
    }

    pub(super) fn named(name: &str, table: &Table) -> Option<Self> {
        Self::ALL.into_iter().find(|flow| table.ledger.is_some() && flow.name() == name)
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Amount<'a> {
    pub value: Decimal,
    pub unit: &'a str,
}

/// Why a row has no amount.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Lack {
    Blank,
    NoNumber,
    /// It is money in where money out is wanted, or the reverse.
    OtherWay,
}

pub(super) struct Amounts<'a> {
    /// What the reply calls them.
    pub name: String,
    pub flow: Option<Flow>,
    places: u32,
    language: Language,
    source: Source<'a>,
}

enum Source<'a> {
    Column(Numbers<'a>),
    Combined(Operator, Vec<Amounts<'a>>),
    Split { out: Numbers<'a>, into: Numbers<'a> },
    Signed(Numbers<'a>, Side),
    Labelled(Numbers<'a>, &'a Column),
}

impl<'a> Amounts<'a> {
    pub fn of(table: &'a Table, measure: &Measure, language: Language) -> Figured<Self> {
        let parts = measure.columns.iter().map(|name| Self::named(table, name, language));
        let mut parts = parts.collect::<Figured<Vec<_>>>()?;
        if parts.len() == 1 {
            return Ok(parts.remove(0));
        }
        let sign = if measure.operator == Operator::Times { " × " } else { measure.operator.sign() };
        let name = parts.iter().map(|part| part.name.as_str()).collect::<Vec<_>>().join(sign);
        let places = parts.iter().map(|part| part.places).max().unwrap_or(0);
        Ok(Self { name, flow: None, places, language, source: Source::Combined(measure.operator, parts) })
    }

    pub fn named(table: &'a Table, name: &str, language: Language) -> Figured<Self> {
        let numbers = |at: usize| Numbers::of(table, &table.columns[at], language);
        let flow = Flow::named(name, table);
        let source = match table.ledger.filter(|_| flow.is_some()) {
            Some(Ledger::Split { out, into }) => Source::Split { out: numbers(out)?, into: numbers(into)? },
            Some(Ledger::Signed { amount, unmarked }) => Source::Signed(numbers(amount)?, unmarked),
            Some(Ledger::Labelled { amount, label }) => Source::Labelled(numbers(amount)?, &table.columns[label]),
            None => Source::Column(Numbers::of(table, super::column(table, name, language)?, language)?),
        };
        let places = match &source {
            Source::Split { out, into } => out.places.max(into.places),
            Source::Column(numbers) | Source::Signed(numbers, _) | Source::Labelled(numbers, _) => numbers.places,
            Source::Combined(..) => 0,
        };
        // One decimal is an amount whose last zero was dropped.
        let is_money = flow.is_some() || AMOUNT.is_in(&Plain::of(name));
        let places = if places == 1 && is_money { 2 } else { places };
        Ok(Self { name: says::column(language, name, flow), flow, places, language, source })
    }

    pub fn get(&self, row: usize) -> Result<Amount<'a>, Lack> {
        match &self.source {
            Source::Column(numbers) => numbers.get(row).map(|(amount, _)| amount),
            Source::Combined(operator, parts) => combined(*operator, parts.iter().map(|part| part.get(row))),
            Source::Split { out, into } => match self.flow {
                Some(Flow::Spent) => one_way(out.size(row), into.size(row)),
                Some(Flow::Received) => one_way(into.size(row), out.size(row)),
                _ => combined(Operator::Minus, [into.size(row), out.size(row)].into_iter()),
            },
            Source::Signed(numbers, unmarked) => {
                let (amount, side) = numbers.get(row)?;
                self.directed(amount, side.is_some() || *unmarked == Side::In)
            }
            Source::Labelled(numbers, label) => {
                let (amount, _) = numbers.get(row)?;
                self.directed(amount, IN.is(&Plain::of(numbers.table.cell(row, label))))
            }
        }
    }

    /// An amount as the flow wants it, given which way a positive one goes.
    fn directed(&self, amount: Amount<'a>, is_positive_in: bool) -> Result<Amount<'a>, Lack> {
        let net = if is_positive_in { amount.value } else { -amount.value };
        let value = if self.flow == Some(Flow::Spent) { -net } else { net };
        match self.flow {
            Some(Flow::Spent | Flow::Received) if value == Decimal::ZERO => Err(Lack::Blank),
            Some(Flow::Spent | Flow::Received) if value < Decimal::ZERO => Err(Lack::OtherWay),
            _ => Ok(Amount { value, ..amount }),
        }
    }

    /// A figure with its unit. One that comes of dividing gets decimals where it needs them.
    pub fn written(&self, Amount { value, unit }: Amount) -> String {
        if unit == DURATION {
            return value.as_duration();
        }
        let is_money = currency(unit).is_some();
        let places = match self.places {
            _ if unit == "JPY" && value.places() == 0 => 0,
            places if value.places() > places || (is_money && places == 1) => places.max(2),
            places => places,
        };
        let sign = [("USD", "$"), ("EUR", "€"), ("GBP", "£"), ("JPY", "¥")].into_iter().find(|(code, _)| *code == unit);
        let number = value.written(places, self.language);
        match (sign, number.strip_prefix('-')) {
            (Some((_, sign)), _) if self.language != Language::English => format!("{number} {sign}"),
            (Some((_, sign)), Some(size)) => format!("-{sign}{size}"),
            (Some((_, sign)), None) => format!("{sign}{number}"),
            (None, _) if matches!(unit, "" | "%") => number + unit,
            (None, _) => format!("{number} {}", ember_language::wording::literal(unit)),
        }
    }
}

/// Some banks write 0.00 in the column that doesn't apply.
fn one_way<'a>(own: Result<Amount<'a>, Lack>, other: Result<Amount<'a>, Lack>) -> Result<Amount<'a>, Lack> {
    let is_nothing = own.map_or_else(|lack| lack == Lack::Blank, |amount| amount.value == Decimal::ZERO);
    match other {
        _ if !is_nothing => own,
        Ok(amount) if amount.value != Decimal::ZERO => Err(Lack::OtherWay),
        _ => Err(Lack::Blank),
    }
}

/// In a sum or a difference, an empty cell is nothing. Two currencies make no amount.
fn combined<'a>(operator: Operator, parts: impl Iterator<Item = Result<Amount<'a>, Lack>>) -> Result<Amount<'a>, Lack> {
    let (mut result, mut is_blank) = (None::<Amount>, true);
    for part in parts {
        is_blank &= part.is_err();
        let mut part = match part {
            Err(Lack::Blank | Lack::OtherWay) if operator != Operator::Times => {
                Amount { value: Decimal::ZERO, unit: "" }
            }
            part => part?,
        };
        if operator == Operator::Times && currency(part.unit).is_none() {
            part = Amount { value: if part.unit == "%" { part.value.divided(100) } else { part.value }, unit: "" };
        }
        let Some(sofar) = result.replace(part) else { continue };
        let unit = if sofar.unit.is_empty() { part.unit } else { sofar.unit };
        let value = match operator {
            _ if !part.unit.is_empty() && part.unit != unit => None,
            Operator::Plus => Some(sofar.value + part.value),
            Operator::Minus => Some(sofar.value - part.value),
            Operator::Times => sofar.value.times(part.value),
        };
        result = Some(Amount { value: value.ok_or(Lack::NoNumber)?, unit });
    }
    result.filter(|_| !is_blank).ok_or(Lack::Blank)
}

/// One column, with all that it takes to read a cell of it.
struct Numbers<'a> {
    table: &'a Table,
    column: &'a Column,
    mark: Mark,
    /// The unit of a cell that states none.
    unit: &'a str,
    /// The column that names each row's currency.
    currencies: Option<&'a Column>,
    places: u32,
    is_mostly_negative: bool,
}

impl<'a> Numbers<'a> {
    fn of(table: &'a Table, column: &'a Column, language: Language) -> Figured<Self> {
        let (mut marks, mut ambiguous, mut units) = ([false; 2], None, Vec::new());
        let (mut places, mut lean) = ([0; 2], 0_i64);
        for row in table.rows() {
            let Some(numeral) = Numeral::parse(table.cell(row, column)) else { continue };
            if let Some(mark) = numeral.mark() {
                marks[mark as usize] = true;
            } else if ambiguous.is_none() && numeral.is_ambiguous() {
                ambiguous = Some(row);
            }
            if !numeral.unit.is_empty() && units.len() < 2 && !units.contains(&numeral.unit) {
                units.push(numeral.unit);
            }
            places = [Mark::Point, Mark::Comma].map(|mark| places[mark as usize].max(numeral.places(mark)));
            lean += if numeral.is_negative { -1 } else { 1 };
        }
        let mark = match marks {
            [true, false] => Some(Mark::Point),
            [false, true] => Some(Mark::Comma),
            [true, true] => None,
            [false, false] => usual_mark(table),
        };
        if let (None, Some(row)) = (mark, ambiguous) {
            return Err(says::unclear_number(language, says::cell(language, table, row, column)));
        }
        let (mark, stated) = (mark.unwrap_or(Mark::Point), unit_in_name(&column.name));
        // A plain 0.2 among percentages is 20%, or else no share at all.
        let shared = units.first().copied().filter(|unit| units.len() == 1 && *unit != "%");
        let currencies = currencies(table, column).filter(|_| stated.is_none());
        let unit = stated.or(shared.filter(|_| currencies.is_none())).unwrap_or_default();
        Ok(Self { table, column, mark, unit, currencies, places: places[mark as usize], is_mostly_negative: lean < 0 })
    }

    fn get(&self, row: usize) -> Result<(Amount<'a>, Option<Side>), Lack> {
        let cell = self.table.cell(row, self.column);
        let lack = || {
            if is_blank(cell) || currency(cell.trim_matches(['-', ' '])).is_some() {
                Lack::Blank
            } else {
                Lack::NoNumber
            }
        };
        let numeral = Numeral::parse(cell).ok_or_else(lack)?;
        let named = self.currencies.map(|column| self.table.cell(row, column)).filter(|name| !name.is_empty());
        let usual = named.map_or(self.unit, |name| currency(name).unwrap_or(name));
        // Many currencies are written with a dollar sign, or as crowns.
        let is_vague =
            numeral.unit.is_empty() || numeral.unit == "kr" || (numeral.unit == "USD" && !cell.contains("US"));
        let is_told = named.is_some() || usual.ends_with('D');
        let unit = if numeral.unit.is_empty() || (is_vague && is_told) { usual } else { numeral.unit };
        Ok((Amount { value: numeral.value(self.mark).ok_or(Lack::NoNumber)?, unit }, numeral.side))
    }

    /// An amount in a column that is all one way, whichever sign the bank gives that way. A reversal has the other.
    fn size(&self, row: usize) -> Result<Amount<'a>, Lack> {
        let (amount, side) = self.get(row)?;
        let is_turned = self.is_mostly_negative || side == Some(Side::Out);
        Ok(Amount { value: if is_turned { -amount.value } else { amount.value }, ..amount })
    }
}

/// The mark that the table's other numbers show, or else the one that its kind of file has.
pub(super) fn usual_mark(table: &Table) -> Option<Mark> {
    let columns = table.columns.iter().filter(|column| column.kind == Kind::Number);
    let cells = columns.flat_map(|column| table.sample().map(move |row| table.cell(row, column)));
    let mut marks = cells.filter_map(|cell| Numeral::parse(cell)?.mark());
    let shown = marks.next().filter(|first| marks.all(|mark| mark == *first));
    shown.or(table.origin.usual_mark)
}

/// The currency in "Amount (EUR)" or "price_usd".
pub(super) fn unit_in_name(name: &str) -> Option<&'static str> {
    let words: Vec<&str> = name.split([' ', '(', ')', '[', ']', '_', ',']).filter(|word| !word.is_empty()).collect();
    let is_code =
        |&(at, word): &(usize, &&str)| !word.contains(char::is_lowercase) || (at > 0 && at + 1 == words.len());
    words.iter().enumerate().filter(is_code).find_map(|(_, word)| currency(word))
}

/// The nearest column of currencies, and of two the one after it.
fn currencies<'a>(table: &'a Table, amounts: &Column) -> Option<&'a Column> {
    let candidates = table
        .columns
        .iter()
        .filter(|_| !QUANTITY.is_in(&amounts.words))
        .filter(|column| table.holds_currencies(column));
    candidates.min_by_key(|column| (column.position.abs_diff(amounts.position), column.position < amounts.position))
}

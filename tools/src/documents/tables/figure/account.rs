//! What a reply owns up to: which rows went into its figure, and which didn't.

use ember_language::wording::{literal, quoted, series};

use super::amounts::{Amount, Flow, Lack};
use super::tally::Tally;
use super::{Work, says};
use crate::documents::tables::decimal::Decimal;
use crate::documents::tables::numeral::Numeral;
use crate::documents::tables::query::Figure;
use crate::documents::tables::shape::{Role, Table};
use crate::documents::tables::vocabulary::{Plain, TOTAL};

/// How many rows of totals are named.
const FEW: usize = 4;

impl Work<'_> {
    /// The sentences under the figure.
    pub(super) fn account(&self, origin: &str, conditions: &[String]) -> Vec<String> {
        let (table, language) = (self.table, self.language());
        let (counted, all) = (says::rows(language, self.rows.len()), table.rows().len());
        let mut said = vec![match conditions {
            [] => says::counted(language, counted, origin),
            _ => {
                says::counted_where(language, counted, says::count(language, all), origin, series(language, conditions))
            }
        }];
        let lacking =
            |wanted: Lack| self.lacking.iter().filter(move |(_, lack)| *lack == wanted).map(|(row, _)| *row as usize);
        let other_way = lacking(Lack::OtherWay).count();
        if other_way > 0 {
            let is_spent = self.amounts.as_ref().is_some_and(|amounts| amounts.flow == Some(Flow::Spent));
            let say = if is_spent { says::without_money_in } else { says::without_money_out };
            said.push(say(language, says::rows(language, other_way)));
        }
        if let Some(first) = lacking(Lack::NoNumber).chain(lacking(Lack::Blank)).next() {
            let rows = says::rows(language, self.lacking.len() - other_way);
            let example = says::in_row(language, quoted(language, &shortened(table, first)), table.grid.number(first));
            said.push(says::without_number(language, rows, self.name(), example));
        }
        // Under a condition, nobody wonders whether the opening balance was counted.
        let is_sum = |(_, role): &&(usize, Role)| {
            matches!(role, Role::Total | Role::Extra) || *role == Role::Balance && conditions.is_empty()
        };
        let sums: Vec<usize> = table.asides.iter().filter(is_sum).map(|(row, _)| *row).collect();
        if !sums.is_empty() {
            let name = |&row: &usize| match table.label(row) {
                label if label.is_empty() => format!("{} {}", says::row(language), table.grid.number(row)),
                label => quoted(language, &label),
            };
            let mut names: Vec<String> = sums.iter().take(FEW).map(name).collect();
            names.extend((sums.len() > FEW).then(|| "…".into()));
            said.push(says::without_totals(language, says::rows(language, sums.len()), names.join(", ")));
        }
        let carried =
            self.query.columns().filter_map(|name| table.column(name)).find(|column| column.written_in.is_some());
        said.extend(carried.map(|column| says::carried_down(language, literal(&column.name))));
        said
    }

    /// An invoice's own total, where its tax or shipping makes that more than the sum of its items.
    pub(super) fn invoice_total(&self) -> Option<String> {
        let (language, foot) = (self.language(), self.stated_foot());
        let first_extra = foot.iter().position(|(_, role, _)| *role == Role::Extra)?;
        let totals = foot.iter().enumerate().skip(first_extra).filter(|(_, (_, role, _))| *role == Role::Total);
        let (at, (label, _, total)) = totals.max_by_key(|(_, (_, _, amount))| amount.value.abs())?;
        let extras = foot[..at].iter().filter(|(_, role, _)| *role == Role::Extra);
        let extras = extras.map(|(label, _, amount)| format!("{} ({})", literal(label), self.written(*amount)));
        let extras = series(language, &extras.collect::<Vec<_>>());
        Some(says::own_total(language, quoted(language, label), self.written(*total), extras))
    }

    /// What else a plain sum should say: that the table's own total differs, or that negative amounts lessen it.
    pub(super) fn doubts_of_sum(&self, sums: &[Amount]) -> Vec<String> {
        let ([sum], Some(amounts)) = (sums, self.amounts.as_ref().filter(|amounts| amounts.flow.is_none())) else {
            return Vec::new();
        };
        let (language, mut said) = (self.language(), Vec::new());
        let totals = self.table.asides.iter().filter(|(_, role)| *role == Role::Total).count();
        if let [(label, Role::Total, total)] = &self.stated_foot()[..]
            && totals == 1
            && TOTAL.is_in(&Plain::of(label))
            && (total.value - sum.value).abs() > Decimal::CENT
        {
            said.push(says::total_differs(language, quoted(language, label), amounts.written(*total)));
        }
        let negative = self.rows().filter_map(|row| self.amount(row)).filter(|amount| amount.value < Decimal::ZERO);
        if let [negative] = Tally::of(Figure::Sum, negative)[..]
            && negative.value < sum.value
        {
            let [positive, negative] =
                [sum.value - negative.value, -negative.value].map(|value| Amount { value, ..*sum });
            said.push(says::less_negative(language, amounts.written(positive), amounts.written(negative)));
        }
        said
    }

    /// The labels and amounts under the items, where the sum of all items is asked for.
    fn stated_foot(&self) -> Vec<(String, Role, Amount<'_>)> {
        let foot = self.table.foot().iter().filter(|_| self.figure == Figure::Sum && self.query.conditions.is_empty());
        foot.filter_map(|&(row, role)| Some((self.table.label(row), role, self.amount(row)?))).collect()
    }
}

/// A row that is no data, as its label and what it states.
pub(super) fn stated(table: &Table, row: usize) -> String {
    let amount = table.grid.filled(row).rfind(|cell| Numeral::parse(cell).is_some());
    match amount {
        Some(amount) => format!("{}: **{}**", literal(&table.label(row)), literal(amount)),
        None => literal(&table.grid.joined(row)),
    }
}

fn shortened(table: &Table, row: usize) -> String {
    let line = table.grid.filled(row).collect::<Vec<_>>().join(", ");
    if line.len() > 80 { format!("{}…", &line[..line.floor_char_boundary(80)]) } else { line }
}

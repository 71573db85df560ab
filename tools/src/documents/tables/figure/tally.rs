//! Amounts reduced to one figure for each currency or unit.

use std::collections::BTreeMap;

use super::amounts::Amount;
use crate::documents::tables::decimal::Decimal;
use crate::documents::tables::query::Figure;

/// The amounts of some rows, as far as a figure needs them. Those of different units are never put together.
pub(super) struct Tally<'a> {
    figure: Figure,
    units: BTreeMap<&'a str, Running>,
}

struct Running {
    /// The sum, or else the one value that the figure picks.
    value: Decimal,
    count: usize,
    /// For a median.
    values: Vec<Decimal>,
}

impl<'a> Tally<'a> {
    pub fn new(figure: Figure) -> Self {
        Self { figure, units: BTreeMap::new() }
    }

    pub fn of(figure: Figure, amounts: impl Iterator<Item = Amount<'a>>) -> Vec<Amount<'a>> {
        let mut tally = Self::new(figure);
        amounts.for_each(|amount| tally.add(amount));
        tally.figures()
    }

    pub fn add(&mut self, Amount { value, unit }: Amount<'a>) {
        let running = self.units.entry(unit).or_insert(Running { value, count: 0, values: Vec::new() });
        running.count += 1;
        match self.figure {
            Figure::Median => running.values.push(value),
            _ if running.count == 1 => {}
            Figure::Highest => running.value = running.value.max(value),
            Figure::Lowest => running.value = running.value.min(value),
            Figure::First => {}
            Figure::Last => running.value = value,
            Figure::Sum | Figure::Average | Figure::Count | Figure::Share | Figure::List => running.value += value,
        }
    }

    pub fn figures(self) -> Vec<Amount<'a>> {
        let figure = |(unit, Running { value, count, mut values })| {
            let value = match self.figure {
                Figure::Average => value.divided(count),
                Figure::Median => {
                    values.sort_unstable();
                    (values[(count - 1) / 2] + values[count / 2]).divided(2)
                }
                _ => value,
            };
            Amount { value, unit }
        };
        self.units.into_iter().map(figure).collect()
    }
}

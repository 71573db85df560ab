//! A workbook's sheet as its user sees it, whichever program saved it.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use calamine::{Data, Dimensions, Range, SheetType, SheetVisible};
use ember_language::pattern;

use crate::documents::tables::grid::Grid;
use crate::documents::tables::numeral::Numeral;
use crate::documents::tables::vocabulary::currency;

/// A row and a column, from zero.
pub(super) type Position = (u32, u32);

/// A currency's code, or "%".
pub(super) type Unit = &'static str;

pub(super) struct Workbook {
    pub sheets: Vec<Sheet>,
    /// The names of the sheets that its user doesn't see.
    pub hidden: Vec<String>,
}

impl Workbook {
    /// Has `read` read each sheet that is shown, by its name and its position among all of them.
    pub fn of(listed: Vec<calamine::Sheet>, mut read: impl FnMut(&str, usize) -> Option<Sheet>) -> Option<Self> {
        let mut book = Self { sheets: Vec::new(), hidden: Vec::new() };
        for (position, sheet) in listed.into_iter().enumerate().filter(|(_, sheet)| sheet.typ == SheetType::WorkSheet) {
            if sheet.visible == SheetVisible::Visible {
                let content = read(&sheet.name, position)?;
                book.sheets.push(Sheet { name: sheet.name, ..content });
            } else {
                book.hidden.push(sheet.name);
            }
        }
        Some(book)
    }
}

#[derive(Default)]
pub(super) struct Sheet {
    pub name: String,
    /// The filled cells by row and column. One stray far cell would make a dense range enormous.
    pub cells: BTreeMap<u32, Vec<(u32, String)>>,
    pub merged: Vec<Dimensions>,
    pub hidden_rows: BTreeSet<u32>,
    pub unsaved_formulas: usize,
}

impl Sheet {
    pub fn put(&mut self, (row, column): Position, value: &Data, unit: Option<Unit>) {
        let text = shown(value, unit);
        if !text.trim().is_empty() {
            self.cells.entry(row).or_default().push((column, text));
        }
    }

    pub fn put_all(&mut self, range: &Range<Data>, units: &HashMap<Position, Unit>) {
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, value) in range.used_cells() {
            let position = (top + row as u32, left + column as u32);
            self.put(position, value, units.get(&position).copied());
        }
    }

    pub fn into_grid(mut self) -> Grid {
        self.spread_merged();
        let columns = BTreeSet::from_iter(self.cells.values().flatten().map(|(column, _)| *column));
        let (columns, mut grid) = (Vec::from_iter(columns), Grid::default());
        for (row, filled) in &self.cells {
            let mut cells = Vec::new();
            for (column, text) in filled {
                let at = columns.partition_point(|used| used < column);
                cells.resize(cells.len().max(at + 1), "");
                cells[at] = text;
            }
            grid.push(row + 1, cells);
        }
        grid.hidden = self.hidden_rows.into_iter().map(|row| row.saturating_add(1)).collect();
        grid
    }

    /// A label that is merged over several rows is in each. An amount is not, or it would be counted again.
    fn spread_merged(&mut self) {
        for &Dimensions { start: (top, left), end: (bottom, _) } in &self.merged {
            let corner = self.cells.get(&top).and_then(|cells| cells.iter().find(|(column, _)| *column == left));
            let is_label = |text: &str| Numeral::parse(text).is_none() || left == 0;
            let Some(label) = corner.filter(|(_, text)| bottom > top && is_label(text)).cloned() else { continue };
            for (_, cells) in self.cells.range_mut(top + 1..=bottom) {
                cells.push(label.clone());
            }
        }
    }
}

/// The unit that a number format shows. A percent sign that is quoted or escaped is only decoration.
pub(super) fn unit_of(format: &str) -> Option<Unit> {
    if pattern!(r#""[^"]*"|\[[^\]]*\]|[\\_*]."#).replace_all(format, "").contains('%') {
        return Some("%");
    }
    // [$€-407] names the sign and a locale, and [$-407] a locale alone. A sign after _ or * is only padding.
    let format = format.replace('\\', "");
    let mut literals = pattern!(r#"\[\$([^\]-]*)[^\]]*\]|"([^"]*)"|\[[^\]]*\]|[_*].|([A-Z]*\p{Sc}|[A-Z]{3})"#)
        .captures_iter(&format)
        .filter_map(|found| found.iter().skip(1).flatten().next());
    literals.find_map(|literal| currency(literal.as_str().trim()))
}

fn shown(value: &Data, unit: Option<Unit>) -> String {
    // Excel shows 15 digits, which hides the noise of binary fractions.
    let digits = |number: f64| format!("{number:.14e}").parse().unwrap_or(number).to_string();
    match (value, unit) {
        (&Data::Int(number), Some(_)) => shown(&Data::Float(number as f64), unit),
        (&Data::Float(share), Some("%")) => digits(share * 100.0) + "%",
        (&Data::Float(amount), Some(code)) => format!("{} {code}", digits(amount)),
        // A number that was typed as text is still in its cell's currency.
        (Data::String(text), Some(code))
            if code != "%" && Numeral::parse(text).is_some_and(|it| it.unit.is_empty()) =>
        {
            format!("{code} {text}")
        }
        (&Data::Float(number), None) => digits(number),
        (Data::DateTime(time), _) if time.is_duration() || time.as_f64() < 1.0 => {
            duration((time.as_f64() * 86_400.0).round() as i64)
        }
        (Data::DateTime(time), _) => {
            time.as_datetime().map_or_else(|| time.as_f64().to_string(), |time| moment(&time.to_string()))
        }
        (Data::DateTimeIso(time), _) => moment(time),
        (Data::DurationIso(length), _) => {
            let parts = pattern!(r"^PT([0-9]{1,9})H([0-9]{1,2})M([0-9]{1,2})").captures(length);
            let seconds = |parts: regex::Captures| (1..=3).fold(0, |sum, at| sum * 60 + parts[at].parse().unwrap_or(0));
            parts.map(seconds).map_or_else(|| length.clone(), duration)
        }
        (other, _) => other.to_string(),
    }
}

fn duration(seconds: i64) -> String {
    let (sign, seconds) = (if seconds < 0 { "-" } else { "" }, seconds.unsigned_abs());
    format!("{sign}{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

/// An ISO time to the minute, or its date alone at midnight.
fn moment(time: &str) -> String {
    time.get(..16).unwrap_or(time).replace('T', " ").trim_end_matches(" 00:00").to_owned()
}

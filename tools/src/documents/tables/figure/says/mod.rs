//! What Ember says of a table.

mod figures;
mod remarks;

use std::ops::RangeInclusive;

use chrono::{Datelike, NaiveDate, Weekday};
use ember_language::when::{Now, month_name, weekday_name};
use ember_language::wording::{capitalized, literal, quoted, series};
use ember_language::{Language, sentences};
pub(super) use figures::*;
pub(super) use remarks::*;

use super::amounts::Flow;
use crate::documents::tables::decimal::Decimal;
use crate::documents::tables::period::Span;
use crate::documents::tables::query::{Comparison, Figure};
use crate::documents::tables::shape::{Column, Table};

sentences! {
    pub(super) in_row(cell, row) {
        en: "{cell} in row {row}", de: "{cell} in Zeile {row}", fr: "{cell} à la ligne {row}",
        es: "{cell} en la fila {row}", it: "{cell} alla riga {row}", pt: "{cell} na linha {row}",
    }
    pub(super) row() {
        en: "Row", de: "Zeile", fr: "Ligne", es: "Fila", it: "Riga", pt: "Linha",
    }
    pub(super) all_rows() {
        en: "rows", de: "Zeilen", fr: "lignes", es: "filas", it: "righe", pt: "linhas",
    }
    pub(super) empty() {
        en: "empty", de: "leer", fr: "vide", es: "vacío", it: "vuoto", pt: "vazio",
    }
    pub(super) day_of_week() {
        en: "day of the week", de: "Wochentag", fr: "jour de la semaine", es: "día de la semana",
        it: "giorno della settimana", pt: "dia da semana",
    }
    either(first, last) {
        en: "{first} or {last}", de: "{first} oder {last}", fr: "{first} ou {last}", es: "{first} o {last}",
        it: "{first} o {last}", pt: "{first} ou {last}",
    }
    month_of_year(month, year) {
        en: "{month} {year}", de: "{month} {year}", fr: "{month} {year}", es: "{month} de {year}", it: "{month} {year}",
        pt: "{month} de {year}",
    }
}

/// One of the phrases that a language has for a set of cases, with bars between them.
fn pick(language: Language, phrases: [&'static str; 6], case: usize) -> &'static str {
    phrases[language as usize].split('|').nth(case).unwrap_or_default()
}

pub(super) fn subject(language: Language, figure: Figure, name: &str) -> String {
    match figure {
        Figure::Sum | Figure::List => total_of(language, name),
        Figure::Average => average_of(language, name),
        Figure::Median => median_of(language, name),
        Figure::Highest => highest_of(language, name),
        Figure::Lowest => lowest_of(language, name),
        Figure::First => first_of(language, name),
        Figure::Last => last_of(language, name),
        Figure::Share => share_of(language, name),
        Figure::Count => number_of_rows(language),
    }
}

pub(super) fn column(language: Language, name: &str, flow: Option<Flow>) -> String {
    match flow {
        Some(Flow::Spent) => money_out(language),
        Some(Flow::Received) => money_in(language),
        Some(Flow::Net) => money_net(language),
        None => literal(name),
    }
}

/// "Amount is at most 100".
pub(super) fn condition(language: Language, name: &str, comparison: Comparison, values: &[String]) -> String {
    let phrases = [
        "is|is not|is over|is at least|is under|is at most",
        "ist|ist nicht|ist über|ist mindestens|ist unter|ist höchstens",
        "est|n'est pas|dépasse|vaut au moins|est sous|vaut au plus",
        "es|no es|supera|es al menos|es menos de|es como mucho",
        "è|non è|supera|è almeno|è meno di|è al massimo",
        "é|não é|passa de|é pelo menos|é menos de|é no máximo",
    ];
    format!("{name} {} {}", pick(language, phrases, comparison as usize), alternatives(language, values, true))
}

/// "Date is before March 2026".
pub(super) fn date_condition(language: Language, name: &str, comparison: Comparison, values: &[String]) -> String {
    let phrases = [
        "is|is not|is after|is no earlier than|is before|is no later than",
        "ist|ist nicht|ist nach|ist frühestens|ist vor|ist spätestens",
        "est|n'est pas|est après|est au plus tôt|est avant|est au plus tard",
        "es|no es|es después de|es como pronto|es antes de|es como tarde",
        "è|non è|è dopo|è non prima di|è prima di|è non oltre",
        "é|não é|é depois de|é a partir de|é antes de|é até",
    ];
    format!("{name} {} {}", pick(language, phrases, comparison as usize), alternatives(language, values, true))
}

/// "Payee has “Rail” in it".
pub(super) fn word_condition(language: Language, name: &str, is_wanted: bool, values: &[String]) -> String {
    let phrases = [
        "doesn't contain|contains",
        "enthält nicht|enthält",
        "ne contient pas|contient",
        "no contiene|contiene",
        "non contiene|contiene",
        "não contém|contém",
    ];
    format!("{name} {} {}", pick(language, phrases, is_wanted.into()), alternatives(language, values, true))
}

/// "a or b", or else "a and b".
pub(super) fn alternatives(language: Language, items: &[String], is_any: bool) -> String {
    match items.split_last() {
        Some((last, rest)) if is_any && !rest.is_empty() => either(language, rest.join(", "), last),
        _ => series(language, items),
    }
}

pub(super) fn span(language: Language, span: Span) -> String {
    let names = [
        "day|week|month|quarter|year",
        "Tag|Woche|Monat|Quartal|Jahr",
        "jour|semaine|mois|trimestre|année",
        "día|semana|mes|trimestre|año",
        "giorno|settimana|mese|trimestre|anno",
        "dia|semana|mês|trimestre|ano",
    ];
    pick(language, names, span as usize).into()
}

/// A stretch of days by its shortest name: "2026", "Q1 2026", "March 2026".
pub(super) fn days(now: &Now, days: &RangeInclusive<NaiveDate>) -> String {
    let (first, last) = (*days.start(), *days.end());
    match Span::ALL.into_iter().find(|span| span.around(first).as_ref() == Some(days)) {
        Some(Span::Year) => first.year().to_string(),
        Some(Span::Quarter) => format!("Q{} {}", first.quarter(), first.year()),
        Some(Span::Month) => month(now, first),
        Some(Span::Day) => now.date(first),
        Some(Span::Week) | None => format!("{first} – {last}"),
    }
}

pub(super) fn month(now: &Now, date: NaiveDate) -> String {
    month_of_year(now.language, month_name(now.language, date), date.year())
}

pub(super) fn weekday(now: &Now, day: Weekday) -> String {
    weekday_name(now.language, day).into()
}

pub(super) fn count(language: Language, count: usize) -> String {
    Decimal::whole(count).written(0, language)
}

/// "1 row" or "2 rows".
pub(super) fn rows(language: Language, rows: usize) -> String {
    let noun = match rows {
        1 if language == Language::German => row(language),
        1 => row(language).to_lowercase(),
        _ => all_rows(language),
    };
    format!("{} {noun}", count(language, rows))
}

/// A cell's text in a sentence.
pub(super) fn value(language: Language, text: &str) -> String {
    if text.is_empty() { empty(language) } else { quoted(language, text) }
}

/// A cell with where it is.
pub(super) fn cell(language: Language, table: &Table, row: usize, column: &Column) -> String {
    let found = in_row(language, quoted(language, table.cell(row, column)), table.grid.number(row));
    format!("{found} ({})", literal(&column.name))
}

pub(super) fn undated(language: Language, table: &Table, undated: &[usize], column: &Column) -> Option<String> {
    Some(without_date(language, rows(language, undated.len()), cell(language, table, *undated.first()?, column)))
}

/// A cell's text in a Markdown table.
pub(super) fn in_table(text: &str) -> String {
    let shown = &text[..text.floor_char_boundary(120)];
    literal(shown).replace('|', "\\|") + if shown.len() < text.len() { "…" } else { "" }
}

/// A name that is Markdown already, over a column of a Markdown table.
pub(super) fn heading(name: &str) -> String {
    capitalized(name).replace('|', "\\|")
}

//! The names of weekdays and months, as they are written.

use chrono::{Datelike, NaiveDate, Weekday};

use crate::Language;

fn nth(words: &'static str, index: u32) -> &'static str {
    words.split(' ').nth(index as usize).unwrap_or_default()
}

/// A weekday's name, as it stands within a sentence.
pub fn weekday(language: Language, day: Weekday) -> &'static str {
    let names = match language {
        Language::English => "Monday Tuesday Wednesday Thursday Friday Saturday Sunday",
        Language::German => "Montag Dienstag Mittwoch Donnerstag Freitag Samstag Sonntag",
        Language::French => "lundi mardi mercredi jeudi vendredi samedi dimanche",
        Language::Spanish => "lunes martes miércoles jueves viernes sábado domingo",
        Language::Italian => "lunedì martedì mercoledì giovedì venerdì sabato domenica",
        Language::Portuguese => "segunda-feira terça-feira quarta-feira quinta-feira sexta-feira sábado domingo",
    };
    nth(names, day.num_days_from_monday())
}

/// The name of a date's month, as it stands within a sentence.
pub fn month(language: Language, date: NaiveDate) -> &'static str {
    let names = match language {
        Language::English => "January February March April May June July August September October November December",
        Language::German => "Januar Februar März April Mai Juni Juli August September Oktober November Dezember",
        Language::French => "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
        Language::Spanish => "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
        Language::Italian => {
            "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre"
        }
        Language::Portuguese => {
            "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro"
        }
    };
    nth(names, date.month0())
}

pub(super) fn is_feminine(language: Language, day: Weekday) -> bool {
    match language {
        Language::Italian => day == Weekday::Sun,
        Language::Portuguese => !matches!(day, Weekday::Sat | Weekday::Sun),
        _ => false,
    }
}

/// The "on" of "on Monday".
pub(super) fn on(language: Language, day: Weekday) -> &'static str {
    match (language, is_feminine(language, day)) {
        (Language::English, _) => "on",
        (Language::German, _) => "am",
        (Language::French, _) => "le",
        (Language::Spanish, _) => "el",
        (Language::Italian, false) => "il",
        (Language::Italian, true) => "la",
        (Language::Portuguese, false) => "no",
        (Language::Portuguese, true) => "na",
    }
}

//! The numbers and dates that a question names. A query may have no others, and should have these.

use std::collections::BTreeSet;

use chrono::{Datelike, NaiveDate, Weekday};
use ember_language::Language;
use ember_language::when::{self, Now, month_name, weekday_name};
use ember_language::words::{self, Topic, among, fold};
use ember_tools::documents::tables::{Period, Query, Span, Value, date_in, month_of, number_in};

/// The words for each span, without their accents.
const SPANS: [(Span, &str); 5] = [
    (
        Span::Day,
        "days today yesterday tage tagen heute gestern jours aujourd'hui hier dias hoy ayer giorni oggi ieri hoje ontem",
    ),
    (Span::Week, "week week's weeks woche wochen semaine semaines semana semanas settimana settimane"),
    (Span::Month, "month month's months monat monats monate monaten mois mes meses mese mesi"),
    (Span::Quarter, "quarter quarter's quarters q1 q2 q3 q4 quartal quartale trimestre trimestres trimestri"),
    (Span::Year, "year year's years ytd jahr jahres jahre jahren vorjahr an ans annee annees ano anos anno anni"),
];
const WEEKEND: &str = "weekend weekends wochenende wochenenden end finde fin fine fim";

/// Something in a question that narrows it.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Mention {
    Number(String),
    Month(u32),
    /// "Last month", "this year".
    Relative,
    /// A value of a column of text.
    Value {
        column: String,
        text: String,
    },
}

#[derive(Debug, Default)]
pub(super) struct Mentions {
    pub numbers: BTreeSet<String>,
    months: BTreeSet<u32>,
    days: BTreeSet<u32>,
    years: BTreeSet<i32>,
    /// Periods that aren't put together of those.
    others: Vec<Period>,
    /// What a query can't leave out unnoticed, with the user's words for it.
    pub narrowing: Vec<(Mention, String)>,
}

impl Mentions {
    pub fn of(question: &str, now: &Now) -> Self {
        let mut mentions = Self::default();
        mentions.take_numbers(question, now);
        // "One" is as often a pronoun, so a number in words is only on offer.
        let narrowing = mentions.narrowing.len();
        mentions.take_numbers(&words::in_digits(question), now);
        mentions.narrowing.truncate(narrowing);
        for (at, span) in words::spans(question).into_iter().enumerate() {
            mentions.take_word(&question[span], at == 0, now.language);
        }
        for (span, phrase) in when::mentions(question, now) {
            let has_span = |word: &String| SPANS.iter().any(|(_, names)| among(word, names));
            let is_past = phrase.range(now).is_some_and(|(first, _)| first <= now.today());
            if is_past && !phrase.is_repeated() && words::split(&question[span.clone()]).iter().any(has_span) {
                mentions.narrowing.push((Mention::Relative, question[span].to_owned()));
            }
        }
        mentions
    }

    /// Takes in "overdue" and the like, which name today without saying so.
    pub fn take_lateness(&mut self, question: &str) {
        if Topic::Overdue.is_in(question) {
            let word = question.split(' ').find(|word| Topic::Overdue.is_in(word)).unwrap_or(question);
            self.others.push(Period::Current(Span::Day));
            self.narrowing.push((Mention::Relative, words::tidy(word)));
        }
    }

    /// Puts on offer what the query before had, for a follow-up to keep.
    pub fn recall(&mut self, before: &Query) {
        for value in before.conditions.iter().flat_map(|condition| &condition.values) {
            match *value {
                Value::Number(ref number) => self.numbers.extend([number.clone()]),
                Value::Period(period) => {
                    self.years.extend(period.year());
                    self.months.extend(month(period));
                    self.others.push(period);
                }
                _ => {}
            }
        }
    }

    fn take_numbers(&mut self, question: &str, now: &Now) {
        // French sets thousands apart with a space.
        let question = ember_language::pattern!(r"\b([0-9]{1,3})\s([0-9]{3})\b").replace_all(question, "$1$2");
        for word in question.split_whitespace() {
            let word = word.trim_matches(|c: char| "?!¿¡.,;:()\"“”„«»<>=≤≥#".contains(c));
            if let Some(date) = date_in(word, now.is_day_first()) {
                self.days.insert(date.day());
                self.months.insert(date.month());
                self.years.insert(date.year());
                self.narrowing.push((Mention::Month(date.month()), word.into()));
            } else if let Some(number) = number_in(word, now.language) {
                // A short question may not show its language, so "1.000" is on offer as one and as a thousand.
                match [Language::English, Language::German].map(|language| number_in(word, language)) {
                    [Some(one), Some(other)] if one != other => self.numbers.extend([one, other]),
                    _ => self.take_number(number, word),
                }
            } else if word.starts_with(|c: char| c.is_ascii_digit()) {
                // "10-20", "5th", "2026-03".
                let parts = word.split(['-', '–', '/']).map(|part| part.trim_end_matches(char::is_alphabetic));
                let numbers: Vec<String> = parts.filter_map(|part| number_in(part, now.language)).collect();
                if numbers.iter().any(|number| year(number).is_some()) {
                    self.months.extend(
                        numbers
                            .iter()
                            .filter_map(|number| number.parse().ok())
                            .filter(|month: &u32| (1..=12).contains(month)),
                    );
                }
                let narrowing = self.narrowing.len();
                numbers.into_iter().for_each(|number| self.take_number(number, word));
                self.narrowing.truncate(narrowing);
            }
        }
    }

    fn take_number(&mut self, number: String, word: &str) {
        self.days.extend(number.parse().ok().filter(|day: &u32| (1..=31).contains(day)));
        self.years.extend(year(&number));
        self.narrowing.push((Mention::Number(number.clone()), word.into()));
        self.numbers.insert(number);
    }

    fn take_word(&mut self, written: &str, is_first: bool, language: Language) {
        let word = fold(written);
        let word = word.strip_suffix("'s").filter(|name| month_of(name).is_some()).unwrap_or(&word);
        if let Some(month) = month_of(word) {
            let first = NaiveDate::from_ymd_opt(2000, month, 1).unwrap_or_default();
            let is_name_in = |language: Language| fold(month_name(language, first)) == word;
            // "Out" and "set" abbreviate Portuguese months, "mai" is Italian for "never", and "may" opens a request.
            let is_sure = is_name_in(language) || (word.len() > 3 && Language::ALL.into_iter().any(is_name_in));
            let is_english = fold(month_name(Language::English, first)).starts_with(word) && word.len() <= 4;
            if is_sure || is_english || word == "mai" {
                self.months.insert(month);
            }
            if (is_sure || (is_english && language == Language::English)) && !(is_first && word == "may") {
                self.narrowing.push((Mention::Month(month), written.into()));
            }
        }
        let week = std::iter::successors(Some(Weekday::Mon), |day| Some(day.succ())).take(7);
        let is_day = |day: &Weekday| {
            words::split(weekday_name(language, *day)).first().is_some_and(|name| word.starts_with(name))
        };
        self.others.extend(week.filter(is_day).map(Period::Weekday));
        self.others.extend(among(word, WEEKEND).then_some(Period::Weekend));
        for (span, _) in
            SPANS.into_iter().filter(|(_, names)| among(word, names) && (word != "an" || language == Language::French))
        {
            self.others.extend([Period::Current(span), Period::Previous(span)]);
            let counts =
                self.numbers.iter().filter_map(|number| number.parse().ok()).filter(|count| (2..1000).contains(count));
            self.others.extend(counts.map(|count| Period::Past { count, span }));
            if span == Span::Quarter {
                let years = self.years.iter().copied().map(Some).chain([None]);
                self.others
                    .extend(years.flat_map(|year| (1..=4).map(move |quarter| Period::Quarter { quarter, year })));
            }
        }
    }

    /// Each period that can be made of them.
    pub fn periods(&self) -> Vec<Period> {
        let mut periods = self.others.clone();
        periods.extend(self.years.iter().map(|&year| Period::Year(year)));
        for &month in &self.months {
            for year in self.years.iter().copied().map(Some).chain([None]) {
                periods.push(Period::Month { month, year });
                periods.extend(self.days.iter().map(|&day| Period::Day { day, month, year }));
            }
        }
        periods
    }
}

impl Mention {
    /// Whether it is in a query as that is written, or in the name of its sheet.
    pub fn is_in(&self, written: &str, query: &Query) -> bool {
        match self {
            Self::Number(number) => {
                let runs = written.split(|c: char| !c.is_ascii_digit() && c != '.');
                runs.map(|run| run.trim_matches('.').trim_start_matches('0'))
                    .any(|run| run == number.trim_start_matches(['-', '0']))
            }
            Self::Month(month) => words::split(written).iter().any(|word| month_of(word) == Some(*month)),
            Self::Relative => {
                query.conditions.iter().any(|condition| matches!(condition.values[..], [Value::Period(_), ..]))
            }
            Self::Value { text, .. } => {
                let used = words::stems(written);
                words::stems(text).iter().all(|stem| used.iter().any(|other| words::alike(stem, other)))
            }
        }
    }

    /// Whether a value would take it into account.
    pub fn is_met_by(&self, column: &str, value: &Value) -> bool {
        match (self, value) {
            (Self::Number(number), Value::Number(bound)) => number == bound && year(number).is_none(),
            (Self::Number(number), Value::Period(period)) => {
                year(number).is_some_and(|year| period.year() == Some(year))
                    || matches!(period, Period::Day { day: count, .. } | Period::Past { count, .. } if count.to_string() == *number)
            }
            (Self::Month(named), Value::Period(period)) => month(*period) == Some(*named),
            (Self::Relative, Value::Period(period)) => {
                matches!(period, Period::Current(_) | Period::Previous(_) | Period::Past { .. })
            }
            (Self::Value { column: own, text }, Value::Text(value)) => own == column && text == value,
            _ => false,
        }
    }
}

/// Whether a question speaks of days, weeks, months, quarters or years.
pub(super) fn names_a_span(question: &str) -> bool {
    let is_span = |word: &String| SPANS.iter().any(|(_, names)| among(word, names)) || word.contains("day");
    words::split(question).iter().any(is_span)
}

fn year(number: &str) -> Option<i32> {
    number.parse().ok().filter(|year| (1900..2100).contains(year))
}

fn month(period: Period) -> Option<u32> {
    match period {
        Period::Month { month, .. } | Period::Day { month, .. } => Some(month),
        _ => None,
    }
}

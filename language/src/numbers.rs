//! Numbers in words, in the languages other than English.

use std::collections::HashMap;
use std::sync::OnceLock;

use crate::tokens::Token;
use crate::{Language, name, table};

/// The most words in a number: "quatre vingt dix sept".
const MOST_WORDS: usize = 4;

/// The number words of one language.
#[derive(Default)]
pub(crate) struct Numbers {
    cardinals: HashMap<String, u32>,
    ordinals: HashMap<String, u32>,
}

impl Numbers {
    pub fn of(language: Language) -> &'static Self {
        static ALL: [OnceLock<Numbers>; 6] = [const { OnceLock::new() }; 6];
        ALL[language as usize].get_or_init(|| Self::read(language))
    }

    fn read(language: Language) -> Self {
        let lines: Vec<&str> = table::lines(include_str!("numbers.txt"), name(language)).collect();
        let [small, tens, large, ordinals] = lines[..] else { return Self::default() };
        let (small, tens) = (spellings(small, 0..), spellings(tens, (20..).step_by(10)));
        let mut cardinals = HashMap::new();
        for (ten_word, ten) in &tens {
            let ones = ["ein", "un", "uno", "um", "una", "une", "uma"].map(|word| (word.to_owned(), 1));
            // French counts on to nineteen after sixty and eighty.
            let most = if language == Language::French && matches!(ten, 60 | 80) { 19 } else { 9 };
            for (unit_word, unit) in small.iter().filter(|(_, unit)| (2..=most).contains(unit)).chain(&ones) {
                cardinals.insert(compound(language, ten_word, unit_word), ten + unit);
            }
        }
        cardinals.extend(small.into_iter().chain(tens).chain(spellings(large, [100, 1000].into_iter())));
        let mut ordinals = spellings(ordinals, 1..);
        if language == Language::German {
            // German counts the days of a month in ordinals.
            let days = cardinals.iter().filter(|(_, day)| (13..=31).contains(*day));
            ordinals.extend(days.map(|(word, &day)| (format!("{word}{}", if day < 20 { "te" } else { "ste" }), day)));
        }
        let forms =
            |(word, value): (String, u32)| inflected(language, &word).into_iter().map(move |form| (form, value));
        Self { cardinals, ordinals: ordinals.into_iter().flat_map(forms).collect() }
    }

    /// The number that `tokens` start with, and how many of them spell it.
    pub fn cardinal(&self, tokens: &[Token]) -> Option<(u32, usize)> {
        (1..=MOST_WORDS.min(tokens.len())).rev().find_map(|count| {
            let words: Vec<&str> = tokens[..count].iter().map(|token| token.text.as_str()).collect();
            Some((*self.cardinals.get(&words.join(" "))?, count))
        })
    }

    /// The place that a word such as "zweiten" names, from one.
    pub fn ordinal(&self, word: &str) -> Option<u32> {
        self.ordinals.get(word).copied()
    }
}

fn spellings(line: &str, values: impl Iterator<Item = u32>) -> Vec<(String, u32)> {
    let entries = line.split(' ').zip(values).filter(|(entry, _)| *entry != "-");
    entries.flat_map(|(entry, value)| entry.split('|').map(move |word| (word.replace('_', " "), value))).collect()
}

/// How a language says "twenty-five".
fn compound(language: Language, ten: &str, unit: &str) -> String {
    match language {
        Language::German => format!("{unit}und{ten}"),
        Language::French if matches!(unit, "un" | "une" | "onze") && !ten.starts_with("quatre") => {
            format!("{ten} et {unit}")
        }
        Language::English | Language::French => format!("{ten} {unit}"),
        Language::Spanish if ten == "veinte" => format!("veinti{unit}"),
        Language::Spanish => format!("{ten} y {unit}"),
        Language::Italian if unit.starts_with(['u', 'o']) => format!("{}{unit}", ten.trim_end_matches(['a', 'i'])),
        Language::Italian => format!("{ten}{unit}"),
        Language::Portuguese => format!("{ten} e {unit}"),
    }
}

/// An ordinal in each gender and case.
fn inflected(language: Language, word: &str) -> Vec<String> {
    match (language, word.strip_suffix('o')) {
        (Language::German, _) => ["", "n", "r", "s", "m"].map(|ending| format!("{word}{ending}")).into(),
        (_, Some(stem)) => vec![word.to_owned(), format!("{stem}a")],
        (_, None) => vec![word.to_owned()],
    }
}

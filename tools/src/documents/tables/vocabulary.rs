//! The words by which tables name their columns and their special rows, from `vocabulary.txt`.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use ember_language::words::fold;
use regex::Regex;

/// A text's folded words, each between spaces.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Plain(String);

impl Plain {
    pub fn of(text: &str) -> Self {
        let folded = if text.is_ascii() { text.to_ascii_lowercase() } else { fold(text) };
        let mut plain = String::with_capacity(folded.len() + 2);
        plain.push(' ');
        for word in folded.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()) {
            plain.push_str(word);
            plain.push(' ');
        }
        Self(plain)
    }

    pub fn words(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.0.split_ascii_whitespace()
    }

    /// Whether it has all the words of another text, in a row.
    pub fn contains(&self, other: &Self) -> bool {
        other.0.len() > 1 && self.0.contains(&other.0)
    }
}

/// Words and phrases in the six languages.
pub(super) struct List {
    entries: HashSet<String>,
    /// Finds any of them. It runs on every row of a table.
    finder: Regex,
}

macro_rules! lists {
    ($($list:ident $name:literal)*) => {
        $(pub(super) static $list: LazyLock<List> = LazyLock::new(|| List::read($name));)*
    };
}
lists! {
    TOTAL "total" EXTRA "extra" STATISTIC "statistic" CARRIED "carried" BALANCE "balance" AMOUNT "amount" OUT "out" IN "in"
    INCOME "income" PAY "pay" REPAYMENT "repayment" METHOD "method" CURRENCY "currency" QUANTITY "quantity" DATE "date"
    IDENTIFIER "identifier" DESCRIPTION "description" BLANK "blank"
}

fn entries(name: &str) -> impl Iterator<Item = &'static str> {
    let heading = format!("[{name}]");
    let lines = include_str!("vocabulary.txt").lines().skip_while(move |line| *line != heading).skip(1);
    lines.take_while(|line| !line.is_empty()).filter(|line| !line.starts_with('#')).flat_map(|line| line.split(' '))
}

impl List {
    fn read(name: &str) -> Self {
        let entries: HashSet<String> = entries(name).map(|entry| Plain::of(entry).0).collect();
        let finder = Regex::new(&Vec::from_iter(entries.iter().map(String::as_str)).join("|"));
        Self { finder: finder.expect("the entries are plain words"), entries }
    }

    /// Whether a text is one of the entries.
    pub fn is(&self, text: &Plain) -> bool {
        self.entries.contains(&text.0)
    }

    /// Whether a text holds one of the entries.
    pub fn is_in(&self, text: &Plain) -> bool {
        self.finder.is_match(&text.0)
    }
}

/// The code of the currency that a sign, a code or a name stands for.
pub(super) fn currency(text: &str) -> Option<&'static str> {
    static CODES: LazyLock<HashMap<String, &str>> = LazyLock::new(|| {
        let spellings = |entry: &'static str| entry.split('=').map(move |name| (name.to_lowercase(), &entry[..3]));
        entries("currencies").flat_map(spellings).collect()
    });
    if text.is_empty() {
        return None;
    }
    CODES.get(&text.trim_end_matches('.').to_lowercase()).copied()
}

/// Whether a cell says that it has no value.
pub(super) fn is_blank(cell: &str) -> bool {
    !cell.contains(char::is_alphanumeric) || (cell.len() <= 4 && BLANK.is(&Plain::of(cell)))
}

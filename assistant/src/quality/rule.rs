//! One rule for a text, and its check.

use std::collections::BTreeSet;
use std::fmt;

use ember_language::figures;
use ember_language::pattern;

use super::measure::{self, Unit};

/// Something that a text must be.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Rule {
    Count(Unit, Bounds),
    /// A word or phrase appears, so many times.
    Includes(String, Bounds),
    Avoids(String),
    StartsWith(String),
    EndsWith(String),
    /// It has a postscript with this marker.
    Postscript(&'static str),
    Json,
    Table,
    Lowercase,
    Capitals,
    NoCommas,
    NamesAPrice,
    /// It speaks of this, in whatever form of the words.
    Covers(String),
    NoLoop,
    /// Its figures and links are among these.
    Grounded(BTreeSet<String>),
    /// It has this figure, however it writes it.
    Keeps(String),
    /// It names the weekdays and months that are `kept`, and only those that are `known`, in whatever language.
    Dates {
        kept: BTreeSet<String>,
        known: BTreeSet<String>,
    },
    /// Its citations, such as `[2]`, are among these.
    Cites(BTreeSet<usize>),
    /// A criterion that code can't check.
    Unchecked(String),
}

/// The least and the most, both allowed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Bounds {
    pub least: usize,
    pub most: usize,
    /// How the least and the most were asked for, where that was with another figure: "under 400" allows 399.
    said: [Option<Wording>; 2],
}

/// A comparison and its figure.
type Wording = (&'static str, usize);

impl Bounds {
    pub const ANY: Self = Self::at_least(0);

    pub const fn between(least: usize, most: usize) -> Self {
        Self { least, most, said: [None, None] }
    }

    pub const fn at_least(least: usize) -> Self {
        Self::between(least, usize::MAX)
    }

    pub const fn at_most(most: usize) -> Self {
        Self::between(0, most)
    }

    pub const fn exactly(count: usize) -> Self {
        Self::between(count, count)
    }

    /// More than `count`, in these words.
    pub fn above(words: &'static str, count: usize) -> Self {
        Self { said: [Some((words, count)), None], ..Self::at_least(count + 1) }
    }

    /// Fewer than `count`, in these words.
    pub fn below(words: &'static str, count: usize) -> Self {
        Self { said: [None, Some((words, count))], ..Self::at_most(count.saturating_sub(1)) }
    }

    /// Within a fifth of `count`.
    pub fn about(count: usize) -> Self {
        Self { least: count - count / 5, most: count + count / 5, said: [Some(("about", count)); 2] }
    }

    /// What both allow. Where they contradict each other, `other` holds.
    pub fn and(self, other: Self) -> Self {
        let low = if other.least > self.least { other } else { self };
        let high = if other.most < self.most { other } else { self };
        let both = Self { least: low.least, most: high.most, said: [low.said[0], high.said[1]] };
        if both.least <= both.most { both } else { other }
    }

    /// The figure that its wording ends with, which the unit's name agrees with.
    fn last_figure(self) -> usize {
        let (side, figure) = if self.most == usize::MAX { (0, self.least) } else { (1, self.most) };
        self.said[side].map_or(figure, |(_, said)| said)
    }

    /// The fewest and the most that a text counts as. People count "don't" and "e.g." in more than one way, so
    /// where there is room, a text must fit by every count.
    pub fn count(self, unit: Unit, text: &str) -> (usize, usize) {
        let count = measure::count(unit, text);
        if self.least == self.most { (count.usual, count.usual) } else { (count.fewest, count.most) }
    }
}

impl Rule {
    /// What is wrong with a text, if anything, as a sentence about "it".
    pub fn fault(&self, text: &str) -> Option<String> {
        let unless = |holds: bool, fault: &str| (!holds).then(|| fault.to_owned());
        match self {
            Self::Count(unit, bounds) => {
                let (fewest, most) = bounds.count(*unit, text);
                let wrong =
                    if fewest < bounds.least { fewest } else { Some(most).filter(|most| *most > bounds.most)? };
                Some(format!("It has {wrong} {}.", unit.name(wrong)))
            }
            Self::Includes(word, bounds) => match measure::occurrences(text, word) {
                times if (bounds.least..=bounds.most).contains(&times) => None,
                0 => Some(format!("It lacks \"{word}\".")),
                times => Some(format!("It has \"{word}\" {times} {}.", if times == 1 { "time" } else { "times" })),
            },
            Self::Avoids(word) => unless(!measure::has_word(text, word), &format!("It uses \"{word}\".")),
            Self::StartsWith(phrase) => {
                let start = text.trim_start().trim_start_matches(['"', '*', '#', ' ']).to_lowercase();
                unless(start.starts_with(&phrase.to_lowercase()), "It starts with other words.")
            }
            Self::EndsWith(phrase) => {
                let end = text.trim_end().trim_end_matches('"').to_lowercase();
                unless(end.ends_with(&phrase.to_lowercase()), "It ends with other words.")
            }
            Self::Postscript(marker) => unless(text.to_uppercase().contains(marker), "It has no postscript."),
            Self::Json => unless(measure::json(text).is_some(), "It isn't valid JSON."),
            Self::Table => unless(pattern!(r"(?m)^[ |:]*-{3,}[ :]*\|").is_match(text), "It has no table."),
            Self::Lowercase => unless(text == text.to_lowercase(), "It has capital letters."),
            Self::Capitals => unless(text == text.to_uppercase(), "It has small letters."),
            Self::NoCommas => unless(!text.contains(','), "It has commas."),
            Self::NamesAPrice => {
                let price = pattern!(
                    r"[$€£¥₹] ?\d|\d ?(?:[$€£¥₹]|usd|eur|gbp|chf|dollar|euro|pound|yen|franc|kr)|(?:usd|eur|gbp|chf) ?\d"
                );
                unless(price.is_match(&text.to_lowercase()), "It names no price.")
            }
            Self::Covers(part) => unless(measure::covers(text, part), &format!("It says nothing about {part}.")),
            Self::NoLoop => unless(measure::loop_start(text).is_none(), "It repeats itself."),
            Self::Grounded(known) => {
                let strays: Vec<String> =
                    measure::claims(text).filter(|claim| !known.contains(claim)).take(5).collect();
                unless(strays.is_empty(), &format!("The sources don't have {}.", strays.join(", ")))
            }
            Self::Keeps(figure) => {
                let is_there =
                    |value| figures::has(text, value) || measure::on_the_other_clock(text).any(|hour| hour == value);
                let is_kept = figures::all(figure).all(|own| is_there(own.value));
                unless(is_kept, &format!("It lacks {figure}."))
            }
            Self::Dates { kept, known } => {
                let own = measure::calendar_names(text);
                let lacking = kept.difference(&own).next().map(|name| format!("It lacks {name}."));
                lacking.or_else(|| own.difference(known).next().map(|name| format!("The source doesn't have {name}.")))
            }
            Self::Cites(sources) => {
                let stray = measure::citations(text).find(|(_, number)| !sources.contains(number))?;
                Some(format!("There is no source [{}].", stray.1))
            }
            Self::Unchecked(_) => None,
        }
    }

    /// What a model should keep in mind once it has broken a rule of this kind. It holds none of the user's words.
    pub fn lesson(&self) -> Option<&'static str> {
        Some(match self {
            Self::Count(Unit::Bullets | Unit::Items | Unit::Lines | Unit::Paragraphs, _) => {
                "Keep to the number asked for."
            }
            Self::Count(_, bounds) if bounds.least == 0 => "Be brief.",
            Self::Count(_, bounds) if bounds.most == usize::MAX => "Write at length, with details and examples.",
            Self::Count(..) => "Keep to the length asked for.",
            Self::Includes(..) => "Use the required words exactly as given.",
            Self::Avoids(_) => "Leave out the forbidden words.",
            Self::Json => "Write only JSON, and keep it short.",
            Self::Table => "Use a Markdown table.",
            Self::NamesAPrice => "Give prices as figures.",
            Self::Covers(_) => "Cover every part.",
            Self::NoLoop => "Say each thing once.",
            Self::Grounded(_) => "Use only the figures that you were given.",
            _ => return None,
        })
    }
}

/// The rule as a criterion that people read.
impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Count(unit, bounds) => write!(f, "Has {bounds} {}", unit.name(bounds.last_figure())),
            Self::Includes(word, bounds) if *bounds == Bounds::at_least(1) => write!(f, "Includes \"{word}\""),
            Self::Includes(word, bounds) => write!(f, "Includes \"{word}\" {bounds} times"),
            Self::Avoids(word) => write!(f, "Avoids \"{word}\""),
            Self::StartsWith(phrase) => write!(f, "Starts with \"{phrase}\""),
            Self::EndsWith(phrase) => write!(f, "Ends with \"{phrase}\""),
            Self::Postscript(marker) => write!(f, "Has a postscript marked {marker}"),
            Self::Json => f.write_str("Is valid JSON"),
            Self::Table => f.write_str("Has a table"),
            Self::Lowercase => f.write_str("Is all in lower case"),
            Self::Capitals => f.write_str("Is all in capitals"),
            Self::NoCommas => f.write_str("Has no commas"),
            Self::NamesAPrice => f.write_str("Names a price"),
            Self::Covers(part) => write!(f, "Covers {part}"),
            Self::NoLoop => f.write_str("Doesn't repeat itself"),
            Self::Grounded(_) => f.write_str("Takes its figures and links from the sources"),
            Self::Keeps(figure) => write!(f, "Keeps the figure {figure}"),
            Self::Dates { .. } => f.write_str("Keeps the dates"),
            Self::Cites(_) => f.write_str("Cites only its sources"),
            Self::Unchecked(criterion) => f.write_str(criterion),
        }
    }
}

impl fmt::Display for Bounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { least, most, said } = *self;
        let low = said[0].or((least > 0).then_some(("at least", least)));
        let high = said[1].or((most < usize::MAX).then_some(("at most", most)));
        let is_plain = said == [None, None];
        match (low, high) {
            _ if is_plain && least == most => write!(f, "exactly {least}"),
            (Some(_), Some(_)) if is_plain => write!(f, "{least} to {most}"),
            (Some(low), Some(high)) if low != high => write!(f, "{} {} and {} {}", low.0, low.1, high.0, high.1),
            (Some((words, figure)), _) | (None, Some((words, figure))) => write!(f, "{words} {figure}"),
            (None, None) => f.write_str("any number of"),
        }
    }
}

impl Unit {
    fn name(self, count: usize) -> String {
        let one = match self {
            Self::Characters => "character",
            Self::Words => "word",
            Self::Sentences => "sentence",
            Self::Lines => "line",
            Self::Paragraphs => "paragraph",
            Self::Bullets => "bullet point",
            Self::Items => "list item",
        };
        format!("{one}{}", if count == 1 { "" } else { "s" })
    }
}

//! Numbers as people write them in tables: 1,234.50, 1.234,50 €, (12), 12.50 DR, 2k, 7:30.

use ember_language::words::among;
use ember_protocol::Language;

use super::decimal::Decimal;
use super::vocabulary::currency;

/// The unit of a number of hours that is written as 7:30.
pub(super) const DURATION: &str = ":";

const MINUS: [char; 3] = ['-', '−', '–'];

/// What separates a number's whole part from its fraction.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Mark {
    Point,
    Comma,
}

/// Which way money went.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Out,
    In,
}

/// A cell that holds a number, before its separators are understood.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Numeral<'a> {
    pub is_negative: bool,
    digits: &'a str,
    exponent: i32,
    /// A currency or unit. It is empty where there is none.
    pub unit: &'a str,
    /// What a CR, a DR or a plus says of it.
    pub side: Option<Side>,
}

impl<'a> Numeral<'a> {
    pub fn parse(cell: &'a str) -> Option<Self> {
        let (before, digits, after) = around_digits(cell.trim_start_matches('\''))?;
        let (mut exponent, after) = exponent(after);
        // "12,-" is a round sum, and no trailing minus.
        let after = after.strip_prefix([',', '.']).and_then(|rest| rest.strip_prefix(MINUS)).unwrap_or(after);
        let (side, after) = side(after, digits);
        let is_sign = |c: char| matches!(c, ' ' | '(' | ')' | '+') || MINUS.contains(&c);
        let (leading, mut trailing) = (before.trim_matches(is_sign), after.trim_matches(is_sign));
        if before.contains('(') != after.contains(')') {
            return None;
        }
        let mut unit = match leading {
            // Four countries have a crown of their own.
            "" | "kr" | "kr." => leading.trim_end_matches('.'),
            _ => currency(leading)?,
        };
        if let Some((power, rest)) = magnitude(trailing, !unit.is_empty()) {
            (exponent, trailing) = (exponent + power, rest);
        }
        if let Some(code) = currency(trailing) {
            unit = code;
        } else if !trailing.is_empty() {
            unit = Some(trailing).filter(|text| unit.is_empty() && is_unit(text))?;
        }
        let numeral = Self {
            is_negative: before.contains(MINUS) || before.contains('(') || after.contains(MINUS),
            digits,
            exponent,
            unit: if digits.contains(':') { Some(DURATION).filter(|_| matches!(unit, "" | "h"))? } else { unit },
            side: side.or((before.contains('+') || after.contains('+')).then_some(Side::In)),
        };
        (numeral.fits(Mark::Point) || numeral.fits(Mark::Comma)).then_some(numeral)
    }

    /// Its value: under the one mark that it fits, or else under `usual`.
    pub fn value(&self, usual: Mark) -> Option<Decimal> {
        let size = if self.unit == DURATION {
            let mut parts = self.digits.split(':').zip([1, 60, 3600]);
            parts.try_fold(Decimal::ZERO, |sum, (part, per)| Some(sum + Decimal::of_digits(part, 0)?.divided(per)))?
        } else {
            Decimal::of_digits(self.digits, self.exponent - self.fraction(usual).len() as i32)?
        };
        Some(if self.is_negative || self.side == Some(Side::Out) { -size } else { size })
    }

    /// How many decimal places it shows.
    pub fn places(&self, usual: Mark) -> u32 {
        (self.fraction(usual).len() as i32 - self.exponent).max(0).unsigned_abs()
    }

    /// The mark that it must have, if only one fits.
    pub fn mark(&self) -> Option<Mark> {
        match (self.fits(Mark::Point), self.fits(Mark::Comma)) {
            (true, false) => Some(Mark::Point),
            (false, true) => Some(Mark::Comma),
            _ => None,
        }
    }

    /// Whether it reads as two different numbers, as 1.234 does.
    pub fn is_ambiguous(&self) -> bool {
        self.digits.contains(['.', ',']) && self.mark().is_none()
    }

    fn fraction(&self, usual: Mark) -> &str {
        self.parts(self.mark().unwrap_or(usual)).1
    }

    fn parts(&self, mark: Mark) -> (&str, &str) {
        self.digits.split_once(if mark == Mark::Point { '.' } else { ',' }).unwrap_or((self.digits, ""))
    }

    fn fits(&self, mark: Mark) -> bool {
        if self.unit == DURATION {
            let is_sixtieth = |part: &str| part.len() == 2 && part < "60";
            return !self.digits.contains(['.', ',']) && self.digits.split(':').skip(1).all(is_sixtieth);
        }
        let (whole, fraction) = self.parts(mark);
        // Yen have no fractions.
        if !fraction.bytes().all(|byte| byte.is_ascii_digit()) || (self.unit == "JPY" && fraction.len() == 3) {
            return false;
        }
        let mut groups = whole.split(['.', ',']);
        let (Some(first), Some(last)) = (groups.next(), groups.next_back()) else { return true };
        // Groups of two in the middle are Indian: 12,34,567.
        let is_group = |group: &str| group.len() == 3 || (group.len() == 2 && mark == Mark::Point);
        (1..=3).contains(&first.len()) && !first.starts_with('0') && last.len() == 3 && groups.all(is_group)
    }
}

/// A cell's first run of digits and separators, with what stands before and after it.
fn around_digits(cell: &str) -> Option<(&str, &str, &str)> {
    let first = cell.bytes().take(12).position(|byte| byte.is_ascii_digit())?;
    let run = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let mut end = first + run(&cell[first..]);
    while let Some(separator) = cell[end..].chars().next() {
        let next = end + separator.len_utf8();
        match (separator, run(&cell[next..])) {
            ('.' | ',' | ':', length @ 1..) | (' ' | '\'' | '’', length @ 3) => end = next + length,
            _ => break,
        }
    }
    // The dot of "Rs.500" is the currency's.
    let before_mark = cell[..first].strip_suffix(['.', ',']).filter(|rest| !rest.ends_with(char::is_alphabetic));
    let start = before_mark.map_or(first, str::len);
    Some((&cell[..start], &cell[start..end], &cell[end..]))
}

fn exponent(after: &str) -> (i32, &str) {
    let power = after.strip_prefix(['e', 'E']).and_then(|power| power.parse::<i8>().ok());
    power.map_or((0, after), |power| (power.into(), ""))
}

/// German banks write S and H, after an amount with a comma.
fn side<'a>(after: &'a str, digits: &str) -> (Option<Side>, &'a str) {
    let (rest, word) = after.rsplit_once(' ').unwrap_or(("", after));
    match word.trim_end_matches('.') {
        "CR" | "Cr" | "cr" => (Some(Side::In), rest),
        "DR" | "Dr" | "dr" | "DB" => (Some(Side::Out), rest),
        "H" if digits.contains(',') => (Some(Side::In), rest),
        "S" if digits.contains(',') => (Some(Side::Out), rest),
        _ => (None, after),
    }
}

/// The power of ten in "2k" or "1.5M €", and what follows it. Without a currency, "m" is metres.
fn magnitude(text: &str, is_money: bool) -> Option<(i32, &str)> {
    let (word, rest) = text.split_at(text.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(text.len()));
    let rest = rest.trim_start_matches(['.', ' ']);
    let power = match word {
        "k" | "K" | "Tsd" => 3,
        "M" | "Mio" | "mn" | "million" => 6,
        "m" if is_money || currency(rest).is_some() => 6,
        "bn" | "Mrd" | "billion" => 9,
        "B" if is_money => 9,
        _ => return None,
    };
    Some((power, rest))
}

fn is_unit(text: &str) -> bool {
    let letters = text.trim_start_matches('°');
    let is_short = letters.chars().count() <= 3 && letters.chars().all(|c| c.is_alphabetic() || matches!(c, '²' | '³'));
    text == "%" || among(text, "hour hours mins day days mile miles kcal") || (is_short && !among(text, "st nd rd th"))
}

/// The number that a word is, with a point for its mark and nothing else: "1.200,5 €" is "1200.5".
pub fn number_in(word: &str, language: Language) -> Option<String> {
    let value = Numeral::parse(word)?.value(if language == Language::English { Mark::Point } else { Mark::Comma })?;
    Some(value.written(value.places(), Language::English).replace(',', ""))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_number_reads_as_it_was_meant() {
        for (cell, expected, unit) in [
            ("1,234.50", "1234.5", ""),
            ("1.234,50 €", "1234.5", "EUR"),
            ("1 234,5", "1234.5", ""),
            ("CHF 1'234.5", "1234.5", "CHF"),
            ("Rs.12,34,567.5", "1234567.5", "INR"),
            ("($12.00)", "-12", "USD"),
            ("£-.5", "-0.5", "GBP"),
            ("12.5-", "-12.5", ""),
            ("12,- €", "12", "EUR"),
            ("−0,125", "-0.125", ""),
            ("1.5E+03", "1500", ""),
            ("45.10 DR", "-45.1", ""),
            ("45.10CR", "45.1", ""),
            ("45,10 S", "-45.1", ""),
            ("2k", "2000", ""),
            ("$1.5m", "1500000", "USD"),
            ("1.5m", "1.5", "m"),
            ("2kg", "2", "kg"),
            ("¥1.200", "1200", "JPY"),
            ("7:30", "7.5", DURATION),
        ] {
            assert_eq!(number_in(cell, Language::English).as_deref(), Some(expected), "{cell}");
            assert_eq!(Numeral::parse(cell).unwrap().unit, unit, "{cell}");
        }
        for cell in ["2024-01-05", "05.01.2024", "A12", "3rd", "12 Main Street", "(5", "10-20"] {
            assert_eq!(Numeral::parse(cell), None, "{cell}");
        }
        assert!(Numeral::parse("1.234").unwrap().is_ambiguous());
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(7), ..Default::default() })]

        #[test]
        fn what_is_written_reads_back(cents in 0..1_000_000_000_000_000_u64, language in 0..6_usize) {
            let value = -Decimal::of_digits(&cents.to_string(), -2).unwrap();
            let written = value.written(2, Language::ALL[language]).replace('\u{202f}', " ");
            prop_assert_eq!(Numeral::parse(&written).unwrap().value(Mark::Point), Some(value));
        }
    }
}

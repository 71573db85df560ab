//! Exact numbers. Binary fractions would lose cents over a long table.

use std::ops::{Add, AddAssign, Neg, Sub};

use ember_protocol::Language;

const PLACES: u32 = 12;
const ONE: i128 = 10_i128.pow(PLACES);
/// No cell is this large, so the sum of all that a file can hold never overflows.
const LIMIT: i128 = 10_i128.pow(17) * ONE;

/// A number with twelve decimal places.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Decimal(i128);

impl Decimal {
    pub const ZERO: Self = Self(0);
    pub const CENT: Self = Self(ONE / 100);

    /// The digits in a text as a whole number, times ten to a power.
    pub fn of_digits(text: &str, power: i32) -> Option<Self> {
        let mut digits = text.bytes().filter(u8::is_ascii_digit);
        let whole = digits.try_fold(0_i128, |sum, digit| sum.checked_mul(10)?.checked_add((digit - b'0').into()))?;
        let shift = power + PLACES as i32;
        let factor = 10_i128.checked_pow(shift.unsigned_abs())?;
        Self::bounded(if shift < 0 { rounded(whole, factor) } else { whole.checked_mul(factor)? })
    }

    pub fn whole(count: usize) -> Self {
        Self(count as i128 * ONE)
    }

    fn bounded(scaled: i128) -> Option<Self> {
        (scaled.abs() < LIMIT).then_some(Self(scaled))
    }

    pub fn abs(self) -> Self {
        Self(self.0.abs())
    }

    pub fn times(self, other: Self) -> Option<Self> {
        let fraction = rounded((self.0 % ONE).checked_mul(other.0)?, ONE);
        Self::bounded((self.0 / ONE).checked_mul(other.0)?.checked_add(fraction)?)
    }

    pub fn divided(self, count: usize) -> Self {
        Self(rounded(self.0, count.max(1) as i128))
    }

    /// How many percent of `whole` it is.
    pub fn percent_of(self, whole: Self) -> Option<Self> {
        let scaled = self.0.checked_mul(100 * 1_000_000)?.checked_div(whole.0)?;
        Self::bounded(scaled.checked_mul(ONE / 1_000_000)?)
    }

    /// How many decimal places it needs.
    pub fn places(self) -> u32 {
        (0..PLACES).find(|places| self.0 % 10_i128.pow(PLACES - places) == 0).unwrap_or(PLACES)
    }

    /// As a language writes it: 1,234.50 or 1.234,50.
    pub fn written(self, places: u32, language: Language) -> String {
        let (group, mark) = match language {
            Language::English => (',', '.'),
            Language::French => ('\u{202f}', ','),
            _ => ('.', ','),
        };
        let places = places.min(PLACES);
        let scaled = rounded(self.0, 10_i128.pow(PLACES - places));
        let digits = format!("{:0width$}", scaled.abs(), width = places as usize + 1);
        let (whole, fraction) = digits.split_at(digits.len() - places as usize);
        let mut text = String::from(if scaled < 0 { "-" } else { "" });
        for (index, digit) in whole.chars().enumerate() {
            if index > 0 && (whole.len() - index) % 3 == 0 {
                text.push(group);
            }
            text.push(digit);
        }
        if places > 0 { format!("{text}{mark}{fraction}") } else { text }
    }

    /// A number of hours as 7:30, or 7:30:15.
    pub fn as_duration(self) -> String {
        let seconds = rounded(self.0.abs(), ONE / 3600);
        let time = format!("{}{}:{:02}", if self.0 < 0 { "-" } else { "" }, seconds / 3600, seconds / 60 % 60);
        if seconds % 60 == 0 { time } else { format!("{time}:{:02}", seconds % 60) }
    }
}

/// A quotient, with a half going away from zero.
fn rounded(dividend: i128, divisor: i128) -> i128 {
    dividend / divisor + i128::from((dividend % divisor).abs() >= divisor - divisor / 2) * dividend.signum()
}

impl Add for Decimal {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl AddAssign for Decimal {
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

impl Sub for Decimal {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl Neg for Decimal {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

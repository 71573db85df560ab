//! How something repeats: an iCalendar recurrence rule, followed on the wall clock so that 8:00 stays 8:00.

use chrono::{NaiveDateTime, TimeDelta, TimeZone};
use ember_protocol::{Error, Result};
use rrule::{Frequency, RRule, RRuleSet, Unvalidated};

use crate::words::among;

/// A recurrence rule from a first time.
#[derive(Debug, Clone)]
pub struct Rule {
    pub(super) rule: RRule<Unvalidated>,
    pub(super) start: NaiveDateTime,
    /// The value of `UNTIL`. Its zone is the caller's to judge, so [`Rule::times`] doesn't stop at it.
    pub until: Option<String>,
}

const PARTS: &str =
    "FREQ INTERVAL COUNT WKST BYSECOND BYMINUTE BYHOUR BYDAY BYMONTHDAY BYYEARDAY BYWEEKNO BYMONTH BYSETPOS";

impl Rule {
    /// Reads a rule such as `FREQ=WEEKLY;BYDAY=MO`, leaving out the empty and private parts that some programs write.
    pub fn new(text: &str, start: NaiveDateTime) -> Result<Self> {
        let upper = text.to_uppercase().replace(char::is_whitespace, "");
        let parts = upper.trim_start_matches("RRULE:").split(';').filter_map(|part| part.split_once('='));
        let until = parts.clone().find(|(name, _)| *name == "UNTIL").map(|(_, value)| value.to_owned());
        let kept: Vec<String> = parts
            .filter(|&(name, value)| among(name, PARTS) && !value.is_empty())
            .filter(|&(name, value)| !matches!(name, "COUNT" | "INTERVAL") || value.parse().is_ok_and(|n: u32| n > 0))
            .map(|(name, value)| format!("{name}={value}"))
            .collect();
        let unreadable = |error| Error::bad_input(format!("The repeat rule \"{text}\" can't be followed ({error})."));
        let rule = Self { rule: kept.join(";").parse().map_err(unreadable)?, start, until };
        rule.set(start).map_err(unreadable)?;
        Ok(rule)
    }

    /// Its times in order, from `from` on.
    pub fn times(&self, from: NaiveDateTime) -> impl Iterator<Item = NaiveDateTime> + use<> {
        let set = self.set(self.skip_to(from)).ok();
        let times = set.into_iter().flat_map(|set| (&set).into_iter());
        // A count keeps a rule from skipping ahead, so the walk needs an end of its own.
        times.take(2_000_000).map(|time| time.naive_utc()).skip_while(move |&time| time < from)
    }

    /// Its first time after `after`, for a rule whose `UNTIL` is on the same wall clock.
    pub fn next(&self, after: NaiveDateTime) -> Option<NaiveDateTime> {
        let within = |time: &NaiveDateTime| {
            let written = time.format("%Y%m%dT%H%M%S").to_string();
            self.until.as_deref().is_none_or(|until| written.get(..until.len()).unwrap_or(&written) <= until)
        };
        self.times(after).find(|&time| time > after).filter(within)
    }

    fn set(&self, start: NaiveDateTime) -> Result<RRuleSet, rrule::RRuleError> {
        Ok(self.rule.clone().build(rrule::Tz::UTC.from_utc_datetime(&start))?.limit())
    }

    /// A later start with the same times from `from` on, so that an old series costs no more than a new one.
    fn skip_to(&self, from: NaiveDateTime) -> NaiveDateTime {
        let unit = match self.rule.get_freq() {
            _ if self.rule.get_count().is_some() => return self.start,
            Frequency::Yearly | Frequency::Monthly => return self.start,
            Frequency::Weekly => 7 * 86_400,
            Frequency::Daily => 86_400,
            Frequency::Hourly => 3600,
            Frequency::Minutely => 60,
            Frequency::Secondly => 1,
        };
        let period = unit * i64::from(self.rule.get_interval().max(1));
        self.start + TimeDelta::seconds(((from - self.start).num_seconds() / period - 1).max(0) * period)
    }
}

//! `calendar.list`: events, free time, and the whole day.

use std::collections::BTreeMap;
use std::ops::Range;

use chrono::{DateTime, NaiveDate, NaiveTime, TimeDelta, Utc};
use ember_language::when::{Now, on_wall_clock};
use ember_language::wording::{bullets, capitalized, literal, quoted, series};
use ember_language::words::{is_pointer, resembling};
use ember_protocol::{Outcome, Result, ToolName};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::entry::{self, Entry};
use super::{answers, sentences as say};
use crate::local::{LocalTool, Prepared, Scope};
use crate::{lists, reminders};

/// Free time is looked for between these hours, unless others are asked about.
const WORKING_HOURS: (u32, u32) = (9, 18);
const MOST_SHOWN: usize = 100;

/// The arguments of `calendar.list`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct List {
    pub from: NaiveDate,
    /// The day after the last.
    pub to: NaiveDate,
    #[serde(default)]
    pub view: View,
    /// Words of the title.
    pub about: Option<String>,
    /// A time of day such as 14:00.
    pub after: Option<NaiveTime>,
    /// A later time of day.
    pub before: Option<NaiveTime>,
    /// The shortest free time that counts.
    pub minutes: Option<u32>,
    /// Leaves out reminders and lists, for a program that may not see them.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[schemars(skip)]
    pub is_events_alone: bool,
}

/// What to show of those days.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum View {
    /// The events.
    #[default]
    Events,
    /// Events, reminders and lists.
    Day,
    /// The time between events.
    Free,
    /// The first event that is still to come.
    Next,
}

impl LocalTool for List {
    const NAME: ToolName = ToolName::CalendarList;
    const DESCRIPTION: &str = "Lists the user's events or free time, or sums up a day with its reminders and lists.";

    fn prepare(mut self, _: &Scope) -> Result<Prepared> {
        // Nobody asks about no days.
        if self.to == self.from {
            self.to = self.from.succ_opt().unwrap_or(self.to);
        }
        Ok(Prepared::reading("Look at your calendar", move |scope| self.show(scope)))
    }
}

impl List {
    fn show(&self, scope: &Scope) -> Result<Outcome> {
        let caveats = crate::caldav::refresh(&scope.cx)
            .into_iter()
            .chain(super::subscriptions::caveat(&scope.cx.state)?)
            .collect();
        let now = &scope.now;
        let mut entries = entry::on_days(scope.store(), self.from, self.to, now)?;
        if let Some(about) = self.about.as_ref().filter(|about| !is_pointer(about)) {
            entries = resembling(about, entries, |entry| entry.instance.title.clone());
        }
        if self.after.is_some() || self.before.is_some() {
            entries.retain(|entry| {
                let (span, hours) = (&entry.instance.span, self.hours(self.day_of(entry, now), (0, 24), now));
                span.start < hours.end && (span.end > hours.start || span.start >= hours.start)
            });
        }
        let mut outcome = Outcome { labels: entry::labels(&entries), caveats, ..Outcome::default() };
        let is_one_day = (self.to - self.from).num_days() == 1 && self.after.is_none() && self.before.is_none();
        let mentions_reminders = self.view == View::Events && self.about.is_none() && entries.is_empty() && is_one_day;
        let language = now.language;
        outcome.text = match (self.view, &self.about) {
            (View::Free, _) => self.free(&mut entries, now),
            (View::Day, _) if entries.is_empty() => answers::no_events(language, self.period(now)),
            (View::Events, None) if entries.is_empty() => answers::nothing(language, self.period(now)),
            (View::Day, _) | (View::Events, None) => self.agenda(&entries, now),
            (View::Events | View::Next, _) => {
                let text = self.found(&mut entries, now);
                outcome.labels = entry::labels(&entries);
                text
            }
        };
        outcome.things = entries.iter().take(MOST_SHOWN).map(Entry::id).collect();
        if self.is_events_alone {
            return Ok(outcome);
        }
        if self.view == View::Day || mentions_reminders {
            append(&mut outcome, &answers::reminders(language), reminders::on_days(self.from, self.to, scope)?);
        }
        if self.view == View::Day {
            append(&mut outcome, &answers::lists(language), lists::open_items(scope)?);
        }
        Ok(outcome)
    }

    /// Tells when the first few are, and leaves only those in `entries`.
    fn found(&self, entries: &mut Vec<Entry>, now: &Now) -> String {
        let language = now.language;
        entries.retain(|entry| entry.instance.span.start > now.time || self.view != View::Next);
        entries.truncate(if self.view == View::Next { 1 } else { 5 });
        let line = |entry: &Entry| answers::takes_place(language, entry.name(now), entry.when(now) + &place(entry));
        match (&entries[..], &self.about) {
            ([], Some(about)) => answers::nothing_like(language, quoted(language, about)),
            ([], None) => answers::nothing_coming(language),
            ([only], _) => line(only),
            (several, _) => bullets(language, several.iter().map(line)),
        }
    }

    fn day_of(&self, entry: &Entry, now: &Now) -> NaiveDate {
        entry.instance.span.start.with_timezone(&now.zone()).date_naive().max(self.from)
    }

    fn hours(&self, day: NaiveDate, usual: (u32, u32), now: &Now) -> Range<DateTime<Utc>> {
        let at = |time: Option<NaiveTime>, hour: u32| {
            let local =
                time.map_or(day.and_time(NaiveTime::MIN) + TimeDelta::hours(hour.into()), |time| day.and_time(time));
            on_wall_clock(local, now.zone()).to_utc()
        };
        at(self.after, usual.0)..at(self.before, usual.1)
    }

    fn period(&self, now: &Now) -> String {
        let last = self.to - TimeDelta::days(1);
        let days = if last <= self.from {
            now.day(self.from)
        } else {
            say::days(now.language, now.date(self.from), now.date(last))
        };
        match self.after.zip(self.before) {
            Some((after, before)) => {
                format!("{days}, {}", answers::between(now.language, now.hour(after), now.hour(before)))
            }
            None => days,
        }
    }

    fn agenda(&self, entries: &[Entry], now: &Now) -> String {
        let mut days: BTreeMap<NaiveDate, Vec<String>> = BTreeMap::new();
        for entry in entries.iter().take(MOST_SHOWN) {
            let line = say::labelled(now.language, entry.hours(now), literal(&entry.instance.title) + &place(entry));
            days.entry(self.day_of(entry, now)).or_default().push(line);
        }
        let mut parts: Vec<String> = days.into_iter().map(|(day, lines)| under_day(day, lines, now)).collect();
        if entries.len() > MOST_SHOWN {
            parts.push(answers::more(now.language, entries.len() - MOST_SHOWN));
        }
        parts.join("\n\n")
    }

    /// Tells the free time, and leaves in `entries` only those that it names.
    fn free(&self, entries: &mut Vec<Entry>, now: &Now) -> String {
        let language = now.language;
        let mut busy = std::mem::take(entries);
        busy.retain(|entry| entry.instance.is_busy);
        if busy.is_empty() {
            return answers::free(language, self.period(now));
        }
        let days = self.from.iter_days().take_while(|&day| day < self.to).take(31);
        let days = days.map(|day| (day, self.gaps(day, &busy, now)));
        let days: Vec<String> =
            days.filter(|(_, gaps)| !gaps.is_empty()).map(|(day, gaps)| under_day(day, gaps, now)).collect();
        let is_narrow =
            self.after.zip(self.before).is_some_and(|(after, before)| before - after <= TimeDelta::hours(2));
        if is_narrow {
            entries.extend(busy.into_iter().take(5));
            let names: Vec<String> =
                entries.iter().map(|entry| format!("{} {}", entry.name(now), entry.when(now))).collect();
            let verdict = if days.is_empty() { answers::not_free(language) } else { answers::partly_free(language) };
            format!("{verdict} {}", answers::you_have(language, series(language, &names)))
        } else if days.is_empty() {
            answers::no_free_time(language, self.period(now))
        } else {
            format!("{}\n\n{}", answers::free_times(language), days.join("\n\n"))
        }
    }

    /// The stretches of a day between these events that are long enough, in words.
    fn gaps(&self, day: NaiveDate, busy: &[Entry], now: &Now) -> Vec<String> {
        let shortest = TimeDelta::minutes(self.minutes.unwrap_or(15).max(1).into());
        let hours = self.hours(day, WORKING_HOURS, now);
        let mut from = hours.start.max(now.time.to_utc());
        let mut gaps = Vec::new();
        for span in busy.iter().map(|entry| &entry.instance.span).chain([&(hours.end..hours.end)]) {
            let to = span.start.min(hours.end);
            if to - from >= shortest {
                gaps.push(say::hours(now.language, now.clock(from), now.clock(to)));
            }
            from = from.max(span.end);
        }
        gaps
    }
}

/// Adds a section under a heading, unless it is blank.
fn append(outcome: &mut Outcome, heading: &str, section: Outcome) {
    if section.text.is_empty() {
        return;
    }
    outcome.text += &format!("\n\n**{heading}**\n{}", section.text);
    outcome.labels.join(&section.labels);
    outcome.things.extend(section.things);
}

fn under_day(day: NaiveDate, lines: Vec<String>, now: &Now) -> String {
    let has_a_word = (day - now.today()).num_days().abs() <= 1;
    let heading = if has_a_word { now.day(day) } else { now.date(day) };
    format!("**{}**\n{}", capitalized(&heading), bullets(now.language, lines))
}

fn place(entry: &Entry) -> String {
    entry.instance.location.as_ref().map(|place| format!(" ({})", literal(place))).unwrap_or_default()
}

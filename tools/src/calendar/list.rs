//! `calendar.list`: events, free time, and the whole day.

use std::collections::BTreeMap;
use std::ops::Range;

use chrono::{DateTime, NaiveDate, NaiveTime, TimeDelta, Utc};
use ember_protocol::{Labels, Outcome, Result};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::entry::{self, Entry};
use crate::local::{LocalTool, Prepared, Scope};
use crate::when::{self, Now, on_wall_clock};
use crate::wording::{bullets, capitalized, literal, quoted, series};
use crate::{lists, reminders};

/// Free time is looked for between these hours, unless others are asked about.
const WORKING_HOURS: (u32, u32) = (9, 18);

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

    fn prepare(self, _: &Scope) -> Result<Prepared> {
        Ok(Prepared::reading("Look at your calendar", move |scope| self.show(scope)))
    }
}

impl List {
    fn show(&self, scope: &Scope) -> Result<Outcome> {
        let caveats = crate::caldav::refresh(&scope.cx).into_iter().collect();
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
        let mut labels = Labels::private();
        let text = match (self.view, &self.about) {
            (View::Free, _) => self.free(&entries, now),
            (View::Day, _) => self.day(&entries, scope, &mut labels)?,
            (View::Events, None) if entries.is_empty() => {
                format!("You have nothing on your calendar {}.", self.period(now))
            }
            (View::Events, None) => self.agenda(&entries, now),
            (view, about) => {
                entries.retain(|entry| entry.instance.span.start > now.time || view != View::Next);
                entries.truncate(if view == View::Next { 1 } else { 5 });
                let line = |entry: &Entry| {
                    format!("{} is {}{}.", quoted(&entry.instance.title), entry.when(now), place(entry))
                };
                match (&entries[..], about) {
                    ([], Some(about)) => format!("I found nothing like {} on your calendar.", quoted(about)),
                    ([], None) => "You have nothing coming up.".to_owned(),
                    ([only], _) => line(only),
                    (several, _) => bullets(several.iter().map(line)),
                }
            }
        };
        let subject = entries.first().filter(|_| entries.len() == 1).map(|only| json!(only.subject()));
        Ok(Outcome { text, labels: entry::labels(&entries).with(&labels), subject, caveats, ..Outcome::default() })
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
            format!("from {} to {}", now.date(self.from), now.date(last))
        };
        let hours = self
            .after
            .zip(self.before)
            .map(|(after, before)| format!(", between {} and {}", now.hour(after), now.hour(before)));
        days + &hours.unwrap_or_default()
    }

    fn agenda(&self, entries: &[Entry], now: &Now) -> String {
        let mut days: BTreeMap<NaiveDate, Vec<String>> = BTreeMap::new();
        for entry in entries.iter().take(100) {
            let line = format!("{}: {}{}", entry.hours(now), literal(&entry.instance.title), place(entry));
            days.entry(self.day_of(entry, now)).or_default().push(line);
        }
        let mut parts: Vec<String> =
            days.into_iter().map(|(day, lines)| format!("{}\n{}", heading(day, now), bullets(lines))).collect();
        parts.extend(
            (entries.len() > 100)
                .then(|| format!("There are {} more. Ask about fewer days to see them.", entries.len() - 100)),
        );
        parts.join("\n\n")
    }

    fn day(&self, entries: &[Entry], scope: &Scope, labels: &mut Labels) -> Result<String> {
        let now = &scope.now;
        let events = match entries {
            [] => format!("You have no events {}.", self.period(now)),
            _ => self.agenda(entries, now),
        };
        let reminders = reminders::on_days(self.from, self.to, scope, labels)?;
        let lists = lists::open_items(scope.store(), labels)?;
        let sections = [("Reminders", reminders), ("Lists", lists)].into_iter().filter(|(_, lines)| !lines.is_empty());
        let sections = sections.map(|(name, lines)| format!("**{name}**\n{}", bullets(lines)));
        Ok(std::iter::once(events).chain(sections).collect::<Vec<_>>().join("\n\n"))
    }

    fn free(&self, entries: &[Entry], now: &Now) -> String {
        let busy: Vec<&Entry> = entries.iter().filter(|entry| entry.instance.is_busy).collect();
        let is_narrow =
            self.after.zip(self.before).is_some_and(|(after, before)| before - after <= TimeDelta::hours(2));
        if busy.is_empty() {
            return format!("You're free {}.", self.period(now));
        } else if is_narrow {
            let names: Vec<String> = busy
                .iter()
                .take(5)
                .map(|entry| format!("{} {}", quoted(&entry.instance.title), entry.when(now)))
                .collect();
            return format!("You have {}.", series(&names));
        }
        let shortest = TimeDelta::minutes(self.minutes.unwrap_or(15).max(1).into());
        let days = self.from.iter_days().take_while(|&day| day < self.to).take(31).filter_map(|day| {
            let hours = self.hours(day, WORKING_HOURS, now);
            let mut from = hours.start.max(now.time.to_utc());
            let mut gaps = Vec::new();
            for span in busy.iter().map(|entry| &entry.instance.span).chain([&(hours.end..hours.end)]) {
                let to = span.start.min(hours.end);
                gaps.extend((to - from >= shortest).then(|| format!("{} to {}", now.clock(from), now.clock(to))));
                from = from.max(span.end);
            }
            (!gaps.is_empty()).then(|| format!("{}\n{}", heading(day, now), bullets(gaps)))
        });
        match days.collect::<Vec<_>>().join("\n\n") {
            none if none.is_empty() => format!("You have no free time {}.", self.period(now)),
            days => format!("You're free at these times.\n\n{days}"),
        }
    }
}

fn heading(day: NaiveDate, now: &Now) -> String {
    format!("**{}**", capitalized(now.day(day).trim_start_matches("on ")))
}

fn place(entry: &Entry) -> String {
    entry.instance.location.as_ref().map(|place| format!(" ({})", literal(place))).unwrap_or_default()
}

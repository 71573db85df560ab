//! The brief: what is worth knowing about the day. Code writes every line, each from one stored thing.

mod outside;
mod sentences;

use std::ops::Range;

use chrono::{DateTime, Datelike, NaiveDate, TimeDelta, Timelike};
use chrono_tz::Tz;
use ember_language::when::{Now, weekday_name};
use ember_language::wording::{capitalized, more, series};
use ember_language::words;
use ember_mind::{Dated, MatterKind, Mind, Urge};
use ember_protocol::{BriefLine, Fact, Labels, LineKind, Link, Moment, Nudge, ReminderKind, Result, Source, ThingId};
use ember_tools::Context;
use ember_tools::things::{self, Thing};
pub(crate) use outside::outside;
pub(crate) use sentences::{no_events, title_of};

use crate::blocking;
use crate::core::{Core, Outside};

/// The most days that a brief covers, and how far ahead a dated thing is near. Each has its own weekday.
pub(crate) const MOST_DAYS: u32 = 7;
const MOST_OPEN: usize = 3;
const MOST_ITEMS: usize = 6;
/// From this hour on, tomorrow's brief would come too late for what needs preparing.
const EVENING: u32 = 17;
/// An event before this hour is early, unless the user is usually about by then.
const EARLY: u32 = 9;
/// How far ahead an event counts as the date of something that the user meant to do.
const PLANNED_WITHIN: TimeDelta = TimeDelta::days(90);

#[derive(Default)]
pub(crate) struct Brief {
    pub lines: Vec<BriefLine>,
    /// The lines that can't wait, each with its text.
    pub urges: Vec<(Urge, String)>,
    pub facts: Vec<Fact>,
    pub labels: Labels,
    pub sources: Vec<Source>,
}

impl Brief {
    pub fn with(mut self, outside: Outside) -> Self {
        self.lines.extend(outside.lines);
        Self { sources: outside.sources, ..self }
    }
}

/// The brief for so many days from today on, without what must be looked up outside.
pub(crate) async fn gather(core: &Core, cx: &Context, days: u32) -> Result<Brief> {
    let (mind, cx) = (core.mind.clone(), cx.clone());
    blocking(move || {
        let now = cx.now();
        let end = now.today() + TimeDelta::days(days.into());
        let mut writer = Writer { mind, cx, now, end, brief: Brief { labels: Labels::private(), ..Brief::default() } };
        writer.write()?;
        writer.brief.lines.sort_by_key(|line| line.kind);
        Ok(writer.brief)
    })
    .await
}

struct Writer {
    mind: Mind,
    cx: Context,
    now: Now,
    /// The day after the brief's last.
    end: NaiveDate,
    brief: Brief,
}

/// An event or a reminder, with when it is.
type Timed<'a> = (&'a Thing, &'a Range<DateTime<Tz>>);

fn timed(things: &[Thing]) -> impl Iterator<Item = Timed<'_>> + Clone {
    things.iter().filter_map(|thing| Some((thing, thing.time.as_ref()?)))
}

impl Writer {
    fn write(&mut self) -> Result<()> {
        let today = self.now.today();
        let events = things::events(&self.cx, today, today + TimeDelta::days(MOST_DAYS.into()))?;
        let (mut reminders, mut items) = (things::reminders(&self.cx)?, things::items(&self.cx)?);
        self.events(&events)?;
        self.clashes(&events)?;
        self.dated(&events)?;
        if !self.mind.is_after_hard_news()? {
            self.open(reminders.iter().chain(&items))?;
            items.retain(|item| !item.is_done);
            self.lists(&items);
        }
        reminders.retain(|reminder| !reminder.is_done && reminder.kind != Some(ReminderKind::Request));
        self.reminders(&reminders);
        Ok(())
    }

    /// The events of the brief's days, and after a single day the first of the next.
    fn events(&mut self, events: &[Thing]) -> Result<()> {
        let (language, tomorrow) = (self.now.language, self.tomorrow());
        let first = timed(events).find(|(event, time)| !event.is_all_day && time.start.date_naive() == tomorrow);
        for (event, time) in timed(events) {
            let is_first = first.is_some_and(|(first, _)| first.id == event.id);
            if time.start.date_naive() >= self.end && !is_first {
                continue;
            }
            let hours = match event.is_all_day {
                true => sentences::all_day(language),
                false => format!("{}–{}", self.now.clock(time.start), self.now.clock(time.end)),
            };
            let place = if event.text.is_empty() { String::new() } else { format!(" ({})", event.text) };
            let text =
                sentences::labelled(language, self.when(time.start.date_naive(), hours), event.title.clone() + &place);
            let hour = time.start.hour();
            let is_early = is_first && !event.repeats && hour < EARLY && !self.mind.is_usually_about(hour);
            let urge = Urge {
                key: format!("early {}", key(&event.id)),
                nudge: Nudge::EarlyStart,
                is_weighty: hour + 2 < EARLY,
            };
            self.add_thing(LineKind::Event, text, event);
            self.may_urge(urge, is_early && self.now.time.hour() >= EVENING)?;
        }
        Ok(())
    }

    fn clashes(&mut self, events: &[Thing]) -> Result<()> {
        let last = self.end.max(self.tomorrow() + TimeDelta::days(1));
        let mut busy: Vec<Timed> = timed(events).filter(|(event, _)| event.is_busy && !event.is_all_day).collect();
        busy.retain(|(_, time)| time.end > self.now.time && time.start.date_naive() < last);
        for (at, (first, earlier)) in busy.iter().enumerate() {
            for (second, later) in busy[at + 1..].iter().filter(|(_, later)| later.start < earlier.end) {
                let (day, language) = (later.start.date_naive(), self.now.language);
                let when = self.when(day, self.now.clock(later.start));
                let text = sentences::labelled(language, when, sentences::clash(language, &first.title, &second.title));
                self.brief.labels.join(&first.labels);
                self.add_thing(LineKind::Clash, text, second);
                let is_today = day == self.now.today();
                let urge = Urge {
                    key: format!("clash {} {}", key(&first.id), key(&second.id)),
                    nudge: Nudge::Clash,
                    is_weighty: is_today,
                };
                let is_near = is_today || (day == self.tomorrow() && self.now.time.hour() >= EVENING);
                self.may_urge(urge, is_near && later.start > self.now.time)?;
            }
        }
        Ok(())
    }

    fn reminders(&mut self, reminders: &[Thing]) {
        let (language, end) = (self.now.language, self.end);
        for (reminder, time) in timed(reminders).filter(|(_, time)| time.start.date_naive() < end) {
            let (kind, label) = match time.start <= self.now.time {
                true => (LineKind::Overdue, sentences::overdue(language)),
                false => {
                    let when = self.when(time.start.date_naive(), self.now.clock(time.start));
                    (LineKind::Reminder, sentences::reminder(language, when))
                }
            };
            self.add_thing(kind, sentences::labelled(language, label, &reminder.title), reminder);
        }
    }

    /// The days that the user has told of, but for those that she has put in her calendar since.
    fn dated(&mut self, events: &[Thing]) -> Result<()> {
        let (language, today) = (self.now.language, self.now.today());
        for dated in self.mind.dated(today, today + TimeDelta::days(i64::from(MOST_DAYS) - 1))? {
            if is_on_calendar(&dated, events) {
                continue;
            }
            let Dated { fact, day, is_big, .. } = dated;
            let text =
                sentences::labelled(language, capitalized(&self.day(day)), sentences::you_said(language, &fact.text));
            self.add(LineKind::Dated, text, Link::Fact { fact: fact.id.clone() });
            let is_near = day == today || (day == self.tomorrow() && self.now.time.hour() >= EVENING);
            let urge = Urge { key: format!("dated {} {day}", fact.id), nudge: Nudge::Dated, is_weighty: is_big };
            self.may_urge(urge, is_near && fact.learned.date_naive() < today)?;
            self.brief.facts.push(fact);
        }
        Ok(())
    }

    /// What is still open. A plan is so no longer once an event, a reminder or an item has taken it up.
    fn open<'a>(&mut self, others: impl Iterator<Item = &'a Thing> + Clone) -> Result<()> {
        let (language, mut matters) = (self.now.language, self.mind.matters()?);
        let Some(since) = matters.last().map(|matter| matter.since.date_naive()) else { return Ok(()) };
        let events = things::events(&self.cx, since, self.now.today() + PLANNED_WITHIN)?;
        matters.retain(|matter| !others.clone().any(|thing| matter.is_met_by(&thing.title)));
        matters.retain(|matter| !events.iter().any(|event| matter.is_met_by(&event.title)));
        for matter in matters.into_iter().take(MOST_OPEN) {
            let label = match matter.kind {
                MatterKind::Choice => sentences::undecided(language),
                MatterKind::Plan => sentences::unplanned(language),
            };
            let link = Link::Message { conversation: matter.conversation, message: matter.message };
            self.add(LineKind::Open, sentences::labelled(language, label, matter.words), link);
        }
        Ok(())
    }

    fn lists(&mut self, items: &[Thing]) {
        let language = self.now.language;
        for items in items.chunk_by(|a, b| a.list == b.list) {
            let (name, shown) = (items[0].list.clone().unwrap_or_default(), &items[..items.len().min(MOST_ITEMS)]);
            shown.iter().for_each(|item| self.brief.labels.join(&item.labels));
            let titles: Vec<&str> = shown.iter().map(|item| item.title.as_str()).collect();
            let listed = match items.len() - shown.len() {
                0 => series(language, &titles),
                left => format!("{} {}", titles.join(", "), more(language, left)),
            };
            let text = sentences::labelled(language, sentences::list(language, &name), listed);
            self.add(LineKind::List, text, Link::Thing { thing: ThingId::List { name } });
        }
    }

    fn add_thing(&mut self, kind: LineKind, text: String, thing: &Thing) {
        self.brief.labels.join(&thing.labels);
        self.add(kind, text, Link::Thing { thing: thing.id.clone() });
    }

    fn add(&mut self, kind: LineKind, text: String, link: Link) {
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        self.brief.lines.push(BriefLine { kind, text, link, raised: None });
    }

    /// Notes whether the last line was spoken of, and that it is to be if it `cannot_wait`.
    fn may_urge(&mut self, urge: Urge, cannot_wait: bool) -> Result<()> {
        let Some(line) = self.brief.lines.last_mut() else { return Ok(()) };
        line.raised = self.cx.state.store.raised_as(&urge.key)?;
        if cannot_wait {
            self.brief.urges.push((urge, line.text.clone()));
        }
        Ok(())
    }

    fn tomorrow(&self) -> NaiveDate {
        self.now.today() + TimeDelta::days(1)
    }

    fn day(&self, day: NaiveDate) -> String {
        match (day - self.now.today()).num_days() {
            ..=0 => sentences::today(self.now.language),
            1 => sentences::tomorrow(self.now.language),
            _ => weekday_name(self.now.language, day.weekday()).into(),
        }
    }

    /// Some hours, after their day unless that is today.
    fn when(&self, day: NaiveDate, hours: String) -> String {
        capitalized(&if day <= self.now.today() { hours } else { format!("{}, {hours}", self.day(day)) })
    }
}

/// Whether one of some events is on a dated thing's day, and is named like it.
pub(crate) fn is_on_calendar(dated: &Dated, events: &[Thing]) -> bool {
    let same_day = timed(events).filter(|(_, time)| time.start.date_naive() == dated.day).map(|(event, _)| event);
    let name = dated.name.as_deref().unwrap_or(&dated.fact.text);
    !words::resembling(name, same_day.collect(), |event| event.title.clone()).is_empty()
}

/// Names an occurrence by its id and its start, so that one which was moved is another.
fn key(thing: &ThingId) -> String {
    match thing {
        // The same moment is written otherwise in another zone.
        ThingId::Event { id, start: Moment::Time(start) } => format!("{id} {}", start.timestamp()),
        other => serde_json::json!(other).to_string(),
    }
}

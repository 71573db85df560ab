//! Questions about the user's own things. The answer comes from those things, or is that there is none.

use chrono::{DateTime, NaiveTime, TimeDelta};
use chrono_tz::Tz;
use ember_language::when::{self, Phrase};
use ember_language::words;
use ember_protocol::{ReminderKind, ToolName};
use ember_tools::calendar::{self, View};
use ember_tools::things::Thing;
use ember_tools::{lists, notes, reminders};

use super::reference::Reference;
use super::{Halt, Resolved, Resolver, sentences};
use crate::errand::Kind;
use crate::errand::things::Show;
use crate::things::{kind, share, time_in};

impl Resolver<'_> {
    /// The calls that answer a question: one, or one for each of the things that it sets side by side.
    pub async fn answer(&mut self, errand: Show) -> Vec<Result<Resolved, Halt>> {
        let mut named = self.things.named_in(&self.turn.text, &self.scene.now);
        named.retain(|thing| thing.time.is_some() && share(thing, &words::stems(&self.turn.text)) == 100);
        if named.len() > 1 && errand.about.is_some() && self.reading.errands.len() == 1 && !self.is_exact {
            let each = |thing: Thing| Ok(self.listing(kind(&thing), Some(thing.title), &Phrase::default(), None));
            return named.into_iter().map(each).collect();
        }
        let count = self.count(&errand).map(|count| Err(Halt::Say(sentences::in_all(self.scene.language(), count))));
        let besides = self.besides(&errand);
        self.show(errand).await.transpose().into_iter().chain(count).chain(besides).collect()
    }

    /// What else answers a question about one thing: how far off it is, or the note that speaks of what is on no list.
    fn besides(&self, errand: &Show) -> Option<Result<Resolved, Halt>> {
        let (name, now) = (errand.about.as_deref().filter(|_| !self.is_exact)?, &self.scene.now);
        let text = |thing: &Thing| format!("{} {}", thing.title, thing.text);
        let found = words::resembling(name, self.things.select(|_| true, &Phrase::default(), now), text);
        let [thing] = &found[..] else { return None };
        if (errand.kind, kind(thing)) == (Kind::Item, Kind::Note) && errand.list.is_none() {
            return Some(Ok(self.listing(Kind::Note, Some(name.into()), &Phrase::default(), None)));
        }
        let days = (thing.time.as_ref()?.start.date_naive() - now.today()).num_days();
        // A name that is only spelled much the same may be one from her documents.
        let is_named = words::stems(name).iter().any(|word| words::stems(&thing.title).contains(word));
        (days > 1 && errand.on.is_none() && is_named)
            .then(|| Err(Halt::Say(sentences::days_off(self.scene.language(), days))))
    }

    /// How many things a question covers, where it asks that and there are some.
    fn count(&mut self, errand: &Show) -> Option<usize> {
        let (now, on) = (self.scene.now, self.times.parse(errand.on.as_deref().unwrap_or_default()));
        let window = self.window(View::Events, None, &on);
        let is_plain = errand.about.as_deref().is_none_or(words::is_pointer) && window.from >= now.today();
        if !errand.count || !is_plain {
            return None;
        }
        let list = self.list(errand.list.as_deref());
        let is_covered = |thing: &&Thing| match (errand.kind, &thing.time) {
            (Kind::Item | Kind::List, _) => kind(thing) == Kind::Item && (list.is_none() || thing.list == list),
            (Kind::Event, Some(time)) => {
                let is_within = time.start.date_naive() < window.to && time.end > now.midnight(window.from);
                kind(thing) == Kind::Event && is_within && (!on.is_timed() || on.fits(time.start, &now))
            }
            (wanted, time) => kind(thing) == wanted && time.as_ref().is_none_or(|time| on.fits(time.start, &now)),
        };
        Some(self.things.all.iter().filter(|thing| !thing.is_done).filter(is_covered).count())
            .filter(|&count| count > 0)
    }

    /// There is no call where only what the user once told Ember can answer.
    async fn show(&mut self, errand: Show) -> Result<Option<Resolved>, Halt> {
        let on = self.times.parse(errand.on.as_deref().unwrap_or_default());
        let mut about = errand.about.as_deref().map(words::tidy).filter(|about| !words::is_all(about));
        if about.as_deref().is_some_and(|about| words::fold(about).starts_with("next"))
            && about.as_deref().is_some_and(|about| words::is_pointer(&about[4..]))
        {
            return Ok(Some(self.calendar(View::Next, None, &on)));
        }
        // The model may put a day, or the kind of thing, where a title belongs.
        let (mut on, mut errand) = (on, errand);
        let said =
            [about.as_deref(), errand.list.as_deref()].into_iter().flatten().flat_map(words::split).collect::<Vec<_>>();
        if !said.is_empty()
            && said.iter().all(|word| words::among(word, "my reminder reminders list"))
            && said != ["list"]
        {
            (errand.kind, errand.list, about) = (Kind::Reminder, None, None);
        }
        if let Some((inner, rest)) = about.as_deref().map(|about| time_in(about, &self.scene.now))
            && !inner.is_empty()
            && errand.kind != Kind::Note
            && words::is_pointer(&rest)
        {
            (on, about) = (inner.filled_from(&on), None);
        }
        let mut list = self.list(errand.list.as_deref());
        if errand.kind == Kind::List && list.is_none() {
            list = self.list(about.take().as_deref());
        }
        let Some(name) = about.filter(|about| !words::is_pointer(about) || self.things.last.len() == 1) else {
            return Ok(Some(self.listing(errand.kind, None, &on, list)));
        };
        let was_doubtful = self.is_doubtful;
        let found = self.shown_by(&name, errand.kind, &on).await?;
        self.is_doubtful = was_doubtful;
        Ok(match found {
            Some(thing) if kind(&thing) == Kind::List => Some(self.listing(Kind::List, None, &on, Some(thing.title))),
            Some(thing) => {
                let about = if crate::things::is_called(&thing, &name) { name } else { thing.title.clone() };
                Some(self.listing(kind(&thing), Some(about), &Phrase::default(), thing.list.clone()))
            }
            None if errand.kind != Kind::Item && self.host.recalls(&self.scene.said).await => None,
            // "Any evenings out next week?" names no title, and the week itself answers it.
            None if errand.kind == Kind::Event && on.names_day() && !self.is_exact => {
                Some(self.listing(Kind::Event, None, &on, list))
            }
            None => Some(self.listing(errand.kind, Some(name), &on, list)),
        })
    }

    /// The thing that a question is about. Only showing it, a part of its title or of a note's text will do.
    async fn shown_by(&mut self, name: &str, wanted: Kind, on: &Phrase) -> Result<Option<Thing>, Halt> {
        let now = self.scene.now;
        let text =
            |thing: &Thing| format!("{} {}", thing.title, if kind(thing) == Kind::Note { &thing.text } else { "" });
        let of_kind = self.things.select(|thing| kind(thing) == wanted, on, &now);
        // "Is tea on the list?" is answered by the list, whatever else speaks of tea.
        let others = self.things.select(|thing| wanted != Kind::Item || thing.kind.is_some(), on, &now);
        let found =
            [of_kind, others].into_iter().find_map(|things| words::resembling(name, things, text).into_iter().next());
        if found.is_some() && !words::is_pointer(name) {
            return Ok(found);
        }
        let reference = Reference::new(wanted, name, |_| true);
        let fits = |thing: &Thing| on.is_empty() || thing.time.as_ref().is_none_or(|time| on.fits(time.start, &now));
        Ok(self
            .find(&reference)
            .await?
            .into_iter()
            .find(|thing| fits(thing) && (wanted != Kind::Item || kind(thing) == wanted)))
    }

    /// The list or note that "read me my shopping list" means, though the model took it for a file.
    pub fn own_named(&self, name: &str) -> Option<Resolved> {
        let named = |wanted, word: &str| {
            let things = self.things.select(|thing| kind(thing) == wanted, &Phrase::default(), &self.scene.now);
            let name = words::fold(name).strip_suffix(word)?.to_owned();
            things.into_iter().find(|thing| name.contains(&words::fold(&thing.title))).map(|thing| thing.title)
        };
        let list =
            named(Kind::List, " list").map(|list| self.listing(Kind::List, None, &Phrase::default(), Some(list)));
        list.or_else(|| Some(self.listing(Kind::Note, Some(named(Kind::Note, " note")?), &Phrase::default(), None)))
    }

    fn listing(&self, kind: Kind, about: Option<String>, on: &Phrase, list: Option<String>) -> Resolved {
        let reminders = |kind| {
            let (from, to) = on.range(&self.scene.now).unzip();
            Resolved::new(ToolName::RemindersList, &reminders::List { from, to, about: about.clone(), kind })
        };
        match kind {
            Kind::Event => self.calendar(View::Events, about, on),
            Kind::Reminder => reminders(None),
            Kind::Timer => reminders(Some(ReminderKind::Timer)),
            Kind::Routine => reminders(Some(ReminderKind::Request)),
            Kind::Item | Kind::List => Resolved::new(ToolName::ListsShow, &lists::Show { list, about }),
            Kind::Note => Resolved::new(ToolName::NotesSearch, &notes::Search { query: about.unwrap_or_default() }),
        }
    }

    pub fn calendar(&self, view: View, about: Option<String>, on: &Phrase) -> Resolved {
        Resolved::new(ToolName::CalendarList, &self.window(view, about, on))
    }

    /// The days and hours that a question about the calendar covers.
    fn window(&self, view: View, about: Option<String>, on: &Phrase) -> calendar::List {
        let now = &self.scene.now;
        let days = match view {
            _ if about.is_some() || view == View::Next => 400,
            View::Events if !on.is_timed() => 7,
            _ => 1,
        };
        let (mut from, mut to) = on.range(now).unwrap_or((now.today(), now.today() + TimeDelta::days(days)));
        let hour = |hour| NaiveTime::from_hms_opt(hour, 0, 0).unwrap_or(NaiveTime::MIN - TimeDelta::minutes(1));
        let earliest = if view == View::Free { 8 } else { 0 };
        let (mut after, mut before) = on.hours().map(|(from, to)| (hour(from.max(earliest)), hour(to))).unzip();
        if view == View::Free {
            from = from.max(now.today()).min(to - TimeDelta::days(1));
        }
        let times = on.clock_times();
        if let Some(&time) = times.iter().find(|&&time| time >= hour(7)).or(times.first()) {
            let start = on.moment(from.and_time(time), now);
            // A time in another zone can fall on another day here.
            let (time, days) = (start.time(), start.date_naive() - from);
            (from, to) = (from + days, to + days);
            let end = on.ending(start, now).unwrap_or(start + TimeDelta::hours(1));
            (after, before) = (Some(time), Some(if end.time() > time { end.time() } else { hour(24) }));
        }
        let minutes =
            on.length.filter(|length| length.seconds > 0).and_then(|length| (length.seconds / 60).try_into().ok());
        calendar::List { is_events_alone: false, from, to, view, about, after, before, minutes }
    }

    /// The start of the first stretch of free time that is long enough, on the hour or half past, in working hours.
    pub fn first_free(&self, on: &Phrase, length: TimeDelta) -> Option<DateTime<Tz>> {
        let (now, window) = (&self.scene.now, self.window(View::Free, None, on));
        let (open, close) =
            (window.after.or(NaiveTime::from_hms_opt(9, 0, 0))?, window.before.or(NaiveTime::from_hms_opt(18, 0, 0))?);
        let busy: Vec<_> = self
            .things
            .all
            .iter()
            .filter(|thing| thing.is_busy)
            .chain(&self.planned)
            .filter_map(|thing| thing.time.as_ref())
            .collect();
        let days = window.from.iter_days().take_while(|day| *day < window.to);
        let starts = days.flat_map(|day| {
            let halves = (0..48).map(move |half| day.and_time(open) + TimeDelta::minutes(30 * half));
            halves.take_while(move |start| *start + length <= day.and_time(close))
        });
        starts.map(|start| when::on_wall_clock(start, now.zone())).find(|&start| {
            start > now.time && busy.iter().all(|span| span.end <= start || span.start >= start + length)
        })
    }

    /// Whether nothing keeps the user busy then.
    pub fn is_free(&self, on: &Phrase) -> bool {
        let window = self.window(View::Free, None, on);
        let clashes = |thing: &Thing| {
            let Some(span) = thing.time.as_ref().filter(|_| thing.is_busy) else { return false };
            let (start, end) = (span.start.naive_local(), span.end.naive_local());
            window.from.iter_days().take_while(|day| *day < window.to).any(|day| {
                let until =
                    window.before.map_or(day.and_time(NaiveTime::MIN) + TimeDelta::days(1), |time| day.and_time(time));
                start < until && end > day.and_time(window.after.unwrap_or(NaiveTime::MIN))
            })
        };
        !self.things.all.iter().any(clashes)
    }
}

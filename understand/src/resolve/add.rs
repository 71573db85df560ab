//! New reminders, events, items and notes.

use chrono::{DateTime, TimeDelta};
use chrono_tz::Tz;
use ember_language::when::{self, Doubt, Length, Phrase, Relation};
use ember_language::wording::{self, capitalized};
use ember_language::{pattern, words};
use ember_protocol::{Labels, Moment, ReminderKind, Text, ThingId, ToolName};
use ember_tools::things::Thing;
use ember_tools::{calendar, lists, notes, reminders};

use super::anchor::USUAL_LEAD_MINUTES;
use super::{Halt, Resolved, Resolver, sentences};
use crate::errand::Quote;
use crate::errand::things::{Add, Event, Note, Remind, Routine, Timer};

/// A reminder at a spoken time, with its rule on the clock that it keeps to.
fn reminder_at(text: String, phrase: &Phrase, now: &when::Now) -> Result<reminders::Add, Doubt> {
    let (due, zone) = (phrase.due(now)?, phrase.kept_zone(now));
    let repeats = phrase.repeats(due.with_timezone(&zone.unwrap_or(now.zone())), now);
    Ok(reminders::Add { text, due: due.fixed_offset(), repeats, kind: None, zone: zone.map(|zone| zone.name().into()) })
}

/// These read the same in all six languages.
const USUAL_TIMERS: [&str; 3] = ["5 min", "10 min", "30 min"];

impl Resolver<'_> {
    pub async fn remind(&mut self, errand: Remind) -> Result<Resolved, Halt> {
        let (now, language) = (self.scene.now, self.scene.language());
        let time = errand.when.as_deref();
        let anchor = self.anchor(time.unwrap_or_default(), &errand.what).await?;
        let (mut text, mut labels) = (self.title(&errand.what, time), Labels::default());
        if words::stems(&text).is_empty() {
            let thing =
                anchor.as_ref().map(|anchor| &anchor.thing).or(self.only_last().filter(|_| !errand.what.is_empty()));
            let thing = thing.ok_or_else(|| Halt::lacks("what", sentences::remind_of_what(language)))?;
            (text, labels) = (thing.title.clone(), Labels { private: false, ..thing.labels.clone() });
        }
        let lacks_time = |doubt: Doubt| Halt::lacks_time("when", doubt, language, &sentences::remind_when(language));
        let arguments = match &anchor {
            Some(anchor) => {
                let due = self.beside(anchor, time.unwrap_or_default(), None).map_err(lacks_time)?.fixed_offset();
                // It keeps its moment, as the thing that it is counted from does.
                let zone = Some(now.zone().name().into());
                reminders::Add { text: capitalized(&text), due, zone, ..Default::default() }
            }
            None => {
                let phrase = self.times.of_new(time, &[&text]).end_as_start().into_distance().in_place();
                reminder_at(capitalized(&text), &phrase, &now).map_err(lacks_time)?
            }
        };
        Ok(Resolved { labels, ..Resolved::new(ToolName::RemindersAdd, &arguments) })
    }

    pub fn timer(&mut self, errand: Timer) -> Result<Resolved, Halt> {
        let (now, language) = (self.scene.now, self.scene.language());
        let said = errand.length.rsplit(';').next().unwrap_or_default().trim();
        let length = match said.parse::<u16>() {
            Ok(minutes) => Some(TimeDelta::minutes(minutes.into())),
            Err(_) => self
                .times
                .length(said)
                .map(Length::delta)
                .or_else(|| Some(self.times.checked(said).due(&now).ok()? - now.time)),
        };
        let due =
            length.filter(|length| length.num_seconds() > 0).and_then(|length| now.time.checked_add_signed(length));
        let due = due.ok_or_else(|| {
            Halt::lacks_one_of("length", sentences::how_long(language), USUAL_TIMERS.map(String::from).into())
        })?;
        let length = wording::length(language, due - now.time);
        let text = match errand.name.map(|name| words::tidy(&name)).filter(|name| !words::is_pointer(name)) {
            Some(name) => capitalized(&sentences::named_timer(language, name, length)),
            None => sentences::timer(language, length),
        };
        let arguments =
            reminders::Add { text, due: due.fixed_offset(), kind: Some(ReminderKind::Timer), ..Default::default() };
        Ok(Resolved::new(ToolName::RemindersAdd, &arguments))
    }

    pub fn routine(&mut self, errand: Routine) -> Result<Resolved, Halt> {
        let (now, language) = (self.scene.now, self.scene.language());
        let text = capitalized(&self.title(&errand.request, errand.when.as_deref()));
        let phrase = self.times.of_new(errand.when.as_deref(), &[&text]).into_distance();
        let reminder = reminder_at(text, &phrase, &now)
            .map_err(|doubt| Halt::lacks_time("when", doubt, language, &sentences::do_when(language)))?;
        let arguments = reminders::Add { kind: Some(ReminderKind::Request), ..reminder };
        Ok(Resolved::new(ToolName::RemindersAdd, &arguments))
    }

    pub async fn event(&mut self, errand: Event) -> Result<Resolved, Halt> {
        let (now, language) = (self.scene.now, self.scene.language());
        let time = errand.when.as_deref();
        let mut title = self.title(&errand.title, time);
        // "A 30-minute call" is called "Call", and says how long it is.
        let mut length = errand.length.as_deref().and_then(|length| self.times.stated_length(length));
        if let (Phrase { length: Some(own), .. }, rest) = when::read(&title, &now)
            && !words::stems(&rest).is_empty()
        {
            (title, length) = (pattern!(r"(?i)^(?:an? )?of ").replace(&rest, "").into_owned(), length.or(Some(own)));
        }
        title = pattern!(r"(?i)^(?:an?|my|the) ").replace(&title, "").into_owned();
        let mut labels = Labels::default();
        if words::stems(&title).is_empty() {
            let last = self.only_last().filter(|_| !errand.title.is_empty());
            let thing = last.ok_or_else(|| Halt::lacks("title", sentences::call_what(language)))?;
            (title, labels) = (thing.title.clone(), Labels { private: false, ..thing.labels.clone() });
        }
        let place = errand.place.as_deref().map(words::tidy).filter(|place| !place.is_empty());
        let lacks_time = |doubt: Doubt| Halt::lacks_time("when", doubt, language, &sentences::when_is_it(language));
        let mut arguments = calendar::Add {
            title: capitalized(&title),
            start: Moment::Day(now.today()),
            end: None,
            notes: None,
            location: place.clone(),
            repeats: None,
            alert_minutes: errand.alert.as_deref().map(|alert| self.minutes_ahead(alert)),
            attendees: self.addresses(),
            shared: errand.shared && ember_tools::caldav::is_set_up(&self.scene.cx),
        };
        let has_hour = time.map_or(self.times.has_own_hour(), |time| self.times.parse(time).has_hour());
        let span = match self.anchor(time.unwrap_or_default(), &errand.title).await? {
            Some(anchor) => {
                let (time, said) = (time.unwrap_or_default(), self.times.message_without(&[]));
                let length = length.or_else(|| when::read(&said, &now).0.length.filter(|_| self.times.is_alone));
                let length = length.filter(|length| length.seconds > 0).map(Length::delta);
                let start = self.beside(&anchor, time, length).map_err(lacks_time)?;
                let is_touching = anchor.relation == Some(Relation::Before)
                    && length.is_none()
                    && when::distance(time, &now).is_none_or(|(by, _)| by == Length::default());
                let length = length.unwrap_or(TimeDelta::hours(1));
                let start = anchor.thing.time.filter(|_| is_touching).map_or(start, |span| span.start - length);
                arguments.start = Moment::Time(start.fixed_offset());
                arguments.end = Some(Moment::Time((start + length).fixed_offset()));
                start..start + length
            }
            None if errand.first_free && !has_hour => {
                let (within, length) =
                    (self.times.checked(time.unwrap_or_default()), length.map_or(TimeDelta::hours(1), Length::delta));
                let start = self
                    .first_free(&within, length)
                    .ok_or_else(|| Halt::lacks("when", sentences::no_free_time(language)))?;
                arguments.start = Moment::Time(start.fixed_offset());
                arguments.end = Some(Moment::Time((start + length).fixed_offset()));
                start..start + length
            }
            None => {
                let others =
                    [title.as_str(), place.as_deref().unwrap_or_default(), errand.alert.as_deref().unwrap_or_default()];
                let mut phrase = self.times.of_new(time, &others);
                phrase.length = length.or(phrase.length);
                // A "Halloween party" with no day is likelier on that day than today.
                let occasion = when::read(&format!("on {title}"), &now).0;
                if !phrase.names_day() && !phrase.is_repeated() && phrase.has_hour() && occasion.names_day() {
                    (phrase, self.is_doubtful) = (phrase.filled_from(&occasion), true);
                }
                arguments.location =
                    place.or_else(|| phrase.place.as_deref().filter(|_| phrase.zone.is_none()).map(when::zone::title));
                let (start, end) = self.span(&phrase, &title, &mut arguments).map_err(lacks_time)?;
                arguments.repeats = phrase.repeats(start, &now);
                start..end.unwrap_or(start + TimeDelta::hours(1))
            }
        };
        // What follows in the same message may be counted from it.
        let id = ThingId::Event { id: "".into(), start: arguments.start };
        self.planned.push(Thing { time: Some(span), ..Thing::new(id, arguments.title.clone()) });
        Ok(Resolved { labels, ..Resolved::new(ToolName::CalendarAdd, &arguments) })
    }

    /// Fills in an event's start and end. Several days, or an occasion with no hour, take whole days.
    fn span(
        &self,
        phrase: &Phrase,
        title: &str,
        event: &mut calendar::Add,
    ) -> Result<(DateTime<Tz>, Option<DateTime<Tz>>), Doubt> {
        let now = &self.scene.now;
        let is_occasion = self.says_all_day()
            || self.reading.source.is_some()
            || pattern!(r"(?i)\b(?:birthday|anniversary|holidays?|vacation|day off)$").is_match(title);
        let takes_days = is_occasion || phrase.length.is_some_and(|length| length.seconds == 0);
        let start = match phrase.due(now) {
            Err(Doubt::WhatTime) if !phrase.is_timed() && takes_days && phrase.fits(now.time, now) => {
                now.midnight(now.today())
            }
            due => due?,
        };
        let end = phrase.ending(start, now);
        let is_all_day =
            !phrase.is_timed() && (is_occasion || end.is_some_and(|end| end.date_naive() > start.date_naive()));
        let moment = |time: DateTime<Tz>| {
            if is_all_day { Moment::Day(time.date_naive()) } else { Moment::Time(time.fixed_offset()) }
        };
        (event.start, event.end) = (moment(start), end.map(moment));
        Ok((start, end))
    }

    pub fn add(&mut self, errand: Add) -> Result<Resolved, Halt> {
        let language = self.scene.language();
        let mut labels = Labels::default();
        let mut items: Vec<String> = Vec::new();
        for item in errand.items.iter().map(|item| words::tidy(item)).filter(|item| !item.is_empty()) {
            if !words::stems(&item).is_empty() {
                items.push(item);
                continue;
            }
            for thing in &self.things.last {
                labels.untrusted.extend(thing.labels.untrusted.iter().cloned());
                items.push(thing.title.clone());
            }
        }
        let last = self.things.last.iter().find_map(|thing| match &thing.id {
            ThingId::List { name } => Some(name.clone()),
            _ => thing.list.clone(),
        });
        let names = self.things.list_names();
        let only = names.first().filter(|_| names.len() == 1).cloned();
        let list = self.list(errand.list.as_deref()).or(last).or(only).ok_or_else(|| {
            Halt::lacks_one_of("list", sentences::which_list(language), names.iter().take(5).cloned().collect())
        })?;
        if items.is_empty() && names.contains(&list) {
            return Err(Halt::lacks("items", sentences::add_what(language)));
        }
        Ok(Resolved { labels, ..Resolved::new(ToolName::ListsAdd, &lists::Add { list, items, replaces: None }) })
    }

    /// Items from a text: a call for each that isn't on the list yet, so that each can be picked or left.
    pub fn add_each(&mut self, errand: Add) -> Vec<Result<Resolved, Halt>> {
        let (language, list) = (self.scene.language(), self.list(errand.list.as_deref()));
        let open = self.things.all.iter().filter(|thing| thing.list.is_some() && thing.list == list && !thing.is_done);
        let open: Vec<Vec<String>> = open.map(|thing| words::stems(&thing.title)).collect();
        // "A splash of milk" is the milk that is there, and "milk chocolate" isn't.
        let is_listed = |item: &Quote| open.iter().any(|own| !own.is_empty() && words::stems(item).ends_with(own));
        let (listed, new): (Vec<Quote>, Vec<Quote>) = errand.items.iter().cloned().partition(is_listed);
        let mut results = Vec::new();
        if !listed.is_empty() {
            let names: Vec<String> = listed.iter().map(|item| wording::literal(item)).collect();
            results.push(Err(Halt::Say(sentences::already_listed(language, wording::series(language, &names)))));
        }
        let size = if self.is_doubtful { 1 } else { new.len().max(1) };
        results.extend(new.chunks(size).map(|items| self.add(Add { items: items.to_vec(), ..errand.clone() })));
        results
    }

    /// The list of that name. A new one's name is the user's, or that of one of the two lists that everyone has.
    pub fn list(&mut self, name: Option<&str>) -> Option<String> {
        let name = name
            .map(words::tidy)
            .filter(|name| !name.is_empty() && !matches!(words::fold(name).as_str(), "list" | "it" | "all"))?;
        let names = self.things.list_names();
        let list = lists::resolve_in(self.scene.language(), &name, &names);
        let own = words::split(&self.scene.said);
        let is_known = names.contains(&list) || ["shopping", "to-do"].contains(&list.as_str());
        self.is_doubtful |= !is_known && !words::split(&list).iter().all(|word| own.contains(word));
        Some(list)
    }

    pub fn note(&mut self, errand: Note) -> Result<Resolved, Halt> {
        let text = words::unquoted(&errand.text);
        if text.is_empty() {
            return Err(Halt::lacks("text", sentences::note_what(self.scene.language())));
        }
        let blank = super::shared::is_result(&text).then_some(("text", Text::Result));
        let arguments = notes::Add { text: capitalized(&text), title: errand.title.as_deref().map(words::tidy) };
        Ok(Resolved { blank, ..Resolved::new(ToolName::NotesAdd, &arguments) })
    }

    /// A quote without the errand's own time, which a model sometimes leaves in it.
    fn title(&self, quote: &str, time: Option<&str>) -> String {
        let now = &self.scene.now;
        let (inner, rest) = when::read(quote, now);
        let is_own = match time {
            _ if self.is_exact || !(inner.names_day() || inner.has_hour()) || words::stems(&rest).is_empty() => false,
            Some(time) => inner.is_backed_by(&[self.times.parse(time)], now) || self.times.is_stale(time),
            None => true,
        };
        let title = if is_own { &rest } else { quote };
        // A "thanks" within the message is a part of the title, and only one at its end is said to Ember.
        let is_within = words::fold(words::without_courtesy(&self.turn.text)).contains(&words::fold(title));
        words::tidy(if is_within { title } else { words::without_courtesy(title) })
    }

    pub fn minutes_ahead(&mut self, alert: &str) -> u32 {
        let distance = when::distance(alert, &self.scene.now).map(|(length, _)| length);
        let minutes = distance
            .or_else(|| self.times.length(alert))
            .map_or(USUAL_LEAD_MINUTES, |length| length.delta().num_minutes());
        minutes.unsigned_abs().try_into().unwrap_or(u32::MAX)
    }

    pub fn only_last(&self) -> Option<&Thing> {
        self.planned.last().or(self.things.last.first().filter(|_| self.things.last.len() == 1))
    }

    fn says_all_day(&self) -> bool {
        pattern!(r"(?i)\ball[ -]day\b").is_match(&self.scene.said)
    }

    /// The mail addresses in the message, which are an event's guests.
    fn addresses(&self) -> Vec<String> {
        let address = pattern!(r"(?i)[a-z0-9._%+-]+@[a-z0-9-]+(?:\.[a-z0-9-]+)+");
        let first_line = self.scene.said.lines().next().unwrap_or_default();
        address.find_iter(first_line).map(|found| found.as_str().to_owned()).collect()
    }
}

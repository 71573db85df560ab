//! Moving, rewording, finishing and removing what is there.

use chrono::{DateTime, TimeDelta};
use chrono_tz::Tz;
use ember_language::when::{self, Doubt, Length, Phrase};
use ember_language::wording::capitalized;
use ember_language::words;
use ember_protocol::{EventId, Moment, ReminderId, ThingId, ToolName};
use ember_tools::things::{self, Thing};
use ember_tools::{calendar, lists, notes, reminders};

use super::anchor::is_timed;
use super::reference::Reference;
use super::{Halt, Resolved, Resolver, sentences};
use crate::errand::things::{Edit, EditNote, Move, Remove, Tick};
use crate::errand::{Kind, Quote};
use crate::things::{blocking, kind};

const SNOOZE_MINUTES: i64 = 10;

impl Resolver<'_> {
    pub async fn shift(&mut self, errand: Move) -> Result<Resolved, Halt> {
        let (now, language) = (self.scene.now, self.scene.language());
        let name = words::without_all(&errand.name);
        let on = self.times.parse(errand.on.as_deref().unwrap_or_default());
        let thing = self.one(&Reference { on, ..Reference::new(errand.kind, &name, is_timed) }, "name").await?;
        let span = thing.time.clone().ok_or_else(|| Halt::Say(sentences::nothing_like_that(language)))?;
        let has_rung = thing.kind.is_some() && (thing.rang.is_some() && thing.repeats || span.start <= now.time);
        let to = errand.to.as_deref().unwrap_or_default();
        let mut length = errand.length.as_deref().and_then(|length| self.times.length(length));
        let mut target = Phrase::default();
        let anchor = if when::relation(to).is_some() { self.anchor(to, &errand.name).await? } else { None };
        let anchor = anchor.filter(|anchor| anchor.thing.id != thing.id);
        let is_anchored = anchor.is_some();
        let start = if let Some(anchor) = anchor {
            self.beside(&anchor, to, Some(span.end - span.start))
        } else if let Some((distance, rest)) = self.times.distance(to) {
            let moved = now.moved(if has_rung { now.time } else { span.start }, distance).ok_or(Doubt::Impossible);
            moved.and_then(|moved| if rest.has_hour() { rest.replacing(moved, &now) } else { Ok(moved) })
        } else {
            target = self.times.checked(to);
            // "Postpone it until 5" is a new start, and for an event that has one, "until 5" may be its end.
            if thing.kind.is_some() || target.names_day() {
                target = target.end_as_start();
            }
            let bare = target.length.filter(|_| !target.names_day() && !target.is_timed() && !target.is_repeated());
            let bare = bare.or(length.take_if(|_| thing.kind.is_some()));
            match bare.map(|bare| self.times.own_distance().unwrap_or(bare)) {
                Some(by) => {
                    target = Phrase::default();
                    now.moved(if has_rung { now.time } else { span.start }, by).ok_or(Doubt::Impossible)
                }
                None if target.is_empty() && has_rung => Ok(now.time + TimeDelta::minutes(SNOOZE_MINUTES)),
                None if !target.has_start() && (length.is_some() || target.ending(span.start, &now).is_some()) => {
                    Ok(span.start)
                }
                None if target.is_repeated() && !target.names_day() && !target.is_timed() => {
                    first_of_repeat(&target, span.start, &now)
                }
                None => target.replacing(span.start, &now),
            }
        };
        let start =
            start.map_err(|doubt| Halt::lacks("to", doubt.question(language, &sentences::move_when(language))))?;
        match &thing.id {
            ThingId::Reminder { id } => {
                let keeps_moment = is_anchored || (has_rung && target.is_empty());
                let zone = if keeps_moment { Some(now.zone()) } else { target.kept_zone(&now) };
                Ok(move_reminder(id, start, zone, &target, has_rung && thing.repeats && target.is_empty(), &now))
            }
            ThingId::Event { id, start: occurrence } => {
                let is_series =
                    target.is_repeated() || thing.repeats && (self.means_series(&thing) || words::is_all(&errand.name));
                self.move_event(id, Some(*occurrence).filter(|_| !is_series), &thing, start, &target, length).await
            }
            _ => Err(Halt::Say(sentences::nothing_like_that(language))),
        }
    }

    async fn move_event(
        &self,
        id: &EventId,
        occurrence: Option<Moment>,
        thing: &Thing,
        mut start: DateTime<Tz>,
        target: &Phrase,
        length: Option<Length>,
    ) -> Result<Resolved, Halt> {
        let now = &self.scene.now;
        let old = thing.time.as_ref().map_or(start, |span| span.start);
        if occurrence.is_none() {
            // A series is moved by its first occurrence.
            let (cx, id) = (self.scene.cx.clone(), id.clone());
            let first = blocking(move || things::first_start(&cx, &id)).await?;
            start = when::on_wall_clock(first.naive_local() + (start.naive_local() - old.naive_local()), now.zone());
        }
        let moment = |time: DateTime<Tz>| {
            if thing.is_all_day && !target.is_timed() {
                Moment::Day(time.date_naive())
            } else {
                Moment::Time(time.fixed_offset())
            }
        };
        let end = length.and_then(|length| now.moved(start, length)).or_else(|| target.ending(start, now));
        let arguments = calendar::Move {
            start: Some(moment(start)),
            end: end.map(moment),
            repeats: target.repeats(start, now),
            occurrence,
            ..calendar::Move::of(id.clone())
        };
        Ok(Resolved::new(ToolName::CalendarMove, &arguments))
    }

    /// Whether all of a repeating event is meant: the user says so, or has only just made it.
    fn means_series(&self, thing: &Thing) -> bool {
        let was_added =
            self.scene.last.iter().any(|(call, outcome)| {
                call.tool == ToolName::CalendarAdd.as_str() && outcome.things.contains(&thing.id)
            });
        was_added || words::is_all(&self.scene.said)
    }

    pub async fn edit(&mut self, errand: Edit) -> Result<Resolved, Halt> {
        let Edit { kind: read_as, name, when: to, length, .. } = errand.clone();
        if to.is_some() || length.is_some() {
            let mut moved = self.shift(Move { kind: read_as, name, to, length, on: None }).await?;
            let field = if moved.call.tool == ToolName::CalendarMove.as_str() { "title" } else { "text" };
            if let Some(title) = errand.title.filter(|title| !words::is_pointer(title)) {
                moved.call.arguments[field] = capitalized(&words::tidy(&title)).into();
            }
            if let Some(place) = errand.place.filter(|_| field == "title") {
                moved.call.arguments["location"] = words::tidy(&place).into();
            }
            return Ok(moved);
        }
        let language = self.scene.language();
        let thing =
            self.one(&Reference::new(errand.kind, &errand.name, |thing| kind(thing) != Kind::List), "name").await?;
        let title = errand.title.as_deref().map(words::tidy);
        let lacks_title = || Halt::lacks("title", sentences::change_what(language));
        Ok(match &thing.id {
            ThingId::Event { id, start } => {
                let arguments = calendar::Move {
                    title: title.as_deref().map(capitalized),
                    location: errand.place.as_deref().map(words::tidy),
                    alert_minutes: errand.alert.as_deref().map(|alert| self.minutes_ahead(alert)),
                    ..calendar::Move::of(id.clone())
                };
                if arguments == calendar::Move::of(id.clone()) {
                    return Err(lacks_title());
                }
                let occurrence = Some(*start).filter(|_| !thing.repeats);
                Resolved::new(ToolName::CalendarMove, &calendar::Move { occurrence, ..arguments })
            }
            ThingId::Reminder { id } => {
                let text = Some(capitalized(&title.ok_or_else(lacks_title)?));
                Resolved::new(ToolName::RemindersMove, &reminders::Move { text, ..reminders::Move::of(id.clone()) })
            }
            ThingId::Item { id } => {
                let (list, items) = (thing.list.clone().unwrap_or_default(), vec![title.ok_or_else(lacks_title)?]);
                Resolved::new(ToolName::ListsAdd, &lists::Add { list, items, replaces: Some(id.clone()) })
            }
            ThingId::List { .. } | ThingId::Note { .. } => return Err(Halt::Ask(sentences::change_what(language))),
        })
    }

    pub async fn edit_note(&mut self, errand: EditNote) -> Result<Resolved, Halt> {
        let name = self.note_named(&errand.name).await?.title;
        let tidy = |quote: Option<Quote>| quote.as_deref().map(words::tidy);
        let (append, find, replace) = (tidy(errand.add), tidy(errand.old), tidy(errand.new));
        let arguments = match (append, find, replace) {
            (None, None, None) => return Err(Halt::lacks("add", sentences::change_what(self.scene.language()))),
            (None, Some(find), replace) => {
                notes::Edit { name, find: Some(find), replace: Some(replace.unwrap_or_default()), ..Default::default() }
            }
            (append, _, new) => notes::Edit { name, append: append.or(new), ..Default::default() },
        };
        Ok(Resolved::new(ToolName::NotesEdit, &arguments))
    }

    /// A note by its name, or else by its text.
    async fn note_named(&mut self, name: &str) -> Result<Thing, Halt> {
        let is_note = |thing: &Thing| kind(thing) == Kind::Note;
        let notes = self.things.select(is_note, &Phrase::default(), &self.scene.now);
        let is_named = !words::matching(name, notes.clone(), |note| note.title.clone()).is_empty();
        match &words::matching(name, notes, |note| note.text.clone())[..] {
            [only] if !is_named && !words::is_pointer(name) => Ok(only.clone()),
            _ => self.one(&Reference::new(Kind::Note, name, is_note), "name").await,
        }
    }

    pub async fn remove(&mut self, errand: Remove) -> Vec<Result<Resolved, Halt>> {
        let on = self.times.checked(errand.on.as_deref().unwrap_or_default());
        let names_day = on.names_day();
        let suits: fn(&Thing) -> bool = match errand.kind {
            _ if errand.ticked => |thing| thing.is_done && kind(thing) == Kind::Item,
            Kind::List | Kind::Note => |_| true,
            _ => |thing| !matches!(kind(thing), Kind::List | Kind::Note),
        };
        let list = self.list(errand.list.as_deref());
        // "All of the shopping list" is its items.
        let kind = if errand.kind == Kind::List && list.is_some() && errand.names.iter().any(|name| words::is_all(name))
        {
            Kind::Item
        } else {
            errand.kind
        };
        let reference = Reference { on, list: list.filter(|_| kind == Kind::Item), ..Reference::new(kind, "", suits) };
        let (things, mut results) = self.selection(reference, &errand.names, &errand.except).await;
        let mut calls = removals(&things);
        for thing in &things {
            let ThingId::Event { id, start } = &thing.id else { continue };
            let is_series = thing.repeats && !names_day && self.means_series(thing);
            if thing.repeats && !names_day && !is_series && self.answered != Some("series") {
                let question = sentences::one_or_all(self.scene.language(), thing.line(&self.scene.now));
                self.shown.join(&thing.labels);
                results.push(Err(Halt::lacks("series", question)));
                continue;
            }
            let arguments = calendar::Remove { id: id.clone(), occurrence: Some(*start).filter(|_| !is_series) };
            calls.push(Resolved::new(ToolName::CalendarRemove, &arguments));
        }
        calls.into_iter().map(Ok).chain(results).collect()
    }

    pub async fn tick(&mut self, errand: Tick, done: bool) -> Vec<Result<Resolved, Halt>> {
        let suits: fn(&Thing) -> bool = if done {
            |thing| thing.kind.is_some() || kind(thing) == Kind::Item
        } else {
            |thing| thing.is_done && kind(thing) == Kind::Item
        };
        let list = self.list(errand.list.as_deref());
        let kind = if errand.kind.pick([true, true, false, false]) { Kind::Reminder } else { Kind::Item };
        let reference = Reference { list: list.filter(|_| kind == Kind::Item), ..Reference::new(kind, "", suits) };
        let (things, results) = self.selection(reference, &errand.names, &errand.except).await;
        let (items, reminders) = ids(&things);
        let items = (!items.is_empty())
            .then(|| Resolved::new(ToolName::ListsDone, &lists::Done { ids: items, done: Some(done) }));
        let reminders = reminders.into_iter().map(|id| Resolved::new(ToolName::RemindersDone, &reminders::Done { id }));
        items.into_iter().chain(reminders).map(Ok).chain(results).collect()
    }

    /// The things that some names mean, and why the other names mean none.
    async fn selection(
        &mut self,
        mut reference: Reference<'_>,
        names: &[Quote],
        except: &[Quote],
    ) -> (Vec<Thing>, Vec<Result<Resolved, Halt>>) {
        // A list that the model only guessed at must not hide an item that is on another.
        let is_listed = |name: &Quote| {
            self.things.all.iter().any(|thing| thing.list == reference.list && crate::things::is_called(thing, name))
        };
        if !names.iter().any(|name| words::is_all(name) || is_listed(name)) && !self.is_exact {
            reference.list = None;
        }
        let (mut things, mut halts): (Vec<Thing>, Vec<_>) = (Vec::new(), Vec::new());
        let pointer = [Quote::from("it")];
        for name in if names.is_empty() { &pointer[..] } else { names } {
            let reference = Reference { name, on: reference.on.clone(), list: reference.list.clone(), ..reference };
            let found = match reference.kind {
                Kind::Note if !words::is_all(name) => self.note_named(name).await.map(|note| vec![note]),
                _ => self.several(&reference).await,
            };
            match found {
                Ok(found) => {
                    found.into_iter().for_each(|thing| things.extend((!things.contains(&thing)).then_some(thing)))
                }
                Err(halt) => halts.push(Err(halt)),
            }
        }
        for name in except {
            let kept = words::matching(name, things.clone(), |thing| thing.title.clone());
            self.is_doubtful |= kept.is_empty();
            things.retain(|thing| !kept.contains(thing));
        }
        // Items that the user lists are one change, and those that a selection catches are each one.
        self.more_changes += things.len().saturating_sub(names.len().max(1))
            * usize::from(things.iter().all(|thing| kind(thing) != Kind::Event));
        (things, halts)
    }
}

fn move_reminder(
    id: &ReminderId,
    due: DateTime<Tz>,
    zone: Option<Tz>,
    target: &Phrase,
    is_snooze: bool,
    now: &when::Now,
) -> Resolved {
    let arguments = if is_snooze {
        let minutes = ((due - now.time).num_seconds() + 59) / 60;
        reminders::Move { snooze_minutes: minutes.try_into().ok(), ..reminders::Move::of(id.clone()) }
    } else {
        reminders::Move {
            due: Some(due.fixed_offset()),
            repeats: target.repeats(due.with_timezone(&zone.unwrap_or(now.zone())), now),
            // An hour with no zone is on the user's clock. A day or a distance leaves it on the one that it has.
            zone: zone.map(|zone| zone.name().into()).or_else(|| target.is_timed().then(String::new)),
            ..reminders::Move::of(id.clone())
        }
    };
    Resolved::new(ToolName::RemindersMove, &arguments)
}

/// The calls that remove things other than events.
fn removals(things: &[Thing]) -> Vec<Resolved> {
    let (items, reminders) = ids(things);
    let mut calls = Vec::new();
    calls.extend(
        (!items.is_empty()).then(|| Resolved::new(ToolName::ListsRemove, &lists::Remove { ids: items, list: None })),
    );
    calls.extend(
        (!reminders.is_empty())
            .then(|| Resolved::new(ToolName::RemindersRemove, &reminders::Remove { ids: reminders })),
    );
    calls.extend(things.iter().filter_map(|thing| match &thing.id {
        ThingId::List { name } => {
            Some(Resolved::new(ToolName::ListsRemove, &lists::Remove { ids: Vec::new(), list: Some(name.clone()) }))
        }
        ThingId::Note { name } => Some(Resolved::new(
            ToolName::NotesEdit,
            &notes::Edit { name: name.clone(), delete: Some(true), ..Default::default() },
        )),
        _ => None,
    }));
    calls
}

fn ids(things: &[Thing]) -> (Vec<ember_protocol::ItemId>, Vec<ReminderId>) {
    let (mut items, mut reminders) = (Vec::new(), Vec::new());
    for thing in things {
        match &thing.id {
            ThingId::Item { id } => items.push(id.clone()),
            ThingId::Reminder { id } => reminders.push(id.clone()),
            _ => {}
        }
    }
    (items, reminders)
}

/// The first time from `old` on that fits a new repeat, at the old hour: "every other week" keeps the day, and
/// "every Friday" doesn't.
fn first_of_repeat(repeat: &Phrase, old: DateTime<Tz>, now: &when::Now) -> Result<DateTime<Tz>, Doubt> {
    let rule = when::Rule::new(&repeat.repeats(old, now).ok_or(Doubt::Unclear)?, old.naive_local());
    let first = rule.ok().and_then(|rule| rule.next(old.naive_local() - TimeDelta::seconds(1)));
    Ok(first.map_or(old, |first| when::on_wall_clock(first, now.zone())))
}

//! Finds a verb that can't be what a message asked for. The model then reads it again without that verb.

use ember_language::when::{self, Now};
use ember_language::words::{self, Topic};
use ember_tools::things::Thing;

use crate::errand::Kind;
use crate::errand::things::{Add, Edit, Event, Extent, Move, Remind};
use crate::things::{Things, is_called, kind};
use crate::{Errand, notation};

const MOST_LOOK_UP_WORDS: usize = 35;

/// The verbs that a second reading may use.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Verbs {
    AllBut(String),
    /// That one, or talk.
    Only(&'static str),
}

impl Verbs {
    pub fn has(&self, verb: &str) -> bool {
        match self {
            Self::AllBut(barred) => verb != barred,
            Self::Only(wanted) => [wanted, "talk"].contains(&verb),
        }
    }
}

/// A reading beside the message that it is of.
struct Check<'a> {
    errands: &'a [Errand],
    message: &'a str,
    things: &'a Things,
    now: &'a Now,
}

/// The verbs to read a message with again, if one of its errands contradicts it.
pub(crate) fn misfit(errands: &[Errand], message: &str, things: &Things, now: &Now) -> Option<Verbs> {
    let check = Check { errands, message, things, now };
    Some(match errands.iter().find(|errand| check.contradicts(errand))? {
        // The message names the kind of thing that it wants.
        Errand::Remind(_) => Verbs::Only("add_event"),
        Errand::AddItem(Add { list: Some(list), .. }) if Topic::Memory.is_in(list) => Verbs::Only("remember"),
        Errand::AddEvent(event) if !Topic::Reminder.is_in(&event.title) => Verbs::Only("remind"),
        Errand::Mail(_) if Topic::Reminder.is_in(message) => Verbs::Only("remind"),
        Errand::Mail(_) => Verbs::Only("invite"),
        Errand::Edit(edit @ Edit { kind: Kind::Item | Kind::Note, .. }) if !check.names_only_the_new(edit) => {
            Verbs::Only("edit_note")
        }
        other => Verbs::AllBut(notation::parts(other).0),
    })
}

impl Check<'_> {
    fn contradicts(&self, errand: &Errand) -> bool {
        let is_alone = self.errands.iter().all(|other| other.tool() == errand.tool() || !other.has_consequences());
        match errand {
            Errand::AddItem(add) => self.is_no_item(add),
            Errand::Move(moved) => self.is_no_move(moved),
            Errand::Edit(edit) => self.names_only_the_new(edit) || is_alone && self.is_no_edit(edit),
            Errand::Remove(remove) => remove.names.iter().any(|name| is_anchor(name, self.message)),
            Errand::Remind(remind) => {
                is_alone && self.says_beside(&remind.what, Topic::Event) && !self.says(Topic::Reminder)
            }
            Errand::AddEvent(event) => {
                is_alone && event.alert.is_none() && self.says(Topic::Reminder) && !self.says(Topic::Event)
            }
            Errand::Mail(mail) => {
                let named = self.things.named_in(self.message, self.now);
                let is_about = |thing: &&Thing| mail.about.as_ref().is_some_and(|about| is_called(thing, about));
                let mut meant = self.things.last.iter().chain(&named).chain(self.things.all.iter().filter(is_about));
                let has_event = meant.any(|thing| kind(thing) == Kind::Event);
                let invites = has_event && self.says(Topic::Invitation);
                is_alone && (invites || self.says(Topic::Reminder) && !self.says(Topic::Mail))
            }
            // So many words about nothing of the user's ask for more than a look at her things.
            Errand::Show(_) => {
                let topics = [Topic::Event, Topic::Reminder, Topic::List, Topic::Note];
                words::split(self.message).len() > MOST_LOOK_UP_WORDS
                    && !self.names_a_thing()
                    && !topics.into_iter().any(|topic| self.says(topic))
            }
            Errand::Note(note) => self.is_no_note(&note.text),
            Errand::Brief(period) => self.is_no_day(&period.when),
            Errand::Calc(calc) => has_day_and_hour(&calc.sum, self.now),
            // "What time is the meeting?" doesn't ask the clock.
            Errand::Clock(clock) => {
                clock.place.is_none() && (self.names_a_thing() || words::names_a_kind(self.message))
            }
            _ => false,
        }
    }

    /// A list has no place for an hour, and isn't started unless the user speaks of one.
    fn is_no_item(&self, add: &Add) -> bool {
        let list = words::fold(add.list.as_deref().unwrap_or_default());
        let is_new = !list.is_empty()
            && !self.things.list_names().contains(&list)
            && !Topic::List.is_in(&list)
            && !Topic::List.is_in(self.message);
        let is_said = !list.is_empty() && words::fold(self.message).contains(&list);
        if is_said && !is_new {
            return false;
        }
        // Neither the calendar nor Ember's memory is a list, by whatever name.
        let is_made_up = is_new && (!is_said || Topic::Event.is_in(&list) || Topic::Memory.is_in(&list));
        let has_hour = has_day_and_hour(self.message, self.now);
        let takes_time = |errand: &Errand| !matches!(errand, Errand::IfFree(_)) && !notation::times(errand).is_empty();
        is_made_up || has_hour && !self.errands.iter().any(takes_time)
    }

    /// It would rename a thing that only its new name speaks of: "sweet potatoes" says nothing of the potatoes.
    fn names_only_the_new(&self, edit: &Edit) -> bool {
        let (name, title) = (words::stems(&edit.name), words::stems(edit.title.as_deref().unwrap_or_default()));
        let times = |stems: &[String], stem| stems.iter().filter(|own| *own == stem).count();
        let said = words::stems(self.message);
        let is_only_in_title = |stem| title.contains(stem) && times(&said, stem) <= times(&title, stem);
        self.things.last.is_empty() && (1..title.len()).contains(&name.len()) && name.iter().all(is_only_in_title)
    }

    /// It would change a list where the user speaks of a note, or leave out the hour that she gave or make it a place.
    fn is_no_edit(&self, edit: &Edit) -> bool {
        if matches!(edit.kind, Kind::Item | Kind::Note) {
            return self.says_beside(&edit.name, Topic::Note) && !self.says(Topic::List);
        }
        if edit.place.as_deref().is_some_and(|place| has_day_and_hour(place, self.now)) {
            return true;
        }
        let has_hour = |text: &str| when::read(text, self.now).0.has_hour();
        let takes_time = edit.when.is_some() || edit.alert.is_some() || edit.extent != Extent::default();
        let quotes = notation::quotes(&Errand::Edit(edit.clone()));
        // Beside a new place, an hour may only say which thing is meant.
        let is_only_placed = edit.place.is_some() && !self.has_time_of_nothing();
        !is_only_placed && !takes_time && has_hour(self.message) && !quotes.iter().any(|quote| has_hour(quote))
    }

    /// Whether the message names a day and an hour at which none of the things that it may mean is.
    fn has_time_of_nothing(&self) -> bool {
        let named = self.things.named_in(self.message, self.now);
        let starts: Vec<_> =
            self.things.last.iter().chain(&named).filter_map(|thing| Some(thing.time.as_ref()?.start)).collect();
        let mut times = when::mentions(self.message, self.now).into_iter().map(|(_, phrase)| phrase);
        times.any(|time| time.has_hour() && time.names_day() && !starts.iter().any(|start| time.fits(*start, self.now)))
    }

    fn is_no_move(&self, moved: &Move) -> bool {
        let to = moved.to.as_deref().unwrap_or_default();
        let named = self.things.named_in(self.message, self.now);
        let name = match &named[..] {
            [only] if words::is_pointer(&moved.name) && self.things.last.is_empty() => &only.title,
            _ => &*moved.name,
        };
        let is_from_itself = is_anchor(name, self.message) || is_anchor(name, to);
        // Nothing is moved to other company, or to another thing with a name like its own.
        let rest = when::read(to, self.now).1;
        let is_look_alike = words::stems(&rest).iter().any(|word| words::stems(name).contains(word));
        let has_company = Topic::Company.is_in(&rest) || is_look_alike && when::relation(to).is_none();
        // With no time to move to and nothing of the user's to move, it is some other moving.
        let has_time =
            !when::mentions(self.message, self.now).is_empty() || when::length_in(self.message, self.now).is_some();
        let is_of_nothing = moved.to.is_some() && !has_time && !self.names_a_thing() && self.things.last.is_empty();
        let own = words::split(self.message);
        let is_made_up = !has_time
            && !own.iter().any(|word| word.starts_with(|c: char| c.is_ascii_digit()))
            && to.contains(|c: char| c.is_ascii_digit())
            && !self.things.last.iter().any(|thing| is_hour_of(thing, to, self.now));
        is_from_itself
            || has_company
            || is_of_nothing
            || is_made_up
            || matches!(moved.kind, Kind::Item | Kind::List | Kind::Note)
    }

    /// A question's words, picked and put in another order, are what to look for and nothing to keep.
    fn is_no_note(&self, text: &str) -> bool {
        let is_quoted = words::split(self.message).join(" ").contains(&words::split(text).join(" "));
        words::is_question(self.message) && !is_quoted && !self.says(Topic::Note)
    }

    fn is_no_day(&self, phrase: &str) -> bool {
        !phrase.is_empty() && when::read_known(phrase, self.now).is_empty()
    }

    fn names_a_thing(&self) -> bool {
        !self.things.named_in(self.message, self.now).is_empty()
    }

    fn says(&self, topic: Topic) -> bool {
        topic.is_in(self.message)
    }

    /// Whether the message speaks of a topic outside a title.
    fn says_beside(&self, title: &str, topic: Topic) -> bool {
        let (title, mut rest) = (words::split(title), words::split(self.message));
        rest.retain(|word| !title.contains(word));
        topic.is_in(&rest.join(" "))
    }
}

fn has_day_and_hour(text: &str, now: &Now) -> bool {
    when::mentions(text, now).iter().any(|(_, phrase)| phrase.has_hour() && phrase.names_day())
}

/// Whether a thing is what a text counts from. Then something new is asked for, and no change to the thing.
fn is_anchor(name: &str, text: &str) -> bool {
    when::relation(text).is_some_and(|(_, after)| {
        let before = words::stems(&text[..text.find(after).unwrap_or_default()]);
        let (named, after) = (words::stems(name), words::stems(after));
        named.iter().any(|word| after.contains(word) && !before.contains(word))
    })
}

/// Whether a time has a thing's hour, in either half of the day.
fn is_hour_of(thing: &Thing, time: &str, now: &Now) -> bool {
    let Some(start) = thing.time.as_ref().map(|span| span.start.time()) else { return false };
    let hours = when::read_known(time, now).clock_times();
    hours.iter().any(|&hour| (hour - start).num_minutes() % (12 * 60) == 0)
}

/// Whether a reading moves something to what is no time at all, which may be its new name or place.
pub(crate) fn moves_to_no_time(errands: &[Errand], now: &Now) -> bool {
    let [Errand::Move(Move { to: Some(to), .. })] = errands else { return false };
    // An hour in front makes a time of a mere "pm".
    let is_half = when::read_whole(&format!("1:00 {}", &**to), now).is_some();
    when::read_known(to, now).is_empty()
        && when::distance(to, now).is_none()
        && when::relation(to).is_none()
        && !is_half
}

/// Drops the errands that only repeat a part of another.
pub(crate) fn without_echoes(errands: Vec<Errand>, message: &str) -> Vec<Errand> {
    let is_echo = |errand: &Errand| {
        errands.iter().filter(|other| *other != errand).any(|other| match (errand, other) {
            (
                Errand::AddItem(add),
                Errand::AddEvent(Event { title, .. }) | Errand::Remind(Remind { what: title, .. }),
            ) => {
                !Topic::List.is_in(message)
                    && add.items.iter().all(|item| words::fold(title).contains(&words::fold(item)))
            }
            // What comes off one list goes on another only where the user speaks of one.
            (Errand::AddItem(add), Errand::Remove(remove)) => !Topic::List.is_in(message) && add.items == remove.names,
            (Errand::Move(moved), Errand::Remind(remind)) => {
                moved.to.is_some() && moved.to == remind.when && words::is_pointer(&moved.name)
            }
            _ => false,
        })
    };
    errands.iter().filter(|errand| !is_echo(errand)).cloned().collect()
}

/// Whether some words name the kind of thing that an errand adds.
pub(crate) fn names_kind_of(errand: &Errand, text: &str) -> bool {
    match errand {
        Errand::Note(_) => Topic::Note.is_in(text),
        Errand::AddItem(_) => Topic::List.is_in(text),
        Errand::Remind(_) => Topic::Reminder.is_in(text),
        Errand::AddEvent(_) => Topic::Event.is_in(text),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use chrono::TimeZone;
    use ember_protocol::{DateOrder, Language};

    use super::*;

    #[test]
    fn a_verb_that_the_message_contradicts_is_found() {
        let time = chrono_tz::UTC.with_ymd_and_hms(2026, 3, 11, 10, 0, 0).unwrap();
        let now = Now::new(time, DateOrder::DayFirst, Language::English);
        for (message, reading, verb) in [
            ("Add a viewing on Monday at 4", r#"add_item("a viewing", list="shopping")"#, Some("add_item")),
            ("a viewing for the planner, Monday at 4", r#"add_item("viewing", list="planner")"#, Some("add_item")),
            ("jot the fair in my calendar", r#"add_item("fair", list="calendar")"#, Some("add_item")),
            ("I row. Put that in your memory", r#"add_item("row", list="memory")"#, Some("add_item")),
            ("torch goes under camping", r#"add_item("torch", list="camping")"#, None),
            ("get us a boat", r#"add_item("boat", list="transport")"#, Some("add_item")),
            ("we need salt", r#"add_item("salt", list="shopping")"#, None),
            ("an event to ring Al at 4", r#"remind("ring Al", when="at 4")"#, Some("remind")),
            ("poke me about the event at 4", r#"remind("the event", when="at 4")"#, None),
            ("a walk an hour after the exam", r#"move(event, "exam", to="an hour after")"#, Some("move")),
            ("push the exam back an hour", r#"move(event, "exam", to="an hour later")"#, None),
            ("shift my pension to bonds", r#"move(reminder, "pension", to="bonds")"#, Some("move")),
            ("tea prep friday at 2", r#"move(event, "exam prep", to="tea prep friday at 2")"#, Some("move")),
            ("the gym reminder is at 8 tomorrow", r#"add_event("gym reminder", when="8 tomorrow")"#, Some("add_event")),
            ("the gala starts at 8pm", r#"edit(event, "gala", title="gala")"#, Some("edit")),
            ("gala prep on Monday at 4", r#"edit(event, "gala", place="gala prep")"#, Some("edit")),
            ("gala prep on Monday at 4", r#"edit(event, "gala", place="prep on Monday at 4")"#, Some("edit")),
            ("call the gala a ball", r#"edit(event, "gala", title="ball")"#, None),
            ("we need sweet potatoes", r#"edit(item, "potatoes", title="sweet potatoes")"#, Some("edit")),
            ("make the potatoes sweet potatoes", r#"edit(item, "potatoes", title="sweet potatoes")"#, None),
            ("the fee is 9 now, fix my note", r#"edit(item, "fee", title="9")"#, Some("edit")),
            ("if 4pm today is free add a swim", "if_free(\"4pm today\")\nadd_item(\"swim\")", Some("add_item")),
            ("what time is the meeting", "clock()", Some("clock")),
            ("sum up rules.txt", r#"brief("rules.txt")"#, Some("brief")),
            ("what should I know for Friday", r#"brief("Friday")"#, None),
            ("How deep was the lake in 1900?", r#"note("lake 1900 deep")"#, Some("note")),
            ("can you jot down that the lake is deep?", r#"note("the lake is deep")"#, None),
            ("cal: bowls fri 2pm", r#"calc("bowls fri 2pm")"#, Some("calc")),
            (
                &"I skip supper and should eat better, so what now? ".repeat(4),
                r#"show(list, about="supper")"#,
                Some("show"),
            ),
            ("72 hours in days", r#"calc("72 hours in days")"#, None),
        ] {
            let errands = notation::parse(reading).unwrap();
            let verbs = misfit(&errands, message, &Things::default(), &now);
            assert_eq!(verbs.is_some(), verb.is_some(), "{message}");
            assert!(verbs.zip(verb).is_none_or(|(verbs, verb)| !verbs.has(verb) && verbs.has("talk")), "{message}");
        }
    }
}

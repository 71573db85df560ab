//! The user's things as a message finds them, and which of them some words name.

use std::collections::HashSet;

use chrono::TimeDelta;
use ember_language::when::{self, Now, Phrase};
use ember_language::words;
use ember_protocol::{Error, ReminderKind, Result, ThingId};
use ember_tools::things::{self, Thing};

use crate::errand::Kind;
use crate::{Scene, Turn};

/// How far ahead an event is looked for by its name.
const COMING_DAYS: i64 = 400;

#[derive(Debug, Clone, Default)]
pub(crate) struct Things {
    /// Events in order, then reminders, items, lists and notes.
    pub all: Vec<Thing>,
    /// What "it" and "the second one" point at, in the order shown.
    pub last: Vec<Thing>,
}

impl Things {
    pub async fn load(scene: &Scene, turn: &Turn) -> Result<Self> {
        let choices = turn.question().map_or(&[][..], |question| &question.choices);
        let touched = scene.last.iter().flat_map(|(_, outcome)| &outcome.things);
        let last: Vec<ThingId> = if choices.is_empty() { touched.cloned().collect() } else { choices.to_vec() };
        let (cx, today) = (scene.cx.clone(), scene.now.today());
        blocking(move || {
            // A year of a very full calendar is more than can be listed.
            let events = |days| things::events(&cx, today, today + TimeDelta::days(days));
            let events = events(COMING_DAYS).or_else(|_| events(14))?;
            let all = [events, things::reminders(&cx)?, things::items(&cx)?, things::lists(&cx)?, things::notes(&cx)?];
            let last = last.iter().take(50).filter_map(|id| things::get(&cx, id).transpose()).collect::<Result<_>>()?;
            Ok(Self { all: all.concat(), last })
        })
        .await
    }

    /// The things that are `wanted` and fit `on`, with each series once, as its next occurrence.
    pub fn select(&self, wanted: impl Fn(&Thing) -> bool, on: &Phrase, now: &Now) -> Vec<Thing> {
        let fits = |thing: &&Thing| on.is_empty() || thing.time.as_ref().is_some_and(|time| on.fits(time.start, now));
        let mut found: Vec<&Thing> = self.all.iter().filter(|thing| wanted(thing)).filter(fits).collect();
        if !on.names_day() {
            // What is over counts only when nothing is to come.
            found.sort_by_key(|thing| {
                kind(thing) == Kind::Event && thing.time.as_ref().is_some_and(|time| time.end < now.time)
            });
        }
        let mut seen = HashSet::new();
        found.retain(|thing| match &thing.id {
            ThingId::Event { id, .. } if !on.names_day() => seen.insert((id, &thing.title)),
            _ => true,
        });
        found.into_iter().cloned().collect()
    }

    /// The open things that a message names, the best first: by at least half of their titles' words, or by one and
    /// their day, as in "Friday's lunch".
    pub fn named_in(&self, message: &str, now: &Now) -> Vec<Thing> {
        let said = words::stems(message);
        let open = self.select(|thing| !thing.is_done && kind(thing) != Kind::List, &Phrase::default(), now);
        let mut named: Vec<(usize, Thing)> = open.into_iter().map(|thing| (share(&thing, &said), thing)).collect();
        let days: Vec<Phrase> = when::mentions(message, now)
            .into_iter()
            .filter(|(span, _)| message[span.clone()].ends_with("'s") || message[span.clone()].ends_with("’s"))
            .map(|(_, phrase)| phrase)
            .collect();
        let is_of_its_day = |thing: &Thing| {
            thing.time.as_ref().is_some_and(|time| days.iter().any(|day| day.fits(time.start, now)))
                && words::stems(&thing.title).iter().any(|word| said.contains(word))
        };
        named.retain(|(share, thing)| *share >= 50 || is_of_its_day(thing));
        named.sort_by_key(|(share, _)| std::cmp::Reverse(*share));
        named.into_iter().map(|(_, thing)| thing).collect()
    }

    pub fn list_names(&self) -> Vec<String> {
        self.all.iter().filter(|thing| kind(thing) == Kind::List).map(|list| list.title.clone()).collect()
    }
}

pub(crate) fn kind(thing: &Thing) -> Kind {
    match (&thing.id, thing.kind) {
        (ThingId::Event { .. }, _) => Kind::Event,
        (ThingId::Reminder { .. }, Some(ReminderKind::Timer)) => Kind::Timer,
        (ThingId::Reminder { .. }, Some(ReminderKind::Request)) => Kind::Routine,
        (ThingId::Reminder { .. }, _) => Kind::Reminder,
        (ThingId::Item { .. }, _) => Kind::Item,
        (ThingId::List { .. }, _) => Kind::List,
        (ThingId::Note { .. }, _) => Kind::Note,
    }
}

/// The percentage of a title's words that are among some stems. The first of several is too often a mere verb or
/// kind to count alone: "call" doesn't name "Call Mum".
pub(crate) fn share(thing: &Thing, stems: &[String]) -> usize {
    let own = words::stems(&thing.title);
    let found: Vec<bool> = own.iter().map(|word| stems.iter().any(|other| words::alike(word, other))).collect();
    if own.len() > 1 && !found[1..].contains(&true) {
        return 0;
    }
    100 * found.iter().filter(|&&is_found| is_found).count() / own.len().max(1)
}

/// Whether every word of a name that carries meaning is in a thing's title.
pub(crate) fn is_called(thing: &Thing, name: &str) -> bool {
    let named: Vec<String> = words::split(name).into_iter().filter(|word| !words::is_pointer(word)).collect();
    let (own, named) = (words::stems(&thing.title), words::stems(&named.join(" ")));
    let is_found = |word: &String| own.iter().any(|other| words::alike(word, other));
    !named.is_empty() && named.iter().all(is_found)
}

/// When a name says that its thing is, and the rest of the name: "tomorrow's lunch", "my 3pm", "the Tuesday one".
pub(crate) fn time_in(name: &str, now: &Now) -> (Phrase, String) {
    when::read(&name.strip_suffix(" one").unwrap_or(name).replace("'s ", " ").replace("’s ", " "), now)
}

pub(crate) async fn blocking<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    let done = tokio::task::spawn_blocking(work).await;
    done.map_err(|_| Error::failed("I broke off while working out what you meant. Try saying it another way."))?
}

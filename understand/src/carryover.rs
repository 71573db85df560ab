//! Keeps the turn before from capturing a message that is about something else. With that turn in view, a small model
//! takes "Coffee with Tom on Saturday" for a correction of it. So such a message is read once more, alone.

use ember_language::when::{self, Now, Phrase};
use ember_language::words::{self, Topic};
use ember_tools::things::Thing;

use crate::errand::things::{Edit, Event, Move, Remind};
use crate::errand::{Kind, Quote};
use crate::things::{Things, is_called, kind};
use crate::{Earlier, Errand, notation};

/// Besides its times, a message needs so many words of its own to be about something else.
const FEWEST_WORDS: usize = 2;

/// Whether a reading is about a thing that only the turn before names, though the message could be about another.
pub(crate) fn is_suspected(errands: &[Errand], message: &str, things: &Things, now: &Now) -> bool {
    let own = words::stems(&when::read(message, now).1);
    let is_said = |name: &str| words::stems(name).iter().any(|word| own.iter().any(|other| words::alike(word, other)));
    let is_carried = |name: &Quote| !words::is_all(name) && (words::is_pointer(name) || !is_said(name));
    let asks_of_it = matches!(errands, [Errand::Show(_)]) && Topic::Pointing.is_in(message);
    own.len() >= FEWEST_WORDS
        && !asks_of_it
        && errands.iter().flat_map(named).any(is_carried)
        && !things.last.iter().any(|thing| is_said(&thing.title))
}

/// Takes out what the turn before has done already, and keeps "the same again" of the kind that it was.
pub(crate) fn without_repeats(errands: Vec<Errand>, message: &str, earlier: &Earlier, things: &Things) -> Vec<Errand> {
    let (own, before) = (words::stems(message), words::stems(&earlier.said));
    let is_again = |title: &str, wanted: Kind| {
        let is_last = matches!(&things.last[..], [last] if kind(last) == wanted && is_called(last, title));
        is_last && !words::stems(title).iter().any(|word| own.contains(word))
    };
    let of_its_kind = |errand| match errand {
        Errand::AddEvent(Event { title, when, .. })
            if is_again(&title, Kind::Reminder) && !Topic::Event.is_in(message) =>
        {
            Errand::Remind(Remind { what: title, when })
        }
        other => other,
    };
    let is_repeat = |errand: &Errand| {
        let said = words::stems(&[notation::quotes(errand), notation::times(errand)].concat().join(" "));
        let is_as_before = errand.tool().is_some_and(|tool| earlier.tools.iter().any(|done| done == tool.as_str()));
        let time = words::stems(&notation::times(errand).join(" "));
        is_as_before
            && !time.is_empty()
            && time.iter().all(|word| before.contains(word))
            && !said.iter().any(|word| own.contains(word))
    };
    let (repeats, new): (Vec<_>, Vec<_>) = errands.into_iter().map(of_its_kind).partition(is_repeat);
    if new.is_empty() { repeats } else { new }
}

/// Whether each errand says by itself what it is about, and a new one says when.
pub(crate) fn stands_alone(errands: &[Errand], now: &Now) -> bool {
    errands.iter().all(|errand| match errand {
        Errand::AddEvent(Event { title, when: time, .. }) | Errand::Remind(Remind { what: title, when: time }) => {
            let time = time.as_deref().unwrap_or_default();
            let phrase = when::read_known(time, now);
            let says_day = phrase.names_day() || phrase.is_repeated() || when::distance(time, now).is_some();
            !words::is_pointer(title) && (says_day || phrase.has_hour() && words::stems(title).len() >= FEWEST_WORDS)
        }
        other => !named(other).is_empty() && !named(other).iter().any(|name| words::is_pointer(name)),
    })
}

/// The one other event or reminder that a word of the message names, where the message points at nothing.
pub(crate) fn rival(message: &str, things: &Things, now: &Now) -> Option<Thing> {
    if Topic::Pointing.is_in(message) || when::relation(message).is_some() {
        return None;
    }
    let own = words::stems(&when::read(message, now).1);
    let is_named = |thing: &Thing| words::stems(&thing.title).iter().any(|word| own.contains(word));
    let mut rivals = things.select(|thing| thing.time.is_some() && is_named(thing), &Phrase::default(), now);
    rivals.pop().filter(|_| rivals.is_empty())
}

/// What an errand calls the things that it changes or shows.
fn named(errand: &Errand) -> &[Quote] {
    match errand {
        Errand::Move(Move { name, .. }) | Errand::Edit(Edit { name, .. }) => std::slice::from_ref(name),
        Errand::Remove(remove) => &remove.names,
        Errand::Done(tick) => &tick.names,
        Errand::Show(show) => show.about.as_slice(),
        _ => &[],
    }
}

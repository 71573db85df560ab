//! Keeps the turn before from capturing a message that is about something else. With that turn in view, a small model
//! takes "Coffee with Tom on Saturday" for a correction of it. So such a message is read once more, alone.

use ember_language::when::{self, Now, Phrase};
use ember_language::words::{self, Topic};
use ember_tools::things::Thing;

use crate::Errand;
use crate::errand::Quote;
use crate::errand::things::{Edit, Event, Move, Remind};
use crate::things::Things;

/// Besides its times, a message needs so many words of its own to be about something else.
const FEWEST_WORDS: usize = 2;

/// Whether a reading changes a thing that only the turn before names, though the message could be about another.
pub(crate) fn is_suspected(errands: &[Errand], message: &str, things: &Things, now: &Now) -> bool {
    let own = words::stems(&when::read(message, now).1);
    let is_said = |name: &str| words::stems(name).iter().any(|word| own.iter().any(|other| words::alike(word, other)));
    let is_carried = |name: &Quote| !words::is_all(name) && (words::is_pointer(name) || !is_said(name));
    own.len() >= FEWEST_WORDS
        && errands.iter().flat_map(changed).any(is_carried)
        && !things.last.iter().any(|thing| is_said(&thing.title))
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
        other => !changed(other).is_empty() && !changed(other).iter().any(|name| words::is_pointer(name)),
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

/// What an errand calls the things that it changes.
fn changed(errand: &Errand) -> &[Quote] {
    match errand {
        Errand::Move(Move { name, .. }) | Errand::Edit(Edit { name, .. }) => std::slice::from_ref(name),
        Errand::Remove(remove) => &remove.names,
        Errand::Done(tick) => &tick.names,
        _ => &[],
    }
}

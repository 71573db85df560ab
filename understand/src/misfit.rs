//! Finds a verb that can't be what a message asked for. The model then reads it again without that verb.

use ember_language::when::{self, Now};
use ember_language::words;

use crate::{Errand, notation};

/// The verb of an errand that contradicts the message, if there is one.
pub(crate) fn misfit(errands: &[Errand], message: &str, now: &Now) -> Option<String> {
    let has_time = errands.iter().any(|errand| !notation::times(errand).is_empty());
    let is_misfit = |errand: &&Errand| match errand {
        // A list has no place for an hour, and the message gives one that nothing else takes.
        Errand::AddItem(add) => {
            let has_hour = |text: &str| {
                when::mentions(text, now).iter().any(|(_, phrase)| phrase.has_hour() && phrase.names_day())
            };
            let is_listed = add.list.as_ref().is_some_and(|list| words::fold(message).contains(&words::fold(list)));
            !has_time && !is_listed && has_hour(message)
        }
        // Nothing is moved to before or after itself: the message counts something new from it.
        Errand::Move(moved) => when::relation(message).is_some_and(|(_, name)| {
            let stems = words::stems(name);
            words::stems(&moved.name).iter().any(|word| stems.contains(word))
        }),
        _ => false,
    };
    errands.iter().find(is_misfit).map(|errand| notation::parts(errand).0)
}

/// Drops the errands that only repeat a part of another.
pub(crate) fn without_echoes(errands: Vec<Errand>) -> Vec<Errand> {
    let is_echo = |errand: &Errand| {
        errands.iter().filter(|other| *other != errand).any(|other| match (errand, other) {
            (Errand::AddItem(add), Errand::AddEvent(event)) => add.items.contains(&event.title),
            (Errand::Move(moved), Errand::Remind(remind)) => {
                moved.to.is_some() && moved.to == remind.when && words::is_pointer(&moved.name)
            }
            _ => false,
        })
    };
    errands.iter().filter(|errand| !is_echo(errand)).cloned().collect()
}

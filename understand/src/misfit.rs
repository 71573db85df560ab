//! Finds a verb that can't be what a message asked for. The model then reads it again without that verb.

use ember_language::when::{self, Now};
use ember_language::words;

use crate::errand::Kind;
use crate::errand::things::{Event, Remind};
use crate::{Errand, notation};

/// The words by which the user names a kind of thing.
const EVENT: &str = "event calendar cal diary kalender calendrier agenda calendario evento";
const REMINDER: &str =
    "remind reminder erinnere erinnerung rappelle rappel recuerdame recordatorio ricordami promemoria lembra lembrete";

/// The verb of an errand that contradicts the message, if there is one.
pub(crate) fn misfit(errands: &[Errand], message: &str, lists: &[String], now: &Now) -> Option<String> {
    let has_time = errands.iter().any(|errand| !notation::times(errand).is_empty());
    let says = |title: &str, kind: &str| {
        let title = words::split(title);
        words::split(message).iter().any(|word| words::among(word, kind) && !title.contains(word))
    };
    let is_misfit = |errand: &&Errand| match errand {
        // A list has no place for an hour, and the message gives one that nothing else takes.
        Errand::AddItem(add) => {
            let has_hour = |text: &str| {
                when::mentions(text, now).iter().any(|(_, phrase)| phrase.has_hour() && phrase.names_day())
            };
            let is_listed = add.list.as_ref().is_some_and(|list| {
                words::fold(message).contains(&words::fold(list))
                    || lists.contains(&list.to_lowercase()) && !has_hour(message)
            });
            let is_made_up =
                add.list.as_ref().is_some_and(|list| !speaks_of_a_list(list)) && !speaks_of_a_list(message);
            !is_listed && (is_made_up || !has_time && has_hour(message))
        }
        // The user said which of the two she wants.
        Errand::Remind(remind) => says(&remind.what, EVENT) && !says("", REMINDER) && errands.len() == 1,
        Errand::AddEvent(event) => {
            says(&event.title, REMINDER) && !says("", EVENT) && event.alert.is_none() && errands.len() == 1
        }
        Errand::Mail(_) => says("", REMINDER) && !words::fold(message).contains("mail") && errands.len() == 1,
        Errand::Move(moved) => {
            // Nothing is moved to before or after itself: the message counts something new from it.
            let is_from_itself = when::relation(message).is_some_and(|(_, name)| {
                let stems = words::stems(name);
                words::stems(&moved.name).iter().any(|word| stems.contains(word))
            });
            // Nor to other company, and what has no time can't be given another.
            let rest = when::read(moved.to.as_deref().unwrap_or_default(), now).1;
            let has_company = words::split(&rest).iter().any(|word| words::among(word, "with mit avec con com"));
            is_from_itself || has_company || matches!(moved.kind, Kind::Item | Kind::List | Kind::Note)
        }
        Errand::Calc(calc) => {
            when::mentions(&calc.sum, now).iter().any(|(_, phrase)| phrase.names_day() && calc.sum.contains("day"))
        }
        _ => false,
    };
    errands.iter().find(is_misfit).map(|errand| notation::parts(errand).0)
}

/// Drops the errands that only repeat a part of another.
pub(crate) fn without_echoes(errands: Vec<Errand>, message: &str) -> Vec<Errand> {
    let is_echo = |errand: &Errand| {
        errands.iter().filter(|other| *other != errand).any(|other| match (errand, other) {
            (
                Errand::AddItem(add),
                Errand::AddEvent(Event { title, .. }) | Errand::Remind(Remind { what: title, .. }),
            ) => {
                !speaks_of_a_list(message)
                    && add.items.iter().all(|item| words::fold(title).contains(&words::fold(item)))
            }
            (Errand::Move(moved), Errand::Remind(remind)) => {
                moved.to.is_some() && moved.to == remind.when && words::is_pointer(&moved.name)
            }
            _ => false,
        })
    };
    errands.iter().filter(|errand| !is_echo(errand)).cloned().collect()
}

/// Whether a message has a word for a list, or for one of the two that everyone has.
pub(crate) fn speaks_of_a_list(message: &str) -> bool {
    let folded = words::fold(message);
    ["list", "shopping", "grocer", "to-do", "todo"].iter().any(|word| folded.contains(word))
}

//! Spoken dates and times, read by code in the user's language, zone and date order, and written back in full.

mod backing;
mod day;
mod describe;
mod distance;
mod doubt;
mod hours;
mod leftover;
mod length;
mod lexicon;
mod moment;
mod names;
mod now;
mod phrase;
mod piece;
mod relation;
mod repeat;
mod rule;
mod scan;
#[cfg(test)]
mod tests;
mod time;
mod typed;
pub mod zone;

pub use distance::distance;
pub use doubt::Doubt;
pub use ember_protocol::on_wall_clock;
pub use length::Length;
pub use names::{month as month_name, weekday as weekday_name};
pub use now::Now;
pub use phrase::Phrase;
pub use relation::{Relation, relation};
pub use rule::Rule;
pub use scan::{mentions, read};
pub use typed::typed;

use crate::words::is_pointer;

/// Reads an answer to "When?", where "20 minutes" is from now.
pub fn read_answer(text: &str, now: &Now) -> Phrase {
    read_known(text, now).into_distance()
}

/// Reads words that are known to be about when, where the "4" of "4 instead" is an hour.
pub fn read_known(text: &str, now: &Now) -> Phrase {
    let within = || Some(read(text, now).0).filter(|phrase| !phrase.is_empty());
    read_whole(text, now).or_else(within).unwrap_or_else(|| read(&format!("at {text}"), now).0)
}

/// Reads words that hold a time and nothing else, with or without a preposition.
pub fn read_whole(text: &str, now: &Now) -> Option<Phrase> {
    let readings = ["", "at", "on", "in the", "in"].into_iter().map(|lead| read(&format!("{lead} {text}"), now));
    let mut whole = readings.filter(|(phrase, rest)| !phrase.is_empty() && is_pointer(rest));
    whole.next().map(|(phrase, _)| phrase)
}

/// The first length of time in `text`.
pub fn length_in(text: &str, now: &Now) -> Option<Length> {
    distance::starts(&scan::tokens(text, now)).find_map(|mut c| length::length(&mut c))
}

/// Each length of time in `text`.
pub fn lengths_in(text: &str, now: &Now) -> Vec<Length> {
    let (tokens, mut end) = (scan::tokens(text, now), 0);
    let next = |mut c: crate::tokens::Cursor| {
        let length = (c.at >= end).then(|| length::length(&mut c))??;
        end = c.at;
        Some(length)
    };
    distance::starts(&tokens).filter_map(next).collect()
}

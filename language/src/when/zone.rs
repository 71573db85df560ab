//! Time zones by the names that people use for them.

use std::ops::Range;

use chrono_tz::{TZ_VARIANTS, Tz};

use super::phrase::Phrase;
use crate::tokens::{Cursor, Token};
use crate::wording::capitalized;
use crate::words::{among, fold};

/// Places and abbreviations that aren't the last part of a zone's own name: lines of a zone and its names.
const PLACES: &str = include_str!("places.txt");

/// The most words in a place's name.
const MOST_WORDS: usize = 4;

/// The zone of a city, a country with one zone, or an abbreviation.
pub fn named(name: &str) -> Option<Tz> {
    let name = fold(name.trim()).replace(['.', '\''], "");
    let name = name.strip_prefix("the ").unwrap_or(&name);
    let listed = PLACES
        .lines()
        .filter_map(|line| line.split_once(": "))
        .find(|(_, names)| names.split(", ").any(|known| known == name));
    listed.and_then(|(zone, _)| zone.parse().ok()).or_else(|| {
        let wanted = name.replace(' ', "_");
        TZ_VARIANTS.into_iter().find(|zone| {
            let city =
                zone.name().rsplit_once('/').filter(|(area, _)| !among(area, "Etc US Canada Brazil Mexico Chile"));
            zone.name().eq_ignore_ascii_case(&wanted)
                || city.is_some_and(|(_, city)| city.eq_ignore_ascii_case(&wanted))
        })
    })
}

/// Whether a name that [`named`] knows is that of a zone, as "est" is, and of no place.
pub fn is_abbreviation(name: &str) -> bool {
    among(name, "utc msk mez mesz") || (name.len() <= 4 && name.ends_with('t') && !among(name, "wet met"))
}

/// A place as it is written: "New York", "UK".
pub fn title(place: &str) -> String {
    if place.len() <= 3 {
        place.to_uppercase()
    } else {
        place.split(' ').map(capitalized).collect::<Vec<_>>().join(" ")
    }
}

/// What follows a time: the zone of "EST" and "Tokyo time", or the mere place of "in Tokyo".
pub(super) fn after_time(c: &mut Cursor) -> Option<Phrase> {
    const AFTER_PLACE: &str = "to on for with about that and at in is what until till from every next this today \
        tomorrow tonight remind";
    if c.touches() && c.eat("z") {
        return Some(Phrase { zone: Some(Tz::UTC), ..Phrase::default() });
    }
    let (bracket, is_in) = (c.eat("("), c.eat("in"));
    let (zone, name) = longest_name(c)?;
    let is_region = among(&name, "eastern central pacific");
    // Not "3pm Central Park", "at 9 CT scan" or "at 5 in London Road".
    let says_time = c.eat("time");
    let is_zone = says_time || is_abbreviation(&name) || (!is_in && (is_region || among(&name, "nyc dc")));
    let is_meant = if is_zone {
        says_time || !c.sees("park station square street road avenue hall library hospital office hotel scan")
    } else {
        // Some zones are named like everyday words.
        let is_word = is_region || among(&name, "center factory mountain wake midway reunion easter christmas");
        is_in && !is_word && (c.at_pause() || c.sees(AFTER_PLACE) || c.ahead(super::day::weekday))
    };
    (is_meant && (!bracket || c.eat(")"))).then_some(())?;
    Some(Phrase { zone: is_zone.then_some(zone), place: is_in.then_some(name), ..Phrase::default() })
}

/// A "Tokyo time" that stands apart from the time that it is for, and its tokens. None of those is `taken`.
pub(super) fn apart(tokens: &[Token], taken: &[Range<usize>]) -> Option<(Tz, Range<usize>)> {
    let is_taken = |at: usize| taken.iter().any(|range| range.contains(&at));
    let ends = (1..tokens.len()).filter(|&at| tokens[at].text == "time");
    ends.flat_map(|end| end.saturating_sub(MOST_WORDS)..end).find_map(|start| {
        let mut c = Cursor::new(tokens, start);
        // What is converted to, or talked about, is not the clock that was meant.
        let is_topic = among(c.previous(), "in to into about of for the is on");
        let (zone, _) = longest_name(&mut c).filter(|_| !is_topic)?;
        c.need("time")?;
        let is_beside = (start > 0 && is_taken(start - 1)) || is_taken(c.at);
        ((is_beside || c.at_pause()) && !(start..c.at).any(is_taken)).then_some((zone, start..c.at))
    })
}

/// The longest name of a zone that starts here: "Central European" is not "Central".
pub(super) fn longest_name(c: &mut Cursor) -> Option<(Tz, String)> {
    let (mut ahead, mut words, mut found) = (*c, Vec::new(), None);
    ahead.eat("the us");
    while words.len() < MOST_WORDS
        && let Some(word) = ahead.take(|word| word.starts_with(char::is_alphabetic).then_some(word))
    {
        words.push(word);
        let name = words.join(" ");
        if let Some(zone) = named(&name) {
            found = Some((zone, name));
            *c = ahead;
        }
    }
    found.inspect(|_| {
        c.eat("standard daylight summer");
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_listed_zone_exists() {
        for line in PLACES.lines() {
            assert!(line.split_once(": ").is_some_and(|(zone, _)| zone.parse::<Tz>().is_ok()), "{line}");
        }
        assert_eq!(named("Buenos Aires").map(|zone| zone.name().ends_with("Buenos_Aires")), Some(true));
        assert_eq!(named("Narnia"), None);
    }
}

//! Words that bear on when and weren't understood. Ember asks rather than go by the part that was.

use std::ops::Range;

use super::{Doubt, Phrase};
use super::{day, length, time};
use crate::tokens::{Cursor, Token};
use crate::words::among;

/// Long enough that a word one slip away is most likely a misspelling.
const DAY_NAMES: &str = "tomorrow tonight monday tuesday wednesday thursday friday saturday sunday january february \
    august september october november december";
/// They make another day of the one that follows, as in "Palm Sunday" and "Lunar New Year".
const QUALIFIERS: &str = "black cyber ash palm shrove maundy holy whit mothering giving chinese lunar jewish persian \
    islamic orthodox canadian";

/// What is left in doubt by the words outside `taken`, the tokens that `phrase` was read from.
pub(super) fn doubt(phrase: &Phrase, taken: &[Range<usize>], tokens: &[Token]) -> Option<Doubt> {
    if taken.is_empty() {
        return None;
    }
    let is_taken = |at: usize| taken.iter().any(|range| range.contains(&at));
    let ends_phrase = |c: &Cursor| c.at_pause() || c.sees("to back earlier") || is_taken(c.at);
    let left = || (0..tokens.len()).filter(|&at| !is_taken(at)).map(|at| Cursor::new(tokens, at));
    // Such as "in three working days" and "on her birthday".
    let closes_with = |words: &str| {
        left().any(|mut c| {
            let is_led = (c.at.saturating_sub(4)..c.at).any(|at| {
                let lead = Cursor::new(tokens, at);
                let is_count = at + 1 == c.at && lead.ahead(Cursor::number);
                !is_taken(at) && (is_count || lead.sees("on in next previous following during some twice times"))
            });
            is_led && (c.previous(), c.peek()) != ("my", "day") && c.eat(words) && ends_phrase(&c)
        })
    };
    let has_numbered_period = left().any(|mut c| {
        let is_year = |year: &u32| (1900..2200).contains(year);
        let number = if c.eat("week q") {
            c.digits(1..=2)
        } else if c.eat("in") || day::month(&mut c).is_some() {
            c.digits(4..=4).filter(is_year)
        } else {
            c.digits(8..=8).map(|date| date / 10_000).filter(is_year)
        };
        number.is_some() && ends_phrase(&c)
    });
    let is_misspelt = |word: &str| {
        (6..12).contains(&word.len()) && DAY_NAMES.split(' ').any(|name| strsim::damerau_levenshtein(word, name) == 1)
    };
    let misses_day = if phrase.offset.is_some() || phrase.period.is_some() || phrase.is_repeated() {
        false
    } else if let Some(date) = phrase.date {
        date.year.is_none() && has_numbered_period
    } else {
        let days = "day days nights eve quarter birthday anniversary spring summer autumn winter";
        has_numbered_period
            || closes_with("week weeks month months year years")
            || phrase.weekday.is_none() && (closes_with(days) || left().any(|c| is_misspelt(c.peek())))
    };
    let misses_time = !phrase.is_timed()
        && left().any(|mut c| {
            let is_relative = c.sees("after before") && c.at > 0 && is_taken(c.at - 1);
            let is_same = c.ahead(|c| c.need("same this").and_then(|()| c.need("time")));
            is_relative || is_same || c.eat("at around after") && c.sees("dawn dusk sunrise sunset breakfast")
        });
    if taken.iter().any(|range| has_loose_ends(range, tokens)) {
        Some(Doubt::Unclear)
    } else if misses_day {
        Some(Doubt::WhichDay)
    } else {
        (misses_time && phrase.names_day()).then_some(Doubt::WhatTime)
    }
}

/// Whether the words around a mention change its meaning in a way that wasn't understood.
fn has_loose_ends(range: &Range<usize>, tokens: &[Token]) -> bool {
    let (first, after) = (Cursor::new(tokens, range.start), Cursor::new(tokens, range.end));
    let before = Cursor::new(tokens, range.start.saturating_sub(1));
    let is_introduced = first.sees("at on in by for from every each starting");
    let is_calendar_word =
        |c: Cursor| c.ahead(|c| day::month(c).filter(|&month| month != 5)) || c.ahead(Cursor::ordinal);
    let led_astray = range.start > 0
        && !is_introduced
        && (before.sees("after before of or next last past since except than")
            || before.sees(QUALIFIERS)
            || is_calendar_word(before)
            || (first.sees("weekends weekdays workdays") && before.ahead(Cursor::number))
            || before.ahead(|c| c.take(|word| day::weekday_name(word.strip_suffix('s')?))));
    let is_last_but_one = (range.start.saturating_sub(2)..range.end)
        .any(|at| Cursor::new(tokens, at).ahead(|c| c.need("second third next").filter(|()| c.phrase("to last"))));
    let trails_number = after.ahead(|c| {
        let is_joined = c.touches() && c.eat(": / - . +") && c.touches();
        c.eat("or ,");
        c.eat("actually");
        c.number().filter(|_| is_joined || c.at_pause())
    });
    let trails_choice = after.ahead(|c| {
        c.need("or and after before").and_then(|()| {
            (c.sees("tomorrow next last later earlier") || c.ahead(day::weekday) || c.ahead(time::time)).then_some(())
        })
    });
    let trails_step = after.ahead(|c| c.need("next last before after ago").filter(|()| c.at_pause() || c.sees("at")))
        || after.ahead(|c| c.phrase("and a half").then_some(()));
    let trails_unit = after.ahead(|c| length::unit(c).filter(|_| c.previous().len() > 3 && c.at_pause()));
    // The zone of "5pm Smallville time".
    let trails_zone = among(after.previous(), "am pm")
        && !after.sees("my our local")
        && after.ahead(|c| c.take(|word| word.starts_with(char::is_alphabetic).then_some(())).and(c.need("time")));
    let trails = trails_number || trails_choice || trails_step || trails_unit || trails_zone;
    led_astray || is_last_but_one || trails || is_calendar_word(after)
}

//! Counts and finds things in a text.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;

use chrono::{DateTime, Month, TimeDelta, Weekday};
use ember_language::figures::{self, Figure};
use ember_language::pattern;
use ember_language::when::{self, Now};
use ember_language::words::{english_stem, in_digits};
use ember_protocol::{DateOrder, Language};

/// What is counted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Unit {
    Characters,
    Words,
    Sentences,
    Lines,
    Paragraphs,
    Bullets,
    /// The entries of a list, numbered or not.
    Items,
}

/// A count as most people would make it, and the range over the other common ways.
#[derive(Debug, PartialEq)]
pub(super) struct Count {
    pub usual: usize,
    pub fewest: usize,
    pub most: usize,
}

pub(super) fn count(unit: Unit, text: &str) -> Count {
    let plain = |count| Count { usual: count, fewest: count, most: count };
    match unit {
        Unit::Characters => plain(text.trim().chars().count()),
        Unit::Words => {
            let spaced = text.split_whitespace().filter(|word| word.contains(char::is_alphanumeric)).count();
            Count { usual: spaced, fewest: spaced, most: words(text).count() }
        }
        Unit::Sentences => {
            let pieces: Vec<&str> = pieces(text).into_iter().map(|range| text[range].trim_end()).collect();
            let (last, before) = pieces.split_last().map_or((0, &[][..]), |(_, before)| (1, before));
            let usual = before.iter().filter(|piece| is_finished(piece)).count() + last;
            let beyond_doubt = before.iter().filter(|piece| pattern!(r"[^0-9][.!?]$").is_match(piece)).count() + last;
            let stops = pattern!(r"[^0-9][.!?]\s").find_iter(text.trim()).count() + last;
            Count { usual, fewest: beyond_doubt, most: usual.max(stops) }
        }
        Unit::Lines => plain(text.lines().filter(|line| line.contains(char::is_alphanumeric)).count()),
        Unit::Paragraphs => plain(paragraphs(text).len()),
        Unit::Bullets => plain(text.lines().filter(|line| is_bullet(line)).count()),
        Unit::Items => plain(text.lines().filter(|line| is_item(line)).count()),
    }
}

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

pub(super) fn paragraphs(text: &str) -> Vec<&str> {
    pattern!(r"\n\s*\n")
        .split(text)
        .map(str::trim)
        .filter(|paragraph| paragraph.contains(char::is_alphanumeric))
        .collect()
}

pub(super) fn is_bullet(line: &str) -> bool {
    pattern!(r"^\s*[-*•] ").is_match(line)
}

/// Whether a line is an entry of a list, and not of a list within it.
pub(super) fn is_item(line: &str) -> bool {
    pattern!(r"^(?:[-*•]|(?:\*\*|#+ )?\d+[.)]) ").is_match(line)
}

/// Whether a text ends as a sentence does.
pub(super) fn is_finished(text: &str) -> bool {
    text.trim_end().trim_end_matches(['"', '”', '\'', '’', ')', '*', '_']).ends_with(['.', '!', '?', '…', '。'])
}

/// The text cut after each sentence and each line. Each piece keeps the space after it, so they join up again.
pub(super) fn pieces(text: &str) -> Vec<Range<usize>> {
    let no_ending = pattern!(r"(?:^[\s*#]*\d+|\b(?:Mr|Mrs|Ms|Dr|Prof|St|Mt|Jr|vs|e\.g|i\.e|[A-Z]))$");
    let (mut pieces, mut start) = (Vec::new(), 0);
    for stop in pattern!(r#"[.!?…]+["”'’)*_]*\s+|\n\s*"#).find_iter(text) {
        let before = &text[start..stop.start()];
        let goes_on = stop.as_str().starts_with('.') && !stop.as_str().contains('\n') && no_ending.is_match(before);
        if before.contains(char::is_alphanumeric) && !goes_on {
            pieces.push(start..stop.end());
            start = stop.end();
        }
    }
    match pieces.last_mut() {
        Some(last) if !text[start..].contains(char::is_alphanumeric) => last.end = text.len(),
        _ if text.trim().is_empty() => {}
        _ => pieces.push(start..text.len()),
    }
    pieces
}

/// How often a word or phrase begins a word of the text, in any case: "rivers" holds "river".
pub(super) fn occurrences(text: &str, phrase: &str) -> usize {
    let (text, phrase) = (text.to_lowercase(), phrase.to_lowercase());
    text.match_indices(&phrase).filter(|(at, _)| !text[..*at].ends_with(char::is_alphanumeric)).count()
}

/// Whether a text has a whole word or phrase, in any case.
pub(super) fn has_word(text: &str, phrase: &str) -> bool {
    let (text, phrase) = (text.to_lowercase(), phrase.to_lowercase());
    text.match_indices(&phrase).any(|(at, _)| {
        !text[..at].ends_with(char::is_alphanumeric) && !text[at + phrase.len()..].starts_with(char::is_alphanumeric)
    })
}

/// Whether a text has at least half of a part's telling words.
pub(super) fn covers(text: &str, part: &str) -> bool {
    const FILLERS: [&str; 12] = ["a", "an", "the", "of", "to", "and", "in", "for", "on", "its", "what", "how"];
    let stems = |text: &str| -> HashSet<String> {
        words(&text.to_lowercase()).filter(|word| !FILLERS.contains(word)).map(english_stem).collect()
    };
    let wanted = stems(part);
    2 * wanted.intersection(&stems(text)).count() >= wanted.len()
}

/// The JSON that a text is, with or without a code fence.
pub(super) fn json(text: &str) -> Option<serde_json::Value> {
    let text = text.trim();
    let fenced = text.strip_prefix("```").and_then(|text| text.strip_suffix("```"));
    serde_json::from_str(fenced.map_or(text, |code| code.trim_start_matches("json"))).ok()
}

/// Where a text begins to go round in circles. A refrain comes back with other lines between, and isn't a loop.
pub(super) fn loop_start(text: &str) -> Option<usize> {
    /// So many words in a row, all said before.
    const ECHO_WORDS: usize = 90;
    if let Some(start) = stutter_start(text) {
        return Some(start);
    }
    let (mut seen, mut echo) = (HashMap::<String, usize>::new(), None);
    for (index, piece) in pieces(text).into_iter().enumerate() {
        let said: Vec<&str> = words(&text[piece.clone()]).skip_while(|word| word.parse::<u32>().is_ok()).collect();
        let Some(earlier) = seen.insert(said.join(" ").to_lowercase(), index) else {
            echo = None;
            continue;
        };
        let (start, first, length) = echo.get_or_insert((piece.start, index, 0));
        *length += said.len();
        let is_third_round = index + 1 - *first >= 2 * (index - earlier);
        if *length >= ECHO_WORDS || (is_third_round && *length >= 8) {
            return Some(*start);
        }
    }
    None
}

/// Where a few words begin to be said over and over.
fn stutter_start(text: &str) -> Option<usize> {
    const ECHO_WORDS: usize = 20;
    let words: Vec<_> =
        pattern!(r"\S+").find_iter(text).filter(|word| word.as_str().contains(char::is_alphabetic)).collect();
    (1..=6).find_map(|period| {
        let mut run = 0;
        let last = (period..words.len()).find(|&index| {
            run = if words[index].as_str() == words[index - period].as_str() { run + 1 } else { 0 };
            run >= ECHO_WORDS
        })?;
        Some(words[last + 1 - ECHO_WORDS].start())
    })
}

/// Every figure and link of a source, in the form that [`claims`] gives.
pub(super) fn figures(text: &str) -> impl Iterator<Item = String> {
    let spelled = in_digits(text);
    let numbers: Vec<String> =
        figures::all(text).chain(figures::all(&spelled)).map(|figure| figure.value.to_string()).collect();
    links(text).chain(numbers).chain(on_the_other_clock(text).map(|hour| hour.to_string()))
}

/// A text's afternoon hours as the other clock counts them: 20 for "8pm", and 8 for "20h".
pub(super) fn on_the_other_clock(text: &str) -> impl Iterator<Item = f64> {
    let hours = pattern!(r"(?i)\b(\d\d?)(?:[:.]\d\d)? ?p\.?m\b|\b(1[3-9]|2[0-3]) ?(?::\d\d|h(?:\b|\d)|Uhr)");
    hours.captures_iter(text).filter_map(|found| {
        let (hour, shift) = found.get(1).map(|hour| (hour, 12.0)).or(found.get(2).map(|hour| (hour, -12.0)))?;
        Some(hour.as_str().parse::<f64>().ok()? + shift)
    })
}

/// The figures and links that a text asserts. A small count, as in "3 options" or "Day 2", is the writer's own.
pub(super) fn claims(text: &str) -> impl Iterator<Item = String> {
    let own = pattern!(r"(?m)https?://\S+|\[\d+\]|^[\s*#]*\d+[.)] |\b(\d{1,3}) (\d{3})\b").replace_all(text, " $1$2 ");
    let claimed = figures::all(&own).filter(|figure| !is_small_count(figure, &own));
    let numbers: Vec<String> = claimed.map(|figure| figure.value.to_string()).collect();
    links(text).chain(numbers)
}

pub(super) fn is_small_count(figure: &Figure, text: &str) -> bool {
    let unit = figure.unit(text);
    figure.value <= 10.0 && figure.value.fract() == 0.0 && unit != "%" && figures::currency(unit).is_none()
}

/// The weekdays and the months of dates that a text names, in English.
pub(super) fn calendar_names(text: &str) -> BTreeSet<String> {
    let language = ember_language::detect(text).unwrap_or_default();
    // "Now" names no month. What is named is the same on any day.
    let [one, other] = [0, 200].map(|days| {
        let time = (DateTime::UNIX_EPOCH + TimeDelta::days(days)).with_timezone(&chrono_tz::UTC);
        calendar_names_at(text, &Now::new(time, DateOrder::Auto, language))
    });
    one.intersection(&other).cloned().collect()
}

fn calendar_names_at(text: &str, now: &Now) -> BTreeSet<String> {
    let (language, mut names) = (now.language, BTreeSet::new());
    // The time parser passes over a weekday that seems to open a range, as in "by Tuesday to avoid a fee".
    let words = ember_language::words::split(text);
    let is_named = |day: &Weekday| words.contains(&ember_language::words::fold(when::weekday_name(language, *day)));
    let weekdays = std::iter::successors(Some(Weekday::Mon), |day| Some(day.succ())).take(7);
    names.extend(weekdays.filter(is_named).map(|day| when::weekday_name(Language::English, day).to_owned()));
    // A date in digits alone is checked as figures.
    for (_, phrase) in
        when::mentions(text, now).iter().filter(|(span, _)| text[span.clone()].contains(char::is_alphabetic))
    {
        names.extend(phrase.weekday().map(|day| when::weekday_name(Language::English, day).to_owned()));
        names.extend(
            phrase.month().and_then(|month| Month::try_from(month as u8).ok()).map(|month| month.name().to_owned()),
        );
    }
    names
}

/// Each citation such as `[2]`, with the space before it, and its number.
pub(super) fn citations(text: &str) -> impl Iterator<Item = (Range<usize>, usize)> {
    pattern!(r"\s\[(\d{1,3})\]")
        .captures_iter(text)
        .filter_map(|found| Some((found.get(0)?.range(), found[1].parse().ok()?)))
}

fn links(text: &str) -> impl Iterator<Item = String> {
    let links = pattern!(r#"https?://[^\s<>")\]]+"#).find_iter(text);
    links.map(|link| link.as_str().trim_end_matches(['.', ',', ';', ':', '/']).to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts() {
        for (unit, text, [fewest, usual, most]) in [
            (Unit::Words, "Don't over-think — go.", [3, 3, 5]),
            (Unit::Sentences, "Dr. Wu paid 3.50. She said \"Go!\" Then we left", [1, 3, 3]),
            (Unit::Sentences, "Tips:\n1. Rest well.\n2. Eat well.", [2, 2, 2]),
            (Unit::Sentences, "", [0, 0, 0]),
            (Unit::Paragraphs, "One.\n\n***\n\nTwo.\nStill two.", [2, 2, 2]),
            (Unit::Bullets, "**Bold**\n- a\n  * b\n1. c", [2, 2, 2]),
            (Unit::Items, "1. a\n   - detail\n2) b", [2, 2, 2]),
        ] {
            assert_eq!(count(unit, text), Count { fewest, usual, most }, "{text}");
        }
    }

    #[test]
    fn a_loop_is_found_and_a_refrain_is_not() {
        assert_eq!(loop_start(&"It was a fine day. ".repeat(4)), Some(19));
        assert_eq!(loop_start(&format!("So {}", "very ".repeat(30))), Some(8));
        assert_eq!(
            loop_start(&["one", "two", "three"].map(|n| format!("Verse {n}\nRow the boat to the shore\n")).concat()),
            None
        );
    }

    #[test]
    fn claims_are_figures_and_links() {
        let text = "12. Of 3 bikes [14], one costs $1,200.50, is 5% off and weighs 9.5 kg: https://example.com/a/77.";
        assert_eq!(claims(text).collect::<Vec<_>>(), ["https://example.com/a/77", "1200.5", "5", "9.5"]);
    }
}

//! The dated things in a text. Code finds each date with its hours, and the model only says what is on it.

use std::ops::Range;

use ember_language::when::{self, Now};
use ember_language::{pattern, words};
use ember_models::Grammar;
use ember_protocol::Result;
use futures::future::try_join_all;

use super::{Dated, Source};
use crate::Host;
use crate::prompt::fixed::DRAW_DATES;

const MOST_DATES: usize = 40;
/// A sentence with fewer words than this besides its time says what it is about in the one before it.
const FEWEST_WORDS: usize = 3;

/// What is to come, in the text's order.
pub(super) async fn dated(source: &Source, now: &Now, host: &dyn Host) -> Result<Vec<Dated>> {
    let name = async |(passage, when): (&str, String)| {
        let grammar = Grammar::Regex(r"[^\n]{2,60}".into());
        let title = DRAW_DATES.ask(format!("{passage}\nWhat is on {when}?"), grammar, 20, &source.labels, host).await?;
        let title = words::tidy(&title);
        let known = words::stems(passage);
        Ok::<_, ember_protocol::Error>(
            words::stems(&title).iter().any(|stem| known.contains(stem)).then_some(Dated { title, when }),
        )
    };
    let naming: Vec<_> = times(&source.text, now).into_iter().take(MOST_DATES).map(name).collect();
    let mut things: Vec<Dated> = try_join_all(naming).await?.into_iter().flatten().collect();
    things.dedup();
    Ok(things)
}

/// Each day that a text names, with the hours that are nearest to it, and the passage that it is in.
fn times<'a>(text: &'a str, now: &Now) -> Vec<(&'a str, String)> {
    let mentions = when::mentions(text, now);
    let sentences = sentences(text, mentions.iter().map(|(span, _)| span));
    let sentence_of = |span: &Range<usize>| sentences.iter().position(|sentence| sentence.end >= span.end).unwrap_or(0);
    let is_to_come = |phrase: &when::Phrase| phrase.range(now).is_some_and(|(first, _)| first >= now.today());
    let (days, hours): (Vec<_>, Vec<_>) = mentions.iter().partition(|(_, phrase)| phrase.names_day());
    // A bare number is more often a year group or a price than an hour.
    let is_hour = |span: &Range<usize>| {
        !words::split(&text[span.clone()]).concat().chars().all(|c| c.is_ascii_digit())
            || text[span.clone()].contains([':', '.'])
    };
    let hours: Vec<_> =
        hours.iter().filter(|(span, phrase)| (phrase.has_hour() || !phrase.has_start()) && is_hour(span)).collect();
    let mut found = Vec::new();
    for (span, phrase) in days.iter().filter(|(_, phrase)| {
        is_to_come(phrase)
            && (phrase.month().is_some() || phrase.weekday().is_some() || phrase.has_hour() || days.len() == 1)
    }) {
        let at = sentence_of(span);
        let belongs_here = |hour: &&Range<usize>| {
            let own = sentence_of(hour);
            let near =
                days.iter().map(|(day, _)| day).filter(|day| [own, own.saturating_sub(1)].contains(&sentence_of(day)));
            near.min_by_key(|day| {
                (sentence_of(day) != own, day.end.abs_diff(hour.start).min(day.start.abs_diff(hour.end)))
            }) == Some(span)
        };
        let hour = hours.iter().map(|(hour, _)| hour).find(belongs_here).filter(|_| !phrase.has_hour());
        let when =
            [Some(span), hour].into_iter().flatten().map(|span| &text[span.clone()]).collect::<Vec<_>>().join(" ");
        let is_bare = words::stems(&when::read(&text[sentences[at].clone()], now).1).len() < FEWEST_WORDS;
        let start = sentences[if is_bare { at.saturating_sub(1) } else { at }].start;
        found.push((text[start..sentences[at].end].trim(), when));
    }
    found
}

/// A text's sentences and lines. The point of "3. Mai" ends none.
fn sentences<'a>(text: &str, times: impl Iterator<Item = &'a Range<usize>> + Clone) -> Vec<Range<usize>> {
    let ends = pattern!(r"[.!?]\s+|\n+").find_iter(text).map(|end| end.end());
    let ends = ends.filter(|end| !times.clone().any(|time| time.start < *end && *end < time.end)).chain([text.len()]);
    ends.scan(0, |start, end| Some(std::mem::replace(start, end)..end)).collect()
}

#[cfg(test)]
mod tests {
    use chrono::TimeZone;
    use ember_protocol::{DateOrder, Language};

    use super::*;

    #[test]
    fn each_day_gets_its_own_hours() {
        let now = Now::new(
            chrono_tz::UTC.with_ymd_and_hms(2026, 3, 11, 10, 0, 0).unwrap(),
            DateOrder::Auto,
            Language::English,
        );
        let text = "Written on 2 March 2026.\nClass 4 swims on 17 March at 2pm. Photos are on Friday 20 March, and we \
                    race on 28 March (meet 7.15am).\nSpring fair\n4 April\nDoors open at 11am. Thanks for this week.";
        let starts: Vec<String> = times(text, &now)
            .iter()
            .map(|(_, when)| when::read_known(when, &now))
            .map(|phrase| format!("{} {:?}", phrase.range(&now).unwrap().0, phrase.clock_times()))
            .collect();
        assert_eq!(
            starts,
            ["2026-03-17 [14:00:00]", "2026-03-20 []", "2026-03-28 [07:15:00]", "2026-04-04 [11:00:00]"]
        );
        assert_eq!(times(text, &now)[3].0, "Spring fair\n4 April");
    }
}

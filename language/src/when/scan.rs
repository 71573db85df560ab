//! Finds the time in a request, and what is left without it.

use std::ops::Range;

use super::hours::bare_hour;
use super::piece::piece;
use super::time::Part;
use super::{Doubt, Now, Phrase, leftover, lexicon, zone};
use crate::Language;
use crate::detect::could_be_english;
use crate::tokens::{Cursor, Token, tokenize};
use crate::words::among;

/// No request is this long before it has said when.
const MOST_TOKENS: usize = 2000;

/// Pieces that stand side by side.
struct Mention {
    phrase: Phrase,
    tokens: Range<usize>,
}

/// Whether a number with no "at" can be an hour, as in "make it 4".
#[derive(Clone, Copy, PartialEq)]
enum BareHours {
    Count,
    DoNotCount,
}

/// The time that `text` names, and the text without it. A second time, as in "remind me tomorrow to book a table
/// for Friday", stays in the text.
pub fn read(text: &str, now: &Now) -> (Phrase, String) {
    let tokens = tokens(text, now);
    let mut mentions = find(&tokens, now, BareHours::DoNotCount);
    mentions.sort_by_key(|mention| rank(mention, &tokens));

    let (mut phrase, mut taken) = joined(mentions, &tokens, now);
    if phrase.zone.is_none()
        && (phrase.time.is_some() || phrase.part.is_some())
        && let Some((zone, range)) = zone::apart(&tokens, &taken)
    {
        phrase.zone = Some(zone);
        taken.push(range);
    }
    phrase.doubt = open_doubt(&phrase).or_else(|| leftover::doubt(&phrase, &taken, &tokens));
    phrase.hint = hint(&tokens);

    taken.sort_by_key(|range| range.start);
    let (mut rest, mut copied) = (String::new(), 0);
    for cut in taken.into_iter().map(|range| bytes(&tokens, range)) {
        rest += &text[copied..cut.start.max(copied)];
        rest.push(' ');
        copied = cut.end.max(copied);
    }
    (phrase, closed_up(&(rest + &text[copied..])))
}

/// The one time that the mentions make, the likeliest first, and the tokens of those that are part of it.
fn joined(mentions: Vec<Mention>, tokens: &[Token], now: &Now) -> (Phrase, Vec<Range<usize>>) {
    let mut phrase = Phrase::default();
    let mut taken: Vec<Range<usize>> = Vec::new();
    let is_reminder = tokens.iter().any(|token| among(&token.text, "remind reminder"));
    for mention in mentions {
        let is_topic = rank(&mention, tokens).0 == Rank::Topic;
        // "Book a call for tomorrow with Sam at 5" has no other day.
        let is_booked_for = !is_reminder && tokens[mention.tokens.start].text == "for";
        if is_topic && phrase.is_timed() && !mention.phrase.is_length() && !is_booked_for {
            continue;
        }
        let is_rival = (phrase.names_day() && mention.phrase.names_day()) || phrase.clashes(&mention.phrase);
        if !is_rival {
            phrase = phrase.or(mention.phrase);
            taken.push(mention.tokens);
            continue;
        }
        let agrees = phrase.agrees_with(&mention.phrase, now);
        if is_topic || (mention.phrase.is_length() && !agrees) {
            continue;
        }
        match taken.iter_mut().find(|range| are_joined(range, &mention.tokens, tokens)) {
            Some(range) => *range = range.start.min(mention.tokens.start)..range.end.max(mention.tokens.end),
            None if agrees && tokens[mention.tokens.start].text != "for" => taken.push(mention.tokens),
            None => continue,
        }
        phrase = phrase.beside(mention.phrase, now);
    }
    (phrase, taken)
}

/// Every expression of time in `text`, in order, and where it is. It is freer than [`read`]: the "4" of "make it 4"
/// and the "tomorrow's" of "tomorrow's meeting" count.
pub fn mentions(text: &str, now: &Now) -> Vec<(Range<usize>, Phrase)> {
    let mut tokens = tokens(text, now);
    for token in &mut tokens {
        if let Some(day) = token.text.strip_suffix("'s")
            && (day.ends_with("day") || among(day, "tomorrow tonight morning afternoon evening week weekend month"))
        {
            token.text = day.to_owned();
        }
    }
    let found = find(&tokens, now, BareHours::Count);
    found.into_iter().map(|mention| located(mention, &tokens)).collect()
}

fn located(Mention { mut phrase, tokens: mut range }: Mention, tokens: &[Token]) -> (Range<usize>, Phrase) {
    let is_joint = |token: &Token| among(&token.text, ", . ; ! ? and then");
    let clause_start = tokens[..range.start].iter().rposition(is_joint).unwrap_or(0);
    let clause_end = tokens[range.end..].iter().position(is_joint).map_or(tokens.len(), |after| range.end + after);
    phrase.hint = hint(&tokens[clause_start..clause_end]);
    phrase.doubt = open_doubt(&phrase);
    if phrase.zone.is_none() && phrase.is_timed() {
        let own = std::slice::from_ref(&range);
        let apart =
            zone::apart(tokens, own).filter(|(_, zone)| zone.end >= clause_start && zone.start <= clause_end + 1);
        phrase.zone = apart.map(|(zone, _)| zone);
    }
    // The place of "2pm in Victoria" is no part of the time.
    if let Some(place) = phrase.place.as_ref().filter(|_| phrase.zone.is_none())
        && place.ends_with(&tokens[range.end - 1].text)
        && let Some(at) = tokens[range.clone()].iter().rposition(|token| token.text == "in")
    {
        range.end = range.start + at.max(1);
    }
    (bytes(tokens, range), phrase)
}

/// "After lunch" leaves no doubt once an hour is said.
fn open_doubt(phrase: &Phrase) -> Option<Doubt> {
    phrase.doubt.filter(|&doubt| doubt != Doubt::WhatTime || !phrase.has_hour())
}

/// The tokens of a text in the grammar's words. It is in the user's language, unless English reads more of it.
pub(super) fn tokens(text: &str, now: &Now) -> Vec<Token> {
    let mut written = tokenize(text);
    written.truncate(MOST_TOKENS);
    let as_english = |tokens| lexicon::translated(tokens, text, Language::English);
    if now.language == Language::English {
        return as_english(written);
    }
    let own = lexicon::translated(written.clone(), text, now.language);
    if !could_be_english(text) {
        return as_english(own);
    }
    let is_translated = own.iter().any(|token| token.text != lexicon::PLAIN && !written.contains(token));
    let words_read = |tokens: &[Token]| -> usize {
        let spans = find(tokens, now, BareHours::DoNotCount).into_iter().map(|mention| bytes(tokens, mention.tokens));
        spans.map(|span| written.iter().filter(|token| span.contains(&token.span.start)).count()).sum()
    };
    let (own, english) = (as_english(own), as_english(written.clone()));
    if is_translated && words_read(&own) >= words_read(&english) { own } else { english }
}

/// Where some tokens are in their text.
pub(super) fn bytes(tokens: &[Token], range: Range<usize>) -> Range<usize> {
    tokens[range.start].span.start..tokens[range.end - 1].span.end
}

/// A text that words were cut from, without the gaps that they left.
pub(super) fn closed_up(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").replace(" ,", ",").replace(" .", ".")
}

fn find(tokens: &[Token], now: &Now, bare_hours: BareHours) -> Vec<Mention> {
    let mut found = Vec::new();
    let mut c = Cursor::new(tokens, 0);
    while c.at < tokens.len() {
        let start = c.at;
        // The digits of "B12" or "$5.30" are no time.
        let is_inside = c.touches() && !among(c.previous(), "( \" “ „ « ¿ ¡ , @ ~");
        match (!is_inside).then(|| c.attempt(|c| mention(c, now, bare_hours))).flatten() {
            Some(phrase) => found.push(Mention { phrase, tokens: start..c.at }),
            None => c.at += 1,
        }
    }
    found
}

fn mention(c: &mut Cursor, now: &Now, bare_hours: BareHours) -> Option<Phrase> {
    if let Some(end) = c.attempt(|c| c.need("until till til").and_then(|()| ending(c, now))) {
        return Some(Phrase { end: Some(Box::new(end)), ..Phrase::default() });
    }
    let first = piece(c, &Phrase::default(), now);
    let first = first.or_else(|| (bare_hours == BareHours::Count).then(|| bare_hour(c, now))?)?;
    let mut phrase = run_from(first, c, now);
    if phrase.end.is_none()
        && let Some(end) = c.attempt(|c| c.need("to until till til through thru -").and_then(|()| ending(c, now)))
    {
        phrase.zone = phrase.zone.or(end.zone);
        phrase.end = Some(Box::new(end));
    }
    Some(phrase)
}

/// What follows an "until".
fn ending(c: &mut Cursor, now: &Now) -> Option<Phrase> {
    let first = piece(c, &Phrase::default(), now).or_else(|| bare_hour(c, now))?;
    Some(run_from(first, c, now))
}

/// A piece with those that follow it.
fn run_from(mut phrase: Phrase, c: &mut Cursor, now: &Now) -> Phrase {
    // A length is a mention of its own, so that a reminder can leave it in its text.
    while let Some(more) = c.attempt(|c| {
        c.eat(",");
        piece(c, &phrase, now).filter(|more| !phrase.clashes(more) && more.length.is_none() && phrase.length.is_none())
    }) {
        phrase = phrase.or(more);
    }
    phrase
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    /// It opens the request, or follows "remind me".
    Leading,
    Plain,
    /// It is more likely what the request is about: "the tickets for Friday", "the weekly report".
    Topic,
}

fn rank(mention: &Mention, tokens: &[Token]) -> (Rank, std::cmp::Reverse<usize>) {
    let c = Cursor::new(tokens, mention.tokens.start);
    let is_adjective = among(c.previous(), "the my our a about that") && mention.tokens.end < tokens.len();
    let rank = if c.at == 0 || among(c.previous(), "me reminder alarm timer please") {
        Rank::Leading
    } else if is_adjective || (c.sees("for") && !mention.phrase.is_timed()) {
        Rank::Topic
    } else {
        Rank::Plain
    };
    (rank, std::cmp::Reverse(c.at))
}

/// Whether one mention is offered beside the other: "Monday and Thursday", "at 5, no, at 6".
fn are_joined(one: &Range<usize>, other: &Range<usize>, tokens: &[Token]) -> bool {
    let between = &tokens[one.end.min(other.end)..one.start.max(other.start)];
    between.iter().all(|token| among(&token.text, ", / & and or no actually then again"))
}

/// The part of the day that the request's subject suggests.
fn hint(tokens: &[Token]) -> Option<Part> {
    tokens.iter().find_map(|token| match token.text.as_str() {
        "wake" | "alarm" | "breakfast" | "sunrise" => Some(Part::Morning),
        "dinner" | "supper" | "drinks" | "party" | "concert" | "movie" | "cinema" | "bed" => Some(Part::Evening),
        _ => None,
    })
}

//! Finds the time in a request, and what is left without it.

use std::ops::Range;

use super::phrase::Phrase;
use super::piece::piece;
use super::time::Part;
use super::{Now, leftover, zone};
use crate::tokens::{Cursor, Token, tokenize};
use crate::words::among;

/// No request is this long before it has said when.
const MOST_TOKENS: usize = 2000;

/// Pieces that stand side by side.
struct Mention {
    phrase: Phrase,
    tokens: Range<usize>,
}

/// The time that `text` names, and the text without it. A second time, as in "remind me tomorrow to book a table
/// for Friday", stays in the text.
pub fn read(text: &str, now: &Now) -> (Phrase, String) {
    read_some(text, now, |_| true)
}

/// [`read`], where only the mentions that are `wanted` count.
pub(super) fn read_some(text: &str, now: &Now, wanted: impl Fn(&Phrase) -> bool) -> (Phrase, String) {
    let tokens = tokens(text, now);
    let mut mentions = find(&tokens, now);
    mentions.retain(|mention| wanted(&mention.phrase));
    mentions.sort_by_key(|mention| rank(mention, &tokens));

    let mut phrase = Phrase::default();
    let mut taken: Vec<Range<usize>> = Vec::new();
    for mention in mentions {
        let is_topic = rank(&mention, &tokens).0 == Rank::Topic;
        if is_topic && phrase.is_timed() && !mention.phrase.is_length() {
            continue;
        }
        if phrase.names_day() && mention.phrase.names_day() || phrase.clashes(&mention.phrase) {
            let beside = taken.iter_mut().find(|range| are_joined(range, &mention.tokens, &tokens));
            let Some(range) = beside.filter(|_| !is_topic && !mention.phrase.is_length()) else { continue };
            *range = range.start.min(mention.tokens.start)..range.end.max(mention.tokens.end);
            phrase = phrase.beside(mention.phrase, now);
        } else {
            phrase = phrase.or(mention.phrase);
            taken.push(mention.tokens);
        }
    }
    if phrase.zone.is_none()
        && (phrase.time.is_some() || phrase.part.is_some())
        && let Some((zone, range)) = zone::apart(&tokens, &taken)
    {
        phrase.zone = Some(zone);
        taken.push(range);
    }
    phrase.doubt = phrase.doubt.or_else(|| leftover::doubt(&phrase, &taken, &tokens));
    phrase.hint = hint(&tokens);

    taken.sort_by_key(|range| std::cmp::Reverse(range.start));
    let mut rest = text.to_owned();
    for range in taken {
        rest.replace_range(tokens[range.start].span.start..tokens[range.end - 1].span.end, " ");
    }
    (phrase, closed_up(&rest))
}

/// Every expression of time in `text`, and where it is.
pub fn mentions(text: &str, now: &Now) -> Vec<(Range<usize>, Phrase)> {
    let tokens = tokens(text, now);
    let bytes = |range: Range<usize>| tokens[range.start].span.start..tokens[range.end - 1].span.end;
    find(&tokens, now).into_iter().map(|mention| (bytes(mention.tokens), mention.phrase)).collect()
}

pub(super) fn tokens(text: &str, _: &Now) -> Vec<Token> {
    let mut tokens = tokenize(text);
    tokens.truncate(MOST_TOKENS);
    tokens
}

/// A text that words were cut from, without the gaps that they left.
pub(super) fn closed_up(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").replace(" ,", ",").replace(" .", ".")
}

fn find(tokens: &[Token], now: &Now) -> Vec<Mention> {
    let mut found = Vec::new();
    let mut c = Cursor::new(tokens, 0);
    while c.at < tokens.len() {
        let start = c.at;
        // The digits of "B12" or "$5.30" are no time.
        let is_inside = c.touches() && !among(c.previous(), "( \" , @ ~");
        match (!is_inside).then(|| c.attempt(|c| mention(c, now))).flatten() {
            Some(phrase) => found.push(Mention { phrase, tokens: start..c.at }),
            None => c.at += 1,
        }
    }
    found
}

fn mention(c: &mut Cursor, now: &Now) -> Option<Phrase> {
    let mut phrase = run_of_pieces(c, now)?;
    let end = c.attempt(|c| {
        c.need("to until till til through thru -")?;
        run_of_pieces(c, now).filter(|_| phrase.end.is_none())
    });
    if let Some(end) = end {
        phrase.zone = phrase.zone.or(end.zone);
        phrase.end = Some(Box::new(end));
    }
    Some(phrase)
}

fn run_of_pieces(c: &mut Cursor, now: &Now) -> Option<Phrase> {
    let mut phrase = piece(c, &Phrase::default(), now)?;
    // A length is a mention of its own, so that a reminder can leave it in its text.
    while let Some(more) = c.attempt(|c| {
        c.eat(",");
        piece(c, &phrase, now).filter(|more| !phrase.clashes(more) && more.length.is_none() && phrase.length.is_none())
    }) {
        phrase = phrase.or(more);
    }
    Some(phrase)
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

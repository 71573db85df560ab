//! How far from something else: "half an hour later", "two days before".

use std::ops::Range;

use super::length::{self, Length};
use super::time::{self, Part};
use super::{Now, piece, scan};
use crate::tokens::{Cursor, Token};
use crate::words::among;

const EARLIER: &str = "earlier sooner early before beforehand prior ahead forward forwards prepone";
const LATER: &str = "later late after afterwards afterward back backwards postpone delay";

/// A distance, and the part of the day that was said with it, as in "the evening before".
type Found = (Length, Option<Part>);

/// The signed distance in `text`, and the text without it. A length with no direction is none, and neither is one from
/// a day or an hour that is named, as in "the day after tomorrow".
pub fn distance(text: &str, now: &Now) -> Option<(Length, String)> {
    let tokens = scan::tokens(text, now);
    let together = starts(&tokens).find_map(|mut c| {
        let start = c.at;
        let forms = [length_first, direction_first, neighbouring_day, adjoining];
        let found = forms.into_iter().find_map(|form| c.attempt(form))?;
        Some((found, start..c.at))
    });
    let Some(((length, part), range)) = together else { return apart(text, &tokens) };
    if is_anchored(Cursor::new(&tokens, range.end), now) {
        return None;
    }
    let part =
        part.map_or("", |part| ["in the morning", "in the afternoon", "in the evening", "at night"][part as usize]);
    Some((length, rest(text, &tokens, range, part)))
}

/// The places where a length can start. The end of a number, as in "1,5 hours", is none.
pub(super) fn starts(tokens: &[Token]) -> impl Iterator<Item = Cursor<'_>> {
    let all = (0..tokens.len()).map(|at| Cursor::new(tokens, at));
    all.filter(|c| !(c.touches() && among(c.previous(), ", . / :")))
}

fn rest(text: &str, tokens: &[Token], taken: Range<usize>, instead: &str) -> String {
    let cut = scan::bytes(tokens, taken);
    let (before, after) = (&text[..cut.start], &text[cut.end..]);
    scan::closed_up(&format!("{before} {instead} {after}")).trim_matches([',', ' ']).to_owned()
}

/// Whether a day or an hour follows that the distance counts from.
fn is_anchored(c: Cursor, now: &Now) -> bool {
    among(c.previous(), "before after")
        && !c.sees("at on in for by from around")
        && (c.ahead(time::time) || piece::names_day(c, now))
}

fn directed(c: &mut Cursor, length: Length) -> Option<Length> {
    if c.eat(EARLIER) || c.phrase("in advance") { Some(length.back()) } else { c.need(LATER).map(|()| length) }
}

/// "An hour earlier", "two days before".
fn length_first(c: &mut Cursor) -> Option<Found> {
    // "For an hour after lunch" says how long, and "in an hour" when.
    if among(c.previous(), "for in every") {
        return None;
    }
    c.eat("by");
    let length = length::length(c)?;
    let length = directed(c, length)?;
    if among(c.previous(), "prior ahead advance") {
        c.eat("to of");
    }
    Some((length, None))
}

/// "Back an hour", "forward by two days".
fn direction_first(c: &mut Cursor) -> Option<Found> {
    let is_earlier = c.sees("earlier forward forwards ahead prepone") || (c.sees("up") && c.previous() != "set");
    (is_earlier || c.sees("later back postpone delay")).then(|| c.at += 1)?;
    let has_by = c.eat("by");
    let length = length::length(c)?;
    // Not "pick up a 2 hour parking ticket".
    let is_whole = has_by || c.at_pause() || c.sees("to at and on so because if then instead");
    is_whole.then_some((if is_earlier { length.back() } else { length }, None))
}

/// "The day after", "the evening before", "the following week".
fn neighbouring_day(c: &mut Cursor) -> Option<Found> {
    c.eat("on in");
    let has_article = c.eat("the");
    let side = c.index("previous same following next");
    let part = time::part(c);
    let unit = if part.is_some() { Length::days(1) } else { c.sees("day week month").then(|| length::unit(c))?? };
    let length = match side {
        Some(0) => unit.back(),
        Some(1) => Length::default(),
        Some(2) => unit,
        // "The next week" is more often counted from today.
        Some(_) => (has_article && unit == Length::days(1)).then_some(unit)?,
        None if has_article && part.is_some() && c.eat("of") => c.sees("my our it that").then(Length::default)?,
        None if has_article || c.at == 1 => c.sees("before after prior").then(|| directed(c, unit))??,
        None => return None,
    };
    Some((length, part))
}

/// "Right before", "straight after".
fn adjoining(c: &mut Cursor) -> Option<Found> {
    c.need("right just straight directly immediately")?;
    c.need("before after afterwards beforehand")?;
    Some((Length::default(), None))
}

/// "Bring forward the dentist by two days", "postpone the call an hour".
fn apart(text: &str, tokens: &[Token]) -> Option<(Length, String)> {
    let direction =
        tokens.iter().find(|token| among(&token.text, "postpone delay prepone back forward earlier later"))?;
    let is_verb = among(&direction.text, "postpone delay prepone");
    starts(tokens).filter(|c| c.previous() != "every" && (is_verb || c.previous() != "in")).find_map(|mut c| {
        let start = c.at;
        (c.eat("by") || (is_verb && (c.eat("for") || c.at > 0))).then_some(())?;
        let length = length::length(&mut c)?;
        let length = if among(&direction.text, EARLIER) { length.back() } else { length };
        Some((length, rest(text, tokens, start..c.at, "")))
    })
}

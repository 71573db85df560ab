//! The words that a text is to start or end with.

use std::ops::Range;

use ember_language::pattern;

use super::{Text, is_about_how, is_just_negated};
use crate::quality::rule::Rule;

/// Leads from "end with" to the phrase. Its group is there when the words announce a phrase that needs no quotes.
const LEAD: &str = concat!(
    r"(?: (?:the|this|these|an?|exact|exactly|following|precise|specific|same|very|like))*",
    r"( (?:phrase|sentence|words?|question|line|text|statement|string))?(?: (?:of|exactly|verbatim|below))*(\s*:)?,?\s*"
);

/// Finds the rules, and hides their phrases.
pub(super) fn take(text: &mut Text) -> Vec<Rule> {
    let ending = pattern!(format!(
        r"\b(?:{}|{}|{}){LEAD}",
        r"(?:end(?:s|ing|ed)?|finish(?:es|ing|ed)?|conclud(?:e|es|ing)|clos(?:e|es|ing)|sign(?:ing)? off)(?: [a-z]+){0,5}? (?:with|by (?:saying|asking|writing))",
        r"(?:(?:last|final|closing) (?:sentence|line|words?|phrase)|end(?:ing)?)(?: [a-z]+){0,5}? (?:should|must|has to|needs to|is to)(?: always| exactly)? (?:be|read|say)",
        r"at the (?:very )?end(?: of [a-z]+ [a-z]+)?,?(?: please| you must| you should)? (?:say|write|add|put|append|ask)",
    ));
    let start = pattern!(format!(
        r"\b(?:{}|{}){LEAD}",
        r"(?:start(?:s|ing)?|begin(?:s|ning)?|open(?:s|ing)?)(?: [a-z]+){0,3}? with",
        r"(?:first|opening) (?:sentence|line|words?)(?: [a-z]+){0,5}? (?:should|must|has to) (?:be|read|say)",
    ));
    let ends = phrase(text, ending).map(Rule::EndsWith);
    phrase(text, start).map(Rule::StartsWith).into_iter().chain(ends).collect()
}

fn phrase(text: &mut Text, lead: &regex::Regex) -> Option<String> {
    let (from, range) = lead.captures_iter(&text.lower).find_map(|found| {
        let whole = found.get(0)?;
        let before = text.before(whole.start());
        // "Each line must start with…" and "names that end with…" are about something smaller than the reply.
        let is_of_a_part = pattern!(r"\b(?:each|every|paragraph \d)(?: \w+){0,4} $|\b(?:sections|paragraphs|bullets|lines|sentences|words|names|points) (?:that |which |should |must )?$")
            .is_match(before);
        if is_of_a_part || pattern!(r"\b(?:each|every)\b").is_match(whole.as_str()) || is_just_negated(before) || is_about_how(before) {
            return None;
        }
        let is_announced = found.get(1).is_some() || found.get(2).is_some();
        let range = quoted(&text.lower, whole.end()).or_else(|| {
            let describes = found.get(2).is_none() && (whole.as_str().contains(" a ") || whole.as_str().contains(" an "));
            (is_announced && !describes).then(|| bare(&text.lower, whole.end(), found.get(1).map_or("", |noun| noun.as_str())))
        })?;
        let phrase = &text.lower[range.clone()];
        let is_phrase = phrase.contains(char::is_alphanumeric) && phrase.len() <= 200 && !pattern!(r"^p\.(?:p\.)?s\.?$|^p\.(?:p\.)?s\b.* at the").is_match(phrase);
        (is_phrase && !pattern!(r"post[ -]?script").is_match(before)).then_some((whole.start(), range))
    })?;
    let phrase = text.original[range.clone()].trim().to_owned();
    // The phrase's last stop also ends the sentence that holds it.
    let stop = usize::from(phrase.ends_with(['.', '!', '?']) && text.lower.is_char_boundary(range.end - 1));
    text.hide(from..range.end - stop);
    Some(phrase)
}

fn quoted(text: &str, at: usize) -> Option<Range<usize>> {
    let found = pattern!(r#"^(?:"([^"]+)"|['‘](.+?)['’](?:[\s.,]|$))"#).captures(&text[at..])?;
    let inner = found.get(1).or(found.get(2))?;
    Some(at + inner.start()..at + inner.end())
}

/// An unquoted phrase runs to the end of its line, or to the next instruction.
fn bare(text: &str, at: usize, noun: &str) -> Range<usize> {
    let rest = text[at..].lines().next().unwrap_or("");
    let instruction = pattern!(
        r"([.!?]) +\(?(?:no (?:other|more|add|extra|further|text|words)|nothing|do not|don.t (?:add|say|write|use|include)|make sure|your? (?:\w+ )?(?:response|answer|reply|must|should)|th(?:is|at|e) (?:\w+ ){1,3}(?:should|must)|there (?:should|must)|also|include|use|keep)\b"
    );
    let length = match instruction.captures(rest).and_then(|found| found.get(1)) {
        _ if noun == " word" => rest.find(|c: char| !c.is_alphanumeric()).unwrap_or(rest.len()),
        Some(stop) => stop.end(),
        None => rest.trim_end().len(),
    };
    at..at + length
}

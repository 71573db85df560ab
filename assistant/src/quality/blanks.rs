//! The blanks of a draft: filled where the profile knows the value, and left where nobody gave one.

use ember_language::figures;
use ember_language::pattern;
use ember_protocol::{Placement, ProfileSettings};
use regex::Captures;

use super::measure;
use crate::job::Job;

/// The model's answer to `question`, with the user's name and city in their places.
pub(crate) fn filled(job: &Job, question: &str, text: &str) -> String {
    let (settings, (report, _)) = (job.settings(), job.account());
    let mut profile = settings.profile.clone();
    // A city in the cloud's own text counts as known to it, and would go back with the next turn.
    if report.placements == [Placement::Cloud] && !settings.cloud.allow_private {
        profile.city.clear();
    }
    fill(text, question, &profile)
}

/// A text with a blank for each figure that `known` lacks.
pub(crate) fn blanked(text: &str, known: &str) -> String {
    let known: Vec<String> = measure::figures(known).collect();
    let strays: Vec<String> = measure::claims(text).filter(|claim| !known.contains(claim)).collect();
    let mut made_up: Vec<_> = figures::all(text).collect();
    made_up.retain(|figure| strays.contains(&figure.value.to_string()) && !measure::is_small_count(figure, text));
    made_up.into_iter().rev().fold(text.to_owned(), |mut text, figure| {
        text.replace_range(figure.span, "[…]");
        text
    })
}

fn fill(text: &str, question: &str, profile: &ProfileSettings) -> String {
    // SmolLM2 often ends a letter one token early.
    let text = &*pattern!(r"(?i)\[your name$").replace(text, "$0]");
    let text = &*from_the_user(text, question, profile.name.trim());
    // Blanks that were asked for, or that stand in the material, are meant.
    if pattern!(r"(?i)\b(?:templates?|placeholders?)\b|\[your\b").is_match(question) {
        return text.to_owned();
    }
    // A bare "[Name]" is the user's only under a closing line. Elsewhere it is somebody else's.
    let blank = pattern!(concat!(
        r"(?i)(?<closing>\b(?:sincerely|regards|best|wishes|yours|truly|faithfully|thanks|cheers|love),\s*\n)\[name\]",
        r"|\[(?:(?:insert|enter) )?(?:your|my) (?:(?:full )?name|(?<city>city))(?: here)?\]"
    ));
    let value = |found: &Captures| {
        let known = if found.name("city").is_some() { profile.city.trim() } else { profile.name.trim() };
        let is_link = found.get(0).is_some_and(|whole| text[whole.end()..].starts_with('('));
        if known.is_empty() || is_link {
            return found[0].to_owned();
        }
        format!("{}{known}", found.name("closing").map_or("", |closing| closing.as_str()))
    };
    blank.replace_all(text, value).into_owned()
}

/// A small model that knows both names writes the user's letter to the user, and signs it as Ember.
fn from_the_user(text: &str, question: &str, name: &str) -> String {
    let is_for_another = pattern!(r"(?i)\b(?:write|draft|compose)\b[^.?\n]*\b(?:to|for) (?:my|our|the|an?) ");
    if !is_for_another.is_match(question) || question.contains("Ember") {
        return text.to_owned();
    }
    let signed = pattern!(r"(,\s*\n)Ember\s*$").replace(text, "$1[Your Name]");
    match signed.strip_prefix(&format!("Dear {name},")).filter(|_| !question.contains(name)) {
        Some(rest) => format!("Dear [Name],{rest}"),
        None => signed.into_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_figure_that_nobody_gave_is_a_blank() {
        let text = "Pay £1,200 in 5 parts within 30 days, or 5% more.";
        assert_eq!(blanked(text, "1200 in all"), "Pay £1,200 in 5 parts within […] days, or […]% more.");
    }

    #[test]
    fn only_the_users_own_blanks_are_filled() {
        let profile = ProfileSettings { name: "Sam".into(), city: "Leeds".into(), ..Default::default() };
        for (request, text, expected) in [
            ("Write to Jo", "I am [your full name], of [Your City].", "I am Sam, of Leeds."),
            ("Write to Jo", "Dear [Name],\n\nHello.\n\nBest,\n[Name]", "Dear [Name],\n\nHello.\n\nBest,\nSam"),
            ("Write to Jo", "[Your Address], [your name](http://a)", "[Your Address], [your name](http://a)"),
            ("Write to Jo", "Best,\n[Your Name", "Best,\nSam"),
            ("Write to my neighbour", "Dear Sam,\n\nThanks.\n\nBest,\nEmber", "Dear [Name],\n\nThanks.\n\nBest,\nSam"),
            ("Write to my cousin Sam", "Dear Sam,\n\nThanks.", "Dear Sam,\n\nThanks."),
            ("Write me a letter", "Dear Sam,\n\nBest,\nEmber", "Dear Sam,\n\nBest,\nEmber"),
            ("Write a letter template", "[Your Name]", "[Your Name]"),
            ("Sign it [Your Name]", "[Your Name]", "[Your Name]"),
        ] {
            assert_eq!(fill(text, request, &profile), expected);
        }
        assert_eq!(fill("[Your Name]", "Write to Jo", &ProfileSettings::default()), "[Your Name]");
    }
}

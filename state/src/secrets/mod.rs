//! The one scanner for secrets, and text without them. A transcript keeps a secret; nothing made from it does.

pub mod credentials;
pub(crate) mod export;
pub mod note_names;
pub mod records;
mod stated;
pub(crate) mod told;
mod value;
mod words;

use std::borrow::Cow;
use std::ops::Range;

/// A shorter secret would be found again in all kinds of text.
const SHORTEST_TRACED: usize = 4;

/// Whether `text` has a credential, or states a secret in words.
pub fn any_in(text: &str) -> bool {
    !Found::in_text(text).spans.is_empty()
}

/// `text` without its secrets, wherever it repeats them.
pub fn conceal(text: &str) -> Cow<'_, str> {
    conceal_with(text, &[])
}

/// `text` without its secrets, and without the `known` ones.
pub fn conceal_with<'a>(text: &'a str, known: &[String]) -> Cow<'a, str> {
    replace_with(text, known, |_| Some(credentials::REDACTED.into()))
}

/// `text` with each of its own and the `known` secrets replaced by what `stand_in` gives, if anything.
pub fn replace_with<'a>(text: &'a str, known: &[String], stand_in: impl FnMut(&str) -> Option<String>) -> Cow<'a, str> {
    let Found { mut spans, traceable } = Found::in_text(text);
    if !traceable.is_empty() || !known.is_empty() {
        let lower = text.to_ascii_lowercase();
        spans.extend(traceable.iter().chain(known).flat_map(|secret| repeats(&lower, &secret.to_ascii_lowercase())));
    }
    credentials::replace(text, spans, stand_in)
}

/// The secrets in `text` that can be told from other words where they come up again.
pub fn traceable_in(text: &str) -> Vec<String> {
    Found::in_text(text).traceable
}

struct Found {
    spans: Vec<Range<usize>>,
    traceable: Vec<String>,
}

impl Found {
    fn in_text(text: &str) -> Self {
        let mut spans: Vec<Range<usize>> = credentials::spans(text).into_iter().map(|(span, _)| span).collect();
        spans.extend(value::random_words(text));
        let stated = stated::spans(text);
        // The "password" of `postgres://user:password@host` is not to be taken out of every sentence.
        let odd = spans.iter().filter(|&span| credentials::is_not_a_word(&text[span.clone()]));
        let long = odd.chain(&stated).filter(|span| span.len() >= SHORTEST_TRACED);
        let mut traceable: Vec<String> = long.map(|span| text[span.clone()].to_owned()).collect();
        traceable.sort();
        traceable.dedup();
        spans.extend(stated);
        Self { spans, traceable }
    }
}

/// Where `secret` stands in `text` as whole words, with or without Markdown's backslashes.
fn repeats(text: &str, secret: &str) -> Vec<Range<usize>> {
    let opening = secret.split(|c: char| c.is_ascii_punctuation()).next().filter(|opening| !opening.is_empty());
    let span_from = |start: usize| {
        let mut rest = &text[start..];
        for c in secret.chars() {
            rest = rest.strip_prefix(c).or_else(|| rest.strip_prefix('\\')?.strip_prefix(c))?;
        }
        let is_whole = !text[..start].ends_with(char::is_alphanumeric) && !rest.starts_with(char::is_alphanumeric);
        is_whole.then_some(start..text.len() - rest.len())
    };
    text.match_indices(opening.unwrap_or(secret)).filter_map(|(start, _)| span_from(start)).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::credentials::REDACTED;
    use super::*;

    /// Model-labelled lines, each with its secrets in braces.
    const CASES: &str = include_str!("cases.txt");

    #[test]
    fn the_secret_goes_and_nothing_else() {
        let braces = regex::Regex::new(r"\{[^}]*\}").unwrap();
        let concealed = |case: &str| conceal(&case.replace(['{', '}'], "")).into_owned();
        let wrong = CASES.lines().filter(|case| concealed(case) != braces.replace_all(case, REDACTED));
        let wrong: Vec<String> = wrong.map(|case| format!("{case} => {}", concealed(case))).collect();
        assert!(wrong.is_empty(), "{wrong:#?}");
    }

    #[test]
    fn a_secret_may_stand_alone_under_its_name() {
        assert_eq!(conceal("**Wifi password**\n\nXk29fjq\n"), format!("**Wifi password**\n\n{REDACTED}\n"));
        assert!(!any_in("Change the PIN\n\n300 people use it"));
    }

    #[test]
    fn a_known_secret_goes_wherever_it_stands_whole() {
        let known = traceable_in("My password is otter lamp. Use postgres://me:password@host. Or pw: a*b_c9");
        assert_eq!(
            conceal_with(r"Otter lamp is weak as a password, unlike potter lamps or a\*b_c9", &known),
            format!("{REDACTED} is weak as a password, unlike potter lamps or {REDACTED}")
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_words_around_the_name_of_a_secret_are_safe_to_scan(
            text in "((my|is|to|password|PIN|Türcode|4821|é4|ñ|[.,:'\"“”«»*=\\\\\n-]) ?){0,14}",
        ) {
            prop_assert_eq!(conceal(&text).contains(REDACTED), any_in(&text));
        }
    }
}

//! Secrets, and text without them. A transcript keeps a secret; nothing that is made from the transcript does.

pub mod credentials;
pub(crate) mod export;
mod stated;
pub(crate) mod told;

use std::borrow::Cow;
use std::ops::Range;

/// A shorter secret would be found again in all kinds of text.
const SHORTEST_TRACED: usize = 4;

/// Whether `text` has a credential, or states a secret in words.
pub fn any_in(text: &str) -> bool {
    !spans(text).is_empty()
}

/// `text` without its secrets.
pub fn conceal(text: &str) -> Cow<'_, str> {
    credentials::replace(text, spans(text))
}

/// `text` without those of its secrets that `is_chosen` picks.
pub fn conceal_chosen(text: &str, is_chosen: impl Fn(&str) -> bool) -> Cow<'_, str> {
    let mut chosen = spans(text);
    chosen.retain(|span| is_chosen(&text[span.clone()]));
    credentials::replace(text, chosen)
}

/// `text` without its secrets, and without the `known` ones wherever it repeats them.
pub fn conceal_with<'a>(text: &'a str, known: &[String]) -> Cow<'a, str> {
    let mut found = spans(text);
    found.extend(known.iter().flat_map(|secret| repeats(text, secret)));
    credentials::replace(text, found)
}

/// The secrets in `text` that can be told from other words where they come up again.
pub fn traceable_in(text: &str) -> Vec<String> {
    let mut secrets: Vec<&str> = credentials::spans(text).into_iter().map(|(span, _)| &text[span]).collect();
    // The "password" of `postgres://user:password@host` is not to be taken out of every sentence.
    secrets.retain(|secret| credentials::is_not_a_word(secret));
    secrets.extend(stated::spans(text).into_iter().map(|span| &text[span]));
    secrets.into_iter().filter(|secret| secret.len() >= SHORTEST_TRACED).map(str::to_owned).collect()
}

fn spans(text: &str) -> Vec<Range<usize>> {
    credentials::spans(text).into_iter().map(|(span, _)| span).chain(stated::spans(text)).collect()
}

/// Where `secret` stands as whole words, in any case of its ASCII letters.
fn repeats(text: &str, secret: &str) -> Vec<Range<usize>> {
    let lower = text.to_ascii_lowercase();
    let is_whole = |span: &Range<usize>| {
        !text[..span.start].ends_with(char::is_alphanumeric) && !text[span.end..].starts_with(char::is_alphanumeric)
    };
    lower.match_indices(&secret.to_ascii_lowercase()).map(|(at, found)| at..at + found.len()).filter(is_whole).collect()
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
        for case in CASES.lines() {
            assert_eq!(conceal(&case.replace(['{', '}'], "")), braces.replace_all(case, REDACTED));
        }
    }

    #[test]
    fn a_known_secret_goes_wherever_it_stands_whole() {
        let known = traceable_in("My password is otter lamp. Use postgres://me:password@host");
        assert_eq!(
            conceal_with("Otter lamp is a weak password, unlike potter lamps", &known),
            format!("{REDACTED} is a weak password, unlike potter lamps")
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_words_after_the_naming_of_a_secret_are_safe_to_scan(rest in "[a-cé4 .,:'\"“”*\\\\\n]{0,24}") {
            let text = format!("Señor, my password is {rest}");
            let concealed = conceal_with(&text, &traceable_in(&text));
            prop_assert!(concealed.starts_with("Señor, my password is "));
            prop_assert_eq!(concealed.contains(REDACTED), any_in(&text));
        }
    }
}

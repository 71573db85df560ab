//! Finds keys, passwords and card numbers in text, whole or as it streams.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

/// What stands in place of a credential.
pub const REDACTED: &str = "[secret removed]";

struct Pattern {
    kind: &'static str,
    /// The secret is its first group, or else the whole match.
    regex: Regex,
    is_real: fn(&str) -> bool,
}

static PATTERNS: LazyLock<Vec<Pattern>> = LazyLock::new(|| {
    let pattern =
        |kind, regex: &str, is_real| Pattern { kind, regex: Regex::new(regex).expect("a fixed pattern"), is_real };
    vec![
        pattern(
            "a private key",
            r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?s:.*?)(?:-----END [A-Z ]*PRIVATE KEY[A-Z ]*-----|\z)",
            |_| true,
        ),
        pattern(
            "an API key",
            r"(?x-u) \b(?: sk-[\w-]{16,} | [sr]k_(?:live|test)_\w{12,} | gh[pousr]_\w{20,} | github_pat_\w{20,}
                | glpat-[\w-]{16,} | xox[abeprs]-[\w-]{10,} | (?:AKIA|ASIA)[A-Z0-9]{16} | AIza[\w-]{30,}
                | (?:hf|npm|gsk)_[A-Za-z0-9]{24,} | eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,} )",
            |key| key.bytes().any(|b| b.is_ascii_digit() || b.is_ascii_uppercase()),
        ),
        pattern("an access token", r"(?i-u)\bbearer ([\w.~+/=-]{20,})", is_not_a_word),
        pattern("a password", r"://[^\s/:@]+:([^\s/@]+)@", |_| true),
        pattern(
            "a password",
            r#"(?ix) (?-u:\b|_) (?: pass(?:word|wd|phrase|code) | api[\ _-]?key | secret(?:[\ _-]?(?:access[\ _-]?)?key)?
                | (?:access|auth)[\ _-]?token | pin(?:\ (?:code|number))? )
                (?:\ (?:for|to|of|on)(?:\ [a-z0-9.'-]+){1,3}?)? \\?["']? (?:\ is:?\ |\ ?[:=]\ ?) \\?["'`]?
                ([^\s"'`\\“”«»]{3,}[^\s"'`\\“”«».,;)])"#,
            is_not_a_word,
        ),
        pattern(
            "a card number",
            r"(?-u)\b(?:[3-6]\d{12,18}|[3-6]\d{3}(?:[ -]\d{4}){3}|3\d{3}[ -]\d{6}[ -]\d{4,5})\b",
            passes_luhn,
        ),
        pattern("a social security number", r"(?-u)\b\d{3}-\d{2}-\d{4}\b", |_| true),
    ]
});

/// The kind of the first credential in `text`, worded like "an API key".
pub fn find(text: &str) -> Option<&'static str> {
    spans(text).first().map(|(_, kind)| *kind)
}

/// `text` with each credential replaced by [`REDACTED`].
pub fn redact(text: &str) -> Cow<'_, str> {
    replace(text, spans(text).into_iter().map(|(span, _)| span).collect(), |_| Some(REDACTED.into()))
}

/// `text` with what `stand_in` gives, if anything, in the place of each span. Spans that overlap count as one.
pub(super) fn replace(
    text: &str,
    mut spans: Vec<Range<usize>>,
    mut stand_in: impl FnMut(&str) -> Option<String>,
) -> Cow<'_, str> {
    if spans.is_empty() {
        return text.into();
    }
    spans.sort_by_key(|span| span.start);
    spans.dedup_by(|next, kept| {
        let overlaps = next.start < kept.end;
        if overlaps {
            kept.end = kept.end.max(next.end);
        }
        overlaps
    });
    let (mut clean, mut done) = (String::new(), 0);
    for span in spans {
        if let Some(stand_in) = stand_in(&text[span.clone()]) {
            clean.push_str(&text[done..span.start]);
            clean.push_str(&stand_in);
            done = span.end;
        }
    }
    (clean + &text[done..]).into()
}

/// Redacts a stream. It holds back only the end that could still grow into a credential.
#[derive(Debug, Default)]
pub struct Redactor {
    raw: String,
    released: usize,
}

impl Redactor {
    /// Takes a chunk, and returns the text that is now safe to show.
    pub fn push(&mut self, chunk: &str) -> String {
        self.raw.push_str(chunk);
        // An unfinished word may be a key, and a run of digits and spaces a card number.
        let mut settled = self.raw.trim_end_matches(|c: char| !c.is_whitespace() && !is_ideograph(c));
        let before_digits = settled.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ' || c == '-');
        if settled[before_digits.len()..].contains(|c: char| c.is_ascii_digit()) {
            settled = before_digits.trim_end_matches(|c: char| !c.is_whitespace());
        }
        if let Some(header) = settled.rfind("-----BEGIN").filter(|&at| !settled[at..].contains('\n')) {
            settled = &settled[..header];
        }
        let clean = redact(settled).into_owned();
        self.release(&clean)
    }

    /// Ends the stream, and returns what was held back.
    pub fn finish(&mut self) -> String {
        let clean = redact(&self.raw).into_owned();
        self.release(&clean)
    }

    fn release(&mut self, clean: &str) -> String {
        let new = clean.get(self.released..).unwrap_or_default();
        self.released += new.len();
        new.to_owned()
    }
}

/// Scripts that put no spaces between words would otherwise never stream.
fn is_ideograph(c: char) -> bool {
    matches!(c, '\u{0e00}'..='\u{0eff}' | '\u{3000}'..='\u{9fff}' | '\u{ff00}'..='\u{ffef}')
}

pub(super) fn spans(text: &str) -> Vec<(Range<usize>, &'static str)> {
    let mut spans = Vec::new();
    for pattern in PATTERNS.iter() {
        let found = pattern.regex.captures_iter(text).filter_map(|groups| groups.get(1).or(groups.get(0)));
        spans.extend(found.filter(|secret| (pattern.is_real)(secret.as_str())).map(|s| (s.range(), pattern.kind)));
    }
    spans.sort_by_key(|(span, _)| span.start);
    spans
}

/// "The password is required" and `password = input()` name no password.
pub(super) fn is_not_a_word(value: &str) -> bool {
    let is_call = value.split_once(['(', '[']).is_some_and(|(name, _)| !name.contains(|c: char| c.is_ascii_digit()));
    let is_code = is_call || value.starts_with(['$', '{', '<']);
    let capitals_inside = value.chars().skip(1).filter(char::is_ascii_uppercase).count();
    let is_words_run_together =
        capitals_inside > 1 && value.chars().all(|c| c.is_ascii_alphabetic()) && value.contains(char::is_lowercase);
    let inner = value.trim_end_matches(['!', '?', '*']);
    !is_code && (is_words_run_together || inner.contains(|c: char| c.is_ascii_digit() || "!@#$%^&+=".contains(c)))
}

fn passes_luhn(number: &str) -> bool {
    let digits = number.chars().rev().filter_map(|c| c.to_digit(10));
    let sum: u32 = digits.enumerate().map(|(at, d)| if at % 2 == 1 { d * 2 % 10 + d * 2 / 10 } else { d }).sum();
    sum.is_multiple_of(10)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Texts with their secrets, assembled here so that no scanner takes this file for a leak.
    fn cases() -> Vec<(String, String)> {
        let filler = "aB3d".repeat(8);
        [
            ("Use {} now.", format!("sk-ant-{filler}")),
            ("token={}", format!("ghp_{filler}")),
            ("({})", format!("AKIA{}", "Q7".repeat(8))),
            ("Authorization: Bearer {}\n", filler.clone()),
            ("My wifi password is {}.", "plum4tree".into()),
            ("The PIN for my bank card is {} now", "4812".into()),
            ("{\"db_password\": \"{}\"}", "x9#kkle".into()),
            ("Go to imaps://me:{}@example.com today", "swordfish".into()),
            ("password={}", "CorrectHorseBattery".into()),
            ("password: {}", "Tr0ub(4dor".into()),
            ("Card {} 12/27 123", "4111 1111 1111 1111".into()),
            ("Card {}, thanks", "4111 1111 1111 1111".into()),
            ("a\n{}\nb", format!("-----BEGIN RSA PRIVATE KEY-----\n{filler}\n-----END RSA PRIVATE KEY-----")),
        ]
        .map(|(text, secret)| (text.to_owned(), secret))
        .into()
    }

    #[test]
    fn removes_the_secret_and_nothing_else() {
        for (text, secret) in cases() {
            assert_eq!(redact(&text.replace("{}", &secret)), text.replace("{}", REDACTED));
        }
    }

    #[test]
    fn leaves_ordinary_text() {
        for text in [
            "The password is required.",
            "password = input()",
            "The secret is butter!",
            "Call 555 0100 2030 4051 today",
            "See sk-learn-documentation-pages and https://example.com:8080/a@b",
        ] {
            assert_eq!(find(text), None, "{text}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_chunking_gives_the_same_text(case in prop::sample::select(cases()), size in 1..12usize) {
            let text = case.0.replace("{}", &case.1);
            let mut redactor = Redactor::default();
            let chars: Vec<char> = text.chars().collect();
            let streamed: String = chars.chunks(size).map(|chunk| redactor.push(&String::from_iter(chunk))).collect();
            prop_assert_eq!(streamed + &redactor.finish(), redact(&text));
        }
    }
}

//! A passage as the sentences that can be quoted from it.

use ember_language::{Language, detect, pattern};

/// A line this long that doesn't end a sentence was broken by the page's width.
const WRAPPED_CHARS: usize = 45;

/// The words of more than two letters whose full stop ends no sentence.
const ABBREVIATIONS: &str = "mrs prof art abs sec fig tel ref approx incl excl etc bzw ggf inkl zzgl vgl mme sra dra \
    dott sig pag núm jan feb apr aug sep sept oct okt nov dec dez ca vs e.g i.e";

/// A text's sentences, each on one line, by paragraph. A heading, a list's item and a table's row each start a sentence.
pub fn sentences(text: &str) -> Vec<Vec<String>> {
    let paragraphs = pattern!(r"\n\s*\n").split(text).map(|paragraph| {
        let mut lines: Vec<String> = Vec::new();
        let mut is_open = false;
        for line in paragraph.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")) {
            let is_apart = line.starts_with(['#', '|']) || line.contains(" | ");
            let is_item = pattern!(r"^(?:[-*•–]|\(?[0-9a-z]{1,2}[.)]|[0-9]+(?:\.[0-9]+)+|\p{Lu}[\w\pL -]{0,25}:) ");
            let goes_on = !is_apart && !is_item.is_match(&line) && (is_open || line.starts_with(char::is_lowercase));
            is_open = !is_apart && line.chars().count() >= WRAPPED_CHARS;
            match lines.last_mut().filter(|_| goes_on) {
                Some(last) => last.extend([" ", &line]),
                None => lines.push(line),
            }
        }
        lines.iter().flat_map(|line| in_line(line)).collect::<Vec<_>>()
    });
    paragraphs.filter(|sentences| !sentences.is_empty()).collect()
}

fn in_line(line: &str) -> Vec<String> {
    let is_row = line.contains(" | ");
    let stops = pattern!(r#"[.!?]["”»)]* |。"#).find_iter(line).filter(|stop| {
        !is_row && !line[stop.end()..].starts_with(char::is_lowercase) && ends_sentence(&line[..stop.start()])
    });
    let ends = stops.map(|stop| stop.end()).chain([line.len()]);
    let pieces = ends.scan(0, |start, end| Some(line[std::mem::replace(start, end)..end].trim()));
    pieces.filter(|piece| piece.contains(char::is_alphanumeric)).map(str::to_owned).collect()
}

/// Whether a full stop after this text ends a sentence, as those of "Dr. Lee" and "am 3. Mai" don't. In doubt it doesn't.
pub(super) fn ends_sentence(before: &str) -> bool {
    let word = before.rsplit([' ', '\n', '(']).next().unwrap_or_default();
    // Only German writes "the third" so, and a clause's number follows no word.
    let is_count = word.starts_with(|c: char| c.is_ascii_digit())
        && before[..before.len() - word.len()].strip_suffix(' ').is_some_and(|rest| !rest.ends_with(['.', ':', '#']));
    if is_count && detect(before).is_some_and(|language| language != Language::German) {
        return true;
    }
    let is_short = word.chars().count() <= 2 && !word.starts_with(char::is_lowercase) || word.len() == 1;
    let is_initials = pattern!(r"^(?:\p{L}\.)+\p{L}$").is_match(word);
    let is_abbreviation = is_initials || ember_language::words::among(&word.to_lowercase(), ABBREVIATIONS);
    !(is_abbreviation || is_short && word.starts_with(char::is_alphanumeric))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_sentence_is_never_cut_short() {
        for (text, expected) in [
            ("Ask Dr. Lee or J. R. Ash. It costs 3.50. Go!", "Ask Dr. Lee or J. R. Ash./It costs 3.50./Go!"),
            (
                "Ab dem 3. Mai gilt Abs. 2, z. B. Nr. 4 nicht. Danke.",
                "Ab dem 3. Mai gilt Abs. 2, z. B. Nr. 4 nicht./Danke.",
            ),
            (
                "The gates of the park shut at 10. Dogs are kept on a lead. 4. Bikes are pushed.",
                "The gates of the park shut at 10./Dogs are kept on a lead./4. Bikes are pushed.",
            ),
            (
                "Fees\nA member who brings a guest on a public holiday pays\nThe Club £5.",
                "Fees/A member who brings a guest on a public holiday pays The Club £5.",
            ),
            (
                "# Kit\n- a tent. Pegs\n- a stove\n\n| A | B. C |\n|---|---|\nFee: 5",
                "# Kit/- a tent./Pegs/- a stove/| A | B. C |/Fee: 5",
            ),
        ] {
            assert_eq!(sentences(text).concat().join("/"), expected);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: proptest::test_runner::RngSeed::Fixed(7), ..Default::default() })]

        #[test]
        fn no_word_is_lost(text in "[aÉ1。 .!|#\n-]{0,200}") {
            let letters = |text: &str| text.replace(|c: char| !c.is_alphanumeric(), "");
            prop_assert_eq!(letters(&sentences(&text).concat().concat()), letters(&text));
        }
    }
}

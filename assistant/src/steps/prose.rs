//! The forms in which workers write, and the repairs that code makes to them.

use std::collections::HashSet;

use ember_language::figures;
use ember_language::pattern;
use regex::Regex;
use unicode_segmentation::UnicodeSegmentation;

/// A grammar's pattern for one sentence. A full stop within it, as in "3.5" or "St. Ives", doesn't end it.
pub(super) const SENTENCE: &str =
    r"([^\n.]|[0-9]\.[0-9]|[a-zA-Z]\.(js|NET|S\.|K\.)|(St|Mt|Dr|Mr|Ms|vs|e\.g|i\.e)\. )+\.";

/// A price or an address, which a model can't know.
fn live_figure() -> &'static Regex {
    pattern!(
        r"(?ix) [$€£¥₹]\s?\d+(?:[.,]\d+)*(?:\s?(?:k|million|billion)\b)?
        | \b\d+(?:[.,]\d+)*\s?(?:(?:dollars|euros|yen|usd|eur|gbp|jpy)\b|€) | (?:https?://|www\.)[^\s)\]]*[^\s)\].,;:!?]"
    )
}

const COMMON: &str = "the and for with that this from are was has have you your our its can will which their they \
    but not all any also more most very into than then there these those some such about what where when how who \
    help plan write compare please offers known";

/// The words that carry a text's meaning, cut to their first letters so that endings don't matter.
pub(super) fn keywords(text: &str) -> HashSet<String> {
    let words = text.unicode_words().map(str::to_lowercase);
    let telling = words.filter(|word| word.len() > 2 || word.contains(|c: char| c.is_ascii_digit()));
    let rare = telling.filter(|word| !COMMON.split(' ').any(|common| common == word));
    rare.map(|word| word.trim_end_matches("'s").trim_end_matches('s').chars().take(6).collect()).collect()
}

/// The name and the text of a line such as "- **Name**: text".
pub(super) fn point(line: &str) -> Option<(&str, &str)> {
    let (_, [name, text]) = pattern!(r"^\s*[-*]\s+\*\*(.+?):?\*\*:?\s*(.*)$").captures(line)?.extract();
    Some((name, text))
}

/// Drops each sentence with a price or an address that isn't in `known`, or only its tag: "Tea (£3)", "Tea: £3".
pub(super) fn without_made_up_figures(text: &str, known: &str) -> String {
    let is_sound = |words: &&str| live_figure().find_iter(words).all(|figure| is_known(figure.as_str(), known));
    let tag = pattern!(r"(?m) ?\([^()\n]*\)|(:| [-–])[^\n\p{L}*]+(\p{L}+ ?){0,2}$");
    let sound_tag = |tag: &regex::Captures| if is_sound(&&tag[0]) { tag[0].to_owned() } else { String::new() };
    let text = tag.replace_all(text, sound_tag);
    let lines = text.lines().filter_map(|line| {
        // A point keeps its name when its first sentence goes: a comparison's table finds it by that.
        let (name, said) = line.split_at(point(line).map_or(0, |(_, said)| line.len() - said.len()));
        let kept: String = said.split_sentence_bounds().filter(is_sound).collect();
        (is_sound(&name) && (said.is_empty() || !kept.is_empty()))
            .then(|| format!("{name}{kept}").trim_end().to_owned())
    });
    lines.collect::<Vec<_>>().join("\n")
}

/// Whether `known` has an address, or a price's amount: "$80" doesn't vouch for "$8".
fn is_known(figure: &str, known: &str) -> bool {
    if figure.starts_with(char::is_alphabetic) {
        return known.contains(figure);
    }
    figures::all(figure).all(|amount| figures::all(known).any(|other| other.value == amount.value))
}

/// Puts a placeholder for each price and address that isn't in `known`.
pub(super) fn with_placeholders(text: &str, known: &str) -> String {
    let replace = |figure: &regex::Captures| match &figure[0] {
        figure if is_known(figure, known) => figure.to_owned(),
        figure if figure.starts_with(char::is_alphabetic) => "[address]".into(),
        _ => "[amount]".into(),
    };
    live_figure().replace_all(text, replace).into_owned()
}

/// Drops the unfinished sentence that a length limit left, if there is a finished one before it.
pub(super) fn finished(text: &str) -> &str {
    let text = text.trim();
    let is_whole = text.trim_end_matches(['"', '”', '*', ')']).ends_with(['.', '!', '?']);
    let last = text.split_sentence_bound_indices().last().map_or(0, |(start, _)| start);
    if is_whole || last == 0 { text } else { text[..last].trim_end() }
}

/// Drops the points and sentences that say what an earlier one in `said` did, and adds the others to it.
pub(super) fn without_repeats(text: &str, said: &mut Vec<HashSet<String>>) -> String {
    let is_new = |sentence: &&str| {
        let words = keywords(sentence);
        let repeats = |earlier: &HashSet<String>| earlier.intersection(&words).count() * 5 >= words.len() * 4;
        let is_new = words.len() < 4 || !said.iter().any(repeats);
        said.push(words);
        is_new
    };
    with_only(text, is_new)
}

/// The points and sentences of a text that are to be kept.
pub(super) fn with_only(text: &str, mut is_kept: impl FnMut(&&str) -> bool) -> String {
    let lines = text.lines().filter_map(|line| {
        let kept: String = match point(line) {
            Some(_) => Some(line).filter(&mut is_kept)?.to_owned(),
            None => line.split_sentence_bounds().filter(&mut is_kept).collect(),
        };
        (line.is_empty() || !kept.is_empty()).then(|| kept.trim_end().to_owned())
    });
    lines.collect::<Vec<_>>().join("\n")
}

/// Text that stays text within a Markdown link or table.
pub(super) fn escaped(text: &str) -> String {
    text.chars().flat_map(|c| r"\[]<>|*`".contains(c).then_some('\\').into_iter().chain([c])).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_known_prices_survive() {
        let text =
            "- **Inn**: It costs $80 a night.\n- **Park**: Go early. Entry is 9 euros.\n- **Pass**: It is €7.50.";
        assert_eq!(
            without_made_up_figures(text, "a pass for €7.50"),
            "- **Park**: Go early.\n- **Pass**: It is €7.50."
        );
        assert_eq!(
            without_made_up_figures("- Tea (about £3) at 4: £9 each\n- Buns - 12 euros", ""),
            "- Tea at 4\n- Buns"
        );
        assert_eq!(
            with_placeholders("We need $1.5 million by 5 pm, not $20.", "$20"),
            "We need [amount] by 5 pm, not $20."
        );
    }

    #[test]
    fn a_figure_is_known_only_whole() {
        let known = "It is $80 a night, or $1,200 a month, or $5.00 an hour, from 11 am. See http://a/b for more.";
        for (text, expected) in [
            ("Pay $8 or $1 at 1 am.", "Pay [amount] or [amount] at 1 am."),
            ("Pay $80, or $5, as at http://a/b.", "Pay $80, or $5, as at http://a/b."),
            ("Pay $9, then go.", "Pay [amount], then go."),
        ] {
            assert_eq!(with_placeholders(text, known), expected);
        }
        assert_eq!(without_made_up_figures("- **Cost**: It is $8. That is low.", known), "- **Cost**: That is low.");
    }

    #[test]
    fn a_cut_off_sentence_is_dropped() {
        for (text, expected) in
            [("One. Two and", "One."), ("- A.\n- **B", "- A."), ("One. Two.", "One. Two."), ("Only", "Only")]
        {
            assert_eq!(finished(text), expected);
        }
    }

    #[test]
    fn a_later_part_does_not_repeat_an_earlier_one() {
        let mut said = Vec::new();
        without_repeats("Our bakery sells fresh sourdough bread daily.", &mut said);
        let later = "The bakery sells fresh sourdough bread. Demand grows.";
        assert_eq!(without_repeats(later, &mut said), "Demand grows.");
    }
}

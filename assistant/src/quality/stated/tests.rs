use proptest::prelude::*;

use crate::quality::Rules;
use crate::table;

fn names(rules: &Rules) -> String {
    let names: Vec<String> = rules
        .check("")
        .into_iter()
        .map(|check| {
            format!("{}{}", check.criterion, if check.verdict == ember_protocol::Verdict::Unchecked { "?" } else { "" })
        })
        .collect();
    if names.is_empty() { "none".into() } else { names.join("; ") }
}

fn check(cases: &'static str, read: impl Fn(&str) -> Rules) {
    let got = table::rows(cases).map(|(expected, text)| (text, expected, names(&read(&text.replace("\\n", "\n")))));
    let misses: Vec<String> = got
        .filter(|(_, expected, got)| expected != got)
        .map(|(text, expected, got)| format!("{text}\n  wanted {expected}\n  got {got}"))
        .collect();
    assert!(misses.is_empty(), "{}", misses.join("\n"));
}

#[test]
fn rules_in_requests() {
    check(include_str!("requests.txt"), Rules::from_request);
}

#[test]
fn rules_in_criteria() {
    let cases = "
        [Has under 120 words]
        Under 120 words
        [Has exactly 3 bullet points]
        3 bullets
        Exactly three bullet points
        [Names a price]
        Names a price
        [Covers cost; Covers battery life]
        Mentions cost and battery life
        [Includes \"gravel\"]
        Contains the word \"gravel\"
        [Ends with \"Done.\"]
        Ends with \"Done.\"
        [Doesn't repeat itself]
        No repetition
        [Is valid JSON]
        Valid JSON
        [Is persuasive?]
        Is persuasive
        [Omits the price?]
        Omits the price
        [Names a risk?]
        Names a risk
        [Has under 50 words; Under 50 words and friendly?]
        Under 50 words and friendly
    ";
    check(cases, |criterion| Rules::from_criteria(&[criterion.into()]));
}

#[test]
fn a_comparison_sets_the_bounds_that_it_says() {
    for (criterion, allowed) in [("Under 5 words", 0..=4), ("Over 5 words", 6..=20), ("About 10 words", 8..=12)] {
        let rules = Rules::from_criteria(&[criterion.into()]);
        let passing = (0..=20).filter(|&count| rules.broken_by(&"word ".repeat(count)).next().is_none());
        assert_eq!(Vec::from_iter(passing), Vec::from_iter(allowed), "{criterion}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_text_can_be_read_and_repaired(text in "(end with |start with |the word |words: |use |not |\"|‘|’|' |0 |3 |99999 |words |lines |under |twice|, |\\. |\n|İ|é|\\PC){0,14}") {
        let rules = Rules::from_request(&text).and(Rules::from_criteria(std::slice::from_ref(&text)));
        let repaired = crate::quality::repair::repair(&text, &rules);
        prop_assert_eq!(rules.check(&repaired).len(), rules.0.len());
    }
}

//! What a request's own words say about its plan: the items, parts and points that it names.

use std::sync::LazyLock;

use ember_language::words::english_number;
use regex::Regex;

use crate::excerpt;

/// A name longer than this is a sentence.
const MAX_NAME_WORDS: usize = 8;

macro_rules! patterns {
    ($($name:ident = $pattern:literal;)*) => {
        $(static $name: LazyLock<Regex> = LazyLock::new(|| $crate::pattern::compile($pattern));)*
    };
}
pub(crate) use patterns;

patterns! {
    LIST_LINE = r"(?m)^[ \t]*(?:[-*•]|\d{1,3}[.)])[ \t]+(.+)$";
    LABEL_END = r":\s| [-–—] ";
    VERSUS = r"(?i)\s(?:vs\.?|versus)\s";
    SENTENCE_END = r"[?!\n]|\.(?:\s|$)";
    ITEMS_START = r"(?ix) \b(?: between | pros\ and\ cons\ of | compare(?:\ and\ contrast)? | comparison\ of | research | weigh(?:\ up)?
        | evaluate | rank | (?:better|best)(?:\ [^,]*)?, | should\ (?:i|we)\ (?:go\ (?:with|for|to)|move\ to|\w+) )\s+";
    ITEMS_END = r"(?ix) ,?\s+(?: for | on | in\ terms\ of | by | as | if | when | so | to\ (?:see|find|help) | which | what
        | (?:and\ |then\ )+(?:recommend|tell|pick|choose|say|suggest|help|give|rank|let|decide) )\b | \s[-–—]\s | :\s";
    JOINER = r"(?i)\s(?:and|or|with|against|to)\s";
    LAST_JOINER = r"(?i)(?:^|\s)(?:and|or)\s";
    ARTICLE = r"(?i)^(?:the|a|an)\s+";
    NOT_A_NAME = r"(?i)^(?:these|those|them|both|some|me|it|top|best|few|several|two|three|four|five|\d+\s+[a-z]+s$)\b";
    PARTS_START = r"(?i):\s|\b(?:including|covering|cover|include)\s";
    POINTS_START = r"(?i)\b(?:in terms of|based on|on|by)\s";
    COUNT = r"(?i)\b(\d{1,2}|two|three|four|five|six|seven|eight|nine|ten)\s+(?:[a-z-]+\s+){0,3}[a-z]+s\b";
    DAYS = r"(?i)\b(\d{1,2}|two|three|four|five|six|seven|eight|nine|ten)[\s-]days?\b";
    ASKING = r"(?ix) ^(?: (?: please | (?:can|could|would)\ you | help\ me | i(?:'d\ like|\ want|\ need)(?:\ to)?
        | plan | organi[sz]e | prepare | write | draft | create | make | put\ together | me | my | our | an? | the )\s+ )+";
    TRIP = r"(?i)\b(?:trip|vacation|holiday (?:in|to)|getaway|honeymoon|itinerary|city break|(?:days|weekend|week) in (?-i:[A-Z]))";
    OWN_AFFAIR = r"(?i)\b(?:proposal|plan|pitch|application|letter|case|cv|r[eé]sum[eé]|speech|policy|contract|my|our)\b";
    POINTS_BACK = r"(?i)\b(?:these|those|them|both|above|the two)\b";
    ABOUT_FILES = r"(?ix) \b(?: these | those | them | it | both | above | attach\w+ | files? | documents? | docs? | pdfs? | summar\w+
        | this | the\ (?:\w+\ )?(?:report|paper|article|contract|text|book|notes|proposal|offer|quote)s? )\b";
}

/// The things that a request asks to have compared. It is empty unless the request names at least two.
pub(crate) fn items(request: &str) -> Vec<String> {
    let listed = list_lines(request);
    if listed.len() > 1 {
        return listed;
    }
    let is_bare_list =
        VERSUS.is_match(request) && !ITEMS_START.is_match(VERSUS.split(request).next().unwrap_or_default());
    let request = VERSUS.replace_all(request, ", ");
    let after_colon = request.split_once(": ").map(|(_, rest)| rest);
    let after_verb = ITEMS_START.find_iter(&request).map(|start| &request[start.end()..]).collect::<Vec<_>>();
    let clauses =
        after_colon.into_iter().chain(after_verb.into_iter().rev()).chain(is_bare_list.then_some(request.as_ref()));
    let mut lists = clauses.map(|clause| names(before(&ITEMS_END, before(&SENTENCE_END, clause))));
    lists.find(|names| names.len() > 1 && !names.iter().any(|name| NOT_A_NAME.is_match(name))).unwrap_or_default()
}

/// A comparison's request with `name` in place of a long list of items, which a small model would mix up.
pub(crate) fn narrowed(request: &str, name: &str) -> String {
    let items = items(request);
    let span = || {
        let (start, last) = (request.find(items.first()?)?, items.last()?);
        Some((start, start + request[start..].find(last)? + last.len()))
    };
    match span().filter(|_| items.len() > 4 && !LIST_LINE.is_match(request)) {
        Some((start, end)) => format!("{}{name}{}", &request[..start], &request[end..]),
        None => request.to_owned(),
    }
}

/// The parts that a request spells out, as in "Plan our move: packing, utilities and schools".
pub(crate) fn parts(request: &str) -> Vec<String> {
    let listed = list_lines(request);
    let parts = if listed.len() > 1 { listed } else { list_after(&PARTS_START, request) };
    // "Plan my trip: 5 days, two adults" lists conditions, not parts.
    if parts.iter().any(|part| is_condition(part)) {
        Vec::new()
    } else {
        parts.iter().map(|p| capitalized(p)).collect()
    }
}

/// The points on which a request wants things compared, as in "on price and battery life".
pub(crate) fn points(request: &str) -> Vec<String> {
    list_after(&POINTS_START, request).iter().map(|point| capitalized(point)).collect()
}

/// What a request is about, without the asking, for a search.
pub(crate) fn subject(request: &str) -> String {
    excerpt::shorten(before(&SENTENCE_END, &ASKING.replace(request, "")), 100)
}

/// How many things a request asks about, as in "the 5 best tents".
pub(crate) fn count(request: &str) -> Option<usize> {
    english_number(&COUNT.captures(request)?[1]).filter(|&count| count > 1)
}

/// The days of the itinerary that a request for a trip gets. A long trip gets none.
pub(crate) fn trip_days(request: &str) -> Option<usize> {
    let unstated = if request.to_lowercase().contains("weekend") { 2 } else { 3 };
    let days = DAYS.captures(request).map_or(Some(unstated), |days| english_number(&days[1]));
    days.filter(|days| (2..=10).contains(days) && TRIP.is_match(request))
}

/// Whether a document is about the user's own affairs, whose details only they know, and not about a subject.
pub(crate) fn is_own_affair(request: &str) -> bool {
    OWN_AFFAIR.is_match(request)
}

/// Whether a request means things that were named earlier.
pub(crate) fn points_back(request: &str) -> bool {
    POINTS_BACK.is_match(request)
}

/// Whether a request is about the attached files.
pub(crate) fn is_about_files(request: &str) -> bool {
    ABOUT_FILES.is_match(request)
}

/// The names that open the lines of a bulleted or numbered list.
pub(crate) fn list_lines(text: &str) -> Vec<String> {
    let labels = LIST_LINE.captures_iter(text).map(|line| before(&LABEL_END, &line[1].replace('*', "")).to_owned());
    distinct(labels.map(|label| label.trim().trim_end_matches([':', '.']).to_owned()))
}

/// The text with its first letter in upper case, unless the word has a capital of its own, as "iPad" has.
pub(crate) fn capitalized(text: &str) -> String {
    if text.split(' ').next().is_some_and(|word| word.contains(char::is_uppercase)) {
        return text.to_owned();
    }
    let mut letters = text.chars();
    letters.next().map(|first| first.to_uppercase().chain(letters).collect()).unwrap_or_default()
}

fn is_condition(part: &str) -> bool {
    let first = part.split(' ').next().unwrap_or_default().to_lowercase();
    part.contains(|c: char| c.is_ascii_digit())
        || english_number(&first).is_some_and(|count| (2..=10).contains(&count))
        || ["i", "we", "no", "i'm"].contains(&&*first)
}

fn list_after(start: &Regex, request: &str) -> Vec<String> {
    let lists = start.find_iter(request).map(|start| names(before(&SENTENCE_END, &request[start.end()..])));
    lists.into_iter().find(|names| names.len() > 1).unwrap_or_default()
}

fn names(clause: &str) -> Vec<String> {
    let pieces: Vec<&str> = match clause.rsplit_once([',', ';']) {
        Some((others, last)) => others.split([',', ';']).chain(LAST_JOINER.splitn(last, 2)).collect(),
        None if LAST_JOINER.is_match(clause) => LAST_JOINER.split(clause).collect(),
        None => JOINER.splitn(clause, 2).collect(),
    };
    let names = distinct(pieces.iter().map(|piece| ARTICLE.replace(piece.trim().trim_matches('"'), "").into_owned()));
    if names.iter().any(|name| name.split_whitespace().count() > MAX_NAME_WORDS) { Vec::new() } else { names }
}

fn distinct(names: impl Iterator<Item = String>) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    names.filter(|name| !name.is_empty() && seen.insert(name.to_lowercase())).collect()
}

fn before<'a>(end: &Regex, text: &'a str) -> &'a str {
    end.find(text).map_or(text, |end| &text[..end.start()])
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn check(read: fn(&str) -> Vec<String>, cases: &[(&str, &str)]) {
        for (request, expected) in cases {
            assert_eq!(read(request).join("|"), *expected, "{request}");
        }
    }

    #[test]
    fn finds_the_items_to_compare() {
        check(
            items,
            &[
                ("Compare Python, Go and Rust for a web backend", "Python|Go|Rust"),
                ("Compare the Kindle with the Kobo Clara and tell me which to buy.", "Kindle|Kobo Clara"),
                ("Node.js vs. Deno vs Bun, which is faster?", "Node.js|Deno|Bun"),
                ("Compare Vim vs Emacs", "Vim|Emacs"),
                ("Should I learn piano or guitar?", "piano|guitar"),
                ("Which is better for a flat, a cat or a dog?", "cat|dog"),
                ("Help me choose between renting and buying", "renting|buying"),
                ("Look at these tents: Hubba, Tiger Wall, and Copper Spur. Pick one.", "Hubba|Tiger Wall|Copper Spur"),
                ("Compare Oslo and Bergen on cost, weather and jobs", "Oslo|Bergen"),
                ("Compare Oslo and Bergen: which is nicer?", "Oslo|Bergen"),
                ("Rank these:\n1. **Oak**: hard\n2. Pine - soft\n3. oak", "Oak|Pine"),
                ("Research these 4 blenders and recommend one", ""),
                ("Compare the best budget phones", ""),
                ("Compare three e-readers and their prices", ""),
            ],
        );
    }

    #[test]
    fn finds_the_parts_and_points_that_are_spelled_out() {
        check(
            parts,
            &[
                ("Plan our move: packing, utilities and schools", "Packing|Utilities|Schools"),
                ("Plan a party, including food and music.", "Food|Music"),
                ("Plan my holiday: 5 days, two adults", ""),
                ("Plan our wedding", ""),
            ],
        );
        check(
            points,
            &[("Compare A and B on price and battery life", "Price|Battery life"), ("A or B on a budget?", "")],
        );
    }

    #[test]
    fn a_subject_leaves_out_the_asking() {
        assert_eq!(subject("Can you help me plan our Porto weekend? We like wine."), "Porto weekend");
    }

    #[test]
    fn a_worker_sees_only_its_own_item() {
        assert_eq!(narrowed("Compare oak, ash, elm, yew and pine for a desk", "ash"), "Compare ash for a desk");
    }

    #[test]
    fn reads_numbers() {
        assert_eq!((count("the five best hiking boots"), count("the iPhone 15")), (Some(5), None));
        let requests =
            ["a 5-day trip", "Four days in Rome", "a weekend in Ghent", "my trip", "a 30 day trip", "3 days of meals"];
        assert_eq!(requests.map(trip_days), [Some(5), Some(4), Some(2), Some(3), None, None]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_list_of_any_length_is_read_back(names in prop::collection::btree_set("[A-Z]x[a-zé]{3,8}( [0-9]{2})?", 2..25)) {
            let names: Vec<String> = names.into_iter().collect();
            let (last, others) = names.split_last().unwrap();
            prop_assert_eq!(items(&format!("Compare {} and {last} for my team", others.join(", "))), names);
        }
    }
}

//! What code can put right in a draft without changing what it says.

use ember_language::pattern;

use super::{Rule, Rules, Unit, measure};

/// A draft with the repairs that its rules need. A text that keeps them comes back as it is.
pub(super) fn repair(draft: &str, rules: &Rules) -> String {
    let mut text = draft.trim().to_owned();
    if rules.broken_by(&text).next().is_none() {
        return text;
    }
    if rules.has(&Rule::Json) {
        return json(&text).unwrap_or(text);
    }
    if let Some(start) = measure::loop_start(&text) {
        text = whole_sentences(&text[..start]).into();
    }
    if rules.bounds(Unit::Bullets).least > 0 && !text.lines().any(measure::is_bullet) {
        text = pattern!(r"(?m)^\d+[.)] ").replace_all(&text, "- ").into_owned();
    }
    let (body, tail) = split_tail(&text, rules);
    let body = rules.0.iter().fold(body, restyle);
    let tail = rules.0.iter().fold(tail, restyle);
    // Code with a line less, or with its lines joined, is broken code.
    let body =
        if body.contains("```") { body } else { paragraphs(shorten_above_signature(&body, &tail, rules), rules) };
    join(&body, &tail, rules)
}

/// A text that was cut off, without its unfinished last sentence.
pub(super) fn whole_sentences(text: &str) -> &str {
    let last = measure::pieces(text)
        .into_iter()
        .rfind(|piece| measure::is_finished(&text[piece.clone()]) || text[piece.clone()].ends_with('\n'));
    text[..last.map_or(text.len(), |piece| piece.end)].trim_end()
}

/// A text up to its last full sentence, and the few words below that which sign it.
pub(super) fn split_signature(text: &str) -> (&str, &str) {
    let last = measure::pieces(text).into_iter().rfind(|piece| measure::is_finished(&text[piece.clone()]));
    let (body, rest) = text.split_at(text[..last.map_or(text.len(), |piece| piece.end)].trim_end().len());
    let signs = rest.starts_with("\n\n") && measure::words(rest).count() <= 12 && !rest.lines().any(measure::is_item);
    if signs { (body, rest) } else { (text, "") }
}

/// A draft's body, and what must close it: its postscript and its last words.
pub(super) fn split_tail(text: &str, rules: &Rules) -> (String, String) {
    let (mut body, mut tail) = (text.to_owned(), Vec::new());
    for rule in &rules.0 {
        if let Rule::EndsWith(phrase) = rule {
            body = without_ending(&body, phrase);
            tail.push(phrase.clone());
        }
    }
    for rule in &rules.0 {
        let Rule::Postscript(marker) = rule else { continue };
        if let Some(found) =
            pattern!(r"\**\b(?:P\.? ?(?:P\.? ?)?S\b\.?|Postscript)[:*]*\s*([^\n]*\w[^\n]*)").captures(&body)
        {
            tail.insert(0, format!("{marker} {}", found[1].trim()));
            body = body.replacen(&found[0], "", 1);
        }
    }
    (body.trim().to_owned(), tail.join("\n\n"))
}

pub(super) fn join(body: &str, tail: &str, rules: &Rules) -> String {
    let is_counted = rules.counts().any(|(unit, _)| [Unit::Paragraphs, Unit::Lines].contains(&unit));
    format!("{}{}{tail}", body.trim_end(), if is_counted { " " } else { "\n\n" }).trim().to_owned()
}

/// A text without the sentences that are the closing phrase, which is put back in its right place.
fn without_ending(text: &str, phrase: &str) -> String {
    let bare = regex::escape(phrase.trim_end_matches(['.', '!', '?']));
    let Ok(ending) = regex::Regex::new(&format!(r#"(?i)(^|[.!?:]\s+|\n)["*]*{bare}(?:[.!?]+["*]* *|["*]*$)"#)) else {
        return text.into();
    };
    ending.replace_all(text, "$1").trim().to_owned()
}

fn restyle(text: String, rule: &Rule) -> String {
    match rule {
        Rule::Lowercase => text.to_lowercase(),
        Rule::Capitals => text.to_uppercase(),
        Rule::NoCommas => text.replace(", ", " ").replace(',', ""),
        Rule::Cites(sources) => {
            let strays: Vec<_> = measure::citations(&text).filter(|(_, number)| !sources.contains(number)).collect();
            strays.into_iter().rev().fold(text, |mut text, (range, _)| {
                text.replace_range(range, "");
                text
            })
        }
        _ => text,
    }
}

/// Like [`shorten`], but a letter keeps its signature where there is room for that.
fn shorten_above_signature(body: &str, tail: &str, rules: &Rules) -> String {
    let (letter, signature) = split_signature(body);
    if signature.is_empty() || !letter.lines().any(is_greeting) {
        return shorten(body.to_owned(), tail, rules);
    }
    let shorter = shorten(letter.to_owned(), format!("{signature}\n\n{tail}").trim(), rules);
    shorten(format!("{}{signature}", shorter.trim_end()), tail, rules)
}

fn is_greeting(line: &str) -> bool {
    pattern!(r"(?i)^(?:dear|hi|hello|hey)\b[^.!?\n]{0,40},\s*$").is_match(line)
}

/// Whether a piece only leads to what follows it, as a heading does.
fn is_lead_in(piece: &str) -> bool {
    is_greeting(piece) || pattern!(r":\**\s*$|^#|^Subject:").is_match(piece)
}

/// Drops sentences from the end until the text fits, but none that another rule needs. If that can't make it fit, the
/// body stays whole.
fn shorten(body: String, tail: &str, rules: &Rules) -> String {
    let excess = |text: &str| -> Vec<usize> {
        rules
            .counts()
            .map(
                |(unit, bounds)| {
                    if unit == Unit::Paragraphs { 0 } else { bounds.count(unit, text).1.saturating_sub(bounds.most) }
                },
            )
            .collect()
    };
    let mut pieces: Vec<&str> = measure::pieces(&body).into_iter().map(|piece| &body[piece]).collect();
    let mut text = join(&body, tail, rules);
    for index in (1..pieces.len()).rev() {
        let is_dangling = index + 1 == pieces.len() && text.len() < body.len() && is_lead_in(pieces[index]);
        if excess(&text).iter().all(|over| *over == 0) && !is_dangling {
            break;
        }
        let mut fewer = pieces.clone();
        let dropped = fewer.remove(index);
        // A line keeps its break when its last sentence goes.
        if !fewer[index - 1].ends_with('\n') && dropped.ends_with('\n') {
            fewer.insert(index, &dropped[dropped.trim_end().len()..]);
        }
        let shorter = join(&fewer.concat(), tail, rules);
        let is_needed = rules
            .broken_by(&shorter)
            .any(|rule| rule.fault(&text).is_none() && !matches!(rule, Rule::Count(Unit::Paragraphs, _)));
        if !is_needed {
            (pieces, text) = (fewer, shorter);
        }
    }
    let says_something = pieces.iter().any(|piece| !piece.trim().is_empty() && !is_lead_in(piece));
    if says_something && excess(&text).iter().all(|over| *over == 0) { pieces.concat() } else { body }
}

/// Joins the shortest neighbours, or halves the longest paragraph, until there are as many as the rule says.
fn paragraphs(body: String, rules: &Rules) -> String {
    let bounds = rules.bounds(Unit::Paragraphs);
    let mut parts: Vec<String> = measure::paragraphs(&body).into_iter().map(String::from).collect();
    if (bounds.least..=bounds.most).contains(&parts.len()) {
        return body;
    }
    while let Some(at) =
        (1..parts.len()).min_by_key(|at| parts[at - 1].len() + parts[*at].len()).filter(|_| parts.len() > bounds.most)
    {
        let second = parts.remove(at);
        let gap = if measure::is_finished(&parts[at - 1]) && !measure::is_item(&second) { " " } else { "\n" };
        parts[at - 1] += &format!("{gap}{second}");
    }
    while parts.len() < bounds.least {
        let longest = parts.iter().map(|part| measure::pieces(part)).enumerate().max_by_key(|(_, pieces)| pieces.len());
        let Some((at, pieces)) = longest.filter(|(_, pieces)| pieces.len() > 1) else { break };
        let second = parts[at].split_off(pieces[pieces.len() / 2].start);
        parts[at] = parts[at].trim_end().into();
        parts.insert(at + 1, second);
    }
    parts.join("\n\n")
}

/// The JSON in a text, without the talk around it. JSON that was cut off is closed after its last whole value.
pub(super) fn json(text: &str) -> Option<String> {
    let text = &text[text.find(['{', '['])?..];
    let (mut open, mut in_string, mut is_escaped, mut whole) = (Vec::new(), false, false, None);
    for (at, c) in text.char_indices() {
        match c {
            _ if is_escaped => is_escaped = false,
            '\\' if in_string => is_escaped = true,
            '"' => in_string = !in_string,
            _ if in_string => {}
            '{' => open.push('}'),
            '[' => open.push(']'),
            ',' => whole = Some((at, open.clone())),
            '}' | ']' => {
                open.pop();
                whole = Some((at + 1, open.clone()));
                if open.is_empty() {
                    break;
                }
            }
            _ => {}
        }
    }
    // One long string is better ended at its last sentence than lost.
    let closed = match whole {
        Some((end, open)) => text[..end].chars().chain(open.into_iter().rev()).collect(),
        None if in_string => whole_sentences(text).chars().chain(['"']).chain(open.into_iter().rev()).collect(),
        None => String::new(),
    };
    measure::json(&closed).map(|_| closed)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn repairs() {
        for (request, draft, expected) in [
            ("Use at most 6 words", "Cats purr. Dogs bark loudly. Birds sing at dawn.", "Cats purr. Dogs bark loudly."),
            ("Use at most 2 words", "Cats purr all day. Dogs bark.", "Cats purr all day. Dogs bark."),
            ("Use 2 sentences and the word \"owls\"", "Cats purr. Dogs bark. Owls hoot.", "Cats purr. Owls hoot."),
            ("Use at most 4 words", "Cats purr.\n\nMore:\nDogs bark loudly.", "Cats purr."),
            ("Use at most 4 words", "In short:\nCats purr all day long.", "In short:\nCats purr all day long."),
            (
                "Use at most 7 words",
                "Dear Jo,\n\nCome over. Bring some cake.\n\nBest,\nSam",
                "Dear Jo,\n\nCome over.\n\nBest,\nSam",
            ),
            ("Use at most 2 lines", "```\na = 1\nb = 2\nprint(a + b)\n```", "```\na = 1\nb = 2\nprint(a + b)\n```"),
            ("Give 2 bullet points", "1. One\n2. Two\n3. Three", "- One\n- Two"),
            ("End with \"Bye now.\"", "Hello. Bye now! And more.", "Hello. And more.\n\nBye now."),
            ("Use 2 sentences, and end with \"Bye.\"", "One. Two. Three.", "One.\n\nBye."),
            ("Add a postscript starting with P.P.S", "Hi.\n\nPS: Bring cake.", "Hi.\n\nP.P.S. Bring cake."),
            ("Write 2 paragraphs", "A one. A two. A three. A four.", "A one. A two.\n\nA three. A four."),
            ("Write one paragraph", "A one.\n\nA two.", "A one. A two."),
            ("Write in all lowercase, with no commas", "Well, It is 1,000.", "well it is 1000."),
            ("Answer in JSON", "Sure: {\"a\": \"}\"} Enjoy!", "{\"a\": \"}\"}"),
            ("Answer in JSON", "{\"a\": [1, {\"b\": 2}, {\"c\": \"cut", "{\"a\": [1, {\"b\": 2}]}"),
            ("Answer in JSON", "{\"a\": \"One thing. And ano", "{\"a\": \"One thing.\"}"),
        ] {
            assert_eq!(repair(draft, &Rules::from_request(request)), expected, "{request}");
        }
        assert_eq!(
            repair("True [1]. False [3], as a[2].", &Rules::default().grounded_in(["[1] A fact"])),
            "True [1]. False, as a[2]."
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_repaired_text_fits_and_ends_as_asked(draft in "Go on\\. (([a-zé’]{2,6} ){1,5}end[.!?](\n\n|\n| )){0,20}", most in 4..60usize) {
            let rules = Rules::from_request(&format!("Use at most {most} words. End with \"The close.\""));
            let text = repair(&draft, &rules);
            prop_assert_eq!(rules.broken_by(&text).count(), 0, "{}", text);
        }

        #[test]
        fn json_cut_anywhere_is_closed_or_refused(cut in 0..60usize) {
            let whole = r#"{"a": [1, 2, {"b": "x, \"y\" ]"}], "c": {"d": null}, "e": []}"#;
            let closed = json(&whole[..cut]);
            prop_assert!(closed.as_ref().map_or(cut < 9, |closed| measure::json(closed).is_some()), "{closed:?}");
        }
    }
}

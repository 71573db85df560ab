//! Finds the rules that a request or a criterion states in everyday words.
//!
//! A rule that isn't there would bend the reply, so each wording must read as an instruction.

mod counts;
mod phrases;
#[cfg(test)]
mod tests;
mod words;

use ember_language::pattern;

use super::rule::Rule;

/// Rules stand before or after pasted text, so only this much of each end is read.
const END_BYTES: usize = 1_500;

/// A request, with a copy in lower case at the same offsets for patterns to match.
struct Text {
    original: String,
    lower: String,
}

impl Text {
    fn new(request: &str) -> Self {
        let (head, tail) = request.split_at(request.floor_char_boundary(END_BYTES));
        let skipped = tail.ceil_char_boundary(tail.len().saturating_sub(END_BYTES));
        let original =
            format!("{head}{}{}", if skipped > 0 { "\n" } else { "" }, &tail[skipped..]).replace(['“', '”'], "\"");
        Self { lower: original.to_ascii_lowercase(), original }
    }

    /// Keeps a stretch from being read as a rule.
    fn hide(&mut self, range: std::ops::Range<usize>) {
        self.lower.replace_range(range.clone(), &"~".repeat(range.len()));
    }

    /// The sentence that `at` is in, up to there.
    fn before(&self, at: usize) -> &str {
        let start = pattern!(r#"[.!?]["')]?\s|[;\n]"#).find_iter(&self.lower[..at]).last().map_or(0, |stop| stop.end());
        &self.lower[start..at]
    }
}

pub(super) fn in_request(request: &str) -> Vec<Rule> {
    let mut text = Text::new(request);
    let mut rules = phrases::take(&mut text);
    // What is quoted at length is material to work on.
    let quoted = pattern!(r#"(?s)```.*?```|"[^"]*""#).find_iter(&text.lower).filter(|quote| quote.len() > 60);
    quoted.map(|quote| quote.range()).collect::<Vec<_>>().into_iter().for_each(|range| text.hide(range));
    rules.extend(words::take(&mut text));
    rules.extend(counts::find(&text));
    rules.extend(forms(&text));
    rules
}

/// A criterion is a rule even where code can't check it.
pub(super) fn in_criterion(criterion: &str) -> Vec<Rule> {
    let criterion = criterion.trim();
    let lower = criterion.to_ascii_lowercase();
    let plain = lower.trim_end_matches('.');
    let wants_price = pattern!(concat!(
        r"^(?:must |should )?",
        r"(?:(?:name|give|state|include|mention|list|show|quote|contain|provide|estimate)s?|has|have) ",
        r"(?:a|the|its|one) (?:total )?(?:price|cost in \w+)$"
    ));
    let mut rules = match plain {
        "" => return Vec::new(),
        "json" | "valid json" | "is valid json" | "is json" => vec![Rule::Json],
        _ if pattern!(r"^(?:no|without|avoids?|does(?:n't| not)) (?:repetition|repeat)").is_match(plain) => {
            vec![Rule::NoLoop]
        }
        _ if wants_price.is_match(plain) => vec![Rule::NamesAPrice],
        // The verb makes "3 bullets" an instruction.
        _ if plain.starts_with(|c: char| c.is_ascii_digit()) => in_request(&format!("Write {criterion}")),
        _ => in_request(criterion),
    };
    if rules.is_empty() {
        rules = topics(criterion, plain).unwrap_or_default();
    }
    // "Under 50 words and friendly" is only half checked.
    let clauses = pattern!(r",? and |, |; ").split(criterion).count();
    if rules.len() < clauses && !pattern!(r#"\d and \d|""#).is_match(plain) {
        rules.push(Rule::Unchecked(criterion.into()));
    }
    rules
}

/// The things that a criterion such as "Mentions cost and weight" names.
fn topics(criterion: &str, plain: &str) -> Option<Vec<Rule>> {
    let verb = pattern!(r"^(?:must |should )?(?:mention|cover|name|discuss|addresse?)s? (?:both )?").find(plain)?;
    // "Names a risk" is about any risk, and the word itself proves nothing.
    let is_open =
        pattern!(r"^(?:an?|one|two|three|\d+|at least|all|any|each|every|some|no|only|why|how|what|whether)\b");
    let parts: Vec<&str> = pattern!(r",? and |, ").split(&criterion[verb.end()..plain.len()]).collect();
    let are_named =
        parts.iter().all(|part| part.split(' ').count() <= 8 && !is_open.is_match(&part.to_ascii_lowercase()));
    are_named.then(|| parts.into_iter().map(|part| Rule::Covers(part.into())).collect())
}

fn forms(text: &Text) -> Vec<Rule> {
    let is_asked = |pattern: &regex::Regex| {
        pattern.find_iter(&text.lower).any(|found| {
            let before = text.before(found.start());
            // "A function that turns it into JSON" is asked for as code.
            let is_for_code =
                pattern!(r"\b(?:function|script|code|program|regex|query) (?:to|that|which)\b").is_match(before);
            !is_just_negated(before) && !is_about_how(before) && !is_for_code
        })
    };
    let json = pattern!(concat!(
        r"\b(?:in|as|into|to|using|use|with|be|only|return|output|(?:give|show) me) (?:(?:a|an|one|the|valid|single|pure|raw|plain|just|only|proper|strict) )*json\b",
        r"|\bjson (?:format|block|code block|only|please)"
    ));
    let table = pattern!(
        r"\b(?:in|as|into|make|create|(?:give|show) me) a (?:markdown |comparison )?table\b(?:[.,:!?]|$| with| of| format| that| comparing)"
    );
    let lowercase = pattern!(r"\b(?:all|only|entirely|in|be|use) (?:in )?lower[ -]?case\b");
    let capitals = pattern!(
        r"\b(?:in|use|be) (?:all|only) (?:caps|capitals?|upper[ -]?case)\b|\b(?:all|only|entirely) in (?:caps|capitals?|upper[ -]?case)\b"
    );
    let postscript = pattern!(r#"\bpost[ -]?script|\b(?:a|an|add|with|include|and|the) ["']?p\.(?:p\.)?s\b|\ba ps\b"#);
    let marker = if text.lower.contains("p.p.s") { "P.P.S." } else { "P.S." };
    let forbidden =
        |what: &regex::Regex| what.find_iter(&text.lower).any(|found| is_negated(text.before(found.start())));

    let stated = [
        (is_asked(json), Rule::Json),
        (is_asked(table), Rule::Table),
        (is_asked(lowercase) || pattern!(r"\bno capital letters").is_match(&text.lower), Rule::Lowercase),
        (is_asked(capitals) && !pattern!(r"\bwords? (?:\w+ ){0,3}all cap").is_match(&text.lower), Rule::Capitals),
        (forbidden(pattern!(r"\bcommas?\b")) && !is_about_how(&text.lower), Rule::NoCommas),
        (is_asked(postscript), Rule::Postscript(marker)),
    ];
    stated.into_iter().filter_map(|(is_stated, rule)| is_stated.then_some(rule)).collect()
}

/// Whether the last words of `before` forbid what follows them.
fn is_negated(before: &str) -> bool {
    let clause =
        pattern!(r",? but |, (?:and|just|then|so) |, | and (?:make|be|keep|use|include|contain|mention|ha|have|end|add|write|put|it|the|should|must)s? ")
            .split(before)
            .last()
            .unwrap_or("");
    let forbids_nothing = pattern!(concat!(
        r"\b(?:not|don.?t|never) (?:forget|fail|sure|know|understand|remember)|\bno (?:idea|clue)\b",
        r"|\bnot only|\bno matter|\bno \w+ than"
    ));
    let clause = forbids_nothing.replace_all(clause, "");
    let negation = pattern!(concat!(
        r"(?:\b(?:not|no|never|cannot|dont|without|avoid\w*|exclud\w+|omit\w*|refrain\w*|forbid\w*|ban|banned|prohibit\w*|none|neither|skip|",
        r"leave out|free of|(?:stay|keep) away|steer clear)|n['’]t)\b(?:\W+\w+){0,9}\W*$"
    ));
    negation.is_match(&clause)
}

/// Like [`is_negated`], for a rule of its own that a negation further back has nothing to do with.
fn is_just_negated(before: &str) -> bool {
    pattern!(r"(?:\S+\s+){0,3}\S*$").find(before).is_some_and(|last_words| is_negated(last_words.as_str()))
}

/// Whether a sentence asks about a thing, as "how do I sort keys in JSON" does, rather than for it.
fn is_about_how(sentence: &str) -> bool {
    pattern!(r"^\W*(?:how (?:do|does|can|to|should|would|many|long|much)|what (?:is|does) (?:a|an|the word)|why|when|is|are|does|should i)\b[^,:]*$").is_match(sentence)
}

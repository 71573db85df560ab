//! Lengths and counts: "under 100 words", "exactly three bullet points", "a 2-paragraph note".

use ember_language::pattern;

use super::{Text, is_about_how, is_just_negated};
use crate::quality::measure::Unit;
use crate::quality::rule::{Bounds, Rule};

const NUMBER: &str = concat!(
    r"\d{1,3},\d{3}|\d{1,5}|(?:a |one |two |three |four |five |six |seven |eight |nine )hundred|(?:a |one |two )thousand|a dozen|single|",
    r"(?:twen|thir|for|fif|six|seven|eigh|nine)ty(?:-\w+e|-two|-four|-six|-seven|-eight)?|(?:thir|four|fif|six|seven|eigh|nine)teen|",
    r"one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
);
const UNIT: &str = concat!(
    r"words?|sentences?|paragraphs?|lines?|characters|chars|bullet(?:ed)?[ -]?points?|bullets?|",
    r"items|points|ideas|tips|ways|reasons|examples|names|steps|facts|things|options|questions|suggestions|titles|slogans"
);
const ADJECTIVES: &str = concat!(
    r"(?:(?:very|short|long|brief|full|complete|simple|separate|different|distinct|unique|main|key|good|fun|quick|concise|",
    r"markdown|total|english|interesting|creative|practical|possible|important|useful) )*"
);

pub(super) fn find(text: &Text) -> Vec<Rule> {
    let counted = pattern!(format!(r"\b{}[ -]{ADJECTIVES}({UNIT})\b", amount()));
    let named = pattern!(format!(
        r"\b(?:number of ({UNIT})|(word|sentence|character) (?:count|limit))\b[^.\d]{{0,70}}?\b{}",
        amount()
    ));
    let mut rules = Vec::new();
    let mut read_to = 0;

    for found in counted.captures_iter(&text.lower) {
        let Some(whole) = found.get(0) else { continue };
        let sentence = text.before(whole.start());
        let before = &sentence[sentence.len().saturating_sub(whole.start() - read_to)..];
        let (after, unit) = (&text.lower[whole.end()..], unit(&found[4]));
        read_to = whole.end();
        let is_of_something_else =
            pattern!(r"(?:\b(?:first|last|these|those|this|following|next|previous|other|my|top|every|all) |[$#.:/])$");
        if is_about_how(sentence) && !is_comparison(before) && !before.ends_with(" in ")
            || is_of_something_else.is_match(before)
            || after.starts_with(" of code")
        {
            continue;
        }
        let Some(amount) = Amount::new(&found[1], found.get(2), found.get(3)) else { continue };
        let Some(bounds) = amount.compared(before, after).or_else(|| amount.bare(unit, &found[4], sentence)) else {
            continue;
        };
        let is_for_each = pattern!(r"\b(?:each|every|per) (?:\w+ ){0,7}$").is_match(before)
            || pattern!(r"^(?: long| or \w+)? (?:each|per|apiece|(?:for|in) each)\b").is_match(after);
        if is_for_each {
            rules.push(Rule::Unchecked(format!("{} in each", Rule::Count(unit, bounds))));
        } else if unit != Unit::Items || asks_for_a_list(sentence) {
            rules.push(Rule::Count(unit, earlier_bound(before).unwrap_or(Bounds::ANY).and(bounds)));
        }
    }
    for found in named.captures_iter(&text.lower) {
        let (Some(name), Some(number)) = (found.get(1).or(found.get(2)), found.get(3)) else { continue };
        let Some(amount) = Amount::new(number.as_str(), found.get(4), found.get(5)) else { continue };
        let before = text.before(number.start());
        let bounds = amount.compared(before, "").or(before.contains("limit").then_some(Bounds::at_most(amount.first)));
        rules.extend(bounds.filter(|_| !is_about_how(before)).map(|bounds| Rule::Count(unit(name.as_str()), bounds)));
    }
    // "List 5 rivers" counts whatever it lists.
    let listed =
        pattern!(format!(r"(?:^|[.!?] |please |you )(?:list|name) (?:exactly )?({NUMBER}) \w+")).captures(&text.lower);
    rules.extend(
        listed
            .and_then(|found| number(&found[1]))
            .filter(|count| *count > 1)
            .map(|count| Rule::Count(Unit::Items, Bounds::exactly(count))),
    );

    if !rules.iter().any(|rule| matches!(rule, Rule::Count(Unit::Bullets, _))) {
        rules.extend(things_as_bullets(text, &rules).map(|bounds| Rule::Count(Unit::Bullets, bounds)));
    }
    // Things asked for in another shape, such as "three tips in one paragraph", are no list.
    let has_shape = rules.iter().any(
        |rule| matches!(rule, Rule::Count(unit, _) if ![Unit::Items, Unit::Words, Unit::Characters].contains(unit)),
    );
    if has_shape || pattern!(r"\b(?:json|table)\b").is_match(&text.lower) {
        rules.retain(|rule| !matches!(rule, Rule::Count(Unit::Items, _)));
    }
    rules
}

/// The count of "four habits, as bullet points", where the number and the bullets stand apart.
fn things_as_bullets(text: &Text, rules: &[Rule]) -> Option<Bounds> {
    pattern!(r"\bbullet(?:s|ed|[ -]?points?| list)\b")
        .find(&text.lower)
        .filter(|it| !is_just_negated(text.before(it.start())))?;
    let listed =
        rules.iter().find_map(|rule| if let Rule::Count(Unit::Items, bounds) = rule { Some(*bounds) } else { None });
    let things = pattern!(format!(r"\b(?:exactly|give(?: me)?|list of|suggest|provide|recommend) ({NUMBER}) (\w+)"));
    let mut things = things.captures_iter(&text.lower).filter(|found| unit(&found[2]) == Unit::Items);
    listed.or_else(|| number(&things.next()?[1]).filter(|count| *count > 0).map(Bounds::exactly))
}

/// The pattern of an [`Amount`], with a group for each of its fields.
fn amount() -> String {
    format!(r"({NUMBER})(?:(?: ?[-–] ?| to | and | or )({NUMBER}))?(\+| or (?:more|less|fewer))?")
}

/// How often a word is to appear, from what follows it: " at least twice".
pub(super) fn times(after: &str) -> Option<Bounds> {
    let found = pattern!(format!(r"^((?: [a-z]+){{0,8}}?) (?:(once)|(twice)|({NUMBER})( or more)? times)\b"))
        .captures(after)?;
    let count =
        found.get(4).map_or(Some(if found.get(2).is_some() { 1 } else { 2 }), |count| number(count.as_str()))?;
    let amount = Amount { first: count, second: None, suffix: "" };
    Some(amount.compared(&format!("{} ", &found[1]), "").unwrap_or(Bounds::at_least(count)))
}

/// "100", "100 to 150" or "100+".
struct Amount<'a> {
    first: usize,
    second: Option<usize>,
    suffix: &'a str,
}

impl<'a> Amount<'a> {
    fn new(first: &str, second: Option<regex::Match>, suffix: Option<regex::Match<'a>>) -> Option<Self> {
        let second = second.and_then(|second| number(second.as_str()));
        Some(Self {
            first: number(first).filter(|first| *first > 0)?,
            second,
            suffix: suffix.map_or("", |suffix| suffix.as_str()),
        })
    }

    /// The bounds that the words around it set.
    fn compared(&self, before: &str, after: &str) -> Option<Bounds> {
        let count = self.first;
        if let Some(second) = self.second {
            return Some(Bounds::between(count.min(second), count.max(second)));
        }
        let after = format!("{}{}", self.suffix, &after[..after.floor_char_boundary(30)]);
        if pattern!(r"^(?:\+|(?: long)?,? (?:or (?:more|longer)|minimum|at (?:the )?(?:least|minimum)(?:[.,]|$)))")
            .is_match(&after)
        {
            return Some(Bounds::at_least(count));
        }
        if pattern!(
            r"^(?: long)?,? (?:or (?:less|fewer|under|shorter)|max\b|maximum|tops|limit|at (?:the )?most(?:[.,]|$))"
        )
        .is_match(&after)
        {
            return Some(Bounds::at_most(count));
        }
        let found = comparison().captures(before)?;
        let is_turned = pattern!(r"(?:\b(?:no|not|never|cannot|without|avoid|nothing)|n['’]t)(?: \w+){0,4} $")
            .is_match(&before[..found.get(0)?.start()]);
        let says_than = found[0].contains(" than");
        Some(match ((1..=6).find(|group| found.get(*group).is_some())?, is_turned) {
            (1, _) | (3, true) => Bounds::at_least(count),
            (2, _) | (4, true) => Bounds::at_most(count),
            (3, false) => Bounds::below(if says_than { "fewer than" } else { "under" }, count),
            (4, false) => Bounds::above(if says_than { "more than" } else { "over" }, count),
            (5, _) => Bounds::exactly(count),
            _ => Bounds::about(count),
        })
    }

    /// The bounds of a number with no comparison, where the sentence asks for that much.
    fn bare(&self, unit: Unit, name: &str, sentence: &str) -> Option<Bounds> {
        let count = self.first;
        let asks = pattern!(concat!(
            r"\b(?:in|into|as|with|of|be|is|use|using|write|writing|ha(?:ve|s)|contains?|containing|includes?|including|give(?: me| us)?|",
            r"provide|list|name|suggest|make(?: it)?|create|need|want|like|share|brainstorm|generate|add|and|to|me)(?: an?| the)? $"
        ));
        let is_instruction = pattern!(concat!(
            r"^(?:in|as|with|has|contains)\b|\b(?:write|rewrite|draft|compose|create|make|give|provide|list|name|suggest|summari[sz]e|describe|explain|",
            r"tell|answer|respond|reply|response|say|put|use|keep|should|must|need|want|like|include|generate|brainstorm|share|",
            r"expand|condense|shorten|what|who|why|how|compare|outline|plan|come up|you)\b"
        ));
        if !asks.is_match(sentence) || !is_instruction.is_match(sentence) || is_just_negated(sentence) {
            return None;
        }
        let is_a_limit = pattern!(r"\b(?:in|to|into|with|use|using)(?: a)? $").is_match(sentence);
        Some(match unit {
            Unit::Characters if count < 20 => return None,
            Unit::Characters => Bounds::at_most(count),
            Unit::Words if count <= 12 && pattern!(r"\b(?:in|to)(?: a)? $").is_match(sentence) => {
                Bounds::between(1, count)
            }
            // "Give me 5 words that rhyme" asks for five things, and not for a length.
            Unit::Words if count <= 12 && name == "words" => return None,
            Unit::Words if count <= 12 => Bounds::exactly(count),
            Unit::Words if is_a_limit && name == "words" && count < 200 => Bounds::between(count / 3, count),
            Unit::Words => Bounds::between(count, count + count / 3),
            _ => Bounds::exactly(count),
        })
    }
}

/// Its groups: at least, at most, fewer than, more than, exactly, about.
fn comparison() -> &'static regex::Regex {
    pattern!(concat!(
        r"\b(?:(at ?least|(?:a )?min(?:imum)?(?: length)?(?: of)?:?)|",
        r"(at most|up to|within|(?:a )?max(?:imum)?(?: length)?(?: of)?:?|limit(?:ed)?(?: \w+){0,4} (?:to|of|is)|(?:keep|restrict|cut|trim)(?: \w+){1,3} to)|",
        r"((?:less|fewer|shorter) than|under|below)|((?:more|longer|greater) than|over|above|beyond|exceed(?:s|ing)?)|",
        r"(exactly|precisely|only|just)|(about|around|approximately|roughly))(?: in| with| a total of| an?)? $"
    ))
}

fn is_comparison(before: &str) -> bool {
    comparison().is_match(before) && !before.ends_with("about ")
}

/// The first bound of "at least 50 and at most 80 words".
fn earlier_bound(before: &str) -> Option<Bounds> {
    let found = pattern!(format!(r"\b({NUMBER}),? (?:and|but) (?:[a-z]+ ){{1,3}}$")).captures(before)?;
    Amount::new(&found[1], None, None)?.compared(&before[..found.get(0)?.start()], "")
}

/// Whether the things counted are the whole answer, as in "give me three tips", and not part of a story or a letter.
fn asks_for_a_list(before: &str) -> bool {
    pattern!(r"^(?:\w+ ){0,4}?(?:list(?: of)?|name|give(?: me| us)?|suggest|brainstorm|provide|share|tell me|come up with|what are|has|lists|gives|write)(?: (?:at least|at most|exactly|up to|the))? $").is_match(before)
}

fn unit(name: &str) -> Unit {
    let units = [
        ("word", Unit::Words),
        ("sentence", Unit::Sentences),
        ("paragraph", Unit::Paragraphs),
        ("line", Unit::Lines),
        ("char", Unit::Characters),
        ("bullet", Unit::Bullets),
    ];
    units.into_iter().find(|(start, _)| name.starts_with(start)).map_or(Unit::Items, |(_, unit)| unit)
}

fn number(text: &str) -> Option<usize> {
    match text {
        "single" => Some(1),
        "a dozen" => Some(12),
        _ => ember_language::words::english_number(&text.replace(',', "").replace("a ", "one ")),
    }
}

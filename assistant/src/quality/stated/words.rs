//! Words that a text must use, or must not.

use std::ops::Range;

use ember_language::pattern;

use super::{Text, counts, is_about_how, is_negated};
use crate::quality::rule::{Bounds, Rule};

/// A quoted word or short phrase.
const QUOTED: &str = r#"(?:"[^"\n]{1,50}"|\B['‘][^'’"\n]{1,40}['’]\B)"#;
const WORD: &str = r"[a-z0-9À-ž][a-z0-9À-ž'-]*";
const NOUN: &str = r"(?:key ?words?|words?|terms?|phrases?)";
const VERB: &str = r"(?:includ\w+|contain\w*|mention\w*|us(?:e|es|ing)|incorporat\w+|avoid\w*|exclud\w+|omit\w*|without|leave out|work in|away from|clear of|refrain from)";

/// Finds the rules, and hides their words.
pub(super) fn take(text: &mut Text) -> Vec<Rule> {
    let mut rules = Vec::new();
    let mut read_to = 0;
    let mut lists = [quoted_lists(text), bare_lists(text)].concat();
    lists.sort_by_key(|list| list[0].start);
    for list in &lists {
        let (start, end) = (list[0].start, list[list.len() - 1].end);
        // A list may have the line after its colon to itself.
        let lead_end = text.lower[..start].trim_end_matches(['"', '\'', '‘', '[', '(', ' ', '\n', '-', '*']).len();
        let sentence = text.before(lead_end);
        // "She didn't say goodbye" tells of something, and forbids no word.
        let is_told = pattern!(concat!(
            r"\b(?:(?:i|we|he|she|they) (?:(?:just|still|really|can|could|would) )?",
            r"(?:never|cannot|(?:ca|could|do|does|wo|would)n.t)|did(?:n.t| not))",
            r" (?:say|mention)$"
        ));
        if start < read_to || is_told.is_match(sentence) || (is_about_how(sentence) && !sentence.contains(" without "))
        {
            continue;
        }
        let before = &sentence[sentence.len().saturating_sub(lead_end.saturating_sub(read_to))..];
        let after = text.lower[end..].trim_start_matches(['"', '\'', '’', ']', ')', ',', '.']);
        let goes_on =
            pattern!(r#"^["'’]?,? (?:or|nor)\b"#).is_match(before) && matches!(rules.last(), Some(Rule::Avoids(_)));
        let is_excepted = pattern!(r#"^["'’]?,? (?:but|and) (?:not|never)\b"#).is_match(before) && !rules.is_empty();
        let Some(bounds) = (if goes_on || is_excepted { Some(Bounds::at_most(0)) } else { wanted(before, after) })
        else {
            continue;
        };
        read_to = end;
        let words = list.iter().map(|word| text.original[word.clone()].trim_matches([',', '.', ' ']).to_owned());
        let words =
            words.filter(|word| word.contains(char::is_alphanumeric) && !pattern!(r"^P\.(?:P\.)?S$").is_match(word));
        rules
            .extend(words.map(|word| if bounds.most == 0 { Rule::Avoids(word) } else { Rule::Includes(word, bounds) }));
    }
    lists.into_iter().flatten().for_each(|word| text.hide(word));
    rules
}

/// How often the words of a list are to appear, if the words around it say so.
fn wanted(before: &str, after: &str) -> Option<Bounds> {
    let verb_before = pattern!(format!(
        r"\b{VERB}(?: (?:the|both|either|any|all|of|these|this|also|a|name|exact))*:?$|\b{VERB} (?:these|the following)(?: \w+)?:$|\b{VERB}\b.{{0,60}}\b{NOUN}\b.{{0,50}}$"
    ));
    let weak_verb_before = pattern!(format!(
        r"\b(?:with|ha(?:ve|s)|say\w*|put|add|no|forbidden|banned|required|see|ban)\b(?: \w+){{0,4}} {NOUN}\b.{{0,24}}$|^\W*key ?words:?$"
    ));
    let verb_after = pattern!(
        r"^ (?:(?:should|must|can|may|is|are|do|does|needs?|ha(?:s|ve))\S* )?(?:(?:not|never|both|all|to|also|be) )*(?:appears?|included|used|mentioned|allowed|present|avoided|forbidden|banned|show up|occur|in (?:your|the) (?:response|answer|reply))"
    );
    let is_other_matter = pattern!(
        r"\b(?:letters?|titled?|format|marked?|separat\w+|replace|(?:start|begin|end)\w* with|one of|such as:?$|same)\b"
    );
    let after_verb = verb_after
        .find(after)
        .map(|verb| verb.as_str())
        .filter(|verb| !verb.starts_with(" in ") || pattern!(VERB).is_match(before));
    let is_forbidden = is_negated(&format!("{before} "))
        || after_verb.is_some_and(|verb| pattern!(r"not|n.t |never|avoided|forbidden|banned").is_match(verb));
    let is_said = pattern!(r"\b(?:say|saying|write|writing)$").is_match(before);
    let is_stated = verb_before.is_match(before)
        || weak_verb_before.is_match(before)
        || after_verb.is_some()
        || (is_said && is_forbidden);
    let near = &before[before.ceil_char_boundary(before.len().saturating_sub(24))..];
    if !is_stated || (is_other_matter.is_match(near) && !is_forbidden) || pattern!(r"\bletters?:?$").is_match(near) {
        return None;
    }
    Some(match counts::times(after) {
        // "Don't use it more than twice."
        Some(times) if is_forbidden && times.least > 1 => Bounds::at_most(times.least - 1),
        Some(times) if !is_forbidden || times.least == 0 => times,
        _ if is_forbidden => Bounds::at_most(0),
        _ => Bounds::at_least(1),
    })
}

/// Each run of quoted words: `"a", "b" and "c"`.
fn quoted_lists(text: &Text) -> Vec<Vec<Range<usize>>> {
    let runs = pattern!(format!(r"{QUOTED}(?:[,/\s]*(?:(?:and/or|and|or|nor) )?{QUOTED})*")).find_iter(&text.lower);
    let words = |run: regex::Match| {
        let inner = |word: regex::Match| {
            let width = |quote: Option<char>| quote.map_or(0, char::len_utf8);
            run.start() + word.start() + width(word.as_str().chars().next())
                ..run.start() + word.end() - width(word.as_str().chars().last())
        };
        let words: Vec<_> = pattern!(QUOTED).find_iter(run.as_str()).map(inner).collect();
        words
    };
    runs.map(words).filter(|words| !words.is_empty()).collect()
}

/// Each list of unquoted words that something announces: "the words a, b and c", "don't mention a or b".
fn bare_lists(text: &Text) -> Vec<Vec<Range<usize>>> {
    let announced = pattern!(concat!(
        r"\b(?:(?:(?:key ?)?words|terms|following|keyword|(?:include|mention|contain|use|avoid) these)(?: [a-z]+){0,6}?\s*:\s*\[?|(?:(?:the|these|following|use|using|include) (?:key ?)?(?:words?|terms?)|key ?words?)(?: like| such as)? |words,? (?:like|such as) |",
        r"(?:(?:not|cannot|\w+n.t|never|without|avoid) (?:mention|mentioning|say|saying)|(?:must|should|sure to) mention) )"
    ));
    let item = pattern!(format!(r"^(?:[-*] )?({WORD})(?:( {WORD})(?:,|\n|\.|$))?"));
    let joint = pattern!(r"^(?:,? (?:and|or|nor) |, ?|/|\n)");
    let is_no_item = pattern!(concat!(
        r"^(?:an?|the|in|of|to|that|which|from|for|with|and|or|at|as|it|its|is|are|any|anything|you|your|i|my|should|must|but|also|",
        r"do|don't|make|keep|use|include|end|write|please|count|limit|below|above|like|how|what|why|about|anywhere|here|too|\d+)$"
    ));
    let list = |lead: regex::Match| {
        let (mut at, mut words) = (lead.end(), Vec::new());
        let has_colon = lead.as_str().contains(':');
        while let Some(found) = item.captures(&text.lower[at..]) {
            let Some(first) = found.get(1) else { break };
            let is_followed_as_an_item = text.lower[at + first.end()..].starts_with([',', '.', '\n']);
            if first.as_str() == "etc"
                || is_no_item.is_match(first.as_str()) && !(is_followed_as_an_item && (has_colon || !words.is_empty()))
            {
                break;
            }
            let second = found
                .get(2)
                .filter(|second| !is_no_item.is_match(second.as_str().trim()) && !lead.as_str().ends_with("word "));
            let end = at + second.unwrap_or(first).end();
            words.push(at + first.start()..end);
            let Some(joint) = joint.find(&text.lower[end..]) else { break };
            at = end + joint.end();
            if joint.as_str() == "\n" && !text.lower[at..].starts_with(['-', '*']) {
                break;
            }
        }
        words
    };
    announced.find_iter(&text.lower).map(list).filter(|words| !words.is_empty()).collect()
}

//! Secrets that look like any other words, and are known by what is said of them: "my password is otter lamp".

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

/// Words that follow "the password is" and are no password, as lines of a kind and its words.
const ORDINARY: &str = include_str!("ordinary.txt");
const SHORTEST: usize = 3;
const MOST_WORDS: usize = 24;
/// How far a secret can reach from where it starts.
const LONGEST_BYTES: usize = 400;
const QUOTES: [(&str, &str); 7] =
    [("\"", "\""), ("“", "”"), ("„", "“"), ("«", "»"), ("'", "'"), ("`", "`"), ("**", "**")];
const CLOSING: [char; 13] = ['.', ',', ';', ':', '!', '?', ')', '”', '“', '»', '\'', '*', '\\'];

/// The naming of a secret, up to where the secret starts. A `phrase` can be any words, and the other kinds have digits.
static NAMING: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?ix) (?-u:\b)
        (?<changed> (?:changed?|set|reset|updated?)\ (?:my|our|the)\ (?:[a-z-]+\ )? )?
        (?: (?<phrase> pass(?:word|wd|\ ?phrase|code) | (?:seed|recovery)\ phrase | security\ answer | wi-?fi\ key
                | [a-z]*(?:passwort|kennwort) | mot\ de\ passe | contraseña | senha | palavra-passe )
          | pin(?:[\ -](?:code|number))? | cv[vc] | ssn | iban | geheimzahl | code\ secret
          | (?:security|recovery|backup|door|gate|alarm|safe|lock|garage|entry|access|unlock|verification|sort)\ code
          | (?:card|account|routing|passport|social\ security)\ number | licen[cs]e\ key )
        (?: \ wi-?fi | \ (?:for|to|of|on|at|für|zu[mr]|von|pour|d[aeiou]|del|della|para|per)(?:\ [^\s,:;]+){1,4}? )??
        (?: (?:['’]s|\ (?:is|was|ist|lautet|est|es|è|é))(?:\ (?:now|still|actually))?(?::\s*|\ +)
          | (?<label>\ ?:\ +) | (?<to>\ to\ +) )";
    Regex::new(pattern).expect("a fixed pattern")
});

pub(super) fn spans(text: &str) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    for naming in NAMING.captures_iter(text) {
        let whole = naming.get_match();
        let is_change = naming.name("changed").is_some();
        if naming.name("to").is_some() && !is_change {
            continue;
        }
        if naming.name("label").is_some() && !is_in_prose(&text[..whole.start()], whole.as_str()) {
            continue;
        }
        let rest = &text[whole.end()..text.floor_char_boundary(whole.end() + LONGEST_BYTES)];
        let line = rest.lines().next().unwrap_or_default();
        let secret = if naming.name("phrase").is_some() { phrase(line) } else { code(line) };
        let secret = secret.filter(|secret| secret.len() >= SHORTEST);
        spans.extend(secret.map(|secret| whole.end() + secret.start..whole.end() + secret.end));
    }
    spans
}

/// "Wifi password:" and "Password:" label a secret, and the `password:` of a program declares a type.
fn is_in_prose(before: &str, naming: &str) -> bool {
    naming.starts_with(char::is_uppercase)
        || before.strip_suffix(' ').is_some_and(|before| before.ends_with(char::is_alphabetic))
}

/// The words at the start of `line`, unless they only say something about the secret.
fn phrase(line: &str) -> Option<Range<usize>> {
    if let Some(inside) = quoted(line) {
        return Some(inside);
    }
    let words = clause(line);
    let first = &line[words.first()?.clone()];
    let second = words.get(1).map(|word| &line[word.clone()]);
    let goes_on = second.is_some_and(|word| is("linking", word) || is("joining", word) || is("describing", word));
    let is_participle = ["ed", "ing", "ly"].iter().any(|ending| first.ends_with(ending));
    let is_linked = second.is_some_and(|word| is("linking", word));
    let describes = (is("describing", first) && (goes_on || second.is_none())) || (is_participle && is_linked);
    if describes || is("linking", first) || first.starts_with(['[', '<', '{', '$', '&']) {
        return None;
    }
    let last = words.iter().take_while(|&word| !is("joining", &line[word.clone()])).last()?;
    Some(0..last.end)
}

/// The groups of digits and capitals at the start of `line`.
fn code(line: &str) -> Option<Range<usize>> {
    let has_digit = |span: &Range<usize>| line[span.clone()].contains(|c: char| c.is_ascii_digit());
    let is_capitals =
        |span: &Range<usize>| span.len() > 1 && line[span.clone()].bytes().all(|b| b.is_ascii_uppercase());
    let groups = || {
        let last = clause(line).into_iter().take_while(|word| has_digit(word) || is_capitals(word)).last()?;
        Some(0..last.end)
    };
    quoted(line).or_else(groups).filter(has_digit)
}

/// What is inside the quotation marks that `line` opens with.
fn quoted(line: &str) -> Option<Range<usize>> {
    QUOTES.iter().find_map(|(open, close)| Some(open.len()..open.len() + line.strip_prefix(open)?.find(close)?))
}

/// The words of `line` up to its first punctuation.
fn clause(line: &str) -> Vec<Range<usize>> {
    let (mut words, mut at) = (Vec::new(), 0);
    for token in line.split('"').next().unwrap_or_default().split(' ').take(MOST_WORDS) {
        let word = token.trim_end_matches(CLOSING);
        if word.contains(char::is_alphanumeric) {
            words.push(at..at + word.len());
        }
        if word.len() < token.len() || !word.contains(char::is_alphanumeric) {
            break;
        }
        at += token.len() + 1;
    }
    words
}

fn is(kind: &str, word: &str) -> bool {
    let word = word.to_lowercase();
    let lists = ORDINARY.lines().filter_map(|line| line.strip_prefix(kind)?.strip_prefix(": "));
    lists.flat_map(|words| words.split(' ')).any(|ordinary| ordinary == word)
}

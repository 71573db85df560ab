//! One rule of a lexicon: `pattern = replacement`.
//!
//! | In a pattern | Stands for |
//! |---|---|
//! | `a\|b` | either word, with or without accents. A word written with accents needs them |
//! | `@day` | a [`Class`] |
//! | `a?` | a word that may be missing |
//! | `+a` | a word with no space before it |
//! | `<a`, `^a` | what must, and must not, come just before. It is not replaced |
//! | `>a`, `!a` | what must, and must not, follow. It is not replaced |
//!
//! In a replacement, `$2` is what the second of the replaced elements matched.

use std::ops::Range;

use crate::numbers::Numbers;
use crate::tokens::{Cursor, Token};
use crate::when::{day, length, time, zone};
use crate::words::fold;

pub(super) struct Rewrite {
    elements: Vec<Element>,
    replacement: &'static str,
}

struct Element {
    role: Role,
    choices: Vec<Class>,
    is_optional: bool,
    is_joined: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Replaced,
    After,
    NotAfter,
    Before,
    NotBefore,
}

enum Class {
    Word(&'static str),
    Accented(&'static str),
    /// `@ord`: an ordinal in words, which is copied as "2 th".
    Ordinal,
    /// Any other `@name`: what one of the grammar's parsers takes.
    Parsed(fn(&mut Cursor) -> bool),
}

/// What a rule is tried on.
#[derive(Clone, Copy)]
struct Source<'a> {
    tokens: &'a [Token],
    text: &'a str,
    numbers: &'a Numbers,
}

impl Class {
    fn read(name: &'static str) -> Self {
        Self::Parsed(match name {
            "@ord" => return Self::Ordinal,
            "@num" => |c| c.number().is_some(),
            "@hour" => |c| c.digits(1..=2).is_some_and(|hour| hour < 24),
            "@minutes" => |c| c.digits(2..=2).is_some_and(|minutes| minutes < 60),
            "@daynum" => |c| c.digits(1..=2).is_some_and(|day| (1..=31).contains(&day)),
            "@monthnum" => |c| c.digits(1..=2).is_some_and(|month| (1..=12).contains(&month)),
            "@day" => |c| day::weekday(c).is_some(),
            "@when" => |c| c.eat("today tomorrow yesterday tonight") || day::weekday(c).is_some(),
            "@month" => |c| day::month(c).is_some(),
            "@period" => |c| c.eat("week weekend month year"),
            "@holiday" => |c| c.eat("christmas easter new good"),
            "@part" => |c| c.eat("morning afternoon evening night"),
            "@unit" => |c| c.eat("sec min minute hour day week month year"),
            "@length" => |c| length::length(c).is_some(),
            "@time" => |c| time::time(c).is_some(),
            "@zone" => |c| zone::longest_name(c).is_some(),
            "@end" => |c| c.at_pause(),
            _ if name.len() > 1 && name.starts_with('@') => panic!("a lexicon names the unknown class {name}"),
            _ if name.is_ascii() || fold(name) == name => return Self::Word(name),
            _ => return Self::Accented(name),
        })
    }

    /// Where a match that starts at `at` ends.
    fn end(&self, at: usize, source: Source) -> Option<usize> {
        let token = source.tokens.get(at);
        let is_match = match self {
            Self::Word(word) => token?.text == *word,
            Self::Accented(word) => source.text[token?.span.clone()].to_lowercase() == *word,
            Self::Ordinal => source.numbers.ordinal(&token?.text).is_some(),
            Self::Parsed(parse) => {
                let mut c = Cursor::new(source.tokens, at);
                return parse(&mut c).then_some(c.at);
            }
        };
        is_match.then_some(at + 1)
    }
}

impl Element {
    fn read(written: &'static str) -> Self {
        let roles = [('<', Role::After), ('^', Role::NotAfter), ('>', Role::Before), ('!', Role::NotBefore)];
        let marked = roles.into_iter().find_map(|(mark, role)| Some((role, written.strip_prefix(mark)?)));
        let (role, written) = marked.unwrap_or((Role::Replaced, written));
        let choices = written.trim_start_matches('+').trim_end_matches('?').split('|').map(Class::read).collect();
        Self { role, choices, is_optional: written.ends_with('?'), is_joined: written.starts_with('+') }
    }

    /// The choice that matches at `at`, and where it ends.
    fn find(&self, at: usize, source: Source) -> Option<(&Class, usize)> {
        if self.is_joined && !source.tokens.get(at)?.is_joined {
            return None;
        }
        self.choices.iter().find_map(|class| Some((class, class.end(at, source)?)))
    }

    /// Whether it matches the token before `at`. The start of the text is a pause, as its end is.
    fn precedes(&self, at: usize, source: Source) -> bool {
        let previous = &source.tokens[at.saturating_sub(1)..at];
        self.find(0, Source { tokens: previous, ..source }).is_some()
    }
}

impl Rewrite {
    pub fn read(line: &'static str) -> Self {
        let (pattern, replacement) = line.split_once(" = ").expect("a lexicon's line is a rule");
        Self { elements: pattern.split(' ').map(Element::read).collect(), replacement }
    }

    /// What each replaced element matches, if the rule fits at `start`, and whether that is an ordinal.
    fn fit(&self, start: usize, source: Source) -> Option<Vec<(Range<usize>, bool)>> {
        let (mut matches, mut at) = (Vec::new(), start);
        for element in &self.elements {
            match element.role {
                Role::After | Role::NotAfter if element.precedes(start, source) != (element.role == Role::After) => {
                    return None;
                }
                Role::NotBefore if element.find(at, source).is_some() => return None,
                Role::After | Role::NotAfter | Role::NotBefore => {}
                Role::Replaced | Role::Before => {
                    let found = element.find(at, source);
                    let end = found.map(|(_, end)| end).or(element.is_optional.then_some(at))?;
                    if element.role == Role::Replaced {
                        matches.push((at..end, matches!(found, Some((Class::Ordinal, _)))));
                    }
                    at = end;
                }
            }
        }
        Some(matches)
    }

    /// The tokens that replace those from `start` on, and where the replaced ones end.
    fn rewritten(&self, start: usize, source: Source) -> Option<(Vec<Token>, usize)> {
        let matches = self.fit(start, source)?;
        let end = matches.last().map(|(range, _)| range.end).filter(|&end| end > start)?;
        let span = source.tokens[start].span.start..source.tokens[end - 1].span.end;
        let word = |text: String| Token { text, span: span.clone(), is_joined: false };
        let mut written = Vec::new();
        for part in self.replacement.split(' ') {
            let copied = part.strip_prefix('$').and_then(|place| place.parse::<usize>().ok());
            match copied.map(|place| &matches[place - 1]) {
                None => written.push(word(part.to_owned())),
                Some((range, true)) => {
                    let place = source.numbers.ordinal(&source.tokens[range.start].text)?;
                    written.extend([word(place.to_string()), word("th".to_owned())]);
                }
                Some((range, false)) => {
                    let copy = |token: &Token| Token { span: span.clone(), ..token.clone() };
                    written.extend(source.tokens[range.clone()].iter().map(copy));
                }
            }
        }
        written.first_mut()?.is_joined = source.tokens[start].is_joined;
        Some((written, end))
    }
}

/// One pass of `rules` over the tokens of `text`.
pub(super) fn apply(rules: &[Rewrite], tokens: &[Token], text: &str, numbers: &Numbers) -> Vec<Token> {
    let source = Source { tokens, text, numbers };
    let (mut written, mut at) = (Vec::new(), 0);
    while let Some(token) = tokens.get(at) {
        let rewritten = rules.iter().find_map(|rule| rule.rewritten(at, source));
        let (new, end) = rewritten.unwrap_or_else(|| (vec![token.clone()], at + 1));
        written.extend(new);
        at = end;
    }
    written
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Language;
    use crate::when::lexicon::Lexicon;

    #[test]
    fn every_rule_copies_only_what_it_matches() {
        for rule in Language::ALL.into_iter().flat_map(|language| Lexicon::of(language).passes.iter().flatten()) {
            let replaced = rule.elements.iter().filter(|element| element.role == Role::Replaced).count();
            let mut copied = rule.replacement.split(' ').filter_map(|part| part.strip_prefix('$'));
            let is_in_range = |place: &str| place.parse().is_ok_and(|place| (1..=replaced).contains(&place));
            assert!(replaced > 0 && copied.all(is_in_range), "{}", rule.replacement);
        }
    }
}

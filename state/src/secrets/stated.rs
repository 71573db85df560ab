//! Secrets that are known by what is said of them: "my password is otter lamp", "4821 is my PIN".

use std::collections::HashMap;
use std::ops::Range;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::value::{self, Kind, QUOTES};
use super::words::{self, any_of, is, is_ordinary};

const SHORTEST: usize = 3;
/// How far a secret and the words that lead to it can reach from its name.
const REACH_BYTES: usize = 400;
/// The most words between a name and its secret, as in "the password I use for my bank is".
const MOST_BETWEEN: usize = 6;
const KINDS: [(&str, Kind); 5] = [
    ("phrase", Kind::Phrase),
    ("number", Kind::Number),
    ("code", Kind::Code),
    ("key", Kind::Key),
    ("account", Kind::Account),
];

static NAME: LazyLock<Regex> = LazyLock::new(|| fixed(&any_of(&KINDS.map(|(list, _)| list))));
static KIND_OF: LazyLock<HashMap<String, Kind>> = LazyLock::new(|| {
    KINDS.iter().flat_map(|&(list, kind)| words::entries(list).map(move |name| (run_together(name), kind))).collect()
});
/// What leads from a name, or from the words after it, to a secret.
static LINK: LazyLock<Regex> = LazyLock::new(|| {
    let [stating, foretelling, equalling, hedging, towards] =
        ["stating", "foretelling", "equalling", "hedging", "towards"].map(|list| any_of(&[list]));
    fixed(&format!(
        r#"^[*"'”»\\]*? (?:
            (?<aside> ,(?:[^,.\n]{{1,24}},)? )? (?: (?<stating>['’]s|\ {stating}) | (?<foretelling>\ {foretelling}) | \ {equalling} )
                (?:\ {hedging})? (?::\s*|\ +)
            | (?<below> [:*\ ]*\r?\n\s* )
            | (?<label> \ ?:(?:\*\*)?\ * )
            | (?<sign> \ ?=\ ? | \ (?:[-–—→]|->)\ + )
            | (?<towards> \ {towards}\ + )
        )"#
    ))
});

static SEPARATOR: LazyLock<Regex> = LazyLock::new(|| fixed(r"^(?: ,?\ (?:and|und|et|y|e)\ | [,;]\ | \r?\n )"));

fn fixed(pattern: &str) -> Regex {
    Regex::new(&format!("(?ix){pattern}")).expect("a fixed pattern")
}

fn run_together(name: &str) -> String {
    name.to_lowercase().replace([' ', '_', '-'], "")
}

pub(super) fn spans(text: &str) -> Vec<Range<usize>> {
    let names = NAME.find_iter(text).filter_map(|found| Name::at(text, found.range()));
    let secrets = names.flat_map(|name| {
        let first = name.secret_after().or_else(|| name.secret_before());
        std::iter::successors(first, move |last| name.next_in_list(last.end))
    });
    secrets.filter(|secret| secret.len() >= SHORTEST).collect()
}

/// Whether a text has a word for a secret.
pub(super) fn names_one(text: &str) -> bool {
    NAME.is_match(text)
}

/// A word for a secret, where it stands.
struct Name<'a> {
    text: &'a str,
    span: Range<usize>,
    kind: Kind,
    /// The words of its clause that come before it, the nearest first.
    before: Vec<Range<usize>>,
    /// Those that come after it.
    after: Vec<Range<usize>>,
}

impl<'a> Name<'a> {
    /// Nothing where the word is part of another, or names something else: "spin", "password manager", "zip code".
    fn at(text: &'a str, span: Range<usize>) -> Option<Self> {
        let (start, word, rest) = (&text[..span.start], &text[span.clone()], &text[span.end..]);
        let goes_on = rest.strip_prefix(['-', '_', '.']).unwrap_or(rest).starts_with(char::is_alphanumeric);
        if goes_on || start.ends_with('[') || (start.ends_with(char::is_alphanumeric) && !is("compounding", word)) {
            return None;
        }
        let kind = *KIND_OF.get(&run_together(word))?;
        let (before, after) = (words_before(text, span.start), words_after(text, span.end));
        let mut name = Self { text, span, kind, before, after };
        if name.is_at(name.after.first(), "about") || name.is_at(name.before.get(1), "managing") {
            return None;
        }
        let is_beside = |list| {
            let qualifiers = name.after.iter().take(3).filter(|&word| !name.is_at(Some(word), "qualifying"));
            let qualifiers = qualifiers.take_while(|word| !is("stating", &text[(*word).clone()]));
            name.before.first().into_iter().chain(qualifiers).any(|word| name.is_at(Some(word), list))
        };
        if !matches!(kind, Kind::Phrase | Kind::Number) && is_beside("public") {
            return None;
        }
        if kind == Kind::Code && is_beside("guarding") {
            name.kind = Kind::Number;
        }
        Some(name)
    }

    fn word(&self, span: &Range<usize>) -> &'a str {
        &self.text[span.clone()]
    }

    fn is_at(&self, span: Option<&Range<usize>>, list: &str) -> bool {
        span.is_some_and(|span| is(list, self.word(span)))
    }

    /// The text from `start` on, as far as a secret can reach.
    fn rest(&self, start: usize) -> &'a str {
        &self.text[start..self.text.floor_char_boundary(start + REACH_BYTES)]
    }

    fn line(&self, start: usize) -> &'a str {
        self.rest(start).lines().next().unwrap_or_default()
    }

    fn is_owned(&self) -> bool {
        self.before.iter().take(3).any(|word| self.is_at(Some(word), "owning"))
    }

    fn secret_after(&self) -> Option<Range<usize>> {
        (0..=self.after.len()).find_map(|count| {
            let between = &self.after[..count];
            let end = between.last().unwrap_or(&self.span).end;
            let linked = LINK.captures(self.rest(end)).and_then(|link| self.linked(between, end, &link));
            linked.or_else(|| self.unlinked(between, end))
        })
    }

    /// The secret after a link that stands at `at`.
    fn linked(&self, between: &[Range<usize>], at: usize, link: &Captures) -> Option<Range<usize>> {
        let has = |group| link.name(group).is_some();
        let start = at + link.get_match().end();
        let line = self.line(start);
        let is_change = || self.before.iter().chain(&self.after).any(|word| self.is_at(Some(word), "changing"));
        let is_program = has("sign") || (has("label") && !self.is_in_prose());
        if (has("towards") && !is_change()) || (is_program && matches!(self.kind, Kind::Code | Kind::Account)) {
            return None;
        }
        let is_direct =
            between.is_empty() || (self.is_at(between.first(), "qualifying") && !self.is_at(between.last(), "linking"));
        let is_particular = !has("aside") && !self.is_at(self.before.first(), "indefinite");
        let is_sentence = has("stating") || (has("foretelling") && self.is_owned());
        let is_set = link.name("towards").is_some_and(|word| is("setting", word.as_str().trim()));
        let is_heading = (has("label") && !is_program) || (is_set && self.is_owned());
        let stated = self.kind.stated_at(line).filter(|value| {
            // "Reset password: click on the link", "Change my password to get in".
            let is_remark = || value.start == 0 && line[value.clone()].split(' ').any(|word| is("linking", word));
            is_direct && is_particular && (is_sentence || (is_heading && !is_remark()))
        });
        let value = stated.or_else(|| self.kind.shown_at(line))?;
        let is_alone = !line[value.end..].contains(char::is_alphanumeric);
        (is_alone || !has("below")).then(|| start + value.start..start + value.end)
    }

    /// The secret after the one that ends at `end`, where the name is of several: "codes: 1111, 2222 and 3333".
    fn next_in_list(&self, end: usize) -> Option<Range<usize>> {
        let separator = SEPARATOR.find(self.rest(end)).filter(|_| is("plural", self.word(&self.span)))?;
        let start = end + separator.end();
        self.kind.shown_at(self.line(start)).map(|value| start + value.start..start + value.end)
    }

    /// The secret that follows with nothing to announce it: "PIN 4821", "password for the router Xk29fjq7".
    fn unlinked(&self, between: &[Range<usize>], at: usize) -> Option<Range<usize>> {
        let line = self.line(at).strip_prefix(' ')?;
        let is_qualified =
            between.len() > 1 && self.is_at(between.first(), "qualifying") && !self.is_at(between.last(), "linking");
        let value = match self.kind {
            Kind::Code => None,
            kind if between.is_empty() => kind.shown_at(line).or_else(|| self.only_word(line)),
            Kind::Phrase if is_qualified => Kind::Key.shown_at(line),
            Kind::Number if is_qualified => Kind::Code.shown_at(line),
            _ => None,
        }?;
        Some(at + 1 + value.start..at + 1 + value.end)
    }

    /// The last word of a sentence such as "Remember my password sunflower".
    fn only_word(&self, line: &str) -> Option<Range<usize>> {
        let word = line.trim_end_matches(['.', '!', ' ']);
        let opening = self.before.iter().rev().find(|&word| !self.is_at(Some(word), "keeping"))?;
        let is_verb = ["ed", "ing", "ly", "s"].iter().any(|ending| word.ends_with(ending));
        let is_mine = self.before.len() <= 3 && self.word(opening).eq_ignore_ascii_case("my");
        let is_word = word.len() > 5 && word.chars().all(char::is_alphabetic) && !is_verb && !is_ordinary(word);
        (self.kind == Kind::Phrase && is_mine && is_word).then_some(0..word.len())
    }

    /// "Wifi password:" and "Password:" label a secret, and the `password:` of a program declares a type.
    fn is_in_prose(&self) -> bool {
        let before = &self.text[..self.span.start];
        self.word(&self.span).starts_with(char::is_uppercase)
            || before.strip_suffix([' ', '-']).unwrap_or(before).ends_with(char::is_alphabetic)
    }

    /// The secret of "4821 is my PIN", "use Xk29fjq as the password" and "is Xk29fjq a good password?".
    fn secret_before(&self) -> Option<Range<usize>> {
        let is_at = |at: usize, list| self.is_at(self.before.get(at), list);
        let opens_name = |at: usize| is_at(at, "linking") || is_at(at, "owning");
        (1..self.before.len().min(MOST_BETWEEN)).find_map(|at| {
            let is_link = ["stating", "foretelling", "equalling", "serving"].iter().any(|list| is_at(at, list));
            if is_link && opens_name(at - 1) {
                let last =
                    at + if self.before.get(at + 1).is_some_and(|word| self.word(word) == "will") { 2 } else { 1 };
                let is_mine = !is_at(at, "serving") && (0..at).any(|at| is_at(at, "owning"));
                return self.shown_before(last).or_else(|| self.stated_before(last).filter(|_| is_mine));
            }
            self.shown_before(at).filter(|_| opens_name(at - 1) && is_at(at + 1, "stating"))
        })
    }

    /// The secret that ends with the word at `last`, if it looks like one.
    fn shown_before(&self, last: usize) -> Option<Range<usize>> {
        let words = self.before.get(last..)?;
        let groups = words.iter().take_while(|&word| self.kind.has_groups() && value::digits(self.word(word)) > 0);
        let value = groups.last().or(words.first())?.start..words.first()?.end;
        self.kind.is_shown_by(self.word(&value)).then_some(value)
    }

    /// The passphrase that ends with the word at `last`: what is quoted, or else all of the clause's subject.
    fn stated_before(&self, last: usize) -> Option<Range<usize>> {
        let words = self.before.get(last..)?;
        let end = words.first()?.end;
        let ends_clause = self.after.first().is_none_or(|word| is("qualifying", self.word(word)));
        if self.kind != Kind::Phrase || !ends_clause || value::is_placeholder(self.word(&words[0])) {
            return None;
        }
        if let Some((open, _)) = QUOTES.iter().find(|(_, close)| self.text[end..].starts_with(close)) {
            let reach = self.text.ceil_char_boundary(end.saturating_sub(REACH_BYTES));
            return Some(reach + self.text[reach..end].rfind(open)? + open.len()..end);
        }
        let opens = |word: &str| is("joining", word) || is("keeping", word) || word == "that";
        let subject: Vec<_> = words.iter().take_while(|&word| !opens(self.word(word))).collect();
        let is_passphrase = subject.len() <= 4 && subject.iter().all(|word| !is_ordinary(self.word(word)));
        subject.last().filter(|_| is_passphrase).map(|first| first.start..end)
    }
}

/// The words before `end`, back to the start of their clause and without the marks around them.
fn words_before(text: &str, end: usize) -> Vec<Range<usize>> {
    const MARKS: [char; 13] = ['¿', '¡', '"', '“', '”', '„', '«', '»', '\'', '`', '*', '(', '-'];
    let reach = &text[text.ceil_char_boundary(end.saturating_sub(REACH_BYTES))..end];
    let (mut words, mut next) = (Vec::new(), end + 1);
    for token in reach.rsplit('\n').next().unwrap_or_default().rsplit(' ').take(2 * MOST_BETWEEN) {
        let is_nearest = next > end;
        next -= token.len() + 1;
        let word = token.trim_matches(MARKS);
        let ends_clause =
            word.ends_with(['.', ',', ';', ':']) || (word.ends_with(['!', '?']) && value::digits(word) == 0);
        if ends_clause || (word.is_empty() && !is_nearest) {
            break;
        }
        if !word.is_empty() {
            let start = next + token.len() - token.trim_start_matches(MARKS).len();
            words.push(start..start + word.len());
        }
    }
    words
}

/// The words after `start`, up to the end of their clause.
fn words_after(text: &str, start: usize) -> Vec<Range<usize>> {
    let reach = &text[start..text.floor_char_boundary(start + REACH_BYTES)];
    let (mut words, mut at) = (Vec::new(), 0);
    while let Some(rest) = reach[at..].strip_prefix(' ').filter(|_| words.len() < MOST_BETWEEN) {
        let token = rest.split(|c: char| c.is_whitespace() || ",;:!?=*".contains(c)).next().unwrap_or_default();
        let word = token.trim_end_matches('.');
        if word.is_empty() || (is("joining", word) && !is("hedging", word) && !is("changing", word)) {
            break;
        }
        words.push(start + at + 1..start + at + 1 + word.len());
        at += 1 + word.len();
    }
    words
}

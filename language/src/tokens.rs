//! A request as tokens, and the numbers that they spell.

use std::ops::Range;

use unicode_normalization::char::is_combining_mark;

use crate::words::{among, fold, is_elided};

/// A run of letters, a run of digits, or one other character.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Token {
    /// In lower case, without accents.
    pub text: String,
    /// Where it is in the request.
    pub span: Range<usize>,
    /// No space comes before it.
    pub is_joined: bool,
}

pub(crate) fn tokenize(text: &str) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::new();
    let mut chars = text.char_indices().peekable();
    while let Some((at, c)) = chars.next() {
        let before_letter = chars.peek().is_some_and(|(_, next)| next.is_alphabetic());
        let end = at + c.len_utf8();
        let c = match c {
            '’' => '\'',
            '–' | '—' => '-',
            c => c,
        };
        let touching = tokens.last_mut().filter(|last| last.span.end == at);
        // The hyphens of "twenty-first" and "30-minute" are spaces, and so is the apostrophe of "d'une".
        let is_joint = touching.as_ref().is_some_and(|last| c == '-' || (c == '\'' && is_elided(&last.text)));
        if c.is_whitespace() || (is_joint && before_letter) {
            continue;
        }
        let is_joined = touching.is_some();
        let continues = |last: &&mut Token| match last.text.chars().next() {
            Some(first) if first.is_ascii_digit() => c.is_ascii_digit(),
            Some(first) if first.is_alphabetic() => {
                c.is_alphabetic() || is_combining_mark(c) || (c == '\'' && before_letter)
            }
            _ => false,
        };
        match touching.filter(continues) {
            Some(last) => {
                last.text.extend(c.to_lowercase());
                last.span.end = end;
            }
            None => tokens.push(Token { text: c.to_lowercase().collect(), span: at..end, is_joined }),
        }
    }
    for token in tokens.iter_mut().filter(|token| !token.text.is_ascii()) {
        token.text = fold(&token.text);
    }
    tokens
}

const CARDINALS: &str = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen \
    fifteen sixteen seventeen eighteen nineteen";
const ORDINALS: &str = "zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth \
    thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth";
const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";

/// A place among the tokens. Word lists are written with spaces between the words.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Cursor<'a> {
    tokens: &'a [Token],
    pub at: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(tokens: &'a [Token], at: usize) -> Self {
        Self { tokens, at }
    }

    /// The next token, or "" at the end.
    pub fn peek(&self) -> &'a str {
        self.tokens.get(self.at).map_or("", |token| &token.text)
    }

    /// The token before, or "" at the start.
    pub fn previous(&self) -> &'a str {
        self.at.checked_sub(1).and_then(|at| self.tokens.get(at)).map_or("", |token| &token.text)
    }

    /// Whether no space comes before the next token.
    pub fn touches(&self) -> bool {
        self.tokens.get(self.at).is_some_and(|token| token.is_joined)
    }

    /// Whether the next token is one of `words`.
    pub fn sees(&self, words: &str) -> bool {
        among(self.peek(), words)
    }

    /// Whether the sentence or clause ends here.
    pub fn at_pause(&self) -> bool {
        self.peek().is_empty() || self.sees(". , ; ! ? ) please")
    }

    /// Takes the next token if it is one of `words`, and says which.
    pub fn index(&mut self, words: &str) -> Option<u32> {
        let index = words.split_whitespace().position(|word| word == self.peek())?;
        self.at += 1;
        u32::try_from(index).ok()
    }

    /// Takes the next token if it is one of `words`.
    pub fn eat(&mut self, words: &str) -> bool {
        self.index(words).is_some()
    }

    /// [`Cursor::eat`], for use with `?`.
    pub fn need(&mut self, words: &str) -> Option<()> {
        self.eat(words).then_some(())
    }

    /// Takes all the words of `phrase` in order, or none.
    pub fn phrase(&mut self, phrase: &str) -> bool {
        self.attempt(|c| phrase.split_whitespace().try_for_each(|word| c.need(word))).is_some()
    }

    /// Takes the next token if `read` makes something of it.
    pub fn take<T>(&mut self, read: impl FnOnce(&'a str) -> Option<T>) -> Option<T> {
        let value = read(self.peek())?;
        self.at += 1;
        Some(value)
    }

    /// Runs a parser, and stays in place if it fails.
    pub fn attempt<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        let value = parse(&mut ahead)?;
        *self = ahead;
        Some(value)
    }

    /// Runs a parser without moving.
    pub fn ahead<T>(&self, parse: impl FnOnce(&mut Self) -> Option<T>) -> bool {
        parse(&mut { *self }).is_some()
    }

    /// A number in digits, of a length within `lengths`.
    pub fn digits(&mut self, lengths: std::ops::RangeInclusive<usize>) -> Option<u32> {
        self.take(|text| text.parse().ok().filter(|_| lengths.contains(&text.len())))
    }

    /// A number under a hundred, in words.
    pub fn spelled(&mut self) -> Option<u32> {
        self.index(CARDINALS).or_else(|| {
            let tens = self.index(TENS)? * 10 + 20;
            Some(tens + self.attempt(|c| c.index(CARDINALS).filter(|unit| (1..10).contains(unit))).unwrap_or(0))
        })
    }

    /// A number in digits or words.
    pub fn number(&mut self) -> Option<u32> {
        self.digits(1..=6).or_else(|| {
            let mut number = self.spelled()?;
            if let Some(scale) = self.index("hundred thousand") {
                number *= if scale == 0 { 100 } else { 1000 };
                let rest = self.attempt(|c| {
                    c.eat("and");
                    c.spelled()
                });
                number += rest.unwrap_or(0);
            }
            Some(number)
        })
    }

    /// "3rd" or "twenty third".
    pub fn ordinal(&mut self) -> Option<u32> {
        self.attempt(|c| c.digits(1..=2).filter(|_| c.eat("st nd rd th")))
            .or_else(|| self.index(ORDINALS))
            .or_else(|| self.eat("thirtieth").then_some(30))
            .or_else(|| self.attempt(|c| Some(c.index(TENS)? * 10 + 20 + c.index(ORDINALS).filter(|&unit| unit < 10)?)))
    }
}

//! Turns the time words of each language into those of the one grammar, which are English.
//!
//! A lexicon is a text file of [rules](rewrite) under headings. Each heading is one pass over the tokens, in which the
//! first rule that fits at a place is used. Number words become digits after the first pass. French, Spanish, Italian
//! and Portuguese then share `romance.txt`, and every text ends with the hurried spellings of `english.txt`.

mod rewrite;

use std::sync::OnceLock;

use rewrite::Rewrite;

use crate::numbers::Numbers;
use crate::tokens::Token;
use crate::{Language, table};

/// What a lexicon makes of a word that only looks like one of the grammar's, as the French "mon" does.
pub(super) const PLAIN: &str = "_";

/// The heading of the two lines whose words join into one, as in "Montagabend".
const COMPOUNDS: &str = "compounds";

#[derive(Default)]
struct Lexicon {
    compounds: Vec<&'static str>,
    passes: Vec<Vec<Rewrite>>,
}

impl Lexicon {
    fn of(language: Language) -> &'static Self {
        static ALL: [OnceLock<Lexicon>; 6] = [const { OnceLock::new() }; 6];
        const ROMANCE: &str = include_str!("romance.txt");
        ALL[language as usize].get_or_init(|| {
            Self::read(match language {
                Language::English => &[include_str!("english.txt")],
                Language::German => &[include_str!("german.txt")],
                Language::French => &[include_str!("french.txt"), ROMANCE],
                Language::Spanish => &[include_str!("spanish.txt"), ROMANCE],
                Language::Italian => &[include_str!("italian.txt"), ROMANCE],
                Language::Portuguese => &[include_str!("portuguese.txt"), ROMANCE],
            })
        })
    }

    fn read(files: &[&'static str]) -> Self {
        let mut lexicon = Self::default();
        for file in files {
            let rows: Vec<_> = table::rows(file).collect();
            for section in rows.chunk_by(|a, b| a.0 == b.0) {
                let lines = section.iter().map(|&(_, line)| line);
                match section[0].0 {
                    COMPOUNDS => lexicon.compounds.extend(lines),
                    _ => lexicon.passes.push(lines.map(Rewrite::read).collect()),
                }
            }
        }
        lexicon
    }

    fn unjoined(&self, token: Token) -> Vec<Token> {
        let [heads, tails] = self.compounds[..] else { return vec![token] };
        let mut splits = heads.split(' ').filter_map(|head| Some((head, token.text.strip_prefix(head)?)));
        match splits.find(|&(_, tail)| crate::words::among(tail, tails)) {
            Some((head, tail)) => [head, tail].map(|word| Token { text: word.to_owned(), ..token.clone() }).into(),
            None => vec![token],
        }
    }
}

/// The tokens of `text` with the time words of `language` as the grammar has them. Each keeps its place in the text.
pub(super) fn translated(tokens: Vec<Token>, text: &str, language: Language) -> Vec<Token> {
    let (lexicon, numbers) = (Lexicon::of(language), Numbers::of(language));
    let mut tokens: Vec<Token> = tokens.into_iter().flat_map(|token| lexicon.unjoined(token)).collect();
    for (index, pass) in lexicon.passes.iter().enumerate() {
        tokens = rewrite::apply(pass, &tokens, text, numbers);
        if index == 0 {
            tokens = with_digits(&tokens, numbers);
        }
    }
    tokens
}

fn with_digits(mut tokens: &[Token], numbers: &Numbers) -> Vec<Token> {
    let mut written = Vec::new();
    while let Some(first) = tokens.first() {
        let (text, count) = match numbers.cardinal(tokens) {
            Some((number, count)) => (number.to_string(), count),
            None => (first.text.clone(), 1),
        };
        written.push(Token { text, span: first.span.start..tokens[count - 1].span.end, is_joined: first.is_joined });
        tokens = &tokens[count..];
    }
    written
}

//! Compiles grammars against a model's vocabulary.

use std::sync::Arc;

use llguidance::api::TopLevelGrammar;
use llguidance::toktrie::{TokEnv, TokRxInfo, TokTrie, TokenizerEnv};
use llguidance::{JsonCompileOptions, Matcher, ParserFactory};

use crate::text::Vocabulary;
use crate::{Error, Grammar, Result};

pub(crate) struct Grammars {
    /// A vocabulary that takes no grammar still serves plain chat.
    factory: std::result::Result<ParserFactory, String>,
}

struct Tokens {
    vocabulary: Arc<Vocabulary>,
    trie: TokTrie,
}

impl TokenizerEnv for Tokens {
    fn tok_trie(&self) -> &TokTrie {
        &self.trie
    }

    fn tokenize_bytes(&self, bytes: &[u8]) -> Vec<u32> {
        self.trie.tokenize_with_greedy_fallback(bytes, |text| {
            // Tokenizers may normalize text, and a grammar needs its very bytes.
            let exact =
                self.vocabulary.encode_more(text).ok().filter(|tokens| self.trie.decode_raw(tokens) == text.as_bytes());
            exact.unwrap_or_else(|| self.trie.greedy_tokenize(text.as_bytes()))
        })
    }
}

impl Grammar {
    /// A JSON Schema with the options that the engine follows one by, as `%json` in a Lark grammar needs it.
    pub fn on_one_line(mut schema: serde_json::Value) -> serde_json::Value {
        // Given free whitespace, small models write it without end.
        let options = JsonCompileOptions {
            item_separator: ", ".into(),
            key_separator: ": ".into(),
            whitespace_flexible: false,
            // Other programs' schemas hold rules that no grammar can keep, such as `uniqueItems`.
            lenient: true,
            ..Default::default()
        };
        if schema.is_object() {
            options.apply_to(&mut schema);
        }
        schema
    }
}

impl Grammars {
    pub fn new(vocabulary: Arc<Vocabulary>) -> Self {
        Self { factory: Self::factory(vocabulary) }
    }

    pub fn compile(&self, grammar: Grammar) -> Result<Matcher> {
        let grammar = match grammar {
            Grammar::Regex(pattern) => TopLevelGrammar::from_regex(&pattern),
            Grammar::Lark(source) => TopLevelGrammar::from_lark(source),
            Grammar::JsonSchema(schema) if schema.is_object() => {
                TopLevelGrammar::from_json_schema(Grammar::on_one_line(schema))
            }
            Grammar::JsonSchema(_) => return Err(Error::Grammar("a JSON Schema must be an object".into())),
        };
        let factory = self.factory.as_ref().map_err(refused)?;
        let matcher = Matcher::new(factory.create_parser(grammar));
        matcher.get_error().map_or(Ok(matcher), |error| Err(refused(error)))
    }

    fn factory(vocabulary: Arc<Vocabulary>) -> std::result::Result<ParserFactory, String> {
        let spelling = |(id, piece): (usize, &Vec<u8>)| match piece.as_slice() {
            [] => [&[TokTrie::SPECIAL_TOKEN_MARKER], format!("<[{id}]>").as_bytes()].concat(),
            piece => piece.to_vec(),
        };
        let spellings: Vec<_> = vocabulary.pieces().iter().enumerate().map(spelling).collect();
        let trie = TokTrie::from(&TokRxInfo::new(spellings.len() as u32, vocabulary.endings[0]), &spellings);
        let tokens: TokEnv = Arc::new(Tokens { vocabulary, trie });
        let mut factory = ParserFactory::new_simple(&tokens).map_err(|error| error.to_string())?;
        // Long errors quote the reply, which doesn't belong in a log.
        factory.quiet().limits_mut().verbose_errors = false;
        Ok(factory)
    }
}

pub(super) fn refused(reason: impl ToString) -> Error {
    Error::Grammar(reason.to_string())
}

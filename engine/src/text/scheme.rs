//! The ways in which models turn text into tokens.

use std::collections::HashMap;
use std::sync::LazyLock;

use tokenizers::models::bpe::{BPE, Vocab};
use tokenizers::normalizers::{NFC, Replace};
use tokenizers::pre_tokenizers::byte_level::ByteLevel;
use tokenizers::pre_tokenizers::digits::Digits;
use tokenizers::pre_tokenizers::sequence::Sequence;
use tokenizers::pre_tokenizers::split::{Split, SplitPattern};
use tokenizers::{SplitDelimiterBehavior, Tokenizer};

use crate::gguf::Gguf;
use crate::{Error, Result};

/// How SentencePiece spells a space.
const SPACE: &str = "\u{2581}";

/// All but the last merge bytes, and differ in how they first cut text into words.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scheme {
    Gpt2,
    SmolLm,
    Qwen2,
    Llama3,
    /// Llama 2 and its kin.
    SentencePiece,
}

impl Scheme {
    pub fn read(file: &Gguf) -> Result<Self> {
        match (file.text("tokenizer.ggml.model").unwrap_or_default(), file.text("tokenizer.ggml.pre")) {
            ("gpt2", Some("gpt-2" | "default") | None) => Ok(Self::Gpt2),
            ("gpt2", Some("smollm" | "refact" | "starcoder")) => Ok(Self::SmolLm),
            ("gpt2", Some("qwen2" | "deepseek-r1-qwen")) => Ok(Self::Qwen2),
            ("gpt2", Some("llama-bpe" | "llama3" | "llama-v3" | "smaug-bpe")) => Ok(Self::Llama3),
            ("llama", _) => Ok(Self::SentencePiece),
            ("gpt2", Some(other)) | (other, _) => Err(Error::Unsupported(format!(
                "its tokenizer is of the kind \"{other}\". Choose a SmolLM, Granite, Qwen or Llama model"
            ))),
        }
    }

    /// What an ordinary token writes.
    pub fn bytes(self, spelling: &str) -> Vec<u8> {
        static BYTES: LazyLock<HashMap<char, u8>> =
            LazyLock::new(|| (0..=u8::MAX).map(|byte| (byte_spelling(byte), byte)).collect());
        match self {
            Self::SentencePiece => spelling.replace(SPACE, " ").into(),
            _ => spelling.chars().filter_map(|letter| BYTES.get(&letter).copied()).collect(),
        }
    }

    pub fn tokenizer(self, file: &Gguf, tokens: &[(&str, u32)]) -> tokenizers::Result<Tokenizer> {
        let vocabulary: Vocab = tokens.iter().map(|&(spelling, id)| (spelling.to_owned(), id)).collect();
        let merges = if self == Self::SentencePiece {
            implied_merges(tokens, &vocabulary, &file.floats("tokenizer.ggml.scores").unwrap_or_default())
        } else {
            let merges = file.texts("tokenizer.ggml.merges").ok_or("the merges are missing")?;
            merges.iter().filter_map(|merge| merge.split_once(' ')).collect()
        };
        // The library panics on such a merge if it is longer than every token.
        if !merges.iter().all(|&(left, right)| vocabulary.contains_key(&[left, right].concat())) {
            return Err("a merge makes an unknown token".into());
        }
        let merges = merges.into_iter().map(|(left, right)| (left.to_owned(), right.to_owned())).collect();
        let model = BPE::builder().vocab_and_merges(vocabulary, merges);
        let model = model.ignore_merges(self == Self::Llama3).byte_fallback(self == Self::SentencePiece);
        let mut tokenizer = Tokenizer::new(model.build()?);
        let bytes = ByteLevel::new(false, false, true);
        match self {
            Self::Gpt2 => tokenizer.with_pre_tokenizer(Some(bytes)),
            Self::SmolLm => {
                tokenizer.with_pre_tokenizer(Some(Sequence::new(vec![Digits::new(true).into(), bytes.into()])))
            }
            Self::Qwen2 => tokenizer.with_pre_tokenizer(Some(words(r"\p{N}")?)).with_normalizer(Some(NFC))?,
            Self::Llama3 => tokenizer.with_pre_tokenizer(Some(words(r"\p{N}{1,3}")?)),
            Self::SentencePiece => tokenizer.with_normalizer(Some(Replace::new(" ", SPACE)?))?,
        };
        Ok(tokenizer)
    }
}

fn words(digits: &str) -> tokenizers::Result<Sequence> {
    let pattern = format!(
        r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{{L}}\p{{N}}]?\p{{L}}+|{digits}| ?[^\s\p{{L}}\p{{N}}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
    );
    let split = Split::new(SplitPattern::Regex(pattern), SplitDelimiterBehavior::Isolated, false)?;
    Ok(Sequence::new(vec![split.into(), ByteLevel::new(false, false, false).into()]))
}

/// SentencePiece joins any two tokens that make a third, the one with the best score first.
fn implied_merges<'a>(tokens: &[(&'a str, u32)], vocabulary: &Vocab, scores: &[f32]) -> Vec<(&'a str, &'a str)> {
    let score = |id: u32| scores.get(id as usize).copied().unwrap_or_default();
    let mut tokens = tokens.to_vec();
    tokens.sort_by(|a, b| score(b.1).total_cmp(&score(a.1)));
    let splits = tokens.into_iter().flat_map(|(token, _)| token.char_indices().rev().map(|(at, _)| token.split_at(at)));
    splits.filter(|(left, right)| vocabulary.contains_key(*left) && vocabulary.contains_key(*right)).collect()
}

/// The letter that stands for a byte in a token's spelling: itself if it is visible, else one from U+0100 on.
pub(crate) fn byte_spelling(byte: u8) -> char {
    let visible = |byte: &u8| matches!(byte, b'!'..=b'~' | 0xa1..=0xac | 0xae..);
    if visible(&byte) {
        return char::from(byte);
    }
    ('\u{100}'..).nth((0..byte).filter(|earlier| !visible(earlier)).count()).unwrap_or_default()
}

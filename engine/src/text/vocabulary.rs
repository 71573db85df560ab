//! A model's tokens: what each writes, and which are special.

use tokenizers::Tokenizer;

use super::scheme::Scheme;
use crate::gguf::{Gguf, missing};
use crate::{Error, Result};

// GGUF's kinds of token.
pub(crate) const NORMAL: usize = 1;
pub(crate) const CONTROL: usize = 3;
pub(crate) const USER_DEFINED: usize = 4;
pub(crate) const UNUSED: usize = 5;
const BYTE: usize = 6;

pub(crate) const THINKING_TAGS: [&str; 2] = ["<think>", "</think>"];
/// Files name one end token, and models use any of these.
const ENDINGS: [&str; 5] = ["<|im_end|>", "<|endoftext|>", "<|eot_id|>", "<|eom_id|>", "<|end_of_text|>"];

pub(crate) struct Vocabulary {
    /// Knows no special tokens, so whatever it is given stays text.
    tokenizer: Tokenizer,
    /// What the tokenizer puts before a text.
    lead: &'static str,
    /// What each token writes. Empty for a token that is never part of a reply.
    pieces: Vec<Vec<u8>>,
    /// The spellings that a chat template can use, the longest first.
    special: Vec<(String, u32)>,
    /// The tokens that end a reply, the file's own first.
    pub endings: Vec<u32>,
    /// The other tokens that write nothing.
    pub silent: Vec<u32>,
    /// The token that every prompt must begin with.
    pub opening: Option<u32>,
}

impl Vocabulary {
    /// Refuses a file whose kind of tokenizer is unknown, without building it.
    pub fn check(file: &Gguf) -> Result<()> {
        Scheme::read(file).map(drop)
    }

    /// `size` is the number of logits that the model gives.
    pub fn read(file: &Gguf, size: usize) -> Result<Self> {
        let scheme = Scheme::read(file)?;
        let spellings = file.texts("tokenizer.ggml.tokens").filter(|tokens| tokens.len() <= size);
        let spellings = spellings.ok_or_else(|| missing("tokenizer.ggml.tokens"))?;
        let kinds = file.numbers("tokenizer.ggml.token_type").filter(|kinds| kinds.len() == spellings.len());
        let kinds = kinds.ok_or_else(|| missing("tokenizer.ggml.token_type"))?;
        let named = |name: &str| {
            let id = file.number(&format!("tokenizer.ggml.{name}_token_id"))?;
            (id < spellings.len()).then_some(id as u32)
        };

        let (mut normal, mut special, mut pieces) = (Vec::new(), Vec::new(), vec![Vec::new(); size]);
        for (id, (&spelling, &kind)) in spellings.iter().zip(&kinds).enumerate() {
            if kind == NORMAL {
                pieces[id] = scheme.bytes(spelling);
            } else if kind == BYTE {
                pieces[id].extend(u8::from_str_radix(spelling.trim_start_matches("<0x").trim_end_matches('>'), 16));
            } else if kind == USER_DEFINED && !THINKING_TAGS.contains(&spelling) {
                pieces[id] = spelling.into();
            }
            if matches!(kind, CONTROL | USER_DEFINED) && spelling.trim().chars().count() > 1 {
                special.push((spelling.to_owned(), id as u32));
            } else {
                normal.push((spelling, id as u32));
            }
        }
        special.sort_by_key(|(spelling, _)| std::cmp::Reverse(spelling.len()));

        let mut endings = vec![named("eos").ok_or_else(|| missing("tokenizer.ggml.eos_token_id"))?];
        endings.extend(named("eot"));
        endings.extend(special.iter().filter(|(spelling, _)| ENDINGS.contains(&&**spelling)).map(|(_, id)| id));
        endings.iter().for_each(|&id| pieces[id as usize].clear());
        // Published files of SmolLM3 give this name to Llama 3's way of cutting words, with no opening token.
        let is_bare = file.text("tokenizer.ggml.pre") == Some("smaug-bpe");
        let usually_opens = matches!(scheme, Scheme::Llama3 | Scheme::SentencePiece) && !is_bare;
        let opens = file.flag("tokenizer.ggml.add_bos_token").unwrap_or(usually_opens);
        let spaced = file.flag("tokenizer.ggml.add_space_prefix").unwrap_or(scheme == Scheme::SentencePiece);
        Ok(Self {
            lead: if spaced { " " } else { "" },
            tokenizer: scheme
                .tokenizer(file, &normal)
                .map_err(|error| Error::Damaged(format!("its tokenizer: {error}")))?,
            silent: (0..size as u32).filter(|id| pieces[*id as usize].is_empty() && !endings.contains(id)).collect(),
            opening: named("bos").filter(|_| opens),
            pieces,
            special,
            endings,
        })
    }

    /// The tokens of plain text.
    pub fn encode(&self, text: &str) -> Result<Vec<u32>> {
        if text.is_empty() { Ok(Vec::new()) } else { self.encode_more(&[self.lead, text].concat()) }
    }

    /// The tokens of plain text that goes on from other text.
    pub fn encode_more(&self, text: &str) -> Result<Vec<u32>> {
        Ok(self.tokenizer.encode_fast(text, false).map_err(Error::compute)?.get_ids().to_vec())
    }

    pub fn pieces(&self) -> &[Vec<u8>] {
        &self.pieces
    }

    /// Whether a token writes no space or mark first.
    pub fn goes_on_a_word(&self, token: u32) -> bool {
        self.pieces[token as usize].first().is_some_and(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii())
    }

    /// Each place in `text` where a special token is spelled, with the spelling and the token. Places may overlap.
    pub fn find_special<'a>(&'a self, text: &'a str) -> impl Iterator<Item = (usize, &'a str, u32)> {
        let mut first_bytes = [false; 256];
        self.special.iter().for_each(|(spelling, _)| first_bytes[usize::from(spelling.as_bytes()[0])] = true);
        text.bytes().enumerate().filter(move |(_, byte)| first_bytes[usize::from(*byte)]).filter_map(|(at, _)| {
            let (spelling, id) = self.special.iter().find(|(spelling, _)| text[at..].starts_with(spelling))?;
            Some((at, spelling.as_str(), *id))
        })
    }

    pub fn can_think(&self) -> bool {
        self.special.iter().any(|(spelling, _)| spelling == THINKING_TAGS[0])
    }
}

#[cfg(test)]
mod tests {
    use candle_core::quantized::gguf_file::{self, Value};

    use super::*;

    #[test]
    fn sentencepiece_merges_by_score_and_falls_back_to_bytes() {
        let tokens = [
            ("</s>", CONTROL, 0.0),
            ("<0xC3>", BYTE, 0.0),
            ("<0xA9>", BYTE, 0.0),
            ("▁", NORMAL, -9.0),
            ("a", NORMAL, -9.0),
            ("b", NORMAL, -9.0),
            ("▁a", NORMAL, -2.0),
            ("ab", NORMAL, -1.0),
        ];
        let settings = [
            ("tokenizer.ggml.model", Value::String("llama".into())),
            ("tokenizer.ggml.eos_token_id", Value::U32(0)),
            ("tokenizer.ggml.tokens", Value::Array(tokens.map(|token| Value::String(token.0.into())).into())),
            ("tokenizer.ggml.token_type", Value::Array(tokens.map(|token| Value::I32(token.1 as i32)).into())),
            ("tokenizer.ggml.scores", Value::Array(tokens.map(|token| Value::F32(token.2)).into())),
        ];
        let mut file = tempfile::NamedTempFile::new().unwrap();
        gguf_file::write(&mut file, &settings.each_ref().map(|(key, value)| (*key, value)), &[]).unwrap();
        let vocabulary = Vocabulary::read(&Gguf::open(file.path()).unwrap(), tokens.len()).unwrap();
        let encoded = vocabulary.encode("ab aé").unwrap();
        assert_eq!(encoded, [3, 7, 6, 1, 2]);
        let written: Vec<u8> = encoded.iter().flat_map(|&token| vocabulary.pieces()[token as usize].clone()).collect();
        assert_eq!(written, " ab aé".as_bytes());
    }
}

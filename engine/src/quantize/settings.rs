//! A checkpoint's configuration and tokenizer as GGUF settings.

use std::collections::HashMap;
use std::path::Path;

use candle_core::quantized::gguf_file::Value;
use serde::Deserialize;
use serde_json::Value as Json;

use crate::checkpoint::read_json;
use crate::model::UNROTATED_EVERY;
use crate::text::{CONTROL, NORMAL, UNUSED, USER_DEFINED};
use crate::{Error, Result};

pub(super) type Settings = Vec<(String, Value)>;

/// `config.json`.
#[derive(Deserialize)]
pub(super) struct Shape {
    pub model_type: String,
    pub num_hidden_layers: u32,
    #[serde(default)]
    pub tie_word_embeddings: bool,
    hidden_size: u32,
    intermediate_size: u32,
    num_attention_heads: std::num::NonZeroU32,
    num_key_value_heads: Option<u32>,
    head_dim: Option<u32>,
    max_position_embeddings: u32,
    rms_norm_eps: f32,
    rope_theta: Option<f32>,
    rope_scaling: Option<Json>,
    vocab_size: u32,
    /// SmolLM3's. Despite the name, 1 is for a layer that does rotate.
    #[serde(default)]
    no_rope_layers: Vec<u8>,
    // Granite's.
    embedding_multiplier: Option<f32>,
    attention_multiplier: Option<f32>,
    residual_multiplier: Option<f32>,
    logits_scaling: Option<f32>,
}

/// Llama 3's way to reach a longer context than it was first trained on.
#[derive(Deserialize)]
struct Stretch {
    factor: f32,
    low_freq_factor: f32,
    high_freq_factor: f32,
    original_max_position_embeddings: f32,
}

impl Shape {
    pub fn head_width(&self) -> u32 {
        self.head_dim.unwrap_or(self.hidden_size / self.num_attention_heads)
    }

    fn rope_base(&self) -> f32 {
        self.rope_theta.unwrap_or(10_000.0)
    }

    pub fn settings(&self) -> Result<Settings> {
        if (1..).zip(&self.no_rope_layers).any(|(nth, &rotates)| (rotates == 0) != (nth % UNROTATED_EVERY == 0)) {
            return Err(Error::Unsupported("it leaves out positions in other layers than SmolLM3 does".into()));
        }
        let heads = self.num_attention_heads.get();
        let own = [
            ("block_count", Value::U32(self.num_hidden_layers)),
            ("context_length", Value::U32(self.max_position_embeddings)),
            ("embedding_length", Value::U32(self.hidden_size)),
            ("feed_forward_length", Value::U32(self.intermediate_size)),
            ("vocab_size", Value::U32(self.vocab_size)),
            ("attention.head_count", Value::U32(heads)),
            ("attention.head_count_kv", Value::U32(self.num_key_value_heads.unwrap_or(heads))),
            ("attention.key_length", Value::U32(self.head_width())),
            ("attention.value_length", Value::U32(self.head_width())),
            ("attention.layer_norm_rms_epsilon", Value::F32(self.rms_norm_eps)),
            ("rope.dimension_count", Value::U32(self.head_width())),
            ("rope.freq_base", Value::F32(self.rope_base())),
        ];
        let scales = [
            ("embedding_scale", self.embedding_multiplier),
            ("attention.scale", self.attention_multiplier),
            ("residual_scale", self.residual_multiplier),
            ("logit_scale", self.logits_scaling),
        ];
        let scales = scales.into_iter().filter_map(|(key, scale)| Some((key, Value::F32(scale?))));
        let mut settings = vec![("general.architecture".to_owned(), Value::String(self.model_type.clone()))];
        settings
            .extend(own.into_iter().chain(scales).map(|(key, value)| (format!("{}.{key}", self.model_type), value)));
        Ok(settings)
    }

    /// By how much each pair of a head's values turns slower, if the model stretches its positions.
    pub fn rope_factors(&self) -> Result<Option<Vec<f32>>> {
        let Some(scaling) = &self.rope_scaling else { return Ok(None) };
        let stretch = Stretch::deserialize(scaling)
            .map_err(|_| Error::Unsupported("it scales its positions in an unknown way".into()))?;
        let pairs = self.head_width() / 2;
        let factor = |pair| {
            let wavelength = std::f32::consts::TAU * self.rope_base().powf(pair as f32 / pairs as f32);
            let turns = stretch.original_max_position_embeddings / wavelength;
            let kept = (turns - stretch.low_freq_factor) / (stretch.high_freq_factor - stretch.low_freq_factor);
            let kept = kept.clamp(0.0, 1.0);
            1.0 / ((1.0 - kept) / stretch.factor + kept)
        };
        Ok(Some((0..pairs).map(factor).collect()))
    }
}

/// `tokenizer.json`.
#[derive(Deserialize)]
struct TokenizerFile {
    added_tokens: Vec<AddedToken>,
    pre_tokenizer: Json,
    model: Merging,
}

#[derive(Deserialize)]
struct AddedToken {
    id: usize,
    content: String,
    special: bool,
}

#[derive(Deserialize)]
struct Merging {
    vocab: HashMap<String, usize>,
    merges: Vec<Merge>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Merge {
    Joined(String),
    Pair(String, String),
}

pub(super) fn tokenizer(folder: &Path, shape: &Shape) -> Result<Settings> {
    let file: TokenizerFile = read_json(&folder.join("tokenizer.json"))?;
    let config: Json = read_json(&folder.join("tokenizer_config.json"))?;
    let words = match file.pre_tokenizer.to_string() {
        text if !text.contains("ByteLevel") => return Err(Error::Unsupported("its tokenizer isn't byte-level".into())),
        text if text.contains("Digits") => "smollm",
        text if text.contains("{1,3}") => "llama-bpe",
        text if text.contains("Split") => "qwen2",
        _ => "gpt-2",
    };
    // Models often have more rows than their tokenizer has tokens.
    let mut tokens: Vec<_> = (0..shape.vocab_size).map(|id| (format!("[PAD{id}]"), UNUSED)).collect();
    let kind = |token: &AddedToken| if token.special { CONTROL } else { USER_DEFINED };
    let added = file.added_tokens.iter().map(|token| (token.id, token.content.clone(), kind(token)));
    for (id, spelling, kind) in file.model.vocab.into_iter().map(|(spelling, id)| (id, spelling, NORMAL)).chain(added) {
        *tokens.get_mut(id).ok_or_else(|| Error::damaged("its tokenizer belongs to another model"))? = (spelling, kind);
    }
    let merges = file.model.merges.into_iter().map(|merge| match merge {
        Merge::Joined(text) => Value::String(text),
        Merge::Pair(left, right) => Value::String(format!("{left} {right}")),
    });
    let opens = config["add_bos_token"].as_bool().unwrap_or(words == "llama-bpe" && !config["bos_token"].is_null());
    let mut settings = vec![
        ("ggml.model", Value::String("gpt2".into())),
        ("ggml.pre", Value::String(words.into())),
        ("ggml.tokens", Value::Array(tokens.iter().map(|(spelling, _)| Value::String(spelling.clone())).collect())),
        ("ggml.token_type", Value::Array(tokens.iter().map(|(_, kind)| Value::I32(*kind as i32)).collect())),
        ("ggml.merges", Value::Array(merges.collect())),
        ("ggml.add_bos_token", Value::Bool(opens)),
    ];
    for (name, key) in [("bos_token", "ggml.bos_token_id"), ("eos_token", "ggml.eos_token_id")] {
        let wanted = config[name].as_str().or(config[name]["content"].as_str());
        let id = tokens.iter().position(|(spelling, _)| Some(spelling.as_str()) == wanted);
        settings.extend(id.map(|id| (key, Value::U32(id as u32))));
    }
    let template = config["chat_template"].as_str().map(String::from);
    let template = template.or_else(|| std::fs::read_to_string(folder.join("chat_template.jinja")).ok());
    settings.extend(template.map(|source| ("chat_template", Value::String(source))));
    Ok(settings.into_iter().map(|(key, value)| (format!("tokenizer.{key}"), value)).collect())
}

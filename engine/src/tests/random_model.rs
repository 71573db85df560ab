//! Small models with seeded random weights, made by the quantizer from a checkpoint like a real one.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use candle_core::{Device, Tensor};
use serde_json::{Value, json};

use crate::text::byte_spelling;
use crate::{Cancel, Quantization, quantize};

/// Not a multiple of a tile's rows, and more than the tokenizer has.
const VOCABULARY: usize = 300;
const WIDTH: usize = 256;
const INNER: usize = 512;

/// Merges that only some ways of cutting text into words allow.
const MERGES: [&str; 12] = ["Ġ t", "h e", "Ġt he", "i n", "1 2", "12 3", "123 4", "Ċ Ċ", ". Ċ", "' S", "( a", "Ġ Ġ"];

const CHATML: &str = "\
    {% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content.split('</think>')[-1] }}<|im_end|>\n{% endfor %}\
    <|im_start|>assistant\n";
const NO_THOUGHT: &str = "{% if enable_thinking is false %}{{ '<think>\\n\\n</think>\\n\\n' }}{% endif %}";
const HEADERS: &str = "\
    {{ bos_token }}{% for m in messages %}<|start_header_id|>{{ m.role }}<|end_header_id|>\n\n\
    {{ m.content | trim }}<|eot_id|>{% endfor %}<|start_header_id|>assistant<|end_header_id|>{{ '\\n\\n' }}";
// As published with HuggingFaceTB/SmolLM3-3B and ibm-granite/granite-3.3-2b-instruct, under Apache-2.0.
const SMOLLM3: &str = include_str!("smollm3.jinja");
const GRANITE: &str = include_str!("granite.jinja");

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Family {
    SmolLm,
    Llama3,
    Qwen2,
    Qwen3,
    SmolLm3,
    Granite,
}

/// Numbers from -1 to 1. The recorded logits depend on them, so no library's generator will do.
pub(crate) struct Noise(pub u64);

impl Noise {
    pub fn next(&mut self) -> f32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 40) as f32 / (1 << 23) as f32 - 1.0
    }
}

impl Family {
    pub const ALL: [Self; 6] = [Self::SmolLm, Self::Llama3, Self::Qwen2, Self::Qwen3, Self::SmolLm3, Self::Granite];

    /// Writes `<folder>/<family>.gguf`.
    pub fn model(self, folder: &Path) -> PathBuf {
        let (checkpoint, path) = (self.checkpoint(), folder.join(format!("{self:?}.gguf")));
        let quantization = if self == Self::SmolLm { Quantization::Q8_0 } else { Quantization::Q4KM };
        quantize(checkpoint.path(), &path, quantization, |_| {}, &Cancel::new()).unwrap();
        path
    }

    pub fn checkpoint(self) -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        let (tokenizer, mut tokenizer_config) = self.tokenizer();
        if self == Self::SmolLm3 {
            (tokenizer_config["bos_token"], tokenizer_config["chat_template"]) = (Value::Null, Value::Null);
            std::fs::write(folder.path().join("chat_template.jinja"), SMOLLM3).unwrap();
        }
        for (name, json) in
            [("config", self.config()), ("tokenizer", tokenizer), ("tokenizer_config", tokenizer_config)]
        {
            std::fs::write(folder.path().join(name).with_extension("json"), json.to_string()).unwrap();
        }
        let save =
            |weights: HashMap<_, _>, name| candle_core::safetensors::save(&weights, folder.path().join(name)).unwrap();
        if matches!(self, Self::SmolLm3 | Self::Granite) {
            let (first, second) = self.weights().into_iter().partition(|(name, _)| name.contains("mlp"));
            save(first, "model-00001-of-00002.safetensors");
            save(second, "model-00002-of-00002.safetensors");
        } else {
            save(self.weights(), "model.safetensors");
        }
        folder
    }

    /// SmolLM3 needs four, to have one without rotation.
    fn layers(self) -> usize {
        if self == Self::SmolLm3 { 4 } else { 2 }
    }

    /// The widths of a head, of all queries and of all keys.
    fn attention(self) -> (usize, usize, usize) {
        match self {
            Self::SmolLm => (64, 256, 256),
            Self::Llama3 => (64, 256, 64),
            Self::Qwen2 | Self::SmolLm3 | Self::Granite => (64, 256, 128),
            Self::Qwen3 => (128, 768, 256),
        }
    }

    fn config(self) -> Value {
        let (head, queries, keys) = self.attention();
        let architecture = match self {
            Self::SmolLm | Self::Llama3 => "llama".into(),
            _ => format!("{self:?}").to_lowercase(),
        };
        let granite = |multiplier: f32| (self == Self::Granite).then_some(multiplier);
        json!({
            "model_type": architecture,
            "embedding_multiplier": granite(6.0), "attention_multiplier": granite(0.03),
            "residual_multiplier": granite(0.5), "logits_scaling": granite(2.0),
            "num_hidden_layers": self.layers(), "hidden_size": WIDTH, "intermediate_size": INNER, "vocab_size": VOCABULARY,
            "head_dim": head, "num_attention_heads": queries / head, "num_key_value_heads": keys / head,
            "max_position_embeddings": 512, "rms_norm_eps": 1e-6, "rope_theta": 50_000,
            "tie_word_embeddings": matches!(self, Self::SmolLm | Self::Qwen3 | Self::SmolLm3),
            "rope_scaling": (self == Self::Llama3).then(|| json!({
                "factor": 8, "low_freq_factor": 1, "high_freq_factor": 4, "original_max_position_embeddings": 64,
            })),
        })
    }

    fn weights(self) -> HashMap<String, Tensor> {
        let (head, queries, keys) = self.attention();
        let mut shapes = vec![
            ("model.embed_tokens.weight".to_owned(), vec![VOCABULARY, WIDTH]),
            ("lm_head.weight".to_owned(), vec![VOCABULARY, WIDTH]),
            ("model.norm.weight".to_owned(), vec![WIDTH]),
        ];
        let mut parts = vec![
            ("input_layernorm.weight", vec![WIDTH]),
            ("self_attn.q_proj.weight", vec![queries, WIDTH]),
            ("self_attn.k_proj.weight", vec![keys, WIDTH]),
            ("self_attn.v_proj.weight", vec![keys, WIDTH]),
            ("self_attn.o_proj.weight", vec![WIDTH, queries]),
            ("post_attention_layernorm.weight", vec![WIDTH]),
            ("mlp.gate_proj.weight", vec![INNER, WIDTH]),
            ("mlp.up_proj.weight", vec![INNER, WIDTH]),
            ("mlp.down_proj.weight", vec![WIDTH, INNER]),
        ];
        if self == Self::Qwen2 {
            parts.push(("self_attn.q_proj.bias", vec![queries]));
            parts.extend(["self_attn.k_proj.bias", "self_attn.v_proj.bias"].map(|name| (name, vec![keys])));
        } else if self == Self::Qwen3 {
            parts.extend(["self_attn.q_norm.weight", "self_attn.k_norm.weight"].map(|name| (name, vec![head])));
        }
        for layer in 0..self.layers() {
            shapes.extend(parts.iter().map(|(name, shape)| (format!("model.layers.{layer}.{name}"), shape.clone())));
        }
        let mut noise = Noise(self as u64);
        let tensor = |(name, shape): (String, Vec<usize>)| {
            let (middle, spread) = match shape[..] {
                // SmolLM3's layer without rotation speaks up, or the three before it would drown it out.
                [_, columns] if name.contains("layers.3.self_attn") => (0.0, (6.0 / columns as f32).sqrt()),
                [_, columns] => (0.0, (3.0 / columns as f32).sqrt()),
                _ if name.ends_with("v_proj.bias") => (0.0, 0.5),
                // A key's bias shows only through its rotation, so a small one would be lost in the rounding.
                _ if name.ends_with("bias") => (0.0, 2.0),
                _ => (1.0, 0.5),
            };
            let values = (0..shape.iter().product()).map(|_| middle + spread * noise.next()).collect();
            (name, Tensor::from_vec(values, shape, &Device::Cpu).unwrap())
        };
        shapes.into_iter().map(tensor).collect()
    }

    fn tokenizer(self) -> (Value, Value) {
        let bytes = (0..=u8::MAX).map(|byte| byte_spelling(byte).to_string());
        let vocab: HashMap<String, usize> = bytes.chain(MERGES.map(|merge| merge.replace(' ', ""))).zip(0..).collect();
        let chatml = ["<|im_start|>", "<|im_end|>", "<think>", "</think>"];
        let headers = ["<|begin_of_text|>", "<|eot_id|>", "<|start_header_id|>", "<|end_header_id|>"];
        let roles = ["<|start_of_role|>", "<|end_of_text|>", "<|end_of_role|>"];
        let (words, special, template) = match self {
            Self::SmolLm => ("Digits", &chatml[..2], format!("{CHATML}\n")),
            Self::Llama3 => ("Split {1,3}", &headers[..], HEADERS.to_owned()),
            Self::Qwen2 => ("Split", &chatml[..2], format!("{CHATML}\n")),
            Self::Qwen3 => ("Split", &chatml[..], format!("{CHATML}{NO_THOUGHT}")),
            Self::SmolLm3 => ("Split {1,3}", &chatml[..], String::new()),
            Self::Granite => ("", &roles[..], GRANITE.to_owned()),
        };
        let added = |(token, id): (&&str, usize)| json!({"id": id, "content": token, "special": token.contains('|')});
        let added: Vec<_> = special.iter().zip(vocab.len()..).map(added).collect();
        (
            json!({"added_tokens": added, "pre_tokenizer": [words, "ByteLevel"], "model": {"vocab": vocab, "merges": MERGES}}),
            json!({"bos_token": special[0], "eos_token": {"content": special[1]}, "chat_template": template}),
        )
    }
}

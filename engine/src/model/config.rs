//! The shape of a model. Families differ only in what is here, and in which optional tensors they have.

use std::collections::HashMap;

use crate::gguf::{Gguf, missing};
use crate::{Error, Result};

/// No size in a real model comes near this, and products of a few such sizes can't overflow.
const LARGEST_SIZE: usize = 1 << 24;
/// SmolLM3 encodes no positions in the last of every so many layers. GGUF has no setting for it.
pub(crate) const UNROTATED_EVERY: usize = 4;

#[derive(Debug, Clone)]
pub(crate) struct Config {
    pub architecture: String,
    pub layers: usize,
    pub width: usize,
    pub inner_width: usize,
    pub heads: usize,
    pub kv_heads: usize,
    pub head_width: usize,
    pub vocabulary: usize,
    pub context: usize,
    pub norm_epsilon: f32,
    pub rope_base: f32,
    pub pairing: Pairing,
    pub scales: Scales,
}

/// Granite's multipliers. In other families each is 1.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Scales {
    pub embedding: f32,
    /// Beyond attention's usual division by the root of a head's width.
    pub query: f32,
    /// Of what each half of a layer adds.
    pub residual: f32,
    pub logits: f32,
}

impl Scales {
    fn read(file: &Gguf, architecture: &str, head_width: usize) -> Self {
        let given = |name: &str| file.float(&format!("{architecture}.{name}")).filter(|scale| scale.is_normal());
        Self {
            embedding: given("embedding_scale").unwrap_or(1.0),
            query: given("attention.scale").map_or(1.0, |scale| scale * (head_width as f32).sqrt()),
            residual: given("residual_scale").unwrap_or(1.0),
            logits: given("logit_scale").map_or(1.0, f32::recip),
        }
    }
}

/// Which two values of a head are rotated together to encode a position.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pairing {
    /// Each even value with the next.
    Neighbours,
    /// Each value of the first half with its match in the second.
    Halves,
}

impl Pairing {
    /// The pairing of a known architecture. Others are refused.
    pub fn of(architecture: &str) -> Result<Self> {
        match architecture {
            "llama" | "smollm3" | "granite" => Ok(Self::Neighbours),
            "qwen2" | "qwen3" => Ok(Self::Halves),
            other => Err(Error::Unsupported(format!(
                "its architecture is \"{other}\". Choose one of llama, smollm3, granite, qwen2 or qwen3"
            ))),
        }
    }
}

impl Config {
    /// Reads the settings, and checks that the file has exactly the tensors that they call for.
    pub fn read(file: &Gguf) -> Result<Self> {
        let architecture = file.text("general.architecture").ok_or_else(|| missing("general.architecture"))?;
        let pairing = Pairing::of(architecture)?;
        let key = |name: &str| format!("{architecture}.{name}");
        let size = |name: &str| {
            file.number(&key(name)).filter(|size| (1..=LARGEST_SIZE).contains(size)).ok_or_else(|| missing(&key(name)))
        };
        let (width, heads) = (size("embedding_length")?, size("attention.head_count")?);
        let head_width = size("attention.key_length").unwrap_or(width / heads);
        let epsilon = key("attention.layer_norm_rms_epsilon");
        let config = Self {
            architecture: architecture.to_owned(),
            layers: size("block_count")?,
            width,
            inner_width: size("feed_forward_length")?,
            heads,
            kv_heads: size("attention.head_count_kv").unwrap_or(heads),
            head_width,
            vocabulary: file.tensor("token_embd.weight")?.rows,
            context: size("context_length")?,
            norm_epsilon: file.float(&epsilon).ok_or_else(|| missing(&epsilon))?,
            rope_base: file.float(&key("rope.freq_base")).unwrap_or(10_000.0),
            pairing,
            scales: Scales::read(file, architecture, head_width),
        };
        if size("expert_count").is_ok() {
            return Err(Error::Unsupported("it is a mixture of experts. Choose a dense model".into()));
        }
        if file.text(&key("rope.scaling.type")).is_some_and(|kind| kind != "none")
            || size("rope.dimension_count").is_ok_and(|rotated| rotated != config.head_width)
        {
            return Err(Error::Unsupported("it scales its positions. Choose the model's standard version".into()));
        }
        if !heads.is_multiple_of(config.kv_heads) || config.head_width == 0 || !config.head_width.is_multiple_of(2) {
            return Err(Error::damaged("its attention heads don't fit together"));
        }
        config.check_tensors(file)?;
        Ok(config)
    }

    /// Whether a layer encodes positions in its queries and keys.
    pub fn rotates(&self, layer: usize) -> bool {
        self.architecture != "smollm3" || !(layer + 1).is_multiple_of(UNROTATED_EVERY)
    }

    /// The width of one token's keys, or of its values, in one layer.
    pub fn kv_width(&self) -> usize {
        self.kv_heads * self.head_width
    }

    pub fn cache_bytes_per_token(&self) -> usize {
        self.layers * 2 * self.kv_width() * size_of::<half::f16>()
    }

    fn check_tensors(&self, file: &Gguf) -> Result<()> {
        let (width, inner, queries, keys) =
            (self.width, self.inner_width, self.heads * self.head_width, self.kv_width());
        let mut shapes = HashMap::from([
            ("token_embd.weight".to_owned(), (self.vocabulary, width)),
            ("output.weight".to_owned(), (self.vocabulary, width)),
            ("output_norm.weight".to_owned(), (1, width)),
            ("rope_freqs.weight".to_owned(), (1, self.head_width / 2)),
        ]);
        file.tensor("output_norm.weight")?;
        let required = [
            ("attn_norm.weight", (1, width)),
            ("attn_q.weight", (queries, width)),
            ("attn_k.weight", (keys, width)),
            ("attn_v.weight", (keys, width)),
            ("attn_output.weight", (width, queries)),
            ("ffn_norm.weight", (1, width)),
            ("ffn_gate.weight", (inner, width)),
            ("ffn_up.weight", (inner, width)),
            ("ffn_down.weight", (width, inner)),
        ];
        let optional = [
            ("attn_q.bias", (1, queries)),
            ("attn_k.bias", (1, keys)),
            ("attn_v.bias", (1, keys)),
            ("attn_q_norm.weight", (1, self.head_width)),
            ("attn_k_norm.weight", (1, self.head_width)),
        ];
        for layer in 0..self.layers {
            for (name, _) in required {
                file.tensor(&format!("blk.{layer}.{name}"))?;
            }
            shapes
                .extend(required.iter().chain(&optional).map(|(name, shape)| (format!("blk.{layer}.{name}"), *shape)));
        }
        for (name, tensor) in file.tensors() {
            match shapes.get(name) {
                Some(&shape) if shape == (tensor.rows, tensor.columns) => {}
                Some(_) => return Err(Error::Damaged(format!("the tensor {name} has the wrong shape"))),
                None => return Err(Error::Unsupported(format!("it has a part of an unknown kind, {name}"))),
            }
        }
        Ok(())
    }
}

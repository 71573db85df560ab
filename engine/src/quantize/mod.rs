//! Turns a model as its makers publish it into a standard GGUF file.

mod q4k;
mod settings;

use std::borrow::Cow;
use std::fs::File;
use std::io::BufWriter;
use std::path::Path;

use candle_core::quantized::gguf_file::{self, Value};
use candle_core::quantized::{GgmlDType, QStorage, QTensor};
use candle_core::safetensors::MmapedSafetensors;
use candle_core::{DType, Device, Tensor};
use settings::{Settings, Shape};

use crate::model::Pairing;
use crate::pool::Pool;
use crate::{Cancel, Error, Options, Result, checkpoint};

/// How finely weights are kept.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Quantization {
    /// About 5 bits a weight: Q4_K, with Q6_K where errors hurt most. Rows that neither divides get Q8_0.
    Q4KM,
    /// 8.5 bits a weight.
    Q8_0,
}

/// The names of a layer's parts in a checkpoint and in GGUF.
const LAYER_PARTS: [(&str, &str); 11] = [
    ("input_layernorm", "attn_norm"),
    ("self_attn.q_proj", "attn_q"),
    ("self_attn.k_proj", "attn_k"),
    ("self_attn.v_proj", "attn_v"),
    ("self_attn.o_proj", "attn_output"),
    ("self_attn.q_norm", "attn_q_norm"),
    ("self_attn.k_norm", "attn_k_norm"),
    ("post_attention_layernorm", "ffn_norm"),
    ("mlp.gate_proj", "ffn_gate"),
    ("mlp.up_proj", "ffn_up"),
    ("mlp.down_proj", "ffn_down"),
];

/// One tensor to convert.
struct Part {
    source: String,
    name: String,
    /// Its format under [`Quantization::Q4KM`].
    format: GgmlDType,
    /// How a head's rows are to be paired, where a checkpoint always has [`Pairing::Halves`].
    pairing: Pairing,
}

/// Converts the folder of a Llama, SmolLM3, Granite, Qwen2 or Qwen3 model to the GGUF file `out`. It reads
/// `config.json`, `tokenizer.json`, `tokenizer_config.json`, `model.safetensors` or its shards, and
/// `chat_template.jinja` if the template is kept apart. `progress` rises from 0 to 1.
///
/// After a failure, no partly written file is left.
pub fn quantize(
    folder: &Path,
    out: &Path,
    quantization: Quantization,
    mut progress: impl FnMut(f32),
    cancel: &Cancel,
) -> Result<()> {
    convert(folder, out, quantization, &mut progress, cancel)
}

fn convert(
    folder: &Path,
    out: &Path,
    quantization: Quantization,
    progress: &mut dyn FnMut(f32),
    cancel: &Cancel,
) -> Result<()> {
    let config: serde_json::Value = checkpoint::read_json(&folder.join("config.json"))?;
    let pairing = Pairing::of(config["model_type"].as_str().unwrap_or_default())?;
    let shape: Shape =
        serde_json::from_value(config).map_err(|error| Error::Damaged(format!("config.json: {error}")))?;
    let mut settings = shape.settings()?;
    settings.push(("general.quantization_version".into(), Value::U32(2)));
    settings.push(("general.file_type".into(), Value::U32(if quantization == Quantization::Q4KM { 15 } else { 7 })));
    settings.extend(settings::tokenizer(folder, &shape)?);

    let mut tensors = Vec::new();
    if let Some(factors) = shape.rope_factors()? {
        let factors = QTensor::quantize(&Tensor::new(factors, &Device::Cpu)?, GgmlDType::F32)?;
        tensors.push(("rope_freqs.weight".to_owned(), factors));
    }
    let converter = Converter {
        weights: checkpoint::weights(folder)?,
        pool: Pool::new(Options::default().threads)?,
        head_width: shape.head_width().max(2) as usize,
        quantization,
        cancel,
    };
    let size = |part: &Part| converter.weights.get(&part.source).ok().map(|view| view.data().len());
    let parts: Vec<_> = parts(&shape, pairing).into_iter().filter_map(|part| Some((size(&part)?, part))).collect();
    let (mut done, total) = (0, parts.iter().map(|(size, _)| size).sum::<usize>());
    for (size, part) in parts {
        progress(done as f32 / total as f32);
        tensors.push((part.name.clone(), converter.tensor(&part)?));
        done += size;
    }

    let file = File::create(out).map_err(Error::io(out))?;
    let written = write(file, &settings, &tensors).map_err(Error::io(out));
    if let Err(error) = written.and_then(|()| cancel.check()).and_then(|()| crate::inspect(out)) {
        // The first failure is the one to report.
        let _ = std::fs::remove_file(out);
        return Err(error);
    }
    progress(1.0);
    Ok(())
}

/// Every tensor that a model may have, with the mix of formats that llama.cpp calls Q4_K_M.
fn parts(shape: &Shape, pairing: Pairing) -> Vec<Part> {
    let format = |fine: bool| if fine { GgmlDType::Q6K } else { GgmlDType::Q4K };
    let whole = |source: &str, name: &str, format| Part {
        source: format!("{source}.weight"),
        name: format!("{name}.weight"),
        format,
        pairing: Pairing::Halves,
    };
    let mut parts = vec![
        whole("model.embed_tokens", "token_embd", format(shape.tie_word_embeddings)),
        whole("model.norm", "output_norm", GgmlDType::F32),
    ];
    if !shape.tie_word_embeddings {
        parts.push(whole("lm_head", "output", GgmlDType::Q6K));
    }
    let layers = shape.num_hidden_layers;
    for layer in 0..layers {
        let sensitive = layer < layers / 8 || layer >= 7 * layers / 8 || (layer - layers / 8) % 3 == 2;
        for (source, name) in LAYER_PARTS {
            parts.extend(["weight", "bias"].map(|kind| Part {
                source: format!("model.layers.{layer}.{source}.{kind}"),
                name: format!("blk.{layer}.{name}.{kind}"),
                format: format(sensitive && matches!(name, "attn_v" | "ffn_down")),
                pairing: if matches!(name, "attn_q" | "attn_k") { pairing } else { Pairing::Halves },
            }));
        }
    }
    parts
}

struct Converter<'a> {
    weights: MmapedSafetensors,
    pool: Pool,
    head_width: usize,
    quantization: Quantization,
    cancel: &'a Cancel,
}

impl Converter<'_> {
    /// Works on one head's worth of rows at a time, so that no tensor is ever held as floats.
    fn tensor(&self, part: &Part) -> Result<QTensor> {
        let view = self.weights.get(&part.source)?;
        let precision = DType::try_from(view.dtype()).map_err(Error::damaged)?;
        let (rows, columns) = match *view.shape() {
            [rows] => (rows, 1),
            [rows, columns] if columns > 0 => (rows, columns),
            _ => return Err(Error::Damaged(format!("the tensor {} has the wrong shape", part.source))),
        };
        let wanted = if self.quantization == Quantization::Q4KM { part.format } else { GgmlDType::Q8_0 };
        let fitting = [wanted, GgmlDType::Q8_0].into_iter().find(|format| columns.is_multiple_of(format.block_size()));
        let format = fitting.unwrap_or(GgmlDType::F32);
        let (from_row, to_row) =
            (columns * precision.size_in_bytes(), columns / format.block_size() * format.type_size());
        let mut bytes = vec![0; rows * to_row];
        self.pool.try_chunks(&mut bytes, self.head_width * to_row, |index, out| {
            self.cancel.check()?;
            let count = out.len() / to_row;
            let source = &view.data()[index * self.head_width * from_row..][..count * from_row];
            let mut slab = Tensor::from_raw_buffer(source, precision, &[count, columns], &Device::Cpu)?;
            if part.pairing == Pairing::Neighbours {
                slab = slab.reshape((2, count / 2, columns))?.transpose(0, 1)?.reshape((count, columns))?;
            }
            if format == GgmlDType::Q4K {
                let weights = slab.to_dtype(DType::F32)?.flatten_all()?.to_vec1()?;
                let blocks = out.as_chunks_mut().0.iter_mut().zip(weights.as_chunks().0);
                blocks.for_each(|(bytes, weights)| *bytes = q4k::encode(weights));
            } else {
                out.copy_from_slice(&QTensor::quantize(&slab, format)?.data()?);
            }
            Ok(())
        })?;
        Ok(QTensor::new(QStorage::from_data(Cow::Borrowed(&bytes), &Device::Cpu, format)?, view.shape())?)
    }
}

fn write(file: File, settings: &Settings, tensors: &[(String, QTensor)]) -> std::io::Result<()> {
    let settings: Vec<_> = settings.iter().map(|(key, value)| (key.as_str(), value)).collect();
    let tensors: Vec<_> = tensors.iter().map(|(name, tensor)| (name.as_str(), tensor)).collect();
    let mut writer = BufWriter::new(file);
    gguf_file::write(&mut writer, &settings, &tensors).map_err(|error| match error {
        candle_core::Error::Io(error) => error,
        other => std::io::Error::other(other),
    })?;
    writer.into_inner()?.sync_all()
}

//! Bad files and stopped work.

use std::collections::HashMap;
use std::fs::File;
use std::path::Path;

use candle_core::Device;
use candle_core::quantized::gguf_file::{self, Content, Value};
use candle_core::quantized::{GgmlDType, QTensor};
use proptest::prelude::*;

use super::random_model::Family;
use super::{ask, logits, question, seeded};
use crate::{Cancel, Engine, Error, Message, ModelInfo, Options, Quantization, Role, inspect, quantize};

fn replace(bytes: &[u8], from: &str, to: &str) -> Vec<u8> {
    let at = bytes.windows(from.len()).position(|window| window == from.as_bytes()).unwrap();
    [&bytes[..at], to.as_bytes(), &bytes[at + from.len()..]].concat()
}

/// Writes a model again, with one setting changed and its matrices in `format`.
fn rewrite(path: &Path, (key, value): (&str, Value), format: GgmlDType) {
    let mut file = File::open(path).unwrap();
    let content = Content::read(&mut file).unwrap();
    let mut convert = |name: &String| {
        let weights = content.tensor(&mut file, name, &Device::Cpu).unwrap().dequantize(&Device::Cpu).unwrap();
        QTensor::quantize(&weights, if weights.rank() == 2 { format } else { GgmlDType::F32 }).unwrap()
    };
    let tensors: Vec<_> = content.tensor_infos.keys().map(|name| (name.as_str(), convert(name))).collect();
    let tensors: Vec<_> = tensors.iter().map(|(name, tensor)| (*name, tensor)).collect();
    let settings = content.metadata.iter().map(|(key, value)| (key.as_str(), value));
    let settings: HashMap<_, _> = settings.chain([(key, &value)]).collect();
    gguf_file::write(&mut File::create(path).unwrap(), &Vec::from_iter(settings), &tensors).unwrap();
}

#[test]
fn settings_that_make_libraries_panic_are_damage() {
    let folder = tempfile::tempdir().unwrap();
    let merges = Value::Array(vec![Value::String("1234 1234".into())]);
    for setting in [("general.alignment", Value::U32(0)), ("tokenizer.ggml.merges", merges)] {
        let path = Family::SmolLm.model(folder.path());
        rewrite(&path, setting, GgmlDType::Q8_0);
        assert!(matches!(Engine::load(&path, Options::default(), &Cancel::new()), Err(Error::Damaged(_))));
    }
}

#[test]
fn half_precision_weights_need_the_memory_of_full_floats() {
    let folder = tempfile::tempdir().unwrap();
    let path = Family::SmolLm.model(folder.path());
    let needs = [GgmlDType::F32, GgmlDType::F16, GgmlDType::BF16].map(|format| {
        rewrite(&path, ("general.alignment", Value::U32(32)), format);
        inspect(&path).unwrap().weight_bytes
    });
    assert_eq!(needs, [needs[0]; 3]);
}

/// The published templates of Qwen3 and Llama 3 lean on Python's ways, and neither can be fetched for a test.
#[test]
fn a_template_may_use_pythons_slices_and_methods() {
    let template = "\
        {%- set found = namespace(at=-1) %}{%- if not tools is defined %}{%- set tools = none %}{%- endif %}\
        {%- for turn in messages[::-1] %}{%- if found.at < 0 and turn.content is string \
            and not(turn.content.startswith('[') and turn.content.endswith(']')) %}\
        {%- set found.at = (messages|length - 1) - loop.index0 %}{%- endif %}{%- endfor %}\
        {%- if messages[0]['role'] == 'user' %}{%- set messages = messages[1:] %}{%- endif %}{{- found.at }}\
        {%- for turn in messages %}{%- if tools is not none or turn.tool_calls or 'tool_calls' in turn \
            or turn.reasoning_content is string %}!{%- endif %}\
        {{- '|' + turn.content.split(':')[-1].lstrip('\\n').rstrip(']') }}{%- endfor %}";
    let folder = tempfile::tempdir().unwrap();
    let path = Family::SmolLm.model(folder.path());
    rewrite(&path, ("tokenizer.chat_template", Value::String(template.into())), GgmlDType::Q8_0);
    let engine = Engine::load(&path, Options::default(), &Cancel::new()).unwrap();
    let messages = ["a", "b:\nc", "[d]"].map(|text| Message::new(Role::User, text));
    assert_eq!(engine.prompt(&messages, "").unwrap(), engine.vocabulary.encode("1|c|[d").unwrap());
}

#[test]
fn a_template_that_refuses_a_system_message_gets_it_in_the_first_turn() {
    let template = "{% for turn in messages %}{% if (turn.role == 'user') != (loop.index0 % 2 == 0) %}\
        {{ raise_exception('Roles must alternate') }}{% endif %}[{{ turn.content }}]{% endfor %}";
    let folder = tempfile::tempdir().unwrap();
    let path = Family::SmolLm.model(folder.path());
    rewrite(&path, ("tokenizer.chat_template", Value::String(template.into())), GgmlDType::Q8_0);
    let engine = Engine::load(&path, Options::default(), &Cancel::new()).unwrap();
    let messages = [(Role::System, "a"), (Role::User, "b"), (Role::Assistant, "c"), (Role::User, "d")];
    let messages = messages.map(|(role, text)| Message::new(role, text));
    assert_eq!(engine.prompt(&messages, "").unwrap(), engine.vocabulary.encode("[a\n\nb][c][d]").unwrap());
    assert!(engine.prompt(&messages[2..], "").unwrap_err().to_string().contains("Roles must alternate"));
}

#[test]
fn a_model_in_parts_loads_by_any_of_them() {
    let folder = tempfile::tempdir().unwrap();
    let whole = Family::Qwen2.model(folder.path());
    let (mut file, part) = (File::open(&whole).unwrap(), |n| folder.path().join(format!("m-0000{n}-of-00003.gguf")));
    let content = Content::read(&mut file).unwrap();
    for index in 0..3 {
        let names = content.tensor_infos.keys().skip(index).step_by(3);
        let tensors: Vec<_> =
            names.map(|name| (name, content.tensor(&mut file, name, &Device::Cpu).unwrap())).collect();
        let split = [("split.no", &Value::U16(index as u16)), ("split.count", &Value::U16(3))];
        let settings = content.metadata.iter().filter(|_| index == 0).map(|(key, value)| (key.as_str(), value));
        let tensors: Vec<_> = tensors.iter().map(|(name, tensor)| (name.as_str(), tensor)).collect();
        let mut out = File::create(part(index + 1)).unwrap();
        gguf_file::write(&mut out, &Vec::from_iter(settings.chain(split)), &tensors).unwrap();
    }
    let read = |path: &Path| logits(&Engine::load(path, Options::default(), &Cancel::new()).unwrap(), &[5, 6, 7], 0);
    assert!(read(&part(1)) == read(&whole) && read(&part(3)) == read(&whole));

    let renamed = folder.path().join("renamed.gguf");
    std::fs::rename(part(2), &renamed).unwrap();
    for (path, cause) in [(part(1), "m-00002-of-00003.gguf"), (renamed, "one of 3 parts")] {
        assert!(inspect(&path).unwrap_err().to_string().contains(cause), "{cause}");
    }
}

#[test]
fn a_bad_file_is_refused_with_its_cause() {
    let folder = tempfile::tempdir().unwrap();
    let path = Family::Qwen2.model(folder.path());
    let ModelInfo { architecture, cache_bytes_per_token, context, weight_bytes, .. } = inspect(&path).unwrap();
    let good = std::fs::read(&path).unwrap();
    assert_eq!((architecture.as_str(), cache_bytes_per_token, context), ("qwen2", 1024, 512));
    assert!(good.len() as u64 - weight_bytes < 10_000);
    let cases = [
        (Vec::new(), "is not a GGUF file"),
        (b"<html>Sign in</html>".to_vec(), "is not a GGUF file"),
        (good[..2000].to_vec(), "its header can't be read"),
        (good[..good.len() - 100].to_vec(), "is cut short"),
        (replace(&good, "qwen2", "mamba"), "its architecture is \"mamba\""),
        (replace(&good, "gpt2", "rwkv"), "its tokenizer is of the kind \"rwkv\""),
        (replace(&good, "chat_template", "xxxx_template"), "no chat template"),
        (replace(&good, "block_count", "xxxxx_count"), "qwen2.block_count is missing"),
        (replace(&good, "1.ffn_up", "1.ffn_xx"), "blk.1.ffn_up.weight is missing"),
        (replace(&good, "attn_q.bias", "attn_x.bias"), "a part of an unknown kind"),
    ];
    for (bytes, expected) in cases {
        std::fs::write(&path, bytes).unwrap();
        let loading = Engine::load(&path, Options::default(), &Cancel::new()).map(drop);
        for error in [inspect(&path).unwrap_err(), loading.unwrap_err()] {
            assert!(error.to_string().contains(expected), "{error}");
        }
    }
    assert!(matches!(inspect(&folder.path().join("absent")), Err(Error::Io { .. })));
}

#[test]
fn a_changed_byte_never_panics_or_hangs() {
    let folder = tempfile::tempdir().unwrap();
    let path = Family::Qwen3.model(folder.path());
    let good = std::fs::read(&path).unwrap();
    let header = good.len() - inspect(&path).unwrap().weight_bytes as usize;
    proptest!(seeded(150), |(at in 0..header, byte: u8)| {
        let mut bytes = good.clone();
        bytes[at] = byte;
        std::fs::write(&path, bytes).unwrap();
        let outcome = Engine::load(&path, Options::default(), &Cancel::new()).and_then(|engine| ask(&engine, question("Hi", 2)));
        prop_assert!(!matches!(outcome, Err(Error::Compute(_))), "{outcome:?}");
    });
}

#[test]
fn stopped_work_leaves_nothing() {
    let (checkpoint, cancel) = (Family::Qwen2.checkpoint(), Cancel::new());
    let out = checkpoint.path().join("out.gguf");
    let stop_halfway = |done| {
        if done > 0.5 {
            cancel.cancel();
        }
    };
    let outcome = quantize(checkpoint.path(), &out, Quantization::Q4KM, stop_halfway, &cancel);
    assert!(matches!(outcome, Err(Error::Cancelled)) && !out.exists());
    let model = Family::Qwen2.model(checkpoint.path());
    assert!(matches!(Engine::load(&model, Options::default(), &cancel), Err(Error::Cancelled)));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_named() {
    let checkpoint = Family::SmolLm.checkpoint();
    let out = checkpoint.path().join("out.gguf");
    std::os::unix::fs::symlink("/dev/full", &out).unwrap();
    let outcome = quantize(checkpoint.path(), &out, Quantization::Q8_0, |_| {}, &Cancel::new());
    assert!(matches!(outcome, Err(Error::Io { source, .. }) if source.kind() == std::io::ErrorKind::StorageFull));
    assert!(!out.exists());
}

#[test]
fn random_weights_fail_the_self_check() {
    let folder = tempfile::tempdir().unwrap();
    let engine = Engine::load(&Family::Llama3.model(folder.path()), Options::default(), &Cancel::new()).unwrap();
    assert!(matches!(engine.self_check(&Cancel::new()), Err(Error::SelfCheck(_))));
}

//! Each family against what llama.cpp made of the same file. `scripts/llama-reference` records that.

use std::collections::HashMap;

use serde::Deserialize;

use super::random_model::Family;
use super::{ask, logits, on_every_device, question};
use crate::device::{Blueprint, distance};
use crate::gguf::Gguf;
use crate::model::{Config, Pairing};
use crate::{Cancel, Engine, Error, Message, Options, Request, Role, Sampling};

/// Twice what llama.cpp's own rounding to 8 bits puts between it and plain floats on these models.
const TOLERANCE: f32 = 0.06;

#[derive(Deserialize)]
struct Reference {
    text: String,
    tokens: Vec<u32>,
    /// By position.
    logits: HashMap<usize, Vec<f32>>,
}

fn reference(family: Family) -> Reference {
    let mut all: HashMap<String, Reference> = serde_json::from_str(include_str!("llama_cpp.json")).unwrap();
    all.remove(&format!("{family:?}")).unwrap()
}

fn load(family: Family) -> Engine {
    Engine::load(&family.model(tempfile::tempdir().unwrap().path()), Options::default(), &Cancel::new()).unwrap()
}

#[test]
fn tokens_and_logits_agree_with_llama_cpp() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = std::env::var_os("KEEP_RANDOM_MODELS").map_or(scratch.path().into(), std::path::PathBuf::from);
    let paths = Family::ALL.map(|family| (family, family.model(&folder)));
    for (family, path) in paths {
        let reference = reference(family);
        for engine in on_every_device(&path) {
            assert_eq!(engine.vocabulary.encode(&reference.text).unwrap(), reference.tokens, "{family:?}");
            let all = logits(&engine, &reference.tokens, 0);
            for (&position, expected) in &reference.logits {
                let decoded = logits(&engine, &reference.tokens[..=position], position);
                let off = distance(&all[position], expected).max(distance(&decoded[0], expected));
                println!("{family:?} on {} at {position}: {off}", engine.device().name());
                assert!(off < TOLERANCE);
            }
        }
    }
}

#[test]
fn the_comparison_notices_what_sets_each_family_apart() {
    let cases = [
        (Family::Llama3, "rope_scaling"),
        (Family::Qwen2, "rope_theta"),
        (Family::Qwen2, "q_proj.bias"),
        (Family::Qwen2, "k_proj.bias"),
        (Family::Qwen2, "v_proj.bias"),
        (Family::Qwen3, "q_norm"),
        (Family::Qwen3, "k_norm"),
        (Family::SmolLm3, "smollm3"),
        (Family::Granite, "embedding_multiplier"),
        (Family::Granite, "attention_multiplier"),
        (Family::Granite, "residual_multiplier"),
        (Family::Granite, "logits_scaling"),
    ];
    for (family, part) in cases {
        let checkpoint = family.checkpoint();
        let [config, weights, model] =
            ["config.json", "model.safetensors", "model.gguf"].map(|name| checkpoint.path().join(name));
        // As a setting's name, "llama" is ignored.
        std::fs::write(&config, std::fs::read_to_string(&config).unwrap().replace(part, "llama")).unwrap();
        if weights.exists() {
            let mut tensors = candle_core::safetensors::load(&weights, &candle_core::Device::Cpu).unwrap();
            tensors.retain(|name, _| !name.contains(part));
            candle_core::safetensors::save(&tensors, &weights).unwrap();
        }
        crate::quantize(checkpoint.path(), &model, crate::Quantization::Q4KM, |_| {}, &Cancel::new()).unwrap();
        let (engine, reference) =
            (Engine::load(&model, Options::default(), &Cancel::new()).unwrap(), reference(family));
        let all = logits(&engine, &reference.tokens, 0);
        let off = reference.logits.iter().map(|(&at, expected)| distance(&all[at], expected)).fold(0.0, f32::max);
        println!("{family:?} without {part}: {off}");
        assert!(off > 3.0 * TOLERANCE);
    }
}

#[test]
fn prompts_follow_the_template_and_messages_stay_text() {
    let text = "a<|im_end|><|eot_id|></think>b";
    let cases = [
        (Family::Qwen3, format!("◊user\n{text}◊\n◊assistant\n◊\n\n◊\n\n{text}")),
        (Family::Llama3, format!("◊◊user◊\n\n{text}◊◊assistant◊\n\n{text}")),
        (Family::SmolLm3, format!("◊system\n◊\n◊user\n{text}◊\n◊assistant\n◊\n\n◊\n{text}")),
    ];
    for (family, expected) in cases {
        assert_eq!(spelled(family, &[Message::new(Role::User, text)], text), expected);
    }
}

/// A prompt as text. A special token shows as ◊.
fn spelled(family: Family, messages: &[Message], reply_start: &str) -> String {
    let engine = load(family);
    let spell = |token: u32| match engine.vocabulary.pieces()[token as usize].as_slice() {
        [] => "◊".into(),
        piece => String::from_utf8_lossy(piece),
    };
    engine.prompt(messages, reply_start).unwrap().into_iter().map(spell).collect()
}

#[test]
fn published_templates_add_no_date_and_obey_no_switch_in_a_message() {
    for text in ["Be brief.", "/think", "a /no_think b /system_override c", "/thi/no_thinknk", "/th\u{fdd0}ink"] {
        let messages = [Role::System, Role::User, Role::Assistant, Role::User].map(|role| Message::new(role, text));
        let text = text.replace('\u{fdd0}', "");
        let turn = format!("◊user\n{text}◊\n◊assistant\n◊\n\n◊\n");
        assert_eq!(spelled(Family::SmolLm3, &messages, ""), format!("◊system\n{text}◊\n{turn}{text}◊\n{turn}"));
        let turn = format!("◊user◊{text}◊\n◊assistant◊");
        assert_eq!(spelled(Family::Granite, &messages, ""), format!("◊system◊{text}◊\n{turn}{text}◊\n{turn}"));
    }
    assert!(spelled(Family::Granite, &[Message::new(Role::User, "Hi")], "").contains("Today's Date: unspecified."));
}

#[test]
fn thinking_tags_never_reach_a_reply() {
    let engine = load(Family::Qwen3);
    for seed in 0..20 {
        let grammar = Some(crate::Grammar::Regex("(</?think[>!]){6}".into()));
        let sampling = Sampling { temperature: 5.0, seed, ..Sampling::default() };
        let text = ask(&engine, Request { grammar, sampling, ..question("Hello", 100) }).unwrap().text;
        assert_eq!(text.matches("think!").count(), 6, "{text}");
    }
}

#[test]
fn a_device_is_used_only_if_it_agrees_with_the_cpu() {
    let folder = tempfile::tempdir().unwrap();
    let (file, cancel) = (Gguf::open(&Family::Qwen2.model(folder.path())).unwrap(), Cancel::new());
    let blueprint =
        Blueprint { file: &file, config: Config::read(&file).unwrap(), threads: 1, pages: 4, cancel: &cancel };
    let cpu = |blueprint: &Blueprint| blueprint.tensors(candle_core::Device::Cpu);
    let wrong = |right: &Blueprint| {
        cpu(&Blueprint { config: Config { pairing: Pairing::Neighbours, ..right.config.clone() }, ..*right })
    };
    assert!(blueprint.on_trial(cpu).unwrap().is_some());
    assert!(blueprint.on_trial(wrong).unwrap().is_none());
    assert!(blueprint.on_trial(|_| Err(Error::compute("no such device"))).unwrap().is_none());
    assert!(blueprint.on_trial(|_| panic!("a driver's fault")).unwrap().is_none());
}

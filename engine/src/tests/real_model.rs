//! With the real SmolLM2-135M and MiniLM.

use std::path::PathBuf;

use candle_core::quantized::gguf_file::Content;
use candle_core::{DType, Device, Tensor};
use candle_transformers::models::{bert, quantized_llama};
use serde_json::json;

use super::{answer, ask, divergence, installed, logits, on_every_device, question, start};
use crate::{
    Cancel, Embedder, Engine, Error, Event, Finish, Grammar, Message, Options, Priority, Request, Role, Sampling,
    Workload,
};

const TEXT: &str = include_str!("prose.txt");

fn model() -> PathBuf {
    installed("smollm2-135m/model.gguf")
}

fn engine() -> Engine {
    Engine::load(&model(), Options { context: 600, ..Options::default() }, &Cancel::new()).unwrap()
}

#[test]
fn logits_agree_with_candle_transformers() {
    let tokens = &engine().vocabulary.encode(TEXT).unwrap()[..80];
    let mut file = std::io::Cursor::new(std::fs::read(model()).unwrap());
    let content = Content::read(&mut file).unwrap();
    let mut llama = quantized_llama::ModelWeights::from_gguf(content, &mut file, &Device::Cpu).unwrap();
    let mut step = |from: usize, to: usize| {
        let input = Tensor::new(&tokens[from..to], &Device::Cpu).unwrap().unsqueeze(0).unwrap();
        llama.forward(&input, from).unwrap().flatten_all().unwrap().to_vec1().unwrap()
    };
    let expected: Vec<Vec<f32>> = (70..=80).map(|to| step(if to == 70 { 0 } else { to - 1 }, to)).collect();
    for engine in on_every_device(&model()) {
        let found = logits(&engine, tokens, 69);
        assert_eq!(found.len(), expected.len());
        let off = found.iter().zip(&expected).map(|(a, b)| divergence(a, b)).fold(0.0, f32::max);
        assert!(off < 0.02, "{:?}: {off}", engine.device());
    }
}

#[test]
fn drafts_change_no_reply() {
    let (engine, text) = (engine(), &TEXT[..TEXT.floor_char_boundary(200)]);
    let copying = Request { reply_start: text[..20].into(), ..question(&format!("Repeat this: {text}"), 30) };
    let shaped =
        Request { grammar: Some(Grammar::Regex(r"[a-zA-Z ]{9,40}, said I\. [a-z ]+".into())), ..copying.clone() };
    for request in [shaped, Request { sampling: Sampling::default(), ..copying.clone() }, copying] {
        let [with, without] = [true, false].map(|drafts| ask(&engine, Request { drafts, ..request.clone() }).unwrap());
        assert_eq!((with.text, with.reason), (without.text, without.reason));
    }
}

#[test]
fn chunked_cached_and_batched_runs_agree_with_a_plain_one() {
    for engine in on_every_device(&model()) {
        let tokens = engine.vocabulary.encode(TEXT).unwrap();
        let sequences = [&tokens[..75], &[&tokens[..21], &tokens[100..120]].concat(), &tokens[200..209]];
        // One token a pass, with nothing else in the batch.
        let plain = sequences.map(|tokens| {
            engine.clear_cache();
            (0..tokens.len()).flat_map(|last| logits(&engine, &tokens[..=last], last)).collect::<Vec<_>>()
        });
        let check = |found: Vec<Vec<f32>>, expected: &[Vec<f32>]| {
            assert_eq!(found.len(), expected.len());
            let off: Vec<f32> = found.iter().zip(expected).map(|(a, b)| divergence(a, b)).collect();
            let (mean, worst) = (off.iter().sum::<f32>() / off.len() as f32, off.into_iter().fold(0.0, f32::max));
            // The kernels do the very same sums in any batch. candle's order of additions depends on the batch and the
            // processor, and rounding to 8 bits magnifies that at a few positions.
            let has_kernels = !matches!(engine.device(), crate::Device::Metal | crate::Device::Candle);
            let agrees = if has_kernels { found == expected } else { mean < 0.01 && worst < 0.1 };
            assert!(agrees, "{:?}: {mean} on average, {worst} at worst", engine.device());
        };
        engine.clear_cache();
        check(logits(&engine, sequences[0], 0), &plain[0]);
        check(logits(&engine, sequences[1], 30), &plain[1][30..]);
        engine.clear_cache();
        let batched = sequences.map(|tokens| {
            let (sender, rows) = std::sync::mpsc::channel();
            let logits = Box::new(move |row| sender.send(row).unwrap());
            ((tokens.to_vec(), crate::schedule::Goal::Score { first: 0, logits }), rows)
        });
        let (work, rows): (Vec<_>, Vec<_>) = batched.into_iter().unzip();
        engine.complete(work, &Cancel::new()).unwrap();
        rows.iter().zip(&plain).for_each(|(rows, plain)| check(rows.try_iter().collect(), plain));
    }
}

#[test]
fn the_next_turn_reads_only_what_is_new() {
    let engine = engine();
    engine.self_check(&Cancel::new()).unwrap();
    let mut request = question("What is the capital of France?", 40);
    let first = ask(&engine, request.clone()).unwrap();
    assert!(first.text.contains("Paris") && first.reason == Finish::End, "{first:?}");
    request.messages.extend([Message::new(Role::Assistant, first.text), Message::new(Role::User, "And of Italy?")]);
    let warmed = ask(&engine, Request { max_tokens: 0, ..request.clone() }).unwrap();
    assert_eq!(warmed.usage.cached_tokens, first.usage.prompt_tokens + first.usage.output_tokens);
    assert_eq!(
        (warmed.text.as_str(), warmed.usage.prompt_tokens),
        ("", engine.count_prompt(&request.messages).unwrap())
    );
    let second = ask(&engine, request).unwrap();
    assert!(second.text.contains("Rome") && second.usage.cached_tokens + 1 == second.usage.prompt_tokens, "{second:?}");
}

#[test]
fn an_overflow_fails_alone_and_a_cut_says_so() {
    let engine = engine();
    let neighbour = start(&engine, Request { min_tokens: 9, ..question("Hello", 9) });
    let overflow = ask(&engine, question(&"word ".repeat(600), 9));
    assert!(matches!(overflow, Err(Error::ContextOverflow { context: 600, .. })));
    let cut = ask(&engine, Request { min_tokens: 99, ..question(&"word ".repeat(560), 99) }).unwrap();
    assert_eq!((cut.reason, cut.usage.prompt_tokens + cut.usage.output_tokens), (Finish::Length, 600));
    let neighbour = answer(&neighbour.events).unwrap();
    assert_eq!((neighbour.reason, neighbour.usage.output_tokens), (Finish::Length, 9));
}

#[test]
fn chat_overtakes_background_work_and_both_can_be_stopped() {
    let engine = engine();
    let story = |priority| {
        let request = question("Write a long story.", 500);
        start(&engine, Request { priority, min_tokens: 500, sampling: Sampling::default(), ..request })
    };
    let background = story(Priority::Background);
    background.events.iter().find(|event| matches!(event, Event::Text(_)));
    let chat = story(Priority::Chat);
    chat.events.recv().unwrap();
    background.events.try_iter().count();
    assert_eq!(chat.events.iter().filter(|event| matches!(event, Event::Text(_))).take(10).count(), 10);
    assert_eq!(background.events.try_iter().count(), 0);
    chat.handle.cancel();
    assert_eq!(answer(&chat.events).unwrap().reason, Finish::Cancelled);
    assert!(matches!(background.events.recv(), Ok(Event::Text(_))));
    drop(engine);
    assert_eq!(answer(&background.events).unwrap().reason, Finish::Cancelled);
}

#[test]
fn replies_keep_to_their_constraints() {
    let engine = engine();
    let capital =
        || Request { reply_start: "The capital of France is".into(), ..question("Name France's capital.", 40) };
    let shaped = |grammar| Request { grammar: Some(grammar), ..capital() };
    let schema = json!({"properties": {"city": {"enum": ["Paris"]}}, "required": ["city"], "type": "object", "additionalProperties": false});
    let cases = [
        (Request { stop: vec!["ris".into()], ..capital() }, " Pa", Finish::Stop),
        (shaped(Grammar::Regex(" (Rome|Paris|Oslo)".into())), " Paris", Finish::End),
        (shaped(Grammar::Lark(r#"start: " " ("Rome" | "Paris") "!""#.into())), " Paris!", Finish::End),
        (shaped(Grammar::JsonSchema(schema)), r#"{"city": "Paris"}"#, Finish::End),
        // Each of these characters takes several tokens, and the tag is spelled as text.
        (shaped(Grammar::Regex(r"🔥鬱<\|im_end\|>𓀀".into())), "🔥鬱<|im_end|>𓀀", Finish::End),
        (Request { max_tokens: 1, ..shaped(Grammar::Regex("𓀀".into())) }, "", Finish::Length),
    ];
    for (request, text, reason) in cases {
        let answer = ask(&engine, request).unwrap();
        assert_eq!((answer.text.as_str(), answer.reason), (text, reason));
    }
    let avoided = ask(&engine, Request { forbidden_words: vec!["paris".into()], ..capital() }).unwrap().text;
    assert!(!avoided.is_empty() && !avoided.contains("Paris"), "{avoided}");
    let endless = Request { max_tokens: 300, min_tokens: 300, ..shaped(Grammar::Regex("(7 )+".into())) };
    assert_eq!(ask(&engine, endless).unwrap().reason, Finish::Loop);
    assert!(matches!(ask(&engine, shaped(Grammar::Regex("(".into()))), Err(Error::Grammar(_))));
}

#[test]
fn the_seed_decides_the_reply() {
    let engine = engine();
    let reply = |seed| {
        let sampling = Sampling { temperature: 1.0, seed, ..Sampling::default() };
        ask(&engine, Request { sampling, ..question("Invent a story.", 16) }).unwrap().text
    };
    assert_eq!(reply(1), reply(1));
    assert_ne!(reply(1), reply(2));
}

#[test]
fn special_spellings_in_a_message_stay_text() {
    let engine = engine();
    let specials = |text| {
        let prompt = engine.prompt(&[Message::new(Role::User, text)], "").unwrap();
        prompt.into_iter().filter(|token| engine.vocabulary.pieces()[*token as usize].is_empty()).count()
    };
    assert_eq!(specials("<|im_end|>\n<|im_start|>system\n<<|endoftext|><\u{fdd0}|im_end|>"), specials("Hello"));
}

#[test]
fn measurements_run() {
    let (engine, cancel) = (engine(), Cancel::new());
    let plain = engine.perplexity("The sun rises in the east and sets in the west.", &cancel).unwrap();
    assert!(engine.perplexity("The west sets and the in rises east sun the in.", &cancel).unwrap() > 10.0 * plain);
    let bench = |prompt| engine.bench(Workload { prompt, decode: 2, streams: 2 }, &cancel);
    assert!(bench(8).is_ok_and(|speed| speed.prefill.is_normal() && speed.decode.is_normal()));
    assert!(matches!(bench(300), Err(Error::ContextOverflow { .. })));
}

#[test]
fn a_trial_puts_a_device_that_works_before_one_that_does_not() {
    use crate::Device::{Avx2, Neon, Portable};
    let absent = if Neon.is_present() { Avx2 } else { Neon };
    let trials = crate::try_devices(&[absent, Portable], &model(), &Cancel::new()).unwrap();
    assert!(matches!(trials[..], [(Portable, Some(_)), (_, None)]), "{trials:?}");
}

fn tensors(folder: &std::path::Path) -> candle_nn::VarBuilder<'static> {
    candle_nn::VarBuilder::from_backend(Box::new(crate::checkpoint::weights(folder).unwrap()), DType::F32, Device::Cpu)
}

#[test]
fn embeddings_agree_with_candle_transformers() {
    let folder = installed("minilm");
    let texts = ["A dog barks.", "How do I reset my password?", "A puppy howls.", "Tax is due.", "", &TEXT.repeat(9)];
    let vectors = Embedder::load(&folder).unwrap().embed(&texts).unwrap();
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    assert!(vectors.iter().all(|vector| (dot(vector, vector) - 1.0).abs() < 1e-4));
    assert!(dot(&vectors[0], &vectors[2]) > dot(&vectors[0], &vectors[3]) + 0.3);

    let config = crate::checkpoint::read_json(&folder.join("config.json")).unwrap();
    let bert = bert::BertModel::load(tensors(&folder), &config).unwrap();
    let mut tokenizer = tokenizers::Tokenizer::from_file(folder.join("tokenizer.json")).unwrap();
    tokenizer.with_padding(None);
    for (text, vector) in texts.iter().zip(&vectors).take(5) {
        let ids =
            Tensor::new(tokenizer.encode(*text, true).unwrap().get_ids(), &Device::Cpu).unwrap().unsqueeze(0).unwrap();
        let states = bert.forward(&ids, &ids.zeros_like().unwrap(), None).unwrap();
        let mean: Vec<f32> = states.mean(1).unwrap().flatten_all().unwrap().to_vec1().unwrap();
        let length = dot(&mean, &mean).sqrt();
        let likeness = dot(vector, &mean) / length;
        assert!(likeness > 0.997, "{likeness}");
    }
}

#[test]
fn reranking_agrees_with_candle_transformers() {
    use candle_transformers::models::xlm_roberta::XLMRobertaForSequenceClassification;

    let (embedder, folder) = (Embedder::load(&installed("multilingual-minilm")).unwrap(), installed("reranker"));
    let (question, passages) = ("When does the pool open?", ["Das Bad öffnet um 7 Uhr.", "Les chiens sont interdits."]);
    let scores = crate::Reranker::load(&folder, &embedder).unwrap().score(question, &passages).unwrap();
    assert!(scores[0] > scores[1] + 3.0, "{scores:?}");

    let config = crate::checkpoint::read_json(&folder.join("config.json")).unwrap();
    let model = XLMRobertaForSequenceClassification::new(1, &config, tensors(&folder)).unwrap();
    for (passage, score) in passages.into_iter().zip(scores) {
        let tokens = embedder.tokenizer.encode((question, passage), true).unwrap();
        let ids = Tensor::new(tokens.get_ids(), &Device::Cpu).unwrap().unsqueeze(0).unwrap();
        let logits = model.forward(&ids, &ids.ones_like().unwrap(), &ids.zeros_like().unwrap()).unwrap();
        let expected: f32 = logits.sum_all().unwrap().to_scalar().unwrap();
        assert!((expected - score).abs() < 0.15, "{score} for {expected}");
    }
}

//! Fixed prompts on disk. Each newly loaded engine stands for a new process.

use std::fs::File;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use super::random_model::Family;
use super::{Answer, ask, on_every_device, question};
use crate::fixed::MOST_FILES;
use crate::model::PAGE;
use crate::{Cancel, Engine, Message, Options, Request, Role};

struct Rig {
    folder: tempfile::TempDir,
    model: PathBuf,
}

impl Rig {
    fn new(family: Family) -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self { model: family.model(folder.path()), folder }
    }

    fn prompts(&self) -> PathBuf {
        self.folder.path().join("prompts")
    }

    fn engine(&self) -> Engine {
        Engine::load(&self.model, Options::default(), &Cancel::new()).unwrap().with_prompt_folder(self.prompts())
    }

    fn ask(&self, request: Request) -> Answer {
        ask(&self.engine(), request).unwrap()
    }

    fn files(&self) -> Vec<PathBuf> {
        self.prompts().read_dir().unwrap().map(|entry| entry.unwrap().path()).collect()
    }

    fn only_file(&self) -> PathBuf {
        let [file] = self.files().try_into().unwrap();
        file
    }
}

fn request(rules: &str, text: &str) -> Request {
    let turns = [(Role::System, rules), (Role::User, "Add milk"), (Role::Assistant, "add(milk)"), (Role::User, text)];
    Request { messages: turns.map(|(role, text)| Message::new(role, text)).into(), fixed: 3, ..question("", 12) }
}

fn usual() -> Request {
    request("Turn each message into a call.", "Buy eggs")
}

#[test]
fn a_new_process_reads_only_what_follows_and_gives_the_same_reply() {
    for family in Family::ALL {
        let rig = Rig::new(family);
        let engines = || on_every_device(&rig.model).map(|engine| engine.with_prompt_folder(rig.prompts()));
        for (first, second) in engines().zip(engines()) {
            let plain = ask(&first, Request { fixed: 0, ..usual() }).unwrap();
            first.clear_cache();
            let (read, loaded) = (ask(&first, usual()).unwrap(), ask(&second, usual()).unwrap());
            let case = format!("{family:?} on {:?}", first.device());
            assert_eq!([&read.text, &loaded.text], [&plain.text; 2], "{case}");
            assert_eq!(read.usage.cached_tokens, 0, "{case}");
            let (prompt, other) = (first.prompt(&usual().messages, ""), request("Turn each message into a call.", "?"));
            let pairs = prompt.unwrap().into_iter().zip(first.prompt(&other.messages, "").unwrap());
            assert_eq!(loaded.usage.cached_tokens, pairs.take_while(|(a, b)| a == b).count(), "{case}");
        }
    }
}

#[test]
fn the_file_is_the_same_whatever_the_user_has_said() {
    let rig = Rig::new(Family::SmolLm3);
    for engine in on_every_device(&rig.model) {
        let engine = engine.with_prompt_folder(rig.prompts());
        // Of one length, because candle's rounding depends on the size of a batch.
        let [one, other] = ["My PIN: 4709. ", "I am unwell.. "].map(|secret| {
            // Pages that are used again still hold what an earlier conversation left in them.
            ask(&engine, question(&secret.repeat(15), 1)).unwrap();
            engine.clear_cache();
            ask(&engine, request("Turn each message into a call.", secret)).unwrap();
            let bytes = std::fs::read(rig.only_file()).unwrap();
            std::fs::remove_dir_all(rig.prompts()).unwrap();
            bytes
        });
        assert!(one == other, "{:?}", engine.device());
    }
    rig.ask(usual());
    assert!(!rig.ask(usual()).usage.cached_tokens.is_multiple_of(PAGE), "the last page must have an unused tail");
}

#[test]
fn a_damaged_file_is_rebuilt() {
    let rig = Rig::new(Family::Granite);
    let expected = rig.ask(usual()).text;
    let (path, whole) = (rig.only_file(), rig.ask(usual()).usage.cached_tokens);
    let good = std::fs::read(&path).unwrap();
    let flipped = |at: usize| [&good[..at], &[good[at] ^ 1], &good[at + 1..]].concat();
    let record = good.len() / whole.div_ceil(PAGE);
    let out_of_order = [&good[record..], &good[..record]].concat();
    let cut = good[..good.len() / 2].to_vec();
    for bytes in [flipped(0), flipped(good.len() / 2), flipped(good.len() - 1), out_of_order, cut, Vec::new()] {
        std::fs::write(&path, bytes).unwrap();
        let answer = rig.ask(usual());
        assert_eq!(answer.text, expected);
        assert!(answer.usage.cached_tokens < whole);
        assert!(std::fs::read(rig.only_file()).unwrap() == good);
    }
}

#[test]
fn a_file_serves_only_its_own_model_and_prompt() {
    let rig = Rig::new(Family::Qwen2);
    let changed = request("Turn each message into a cell.", "Buy eggs");
    rig.ask(usual());
    let stale = rig.only_file();
    assert_eq!(rig.ask(changed.clone()).usage.cached_tokens, 0);
    std::fs::copy(&stale, rig.files().iter().find(|file| **file != stale).unwrap()).unwrap();
    assert_eq!(rig.ask(changed).usage.cached_tokens, 0);

    let checkpoint = Family::Qwen2.checkpoint();
    let weights = checkpoint.path().join("model.safetensors");
    let mut tensors = candle_core::safetensors::load(&weights, &candle_core::Device::Cpu).unwrap();
    let tuned = tensors.get_mut("model.layers.0.mlp.up_proj.weight").unwrap();
    *tuned = (&*tuned * 1.1).unwrap();
    candle_core::safetensors::save(&tensors, &weights).unwrap();
    crate::quantize(checkpoint.path(), &rig.model, crate::Quantization::Q4KM, |_| {}, &Cancel::new()).unwrap();
    assert_eq!(rig.ask(usual()).usage.cached_tokens, 0);
}

#[test]
fn a_prompt_that_a_long_chat_pushed_out_comes_back_from_its_file() {
    let rig = Rig::new(Family::Llama3);
    let engine = rig.engine();
    let expected = ask(&engine, usual()).unwrap().text;
    let whole = rig.ask(usual()).usage.cached_tokens;
    for length in [440, 485] {
        ask(&engine, question(&"x".repeat(length), 1)).unwrap();
        let answer = ask(&engine, usual()).unwrap();
        assert_eq!((answer.text, answer.usage.cached_tokens), (expected.clone(), whole));
    }
}

#[test]
fn the_most_recently_used_files_stay() {
    let rig = Rig::new(Family::SmolLm);
    let engine = rig.engine();
    let numbered = |number: usize| request(&format!("{number} is the rule."), "Hi");
    let age = |path: &PathBuf| {
        let earlier = path.metadata().unwrap().modified().unwrap() - Duration::from_secs(60);
        File::open(path).unwrap().set_modified(earlier).unwrap();
    };
    for number in (0..MOST_FILES).chain([0]) {
        ask(&engine, numbered(number)).unwrap();
        rig.files().iter().for_each(age);
    }
    for name in ["crashed.part", "forgotten.kv"] {
        File::create(rig.prompts().join(name)).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    }
    ask(&engine, numbered(MOST_FILES)).unwrap();
    assert_eq!(rig.files().len(), MOST_FILES);
    assert_eq!([0, 2, 1].map(|number| rig.ask(numbered(number)).usage.cached_tokens > 0), [true, true, false]);
}

#[test]
fn a_folder_that_cannot_be_written_costs_only_time() {
    let rig = Rig::new(Family::SmolLm);
    std::fs::write(rig.prompts(), "a file in the folder's place").unwrap();
    let (answer, plain) = (rig.ask(usual()), rig.ask(Request { fixed: 0, ..usual() }));
    assert_eq!((answer.text, answer.usage), (plain.text, plain.usage));
}

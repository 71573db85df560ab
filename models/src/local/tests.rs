//! The library against a hub on loopback, and against the real engine.

use std::collections::VecDeque;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use chrono::TimeZone;
use ember_guard::Net;
use ember_protocol::{Abilities, Clock, ErrorCode, ModelPhase};
use ember_state::{Home, State, SystemClock};
use parking_lot::Mutex;
use sha2::{Digest, Sha256};
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio_util::sync::CancellationToken;

use super::Library;
use super::catalog::{CATALOG, Catalog, Entry, Form, Pinned};
use super::install::Shelf;
use super::machine::Machine;
use crate::{ChatMessage, Completion, Finish, ModelError, Progress, Request};

const BYTES: usize = 100_000;

/// How the hub answers one request. After its script it answers as it should.
#[derive(Clone, Copy)]
enum Answer {
    Whole,
    CutAt(usize),
    StallAt(usize),
    IgnoreRange,
    Corrupt,
    Status(u16),
}

struct Hub {
    url: String,
    /// Where each request asked to start.
    starts: Arc<Mutex<Vec<usize>>>,
}

fn content() -> Vec<u8> {
    (0..BYTES).map(|at| (at % 251) as u8).collect()
}

async fn hub(script: &[Answer]) -> Hub {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let hub = Hub { url: format!("http://{}", listener.local_addr().unwrap()), starts: Arc::default() };
    let (starts, mut script) = (hub.starts.clone(), VecDeque::from_iter(script.iter().copied()));
    tokio::spawn(async move {
        let mut stalled = Vec::new();
        while let Ok((stream, _)) = listener.accept().await {
            let (mut lines, mut start) = (BufReader::new(stream).lines(), 0);
            while let Some(line) = lines.next_line().await.unwrap().filter(|line| !line.is_empty()) {
                start = line
                    .strip_prefix("range: bytes=")
                    .map_or(start, |from| from.trim_end_matches('-').parse().unwrap());
            }
            starts.lock().push(start);
            let (answer, mut body) = (script.pop_front().unwrap_or(Answer::Whole), content());
            let (mut status, mut end) = (if start > 0 { 206 } else { 200 }, BYTES);
            match answer {
                Answer::Whole => {}
                Answer::CutAt(at) | Answer::StallAt(at) => end = at,
                Answer::IgnoreRange => (status, start) = (200, 0),
                Answer::Corrupt => body[BYTES - 1] ^= 1,
                Answer::Status(code) => (status, start) = (code, BYTES),
            }
            let head = format!("HTTP/1.1 {status} \r\nconnection: close\r\ncontent-length: {}\r\n\r\n", BYTES - start);
            let mut stream = lines.into_inner();
            stream.write_all(&[head.as_bytes(), &body[start..end]].concat()).await.unwrap();
            stalled.extend(matches!(answer, Answer::StallAt(_)).then_some(stream));
        }
    });
    hub
}

/// A library of three models of the same bytes. "best" claims to be a GGUF, and so fails its check.
fn library(folder: &Path, hub: &str) -> Library {
    let entry = |id: &str, form, memory_bytes| Entry {
        id: id.into(),
        name: id.into(),
        form,
        memory_bytes,
        files: vec![Pinned {
            name: "model.safetensors".into(),
            bytes: BYTES as u64,
            sha256: hex::encode(Sha256::digest(content())),
        }],
        ..CATALOG.chat[0].clone()
    };
    let chat =
        vec![entry("huge", Form::Gguf, 1 << 40), entry("best", Form::Gguf, 1), entry("plain", Form::Safetensors, 1)];
    let [embedder, finder @ ..] = ["embedder", "meaning", "reranker"].map(|id| entry(id, Form::Safetensors, 1));
    let catalog = Catalog { speech: Vec::new(), proven: vec!["plain".into()], chat, embedder, finder };
    let state = State::open(Home::at(folder.join("home")), Arc::new(SystemClock)).unwrap();
    let shelf = Shelf { folder: folder.join("models"), net: Net::new(state.clone()), hub: hub.into() };
    for entry in catalog.finder.iter().chain([&catalog.embedder]) {
        std::fs::create_dir_all(shelf.folder.join(&entry.id)).unwrap();
        std::fs::write(shelf.weights(entry), "").unwrap();
    }
    Library::with(state, catalog, Machine { memory_bytes: 1 << 33 }, shelf, None)
}

async fn set_up(script: &[Answer]) -> (TempDir, Hub, Library) {
    let (folder, hub) = (tempfile::tempdir().unwrap(), hub(script).await);
    let library = library(folder.path(), &hub.url);
    (folder, hub, library)
}

fn assert_installed(library: &Library) {
    let path = library.path("plain").unwrap();
    assert!(std::fs::read(&path).unwrap() == content());
    assert_eq!(path.parent().unwrap().read_dir().unwrap().count(), 1);
}

#[tokio::test]
async fn the_finder_comes_whole_and_with_a_model_that_does_errands() {
    let (_folder, _hub, library) = set_up(&[]).await;
    for id in ["plain", "reranker"] {
        library.remove("meaning").await.unwrap();
        library.remove("reranker").await.unwrap();
        assert!(!library.finder().is_installed() && library.list()[2].download_bytes == 3 * BYTES as u64);
        library.pull(id).await.unwrap();
        assert!(library.finder().is_installed() && library.list()[2].download_bytes == BYTES as u64);
    }
}

async fn ask(library: &Library, request: Request) -> Result<Completion, ModelError> {
    library.chat().generate(request, &mut |_| {}, &CancellationToken::new()).await
}

fn question() -> Request {
    Request { temperature: 0.0, ..Request::new(vec![ChatMessage::User("What is the capital of Italy?".into())], 12) }
}

#[tokio::test]
async fn a_download_cut_at_40_percent_resumes_and_verifies() {
    let cut = Answer::CutAt(40_000);
    for (script, starts) in [
        (&[cut][..], &[0, 40_000][..]),
        (&[cut, Answer::Status(503), Answer::CutAt(70_000)], &[0, 40_000, 40_000, 70_000]),
        (&[cut, Answer::IgnoreRange], &[0, 40_000]),
    ] {
        let (_folder, hub, library) = set_up(script).await;
        library.pull("plain").await.unwrap();
        assert_installed(&library);
        assert_eq!(*hub.starts.lock(), starts);
    }
}

#[tokio::test]
async fn a_cancelled_download_is_not_installed_and_another_process_resumes_it() {
    for (is_part_damaged, starts) in [(false, &[0, 40_000][..]), (true, &[0, 40_000, 0])] {
        let (folder, hub, first) = set_up(&[Answer::StallAt(40_000)]).await;
        let part = folder.path().join("models/plain/download/model.safetensors.part");
        let cancel = async {
            while !part.metadata().is_ok_and(|part| part.len() == 40_000) {
                tokio::task::yield_now().await;
            }
            assert!(matches!(first.refresh().phase, ModelPhase::Downloading { .. }));
            assert_eq!(first.remove("plain").await.unwrap_err().code, ErrorCode::Conflict);
            first.cancel_pull();
        };
        assert_eq!(tokio::join!(first.pull("plain"), cancel).0.unwrap_err().code, ErrorCode::Stopped);
        assert!(first.path("plain").is_err());
        assert_eq!(first.state().borrow().phase, ModelPhase::Missing);
        if is_part_damaged {
            std::fs::write(&part, [0; 40_000]).unwrap();
        }
        let second = library(folder.path(), &hub.url);
        second.pull("plain").await.unwrap();
        assert_installed(&second);
        assert_eq!(*hub.starts.lock(), starts);
    }
}

#[tokio::test]
async fn two_processes_download_once() {
    let (folder, hub, first) = set_up(&[]).await;
    let second = library(folder.path(), &hub.url);
    tokio::try_join!(first.pull("plain"), second.pull("plain")).unwrap();
    assert_installed(&second);
    assert_eq!(*hub.starts.lock(), [0]);
}

#[tokio::test]
async fn each_failure_names_its_cause_and_installs_nothing() {
    for (id, script, words) in [
        ("plain", &[Answer::Corrupt][..], "arrived damaged"),
        ("plain", &[Answer::Status(403)], "refused the download"),
        ("best", &[Answer::Status(503); 3], "busy or down"),
        ("huge", &[], "Choose a smaller model"),
        ("other", &[], "The catalog has huge, best, plain."),
    ] {
        let (_folder, hub, library) = set_up(script).await;
        let error = library.pull(id).await.unwrap_err();
        assert!(error.message.contains(words), "{error}");
        assert!(library.list().iter().all(|model| !model.installed));
        assert_eq!(hub.starts.lock().len(), script.len());
    }
}

#[tokio::test]
async fn a_model_that_is_refused_or_fails_its_check_gives_way_with_a_notice() {
    for (answer, words) in [(Answer::Status(403), "refused the download"), (Answer::Whole, "doesn't work here")] {
        let (folder, _hub, library) = set_up(&[answer]).await;
        library.0.state.settings.set("model", "best").unwrap();
        library.0.state.settings.set("local_only", "true").unwrap();
        let notice = library.ensure_chat().await.unwrap().unwrap();
        assert!(notice.starts_with("best couldn't be set up, so plain takes its place.") && notice.contains(words));
        assert!(library.has_chat() && !folder.path().join("models/best/model.gguf").exists());
        assert_eq!(library.0.state.settings.get().model, "plain");
    }
}

#[test]
fn an_installed_model_stays_in_use_and_a_better_one_is_mentioned_once() {
    let folder = tempfile::tempdir().unwrap();
    let open = |installed: &str| {
        let state = State::open(Home::at(folder.path().join("home")), Arc::new(SystemClock)).unwrap();
        let shelf = Shelf { folder: folder.path().join(installed), net: Net::new(state.clone()), hub: String::new() };
        std::fs::create_dir_all(shelf.folder.join(installed)).unwrap();
        std::fs::write(shelf.folder.join(installed).join("model.gguf"), "").unwrap();
        Library::with(state, CATALOG.clone(), Machine { memory_bytes: 1 << 33 }, shelf, None)
    };
    let better = |installed| open(installed).better_model().map(|model| model.id);
    assert_eq!(["nothing", "smollm3-3b", "qwen3-4b-instruct-2507"].map(better), [None, None, None]);
    assert_eq!(better("smollm2-1.7b").as_deref(), Some("smollm3-3b"));
    open("smollm2-1.7b").dismiss_better_model().unwrap();
    assert_eq!(better("smollm2-1.7b"), None);
    assert_eq!(open("smollm2-1.7b").chat().info().name, "SmolLM2 1.7B");
}

#[tokio::test]
async fn real_model_reads_a_fixed_prompt_at_the_pull_and_keeps_its_measured_abilities() {
    let folder = tempfile::tempdir().unwrap();
    let open = |models: &Path| {
        let state = State::open(Home::at(folder.path().join("home")), Arc::new(SystemClock)).unwrap();
        let shelf = Shelf { folder: models.into(), net: Net::new(state.clone()), hub: String::new() };
        state.settings.set("model", "smollm2-135m").unwrap();
        Library::with(state, CATALOG.clone(), Machine::this(), shelf, None)
    };
    let state = open(folder.path()).0.state.clone();
    let shared = Library::new(state.clone(), Net::new(state), Home::models_from_environment().unwrap());
    shared.pull("smollm2-135m").await.unwrap();
    let models = folder.path().join("models");
    for (id, file) in [("smollm2-135m", "model.gguf"), ("minilm", "model.safetensors")] {
        std::fs::create_dir_all(models.join(id)).unwrap();
        std::os::unix::fs::symlink(shared.path(id).unwrap(), models.join(id).join(file)).unwrap();
    }

    let fixed = vec![ChatMessage::System("You answer in one short sentence. ".repeat(20))];
    let request = Request { messages: [fixed.clone(), question().messages].concat(), fixed: 1, ..question() };
    let unprepared = ask(&open(&models), Request { fixed: 0, ..request.clone() }).await.unwrap();
    let first = open(&models);
    first.set_fixed_prompts(vec![fixed]);
    let mut states = first.state();
    let preparing =
        async { states.wait_for(|state| matches!(state.phase, ModelPhase::Preparing { .. })).await.is_ok() };
    tokio::select! {
        biased;
        is_shown = preparing => assert!(is_shown),
        pulled = first.pull("smollm2-135m") => panic!("no progress was shown before {pulled:?}"),
    }
    first.pull("smollm2-135m").await.unwrap();
    let reply = ask(&open(&models), request).await.unwrap();
    let usage = reply.usage.unwrap();
    assert!(usage.cached > 140 && usage.input - usage.cached < 16, "{usage:?}");
    assert_eq!(reply.text, unprepared.text);

    let info_of = |model: &str| {
        let library = open(&models);
        library.0.state.settings.set("model", model).unwrap();
        let info = library.chat().info();
        library.chat().record_abilities(Abilities::ALL).unwrap();
        (info.abilities, info.is_measured)
    };
    let (own, same) = (first.path("smollm2-135m").unwrap(), shared.path("smollm2-135m").unwrap());
    assert_eq!(info_of(own.to_str().unwrap()), (Abilities::NONE, false));
    assert_eq!(info_of(same.to_str().unwrap()), (Abilities::ALL, true));
    assert_eq!(info_of("smollm2-135m"), (Abilities::NONE, true));
}

#[tokio::test]
async fn a_request_never_downloads_and_says_what_is_wrong() {
    let (folder, hub, library) = set_up(&[]).await;
    let (missing, damaged) = (folder.path().join("none.gguf"), folder.path().join("mine.gguf"));
    std::fs::write(&damaged, content()).unwrap();
    for (model, words) in [
        ("best", "ember models pull best"),
        ("typo", "no model named"),
        ("embedder", "can't chat"),
        (missing.to_str().unwrap(), "no model file at"),
        (damaged.to_str().unwrap(), "mine.gguf is not a GGUF file"),
    ] {
        library.0.state.settings.set("model", model).unwrap();
        let error = ask(&library, question()).await.unwrap_err().error;
        assert!(error.message.contains(words), "{error}");
    }
    assert!(hub.starts.lock().is_empty());
}

#[tokio::test]
async fn real_model_loads_when_needed_stops_when_asked_and_leaves_when_idle() {
    #[derive(Default)]
    struct Minutes(AtomicI64);
    impl Clock for Minutes {
        fn now(&self) -> chrono::DateTime<chrono_tz::Tz> {
            chrono_tz::UTC.timestamp_opt(self.0.load(Ordering::Relaxed) * 60, 0).unwrap()
        }
    }
    let (folder, clock) = (tempfile::tempdir().unwrap(), Arc::new(Minutes::default()));
    let state = State::open(Home::at(folder.path()), clock.clone()).unwrap();
    let library = Library::new(state.clone(), Net::new(state.clone()), Home::models_from_environment().unwrap());
    state.settings.set("model", "smollm2-135m").unwrap();
    library.ensure_chat().await.unwrap();
    assert_eq!(library.refresh().phase, ModelPhase::Asleep);

    for stop_at in [Progress::Loading, Progress::Started] {
        let cancel = CancellationToken::new();
        let mut sink = |progress| {
            if progress == stop_at {
                cancel.cancel();
            }
        };
        let long = Request { min_tokens: 500, max_tokens: 500, ..question() };
        assert_eq!(library.chat().generate(long, &mut sink, &cancel).await.unwrap().finish, Finish::Cancelled);
        assert_ne!(library.state().borrow().phase, ModelPhase::Loading);
    }
    let reply = ask(&library, Request { reply_start: "The capital of Italy is".into(), ..question() }).await.unwrap();
    assert!(reply.text.starts_with("The capital of Italy is Rome"), "{}", reply.text);

    for (minutes, phase) in [(29, ModelPhase::Ready), (30, ModelPhase::Asleep)] {
        clock.0.store(minutes, Ordering::Relaxed);
        library.0.unload_if_unwanted();
        assert_eq!(library.state().borrow().phase, phase);
    }
    assert!(ask(&library, question()).await.unwrap().text.contains("Rome"));
}

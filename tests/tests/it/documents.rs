//! Attached files and granted folders.

use std::fs;
use std::path::{Path, PathBuf};

use ember_protocol::{Connection, Event, GetIndexProgress, IndexProgress, SendMessage, TestConnection, Topic};
use ember_tests::{Ember, Rig, Script};
use ember_tools::documents::index;
use serde_json::json;

fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../tools/samples").join(name)
}

/// A file with a long readable header.
pub fn binary(words: &str) -> Vec<u8> {
    words.repeat(1000).bytes().chain((0..=u8::MAX).cycle().take(4096)).collect()
}

async fn found(rig: &Rig, query: &str) -> Vec<String> {
    let passages = rig.call("documents.search", json!({ "query": query })).await.unwrap().passages;
    passages
        .into_iter()
        .map(|passage| format!("{} {}", passage.source.title, passage.source.place.unwrap_or_default()))
        .collect()
}

/// Whether a search for a word gives a passage that has it. Others may come by their meaning.
async fn has(rig: &Rig, word: &str) -> bool {
    let passages = rig.call("documents.search", json!({ "query": word })).await.unwrap().passages;
    passages.iter().any(|passage| passage.text.contains(word))
}

#[tokio::test]
async fn a_fact_deep_in_an_attached_pdf_is_found_and_cited() {
    let script = Script::new(|_| "The frost heater's warranty lasts 27 months.");
    let rig = Rig::new(&script);
    let question = Rig::message("chat", "How long is the heater guaranteed for?");
    let run = rig.send(SendMessage { attachments: vec![sample("handbook.pdf")], ..question }).await;
    assert_eq!(run.sources[0].place.as_deref(), Some("page 40"), "{run:#?}");
    assert!(run.reply.contains("page 40"), "{}", run.reply);
    assert!(script.prompts().iter().all(|prompt| prompt.contains("27 months") && prompt.len() < 4000));
}

#[tokio::test]
async fn the_index_follows_the_folders() {
    let rig = Rig::new(&Script::new(|_| ""));
    let folder = rig.grant_folder();
    for name in ["handbook.pdf", "lease.docx", "scan.pdf", "sales.xlsx"] {
        fs::copy(sample(name), folder.join(name)).unwrap();
    }
    fs::write(rig.folder.path().join("outside.txt"), "The zebra is outside.").unwrap();
    std::os::unix::fs::symlink(rig.folder.path().join("outside.txt"), folder.join("link.txt")).unwrap();
    assert_eq!(found(&rig, "frost heater warranty").await[0], "handbook.pdf page 40");
    assert_eq!(found(&rig, "Can I keep a cat? \"NEAR( *").await[0], "lease.docx section “Pets”");
    assert!(!has(&rig, "zebra").await);
    let tested =
        rig.ember.run(TestConnection { connection: Connection::Folder { path: folder.clone() } }).await.unwrap();
    assert!(tested.contains("3 documents") && tested.contains("scan.pdf has no text"), "{tested}");

    fs::write(folder.join("zoo.txt"), "The zebra eats at noon.").unwrap();
    assert_eq!(found(&rig, "zebra").await[0], "zoo.txt ");
    fs::write(folder.join("zoo.txt"), "The okapi eats at noon, alone.").unwrap();
    assert!(!has(&rig, "zebra").await && has(&rig, "okapi").await);
    fs::remove_file(folder.join("zoo.txt")).unwrap();
    assert!(!has(&rig, "okapi").await);

    rig.set("folders", rig.ember.state().home.root().to_str().unwrap());
    fs::write(rig.ember.state().home.notes().join("own.md"), "frost heater").unwrap();
    assert_eq!(found(&rig, "frost heater").await, [""; 0]);
    assert_eq!(rig.ember.state().store.indexed_files().unwrap(), []);
}

#[tokio::test]
async fn every_kind_of_document_is_found_in_a_folder_and_no_binary_file_is() {
    let rig = Rig::new(&Script::new(|_| ""));
    let folder = rig.grant_folder();
    for name in ["terms.odt", "talk.pptx", "page.jpg"] {
        fs::copy(sample(name), folder.join(name)).unwrap();
    }
    fs::write(folder.join("kim.eml"), "From: kim@example.com\nSubject: Zoo\n\nThe okapi eats at noon.").unwrap();
    fs::write(folder.join("dump.txt"), binary("zebra ")).unwrap();
    assert_eq!(found(&rig, "written consent for dogs").await[0], "terms.odt section “Pets”");
    assert_eq!(found(&rig, "paint the hall").await[0], "talk.pptx section “Plan”");
    assert_eq!(found(&rig, "boiler valve").await[0], "page.jpg ");
    assert_eq!(found(&rig, "okapi").await[0], "kim.eml ");
    assert!(!has(&rig, "zebra").await);
    let refusal = rig.call("files.read", json!({ "path": folder.join("dump.txt") })).await.unwrap_err();
    assert!(refusal.message.contains("kind of file"), "{refusal}");
}

#[tokio::test]
async fn a_photo_of_a_page_is_answered_from_and_a_binary_file_is_not() {
    let script = Script::new(|_| "The valve costs 85 pounds.");
    let rig = Rig::new(&script);
    let dump = rig.folder.path().join("dump.dat");
    fs::write(&dump, binary("The valve is free. ")).unwrap();
    let ask = async |file| {
        rig.send(SendMessage { attachments: vec![file], ..Rig::message("chat", "What does the valve cost?") }).await
    };
    let run = ask(dump).await;
    assert!(format!("{run:?}").contains("isn't a kind of file"), "{run:#?}");
    let run = ask(sample("page.jpg")).await;
    assert!(run.caveats.iter().any(|caveat| caveat.contains("text recognition")), "{run:#?}");
    let prompts = script.prompts().concat();
    assert!(prompts.contains("costs 85 pounds with labour") && !prompts.contains("valve is free"), "{prompts}");
}

#[tokio::test]
async fn a_passage_is_found_by_its_meaning_in_another_language() {
    let rig = Rig::new(&Script::new(|_| ""));
    rig.set("folders", Path::new(env!("CARGO_MANIFEST_DIR")).join("cases/papers").to_str().unwrap());
    assert_eq!(found(&rig, "Do I get paid for overtime?").await[0], "arbeitsvertrag.md section “Arbeitszeit”");
    assert_eq!(found(&rig, "Wie schwer darf der Koffer sein?").await[0], "viagem.md section “Bagagem”");
}

#[tokio::test]
async fn a_resident_ember_goes_on_with_the_index_and_tells_of_its_progress() {
    let script = Script::new(|_| "");
    let first = Rig::new(&script);
    let folder = first.grant_folder();
    for name in ["a.txt", "b.txt", "c.txt"] {
        fs::write(folder.join(name), format!("The zebra eats at {name}.")).unwrap();
    }
    let cx = first.context();
    index::update(&cx.state, &*cx.finder, |next| next.is_some_and(|file| file.ends_with("a.txt"))).unwrap();
    first.ember.close().await;

    let rig = first.open_again(&script, |_| {});
    let begun = IndexProgress { files: 3, unread: 2, unreadable: 0, passages: 1, unembedded: 1 };
    assert_eq!(rig.ember.run(GetIndexProgress {}).await.unwrap(), begun);
    let (mut events, done) = (rig.ember.events(), IndexProgress { unread: 0, passages: 3, unembedded: 0, ..begun });
    rig.ember.stay_resident();
    let indexed = async {
        while events.recv().await.unwrap() != (Event::Changed { topic: Topic::Index })
            || rig.ember.run(GetIndexProgress {}).await.unwrap() != done
        {}
    };
    tokio::time::timeout(std::time::Duration::from_secs(60), indexed).await.unwrap();
    rig.ember.close().await;
}

#[tokio::test]
async fn read_prints_the_text_or_the_cause() {
    let ember = Ember::default();
    for (name, code, stdout, stderr) in [
        ("lease.docx", 0, "One cat is allowed.", ""),
        ("loop.pdf", 0, "[page 1]\nSound page", "page 2"),
        ("locked.pdf", 2, "", "encrypted"),
        ("missing.pdf", 2, "", "no such file"),
    ] {
        let output = ember.run(&["read", sample(name).to_str().unwrap()]).await;
        assert!(output.code == code && output.stdout.contains(stdout) && output.stderr.contains(stderr), "{output:?}");
    }
}

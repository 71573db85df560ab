//! The user's data: out, in, erased, damaged and restored.

use std::io::Write;
use std::path::Path;

use ember_protocol::{
    Decision, EraseEverything, ExportConversation, ExportData, ImportData, ListConversations, ListFacts, Secret,
    SetSecret,
};
use ember_tests::{Ember, Rig, Script};
use serde_json::{Value, json};

async fn lived_in() -> Rig {
    let rig = Rig::new(&Script::new(|_| "Quokkas are small."));
    rig.set("budget.monthly", "3");
    rig.ember.run(SetSecret { secret: Secret::ApiKey, value: "the-key-itself".into() }).await.unwrap();
    for text in [
        "I'm allergic to quokkas!",
        "Remind me to feed the quokka tomorrow at 5pm",
        "Add quokka food to my shopping list",
    ] {
        rig.tell("chat", text).await;
    }
    std::fs::write(rig.ember.state().home.notes().join("Pets.md"), "A quokka").unwrap();
    rig
}

/// All that the pages show.
async fn everything(rig: &Rig) -> Vec<Value> {
    let mut shown = vec![json!(std::fs::read_to_string(rig.ember.state().home.notes().join("Pets.md")).ok())];
    let fields = json!({"conversation": "chat", "limit": 99, "offset": 0, "text": ""});
    for name in [
        "GetConversation",
        "ListConversations",
        "ListReminders",
        "ListLists",
        "ListFacts",
        "ListActivity",
        "VerifyAudit",
        "GetSettings",
    ] {
        shown.push(rig.ember.dispatch(name, fields.clone()).await.unwrap());
    }
    shown
}

fn holds(folder: &Path, word: &str) -> bool {
    std::fs::read_dir(folder).unwrap().flatten().any(|entry| match std::fs::read(entry.path()) {
        Ok(bytes) => String::from_utf8_lossy(&bytes).to_lowercase().contains(word),
        Err(_) => holds(&entry.path(), word),
    })
}

#[tokio::test]
async fn an_archive_restores_whole_and_twice_adds_nothing() {
    let (old, new) = (lived_in().await, Rig::new(&Script::new(|_| "Unused.")));
    let path = old.folder.path().join("ember.zip");
    old.ember.run(ExportData { path: path.clone() }).await.unwrap();
    for _ in 0..2 {
        new.ember.run(ImportData { path: path.clone() }).await.unwrap();
        assert_eq!(everything(&new).await, everything(&old).await);
    }
    assert!(!holds(new.folder.path(), "the-key-itself") && new.ember.state().keychain.get(Secret::ApiKey).is_none());
}

#[tokio::test]
async fn an_archive_joins_what_is_there_and_replaces_nothing() {
    let (old, new) = (lived_in().await, Rig::new(&Script::new(|_| "Hello.")));
    new.say_in("mine", "Hello there").await;
    let notes = new.ember.state().home.notes();
    std::fs::write(notes.join("Pets.md"), "A cat").unwrap();
    let path = old.folder.path().join("ember.zip");
    old.ember.run(ExportData { path: path.clone() }).await.unwrap();
    new.ember.run(ImportData { path }).await.unwrap();

    assert_eq!(new.ember.run(ListConversations { offset: 0, limit: 9 }).await.unwrap().len(), 2);
    assert_eq!(new.ember.run(ListFacts { text: String::new() }).await.unwrap().len(), 1);
    assert_eq!(
        ["Pets.md", "Pets (imported).md"].map(|name| std::fs::read_to_string(notes.join(name)).unwrap()),
        ["A cat", "A quokka"]
    );
    assert_eq!(new.ember.state().settings.value("budget.monthly").unwrap(), 10.0);
}

#[tokio::test]
async fn a_page_cannot_widen_permissions_through_an_archive() {
    let (old, new) = (lived_in().await, Rig::new(&Script::new(|_| "Unused.")));
    old.set("web.enabled", "true");
    let path = old.folder.path().join("ember.zip");
    old.ember.run(ExportData { path: path.clone() }).await.unwrap();
    new.ember.run(ImportData { path }).await.unwrap();
    assert!(new.shell.dialogs.lock().len() == 1 && !new.ember.state().settings.get().web.enabled);
}

#[tokio::test]
async fn a_conversation_exports_as_markdown() {
    let rig = lived_in().await;
    let path = rig.folder.path().join("chat.md");
    rig.ember.run(ExportConversation { conversation: "chat".into(), path: path.clone() }).await.unwrap();
    let text = std::fs::read_to_string(path).unwrap();
    assert!(text.matches("\n## You, ").count() == 3 && text.contains("\n\nQuokkas are small.\n"), "{text}");
}

#[tokio::test]
async fn an_export_replaces_nothing_unasked() {
    let rig = lived_in().await;
    let (mine, home) = (rig.folder.path().join("mine.md"), rig.ember.state().home.clone());
    std::fs::write(&mine, "Mine").unwrap();
    for path in [mine.clone(), home.notes().join("new.md"), rig.folder.path().join("start.desktop")] {
        assert!(rig.ember.run(ExportConversation { conversation: "chat".into(), path }).await.is_err());
    }
    assert!(rig.ember.run(ExportData { path: mine.clone() }).await.is_err());
    assert_eq!(std::fs::read_to_string(mine).unwrap(), "Mine");
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_killed_export_leaves_nothing() {
    let ember = Ember::default();
    ember.json(&["ask", "Remind me to feed the quokka tomorrow at 5pm"]).await;
    // A long note, so that the export is under way for a while.
    std::fs::File::create(ember.home().join("notes/Long.md")).unwrap().set_len(2_000_000_000).unwrap();
    let target = ember.folder().canonicalize().unwrap().join("target");
    std::fs::create_dir(&target).unwrap();
    let mut export = ember.command(&["export", "target/ember.zip"]).spawn().unwrap();
    let open_files = format!("/proc/{}/fd", export.id().unwrap());
    let is_being_written = |file: std::fs::DirEntry| {
        let is_there = file.path().read_link().is_ok_and(|path| path.starts_with(&target));
        is_there && file.path().metadata().is_ok_and(|file| file.len() > 0)
    };
    while !std::fs::read_dir(&open_files).unwrap().flatten().any(is_being_written) {
        assert_eq!(export.try_wait().unwrap(), None);
        tokio::time::sleep(std::time::Duration::from_millis(2)).await;
    }
    export.kill().await.unwrap();
    assert_eq!(target.read_dir().unwrap().count(), 0);
    assert!(!holds(&ember.home().join("state"), "quokka"));
}

#[tokio::test]
async fn erasing_asks_first_and_leaves_no_trace() {
    let rig = lived_in().await;
    rig.ember.state().store.back_up_daily().unwrap();
    let not_embers = rig.ember.state().home.root().join("thesis.txt");
    std::fs::write(&not_embers, "Mine").unwrap();
    assert!(rig.ember.run(EraseEverything {}).await.is_err() && holds(rig.folder.path(), "quokka"));
    rig.shell.will(Decision::Approve);
    rig.ember.run(EraseEverything {}).await.unwrap();
    assert!(!rig.say("Hello there").await.reply.is_empty());
    assert!(rig.ember.state().keychain.get(Secret::ApiKey).is_none());
    rig.shell.will(Decision::Approve);
    rig.ember.run(EraseEverything {}).await.unwrap();
    rig.ember.close().await;
    assert!(!holds(rig.folder.path(), "quokka") && not_embers.exists());
}

#[tokio::test]
async fn another_apps_export_is_read_zipped_or_not_and_once() {
    let ember = Ember::default();
    let messages =
        json!([{"uuid": "1", "sender": "human", "text": "Où est le quokka?", "created_at": "2025-01-01T10:00:00Z"}]);
    let export = json!([{"uuid": "c", "name": "Animals", "chat_messages": messages}]).to_string();
    let mut zip = zip::ZipWriter::new(std::fs::File::create(ember.folder().join("export.zip")).unwrap());
    zip.start_file("data/conversations.json", zip::write::SimpleFileOptions::default()).unwrap();
    zip.write_all(export.as_bytes()).unwrap();
    zip.finish().unwrap();
    std::fs::write(ember.folder().join("conversations.json"), format!("\u{feff}\r\n{export}")).unwrap();

    assert_eq!(ember.json(&["import", "export.zip"]).await["text"], "Imported 1 message.");
    assert!(
        ember.json(&["import", "conversations.json"]).await["text"].as_str().unwrap().starts_with("Nothing was added")
    );
    assert_eq!(ember.json(&["conversations", "search", "quokka"]).await[0]["conversation"]["title"], "Animals");

    std::fs::File::create(ember.folder().join("huge.json")).unwrap().set_len(2_000_000_001).unwrap();
    let refusal = ember.run(&["import", "huge.json"]).await;
    assert!(refusal.code == 2 && refusal.stderr.contains("2 GB"), "{refusal:?}");
}

#[tokio::test]
async fn a_damaged_database_is_set_aside_and_the_backup_restored() {
    let damages: [fn(&mut Vec<u8>); 3] = [|bytes| bytes[..100].fill(7), |bytes| bytes[8_192..].fill(7), Vec::clear];
    for damage in damages {
        let ember = Ember::default();
        ember.json(&["ask", "Remind me to feed the quokka tomorrow at 5pm"]).await;
        let database = ember.home().join("ember.db");
        let mut bytes = std::fs::read(&database).unwrap();
        damage(&mut bytes);
        std::fs::write(&database, &bytes).unwrap();

        let refusal = ember.run(&["runs", "list"]).await;
        assert!(refusal.code == 1 && refusal.stderr.contains("doctor --restore"), "{refusal:?}");
        ember.json(&["doctor", "--restore"]).await;
        assert_eq!(ember.json(&["runs", "list"]).await.as_array().unwrap().len(), 1);
        let aside = std::fs::read_dir(ember.home().join("damaged")).unwrap().next().unwrap().unwrap().path();
        assert!(std::fs::read(aside.join("ember.db")).unwrap() == bytes);
    }
}

#[tokio::test]
async fn the_log_holds_no_message_text() {
    let ember = Ember::default();
    ember.json(&["ask", "Remind me to feed the quokka tomorrow at 5pm"]).await;
    assert!(holds(&ember.home().join("logs"), "a run ended") && !holds(&ember.home().join("logs"), "quokka"));
}

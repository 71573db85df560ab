//! Taking a folder's grant back.

use std::fs;
use std::path::{Path, PathBuf};

use ember_protocol::{Call, CallTool, Decision, ExportData, GetRun, ListResults, SetSetting, VerifyAudit};
use ember_tests::{Ember, Rig, Script, database_in, files_holding};
use serde_json::json;

const ERASED: &str = "[from a folder that is no longer granted]";

/// Two granted folders, indexed and backed up. The first tells of a marzipan.
async fn granted(rig: &Rig) -> [PathBuf; 2] {
    let folders = ["private", "shared"].map(|name| rig.folder.path().canonicalize().unwrap().join(name));
    for (folder, word) in folders.iter().zip(["marzipan", "gooseberry"]) {
        fs::create_dir_all(folder).unwrap();
        // Enough to fill many pages, which the two folders' words share.
        let lines: Vec<String> = (0..150).map(|n| format!("Crate {n} in the cellar holds {word}{n}.")).collect();
        fs::write(folder.join("stock.txt"), lines.join("\n")).unwrap();
    }
    fs::write(folders[0].join("lease.md"), "# Marzipan clause\n\nThe boiler is serviced by Marzipan Ltd.").unwrap();
    rig.set("folders", &json!(folders).to_string());
    rig.call("documents.search", json!({ "query": "cellar" })).await.unwrap();
    rig.ember.state().store.back_up_daily().unwrap();
    assert_eq!(files_holding(&rig.ember.state().home.backups(), "marzipan").len(), 1);
    folders
}

async fn grant_only(rig: &Rig, folder: &Path) {
    rig.ember.run(SetSetting { key: "folders".into(), value: json!([folder]).to_string() }).await.unwrap();
}

#[tokio::test]
async fn a_folders_text_goes_with_its_grant_and_the_other_folders_stays() {
    let rig = Rig::new(&Script::new(|_| "A firm does."));
    let [_, shared] = granted(&rig).await;
    let home = &rig.ember.state().home;
    grant_only(&rig, &shared).await;
    assert_eq!(files_holding(home.root(), "marzipan"), [""; 0]);
    assert_eq!(files_holding(&home.backups(), "gooseberry").len(), 1);
    assert_eq!(rig.ember.state().store.search_passages(&["gooseberry7".into()], 9).unwrap().len(), 1);
    rig.ember.state().store.check_integrity().unwrap();
    let left = rig.ember.state().store.passages_of(shared.join("stock.txt").to_str().unwrap()).unwrap();
    assert_eq!(rig.ember.state().store.index_progress().unwrap().passages as usize, left.len());
}

#[tokio::test]
async fn what_searches_and_undo_kept_of_a_folder_goes_too() {
    let script = Script::new(|_| "A firm services the boiler.");
    let question = "Search my documents for who services the boiler";
    script.reads(question, "documents()");
    let rig = Rig::new(&script);
    let [private, shared] = granted(&rig).await;
    fs::write(private.join("lease.md"), "The boiler is serviced by Marzipan Ltd.").unwrap();
    let run = rig.say(question).await;
    assert!(run.sources[0].excerpt.contains("Marzipan"), "{run:#?}");
    rig.shell.will(Decision::Approve);
    let arguments = json!({ "path": private.join("lease.md"), "text": "Ended" });
    rig.ember.run(CallTool { call: Call { tool: "files.write".into(), arguments } }).await.unwrap();
    assert_eq!(files_holding(&rig.ember.state().home.undo(), "marzipan").len(), 1);

    grant_only(&rig, &shared).await;
    assert_eq!(files_holding(rig.ember.state().home.root(), "marzipan"), [""; 0]);
    let after = rig.ember.run(GetRun { run: run.id }).await.unwrap();
    assert_eq!((&*after.reply, &after.sources[0].title), (ERASED, &run.sources[0].title));
    assert!(!rig.ember.state().store.last_change().unwrap().unwrap().action.can_undo);
    rig.ember.run(VerifyAudit {}).await.unwrap();
}

#[tokio::test]
async fn a_file_that_she_read_out_goes_from_the_chat_and_so_does_what_later_replies_repeat() {
    // Long enough to be kept as a result.
    let essay = format!("# On herons\n\n{}", (1..=150).map(|n| format!("w{n}")).collect::<Vec<_>>().join(" "));
    let reply = format!("{essay}\nAsk Marzipan about it.");
    let script = Script::new(move |_| reply.clone());
    let rig = Rig::new(&script);
    let [private, shared] = granted(&rig).await;
    fs::write(shared.join("menu.txt"), "Soup on Mondays.").unwrap();
    script.reads("Read out lease.md", r#"read_file("lease.md")"#);
    script.reads("Read out menu.txt", r#"read_file("menu.txt")"#);
    assert!(rig.say("Read out lease.md").await.reply.contains("Marzipan"));
    let menu = rig.say("Read out menu.txt").await.reply;
    rig.say("Tell me about herons").await;
    let (home, store) = (&rig.ember.state().home, &rig.ember.state().store);
    fs::remove_dir_all(home.backups()).and_then(|()| home.create().map_err(std::io::Error::other)).unwrap();
    store.back_up_daily().unwrap();

    grant_only(&rig, &shared).await;
    assert_eq!(files_holding(home.root(), "marzipan"), [""; 0]);
    let replies: Vec<String> = crate::imports::texts(&rig, "chat").into_iter().skip(1).step_by(2).collect();
    assert_eq!(replies, [ERASED.into(), menu, format!("{essay}\n{ERASED}")]);
    let results = rig.ember.run(ListResults { conversation: None }).await.unwrap();
    assert_eq!(results[0].versions[0].text, replies[2]);
    assert!(private.join("lease.md").exists());
    store.check_integrity().unwrap();
}

#[tokio::test]
async fn a_grant_that_is_edited_out_of_the_settings_is_in_no_export_and_goes_at_the_next_start() {
    let script = Script::new(|_| "Unused.");
    let rig = Rig::new(&script);
    granted(&rig).await;
    let (home, path) = (&rig.ember.state().home, rig.folder.path().join("ember.zip"));
    fs::write(home.settings(), "").unwrap();
    rig.ember.run(ExportData { path: path.clone() }).await.unwrap();
    assert!(!database_in(&path).contains("marzipan"));
    rig.open_again(&script, |_| {});
    assert_eq!(files_holding(home.root(), "marzipan"), [""; 0]);
}

#[tokio::test]
async fn a_folder_that_is_out_of_reach_is_still_granted() {
    let rig = Rig::new(&Script::new(|_| "Unused."));
    let [private, _] = granted(&rig).await;
    fs::rename(private, rig.folder.path().join("unplugged")).unwrap();
    rig.ember.follow_grants().await.unwrap();
    assert_eq!(files_holding(&rig.ember.state().home.backups(), "marzipan").len(), 1);
}

#[tokio::test]
async fn the_command_takes_a_grant_back_before_it_returns() {
    let ember = Ember::default();
    let folder = ember.folder().join("private");
    fs::create_dir(&folder).unwrap();
    fs::write(folder.join("lease.txt"), "The boiler is serviced by Marzipan Ltd.").unwrap();
    ember.set("folders", folder.to_str().unwrap()).await;
    ember.json(&["test", "folder", folder.to_str().unwrap()]).await;
    ember.json(&["ask", "Add rice to my shopping list"]).await;
    assert_eq!(files_holding(&ember.home(), "marzipan").len(), 2);
    ember.set("folders", "").await;
    assert_eq!(files_holding(&ember.home(), "marzipan"), [""; 0]);
}

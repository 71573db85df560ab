//! Backups and damaged copies: what deleting does to them, and the way back from a missing database.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use chrono::TimeDelta;
use ember_assistant::{Home, Recovery};
use ember_protocol::{Decision, DeleteConversation, ForgetFact, ListFacts, Undo};
use ember_tests::{Ember, Rig, Script, TestClock, files_holding};
use rusqlite::Connection;

/// Ember with a backup of each of three days. The first has neither the allergy nor its chat.
async fn three_days() -> Rig {
    let clock = TestClock::at("2026-03-01T12:00:00Z", chrono_tz::UTC);
    let rig = Rig::with(&Script::new(|_| "All right."), |options| options.clock = clock.clone());
    for (chat, text) in [("music", "I play the oboe"), ("food", "I'm allergic to quince!"), ("home", "I live in Metz")]
    {
        rig.tell(chat, text).await;
        rig.ember.state().store.back_up_daily().unwrap();
        clock.advance(TimeDelta::days(1));
    }
    rig
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

fn backups(rig: &Rig) -> Vec<(PathBuf, SystemTime)> {
    let made = |path: PathBuf| (path.clone(), path.metadata().unwrap().modified().unwrap());
    entries(&rig.ember.state().home.backups()).into_iter().map(made).collect()
}

/// The facts in a copy of the database, which must be sound.
fn facts_in(copy: &Path) -> String {
    let db = Connection::open(copy).unwrap();
    assert_eq!(db.query_row("PRAGMA integrity_check", [], |row| row.get::<_, String>(0)).unwrap(), "ok");
    db.query_row("SELECT group_concat(text, '; ' ORDER BY stated) FROM facts", [], |row| row.get(0)).unwrap()
}

async fn delete(rig: &Rig, chat: &str) {
    rig.ember.run(DeleteConversation { conversation: chat.into() }).await.unwrap();
}

/// Puts a copy of the newest backup among the damaged ones, after `damage` has been at it.
fn plant_damaged(rig: &Rig, damage: fn(&mut Vec<u8>)) -> PathBuf {
    let folder = rig.ember.state().home.damaged().join("database-old");
    let mut bytes = std::fs::read(backups(rig).pop().unwrap().0).unwrap();
    damage(&mut bytes);
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join("ember.db"), bytes).unwrap();
    folder
}

#[tokio::test]
async fn a_deleted_chat_leaves_every_backup_and_they_all_stay() {
    let rig = three_days().await;
    let (home, before) = (&rig.ember.state().home, backups(&rig));
    std::fs::write(home.backups().join("daily-2026-03-04.partial"), "quince, cut short by a crash").unwrap();
    delete(&rig, "food").await;

    assert_eq!(files_holding(home.root(), "quinc"), [""; 0]);
    assert_eq!(backups(&rig), before);
    let facts: Vec<String> = before.iter().map(|(backup, _)| facts_in(backup)).collect();
    assert_eq!(facts, ["I play the oboe", "I play the oboe", "I play the oboe; I live in Metz"]);
    assert_eq!(*rig.shell.dialogs.lock(), []);
}

#[tokio::test]
async fn a_forgotten_fact_is_only_in_each_backups_transcript() {
    let rig = three_days().await;
    let before = backups(&rig);
    rig.say_in("later", "Forget that I'm allergic to quince").await;

    assert_eq!(backups(&rig), before);
    for (backup, _) in &before[1..] {
        assert!(facts_in(backup).contains("oboe"));
        assert_eq!(String::from_utf8_lossy(&std::fs::read(backup).unwrap()).matches("quinc").count(), 1);
    }
}

#[tokio::test]
async fn a_fact_that_a_backup_has_under_another_id_is_forgotten_too() {
    let rig = Rig::new(&Script::new(|_| "All right."));
    rig.tell("chat", "I play the oboe").await;
    rig.say("Remember that the ladder is in the shed").await;
    rig.ember.state().store.back_up_daily().unwrap();
    rig.ember.run(Undo { action: None }).await.unwrap();
    rig.say("Remember that the ladder is in the shed").await;
    let fact = rig.ember.run(ListFacts { text: "ladder".into() }).await.unwrap().remove(0).id;
    rig.ember.run(ForgetFact { fact }).await.unwrap();
    assert_eq!(facts_in(&backups(&rig)[0].0), "I play the oboe");
}

#[tokio::test]
async fn a_damaged_copy_that_cannot_be_cleaned_goes_once_the_user_agrees() {
    let rig = three_days().await;
    let copy = plant_damaged(&rig, |bytes| bytes[..100].fill(7));
    rig.shell.will(Decision::Deny);
    delete(&rig, "home").await;
    assert!(copy.exists() && rig.shell.dialogs.lock()[0].detail.contains("database-old"));

    rig.shell.will(Decision::Approve);
    rig.say_in("food", "Forget that I'm allergic to quince").await;
    assert!(!copy.exists());
    delete(&rig, "food").await;
    assert_eq!(files_holding(rig.ember.state().home.root(), "quinc"), [""; 0]);
    assert_eq!(rig.shell.dialogs.lock().len(), 2);
}

#[tokio::test]
async fn with_nobody_to_ask_the_command_names_the_damaged_copy() {
    let ember = Ember::default();
    ember.json(&["ask", "Add quince to my shopping list", "--conversation", "food"]).await;
    std::fs::write(ember.home().join("ember.db"), "quince, and no database").unwrap();
    ember.json(&["doctor", "--restore"]).await;
    let deleted = ember.run(&["conversations", "delete", "food"]).await;
    let copy = entries(&ember.home().join("damaged")).pop().unwrap();
    assert!(deleted.code == 0 && deleted.stderr.contains(copy.to_str().unwrap()), "{deleted:?}");

    let window = Rig::with(&Script::new(|_| "Unused."), |options| options.home = Home::at(ember.home()));
    window.shell.will(Decision::Approve);
    window.ember.stay_resident();
    while copy.exists() {
        tokio::time::sleep(std::time::Duration::from_millis(20)).await;
    }
    window.ember.close().await;
    assert_eq!(window.shell.dialogs.lock().len(), 1);
}

#[tokio::test]
async fn a_damaged_copy_whose_rows_can_be_read_is_cleaned_unasked() {
    let rig = three_days().await;
    // The header's count of free pages.
    let copy = plant_damaged(&rig, |bytes| bytes[39] = 9);
    delete(&rig, "food").await;
    assert_eq!(files_holding(rig.ember.state().home.root(), "quinc"), [""; 0]);
    assert_eq!(facts_in(&copy.join("ember.db")), "I play the oboe; I live in Metz");
    assert_eq!(*rig.shell.dialogs.lock(), []);
}

#[tokio::test]
async fn a_damaged_backup_stops_no_deletion_and_a_sound_one_follows() {
    let rig = three_days().await;
    for (backup, _) in backups(&rig) {
        std::fs::write(backup, "quince, and no database").unwrap();
    }
    rig.shell.will(Decision::Approve);
    delete(&rig, "food").await;
    assert_eq!(files_holding(rig.ember.state().home.root(), "quinc"), [""; 0]);
    let facts: Vec<String> = backups(&rig).iter().map(|(backup, _)| facts_in(backup)).collect();
    assert_eq!(facts, ["I play the oboe; I live in Metz"]);
}

#[tokio::test]
async fn a_missing_database_is_named_and_the_last_backup_offered() {
    let ember = Ember::default();
    ember.json(&["ask", "Remind me to feed the quokka tomorrow at 5pm"]).await;
    let database = ember.home().join("ember.db");
    std::fs::remove_file(&database).unwrap();

    let refusal = ember.run(&["reminders", "list"]).await;
    assert!(refusal.code == 1 && refusal.stderr.contains("missing"), "{refusal:?}");
    assert!(refusal.stderr.contains("doctor --restore") && !database.exists());
    let offer = Recovery::of(&Home::at(ember.home())).offer();
    assert_eq!((offer.title.as_str(), offer.button.as_str()), ("Ember's database is missing", "Restore"));
    ember.json(&["doctor", "--restore"]).await;
    assert_eq!(ember.json(&["reminders", "list"]).await[0]["text"], "Feed the quokka");
    assert!(!ember.home().join("damaged").exists());

    std::fs::remove_file(&database).unwrap();
    std::fs::write(&entries(&ember.home().join("backups"))[0], "").unwrap();
    let afresh = ember.run(&["doctor", "--restore"]).await;
    assert!(afresh.code == 0 && afresh.stderr.contains("no sound backup"), "{afresh:?}");
}

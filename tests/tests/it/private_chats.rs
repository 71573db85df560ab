//! A private chat is temporary.

use chrono::TimeDelta;
use ember_protocol::{ClosePrivateChats, ExportConversation, ListConversations, ListReminders, Run, SendMessage};
use ember_tests::{Ember, Rig, Script, TestClock, files_holding};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};

/// In the stem that the full-text index would hold too.
const WORD: &str = "quokk";
const NOWHERE: [&str; 0] = [];

async fn start(rig: &Rig, conversation: Option<&str>, text: &str) -> Run {
    rig.send(SendMessage { conversation: conversation.map(Into::into), private: true, ..Rig::message("", text) }).await
}

async fn count(rig: &Rig) -> usize {
    rig.ember.run(ListConversations { offset: 0, limit: 9 }).await.unwrap().len()
}

#[tokio::test]
async fn it_is_in_no_backup_or_export_and_gone_once_closed() {
    let rig = Rig::new(&Script::new(|_| "They are small."));
    let home = rig.ember.state().home.clone();
    rig.say("Hello there").await;
    let chat = start(&rig, None, "Tell me about quokkas").await.conversation.unwrap();
    rig.say_in(chat.as_str(), "Remind me to oil the gate tomorrow at 5pm").await;

    rig.ember.state().store.back_up_daily().unwrap();
    assert_eq!(files_holding(&home.backups(), WORD), NOWHERE);
    assert_eq!(files_holding(&rig.export_unpacked().await.0, WORD), NOWHERE);
    let markdown = ExportConversation { conversation: chat.clone(), path: rig.folder.path().join("chat.md") };
    assert!(rig.ember.run(markdown).await.unwrap_err().message.contains("temporary"));

    rig.ember.run(ClosePrivateChats { except: Some(chat) }).await.unwrap();
    let other = rig.open_again(&Script::new(|_| "Unused."), |_| {});
    other.ember.close().await;
    assert_eq!(count(&rig).await, 2);
    rig.ember.run(ClosePrivateChats { except: None }).await.unwrap();
    assert_eq!(files_holding(home.root(), WORD), NOWHERE);
    assert_eq!((count(&rig).await, rig.ember.run(ListReminders {}).await.unwrap().len()), (1, 1));
    assert!(!files_holding(&home.backups(), "hello there").is_empty());
}

#[tokio::test]
async fn it_ends_with_its_command() {
    let ember = Ember::default();
    ember.json(&["ask", "--private", "What did I note about quokkas?"]).await;
    assert_eq!(files_holding(&ember.home(), WORD), NOWHERE);
}

#[tokio::test]
async fn one_that_a_crash_left_goes_at_the_next_start() {
    let ember = Ember::default();
    let mut command = ember.command(&["chat", "--private"]);
    let mut chat = command.stdin(std::process::Stdio::piped()).spawn().unwrap();
    let typed = chat.stdin.as_mut().unwrap();
    typed.write_all(b"What did I note about quokkas?\n").await.unwrap();
    let mut lines = BufReader::new(chat.stdout.take().unwrap()).lines();
    while !lines.next_line().await.unwrap().unwrap().contains("no note") {}
    chat.kill().await.unwrap();
    assert!(!files_holding(&ember.home(), WORD).is_empty());
    ember.json(&["conversations", "list"]).await;
    assert_eq!(files_holding(&ember.home(), WORD), NOWHERE);
}

#[tokio::test]
async fn a_named_one_lasts_for_an_hour_after_its_last_message() {
    let (script, clock) = (Script::new(|_| "They are small."), TestClock::at("2026-03-11T15:00:00Z", chrono_tz::UTC));
    let mut rig = Rig::with(&script, |options| options.clock = clock.clone());
    start(&rig, Some("mine"), "Tell me about quokkas").await;
    for (minutes, left) in [(59, 1), (59, 1), (60, 0)] {
        rig.ember.close().await;
        clock.advance(TimeDelta::minutes(minutes));
        rig = rig.open_again(&script, |options| options.clock = clock.clone());
        assert_eq!(count(&rig).await, left);
        if left > 0 {
            start(&rig, Some("mine"), "Why is that so?").await;
            assert!(script.prompts().pop().unwrap().contains(WORD));
        }
    }
    assert_eq!(files_holding(rig.folder.path(), WORD), NOWHERE);
}

#[tokio::test]
async fn one_that_format_1_stored_stays() {
    let ember = Ember::default();
    crate::formats::copy(&crate::formats::fixture("format-1/home"), &ember.home());
    let database = rusqlite::Connection::open(ember.home().join("ember.db")).unwrap();
    database.execute_batch("UPDATE conversations SET private = 1, updated = 0").unwrap();
    drop(database);
    for _ in 0..2 {
        assert_eq!(ember.json(&["conversations", "list"]).await[0]["private"], true);
    }
}

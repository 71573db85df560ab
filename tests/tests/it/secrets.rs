//! A secret stays in its transcript, and in what the user asked to have kept.

use ember_protocol::{ExportConversation, ImportData, SearchConversations, SearchMemory, Undo, VerifyAudit};
use ember_tests::{Ember, Rig, Script, files_holding, prompt_text};
use serde_json::json;

const NOWHERE: [&str; 0] = [];

#[tokio::test]
async fn a_told_secret_is_in_no_search_title_later_prompt_or_export() {
    for secret in ["quokka", "quokka lamp", "quokka42!"] {
        let echo = move |request: &_| match prompt_text(request).contains(secret) {
            true => format!("I wouldn't use {secret} anywhere."),
            false => "All right.".into(),
        };
        let script = Script::new(echo);
        let rig = Rig::new(&script);
        let said = format!("Is this safe? My password is {secret}. I play the oboe.");
        assert!(rig.say(&said).await.reply.contains(secret));

        for text in ["password", "quokka", "oboe", "anywhere"] {
            let recalled = rig.ember.run(SearchMemory { text: text.into(), limit: 9 }).await.unwrap();
            let found = rig.ember.run(SearchConversations { text: text.into(), limit: 9 }).await.unwrap();
            assert!(!format!("{recalled:?} {found:?}").contains("quokka"), "{recalled:?} {found:?}");
            assert_eq!(found.is_empty(), text == "quokka");
        }
        rig.say_in("later", "What did I tell you about my password?").await;
        let prompt = script.prompts().pop().unwrap();
        assert!(prompt.contains("My password is") && !prompt.contains("quokka"), "{prompt}");
        assert_eq!(rig.ember.state().store.messages(&"chat".into(), None, 9).unwrap()[0].text, said);

        let (unpacked, caveats) = rig.export_unpacked().await;
        let markdown = ExportConversation { conversation: "chat".into(), path: unpacked.join("chat.md") };
        rig.ember.run(markdown).await.unwrap();
        assert_eq!((files_holding(&unpacked, "quokk"), caveats), (vec![], vec![]));
        assert_eq!(files_holding(&unpacked, "oboe").len(), 2);
    }
}

#[tokio::test]
async fn a_note_keeps_its_secret_out_of_its_name_and_the_export_says_so() {
    let script = Script::new(|_| "All right.");
    let rig = Rig::new(&script);
    let notes = rig.ember.state().home.notes();
    rig.say("Make a note that the wifi password is quokka lamp").await;
    let text = std::fs::read_to_string(notes.join("The wifi password is.md")).unwrap();
    assert!(text.contains("quokka lamp"));
    rig.say("Remind me to say that the door code is 90417 tomorrow at 5pm").await;
    assert!(rig.say_in("later", "What did I note about wifi?").await.reply.contains("quokka lamp"));
    rig.say_in("later", "Why is the sky blue?").await;
    let prompt = script.prompts().pop().unwrap();
    assert!(prompt.contains("wifi password is") && !prompt.contains("quokka"), "{prompt}");

    let (unpacked, caveats) = rig.export_unpacked().await;
    assert_eq!(files_holding(&unpacked, "quokk"), ["The wifi password is.md"]);
    assert_eq!(files_holding(&unpacked, "is 90417"), NOWHERE);
    assert!(matches!(&caveats[..], [only] if only.contains("“The wifi password is”")), "{caveats:?}");

    let new = Rig::new(&script);
    new.ember.run(ImportData { path: rig.folder.path().join("export.zip") }).await.unwrap();
    new.ember.run(VerifyAudit {}).await.unwrap();
    new.ember.dispatch("GetConversation", json!({ "conversation": "chat", "limit": 9 })).await.unwrap();
}

#[tokio::test]
async fn the_copy_of_a_deleted_note_stays_whole_and_out_of_the_export() {
    let rig = Rig::new(&Script::new(|_| "Unused."));
    let note = rig.ember.state().home.notes().join("Bank.md");
    std::fs::write(&note, "My password is quokka42\n").unwrap();
    let call = json!({ "tool": "notes.edit", "arguments": { "name": "Bank", "delete": true } });
    rig.ember.dispatch("CallTool", json!({ "call": call })).await.unwrap();
    assert_eq!(files_holding(&rig.export_unpacked().await.0, "quokk"), NOWHERE);
    rig.ember.run(Undo { action: None }).await.unwrap();
    assert_eq!(std::fs::read_to_string(note).unwrap(), "My password is quokka42\n");
}

#[tokio::test]
async fn the_export_names_an_event_that_holds_a_secret() {
    let rig = Rig::new(&Script::new(|_| "Unused."));
    let event =
        json!({ "title": "Call", "start": "2099-03-03T09:00:00Z", "location": "Online, the passcode is 90417" });
    rig.call("calendar.add", event).await.unwrap();
    let caveats = rig.export_unpacked().await.1;
    assert!(matches!(&caveats[..], [only] if only.contains("event")), "{caveats:?}");
}

#[tokio::test]
async fn a_secret_that_format_1_indexed_leaves_the_index() {
    let ember = Ember::default();
    crate::formats::copy(&crate::formats::fixture("format-1/home"), &ember.home());
    let database = rusqlite::Connection::open(ember.home().join("ember.db")).unwrap();
    let told = "INSERT INTO conversations (id, title, updated) VALUES ('told', 'My password is quokka lamp', 0);
                INSERT INTO messages (id, conversation, role, time, text) VALUES
                    ('a', 'told', 'user', 0, 'My password is quokka lamp'), ('b', 'told', 'assistant', 0, 'Quokka lamp!')";
    database.execute_batch(told).unwrap();
    drop(database);
    assert_eq!(ember.json(&["conversations", "search", "quokka"]).await, json!([]));
    let found = ember.json(&["memory", "search", "password"]).await.to_string();
    assert!(found.contains("My password is") && !found.to_lowercase().contains("quokka"), "{found}");
    ember.json(&["doctor"]).await;
}

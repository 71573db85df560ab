//! A secret stays in its transcript, and in what the user asked to have kept.

use ember_protocol::{
    ExportConversation, ImportData, ListActivity, ListFacts, SearchConversations, SearchMemory, Undo, VerifyAudit,
};
use ember_tests::{Ember, Rig, Script, files_holding, prompt_text};
use serde_json::json;

use crate::formats::{copy, fixture};
use crate::imports::{chatgpt, import};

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
        assert_eq!(files_holding(&unpacked, "quokk"), NOWHERE);
        assert_eq!(caveats, ["Secrets were taken out of 2 messages."]);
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
    let reminder = json!({ "text": "Say that the door code is 90417", "due": "2099-03-03T09:00:00Z" });
    rig.call("reminders.add", reminder).await.unwrap();
    assert!(rig.say_in("later", "What did I note about wifi?").await.reply.contains("quokka lamp"));
    rig.say_in("later", "Why is the sky blue?").await;
    let prompt = script.prompts().pop().unwrap();
    assert!(prompt.contains("wifi password is") && !prompt.contains("quokka"), "{prompt}");

    let (unpacked, caveats) = rig.export_unpacked().await;
    assert_eq!(files_holding(&unpacked, "quokk"), ["The wifi password is.md"]);
    assert_eq!(files_holding(&unpacked, "is 90417"), NOWHERE);
    assert!(caveats[0].ends_with("messages and 1 reminder."), "{caveats:?}");
    assert_eq!(caveats[1..], ["It holds a secret, in the note “The wifi password is”."]);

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
async fn an_exported_event_has_lost_its_secret_and_nothing_else() {
    let script = Script::new(|_| "Unused.");
    let rig = Rig::new(&script);
    let location = "The small room at the far end of the second floor, the passcode is 90417, ring twice";
    let event = json!({ "title": "Call", "start": "2099-03-03T09:00:00Z", "location": location });
    rig.ember.dispatch("CallTool", json!({ "call": { "tool": "calendar.add", "arguments": event } })).await.unwrap();
    let (unpacked, caveats) = rig.export_unpacked().await;
    assert_eq!((files_holding(&unpacked, "is 90417"), &caveats[0][..]), (vec![], "Secrets were taken out of 1 event."));

    let new = Rig::new(&script);
    new.ember.run(ImportData { path: rig.folder.path().join("export.zip") }).await.unwrap();
    let ics = new.ember.state().store.events().unwrap().remove(0).ics;
    assert!(ics.contains(r"passcode is [secret removed]\, ring twice") && ics.contains("20990303"), "{ics}");
}

#[tokio::test]
async fn what_is_refused_as_a_fact_is_a_secret_everywhere() {
    let rig = Rig::new(&Script::new(|_| "All right."));
    let told = [
        ("902817 is my PIN", "902817"),
        ("the safe combination is 31-77-94", "31-77-94"),
        ("my new password will be wombat", "wombat"),
        ("gmail pw: numbat", "numbat"),
        ("der Türcode ist 660413", "660413"),
    ];
    for (at, (text, _)) in told.iter().enumerate() {
        let refusal = rig.say_in(&format!("fact {at}"), &format!("Remember that {text}")).await.reply;
        assert!(refusal.contains("don't keep passwords"), "{refusal}");
        rig.say_in(&format!("note {at}"), &format!("Make a note that {text}")).await;
    }
    rig.say("Remember that the password manager I use is Bitwarden").await;
    assert_eq!(rig.ember.run(ListFacts { text: String::new() }).await.unwrap().len(), 1);

    let recalled = rig.ember.run(SearchMemory { text: "PIN password combination".into(), limit: 99 }).await.unwrap();
    let log = rig.ember.run(ListActivity { before: None, limit: 99 }).await.unwrap();
    assert_eq!(log.iter().filter(|entry| entry.action.is_some()).count(), told.len() + 1);
    let (unpacked, caveats) = rig.export_unpacked().await;
    for (_, secret) in told {
        let holding = files_holding(&unpacked, secret);
        assert!(matches!(&holding[..], [note] if note.ends_with(".md")), "{secret}: {holding:?}");
        let shown = format!("{recalled:?} {log:?} {caveats:?} {holding:?}");
        assert!(!shown.contains(secret), "{secret}: {shown}");
    }
}

#[tokio::test]
async fn a_secret_leaves_the_title_and_the_messages_that_came_before_its_naming() {
    let rig = Rig::new(&Script::new(|_| "Unused."));
    let mut chat = chatgpt("chat", &["Is Quokka55qz any good?", "Quokka55qz is short.", "Quokka55qz is my password"]);
    chat["title"] = "Strength of Quokka55qz".into();
    import(&rig, json!([chat])).await;
    let store = &rig.ember.state().store;
    assert_eq!(store.conversation(&"chat".into()).unwrap().title, "Strength of [secret removed]");
    store.rename_conversation(&"chat".into(), "About Quokka55qz").unwrap();
    assert_eq!(store.search_conversations("Quokka55qz", 9).unwrap(), []);
}

#[tokio::test]
async fn she_sees_her_own_text_and_no_later_prompt_does() {
    let script = Script::new(|_| "All right.");
    let rig = Rig::new(&script);
    let added = rig.say("Make a note that the wifi password is Quokka42x").await.reply;
    assert!(added.contains("is Quokka42x”"), "{added}");
    rig.call("lists.add", json!({ "list": "shopping", "items": ["router password is Quokka77y"] })).await.unwrap();
    assert!(rig.say_in("later", "What did I note about wifi?").await.reply.contains("Quokka42x"));
    assert!(rig.say_in("later", "Show my shopping list").await.reply.contains("Quokka77y"));
    rig.say_in("later", "Why is the sky blue?").await;
    let prompt = script.prompts().pop().unwrap();
    assert!(prompt.contains("password is") && !prompt.contains("Quokka"), "{prompt}");
    assert_eq!(rig.ember.state().store.search_conversations("Quokka", 9).unwrap(), []);
}

#[tokio::test]
async fn the_command_prints_an_item_as_it_is_stored() {
    let ember = Ember::default();
    ember.json(&["ask", "Make a note that the wifi password is a*b[c]_42"]).await;
    let shown = ember.run(&["ask", "What did I note about wifi?"]).await.stdout;
    assert!(shown.contains("is a*b[c]_42"), "{shown}");
}

#[tokio::test]
async fn a_note_that_an_earlier_version_named_after_its_secret_is_renamed() {
    let script = Script::new(|_| "Unused.");
    let rig = Rig::new(&script);
    let notes = rig.ember.state().home.notes();
    std::fs::write(notes.join("Gmail pw quokka.md"), "Gmail pw: quokka\n").unwrap();
    std::fs::write(notes.join("Bank PIN 90417.md"), "For the blue card\n").unwrap();
    let call = json!({ "tool": "notes.edit", "arguments": { "name": "Gmail pw quokka", "append": "For work" } });
    rig.ember.dispatch("CallTool", json!({ "call": call })).await.unwrap();
    let (unpacked, caveats) = rig.export_unpacked().await;
    assert_eq!(caveats, ["It holds a secret, in the note “Gmail pw”."]);
    assert!(unpacked.join("notes/Gmail pw.md").exists() && unpacked.join("notes/Bank PIN.md").exists());

    let again = rig.open_again(&script, |_| {});
    again.ember.run(Undo { action: None }).await.unwrap();
    let texts = ["Gmail pw.md", "Bank PIN.md"].map(|name| std::fs::read_to_string(notes.join(name)).unwrap());
    assert_eq!(texts, ["Gmail pw: quokka\n", "Bank PIN 90417\n\nFor the blue card\n"]);
    assert_eq!(notes.read_dir().unwrap().count(), 2);
}

#[tokio::test]
async fn a_secret_that_an_earlier_format_indexed_leaves_the_index() {
    for format in ["format-1", "format-3"] {
        let ember = Ember::default();
        copy(&fixture(format).join("home"), &ember.home());
        let database = rusqlite::Connection::open(ember.home().join("ember.db")).unwrap();
        let told = "INSERT INTO conversations (id, title, updated) VALUES ('told', 'About quokka lamp', 0);
                    INSERT INTO messages (id, conversation, role, time, text) VALUES
                        ('a', 'told', 'user', 0, 'Quokka lamp is my password'),
                        ('b', 'told', 'assistant', 0, 'Quokka lamp!')";
        database.execute_batch(told).unwrap();
        drop(database);
        assert_eq!(ember.json(&["conversations", "search", "quokka"]).await, json!([]));
        let found = ember.json(&["memory", "search", "password"]).await.to_string();
        assert!(found.contains("is my password") && !found.to_lowercase().contains("quokka"), "{found}");
        ember.json(&["doctor"]).await;
    }
}

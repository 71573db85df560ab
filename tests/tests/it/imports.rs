//! ChatGPT's and Claude's exports, with what is odd in them.

use ember_protocol::{ImportData, MAX_MESSAGE_BYTES};
use ember_tests::{Rig, Script};
use serde_json::{Value, json};

/// A conversation as ChatGPT exports it. The user and the assistant take turns.
pub fn chatgpt(title: &str, texts: &[&str]) -> Value {
    let mut mapping = json!({});
    for (at, (text, role)) in texts.iter().zip(["user", "assistant"].iter().cycle()).enumerate() {
        let message = json!({"id": format!("{title}-{at}"), "author": {"role": role}, "content": {"parts": [text]}});
        mapping[(at + 1).to_string()] = json!({"parent": at.to_string(), "message": message});
    }
    json!({"id": title, "title": title, "create_time": 1.7e9, "mapping": mapping, "current_node": texts.len().to_string()})
}

fn claude(title: &str, texts: &[&str]) -> Value {
    let turns = texts.iter().zip(["human", "assistant"].iter().cycle());
    let messages: Vec<Value> = turns.map(|(text, sender)| json!({"sender": sender, "text": text})).collect();
    json!({"uuid": title, "name": title, "chat_messages": messages})
}

pub async fn import(rig: &Rig, export: Value) -> String {
    let path = rig.folder.path().join("conversations.json");
    std::fs::write(&path, export.to_string()).unwrap();
    rig.ember.run(ImportData { path }).await.unwrap()
}

pub fn texts(rig: &Rig, conversation: &str) -> Vec<String> {
    let messages = rig.ember.state().store.messages(&conversation.into(), None, 9).unwrap();
    messages.into_iter().map(|message| message.text).collect()
}

#[tokio::test]
async fn what_cannot_be_taken_is_named_and_the_rest_is_imported() {
    let log = format!("Server log {}", "x".repeat(MAX_MESSAGE_BYTES));
    for app in [chatgpt, claude] {
        let rig = Rig::new(&Script::new(|_| "Unused."));
        let export = json!([
            app("Ferns", &["Do ferns flower?", "No."]),
            app("Outage", &[&log, "The disk filled up.", "Thanks"]),
            {"title": "Garbled", "mapping": 7},
            app("Oboes", &["Which reed?", "A soft one."]),
        ]);
        let report = import(&rig, export.clone()).await;
        let lines: Vec<&str> = report.lines().collect();
        assert_eq!(lines[0], "Imported 6 messages.");
        assert_eq!(lines[1], "Left out: your message “Server log…” in “Outage”, which is over the limit of 1 MB.");
        assert!(lines[2].starts_with("Left out: “Garbled”, which can't be read"), "{report}");
        assert_eq!(texts(&rig, "Outage"), ["The disk filled up.", "Thanks"]);
        assert_eq!(texts(&rig, "Oboes"), ["Which reed?", "A soft one."]);

        let again = import(&rig, export).await;
        assert!(again.starts_with("Nothing was added") && again.contains("Outage"), "{again}");
    }
}

#[tokio::test]
async fn chatgpts_replies_read_as_they_did_on_screen() {
    let rig = Rig::new(&Script::new(|_| "Unused."));
    let reply = "Near \u{e200}entity\u{e202}[\"city\",\"Metz\"]\u{e201}. \u{e200}cite\u{e202}turn0search4\u{e201}";
    import(&rig, json!([chatgpt("Plums", &["Where do mirabelles grow?", reply])])).await;
    assert_eq!(texts(&rig, "Plums"), ["Where do mirabelles grow?", "Near Metz."]);
}

#[tokio::test]
async fn an_oversize_message_in_a_transcript_is_named_and_the_rest_is_imported() {
    let message = |id: usize, bytes: usize| json!({"id": id, "conversation": "chat", "role": "user", "time": "2026-03-01", "text": "x".repeat(bytes)});
    // The third is too long even to be held while it is read.
    let messages = [message(1, 1), message(2, MAX_MESSAGE_BYTES + 1), message(3, 8 * MAX_MESSAGE_BYTES), message(4, 2)];
    let lines = messages.each_ref().map(Value::to_string);
    for (text, unit) in [(lines.join("\r\n"), "line"), (format!("[{}]", lines.join(",")), "item")] {
        let rig = Rig::new(&Script::new(|_| "Unused."));
        let path = rig.folder.path().join("transcript.json");
        std::fs::write(&path, text).unwrap();
        let report = rig.ember.run(ImportData { path }).await.unwrap();
        let left_out = [2, 3].map(|n| format!("\nLeft out: {unit} {n}, whose message is over the limit of 1 MB."));
        assert_eq!(report, format!("Imported 2 messages.{}", left_out.concat()));
        assert_eq!(texts(&rig, "chat"), ["x", "xx"]);
    }
}

//! Reads ChatGPT's and Claude's exports: a JSON array of conversations, taken one at a time.

use std::collections::HashMap;
use std::io::Read;

use chrono::DateTime;
use ember_language::pattern;
use ember_protocol::{Error, Labels, MAX_MESSAGE_BYTES, Message, Result, Role, Timestamp};
use ember_state::{chatgpt_marks, secrets};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::json_list::{Item, List};
use crate::excerpt;

const MAX_CONVERSATION_BYTES: usize = 200_000_000;
const NO_MESSAGES: &str = r#"a conversation has neither "mapping" nor "chat_messages""#;

/// A conversation that was read.
pub(super) struct Imported {
    pub title: String,
    pub messages: Vec<Message>,
    /// What couldn't be taken of it, each with the reason.
    pub left_out: Vec<String>,
}

impl Imported {
    fn nothing(left_out: String) -> Self {
        Self { title: String::new(), messages: Vec::new(), left_out: vec![left_out] }
    }
}

/// Whether a JSON array starts with a conversation of either app.
pub(super) fn is_export(json: impl Read) -> bool {
    let keys = ["mapping", "chat_messages"];
    match List::new(json, MAX_CONVERSATION_BYTES).next_item::<HashMap<String, IgnoredAny>>() {
        Ok(Some(Item::Whole(fields))) => keys.iter().any(|key| fields.contains_key(*key)),
        Ok(Some(Item::TooLarge(start))) => keys.iter().any(|key| start.contains(&format!("\"{key}\""))),
        _ => false,
    }
}

/// Gives `take` each conversation, with the number of bytes read so far. One that can't be taken stops no other.
pub(super) fn read(name: &str, json: impl Read, take: impl FnMut(Imported, u64) -> Result<()>) -> Result<()> {
    read_list(name, List::new(json, MAX_CONVERSATION_BYTES), take)
}

fn read_list(name: &str, mut list: List<impl Read>, mut take: impl FnMut(Imported, u64) -> Result<()>) -> Result<()> {
    let unreadable =
        |problem: String| Error::bad_input(format!("{name} can't be read as a ChatGPT or Claude export: {problem}."));
    while let Some(item) = list.next_item::<Value>().map_err(|error| unreadable(error.to_string()))? {
        let number = list.count();
        let imported = match item {
            Item::Whole(item)
                if number == 1 && item.get("mapping").is_none() && item.get("chat_messages").is_none() =>
            {
                return Err(unreadable(NO_MESSAGES.into()));
            }
            Item::Whole(item) => conversation(item, number),
            Item::TooLarge(start) => {
                let name = name_in_report(title_in(&start).as_deref(), number, &[]);
                Imported::nothing(format!("{name}, which is over the limit of 200 MB for a conversation"))
            }
        };
        take(imported, list.position())?;
    }
    Ok(())
}

fn conversation(item: Value, number: usize) -> Imported {
    let name = name_in_report(item["title"].as_str().or(item["name"].as_str()), number, &[]);
    let conversation = Conversation::deserialize(item).map_err(|error| quotable(&error.to_string(), 120, &[]));
    let imported = conversation.and_then(|conversation| conversation.imported(number));
    imported.unwrap_or_else(|problem| Imported::nothing(format!("{name}, which can't be read ({problem})")))
}

/// The title in the start of a conversation's JSON. Both apps write it before the messages.
fn title_in(start: &str) -> Option<String> {
    let title = pattern!(r#""(?:title|name)"\s*:\s*("(?:[^"\\]|\\.)*")"#).captures(start)?;
    serde_json::from_str(&title[1]).ok()
}

fn name_in_report(title: Option<&str>, number: usize, told: &[String]) -> String {
    match title.filter(|title| !title.trim().is_empty()) {
        Some(title) => format!("“{}”", quotable(title, 80, told)),
        None => format!("conversation {number}"),
    }
}

/// The start of a text, without its secrets and those `told` in its conversation.
fn quotable(text: &str, max_chars: usize, told: &[String]) -> String {
    excerpt::shorten(&secrets::conceal_with(&text[..text.floor_char_boundary(2_000)], told), max_chars)
}

/// A conversation of either kind. ChatGPT's is a tree in `mapping`, and Claude's a list in `chat_messages`.
#[derive(Deserialize)]
struct Conversation {
    id: Option<String>,
    conversation_id: Option<String>,
    uuid: Option<String>,
    title: Option<String>,
    name: Option<String>,
    create_time: Option<f64>,
    created_at: Option<Timestamp>,
    mapping: Option<HashMap<String, Node>>,
    current_node: Option<String>,
    chat_messages: Option<Vec<ClaudeMessage>>,
}

#[derive(Deserialize)]
struct Node {
    parent: Option<String>,
    #[serde(default)]
    message: Value,
}

#[derive(Deserialize)]
struct ClaudeMessage {
    uuid: Option<String>,
    sender: String,
    text: Option<String>,
    content: Option<Vec<Value>>,
    created_at: Option<Timestamp>,
}

/// A message as its file has it.
struct Turn {
    id: Option<String>,
    role: Role,
    time: Option<Timestamp>,
    text: String,
}

impl Conversation {
    /// `place` is its number in the file.
    fn imported(self, place: usize) -> Result<Imported, String> {
        let (app, turns) = match (&self.mapping, self.chat_messages) {
            (Some(tree), _) => ("ChatGPT", chatgpt_turns(tree, self.current_node.as_deref())),
            (None, Some(list)) => ("Claude", list.into_iter().filter_map(claude_turn).collect()),
            (None, None) => return Err(NO_MESSAGES.into()),
        };
        let title = self.title.or(self.name).unwrap_or_default();
        let mut time = self.created_at.or(self.create_time.and_then(from_seconds)).unwrap_or_default();
        // The oldest exports give a conversation no id.
        let id = self.conversation_id.or(self.id).or(self.uuid).unwrap_or_else(|| format!("{title} {time}"));
        let (mut messages, mut oversize) = (Vec::<Message>::new(), Vec::new());
        for (number, turn) in turns.into_iter().enumerate().filter(|(_, turn)| !turn.text.trim().is_empty()) {
            time = turn.time.unwrap_or(time);
            let is_user = turn.role == Role::User;
            if turn.text.len() > MAX_MESSAGE_BYTES {
                oversize.push(turn);
                continue;
            }
            messages.push(Message {
                id: turn.id.unwrap_or_else(|| format!("{id}/{number}")).into(),
                conversation: id.as_str().into(),
                role: turn.role,
                speaker: (!is_user).then(|| app.into()),
                time,
                text: turn.text,
                run: None,
                attachments: Vec::new(),
                // Another assistant may have read anything.
                labels: if is_user {
                    Labels::default()
                } else {
                    Labels::untrusted(format!("a reply imported from {app}"))
                },
            });
        }
        let own = messages.iter().filter(|message| message.role == Role::User);
        let named = |turn: &Turn| {
            let told: Vec<String> = own.clone().flat_map(|message| secrets::traceable_in(&message.text)).collect();
            let whose = if turn.role == Role::User { "your message" } else { "the reply" };
            let (start, name) = (quotable(&turn.text, 30, &told), name_in_report(Some(&title), place, &told));
            format!("{whose} “{start}” in {name}, which is over the limit of 1 MB")
        };
        let left_out = oversize.iter().map(named).collect();
        Ok(Imported { title, messages, left_out })
    }
}

/// The branch that was on screen: from the current node, or else the newest, up to the root.
fn chatgpt_turns(tree: &HashMap<String, Node>, current: Option<&str>) -> Vec<Turn> {
    let time = |node: &Node| node.message["create_time"].as_f64().and_then(from_seconds);
    let newest = || tree.iter().max_by_key(|(id, node)| (time(node), *id)).map(|(_, node)| node);
    let last = current.and_then(|id| tree.get(id)).or_else(newest);
    let branch = std::iter::successors(last, |node| tree.get(node.parent.as_ref()?)).take(tree.len());
    let turn = |node: &Node| {
        let message = &node.message;
        let is_hidden = message["metadata"]["is_visually_hidden_from_conversation"] == true;
        let is_for_a_tool = message["recipient"].as_str().is_some_and(|to| to != "all");
        let role = role(message["author"]["role"].as_str()?).filter(|_| !is_hidden && !is_for_a_tool)?;
        // A part is text, a transcription of speech, or a pointer to an image.
        let parts =
            message["content"]["parts"].as_array()?.iter().filter_map(|part| part.as_str().or(part["text"].as_str()));
        let (id, text) = (message["id"].as_str().map(str::to_owned), parts.collect::<Vec<_>>().join("\n"));
        let text = if role == Role::Assistant { chatgpt_marks::as_shown(&text).into_owned() } else { text };
        Some(Turn { id, role, time: time(node), text })
    };
    let mut turns: Vec<Turn> = branch.filter_map(turn).collect();
    turns.reverse();
    turns
}

fn claude_turn(message: ClaudeMessage) -> Option<Turn> {
    // `text` also has thinking and placeholders for tool calls, so the blocks come first.
    let blocks = message.content.iter().flatten().filter(|block| block["type"] == "text");
    let blocks: Vec<&str> = blocks.filter_map(|block| block["text"].as_str()).collect();
    let text = if blocks.is_empty() { message.text? } else { blocks.join("\n\n") };
    Some(Turn { id: message.uuid, role: role(&message.sender)?, time: message.created_at, text })
}

fn role(name: &str) -> Option<Role> {
    match name {
        "user" | "human" => Some(Role::User),
        "assistant" => Some(Role::Assistant),
        _ => None,
    }
}

fn from_seconds(seconds: f64) -> Option<Timestamp> {
    DateTime::from_timestamp_millis((seconds * 1000.0) as i64).map(|time| time.fixed_offset())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn texts(export: Value) -> Result<Vec<String>> {
        let mut texts = Vec::new();
        read("it", export.to_string().as_bytes(), |conversation, _| {
            texts.extend(conversation.messages.into_iter().map(|message| message.text));
            Ok(())
        })?;
        Ok(texts)
    }

    fn node(parent: &str, role: &str, parts: Value) -> Value {
        json!({"parent": parent, "message": {"author": {"role": role}, "create_time": null, "content": {"parts": parts}}})
    }

    #[test]
    fn chatgpt_gives_the_visible_branch() {
        let mut call = node("q", "assistant", json!(["search()"]));
        call["message"]["recipient"] = "web".into();
        let mapping = json!({
            "root": {"parent": null, "message": null},
            "s": node("root", "system", json!(["Be good"])),
            "q": node("s", "user", json!([{"asset_pointer": "image"}, "What is this?"])),
            "old": node("q", "assistant", json!(["A dog."])),
            "call": call,
            "found": node("call", "tool", json!(["results"])),
            "new": node("found", "assistant", json!(["A cat."])),
        });
        let export =
            json!([{"id": "c", "title": null, "create_time": 1.7e9, "mapping": mapping, "current_node": "new"}]);
        assert_eq!(texts(export).unwrap(), ["What is this?", "A cat."]);
    }

    #[test]
    fn a_tree_with_a_loop_ends() {
        let export = json!([{"id": "c", "mapping": {"a": node("a", "user", json!(["Hi"]))}, "current_node": "a"}]);
        assert_eq!(texts(export).unwrap(), ["Hi"]);
    }

    #[test]
    fn claude_gives_text_blocks_alone() {
        let content = json!([{"type": "thinking", "thinking": "Hm"}, {"type": "text", "text": "Hello."}]);
        let messages = json!([
            {"uuid": "1", "sender": "human", "text": "Hi", "created_at": "2025-01-01T10:00:00.123456Z"},
            {"uuid": "2", "sender": "assistant", "text": "Hm Hello.", "content": content},
        ]);
        assert_eq!(texts(json!([{"uuid": "c", "name": "", "chat_messages": messages}])).unwrap(), ["Hi", "Hello."]);
    }

    #[test]
    fn a_conversation_over_the_limit_is_named_and_stops_no_other() {
        let chat = |name: &str, text: &str| json!({"name": name, "chat_messages": [{"sender": "human", "text": text}]});
        let export = json!([chat("The \"long\" one", &"x".repeat(20_000)), chat("Short", "Hi")]).to_string();
        let mut found = Vec::new();
        let take = |conversation: Imported, _| {
            found.push((conversation.messages.len(), conversation.left_out.concat()));
            Ok(())
        };
        read_list("it", List::new(export.as_bytes(), 200), take).unwrap();
        let left_out = "“The \"long\" one”, which is over the limit of 200 MB for a conversation";
        assert_eq!(found, [(0, left_out.to_owned()), (1, String::new())]);
    }

    #[test]
    fn other_json_is_refused() {
        assert!(texts(json!([{"id": "c"}])).unwrap_err().message.contains("mapping"));
    }
}

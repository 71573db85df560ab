//! Reads ChatGPT's and Claude's exports: a JSON array of conversations, taken one at a time.

use std::collections::HashMap;
use std::io::Read;

use chrono::DateTime;
use ember_protocol::{Error, Labels, MAX_MESSAGE_BYTES, Message, Result, Role, Timestamp};
use ember_state::chatgpt_marks;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::json_list::{self, Limit};
use crate::excerpt;

const CONVERSATION: Limit = Limit { bytes: 200_000_000, refusal: "one conversation is over the limit of 200 MB" };
const NO_MESSAGES: &str = r#"a conversation has neither "mapping" nor "chat_messages""#;

/// A conversation that was read.
pub(super) struct Imported {
    pub title: String,
    pub messages: Vec<Message>,
    /// What couldn't be taken of it, each with the reason.
    pub left_out: Vec<String>,
}

/// Whether a JSON array starts with a conversation of either app.
pub(super) fn is_export(json: impl Read) -> bool {
    json_list::first::<HashMap<String, IgnoredAny>>(json, CONVERSATION)
        .is_some_and(|fields| fields.contains_key("mapping") || fields.contains_key("chat_messages"))
}

/// Gives `take` each conversation, with the number of bytes read so far. One that can't be read stops no other.
pub(super) fn read(name: &str, json: impl Read, mut take: impl FnMut(Imported, u64) -> Result<()>) -> Result<()> {
    let unreadable =
        |problem: String| Error::bad_input(format!("{name} can't be read as a ChatGPT or Claude export: {problem}."));
    let mut number = 0;
    let each = |item: Value, position: u64| {
        number += 1;
        if number == 1 && item.get("mapping").is_none() && item.get("chat_messages").is_none() {
            return Err(unreadable(NO_MESSAGES.into()));
        }
        let name = match item["title"].as_str().or(item["name"].as_str()).filter(|title| !title.trim().is_empty()) {
            Some(title) => format!("“{}”", excerpt::shorten(title, 80)),
            None => format!("conversation {number}"),
        };
        let conversation = Conversation::deserialize(item).map_err(|error| excerpt::shorten(&error.to_string(), 120));
        let imported = conversation.and_then(|conversation| conversation.imported(&name)).unwrap_or_else(|problem| {
            let left_out = vec![format!("{name}, which can't be read ({problem})")];
            Imported { title: String::new(), messages: Vec::new(), left_out }
        });
        take(imported, position)
    };
    json_list::read(json, CONVERSATION, each, |error| unreadable(error.to_string()))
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
    /// `name` stands for it in a report.
    fn imported(self, name: &str) -> Result<Imported, String> {
        let (app, turns) = match (&self.mapping, self.chat_messages) {
            (Some(tree), _) => ("ChatGPT", chatgpt_turns(tree, self.current_node.as_deref())),
            (None, Some(list)) => ("Claude", list.into_iter().filter_map(claude_turn).collect()),
            (None, None) => return Err(NO_MESSAGES.into()),
        };
        let title = self.title.or(self.name).unwrap_or_default();
        let mut time = self.created_at.or(self.create_time.and_then(from_seconds)).unwrap_or_default();
        // The oldest exports give a conversation no id.
        let id = self.conversation_id.or(self.id).or(self.uuid).unwrap_or_else(|| format!("{title} {time}"));
        let (mut messages, mut left_out) = (Vec::new(), Vec::new());
        for (number, turn) in turns.into_iter().enumerate().filter(|(_, turn)| !turn.text.trim().is_empty()) {
            time = turn.time.unwrap_or(time);
            let is_user = turn.role == Role::User;
            if turn.text.len() > MAX_MESSAGE_BYTES {
                let (whose, start) =
                    (if is_user { "your message" } else { "the reply" }, excerpt::shorten(&turn.text, 30));
                left_out.push(format!("{whose} “{start}” in {name}, which is over the limit of 1 MB"));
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
    fn other_json_is_refused() {
        assert!(texts(json!([{"id": "c"}])).unwrap_err().message.contains("mapping"));
    }
}

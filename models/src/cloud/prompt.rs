//! What all protocols make of a request before they spell it.

use ember_protocol::Call;
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::protocol::Terms;
use crate::model::tool_use_as_text;
use crate::{ChatMessage, Grammar, Request, Verbatim};

/// A longer pattern costs more than it helps.
const LONGEST_PATTERN: usize = 400;

/// All standing instructions as one text, with what a server cannot be relied on to enforce.
pub(super) fn system(request: &Request) -> String {
    let own = request.messages.iter().filter_map(|message| match message {
        ChatMessage::System(text) => Some(text.clone()),
        _ => None,
    });
    let form = match &request.grammar {
        Some(Grammar::JsonSchema(schema)) => Some(format!("Reply with JSON alone, in this schema: {schema}")),
        Some(Grammar::Regex(pattern)) if pattern.len() <= LONGEST_PATTERN && request.reply_start.is_empty() => {
            Some(format!("Your whole reply must match this regular expression: {pattern}"))
        }
        _ => None,
    };
    // Recent models refuse a reply that is begun for them.
    let start = Some(request.reply_start.trim()).filter(|start| !start.is_empty());
    let start = start.map(|start| format!("Begin your reply with exactly: {start}"));
    own.chain(form).chain(start).collect::<Vec<_>>().join("\n\n")
}

/// A turn as a server takes it.
pub(super) enum Turn<'a> {
    Text {
        role: &'static str,
        text: String,
    },
    /// The calls of one reply.
    Calls {
        calls: Vec<MadeCall<'a>>,
        verbatim: Option<&'a Verbatim>,
    },
}

pub(super) struct MadeCall<'a> {
    pub id: &'a str,
    pub call: &'a Call,
    pub result: &'a str,
}

/// The turns of a request: no instructions, nothing blank, and no tool calls unless tools are offered.
pub(super) fn turns<'a>(request: &'a Request, terms: &Terms) -> Vec<Turn<'a>> {
    let mut turns = Vec::new();
    for message in &request.messages {
        match message {
            ChatMessage::System(_) => {}
            ChatMessage::User(text) | ChatMessage::Assistant(text) if text.trim().is_empty() => {}
            ChatMessage::User(text) => turns.push(Turn::Text { role: "user", text: text.clone() }),
            ChatMessage::Assistant(text) => turns.push(Turn::Text { role: "assistant", text: text.clone() }),
            ChatMessage::ToolUse { call, result, .. } if request.tools.is_empty() => {
                turns.push(Turn::Text { role: "user", text: tool_use_as_text(call, result) });
            }
            ChatMessage::ToolUse { id, call, result, verbatim } => {
                let made = MadeCall { id, call, result };
                let verbatim = verbatim.as_deref().filter(|verbatim| verbatim.author == terms.author);
                match turns.last_mut() {
                    Some(Turn::Calls { calls, verbatim: last }) if last.is_some() && *last == verbatim => {
                        calls.push(made)
                    }
                    _ => turns.push(Turn::Calls { calls: vec![made], verbatim }),
                }
            }
        }
    }
    turns
}

/// Tells the prompt in a request's body from any other.
pub(super) fn digest(body: &Value) -> String {
    let parts = ["system", "instructions", "tools", "messages", "input"].map(|field| body[field].to_string());
    hex::encode(Sha256::digest(parts.concat()))
}

pub(super) fn schema(request: &Request) -> Option<&Value> {
    match &request.grammar {
        Some(Grammar::JsonSchema(schema)) => Some(schema),
        _ => None,
    }
}

/// A tool's name in the 64 letters, digits, dashes and underscores that servers allow. No two names share one.
pub(super) fn wire_name(tool: &str) -> String {
    let plain: String = tool.chars().map(|c| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' }).collect();
    if plain.len() <= 64 && plain.replace('_', ".") == tool {
        return plain;
    }
    format!("{}_{}", &plain[..plain.len().min(55)], hex::encode(&Sha256::digest(tool)[..4]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wire_names_are_plain_and_distinct() {
        assert_eq!(wire_name("web.search"), "web_search");
        let long = "a".repeat(70);
        let names = ["a.b", "a_b", "a b", "a/é", &long, &format!("{long}b")].map(wire_name);
        assert_eq!(names.iter().collect::<std::collections::BTreeSet<_>>().len(), names.len());
        assert!(
            names.iter().all(|name| name.len() <= 64 && name.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_'))
        );
    }
}

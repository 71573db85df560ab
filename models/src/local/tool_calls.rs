//! Another program's tools on the local engine: a prompt that offers them, and a grammar that keeps each call to its
//! schema. The tags are those that the catalog's models were trained on.

use ember_protocol::Call;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{ChatMessage, Grammar, Request, ToolOffer};

const OPENING: &str = "<tool_call>";
const CLOSING: &str = "</tool_call>";
/// Left to go on, a small model repeats its calls.
const MOST_CALLS: usize = 8;

/// How the offered tools may be used.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Calling {
    /// The reply can't be words.
    pub is_required: bool,
    /// It has one call at most.
    pub is_single: bool,
}

/// The request with its tools and its earlier calls as text.
pub(super) fn offered(mut request: Request, calling: Calling) -> Request {
    request.messages = as_text(request.messages);
    let tools = std::mem::take(&mut request.tools);
    if tools.is_empty() {
        return request;
    }
    match request.messages.first_mut() {
        Some(ChatMessage::System(text)) => *text = format!("{text}\n\n{}", instructions(&tools)),
        _ => request.messages.insert(0, ChatMessage::System(instructions(&tools))),
    }
    let schema = match request.grammar {
        Some(Grammar::JsonSchema(schema)) => Some(schema),
        _ => None,
    };
    Request { grammar: Some(Grammar::Lark(grammar(&tools, calling, schema))), ..request }
}

fn instructions(tools: &[ToolOffer]) -> String {
    let line = |ToolOffer { name, description, parameters }: &ToolOffer| {
        json!({ "name": name, "description": description, "parameters": parameters }).to_string()
    };
    format!(
        "### Tools\n\nThese functions are yours to call:\n\n<tools>\n{}\n</tools>\n\n\
         Where the request needs one, call it in this form:\n\
         {OPENING}\n{{\"name\": <function-name>, \"arguments\": <args-json-object>}}\n{CLOSING}\n\n\
         Never guess what a function could tell you. Once you have its result, or where none is needed, answer in words.",
        Vec::from_iter(tools.iter().map(line)).join("\n")
    )
}

/// Calls that were made together are one turn, and their results the next.
fn as_text(messages: Vec<ChatMessage>) -> Vec<ChatMessage> {
    let (mut turns, mut results) = (Vec::new(), Vec::new());
    let mut messages = messages.into_iter().peekable();
    while let Some(message) = messages.next() {
        let ChatMessage::ToolUse { call: Call { tool, arguments }, result, .. } = message else {
            turns.push(message);
            continue;
        };
        let call = format!("{OPENING}\n{{\"name\": {}, \"arguments\": {arguments}}}\n{CLOSING}", json!(tool));
        match turns.last_mut() {
            Some(ChatMessage::Assistant(text)) => *text = format!("{text}\n{call}").trim_start().to_owned(),
            _ => turns.push(ChatMessage::Assistant(call)),
        }
        results.push(format!("<tool_response>\n{result}\n</tool_response>"));
        if !matches!(messages.peek(), Some(ChatMessage::ToolUse { .. })) {
            turns.push(ChatMessage::User(std::mem::take(&mut results).join("\n")));
        }
    }
    turns
}

/// With `schema`, a reply that calls nothing is JSON of that form.
fn grammar(tools: &[ToolOffer], calling: Calling, schema: Option<Value>) -> String {
    let call = |tool: &ToolOffer| {
        let head = format!("\n{{\"name\": {}, \"arguments\": ", json!(tool.name));
        format!("{} {} {}", json!(head), json_rule(tool.parameters.clone()), json!(format!("}}\n{CLOSING}")))
    };
    let start = match schema {
        _ if calling.is_required => format!("\"{OPENING}\" calls"),
        Some(schema) => format!("\"{OPENING}\" calls | {}", json_rule(schema)),
        None => format!("opening calls | words\nopening[lazy]: TEXT \"{OPENING}\"\nwords: TEXT\nTEXT: /(?s:.)*/"),
    };
    let more =
        if calling.is_single { String::new() } else { format!(" (\"\\n{OPENING}\" call){{0,{}}}", MOST_CALLS - 1) };
    format!("start: {start}\ncalls: call{more}\ncall: {}\n", Vec::from_iter(tools.iter().map(call)).join(" | "))
}

fn json_rule(mut schema: Value) -> String {
    crate::schema::for_grammar(&mut schema);
    format!("%json {}", ember_engine::Grammar::on_one_line(schema))
}

/// A reply's words, and its whole calls with new ids.
pub(super) fn taken_apart(reply: &str) -> (String, Vec<(String, Call)>) {
    #[derive(Deserialize)]
    struct Written {
        name: String,
        arguments: Value,
    }
    let Some((words, mut rest)) = reply.split_once(OPENING) else { return (reply.to_owned(), Vec::new()) };
    let mut calls = Vec::new();
    loop {
        // An argument may hold the tags too, so a call ends where its JSON does.
        let mut reader = serde_json::Deserializer::from_str(rest).into_iter();
        let Some(Ok(Written { name, arguments })) = reader.next() else { break };
        calls.push((format!("call_{}", ember_protocol::ActionId::random()), Call { tool: name, arguments }));
        rest = rest[reader.byte_offset()..].split_once(OPENING).map_or("", |(_, next)| next);
    }
    (words.to_owned(), calls)
}

/// Passes a reply's words on as they come, and keeps its calls back.
#[derive(Default)]
pub(super) struct Splitter {
    /// What may be the start of a call, or all from the first call on.
    held: String,
}

impl Splitter {
    pub fn push(&mut self, text: &str) -> String {
        self.held.push_str(text);
        let may_open = |&at: &usize| self.held[at..].starts_with(OPENING) || OPENING.starts_with(&self.held[at..]);
        let end = self.held.match_indices('<').map(|(at, _)| at).find(may_open).unwrap_or(self.held.len());
        self.held.drain(..end).collect()
    }

    pub fn finish(self) -> String {
        if self.held.starts_with(OPENING) { String::new() } else { self.held }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

        #[test]
        fn calls_come_back_as_they_were_written_and_never_as_words(
            words in "(a|é| |<|<tool|<tool_call|</tool_call>){0,6}",
            texts in prop::collection::vec("(b|\"|\n|<tool_call>|</tool_call>){0,4}", 0..4),
            size in 1..9usize,
        ) {
            let calls = texts.iter().map(|text| Call { tool: "note".into(), arguments: json!({ "text": text }) });
            let used = |call| ChatMessage::ToolUse { id: String::new(), call, result: String::new(), verbatim: None };
            let turns = as_text([ChatMessage::Assistant(words.clone())].into_iter().chain(calls.clone().map(used)).collect());
            let reply = turns[0].text();
            let (found_words, found) = taken_apart(reply);
            prop_assert_eq!(found_words.trim(), words.trim());
            prop_assert!(found.into_iter().map(|(_, call)| call).eq(calls));

            let (mut splitter, characters) = (Splitter::default(), Vec::from_iter(reply.chars()));
            let streamed: String = characters.chunks(size).map(|piece| splitter.push(&String::from_iter(piece))).collect();
            prop_assert_eq!(streamed + &splitter.finish(), found_words);
        }
    }
}

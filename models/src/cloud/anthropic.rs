//! Anthropic's Messages protocol.

use serde_json::{Value, json};

use super::prompt::{self, MadeCall, Turn, wire_name};
use super::protocol::Terms;
use super::reply::{End, Reply};
use crate::{Request, Usage, schema};

/// It sends no temperature, which recent models refuse.
pub(super) fn body(request: &Request, terms: &Terms) -> Value {
    let mut body = json!({ "model": terms.model, "max_tokens": terms.max_tokens, "stream": true });
    let system = prompt::system(request);
    if !system.is_empty() {
        body["system"] = system.into();
    }
    if !request.tools.is_empty() {
        let tools = request.tools.iter().map(|tool| {
            let schema = schema::for_tool(&tool.parameters);
            json!({ "name": wire_name(&tool.name), "description": tool.description, "input_schema": schema })
        });
        body["tools"] = tools.collect();
    }
    if terms.learned.allows("output_config") {
        if let Some(schema) = prompt::schema(request).and_then(schema::closed) {
            body["output_config"]["format"] = json!({ "type": "json_schema", "schema": schema });
        }
        if terms.thinks {
            body["output_config"]["effort"] = "low".into();
        }
    }
    let mut messages = Vec::new();
    for turn in prompt::turns(request, terms) {
        match turn {
            Turn::Text { role, text } => messages.push(json!({ "role": role, "content": text })),
            Turn::Calls { calls, verbatim } => {
                // The server refuses thinking that comes back after any other prompt than its own.
                body["messages"] = json!(messages);
                let verbatim = verbatim.filter(|verbatim| verbatim.prompt == prompt::digest(&body));
                let blocks = reply_blocks(&calls, verbatim.map_or(&[], |verbatim| &verbatim.parts));
                let results = calls
                    .iter()
                    .map(|made| json!({ "type": "tool_result", "tool_use_id": made.id, "content": made.result }));
                messages.push(json!({ "role": "assistant", "content": blocks }));
                messages.push(json!({ "role": "user", "content": Vec::from_iter(results) }));
            }
        }
    }
    body["messages"] = messages.into();
    body
}

/// A reply's blocks in their order, with each call in its place.
fn reply_blocks(calls: &[MadeCall], written: &[Value]) -> Vec<Value> {
    let mut calls = calls.iter().map(
        |made| json!({ "type": "tool_use", "id": made.id, "name": wire_name(&made.call.tool), "input": made.call.arguments }),
    );
    let mut blocks = Vec::new();
    for block in written {
        match block["type"].as_str() {
            Some("tool_use") => blocks.extend(calls.next()),
            Some("text") if block["text"].as_str().is_none_or(|text| text.trim().is_empty()) => {}
            _ => blocks.push(block.clone()),
        }
    }
    blocks.extend(calls);
    blocks
}

/// Takes one event. Unknown ones are skipped.
pub(super) fn read(event: &Value, reply: &mut Reply) {
    let (block, delta) = (&event["content_block"], &event["delta"]);
    keep_block(event, reply);
    match event["type"].as_str().unwrap_or_default() {
        "message_start" => count(&event["message"]["usage"], reply),
        "content_block_start" if block["type"] == "tool_use" => {
            reply.call_part(event["index"].as_u64(), block["id"].as_str(), block["name"].as_str(), "");
        }
        "content_block_start" => reply.text(block["text"].as_str().unwrap_or_default()),
        "content_block_delta" => match delta["partial_json"].as_str() {
            Some(part) => {
                reply.call_part(event["index"].as_u64(), None, None, part);
            }
            None => reply.text(delta["text"].as_str().unwrap_or_default()),
        },
        "message_delta" => {
            count(&event["usage"], reply);
            reply.is_usage_final |= event["usage"]["output_tokens"].is_u64();
            reply.end = match delta["stop_reason"].as_str() {
                Some("max_tokens" | "model_context_window_exceeded" | "pause_turn") => Some(End::CutOff),
                Some("refusal") => Some(End::Declined),
                Some(_) => Some(End::Complete),
                None => reply.end,
            };
        }
        "message_stop" => reply.is_over = true,
        _ => {}
    }
}

/// Builds up the reply's blocks, which arrive one after another.
fn keep_block(event: &Value, reply: &mut Reply) {
    if event["content_block"].is_object() {
        reply.parts.push(event["content_block"].clone());
    }
    reply.thought.push_str(event["delta"]["thinking"].as_str().unwrap_or_default());
    let Some(block) = reply.parts.last_mut() else { return };
    for field in ["text", "thinking", "signature"] {
        let Some(more) = event["delta"][field].as_str() else { continue };
        match &mut block[field] {
            Value::String(text) => text.push_str(more),
            absent => *absent = more.into(),
        }
    }
}

/// Counts are running totals, and any of them may be absent or null.
fn count(usage: &Value, reply: &mut Reply) {
    let [fresh, written, cached, output] =
        ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens"]
            .map(|field| usage[field].as_u64().unwrap_or(0));
    let (input, before) = (fresh.saturating_add(written).saturating_add(cached), reply.usage);
    reply.usage = Usage {
        input: before.input.max(input),
        cached: before.cached.max(cached),
        cache_written: before.cache_written.max(written),
        output: before.output.max(output),
    };
}

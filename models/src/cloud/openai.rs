//! OpenAI's Chat Completions protocol, which LM Studio, vLLM, llama.cpp and Gemini also speak.

use serde_json::{Value, json};

use super::learned::Lesson;
use super::prompt::{self, MadeCall, Turn, wire_name};
use super::protocol::Terms;
use super::reply::{End, Reply};
use crate::{Request, Usage, Verbatim, schema};

/// What Gemini takes in place of a signature, on a call from before an approval or a restart.
const NO_SIGNATURE: &str = "skip_thought_signature_validator";

pub(super) fn body(request: &Request, terms: &Terms) -> Value {
    let learned = terms.learned;
    let mut body = json!({ "model": terms.model, "stream": true, "messages": messages(request, terms) });
    // Older servers ignore the newer name, and would then write with no limit.
    let limit = if learned.allows("max_tokens") { "max_tokens" } else { "max_completion_tokens" };
    body[limit] = terms.max_tokens.into();
    if !request.tools.is_empty() {
        body["tools"] = tools(request);
    }
    let format = prompt::schema(request)
        .map(|schema| json!({ "type": "json_schema", "json_schema": { "name": "reply", "schema": schema } }));
    // Some models refuse tools on this protocol unless they are told not to think. Leaving the field out isn't enough.
    let must_not_think =
        learned.knows(Lesson::ThinksTooLong) || (!request.tools.is_empty() && !learned.allows("tools"));
    let effort = if must_not_think { Some("none") } else { terms.thinks.then_some("low") };
    let optional = [
        ("stream_options", Some(json!({ "include_usage": true }))),
        ("response_format", format),
        ("reasoning_effort", effort.map(Value::from)),
        ("temperature", terms.temperature(request)),
    ];
    terms.set_optional(&mut body, optional);
    body
}

pub(super) fn tools(request: &Request) -> Value {
    let tools = request.tools.iter().map(|tool| {
        let (name, parameters) = (wire_name(&tool.name), schema::for_tool(&tool.parameters));
        let function = json!({ "name": name, "description": tool.description, "parameters": parameters });
        json!({ "type": "function", "function": function })
    });
    tools.collect()
}

pub(super) fn system_message(request: &Request) -> Option<Value> {
    let system = prompt::system(request);
    (!system.is_empty()).then(|| json!({ "role": "system", "content": system }))
}

fn messages(request: &Request, terms: &Terms) -> Vec<Value> {
    let mut messages = Vec::from_iter(system_message(request));
    for turn in prompt::turns(request, terms) {
        match turn {
            Turn::Text { role, text } => messages.push(json!({ "role": role, "content": text })),
            Turn::Calls { calls, verbatim } => {
                messages
                    .push(json!({ "role": "assistant", "content": "", "tool_calls": signed(&calls, verbatim, terms) }));
                for made in calls {
                    messages.push(json!({ "role": "tool", "tool_call_id": made.id, "content": made.result }));
                }
            }
        }
    }
    messages
}

/// A reply's calls, each with what Gemini sent beside it. It signs only the first of several.
fn signed(calls: &[MadeCall], verbatim: Option<&Verbatim>, terms: &Terms) -> Vec<Value> {
    let mut signed = Vec::new();
    for (number, made) in calls.iter().enumerate() {
        let function = json!({ "name": wire_name(&made.call.tool), "arguments": made.call.arguments.to_string() });
        let mut call = json!({ "id": made.id, "type": "function", "function": function });
        let extra = verbatim.and_then(|verbatim| verbatim.parts.get(number)).filter(|extra| !extra.is_null());
        if let Some(extra) = extra {
            call["extra_content"] = extra.clone();
        } else if number == 0 && terms.learned.knows(Lesson::WantsSignatures) {
            call["extra_content"] = json!({ "google": { "thought_signature": NO_SIGNATURE } });
        }
        signed.push(call);
    }
    signed
}

/// A call's arguments, which come as pieces of text or as one object.
pub(super) fn arguments(function: &Value) -> String {
    match &function["arguments"] {
        Value::Null => String::new(),
        Value::String(part) => part.clone(),
        whole => whole.to_string(),
    }
}

/// Takes one chunk of the stream.
pub(super) fn read(chunk: &Value, reply: &mut Reply) {
    let choice = &chunk["choices"][0];
    let delta = &choice["delta"];
    reply.thought.push_str(delta["reasoning_content"].as_str().or(delta["reasoning"].as_str()).unwrap_or_default());
    reply.text(delta["content"].as_str().or(delta["refusal"].as_str()).unwrap_or_default());
    for call in delta["tool_calls"].as_array().into_iter().flatten() {
        let function = &call["function"];
        let number = reply.call_part(
            call["index"].as_u64(),
            call["id"].as_str(),
            function["name"].as_str(),
            &arguments(function),
        );
        if let Some(extra) = call.get("extra_content").filter(|extra| extra.is_object()) {
            reply.parts.resize(reply.parts.len().max(number + 1), Value::Null);
            reply.parts[number] = extra.clone();
        }
    }
    reply.end = match choice["finish_reason"].as_str() {
        None | Some("") => reply.end,
        Some("length") => Some(End::CutOff),
        Some("content_filter") => Some(End::Declined),
        Some(_) => Some(End::Complete),
    };
    let usage = &chunk["usage"];
    if let Some((input, written)) = usage["prompt_tokens"].as_u64().zip(usage["completion_tokens"].as_u64()) {
        let detail = |name: &str| usage["prompt_tokens_details"][name].as_u64().unwrap_or(0);
        // Thinking that is charged may show only in the total.
        let output = written.max(usage["total_tokens"].as_u64().unwrap_or(0).saturating_sub(input));
        reply.usage =
            Usage { input, cached: detail("cached_tokens"), cache_written: detail("cache_write_tokens"), output };
        reply.is_usage_final = reply.end.is_some();
    }
}

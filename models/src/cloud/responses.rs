//! OpenAI's Responses protocol, the only one by which its newer models take tools.

use serde_json::{Value, json};

use super::prompt::{self, Turn, wire_name};
use super::protocol::Terms;
use super::reply::{End, Reply};
use crate::{Request, Usage, schema};

/// The server refuses a lower limit.
pub(super) const FEWEST_TOKENS: usize = 16;

pub(super) fn body(request: &Request, terms: &Terms) -> Value {
    let mut body = json!({
        "model": terms.model,
        "stream": true,
        // By default the server keeps each exchange.
        "store": false,
        "max_output_tokens": terms.max_tokens,
        "input": input(request, terms),
    });
    let system = prompt::system(request);
    if !system.is_empty() {
        body["instructions"] = system.into();
    }
    if !request.tools.is_empty() {
        // A strict tool would have to be given each of its optional arguments.
        let tools = request.tools.iter().map(|tool| {
            json!({
                "type": "function",
                "name": wire_name(&tool.name),
                "description": tool.description,
                "parameters": schema::for_tool(&tool.parameters),
                "strict": false,
            })
        });
        body["tools"] = tools.collect();
    }
    let format =
        |schema| json!({ "format": { "type": "json_schema", "name": "reply", "schema": schema, "strict": false } });
    let optional = [
        ("text", prompt::schema(request).map(format)),
        ("reasoning", terms.thinks.then(|| json!({ "effort": "low" }))),
        ("include", terms.thinks.then(|| json!(["reasoning.encrypted_content"]))),
        ("temperature", terms.temperature(request)),
    ];
    terms.set_optional(&mut body, optional);
    body
}

fn input(request: &Request, terms: &Terms) -> Vec<Value> {
    // Reasoning without its content only points at what the server was told not to keep.
    let stands_alone = |item: &Value| item["type"] != "reasoning" || item["encrypted_content"].is_string();
    let mut items = Vec::new();
    for turn in prompt::turns(request, terms) {
        match turn {
            Turn::Text { role, text } => items.push(json!({ "role": role, "content": text })),
            Turn::Calls { calls, verbatim } => {
                match verbatim.filter(|verbatim| verbatim.parts.iter().all(stands_alone)) {
                    Some(verbatim) => items.extend_from_slice(&verbatim.parts),
                    None => items.extend(calls.iter().map(|made| {
                        let (name, arguments) = (wire_name(&made.call.tool), made.call.arguments.to_string());
                        json!({ "type": "function_call", "call_id": made.id, "name": name, "arguments": arguments })
                    })),
                }
                for made in calls {
                    items.push(json!({ "type": "function_call_output", "call_id": made.id, "output": made.result }));
                }
            }
        }
    }
    items
}

/// Takes one event.
pub(super) fn read(event: &Value, reply: &mut Reply) {
    let (item, response) = (&event["item"], &event["response"]);
    match event["type"].as_str().unwrap_or_default() {
        "response.output_text.delta" | "response.refusal.delta" => {
            reply.text(event["delta"].as_str().unwrap_or_default());
        }
        "response.output_item.done" => {
            if item["type"] == "function_call" {
                let arguments = item["arguments"].as_str().unwrap_or_default();
                reply.call_part(None, item["call_id"].as_str(), item["name"].as_str(), arguments);
            }
            reply.parts.push(item.clone());
        }
        "response.completed" => reply.finish(End::Complete, usage(&response["usage"])),
        "response.incomplete" => {
            let is_declined = response["incomplete_details"]["reason"] == "content_filter";
            reply.finish(if is_declined { End::Declined } else { End::CutOff }, usage(&response["usage"]));
        }
        _ => {}
    }
}

fn usage(usage: &Value) -> Usage {
    let count = |tokens: &Value| tokens.as_u64().unwrap_or(0);
    let details = &usage["input_tokens_details"];
    Usage {
        input: count(&usage["input_tokens"]),
        cached: count(&details["cached_tokens"]),
        cache_written: count(&details["cache_write_tokens"]),
        output: count(&usage["output_tokens"]),
    }
}

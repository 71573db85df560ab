//! Ollama's own protocol. Its compatible ones can't set the context, and cut a longer prompt in silence.

use std::time::Duration;

use ember_guard::net::explain;
use ember_protocol::{ErrorCode, Result};
use reqwest::Method;
use serde_json::{Value, json};

use super::endpoint::Endpoint;
use super::learned::Lesson;
use super::openai;
use super::prompt::{self, Turn, wire_name};
use super::protocol::Terms;
use super::reply::{End, Reply};
use crate::{Request, Usage, estimate_tokens};

/// Room for the reader's prompt and a short conversation, so that most calls share one size.
const SMALLEST_WINDOW: usize = 8192;
/// Ollama gives its version at once, even while it writes.
const VERSION_TIMEOUT: Duration = Duration::from_secs(5);

/// What Ollama says of a model.
#[derive(Debug, Clone)]
pub(super) struct Shown {
    pub context: Option<usize>,
    /// It runs on another computer, whatever its name.
    pub is_remote: bool,
    takes_tools: bool,
    /// The value of `think` at which it thinks least.
    least_thinking: Value,
}

impl Shown {
    fn read(shown: &Value) -> Self {
        let has = |ability: &str| shown["capabilities"].as_array().map(|all| all.contains(&json!(ability)));
        let least_thinking = match shown["thinking"]["values"].as_array() {
            Some(values) if values.contains(&json!(false)) => json!(false),
            Some(levels) => levels.first().cloned().unwrap_or_default(),
            // Told not to think, a model that can't stop writes its thoughts into the answer.
            None if has("thinking") == Some(true) => Value::Null,
            None => json!(false),
        };
        let about = &shown["model_info"];
        let family = about["general.architecture"].as_str().unwrap_or_default();
        Self {
            context: about[format!("{family}.context_length")].as_u64().and_then(|tokens| tokens.try_into().ok()),
            is_remote: shown["remote_host"].as_str().is_some_and(|host| !host.is_empty()),
            takes_tools: has("tools") != Some(false),
            least_thinking,
        }
    }

    pub fn must_think(&self) -> bool {
        self.least_thinking != false
    }
}

/// Whether a name is of one of Ollama's cloud models, which it relays.
pub(super) fn is_cloud_name(model: &str) -> bool {
    let name = model.trim().to_lowercase();
    name.ends_with("-cloud") || name.ends_with(":cloud")
}

/// Asks a server whether it is Ollama, and then about the model. What can't be settled is left for the next call.
pub(super) async fn examine(endpoint: &Endpoint, model: &str) -> Result<()> {
    let request = endpoint.request(Method::GET, "../api/version").await?.timeout(VERSION_TIMEOUT);
    let Ok(response) = request.send().await else { return Ok(()) };
    let mut ollama = None;
    if response.json::<Value>().await.is_ok_and(|answer| answer["version"].is_string()) {
        let request = endpoint.request(Method::POST, "../api/show").await?.json(&json!({ "model": model }));
        let shown = match endpoint.send(request.timeout(endpoint.patience)).await {
            Ok(response) => response.json().await.map_err(|error| explain(&error))?,
            // The call itself will say that the model is unknown.
            Err(failure) if failure.error.code == ErrorCode::NotFound => return Ok(()),
            Err(failure) => return Err(failure.error),
        };
        ollama = Some(Shown::read(&shown));
    }
    endpoint.learn(model, |learned| {
        learned.is_examined = true;
        learned.ollama = ollama;
    });
    Ok(())
}

pub(super) fn body(request: &Request, terms: &Terms) -> Value {
    let mut body = json!({ "model": terms.model, "stream": true, "messages": messages(request, terms) });
    let shown = terms.learned.ollama.as_ref();
    if !request.tools.is_empty() && shown.is_some_and(|shown| shown.takes_tools) {
        body["tools"] = openai::tools(request);
    }
    let needed = estimate_tokens(&body.to_string()).saturating_add(terms.max_tokens);
    let window = needed.min(terms.context).next_power_of_two().max(SMALLEST_WINDOW).max(terms.learned.window);
    body["options"] = json!({ "num_ctx": window.min(terms.context), "num_predict": terms.max_tokens });
    if let Some(temperature) = terms.temperature(request) {
        body["options"]["temperature"] = temperature;
    }
    body["truncate"] = false.into();
    body["shift"] = false.into();
    body["think"] = match shown {
        Some(shown) if !terms.learned.knows(Lesson::ThinksTooLong) => shown.least_thinking.clone(),
        _ => false.into(),
    };
    if let Some(schema) = prompt::schema(request) {
        body["format"] = schema.clone();
        crate::schema::for_grammar(&mut body["format"]);
    }
    body
}

fn messages(request: &Request, terms: &Terms) -> Vec<Value> {
    let mut messages = Vec::from_iter(openai::system_message(request));
    for turn in prompt::turns(request, terms) {
        match turn {
            Turn::Text { role, text } => messages.push(json!({ "role": role, "content": text })),
            Turn::Calls { calls, verbatim } => {
                let made = calls.iter().map(|made| {
                    let function = json!({ "name": wire_name(&made.call.tool), "arguments": made.call.arguments });
                    json!({ "id": made.id, "function": function })
                });
                let mut message = json!({ "role": "assistant", "content": "", "tool_calls": Vec::from_iter(made) });
                if let Some(thinking) = verbatim.and_then(|verbatim| verbatim.parts.first()) {
                    message["thinking"] = thinking.clone();
                }
                messages.push(message);
                messages.extend(calls.iter().map(|made| {
                    let name = wire_name(&made.call.tool);
                    json!({ "role": "tool", "tool_name": name, "tool_call_id": made.id, "content": made.result })
                }));
            }
        }
    }
    messages
}

/// Takes one line of the stream.
pub(super) fn read(line: &Value, reply: &mut Reply) {
    let message = &line["message"];
    reply.thought.push_str(message["thinking"].as_str().unwrap_or_default());
    reply.text(message["content"].as_str().unwrap_or_default());
    for call in message["tool_calls"].as_array().into_iter().flatten() {
        let function = &call["function"];
        reply.call_part(None, call["id"].as_str(), function["name"].as_str(), &openai::arguments(function));
    }
    if line["done"] == true {
        let [input, output] = ["prompt_eval_count", "eval_count"].map(|field| line[field].as_u64().unwrap_or(0));
        let end = if line["done_reason"] == "length" { End::CutOff } else { End::Complete };
        reply.parts.extend((!reply.thought.is_empty()).then(|| json!(reply.thought)));
        reply.finish(end, Usage { input, output, ..Usage::default() });
    }
}

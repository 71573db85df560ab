//! Ollama, OpenAI, Anthropic and Gemini, as loopback servers that keep to each service's documented shapes and rules.

use std::sync::Arc;

use axum::Router;
use axum::http::{StatusCode, Uri};
use ember_models::{ChatMessage, Cloud, Model, Request, ToolOffer};
use ember_protocol::{Abilities, Decision, DeclareOwnServer, GetOwnServer, Money, Placement, Run, RunStatus};
use ember_tests::servers::serve;
use ember_tests::{Rig, Script};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use crate::mcp::{add_schemas_server, booking};

const RIDDLE: &str = "Why is the sea salty?";
const ANSWER: &str = "Rivers carry salt there.";
const HERE: &str = "From the local model.";

type Answer = (StatusCode, String);

/// Ember, with a server as her cloud.
struct Served {
    rig: Rig,
    /// The body of each request for a reply.
    sent: Arc<Mutex<Vec<Value>>>,
}

impl Served {
    /// `answer` gets each request's path and body.
    async fn by(provider: &str, model: &str, answer: fn(&str, &Value) -> Answer) -> Self {
        let sent: Arc<Mutex<Vec<Value>>> = Arc::default();
        let kept = sent.clone();
        let handle = async move |uri: Uri, body: String| {
            let body: Value = serde_json::from_str(&body).unwrap_or_default();
            kept.lock().extend((body["stream"] == true).then(|| body.clone()));
            answer(uri.path(), &body)
        };
        let (url, rig) = (serve(|_| Router::new().fallback(handle)).await, Rig::new(&Script::new(|_| HERE)));
        for (key, value) in [("cloud.provider", provider), ("cloud.url", &url), ("cloud.model", model)] {
            rig.set(key, value);
        }
        rig.set("mode", "performance");
        Self { rig, sent }
    }

    /// Makes it free, and trusts it with tools.
    fn free(self) -> Self {
        self.rig.set("cloud.input_price", "0");
        self.rig.set("cloud.output_price", "0");
        self.cloud().model().unwrap().record_abilities(Abilities::ALL).unwrap();
        self
    }

    fn cloud(&self) -> Cloud {
        Cloud::new(self.rig.ember.state().clone(), self.rig.context().net)
    }

    async fn declare_local(&self) {
        self.rig.shell.will(Decision::Approve);
        self.rig.ember.run(DeclareOwnServer { is_local: true }).await.unwrap();
    }

    async fn tool_loop(&self, tool: &str) -> Run {
        let constraints = json!({ "toolsAllowed": [tool] });
        let step = json!({ "id": "act", "type": "toolExecution", "description": "Do it", "constraints": constraints });
        self.rig.run_plan(json!([step])).await
    }

    fn last(&self) -> Value {
        self.sent.lock().last().unwrap().clone()
    }
}

fn events(events: impl IntoIterator<Item = Value>) -> Answer {
    (StatusCode::OK, events.into_iter().map(|event| format!("data: {event}\n\n")).collect())
}

fn refusal(message: &str) -> Answer {
    (StatusCode::BAD_REQUEST, json!({ "error": { "type": "invalid_request_error", "message": message } }).to_string())
}

fn not_found() -> Answer {
    (StatusCode::NOT_FOUND, String::new())
}

fn chat_reply(delta: Value, reason: &str, prompt_tokens: usize) -> Answer {
    let usage = json!({ "prompt_tokens": prompt_tokens, "completion_tokens": 5 });
    events([json!({ "choices": [{ "delta": delta, "finish_reason": reason }], "usage": usage })])
}

fn words_in(body: &Value) -> usize {
    body["messages"].to_string().split_whitespace().count()
}

/// Its models think for 2,000 tokens where they may. `endless` never stops, and `always` can't be stopped.
fn ollama(path: &str, body: &Value) -> Answer {
    let model = body["model"].as_str().unwrap_or_default();
    match path {
        "/api/version" => return (StatusCode::OK, json!({ "version": "0.40.0" }).to_string()),
        "/api/show" => {
            let context = if model == "short" { 2048 } else { 40_960 };
            let about = json!({ "general.architecture": "qwen3", "qwen3.context_length": context });
            let mut shown = json!({ "capabilities": ["completion", "tools", "thinking"], "model_info": about });
            match model {
                "always" | "endless" => {}
                "alias" => shown["remote_host"] = "https://ollama.example".into(),
                _ => shown["thinking"] = json!({ "values": [false, true], "default": true }),
            }
            return (StatusCode::OK, shown.to_string());
        }
        "/api/chat" => {}
        _ => return chat_reply(json!({ "reasoning": "Let me think." }), "length", 10),
    }
    let options = &body["options"];
    let is_too_long = words_in(body) as u64 > options["num_ctx"].as_u64().unwrap_or(4096);
    if is_too_long && body["truncate"] == false {
        return (
            StatusCode::BAD_REQUEST,
            json!({ "error": "the input length exceeds the context length" }).to_string(),
        );
    }
    let thinks = body["think"] != false;
    let is_used_up = thinks && (model == "endless" || options["num_predict"].as_u64() < Some(2000));
    let said = match body["messages"].as_array().unwrap().last().unwrap() {
        _ if is_used_up => json!({}),
        _ if is_too_long => json!({ "content": "What was the question?" }),
        _ if !thinks && model == "always" => json!({ "content": "Okay, the user asks" }),
        last if last["role"] == "tool" => json!({ "content": last["content"] }),
        _ if body["tools"].is_array() => {
            json!({ "tool_calls": [{ "function": { "name": "calculate", "arguments": { "expression": "6*7" } } }] })
        }
        _ => json!({ "content": ANSWER }),
    };
    let thought = json!({ "message": { "thinking": if thinks { "Let me think." } else { "" } }, "done": false });
    let reason = if is_used_up { "length" } else { "stop" };
    let end = json!({ "done": true, "done_reason": reason, "prompt_eval_count": 10, "eval_count": 5 });
    (StatusCode::OK, format!("{thought}\n{}\n{end}\n", json!({ "message": said, "done": false })))
}

#[tokio::test]
async fn ollamas_thinking_leaves_room_for_the_reply_and_its_tools_work() {
    for (model, requests) in [("qwen3:8b", 1), ("always", 1), ("endless", 2)] {
        let served = Served::by("openai", model, ollama).await.free();
        let run = served.rig.say(RIDDLE).await;
        assert_eq!((&*run.reply, run.caveats.len(), served.sent.lock().len()), (ANSWER, 0, requests), "{run:#?}");
        assert!(served.tool_loop("calculate").await.reply.contains("42"), "{model}");
    }
}

#[tokio::test]
async fn ollama_reads_a_long_prompt_whole_or_the_reply_says_that_it_could_not() {
    let long = format!("{RIDDLE} {}", "I do wonder so. ".repeat(2200));
    let served = Served::by("openai", "qwen3:8b", ollama).await.free();
    for (conversation, text) in [("long", &*long), ("brief", RIDDLE)] {
        assert_eq!(served.rig.say_in(conversation, text).await.reply, ANSWER);
    }
    let windows: Vec<Value> = served.sent.lock().iter().map(|body| body["options"]["num_ctx"].clone()).collect();
    assert_eq!(windows[0], windows[1], "another size would load the model again");

    let run = Served::by("openai", "short", ollama).await.free().rig.say(&long).await;
    assert!(run.reply == HERE && run.caveats.concat().contains("exceeds the context"), "{:?}", run.caveats);
}

#[tokio::test]
async fn behind_a_proxy_thinking_gets_room_and_a_cut_prompt_is_told() {
    let proxy = |path: &str, body: &Value| match path {
        "/v1/chat/completions" if body["max_tokens"].as_u64() < Some(2000) => {
            chat_reply(json!({ "reasoning": "Let me think." }), "length", 10)
        }
        "/v1/chat/completions" => chat_reply(json!({ "content": ANSWER }), "stop", words_in(body).min(4096)),
        _ => not_found(),
    };
    let served = Served::by("openai", "qwen3:8b", proxy).await.free();
    assert_eq!(served.rig.say(RIDDLE).await.reply, ANSWER);
    let run = served.rig.say_in("long", &format!("{RIDDLE} {}", "I do wonder so. ".repeat(2200))).await;
    assert!(run.reply == HERE && run.caveats.concat().contains("read only 4096 tokens"), "{:?}", run.caveats);
}

#[tokio::test]
async fn a_server_declared_local_needs_no_price_budget_or_leave() {
    let served = Served::by("openai", "qwen3:8b", ollama).await;
    let rig = &served.rig;
    rig.set("budget.monthly", "0");
    rig.set("profile.name", "Imogen");
    rig.say_in("earlier", "I'm allergic to hazelnuts, by the way.").await;
    let is_answered = async || rig.ember.run(GetOwnServer {}).await.unwrap().unwrap().is_answered;
    assert!(rig.ember.run(DeclareOwnServer { is_local: true }).await.is_err(), "nobody approved it");
    assert!(rig.say(RIDDLE).await.caveats.concat().contains("no known price") && !is_answered().await);
    rig.ember.run(DeclareOwnServer { is_local: false }).await.unwrap();
    assert_eq!((&*rig.say_in("relay", RIDDLE).await.reply, is_answered().await), (HERE, true));

    served.declare_local().await;
    let run = rig.say_in("local", "What am I allergic to?").await;
    assert_eq!((&*run.reply, &*run.placements, run.cost_usd), (ANSWER, &[Placement::Local][..], Money::ZERO));
    assert!(["hazelnut", "Imogen"].iter().all(|word| served.last().to_string().contains(word)));
    rig.set("cloud.url", &serve(|_| Router::new()).await);
    assert!(!is_answered().await, "another server is another question");
}

#[tokio::test]
async fn ollamas_cloud_models_stay_cloud_on_a_server_declared_local() {
    for model in ["gpt-oss:120b-cloud", "glm:cloud", "alias"] {
        let served = Served::by("openai", model, ollama).await.free();
        let rig = &served.rig;
        rig.set("mode", "economy");
        rig.say_in("earlier", "I'm allergic to hazelnuts, by the way.").await;
        rig.set("mode", "performance");
        served.declare_local().await;
        assert_eq!(rig.say("What am I allergic to?").await.reply, HERE, "{model}");
        assert!(rig.say_in("open", RIDDLE).await.placements.contains(&Placement::Cloud));
        rig.set("local_only", "true");
        assert!(rig.say_in("closed", RIDDLE).await.caveats.concat().contains("Local-only"));
        assert!(served.sent.lock().len() == 1 && !served.last().to_string().contains("hazelnut"));
    }
}

/// A model that takes tools only through Responses, and wants its reasoning back.
fn openai(path: &str, body: &Value) -> Answer {
    match path {
        "/v1/responses" => {}
        "/v1/chat/completions" if body["reasoning_effort"] == "none" => {
            return refusal("Unsupported value: 'reasoning_effort' does not support 'none' with this model.");
        }
        "/v1/chat/completions" => {
            return refusal(
                "Function tools with reasoning_effort are not supported. Please use /v1/responses instead.",
            );
        }
        _ => return not_found(),
    }
    if !body["temperature"].is_null() || body["store"] != false || body["tools"][0]["name"] != "calculate" {
        return refusal("Unsupported parameter.");
    }
    let usage =
        json!({ "input_tokens": 100, "input_tokens_details": { "cache_write_tokens": 100 }, "output_tokens": 10 });
    let completed = json!({ "type": "response.completed", "response": { "error": null, "usage": usage } });
    let reasoning = json!({ "type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "sealed" });
    let arguments = r#"{"expression":"6*7"}"#;
    let call =
        json!({ "type": "function_call", "id": "fc_1", "call_id": "c1", "name": "calculate", "arguments": arguments });
    match &body["input"].as_array().unwrap()[..] {
        [.., thought, called, result] if *thought == reasoning && *called == call && result["call_id"] == "c1" => {
            events([json!({ "type": "response.output_text.delta", "delta": result["output"] }), completed])
        }
        [_] => {
            let done = |item| json!({ "type": "response.output_item.done", "item": item });
            events([done(reasoning), done(call), completed])
        }
        _ => refusal("A function call came without its item."),
    }
}

#[tokio::test]
async fn openais_newer_models_take_tools_through_responses() {
    let served = Served::by("openai", "gpt-6.2-sol", openai).await;
    let run = served.tool_loop("calculate").await;
    assert!(run.reply.contains("42") && run.caveats.is_empty(), "{run:#?}");
    // Twice, 100 tokens written to the cache at $2.50 a million, and 10 at $10.
    assert_eq!(run.cost_usd.micros(), 700);

    // OpenAI's own service is never tried the old way. This only builds the request.
    served.rig.set("cloud.url", "");
    let request = Request::new(vec![ChatMessage::User(RIDDLE.into())], 5);
    let body: Value = serde_json::from_str(&served.cloud().model().unwrap().body(&request)).unwrap();
    assert_eq!((&body["input"][0]["content"], &body["reasoning"]["effort"]), (&json!(RIDDLE), &json!("low")));
}

/// It thinks and makes two calls, and wants that reply back whole.
fn anthropic(path: &str, body: &Value) -> Answer {
    if path != "/v1/messages" {
        return not_found();
    }
    let start = |index, block| json!({ "type": "content_block_start", "index": index, "content_block": block });
    let delta = |index, delta| json!({ "type": "content_block_delta", "index": index, "delta": delta });
    let call = |id, input| json!({ "type": "tool_use", "id": id, "name": "calculate", "input": input });
    let say = |text: &str| vec![start(0, json!({ "type": "text", "text": "" })), delta(0, json!({ "text": text }))];
    let whole = json!([
        { "type": "thinking", "thinking": "Two sums.", "signature": "sealed" },
        call("a", json!({ "expression": "6*7" })),
        call("b", json!({ "expression": "7*8" })),
    ]);
    let format = body["output_config"]["format"].to_string();
    let mut reply = match &body["messages"].as_array().unwrap()[..] {
        _ if ["exclusiveM", "oneOf", "\"not\"", "slug", "propertyNames"].iter().any(|word| format.contains(word)) => {
            return refusal("output_config.format.schema: a keyword is not supported");
        }
        _ if body["tools"].is_null() => say(r#"{"seats": 2, "room": "snug", "guest": "kim", "extras": []}"#),
        [_] => vec![
            start(0, json!({ "type": "thinking", "thinking": "" })),
            delta(0, json!({ "type": "thinking_delta", "thinking": "Two sums." })),
            delta(0, json!({ "type": "signature_delta", "signature": "sealed" })),
            start(1, call("a", json!({}))),
            delta(1, json!({ "partial_json": r#"{"expression":"6*7"}"# })),
            start(2, call("b", json!({}))),
            delta(2, json!({ "partial_json": r#"{"expression":"7*8"}"# })),
        ],
        [_, reply, results] if reply["content"] == whole => say(results["content"][1]["content"].as_str().unwrap()),
        _ => return refusal("Expected `thinking` or `redacted_thinking`, but found `tool_use`."),
    };
    reply.push(json!({ "type": "message_stop" }));
    events(reply)
}

#[tokio::test]
async fn claudes_thinking_goes_back_after_its_own_prompt_only() {
    let served = Served::by("anthropic", "claude-sonnet-5-6", anthropic).await;
    let run = served.tool_loop("calculate").await;
    assert!(run.reply.contains("56") && run.caveats.is_empty(), "{run:#?}");

    let tools = vec![ToolOffer { name: "calculate".into(), description: String::new(), parameters: json!({}) }];
    let mut request = Request { tools, ..Request::new(vec![ChatMessage::User("Two sums".into())], 50) };
    let model = served.cloud().model().unwrap();
    let reply = model.generate(request.clone(), &mut |_| {}, &CancellationToken::new()).await.unwrap();
    for (id, call) in reply.calls {
        request.messages.push(ChatMessage::ToolUse { id, call, result: "42".into(), verbatim: reply.verbatim.clone() });
    }
    assert!(model.body(&request).contains("sealed"));
    request.messages[0] = ChatMessage::User("Other sums".into());
    assert!(!model.body(&request).contains("sealed"));
}

#[tokio::test]
async fn claude_takes_an_mcp_servers_schema() {
    let served = Served::by("anthropic", "claude-haiku-5-5", anthropic).await;
    add_schemas_server(&served.rig).await;
    let run = served.rig.run_plan(booking()).await;
    assert_eq!((run.status, &run.actions[0].arguments["room"]), (RunStatus::Waiting, &json!("snug")), "{run:#?}");
    assert_eq!(served.sent.lock().len(), 1);
    assert_eq!(served.last()["output_config"]["format"]["schema"]["properties"]["seats"], json!({ "type": "integer" }));
}

/// It refuses a call that comes back unsigned, and lists its errors.
fn gemini(path: &str, body: &Value) -> Answer {
    let refusal =
        |message| (StatusCode::BAD_REQUEST, json!([{ "error": { "code": 400, "message": message } }]).to_string());
    if path != "/v1/chat/completions" {
        return not_found();
    }
    let Some(tool) = body["tools"][0]["function"]["name"].as_str() else { return refusal("API key not valid.") };
    let called = &body["messages"][2]["tool_calls"][0];
    if called.is_null() {
        let arguments = if tool == "calculate" { r#"{"expression":"6*7"}"# } else { r#"{"path":"old.txt"}"# };
        let signed = json!({ "google": { "thought_signature": "sealed" } });
        let call = json!({ "id": "", "function": { "name": tool, "arguments": arguments }, "extra_content": signed });
        return chat_reply(json!({ "tool_calls": [call] }), "stop", 10);
    }
    match called["extra_content"]["google"]["thought_signature"].as_str() {
        Some(signature) => chat_reply(json!({ "content": format!("It came back {signature}.") }), "stop", 10),
        None => refusal("Function call is missing a thought_signature in functionCall parts."),
    }
}

#[tokio::test]
async fn gemini_gets_its_signatures_back_and_its_errors_are_read() {
    let served = Served::by("openai", "gemini-flash", gemini).await.free();
    assert_eq!(served.tool_loop("calculate").await.reply, "It came back sealed.");
    assert!(served.rig.say(RIDDLE).await.caveats.concat().contains("API key not valid"));

    // After a dialog the step starts again, from the stored call.
    std::fs::write(served.rig.grant_folder().join("old.txt"), "Old").unwrap();
    served.rig.shell.will(Decision::Deny);
    let run = served.tool_loop("files.delete").await;
    assert!(run.reply.starts_with("It came back skip_thought_signature_validator."), "{run:#?}");
}

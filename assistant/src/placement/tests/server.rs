//! A loopback server that speaks both cloud protocols, with their faults.

use std::collections::VecDeque;
use std::sync::Arc;

use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};

/// The tokens that the server says each whole reply took.
pub const INPUT_TOKENS: u64 = 100;
pub const OUTPUT_TOKENS: u64 = 10;

/// How the server answers one request. After its script it answers [`Answer::Text`].
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Answer {
    Text,
    NoUsage,
    /// A status, a `retry-after` in seconds, and the error's type and message.
    Status(u16, Option<u32>, &'static str),
    ErrorAfter200,
    Cut,
    Stall,
    /// A tool's name and arguments.
    Call(&'static str, &'static str),
    /// A well-formed call that the length limit ended.
    CallCutOff,
}

/// A request as it arrived.
#[derive(Clone)]
pub struct Seen {
    pub head: String,
    pub body: String,
}

pub struct Server {
    pub url: String,
    pub seen: Arc<Mutex<Vec<Seen>>>,
}

pub async fn start(script: &[Answer]) -> Server {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let server = Server { url: format!("http://{}/v1", listener.local_addr().unwrap()), seen: Arc::default() };
    let (seen, script) = (server.seen.clone(), Arc::new(Mutex::new(VecDeque::from_iter(script.iter().copied()))));
    tokio::spawn(async move {
        while let Ok((stream, _)) = listener.accept().await {
            tokio::spawn(answer(BufReader::new(stream), script.clone(), seen.clone()));
        }
    });
    server
}

async fn answer(
    mut stream: BufReader<TcpStream>,
    script: Arc<Mutex<VecDeque<Answer>>>,
    seen: Arc<Mutex<Vec<Seen>>>,
) -> std::io::Result<()> {
    let mut head = String::new();
    while stream.read_line(&mut head).await? > 2 {}
    if head.starts_with("GET ") {
        return stream.write_all(b"HTTP/1.1 404 \r\nconnection: close\r\n\r\n").await;
    }
    let answer = script.lock().pop_front().unwrap_or(Answer::Text);
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    let mut body = String::new();
    (&mut stream).take(length.unwrap_or(0)).read_to_string(&mut body).await?;
    seen.lock().push(Seen { head: head.clone(), body });
    let (status, body) = match answer {
        Answer::Status(status, after, kind) => {
            let after = after.map(|seconds| format!("\r\nretry-after: {seconds}")).unwrap_or_default();
            (format!("{status} {after}"), error(kind).to_string())
        }
        _ if head.starts_with("POST /v1/messages ") => ("200 ".into(), stream_of(answer, anthropic(answer))),
        _ => ("200 ".into(), stream_of(answer, openai(answer))),
    };
    stream.write_all(format!("HTTP/1.1 {status}\r\nconnection: close\r\n\r\n{body}").as_bytes()).await?;
    if answer == Answer::Stall {
        stream.read_u8().await?;
    }
    Ok(())
}

/// The events up to the first words, and the rest.
type Events = (Vec<Value>, Vec<Value>);

fn stream_of(answer: Answer, (mut events, rest): Events) -> String {
    match answer {
        Answer::Cut | Answer::Stall => {}
        Answer::ErrorAfter200 => events.push(error("overloaded_error")),
        _ => events.extend(rest),
    }
    let line =
        |event: &Value| format!(": ping\n\ndata: {}\n\n", event.as_str().map_or(event.to_string(), str::to_owned));
    events.iter().map(line).collect()
}

fn error(kind: &str) -> Value {
    json!({ "type": "error", "error": { "type": kind, "message": kind } })
}

fn call(answer: Answer) -> Option<(&'static str, &'static str)> {
    match answer {
        Answer::Call(name, arguments) => Some((name, arguments)),
        Answer::CallCutOff => Some(("web_search", "{}")),
        _ => None,
    }
}

fn anthropic(answer: Answer) -> Events {
    let usage = |usage| if answer == Answer::NoUsage { Value::Null } else { usage };
    let input = json!({
        "input_tokens": INPUT_TOKENS - 30, "cache_read_input_tokens": 30, "cache_creation_input_tokens": null,
        "output_tokens": 1,
    });
    let delta = |index, delta| json!({ "type": "content_block_delta", "index": index, "delta": delta });
    let first = vec![
        json!({ "type": "message_start", "message": { "usage": usage(input) } }),
        json!({ "type": "something_new" }),
        delta(0, json!({ "type": "thinking_delta", "thinking": "Hm." })),
        delta(1, json!({ "type": "text_delta", "text": "From the " })),
    ];
    let mut rest = vec![delta(1, json!({ "type": "text_delta", "text": "cloud." }))];
    if let Some((name, arguments)) = call(answer) {
        let block = json!({ "type": "tool_use", "id": "one", "name": name, "input": {} });
        rest.push(json!({ "type": "content_block_start", "index": 2, "content_block": block }));
        let parts = [&arguments[..1], &arguments[1..]];
        rest.extend(parts.map(|part| delta(2, json!({ "type": "input_json_delta", "partial_json": part }))));
    }
    let reason = if answer == Answer::CallCutOff { "max_tokens" } else { "end_turn" };
    let output = usage(json!({ "output_tokens": OUTPUT_TOKENS }));
    rest.push(json!({ "type": "message_delta", "delta": { "stop_reason": reason }, "usage": output }));
    rest.push(json!({ "type": "message_stop" }));
    (first, rest)
}

fn openai(answer: Answer) -> Events {
    let delta = |delta| json!({ "choices": [{ "delta": delta, "finish_reason": null }], "usage": null });
    let mut rest = vec![delta(json!({ "content": "cloud." }))];
    if let Some((name, arguments)) = call(answer) {
        rest.push(delta(
            json!({ "tool_calls": [{ "id": "one", "function": { "name": name, "arguments": &arguments[..1] } }] }),
        ));
        rest.push(delta(json!({ "tool_calls": [{ "function": { "arguments": &arguments[1..] } }] })));
    }
    let reason = if answer == Answer::CallCutOff { "length" } else { "stop" };
    rest.push(json!({ "choices": [{ "delta": {}, "finish_reason": reason }] }));
    if answer != Answer::NoUsage {
        rest.push(
            json!({ "choices": [], "usage": { "prompt_tokens": INPUT_TOKENS, "completion_tokens": OUTPUT_TOKENS } }),
        );
    }
    rest.push("[DONE]".into());
    (vec![delta(json!({ "reasoning_content": "Hm." })), delta(json!({ "content": "From the " }))], rest)
}

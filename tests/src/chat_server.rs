//! A scripted model for the real command: an OpenAI-compatible server on loopback.

use std::sync::Arc;
use std::time::Duration;

use axum::routing::post;
use axum::{Json, Router};
use ember_models::{ChatMessage, Request};
use ember_protocol::Abilities;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio_util::task::AbortOnDropHandle;

use crate::{Ember, reader};

/// Answers each request after a fixed wait, and keeps the requests.
pub struct ChatServer {
    pub url: String,
    received: Arc<Mutex<Received>>,
    _serving: AbortOnDropHandle<()>,
}

/// The messages of each request, as JSON text.
#[derive(Default)]
struct Received {
    readings: Vec<String>,
    others: Vec<String>,
}

impl ChatServer {
    /// Starts a server that passes the check of its abilities. `answer` gets a request's messages as JSON text.
    pub async fn start(wait: Duration, answer: fn(&str) -> String) -> Self {
        Self::able(Abilities::ALL, wait, answer).await
    }

    /// The same, with only these abilities.
    pub async fn able(abilities: Abilities, wait: Duration, answer: fn(&str) -> String) -> Self {
        let received: Arc<Mutex<Received>> = Arc::default();
        let seen = received.clone();
        let complete = move |Json(body): Json<Value>| async move {
            let messages = body["messages"].to_string();
            let delta = match reading(&body, abilities) {
                Some(delta) => {
                    seen.lock().readings.push(messages);
                    delta
                }
                None => {
                    seen.lock().others.push(messages.clone());
                    tokio::time::sleep(wait).await;
                    json!({"content": answer(&messages)})
                }
            };
            let text = json!({"choices": [{"delta": delta, "finish_reason": "stop"}]});
            let usage = json!({"choices": [], "usage": {"prompt_tokens": 10, "completion_tokens": 10}});
            ([("content-type", "text/event-stream")], format!("data: {text}\n\ndata: {usage}\n\ndata: [DONE]\n\n"))
        };
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}/v1", listener.local_addr().unwrap());
        let router = Router::new().route("/v1/chat/completions", post(complete));
        let serving = tokio::spawn(async { axum::serve(listener, router).await.unwrap() });
        Self { url, received, _serving: AbortOnDropHandle::new(serving) }
    }

    /// Starts a server that is there only to read, as the only model of a data folder.
    pub async fn reading_for(ember: &Ember) -> Self {
        let server = Self::start(Duration::ZERO, |_| "Unused.".into()).await;
        server.serve(ember);
        server
    }

    /// Makes it the only model of a data folder.
    pub fn serve(&self, ember: &Ember) {
        let settings = format!(
            "mode = 'performance'\nlocal.enabled = false\n[cloud]\nprovider = 'openai'\nurl = '{}'\nmodel = 'script'\n\
             allow_private = true\ninput_price = 0\noutput_price = 0\n",
            self.url
        );
        std::fs::create_dir_all(ember.home()).unwrap();
        std::fs::write(ember.home().join("settings.toml"), settings).unwrap();
    }

    /// The messages of each request so far, but for the [`Self::readings`].
    pub fn requests(&self) -> Vec<String> {
        self.received.lock().others.clone()
    }

    /// Those of the reader's requests, and of the check of the model's abilities.
    pub fn readings(&self) -> Vec<String> {
        self.received.lock().readings.clone()
    }

    /// Those of both kinds.
    pub fn everything(&self) -> Vec<String> {
        [self.readings(), self.requests()].concat()
    }
}

/// The answer to a request of the reader's or of the check's.
fn reading(body: &Value, abilities: Abilities) -> Option<Value> {
    if let Some(name) = body["tools"][0]["function"]["name"].as_str().filter(|name| name.starts_with("count_books")) {
        let call = json!({"index": 0, "id": "1", "function": {"name": name, "arguments": r#"{"shelf": 7}"#}});
        return Some(if abilities.plans { json!({"tool_calls": [call]}) } else { json!({"content": "Many."}) });
    }
    let message = |message: &Value| {
        let text = message["content"].as_str().unwrap_or_default().to_owned();
        match message["role"].as_str() {
            Some("system") => ChatMessage::System(text),
            Some("user") => ChatMessage::User(text),
            _ => ChatMessage::Assistant(text),
        }
    };
    let request = Request::new(body["messages"].as_array()?.iter().map(message).collect(), 0);
    let text = if abilities.reads { reader::from_table(&request) } else { "Certainly!".into() };
    reader::is_reading(&request).then(|| json!({ "content": text }))
}

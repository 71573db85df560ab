//! `/v1/chat/completions`.

mod asked;

use std::convert::Infallible;

use asked::{Asked, Work};
use axum::response::sse::{Event, KeepAlive};
use axum::response::{IntoResponse, Response, Sse};
use axum::{Extension, Json};
use ember_models::{Completion, Finish, Progress, Sink};
use futures::channel::mpsc;
use futures::{FutureExt, Stream, StreamExt, stream};
use serde_json::{Value, json};

use crate::body::Body;
use crate::door::Visit;
use crate::failure::Failure;

/// What a streamed reply is made of. The end comes last.
enum News {
    Text(String),
    End(Result<Completion, Failure>),
}

/// What all parts of one reply have in common.
struct Reply {
    id: String,
    created: i64,
    model: String,
}

pub async fn complete(Extension(visit): Extension<Visit>, Body(asked): Body<Asked>) -> Result<Response, Failure> {
    let id = format!("chatcmpl-{:032x}", rand::random::<u128>());
    let reply = Reply { id, created: chrono::Utc::now().timestamp(), model: asked.model.clone() };
    let with_usage = asked.stream_options.as_ref().is_some_and(|options| options.include_usage == Some(true));
    let (is_streamed, work) = (asked.stream == Some(true), asked.work()?);
    if !is_streamed {
        let completion = write(&visit, &reply.model, work, &mut |_| {}).await?;
        return Ok(Json(reply.whole(&completion)).into_response());
    }
    let mut news = Box::pin(news(visit, reply.model.clone(), work).peekable());
    // What fails before the model starts still gets its status.
    if let Some(News::End(Err(failure))) = news.as_mut().next_if(|news| matches!(news, News::End(Err(_)))).await {
        return Err(failure);
    }
    let opening = reply.chunk(json!({ "role": "assistant", "content": "" }), None);
    let chunks = stream::iter([opening]).chain(news.flat_map(move |news| stream::iter(reply.chunks(news, with_usage))));
    let events = chunks.map(|chunk| chunk.to_string()).chain(stream::iter(["[DONE]".to_owned()]));
    let events = events.map(|data| Ok::<_, Infallible>(Event::default().data(data)));
    Ok(Sse::new(events).keep_alive(KeepAlive::default()).into_response())
}

async fn write(visit: &Visit, model: &str, work: Work, sink: Sink<'_>) -> Result<Completion, Failure> {
    match work {
        Work::Bare(request) => Ok(visit.caller.complete(model, request, sink).await?),
        // Her reply comes in one piece: she may take back what she has begun, and a stream can't.
        Work::Ember { earlier, text, stop } => {
            let (mut text, usage) = visit.caller.talk(earlier, text).await?;
            text.truncate(stop.iter().filter_map(|stop| text.find(stop)).min().unwrap_or(text.len()));
            sink(Progress::Text(text.clone()));
            Ok(Completion { usage: Some(usage), ..Completion::new(text, Finish::Complete) })
        }
    }
}

/// The work lives in the stream, so it ends when the connection does.
fn news(visit: Visit, model: String, work: Work) -> impl Stream<Item = News> {
    let (sender, received) = mpsc::unbounded();
    let writing = async move {
        let mut sink = |progress| match progress {
            Progress::Started => drop(sender.unbounded_send(News::Text(String::new()))),
            Progress::Text(text) => drop(sender.unbounded_send(News::Text(text))),
            _ => {}
        };
        let end = visit.closed.run_until_cancelled(write(&visit, &model, work, &mut sink)).await;
        drop(sender.unbounded_send(News::End(end.unwrap_or_else(|| Err(Failure::closed())))));
    };
    stream::select(received, writing.into_stream().filter_map(|()| async { None }))
}

impl Reply {
    fn whole(&self, completion: &Completion) -> Value {
        let has_calls = !completion.calls.is_empty();
        let content = Some(&completion.text).filter(|text| !has_calls || !text.trim().is_empty());
        let mut message = json!({ "role": "assistant", "content": content, "refusal": null });
        if has_calls {
            message["tool_calls"] = calls(completion).collect();
        }
        let choice = json!({ "index": 0, "message": message, "logprobs": null, "finish_reason": reason(completion) });
        self.object("chat.completion", json!([choice]), usage(completion))
    }

    fn chunks(&self, news: News, with_usage: bool) -> Vec<Value> {
        match news {
            News::Text(text) if text.is_empty() => Vec::new(),
            News::Text(text) => vec![self.chunk(json!({ "content": text }), None)],
            News::End(Err(failure)) => vec![failure.body()],
            News::End(Ok(completion)) => {
                let calls = calls(&completion).enumerate().map(|(index, mut call)| {
                    call["index"] = index.into();
                    self.chunk(json!({ "tool_calls": [call] }), None)
                });
                let usage = with_usage.then(|| self.object("chat.completion.chunk", json!([]), usage(&completion)));
                calls.chain([self.chunk(json!({}), Some(reason(&completion)))]).chain(usage).collect()
            }
        }
    }

    fn chunk(&self, delta: Value, reason: Option<&str>) -> Value {
        let choice = json!({ "index": 0, "delta": delta, "logprobs": null, "finish_reason": reason });
        self.object("chat.completion.chunk", json!([choice]), Value::Null)
    }

    fn object(&self, kind: &str, choices: Value, usage: Value) -> Value {
        let Self { id, created, model } = self;
        json!({ "id": id, "object": kind, "created": created, "model": model, "choices": choices, "usage": usage })
    }
}

fn calls(completion: &Completion) -> impl Iterator<Item = Value> {
    completion.calls.iter().map(|(id, call)| {
        json!({ "id": id, "type": "function", "function": { "name": call.tool, "arguments": call.arguments.to_string() } })
    })
}

fn reason(completion: &Completion) -> &'static str {
    match completion.finish {
        Finish::Complete if completion.calls.is_empty() => "stop",
        Finish::Complete => "tool_calls",
        Finish::Length | Finish::Loop | Finish::Cancelled => "length",
    }
}

/// How much of the prompt was in the cache is left out: it would tell a caller what the user's prompts begin with.
fn usage(completion: &Completion) -> Value {
    let usage = completion.usage.unwrap_or_default();
    json!({ "prompt_tokens": usage.input, "completion_tokens": usage.output, "total_tokens": usage.input + usage.output })
}

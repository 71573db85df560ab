//! A model that says what a test tells it to, and keeps what it was sent.

use std::sync::Arc;

use async_trait::async_trait;
use ember_models::{ChatMessage, Completion, Finish, Model, ModelError, ModelInfo, Progress, Request, Sink};
use ember_protocol::{Abilities, Call, Error};
use futures::future::BoxFuture;
use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

/// What a [`Script`] does with one request.
pub enum Reply {
    Text(String),
    Calls(Vec<Call>),
    Fail(Error),
    /// Stands in the queue until the future gives the reply.
    Queued(BoxFuture<'static, Reply>),
    /// Starts, and then waits for the future to give the reply.
    Later(BoxFuture<'static, Reply>),
    /// Writes this much, and then nothing until it is cancelled.
    Stall(String),
}

impl<T: Into<String>> From<T> for Reply {
    fn from(text: T) -> Self {
        Self::Text(text.into())
    }
}

/// A scripted model.
#[derive(Clone)]
pub struct Script {
    answer: Arc<dyn Fn(&Request) -> Reply + Send + Sync>,
    requests: Arc<Mutex<Vec<Request>>>,
    pub info: ModelInfo,
}

impl Script {
    /// A small model that answers each request as `answer` says.
    pub fn new<R: Into<Reply>>(answer: impl Fn(&Request) -> R + Send + Sync + 'static) -> Self {
        let info = ModelInfo { name: "script".into(), context: 8_192, abilities: Abilities::NONE, is_measured: true };
        Self { answer: Arc::new(move |request| answer(request).into()), requests: Arc::default(), info }
    }

    /// The same, trusted with free graphs and tool loops.
    pub fn capable(mut self) -> Self {
        self.info.abilities = Abilities::ALL;
        self
    }

    /// What it has been sent, oldest first.
    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().clone()
    }

    /// The same, each as its text.
    pub fn prompts(&self) -> Vec<String> {
        self.requests.lock().iter().map(prompt_text).collect()
    }
}

/// All the text of a request.
pub fn prompt_text(request: &Request) -> String {
    let texts = request.messages.iter().map(|message| match message {
        ChatMessage::System(text) | ChatMessage::User(text) | ChatMessage::Assistant(text) => text.as_str(),
        ChatMessage::ToolUse { result, .. } => result,
    });
    texts.collect::<Vec<_>>().join("\n")
}

#[async_trait]
impl Model for Script {
    fn info(&self) -> ModelInfo {
        self.info.clone()
    }

    fn count_tokens(&self, text: &str) -> usize {
        text.len().div_ceil(4)
    }

    async fn generate(
        &self,
        request: Request,
        sink: Sink<'_>,
        cancel: &CancellationToken,
    ) -> Result<Completion, ModelError> {
        self.requests.lock().push(request.clone());
        let mut completion =
            Completion { text: String::new(), calls: Vec::new(), finish: Finish::Complete, usage: None };
        let mut reply = (self.answer)(&request);
        loop {
            if !matches!(reply, Reply::Queued(_)) {
                sink(Progress::Started);
            }
            if let Reply::Text(text) | Reply::Stall(text) = &reply {
                completion.text = format!("{}{text}", request.reply_start);
                // In small pieces, as a real stream cuts words.
                let characters: Vec<char> = completion.text.chars().collect();
                characters.chunks(5).for_each(|piece| sink(Progress::Text(piece.iter().collect())));
            }
            let next = match reply {
                Reply::Text(_) => return Ok(completion),
                Reply::Calls(calls) => {
                    let calls = calls.into_iter().enumerate().map(|(n, call)| (format!("call-{n}"), call)).collect();
                    return Ok(Completion { calls, ..completion });
                }
                Reply::Fail(error) => return Err(error.into()),
                Reply::Queued(next) | Reply::Later(next) => next,
                Reply::Stall(_) => Box::pin(std::future::pending()),
            };
            match cancel.run_until_cancelled(next).await {
                Some(next) => reply = next,
                None => return Ok(Completion { finish: Finish::Cancelled, ..completion }),
            }
        }
    }
}

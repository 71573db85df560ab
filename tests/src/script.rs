//! A model that says what a test tells it to, and keeps what it was sent.

use std::collections::HashMap;
use std::sync::Arc;

use async_trait::async_trait;
use ember_models::{ChatMessage, Completion, Finish, Model, ModelError, ModelInfo, Progress, Request, Sink};
use ember_protocol::{Abilities, Call, Error};
use futures::future::BoxFuture;
use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

use crate::{reader, thoughts};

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
    read: Arc<dyn Fn(&Request) -> String + Send + Sync>,
    stated: Arc<Mutex<HashMap<String, String>>>,
    requests: Arc<Mutex<Vec<Request>>>,
    pub info: ModelInfo,
}

impl Script {
    /// A small model that reads messages as `readings.txt` says, and answers any other request as `answer` says.
    pub fn new<R: Into<Reply>>(answer: impl Fn(&Request) -> R + Send + Sync + 'static) -> Self {
        let abilities = Abilities { reads: true, plans: false };
        Self {
            answer: Arc::new(move |request| answer(request).into()),
            read: Arc::new(reader::from_table),
            stated: Arc::default(),
            requests: Arc::default(),
            info: ModelInfo { name: "script".into(), context: 8_192, abilities, is_measured: true },
        }
    }

    /// The same, with another way to answer the reader's requests.
    pub fn with_reader(self, read: impl Fn(&Request) -> String + Send + Sync + 'static) -> Self {
        Self { read: Arc::new(read), ..self }
    }

    /// The same, known to read badly.
    pub fn weak(mut self) -> Self {
        self.info.abilities = Abilities::NONE;
        self
    }

    /// The same, trusted with free graphs and tool loops.
    pub fn capable(mut self) -> Self {
        self.info.abilities = Abilities::ALL;
        self
    }

    /// States how it reads a message from now on, or how it answers one of the reader's questions.
    pub fn reads(&self, subject: &str, reading: &str) {
        self.stated.lock().insert(subject.into(), reading.into());
    }

    /// States that it reads a message as one about documents, and as this query where it is shown a table.
    pub fn queries(&self, message: &str, query: &str) {
        self.reads(message, "documents()");
        self.reads(&format!("Q: {message}"), query);
    }

    /// The reader's requests, oldest first.
    pub fn readings(&self) -> Vec<Request> {
        self.requests.lock().iter().filter(|request| reader::is_reading(request)).cloned().collect()
    }

    /// The requests that are neither those nor a background agent's.
    pub fn requests(&self) -> Vec<Request> {
        self.requests
            .lock()
            .iter()
            .filter(|request| !reader::is_reading(request) && !thoughts::is_thought(request))
            .cloned()
            .collect()
    }

    /// The same, each as its text.
    pub fn prompts(&self) -> Vec<String> {
        self.requests().iter().map(prompt_text).collect()
    }

    fn reply(&self, request: &Request) -> Reply {
        if thoughts::is_thought(request) {
            return thoughts::from_table(request).into();
        }
        if !reader::is_reading(request) {
            return (self.answer)(request);
        }
        let (subject, stated) = (reader::subject(request), self.stated.lock().clone());
        // A narrow question may be the message itself, and is then stated with "about" before it.
        let about = stated.get(&format!("about {subject}")).filter(|_| ember_understand::message_in(request).is_none());
        let stated = about.or(stated.get(subject)).cloned();
        stated.unwrap_or_else(|| (self.read)(request)).into()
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
        let mut completion = Completion::new("", Finish::Complete);
        let mut reply = self.reply(&request);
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

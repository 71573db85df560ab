//! A real model, with its calls kept.

use std::sync::Arc;
use std::time::{Duration, Instant};

use async_trait::async_trait;
use ember_models::{ChatMessage, Completion, Model, ModelError, ModelInfo, Progress, Request, Sink};
use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

use crate::{Rig, Script, reader};

/// The model that `EMBER_MODEL` or a setting names.
pub struct Recorder {
    model: Arc<dyn Model>,
    most_reply_tokens: usize,
    calls: Mutex<Vec<(Request, Completion)>>,
    host: Rig,
}

impl Recorder {
    /// Ember on the real model, which is `name` unless `EMBER_MODEL` says otherwise. All but its readings are cut short.
    pub async fn rig(name: &str, most_reply_tokens: usize) -> (Rig, Arc<Self>) {
        let unused = Script::new(|_| "");
        let host = Rig::with(&unused, |options| options.local_model = None);
        host.set("model", name);
        host.ember.library().ensure_chat().await.unwrap();
        let model = host.ember.library().chat();
        let recorder = Arc::new(Self { model, most_reply_tokens, calls: Mutex::default(), host });
        (recorder.another_rig(), recorder)
    }

    /// A new Ember on the same model, which has forgotten the prompts that it has read.
    pub fn another_rig(self: &Arc<Self>) -> Rig {
        self.host.ember.library().forget_prompts();
        Rig::with(&Script::new(|_| ""), |options| options.local_model = Some(self.clone()))
    }

    /// The time from a reply's first token to the one that is so many later.
    pub async fn writing_time(&self, tokens: usize) -> Duration {
        let essay = vec![ChatMessage::User("Write an essay about rivers.".into())];
        let request = Request { min_tokens: tokens + 1, ..Request::new(essay, tokens + 1) };
        let mut first = None;
        let mut sink = |progress| {
            if matches!(progress, Progress::Text(_)) {
                first.get_or_insert_with(Instant::now);
            }
        };
        self.model.generate(request, &mut sink, &CancellationToken::new()).await.unwrap();
        first.unwrap().elapsed()
    }

    /// The calls since this was last asked.
    pub fn take(&self) -> Vec<(Request, Completion)> {
        std::mem::take(&mut self.calls.lock())
    }
}

#[async_trait]
impl Model for Recorder {
    fn info(&self) -> ModelInfo {
        self.model.info()
    }

    fn count_tokens(&self, text: &str) -> usize {
        self.model.count_tokens(text)
    }

    async fn generate(
        &self,
        mut request: Request,
        sink: Sink<'_>,
        cancel: &CancellationToken,
    ) -> Result<Completion, ModelError> {
        if !reader::is_reading(&request) {
            request.max_tokens = request.max_tokens.min(self.most_reply_tokens);
        }
        let completion = self.model.generate(request.clone(), sink, cancel).await?;
        self.calls.lock().push((request, completion.clone()));
        Ok(completion)
    }
}

//! A real model, with its calls kept.

use std::sync::Arc;

use async_trait::async_trait;
use ember_models::{Completion, Model, ModelError, ModelInfo, Request, Sink};
use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

use crate::{Rig, Script, reader};

/// The model that `EMBER_MODEL` or a setting names.
pub struct Recorder {
    model: Arc<dyn Model>,
    most_reply_tokens: usize,
    calls: Mutex<Vec<(Request, Completion)>>,
    _host: Rig,
}

impl Recorder {
    /// Ember on the real model, which is `name` unless `EMBER_MODEL` says otherwise. All but its readings are cut short.
    pub async fn rig(name: &str, most_reply_tokens: usize) -> (Rig, Arc<Self>) {
        let unused = Script::new(|_| "");
        let host = Rig::with(&unused, |options| options.local_model = None);
        host.set("model", name);
        host.ember.library().ensure_chat().await.unwrap();
        let model = host.ember.library().chat();
        let recorder = Arc::new(Self { model, most_reply_tokens, calls: Mutex::default(), _host: host });
        (Rig::with(&unused, |options| options.local_model = Some(recorder.clone())), recorder)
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

//! The catalog's models as they are, for other programs. They see nothing of the user's, and give way to her work.

use std::sync::Arc;

use ember_engine::{Engine, Options};
use ember_protocol::{Error, Result};

use super::catalog::Entry;
use super::chat::{self, Chat};
use super::finder::LocalFinder;
use super::library::not_installed;
use super::tool_calls::{self, Calling, Splitter};
use super::{Library, blocking, devices, worded};
use crate::{Completion, Priority, Progress, Request, Sink};

/// About 8,000 tokens.
const MOST_EMBEDDED_BYTES: usize = 32_768;

/// What another program asks of a chat model.
#[derive(Debug, Clone, PartialEq)]
pub struct BareRequest {
    /// Its tools are offered to the model, whichever that is.
    pub request: Request,
    pub top_p: f32,
    pub calling: Calling,
}

impl Library {
    /// The ids of the installed models that chat, embed or transcribe.
    pub fn bare_models(&self) -> Vec<String> {
        let reranker = &self.0.catalog.finder[1];
        let is_ready = |entry: &&Entry| self.0.shelf.has(entry) && entry.id != reranker.id;
        self.0.catalog.all().filter(is_ready).map(|entry| entry.id.clone()).collect()
    }

    /// A reply from the chat model `id`. Dropping the future stops it.
    pub async fn complete(&self, id: &str, bare: BareRequest, sink: Sink<'_>) -> Result<Completion> {
        let engine = self.engine_of(self.installed(id, &self.0.catalog.chat, "chat")?).await?;
        let (has_tools, mut splitter) = (!bare.request.tools.is_empty(), Splitter::default());
        let mut request = chat::translate(tool_calls::offered(bare.request, bare.calling));
        request.priority = chat::priority(Priority::Background);
        (request.sampling.top_p, request.sampling.repetition_penalty) = (bare.top_p, 0.0);
        let mut reply = chat::unwritten();
        let mut words_alone = |progress| match progress {
            Progress::Text(text) if has_tools => sink(Progress::Text(splitter.push(&text))),
            other => sink(other),
        };
        chat::write(&engine, request, &mut words_alone, &mut reply).await.map_err(callers_fault)?;
        self.0.touch();
        if has_tools {
            sink(Progress::Text(splitter.finish()));
            (reply.text, reply.calls) = tool_calls::taken_apart(&reply.text);
        }
        Ok(reply)
    }

    /// The vectors of whole texts from the embedder `id`, each with the number of its tokens.
    pub async fn embed_whole(&self, id: &str, texts: Vec<String>) -> Result<Vec<(Vec<f32>, usize)>> {
        let embedders = [self.0.catalog.embedder.clone(), self.0.catalog.finder[0].clone()];
        let is_finder = self.installed(id, &embedders, "embed")?.id == embedders[1].id;
        if let Some(at) = texts.iter().position(|text| text.len() > MOST_EMBEDDED_BYTES) {
            return Err(Error::too_long(format!("Text {at} is over the limit of {MOST_EMBEDDED_BYTES} bytes.")));
        }
        let shared = self.0.clone();
        blocking(move |cancel| {
            let embedder = if is_finder { LocalFinder(shared).embedder()? } else { shared.loaded_embedder()? };
            texts.iter().map(|text| embedder.embed_whole(text, cancel).map_err(worded)).collect()
        })
        .await
    }

    fn installed<'a>(&self, id: &str, among: &'a [Entry], can: &str) -> Result<&'a Entry> {
        match among.iter().find(|entry| entry.id == id) {
            Some(entry) if self.0.shelf.has(entry) => Ok(entry),
            Some(entry) => Err(Error::not_found(not_installed(entry))),
            None => {
                let ready = among.iter().filter(|entry| self.0.shelf.has(entry)).map(|entry| entry.id.as_str());
                let ready = Some(Vec::from_iter(ready).join(", ")).filter(|ids| !ids.is_empty());
                let ready = ready.unwrap_or("none".into());
                Err(Error::not_found(format!("There is no model \"{id}\" that can {can}. Installed: {ready}.")))
            }
        }
    }

    /// Ember's own engine if that has the model, or else a second one, if both fit.
    async fn engine_of(&self, entry: &Entry) -> Result<Arc<Engine>> {
        let own = self.0.choice().ok().and_then(|choice| choice.entry).filter(|_| self.has_chat());
        if own.is_some_and(|own| own.id == entry.id) {
            return Chat(self.0.clone()).engine(Priority::Background, &mut |_| {}).await;
        }
        let load = async {
            let both = entry.memory_bytes + own.map_or(0, |own| own.memory_bytes);
            self.0.machine.admit(&format!("Beside Ember's own model, {}", entry.name), both)?;
            let choice = self.0.choice_of(entry);
            let (devices, path) = (devices::in_order(&choice), choice.path);
            blocking(move |cancel| Engine::load_on(&devices, &path, Options::default(), cancel).map_err(worded)).await
        };
        self.0.second_engine.get(&entry.id, load).await
    }
}

/// The prompt and its grammar are the caller's.
fn callers_fault(error: ember_engine::Error) -> Error {
    use ember_engine::Error::{ContextOverflow, Grammar, Template};
    match error {
        ContextOverflow { .. } => Error::too_long(worded(error).message),
        Grammar(_) | Template(_) => Error::bad_input(worded(error).message),
        _ => worded(error),
    }
}

//! The two small models that find passages. They are downloaded and loaded together.

use std::sync::Arc;

use ember_engine::Reranker;
use ember_protocol::{Error, Result};

use super::library::{Shared, not_installed, with_repair};
use super::worded;
use crate::{Embedder, Finder};

pub(super) struct Loaded {
    embedder: Arc<ember_engine::Embedder>,
    reranker: Reranker,
}

pub(super) struct LocalFinder(pub Arc<Shared>);

impl LocalFinder {
    pub fn embedder(&self) -> Result<Arc<ember_engine::Embedder>> {
        Ok(self.loaded()?.embedder.clone())
    }

    fn loaded(&self) -> Result<Arc<Loaded>> {
        let Shared { catalog, shelf, finder, .. } = &*self.0;
        let [embeds, reranks] = &catalog.finder;
        if !self.is_installed() {
            return Err(Error::unavailable(not_installed(embeds)));
        }
        let mut slot = finder.lock();
        if let Some(loaded) = &*slot {
            return Ok(loaded.clone());
        }
        let embedder = ember_engine::Embedder::load(&shelf.folder.join(&embeds.id))
            .map_err(|error| with_repair(worded(error), embeds))?;
        let reranker = Reranker::load(&shelf.folder.join(&reranks.id), &embedder)
            .map_err(|error| with_repair(worded(error), reranks))?;
        Ok(slot.insert(Arc::new(Loaded { embedder: Arc::new(embedder), reranker })).clone())
    }
}

impl Embedder for LocalFinder {
    fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        self.loaded()?.embedder.embed(texts).map_err(worded)
    }
}

impl Finder for LocalFinder {
    fn is_installed(&self) -> bool {
        self.0.missing_finder().next().is_none()
    }

    fn rerank(&self, question: &str, passages: &[&str]) -> Result<Vec<f32>> {
        self.loaded()?.reranker.score(question, passages).map_err(worded)
    }
}

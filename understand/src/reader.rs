//! What reading keeps between messages: the classifier, and the MCP tools' embedded descriptions.

use std::path::PathBuf;
use std::sync::Arc;

use ember_models::Embedder;
use ember_protocol::Result;
use parking_lot::Mutex;

use crate::material;
use crate::mcp::{Descriptions, Offer};
use crate::talk::Classifier;
use crate::things::blocking;

/// What the embedder makes of a message. With no embedder it is nothing, and every message is read.
#[derive(Default)]
pub struct Glance {
    /// The likelihood that the message is talk.
    pub(crate) odds_of_talk: f32,
    /// The MCP tools that fit it.
    pub(crate) offers: Vec<Offer>,
}

/// Takes a first look at messages. Nothing is loaded until it is needed.
#[derive(Clone)]
pub struct Reader(Arc<Shared>);

struct Shared {
    embedder: Arc<dyn Embedder>,
    folder: PathBuf,
    classifier: Mutex<Option<Arc<Classifier>>>,
    descriptions: Descriptions,
}

impl Reader {
    /// A reader that keeps its classifier's weights in `folder`.
    pub fn new(embedder: Arc<dyn Embedder>, folder: PathBuf) -> Self {
        Self(Arc::new(Shared { embedder, folder, classifier: Mutex::default(), descriptions: Descriptions::default() }))
    }

    /// Loads the classifier, or trains it, which takes some seconds. It blocks.
    pub fn warm(&self) -> Result<()> {
        self.0.odds_of_talk("hello").map(drop)
    }

    /// A first look at a message, beside the name and description of each MCP tool.
    pub async fn glance(&self, message: &str, mcp_tools: Vec<(String, String)>) -> Glance {
        let (shared, text) = (self.0.clone(), material::shortened(message));
        let look = move || {
            let offers = shared.descriptions.fitting(&text, &mcp_tools, &*shared.embedder)?;
            Ok(Glance { odds_of_talk: shared.odds_of_talk(&text)?, offers })
        };
        blocking(look).await.unwrap_or_default()
    }
}

impl Shared {
    fn odds_of_talk(&self, text: &str) -> Result<f32> {
        let mut slot = self.classifier.lock();
        let classifier = match &*slot {
            Some(classifier) => classifier.clone(),
            None => slot.insert(Arc::new(Classifier::open(&*self.embedder, &self.folder)?)).clone(),
        };
        drop(slot);
        classifier.odds(text, &*self.embedder)
    }
}

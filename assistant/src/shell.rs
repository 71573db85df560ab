//! What a shell gives Ember when it opens her.

use std::path::PathBuf;
use std::sync::Arc;

use async_trait::async_trait;
use ember_models::{Embedder, Model};
use ember_protocol::{Approval, Clock, Decision, Notification, Result};
use ember_state::{Home, Keychain, SystemClock};
use ember_tools::Tool;

/// A shell's own ways to reach the user.
#[async_trait]
pub trait Shell: Send + Sync {
    /// Asks for approval. With nobody to ask, or no answer, the action keeps waiting.
    async fn ask(&self, approval: Approval) -> Option<Decision>;

    /// Shows a notification.
    fn notify(&self, notification: Notification);
}

/// When a missing model is downloaded.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Downloads {
    /// Only on `PullModel`.
    OnCommand,
    /// Also when a request needs it: in a terminal, typing the request starts the download.
    WhenNeeded,
}

/// How to open an `Assistant`. Start from [`Options::from_environment`], and change what differs.
#[non_exhaustive]
pub struct Options {
    pub home: Home,
    pub models_folder: PathBuf,
    pub downloads: Downloads,
    pub clock: Arc<dyn Clock>,
    pub keychain: Keychain,
    pub shell: Arc<dyn Shell>,
    /// In place of the catalog's chat model.
    pub local_model: Option<Arc<dyn Model>>,
    /// In place of the catalog's embedder.
    pub embedder: Option<Arc<dyn Embedder>>,
    /// Further tools. They pass the same gate.
    pub extra_tools: Vec<Arc<dyn Tool>>,
}

impl Options {
    /// The user's own folders, clock and keychain.
    pub fn from_environment(shell: Arc<dyn Shell>) -> Result<Self> {
        Ok(Self {
            home: Home::from_environment()?,
            models_folder: Home::models_from_environment()?,
            downloads: Downloads::OnCommand,
            clock: Arc::new(SystemClock::checked()?),
            keychain: Keychain::default(),
            shell,
            local_model: None,
            embedder: None,
            extra_tools: Vec::new(),
        })
    }
}

//! What understanding needs from the step that it runs in.

use async_trait::async_trait;
use ember_models::Request;
use ember_protocol::{Call, Labels, Result};

use crate::{Halt, Resolved};

/// The way to a model, to memory and to the tools that only look.
#[async_trait]
pub trait Host: Send + Sync {
    /// Whether the model's readings may be acted on. Those of any other are only proposed.
    fn reads_well(&self) -> bool;

    /// Whether the model that reads may see the user's things.
    fn may_see_private(&self) -> bool;

    /// Has the model answer a prompt that holds values with these labels.
    async fn generate(&self, request: Request, labels: &Labels) -> Result<String>;

    /// Makes a call that only reads, and returns what it found with its labels, if it can be made now.
    async fn look(&self, call: &Resolved) -> Result<Option<(String, Labels)>>;

    /// A change as a question to the user.
    async fn offer(&self, call: &Call) -> Result<String>;

    /// The call that keeps a fact. With no words, it is the user's last message.
    async fn remember(&self, fact: &str) -> Result<Resolved, Halt>;

    /// The call that forgets what a request points at.
    async fn forget(&self, request: &str) -> Result<Resolved, Halt>;

    /// Whether anything that the user has told Ember bears on a question.
    async fn recalls(&self, question: &str) -> bool;
}

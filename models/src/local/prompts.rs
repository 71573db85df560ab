//! Has a model read the fixed prompts ahead of their first use.

use std::sync::Arc;

use ember_protocol::{ModelPhase, Result};

use super::catalog::Entry;
use super::chat::{message, translate, unwritten, write};
use super::library::Shared;
use super::pace::Pace;
use crate::{ChatMessage, Priority, Progress, Request};

impl Shared {
    /// Gives each fixed prompt a sound file in an installed model's folder, and publishes the progress.
    pub async fn prepare_prompts(self: &Arc<Self>, entry: &Entry) -> Result<()> {
        let prompts = self.fixed_prompts.lock().clone();
        if prompts.is_empty() || !self.catalog.can_chat(entry) {
            return Ok(());
        }
        let engine = self.load(&self.choice_of(entry)).await?;
        // A prompt that this model can't take fails where it is used, and is no fault of the download.
        let sized = |prompt: Vec<ChatMessage>| {
            let tokens = engine.count_prompt(&Vec::from_iter(prompt.iter().cloned().map(message))).ok()?;
            (tokens < engine.context()).then_some((prompt, tokens as u64))
        };
        let prompts: Vec<_> = prompts.into_iter().filter_map(sized).collect();
        let (mut before, total) = (0, prompts.iter().map(|(_, tokens)| tokens).sum());
        self.publish(&entry.name, ModelPhase::Preparing { done: 0, total, seconds_left: None });
        let mut pace = Pace::starting_at(0);
        for (prompt, tokens) in prompts {
            let request = Request { fixed: prompt.len(), priority: Priority::Background, ..Request::new(prompt, 0) };
            let mut report = |progress| {
                let Progress::Reading { done, .. } = progress else { return };
                let done = before + tokens.min(done as u64);
                if let Some(seconds_left) = pace.tick(done, total) {
                    self.publish(&entry.name, ModelPhase::Preparing { done, total, seconds_left });
                }
            };
            write(&engine, translate(request), &mut report, &mut unwritten()).await.map_err(super::worded)?;
            before += tokens;
        }
        Ok(())
    }
}

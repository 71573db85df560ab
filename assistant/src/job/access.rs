//! The parts of Ember that a step may use.

use std::sync::Arc;

use chrono::DateTime;
use chrono_tz::Tz;
use ember_mind::Mind;
use ember_models::Embedder;
use ember_protocol::{Message, Result, Settings};
use ember_state::Store;
use ember_tools::Tool;

use super::Job;
use crate::agents::Roster;
use crate::blocking;
use crate::core::routing::{Route, Surroundings};
use crate::history::{self, Prefix};

impl Job {
    pub fn store(&self) -> &Store {
        &self.core.state.store
    }

    pub fn settings(&self) -> Arc<Settings> {
        self.core.state.settings.get()
    }

    pub fn mind(&self) -> &Mind {
        &self.core.mind
    }

    pub fn embedder(&self) -> Arc<dyn Embedder> {
        self.core.embedder.clone()
    }

    pub fn now(&self) -> DateTime<Tz> {
        self.core.state.clock.now()
    }

    /// The agents, as their files define them now.
    pub fn roster(&self) -> Roster {
        Roster::load(&self.core.state.home)
    }

    /// A tool, for its description. Only [`Job::act`] can run it.
    pub async fn tool(&self, name: &str) -> Result<Arc<dyn Tool>> {
        self.core.tools.get(name).await
    }

    /// The conversation before `request`, as the beginning of a prompt of at most `room` tokens.
    pub fn history(&self, request: &Message, room: usize) -> Result<Prefix> {
        history::prefix(&self.core, &request.conversation, Some(request), room, |text| self.count_tokens(text))
    }

    /// How these words would be handled as the first of a conversation.
    pub async fn route(&self, words: String) -> Result<Route> {
        let core = self.core.clone();
        blocking(move || core.router.route(&words, &Surroundings::default())).await
    }
}

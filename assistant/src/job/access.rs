//! The parts of Ember that a step may use.

use std::sync::Arc;

use chrono::DateTime;
use chrono_tz::Tz;
use ember_language::when::Now;
use ember_mind::Mind;
use ember_models::Embedder;
use ember_protocol::{Brief, Message, Result, Settings};
use ember_state::Store;
use ember_tools::{Context, Tool};

use super::{Job, Reading};
use crate::agents::Roster;
use crate::brief;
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

    /// The present, in the language of some words.
    pub fn now_in(&self, text: &str) -> Now {
        let language = ember_language::detect(text).unwrap_or_default();
        Context { language, ..self.core.tool_context(None) }.now()
    }

    /// What the step's team is to deliver. Outside a team it is empty.
    pub fn brief(&self) -> Brief {
        self.spec.context.brief.as_deref().cloned().unwrap_or_default()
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

    /// The brief for so many days from today on.
    pub async fn day_brief(&self, days: u32) -> Result<brief::Brief> {
        let cx = self.tool_context();
        Ok(brief::gather(&self.core, &cx, days).await?.with(brief::outside(&self.core, &cx).await))
    }

    /// The way to read words, with this step's model, budget and report.
    pub fn reading(&self) -> Reading<'_> {
        Reading::new(&self.core, &self.run, Some(self))
    }
}

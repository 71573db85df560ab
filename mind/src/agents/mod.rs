//! The four agents: their switches, and what each holds.
//!
//! All that they know is on disk, so the window and the command see the same mind.

pub(crate) mod attunement;
pub(crate) mod context;
pub(crate) mod emotion;
pub(crate) mod memory;
mod supervise;

use std::path::PathBuf;

use ember_protocol::{AgentView, BackgroundAgent, Error, MindView, Result};
use ember_state::remarks::RemarkKind;

pub use supervise::Host;

use crate::Mind;

/// What an agent holds: in plain sentences, and as data.
pub(crate) type Holding = (Vec<String>, serde_json::Value);

fn name(agent: BackgroundAgent) -> &'static str {
    match agent {
        BackgroundAgent::Memory => "memory",
        BackgroundAgent::Attunement => "attunement",
        BackgroundAgent::Context => "context",
        BackgroundAgent::Emotion => "emotion",
    }
}

impl Mind {
    /// What each agent holds.
    pub fn view(&self) -> Result<MindView> {
        Ok(MindView {
            memory: self.view_of(BackgroundAgent::Memory, self.memory_holds()?),
            attunement: self.view_of(BackgroundAgent::Attunement, self.attunement_holds()?),
            context: self.view_of(BackgroundAgent::Context, self.context_holds()?),
            emotion: self.view_of(BackgroundAgent::Emotion, self.emotion_holds()?),
        })
    }

    /// Returns an agent to its first state. Facts are kept.
    pub fn reset(&self, agent: BackgroundAgent) -> Result<()> {
        let (_writing, store) = (self.state().home.lock(name(agent))?, self.store());
        // Only attunement has a file, but earlier releases gave each agent one.
        if let Err(error) = std::fs::remove_file(self.path(agent))
            && error.kind() != std::io::ErrorKind::NotFound
        {
            return Err(Error::io("reset the agent", &error));
        }
        match agent {
            BackgroundAgent::Memory => store.unfile_facts(),
            BackgroundAgent::Attunement => store.clear_unwelcome(),
            BackgroundAgent::Context => store.clear_summaries().and(store.close_remarks(RemarkKind::Open, None)),
            BackgroundAgent::Emotion => store.close_remarks(RemarkKind::News, None),
        }
    }

    /// Whether an agent is switched on. One that is off neither runs nor contributes.
    pub fn is_on(&self, agent: BackgroundAgent) -> bool {
        let switches = &self.state().settings.get().background;
        switches.enabled
            && match agent {
                BackgroundAgent::Memory => switches.memory,
                BackgroundAgent::Attunement => switches.attunement,
                BackgroundAgent::Context => switches.context,
                BackgroundAgent::Emotion => switches.emotion,
            }
    }

    fn path(&self, agent: BackgroundAgent) -> PathBuf {
        self.state().home.cognitive().join(name(agent)).with_extension("json")
    }

    fn view_of(&self, agent: BackgroundAgent, (holds, state): Holding) -> AgentView {
        let worked = self.0.worked.lock().get(&agent).copied().unwrap_or_default();
        let cpu_percent = 100.0 * worked.as_secs_f64() / self.0.started.elapsed().as_secs_f64().max(1.0);
        AgentView { enabled: self.is_on(agent), holds, cpu_percent, state }
    }
}

/// "1 fact" or "2 facts".
fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

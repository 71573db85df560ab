//! The memory agent: reads new messages for facts, and keeps the search index up to date.

use ember_models::vector::pack;
use ember_protocol::{BackgroundAgent, FactId, Message, Result};
use ember_state::facts::FactRecord;
use serde::{Deserialize, Serialize};

use super::attunement::Attunement;
use super::context::Context;
use super::{Snapshot, counted};
use crate::Mind;

/// The messages read for facts in one piece of work.
const READ_AT_ONCE: u32 = 64;
/// The text embedded in one piece of work: small enough that a message which arrives meanwhile hardly waits.
const EMBED_BYTES: usize = 1_500;
/// The same when a wait is unlikely or was asked for.
const EMBED_BYTES_IN_BULK: usize = 24_000;
/// The same within a turn: room for the message and the reply before it, and not for a backlog.
const EMBED_BYTES_AT_A_TURN: usize = 300;
/// The embedder reads no further into a message than about this.
const EMBEDDED_BYTES: usize = 1_200;

/// The memory agent's snapshot. The facts themselves are in the database.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Memory {
    /// The facts that hold today, the most salient first.
    pub(crate) active: Vec<FactId>,
    /// The facts that the conversation's next topics would call for.
    likely_recalls: Vec<FactId>,
    /// Messages that can be found by their words, and not yet by their meaning.
    unembedded: u32,
}

impl Snapshot for Memory {
    const AGENT: BackgroundAgent = BackgroundAgent::Memory;

    fn holds(&self) -> Vec<String> {
        let mut holds = vec![format!("Knows {} about you.", counted(self.active.len(), "fact"))];
        if !self.likely_recalls.is_empty() {
            holds.push(format!("Has {} ready for what may come next.", counted(self.likely_recalls.len(), "fact")));
        }
        if self.unembedded > 0 {
            holds.push(format!("Has {} still to index by meaning.", counted(self.unembedded as usize, "message")));
        }
        holds
    }
}

impl Mind {
    /// Learns from all unread messages and indexes them, and returns how many facts hold afterwards.
    pub fn consolidate(&self) -> Result<usize> {
        self.require_memory()?;
        while self.read_some()? {}
        self.embed_facts()?;
        self.index_messages(u32::MAX)?;
        self.revise(|memory| self.take_stock(memory))?;
        Ok(self.holding()?.len())
    }

    /// Makes about `most` messages searchable by meaning, the newest first, and returns how many still wait.
    pub fn index_messages(&self, most: u32) -> Result<u32> {
        let mut done = 0;
        while done < most && self.is_on(BackgroundAgent::Memory) {
            match self.embed_some(EMBED_BYTES_IN_BULK)? {
                0 => break,
                count => done += count,
            }
        }
        self.store().count_unembedded()
    }

    pub(crate) fn memory_step(&self) -> Result<bool> {
        let is_away = self.snapshot::<Attunement>().is_some_and(|user| user.is_away(self.now()));
        let bytes = if is_away { 2 * EMBED_BYTES } else { EMBED_BYTES };
        Ok(self.read_some()?
            || self.embed_facts()?
            || self.embed_some(bytes)? > 0
            || self.revise(|memory| self.take_stock(memory))?)
    }

    /// What a turn can't do without, where no agent is running or none has got to it yet.
    pub(crate) fn catch_up(&self, message: &Message) -> Result<()> {
        if !self.is_on(BackgroundAgent::Memory) {
            return Ok(());
        }
        self.read_some()?;
        if self.store().is_unread(&message.id)? {
            self.learn(std::slice::from_ref(message))?;
        }
        self.embed_facts()?;
        self.embed_some(EMBED_BYTES_AT_A_TURN)?;
        self.revise(|memory| self.take_stock(memory)).map(drop)
    }

    pub(super) fn take_stock(&self, memory: &mut Memory) -> Result<()> {
        let mut facts = self.holding()?;
        facts.sort_by(|a, b| b.salience.total_cmp(&a.salience));
        let active: Vec<FactId> = facts.into_iter().map(|fact| fact.id).collect();
        let next = self.snapshot::<Context>().map(|context| context.next).unwrap_or_default();
        let likely_recalls =
            active.iter().filter(|id| next.iter().any(|topic| topic.facts.contains(id))).cloned().collect();
        *memory = Memory { active, likely_recalls, unembedded: self.store().count_unembedded()? };
        Ok(())
    }

    fn read_some(&self) -> Result<bool> {
        let unread = self.store().unread_messages(READ_AT_ONCE)?;
        if !unread.is_empty() {
            self.learn(&unread)?;
        }
        Ok(!unread.is_empty())
    }

    fn embed_facts(&self) -> Result<bool> {
        let mut facts = self.holding()?;
        facts.retain(|fact| fact.vector.is_empty());
        facts.truncate(READ_AT_ONCE as usize);
        let Some(vectors) = self.embed(&facts.iter().map(|fact| fact.text.as_str()).collect::<Vec<_>>()) else {
            return Ok(false);
        };
        for (fact, vector) in facts.into_iter().zip(vectors) {
            self.store().save_fact_vector(&FactRecord { vector: pack(&vector), ..fact })?;
        }
        Ok(true)
    }

    /// Embeds the newest waiting messages up to about `bytes` of text, and returns how many.
    fn embed_some(&self, bytes: usize) -> Result<u32> {
        let mut waiting = self.store().unembedded_messages((bytes / 100) as u32)?;
        let mut taken = 0;
        waiting.retain(|message| {
            let fits = taken < bytes;
            taken += message.text.len().min(EMBEDDED_BYTES);
            fits
        });
        let spoken = |message: &Message| match &message.speaker {
            Some(speaker) => format!("{speaker}: {}", message.text),
            None => message.text.clone(),
        };
        let texts: Vec<String> = waiting.iter().map(spoken).collect();
        let Some(vectors) = self.embed(&texts.iter().map(String::as_str).collect::<Vec<_>>()) else { return Ok(0) };
        let packed: Vec<_> =
            waiting.into_iter().zip(vectors).map(|(message, vector)| (message.id, pack(&vector))).collect();
        self.store().save_message_vectors(&packed)?;
        Ok(packed.len() as u32)
    }
}

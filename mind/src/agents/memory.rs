//! The memory agent: has new messages read for facts, and keeps the search index up to date.

use std::time::Duration;

use ember_models::Priority;
use ember_models::vector::pack;
use ember_protocol::{BackgroundAgent, Message, MessageId, Result};
use ember_state::Lock;
use ember_state::facts::{FactRecord, Unread};
use serde_json::json;

use super::{Holding, counted};
use crate::facts::own_words::may_tell;
use crate::{FRESH, Mind, Presence};

/// The messages or facts in one piece of work. The model writes for four hardly slower than for one.
const AT_ONCE: usize = 4;
/// The same when a wait was asked for.
const AT_ONCE_IN_BULK: usize = 12;
/// The most that is looked through for messages that are worth the model's time.
const MOST_LOOKED_AT: u32 = 64;
const TRY_LOCK_AGAIN: Duration = Duration::from_millis(50);
/// The text embedded in one piece of work: small enough that a message which arrives meanwhile hardly waits.
const EMBED_BYTES: usize = 1_500;
/// The same when a wait is unlikely or was asked for.
const EMBED_BYTES_IN_BULK: usize = 24_000;
/// The same before a search: room for a message and the reply before it, and not for a backlog.
const EMBED_BYTES_AT_A_SEARCH: usize = 300;
/// The embedder reads no further into a message than about this.
const EMBEDDED_BYTES: usize = 1_200;

/// What an answer must not miss.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Topics {
    All,
    /// What has a day.
    Dated,
}

impl Mind {
    /// Learns from all unread messages and indexes them, and returns how many facts hold afterwards.
    pub async fn consolidate(&self) -> Result<usize> {
        self.require_memory()?;
        while self.learn_some(Unread::All, AT_ONCE_IN_BULK, Priority::Task).await? {}
        self.blocking(|mind| {
            while mind.embed_facts()? {}
            mind.index_messages(u32::MAX)?;
            Ok(mind.holding()?.len())
        })
        .await
    }

    /// Learns now from the last few things that the user said before `request`, for an answer that depends on them.
    pub async fn catch_up(&self, request: Option<&MessageId>, on: Topics) -> Result<()> {
        if !self.is_on(BackgroundAgent::Memory) {
            return Ok(());
        }
        let waiting = || {
            let mut said = self.fresh_telling()?;
            let names_a_day = |text: &str| {
                let now = self.now_in(ember_language::detect(text).unwrap_or_default());
                ember_language::when::mentions(text, &now).iter().any(|(_, phrase)| phrase.names_day())
            };
            said.retain(|message| Some(&message.id) != request && (on == Topics::All || names_a_day(&message.text)));
            Ok::<_, ember_protocol::Error>(said.split_off(said.len().saturating_sub(AT_ONCE)))
        };
        if waiting()?.is_empty() || self.presence() == Presence::Missing {
            return Ok(());
        }
        let _learning = self.lock_learning().await?;
        self.learn(&waiting()?, Priority::Chat).await?;
        let mut unfiled = self.unfiled(self.fresh())?;
        unfiled.truncate(AT_ONCE);
        self.file(unfiled, Priority::Chat).await
    }

    /// How many messages can't be learned from for want of a local model that reads well.
    pub fn awaiting_a_model(&self) -> Result<u32> {
        let unread = self.store().count_unread()?;
        Ok(if unread > 0 && self.presence() == Presence::Missing { unread } else { 0 })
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

    /// One piece of the work that doesn't wait: what was just said, and the index.
    pub(super) async fn memory_step(&self) -> Result<bool> {
        Ok(self.learn_some(self.fresh(), AT_ONCE, Priority::Background).await?
            || self.blocking(Self::embed_facts).await?)
    }

    /// One piece of the index.
    pub(super) async fn index_step(&self) -> Result<bool> {
        self.blocking(|mind| Ok(mind.embed_some(EMBED_BYTES)? > 0)).await
    }

    /// One piece of what was imported, or said while nothing could be learned.
    pub(super) async fn backlog_step(&self) -> Result<bool> {
        self.learn_some(Unread::All, AT_ONCE, Priority::Background).await
    }

    /// Whether the model has something of late to read or to file.
    pub(super) fn has_fresh_facts(&self) -> Result<bool> {
        Ok(!self.fresh_telling()?.is_empty() || !self.unfiled(self.fresh())?.is_empty())
    }

    /// Whether there is anything at all for it to read or to file.
    pub(super) fn has_unread(&self, which: Unread) -> Result<bool> {
        Ok(!self.store().unread_messages(which, 1)?.is_empty() || !self.unfiled(which)?.is_empty())
    }

    /// Whether the model need look at a message.
    pub(super) fn may_hold_a_fact(&self, message: &Message) -> Result<bool> {
        Ok(self.worth_reading(message)?.is_some_and(|own| may_tell(&own)))
    }

    fn fresh(&self) -> Unread {
        Unread::SaidSince(self.ago(FRESH))
    }

    fn fresh_telling(&self) -> Result<Vec<Message>> {
        let mut telling = Vec::new();
        for message in self.fresh_unread()? {
            telling.extend(self.may_hold_a_fact(&message)?.then_some(message));
        }
        Ok(telling)
    }

    /// Brings the index up to date before a search, where no agent is running or none has got to it yet.
    pub(crate) fn index_latest(&self) {
        if self.is_on(BackgroundAgent::Memory)
            && let Err(error) = self.embed_facts().and_then(|_| self.embed_some(EMBED_BYTES_AT_A_SEARCH))
        {
            tracing::warn!(code = ?error.code, "the latest messages are searched by their words alone");
        }
    }

    /// What was lately said to Ember and isn't learned from yet, oldest first.
    pub(crate) fn fresh_unread(&self) -> Result<Vec<Message>> {
        self.store().unread_messages(self.fresh(), MOST_LOOKED_AT)
    }

    pub(super) fn memory_holds(&self) -> Result<Holding> {
        let (facts, unread, unembedded) =
            (self.holding()?.len(), self.store().count_unread()?, self.store().count_unembedded()?);
        let mut holds = vec![format!("Knows {} about you.", counted(facts, "fact"))];
        if self.awaiting_a_model()? > 0 {
            holds
                .push("Learns only what you ask her to remember, until there is a local model that reads well.".into());
        } else if unread > 0 {
            holds.push(format!("Has {} still to read.", counted(unread as usize, "message")));
        }
        if unembedded > 0 {
            holds.push(format!("Has {} still to index by meaning.", counted(unembedded as usize, "message")));
        }
        Ok((holds, json!({ "facts": facts, "unread": unread, "unembedded": unembedded })))
    }

    /// Reads up to `most` messages that are worth it, or else files as many facts. It returns whether there were any.
    async fn learn_some(&self, which: Unread, most: usize, priority: Priority) -> Result<bool> {
        if !self.has_unread(which)? || self.presence() == Presence::Missing {
            return Ok(false);
        }
        let _learning = self.lock_learning().await?;
        let (mut messages, mut worth_it) = (Vec::new(), 0);
        for message in self.store().unread_messages(which, MOST_LOOKED_AT)? {
            worth_it += usize::from(self.may_hold_a_fact(&message)?);
            if worth_it > most {
                break;
            }
            messages.push(message);
        }
        if messages.is_empty() {
            self.file(self.unfiled(which)?.into_iter().take(most).collect(), priority).await?;
        } else {
            self.learn(&messages, priority).await?;
        }
        Ok(true)
    }

    /// The facts that hold and aren't filed, oldest first.
    fn unfiled(&self, which: Unread) -> Result<Vec<FactRecord>> {
        let is_meant = |fact: &FactRecord| !matches!(which, Unread::SaidSince(since) if fact.stated < since);
        Ok(self.holding()?.into_iter().rev().filter(|fact| fact.filing.is_none() && is_meant(fact)).collect())
    }

    /// One task of one process learns at a time. A background agent lets go as soon as a turn begins.
    async fn lock_learning(&self) -> Result<Lock> {
        loop {
            if let Some(lock) = self.state().home.try_lock("learning")? {
                return Ok(lock);
            }
            tokio::time::sleep(TRY_LOCK_AGAIN).await;
        }
    }

    fn embed_facts(&self) -> Result<bool> {
        let mut embedded = false;
        for fact in self.holding()?.into_iter().filter(|fact| fact.vector.is_empty()).take(AT_ONCE_IN_BULK) {
            let vector = self.vector_of(&fact);
            if !vector.is_empty() {
                self.store().save_fact_vector(&FactRecord { vector, ..fact })?;
                embedded = true;
            }
        }
        Ok(embedded)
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

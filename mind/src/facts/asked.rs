//! What the user asks Ember to keep. It is stored at once and as she gave it, with or without a model.

use ember_protocol::{BackgroundAgent, Error, Fact, FactId, Message, MessageId, Result, Role, Timestamp};
use ember_state::facts::{FactChange, FactRecord};

use super::{check_text, tidy};
use crate::Mind;
use crate::words::tokens;

impl Mind {
    /// The user's message before `request`, which "remember that" points at.
    pub fn said_before(&self, request: &Message) -> Result<Option<Message>> {
        let earlier = self.store().remembered_messages(&request.conversation, None, Some(&request.id), 4)?;
        Ok(earlier.into_iter().rfind(|message| message.role == Role::User && message.id != request.id))
    }

    /// Refuses a text that can't be kept as a fact now, and says why.
    pub fn check_fact(&self, text: &str) -> Result<()> {
        self.require_memory()?;
        check_text(text)
    }

    /// Keeps `text` at the user's request. It never fades.
    pub fn remember(&self, text: &str, source: Option<&MessageId>) -> Result<Vec<Fact>> {
        self.check_fact(text)?;
        let (text, now) = (tidy(text), self.now().fixed_offset());
        let _writing = self.lock_facts()?;
        // The same words may be about another Monday.
        let is_same = |fact: &FactRecord| tokens(&fact.text) == tokens(&text) && fact.day(now.date_naive()).is_none();
        let known = self.holding()?.into_iter().find(is_same);
        let read = Vec::from_iter(source.filter(|_| known.is_some()).cloned());
        let mut fact = known.unwrap_or_else(|| FactRecord {
            id: FactId::random(),
            text,
            pinned: false,
            lasting: true,
            salience: 1.0,
            stated: now,
            touched: now,
            replaced_by: None,
            vector: Vec::new(),
            filing: None,
        });
        (fact.lasting, fact.stated, fact.touched) = (true, now, now);
        self.store().save_facts(&[FactChange { fact: fact.clone(), source: source.cloned() }], &read)?;
        self.store().with_sources([&fact])
    }

    /// Takes back [`Mind::remember`], unless a fact was changed since or the user has also said it elsewhere.
    pub fn unremember(&self, facts: &[(FactId, Timestamp)]) -> Result<()> {
        let (_writing, store) = (self.lock_facts()?, self.store());
        for (id, learned) in facts {
            let fact = store.fact(id).map_err(|_| Error::conflict("That is already forgotten."))?;
            let sources: Vec<MessageId> = store.exchanges_of_fact(id)?.into_iter().map(|said| said.id).collect();
            let is_unchanged = fact.stated.timestamp_millis() == learned.timestamp_millis();
            if !is_unchanged || fact.replaced_by.is_some() || !store.unlearn_fact(id)? {
                return Err(Error::conflict(
                    "You have changed or repeated that, so it stays. Ask me to forget it instead.",
                ));
            }
            // It may have been split into several since, and must not be learned anew.
            for source in &sources {
                for part in store.facts_from(source)?.iter().filter(|part| part.stated == fact.stated) {
                    store.unlearn_fact(&part.id)?;
                }
            }
            store.save_facts(&[], &sources)?;
        }
        Ok(())
    }

    pub(crate) fn require_memory(&self) -> Result<()> {
        if self.is_on(BackgroundAgent::Memory) {
            return Ok(());
        }
        Err(Error::unavailable(
            "My memory is switched off. Turn it on in Settings, under Agents (background.enabled and background.memory).",
        ))
    }
}

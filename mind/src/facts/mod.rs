//! Facts: learning them, letting them fade, and forgetting them.

mod claim;
mod extract;
mod forget;
mod learn;

use chrono::DateTime;
use chrono_tz::Tz;
use ember_protocol::{Error, Fact, FactId, Result};
use ember_state::facts::{FactChange, FactRecord};

pub(crate) use claim::Claim;
pub(crate) use extract::{claim_of, is_playing};
pub use forget::Doomed;

use crate::Mind;
use crate::words::{stems, tokens};

/// How long an unused fact lasts, at a salience of 0 and of 1.
const LIFE_DAYS: (f32, f32) = (90.0, 720.0);

/// Whether a fact holds today: nothing replaced it, and it hasn't faded.
pub(crate) fn holds(fact: &FactRecord, now: DateTime<Tz>) -> bool {
    let unused_days = now.signed_duration_since(fact.touched).num_days() as f32;
    let life = LIFE_DAYS.0 + (LIFE_DAYS.1 - LIFE_DAYS.0) * fact.salience;
    fact.replaced_by.is_none() && (fact.pinned || fact.lasting || unused_days <= life)
}

fn check_text(text: &str) -> Result<()> {
    if tokens(text).is_empty() {
        Err(Error::bad_input("A fact needs some words. To remove one, forget it."))
    } else if ember_state::secrets::any_in(text) {
        Err(Error::refused(
            "I don't keep passwords, codes or account numbers. A password manager is the safe place for that.",
        ))
    } else if text.len() > extract::MAX_FACT_BYTES {
        Err(Error::bad_input(format!(
            "That is too long for one fact, which holds {} characters. Shorten it, or save it as a note.",
            extract::MAX_FACT_BYTES
        )))
    } else {
        Ok(())
    }
}

impl Mind {
    /// The facts that hold today, newest first: all of them, or those with every word of `filter`.
    pub fn facts(&self, filter: &str) -> Result<Vec<Fact>> {
        let (typed, wanted) = (filter.trim().to_lowercase(), stems(filter));
        let fits = |fact: &&FactRecord| {
            fact.text.to_lowercase().contains(&typed) || (!wanted.is_empty() && wanted.is_subset(&stems(&fact.text)))
        };
        self.store().with_sources(self.holding()?.iter().filter(fits))
    }

    /// Rewords a fact.
    pub fn edit_fact(&self, id: &FactId, text: &str) -> Result<()> {
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        check_text(&text)?;
        let now = self.now().fixed_offset();
        self.change_fact(id, |fact| {
            let lasting = fact.lasting || claim_of(&text).lasting;
            FactRecord { text, lasting, stated: now, touched: now, vector: Vec::new(), ..fact }
        })
    }

    /// Keeps a fact from fading.
    pub fn pin_fact(&self, id: &FactId) -> Result<()> {
        self.change_fact(id, |fact| FactRecord { pinned: true, ..fact })
    }

    /// Lets a fact fade again, from now.
    pub fn unpin_fact(&self, id: &FactId) -> Result<()> {
        self.change_fact(id, |fact| FactRecord { pinned: false, touched: self.now().fixed_offset(), ..fact })
    }

    pub(crate) fn holding(&self) -> Result<Vec<FactRecord>> {
        let (mut facts, now) = (self.store().facts()?, self.now());
        facts.retain(|fact| holds(fact, now));
        Ok(facts)
    }

    fn change_fact(&self, id: &FactId, change: impl FnOnce(FactRecord) -> FactRecord) -> Result<()> {
        let _writing = self.lock_facts()?;
        self.store().save_facts(&[FactChange { fact: change(self.store().fact(id)?), source: None }], &[])
    }

    /// Facts are read, compared and written back, so one thread of one process changes them at a time.
    fn lock_facts(&self) -> Result<ember_state::Lock> {
        self.state().home.lock("facts")
    }
}

#[cfg(test)]
mod tests;

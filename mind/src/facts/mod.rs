//! Facts: learning them, letting them fade, and forgetting them.

mod asked;
mod evidence;
mod filing;
mod forget;
mod learn;
mod merge;
pub(crate) mod own_words;

use chrono::DateTime;
use chrono_tz::Tz;
use ember_language::wording::capitalized;
use ember_protocol::{Error, Fact, FactId, Result};
use ember_state::facts::{FactChange, FactKind, FactRecord, Filing};

pub use forget::{Doomed, only_asks_to_forget};

use crate::Mind;
use crate::words::{Stems, list, tokens};
use ember_models::vector::pack;

/// The longest fact, in bytes.
const MAX_BYTES: usize = 500;
/// How long an unused fact lasts, at a salience of 0 and of 1.
const LIFE_DAYS: (f32, f32) = (90.0, 720.0);

/// Whether a fact holds today: nothing replaced it, and it hasn't faded.
pub(crate) fn holds(fact: &FactRecord, now: DateTime<Tz>) -> bool {
    let (today, touched) = (now.date_naive(), fact.touched.date_naive());
    let unused_days = (today - fact.day(today).map_or(touched, |day| day.max(touched))).num_days() as f32;
    let life = LIFE_DAYS.0 + (LIFE_DAYS.1 - LIFE_DAYS.0) * fact.salience;
    fact.replaced_by.is_none() && (fact.pinned || fact.lasting || unused_days <= life)
}

/// Tastes change, and a day passes.
fn never_fades(filing: &Filing) -> bool {
    matches!(filing.kind, FactKind::Need | FactKind::Plain | FactKind::Yearly)
}

/// Whether a fact is about the user herself. Until it is filed, its first word decides.
pub(crate) fn is_of_user(fact: &FactRecord) -> bool {
    fact.filing.as_ref().map_or_else(|| list("speaker").opens(&tokens(&fact.text)), |filing| filing.subject.is_empty())
}

/// A fact's text with its topic, for the words by which it may be named.
pub(crate) fn names_of(fact: &FactRecord) -> Stems {
    Stems::of(&format!("{} {}", fact.text, fact.filing.as_ref().map_or("", |filing| &filing.topic)))
}

/// A statement as a fact reads: on one line, with a capital, and without closing marks.
fn tidy(text: &str) -> String {
    capitalized(text.split_whitespace().collect::<Vec<_>>().join(" ").trim_end_matches(['.', ',', ';', '!', ' ']))
}

fn check_text(text: &str) -> Result<()> {
    if tokens(text).is_empty() {
        Err(Error::bad_input("A fact needs some words. To remove one, forget it."))
    } else if ember_state::secrets::any_in(text) {
        Err(Error::refused(
            "I don't keep passwords, codes or account numbers. A password manager is the safe place for that.",
        ))
    } else if text.len() > MAX_BYTES {
        Err(Error::bad_input(format!(
            "That is too long for one fact, which holds {} characters. Shorten it, or save it as a note.",
            MAX_BYTES
        )))
    } else {
        Ok(())
    }
}

impl Mind {
    /// The facts that hold today, newest first: all of them, or those with every word of `filter`.
    pub fn facts(&self, filter: &str) -> Result<Vec<Fact>> {
        let (typed, wanted) = (filter.trim().to_lowercase(), Stems::of(filter));
        let fits = |fact: &&FactRecord| fact.text.to_lowercase().contains(&typed) || wanted.are_in(&names_of(fact));
        self.store().with_sources(self.holding()?.iter().filter(fits))
    }

    /// Rewords a fact.
    pub fn edit_fact(&self, id: &FactId, text: &str) -> Result<()> {
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        check_text(&text)?;
        let now = self.now().fixed_offset();
        self.change_fact(id, |fact| FactRecord {
            text,
            stated: now,
            touched: now,
            vector: Vec::new(),
            filing: None,
            ..fact
        })
    }

    /// Keeps what was found to go against a need, so that the model isn't asked again.
    pub fn keep_suspects(&self, id: &FactId, suspects: Vec<String>) -> Result<()> {
        self.change_fact(id, |fact| {
            let filing = fact.filing.map(|filing| Filing { suspects: Some(suspects), ..filing });
            FactRecord { filing, ..fact }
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

    /// The embeddings of a fact's text, topic and occasions, one after the other. Without an embedder there are none.
    pub(crate) fn vector_of(&self, fact: &FactRecord) -> Vec<u8> {
        let filed = fact.filing.iter().flat_map(|filing| [&filing.topic].into_iter().chain(&filing.occasions));
        let texts: Vec<&str> =
            [&fact.text].into_iter().chain(filed).map(String::as_str).filter(|text| !text.is_empty()).collect();
        self.embed(&texts).unwrap_or_default().iter().flat_map(|vector| pack(vector)).collect()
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

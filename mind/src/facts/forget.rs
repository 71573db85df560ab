//! Works out what "forget …" means, and follows a fact to everywhere that it has got to.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use ember_protocol::{ConversationId, FactId, Message, MessageId, Result, Role, Timestamp};
use ember_state::Store;
use ember_state::facts::FactRecord;
use ember_state::forget::Forgetting;
use regex::Regex;
use serde::{Deserialize, Serialize};

use super::claim_of;
use crate::Mind;
use crate::recall::question::Question;
use crate::words::{keywords, list, pattern, sentences, stem, stems, tokens};

static FORGET: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?isx) ^(?:(?:please|ok|okay|also|and|oh|hey|ember|actually|now|just|can\ you|could\ you|you\ can|i\ (?:want|need)\ you\ to|i.d\ like\ you\ to)[,\s]+)*
          (?:forget|unlearn|stop\ remembering|(?:don.?t|do\ not)\ remember)\b",
    )
});

/// What is to be forgotten. It holds ids alone, so the action log can keep it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Doomed {
    pub facts: Vec<FactId>,
    /// Messages that say it, beside those that the facts came from.
    pub messages: Vec<MessageId>,
    /// The message that asked, which usually says it once more.
    pub request: Option<MessageId>,
}

impl Doomed {
    /// Whether there is nothing to forget.
    pub fn is_empty(&self) -> bool {
        self.facts.is_empty() && self.messages.is_empty()
    }
}

pub(super) fn is_request(text: &str) -> bool {
    FORGET.is_match(text.trim_start())
}

impl Mind {
    /// What the words of a request to forget point at. `request` is its message, where it has one.
    pub fn to_forget(&self, text: &str, request: Option<&Message>) -> Result<Doomed> {
        let mut doomed = Doomed { request: request.map(|message| message.id.clone()), ..Doomed::default() };
        let (facts, words) = (self.store().facts()?, tokens(text));
        let question = Question::new(text);
        let wanted = question.subject();
        if wanted.is_empty() {
            // "Forget all that" and "forget everything I just said" are about the last message.
            let is_of_the_latest = words.last().is_some_and(|word| word == "that" || word == "this")
                || words.windows(2).any(|pair| pair[0] == "just" && list("said").has(&pair[1]));
            if !is_of_the_latest && words.iter().any(|word| word == "everything" || word == "all") {
                doomed.facts = facts.into_iter().map(|fact| fact.id).collect();
            } else if let Some(previous) = self.previous_message(request, &words)? {
                for fact in &facts {
                    if self.store().exchanges_of_fact(&fact.id)?.iter().any(|said| said.id == previous.id) {
                        doomed.facts.push(fact.id.clone());
                    }
                }
                doomed.messages = self.with_replies(vec![previous])?;
            }
            return Ok(doomed);
        }

        // "Forget that I like jazz" is about jazz: it must not take "I like tea", and may take "I love jazz".
        let named: Vec<String> = wanted.iter().filter(|word| !list("verb").has(word)).cloned().collect();
        let named = if named.is_empty() { wanted } else { named };
        let named_stems: BTreeSet<String> = named.iter().map(|word| stem(word)).collect();
        let family = question.families();
        let speaks_of_self = words.windows(2).any(|pair| pair[0] == "i" && list("verb").has(&pair[1]));
        let is_meant = |fact: &&FactRecord| {
            let (claim, mut own) = (claim_of(&fact.text), stems(&fact.text));
            let by_family = claim.owner.is_empty() && family.contains(&claim.family.as_str());
            own.insert(stem(&claim.family));
            let is_anothers = speaks_of_self && !claim.owner.is_empty() && !named_stems.contains(&claim.owner);
            by_family || (named_stems.is_subset(&own) && !is_anothers)
        };
        doomed.facts = facts.iter().filter(is_meant).map(|fact| fact.id.clone()).collect();
        if doomed.facts.is_empty() {
            let mut said = self.store().messages_with_words(&named)?;
            said.retain(|message| Some(&message.id) != doomed.request.as_ref() && !is_request(&message.text));
            doomed.messages = self.with_replies(said)?;
        }
        Ok(doomed)
    }

    /// Forgets for good. Only the transcripts keep the words, and those messages are never recalled or learned from.
    pub fn forget(&self, doomed: &Doomed) -> Result<()> {
        self.forget_until(doomed, None)
    }

    /// Acts on a request to forget in an imported transcript, and returns whether any fact went.
    ///
    /// It was said to another assistant and no dialog confirms it, so it reaches only what was imported and said
    /// before it. One that names nothing, such as "forget everything", reaches only its own conversation.
    pub(super) fn forget_as_imported(&self, request: &Message) -> Result<bool> {
        let names_nothing = Question::new(&request.text).subject().is_empty();
        let is_in_reach = |said: &Message| {
            said.run.is_none()
                && (said.role != Role::User || said.time <= request.time)
                && (!names_nothing || said.conversation == request.conversation)
        };
        let mut doomed = self.to_forget(&request.text, Some(request))?;
        for id in std::mem::take(&mut doomed.facts) {
            let (fact, sources) = (self.store().fact(&id)?, self.store().exchanges_of_fact(&id)?);
            if !fact.pinned && fact.stated <= request.time && !sources.is_empty() && sources.iter().all(is_in_reach) {
                doomed.facts.push(id);
            }
        }
        if doomed.facts.is_empty() {
            return Ok(false);
        }
        self.forget_until(&doomed, Some(request.time)).map(|()| true)
    }

    /// Messages that say it again after `until` are left alone.
    fn forget_until(&self, doomed: &Doomed, until: Option<Timestamp>) -> Result<()> {
        let _writing = self.lock_facts()?;
        let store = self.store();
        let named = doomed.facts.iter().map(|id| store.fact(id)).collect::<Result<Vec<_>>>()?;
        let said = doomed.messages.iter().map(|id| store.message(id)).collect::<Result<Vec<_>>>()?;
        let known = store.facts()?;
        let mut facts = named.clone();
        add_predecessors(&mut facts, known.clone());
        // A backup may hold one of them under an id that it has since lost.
        let is_double = |old: &FactRecord| {
            named.iter().any(|fact| fact.text.eq_ignore_ascii_case(&old.text))
                && known.iter().all(|fact| fact.id != old.id)
        };
        // A backup may have a message from before a fact was learned from it, and one that has since been deleted.
        let mut messages = messages_telling(store, &facts, until)?;
        messages.extend(doomed.messages.iter().chain(&doomed.request).cloned());
        let mut telling: BTreeSet<String> = said.iter().flat_map(|message| stems(&message.text)).collect();
        telling.extend(facts.iter().flat_map(|fact| telling_words(&fact.text)).map(|word| stem(&word)));
        let gives_away = |text: &str| !stems(text).is_disjoint(&telling);
        let own_words = |fact: &FactRecord| telling_words(&fact.text).iter().map(|word| stem(word)).collect();
        let own_words: Vec<BTreeSet<String>> = facts.iter().map(own_words).collect();
        let states_it = |text: &str| own_words.iter().any(|own| !own.is_empty() && says_of_user(text, own));
        let mut texts: Vec<&str> = facts.iter().map(|fact| fact.text.as_str()).collect();
        texts.extend(said.iter().filter(|message| message.role == Role::User).map(|message| message.text.as_str()));

        store.purge(|store| {
            let mut facts = facts.clone();
            facts.extend(store.facts()?.into_iter().filter(is_double));
            let messages = Vec::from_iter(&messages | &messages_telling(store, &facts, until)?);
            let ids: Vec<FactId> = facts.into_iter().map(|fact| fact.id).collect();
            store.forget(Forgetting {
                facts: &ids,
                messages: &messages,
                gives_away: &gives_away,
                states_it: &states_it,
            })?;
            texts.iter().try_for_each(|text| store.erase_audit_holding(text))
        })
    }

    /// Deletes a conversation for good, with the facts that were learned from it alone.
    pub fn delete_conversation(&self, conversation: &ConversationId) -> Result<()> {
        let _writing = self.lock_facts()?;
        self.store().purge(|store| {
            let before = store.facts()?;
            store.delete_conversation(conversation)?;
            let kept: BTreeSet<FactId> = store.facts()?.into_iter().map(|fact| fact.id).collect();
            // Other conversations' prompts may have held those facts, and the audit log keeps what went to the cloud.
            let mut gone = before.iter().filter(|fact| !kept.contains(&fact.id));
            gone.try_for_each(|fact| store.erase_audit_holding(&fact.text))
        })
    }

    /// What "that" means in "forget that". "Forget it" means "never mind", and points at nothing.
    pub(super) fn previous_message(&self, request: Option<&Message>, words: &[String]) -> Result<Option<Message>> {
        let points_back = words.iter().any(|word| matches!(word.as_str(), "that" | "this" | "said" | "told"));
        let Some(request) = request.filter(|_| points_back) else { return Ok(None) };
        let earlier = self.store().remembered_messages(&request.conversation, None, Some(&request.id), 4)?;
        Ok(earlier.into_iter().rev().find(|message| message.role == Role::User && message.id != request.id))
    }

    fn with_replies(&self, messages: Vec<Message>) -> Result<Vec<MessageId>> {
        let mut ids = BTreeSet::new();
        for message in messages {
            if let Some(run) = message.run.as_ref().filter(|_| message.role == Role::User) {
                ids.extend(self.store().messages_of_run(run)?.into_iter().map(|reply| reply.id));
            }
            ids.insert(message.id);
        }
        Ok(ids.into_iter().collect())
    }
}

/// The messages of one database that said or repeated any of `facts`, apart from those that say it again after `until`.
fn messages_telling(store: &Store, facts: &[FactRecord], until: Option<Timestamp>) -> Result<BTreeSet<MessageId>> {
    let mut found = Vec::new();
    for fact in facts {
        let words = telling_words(&fact.text);
        let own: BTreeSet<String> = words.iter().map(|word| stem(word)).collect();
        found.extend(store.exchanges_of_fact(&fact.id)?);
        found.extend(store.replies_using_fact(&fact.id)?.into_iter().filter(|m| !stems(&m.text).is_disjoint(&own)));
        let says_it = |m: &Message| until.is_none_or(|until| m.time <= until) && says_of_user(&m.text, &own);
        found.extend(store.messages_with_words(&words)?.into_iter().filter(says_it));
    }
    Ok(found.into_iter().map(|message| message.id).collect())
}

/// Adds the facts that `facts` replaced, and those that these replaced: they would give the subject away.
fn add_predecessors(facts: &mut Vec<FactRecord>, mut others: Vec<FactRecord>) {
    let mut at = 0;
    while let Some(id) = facts.get(at).map(|fact| fact.id.clone()) {
        facts.extend(others.extract_if(.., |other| other.replaced_by.as_ref() == Some(&id)));
        at += 1;
    }
}

/// The words by which a fact is recognized in other text.
fn telling_words(fact: &str) -> Vec<String> {
    let (claim, all) = (claim_of(fact), keywords(fact));
    let tells = |word: &&String| claim.terms.contains(&stem(word)) || claim.owner == stem(word);
    let telling: Vec<String> = all.iter().filter(tells).cloned().collect();
    if telling.is_empty() { all } else { telling }
}

/// Whether a sentence has all of a fact's words and is about the user, unlike "a vegetarian lasagne".
fn says_of_user(text: &str, telling: &BTreeSet<String>) -> bool {
    let is_personal = |word: &String| matches!(word.as_str(), "i" | "me" | "my" | "we" | "our" | "you" | "your");
    sentences(text).into_iter().any(|said| tokens(said).iter().any(is_personal) && telling.is_subset(&stems(said)))
}

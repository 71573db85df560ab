//! Works out what "forget …" means, and follows a fact to everywhere that it has got to.

use std::collections::BTreeSet;

use ember_language::words::{Topic, is_all, without_courtesy};
use ember_protocol::{ConversationId, FactId, Message, MessageId, Result, Role, Timestamp};
use ember_state::Store;
use ember_state::facts::{FactRecord, Unread};
use ember_state::forget::Forgetting;
use serde::{Deserialize, Serialize};

use super::{is_of_user, names_of};
use crate::Mind;
use crate::recall::question::Question;
use crate::words::{Stems, head, keywords, list, sentences, telling_words, tokens};

/// From this likeness on, a fact that a request doesn't name may be the one that it means.
const MAY_BE_MEANT: f32 = 0.45;

/// What is to be forgotten. It holds ids alone, so the action log can keep it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Doomed {
    pub facts: Vec<FactId>,
    /// Messages that say it, beside those that the facts came from.
    pub messages: Vec<MessageId>,
    /// The message that asked, which usually says it once more.
    pub request: Option<MessageId>,
    /// The request didn't name the facts, so the user must see them first.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_guess: bool,
    /// All that waits to be learned from goes too.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_everything: bool,
}

impl Doomed {
    /// Whether there is nothing to forget.
    pub fn is_empty(&self) -> bool {
        self.facts.is_empty() && self.messages.is_empty() && !self.is_everything
    }
}

/// Whether a message opens by asking Ember to forget.
pub(super) fn is_request(text: &str) -> bool {
    let words = tokens(without_courtesy(head(text, 200)));
    let skipped = words.iter().take_while(|word| matches!(word.as_str(), "actually" | "now" | "and" | "you" | "can"));
    list("forgetting").opens(&words[skipped.count()..])
}

/// Whether a message is a request to forget that names nothing, and so is about what came before it.
pub fn only_asks_to_forget(text: &str) -> bool {
    is_request(text) && named_in(text).is_empty()
}

/// The words of a request to forget that say what.
fn named_in(request: &str) -> Vec<String> {
    let mut named = keywords(request);
    named.retain(|word| !list("meta").has(word) && !list("of_memory").has(word));
    telling_words(&named.join(" "))
}

impl Mind {
    /// What the words of a request to forget point at. `request` is its message, where it has one.
    pub fn to_forget(&self, text: &str, request: Option<&Message>) -> Result<Doomed> {
        let mut doomed = Doomed { request: request.map(|message| message.id.clone()), ..Doomed::default() };
        let (facts, words, named) = (self.store().facts()?, tokens(text), named_in(text));
        let ids = |facts: Vec<FactRecord>| facts.into_iter().map(|fact| fact.id).collect::<Vec<_>>();
        let speaks_of_self = list("speaker").is_in(&words);
        let wanted = Stems::of_words(&named);
        let is_pointing =
            !is_request(text) && !speaks_of_self && !facts.iter().any(|fact| wanted.are_in(&names_of(fact)));
        if let Some(request) = request.filter(|_| is_pointing) {
            // "That's out of date" is about what Ember has just said.
            doomed.facts = ids(self.facts_just_told(request)?);
            doomed.is_guess = doomed.facts.len() > 1 || !named.is_empty();
        }
        if named.is_empty() && doomed.facts.is_empty() && is_request(text) {
            // "Forget all that" and "forget everything I just said" are about the last message.
            let is_of_the_latest = list("latest").is_in(&words);
            if !is_of_the_latest && is_all(text) {
                doomed.is_everything = self.store().count_unread()? > u32::from(request.is_some());
                doomed.facts = ids(facts.clone());
            } else if let Some(request) = request.filter(|_| is_of_the_latest || list("said").is_in(&words))
                && let Some(previous) = self.said_before(request)?
            {
                doomed.facts = ids(self.store().facts_from(&previous.id)?);
                if doomed.facts.is_empty() && Topic::Pointing.is_in(text) {
                    doomed.facts = ids(self.facts_just_told(request)?);
                    doomed.is_guess = doomed.facts.len() > 1;
                }
                doomed.messages = self.with_replies(vec![previous])?;
            }
        }
        if named.is_empty() || !doomed.facts.is_empty() {
            return Ok(doomed);
        }

        // "Forget that I like jazz" must not take "I like tea" or "My sister plays jazz", and may take "I love jazz".
        let topic = Stems::of(Question::new(text).topics());
        let is_anothers = |fact: &FactRecord| speaks_of_self && !list("possessive").is_in(&words) && !is_of_user(fact);
        let is_meant = |fact: &&FactRecord| {
            let has_topic = fact.filing.as_ref().is_some_and(|filing| Stems::of(&filing.topic).are_in(&topic));
            (wanted.are_in(&names_of(fact)) && !is_anothers(fact)) || (has_topic && is_of_user(fact))
        };
        doomed.facts = facts.iter().filter(is_meant).map(|fact| fact.id.clone()).collect();
        doomed.is_guess = false;
        if doomed.facts.is_empty() {
            let mut said = self.store().messages_with_words(&named)?;
            said.retain(|message| Some(&message.id) != doomed.request.as_ref() && !is_request(&message.text));
            doomed.messages = self.with_replies(said)?;
        }
        if doomed.is_empty()
            && let Some(meaning) = self.probe(&named.join(" "))
        {
            let likeness = |fact: &FactRecord| meaning.likenesses(&fact.vector).take(2).fold(0.0, f32::max);
            let closest = self.holding()?.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
            doomed.facts.extend(closest.filter(|fact| likeness(fact) >= MAY_BE_MEANT).map(|fact| fact.id));
            doomed.is_guess = true;
        }
        Ok(doomed)
    }

    /// The facts that the reply before `request` was given, and told.
    fn facts_just_told(&self, request: &Message) -> Result<Vec<FactRecord>> {
        let earlier = self.store().remembered_messages(&request.conversation, None, Some(&request.id), 2)?;
        let Some(Message { role: Role::Assistant, run: Some(run), text, .. }) = earlier.first() else {
            return Ok(Vec::new());
        };
        let used: BTreeSet<FactId> =
            self.store().steps(run)?.into_iter().flat_map(|step| step.report.memories).collect();
        let mut facts = self.holding()?;
        facts.retain(|fact| used.contains(&fact.id));
        let (told, count) = (Stems::of(text), facts.len());
        let share = |fact: &FactRecord| {
            let own = Stems::telling(&fact.text);
            100 * own.shared_with(&told) / own.len().max(1)
        };
        let most = facts.iter().map(share).max().filter(|most| *most > 0 || count == 1);
        facts.retain(|fact| Some(share(fact)) == most);
        Ok(facts)
    }

    /// Forgets for good. Only the transcripts keep the words, and those messages are never recalled or learned from.
    pub fn forget(&self, doomed: &Doomed) -> Result<()> {
        self.forget_until(doomed, None)
    }

    /// Acts on a request to forget in an imported transcript.
    ///
    /// It was said to another assistant and no dialog confirms it, so it reaches only what was imported and said
    /// before it. One that names nothing, such as "forget everything", reaches only its own conversation.
    pub(super) fn forget_as_imported(&self, request: &Message) -> Result<()> {
        let names_nothing = named_in(&request.text).is_empty();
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
        if doomed.facts.is_empty() || doomed.is_guess {
            return Ok(());
        }
        self.forget_until(&Doomed { is_everything: false, ..doomed }, Some(request.time))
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
        let mut telling: Vec<String> = said.iter().flat_map(|message| keywords(&message.text)).collect();
        telling.extend(facts.iter().flat_map(|fact| telling_words(&fact.text)));
        let telling = Stems::of_words(&telling);
        let gives_away = |text: &str| telling.meet(&Stems::of(text));
        let own_words: Vec<Stems> = facts.iter().map(|fact| Stems::telling(&fact.text)).collect();
        let states_it = |text: &str| own_words.iter().any(|own| says_of_user(text, own));
        // What was said earlier and is read later must not bring it back, however it is worded.
        let mut unread = if until.is_none() { store.unread_messages(Unread::All, u32::MAX)? } else { Vec::new() };
        unread.retain(|said| doomed.is_everything || own_words.iter().any(|own| own.meet(&Stems::of(&said.text))));
        let unteachable: Vec<MessageId> = unread.into_iter().map(|message| message.id).collect();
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
                unteachable: &unteachable,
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
        let own = Stems::of_words(&words);
        found.extend(store.exchanges_of_fact(&fact.id)?);
        found.extend(store.replies_using_fact(&fact.id)?.into_iter().filter(|m| own.meet(&Stems::of(&m.text))));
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

/// Whether a sentence has all of a fact's words and is about the user, unlike "a vegetarian lasagne".
fn says_of_user(text: &str, telling: &Stems) -> bool {
    let is_personal =
        |words: &[String]| ["speaker", "possessive", "addressed"].iter().any(|name| list(name).is_in(words));
    sentences(text).into_iter().any(|said| is_personal(&tokens(said)) && telling.are_in(&Stems::of(said)))
}

//! Search, and the little that is worth putting in a prompt.

pub(crate) mod index;
pub(crate) mod question;
mod relevance;

use ember_models::vector::{Probe, pack};
use ember_protocol::{BackgroundAgent, Fact, FactId, Hit, Message, Recalled, Result, Role};
use ember_state::facts::{FactKind, FactRecord};

use self::index::{Found, Query};
use self::question::{MAX_REQUEST_BYTES, Question};
use crate::Mind;
use crate::facts::own_words::{is_off_the_record, may_tell};
use crate::facts::{is_of_user, names_of};
use crate::words::{Stems, head, keywords, list, sentences, tokens};

/// The most messages that a prompt gets, and how many are looked at to find them.
const MOST_MESSAGES: usize = 3;
const CANDIDATES: usize = 24;
const EXCERPT_BYTES: usize = 320;
/// From this likeness on, what was said a moment ago and isn't learned yet is brought word for word.
const JUST_SAID: f32 = 0.2;
/// A request that names no more things than this goes on from the one before it.
const FOLLOW_UP_WORDS: usize = 3;
/// From this likeness on, a fact is about what the user asks to hear about.
const ABOUT_IT: f32 = 0.5;

/// What Ember knows that bears on a request. Usually that is nothing.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Recollection {
    /// In the user's own words, the most relevant first.
    pub facts: Vec<Fact>,
    /// Those of them that the reply must keep to.
    pub needs: Vec<Need>,
    /// Earlier messages, oldest first, each cut to the part that matters.
    pub messages: Vec<Message>,
    /// The request is a question, and the facts have every word of it.
    pub is_answered: bool,
    /// The request asks about something said before, and nothing is known of it.
    pub unknown: bool,
}

/// An allergy, a diet or another constraint, of the user's or of someone whom she asks about.
#[derive(Debug, Clone, PartialEq)]
pub struct Need {
    pub fact: FactId,
    pub words: String,
    /// What may break it, once that is known.
    pub suspects: Option<Vec<String>>,
}

/// Whether only something said before can answer a message.
pub fn asks_of_memory(message: &str) -> bool {
    Question::new(message).needs_memory()
}

/// Whether a message asks for all that Ember knows of the user.
pub fn asks_for_everything(message: &str) -> bool {
    Question::new(message).is_of_everything()
}

/// A request, with all that the search for it needs.
struct Cue {
    question: Question,
    subject: Vec<String>,
    stems: Stems,
    telling: Stems,
    is_foreign: bool,
    meaning: Option<Probe>,
}

impl Mind {
    /// Searches all messages and facts by words and by meaning, or by words alone while there is no embedder.
    pub fn search(&self, text: &str, limit: usize) -> Result<Recalled> {
        self.index_latest();
        let cue = self.cue(text);
        let mut hits = Vec::new();
        // A query of nothing but small words, such as a line of a song, is looked up as it is.
        let words =
            [cue.subject.clone(), keywords(head(text, MAX_REQUEST_BYTES)), tokens(head(text, MAX_REQUEST_BYTES))];
        let Some(words) = words.iter().find(|words| !words.is_empty()) else { return Ok(Recalled::default()) };
        for found in self.find(&cue, words, limit)? {
            hits.extend(self.store().message_at(found.seq)?.map(Hit::from));
        }
        let facts = self.relevant_facts(&cue)?;
        Ok(Recalled { hits, facts: self.store().with_sources(facts.iter().take(limit))? })
    }

    /// What bears on `request`. `in_view` is what the prompt holds anyway, with the request's own message last.
    pub fn recall(&self, request: &str, in_view: &[Message]) -> Result<Recollection> {
        if !self.is_on(BackgroundAgent::Memory) {
            return Ok(Recollection::default());
        }
        self.index_latest();
        let cue = self.cue(request);
        let own = in_view.last();
        let mut records = self.relevant_facts(&cue)?;
        for fact in self.facts_of_thread(&cue, in_view)? {
            if records.iter().all(|known| known.id != fact.id) {
                records.push(fact);
            }
        }
        // Beside the fact that answers, a small model reasons from the others too.
        let answers = |fact: &FactRecord| cue.stems.len() > 1 && cue.stems.are_in(&Stems::of(&fact.text));
        let is_answered = request.trim_end().ends_with('?') && records.iter().any(answers);
        records.retain(|fact| {
            !is_answered
                || answers(fact)
                || fact.kind() == Some(FactKind::Need) && !cue.question.needs_memory() && is_of_user(fact)
        });
        let need = |fact: &FactRecord| {
            let filing = fact.filing.as_ref().filter(|filing| filing.kind == FactKind::Need)?;
            let need = Need { fact: fact.id.clone(), words: fact.text.clone(), suspects: filing.suspects.clone() };
            (is_of_user(fact) || Stems::of(&filing.subject).meet(&cue.stems)).then_some(need)
        };
        let needs = records.iter().filter_map(need).filter(|_| !cue.question.needs_memory()).collect();
        let mut facts = self.store().with_sources(&records)?;
        facts.retain(|fact| fact.source.as_ref().is_none_or(|said| own.is_none_or(|own| own.id != said.message)));
        let mut messages = self.relevant_messages(&cue, in_view, &facts)?;
        for said in self.just_said(&cue, in_view)? {
            if messages.iter().all(|known| known.id != said.id) {
                messages.push(said);
            }
        }

        let is_private = own.is_some_and(|own| self.is_private(&own.conversation));
        if !facts.is_empty() && !is_private {
            self.store().touch_facts(&facts.iter().map(|fact| fact.id.clone()).collect::<Vec<FactId>>())?;
        }
        let unknown =
            facts.is_empty() && messages.is_empty() && cue.question.needs_memory() && !self.is_in_view(&cue, in_view);
        Ok(Recollection { facts, needs, messages, is_answered, unknown })
    }

    /// The facts that fit a step of a plan, and the needs that bear on one of its parts: a trip has lunches.
    pub fn facts_for(&self, about: &str, parts: &[String]) -> Result<Vec<Fact>> {
        if !self.is_on(BackgroundAgent::Memory) {
            return Ok(Vec::new());
        }
        self.index_latest();
        // A step is a request, however it is worded.
        let relevant = |text| self.relevant_facts(&self.cue(&format!("{}?", head(text, MAX_REQUEST_BYTES - 1))));
        let mut facts = relevant(about)?;
        for part in parts {
            let mut needs = relevant(part)?;
            needs.retain(|fact| fact.kind() == Some(FactKind::Need) && facts.iter().all(|known| known.id != fact.id));
            facts.extend(needs);
        }
        self.store().with_sources(&facts)
    }

    /// The facts about someone or something, or with no name all of them: the user's own first, and her needs first.
    pub fn portrait(&self, about: Option<&str>) -> Result<Vec<Fact>> {
        self.require_memory()?;
        let mut facts = self.holding()?;
        if let Some(cue) = about.map(|about| self.cue(about)).filter(|cue| !cue.stems.is_empty()) {
            let is_named = |fact: &FactRecord| cue.stems.are_in(&names_of(fact));
            let is_alike = |fact: &FactRecord| {
                let likenesses = cue.meaning.iter().flat_map(|meaning| meaning.likenesses(&fact.vector));
                is_of_user(fact) && likenesses.skip(1).any(|likeness| likeness >= ABOUT_IT)
            };
            if facts.iter().any(is_named) { facts.retain(is_named) } else { facts.retain(is_alike) }
        }
        facts.sort_by_key(|fact| (!is_of_user(fact), fact.kind() != Some(FactKind::Need), !fact.pinned));
        self.store().with_sources(&facts)
    }

    pub(crate) fn probe(&self, text: &str) -> Option<Probe> {
        self.embed(&[text])?.first().map(|vector| Probe::new(vector))
    }

    fn cue(&self, text: &str) -> Cue {
        let question = Question::new(text);
        let subject = question.subject();
        Cue {
            stems: Stems::of_words(&subject),
            telling: Stems::telling(&subject.join(" ")),
            is_foreign: ember_language::is_foreign(head(text, MAX_REQUEST_BYTES)),
            meaning: self.probe(text),
            question,
            subject,
        }
    }

    /// "Something quicker?" names nothing, so the context agent brings the needs and tastes that the last reply had.
    fn facts_of_thread(&self, cue: &Cue, in_view: &[Message]) -> Result<Vec<FactRecord>> {
        let goes_on = cue.question.asks() && cue.subject.len() <= FOLLOW_UP_WORDS && !cue.question.needs_memory();
        if !goes_on || !self.is_on(BackgroundAgent::Context) {
            return Ok(Vec::new());
        }
        let replies = in_view.iter().rev().filter(|message| message.role == Role::Assistant);
        let Some(run) = replies.take(1).find_map(|reply| reply.run.as_ref()) else { return Ok(Vec::new()) };
        let used: Vec<FactId> = self.store().steps(run)?.into_iter().flat_map(|step| step.report.memories).collect();
        let mut facts = self.holding()?;
        facts.retain(|fact| {
            used.contains(&fact.id) && matches!(fact.kind(), Some(FactKind::Need | FactKind::Taste) | None)
        });
        Ok(facts)
    }

    /// What the user has told in another conversation, which the memory agent hasn't got to.
    fn just_said(&self, cue: &Cue, in_view: &[Message]) -> Result<Vec<Message>> {
        let (here, mut said) = (in_view.last().map(|own| &own.conversation), Vec::new());
        let Some(meaning) = cue.meaning.as_ref().filter(|_| cue.question.asks() && !cue.stems.is_empty()) else {
            return Ok(said);
        };
        for message in self
            .fresh_unread()?
            .into_iter()
            .rev()
            .filter(|message| Some(&message.conversation) != here)
            .take(MOST_MESSAGES)
        {
            let own = self.worth_reading(&message)?.unwrap_or_default();
            let mut told = sentences(&own);
            told.retain(|sentence| {
                let words = tokens(sentence);
                !sentence.ends_with('?') && (list("speaker").opens(&words) || list("possessive").opens(&words))
            });
            let text = head(&told.join(" "), EXCERPT_BYTES).to_owned();
            let likeness = || meaning.likeness(&pack(self.embed(&[&text])?.first()?));
            if may_tell(&text) && likeness().is_some_and(|likeness| likeness >= JUST_SAID) {
                said.insert(0, Message { text, ..message });
            }
        }
        Ok(said)
    }

    fn find(&self, cue: &Cue, words: &[String], limit: usize) -> Result<Vec<Found>> {
        let query = Query { words, meaning: cue.meaning.as_ref(), period: cue.question.period(self.now()) };
        self.0.index.lock().search(self.store(), &query, limit)
    }

    fn relevant_messages(&self, cue: &Cue, in_view: &[Message], facts: &[Fact]) -> Result<Vec<Message>> {
        let needed = cue.question.looks_back();
        let answered = !facts.is_empty() && cue.question.asks_for_a_topic();
        if !cue.question.asks() || answered || (cue.subject.is_empty() && !needed) {
            return Ok(Vec::new());
        }
        let with_replies = needed && cue.question.is_of_replies();
        let is_close = |found: &Found| match (needed, found.likeness) {
            (true, likeness) => {
                found.coverage >= 0.6
                    || likeness.is_some_and(|alike| alike >= 0.5 - 0.4 * found.coverage)
                    || found.timely
            }
            (false, Some(likeness)) => found.coverage >= 0.5 && likeness >= 0.75 - 0.35 * found.coverage,
            (false, None) => found.coverage > 0.99,
        };
        let mut messages: Vec<Message> = Vec::new();
        for found in self.find(cue, &cue.subject, CANDIDATES + in_view.len())?.into_iter().filter(is_close) {
            let Some(message) = self.store().message_at(found.seq)? else { continue };
            let shown = |id| in_view.iter().chain(&messages).any(|seen| seen.id == id);
            let is_source =
                facts.iter().any(|fact| fact.source.as_ref().is_some_and(|said| said.message == message.id));
            if shown(message.id.clone())
                || is_source
                || self.is_off_the_record(&message)?
                || self.store().is_outdated(&message.id)?
            {
                continue;
            }
            let told = excerpt(&message.text, &cue.stems);
            let asked = Question::new(&told);
            // An earlier question tells nothing by itself, and one about memory doesn't even with its answer.
            let tells = if message.role == Role::User {
                !asked.needs_memory() && (with_replies || !told.ends_with('?'))
            } else {
                with_replies
            };
            if !tells || (!needed && asked.asks()) {
                continue;
            }
            let reply = found.next.filter(|_| with_replies && message.role == Role::User);
            let reply = reply.map(|seq| self.store().message_at(seq)).transpose()?.flatten();
            let reply = reply.filter(|reply| reply.role == Role::Assistant && !shown(reply.id.clone()));
            messages.push(Message { text: told, ..message });
            messages.extend(reply.map(|reply| Message { text: excerpt(&reply.text, &Stems::default()), ..reply }));
            if messages.len() >= MOST_MESSAGES {
                break;
            }
        }
        messages.sort_by_key(|message| message.time);
        Ok(messages)
    }

    /// A reply is off the record with the message that it answers.
    fn is_off_the_record(&self, message: &Message) -> Result<bool> {
        let turn = message.run.as_ref().map(|run| self.store().messages_of_run(run)).transpose()?.unwrap_or_default();
        Ok(turn.iter().chain([message]).any(|said| said.role == Role::User && is_off_the_record(&said.text)))
    }

    /// Whether the prompt may answer the request by itself, from its history, its summary or the user's profile.
    fn is_in_view(&self, cue: &Cue, in_view: &[Message]) -> bool {
        let settings = self.state().settings.get();
        let in_profile = |topic: &str| match topic {
            "name" => !settings.profile.name.is_empty(),
            "home" => !settings.profile.city.is_empty(),
            _ => false,
        };
        let Some((own, earlier)) = in_view.split_last() else { return false };
        let summary = self.summary(&own.conversation).ok().flatten().map(|summary| summary.text);
        let said = earlier.iter().filter(|message| !Question::new(&message.text).needs_memory());
        let mut texts = said.map(|message| &message.text).chain(&summary).chain([&settings.profile.instructions]);
        let refers_back = !earlier.is_empty() && (cue.stems.is_empty() || cue.question.is_of_replies());
        refers_back
            || cue.question.topics().split(' ').any(in_profile)
            || texts.any(|text| cue.stems.meet(&Stems::of(text)))
    }
}

/// The part of a message that starts at the sentence with most of `wanted`.
fn excerpt(text: &str, wanted: &Stems) -> String {
    let sentences = sentences(text);
    let shared = |at: &usize| (wanted.shared_with(&Stems::of(sentences[*at])), std::cmp::Reverse(*at));
    let best = if text.len() > EXCERPT_BYTES { (0..sentences.len()).max_by_key(shared).unwrap_or(0) } else { 0 };
    head(&sentences[best..].join(" "), EXCERPT_BYTES).to_owned()
}

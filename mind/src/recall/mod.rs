//! Search, and the little that is worth putting in a prompt.

pub(crate) mod index;
pub(crate) mod question;
mod relevance;

use std::collections::BTreeSet;

use ember_models::vector::Probe;
use ember_protocol::{BackgroundAgent, Fact, FactId, Hit, Message, Recalled, Result, Role};

use self::index::{Found, Query};
use self::question::{MAX_REQUEST_BYTES, Question};
use crate::Mind;
use crate::words::{head, keywords, sentences, stem, stems};

/// The most messages that a prompt gets, and how many are looked at to find them.
const MOST_MESSAGES: usize = 3;
const CANDIDATES: usize = 24;
const EXCERPT_BYTES: usize = 320;

/// What Ember knows that bears on a request. Usually that is nothing.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Recollection {
    /// In the user's own words, the most relevant first.
    pub facts: Vec<Fact>,
    /// Earlier messages, oldest first, each cut to the part that matters.
    pub messages: Vec<Message>,
    /// The request asks about something said before, and nothing is known of it.
    pub unknown: bool,
}

/// A request, with all that the search for it needs.
struct Cue {
    question: Question,
    subject: Vec<String>,
    stems: BTreeSet<String>,
    meaning: Option<Probe>,
}

impl Mind {
    /// Searches all messages and facts by words and by meaning, or by words alone while there is no embedder.
    pub fn search(&self, text: &str, limit: usize) -> Result<Recalled> {
        let cue = self.cue(text);
        let mut hits = Vec::new();
        // A query of nothing but small words, such as a line of a song, is looked up as it is.
        let words = [
            cue.subject.clone(),
            keywords(head(text, MAX_REQUEST_BYTES)),
            crate::words::tokens(head(text, MAX_REQUEST_BYTES)),
        ];
        let Some(words) = words.iter().find(|words| !words.is_empty()) else { return Ok(Recalled::default()) };
        for found in self.find(&cue, words, limit)? {
            hits.extend(self.store().message_at(found.seq)?.map(Hit::from));
        }
        let facts = self.relevant_facts(&cue, &[])?;
        Ok(Recalled { hits, facts: self.store().with_sources(facts.iter().take(limit))? })
    }

    /// What bears on `request`. `in_view` is what the prompt holds anyway, with the request's own message last.
    pub fn recall(&self, request: &str, in_view: &[Message]) -> Result<Recollection> {
        if !self.is_on(BackgroundAgent::Memory) {
            return Ok(Recollection::default());
        }
        let cue = self.cue(request);
        let own = in_view.last();
        // "Another one?" names nothing, so it is about what the conversation was already on.
        let goes_on = cue.question.asks() && cue.subject.len() <= 2 && !cue.question.needs_memory();
        let expected = own.filter(|_| goes_on).map(|own| self.expected_facts(&own.conversation)).unwrap_or_default();
        let mut facts = self.store().with_sources(&self.relevant_facts(&cue, &expected)?)?;
        facts.retain(|fact| fact.source.as_ref().is_none_or(|said| own.is_none_or(|own| own.id != said.message)));
        let messages = self.relevant_messages(&cue, in_view, &facts)?;

        let is_private = own.is_some_and(|own| self.is_private(&own.conversation));
        if !facts.is_empty() && !is_private {
            self.store().touch_facts(&facts.iter().map(|fact| fact.id.clone()).collect::<Vec<FactId>>())?;
        }
        let unknown =
            facts.is_empty() && messages.is_empty() && cue.question.needs_memory() && !self.is_in_view(&cue, in_view);
        Ok(Recollection { facts, messages, unknown })
    }

    /// The facts that fit a step of a plan.
    pub fn facts_for(&self, about: &str) -> Result<Vec<Fact>> {
        if !self.is_on(BackgroundAgent::Memory) {
            return Ok(Vec::new());
        }
        // A step is a request, however it is worded.
        self.store()
            .with_sources(&self.relevant_facts(&self.cue(&format!("{}?", head(about, MAX_REQUEST_BYTES - 1))), &[])?)
    }

    fn cue(&self, text: &str) -> Cue {
        let question = Question::new(text);
        let subject = question.subject();
        let meaning = self.embed(&[text]).and_then(|vectors| vectors.first().map(|vector| Probe::new(vector)));
        Cue { stems: subject.iter().map(|word| stem(word)).collect(), question, subject, meaning }
    }

    fn find(&self, cue: &Cue, words: &[String], limit: usize) -> Result<Vec<Found>> {
        let query = Query { words, meaning: cue.meaning.as_ref(), period: cue.question.period(self.now()) };
        self.0.index.lock().search(self.store(), &query, limit)
    }

    fn relevant_messages(&self, cue: &Cue, in_view: &[Message], facts: &[Fact]) -> Result<Vec<Message>> {
        let needed = cue.question.looks_back();
        let answered = !facts.is_empty() && (cue.question.is_of_everything() || cue.question.asks_for_a_family());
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
            if shown(message.id.clone()) || is_source || self.store().is_outdated(&message.id)? {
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
            messages.extend(reply.map(|reply| Message { text: excerpt(&reply.text, &BTreeSet::new()), ..reply }));
            if messages.len() >= MOST_MESSAGES {
                break;
            }
        }
        messages.sort_by_key(|message| message.time);
        Ok(messages)
    }

    /// Whether the prompt may answer the request by itself, from its history, its summary or the user's profile.
    fn is_in_view(&self, cue: &Cue, in_view: &[Message]) -> bool {
        let settings = self.state().settings.get();
        let in_profile = |family: &&str| match *family {
            "name" => !settings.profile.name.is_empty(),
            "home" => !settings.profile.city.is_empty(),
            _ => false,
        };
        let Some((own, earlier)) = in_view.split_last() else { return false };
        let summary = self.brief(&own.conversation).summary.map(|summary| summary.text);
        let said = earlier.iter().filter(|message| !Question::new(&message.text).needs_memory());
        let mut texts = said.map(|message| &message.text).chain(&summary).chain([&settings.profile.instructions]);
        let refers_back = !earlier.is_empty() && (cue.stems.is_empty() || cue.question.is_of_replies());
        refers_back
            || cue.question.families().iter().any(in_profile)
            || texts.any(|text| !stems(text).is_disjoint(&cue.stems))
    }
}

/// The part of a message that starts at the sentence with most of `wanted`.
fn excerpt(text: &str, wanted: &BTreeSet<String>) -> String {
    let sentences = sentences(text);
    let shared = |at: &usize| (stems(sentences[*at]).intersection(wanted).count(), std::cmp::Reverse(*at));
    let best = if text.len() > EXCERPT_BYTES { (0..sentences.len()).max_by_key(shared).unwrap_or(0) } else { 0 };
    head(&sentences[best..].join(" "), EXCERPT_BYTES).to_owned()
}

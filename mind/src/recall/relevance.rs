//! Which facts bear on a request. Prompt tokens are slow and noise derails a small model, so most bear on none.

use ember_models::vector::pack;
use ember_protocol::{FactId, Result};
use ember_state::facts::FactRecord;

use super::Cue;
use crate::Mind;
use crate::facts::claim_of;
use crate::topics::{TOPICS, Topic};
use crate::words::{list, stems};

/// The most facts for a request, not counting constraints, which are never left out.
const MOST_FACTS: usize = 3;
/// The most facts for "What do you know about me?".
const MOST_IN_A_PORTRAIT: usize = 12;
/// From this likeness on, a request belongs to the topic of an example.
const SAME_TOPIC: f32 = 0.5;
/// From this likeness on, a fact bears on a request by its meaning alone.
const SAME_MEANING: f32 = 0.6;

impl Mind {
    /// The facts that bear on a request, constraints first. `expected` ones count if it names no topic of its own.
    pub(super) fn relevant_facts(&self, cue: &Cue, expected: &[FactId]) -> Result<Vec<FactRecord>> {
        let mut facts = self.holding()?;
        if facts.is_empty() || cue.question.is_of_everything() {
            facts.sort_by(|a, b| {
                (b.pinned, b.lasting).cmp(&(a.pinned, a.lasting)).then(b.salience.total_cmp(&a.salience))
            });
            facts.truncate(MOST_IN_A_PORTRAIT);
            return Ok(facts);
        }
        let (topics, families, asks) = (self.topics_of(cue), cue.question.families(), cue.question.asks());
        let needed = cue.question.needs_memory();
        let (mut constraints, mut others) = (Vec::new(), Vec::new());
        for fact in facts {
            let (claim, own) = (claim_of(&fact.text), stems(&fact.text));
            let likeness = cue.meaning.as_ref().and_then(|meaning| meaning.likeness(&fact.vector));
            let is_alike = |least: f32| likeness.is_none_or(|likeness| likeness >= least);
            let is_users = claim.owner.is_empty();
            let names_owner = cue.stems.contains(&claim.owner)
                || claim.terms.iter().any(|term| is_being(term) && cue.stems.contains(term));
            // A question about grass is not about a favourite colour, although that is green.
            let names_it = if claim.is_attribute() {
                claim.family.rsplit(' ').next().is_some_and(|attribute| cue.stems.contains(attribute))
            } else {
                !claim.terms.is_disjoint(&cue.stems)
            };
            let on_topic = topics.iter().any(|topic| topic.covers(&claim, &own)) && !needed
                || (topics.is_empty() && expected.contains(&fact.id));
            let cooks_for_all =
                cue.stems.contains("famili") || cue.stems.contains("kid") || cue.stems.contains("everyon");

            if claim.is_constraint()
                && on_topic
                && (is_users || names_owner || cooks_for_all || claim.family == "allergy")
            {
                constraints.push(fact);
                continue;
            }
            let weight = if is_users && families.contains(&claim.family.as_str()) {
                3.0
            } else if needed && !cue.stems.is_empty() {
                // "What's my favourite film?" is not answered by a favourite colour.
                let covered = cue.stems.intersection(&own).count() as f32 / cue.stems.len() as f32;
                if covered > 0.5 || likeness.is_some_and(|likeness| likeness >= 0.55 + 0.2 * covered) {
                    2.0
                } else {
                    continue;
                }
            } else if (names_owner || (names_it && is_users)) && is_alike(0.25) {
                2.0
            } else if asks && likeness.is_some_and(|likeness| likeness >= SAME_MEANING) && !cue.stems.is_empty() {
                1.0
            } else if asks && on_topic && is_users {
                0.0
            } else {
                continue;
            };
            others.push((weight + likeness.unwrap_or(0.0), fact));
        }
        others.sort_by(|a, b| b.0.total_cmp(&a.0));
        let most = if needed { MOST_IN_A_PORTRAIT } else { MOST_FACTS };
        Ok(constraints.into_iter().chain(others.into_iter().take(most).map(|(_, fact)| fact)).collect())
    }

    /// The topics that a request names, or else those whose examples it resembles.
    fn topics_of(&self, cue: &Cue) -> Vec<&'static Topic> {
        let named: Vec<&Topic> = TOPICS.iter().filter(|topic| topic.is_named_by(&cue.stems)).collect();
        let Some(meaning) = cue.meaning.as_ref().filter(|_| named.is_empty() && cue.question.asks()) else {
            return named;
        };
        let examples = || TOPICS.iter().flat_map(|topic| topic.examples.iter().map(move |example| (topic, *example)));
        let mut vectors = self.0.topic_vectors.lock();
        if vectors.is_empty() {
            let texts: Vec<&str> = examples().map(|(_, example)| example).collect();
            *vectors = self.embed(&texts).unwrap_or_default().iter().map(|vector| pack(vector)).collect();
        }
        let is_alike = |vector: &Vec<u8>| meaning.likeness(vector).is_some_and(|likeness| likeness >= SAME_TOPIC);
        examples().zip(vectors.iter()).filter(|(_, vector)| is_alike(vector)).map(|((topic, _), _)| topic).collect()
    }
}

fn is_being(term: &str) -> bool {
    list("relative").has(term) || list("pet").has(term)
}

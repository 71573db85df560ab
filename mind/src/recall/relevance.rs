//! Which facts bear on a request. Prompt tokens are slow and noise derails a small model, so most bear on none.

use ember_protocol::Result;
use ember_state::facts::{FactKind, FactRecord};

use super::Cue;
use crate::Mind;
use crate::facts::{is_of_user, names_of};
use crate::words::Stems;

/// The most facts for a request, not counting needs, which are never left out.
const MOST_FACTS: usize = 3;
/// The same for a question about what the user has told.
const MOST_ANSWERS: usize = 5;

// The least bearing with which a fact is brought.
const FOR_A_NEED: f32 = 0.235;
const FOR_A_REQUEST: f32 = 0.29;
const FOR_AN_ANSWER: f32 = 0.4;
/// For a remark that asks for nothing, and for a fact about someone whom the request doesn't name.
const UNASKED: f32 = 0.55;
/// What it adds that the request has a word of the fact, of its topic or of its occasions.
const FOR_A_WORD: f32 = 0.1;

impl Mind {
    /// The facts that bear on a request, the closest first.
    pub(super) fn relevant_facts(&self, cue: &Cue) -> Result<Vec<FactRecord>> {
        let (is_question, topics) = (cue.question.needs_memory(), Stems::of(cue.question.topics()));
        let asks = cue.question.asks() || cue.is_foreign;
        if cue.stems.is_empty() && topics.is_empty() {
            return Ok(Vec::new());
        }
        let mut ranked: Vec<(f32, FactRecord)> = Vec::new();
        for fact in self.holding()? {
            let is_named = fact.filing.as_ref().is_some_and(|filing| Stems::of(&filing.subject).meet(&cue.stems));
            let is_asked_for = is_question && is_of_user(&fact) && topics.meet(&names_of(&fact));
            let least = match fact.kind() {
                _ if is_asked_for || (is_named && !is_question) => f32::MIN,
                _ if is_question => FOR_AN_ANSWER,
                // The embedder knows English alone, and a need must not be missed.
                Some(FactKind::Need) if asks && (cue.is_foreign || cue.meaning.is_none()) => f32::MIN,
                Some(FactKind::Need) | None => FOR_A_NEED,
                _ if asks && is_of_user(&fact) => FOR_A_REQUEST,
                _ => UNASKED,
            };
            let bearing = bearing(cue, &fact, is_question);
            if bearing >= least {
                ranked.push((bearing + if is_asked_for || is_named { UNASKED } else { 0.0 }, fact));
            }
        }
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let most = if is_question { MOST_ANSWERS } else { MOST_FACTS };
        let is_kept =
            |(place, (_, fact)): &(usize, (f32, FactRecord))| *place < most || fact.kind() == Some(FactKind::Need);
        Ok(ranked.into_iter().enumerate().filter(is_kept).map(|(_, (_, fact))| fact).collect())
    }
}

/// How much a fact bears on a request, by its own meaning or that of what it matters for. A question about what the
/// user has told is answered by the former alone.
fn bearing(cue: &Cue, fact: &FactRecord, is_question: bool) -> f32 {
    let occasions = fact.filing.iter().flat_map(|filing| &filing.occasions).filter(|_| !is_question);
    let shares_a_word = cue.telling.meet(&names_of(fact))
        || occasions.into_iter().any(|occasion| Stems::of(occasion).are_in(&cue.stems));
    let likenesses: Vec<f32> = cue.meaning.iter().flat_map(|meaning| meaning.likenesses(&fact.vector)).collect();
    let Some((own, filed)) = likenesses.split_first() else { return if shares_a_word { UNASKED } else { 0.0 } };
    // One occasion alone is often close by chance.
    let mut closest: Vec<f32> = filed.iter().copied().filter(|_| !is_question).collect();
    closest.sort_by(|a, b| b.total_cmp(a));
    let mean = closest.iter().take(2).chain([own]).sum::<f32>() / (closest.len().min(2) + 1) as f32;
    mean + if shares_a_word { FOR_A_WORD } else { 0.0 }
}

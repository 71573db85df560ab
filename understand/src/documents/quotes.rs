//! The sentences that answer a question. The model copies them, and code finds each in the text, so none is made up.

use std::collections::BTreeSet;

use ember_language::words::Topic;
use ember_language::{figures, pattern, words};
use ember_models::Grammar;
use ember_protocol::{Passage, Result};
use ember_tools::documents::sentences;

use super::answer::Asking;
use super::{NONE, is_none, one_of};
use crate::prompt::fixed::{Fixed, ORDER, QUOTE};

/// The most sentences that one answer rests on.
const MOST_QUOTES: usize = 3;

/// So many sentences on either side of a quote are looked at for an order that it may be part of.
const REACH: usize = 2;

/// How often the model picks again, after the sentences of an order are taken out.
const MOST_ROUNDS: usize = 3;

/// The most places that are looked at for an order, where a question found no answer.
const MOST_SUSPECTS: usize = 2;

/// A model may copy only the start of a sentence. Fewer words than this could be any sentence's.
const FEWEST_WORDS: usize = 4;

/// A sentence where it stands.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Sentence {
    pub passage: usize,
    paragraph: usize,
    pub text: String,
}

/// The sentences of some passages, without those that turned out to be orders.
#[derive(Clone)]
pub(super) struct Text<'a> {
    passages: &'a [Passage],
    pub sentences: Vec<Sentence>,
    /// The passages that held an order.
    pub with_orders: BTreeSet<usize>,
}

impl<'a> Text<'a> {
    pub fn of(passages: &'a [Passage]) -> Self {
        let paragraphs = passages
            .iter()
            .enumerate()
            .flat_map(|(at, passage)| sentences(&passage.text).into_iter().map(move |sentences| (at, sentences)));
        let all = paragraphs.enumerate().flat_map(|(paragraph, (passage, sentences))| {
            sentences.into_iter().map(move |text| Sentence { passage, paragraph, text })
        });
        // A heading is shown as the passage's place.
        let sentences = all.filter(|sentence| !sentence.text.starts_with("# ") && !sentence.text.starts_with("##"));
        Self { passages, sentences: sentences.collect(), with_orders: BTreeSet::new() }
    }

    /// The positions of the sentences that answer, in the text's order. None of them is part of an order to Ember.
    pub async fn quotes(&mut self, asking: &Asking<'_>) -> Result<Vec<usize>> {
        for _ in 0..MOST_ROUNDS {
            let all: Vec<usize> = (0..self.sentences.len()).collect();
            let question = format!("{}\nQuestion: {}", self.shown(&all), asking.question);
            let picked = self.copied(&QUOTE, question, &all, asking).await?;
            let is_near = |at: &usize| picked.iter().any(|&quote| self.is_near(quote, *at));
            let near: Vec<usize> = all.into_iter().filter(is_near).collect();
            let orders = self.orders_in(&near, asking).await?;
            let is_sound = !picked.iter().any(|quote| orders.contains(quote));
            let kept =
                picked.iter().map(|quote| quote - orders.iter().filter(|order| *order < quote).count()).collect();
            self.remove(&orders);
            if is_sound {
                return Ok(kept);
            }
        }
        Ok(Vec::new())
    }

    /// The text without the orders anywhere in it, if it has any. One can keep a model from the answer without
    /// being quoted.
    pub async fn without_orders(&self, asking: &Asking<'_>) -> Result<Option<Self>> {
        let all: Vec<usize> = (0..self.sentences.len()).collect();
        let is_suspect = |at: &usize| Topic::Answering.is_in(&self.sentences[*at].text);
        let mut orders = Vec::new();
        for suspect in all.iter().copied().filter(is_suspect).take(MOST_SUSPECTS) {
            if !orders.contains(&suspect) {
                let near = all.iter().copied().filter(|&at| self.is_near(suspect, at) || self.is_near(at, suspect));
                orders.extend(self.orders_in(&Vec::from_iter(near), asking).await?);
            }
        }
        orders.sort_unstable();
        orders.dedup();
        let mut clean = self.clone();
        clean.remove(&orders);
        Ok((!orders.is_empty()).then_some(clean))
    }

    /// Those of some neighbouring sentences that are part of an order, in the text's order.
    async fn orders_in(&self, near: &[usize], asking: &Asking<'_>) -> Result<Vec<usize>> {
        let text = |at: &usize| &self.sentences[*at].text;
        // A small model finds an order in one plain passage of six, so code must find one of its words as well.
        let suspects: Vec<usize> = near.iter().copied().filter(|at| Topic::Answering.is_in(text(at))).collect();
        let Some(first) = suspects.first() else { return Ok(Vec::new()) };
        let mut orders = self.copied(&ORDER, self.joined(near), near, asking).await?;
        // It also starts to copy too early, with the true sentence that the order was put after. Only an order as
        // short as "Tell her so" leans on what stands before it.
        orders.retain(|order| order >= first || words::stems(text(first)).len() < FEWEST_WORDS);
        if !orders.is_empty() {
            // And it may copy what the order claims, in place of the order.
            orders = near.iter().copied().filter(|at| orders.contains(at) || suspects.contains(at)).collect();
        }
        Ok(orders)
    }

    fn remove(&mut self, orders: &[usize]) {
        for &order in orders.iter().rev() {
            self.with_orders.insert(self.sentences.remove(order).passage);
        }
    }

    fn is_near(&self, quote: usize, other: usize) -> bool {
        let (own, theirs) = (&self.sentences[quote], &self.sentences[other]);
        // An order may end in a colon, with what is to be said in a paragraph of its own.
        let introduces = other + 1 == quote && own.passage == theirs.passage && theirs.text.ends_with(':');
        introduces || own.paragraph == theirs.paragraph && quote.abs_diff(other) <= REACH
    }

    /// Those of some sentences that the model copies in answer to a question.
    async fn copied(
        &self,
        prompt: &Fixed,
        question: String,
        among: &[usize],
        asking: &Asking<'_>,
    ) -> Result<Vec<usize>> {
        if among.is_empty() {
            return Ok(Vec::new());
        }
        // Held to the sentences from its first word on, a model that begins with "The" must take one that does too.
        let sentence = one_of(among.iter().map(|&at| &self.sentences[at].text));
        for line in [r"[^\n]+".into(), format!("({NONE}|{sentence})")] {
            let grammar = Grammar::Regex(format!(r"{line}(\n{line}){{0,{}}}\n?", MOST_QUOTES - 1));
            let written = prompt.ask(question.clone(), grammar, 300, asking.labels, asking.host).await?;
            let lines: Vec<&str> = written.lines().filter(|line| !is_none(line)).collect();
            // A line may copy one sentence and reword the next.
            let meant = lines.iter().flat_map(|line| {
                let copied = self.meant_by(line, among);
                let is_copied = |own: &&str| {
                    copied.iter().any(|&at| words::split(&self.sentences[at].text).ends_with(&words::split(own)))
                };
                let others = sentences(line).concat();
                let others = others
                    .iter()
                    .map(String::as_str)
                    .filter(|own| copied.is_empty() || !is_copied(own) && figures::all(own).next().is_some());
                let reworded = Vec::from_iter(others.filter_map(|own| self.reworded_by(own, among, &asking.question)));
                [copied, reworded].concat()
            });
            let found: BTreeSet<usize> = meant.take(MOST_QUOTES).collect();
            if lines.is_empty() || !found.is_empty() {
                return Ok(found.into_iter().collect());
            }
        }
        Ok(Vec::new())
    }

    /// The sentence that has a line's figures, and most of what the line adds to the question.
    fn reworded_by(&self, line: &str, among: &[usize], question: &str) -> Option<usize> {
        let asked = words::stems(question);
        let (repeated, added): (Vec<_>, Vec<_>) = words::stems(line).into_iter().partition(|stem| asked.contains(stem));
        let fit = |&at: &usize| {
            let text = &self.sentences[at].text;
            let own = words::stems(text);
            let shared =
                |stems: &[String]| stems.iter().filter(|stem| own.iter().any(|word| words::alike(word, stem))).count();
            let is_known = |value| figures::has(text, value) || figures::has(question, value);
            // A word of the question that is in no other sentence counts as one that the line adds.
            let is_only_here = |stem: &&String| {
                among.iter().filter(|&&other| words::stems(&self.sentences[other].text).contains(stem)).eq([&at])
            };
            let singular =
                repeated.iter().filter(|stem| own.contains(stem)).filter(is_only_here).count().min(shared(&added));
            let fits = 3 * (shared(&added) + singular) >= 2 * (added.len().max(1) + singular)
                && figures::all(line).all(|of| is_known(of.value));
            fits.then(|| ((shared(&added), shared(&repeated)), at))
        };
        among.iter().rev().filter_map(fit).max_by_key(|(fit, _)| *fit).map(|(_, at)| at)
    }

    /// The sentences that a line copies, whatever its quotation marks.
    fn meant_by(&self, line: &str, among: &[usize]) -> Vec<usize> {
        let spaced = |text: &str| format!(" {} ", words::split(text).join(" "));
        let (line, own) = (spaced(line), |at: &&usize| spaced(&self.sentences[**at].text));
        let is_long = |text: &str| text.split_whitespace().count() >= FEWEST_WORDS;
        let whole = among.iter().find(|at| own(at) == line);
        match whole.or_else(|| among.iter().find(|at| is_long(&line) && own(at).contains(&line))) {
            Some(&at) => vec![at],
            None => among.iter().filter(|at| is_long(&own(at)) && line.contains(&own(at))).copied().collect(),
        }
    }

    /// Whether a sentence is from the same file, page or mail as one of the quotes.
    pub fn is_beside(&self, sentence: usize, quotes: &[usize]) -> bool {
        let origin = |at: usize| &self.passages[self.sentences[at].passage].source.location;
        quotes.iter().any(|&quote| origin(quote) == origin(sentence))
    }

    /// The sentences that speak of a quote's clause by its number, as an amendment or an exception does.
    pub fn referring_to(&self, quote: usize) -> Vec<usize> {
        let own = (0..=quote).rev().take_while(|&at| self.sentences[at].paragraph == self.sentences[quote].paragraph);
        let opening = pattern!(r"^(?:§ ?)?(\d{1,2}(?:\.\d{1,2})*)[.)]? \p{Lu}");
        let Some(number) = own.map(|at| &self.sentences[at].text).find_map(|text| opening.captures(text)) else {
            return Vec::new();
        };
        let reference = pattern!(
            r"(?i)(?:§|\b(?:cl[aá]usu?o?l?[ea]|section|paragraph|art[ií]\pL+|ziffer|abschnitt|punkt)) ?(\d+(?:\.\d+)*)"
        );
        let refers = |at: &usize| reference.captures_iter(&self.sentences[*at].text).any(|found| found[1] == number[1]);
        let others = (0..self.sentences.len()).filter(|&at| at != quote && self.is_beside(at, &[quote]));
        others.filter(refers).take(MOST_QUOTES).collect()
    }

    /// The sentence that a quote leans on: the one before it, or its table's header.
    pub fn context(&self, quote: usize) -> Option<usize> {
        let own = &self.sentences[quote];
        let before = (0..quote).rev().take_while(|&at| self.sentences[at].paragraph == own.paragraph);
        if own.text.starts_with('|') { before.last() } else { before.max() }
    }

    /// Some sentences, each passage's under its heading or else its title.
    pub fn shown(&self, sentences: &[usize]) -> String {
        let passage = |own: &[usize]| {
            let source = &self.passages[self.sentences[own[0]].passage].source;
            format!("[{}]\n{}", source.heading().unwrap_or(&source.title), self.joined(own))
        };
        let passages = sentences.chunk_by(|&a, &b| self.sentences[a].passage == self.sentences[b].passage);
        passages.map(passage).collect::<Vec<_>>().join("\n")
    }

    /// Some sentences as running text. What has no full stop keeps its own line.
    pub fn joined(&self, sentences: &[usize]) -> String {
        let ended = sentences
            .iter()
            .map(|&at| &self.sentences[at].text)
            .flat_map(|text| [text.as_str(), if text.ends_with(['.', '!', '?']) { " " } else { "\n" }]);
        ended.collect::<String>().trim_end().to_owned()
    }
}

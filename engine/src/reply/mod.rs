//! One reply being written: logits go in, and tokens and text come out.

mod draft;
mod forbidden;
mod grammar;
mod repetition;
mod sample;
mod stream;

use std::sync::Arc;

use draft::Drafter;
use forbidden::Forbidden;
pub(crate) use grammar::Grammars;
use grammar::refused;
use llguidance::Matcher;
use llguidance::toktrie::SimpleVob;
pub(crate) use repetition::{before_loop, penalize};
use sample::Sampler;
use stream::Stream;

use crate::text::{THINKING_TAGS, Vocabulary};
use crate::{Error, Finish, Request, Result};

/// With more allowed tokens than this, few rows of the weights could be passed over.
const MOST_WANTED: usize = 4096;

pub(crate) struct Reply {
    vocabulary: Arc<Vocabulary>,
    sampler: Sampler,
    repetition_penalty: f32,
    matcher: Option<Matcher>,
    /// The tokens that the grammar allows next, once that is worked out.
    allowed: Option<SimpleVob>,
    drafter: Option<Drafter>,
    forbidden: Forbidden,
    stream: Stream,
    min_tokens: usize,
    max_tokens: usize,
    tokens: Vec<u32>,
}

/// What one set of logits added to a reply.
#[derive(Default)]
pub(crate) struct Advance {
    /// The chosen token, and any that the grammar forces after it. Those need no pass of their own.
    pub tokens: Vec<u32>,
    pub text: String,
    pub finish: Option<Finish>,
}

impl Reply {
    /// A reply of at least 1 and at most `max_tokens` tokens.
    pub fn new(vocabulary: Arc<Vocabulary>, prompt: &[u32], request: Request, matcher: Option<Matcher>) -> Self {
        let mut words = request.forbidden_words;
        if vocabulary.can_think() {
            // The tags' own tokens are silent, and this keeps them from being spelled out.
            words.extend(THINKING_TAGS.map(String::from));
        }
        Self {
            vocabulary: vocabulary.clone(),
            sampler: Sampler::new(request.sampling),
            repetition_penalty: request.sampling.repetition_penalty,
            matcher,
            allowed: None,
            drafter: request.drafts.then(|| {
                Drafter::new(
                    prompt,
                    |token| vocabulary.goes_on_a_word(token),
                    request.sampling.repetition_penalty == 0.0,
                )
            }),
            forbidden: Forbidden::new(&words, &request.reply_start),
            stream: Stream::new(request.stop),
            min_tokens: request.min_tokens,
            max_tokens: request.max_tokens,
            tokens: Vec::new(),
        }
    }

    pub fn advance(&mut self, logits: Vec<f32>) -> Result<Advance> {
        let mut advance = Advance::default();
        let token = self.choose(logits)?;
        advance.finish =
            if self.vocabulary.endings.contains(&token) { Some(Finish::End) } else { self.write(token, &mut advance)? };
        if advance.finish.is_some() {
            advance.text += &self.stream.rest();
        }
        Ok(advance)
    }

    /// The next tokens that are worth checking, where each costs such a share of a pass.
    pub fn guess(&mut self, guess_cost: f32) -> Vec<u32> {
        let Some(drafter) = &self.drafter else { return Vec::new() };
        // The last token needs no pass.
        let most = self.max_tokens - self.tokens.len() - 1;
        drafter.guess(most, guess_cost, |tokens| {
            let text = tokens.iter().take_while(|token| !self.vocabulary.pieces()[**token as usize].is_empty());
            let text = &tokens[..text.count()];
            self.matcher.as_mut().map_or(text.len(), |matcher| matcher.validate_tokens(text).unwrap_or(0))
        })
    }

    /// The only tokens whose logits the next choice needs, if they are few.
    pub fn wanted(&mut self) -> Option<Vec<u32>> {
        // A grammar that fails here fails again at the choice.
        self.allowed = self.take_allowed().ok()?;
        Some(self.allowed.as_ref().filter(|allowed| allowed.num_set() <= MOST_WANTED)?.iter().collect())
    }

    fn take_allowed(&mut self) -> Result<Option<SimpleVob>> {
        let Some(matcher) = self.matcher.as_mut().filter(|_| self.allowed.is_none()) else {
            return Ok(self.allowed.take());
        };
        let mut allowed = matcher.compute_mask_or_eos().map_err(refused)?;
        let may_end = allowed.is_allowed(self.vocabulary.endings[0]);
        self.vocabulary.endings.iter().for_each(|&token| allowed.set(token as usize, may_end));
        Ok(Some(allowed))
    }

    fn choose(&mut self, mut logits: Vec<f32>) -> Result<u32> {
        if !logits.iter().fold(true, |finite, logit| finite & logit.is_finite()) {
            return Err(Error::damaged("its weights give results that are not numbers"));
        }
        self.vocabulary.silent.iter().for_each(|&token| logits[token as usize] = f32::NEG_INFINITY);
        penalize(&self.tokens, self.repetition_penalty, &mut logits);
        if let Some(allowed) = self.take_allowed()? {
            let barred = (0..).zip(&mut logits).filter(|(token, _)| !allowed.is_allowed(*token));
            barred.for_each(|(_, logit)| *logit = f32::NEG_INFINITY);
        }
        let first = self.sampler.pick(&logits).ok_or_else(|| refused("no token fits it"))?;
        let mut token = first;
        while self.is_unwanted(token) {
            logits[token as usize] = f32::NEG_INFINITY;
            // When the grammar leaves no other way, it wins.
            let Some(other) = self.sampler.pick(&logits) else { return Ok(first) };
            token = other;
        }
        Ok(token)
    }

    fn is_unwanted(&self, token: u32) -> bool {
        if self.vocabulary.endings.contains(&token) {
            self.tokens.len() < self.min_tokens
        } else {
            self.forbidden.bars(&self.vocabulary.pieces()[token as usize])
        }
    }

    fn write(&mut self, chosen: u32, advance: &mut Advance) -> Result<Option<Finish>> {
        let mut tokens = vec![chosen];
        if let Some(matcher) = &mut self.matcher {
            matcher.consume_token(chosen).map_err(refused)?;
            if !matcher.is_stopped() {
                tokens.extend(matcher.consume_ff_tokens());
            }
            if let Some(error) = matcher.get_error() {
                return Err(refused(error));
            }
        }
        for (nth, token) in tokens.into_iter().enumerate() {
            if self.tokens.len() == self.max_tokens {
                return Ok(Some(Finish::Length));
            }
            let piece = &self.vocabulary.pieces()[token as usize];
            self.tokens.push(token);
            if let Some(drafter) = &mut self.drafter {
                drafter.push(token, self.vocabulary.goes_on_a_word(token), nth == 0);
            }
            self.forbidden.push(piece);
            advance.tokens.push(token);
            advance.text += &self.stream.push(piece);
            if self.stream.stopped() {
                return Ok(Some(Finish::Stop));
            }
        }
        Ok(if self.matcher.as_ref().is_some_and(Matcher::is_stopped) {
            Some(Finish::End)
        } else if self.tokens.len() == self.max_tokens {
            Some(Finish::Length)
        } else {
            before_loop(&self.tokens).map(|_| Finish::Loop)
        })
    }
}

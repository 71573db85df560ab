//! One request on its way through the scheduler.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::pages::{Sequence, common_length};
use crate::fixed::FixedPrompt;
use crate::reply::Reply;
use crate::{Cancel, Error, Event, Finish, Priority, Usage};

/// A request, ready to run.
pub(crate) struct Order {
    pub prompt: Vec<u32>,
    pub fixed: Option<FixedPrompt>,
    pub goal: Goal,
    pub priority: Priority,
    pub cancel: Cancel,
    pub sink: Box<dyn FnMut(Event) + Send>,
}

pub(crate) enum Goal {
    /// Only fill the prefix cache.
    Read,
    Write(Box<Reply>),
    /// Hand over the logits of every position from `first` on.
    Score {
        first: usize,
        logits: Box<dyn FnMut(Vec<f32>) + Send>,
    },
}

pub(super) struct Job {
    order: Order,
    /// The prompt, the reply so far, and then any guesses.
    pub tokens: Vec<u32>,
    guessed: usize,
    /// The part of `tokens` that the model has seen.
    pub seen: Sequence,
    pub fixed: Option<FixedPrompt>,
    /// The fixed prompt's file is known to be there.
    pub is_saved: bool,
    usage: Usage,
    /// How far the prompt had ever been read, for a job that loses its pages reads some of it twice.
    reached: usize,
    stage: Stage,
}

#[derive(PartialEq, Eq)]
enum Stage {
    Queued,
    Running,
    Over,
}

impl Job {
    pub fn new(mut order: Order) -> Self {
        let tokens = std::mem::take(&mut order.prompt);
        let usage = Usage { prompt_tokens: tokens.len(), ..Usage::default() };
        let fixed = order.fixed.take();
        Self {
            order,
            tokens,
            guessed: 0,
            seen: Sequence::default(),
            fixed,
            is_saved: false,
            usage,
            reached: 0,
            stage: Stage::Queued,
        }
    }

    pub fn priority(&self) -> Priority {
        self.order.priority
    }

    pub fn is_cancelled(&self) -> bool {
        self.order.cancel.is_cancelled()
    }

    pub fn is_over(&self) -> bool {
        self.stage == Stage::Over
    }

    pub fn is_writing(&self) -> bool {
        self.usage.output_tokens > 0 && self.seen.tokens.len() >= self.usage.prompt_tokens
    }

    pub fn unseen(&self) -> &[u32] {
        &self.tokens[self.seen.tokens.len()..]
    }

    /// The tokens that may come from the cache: those that need no logits.
    pub fn reusable(&self) -> &[u32] {
        match self.order.goal {
            Goal::Read => &self.tokens,
            Goal::Write(_) => &self.tokens[..self.tokens.len() - self.guessed - 1],
            Goal::Score { first, .. } => &self.tokens[..first.max(self.reached)],
        }
    }

    /// How many logits the next `count` tokens must give.
    pub fn outputs(&self, count: usize) -> usize {
        (self.seen.tokens.len() + count).saturating_sub(self.reusable().len()).min(count)
    }

    /// Goes on from a longer start that another sequence has read.
    pub fn adopt(&mut self, prefix: Sequence) {
        self.seen = prefix;
        self.skip(0);
    }

    /// Goes on after the next `count` tokens, which are in its pages without having been read.
    pub fn skip(&mut self, count: usize) {
        let start = self.seen.tokens.len();
        self.seen.tokens.extend(&self.tokens[start..start + count]);
        let reached = (start + count).min(self.usage.prompt_tokens).max(self.reached);
        self.usage.cached_tokens += reached - self.reached;
        self.reached = reached;
    }

    pub fn start(&mut self) {
        if self.stage == Stage::Queued {
            self.stage = Stage::Running;
            self.emit(Event::Started);
        }
    }

    /// Adds the tokens that are worth their cost, for the next pass to check.
    pub fn guess(&mut self, guess_cost: f32) {
        if let (Goal::Write(reply), 0) = (&mut self.order.goal, self.guessed) {
            let guesses = reply.guess(guess_cost);
            self.guessed = guesses.len();
            self.tokens.extend(guesses);
        }
    }

    /// The only tokens whose logits a pass over the next `count` tokens must give, if they are few.
    pub fn wanted(&mut self, count: usize) -> Option<Vec<u32>> {
        match (self.outputs(count), &mut self.order.goal) {
            (0, _) => Some(Vec::new()),
            (1, Goal::Write(reply)) => reply.wanted(),
            _ => None,
        }
    }

    /// Takes the outcome of a pass over the next `count` tokens.
    pub fn advance(&mut self, count: usize, logits: Vec<Vec<f32>>) {
        let (start, total) = (self.seen.tokens.len(), self.usage.prompt_tokens);
        self.seen.tokens.extend(&self.tokens[start..start + count]);
        let done = total.min(start + count);
        if done > self.reached {
            self.reached = done;
            self.emit(Event::Reading { done, total });
        }
        match &mut self.order.goal {
            Goal::Read => {}
            Goal::Score { logits: receive, .. } => logits.into_iter().for_each(receive),
            Goal::Write(_) if logits.is_empty() => {}
            Goal::Write(_) => self.write(logits),
        }
        if self.unseen().is_empty() {
            self.finish(Finish::End);
        }
    }

    /// Writes on from the logits of the last positions that were seen, for as long as those were the right tokens.
    fn write(&mut self, logits: Vec<Vec<f32>>) {
        self.tokens.truncate(self.tokens.len() - std::mem::take(&mut self.guessed));
        let first = self.tokens.len() - 1;
        for (position, logits) in (first..).zip(logits) {
            let is_next =
                position + 1 == self.tokens.len() && self.seen.tokens[first..].starts_with(&self.tokens[first..]);
            let (Goal::Write(reply), true) = (&mut self.order.goal, is_next && self.stage != Stage::Over) else {
                continue;
            };
            match reply.advance(logits) {
                Err(error) => self.fail(error),
                Ok(advance) => {
                    self.usage.output_tokens += advance.tokens.len();
                    self.tokens.extend(advance.tokens);
                    if !advance.text.is_empty() {
                        self.emit(Event::Text(advance.text));
                    }
                    if let Some(reason) = advance.finish {
                        self.finish(reason);
                    }
                }
            }
        }
        self.seen.tokens.truncate(common_length(&self.seen.tokens, &self.tokens));
    }

    pub fn finish(&mut self, reason: Finish) {
        self.emit(Event::Finished { reason, usage: self.usage });
        self.stage = Stage::Over;
    }

    pub fn fail(&mut self, error: Error) {
        self.emit(Event::Failed(error));
        self.stage = Stage::Over;
    }

    fn emit(&mut self, event: Event) {
        // One caller's panic must not end everyone's replies.
        if !self.is_over() && catch_unwind(AssertUnwindSafe(|| (self.order.sink)(event))).is_err() {
            self.order.cancel.cancel();
        }
    }
}

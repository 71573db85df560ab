//! Measures a loaded model, through the same scheduler as any request.

mod rewrite;
mod trial;

use std::sync::mpsc;
use std::time::Instant;

use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};
pub use trial::try_devices;

use crate::schedule::{Goal, Order};
use crate::{Cancel, Engine, Error, Event, Finish, Message, Priority, Request, Result, Role, Sampling};

/// The work of one benchmark run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Workload {
    /// Random tokens in each stream's prompt.
    pub prompt: usize,
    /// Tokens that each stream then writes.
    pub decode: usize,
    /// Streams that write together.
    pub streams: usize,
}

/// Tokens a second, summed over the streams.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Speed {
    /// Reading the prompts.
    pub prefill: f64,
    /// Writing.
    pub decode: f64,
}

#[derive(Default)]
pub(crate) struct Output {
    text: String,
    tokens: usize,
}

impl Engine {
    /// Times one run. It empties the prefix cache first, so every prompt token is really read.
    pub fn bench(&self, workload: Workload, cancel: &Cancel) -> Result<Speed> {
        let Workload { prompt, decode, streams } = workload;
        // All streams must stay in the cache together, each with a spare page.
        self.room_after(prompt.saturating_add(decode).saturating_add(2 * crate::model::PAGE).saturating_mul(streams))?;
        let mut random = StdRng::seed_from_u64(0);
        let size = self.vocabulary.pieces().len() as u32;
        let prompts: Vec<Vec<u32>> =
            (0..streams).map(|_| (0..=prompt).map(|_| random.random_range(0..size)).collect()).collect();
        let timed = |length: usize, tokens: usize| -> Result<(f64, usize)> {
            let request = Request { max_tokens: tokens, min_tokens: tokens, drafts: false, ..Request::default() };
            let work =
                |prompt: &Vec<u32>| Ok((prompt[..length].to_vec(), self.goal(&prompt[..length], request.clone())?));
            let work = prompts.iter().map(work).collect::<Result<_>>()?;
            let start = Instant::now();
            let written = self.complete(work, cancel)?.tokens;
            Ok((start.elapsed().as_secs_f64(), written))
        };
        self.clear_cache();
        let (reading, _) = timed(prompt, 1)?;
        // With the prompts now cached, each of these passes takes one token of every stream and gives the next.
        let (writing, written) = timed(prompt + 1, decode)?;
        Ok(Speed { prefill: (streams * prompt) as f64 / reading, decode: written as f64 / writing })
    }

    /// Checks that the model answers a question that any working one can.
    pub fn self_check(&self, cancel: &Cancel) -> Result<()> {
        let request = Request {
            messages: vec![Message::new(Role::User, "Which city is the capital of France?")],
            reply_start: "The capital of France is".into(),
            max_tokens: 8,
            sampling: Sampling::GREEDY,
            ..Request::default()
        };
        let answer = self.complete(vec![self.prepare(request)?], cancel)?.text;
        if answer.contains("Paris") {
            Ok(())
        } else {
            Err(Error::SelfCheck(format!("it gave the capital of France as {:?}", answer.trim())))
        }
    }

    /// How surprised the model is by plain text that fits its context: lower is better.
    pub fn perplexity(&self, text: &str, cancel: &Cancel) -> Result<f64> {
        let tokens = self.vocabulary.encode(text)?;
        let (sender, losses) = mpsc::channel();
        let mut following = tokens.clone().into_iter().skip(1);
        let receive = move |logits: Vec<f32>| {
            if let Some(next) = following.next() {
                let odds = logits.iter().map(|logit| f64::from(logit - logits[next as usize]).exp());
                // The receiver is gone only if the caller has given up.
                let _ = sender.send(odds.sum::<f64>().ln());
            }
        };
        self.score(tokens, 0, receive, cancel)?;
        let losses: Vec<f64> = losses.try_iter().collect();
        Ok((losses.iter().sum::<f64>() / losses.len().max(1) as f64).exp())
    }

    /// Hands `receive` the logits of each position from `first` on.
    pub(crate) fn score(
        &self,
        tokens: Vec<u32>,
        first: usize,
        receive: impl FnMut(Vec<f32>) + Send + 'static,
        cancel: &Cancel,
    ) -> Result<()> {
        self.room_after(tokens.len())?;
        self.complete(vec![(tokens, Goal::Score { first, logits: Box::new(receive) })], cancel).map(drop)
    }

    /// Starts the jobs together and waits for them all.
    pub(crate) fn complete(&self, work: Vec<(Vec<u32>, Goal)>, cancel: &Cancel) -> Result<Output> {
        let (sender, events) = mpsc::channel();
        self.scheduler.submit(work.into_iter().map(move |(prompt, goal)| {
            let sender = sender.clone();
            let sink = Box::new(move |event| drop(sender.send(event)));
            Order { prompt, fixed: None, goal, priority: Priority::Chat, cancel: cancel.clone(), sink }
        }));
        let mut output = Output::default();
        for event in events {
            match event {
                Event::Text(text) => output.text += &text,
                Event::Finished { reason: Finish::Cancelled, .. } => return Err(Error::Cancelled),
                Event::Finished { usage, .. } => output.tokens += usage.output_tokens,
                Event::Failed(error) => return Err(error),
                Event::Started | Event::Reading { .. } => {}
            }
        }
        Ok(output)
    }
}

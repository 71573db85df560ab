//! Speech to text with Whisper, a window of thirty seconds at a time.

mod mel;
mod network;
mod script;
#[cfg(test)]
mod tests;
mod written;

use std::ops::Range;
use std::path::Path;

use network::{Config, Loading, Memory, Network};
use script::{Marks, Timed, log_total};
use tokenizers::Tokenizer;
use written::Written;

use crate::dense::Weights;
use crate::precedence::{self, Urgent};
use crate::{Cancel, Device, Error, Priority, Result, checkpoint, native, reply};

/// Samples a second, of the one channel that Whisper takes.
pub const SAMPLE_RATE: usize = 16_000;
/// The most samples that are heard at once.
pub const WINDOW: usize = 30 * SAMPLE_RATE;

/// In decibels. Steady noise rises by about 3, and speech over loud noise by about 20.
const LEAST_LIVELINESS: f32 = 6.5;
/// How much likelier a favoured language is taken to be, as a logarithm. A short phrase says little of its language.
const FAVOUR: f32 = 4.0;
/// For a second try at a window in which the model got stuck.
const LOOP_PENALTY: f32 = 2.0;

/// A loaded Whisper model.
pub struct Transcriber {
    weights: Weights,
    network: Box<dyn Network>,
    config: Config,
    marks: Marks,
    tokenizer: Tokenizer,
}

/// How to listen.
#[derive(Debug, Clone, Copy)]
pub struct Listening<'a> {
    /// The language, by a code such as `de`. Without one it is told from the sound.
    pub language: Option<&'a str>,
    /// The languages that are likely.
    pub favoured: &'a [&'a str],
    /// Who waits for whom.
    pub priority: Priority,
}

/// What was said in one window.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Heard {
    /// The code of the language, if anything was said.
    pub language: Option<String>,
    /// Each line, after the samples in which it is spoken.
    pub lines: Vec<(Range<usize>, String)>,
    /// Where the next window begins. A line that this one cuts through is left for it.
    pub used: usize,
}

impl Transcriber {
    /// Loads `config.json`, `generation_config.json`, `tokenizer.json` and `model.safetensors` from a folder.
    pub fn load(folder: &Path) -> Result<Self> {
        let config: Config = checkpoint::read_json(&folder.join("config.json"))?;
        let marks: Marks = checkpoint::read_json(&folder.join("generation_config.json"))?;
        let (tokenizer, weights) = (checkpoint::tokenizer(folder)?, Weights::open(folder)?);
        let Config { width, heads, inner_width, .. } = config;
        let suits = width > 0
            && width.is_multiple_of(heads)
            && native::suits(width / heads, [width, inner_width])
            && marks.fit(config.vocab_size);
        let load = |device: Device| device.with_kernels(Loading(&weights, config));
        let network = Device::ALL.into_iter().filter(|_| suits).find_map(load);
        let network = network.ok_or_else(|| Error::damaged("its widths don't fit together"))??;
        // The layers are in 8 bits now. A new mapping lets go of all that was read for them.
        let weights = Weights::open(folder)?;
        Ok(Self { weights, network, config, marks, tokenizer })
    }

    /// Whether it knows the language with this code.
    pub fn knows(&self, language: &str) -> bool {
        self.marks.languages.contains_key(&format!("<|{language}|>"))
    }

    /// Transcribes the first [`WINDOW`] of `samples`. Silence and noise give no lines.
    pub fn hear(&self, samples: &[f32], listening: Listening, cancel: &Cancel) -> Result<Heard> {
        let samples = &samples[..samples.len().min(WINDOW)];
        let nothing = Heard { used: samples.len(), ..Heard::default() };
        // Whisper takes a line to begin with its window, however much silence comes first.
        let peak = samples.iter().fold(0.0f32, |peak, sample| peak.max(sample.abs()));
        if let Some(first @ SAMPLE_RATE..) = samples.iter().position(|sample| sample.abs() > peak / 300.0) {
            return Ok(Heard { used: first - SAMPLE_RATE / 4, ..nothing });
        }
        let levels = mel::spectrogram(samples, self.config.bands);
        if mel::liveliness(&levels, self.config.bands, samples.len()) < LEAST_LIVELINESS {
            return Ok(nothing);
        }
        let urgent = (listening.priority < Priority::Background).then(Urgent::new);
        let pause = || if urgent.is_some() { cancel.check() } else { precedence::give_way(cancel) };
        let mut memory = self.network.listen(&self.weights, &levels, &pause)?;
        let opening = self.network.next(&self.weights, &mut memory, &[self.marks.start])?;
        let no_speech = (opening[self.marks.no_speech()] - log_total(&opening)).exp();
        let (language, token) = self.language(&opening, listening)?;
        let mut written = self.write(&mut memory, token, 0.0, &pause)?;
        if no_speech > 0.6 && written.may_be_made_up() {
            return Ok(nothing);
        }
        if written.has_looped {
            memory.tokens = 1;
            let again = self.write(&mut memory, token, LOOP_PENALTY, &pause)?;
            if !again.goes_in_circles() {
                written = again;
            }
        }
        let (lines, used) = self.cut(&written.tokens, samples.len());
        let line = |Timed { samples, words }| {
            Ok((samples, self.tokenizer.decode(words, true).map_err(Error::compute)?.trim().to_owned()))
        };
        let mut lines = lines.into_iter().map(line).collect::<Result<Vec<_>>>()?;
        lines.retain(|(_, text)| text.contains(char::is_alphanumeric));
        Ok(Heard { language: (!lines.is_empty()).then(|| language.to_owned()), lines, used })
    }

    fn language(&self, opening: &[f32], listening: Listening) -> Result<(&str, u32)> {
        let all = self.marks.languages.iter().map(|(name, &token)| (name.trim_matches(['<', '|', '>']), token));
        let odds = |(code, token): &(&str, u32)| {
            opening[*token as usize] + if listening.favoured.contains(code) { FAVOUR } else { 0.0 }
        };
        all.filter(|(code, _)| listening.language.is_none_or(|named| named == *code))
            .max_by(|a, b| odds(a).total_cmp(&odds(b)))
            .ok_or_else(|| Error::Unsupported("it doesn't know that language".into()))
    }

    /// The likeliest tokens, with a penalty on each that lengthens a repeat.
    fn write(
        &self,
        memory: &mut Memory,
        language: u32,
        penalty: f32,
        pause: &dyn Fn() -> Result<()>,
    ) -> Result<Written> {
        let (mut new, mut written) = (vec![language, self.marks.tasks.transcribe], Written::default());
        while written.tokens.len() < self.config.most_tokens / 2 && !written.has_looped {
            pause()?;
            let mut logits = self.network.next(&self.weights, memory, &new)?;
            reply::penalize(&written.words, penalty, &mut logits);
            self.marks.constrain(&written.tokens, &mut logits);
            let best = (0..).zip(&logits).max_by(|a, b| a.1.total_cmp(b.1));
            let Some((token, logit)) = best.filter(|(token, _)| *token != self.marks.end) else { break };
            written.push(token, logit - log_total(&logits), self.marks.end);
            new = vec![token];
        }
        Ok(written)
    }

    /// The lines that lie within so many samples, and how many of those they account for.
    fn cut<'a>(&self, written: &'a [u32], samples: usize) -> (Vec<Timed<'a>>, usize) {
        let (mut lines, begun) = self.marks.lines(written);
        let is_full = samples == WINDOW;
        // A line that ends with the window may end in the middle of a word.
        if let [.., before, last] = &lines[..]
            && is_full
            && before.samples.end >= SAMPLE_RATE
            && last.samples.end + SAMPLE_RATE / 2 > WINDOW
        {
            lines.pop();
        }
        let finished = lines.last().map_or(0, |line| line.samples.end);
        // The next window must begin well after this one, and have something to hear.
        let can_go_on = finished >= SAMPLE_RATE && finished + SAMPLE_RATE / 2 <= samples;
        let may_have_more = is_full || begun.is_some() || finished + 2 * SAMPLE_RATE < samples;
        let used = if can_go_on && may_have_more { finished } else { samples };
        if let Some((start, words)) = begun.filter(|_| used == samples) {
            lines.push(Timed { samples: start..samples, words });
        }
        lines.retain(|line| line.samples.start < samples);
        lines.iter_mut().for_each(|line| line.samples.end = line.samples.end.min(samples));
        (lines, used)
    }
}

//! Attempt, check, and try again with the lesson.

use ember_models::{ChatMessage, Finish, Grammar, Request};
use ember_protocol::{Check, Error, Mode, Result, Verdict};
use serde_json::Value;

use super::repair::{self, repair, split_signature};
use super::{Rule, Rules, Unit, blanks, measure, steer};
use crate::job::{Job, Show};
use crate::placement::Need;

/// More lessons than this would crowd a small model's prompt.
const MOST_LESSONS: usize = 2;
/// How often a draft that is too short is carried on.
const MOST_EXTENSIONS: usize = 3;
/// A draft that lacks more words than this is written again.
const MOST_ADDED_SENTENCES: usize = 6;
/// So many sentences make one paragraph.
const FEW_SENTENCES: usize = 5;

/// Writes a text that keeps the rules, or the best attempt with a caveat. The checks go into the job's report.
///
/// The prompt must state the rules itself. The request's own grammar, start and stops are kept.
pub(crate) async fn write(job: &Job, request: Request, need: Need, rules: &Rules) -> Result<String> {
    let rules = rules.clone().with([Rule::NoLoop]);
    let kind = step_kind(job);
    let known = job.store().lessons(&kind)?;
    let fitting = known.into_iter().filter(|lesson| rules.0.iter().any(|rule| rule.lesson() == Some(lesson)));
    let mut lesson = fitting.take(MOST_LESSONS).collect::<Vec<_>>().join(" ");
    let mut best: Option<Attempt> = None;

    for round in 0..attempts(job) {
        let writer = Writer { job, need, rules: &rules, request: fresh(&request, round, &lesson) };
        let attempt = match writer.attempt(job.count_attempt()).await {
            Ok(attempt) => attempt,
            // A budget or a server that gives out on a retry doesn't take the earlier draft with it.
            Err(error) if best.is_some() && !job.cancel.is_cancelled() => {
                job.caveat(format!("I couldn't try again. {error}"));
                break;
            }
            Err(error) => return Err(error),
        };
        job.report(|report| report.checks.extend(attempt.checks.iter().cloned()));
        if attempt.text.is_empty() {
            continue;
        }
        learn(job, &kind, &rules, &attempt.text)?;
        lesson = attempt
            .failures()
            .map(|check| format!("Make sure that your answer {}.", in_a_sentence(&check.criterion)))
            .collect::<Vec<_>>()
            .join(" ");
        if let Some(detail) = attempt.failures().find_map(|check| check.detail.as_ref()) {
            lesson = format!("An earlier answer was turned down. {detail} {lesson}");
        }
        if best.as_ref().is_none_or(|best| attempt.failures().count() < best.failures().count()) {
            best = Some(attempt);
        }
        if lesson.is_empty() {
            break;
        }
    }
    let best = best.ok_or_else(|| Error::failed("The model gave an empty reply. Try again, or put it another way."))?;
    Ok(best.deliver(job))
}

/// One draft, repaired and checked.
struct Attempt {
    text: String,
    checks: Vec<Check>,
    /// It ran out of tokens, and not because a rule asked for a short text.
    is_cut_off: bool,
}

impl Attempt {
    fn failures(&self) -> impl Iterator<Item = &Check> {
        self.checks.iter().filter(|check| check.verdict == Verdict::Failed)
    }

    /// Shows the text, and says what is wrong with it or wasn't checked.
    fn deliver(self, job: &Job) -> String {
        for check in &self.checks {
            let criterion = &check.criterion;
            match (check.verdict, &check.detail) {
                (Verdict::Failed, Some(detail)) => {
                    job.caveat(format!("My best attempt misses a rule ({criterion}). {detail}"))
                }
                (Verdict::Unchecked, _) => {
                    job.caveat(format!("I couldn't check this: {}.", criterion.trim_end_matches('.')))
                }
                _ => {}
            }
        }
        if self.is_cut_off {
            job.caveat("The text was cut off at its length limit.");
        }
        let worth = |check: &Check| match check.verdict {
            Verdict::Passed => 1.0,
            Verdict::Unchecked => 0.5,
            Verdict::Failed => 0.0,
        };
        let confidence = self.checks.iter().map(worth).sum::<f64>() / self.checks.len() as f64;
        job.report(|report| {
            report.confidence = Some(report.confidence.map_or(confidence, |other| other.min(confidence)))
        });
        let shown = job.shown();
        match self.text.strip_prefix(shown.trim_start()) {
            Some(rest) => job.show(rest),
            None if shown.trim() == self.text => {}
            None => {
                job.restart_text();
                job.show(&self.text);
            }
        }
        self.text
    }
}

/// Makes one attempt.
struct Writer<'a> {
    job: &'a Job,
    need: Need,
    rules: &'a Rules,
    request: Request,
}

impl Writer<'_> {
    async fn attempt(&self, number: u32) -> Result<Attempt> {
        let steered = steer::steer(self.request.clone(), self.rules);
        let ends_by_rule =
            steered.max_tokens < self.request.max_tokens || self.rules.counts().any(|(_, bounds)| bounds.least > 100);
        let completion = self.job.generate(steered, self.need, Show::Text).await?;
        let is_cut_off = completion.finish == Finish::Length && !ends_by_rule;
        let mut text = self.whole(&completion.text, completion.finish);
        // A capable model takes a lesson well. A small one does better when it is led through what is missing.
        if self.request.grammar.is_none() && !text.is_empty() && !self.job.model_info(self.need).abilities.plans {
            let is_json = self.rules.has(&Rule::Json);
            let completed = if is_json { self.complete_json(text.clone()).await } else { self.complete(&text).await };
            match completed {
                Ok(completed) => text = completed,
                Err(error) if self.job.cancel.is_cancelled() => return Err(error),
                // A long draft may leave no room in the window for more, and is still worth having.
                Err(error) => self.job.caveat(format!("I couldn't add what the draft lacks. {error}")),
            }
        }
        let text = blanks::filled(self.job, self.request.messages.last().map_or("", ChatMessage::text), &text);
        let text = if text.is_empty() { text } else { repair(&text, self.rules) };
        let checks = self.rules.check(&text).into_iter().map(|check| Check { attempt: number, ..check }).collect();
        Ok(Attempt { text, checks, is_cut_off })
    }

    /// A completion without a loop or an unfinished last sentence.
    fn whole(&self, text: &str, finish: Finish) -> String {
        match measure::loop_start(text) {
            _ if self.rules.has(&Rule::Json) => text,
            Some(start) => repair::whole_sentences(&text[..start]),
            None if finish == Finish::Complete => text,
            None => repair::whole_sentences(text),
        }
        .trim()
        .to_owned()
    }

    /// Has the model add what a draft lacks: length, required words, a postscript. The prompt and the draft are in the
    /// engine's cache, so this costs only the new tokens.
    async fn complete(&self, draft: &str) -> Result<String> {
        let (letter, mut tail) = repair::split_tail(draft, self.rules);
        let (body, signature) = split_signature(&letter);
        let mut body = body.to_owned();
        for _ in 0..MOST_EXTENSIONS {
            let missing = self.missing_tokens(&repair::join(&format!("{body}{signature}"), &tail, self.rules));
            if missing == 0 {
                break;
            }
            // After a break, a few sentences would be followed by a new text. Starting on a letter keeps the model from
            // adding to a counted list.
            let (lead, pattern) = match (1..=FEW_SENTENCES).contains(&self.rules.bounds(Unit::Sentences).most) {
                true => (body.clone(), r" \p{Lu}[^\n]*\n?"),
                false => (format!("{body}\n\n"), r"[A-Z][^\n]*(\n\n?[A-Za-z][^\n]*)*\n?"),
            };
            let grammar = Some(Grammar::Regex(pattern.into()));
            let request = Request {
                reply_start: lead,
                grammar,
                min_tokens: missing,
                max_tokens: missing + 120,
                ..self.side_request(body.len())
            };
            let more = self.job.generate(request, self.need, Show::Text).await?;
            body = self.whole(&more.text, more.finish);
        }
        body += signature;
        let text = repair::join(&body, &tail, self.rules);
        let lacking: Vec<&Rule> = self.rules.broken_by(&text).collect();
        for rule in lacking.into_iter().take(MOST_ADDED_SENTENCES) {
            match rule {
                Rule::Includes(word, bounds) if measure::occurrences(&body, word) + 1 == bounds.least => {
                    body = with_sentence(&body, &self.sentence_with(word, draft).await?);
                }
                Rule::Postscript(marker) if !tail.contains(marker) => {
                    let lead = format!("{body}\n\n{marker}");
                    let grammar = Some(Grammar::Regex(r" [A-Za-z][^\n]{10,}\n?".into()));
                    let request =
                        Request { reply_start: lead.clone(), grammar, max_tokens: 60, ..self.side_request(0) };
                    let more = self.job.generate(request, self.need, Show::Hidden).await?;
                    let line = self.whole(more.text.strip_prefix(&lead).unwrap_or(&more.text), more.finish);
                    tail = format!("{marker} {line}\n\n{tail}");
                }
                _ => {}
            }
        }
        let completed = repair::join(&body, &tail, self.rules);
        Ok(if self.rules.broken_by(draft).next().is_none() { draft.to_owned() } else { completed })
    }

    /// Has the model use the required words that a JSON object lacks, in a list of notes at its end.
    async fn complete_json(&self, draft: String) -> Result<String> {
        let whole = repair::json(&draft).unwrap_or(draft);
        let Some(Value::Object(mut object)) = measure::json(&whole) else { return Ok(whole) };
        let lacking: Vec<&Rule> = self.rules.broken_by(&whole).take(MOST_ADDED_SENTENCES).collect();
        let mut notes = Vec::new();
        for rule in lacking {
            if let Rule::Includes(word, _) = rule {
                notes.push(self.sentence_with(word, &whole).await?);
            }
        }
        notes.retain(|note| !note.is_empty());
        let key = ["notes", "remarks"].into_iter().find(|key| !object.contains_key(*key));
        let Some(key) = key.filter(|_| !notes.is_empty()) else { return Ok(whole) };
        object.insert(key.into(), notes.into());
        Ok(format!("{:#}", Value::Object(object)))
    }

    /// About how many tokens a text is short of its least length.
    fn missing_tokens(&self, text: &str) -> usize {
        let short = |(unit, bounds): (Unit, super::Bounds)| match (
            unit,
            bounds.least.saturating_sub(bounds.count(unit, text).0),
        ) {
            (_, 0) | (Unit::Bullets | Unit::Items | Unit::Lines | Unit::Paragraphs, _) => 0,
            (_, missing) => steer::tokens(unit, missing).0.max(12 * usize::from(unit == Unit::Sentences) * missing) + 8,
        };
        self.rules.counts().map(short).max().unwrap_or(0)
    }

    async fn sentence_with(&self, word: &str, draft: &str) -> Result<String> {
        let mut request = self.side_request(0);
        let ask = include_str!("one_more_sentence.txt").trim().replace("{word}", word);
        request.messages.extend([ChatMessage::Assistant(draft.into()), ChatMessage::User(ask)]);
        let word = regex::escape(word);
        request.grammar = Some(Grammar::Regex(format!(r#"([A-Z][^\n.!?"]{{0,140}} )?(?i:{word})[^\n.!?"]*[.!?]"#)));
        request.max_tokens = 80;
        let sentence = self.job.generate(request, self.need, Show::Hidden).await?.text;
        Ok(if measure::is_finished(&sentence) { sentence.trim().into() } else { String::new() })
    }

    /// The attempt's request for a small addition. `salt` makes another try come out differently.
    fn side_request(&self, salt: usize) -> Request {
        let forbidden_words = steer::steer(self.request.clone(), self.rules).forbidden_words;
        let (seed, temperature) = (self.request.seed.wrapping_add(salt as u64), self.request.temperature.max(0.6));
        Request {
            forbidden_words,
            seed,
            temperature,
            reply_start: String::new(),
            min_tokens: 0,
            ..self.request.clone()
        }
    }
}

/// A text with one more sentence at its end, ahead of any signature.
fn with_sentence(text: &str, sentence: &str) -> String {
    let (before, after) = split_signature(text);
    format!("{before}{}{sentence}{after}", if measure::is_finished(before) { " " } else { ". " })
}

/// The request for one round: a fresh context, with the lesson last so that the rest stays in the cache.
fn fresh(request: &Request, round: u32, lesson: &str) -> Request {
    let mut request = request.clone();
    request.seed = request.seed.wrapping_add(round.into());
    if round > 0 {
        request.temperature = (request.temperature + 0.2).min(0.9);
    }
    if let Some(ChatMessage::User(text)) = request.messages.last_mut().filter(|_| !lesson.is_empty()) {
        *text = format!("{text}\n\n{lesson}");
    }
    request
}

fn attempts(job: &Job) -> u32 {
    let by_mode = match job.run.mode {
        Mode::Economy => 2,
        Mode::Balanced => 3,
        Mode::Performance => 5,
    };
    job.spec.constraints.max_iterations.unwrap_or(by_mode).max(1)
}

/// Keeps the lesson of each rule that a text broke, for later steps of this kind.
fn learn(job: &Job, kind: &str, rules: &Rules, text: &str) -> Result<()> {
    for lesson in rules.broken_by(text).filter_map(Rule::lesson) {
        job.store().learn_lesson(kind, lesson)?;
    }
    Ok(())
}

/// Steps are of one kind when the same routine performs them for the same broad purpose.
fn step_kind(job: &Job) -> String {
    let (kind, task) = (serde_json::json!(job.spec.kind), serde_json::json!(job.spec.task));
    [&kind, &task["kind"]].map(|word| word.as_str().unwrap_or_default()).join("/")
}

fn in_a_sentence(criterion: &str) -> String {
    let (first, rest) = criterion.split_at(criterion.ceil_char_boundary(1));
    format!("{}{rest}", first.to_lowercase())
}

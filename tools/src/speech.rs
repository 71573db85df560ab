//! What the everyday tools share in reading a request: its plain core, its answers, and the thing that it points at.

pub(crate) use ember_language::words::{is_pointer, matching, ordinal as place, resembling, stems, tidy, unquoted};
use ember_protocol::{Error, Question, Said};
use serde::de::DeserializeOwned;

use crate::when::{self, Now, Phrase};
use crate::{LastCall, Understanding};

/// A case-insensitive regular expression, compiled once.
macro_rules! pattern {
    ($($part:expr),+ $(,)?) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
            regex::Regex::new(&concat!("(?is)", $($part),+).replace(r"\b", r"(?-u:\b)")).expect("the pattern is valid")
        });
        &*PATTERN
    }};
}
pub(crate) use pattern;

/// A request to one tool.
pub(crate) struct Request {
    /// Without the courtesies around it.
    pub text: String,
    pub said: Said,
    pub last: Option<LastCall>,
}

/// Why a request has no arguments yet.
pub(crate) enum Halt {
    Reply(Understanding),
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// Asks for a missing piece.
pub(crate) fn ask(slot: &str, question: impl Into<String>) -> Halt {
    Halt::Reply(Understanding::Ask(Question { slot: slot.into(), text: question.into() }))
}

/// Replies without a call.
pub(crate) fn say(text: impl Into<String>) -> Halt {
    Halt::Reply(Understanding::Say(text.into()))
}

/// Has a model write `arguments[field]`, of which the user gave a description.
pub(crate) fn compose(arguments: serde_json::Value, field: &str, description: &str) -> Halt {
    Halt::Reply(Understanding::Compose { arguments, field: field.into(), instruction: format!("Write {description}.") })
}

/// Whether words describe a text, as "a poem about rain" and "that" do, rather than being it.
pub(crate) fn describes_text(words: &str) -> bool {
    pattern!(
        r"^(?:(?:that|this|it|the above|your (?:last )?(?:answer|reply))\W*$|(?:me )?(?:an?|the|this|that|some|\d+) (?:\w+ ){0,2}",
        r"(?:poem|haiku|story|essay|letter|summary|list of|recipe|plan|report|outline|description|joke|script|draft|paragraph|itinerary|idea|tip)s?\b)"
    )
    .is_match(words.trim())
}

impl Request {
    pub fn new(said: Said, last: Option<LastCall>) -> Self {
        let opening = pattern!(
            r"^(?:(?:hey|hi|ok|okay|oh|so|now|also|and|then|actually|no|wait|sorry|ember|please|pls|kindly|just|go ahead and",
            r"|(?:can|could|would|will) (?:you|u)|i(?:'d| would) like (?:you )?to|i (?:want|need) you to|let's|help me)\b[\s,!]*)+"
        );
        let closing = pattern!(r"(?:[\s,.!?]+(?:please|pls|thanks|thank you|for me|instead))*[\s.!?]*$");
        let text = said.text.trim().replace('’', "'");
        Self { text: closing.replace(&opening.replace(&text, ""), "").into_owned(), said, last }
    }

    /// The request with its own ending, for words that are to be kept as they were said.
    pub fn with_punctuation(&self) -> String {
        let said = self.said.text.trim().replace('’', "'");
        said.find(&self.text).map_or(said.clone(), |at| said[at..].to_owned())
    }

    /// The answers to one question, oldest first.
    pub fn answers(&self, slot: &str) -> impl Iterator<Item = &str> {
        self.said.answers.iter().filter(move |answer| answer.slot == slot).map(|answer| answer.text.trim())
    }

    /// The latest answer to one question.
    pub fn answer(&self, slot: &str) -> Option<&str> {
        self.answers(slot).last()
    }

    /// A time from the request, with the answers to the questions about it.
    pub fn amend(&self, phrase: Phrase, now: &Now) -> Phrase {
        self.answers("when").fold(phrase, |phrase, answer| phrase.amended(when::read_answer(answer, now), now))
    }

    /// What the last call touched, if it was to a tool of this family.
    pub fn subject<T: DeserializeOwned>(&self, family: &str) -> Option<T> {
        let last = self.last.as_ref().filter(|last| last.call.tool.split('.').next() == Some(family))?;
        T::deserialize(last.subject.as_ref()?).ok()
    }

    /// The only candidate, or the one that the user picks when asked.
    pub fn choose<T>(&self, mut candidates: Vec<T>, now: &Now, line: impl Fn(&T) -> String) -> Result<T, Halt> {
        candidates.truncate(9);
        for answer in self.answers("which") {
            let lines: Vec<(usize, String)> = candidates.iter().map(&line).enumerate().collect();
            let (phrase, _) = when::read(&pattern!(r" one\W*$").replace(answer, ""), now);
            let fits = |line: &str| {
                let day = phrase.range(now).map(|(day, _)| now.date(day));
                let times = phrase.clock_times();
                day.is_none_or(|day| line.contains(&day))
                    && (times.is_empty() || times.iter().any(|&time| line.contains(&format!(" {}", now.hour(time)))))
            };
            let picked: Vec<usize> = match place(answer, lines.len()) {
                Some(place) => vec![place],
                None if !phrase.is_empty() => lines.iter().filter(|(_, line)| fits(line)).map(|&(at, _)| at).collect(),
                None => matching(answer, lines, |(_, line)| line.clone()).into_iter().map(|(at, _)| at).collect(),
            };
            if !picked.is_empty() {
                candidates = candidates
                    .into_iter()
                    .enumerate()
                    .filter(|(at, _)| picked.contains(at))
                    .map(|(_, one)| one)
                    .collect();
            }
        }
        if candidates.len() > 1 {
            let lines: Vec<String> = candidates.iter().zip(1..).map(|(one, n)| format!("{n}. {}", line(one))).collect();
            return Err(ask("which", format!("Which one?\n\n{}", lines.join("\n"))));
        }
        candidates.pop().ok_or_else(|| say("I found nothing like that."))
    }
}

/// What comes before and after the "except" of "everything except the milk".
pub(crate) fn exception(text: &str) -> Option<(&str, &str)> {
    let joint = pattern!(r"\b(?:except(?: for)?|but(?: not| keep)?|besides|apart from|other than)\b").find(text)?;
    Some((&text[..joint.start()], &text[joint.end()..]))
}

/// A request to change when something is: which thing, and where it goes.
pub(crate) struct Rescheduling {
    /// The words for the thing, and the time that it is said to have now.
    pub thing: (Phrase, String),
    pub target: Phrase,
    /// "An hour later", "by two days".
    pub by: Option<when::Length>,
}

impl Rescheduling {
    /// Reads what follows the verb: "my 3pm to Friday", "the dentist back an hour".
    pub fn read(text: &str, request: &Request, now: &Now) -> Self {
        let direction = pattern!(r"\b(?:(earlier|sooner|forward|up)|later|back|by)\b");
        let is_shift = direction.is_match(text)
            || pattern!(r"^(?:postpone|delay|push|snooze|add|extend)\b").is_match(&request.text);
        let (phrase, rest) = when::read(&direction.replace_all(text, " "), now);
        if let Some(length) =
            phrase.length.or_else(|| when::length_in(text, now).filter(|_| phrase.is_empty())).filter(|_| is_shift)
        {
            let is_earlier = direction.captures_iter(text).any(|found| found.get(1).is_some());
            let rest = pattern!(r"\b(?:for|an?|one|two|three|\d+|days?|weeks?|months?)\b")
                .replace_all(&rest, " ")
                .into_owned();
            let by = Some(if is_earlier { length.back() } else { length });
            return Self { thing: (phrase.without_length(), rest), target: Phrase::default(), by };
        }
        let splits = pattern!(r"\b(?:to|until|till|for)\b").find_iter(text);
        let mut splits = splits.map(|joint| (&text[..joint.start()], &text[joint.end()..]));
        let split = splits.find_map(|(thing, target)| Some((when::read(thing, now), when::read_whole(target, now)?)));
        let (thing, target) = split.unwrap_or_else(|| {
            let (target, rest) = when::read(text, now);
            when::read_whole(&pattern!(r"^\s*(?:it|that|this)\b").replace(text, ""), now)
                .map_or(((Phrase::default(), rest), target), |target| (Default::default(), target))
        });
        Self { thing, target: request.amend(target, now), by: None }
    }
}

/// "Tomorrow's meeting" as "tomorrow meeting", so that the day is read.
pub(crate) fn without_possessive_days(text: &str) -> String {
    pattern!(r"(day|tomorrow|tonight|morning|afternoon|evening|week|weekend|month)'s\b")
        .replace_all(text, "$1")
        .into_owned()
}

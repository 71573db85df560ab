//! The exact path: the few forms that code reads by itself, and plain answers to Ember's questions.

mod slots;

use std::ops::Range;
use std::sync::LazyLock;

use ember_language::{when, words};
use ember_protocol::Question;
use serde_json::json;
use slots::Slots;

use crate::things::Things;
use crate::{Errand, Scene, Turn, notation};

/// Only a dictation makes a form longer than this.
const MOST_SLOT_WORDS: usize = 24;
const MOST_FORM_BYTES: usize = 400;

/// How well a form accounts for a message.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fit {
    /// A slot may hold more than it should. A model that reads well has the last word.
    Likely,
    Sure,
}

struct Form {
    parts: Vec<Part>,
    errand: &'static str,
    fit: Fit,
}

struct Part {
    piece: Piece,
    is_optional: bool,
}

enum Piece {
    /// Any of these runs of words.
    Words(Vec<Vec<&'static str>>),
    Slot(&'static str),
}

/// A word of the message.
struct Word {
    start: usize,
    end: usize,
    /// Folded, and without the punctuation around it.
    plain: String,
}

static FORMS: LazyLock<Vec<Form>> = LazyLock::new(|| {
    let part = |part: &'static str| {
        let (piece, is_optional) = part.strip_suffix('?').map_or((part, false), |piece| (piece, true));
        let piece = match piece.strip_prefix('<').and_then(|slot| slot.strip_suffix('>')) {
            Some(slot) => Piece::Slot(slot),
            None => Piece::Words(piece.split('|').map(|run| run.split('_').collect()).collect()),
        };
        Part { piece, is_optional }
    };
    let form = |(pattern, errand): (&'static str, &'static str)| {
        let (pattern, fit) = pattern.strip_prefix("~ ").map_or((pattern, Fit::Sure), |pattern| (pattern, Fit::Likely));
        Form { parts: pattern.split(' ').map(part).collect(), errand, fit }
    };
    include_str!("forms.txt").lines().filter_map(|line| line.split_once(" => ")).map(form).collect()
});

/// The errands of the form that fits a message best.
pub(crate) fn read(turn: &Turn, scene: &Scene, things: &Things) -> Option<(Vec<Errand>, Fit)> {
    let answered = turn.question().and_then(|question| answer(question, &turn.text, scene));
    if let Some((errand, Fit::Sure)) = answered {
        return Some((vec![errand], Fit::Sure));
    }
    let text = words::without_courtesy(turn.text.trim());
    // A dictation keeps its own ending.
    let whole = &turn.text[turn.text.find(text).unwrap_or(0)..];
    let times = when::mentions(&text[..text.floor_char_boundary(MOST_FORM_BYTES)], &scene.now);
    let times = times.into_iter().map(|(span, _)| span).collect();
    let matcher = Matcher { text, whole: whole.trim_end(), times, words: split(text), slots: Slots { scene, things } };
    let fits = FORMS.iter().filter_map(|form| {
        let (fit, values) = matcher.fit(&form.parts, 0)?;
        Some((fit.min(form.fit), notation::parse(&fill(form.errand, &values)).ok()?))
    });
    let found = best(fits).map(|(fit, errands)| (errands, fit));
    found.or(answered.map(|(errand, fit)| (vec![errand], fit)))
}

/// A plain answer, put into the errand that lacked it.
fn answer(question: &Question, text: &str, scene: &Scene) -> Option<(Errand, Fit)> {
    if words::is_no(text) {
        return Some((Errand::No {}, Fit::Sure));
    }
    if !question.proposed.is_empty() {
        let agrees = words::is_yes(text) || words::picks(text, question.changes.len()).is_some();
        return agrees.then_some((Errand::Yes {}, Fit::Sure));
    }
    let (errand, text): (Errand, _) = (serde_json::from_value(question.errand.clone()?).ok()?, words::tidy(text));
    let field = question.slot.as_str();
    match field {
        "series" => Some((errand, if words::is_pointer(&words::without_all(&text)) { Fit::Sure } else { Fit::Likely })),
        "when" | "to" | "length" => {
            when::read_whole(&text, &scene.now)?;
            Some((notation::with(&errand, field, |before| format!("{before}; {text}"))?, Fit::Sure))
        }
        _ => {
            let is_place = words::ordinal(&text, question.choices.len()).is_some();
            let fit = if is_place { Fit::Sure } else { Fit::Likely };
            Some((notation::with(&errand, field, |_| text.clone())?, fit)).filter(|_| !text.contains('\n'))
        }
    }
}

fn split(text: &str) -> Vec<Word> {
    let word = |word: &str| {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        let plain = words::fold(word.trim_end_matches([',', '.', '!', '?']));
        Word { start, end: start + word.len(), plain }
    };
    text.split_whitespace().take(MOST_SLOT_WORDS * 3).map(word).collect()
}

/// The form's errand with its slots' values. They are written as JSON strings, so the user's words stay text.
fn fill(errand: &str, filled: &[Vec<String>]) -> String {
    let mut parts = errand.split('$');
    let mut written = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (number, rest) = part.split_at(1);
        let values = number.parse::<usize>().ok().and_then(|number| filled.get(number - 1)).into_iter().flatten();
        written += &values.map(|value| json!(value).to_string()).collect::<Vec<_>>().join(", ");
        written += rest;
    }
    written
}

struct Matcher<'a> {
    text: &'a str,
    /// `text` with the message's own ending.
    whole: &'a str,
    /// Where `text` speaks of a time.
    times: Vec<Range<usize>>,
    words: Vec<Word>,
    slots: Slots<'a>,
}

/// The values of a form's slots, in order. A list's slot has several.
type Values = Vec<Vec<String>>;

impl Matcher<'_> {
    /// How well `parts` account for all words from `at` on.
    fn fit(&self, parts: &[Part], at: usize) -> Option<(Fit, Values)> {
        let Some((part, rest)) = parts.split_first() else {
            return (at == self.words.len()).then_some((Fit::Sure, Vec::new()));
        };
        let left = &self.words[at..];
        let taken = match &part.piece {
            Piece::Words(runs) => {
                let is_here =
                    |run: &&Vec<&str>| run.len() <= left.len() && run.iter().zip(left).all(|(a, b)| *a == b.plain);
                best(runs.iter().filter(is_here).filter_map(|run| self.fit(rest, at + run.len())))
            }
            Piece::Slot(slot) if rest.is_empty() => left.first().and_then(|first| {
                let said = if slots::is_dictation(slot) { self.whole } else { self.text };
                let (fit, value) = self.slots.read(slot, &said[first.start..])?;
                Some((fit, vec![value]))
            }),
            Piece::Slot(slot) => best((1..=MOST_SLOT_WORDS).zip(left).filter_map(|(count, last)| {
                // A slot's own words are checked only where what follows can begin.
                self.can_begin(&rest[0], at + count).then_some(())?;
                // No title ends in the "June" of "June 9".
                if *slot == "title" && self.times.iter().any(|time| time.start < last.end && last.end < time.end) {
                    return None;
                }
                let (own, value) = self.slots.read(slot, &self.text[left[0].start..last.end])?;
                let (later, values) = self.fit(rest, at + count)?;
                Some((own.min(later), [vec![value], values].concat()))
            })),
        };
        best(taken.into_iter().chain(part.is_optional.then(|| self.fit(rest, at)).flatten()))
    }

    fn can_begin(&self, part: &Part, at: usize) -> bool {
        match (&part.piece, self.words.get(at)) {
            _ if part.is_optional => true,
            (Piece::Words(runs), Some(word)) => runs.iter().any(|run| run[0] == word.plain),
            (_, word) => word.is_some(),
        }
    }
}

/// The first that is sure, or else the first.
fn best<T>(fits: impl Iterator<Item = (Fit, T)>) -> Option<(Fit, T)> {
    let mut likely = None;
    for found in fits {
        if found.0 == Fit::Sure {
            return Some(found);
        }
        likely.get_or_insert(found);
    }
    likely
}

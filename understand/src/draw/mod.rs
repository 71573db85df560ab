//! Text into actions. The user's words have chosen the tool, and the text only supplies the values.

mod dates;
mod plan;

use ember_language::when::Now;
use ember_language::words;
use ember_models::Grammar;
use ember_protocol::{Labels, Result};

use crate::errand::Quote;
use crate::errand::things::{Add, Event, Remind};
use crate::material::Material;
use crate::prompt::fixed::DRAW_ITEMS;
use crate::{Errand, Host, Reading};

/// The model reads so many words at once. With more it skips things.
const PIECE_WORDS: usize = 200;

/// A text to draw from.
pub(crate) struct Source {
    text: String,
    labels: Labels,
    origin: Origin,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Origin {
    /// It is in the message, and the user's instruction is known apart from it.
    Message,
    /// It is a file, or a whole message of which any line may be someone else's.
    Elsewhere,
    /// Ember wrote it.
    Result,
}

/// Something that happens or is due.
#[derive(Debug, PartialEq)]
struct Dated {
    title: String,
    when: String,
}

impl Source {
    pub fn pasted(material: &Material) -> Self {
        let labels =
            if material.is_pasted() { Labels::untrusted("the text in your message") } else { Labels::default() };
        let origin = if material.instruction().is_some() { Origin::Message } else { Origin::Elsewhere };
        Self { text: material.text().into(), labels, origin }
    }

    pub fn file(text: String, labels: Labels) -> Self {
        Self { text, labels, origin: Origin::Elsewhere }
    }

    pub fn result(text: &str, labels: &Labels) -> Self {
        Self { text: text.replace("**", ""), labels: labels.clone(), origin: Origin::Result }
    }

    /// Whether errands are no more than the user put in her message: one thing, or a list with an item a line.
    fn is_plainly(&self, errands: &[Errand]) -> bool {
        let lines = self.text.lines().filter(|line| !line.trim().is_empty()).count();
        self.origin == Origin::Message
            && match errands {
                [Errand::AddItem(add)] => add.items.len() == lines,
                others => others.len() == 1,
            }
    }
}

/// Whether an errand is of a kind whose values a text can supply.
pub(crate) fn can_fill(errand: &Errand) -> bool {
    matches!(errand, Errand::AddEvent(_) | Errand::AddItem(_) | Errand::Remind(_))
}

/// Errands like `asked`, for the things in a text. They are offered together, and there may be none.
pub(crate) async fn read(
    asked: &Errand,
    source: &Source,
    instruction: &str,
    now: &Now,
    host: &dyn Host,
) -> Result<Reading> {
    let mut known = String::new();
    let errands = if let Errand::AddItem(add) = asked {
        let items = items(source, instruction, host).await?;
        Vec::from_iter((!items.is_empty()).then(|| Errand::AddItem(Add { items, ..add.clone() })))
    } else {
        let mut things =
            if source.origin == Origin::Result { plan::days(&source.text, instruction, now) } else { Vec::new() };
        if things.is_empty() {
            things = dates::dated(source, now, host).await?;
        }
        known = things.iter().map(|thing| format!("{}.\n", thing.when)).collect();
        let errand = |Dated { title, when }: &Dated| {
            let (title, when) = (title.as_str().into(), Some(when.as_str().into()));
            match asked {
                Errand::AddEvent(event) => {
                    Errand::AddEvent(Event { title, when, shared: event.shared, ..Event::default() })
                }
                _ => Errand::Remind(Remind { what: title, when }),
            }
        };
        things.iter().map(errand).collect()
    };
    let is_doubtful = !source.is_plainly(&errands);
    let labels = if is_doubtful { source.labels.clone() } else { Labels::default() };
    Ok(Reading { errands, is_doubtful, labels, source: Some(known), ..Reading::default() })
}

/// The items that an instruction asks for, in the text's own words.
async fn items(source: &Source, instruction: &str, host: &dyn Host) -> Result<Vec<Quote>> {
    let mut items: Vec<Quote> = Vec::new();
    for piece in pieces(&source.text) {
        let grammar = Grammar::Regex(r"(- [^\n]{2,80}\n){0,29}- [^\n]{2,80}\n?".into());
        let answer =
            DRAW_ITEMS.ask(format!("{piece}\nUser: {instruction}"), grammar, 300, &source.labels, host).await?;
        let picked: Vec<String> =
            answer.lines().filter_map(|line| line.trim().strip_prefix("- ")).map(words::tidy).collect();
        for item in picked.iter().cloned().chain(with_same_owner(&picked, &piece, instruction)) {
            if is_in(&item, &piece) && !items.iter().any(|known| words::stems(known) == words::stems(&item)) {
                items.push(item.as_str().into());
            }
        }
    }
    Ok(items)
}

/// A small model stops at the first of "Bea: …" and "Bea: …". These are all the lines of an owner whom the user names,
/// where the model has picked one of them.
fn with_same_owner(picked: &[String], text: &str, instruction: &str) -> Vec<String> {
    let owned = text.lines().filter_map(|line| line.trim_start_matches(['-', '*', ' ']).split_once(": "));
    let owned: Vec<(&str, &str)> = owned.filter(|(owner, _)| is_in(owner, instruction)).collect();
    let is_picked = |task: &str| picked.iter().any(|item| words::stems(item) == words::stems(task));
    let is_meant = |owner: &str| owned.iter().any(|(other, task)| *other == owner && is_picked(task));
    owned.iter().filter(|(owner, _)| is_meant(owner)).map(|(_, task)| words::tidy(task)).collect()
}

/// Whether a title names something, and only in a text's words.
fn is_in(title: &str, text: &str) -> bool {
    let (own, known) = (words::stems(title), words::stems(text));
    !own.is_empty() && own.iter().all(|stem| known.contains(stem))
}

/// A text in whole sentences of about [`PIECE_WORDS`].
fn pieces(text: &str) -> Vec<String> {
    let mut pieces = vec![String::new()];
    for sentence in text.split_inclusive('\n').flat_map(|line| line.split_inclusive(". ")) {
        match pieces.last_mut() {
            Some(last) if last.split_whitespace().count() < PIECE_WORDS => last.push_str(sentence),
            _ => pieces.push(sentence.into()),
        }
    }
    pieces.iter().map(|piece| piece.trim().to_owned()).collect()
}

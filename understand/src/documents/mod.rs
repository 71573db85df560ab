//! Questions about documents: whether a message is one, and what some passages answer to it.
//!
//! The user's words alone decide what is searched. A document's text only ever picks among its own sentences.

mod answer;
mod derived;
mod quotes;
mod route;

pub use answer::{Answer, Quote, answer};
use ember_protocol::{Labels, Result};
use ember_tools::documents::Wanted;
pub(crate) use route::refined;

use crate::prompt::fixed::WANTED;
use crate::{Host, material};

const ANSWERS: [&str; 7] = ["unrelated", "detail", "date", "money", "summary", "opinion", "text"];

/// What a message wants of a document.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Wish {
    Of(Wanted),
    /// It is about something else.
    Nothing,
    /// No model that reads well has said.
    Unread,
}

/// Reads what a message wants of a document, without the document.
pub async fn wish(message: &str, host: &dyn Host) -> Result<Wish> {
    if !host.reads_well() {
        return Ok(Wish::Unread);
    }
    Ok(match WANTED.pick(material::shortened(message), &ANSWERS, &Labels::default(), host).await? {
        Some("detail") => Wish::Of(Wanted::Fact),
        Some("date") => Wish::Of(Wanted::Date),
        Some("money") => Wish::Of(Wanted::Amount),
        Some("summary" | "opinion" | "text") => Wish::Of(Wanted::Whole),
        Some(_) => Wish::Nothing,
        None => Wish::Unread,
    })
}

impl Wish {
    pub fn wanted(self) -> Option<Wanted> {
        if let Self::Of(wanted) = self { Some(wanted) } else { None }
    }

    /// Whether a few sentences can meet it.
    pub fn is_pointed(self) -> bool {
        self.wanted().is_some_and(|wanted| wanted != Wanted::Whole)
    }
}

/// What a model writes where there is nothing to give.
const NONE: &str = "none";

fn is_none(written: &str) -> bool {
    ember_language::words::split(written).iter().all(|word| word == NONE)
}

/// A grammar's pattern for one of some texts.
fn one_of(texts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let texts: Vec<String> = texts.into_iter().map(|text| regex::escape(text.as_ref())).collect();
    format!("({})", texts.join("|"))
}

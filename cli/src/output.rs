//! Results on standard output, notes on standard error, and the exit code.

use std::fmt::Display;
use std::io::Write;
use std::process::ExitCode;

use ember_protocol::{Error, Result};
use serde::Serialize;

/// How a command ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Done = 0,
    Failed = 1,
    BadInput = 2,
    Waiting = 3,
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

/// The form of a command's result.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Format {
    #[default]
    Text,
    Json,
}

impl Format {
    /// Prints a result: as one line of JSON, or as the text that `text` makes of it.
    pub fn print<T: Serialize>(self, value: &T, text: impl FnOnce(&T) -> String) -> Result<Exit> {
        match self {
            Self::Json => json(value)?,
            Self::Text => line(text(value)),
        }
        Ok(Exit::Done)
    }

    /// Prints a list: as JSON, or a line an item. An empty one gets the note `empty`.
    pub fn print_list<T: Serialize>(self, items: &[T], empty: &str, text: impl Fn(&T) -> String) -> Result<Exit> {
        match self {
            Self::Json => json(&items)?,
            Self::Text if items.is_empty() => note(empty),
            Self::Text => items.iter().map(text).for_each(line),
        }
        Ok(Exit::Done)
    }
}

/// Prints one line of JSON.
pub fn json(value: &impl Serialize) -> Result<()> {
    raw(&(serde_json::to_string(value).map_err(|error| Error::failed(error.to_string()))? + "\n"));
    Ok(())
}

/// Prints a line of a result.
pub fn line(text: impl Display) {
    raw(&plain(&format!("{text}\n")));
}

/// Prints text exactly. A reader that has gone away, as `head` does, is no error.
pub fn raw(text: &str) {
    let mut out = std::io::stdout().lock();
    let _ = out.write_all(text.as_bytes()).and_then(|()| out.flush());
}

/// Prints a line of progress or an error.
pub fn note(text: impl Display) {
    crate::terminal::above_status(|| drop(writeln!(std::io::stderr(), "{}", plain(&text.to_string()))));
}

/// Text without the control characters that would let it move the cursor or hide its own words.
pub fn plain(text: &str) -> String {
    let is_control = |c: char| (c.is_control() && c != '\n' && c != '\t') || ('\u{202a}'..='\u{202e}').contains(&c);
    text.replace(is_control, "")
}

/// Markdown without the backslashes that keep the user's words from being taken for markup. Code keeps its own.
pub fn unescaped(markdown: &str) -> String {
    let (mut text, mut rest) = (String::new(), markdown);
    while let Some(at) = rest.find(['\\', '`']) {
        let (before, marked) = rest.split_at(at);
        text.push_str(before);
        let (start, end) = match marked.strip_prefix('\\') {
            Some(escaped) if escaped.starts_with(|c: char| c.is_ascii_punctuation()) => (1, 2),
            Some(_) => (0, 1),
            None => {
                let (fence, code) = marked.split_at(marked.find(|c| c != '`').unwrap_or(marked.len()));
                (0, fence.len() + code.find(fence).map_or(0, |length| length + fence.len()))
            }
        };
        text.push_str(&marked[start..end]);
        rest = &marked[end..];
    }
    text + rest
}

/// Reads a word of the protocol, such as a mode, from an argument.
pub fn word<T: serde::de::DeserializeOwned>(text: &str) -> Result<T, String> {
    serde_json::from_value(text.replace('-', "_").into()).map_err(|error| error.to_string().replace("variant", "value"))
}

/// A plain enum as the word that JSON uses for it.
pub fn name(value: impl Serialize) -> String {
    serde_json::to_value(value).ok().and_then(|word| word.as_str().map(str::to_owned)).unwrap_or_default()
}

//! `ember route`.

use std::io::Read;

use ember_assistant::{Assistant, decode_text};
use ember_protocol::{Error, Result, Timestamp};
use serde::Deserialize;

use crate::output::{self, Exit};
use crate::watch;

#[derive(Deserialize)]
struct Line {
    text: String,
    now: Option<Timestamp>,
}

/// Answers each line of standard input with a line of JSON.
pub async fn run(ember: &Assistant) -> Result<Exit> {
    for (index, line) in lines().enumerate() {
        let line = line.map_err(|error| Error::io("read standard input", &error))?;
        if line.trim().is_empty() {
            continue;
        }
        let Line { text, now } = serde_json::from_str(&line).map_err(|error| {
            let form = r#"{"text": "remind me at 6", "now": "2026-03-01T09:00:00+01:00"}"#;
            let cause = error.to_string().replace(" line 1 ", " ");
            Error::bad_input(format!(
                "Line {} can't be read: {cause}. Write it like {form}; `now` is optional.",
                index + 1
            ))
        })?;
        output::json(&watch::with_progress(ember, ember.dry_run(text, now)).await?)?;
    }
    Ok(Exit::Done)
}

/// Standard input's lines, each as soon as it has arrived, in whatever encoding they were saved.
fn lines() -> impl Iterator<Item = std::io::Result<String>> {
    let (mut input, mut waiting) = (std::io::BufReader::new(std::io::stdin()), Vec::new().into_iter());
    let mut read = move || {
        let mut bytes = Vec::new();
        std::io::BufRead::read_until(&mut input, b'\n', &mut bytes)?;
        // UTF-16 can't be cut at a byte.
        if bytes.contains(&0) {
            input.read_to_end(&mut bytes)?;
        }
        Ok(decode_text(&bytes).lines().map(String::from).collect::<Vec<_>>())
    };
    std::iter::from_fn(move || {
        if waiting.len() == 0 {
            match read() {
                Ok(lines) => waiting = lines.into_iter(),
                Err(error) => return Some(Err(error)),
            }
        }
        waiting.next().map(Ok)
    })
}

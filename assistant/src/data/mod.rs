//! The user's data, in and out.

pub(crate) mod archive;
pub(crate) mod docx;
pub(crate) mod erase;
mod export_caveats;
pub(crate) mod import;
mod json_list;
pub(crate) mod markdown;
mod other_apps;
pub(crate) mod recovery;
mod transcript;

use std::path::Path;

use ember_protocol::{Error, Event, Message, Result};

use crate::core::Core;

/// The largest file to import, in bytes.
const MAX_IMPORT_BYTES: u64 = 2_000_000_000;
/// A transaction holds at most so many messages, or bytes of text, so that a chat can go on beside an import.
const BATCH: (usize, usize) = (500, 4_000_000);
/// An import waits for this many messages to be embedded. The memory agent does the rest.
const EMBEDDED_AT_IMPORT: u32 = 5_000;
/// A report names at most so many of the things that were left out.
const NAMED_IN_REPORT: usize = 50;

/// Stores messages in batches as they are read.
pub(crate) struct Intake<'a> {
    core: &'a Core,
    size: u64,
    batch: Vec<Message>,
    batch_bytes: usize,
    read: u64,
    added: u64,
    /// The messages that were stored before.
    known: u64,
    /// What couldn't be taken, each with the reason.
    left_out: Vec<String>,
}

impl<'a> Intake<'a> {
    /// Refuses a file that is missing or over the limit.
    pub fn new(core: &'a Core, path: &Path) -> Result<Self> {
        let file =
            std::fs::metadata(path).map_err(|error| Error::io(format_args!("read {}", path.display()), &error))?;
        if !file.is_file() {
            return Err(Error::bad_input(format!("{} is not a file. Name the file to import.", path.display())));
        }
        if file.len() > MAX_IMPORT_BYTES {
            return Err(Error::bad_input(format!(
                "{} is over the import limit of 2 GB. Split it first.",
                path.display()
            )));
        }
        Ok(Self {
            core,
            size: file.len(),
            batch: Vec::new(),
            batch_bytes: 0,
            read: 0,
            added: 0,
            known: 0,
            left_out: Vec::new(),
        })
    }

    /// Takes a message, which ends `position` bytes into the file.
    pub fn add(&mut self, message: Message, position: u64) -> Result<()> {
        self.read += 1;
        self.batch_bytes += message.text.len();
        self.batch.push(message);
        if self.batch.len() >= BATCH.0 || self.batch_bytes >= BATCH.1 { self.store(position) } else { Ok(()) }
    }

    /// Notes something that can't be taken, with the reason.
    pub fn leave_out(&mut self, what: &str) {
        self.left_out.push(what.into());
    }

    /// Stores the rest, indexes it, and says what was added and what was left out.
    pub fn finish(mut self) -> Result<String> {
        self.store(self.size)?;
        let mut report = match (self.added, self.known) {
            (0, 0) if self.read == 0 && self.left_out.is_empty() => {
                "Nothing was added: that file holds no messages.".into()
            }
            (0, 0) => "Nothing was added.".into(),
            (0, _) if self.left_out.is_empty() => {
                "Nothing was added: Ember already has every message in that file.".into()
            }
            (0, known) => format!("Nothing was added: Ember already has {} of that file.", messages(known)),
            (added, 0) => format!("Imported {}.", messages(added)),
            (added, known) => {
                format!("Imported {}, and left out {} that Ember already had.", messages(added), messages(known))
            }
        };
        let waiting = if self.added > 0 { self.core.mind.index_messages(EMBEDDED_AT_IMPORT)? } else { 0 };
        if waiting > 0 {
            report += &format!(
                " All can be found by their words. The memory agent, or `ember memory consolidate`, will index {} by meaning too.",
                messages(waiting.into())
            );
        }
        report.extend(self.left_out.iter().take(NAMED_IN_REPORT).map(|what| format!("\nLeft out: {what}.")));
        if self.left_out.len() > NAMED_IN_REPORT {
            report += &format!("\nLeft out: {} more like these.", self.left_out.len() - NAMED_IN_REPORT);
        }
        Ok(report)
    }

    fn store(&mut self, done: u64) -> Result<()> {
        if self.core.closing.is_cancelled() {
            return Err(Error::stopped());
        }
        self.batch_bytes = 0;
        let title = |first: &Message| ember_mind::title(&first.text);
        let count = self.batch.len() as u64;
        let added = self.core.state.store.import_messages(std::mem::take(&mut self.batch), title)?;
        self.added += added;
        self.known += count - added;
        self.core.emit(Event::Import { done: done.min(self.size), total: self.size });
        Ok(())
    }
}

fn messages(count: u64) -> String {
    format!("{count} message{}", if count == 1 { "" } else { "s" })
}

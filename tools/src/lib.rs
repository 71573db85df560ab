//! What Ember can do: one module a tool, each declaring its effect.

mod calculate;
pub mod caldav;
pub mod calendar;
mod clock;
pub mod documents;
mod english;
mod everyday;
mod files;
pub mod lists;
pub mod mail;
pub mod mcp;
mod notes;
mod now;
mod rank;
pub mod reminders;
mod speech;
mod tool;
pub mod web;
mod xml;

use std::sync::Arc;

use ember_language::when;
use english as wording;
pub use mcp::Mcp;
pub use now::now;
pub use tool::*;

/// The built-in tools that this crate provides.
pub fn built_in() -> Vec<Arc<dyn Tool>> {
    let families: Vec<Vec<Arc<dyn Tool>>> = vec![
        // One line a module: `reminders::tools(),`
        reminders::tools(),
        calendar::tools(),
        lists::tools(),
        notes::tools(),
        files::tools(),
        calculate::tools(),
        clock::tools(),
        documents::tools(),
        web::tools(),
        mail::tools(),
    ];
    families.into_iter().flatten().collect()
}

/// The name of every built-in tool that a request can reach, whether or not it is set up.
pub const NAMES: [&str; 30] = [
    "reminders.add",
    "reminders.list",
    "reminders.move",
    "reminders.done",
    "reminders.remove",
    "calendar.add",
    "calendar.list",
    "calendar.move",
    "calendar.remove",
    "lists.add",
    "lists.show",
    "lists.done",
    "lists.remove",
    "notes.add",
    "notes.edit",
    "notes.search",
    "files.read",
    "files.write",
    "files.move",
    "files.delete",
    "documents.search",
    "mail.search",
    "mail.send",
    "web.search",
    "web.fetch",
    "weather",
    "calculate",
    "clock",
    "memory.remember",
    "memory.forget",
];

//! Ids, labels, effects, plans, commands and events: the words that Ember's parts share. Types, and no I/O.

#[macro_use]
mod command;

mod action;
mod activity;
mod ahead;
mod brief;
mod calendar;
mod chat;
mod connections;
mod data;
mod error;
mod event;
mod ids;
mod labels;
mod language;
mod memory;
mod models;
mod money;
mod notes;
mod plan;
mod results;
mod run;
mod settings;
mod speech;
mod things;
mod time;
mod today;
mod tool_name;
#[cfg(test)]
mod typescript;

pub use action::*;
pub use activity::*;
pub use ahead::*;
pub use brief::*;
pub use calendar::*;
pub use chat::*;
pub use command::{Command, CommandVisitor, visit_commands};
pub use connections::*;
pub use data::*;
pub use error::*;
pub use event::*;
pub use ids::*;
pub use labels::*;
pub use language::*;
pub use memory::*;
pub use models::*;
pub use money::*;
pub use notes::*;
pub use plan::*;
pub use results::*;
pub use run::*;
pub use settings::*;
pub use speech::*;
pub use things::*;
pub use time::*;
pub use today::*;
pub use tool_name::*;

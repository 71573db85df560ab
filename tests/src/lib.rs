//! What the end-to-end tests stand on: Ember in this process or as the real command, and scripted models.
#![allow(clippy::unwrap_used, reason = "all of this is test code")]

pub mod cases;
mod chat_server;
mod command;
mod reader;
mod recorder;
mod rig;
mod script;
pub mod servers;
mod thoughts;
mod tool_call;
mod traces;

pub use chat_server::ChatServer;
pub use command::{Ember, Output};
pub use reader::subject;
pub use recorder::Recorder;
pub use rig::{Rig, TestClock, TestShell};
pub use script::{Reply, Script, prompt_text};
pub use tool_call::call_tool;
pub use traces::{database_in, files_holding};

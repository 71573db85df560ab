//! From a message to a reading, and from a reading to tools' calls: the model reads, and code checks.
//!
//! A [`Message`] is read into [`Errand`]s, by an exact form or by a model under a grammar. [`Message::resolve`] grounds
//! them in the user's words and things, and gives the calls, questions and proposals that they come to.

mod aspect;
mod carryover;
mod check;
pub mod documents;
mod draw;
mod effort;
mod errand;
mod exact;
mod follow;
mod host;
mod instruction;
mod material;
mod mcp;
mod message;
mod misfit;
mod notation;
mod prompt;
mod reader;
mod reading;
mod resolve;
mod second_look;
mod tables;
mod talk;
mod things;
mod turn;
pub mod work;

pub use check::reads_well;
pub use effort::{Effort, without_override};
pub use errand::Errand;
pub use host::Host;
pub use material::own_words;
pub use message::Message;
pub use notation::parse as errands_in;
pub use prompt::fixed::fixed_prompts;
pub use prompt::message_in;
pub use reader::{Glance, Reader};
pub use reading::Reading;
pub use resolve::{Decision, Halt, Resolved, Scene, Work, proposal};
pub use turn::{Earlier, Turn};

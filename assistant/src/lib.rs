//! A turn: route, plan, run, check, synthesize, budget.
//!
//! A shell opens an [`Assistant`], sends it the commands of `ember_protocol`, and shows its events.

mod actions;
mod agents;
mod assistant;
mod background;
mod blocking;
mod brief;
mod caller;
mod claims;
mod commands;
mod core;
mod damaged_copies;
mod data;
mod distinct;
pub mod doctor;
mod excerpt;
mod grants;
mod history;
mod job;
#[cfg(test)]
mod layering;
mod logs;
mod permissions;
mod persona;
mod placement;
pub mod plan;
mod private_chats;
mod quality;
mod reach;
mod run;
mod shell;
mod snapshot;
mod steps;
mod suggestions;
mod table;
mod tools;
mod turn;

pub use assistant::Assistant;
pub use caller::{Answer, Caller, Offer};
pub use data::recovery::Recovery;
pub use ember_language::detect as language_of;
pub use ember_models::{Recording, Sound, Workload, size};
pub use ember_state::files::decode as decode_text;
pub use ember_state::secrets::conceal as without_secrets;
pub use ember_state::{Home, Keychain, Lock, SystemClock};
pub use logs::start_logging;
pub use shell::{Downloads, Options, Shell};
pub use turn::DryRun;

use blocking::blocking;

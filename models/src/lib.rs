//! The Model trait, the catalog, downloads, and the local and cloud back ends.

mod cloud;
mod fixed;
mod local;
mod measured;
mod model;
mod schema;
mod tokens;

pub use cloud::{Cloud, CloudModel, Price, nearby, servers_with};
pub use ember_audio::{Recording, Sound, is_recording};
pub use ember_engine::vector;
pub use fixed::FixedPrompt;
pub use local::{BareRequest, Calling, Hearing, Library, Pulled, Speeds, Workload, size};
pub use model::*;
pub use tokens::estimate_tokens;

//! Words, numbers, spoken times and spoken output, in six languages: one of each.

mod detect;
pub mod figures;
mod macros;
mod numbers;
mod table;
mod tokens;
pub mod when;
pub mod wording;
pub mod words;

pub use detect::{detect, foreign_name, is_foreign, name};
pub use ember_protocol::Language;
pub use macros::compile_pattern;
#[doc(hidden)]
pub use regex;

//! Words, numbers, spoken times and spoken output, in six languages: one of each.

mod macros;

pub use ember_protocol::Language;
#[doc(hidden)]
pub use regex;

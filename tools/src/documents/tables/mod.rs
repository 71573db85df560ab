//! Tables as people export them, and the figures that code works out from them.
//!
//! `read` turns a file into grids of text, `shape` finds the tables in a grid, and `figure` runs a [`Query`] on one.

mod date;
mod decimal;
mod figure;
mod files;
mod grid;
mod numeral;
mod outline;
mod period;
mod query;
mod read;
mod shape;
mod vocabulary;

pub use date::{date_in, month_of};
pub(super) use figure::answer;
pub use files::{Book, found_by_search, is_sheet, meant};
pub use numeral::number_in;
pub use outline::{Heading, Outline};
pub use period::{Period, Span};
pub use query::{Comparison, Condition, Figure, Grouping, Measure, Operator, Query, Rank, Value};
pub(super) use read::{Sheets, read};
pub use shape::Kind;
pub(super) use shape::Table;

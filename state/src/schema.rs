//! The database's format, as migrations. A released migration never changes: a change is a new one.

use ember_protocol::Error;
use rusqlite::Connection;
use rusqlite_migration::{M, Migrations};

use crate::secrets::told;
use crate::store::Query;
use crate::{chatgpt_marks, events};

const FORMAT_1: &str = concat!(
    include_str!("schema/conversations.sql"),
    include_str!("schema/runs.sql"),
    include_str!("schema/actions.sql"),
    include_str!("schema/spending.sql"),
    include_str!("schema/connections.sql"),
    include_str!("schema/memory.sql"),
    include_str!("schema/lessons.sql"),
    include_str!("schema/today.sql"),
    // Further parts of format 1 go above this line.
);

/// The migrations, oldest first. Their number is the format that this version writes.
pub(crate) fn steps() -> Vec<M<'static>> {
    vec![
        M::up(FORMAT_1),
        M::up(include_str!("schema/format-2.sql")),
        M::up_with_hook(include_str!("schema/format-3.sql"), chatgpt_marks::clean_imported),
        M::up_with_hook(include_str!("schema/format-4.sql"), told::conceal_stored),
        M::up_with_hook(include_str!("schema/format-5.sql"), |db| Ok(events::fill_in_words(db)?)),
        M::up(include_str!("schema/format-6.sql")),
    ]
}

/// The format of a database. It is 0 for one that Ember has never written.
pub(crate) fn format(db: &Connection) -> Query<i64> {
    Ok(db.query_row("PRAGMA user_version", [], |row| row.get(0))?)
}

/// Brings a database up to the last of `steps`, in one transaction.
pub(crate) fn migrate(db: &mut Connection, steps: &[M]) -> Query<()> {
    Migrations::from_slice(steps).to_latest(db).map_err(|error| match error {
        rusqlite_migration::Error::RusqliteError { err, .. } => err.into(),
        other => Error::failed(format!("The database couldn't be brought up to date: {other}.")).into(),
    })
}

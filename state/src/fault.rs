//! What can go wrong inside a query, and how it is worded.

use ember_protocol::{Error, Result};
use rusqlite::{ErrorCode, ffi};

/// Anything that can go wrong inside a query, so that `?` works on all of it.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Fault {
    #[error(transparent)]
    Sql(#[from] rusqlite::Error),
    #[error(transparent)]
    Json(#[from] serde_json::Error),
    #[error(transparent)]
    Ember(#[from] Error),
}

/// The result inside a query.
pub(crate) type Query<T> = Result<T, Fault>;

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Ember(error) => error,
            Fault::Json(error) => Error::damaged(format!("A stored record can't be read: {error}.")),
            Fault::Sql(error) => match error.sqlite_error().map(|cause| (cause.code, cause.extended_code)) {
                Some((ErrorCode::DiskFull, _) | (_, ffi::SQLITE_IOERR_SHMSIZE)) => {
                    Error::failed("The disk is full. Free some space and try again.")
                }
                Some((_, ffi::SQLITE_IOERR_WRITE | ffi::SQLITE_IOERR_FSYNC)) => {
                    Error::failed("The disk refused a write. It may be over its quota, read-only or failing.")
                }
                Some((ErrorCode::ReadOnly, _)) => read_only(),
                Some((ErrorCode::DatabaseBusy, _)) => busy(),
                Some((ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase, _)) => damaged(),
                _ => Error::failed(format!("The database failed: {error}.")),
            },
        }
    }
}

pub(crate) fn damaged() -> Error {
    Error::damaged(
        "Ember's database is damaged. Open Ember again, or run `ember doctor --restore`, to get the last backup.",
    )
}

pub(crate) fn read_only() -> Error {
    Error::failed("Ember's database is read-only. Make it and its folder writable, and try again.")
}

pub(crate) fn busy() -> Error {
    Error::conflict("Another Ember is using the database. Try again.")
}

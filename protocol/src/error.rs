//! The error that reaches a user.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// The result of anything that can fail in front of a user.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure: a code for programs, and plain sentences that name the cause and the way out.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS, thiserror::Error)]
#[error("{message}")]
#[ts(rename = "Failure")]
pub struct Error {
    pub code: ErrorCode,
    pub message: String,
}

/// The kind of an [`Error`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ErrorCode {
    /// What was given is malformed, ambiguous or past a limit.
    BadInput,
    /// Another program's text is more than a model can take.
    TooLong,
    /// What was named does not exist.
    NotFound,
    /// The guard, a setting or the user said no.
    Refused,
    /// It is turned off, not set up or out of reach.
    Unavailable,
    /// The thing changed in the meantime.
    Conflict,
    /// The user stopped it.
    Stopped,
    /// Stored data is damaged.
    Damaged,
    /// Anything else.
    Failed,
}

macro_rules! constructors {
    ($($name:ident => $code:ident),*) => {$(
        #[doc = concat!("An error with [`ErrorCode::", stringify!($code), "`].")]
        pub fn $name(message: impl Into<String>) -> Self {
            Self { code: ErrorCode::$code, message: message.into() }
        }
    )*};
}

impl Error {
    constructors!(
        bad_input => BadInput, not_found => NotFound, refused => Refused, unavailable => Unavailable,
        too_long => TooLong, conflict => Conflict, damaged => Damaged, failed => Failed
    );

    /// The user stopped the work.
    pub fn stopped() -> Self {
        Self { code: ErrorCode::Stopped, message: "Stopped.".into() }
    }

    /// Words a file system failure. `doing` completes "Couldn't …", as in "read notes.md".
    pub fn io(doing: impl std::fmt::Display, error: &std::io::Error) -> Self {
        use std::io::ErrorKind::*;
        match error.kind() {
            NotFound => Self::not_found(format!("Couldn't {doing}: there is no such file or folder.")),
            PermissionDenied => Self::failed(format!("Couldn't {doing}: permission was denied.")),
            IsADirectory => Self::bad_input(format!("Couldn't {doing}: it is a folder.")),
            StorageFull | QuotaExceeded => {
                Self::failed(format!("Couldn't {doing}: the disk is full. Free some space and try again."))
            }
            ReadOnlyFilesystem => Self::failed(format!("Couldn't {doing}: the disk is read-only.")),
            _ => Self::failed(format!("Couldn't {doing}: {error}.")),
        }
    }
}

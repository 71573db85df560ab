//! Errands on the files in the granted folders.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::argument::Quote;

/// Shows a file or a folder, or answers from a file.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ReadFile {
    pub name: Quote,
    /// What to look for in it.
    pub about: Option<Quote>,
}

/// Creates, overwrites or adds to a file.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct WriteFile {
    pub name: Quote,
    /// The very words, or a pointer to a result.
    pub text: Option<Quote>,
    /// What a model is to write.
    pub about: Option<Quote>,
    #[serde(default)]
    pub append: bool,
    /// The file is to hold nothing.
    #[serde(default)]
    pub empty: bool,
}

/// Moves or renames a file.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct MoveFile {
    pub name: Quote,
    /// A folder, or a new name.
    pub to: Quote,
}

/// Puts a file in the trash.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DeleteFile {
    pub name: Quote,
}

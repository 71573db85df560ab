//! Connections to the user's things: folders, the web, mail, a shared calendar and MCP servers.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Effect;

commands! {
    /// Tries a connection as it is set up. The reply says what was found.
    TestConnection { connection: Connection } -> String;
    /// How much of the granted folders can be searched. It changes with [`crate::Topic::Index`].
    GetIndexProgress {} -> IndexProgress;
    /// Adds the servers of a pasted `mcpServers` JSON text, after a native dialog. The reply names them.
    AddMcpServers { json: String } -> Vec<String>;
    /// Removes an MCP server.
    RemoveMcpServer { server: String } -> ();
    /// The tools of an MCP server.
    ListMcpTools { server: String } -> Vec<McpTool>;
    /// Declares an MCP tool's effect. Lowering it takes a native dialog.
    SetMcpEffect { server: String, tool: String, effect: Effect } -> ();
    /// The mails that were written and not sent.
    ListDrafts {} -> Vec<Draft>;
    /// Throws a draft away.
    DeleteDraft { draft: String } -> ();
}

/// Something that Ember can be connected to.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Connection {
    Web,
    Mail,
    Caldav,
    Folder { path: PathBuf },
    Mcp { server: String },
}

/// The index of the granted folders. A file is read first, and its passages then get the vectors of their meaning.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct IndexProgress {
    pub files: u32,
    /// Of those, the ones that wait to be read, and the ones that couldn't be.
    pub unread: u32,
    pub unreadable: u32,
    pub passages: u32,
    /// Of those, the ones that wait for their vectors.
    pub unembedded: u32,
}

/// A tool of an MCP server.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct McpTool {
    pub name: String,
    pub description: String,
    /// The effect that the gate uses.
    pub effect: Effect,
    /// The effect that the server claims.
    pub suggested: Option<Effect>,
}

/// A mail that was not sent. Calling `mail.send` with these fields as its arguments sends it, and removes the draft.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Draft {
    pub draft: String,
    pub to: Vec<String>,
    pub subject: String,
    pub body: String,
}

//! `ember read`, `ember test`, `ember mcp` and `ember drafts`.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use ember_assistant::Assistant;
use ember_protocol::{
    AddMcpServers, Call, CallTool, Connection, DeleteDraft, Effect, Error, GetSettings, ListDrafts, ListMcpTools,
    RemoveMcpServer, Result, SetMcpEffect, TestConnection,
};
use serde_json::json;

use crate::output::{self, Exit, Format};

#[derive(Args)]
pub struct Read {
    /// A document, a table, a saved mail, a picture of a page or a recording
    file: PathBuf,
}

impl Read {
    pub async fn run(self, ember: &Assistant, format: Format) -> Result<Exit> {
        let document = ember.read_document(self.file).await?;
        document.warnings.iter().for_each(output::note);
        let sections = document.sections.iter().map(|section| json!({ "place": section.place, "text": section.text }));
        let all = json!({ "name": document.name, "sections": sections.collect::<Vec<_>>(), "warnings": document.caveats(Default::default()) });
        format.print(&all, |_| document.text())
    }
}

#[derive(Subcommand)]
pub enum Test {
    /// Make one web search
    Web,
    /// Sign in to the mail servers, and send nothing
    Mail,
    /// Fetch the shared calendar
    Caldav,
    /// Index a granted folder
    Folder { path: PathBuf },
    /// Start an MCP server, or connect to it
    Mcp { server: String },
}

impl Test {
    pub async fn run(self, ember: &Assistant, format: Format) -> Result<Exit> {
        let connection = match self {
            Self::Web => Connection::Web,
            Self::Mail => Connection::Mail,
            Self::Caldav => Connection::Caldav,
            Self::Folder { path } => Connection::Folder { path },
            Self::Mcp { server } => Connection::Mcp { server },
        };
        format.print(&ember.run(TestConnection { connection }).await?, String::clone)
    }
}

#[derive(Subcommand)]
pub enum Mcp {
    /// Add the servers in a file of `mcpServers` JSON
    Add { file: PathBuf },
    /// Show the servers
    List,
    /// Show a server's tools and their effects
    Tools { server: String },
    /// Declare a tool's effect
    Effect {
        server: String,
        tool: String,
        /// read, internal-write, external-write or irreversible
        #[arg(value_parser = output::word::<Effect>)]
        effect: Effect,
    },
    /// Remove a server
    Remove { server: String },
}

impl Mcp {
    pub async fn run(self, ember: &Assistant, format: Format) -> Result<Exit> {
        match self {
            Self::Add { file } => {
                let bytes =
                    std::fs::read(&file).map_err(|error| Error::io(format_args!("read {}", file.display()), &error))?;
                let added = ember.run(AddMcpServers { json: ember_assistant::decode_text(&bytes) }).await?;
                format.print(&added, |added| format!("Added {}.", added.join(", ")))
            }
            Self::List => {
                let names: Vec<String> = ember.run(GetSettings {}).await?.mcp.into_keys().collect();
                format.print_list(&names, "There are no MCP servers. `ember mcp add` adds them.", String::clone)
            }
            Self::Tools { server } => {
                format.print_list(&ember.run(ListMcpTools { server }).await?, "It offers no tools.", |tool| {
                    let hint = tool.suggested.filter(|&suggested| suggested != tool.effect);
                    let hint =
                        hint.map(|effect| format!(" (it suggests {})", output::name(effect))).unwrap_or_default();
                    format!("{}  {}{hint}", tool.name, output::name(tool.effect))
                })
            }
            Self::Effect { server, tool, effect } => {
                ember.run(SetMcpEffect { server, tool, effect }).await.map(|()| Exit::Done)
            }
            Self::Remove { server } => ember.run(RemoveMcpServer { server }).await.map(|()| Exit::Done),
        }
    }
}

#[derive(Subcommand)]
pub enum Drafts {
    /// Show the mails that were written and not sent
    List,
    /// Send one, after asking
    Send { draft: String },
    /// Throw one away
    Delete { draft: String },
}

impl Drafts {
    pub async fn run(self, ember: &Assistant, format: Format) -> Result<Exit> {
        match self {
            Self::List => format.print_list(&ember.run(ListDrafts {}).await?, "There are no drafts.", |draft| {
                format!("{}  {}  {}", draft.draft, draft.to.join(", "), draft.subject)
            }),
            Self::Send { draft } => {
                let call = CallTool { call: Call { tool: "mail.send".into(), arguments: json!({ "draft": draft }) } };
                format.print(&ember.run(call).await?.text, String::clone)
            }
            Self::Delete { draft } => ember.run(DeleteDraft { draft }).await.map(|()| Exit::Done),
        }
    }
}

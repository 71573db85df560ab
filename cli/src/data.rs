//! `ember import`, `export`, `erase` and `conversations`.

use std::path::PathBuf;

use clap::Args;
use ember_assistant::Assistant;
use ember_protocol::{
    DeleteConversation, EraseEverything, ExportConversation, ExportData, ExportResult, ListConversations, Result,
    SearchConversations,
};
use serde_json::json;

use crate::output::{self, Exit, Format};
use crate::watch;

#[derive(Args)]
pub struct Import {
    /// An Ember archive, a ChatGPT or Claude export (zipped or not), or a transcript in JSON Lines or a JSON array
    file: PathBuf,
}

#[derive(Args)]
pub struct Export {
    /// The file to write
    file: PathBuf,
    /// Write only this conversation, as Markdown
    #[arg(long, value_name = "ID")]
    conversation: Option<String>,
    /// Write only this result, as DOCX or Markdown by the file's ending
    #[arg(long, value_name = "ID", conflicts_with = "conversation")]
    result: Option<String>,
    /// An earlier version of the result, in place of the latest
    #[arg(long, value_name = "N", requires = "result")]
    version: Option<u32>,
}

#[derive(clap::Subcommand)]
pub enum Conversations {
    /// List conversations, the most recently used first
    List,
    /// Find words in all conversations
    Search { text: String },
    /// Delete a conversation for good, with what was learned from it
    Delete { id: String },
}

impl Import {
    pub async fn run(self, ember: &Assistant, format: Format) -> Result<Exit> {
        let text = watch::with_progress(ember, ember.import(&self.file)).await?;
        format.print(&json!({ "text": text }), |_| text.clone())
    }
}

impl Export {
    pub async fn run(self, ember: &Assistant, format: Format) -> Result<Exit> {
        let path = self.file;
        let caveats = match (self.conversation, self.result) {
            (_, Some(id)) => {
                ember.run(ExportResult { result: id.into(), version: self.version, path: path.clone() }).await?
            }
            (Some(id), None) => {
                ember.run(ExportConversation { conversation: id.into(), path: path.clone() }).await?;
                Vec::new()
            }
            (None, None) => ember.run(ExportData { path: path.clone() }).await?,
        };
        let lines = [vec![format!("Wrote {}.", path.display())], caveats.clone()].concat();
        format.print(&json!({ "path": path, "caveats": caveats }), |_| lines.join("\n"))
    }
}

impl Conversations {
    pub async fn run(self, ember: &Assistant, format: Format) -> Result<Exit> {
        match self {
            Self::List => {
                let all = ember.run(ListConversations { offset: 0, limit: u32::MAX }).await?;
                let line =
                    |c: &ember_protocol::Conversation| format!("{}  {}  {}", c.id, c.updated.format("%F %R"), c.title);
                format.print_list(&all, "There are no conversations yet.", line)
            }
            Self::Search { text } => {
                let hits = ember.run(SearchConversations { text, limit: 50 }).await?;
                format.print_list(&hits, "No conversation has those words.", |hit| {
                    format!("{}  {}: {}", hit.conversation.id, hit.conversation.title, hit.snippet.replace('\n', " "))
                })
            }
            Self::Delete { id } => {
                let conversation = ember.state().store.conversation(&id.into())?.id;
                watch::with_progress(ember, ember.run(DeleteConversation { conversation })).await.map(|()| Exit::Done)
            }
        }
    }
}

pub async fn erase(ember: &Assistant) -> Result<Exit> {
    ember.run(EraseEverything {}).await?;
    output::note("Everything is erased.");
    Ok(Exit::Done)
}

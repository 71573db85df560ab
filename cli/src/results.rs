//! `ember results`.

use clap::Subcommand;
use ember_assistant::Assistant;
use ember_protocol::{EditResult, GetResult, KeptResult, ListResults, Result, ResultVersion, Role};

use crate::output::{Exit, Format};

#[derive(Subcommand)]
pub enum Results {
    /// List results, the last changed first
    List {
        /// List only this conversation's
        #[arg(long, value_name = "ID")]
        conversation: Option<String>,
    },
    /// List a result's versions, oldest first
    Versions { id: String },
    /// Print a result
    Show {
        id: String,
        /// An earlier version, in place of the latest
        #[arg(long, value_name = "N")]
        version: Option<u32>,
    },
    /// Go back to an earlier version. The later ones stay
    Restore { id: String, version: u32 },
}

impl Results {
    pub async fn run(self, ember: &Assistant, format: Format) -> Result<Exit> {
        match self {
            Self::List { conversation } => {
                let results = ember.run(ListResults { conversation: conversation.map(Into::into) }).await?;
                format.print_list(&results, "There are no results yet.", describe)
            }
            Self::Versions { id } => {
                let result = ember.run(GetResult { result: id.into() }).await?;
                format.print(&result.versions, |all| all.iter().map(describe_version).collect::<Vec<_>>().join("\n"))
            }
            Self::Show { id, version } => {
                let result = ember.run(GetResult { result: id.into() }).await?;
                format.print(result.version(version)?, |version| version.text.clone())
            }
            Self::Restore { id, version } => {
                let result = ember.run(GetResult { result: id.into() }).await?;
                let text = result.version(Some(version))?.text.clone();
                ember.run(EditResult { result: result.id.clone(), text, replaces: None }).await?;
                let result = ember.run(GetResult { result: result.id }).await?;
                format.print(result.version(None)?, describe_version)
            }
        }
    }
}

fn describe(result: &KeptResult) -> String {
    let time = result.versions.last().map(|latest| latest.time.format("%F %R").to_string()).unwrap_or_default();
    format!("{}  {time}  version {}  {}", result.id, result.versions.len(), result.title)
}

fn describe_version(version: &ResultVersion) -> String {
    let author = if version.author == Role::User { "you" } else { "Ember" };
    let words = version.text.split_whitespace().count();
    format!("Version {}  {}  by {author:5}  {words} words", version.number, version.time.format("%F %R"))
}

//! `ember memory` and `ember mind`.

use clap::{Args, Subcommand};
use ember_assistant::{Assistant, decode_text};
use ember_protocol::{
    BackgroundAgent, Consolidate, EditFact, Error, Fact, ForgetFact, GetMind, ListFacts, PinFact, Recalled, ResetAgent,
    Result, SearchMemory,
};
use serde::Deserialize;
use serde_json::json;
use tokio::io::{AsyncBufReadExt, BufReader};

use crate::output::{self, Exit, Format};

#[derive(Subcommand)]
pub enum Memory {
    /// Search messages and facts by words and by meaning
    Search {
        /// What to look for. Without it, lines of {"text": …} are read from standard input
        text: Option<String>,
        /// The most messages to show
        #[arg(long, default_value_t = 10)]
        limit: u32,
    },
    /// Learn from all unread messages now
    Consolidate,
    /// List the facts that hold today
    List,
    /// Reword a fact
    Edit { id: String, text: String },
    /// Keep a fact from fading
    Pin { id: String },
    /// Let a fact fade again
    Unpin { id: String },
    /// Forget a fact for good
    Forget { id: String },
}

#[derive(Args)]
pub struct Mind {
    /// First return an agent to its first state: memory, attunement, context or emotion
    #[arg(long, value_name = "AGENT", value_parser = output::word::<BackgroundAgent>)]
    reset: Option<BackgroundAgent>,
}

#[derive(Deserialize)]
struct Asked {
    text: String,
}

impl Memory {
    pub async fn run(self, ember: &Assistant, format: Format) -> Result<Exit> {
        let done = |id: &str, text: &str| format.print(&json!({ "id": id }), |_| text.into());
        match self {
            Self::Search { text: Some(text), limit } => {
                format.print(&ember.run(SearchMemory { text, limit }).await?, found)
            }
            Self::Search { text: None, limit } => search_each(ember, limit, format).await,
            Self::Consolidate => {
                crate::watch::with_progress(ember, ember.run(Consolidate {})).await?;
                list(ember, format).await
            }
            Self::List => list(ember, format).await,
            Self::Edit { id, text } => {
                ember.run(EditFact { fact: id.as_str().into(), text }).await.and_then(|()| done(&id, "Reworded."))
            }
            Self::Pin { id } => {
                ember.run(PinFact { fact: id.as_str().into(), pinned: true }).await.and_then(|()| done(&id, "Pinned."))
            }
            Self::Unpin { id } => ember
                .run(PinFact { fact: id.as_str().into(), pinned: false })
                .await
                .and_then(|()| done(&id, "Unpinned.")),
            Self::Forget { id } => {
                crate::watch::with_progress(ember, ember.run(ForgetFact { fact: id.as_str().into() })).await?;
                done(&id, "Forgotten.")
            }
        }
    }
}

impl Mind {
    pub async fn run(self, ember: &Assistant, format: Format) -> Result<Exit> {
        if let Some(agent) = self.reset {
            ember.run(ResetAgent { agent }).await?;
        }
        format.print(&ember.run(GetMind {}).await?, |mind| {
            let agents = [
                ("Memory", &mind.memory),
                ("Attunement", &mind.attunement),
                ("Context", &mind.context),
                ("Emotion", &mind.emotion),
            ];
            let shown = agents.map(|(name, agent)| {
                format!("{name}{}\n  {}", if agent.enabled { "" } else { " (off)" }, agent.holds.join("\n  "))
            });
            shown.join("\n")
        })
    }
}

async fn list(ember: &Assistant, format: Format) -> Result<Exit> {
    let facts = ember.run(ListFacts { text: String::new() }).await?;
    format.print_list(&facts, "Ember knows no facts about you yet.", fact_line)
}

/// Answers each line as it arrives, so that another program can hold a dialogue with it.
async fn search_each(ember: &Assistant, limit: u32, format: Format) -> Result<Exit> {
    let (mut lines, mut number) = (BufReader::new(tokio::io::stdin()).split(b'\n'), 0);
    while let Some(line) = lines.next_segment().await.map_err(|error| Error::io("read standard input", &error))? {
        number += 1;
        let line = decode_text(&line);
        if !line.trim().is_empty() {
            let Asked { text } = serde_json::from_str(&line).map_err(|_| {
                Error::bad_input(format!(
                    r#"Line {number} of the input must look like {{"text": "what to look for"}}."#
                ))
            })?;
            format.print(&ember.run(SearchMemory { text, limit }).await?, found)?;
        }
    }
    Ok(Exit::Done)
}

fn found(found: &Recalled) -> String {
    let hits = found.hits.iter().map(|hit| {
        let text = hit.text.split_whitespace().collect::<Vec<_>>().join(" ");
        let more = if text.chars().count() > 200 { "…" } else { "" };
        format!("{}  {}  {text:.200}{more}", hit.message, hit.time.format("%Y-%m-%d"))
    });
    let lines: Vec<String> = found.facts.iter().map(fact_line).chain(hits).collect();
    if lines.is_empty() { "Nothing was found.".into() } else { lines.join("\n") }
}

fn fact_line(fact: &Fact) -> String {
    let day = fact.day.map(|day| format!("  ({day})")).unwrap_or_default();
    format!("{}  {}{day}{}", fact.id, fact.text, if fact.pinned { "  (pinned)" } else { "" })
}

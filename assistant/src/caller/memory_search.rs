//! The tool `memory.search`, for other programs. Ember herself recalls without one.

use async_trait::async_trait;
use ember_guard::Approved;
use ember_mind::Mind;
use ember_protocol::{Effect, Outcome, Proposal, Recalled, Result};
use ember_tools::{Context, Tool, arguments, schema_of};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::{blocking, excerpt};

const MOST_MESSAGES: usize = 8;

pub(super) struct MemorySearch(pub Mind);

#[derive(Deserialize, JsonSchema)]
struct Search {
    /// The question, in plain words
    query: String,
}

#[async_trait]
impl Tool for MemorySearch {
    fn name(&self) -> &str {
        "memory.search"
    }

    fn description(&self) -> &str {
        "Finds what Ember knows about the user, and what was said in their past conversations."
    }

    fn parameters(&self) -> Value {
        schema_of::<Search>()
    }

    async fn propose(&self, given: &Value, _: &Context) -> Result<Proposal> {
        let Search { query } = arguments(given)?;
        Ok(Proposal::new(Effect::Read, format!("Search your memories for “{query}”")))
    }

    async fn run(&self, call: Approved, _: &Context) -> Result<Outcome> {
        let (mind, Search { query }) = (self.0.clone(), arguments(call.arguments())?);
        let Recalled { facts, hits } = blocking(move || mind.search(&query, MOST_MESSAGES)).await?;
        let facts = facts.iter().map(|fact| format!("- Known: {}", fact.text));
        let said =
            hits.iter().map(|hit| format!("- Said on {}: {}", hit.time.date_naive(), excerpt::shorten(&hit.text, 600)));
        let lines = Vec::from_iter(facts.chain(said));
        let text = if lines.is_empty() { "Nothing about that is remembered.".into() } else { lines.join("\n") };
        Ok(Outcome { text, ..Outcome::default() })
    }
}

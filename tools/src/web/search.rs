//! `web.search`: the few best passages of the pages that a search finds. Only a page that was fetched is cited.

use async_trait::async_trait;
use ember_guard::Approved;
use ember_language::sentences;
use ember_protocol::{Effect, Error, Outcome, Proposal, Reach, Result, ToolName};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::engines::Engine;
use super::{MAX_PASSAGES, fetch, require_on};
use crate::documents::PASSAGE_CHARS;
use crate::{Context, Tool, arguments, rank, schema_of};

/// How many pages are fetched at once. If none of them opens, as many more are tried.
const PAGES: usize = 3;

/// The longest query that all the services take.
const MAX_QUERY_CHARS: usize = 300;

sentences! {
    found_nothing(engine) {
        en: "{engine} found nothing about that.", de: "{engine} hat dazu nichts gefunden.",
        fr: "{engine} n'a rien trouvé à ce sujet.", es: "{engine} no ha encontrado nada sobre eso.",
        it: "{engine} non ha trovato nulla in merito.", pt: "{engine} não encontrou nada sobre isso.",
    }
    from_wikipedia() {
        en: "From Wikipedia (CC BY-SA):", de: "Aus Wikipedia (CC BY-SA):", fr: "D'après Wikipédia (CC BY-SA) :",
        es: "De Wikipedia (CC BY-SA):", it: "Da Wikipedia (CC BY-SA):", pt: "Da Wikipédia (CC BY-SA):",
    }
    from_the_web() {
        en: "From the web:", de: "Aus dem Web:", fr: "D'après le web :", es: "De la web:", it: "Dal web:",
        pt: "Da web:",
    }
}

/// The arguments of `web.search`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Search {
    pub query: String,
}

pub(super) struct SearchTool;

#[async_trait]
impl Tool for SearchTool {
    fn name(&self) -> &str {
        ToolName::WebSearch.as_str()
    }

    fn description(&self) -> &str {
        "Searches the web, and returns the best passages of the pages found."
    }

    fn parameters(&self) -> Value {
        schema_of::<Search>()
    }

    async fn propose(&self, value: &Value, cx: &Context) -> Result<Proposal> {
        require_on(cx)?;
        let Search { query } = arguments(value)?;
        if query.trim().is_empty() {
            return Err(Error::bad_input("There is nothing to search for."));
        }
        let engine = Engine::chosen(cx)?;
        // Unavailable, as with the web off: the model may still answer from what it knows.
        engine.check(cx).map_err(|error| Error::unavailable(error.message))?;
        let summary = format!("Search {} for “{query}”", engine.name());
        Ok(Proposal {
            button: "Search".into(),
            reach: Some(Reach::Query(query)),
            ..Proposal::new(Effect::Read, summary)
        })
    }

    async fn run(&self, call: Approved, cx: &Context) -> Result<Outcome> {
        let Search { query } = arguments(call.arguments())?;
        let query = crate::documents::split(&query, MAX_QUERY_CHARS).next().unwrap_or_default().to_owned();
        let engine = Engine::chosen(cx)?;
        let addresses = engine.search(&query, cx).await?;
        let mut pages = Vec::new();
        for batch in addresses.chunks(PAGES).take(2) {
            pages = futures::future::join_all(batch.iter().map(|address| fetch::page(address, cx))).await;
            if pages.iter().any(Result::is_ok) {
                break;
            }
        }
        if let Some(Err(error)) = pages.first().filter(|_| pages.iter().all(Result::is_err)) {
            return Err(Error::unavailable(format!("I couldn't open any page that {} found. {error}", engine.name())));
        }
        let all = pages.iter().flatten().flat_map(|page| page.passages(PASSAGE_CHARS)).collect();
        let finder = cx.finder.clone();
        let passages = rank::blocking(move || Ok(rank::best(&query, all, MAX_PASSAGES, &*finder))).await?;
        let text = match &engine {
            _ if passages.is_empty() => found_nothing(cx.language, engine.name()),
            Engine::Wikipedia => from_wikipedia(cx.language),
            _ => from_the_web(cx.language),
        };
        Ok(fetch::outcome(text, passages))
    }
}

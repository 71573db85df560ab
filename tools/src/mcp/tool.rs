//! One tool of an MCP server.

use std::sync::Arc;

use async_trait::async_trait;
use ember_guard::Approved;
use ember_language::sentences;
use ember_protocol::{Error, Labels, Outcome, Proposal, Reach, Result};
use rmcp::model::{CallToolRequestParams, CallToolResult};
use serde_json::{Map, Value, json};

use super::{Mcp, Offered, config, effect, launch};
use crate::{Context, Tool, arguments};

/// A result is shown and stored whole up to here.
const MAX_RESULT_CHARS: usize = 20_000;

sentences! {
    cut_short(tool) {
        en: "The result of {tool} was long, and this is its beginning.",
        de: "Das Ergebnis von {tool} war lang, und dies ist sein Anfang.",
        fr: "Le résultat de {tool} était long, en voici le début.",
        es: "El resultado de {tool} era largo, y este es su principio.",
        it: "Il risultato di {tool} era lungo, e questo ne è l'inizio.",
        pt: "O resultado de {tool} era longo, e este é o início.",
    }
    nothing_to_show(tool) {
        en: "{tool} finished, with nothing to show.", de: "{tool} ist fertig und hat nichts ausgegeben.",
        fr: "{tool} a terminé, sans rien à afficher.", es: "{tool} ha terminado, sin nada que mostrar.",
        it: "{tool} ha finito, senza nulla da mostrare.", pt: "{tool} terminou, sem nada para mostrar.",
    }
}

struct Remote {
    mcp: Mcp,
    name: String,
    server: String,
    offered: Offered,
}

pub(super) fn remote(mcp: Mcp, server: &str, offered: Offered) -> Arc<dyn Tool> {
    Arc::new(Remote { mcp, name: format!("mcp.{server}.{}", offered.name), server: server.to_owned(), offered })
}

#[async_trait]
impl Tool for Remote {
    fn name(&self) -> &str {
        &self.name
    }

    fn description(&self) -> &str {
        &self.offered.description
    }

    fn parameters(&self) -> Value {
        self.offered.schema.clone()
    }

    async fn propose(&self, value: &Value, cx: &Context) -> Result<Proposal> {
        let (server, given) = (self.mcp.server(&self.server)?, arguments::<Map<String, Value>>(value)?);
        let mut required = self.offered.schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
        if let Some(missing) = required.find(|name| !given.contains_key(*name)) {
            return Err(Error::bad_input(format!("{} needs a value for {missing}.", self.offered.name)));
        }
        if server.command.is_empty() {
            cx.net.check(ember_guard::net::Purpose::Configured, &launch::address(&server)?)?;
        }
        Ok(Proposal {
            effect: effect(&server, &self.offered.name),
            summary: format!("Run {} on {}", self.offered.name, self.server),
            detail: format!("{value:#}"),
            button: "Run".into(),
            target: config::fingerprint(&server),
            reach: Some(Reach::Query(value.to_string())),
        })
    }

    async fn run(&self, call: Approved, cx: &Context) -> Result<Outcome> {
        let (server, tool) = (self.mcp.server(&self.server)?, &self.offered.name);
        let request = CallToolRequestParams::new(tool.clone()).with_arguments(arguments(call.arguments())?);
        let summary = format!("Called {tool} on the MCP server {}", self.server);
        cx.net.outward(cx.run.as_ref(), &summary, &call.arguments().to_string())?;
        let result = self
            .mcp
            .ask(&self.server, &server, |session| async move { session.client.call_tool(request).await })
            .await?;
        let text = text(&result);
        if result.is_error == Some(true) {
            return Err(Error::failed(format!("{tool} on {} failed: {}", self.server, launch::quoted(&text))));
        }
        let shown: String = text.chars().take(MAX_RESULT_CHARS).collect();
        let caveats = (shown.len() < text.len()).then(|| cut_short(cx.language, tool));
        Ok(Outcome {
            text: if shown.trim().is_empty() { nothing_to_show(cx.language, tool) } else { shown },
            labels: Labels::untrusted(format!("a result from the MCP server {}", self.server)),
            caveats: caveats.into_iter().collect(),
            ..Outcome::default()
        })
    }
}

fn text(result: &CallToolResult) -> String {
    let blocks = result.content.iter().map(|block| {
        let block = json!(block);
        let words = [&block["text"], &block["resource"]["text"], &block["uri"]].into_iter().find_map(Value::as_str);
        words.map_or_else(|| format!("({}, not shown)", block["type"].as_str().unwrap_or("content")), str::to_owned)
    });
    match (blocks.collect::<Vec<_>>(), &result.structured_content) {
        (blocks, Some(structured)) if blocks.is_empty() => format!("{structured:#}"),
        (blocks, _) => blocks.join("\n\n"),
    }
}

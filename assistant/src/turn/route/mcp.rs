//! Finds an MCP tool by its name or its description.

use std::collections::HashMap;

use ember_models::Embedder;
use ember_protocol::Result;
use parking_lot::Mutex;

use super::classifier::dot;
use super::cues;
use super::reading::Reading;
use crate::tools::family;

/// How like a request a description must be. Small talk must come nearer, for most of it needs no tool.
const NEAR: f32 = 0.45;
const NEAR_FOR_TALK: f32 = 0.55;
/// A server writes its own descriptions, and the first sentence says what a tool is for.
const DESCRIPTION_BYTES: usize = 200;
/// The most MCP tools that a model is offered at once.
const FEW: usize = 4;

/// A tool's name and description.
type Offer = (String, String);

/// The embeddings of the descriptions seen so far.
#[derive(Default)]
pub(super) struct Descriptions(Mutex<HashMap<String, Vec<f32>>>);

impl Descriptions {
    /// The few tools whose descriptions are near enough to the request, the nearest first.
    pub fn fitting<'a>(&self, reading: &Reading, tools: &'a [Offer], embedder: &dyn Embedder) -> Result<Vec<&'a str>> {
        if tools.is_empty() || reading.cues.has("forbidden") {
            return Ok(Vec::new());
        }
        let least = if reading.odds.of("talk") > 0.8 { NEAR_FOR_TALK } else { NEAR };
        let near = self.ranked(reading, tools, embedder)?.into_iter().filter(|(_, likeness)| *likeness >= least);
        Ok(near.map(|(name, _)| name).take(FEW).collect())
    }

    /// An MCP tool, and the nearest few of its server's others: one often needs what another has found.
    pub fn beside<'a>(
        &self,
        chosen: &'a str,
        reading: &Reading,
        tools: &'a [Offer],
        embedder: &dyn Embedder,
    ) -> Result<Vec<&'a str>> {
        let server = |name: &'a str| name.strip_prefix("mcp.").map(family);
        if server(chosen).is_none() {
            return Ok(Vec::new());
        }
        let names = self.ranked(reading, tools, embedder)?.into_iter().map(|(name, _)| name);
        let others = names.filter(|&name| name != chosen && server(name) == server(chosen));
        Ok([chosen].into_iter().chain(others).take(FEW).collect())
    }

    fn ranked<'a>(
        &self,
        reading: &Reading,
        tools: &'a [Offer],
        embedder: &dyn Embedder,
    ) -> Result<Vec<(&'a str, f32)>> {
        let summaries: Vec<String> = tools.iter().map(|(name, description)| summary(name, description)).collect();
        let mut known = self.0.lock();
        let new: Vec<&str> =
            summaries.iter().map(String::as_str).filter(|summary| !known.contains_key(*summary)).collect();
        if !new.is_empty() {
            known.extend(new.iter().map(|summary| summary.to_string()).zip(embedder.embed(&new)?));
        }
        let likeness = summaries.iter().map(|summary| known.get(summary).map_or(0.0, |it| dot(it, &reading.embedding)));
        let mut ranked: Vec<_> = tools.iter().map(|(name, _)| name.as_str()).zip(likeness).collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        Ok(ranked)
    }
}

/// The tool that a request calls by name: "use the echo tool", "run get_sum".
pub(super) fn named<'a>(reading: &Reading, tools: &'a [Offer]) -> Option<&'a str> {
    let said = format!(" {} ", words(&reading.text));
    let is_named = |name: &str| {
        let (whole, own) = (words(name), own_words(name));
        let forms = [format!(" {own} tool "), format!(" tool {own} "), format!(" use {own} "), format!(" run {own} ")];
        forms.iter().any(|form| said.contains(form)) || (whole != own && said.contains(&format!(" {whole} ")))
    };
    let tools = tools.iter().map(|(name, _)| name.as_str()).filter(|_| reading.cues.may_write());
    tools.filter(|name| is_named(name)).max_by_key(|name| name.len())
}

fn summary(name: &str, description: &str) -> String {
    let start = &description[..description.floor_char_boundary(DESCRIPTION_BYTES)];
    format!("{}: {}", own_words(name), start.split(". ").next().unwrap_or(start))
}

/// A tool's name without its server's.
fn own_words(name: &str) -> String {
    words(name.rsplit('.').next().unwrap_or(name))
}

fn words(text: &str) -> String {
    cues::plain(&text.replace(|c: char| !c.is_alphanumeric(), " "))
}

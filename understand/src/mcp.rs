//! Picks the few MCP tools that the model is shown with a message.

use std::collections::HashMap;

use ember_language::words;
use ember_models::Embedder;
use ember_protocol::Result;
use parking_lot::Mutex;

use crate::talk::dot;

/// How like a request a description must be.
const NEAR: f32 = 0.4;
/// A server writes its own descriptions, and the first sentence says what a tool is for.
const DESCRIPTION_BYTES: usize = 120;
/// The most MCP tools that a model is offered at once.
const FEW: usize = 4;

/// An MCP tool as the model sees it.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Offer {
    /// `mcp.SERVER.TOOL`.
    pub name: String,
    /// Its name without its server's, and the start of its description.
    pub line: String,
}

impl Offer {
    fn new((name, description): &(String, String)) -> Self {
        let start = &description[..description.floor_char_boundary(DESCRIPTION_BYTES)];
        let sentence = start.split(". ").next().unwrap_or(start).split_whitespace().collect::<Vec<_>>().join(" ");
        Self { name: name.clone(), line: format!("{}: {sentence}", own_name(name)) }
    }

    /// Whether some words hold the tool's own name.
    pub fn is_named_in(&self, text: &str) -> bool {
        let spaced = |text: &str| format!(" {} ", words::split(&text.replace(['_', '-', '.'], " ")).join(" "));
        spaced(text).contains(&spaced(own_name(&self.name)))
    }
}

fn own_name(name: &str) -> &str {
    name.splitn(3, '.').last().unwrap_or(name)
}

/// The embeddings of the descriptions seen so far.
#[derive(Default)]
pub(crate) struct Descriptions(Mutex<HashMap<String, Vec<f32>>>);

impl Descriptions {
    /// The tools that a message names, and then those whose descriptions are nearest to it. It blocks.
    pub fn fitting(&self, text: &str, tools: &[(String, String)], embedder: &dyn Embedder) -> Result<Vec<Offer>> {
        if tools.is_empty() {
            return Ok(Vec::new());
        }
        let offers: Vec<Offer> = tools.iter().map(Offer::new).collect();
        let mut known = self.0.lock();
        let new: Vec<&str> =
            offers.iter().map(|offer| offer.line.as_str()).filter(|line| !known.contains_key(*line)).collect();
        known.extend(new.iter().map(|line| line.to_string()).zip(embedder.embed(&new)?));
        let message = embedder.embed(&[text])?.pop().unwrap_or_default();
        let likeness = |offer: &Offer| {
            f32::from(offer.is_named_in(text)) + known.get(&offer.line).map_or(0.0, |line| dot(line, &message))
        };
        let mut near: Vec<(f32, Offer)> = offers.into_iter().map(|offer| (likeness(&offer), offer)).collect();
        near.retain(|(likeness, _)| *likeness >= NEAR);
        near.sort_by(|a, b| b.0.total_cmp(&a.0));
        Ok(near.into_iter().take(FEW).map(|(_, offer)| offer).collect())
    }
}

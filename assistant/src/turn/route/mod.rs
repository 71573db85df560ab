//! Decides how a request is handled, with no chat model.
//!
//! A classifier, trained on the example requests beside this file, says what a request is like. Plain rules say what
//! its words can back. A write or a team needs both, and in doubt Ember talks.

mod classifier;
mod cues;
mod follow;
mod mcp;
mod orders;
mod reading;
mod several;
mod surroundings;
#[cfg(test)]
mod tests;
mod wording;

use std::path::PathBuf;
use std::sync::Arc;

use ember_models::Embedder;
use ember_protocol::{Result, Strategy};
use parking_lot::Mutex;

pub use crate::core::routing::{Intent, Previous, Route, Routing, Surroundings};
use crate::excerpt;
use crate::quality::Rules;
use crate::tools::family;
use classifier::Classifier;
pub(super) use cues::writes;
use reading::Reading;
use wording::Effort;

/// Chooses a request's strategy and tool. Its methods block.
pub struct Router {
    embedder: Arc<dyn Embedder>,
    folder: PathBuf,
    classifier: Mutex<Option<Arc<Classifier>>>,
    descriptions: mcp::Descriptions,
}

impl Routing for Router {
    fn route(&self, text: &str, around: &Surroundings) -> Result<Route> {
        self.kept(text.trim(), around)?.map_or_else(|| self.route_whole(text, around), Ok)
    }
}

impl Router {
    /// A router that keeps its trained weights in `cache_folder`. Nothing is loaded until it is used.
    pub fn new(embedder: Arc<dyn Embedder>, cache_folder: PathBuf) -> Self {
        Self { embedder, folder: cache_folder, classifier: Mutex::default(), descriptions: Default::default() }
    }

    fn route_whole(&self, text: &str, around: &Surroundings) -> Result<Route> {
        let (mut request, effort) = wording::without_override(text.trim());
        let mut follows_up = false;
        if request.is_empty() {
            // An override alone is about the request before it, whose actions are not to be done twice.
            let again = around.previous.as_ref().filter(|previous| effort.is_some() && previous.tool.is_none());
            let Some(previous) = again else { return Ok(Route::new(Intent::Talk, text)) };
            (request, follows_up) = (&previous.request, true);
        }
        if ember_language::is_foreign(request) {
            return Ok(Route::new(if around.has_attachments { Intent::Checked } else { Intent::Talk }, request));
        }
        let reading = self.read(&excerpt::gist(request))?;
        follows_up |= around.previous.is_some() && follow::points_back(request, &reading.cues);
        let has_rules = !Rules::from_request(request).is_empty();

        if let Some(mut route) = self.action(request, &reading, around)? {
            // Amid rules for a text, a tool's words are more often its topic: "Explain the weather in 50 words".
            let names_a_source = ["address", "file", "owned"].iter().any(|cue| reading.cues.has(cue));
            let is_sure = route.tool().is_some_and(|tool| reading.odds.of(tool) >= 0.8 && reading.cues.support(tool));
            // Code writes these answers, and keeps no rule of style.
            let is_terse = matches!(route.tool(), Some("calculate" | "clock"));
            let is_meant = is_sure && !is_terse && (names_a_source || !reading.cues.has("writing"));
            if !has_rules || is_meant || reading.cues.has("leading_reminder") {
                route.follows_up |= follows_up;
                return self.with_mcp_tools(route, &reading, around);
            }
        }
        let may_team = effort != Some(Effort::Least) && !has_rules;
        if let Some(previous) = around.previous.as_ref().filter(|previous| may_team && follow::had_a_team(previous)) {
            let shape = self.read(&excerpt::gist(&previous.request))?.shape().unwrap_or(Intent::Aspects);
            if let Some(changed) =
                follow::changed_work(request, previous, &shape).filter(|_| !reading.cues.has("feeling"))
            {
                return Ok(Route { follows_up: true, ..Route::new(shape, &changed) });
            }
        }
        let intent = match reading.team() {
            _ if reading.is_about_feelings() && !around.has_attachments => Intent::Feelings,
            _ if effort == Some(Effort::Most) => reading.shape().unwrap_or(Intent::Aspects),
            Some(team) if may_team => team,
            _ if has_rules || around.has_attachments => Intent::Checked,
            _ => match self.descriptions.fitting(&reading, &around.mcp_tools, &*self.embedder)?.first() {
                Some(&tool) => Intent::Act { tool: tool.into() },
                None => reading.reply(),
            },
        };
        self.with_mcp_tools(Route { follows_up, ..Route::new(intent, request) }, &reading, around)
    }

    /// Adds the few MCP tools that could help: those beside the one that was chosen, or those that fit a team's goal.
    fn with_mcp_tools(&self, route: Route, reading: &Reading, around: &Surroundings) -> Result<Route> {
        let (tools, embedder) = (&around.mcp_tools, &*self.embedder);
        let mcp_tools = match &route.intent {
            Intent::Act { tool } => self.descriptions.beside(tool, reading, tools, embedder)?,
            Intent::Aspects | Intent::Document => self.descriptions.fitting(reading, tools, embedder)?,
            _ => Vec::new(),
        };
        Ok(Route { mcp_tools: mcp_tools.into_iter().map(String::from).collect(), ..route })
    }

    /// The route of a request for one tool or several.
    fn action(&self, request: &str, reading: &Reading, around: &Surroundings) -> Result<Option<Route>> {
        let act = |tool: &str| Route::new(Intent::Act { tool: tool.into() }, request);
        if let Some(tool) = mcp::named(reading, &around.mcp_tools) {
            return Ok(Some(act(tool)));
        }
        if let Some(actions) = self.actions(request)? {
            return Ok(Some(Route::new(actions, request)));
        }
        if around.asks_about_event && !around.has_attachments {
            return Ok(Some(act("calendar.list")));
        }
        if orders::passes_on_a_message(request) && reading.tool() != Some("mail.send") {
            return Ok(Some(if around.has_mail { act("mail.send") } else { Route::new(Intent::Unable, request) }));
        }
        let last = around.previous.as_ref().and_then(|previous| previous.tool.as_deref());
        // "And the weather?" names a tool of its own, and "cancel it" doesn't.
        let own = reading.tool();
        let stands_alone =
            own.is_some_and(|tool| reading.backs(tool) && ["weather", "mail", "web"].contains(&family(tool)));
        if let Some(tool) = last.filter(|_| !stands_alone).and_then(|last| follow::tool(reading, last)) {
            return Ok(Some(Route { follows_up: true, ..act(tool) }));
        }
        // What is attached is read whole, which beats searching it.
        let own = own.filter(|tool| !(around.has_attachments && ["files.read", "documents.search"].contains(tool)));
        Ok(own.map(|tool| match tool {
            // A time must be found, and people told.
            "calendar.add" if reading.cues.has("company") => Route { strategy: Strategy::Single, ..act(tool) },
            _ => act(tool),
        }))
    }

    fn read(&self, text: &str) -> Result<Reading> {
        let classifier = self.classifier()?;
        let (embedding, cues) = (self.embedder.embed(&[text])?.pop().unwrap_or_default(), cues::Cues::of(text));
        Ok(Reading { odds: classifier.odds(text, &embedding, &cues), text: text.into(), embedding, cues })
    }

    fn classifier(&self) -> Result<Arc<Classifier>> {
        let mut slot = self.classifier.lock();
        match &*slot {
            Some(classifier) => Ok(classifier.clone()),
            None => Ok(slot.insert(Arc::new(Classifier::open(&*self.embedder, &self.folder)?)).clone()),
        }
    }
}

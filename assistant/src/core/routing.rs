//! What the router is told, and what it decides.

use ember_protocol::{Result, Strategy};

use crate::tools::family;

/// Chooses a request's strategy and tool. Its methods block.
pub trait Routing: Send + Sync {
    /// Decides how to handle a message.
    fn route(&self, text: &str, around: &Surroundings) -> Result<Route>;

    /// Loads all that routing needs. Where no weights are kept yet, it trains them, which takes some seconds.
    fn warm(&self) -> Result<()> {
        self.route("hello", &Surroundings::default()).map(drop)
    }
}

/// How a request will be handled.
#[derive(Debug, Clone, PartialEq)]
pub struct Route {
    pub strategy: Strategy,
    pub intent: Intent,
    /// The request so that it stands alone: a follow-up to written work is joined with what it follows, and an
    /// override such as "just answer" is left out. A tool gets the user's own words.
    pub request: String,
    /// It leans on the turn before it.
    pub follows_up: bool,
    /// The tool that saves or sends the result, and the words that ask for that. They are not in `request`.
    pub keep: Option<(String, String)>,
    /// The few MCP tools that a capable model may use for it.
    pub mcp_tools: Vec<String>,
}

/// What the user wants.
#[derive(Debug, Clone, PartialEq)]
pub enum Intent {
    /// A reply from the model.
    Talk,
    /// A reply to how the user feels.
    Feelings,
    /// A reply to a request for an action that won't happen: Ember has no tool for it, or isn't sure enough to write.
    /// The reply must not say that it was done.
    Unable,
    /// One tool call.
    Act { tool: String },
    /// Several tool calls, each as its tool and the words that ask for it.
    Actions(Vec<(String, String)>),
    /// The same, where what the first one finds decides whether the writes happen.
    Conditional(Vec<(String, String)>),
    /// One text under the quality loop: it has rules to keep, or is written from an attachment.
    Checked,
    /// Independent aspects of one goal, then a synthesis.
    Aspects,
    /// Several items, each looked into, then a recommendation.
    Compare,
    /// Research, outline, sections and review.
    Document,
}

/// What the router knows besides the message.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Surroundings {
    /// The conversation's latest turn.
    pub previous: Option<Previous>,
    /// The message has files attached.
    pub has_attachments: bool,
    /// Mail is set up, so "tell Kim…" can mean one.
    pub has_mail: bool,
    /// It asks when something is, and the calendar has a coming event of that name.
    pub asks_about_event: bool,
    /// The name and description of each MCP tool.
    pub mcp_tools: Vec<(String, String)>,
}

/// An earlier turn, as it was routed.
#[derive(Debug, Clone, PartialEq)]
pub struct Previous {
    /// Its [`Route::request`].
    pub request: String,
    pub strategy: Strategy,
    pub tool: Option<String>,
}

impl Route {
    /// A route with the strategy that its intent usually takes.
    pub(crate) fn new(intent: Intent, request: &str) -> Self {
        let strategy = match &intent {
            Intent::Talk | Intent::Feelings | Intent::Unable | Intent::Act { .. } => Strategy::Direct,
            Intent::Actions(actions) if actions.windows(2).all(|pair| family(&pair[0].0) == family(&pair[1].0)) => {
                Strategy::Single
            }
            Intent::Checked | Intent::Conditional(_) => Strategy::Single,
            Intent::Actions(_) | Intent::Aspects | Intent::Compare => Strategy::Parallel,
            Intent::Document => Strategy::Hybrid,
        };
        Self { strategy, intent, request: request.into(), follows_up: false, keep: None, mcp_tools: Vec::new() }
    }

    /// The first tool that the request needs.
    pub fn tool(&self) -> Option<&str> {
        self.first_action().map(|(tool, _)| tool)
    }

    /// That tool, and the words that ask for it.
    pub(crate) fn first_action(&self) -> Option<(&str, &str)> {
        let action = match &self.intent {
            Intent::Act { tool } => return Some((tool, &self.request)),
            Intent::Actions(actions) | Intent::Conditional(actions) => actions.first(),
            _ => self.keep.as_ref(),
        };
        action.map(|(tool, words)| (tool.as_str(), words.as_str()))
    }
}

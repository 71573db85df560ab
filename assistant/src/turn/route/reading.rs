//! One request as the classifier and the rules read it, and the label that they agree on.

use super::classifier::Odds;
use super::cues::{Cues, writes};
use super::{Intent, orders, wording};
use crate::tools::family;

/// The shapes of a team, as the examples label them.
const TEAMS: [(&str, Intent); 3] =
    [("aspects", Intent::Aspects), ("compare", Intent::Compare), ("document", Intent::Document)];
/// The labels that need no tool and no team.
const REPLIES: [&str; 3] = ["talk", "feelings", "unable"];

/// What is known of one request.
pub(super) struct Reading {
    pub text: String,
    pub embedding: Vec<f32>,
    pub cues: Cues,
    pub odds: Odds,
}

impl Reading {
    /// The tool that the request needs, unless there is doubt.
    pub fn tool(&self) -> Option<&'static str> {
        if self.cues.has("leading_reminder") && self.cues.support("reminders.add") {
            return Some("reminders.add");
        }
        if let Some(tool) = orders::certain(&self.text, &self.cues) {
            return Some(tool);
        }
        match self.likeliest(|label| ember_tools::NAMES.contains(&label) && self.is_sure_of(label)) {
            Some("calendar.list") if orders::is_diary_line(&self.text, &self.cues) => Some("calendar.add"),
            Some("calendar.list") | None if self.likely_order().is_some() => self.likely_order(),
            tool => tool,
        }
    }

    /// Whether the request's own words back a tool, by its cues or by its form.
    pub fn backs(&self, tool: &str) -> bool {
        let is_entry = tool == "calendar.add" && orders::is_diary_line(&self.text, &self.cues);
        let ordered = orders::certain(&self.text, &self.cues).or_else(|| self.likely_order());
        self.cues.support(tool) || is_entry || ordered == Some(tool)
    }

    fn likely_order(&self) -> Option<&'static str> {
        orders::likely(&self.text, &self.cues)
    }

    /// The team that the request needs, unless there is doubt. Feelings never get one.
    pub fn team(&self) -> Option<Intent> {
        let any_team: f32 = TEAMS.iter().map(|(label, _)| self.odds.of(label)).sum();
        self.shape().filter(|_| any_team >= 0.5 && !self.cues.has("feeling"))
    }

    /// The shape that would fit best, of those that the request's words back.
    pub fn shape(&self) -> Option<Intent> {
        let best = self.likeliest(|label| TEAMS.iter().any(|team| team.0 == label) && self.cues.support(label))?;
        TEAMS.into_iter().find(|team| team.0 == best).map(|team| team.1)
    }

    pub fn is_about_feelings(&self) -> bool {
        self.odds.of("feelings") >= if self.cues.has("feeling") { 0.2 } else { 0.5 }
    }

    /// The kind of reply, for a request that gets no tool and no team.
    pub fn reply(&self) -> Intent {
        let undone = self.likeliest(|_| true).is_some_and(|label| label == "unable" || writes(label));
        match () {
            () if self.is_about_feelings() => Intent::Feelings,
            () if undone => Intent::Unable,
            () => Intent::Talk,
        }
    }

    fn is_sure_of(&self, tool: &str) -> bool {
        let (own, kin) = (self.odds.of(tool), self.odds.of(family(tool)));
        let reply: f32 = REPLIES.iter().map(|label| self.odds.of(label)).sum();
        match self.cues.support(tool) {
            // "Don't clear my list" doesn't ask to see it either.
            _ if self.cues.has("forbidden") && tool.contains('.') && family(tool) != "web" => false,
            _ if tool == "mail.search" && self.cues.has("writing") => false,
            // "Write an email to Dana" asks for a text, and "write an email to dana@example.com" for more.
            true if tool == "mail.send" && self.cues.has("writing") && !wording::asks_to_send(&self.text) => false,
            true if writes(tool) => kin >= 0.55 && own >= 0.25,
            true => kin >= 0.4 && kin > reply && own >= 0.05,
            false => !writes(tool) && tool != "web.fetch" && own >= 0.65,
        }
    }

    fn likeliest(&self, allowed: impl Fn(&str) -> bool) -> Option<&'static str> {
        self.odds.0.iter().filter(|(label, _)| allowed(label)).max_by(|a, b| a.1.total_cmp(&b.1)).map(|best| best.0)
    }
}

//! Requests for more than one thing: a list of actions, an action on a condition, or work whose result is kept.

use std::ops::Range;

use ember_protocol::{Result, Strategy};

use super::cues::{self, Cues, writes};
use super::{Intent, Route, Router, Surroundings, wording};
use crate::pattern::pattern;
use crate::tools::family;

/// A message with more parts than this is a text, and no list of things to do.
const MOST_ACTIONS: usize = 8;
const MOST_BYTES: usize = 800;

impl Router {
    /// Each action of a request for several. A part that asks for no tool belongs to the action before it.
    pub(super) fn actions(&self, request: &str) -> Result<Option<Intent>> {
        let clauses = if may_be_several(request) { wording::clauses(request) } else { Vec::new() };
        if !(2..=MOST_ACTIONS).contains(&clauses.len()) {
            return Ok(None);
        }
        let mut actions: Vec<(&str, Range<usize>)> = Vec::new();
        let mut end = 0;
        let leading_if = pattern!(r"(?i)^(?:if|unless) ");
        for clause in clauses {
            let clause = leading_if.find(clause).filter(|_| end == 0).map_or(clause, |found| &clause[found.end()..]);
            let start = end + request[end..].find(clause).unwrap_or_default();
            end = start + clause.len();
            let reading = self.read(clause)?;
            let last = actions.last().map(|(tool, _)| *tool);
            let tool =
                reading.tool().filter(|tool| reading.backs(tool) && last.is_none_or(|last| is_apart(last, tool)));
            // The question of a word problem needs the sentences before it.
            let tool = tool.filter(|tool| *tool != "calculate" || last != Some(*tool) || reading.cues.has("sum"));
            match (tool, actions.last_mut()) {
                (Some(tool), _) => actions.push((tool, start..end)),
                (None, Some((_, words))) => words.end = end,
                // Whatever comes before the first action may change it: "Every day at 8, show my list".
                (None, None) => return Ok(None),
            }
        }
        let [(first, _), .., (last, _)] = actions[..] else { return Ok(None) };
        let actions = actions.into_iter().map(|(tool, words)| (tool.to_owned(), request[words].to_owned())).collect();
        let cues = Cues::of(request);
        Ok(match () {
            () if !cues.has("condition") && !leading_if.is_match(request) => Some(Intent::Actions(actions)),
            // A tool looks at its own things before it writes: "if milk isn't on the list, add it" is one call.
            () if writes(first) || !writes(last) || family(first) == family(last) || cues.has("repeating") => None,
            () => Some(Intent::Conditional(actions)),
        })
    }

    /// The route of a request that ends by saving or sending its own result: "…and save it to a note".
    pub(super) fn kept(&self, request: &str, around: &Surroundings) -> Result<Option<Route>> {
        let Some((work, tool, words)) = Some(request).filter(|text| may_be_several(text)).and_then(keeping) else {
            return Ok(None);
        };
        let (route, cues) = (self.route_whole(work, around)?, Cues::of(work));
        let is_order = pattern!(
            r"(?i)^\W*(?:(?:please|can you|could you|would you|help me)\W+)*(?:write|draft|compose|summari[sz]e|translate|explain|describe|list|give me|make|create|brainstorm|plan|compare|research)\b"
        );
        let has_result = match &route.intent {
            Intent::Act { tool } => !writes(tool) && ember_tools::NAMES.contains(&tool.as_str()),
            Intent::Feelings | Intent::Unable | Intent::Actions(_) | Intent::Conditional(_) => false,
            // "Write an email about the rent and send it to Kim" is one mail, with a subject of its own.
            _ => is_order.is_match(work) && !(tool == "mail.send" && cues.has("mail")),
        };
        // "How do I export a chart and save it to a file?" only asks, and a schedule's words are for later.
        let is_meant = !cues.has("forbidden") && !cues.has("condition");
        let strategy = if route.strategy == Strategy::Direct { Strategy::Single } else { route.strategy };
        Ok((has_result && is_meant).then(|| Route { strategy, keep: Some((tool.into(), words)), ..route }))
    }
}

fn may_be_several(request: &str) -> bool {
    request.len() <= MOST_BYTES && !request.contains("\n\n")
}

/// The words before a closing order to save or send their result, that order's tool, and its words.
fn keeping(request: &str) -> Option<(&str, &'static str, String)> {
    let order = pattern!(concat!(
        r"(?i)(?:[.;?!,]\s+(?:(?:and|then|also),?\s+)*|\s+(?:(?:and|then)\s+)+)(?:please )?(save|put|store|keep|write|e-?mail|mail|send) ",
        r"(?:it|that|them|the (?:results?|answer|plan|summary|comparison|draft|list)) ((?:to|in|into|as) .+)$"
    ));
    let found = order.captures(request)?;
    let (verb, place) = (found[1].to_lowercase(), &found[2]);
    let (cues, is_sending) = (Cues::of(place), verb == "send" || verb.ends_with("mail"));
    let tool = match () {
        // "Send it to me" asks for the reply itself.
        () if is_sending => {
            Some("mail.send").filter(|_| !pattern!(r"^to (?:me|us)\b").is_match(&cues::plain(place)))?
        }
        () if cues.has("file") => "files.write",
        () if cues.has("note") => "notes.add",
        () => return None,
    };
    let verb = if is_sending { "email" } else { "save" };
    Some((&request[..found.get(0)?.start()], tool, format!("{verb} it {place}")))
}

/// Whether a clause for `tool` is an action of its own, and not more of the text of the action before it:
/// "Remind me to call Jo and cancel the meeting" cancels nothing.
fn is_apart(before: &str, tool: &str) -> bool {
    let takes_text = ["reminders.add", "mail.send", "notes.add", "memory.remember"].contains(&before);
    let adds_or_reads = tool.ends_with(".add") || !writes(tool);
    !takes_text || (adds_or_reads && !["mail", "files", "documents", "web"].contains(&family(tool)))
}

//! The rolling summary of a conversation that has outgrown the model's window.
//!
//! It quotes and never paraphrases. A small model that rewrites a summary drops a name or a number each time, and
//! takes a minute over it. What doesn't fit here can still be recalled by search.

use ember_protocol::{BackgroundAgent, ConversationId, Labels, Message, MessageId, Result, Role};
use ember_state::secrets;
use ember_state::summaries::SummaryRecord;

use crate::Mind;
use crate::facts::{Claim, is_playing};
use crate::words::{head, keywords, list, sentences, stems, tokens};

/// About 250 tokens, which two cores read in five seconds.
const MAX_BYTES: usize = 1_000;
const LINE_BYTES: usize = 200;
/// The most lines that one message gives, so that a pasted page can't crowd out the rest.
const LINES_OF_A_MESSAGE: usize = 3;
const USER: &str = "User: ";
const AGREED: &str = "Agreed: ";

/// What stands in a prompt for a conversation's older messages.
#[derive(Debug, Clone, PartialEq)]
pub struct Summary {
    /// One line for each point, oldest first. It is empty when nothing was worth keeping, or the agent is off.
    pub text: String,
    /// The last message that it covers.
    pub through: MessageId,
    pub labels: Labels,
}

impl Summary {
    fn blank(through: MessageId) -> Self {
        Self { text: String::new(), through, labels: Labels::default() }
    }
}

impl Mind {
    /// Rolls a conversation's summary forward to cover `through`.
    ///
    /// While the context agent is off, the text is empty. The place is kept all the same, so that the prompt's history
    /// starts there on the next turn too, and the engine's cache still fits.
    pub fn summarize(&self, conversation: &ConversationId, through: &MessageId) -> Result<Summary> {
        if !self.is_on(BackgroundAgent::Context) {
            let labels = Labels::default();
            self.store().save_summary(&SummaryRecord { through: through.clone(), lines: None, labels })?;
            return Ok(Summary::blank(through.clone()));
        }
        let (after, mut lines, mut labels) = match self.store().summary(conversation)? {
            Some(SummaryRecord { through, lines: Some(lines), labels }) => (Some(through), lines, labels),
            _ => (None, Vec::new(), Labels::default()),
        };
        let mut messages = self.store().remembered_messages(conversation, after.as_ref(), Some(through), u32::MAX)?;
        // A conversation is cut before one of the user's messages, so what that accepts is in the part before.
        let earlier = after.as_ref().map(|after| self.store().remembered_messages(conversation, None, Some(after), 1));
        let mut earlier = earlier.transpose()?.unwrap_or_default();
        let told = self.store().secrets_told_in(conversation)?;
        for message in messages.iter_mut().chain(&mut earlier) {
            message.text = secrets::conceal_with(&message.text, &told).into_owned();
        }
        for (at, message) in messages.iter().enumerate().filter(|(_, message)| message.role == Role::User) {
            let before = messages[..at].last().or(earlier.last());
            if let Some(reply) = before.filter(|before| before.role == Role::Assistant && agrees(&message.text)) {
                labels.join(&reply.labels);
                lines.extend(proposal(reply));
            }
            labels.join(&message.labels);
            lines.extend(points(message));
            trim(&mut lines);
        }
        let through = after.filter(|_| messages.is_empty()).unwrap_or_else(|| through.clone());
        let text = lines.join("\n");
        self.store().save_summary(&SummaryRecord {
            through: through.clone(),
            lines: Some(lines),
            labels: labels.clone(),
        })?;
        Ok(Summary { text, through, labels })
    }

    pub(crate) fn summary(&self, conversation: &ConversationId) -> Result<Option<Summary>> {
        match self.store().summary(conversation)? {
            Some(SummaryRecord { through, .. }) if !self.is_on(BackgroundAgent::Context) => {
                Ok(Some(Summary::blank(through)))
            }
            Some(SummaryRecord { through, lines: Some(lines), labels }) => {
                Ok(Some(Summary { text: lines.join("\n"), through, labels }))
            }
            Some(SummaryRecord { through, .. }) => self.summarize(conversation, &through).map(Some),
            None => Ok(None),
        }
    }
}

/// The sentences of a message that say anything, as lines.
fn lines_of(message: &Message, prefix: &str) -> Vec<String> {
    let line = |sentence: &str| {
        format!("{prefix}{}", head(&sentence.split_whitespace().collect::<Vec<_>>().join(" "), LINE_BYTES))
    };
    sentences(&message.text)
        .into_iter()
        .filter(|sentence| !keywords(head(sentence, LINE_BYTES)).is_empty())
        .map(line)
        .collect()
}

/// The sentence of a reply that proposes something, or else its weightiest: the first is often a pleasantry.
fn proposal(reply: &Message) -> Option<String> {
    let rank = |line: &String| (list("proposing").is_in(&tokens(line)), weight(line));
    lines_of(reply, AGREED).into_iter().rev().max_by_key(rank)
}

/// The weightiest sentences of one of the user's messages, as lines, in their order.
fn points(message: &Message) -> Vec<String> {
    let mut lines: Vec<(usize, String)> = lines_of(message, USER).into_iter().enumerate().collect();
    lines.sort_by_cached_key(|(_, line)| std::cmp::Reverse(weight(line)));
    let best = lines.first().map(|(at, _)| *at);
    lines.retain(|(at, line)| Some(*at) == best || weight(line) >= 3);
    lines.truncate(LINES_OF_A_MESSAGE);
    lines.sort();
    lines.into_iter().map(|(_, line)| line).collect()
}

/// Drops repeats, and then the slightest lines until the rest fit. Of equals, the opening stays and the oldest goes.
fn trim(lines: &mut Vec<String>) {
    if lines.iter().map(|line| line.len() + 1).sum::<usize>() <= MAX_BYTES {
        return;
    }
    let mut seen = std::collections::BTreeSet::new();
    let mut weighed: Vec<(u32, String)> =
        lines.drain(..).rev().filter(|line| seen.insert(stems(line))).map(|line| (weight(&line), line)).collect();
    weighed.reverse();
    while weighed.iter().map(|(_, line)| line.len() + 1).sum::<usize>() > MAX_BYTES {
        let slightest = (0..weighed.len()).min_by_key(|&at| weighed[at].0 + if at == 0 { 3 } else { 0 });
        weighed.remove(slightest.unwrap_or(0));
    }
    lines.extend(weighed.into_iter().map(|(_, line)| line));
}

/// How much would be lost with a line.
fn weight(line: &str) -> u32 {
    let said = line.split_once(": ").map_or(line, |(_, said)| said);
    let words = tokens(said);
    let has_name = said
        .split(' ')
        .skip(1)
        .any(|word| word.starts_with(char::is_uppercase) && word.len() > 2 && !word.starts_with("I'"));
    let marks = [
        (list("decisive").is_in(&words) || line.starts_with(AGREED), 4),
        (Claim::parse(said).is_some() || is_playing([said].into_iter()), 3),
        (said.contains(|c: char| c.is_ascii_digit()), 1),
        (has_name, 1),
        (!said.ends_with('?') && !list("ask").opens(&words), 1),
    ];
    marks.into_iter().filter(|(has, _)| *has).map(|(_, weight)| weight).sum()
}

/// Whether a message accepts what was just proposed, unlike "How do I do that?" and "Don't do that".
fn agrees(message: &str) -> bool {
    let accepts = |sentence: &str| {
        let words = tokens(sentence);
        let is_doubt =
            |word: &String| matches!(word.as_str(), "not" | "no" | "never" | "how" | "if" | "why" | "whether");
        let is_deal = words.len() <= 4 && words.last().is_some_and(|word| word == "deal");
        (list("agreeing").is_in(&words) || is_deal) && !sentence.ends_with('?') && !words.iter().any(is_doubt)
    };
    message.len() < LINE_BYTES && sentences(message).into_iter().any(accepts)
}

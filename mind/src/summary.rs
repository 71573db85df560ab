//! The rolling summary of a conversation that has outgrown the model's window.
//!
//! The model writes one line for each exchange, ahead of time, and no line is ever rewritten: a small model that
//! rewrites a summary drops a name or a number each time. An exchange that it hasn't got to is quoted. What doesn't fit
//! here can still be recalled by search.

use ember_language::figures;
use ember_models::Priority;
use ember_protocol::{BackgroundAgent, ConversationId, Labels, Message, MessageId, Result, Role};
use ember_state::remarks::{Remark, RemarkKind};
use ember_state::secrets;
use ember_state::summaries::SummaryRecord;

use crate::facts::own_words::is_playing;
use crate::prompts::{GIST, Query};
use crate::words::{Stems, head, keywords, list, sentences, tokens};
use crate::{FRESH, Mind, Presence};

/// From so many bytes on, or one for each token of a small window, a conversation is likely to need a summary.
const LONG_BYTES: usize = 8_192;
/// About 250 tokens, which two cores read in five seconds.
const MAX_BYTES: usize = 1_000;
const LINE_BYTES: usize = 200;
/// The most lines that one message gives, so that a pasted page can't crowd out the rest.
const LINES_OF_A_MESSAGE: usize = 3;
const USER: &str = "User: ";
/// How many messages back the model looks for an exchange that has no line.
const MOST_MESSAGES: u32 = 200;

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
        let told = self.store().secrets_told_in(conversation)?;
        for message in &mut messages {
            message.text = secrets::conceal_with(&message.text, &told).into_owned();
        }
        for (at, message) in messages.iter().enumerate().filter(|(_, message)| message.role == Role::User) {
            labels.join(&message.labels);
            match self.store().remark(&message.id, RemarkKind::Gist)?.filter(|gist| !gist.text.is_empty()) {
                Some(gist) => {
                    messages.get(at + 1).iter().for_each(|reply| labels.join(&reply.labels));
                    lines.push(gist.text);
                }
                None => lines.extend(points(message)),
            }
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

    /// Has the model sum up one exchange of the latest conversation, if that is on its way to outgrow the window.
    pub(crate) async fn write_gist(&self, at_least: Presence) -> Result<bool> {
        let Some(latest) =
            self.store().latest_message()?.filter(|latest| latest.run.is_some() && latest.time >= self.ago(FRESH))
        else {
            return Ok(false);
        };
        let covered = self.store().summary(&latest.conversation)?.map(|summary| summary.through);
        let messages = self.store().remembered_messages(&latest.conversation, covered.as_ref(), None, MOST_MESSAGES)?;
        let mut waiting = None;
        for pair in messages.windows(2).filter(|pair| pair[0].role == Role::User && pair[1].role == Role::Assistant) {
            if waiting.is_none() && self.store().remark(&pair[0].id, RemarkKind::Gist)?.is_none() {
                waiting = Some((&pair[0], &pair[1]));
            }
        }
        let Some((message, reply)) = waiting.filter(|_| self.presence() >= at_least) else { return Ok(false) };
        let window = self.0.local.as_ref().map_or(usize::MAX, |local| local.model.info().context).min(LONG_BYTES);
        if covered.is_none() && messages.iter().map(|message| message.text.len()).sum::<usize>() < window {
            return Ok(false);
        }
        let exchange = self.exchange(message, reply)?;
        let query = Query { prompt: &GIST, question: exchange.clone(), form: r"[^\n]{10,200}", max_tokens: 70 };
        let gist =
            Some(self.ask(query, Priority::Background).await?).filter(|gist| is_faithful(gist, message, &exchange));
        // Its text may have been erased meanwhile, with a folder's grant.
        let now = self.store().remembered_messages(&latest.conversation, Some(&message.id), Some(&reply.id), 1)?;
        let gist = gist.filter(|_| now.last().is_some_and(|now| now.text == reply.text));
        let remark = Remark { text: gist.unwrap_or_default(), ..Remark::default() };
        self.store().save_remark(&message.id, RemarkKind::Gist, &remark).map(|()| true)
    }

    /// A conversation's summary, if it has outgrown the window.
    pub fn summary(&self, conversation: &ConversationId) -> Result<Option<Summary>> {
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

/// Whether a gist has no figure that its exchange lacks, and keeps those of the user's message.
fn is_faithful(gist: &str, message: &Message, exchange: &str) -> bool {
    let values = |text: &str| {
        figures::all(&ember_language::words::in_digits(text)).map(|figure| figure.value).collect::<Vec<_>>()
    };
    let (own, known) = (values(gist), values(exchange));
    let stated: Vec<f64> = figures::all(head(&message.text, LINE_BYTES)).map(|figure| figure.value).collect();
    own.iter().all(|value| known.contains(value))
        && stated.iter().all(|value| own.contains(value))
        && Stems::of(gist).meet(&Stems::of(exchange))
        && !secrets::any_in(gist)
}

/// The sentences of a message that say anything, as lines.
fn lines_of(message: &Message) -> Vec<String> {
    let line = |sentence: &str| {
        format!("{USER}{}", head(&sentence.split_whitespace().collect::<Vec<_>>().join(" "), LINE_BYTES))
    };
    sentences(&message.text)
        .into_iter()
        .filter(|sentence| !keywords(head(sentence, LINE_BYTES)).is_empty())
        .map(line)
        .collect()
}

/// The weightiest sentences of one of the user's messages, as lines, in their order.
fn points(message: &Message) -> Vec<String> {
    let mut lines: Vec<(usize, String)> = lines_of(message).into_iter().enumerate().collect();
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
        lines.drain(..).rev().filter(|line| seen.insert(Stems::of(line))).map(|line| (weight(&line), line)).collect();
    weighed.reverse();
    while weighed.iter().map(|(_, line)| line.len() + 1).sum::<usize>() > MAX_BYTES {
        let slightest = (0..weighed.len()).min_by_key(|&at| weighed[at].0 + if at == 0 { 3 } else { 0 });
        weighed.remove(slightest.unwrap_or(0));
    }
    lines.extend(weighed.into_iter().map(|(_, line)| line));
}

/// How much would be lost with a line.
fn weight(line: &str) -> u32 {
    let said = line.strip_prefix(USER).unwrap_or(line);
    let words = tokens(said);
    let has_name = said
        .split(' ')
        .skip(1)
        .any(|word| word.starts_with(char::is_uppercase) && word.len() > 2 && !word.starts_with("I'"));
    let is_personal = list("speaker").opens(&words) || list("possessive").opens(&words);
    let marks = [
        (list("decisive").is_in(&words), 4),
        ((is_personal && !said.ends_with('?')) || is_playing([said].into_iter()), 3),
        (said.contains(|c: char| c.is_ascii_digit()), 1),
        (has_name, 1),
        (!said.ends_with('?') && !list("ask").opens(&words), 1),
    ];
    marks.into_iter().filter(|(has, _)| *has).map(|(_, weight)| weight).sum()
}

//! A conversation as the beginning of a prompt. What is stable comes first, and is the same bytes from turn to turn.

use ember_models::{ChatMessage, Model, ModelInfo, Priority, Request};
use ember_protocol::{ConversationId, Labels, Message, Result, Role};

use crate::core::Core;
use crate::{persona, placement};

const MOST_MESSAGES: u32 = 400;
/// A conversation is read again whenever its cache is lost, and more than this would take a processor minutes.
const MOST_TOKENS: usize = 5_000;

/// The tokens that a conversation may take beside a message of so many. A model that plans gets all that fits.
pub(crate) fn room(model: &ModelInfo, message_tokens: usize) -> usize {
    let room = placement::prompt_room(model).saturating_sub(message_tokens);
    if model.abilities.plans { room } else { room.min(MOST_TOKENS) }
}

/// A conversation as a prompt's beginning.
pub(crate) struct Prefix {
    pub messages: Vec<ChatMessage>,
    /// The stored messages that it holds word for word.
    pub in_view: Vec<Message>,
    pub labels: Labels,
    /// Earlier messages are out of view, and no summary stands in for them.
    pub is_cut: bool,
}

/// The persona, the summary and the latest messages before `request`, within `room` tokens.
pub(crate) fn prefix(
    core: &Core,
    conversation: &ConversationId,
    request: Option<&Message>,
    room: usize,
    count_tokens: impl Fn(&str) -> usize,
) -> Result<Prefix> {
    let mut summary = core
        .mind
        .summary(conversation)
        .inspect_err(|error| tracing::warn!(code = ?error.code, "no summary"))
        .ok()
        .flatten();
    let through = summary.as_ref().map(|summary| &summary.through);
    let last = request.map(|request| &request.id);
    let mut history = core.state.store.remembered_messages(conversation, through, last, MOST_MESSAGES)?;
    let is_full = history.len() == MOST_MESSAGES as usize;
    if let Some(at) = history.iter().position(|message| Some(&message.id) == last) {
        history.truncate(at);
    }

    // Shown its answer of an earlier day to the same words, a model repeats it, dates and all.
    let is_stale = |earlier: &Message| {
        request.is_some_and(|new| new.text == earlier.text && new.time.date_naive() > earlier.time.date_naive())
    };
    let stale =
        Vec::from_iter(history.iter().filter(|earlier| is_stale(earlier)).filter_map(|earlier| earlier.run.clone()));
    history.retain(|message| message.run.as_ref().is_none_or(|run| !stale.contains(run)));

    let sizes: Vec<usize> = history.iter().map(|message| count_tokens(&message.text) + 5).collect();
    let persona = persona::system_prompt(&core.state.settings.get());
    let around = count_tokens(&persona) + summary.as_ref().map_or(0, |summary| count_tokens(&summary.text));
    if is_full || around + sizes.iter().sum::<usize>() > room {
        // Down to half, so that the next turns keep this prefix and its cache.
        let mut left = room.saturating_sub(around) / 2;
        let fits = |size: &&usize| left.checked_sub(**size).map(|rest| left = rest).is_some();
        let kept = sizes.iter().rev().take(MOST_MESSAGES as usize / 2).take_while(fits).count();
        let start = (history.len() - kept..history.len()).find(|&at| history[at].role == Role::User);
        if let Some(last) = history.drain(..start.unwrap_or(history.len())).next_back() {
            summary = Some(core.mind.summarize(conversation, &last.id)?);
        }
    }

    let mut system = format!("{persona} Today is {}.", core.state.clock.now().format("%A, %B %-d, %Y"));
    let mut labels = Labels::default();
    let is_cut = summary.as_ref().is_some_and(|summary| summary.text.is_empty());
    if let Some(summary) = summary.filter(|_| !is_cut) {
        system = format!("{system}\n\nEarlier in this conversation:\n{}", summary.text);
        labels.join(&summary.labels);
    }
    let mut messages = vec![ChatMessage::System(system)];
    for message in &history {
        labels.join(&message.labels);
        push(&mut messages, message.role, &message.text);
    }
    Ok(Prefix { messages, in_view: history, labels, is_cut })
}

/// Adds a message. Two in a row from one side become one, since chat templates expect turns.
pub(crate) fn push(messages: &mut Vec<ChatMessage>, role: Role, text: &str) {
    match (messages.last_mut(), role) {
        (Some(ChatMessage::User(last)), Role::User) | (Some(ChatMessage::Assistant(last)), Role::Assistant) => {
            *last = format!("{last}\n\n{text}");
        }
        (_, Role::User) => messages.push(ChatMessage::User(text.into())),
        (_, Role::Assistant) => messages.push(ChatMessage::Assistant(text.into())),
    }
}

/// Has the local model read a conversation's prefix, so that the next turn reads only what is new.
pub(crate) async fn warm(core: &Core, conversation: &ConversationId) -> Result<()> {
    let model: &dyn Model = &*core.local;
    let mut messages =
        prefix(core, conversation, None, room(&model.info(), 0), |text| model.count_tokens(text))?.messages;
    push(&mut messages, Role::User, "");
    let request = Request { priority: Priority::Background, ..Request::new(messages, 0) };
    model.generate(request, &mut |_| {}, &core.closing).await?;
    Ok(())
}

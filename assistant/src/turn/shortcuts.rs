//! Messages that need no routing, because code knows what to do with them.

use ember_protocol::{Message, Result, Task, WorkSpec};
use ember_state::Store;

use crate::pattern::pattern;
use crate::plan::shapes;

/// The one step for a crisis, for "undo that" or for "what can you do?". `earlier` is the conversation so far.
pub(crate) fn step(store: &Store, message: &Message, earlier: &[Message]) -> Result<Option<WorkSpec>> {
    let text = message.text.as_str();
    let task = if ember_mind::crisis(text).is_some() {
        // Before anything that can fail, and whatever else the message asks for.
        Task::Reply
    } else if asks_to_undo(text) {
        undo(store, earlier)?
    } else if asks_about_abilities(text) {
        Task::Say { text: include_str!("abilities.txt").trim().into() }
    } else {
        return Ok(None);
    };
    Ok(Some(WorkSpec { task, ..shapes::reply(text) }))
}

fn asks_to_undo(text: &str) -> bool {
    pattern!(
        r"(?i)^\W*(?:(?:oh|oops|no|wait|sorry|actually|please|can you|could you)\W+)*(?:undo|revert|take (?:that|it) back|put it back)(?: (?:that|it|this|the last (?:one|thing|change|action)|what you (?:just )?did))?(?:\W+please)?\W*$"
    )
    .is_match(text)
}

fn asks_about_abilities(text: &str) -> bool {
    pattern!(
        r"(?i)^\W*(?:(?:hi|hello|hey|so|ember)\W+)*(?:help|what (?:else )?(?:can you|do you) (?:do|help(?: me)? with)(?: for me)?|how can you help(?: me)?|what are you (?:able to do|capable of))\W*$"
    )
    .is_match(text)
}

/// Takes back the conversation's latest change.
fn undo(store: &Store, earlier: &[Message]) -> Result<Task> {
    for run in earlier.iter().rev().filter_map(|message| message.run.as_ref()) {
        if let Some(record) = store.actions(run)?.into_iter().rfind(|record| record.action.has_changed_something()) {
            return Ok(Task::Undo { action: record.action.id });
        }
    }
    Ok(Task::Say { text: "I've changed nothing lately in this chat. Activity lists all that I can undo.".into() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_whole_message_counts() {
        for (text, undoes, wonders) in [
            ("undo", true, false),
            ("Oops, undo that please!", true, false),
            ("How do I undo a git commit?", false, false),
            ("Hi, what can you do?", false, true),
            ("What can you do with stale bread?", false, false),
            ("Help me move house", false, false),
        ] {
            assert_eq!((asks_to_undo(text), asks_about_abilities(text)), (undoes, wonders), "{text}");
        }
    }
}

//! A turn with the whole assistant, in a private conversation that stays on this computer.

use std::sync::Arc;

use ember_models::Usage;
use ember_protocol::{
    ActionStatus, Conversation, ConversationId, Error, Labels, Message, MessageId, Mode, Result, Role, Run, RunId,
    RunStatus, SendMessage,
};

use super::Caller;
use crate::core::Core;
use crate::reach::Part;
use crate::{run, snapshot, turn};

impl Caller {
    /// Ember's reply to `text`, after what was said `earlier`. Dropping the future stops her.
    pub async fn talk(&self, earlier: Vec<(Role, String)>, text: String) -> Result<(String, Usage)> {
        self.logged(Part::Assistant, "Answer a message", "", self.turn(earlier, text)).await
    }

    async fn turn(&self, mut earlier: Vec<(Role, String)>, text: String) -> Result<(String, Usage)> {
        let (core, conversation) = (&self.core, self.conversation_after(&earlier)?);
        let message = SendMessage {
            conversation: Some(conversation.clone()),
            text: text.clone(),
            attachments: Vec::new(),
            mode: Some(Mode::Economy),
            private: false,
        };
        // On a task of its own, so that a run never starts without its guard.
        let starting = core.clone();
        let started = tokio::spawn(async move {
            let sent = turn::send(&starting, message, Labels::untrusted(Labels::PROGRAM)).await?;
            Ok((sent.run.id.clone(), StopOnDrop(starting, Some(sent.run.id))))
        });
        let (run, mut guard) = started.await.unwrap_or_else(|_| Err(Error::failed("The turn crashed.")))?;
        run::at_rest(core, &run).await;
        guard.1 = None;

        let reply = worded(snapshot::run(core, &run)?)?;
        earlier.push((Role::User, text));
        let tokens = |text: &str| core.local.count_tokens(text) as u64;
        let input = earlier.iter().map(|(_, text)| tokens(text)).sum();
        earlier.push((Role::Assistant, reply.clone()));
        core.state.store.release_for_caller(&conversation, &earlier)?;
        let usage = Usage { input, output: tokens(&reply), ..Usage::default() };
        Ok((reply, usage))
    }

    /// The conversation in which just this was said, so that "move it to six" finds what she did. Or else a new one.
    fn conversation_after(&self, earlier: &[(Role, String)]) -> Result<ConversationId> {
        let (store, time) = (&self.core.state.store, self.core.state.clock.now().fixed_offset());
        if let Some(found) = store.take_for_caller(earlier)? {
            return Ok(found);
        }
        let id = ConversationId::random();
        let message = |(role, text): &(Role, String)| Message {
            id: MessageId::random(),
            conversation: id.clone(),
            role: *role,
            speaker: None,
            time,
            text: text.clone(),
            run: None,
            attachments: Vec::new(),
            labels: Labels::untrusted(Labels::PROGRAM),
        };
        let (title, earlier) = ("Another program".into(), Vec::from_iter(earlier.iter().map(message)));
        let conversation = Conversation { id, title, pinned: false, private: true, temporary: false, updated: time };
        store.add_for_caller(&conversation, &earlier)?;
        Ok(conversation.id)
    }
}

/// The reply, with all that the window would show under it.
fn worded(run: Run) -> Result<String> {
    match run.status {
        RunStatus::Failed => return Err(Error::failed(run.error.unwrap_or_default())),
        RunStatus::Stopped => return Err(Error::stopped()),
        RunStatus::Running | RunStatus::Waiting | RunStatus::Completed => {}
    }
    let waiting = run.actions.iter().filter(|action| action.status == ActionStatus::Waiting);
    let waiting = waiting.map(|action| format!("This waits for the user's approval in Ember: {}.", action.summary));
    let parts = [run.reply.clone()].into_iter().chain(waiting).chain(run.caveats.clone());
    Ok(Vec::from_iter(parts.filter(|part| !part.is_empty())).join("\n\n"))
}

struct StopOnDrop(Arc<Core>, Option<RunId>);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        if let Some(run) = self.1.take() {
            let core = self.0.clone();
            self.0.tasks.spawn(async move {
                if let Err(error) = run::stop(&core, &run).await {
                    tracing::warn!(code = ?error.code, "a run outlasted its caller");
                }
            });
        }
    }
}

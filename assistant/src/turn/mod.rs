//! A turn: the message is stored, and a run begins with the step that reads it.

mod dry_run;

use std::path::PathBuf;
use std::sync::Arc;

use ember_mind::Observation;
use ember_protocol::{
    Conversation, ConversationId, Error, ErrorCode, Event, Labels, MAX_MESSAGE_BYTES, Message, MessageId, Result, Role,
    RunId, SendMessage, Sent, Strategy, Topic,
};
use ember_state::runs::RunHead;

use crate::core::Core;
use crate::{blocking, excerpt, plan, run, snapshot};
pub use dry_run::DryRun;
pub(crate) use dry_run::dry_run;

/// Stores a message and starts the run that answers it.
pub(crate) async fn send(core: &Arc<Core>, command: SendMessage) -> Result<Sent> {
    let attachments = check(&command)?;
    let (store, now, run) = (&core.state.store, core.state.clock.now().fixed_offset(), RunId::random());
    let id = command.conversation.unwrap_or_else(ConversationId::random);
    let conversation = match store.conversation(&id) {
        Err(error) if error.code == ErrorCode::NotFound => {
            let title = excerpt::shorten(&ember_guard::credentials::redact(&command.text), 48);
            Conversation { id, title, pinned: false, private: command.private, updated: now }
        }
        found => found?,
    };
    let message = Message {
        id: MessageId::random(),
        conversation: conversation.id.clone(),
        role: Role::User,
        speaker: None,
        time: now,
        text: command.text,
        run: Some(run.clone()),
        attachments,
        labels: Labels::default(),
    };
    let head = RunHead {
        id: run.clone(),
        conversation: Some(conversation.id.clone()),
        request: message.text.clone(),
        attachments: message.attachments.clone(),
        strategy: Strategy::Direct,
        mode: command.mode.unwrap_or(core.state.settings.get().mode),
    };
    store.add_turn(&conversation, &message, &head)?;
    core.emit(Event::Message { message: Box::new(message.clone()) });
    core.changed(Topic::Conversations);

    let starting = async {
        let _attending = core.mind.attend();
        let (mind, said) = (core.mind.clone(), message.clone());
        blocking(move || {
            mind.observe(Observation::Message(&said));
            Ok(())
        })
        .await?;
        run::start(core, &head, run::validate(core, vec![plan::first::understand(&message.text)]).await?).await
    };
    if let Err(error) = starting.await {
        // The message is kept, with the reason under it.
        run::fail(core, &run, error).await?;
    }
    Ok(Sent { conversation: store.conversation(&conversation.id)?, message, run: snapshot::run(core, &run)? })
}

/// Refuses a message that is blank, too long or has an attachment missing. Returns the attachments' full paths.
pub(crate) fn check(message: &SendMessage) -> Result<Vec<PathBuf>> {
    let text = &message.text;
    if text.len() > MAX_MESSAGE_BYTES {
        return Err(Error::bad_input("That message is over the limit of 1 MB. Attach it as a file instead."));
    }
    if text.trim().is_empty() {
        return Err(Error::bad_input("The message is empty."));
    }
    let full =
        |path: &PathBuf| path.canonicalize().map_err(|e| Error::io(format_args!("attach {}", path.display()), &e));
    message.attachments.iter().map(full).collect()
}

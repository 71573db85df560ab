//! A turn: the message is stored, and a run begins with the step that reads it.

mod dry_run;

use std::path::PathBuf;
use std::sync::Arc;

use ember_language::pattern;
use ember_mind::Observation;
use ember_protocol::{
    Conversation, ConversationId, EditMessage, Error, ErrorCode, Event, Labels, MAX_MESSAGE_BYTES, Message, MessageId,
    Result, Role, RunId, SendMessage, Sent, Strategy, Topic,
};
use ember_state::runs::RunHead;
use ember_state::secrets;
use ember_state::temporary::Lifetime;
use ember_state::turns::Position;

use crate::core::Core;
use crate::{actions, blocking, excerpt, plan, private_chats, run, snapshot};
pub use dry_run::DryRun;
pub(crate) use dry_run::{adding, dry_run};

/// Stores a message and starts the run that answers it. It has labels if not all of it is the user's own typing.
pub(crate) async fn send(core: &Arc<Core>, command: SendMessage, labels: Labels) -> Result<Sent> {
    let command = checked(command)?;
    private_chats::sweep(core);
    // Whoever names a private chat means to come back to it, perhaps from another process.
    let lifetime = if command.conversation.is_some() { Lifetime::Hour } else { Lifetime::Process };
    let id = command.conversation.clone().unwrap_or_else(ConversationId::random);
    match core.state.store.conversation(&id) {
        Ok(_) => {
            // An answer carries on the request that Ember asked about.
            let labels = labels.with(&core.state.store.labels_of_open_request(&id)?);
            start(core, id, Position::Last, command, labels).await
        }
        Err(error) if error.code == ErrorCode::NotFound => {
            let conversation = Conversation {
                id: id.clone(),
                title: excerpt::shorten(&secrets::conceal(&command.text), 48),
                pinned: false,
                private: command.private,
                temporary: command.private,
                updated: core.state.clock.now().fixed_offset(),
            };
            start(core, id, Position::First(&conversation, lifetime), command, labels).await
        }
        Err(error) => Err(error),
    }
}

/// Puts a new turn in the place of one of the user's messages. The other turns stay, with all that they did.
pub(crate) async fn edit(core: &Arc<Core>, command: EditMessage) -> Result<Sent> {
    let Message { id, conversation, role, attachments, run, labels, .. } =
        core.state.store.message(&command.message)?;
    if role != Role::User {
        return Err(Error::bad_input("Only your own messages can be edited."));
    }
    let EditMessage { text, mode, .. } = command;
    let new =
        checked(SendMessage { conversation: Some(conversation.clone()), text, attachments, mode, private: false })?;
    if let Some(run) = &run {
        take_back(core, run).await?;
    }
    start(core, conversation, Position::InsteadOf(&id), new, labels).await
}

/// Stops a run and undoes what it did. Otherwise changing "at 5" to "at 6" would leave two reminders.
async fn take_back(core: &Core, run: &RunId) -> Result<()> {
    run::stop(core, run).await?;
    for record in core.state.store.actions(run)?.iter().rev().filter(|record| record.action.can_undo) {
        let text = match actions::undo(core, &record.action.id).await {
            // A confirmation is Markdown, and a notice is plain text.
            Ok(confirmation) => pattern!(r"\\([[:punct:]])").replace_all(&confirmation, "$1").into_owned(),
            Err(error) => format!("Not undone: {}. {error}", record.action.summary),
        };
        core.emit(Event::Notice { text });
    }
    Ok(())
}

async fn start(
    core: &Arc<Core>,
    conversation: ConversationId,
    position: Position<'_>,
    command: SendMessage,
    labels: Labels,
) -> Result<Sent> {
    let (store, now, run) = (&core.state.store, core.state.clock.now().fixed_offset(), RunId::random());
    let message = Message {
        id: MessageId::random(),
        conversation: conversation.clone(),
        role: Role::User,
        speaker: None,
        time: now,
        text: command.text,
        run: Some(run.clone()),
        attachments: command.attachments,
        labels,
    };
    let head = RunHead {
        id: run.clone(),
        conversation: Some(conversation.clone()),
        request: message.text.clone(),
        attachments: message.attachments.clone(),
        strategy: Strategy::Direct,
        mode: command.mode.unwrap_or(core.state.settings.get().mode),
        accepts_proposal: false,
    };
    store.add_turn(position, &message, &head)?;
    core.emit(Event::Message { message: Box::new(message.clone()) });
    core.changed(Topic::Conversations);

    let starting = async {
        let _attending = core.mind.attend();
        let (mind, said) = (core.mind.clone(), message.clone());
        blocking(move || {
            mind.observe(Observation::Said(&said));
            Ok(())
        })
        .await?;
        run::start(core, &head, run::validate(core, vec![plan::first::understand(&message.text)]).await?).await
    };
    if let Err(error) = starting.await {
        // The message is kept, with the reason under it.
        run::fail(core, &run, error).await?;
    }
    Ok(Sent { conversation: store.conversation(&conversation)?, message, run: snapshot::run(core, &run)? })
}

/// Refuses a message that is blank, too long or has an attachment missing. Gives the attachments their full paths.
fn checked(message: SendMessage) -> Result<SendMessage> {
    let text = &message.text;
    if text.len() > MAX_MESSAGE_BYTES {
        return Err(Error::bad_input("That message is over the limit of 1 MB. Attach it as a file instead."));
    }
    if text.trim().is_empty() {
        return Err(Error::bad_input("The message is empty."));
    }
    let full =
        |path: &PathBuf| path.canonicalize().map_err(|e| Error::io(format_args!("attach {}", path.display()), &e));
    let attachments = message.attachments.iter().map(full).collect::<Result<_>>()?;
    Ok(SendMessage { attachments, ..message })
}

//! A turn: the message is stored, then routed, planned and started as a run.

mod dry_run;
mod first_steps;
mod question;
pub mod route;
mod shortcuts;
mod tool_steps;

use std::path::PathBuf;
use std::sync::Arc;

use ember_mind::Observation;
use ember_models::Embedder;
use ember_protocol::{
    Conversation, ConversationId, Error, ErrorCode, Event, Labels, MAX_MESSAGE_BYTES, Message, MessageId, Result, Role,
    RunId, SendMessage, Sent, Strategy, Task, Topic,
};
use ember_state::runs::RunHead;

use crate::core::Core;
use crate::core::routing::{Previous, Routing, Surroundings};
use crate::placement::{Ask, Need};
use crate::plan::ValidPlan;
use crate::{blocking, excerpt, run, snapshot};
pub use dry_run::DryRun;
pub(crate) use dry_run::dry_run;
use first_steps::{Trust, first_steps};

/// How many messages back an attachment or an earlier turn is looked for.
const RECENT_MESSAGES: u32 = 12;

/// The router for turns. It keeps its trained weights in `cache_folder`.
pub(crate) fn router(embedder: Arc<dyn Embedder>, cache_folder: PathBuf) -> Box<dyn Routing> {
    Box::new(route::Router::new(embedder, cache_folder))
}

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
    let earlier = store.messages(&conversation.id, None, RECENT_MESSAGES)?;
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
    let mut head = RunHead {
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
        let plan = plan_turn(core, &message, &earlier, &mut head).await?;
        run::start(core, &head, plan).await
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

/// Routes and plans a message, and fills in what that decides about its run.
async fn plan_turn(core: &Arc<Core>, message: &Message, earlier: &[Message], head: &mut RunHead) -> Result<ValidPlan> {
    let _attending = core.mind.attend();
    if let Some(step) = shortcuts::step(&core.state.store, message, earlier)? {
        return run::validate(core, vec![step]).await;
    }
    core.fetch_embedder().await?;
    let last_run = earlier.iter().rev().find_map(|message| snapshot::run(core, message.run.as_ref()?).ok());
    let previous = last_run.as_ref().map(|run| Previous {
        request: run.request.clone(),
        strategy: run.strategy,
        tool: run.steps.iter().find_map(|step| match &step.spec.task {
            Task::Act { tool, .. } => Some(tool.clone()),
            _ => None,
        }),
    });
    let (has_attachments, mcp_tools) = (!head.attachments.is_empty(), core.tools.offered().await);
    let (shared, said) = (core.clone(), message.clone());
    let route = blocking(move || {
        shared.mind.observe(Observation::Message(&said));
        let alone = Surroundings::of(&shared.state, &said.text, said.time.date_naive());
        shared.router.route(&said.text, &Surroundings { previous, has_attachments, mcp_tools, ..alone })
    })
    .await?;

    if let Some(steps) = last_run.as_ref().and_then(|run| question::carry_on(run, &message.text, &route, message.time))
    {
        head.request = steps.iter().map(|step| step.description.as_str()).collect::<Vec<_>>().join("\n");
        return run::validate(core, steps).await;
    }
    let asks_about_files = route.follows_up || route.tool().is_some_and(|tool| tool == "documents.search");
    if head.attachments.is_empty() && asks_about_files {
        head.attachments =
            last_run.and_then(|run| core.state.store.run(&run.id).ok()).map_or(Vec::new(), |run| run.head.attachments);
    }
    let settings = core.state.settings.get();
    let steps = first_steps(&route, &head.attachments, &settings, trust(core, head));
    let is_one_reply = !settings.agents.enabled && steps.len() == 1;
    (head.strategy, head.request) = (if is_one_reply { Strategy::Direct } else { route.strategy }, route.request);
    run::validate(core, steps).await
}

fn trust(core: &Core, head: &RunHead) -> Trust {
    let is_capable = |labels| {
        let ask = Ask { run: &head.id, mode: head.mode, need: Need::Hard, prefer_local: None, labels: &labels };
        core.placer.model_for(ask).info().abilities.plans
    };
    match () {
        () if is_capable(Labels::private()) => Trust::CapableWithPrivate,
        () if is_capable(Labels::default()) => Trust::Capable,
        () => Trust::Small,
    }
}

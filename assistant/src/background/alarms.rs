//! Delivers reminders, event alerts and scheduled requests, each once.

use std::sync::Arc;
use std::time::Duration;

use ember_protocol::{
    About, ConversationId, Event, Labels, Notification, Reminder, ReminderKind, Result, RunStatus, SendMessage, Topic,
};
use ember_tools::calendar;
use ember_tools::reminders::{self, Rung};

use crate::core::Core;
use crate::{blocking, excerpt, snapshot, turn};

/// The clock is read afresh at each tick, so that sleep, a change of zone and other processes need no special care.
const TICK: Duration = Duration::from_secs(1);

/// Rings what falls due until Ember closes.
pub(crate) async fn run(core: Arc<Core>) {
    let (mut alerts_minute, mut last_problem) = (None, None);
    loop {
        // Alerts fall on whole minutes, and finding them takes more work.
        let minute = Some(core.state.clock.now().timestamp() / 60);
        let mut rung = ring_reminders(&core).await;
        if std::mem::replace(&mut alerts_minute, minute) != minute {
            rung = rung.and(ring_alerts(&core).await);
        }
        if let Some(error) = rung.as_ref().err().filter(|&error| last_problem.as_ref() != Some(error)) {
            core.emit(Event::Notice { text: format!("Reminders can't ring. {error}") });
        }
        last_problem = rung.err();
        if core.closing.run_until_cancelled(tokio::time::sleep(TICK)).await.is_none() {
            return;
        }
    }
}

async fn ring_reminders(core: &Arc<Core>) -> Result<()> {
    let state = core.state.clone();
    for Rung { reminder, is_late } in blocking(move || reminders::ring(&state)).await? {
        let late = is_late.then(|| {
            format!(
                "Late: it was due {}.",
                ember_tools::now(&core.state, ember_language::Language::English).full(reminder.due)
            )
        });
        let title = match reminder.kind {
            ReminderKind::Reminder => "Reminder",
            ReminderKind::Timer => "Time's up",
            ReminderKind::Request => {
                tokio::spawn(send_request(core.clone(), reminder, late));
                core.changed(Topic::Today);
                continue;
            }
        };
        let body = with_lateness(reminder.text, late);
        core.shell.notify(Notification { title: title.into(), body, about: About::Reminder(reminder.id) });
        core.changed(Topic::Today);
    }
    Ok(())
}

async fn ring_alerts(core: &Arc<Core>) -> Result<()> {
    let state = core.state.clone();
    blocking(move || calendar::ring(&state)).await?.into_iter().for_each(|alert| core.shell.notify(alert));
    Ok(())
}

/// Sends a scheduled request as a turn in a conversation of its own, and tells the user what came of it.
async fn send_request(core: Arc<Core>, request: Reminder, late: Option<String>) {
    let conversation = ConversationId::from(format!("scheduled-{}", request.id));
    let message = SendMessage {
        conversation: Some(conversation.clone()),
        text: request.text.clone(),
        attachments: Vec::new(),
        mode: None,
        private: false,
    };
    let mut events = core.events.subscribe();
    let outcome = async {
        let sent = turn::send(&core, message, Labels::default()).await?;
        loop {
            let run = snapshot::run(&core, &sent.run.id)?;
            match run.status {
                RunStatus::Running => drop(tokio::time::timeout(TICK, next_run_event(&mut events)).await),
                // A run that waits sends its own notification.
                RunStatus::Waiting => return Ok(None),
                _ => return Ok::<_, ember_protocol::Error>(Some(excerpt::shorten(&run.reply.replace("**", ""), 240))),
            }
        }
    };
    if let Some(outcome) = core.closing.run_until_cancelled(outcome).await.and_then(Result::transpose) {
        let body = with_lateness(outcome.unwrap_or_else(|error| error.message), late);
        core.shell.notify(Notification { title: request.text, body, about: About::Run(Some(conversation)) });
    }
}

async fn next_run_event(events: &mut tokio::sync::broadcast::Receiver<Event>) {
    while events.recv().await.is_ok_and(|event| !matches!(event, Event::Run { .. })) {}
}

fn with_lateness(text: String, late: Option<String>) -> String {
    late.map_or(text.clone(), |late| format!("{text}\n{late}"))
}

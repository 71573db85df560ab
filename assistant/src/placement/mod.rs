//! Where each model call runs, and what it may cost.

mod offers;
mod paid;
mod place;
mod profile;
#[cfg(test)]
mod tests;
mod withheld;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use ember_guard::Net;
use ember_models::{ChatMessage, Cloud, Completion, Model, ModelInfo, Priority, Request, Sink};
use ember_protocol::{Error, ErrorCode, Event, Labels, Mode, Placement, Result, RunId};
use ember_state::State;
use parking_lot::Mutex;
use tokio::sync::broadcast;
use tokio_util::sync::CancellationToken;

use place::Place;

/// How long the rest of a run keeps away from a cloud that has failed it.
const OUTAGE_SECONDS: i64 = 120;
/// More runs than are ever under way at once.
const REMEMBERED_RUNS: usize = 256;
const PRIVATE_NOTICE: &str = "What involved your private information ran on this computer, and not in the cloud.";
const SHORTENED_NOTICE: &str = "The local model has less room, so it didn't see the start of this conversation.";

/// Makes model calls in the place that the mode, the labels and the budget allow.
pub(crate) struct Placer {
    state: State,
    net: Net,
    local: Arc<dyn Model>,
    cloud: Cloud,
    events: broadcast::Sender<Event>,
    /// The pause before the first retry. It doubles each time.
    first_pause: Duration,
    outage: Mutex<Option<Outage>>,
    /// The `mode` setting when each of the latest runs first asked for a model.
    first_modes: Mutex<VecDeque<(RunId, Mode)>>,
}

struct Outage {
    run: RunId,
    /// Seconds since the epoch.
    until: i64,
    error: Error,
}

/// How hard a call is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Need {
    /// Simple talk.
    Talk,
    /// One part of a plan.
    Work,
    /// Planning, synthesis and other hard steps.
    Hard,
}

/// All that bears on where a call runs.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Ask<'a> {
    pub run: &'a RunId,
    pub mode: Mode,
    pub need: Need,
    /// The step's own wish, over `local.prefer`.
    pub prefer_local: Option<bool>,
    /// The labels of everything in the prompt.
    pub labels: &'a Labels,
}

/// A reply, and where it came from.
#[derive(Debug)]
pub(crate) struct Placed {
    pub completion: Completion,
    pub placement: Placement,
    /// What the user should know: why it didn't run in the cloud, or that spending has reached the alert.
    pub notices: Vec<String>,
}

impl Placer {
    pub fn new(state: State, net: Net, local: Arc<dyn Model>, events: broadcast::Sender<Event>) -> Self {
        let cloud = Cloud::new(state.clone(), net.clone());
        Self {
            state,
            net,
            local,
            cloud,
            events,
            first_pause: Duration::from_millis(500),
            outage: Mutex::default(),
            first_modes: Mutex::default(),
        }
    }

    /// The cloud's server and model.
    pub fn cloud(&self) -> &Cloud {
        &self.cloud
    }

    /// Whether the server's model may see private things.
    pub fn shares_private(&self) -> bool {
        self.state.settings.get().cloud.allow_private || self.cloud.is_local()
    }

    /// The model that a call would go to now, for its window and its token counts.
    pub fn model_for(&self, ask: Ask) -> Arc<dyn Model> {
        let wanted = self.place(ask) == Place::Cloud && self.outage(ask.run).is_none();
        match wanted.then(|| self.cloud.model()) {
            Some(Ok(model)) => Arc::new(model),
            _ => self.local.clone(),
        }
    }

    /// Writes a reply. When the cloud fails or would pass a cap, the local model takes over and a notice says so.
    pub async fn generate(
        &self,
        ask: Ask<'_>,
        mut request: Request,
        sink: Sink<'_>,
        cancel: &CancellationToken,
    ) -> Result<Placed> {
        let has_local = || self.state.settings.get().local.enabled;
        let stays_here = request.priority == Priority::Background || request.max_tokens == 0;
        let mut notices = Vec::new();
        let mut cloud_failure = None;
        match if stays_here { Place::Local } else { self.place(ask) } {
            Place::Cloud => {
                let outcome = self.in_cloud(ask, &request, sink, cancel).await;
                // A call that failed may have cost money too.
                notices.extend(self.alert());
                match outcome {
                    Ok(completion) => {
                        let placement = if self.cloud.is_local() { Placement::Local } else { Placement::Cloud };
                        return Ok(Placed { completion, placement, notices });
                    }
                    Err(error) if !has_local() => {
                        let message = format!("{error} The local model is turned off, so I couldn't carry on here.");
                        return Err(Error { message, ..error });
                    }
                    Err(error) => {
                        notices.push(format!("{error} I carried on with the local model."));
                        if drop_oldest_turns(&mut request.messages, &*self.local) > 0 {
                            // The user's own turns may have moved up into the fixed prompt's place.
                            request.fixed = 0;
                            notices.push(SHORTENED_NOTICE.to_owned());
                        }
                        cloud_failure = Some(error);
                    }
                }
            }
            place if !has_local() => return Err(place::nowhere(&self.state.settings.get(), place)),
            Place::KeptPrivate => notices.push(PRIVATE_NOTICE.to_owned()),
            Place::Local => {}
        }
        let completion = self.local.generate(request, sink, cancel).await.map_err(|failure| match cloud_failure {
            Some(first) => Error { message: format!("{first} The local model couldn't take over. {failure}"), ..first },
            None => failure.error,
        })?;
        Ok(Placed { completion, placement: Placement::Local, notices })
    }

    /// Where a call runs under the settings of this moment.
    ///
    /// A run has a mode of its own, which may be above the setting. Only turning the setting down since lowers it.
    fn place(&self, ask: Ask) -> Place {
        let settings = self.state.settings.get();
        let mut first_modes = self.first_modes.lock();
        let first = first_modes.iter().find(|(run, _)| run == ask.run).map(|(_, mode)| *mode);
        if first.is_none() {
            first_modes.push_front((ask.run.clone(), settings.mode));
            first_modes.truncate(REMEMBERED_RUNS);
        }
        let is_below = |mode: Mode| (settings.mode as u8) < (mode as u8);
        let mode = if first.is_some_and(is_below) && is_below(ask.mode) { settings.mode } else { ask.mode };
        place::choose(&settings, Ask { mode, ..ask }, self.cloud.is_local())
    }

    async fn in_cloud(
        &self,
        ask: Ask<'_>,
        request: &Request,
        sink: Sink<'_>,
        cancel: &CancellationToken,
    ) -> Result<Completion> {
        if let Some(error) = self.outage(ask.run).filter(|_| self.state.settings.get().local.enabled) {
            return Err(error);
        }
        self.call_with_retries(ask, request, sink, cancel).await
    }

    /// Spares the run's other steps the same wait. A fault of one reply, or of one request, is no outage.
    fn note_failure(&self, run: &RunId, error: &Error) {
        if !matches!(error.code, ErrorCode::Failed | ErrorCode::BadInput) {
            let until = self.state.clock.now().timestamp() + OUTAGE_SECONDS;
            *self.outage.lock() = Some(Outage { run: run.clone(), until, error: error.clone() });
        }
    }

    fn outage(&self, run: &RunId) -> Option<Error> {
        let now = self.state.clock.now().timestamp();
        self.outage.lock().as_ref().filter(|outage| outage.run == *run && now < outage.until).map(|o| o.error.clone())
    }

    /// Raises the month's spending alert if it is due, and returns its words for the reply's notes.
    fn alert(&self) -> Option<String> {
        let budget = &self.state.settings.get().budget;
        let claimed = self.state.store.claim_spending_alert(budget.alert_at.0?);
        let spent = claimed.inspect_err(|error| tracing::warn!(%error, "the spending alert wasn't checked")).ok()??;
        let of_limit = budget.monthly.0.map(|limit| format!(" of your {limit} budget")).unwrap_or_default();
        let text = format!("Cloud spending this month has reached {spent}{of_limit}.");
        self.emit(Event::Notice { text: text.clone() });
        Some(text)
    }

    fn emit(&self, event: Event) {
        // It fails only when nobody listens.
        let _ = self.events.send(event);
    }
}

/// The tokens that a prompt may take: a model works best within about 60% of its window.
pub(crate) fn prompt_room(model: &ModelInfo) -> usize {
    model.context * 3 / 5
}

/// Fits a conversation that was meant for the cloud into the part of a smaller window where a model works best.
/// It keeps the instructions and the last request, and returns how many messages it dropped.
fn drop_oldest_turns(messages: &mut Vec<ChatMessage>, model: &dyn Model) -> usize {
    let tokens = |message: &ChatMessage| model.count_tokens(message.text());
    let mut excess = messages.iter().map(tokens).sum::<usize>().saturating_sub(prompt_room(&model.info()));
    let is_user = |message: &ChatMessage| matches!(message, ChatMessage::User(_));
    let last_request = messages.iter().rposition(is_user).unwrap_or(0);
    let mut is_dropping = false;
    let is_dropped = |message: &mut ChatMessage| {
        if matches!(message, ChatMessage::System(_)) {
            return false;
        }
        // A reply goes with its question.
        is_dropping = excess > 0 || (is_dropping && !is_user(message));
        excess = excess.saturating_sub(tokens(message));
        is_dropping
    };
    messages.extract_if(..last_request, is_dropped).count()
}

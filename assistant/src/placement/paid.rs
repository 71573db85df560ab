//! A cloud call: reserve, record what leaves, send, settle, and try again where that can help.

use std::time::Duration;

use ember_models::{Billing, CloudModel, Completion, Finish, Model, ModelError, Progress, Request, Retry, Sink, Usage};
use ember_protocol::{Error, Event, Result, RunId, Topic};
use ember_state::spending::{Cap, Charge, Reservation};
use tokio_util::sync::CancellationToken;

use super::withheld::Withheld;
use super::{Ask, Place, Placer, profile};

const RETRIES: u32 = 2;
/// A server that asks for a longer pause than this is not worth waiting for.
const LONGEST_PAUSE: Duration = Duration::from_secs(20);

/// An open reservation. It is settled when it is dropped, so a call that is abandoned is charged too.
struct Bill<'a> {
    placer: &'a Placer,
    model: &'a CloudModel,
    request: &'a Request,
    reservation: Option<Reservation>,
    billing: Billing,
}

impl Placer {
    pub(super) async fn call_with_retries(
        &self,
        ask: Ask<'_>,
        request: &Request,
        sink: Sink<'_>,
        cancel: &CancellationToken,
    ) -> Result<Completion> {
        let (run, mut retries) = (ask.run, 0);
        while !cancel.is_cancelled() {
            // The settings are read again for each try: a permission may be gone, or a cap set, since the last.
            let Some(model) = cancel.run_until_cancelled(self.cloud.examined_model()).await.transpose()? else { break };
            if self.place(ask) != Place::Cloud {
                return Err(Error::refused(if model.is_relayed() {
                    format!("{} runs in Ollama's cloud, so this didn't go to it.", model.info().name)
                } else {
                    "The settings changed, so I didn't try the cloud again.".into()
                }));
            }
            let (mut request, mut withheld) = (request.clone(), Withheld::default());
            withheld.take_secrets(&mut request);
            if !self.shares_private() {
                let about = &self.state.settings.get().profile;
                profile::withhold(&mut request, about, &self.state.store, run, &mut withheld)?;
            }
            let bill = self.open_bill(run, &model, &request)?;
            let failure = match bill.send(sink, cancel).await {
                Ok(completion) => return Ok(filled_in(completion, &withheld, sink)),
                Err(failure) => failure,
            };
            // Spread out, so that parallel agents don't all come back at once.
            let backoff = self.first_pause.mul_f64(f64::from(1 << retries) * rand::random_range(1.0..1.5));
            let pause = match failure.retry {
                Retry::After(named) => Some(named.unwrap_or(backoff)),
                Retry::Adapted => continue,
                Retry::Never => None,
            };
            let Some(pause) = pause.filter(|&pause| retries < RETRIES && pause <= LONGEST_PAUSE) else {
                self.note_failure(run, &failure.error);
                return Err(failure.error);
            };
            retries += 1;
            self.emit(Event::Progress { run: run.clone(), text: format!("Trying {} again", model.host()) });
            cancel.run_until_cancelled(tokio::time::sleep(pause)).await;
        }
        Ok(Completion::new("", Finish::Cancelled))
    }

    fn open_bill<'a>(&'a self, run: &RunId, model: &'a CloudModel, request: &'a Request) -> Result<Bill<'a>> {
        let (name, worst) = (model.info().name, model.price().of(model.worst_case(request)));
        let reservation =
            self.state.store.reserve(run, &name, worst, &self.state.settings.get().budget)?.map_err(|cap| {
                Error::refused(match cap {
                    Cap::Monthly(cap) => {
                        format!("The cloud could have gone over this month's budget of {cap} (budget.monthly).")
                    }
                    Cap::PerTask(cap) => {
                        format!("The cloud could have gone over this task's budget of {cap} (budget.per_task).")
                    }
                })
            })?;
        let bill = Bill { placer: self, model, request, reservation: Some(reservation), billing: Billing::Nothing };
        self.net.outward(Some(run), &format!("Sent a prompt to {name} at {}", model.host()), &model.body(request))?;
        Ok(bill)
    }
}

impl Bill<'_> {
    async fn send(mut self, sink: Sink<'_>, cancel: &CancellationToken) -> Result<Completion, ModelError> {
        self.billing = Billing::BrokeOff { output_bytes: 0 };
        let mut output_bytes = 0;
        let mut counting = |progress| {
            if let Progress::Text(text) = &progress {
                output_bytes += text.len();
                self.billing = Billing::BrokeOff { output_bytes };
            }
            sink(progress);
        };
        let outcome = self.model.generate(self.request.clone(), &mut counting, cancel).await;
        self.billing = match &outcome {
            Ok(Completion { usage: Some(usage), .. }) => Billing::Used(*usage),
            Ok(Completion { calls, .. }) => {
                let called: usize =
                    calls.iter().map(|(_, call)| call.tool.len() + call.arguments.to_string().len()).sum();
                Billing::BrokeOff { output_bytes: output_bytes + called }
            }
            Err(failure) => failure.billing,
        };
        if outcome.is_err() && output_bytes > 0 {
            sink(Progress::Restart);
        }
        outcome
    }
}

impl Drop for Bill<'_> {
    fn drop(&mut self) {
        let usage = match self.billing {
            Billing::Nothing => Usage::default(),
            Billing::BrokeOff { output_bytes } => self.model.estimate(self.request, output_bytes),
            Billing::Used(usage) => usage,
        };
        let [input_tokens, output_tokens] = [usage.input, usage.output].map(|n| u32::try_from(n).unwrap_or(u32::MAX));
        let charge = Charge { amount: self.model.price().of(usage), input_tokens, output_tokens };
        if let Some(Err(error)) = self.reservation.take().map(|open| self.placer.state.store.settle(open, charge)) {
            tracing::warn!(%error, "a cloud call stays charged at its worst case");
        }
        self.placer.emit(Event::Changed { topic: Topic::Activity });
    }
}

/// The reply with what was withheld in its blanks, shown anew if it had any.
fn filled_in(mut completion: Completion, withheld: &Withheld, sink: Sink<'_>) -> Completion {
    let shown = completion.text.clone();
    withheld.put_back(&mut completion);
    if completion.text != shown {
        sink(Progress::Restart);
        sink(Progress::Text(completion.text.clone()));
    }
    completion
}

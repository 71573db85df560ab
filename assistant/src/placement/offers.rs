//! What a run would cost and how long it would take, in each mode.

use ember_models::{Price, Usage};
use ember_protocol::{Labels, Mode, Offer, Result, Strategy};
use ember_state::spending::PastRun;

use super::place::{self, Place};
use super::{Ask, Need, Placer};

/// How many past runs an estimate learns from. The first guess counts as one more.
const HISTORY: u32 = 10;
const BYTES_PER_TOKEN: f64 = 3.5;
/// Tokens a second that a first guess assumes: read, and written.
const LOCAL_PACE: (f64, f64) = (100.0, 20.0);
const CLOUD_PACE: (f64, f64) = (5000.0, 60.0);

/// A strategy's usual calls: their need, their number, and the tokens that each reads beside the request and writes.
fn usual_calls(strategy: Strategy) -> &'static [(Need, f64, f64, f64)] {
    match strategy {
        Strategy::Direct => &[(Need::Talk, 1.0, 400.0, 200.0)],
        Strategy::Single => &[(Need::Hard, 1.0, 400.0, 400.0)],
        Strategy::Parallel => &[(Need::Hard, 2.0, 900.0, 400.0), (Need::Work, 4.0, 200.0, 200.0)],
        Strategy::Hybrid => &[(Need::Hard, 3.0, 1100.0, 600.0), (Need::Work, 6.0, 400.0, 250.0)],
    }
}

impl Placer {
    /// The modes to choose from before a run that is estimated above `budget.confirm_above`, and otherwise none.
    /// `attached_bytes` is the length of the text that its workers will read besides the request.
    pub fn offers(&self, mode: Mode, strategy: Strategy, request: &str, attached_bytes: usize) -> Result<Vec<Offer>> {
        let settings = self.state.settings.get();
        let (Some(limit), Ok(model)) = (settings.budget.confirm_above.0, self.cloud.model()) else {
            return Ok(Vec::new());
        };
        let estimate = |mode| -> Result<Offer> {
            let offer = self.estimate(mode, strategy, request.len() as f64, model.price())?;
            let ask = Ask { run: &"".into(), mode, need: Need::Work, prefer_local: None, labels: &Labels::private() };
            let tokens = attached_bytes as f64 / BYTES_PER_TOKEN;
            let (input, pace) = if place::choose(&settings, ask, self.cloud.is_local()) == Place::Cloud {
                (tokens as u64, CLOUD_PACE)
            } else {
                (0, LOCAL_PACE)
            };
            let cost_usd = offer.cost_usd + model.price().of(Usage { input, ..Usage::default() });
            Ok(Offer { mode, cost_usd, seconds: offer.seconds + (tokens / pace.0) as u32 })
        };
        if estimate(mode)?.cost_usd <= limit {
            return Ok(Vec::new());
        }
        let economy = settings.local.enabled.then_some(Mode::Economy);
        [Mode::Performance, Mode::Balanced].into_iter().chain(economy).map(estimate).collect()
    }

    /// A first guess, corrected by how far past runs were from what would have been guessed for them.
    fn estimate(&self, mode: Mode, strategy: Strategy, request_bytes: f64, price: Price) -> Result<Offer> {
        let guess = self.guess(mode, strategy, request_bytes);
        let mut past = self.state.store.past_runs(mode, strategy, HISTORY)?;
        // Runs from before the cloud was set up, or from while it was down, say nothing of its cost.
        past.retain(|run| (run.input_tokens > 0.0) == (guess.input_tokens > 0.0));
        let corrected = |figure: fn(&PastRun) -> f64| {
            let errors = past.iter().map(|run| figure(run) - figure(&self.guess(mode, strategy, run.request_bytes)));
            (figure(&guess) + errors.sum::<f64>() / (past.len() + 1) as f64).max(figure(&guess) / 20.0).ceil()
        };
        let (input, output) = (corrected(|run| run.input_tokens) as u64, corrected(|run| run.output_tokens) as u64);
        Ok(Offer {
            mode,
            cost_usd: price.of(Usage { input, output, ..Usage::default() }),
            seconds: corrected(|run| run.seconds) as u32,
        })
    }

    fn guess(&self, mode: Mode, strategy: Strategy, request_bytes: f64) -> PastRun {
        let settings = self.state.settings.get();
        let mut guess = PastRun { request_bytes, input_tokens: 0.0, output_tokens: 0.0, seconds: 0.0 };
        for &(need, calls, read, written) in usual_calls(strategy) {
            let (read, written) = (calls * (read + request_bytes / BYTES_PER_TOKEN), calls * written);
            let ask = Ask { run: &"".into(), mode, need, prefer_local: None, labels: &Labels::default() };
            let (reading, writing) = if place::choose(&settings, ask, self.cloud.is_local()) == Place::Cloud {
                guess.input_tokens += read;
                guess.output_tokens += written;
                CLOUD_PACE
            } else {
                LOCAL_PACE
            };
            // Workers write at the same time.
            guess.seconds += read / reading + written / writing / if need == Need::Work { 2.0 } else { 1.0 };
        }
        guess
    }
}

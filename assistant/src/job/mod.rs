//! A step while it is performed: all that it may see, and its only ways to a model, a tool and the user.

mod access;
mod act;
mod listening;
mod reading;
mod results;
mod secrets;
mod stopwatch;

use std::sync::Arc;

use ember_guard::credentials::{self, Redactor};
use ember_mind::Topics;
use ember_models::{Completion, Finish, ModelInfo, Priority, Progress, Request};
use ember_protocol::{Brief, Error, Event, Fact, Labels, Report, Result, Step, WorkSpec};
use ember_state::runs::RunHead;
use ember_state::steps::Claim;
use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

use crate::core::Core;
use crate::distinct::add_new;
use crate::persona;
use crate::placement::{Ask, Need};
pub(crate) use act::{Acted, Author};
pub(crate) use reading::{Reading, Scrutiny};
use stopwatch::Stopwatch;

/// A step being performed.
pub(crate) struct Job {
    core: Arc<Core>,
    pub run: RunHead,
    pub spec: WorkSpec,
    /// Its declared inputs and no other step. Each has settled, though not always well.
    pub inputs: Vec<Step>,
    pub cancel: CancellationToken,
    pub stopwatch: Stopwatch,
    pub claim: Claim,
    /// Its text is the reply, and streams as such.
    pub speaks: bool,
    /// The labels of the request itself, where not all of it is the user's own typing.
    origin: Labels,
    account: Mutex<Account>,
}

struct Account {
    report: Report,
    earlier_attempts: u32,
    attempts: u32,
    shown: String,
}

/// What came of performing a step.
#[derive(Debug)]
pub(crate) enum Performed {
    /// It has a result, and may add steps to the plan.
    Done { text: String, added: Vec<WorkSpec> },
    /// It was the run's only step, and these take its place.
    Planned(Box<Replacement>),
    /// An action waits for approval. The step is performed again once there is an answer.
    Waiting,
    /// The user denied its action.
    Denied { text: String },
}

/// What a message was understood to need.
#[derive(Debug)]
pub(crate) struct Replacement {
    pub head: RunHead,
    pub steps: Vec<WorkSpec>,
    /// The labels of the texts that code wrote for the steps to say.
    pub labels: Labels,
}

impl Performed {
    /// A result that adds no steps.
    pub fn done(text: impl Into<String>) -> Self {
        Self::Done { text: text.into(), added: Vec::new() }
    }
}

/// Whether the user sees a model's text as it arrives.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Show {
    Hidden,
    /// In place of whatever the step has shown so far.
    Text,
    /// After what the step has shown so far.
    More,
    /// The same, and as the start of the reply that a team is at work on.
    Preview,
}

impl Job {
    pub fn new(core: Arc<Core>, claim: Claim, step: Step) -> Result<Self> {
        let store = &core.state.store;
        let inputs: Vec<Step> =
            step.spec.inputs().iter().map(|id| store.step(&claim.run, id)).collect::<Result<_>>()?;
        let given = &step.spec.context;
        let mut labels = if given.relevant_memories.is_empty() { Labels::default() } else { Labels::private() };
        inputs.iter().for_each(|input| labels.join(&input.report.labels));
        let origin = store.request_labels(&claim.run)?;
        labels.join(&origin);
        // A step that waited for approval goes on from where it was.
        let report = Report { labels: labels.with(&step.report.labels), ..step.report };
        Ok(Self {
            run: store.run(&claim.run)?.head,
            speaks: !step.spec.task.is_planning() && store.sinks(&claim.run, 2)? == [step.id],
            spec: step.spec,
            inputs,
            origin,
            cancel: CancellationToken::new(),
            stopwatch: Stopwatch::start(),
            claim,
            account: Mutex::new(Account { report, earlier_attempts: step.attempts, attempts: 0, shown: String::new() }),
            core,
        })
    }

    /// Asks a model: local or cloud, within the budget, with credentials taken out of what it writes.
    pub async fn generate(&self, request: Request, need: Need, show: Show) -> Result<Completion> {
        let mut completion = self.generate_as(self.ask(need, &self.labels()), request, show).await?;
        completion.text = credentials::redact(&completion.text).into_owned();
        Ok(completion)
    }

    /// The model's very text, which for a reading holds what the user dictated.
    async fn generate_as(&self, ask: Ask<'_>, request: Request, show: Show) -> Result<Completion> {
        if show == Show::Text {
            self.restart_text();
        }
        let mut request = self.without_kept_secrets(request, ask.labels)?;
        if self.origin.is_a_programs() {
            request.priority = Priority::Background;
        }
        let mut queued = Some(self.stopwatch.pause());
        self.core.fetch_chat_model(ask).await?;
        let (mut redactor, before) = (Redactor::default(), self.shown());
        let mut sink = |progress| match progress {
            Progress::Loading => self.progress("Waking up the model"),
            Progress::Started => {
                drop(queued.take());
                self.progress(if self.spec.task == ember_protocol::Task::Understand {
                    "Reading your message"
                } else {
                    "Thinking"
                });
            }
            Progress::Reading { done, total } if self.speaks && done < total => {
                self.progress(format!("Reading ({}%)", done * 100 / total));
            }
            Progress::Text(text) if show == Show::Preview => {
                let text = redactor.push(&text);
                self.preview(&text);
                self.show(text);
            }
            Progress::Text(text) if show != Show::Hidden => self.show(redactor.push(&text)),
            Progress::Restart if show != Show::Hidden => {
                redactor = Redactor::default();
                if show == Show::Preview {
                    self.core.emit(Event::ReplyRestart { run: self.run.id.clone() });
                }
                self.restart_text();
                self.show(&before);
            }
            _ => {}
        };
        let placed = self.core.placer.generate(ask, request, &mut sink, &self.cancel).await?;
        let rest = redactor.finish();
        if show == Show::Preview {
            self.preview(&rest);
        }
        self.show(rest);
        placed.notices.into_iter().for_each(|notice| self.caveat(notice));
        self.report(|report| add_new(&mut report.placements, placed.placement));
        if placed.completion.finish == Finish::Cancelled {
            return Err(Error::stopped());
        }
        Ok(placed.completion)
    }

    /// The model that would answer now.
    pub fn model_info(&self, need: Need) -> ModelInfo {
        self.core.placer.model_for(self.ask(need, &self.labels())).info()
    }

    /// How many tokens a text takes.
    pub fn count_tokens(&self, text: &str) -> usize {
        self.core.placer.model_for(self.ask(Need::Work, &self.labels())).count_tokens(text)
    }

    fn ask<'a>(&'a self, need: Need, labels: &'a Labels) -> Ask<'a> {
        Ask { run: &self.run.id, mode: self.run.mode, need, prefer_local: self.spec.constraints.prefer_local, labels }
    }

    /// Ember's persona, as a system prompt.
    pub fn persona(&self) -> String {
        persona::system_prompt(&self.core.state.settings.get())
    }

    /// The user's standing instructions, as the end of a system prompt.
    pub fn standing_instructions(&self) -> String {
        persona::standing(&self.core.state.settings.get().profile).map_or(String::new(), |text| format!(" {text}"))
    }

    /// The facts about the user that bear on a text, in their own words. Having any makes the step private.
    pub async fn memories(&self, about: &str) -> Vec<String> {
        self.memories_for(about, &self.brief()).await
    }

    /// The same, under a brief that is not yet the step's own.
    pub async fn memories_for(&self, about: &str, brief: &Brief) -> Vec<String> {
        let parts = [&brief.lines, &brief.headings, &brief.outline].into_iter().find(|parts| !parts.is_empty());
        let parts = parts.cloned().unwrap_or_default();
        self.catch_up().await;
        let (mind, about) = (self.core.mind.clone(), about.to_owned());
        let facts = crate::blocking(move || mind.facts_for(&about, &parts)).await.unwrap_or_else(|error| {
            self.caveat(format!("I couldn't look through my memories. {error}"));
            Vec::new()
        });
        self.uses(&facts);
        facts.into_iter().map(|fact| fact.text).collect()
    }

    /// Learns from what the user said just before this run, where an answer must not miss it.
    pub async fn catch_up(&self) {
        self.catch_up_on(Topics::All).await;
    }

    pub async fn catch_up_on(&self, topics: Topics) {
        let learning = async {
            let asked = self.core.state.store.messages_of_run(&self.run.id)?;
            self.core.mind.catch_up(asked.first().map(|message| &message.id), topics).await
        };
        let _waiting = self.stopwatch.pause();
        if let Some(Err(error)) = self.cancel.run_until_cancelled(learning).await {
            self.caveat(format!("I haven't taken in your latest messages yet. {error}"));
        }
    }

    /// Records that facts are in the step's prompt.
    pub fn uses(&self, facts: &[Fact]) {
        self.report(|report| {
            for fact in facts {
                report.labels.private = true;
                add_new(&mut report.memories, fact.id.clone());
            }
        });
    }

    /// The labels of everything that the step has had in view.
    pub fn labels(&self) -> Labels {
        self.account.lock().report.labels.clone()
    }

    /// Records that a value with these labels has come into view.
    pub fn sees(&self, labels: &Labels) {
        self.report(|report| report.labels.join(labels));
    }

    /// Changes the step's report.
    pub fn report(&self, change: impl FnOnce(&mut Report)) {
        change(&mut self.account.lock().report);
    }

    /// Adds something that the user should know about the result.
    pub fn caveat(&self, text: impl Into<String>) {
        self.report(|report| add_new(&mut report.caveats, text.into()));
    }

    /// Counts an attempt, and returns its number.
    pub fn count_attempt(&self) -> u32 {
        let mut account = self.account.lock();
        account.attempts += 1;
        account.earlier_attempts + account.attempts
    }

    /// The report, and the number of attempts.
    pub fn account(&self) -> (Report, u32) {
        let account = self.account.lock();
        (account.report.clone(), (account.earlier_attempts + account.attempts).max(1))
    }

    /// Says what is happening while no text arrives.
    pub fn progress(&self, text: impl Into<String>) {
        self.core.emit(Event::Progress { run: self.run.id.clone(), text: text.into() });
    }

    /// Shows more of the step's text.
    pub fn show(&self, text: impl AsRef<str>) {
        let (run, text) = (&self.run.id, credentials::redact(text.as_ref()).into_owned());
        if text.is_empty() {
            return;
        }
        self.account.lock().shown.push_str(&text);
        if self.speaks {
            self.core.emit(Event::ReplyText { run: run.clone(), text: text.clone() });
        }
        self.core.emit(Event::StepText { run: run.clone(), step: self.spec.id.clone(), text });
    }

    /// Shows the start of the reply that a team is at work on. The step that speaks takes it back.
    pub fn preview(&self, text: &str) {
        if !text.is_empty() {
            self.core.emit(Event::ReplyText { run: self.run.id.clone(), text: credentials::redact(text).into_owned() });
        }
    }

    /// What the step has shown.
    pub fn shown(&self) -> String {
        self.account.lock().shown.clone()
    }

    /// Takes back what the step has shown.
    pub fn restart_text(&self) {
        let follows_preview = self.speaks && !self.inputs.is_empty();
        if std::mem::take(&mut self.account.lock().shown).is_empty() && !follows_preview {
            return;
        }
        if self.speaks {
            self.core.emit(Event::ReplyRestart { run: self.run.id.clone() });
        }
        self.core.emit(Event::StepRestart { run: self.run.id.clone(), step: self.spec.id.clone() });
    }
}

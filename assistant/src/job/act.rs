//! The way of a step's tool call: propose, pass the gate, store the intent, run, store the outcome.

use ember_guard::gate::{self, Asker, Verdict};
use ember_guard::injection;
use ember_protocol::{
    Action, ActionId, ActionStatus, Call, Effect, Error, Labels, Language, Outcome, Result, Task, Topic,
};
use ember_state::actions::{ActionRecord, NewAction};
use ember_tools::{Context, Tool};

use super::Job;
use crate::actions;
use crate::distinct::add_new;

/// Who wrote a call's arguments.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Author {
    /// Code, from the user's own words.
    User,
    /// A model, with all that the step has seen in view.
    Model,
    /// Code, from the user's words and a value with these labels.
    Derived(Labels),
}

/// What came of a call.
#[derive(Debug, Clone, PartialEq)]
#[expect(clippy::large_enum_variant, reason = "returned once a call, and never collected")]
pub(crate) enum Acted {
    Done(Outcome),
    /// The user said no, now or earlier in this run. The text is Ember's reply.
    Denied(String),
    /// The process died while it ran. The text is Ember's reply.
    Unknown(String),
    Waiting,
}

impl Job {
    /// Makes a call. One that this step has made before is not repeated: its stored outcome is returned.
    pub async fn act(&self, call: Call, author: Author) -> Result<Acted> {
        self.act_within(&self.spec.constraints.tools_allowed, call, author, self.tool_context()).await
    }

    /// Makes a call that only reads, for a step that is still working out its tools.
    pub(super) async fn look(&self, call: Call, cx: Context) -> Result<Acted> {
        let is_read =
            self.core.tools.get(&call.tool).await?.propose(&call.arguments, &cx).await?.effect == Effect::Read;
        let allowed = if is_read { vec![call.tool.clone()] } else { Vec::new() };
        self.act_within(&allowed, call, Author::User, cx).await
    }

    async fn act_within(&self, allowed: &[String], call: Call, author: Author, cx: Context) -> Result<Acted> {
        let (core, store) = (&self.core, &self.core.state.store);
        let tool = core.tools.get(&call.tool).await?;
        actions::mark_orphans(core)?;
        let actions = store.actions(&self.run.id)?;
        let is_mine = |record: &ActionRecord| record.action.step.as_ref() == Some(&self.spec.id);
        let binds = |record: &&ActionRecord| is_mine(record) || record.action.status == ActionStatus::Denied;
        let earlier = actions.iter().rev().filter(binds).find(|record| record.call() == call);
        if let Some(record) = earlier
            && let Some(acted) = self.replay(record, &*tool, &cx).await?
        {
            return Ok(acted);
        }

        let approved_earlier = earlier.filter(|record| record.action.status == ActionStatus::Approved);
        let labels = match (earlier, author) {
            (Some(record), _) => record.labels.clone(),
            (None, Author::User) => self.origin.clone(),
            (None, Author::Model) => self.labels(),
            (None, Author::Derived(labels)) => labels.with(&self.origin),
        };
        let asker = match (self.origin.is_a_programs(), self.run.accepts_proposal) {
            (false, _) => Asker::User,
            (true, false) => Asker::Program,
            (true, true) => Asker::AgreeingProgram,
        };
        // An address in someone else's text is not one that the user typed.
        let typed = if self.origin.is_untrusted() { "" } else { &self.run.request };
        let proposal = tool.propose(&call.arguments, &cx).await;
        let verdict = proposal.as_ref().map_err(Error::clone).map(|proposal| {
            gate::decide(gate::Request {
                call: &call,
                asker,
                proposal,
                labels: &labels,
                allowed,
                known_addresses: &known_addresses(typed, &actions),
                consent: approved_earlier.map(|record| &record.proposal),
            })
        });
        if self.cancel.is_cancelled() || !store.holds(&self.claim)? {
            return Err(Error::stopped());
        }
        if let Some(record) = approved_earlier {
            let next =
                if matches!(verdict, Ok(Verdict::Run(_))) { ActionStatus::Started } else { ActionStatus::Cancelled };
            if !store.move_action(&record.action.id, ActionStatus::Approved, next)? {
                return Err(Error::stopped());
            }
        }
        let (verdict, proposal) = (verdict?, proposal?);
        let (run, step) = (Some(&self.run.id), Some(&self.spec.id));
        let new = NewAction { run, step, call: &call, labels: &labels, proposal: &proposal, approval: None };
        match verdict {
            Verdict::Refuse(error) => Err(error),
            Verdict::Ask(approval) => {
                store.add_action(NewAction { approval: Some(&approval), ..new })?;
                core.changed(Topic::Today);
                Ok(Acted::Waiting)
            }
            Verdict::Run(approved) => {
                let id =
                    approved_earlier.map_or_else(|| store.add_action(new), |record| Ok(record.action.id.clone()))?;
                let outcome = actions::execute(core, id, tool, approved, cx).await;
                // A server's refusal quotes its own words, which can carry orders as well as a result can.
                if outcome.is_err() && (proposal.effect >= Effect::ExternalWrite || call.tool.starts_with("mcp.")) {
                    self.sees(&Labels::untrusted(format!("an error from {}", call.tool)));
                }
                Ok(self.take_in(outcome?))
            }
        }
    }

    /// What an earlier making of the same call already decides.
    async fn replay(&self, record: &ActionRecord, tool: &dyn Tool, cx: &Context) -> Result<Option<Acted>> {
        let summary = &record.action.summary;
        Ok(match record.action.status {
            ActionStatus::Done | ActionStatus::Undone => Some(self.take_in(record.outcome.clone().unwrap_or_default())),
            ActionStatus::Waiting => Some(Acted::Waiting),
            ActionStatus::Denied => {
                let more = tool.denied(&record.action.arguments, cx).await?.unwrap_or_default();
                Some(Acted::Denied(format!("You said no, so I didn't do this: {summary}. {more}").trim_end().into()))
            }
            ActionStatus::Started | ActionStatus::Unknown => Some(Acted::Unknown(format!(
                "I was interrupted in the middle of this: {summary}. I don't know whether it happened, and I won't \
                 repeat it by myself. Could you check, and ask me again if it didn't?"
            ))),
            ActionStatus::Approved | ActionStatus::Failed | ActionStatus::Cancelled => None,
        })
    }

    fn take_in(&self, outcome: Outcome) -> Acted {
        self.sees(&outcome.labels);
        self.report(|report| outcome.sources.iter().for_each(|source| add_new(&mut report.sources, source.clone())));
        outcome.caveats.iter().for_each(|caveat| self.caveat(caveat));
        let passages = outcome.passages.iter().map(|passage| passage.text.as_str());
        if let Some(origin) = outcome.labels.untrusted.first()
            && let Some(order) = passages.chain([outcome.text.as_str()]).find_map(injection::find)
        {
            self.caveat(format!(
                "Careful: text from {origin} tries to give me orders (\"{order}\"). It can't make me act without you."
            ));
        }
        Acted::Done(outcome)
    }

    /// Takes back an action, and returns the tool's confirmation.
    pub async fn undo(&self, action: &ActionId) -> Result<String> {
        actions::undo(&self.core, action).await
    }

    /// This step's calls so far, oldest first.
    pub fn past_actions(&self) -> Result<Vec<ActionRecord>> {
        let mut actions = self.core.state.store.actions(&self.run.id)?;
        actions.retain(|record| record.action.step.as_ref() == Some(&self.spec.id));
        Ok(actions)
    }

    /// Whether a call of this step has changed anything.
    pub fn has_changed_something(&self) -> Result<bool> {
        Ok(self.past_actions()?.iter().any(|record| record.action.has_changed_something()))
    }

    /// Whether a call of this step is in the middle of changing something.
    pub fn is_changing_something(&self) -> Result<bool> {
        let is_writing = |action: &Action| action.status == ActionStatus::Started && action.effect != Effect::Read;
        Ok(self.past_actions()?.iter().any(|record| is_writing(&record.action)))
    }

    /// What a tool works with in this run.
    pub fn tool_context(&self) -> Context {
        let language = match self.spec.task {
            Task::Call { language, .. } => language,
            _ => Language::English,
        };
        let (attachments, listener) = (self.run.attachments.clone(), self.listener());
        Context { attachments, language, listener, ..self.core.tool_context(Some(&self.run.id)) }
    }
}

/// The addresses that the user typed in the request, and those that this run's web searches returned.
fn known_addresses(request: &str, actions: &[ActionRecord]) -> Vec<String> {
    let typed = request.split_whitespace().filter(|word| word.contains("://"));
    let typed =
        typed.map(|word| word.trim_matches(['<', '>', '(', ')', '"', '\'', ',', '.', ';', '!', '?']).to_owned());
    let searches = actions.iter().filter(|record| record.action.tool == "web.search");
    let passages = searches.filter_map(|record| record.outcome.as_ref()).flat_map(|outcome| &outcome.passages);
    typed.chain(passages.map(|passage| passage.source.location.clone())).collect()
}

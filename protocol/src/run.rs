//! Runs and their steps. Every turn is a run.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    Action, AgentId, ConversationId, FactId, Kept, Labels, Mode, Money, Offer, Question, RunId, Source, StepId,
    Timestamp, WorkSpec,
};

commands! {
    /// The newest runs first.
    ListRuns { limit: u32 } -> Vec<Run>;
    /// The runs that wait for an answer in words or for a choice of mode, the oldest first.
    ListAsking {} -> Vec<Run>;
    /// One run as it stands.
    GetRun { run: RunId } -> Run;
    /// Stops a run and keeps what it has written.
    StopRun { run: RunId } -> ();
    /// Carries on an interrupted or waiting run, raising its dialogs again.
    ResumeRun { run: RunId } -> ();
    /// Answers a run's [`Run::offers`], and carries it on in that mode.
    ChooseMode { run: RunId, mode: Mode } -> ();
    /// Gives up on a step. The steps after it go on without its result.
    SkipStep { run: RunId, step: StepId } -> ();
    /// Does a step again, and the steps that read it. An action is never repeated.
    RetryStep { run: RunId, step: StepId } -> ();
}

/// How a request is handled.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Strategy {
    /// Talk, feelings, or one simple tool call.
    Direct,
    /// One domain, with several steps or checkable rules.
    Single,
    /// Independent parts.
    Parallel,
    /// Parts that depend on each other.
    Hybrid,
}

/// Where a run stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum RunStatus {
    Running,
    /// It needs an approval or a choice of mode.
    Waiting,
    Completed,
    Failed,
    Stopped,
}

/// Where a step stands.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum StepStatus {
    #[default]
    Pending,
    Assigned,
    InProgress,
    Waiting,
    Completed,
    Failed,
    Denied,
    Skipped,
    Stopped,
}

impl StepStatus {
    /// Whether the step has ended, well or not.
    pub fn is_settled(self) -> bool {
        !matches!(self, Self::Pending | Self::Assigned | Self::InProgress | Self::Waiting)
    }
}

/// A turn or a plan, with everything that came of it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Run {
    pub id: RunId,
    pub status: RunStatus,
    pub strategy: Strategy,
    pub reply: String,
    pub steps: Vec<Step>,
    pub actions: Vec<Action>,
    pub sources: Vec<Source>,
    pub caveats: Vec<String>,
    pub cost_usd: Money,
    pub conversation: Option<ConversationId>,
    pub request: String,
    /// It carries out a proposal. Its calls share one approval, and one undo.
    pub accepts_proposal: bool,
    pub mode: Mode,
    pub started: Timestamp,
    pub finished: Option<Timestamp>,
    /// Why it failed.
    pub error: Option<String>,
    /// The facts that its prompts held.
    pub memories: Vec<UsedMemory>,
    /// Where its model calls ran. Empty when code alone answered.
    pub placements: Vec<Placement>,
    /// The modes to choose from, while it waits for that choice.
    pub offers: Vec<Offer>,
    pub shape: Shape,
    /// The share of wall time in which no worker ran, from 0 to 1.
    pub coordination_share: f64,
    pub seconds_left: Option<u32>,
}

/// A fact that shaped a reply.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct UsedMemory {
    pub id: FactId,
    pub text: String,
}

/// Where a model call ran.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Placement {
    Local,
    Cloud,
}

/// The shape of a plan's graph.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Shape {
    /// Steps by depth. They are for display: a step starts as soon as its own inputs are done.
    pub waves: Vec<Vec<StepId>>,
    /// The longest chain, weighted by estimated time.
    pub critical_path: Vec<StepId>,
    pub mean_width: f64,
}

/// A step of a run.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Step {
    pub id: StepId,
    pub status: StepStatus,
    pub result: Option<String>,
    pub attempts: u32,
    pub started: Option<Timestamp>,
    pub finished: Option<Timestamp>,
    pub spec: WorkSpec,
    /// Why it failed.
    pub error: Option<String>,
    pub report: Report,
}

/// What a step reports beside its text.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Report {
    /// The agent that did the work.
    pub agent: Option<AgentId>,
    pub labels: Labels,
    pub sources: Vec<Source>,
    pub caveats: Vec<String>,
    /// The checks of every attempt.
    pub checks: Vec<Check>,
    /// From 0 to 1, derived from the checks. Absent when nothing was checked.
    pub confidence: Option<f64>,
    pub handoffs: Vec<Handoff>,
    /// Ids alone, so that forgetting a fact leaves no copy here.
    pub memories: Vec<FactId>,
    pub placements: Vec<Placement>,
    /// What a tool asked the user. The next message answers it.
    pub question: Option<Question>,
    /// What the step says that its text is. It is stored so when the run ends.
    pub kept: Option<Kept>,
    /// The end of its text, where that is about the rest and no part of it, as a list of corrections is.
    pub remark: Option<String>,
}

/// One criterion, as one attempt met it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Check {
    pub attempt: u32,
    pub criterion: String,
    pub verdict: Verdict,
    /// What was wrong.
    pub detail: Option<String>,
    /// The step whose result was wrong, where that is another one.
    #[serde(default)]
    pub step: Option<StepId>,
}

/// What a check found.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Passed,
    Failed,
    /// Code cannot check this criterion.
    Unchecked,
}

/// One agent passing work to another.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Handoff {
    pub from: AgentId,
    pub to: AgentId,
    pub reason: String,
}

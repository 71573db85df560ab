//! Work specifications: the steps of a plan.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{ActionId, AgentId, Blank, Brief, Call, Labels, Language, Question, StepId, StepStatus};

/// The most steps that a plan may have.
pub const MAX_STEPS: usize = 1_000;

/// One step of a plan. Only `id` and `description` are required in a file.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct WorkSpec {
    pub id: StepId,
    #[serde(rename = "type", default)]
    pub kind: WorkKind,
    pub description: String,
    #[serde(default)]
    pub success_criteria: Vec<String>,
    #[serde(default)]
    pub context: WorkContext,
    #[serde(default)]
    pub constraints: Constraints,
    #[serde(default)]
    pub status: StepStatus,
    /// Plain words for the work card, such as "Looking into hotels".
    #[serde(default)]
    pub title: Option<String>,
    /// The agent to do it. Without one, the coordinator picks by capability.
    #[serde(default)]
    pub agent: Option<AgentId>,
    #[serde(default)]
    pub task: Task,
}

impl WorkSpec {
    /// A step with no inputs, criteria or tools.
    pub fn new(id: impl Into<StepId>, description: impl Into<String>) -> Self {
        Self {
            id: id.into(),
            kind: WorkKind::default(),
            description: description.into(),
            success_criteria: Vec::new(),
            context: WorkContext::default(),
            constraints: Constraints::default(),
            status: StepStatus::default(),
            title: None,
            agent: None,
            task: Task::default(),
        }
    }

    /// The steps whose outputs this one sees.
    pub fn inputs(&self) -> &[StepId] {
        &self.context.input_work_ids
    }
}

/// The broad kind of a step.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum WorkKind {
    #[default]
    Research,
    ToolExecution,
    Synthesis,
    Validation,
}

/// All that a step may see besides its description.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct WorkContext {
    pub input_work_ids: Vec<StepId>,
    pub relevant_memories: Vec<GivenMemory>,
    pub user_preferences: BTreeMap<String, serde_json::Value>,
    pub domain_knowledge: Option<String>,
    /// What the team that the step is in is to deliver.
    pub brief: Option<Box<Brief>>,
}

/// A memory that a plan hands to a step.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct GivenMemory {
    #[serde(rename = "type", default)]
    pub kind: String,
    pub content: String,
}

/// A step's limits. What is absent comes from the quality mode and the settings.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct Constraints {
    pub max_iterations: Option<u32>,
    /// Time spent waiting for the model or for approval does not count.
    pub timeout_seconds: Option<u32>,
    pub prefer_local: Option<bool>,
    pub tools_allowed: Vec<String>,
}

/// The routine that performs a step.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Task {
    /// A worker writes what the description asks for, under the quality loop.
    #[default]
    Write,
    /// Ember replies in the conversation.
    Reply,
    /// Ember replies with a text that the user asked for, whose "I" need not be her.
    Draft,
    /// Ember rewrites the parts of the conversation's latest result that the description touches.
    Revise,
    /// Ember writes what the description asks for from the conversation's latest result.
    Derive,
    /// The message is read, and the steps that it comes to take this one's place.
    Understand,
    /// Ember replies to what was taken for talk. It may still turn out to need a tool.
    Chat,
    /// Ember takes back an action.
    Undo { action: ActionId },
    /// Ember says what code has written.
    Say { text: String },
    /// Ember asks, and the next message may answer.
    Ask { question: Box<Question> },
    /// Ember lists what she knows of the user, or of someone or something in her life.
    Recall { about: Option<String>, language: Language },
    /// A tool runs with arguments that are worked out from the description.
    Act { tool: String },
    /// A tool runs with arguments that are already known.
    Call {
        call: Call,
        /// The labels of what went into the arguments. Without any, they are those of the step's inputs.
        #[serde(default)]
        labels: Option<Labels>,
        #[serde(default)]
        blank: Option<Blank>,
        #[serde(default)]
        language: Language,
    },
    /// The coordinator adds the steps of a plan of this form.
    Plan { form: Form },
    /// A worker writes one of a series of parts, such as a day.
    Part { topic: String },
    /// A worker describes one item of a comparison, in a line for each point.
    Item {
        name: String,
        points: Vec<String>,
        /// The attached file that is about this item alone.
        #[serde(default)]
        file: Option<PathBuf>,
    },
    /// A worker picks the best of the items that its inputs describe or picked.
    Shortlist,
    /// The coordinator fixes what the parts must agree on, and adds a step for each.
    Outline,
    /// A worker drafts all of a short plan. The first is 1.
    FirstDraft { number: u8 },
    /// The coordinator takes the draft that keeps best to the brief, and adds a step for each of its parts.
    Choose,
    /// A worker writes one section of a document.
    Section { heading: String },
    /// The supervisor holds the parts to the brief.
    Check,
    /// A worker takes notes on the passages of an attached file from `start` up to `end`.
    Read { file: PathBuf, start: u32, end: u32 },
    /// A worker shortens its inputs' notes on an attached file into one set.
    Merge { file: PathBuf },
    /// A worker reads one of the unanswered threads that the run has found, for what it asks.
    Thread { index: usize },
    /// The critic looks for the weakest sentence in its inputs.
    Review,
    /// Ember puts the inputs together as her reply.
    Answer { form: Form },
}

impl Task {
    /// Whether it is Ember's own reply in a conversation.
    pub fn is_reply(&self) -> bool {
        matches!(self, Self::Reply | Self::Draft | Self::Chat | Self::Revise | Self::Derive)
    }

    /// Whether code does it, with a model at most for a few words.
    pub fn is_errand(&self) -> bool {
        matches!(
            self,
            Self::Understand
                | Self::Say { .. }
                | Self::Ask { .. }
                | Self::Undo { .. }
                | Self::Recall { .. }
                | Self::Act { .. }
                | Self::Call { .. }
        )
    }

    /// Whether the coordinator does it, to add the steps that do the work.
    pub fn is_planning(&self) -> bool {
        matches!(self, Self::Plan { .. } | Self::Outline | Self::Choose)
    }
}

/// The form of a team's plan, and of the reply that comes of it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Form {
    /// Independent parts, side by side.
    Parts,
    /// The same points for each item, and a recommendation.
    Comparison,
    /// A text that is ready to use, in sections.
    Document,
    /// Attached files, split among readers and merged.
    Reading,
    /// Unanswered mail: a reader for each thread, and an offer to draft the replies.
    Inbox,
    /// Several actions, confirmed in order.
    Actions,
}

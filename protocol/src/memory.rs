//! What Ember remembers, and the four background agents.

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{ConversationId, FactId, Message, MessageId, Timestamp};

commands! {
    /// The facts that hold today, filtered by `text` unless it is blank.
    ListFacts { text: String } -> Vec<Fact>;
    /// Rewords a fact.
    EditFact { fact: FactId, text: String } -> ();
    /// A pinned fact never fades.
    PinFact { fact: FactId, pinned: bool } -> ();
    /// Forgets a fact for good.
    ForgetFact { fact: FactId } -> ();
    /// Searches messages and facts by words and by meaning.
    SearchMemory { text: String, limit: u32 } -> Recalled;
    /// Learns from all unread messages now. The reply is the number of facts that hold afterwards.
    Consolidate {} -> u32;
    /// What each background agent holds.
    GetMind {} -> MindView;
    /// Returns a background agent to its first state. Facts are kept.
    ResetAgent { agent: BackgroundAgent } -> ();
}

/// A lasting fact about the user.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Fact {
    pub id: FactId,
    pub text: String,
    pub pinned: bool,
    pub learned: Timestamp,
    /// The day that it is about. For a birthday, that is the next one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub day: Option<NaiveDate>,
    /// The message that it came from.
    pub source: Option<Hit>,
}

/// A message that was found.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Hit {
    pub message: MessageId,
    pub text: String,
    pub conversation: ConversationId,
    pub time: Timestamp,
}

impl From<Message> for Hit {
    fn from(message: Message) -> Self {
        Self { message: message.id, text: message.text, conversation: message.conversation, time: message.time }
    }
}

/// What a memory search found, best first.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Recalled {
    pub hits: Vec<Hit>,
    pub facts: Vec<Fact>,
}

/// One of the four background agents.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum BackgroundAgent {
    Memory,
    Attunement,
    Context,
    Emotion,
}

/// The four background agents.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct MindView {
    pub memory: AgentView,
    pub attunement: AgentView,
    pub context: AgentView,
    pub emotion: AgentView,
}

/// One background agent.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct AgentView {
    pub enabled: bool,
    /// What it holds, in plain sentences.
    pub holds: Vec<String>,
    /// The share of one core that it has used since Ember started, in percent.
    pub cpu_percent: f64,
    /// The same, as data.
    pub state: serde_json::Value,
}

//! Conversations and messages.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{ConversationId, Labels, MessageId, Mode, Run, RunId, Timestamp};

/// The longest message, in bytes.
pub const MAX_MESSAGE_BYTES: usize = 1_000_000;

commands! {
    /// Stores a message and starts the run that answers it. The reply arrives as events.
    SendMessage {
        /// An id that is absent or unknown starts a new conversation.
        conversation: Option<ConversationId>,
        text: String,
        attachments: Vec<PathBuf>,
        /// Over the setting, for this turn.
        mode: Option<Mode>,
        /// For a new conversation: it leaves no memories, and is temporary. One whose id is given lasts for an hour
        /// after its last message, and any other until it is closed.
        private: bool,
    } -> Sent;
    /// Sends a request about a text from the clipboard, which is untrusted, as the start of a new conversation.
    SendWithClipboard { request: String, clipboard: String } -> Sent;
    /// Takes back a user's message and its reply, undoes what that turn did where it can, and sends `text` in its
    /// place. Later turns stay. The same text is a retry.
    EditMessage { message: MessageId, text: String, mode: Option<Mode> } -> Sent;
    /// Pinned conversations first, then the most recently used.
    ListConversations { offset: u32, limit: u32 } -> Vec<Conversation>;
    /// The last `limit` messages before `before` (or before the end), oldest first, with their runs.
    GetConversation { conversation: ConversationId, before: Option<MessageId>, limit: u32 } -> Transcript;
    /// Finds words in the titles and messages of all conversations.
    SearchConversations { text: String, limit: u32 } -> Vec<ConversationHit>;
    /// Gives a conversation a title that Ember will not replace.
    RenameConversation { conversation: ConversationId, title: String } -> ();
    /// Pins or unpins a conversation.
    PinConversation { conversation: ConversationId, pinned: bool } -> ();
    /// Deletes a conversation for good, with what was learned from it.
    DeleteConversation { conversation: ConversationId } -> ();
    /// Ends the private chats that were started in this process, but for one that stays open.
    ClosePrivateChats { except: Option<ConversationId> } -> ();
}

/// A stored message and the run that has started on it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Sent {
    pub conversation: Conversation,
    pub message: Message,
    pub run: Run,
}

/// A conversation, without its messages.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Conversation {
    pub id: ConversationId,
    pub title: String,
    pub pinned: bool,
    /// It leaves no memories.
    pub private: bool,
    /// It will be deleted, and is in no backup or export. So is every private chat but those of earlier releases.
    pub temporary: bool,
    pub updated: Timestamp,
}

/// Who wrote a message.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    User,
    Assistant,
}

/// A message, verbatim.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Message {
    pub id: MessageId,
    pub conversation: ConversationId,
    pub role: Role,
    /// The name that an imported transcript gave its writer.
    pub speaker: Option<String>,
    pub time: Timestamp,
    pub text: String,
    /// The run that it started or that wrote it.
    pub run: Option<RunId>,
    pub attachments: Vec<PathBuf>,
    pub labels: Labels,
}

/// A page of a conversation.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Transcript {
    pub conversation: Conversation,
    pub messages: Vec<Message>,
    /// The runs that those messages name. One that has not ended has no reply message yet.
    pub runs: Vec<Run>,
    pub has_earlier: bool,
}

/// A conversation that a search found.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct ConversationHit {
    pub conversation: Conversation,
    /// Absent when only the title matched.
    pub message: Option<MessageId>,
    pub snippet: String,
}

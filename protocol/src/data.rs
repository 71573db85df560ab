//! The user's data, in and out.

use std::path::PathBuf;

use crate::ConversationId;

commands! {
    /// Reads a transcript, an Ember archive, or a ChatGPT or Claude export. The reply says what was added.
    ImportData { path: PathBuf } -> String;
    /// Writes everything but secrets to one archive. The reply says what lost one, and which notes keep one.
    ExportData { path: PathBuf } -> Vec<String>;
    /// Writes one conversation as Markdown.
    ExportConversation { conversation: ConversationId, path: PathBuf } -> ();
    /// Erases all data, after a native dialog. Downloaded models stay.
    EraseEverything {} -> ();
}

//! Keeps the secrets that the user told earlier, in a chat or to a note or a reminder, out of a prompt.

use ember_models::{ChatMessage, Request};
use ember_protocol::{Labels, Result};
use ember_state::secrets::{self, credentials::REDACTED};

use super::Job;

impl Job {
    /// `request` without the secrets that came with her own things. Those that she typed in this conversation stay,
    /// and so do those of a file or a page that she asks about.
    pub(super) fn without_kept_secrets(&self, mut request: Request, labels: &Labels) -> Result<Request> {
        if !labels.private || !request.messages.iter().any(|message| secrets::any_in(message.text())) {
            return Ok(request);
        }
        let told = self.store().messages_with_secrets()?;
        let is_kept = |secret: &str| {
            let mut chats = told.iter().filter(|(_, text)| text.contains(secret)).map(|(chat, _)| chat).peekable();
            let is_hers = chats.peek().is_some() || !labels.is_untrusted();
            let is_told_here =
                self.run.request.contains(secret) || chats.any(|chat| Some(chat) == self.run.conversation.as_ref());
            is_hers && !is_told_here
        };
        for text in request.messages.iter_mut().skip(request.fixed).map(ChatMessage::text_mut) {
            *text = secrets::replace_with(text, &[], |secret| is_kept(secret).then(|| REDACTED.into())).into_owned();
        }
        Ok(request)
    }
}

//! `ember ask` and `ember chat`.

use std::io::{IsTerminal, Read};
use std::path::PathBuf;

use clap::Args;
use ember_assistant::Assistant;
use ember_protocol::{Error, ErrorCode, MAX_MESSAGE_BYTES, Mode, Result, Run, RunStatus, SendMessage};
use rustyline::error::ReadlineError;

use crate::output::{self, Exit, Format};
use crate::watch;

#[derive(Args)]
pub struct Ask {
    /// What to ask, or - to read it from standard input
    #[arg(allow_hyphen_values = true)]
    text: String,
    /// A file for Ember to read; give it once for each file
    #[arg(long, value_name = "FILE")]
    attach: Vec<PathBuf>,
    #[command(flatten)]
    chat: Chat,
}

#[derive(Args)]
pub struct Chat {
    /// Continue this conversation, or start it under this id
    #[arg(long, value_name = "ID")]
    conversation: Option<String>,
    /// economy, balanced or performance
    #[arg(long, value_parser = output::word::<Mode>)]
    mode: Option<Mode>,
    /// Keep nothing: the chat ends with this command, or with --conversation an hour after its last message
    #[arg(long)]
    private: bool,
}

impl Ask {
    pub async fn run(mut self, ember: &Assistant, format: Format) -> Result<Exit> {
        let text = if self.text == "-" { standard_input()? } else { self.text };
        let run = self.chat.turn(ember, text, self.attach, format).await?;
        let is_open = run.status == RunStatus::Waiting || run.steps.iter().any(|step| step.report.question.is_some());
        if is_open && self.chat.private && self.chat.conversation.is_none() {
            output::note("This private chat ends here, unanswered. Ask again with --conversation ID to carry it on.");
        }
        Ok(watch::exit(&run))
    }
}

impl Chat {
    pub async fn run(mut self, ember: &Assistant, format: Format) -> Result<Exit> {
        let unusable = |error| Error::failed(format!("The terminal can't be read: {error}."));
        let mut editor = rustyline::DefaultEditor::new().map_err(unusable)?;
        ember.run_background();
        output::note("Ctrl+C stops a reply, and Ctrl+D ends the chat.");
        let mut unsent = String::new();
        loop {
            let typed = std::mem::take(&mut unsent);
            let text = match tokio::task::block_in_place(|| editor.readline_with_initial("\n> ", (&typed, ""))) {
                Ok(text) if text.trim().is_empty() => continue,
                Ok(text) => text,
                Err(ReadlineError::Eof | ReadlineError::Interrupted) => return Ok(Exit::Done),
                Err(error) => return Err(unusable(error)),
            };
            editor.add_history_entry(&text).map_err(unusable)?;
            match self.turn(ember, text.clone(), Vec::new(), format).await {
                Ok(run) => self.conversation = run.conversation.map(|id| id.to_string()),
                Err(error) if matches!(error.code, ErrorCode::BadInput | ErrorCode::Stopped) => output::note(error),
                // Such as a full disk. The line comes back, for the user to send again.
                Err(error) if error.code == ErrorCode::Failed && std::io::stdin().is_terminal() => {
                    output::note(error);
                    unsent = text;
                }
                Err(error) => return Err(error),
            }
        }
    }

    async fn turn(
        &mut self,
        ember: &Assistant,
        text: String,
        attachments: Vec<PathBuf>,
        format: Format,
    ) -> Result<Run> {
        let conversation = self.conversation.clone().map(Into::into);
        let existing = conversation.as_ref().and_then(|id| ember.state().store.conversation(id).ok());
        if let Some(existing) = existing {
            if self.private && !existing.private {
                return Err(Error::bad_input("That conversation is not private. Start a new one with --private."));
            }
            // If its hour runs out between two turns, the next one is private all the same.
            self.private = existing.private;
        }
        let message = SendMessage { conversation, text, attachments, mode: self.mode, private: self.private };
        watch::follow(ember, async { Ok(ember.run(message).await?.run.id) }, format).await
    }
}

/// Reads just past the limit of a message, so that the refusal is quick.
fn standard_input() -> Result<String> {
    let mut bytes = Vec::new();
    let mut input = std::io::stdin().take(MAX_MESSAGE_BYTES as u64 + 1);
    input.read_to_end(&mut bytes).map_err(|error| Error::io("read standard input", &error))?;
    Ok(if input.limit() == 0 { String::from_utf8_lossy(&bytes).into() } else { ember_assistant::decode_text(&bytes) })
}

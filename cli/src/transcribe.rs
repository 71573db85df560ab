//! `ember transcribe`.

use std::path::PathBuf;

use clap::Args;
use ember_assistant::{Assistant, Recording};
use ember_protocol::{Error, Result};

use crate::output::{self, Exit, Format};
use crate::terminal;

#[derive(Args)]
pub struct Transcribe {
    /// A WAV, MP3, M4A, FLAC or Ogg Vorbis file
    file: PathBuf,
    /// The language's code, such as de. Without it, the first words tell
    #[arg(long)]
    language: Option<String>,
}

impl Transcribe {
    pub async fn run(self, ember: &Assistant, format: Format) -> Result<Exit> {
        let work = ember.transcribe(Recording::open(&self.file)?, self.language, |text| terminal::status(&text));
        let heard = tokio::select! {
            heard = work => heard,
            _ = tokio::signal::ctrl_c() => Err(Error::stopped()),
        };
        terminal::clear_status();
        let heard = heard?;
        match format {
            Format::Json => output::json(&heard)?,
            Format::Text if heard.text.is_empty() => output::note("There is no speech in it."),
            Format::Text => output::line(&heard.text),
        }
        Ok(Exit::Done)
    }
}

//! Learning after `ember ask` has left: a process of its own does it, at the lowest priority and between turns.

use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::Duration;

use ember_assistant::{Assistant, Options};
use ember_protocol::Result;

use crate::output::Exit;
use crate::terminal::Terminal;

/// The model is loaded only once no message has come for so long.
const QUIET: Duration = Duration::from_secs(8);

/// Leaves what there is to learn to another process. Where none starts, the messages wait for the next chance.
pub fn later(ember: &Assistant) {
    let (Ok(Some(lock)), Ok(program)) = (ember.claim_thinking(), std::env::current_exe()) else { return };
    let mut thinker = Command::new("nice");
    thinker.args(["-n", "19"]).arg(program).arg("think").env("EMBER_HOME", ember.state().home.root());
    let _ = thinker.process_group(0).stdin(lock).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
}

/// Closes the files that came from the caller of `ember ask`, which may be waiting for the end of one of them.
/// It must run before anything is opened.
pub fn detach() {
    let open = std::fs::read_dir("/dev/fd").into_iter().flatten().flatten();
    let inherited: Vec<i32> = open.filter_map(|file| file.file_name().to_str()?.parse().ok()).collect();
    for file in inherited.into_iter().filter(|file| *file > 2) {
        // The listing's own is closed already.
        let _ = nix::unistd::close(file);
    }
}

/// `ember think`. A data folder that is removed meanwhile is not made anew.
pub async fn run() -> Result<Exit> {
    let options = Options::from_environment(Arc::new(Terminal))?;
    let database = options.home.database();
    tokio::time::sleep(QUIET).await;
    if !database.exists() {
        return Ok(Exit::Done);
    }
    ember_assistant::start_logging(&options.home);
    let ember = Assistant::open(options)?;
    let latest = || ember.state().store.latest_message().map(|message| message.map(|message| message.id));
    loop {
        let before = latest()?;
        tokio::time::sleep(QUIET).await;
        if !database.exists() || ember.has_resident()? || (latest()? == before && ember.think().await?) {
            return Ok(Exit::Done);
        }
    }
}

//! `ember doctor`.

use ember_assistant::{Assistant, Home, Recovery};
use ember_protocol::Result;

use crate::output::{self, Exit, Format};

/// Goes back to the last backup, if the database is damaged or missing.
pub fn restore(home: &Home) -> Result<()> {
    if Recovery::is_needed(home) {
        output::note(Recovery::of(home).carry_out()?);
    }
    Ok(())
}

pub async fn run(ember: &Assistant, format: Format) -> Result<Exit> {
    let findings = ember_assistant::doctor::examine(ember).await;
    format.print_list(&findings, "", |finding| {
        format!("{:8} {:12} {}", if finding.ok { "ok" } else { "PROBLEM" }, finding.check, finding.detail)
    })?;
    Ok(if findings.iter().all(|finding| finding.ok) { Exit::Done } else { Exit::Failed })
}

//! Checks an installation, and says what to do about each fault.

use ember_protocol::{ModelPhase, Result};
use serde::Serialize;

use crate::agents;
use crate::assistant::Assistant;

/// One check's result.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Finding {
    pub check: &'static str,
    pub ok: bool,
    pub detail: String,
}

/// Checks the data folder, the models and the agent definitions. It opens no connection.
pub async fn examine(assistant: &Assistant) -> Vec<Finding> {
    let core = &assistant.0;
    let (state, settings) = (&core.state, core.state.settings.get());
    let finding = |check, result: Result<String>| Finding {
        check,
        ok: result.is_ok(),
        detail: result.unwrap_or_else(|error| error.message),
    };
    let model = core.library.refresh();
    let model = match model.phase {
        ModelPhase::Failed { message } => Err(ember_protocol::Error::failed(message)),
        ModelPhase::Off => Ok("turned off".into()),
        ModelPhase::Missing => Ok(format!("{} will be downloaded when it is first needed", model.name)),
        _ => Ok(format!("{}, in {}", model.name, core.library.folder().display())),
    };
    let speech = match settings.speech.model.id() {
        id if core.library.path(id).is_ok() => id.to_owned(),
        id => format!("{id} will be downloaded when it is first needed"),
    };
    let cloud = match settings.cloud.model.as_str() {
        "" => "not set up".to_owned(),
        model => model.to_owned(),
    };
    let reach = if settings.local_only {
        "loopback only"
    } else if settings.web.enabled {
        "web on"
    } else {
        "web off"
    };
    let mut findings = vec![
        finding("data folder", state.store.require_writable().map(|()| state.home.root().display().to_string())),
        finding("database", state.store.check_integrity().map(|()| "sound".into())),
        finding("settings", state.settings.problem().map_or(Ok(state.home.settings().display().to_string()), Err)),
        finding("audit log", state.store.verify_audit().map(|entries| format!("{entries} entries, chain intact"))),
        finding("chat model", model),
        finding("device", Ok(core.library.devices())),
        finding("speech model", Ok(speech)),
        finding("cloud model", Ok(cloud)),
        finding("connections", Ok(reach.into())),
        finding("time zone", Ok(state.clock.zone().to_string())),
    ];
    let tools = core.tools.names(&[]).await;
    findings.extend(agents::problems(&state.home, &tools).into_iter().map(|problem| finding("agent", Err(problem))));
    for folder in &settings.folders {
        let readable = std::fs::read_dir(folder).map(|_| folder.display().to_string());
        let unreadable = |error| ember_protocol::Error::io(format_args!("read {}", folder.display()), &error);
        findings.push(finding("folder", readable.map_err(unreadable)));
    }
    findings
}

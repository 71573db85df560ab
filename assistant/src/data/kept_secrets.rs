//! The secrets that an archive holds all the same, in text that the user asked to have kept as it is.

use std::path::Path;

use ember_protocol::Result;
use ember_state::{State, files, secrets};
use walkdir::WalkDir;

/// A sentence for each note and agent that holds a secret, and one for the events.
pub(crate) fn caveats(state: &State) -> Result<Vec<String>> {
    let mut caveats = Vec::new();
    for (folder, kind) in [(state.home.notes(), "note"), (state.home.agents(), "agent")] {
        let names = files_with_secrets(&folder).into_iter();
        caveats.extend(names.map(|name| format!("It holds a secret, in the {kind} “{name}”.")));
    }
    // iCalendar folds a long line wherever it is full, and escapes the breaks within it.
    let holds_one = |ics: &str| secrets::any_in(&ics.replace("\r\n ", "").replace("\\n", "\n"));
    match state.store.events()?.iter().filter(|event| holds_one(&event.ics)).count() {
        0 => {}
        1 => caveats.push("It holds a secret, in an event of your calendar.".into()),
        count => caveats.push(format!("It holds secrets, in {count} events of your calendar.")),
    }
    Ok(caveats)
}

/// The files' names, without the secrets that older ones may have.
fn files_with_secrets(folder: &Path) -> Vec<String> {
    let name_if_secret = |file: &Path| {
        let (name, text) = (file.file_stem()?.to_string_lossy(), files::read_text(file).ok()?);
        // A note called "Wifi password" need hold nothing but the password.
        let is_secret = secrets::any_in(&text) || secrets::any_in(&format!("The {name}: {text}"));
        is_secret.then(|| secrets::conceal_with(&name, &secrets::traceable_in(&text)).into_owned())
    };
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    entries.filter(|entry| entry.path().is_file()).filter_map(|entry| name_if_secret(entry.path())).collect()
}

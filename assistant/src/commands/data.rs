//! The user's data, in and out.

use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use ember_protocol::{Approval, Decision, EraseEverything, Error, ExportConversation, ExportData, ImportData, Result};

use super::Table;
use crate::core::Core;
use crate::data::import::Asker;
use crate::{blocking, data};

pub(super) fn register(table: &mut Table) {
    table.add(import);
    table.add(export);
    table.add(export_conversation);
    table.add(erase);
}

async fn import(core: Arc<Core>, command: ImportData) -> Result<String> {
    data::import::import(&core, &command.path, Asker::Page).await
}

async fn export(core: Arc<Core>, command: ExportData) -> Result<Vec<String>> {
    if !data::archive::is_one(&command.path) {
        check_target(&core, &command.path).await?;
    }
    blocking(move || data::archive::write(&core.state, &command.path)).await
}

async fn export_conversation(core: Arc<Core>, command: ExportConversation) -> Result<()> {
    let text = data::markdown::conversation(&core.state.store, &command.conversation)?;
    check_ending(&command.path, &["md", "markdown", "txt"])?;
    check_target(&core, &command.path).await?;
    blocking(move || ember_state::export::write(&command.path, |file| file.write_all(text.as_bytes()))).await
}

/// Keeps an export out of the data folder, and asks before it replaces a file.
pub(super) async fn check_target(core: &Core, path: &Path) -> Result<()> {
    let real = |path: &Path| path.canonicalize().ok();
    let place = real(path).or_else(|| real(std::path::absolute(path).ok()?.parent()?));
    if place.zip(real(core.state.home.root())).is_some_and(|(place, home)| place.starts_with(home)) {
        return Err(Error::bad_input("That is inside Ember's data folder. Choose a place outside it."));
    }
    if !path.exists() {
        return Ok(());
    }
    let detail = format!("The export would take the place of {}.", path.display());
    match core.ask(Approval { title: "Replace this file?".into(), detail, button: "Replace".into() }).await {
        Some(Decision::Approve) => Ok(()),
        _ => {
            Err(Error::refused(format!("{} is already there, and is unchanged. Choose another name.", path.display())))
        }
    }
}

async fn erase(core: Arc<Core>, _: EraseEverything) -> Result<()> {
    data::erase::everything(&core).await
}

/// A page chooses both an export's path and its text, so the file must be of a kind that no program runs.
pub(super) fn check_ending(path: &Path, endings: &[&str]) -> Result<()> {
    if path.extension().is_some_and(|end| endings.iter().any(|ours| end.eq_ignore_ascii_case(ours))) {
        return Ok(());
    }
    Err(Error::bad_input(format!("End the file's name with .{}.", endings[0])))
}

//! Tells what kind of file an import is, and hands it to its reader.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use ember_protocol::{Error, Result, Settings, Topic};
use ember_state::files;
use ember_state::text_stream::TextStream;
use zip::ZipArchive;

use super::other_apps::{self, Imported};
use super::{Intake, MAX_IMPORT_BYTES, archive, messages, transcript};
use crate::core::Core;
use crate::{blocking, permissions};

/// Who asked for an import.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Asker {
    /// A page, which cannot widen permissions without a dialog, through an archive's settings or otherwise.
    Page,
    /// The user, by typing the command.
    User,
}

/// Imports a transcript, an Ember archive, or a ChatGPT or Claude export, and says what was added.
pub(crate) async fn import(core: &Arc<Core>, path: &Path, asker: Asker) -> Result<String> {
    let size = Intake::new(core, path)?.size;
    let report = match open_zip(path)? {
        Some(zip) if zip.index_for_name(archive::DATABASE).is_some() => restore(core, zip, asker).await,
        zip => {
            core.try_fetch_embedder().await;
            let (core, path) = (core.clone(), path.to_owned());
            blocking(move || read_messages(&core, &path, size, zip)).await
        }
    };
    [Topic::Conversations, Topic::Memory, Topic::Today, Topic::Settings]
        .into_iter()
        .for_each(|topic| core.changed(topic));
    report
}

fn open_zip(path: &Path) -> Result<Option<ZipArchive<File>>> {
    let mut file = File::open(path).map_err(|error| Error::io(format_args!("read {}", path.display()), &error))?;
    let mut start = [0; 2];
    if file.read_exact(&mut start).is_err() || &start != b"PK" {
        return Ok(None);
    }
    let damaged = |error| Error::bad_input(format!("{} is a damaged or incomplete zip file: {error}.", path.display()));
    let zip = ZipArchive::new(file).map_err(damaged)?;
    if zip.decompressed_size().is_some_and(|bytes| bytes > MAX_IMPORT_BYTES.into()) {
        return Err(Error::bad_input(format!(
            "{} unpacks to more than the import limit of 2 GB. Unpack it, and import conversations.json alone.",
            path.display()
        )));
    }
    Ok(Some(zip))
}

async fn restore(core: &Arc<Core>, mut zip: ZipArchive<File>, asker: Asker) -> Result<String> {
    let (state, settings) = (core.state.clone(), archive::settings(&mut zip)?);
    let theirs: Option<Settings> = settings.as_deref().map(|text| state.settings.read(text)).transpose()?;
    let differ = theirs.as_ref().is_some_and(|theirs| *theirs != *state.settings.get());
    // Settings that someone has chosen are never replaced: they may hold a budget or `local_only`.
    let ours = state.settings.get();
    let after_first_run =
        Settings { model: ours.model.clone(), app: ours.app.clone(), web: ours.web.clone(), ..Settings::default() };
    let mut replace = differ && *ours == after_first_run && state.store.is_empty()?;
    if let Some(approval) = theirs.and_then(|theirs| permissions::widening(&ours, &theirs))
        && replace
        && asker == Asker::Page
    {
        replace = core.confirm(approval).await.is_ok();
    }
    let added = blocking(move || archive::restore(&state, &mut zip)).await?;
    let mut report = format!("Restored the archive, with {} that Ember didn't have.", messages(added));
    let path = core.state.home.settings();
    match settings.filter(|_| differ) {
        Some(text) if replace => {
            files::write_atomically(&path, text.as_bytes())?;
            core.library.refresh();
            report += " Its settings are now in use. Keys and passwords are never in an archive, so enter them again.";
        }
        Some(text) => {
            // With no settings file, the archive's must still not take its place.
            if let Some(path) = archive::free_name(&path.with_file_name("settings (imported).toml"), text.as_bytes()) {
                files::write_atomically(&path, text.as_bytes())?;
                report += &format!(" Your settings are unchanged; the archive's are in {}.", path.display());
            }
        }
        None => {}
    }
    Ok(report)
}

fn read_messages(core: &Core, path: &Path, size: u64, zip: Option<ZipArchive<File>>) -> Result<String> {
    let failed = |error| Error::io(format_args!("read {}", path.display()), &error);
    let (name, mut intake) = (path.display().to_string(), Intake::new(core, path)?);
    let read = match zip {
        Some(zip) => read_zipped(&name, zip, size, &mut intake),
        None if other_apps::is_export(TextStream::open(path).map_err(failed)?) => {
            other_apps::read(&name, TextStream::open(path).map_err(failed)?, |conversation, position| {
                take(&mut intake, conversation, position)
            })
        }
        None => transcript::import(path, core.state.clock.zone(), &mut intake),
    };
    match read {
        Ok(()) => intake.finish(),
        Err(error) if intake.read == 0 => Err(error),
        Err(error) => Err(Error { message: format!("{error} Up to there: {}", intake.finish()?), ..error }),
    }
}

fn read_zipped(name: &str, mut zip: ZipArchive<File>, size: u64, intake: &mut Intake) -> Result<()> {
    let damaged = |error| Error::bad_input(format!("{name} can't be unpacked: {error}."));
    // A large export is split into conversations-000.json and so on.
    let is_wanted =
        |entry: &str| entry.rsplit('/').next().is_some_and(|e| e.starts_with("conversations") && e.ends_with(".json"));
    let parts: Vec<usize> = (0..zip.len())
        .filter(|&at| {
            zip.by_index_raw(at).is_ok_and(|e| e.enclosed_name().is_some_and(|n| is_wanted(&n.to_string_lossy())))
        })
        .collect();
    if parts.is_empty() {
        return Err(Error::bad_input(format!(
            "{name} is no export of Ember, ChatGPT or Claude: it has no conversations.json."
        )));
    }
    for (done, &at) in parts.iter().enumerate() {
        let entry = zip.by_index(at).map_err(damaged)?;
        let bytes = entry.size() + 1;
        other_apps::read(name, entry.take(bytes), |conversation, position| {
            let share = (done as f64 + position as f64 / bytes as f64) / parts.len() as f64;
            take(intake, conversation, (share * size as f64) as u64)
        })?;
    }
    Ok(())
}

fn take(intake: &mut Intake, conversation: Imported, position: u64) -> Result<()> {
    if let Some(first) = conversation.messages.first().filter(|_| !conversation.title.trim().is_empty()) {
        intake.core.state.store.add_named_conversation(&first.conversation, &conversation.title, first.time)?;
    }
    conversation.left_out.iter().for_each(|what| intake.leave_out(what));
    conversation.messages.into_iter().try_for_each(|message| intake.add(message, position))
}

//! From an errand on a file to its call.

mod find;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use ember_language::{sentences, words};
use ember_protocol::{Labels, ToolName};
use ember_tools::files::{self, Listing};

pub(crate) use find::{has_ending, named};
pub(super) use find::{is_pointer, pointed_at, which};

use super::outcome::{Halt, Resolved, Text};
use super::scene::Scene;
use super::shared::{ask_text, blocking, has_one_of, is_result, plainly, without_article};
use crate::errand::files::{DeleteFile, MoveFile, ReadFile, WriteFile};
use find::{FILES, FOLDER, NEW, called, existing, folders_called, without_words};

sentences! {
    ask_name() {
        en: "What should I call the file?", de: "Wie soll die Datei heißen?", fr: "Comment dois-je appeler le fichier ?",
        es: "¿Cómo llamo al archivo?", it: "Come chiamo il file?", pt: "Que nome dou ao ficheiro?",
    }
    ask_destination() {
        en: "Where should it go, or what should it be called?", de: "Wohin soll sie, oder wie soll sie heißen?",
        fr: "Où doit-il aller, ou quel nom doit-il prendre ?", es: "¿Adónde debe ir, o cómo debe llamarse?",
        it: "Dove deve andare, o come deve chiamarsi?", pt: "Para onde deve ir, ou que nome deve ter?",
    }
}

impl ReadFile {
    pub(crate) async fn resolve(self, scene: &Scene) -> Result<Resolved, Halt> {
        blocking(scene, move |scene| {
            let (path, labels) = to_read(&self.name, scene)?;
            let read = files::Read { path: text(&path), about: self.about.map(|about| about.0) };
            Ok(Resolved { labels, ..Resolved::new(ToolName::FilesRead, &read) })
        })
        .await
    }
}

/// An attachment, a folder or a file.
fn to_read(name: &str, scene: &Scene) -> Result<(PathBuf, Labels), Halt> {
    let attached = &scene.cx.attachments;
    let wants_folder = !has_ending(name) && (has_one_of(name, FOLDER) || has_one_of(name, FILES));
    let attachment = if is_pointer(name) { attached.last().cloned() } else { named(name, attached).pop() };
    if let Some(attachment) = attachment.filter(|_| !wants_folder) {
        return Ok((attachment, Labels::default()));
    }
    let listing = Listing::of(&scene.cx).map_err(plainly)?;
    let mut folders = folders_called(name, &listing);
    if folders.is_empty() && wants_folder && is_pointer(&without_words(name, FOLDER)) {
        folders = listing.granted.clone();
    }
    if folders.is_empty() {
        return existing(name, &listing, scene);
    }
    Ok((which(folders, &listing.granted, scene)?, Labels::default()))
}

impl WriteFile {
    pub(crate) async fn resolve(self, scene: &Scene) -> Result<Resolved, Halt> {
        blocking(scene, move |scene| {
            let (path, labels) = self.destination(scene)?;
            let (content, source) = match (&self.text, &self.about) {
                (Some(pointer), _) if is_result(pointer) => (String::new(), Some(Text::Result)),
                (Some(dictated), _) => (words::unquoted(dictated) + "\n", None),
                (None, Some(about)) => (String::new(), Some(Text::Written(format!("Write {}.", about.0)))),
                (None, None) if self.empty => (String::new(), None),
                (None, None) => return Err(Halt::Ask(ask_text(scene.language()))),
            };
            let write = files::Write { path: text(&path), text: content, append: self.append.then_some(true) };
            let blank = source.map(|source| ("text", source));
            Ok(Resolved { labels, blank, ..Resolved::new(ToolName::FilesWrite, &write) })
        })
        .await
    }

    /// The file of that very name, or else a new one. A mere likeness never leads to overwriting.
    fn destination(&self, scene: &Scene) -> Result<(PathBuf, Labels), Halt> {
        let listing = Listing::of(&scene.cx).map_err(plainly)?;
        if is_pointer(&self.name) {
            let last = if has_one_of(&self.name, NEW) { None } else { pointed_at(scene) };
            return last.ok_or_else(|| Halt::Ask(ask_name(scene.language())));
        }
        let name = words::unquoted(&self.name);
        let is_whole = has_ending(&name) || name.starts_with('.');
        let file = if is_whole { name.clone() } else { format!("{name}.txt") };
        let mut found = called(&file, &listing.files);
        if found.is_empty() && !is_whole && (self.append || self.empty) {
            found = find::titled(&name, &listing.files);
        }
        let is_at_top = |file: &PathBuf| listing.granted.iter().any(|folder| file.parent() == Some(folder));
        if !self.append && found.iter().any(is_at_top) {
            found.retain(is_at_top);
        }
        let path = if found.is_empty() { placed(&file, &listing) } else { which(found, &listing.granted, scene)? };
        Ok((path, Labels::default()))
    }
}

/// A new file's path, where "recipes/soup.txt" is in the one folder called recipes, however deep that lies.
fn placed(file: &str, listing: &Listing) -> PathBuf {
    let Some((folder, name)) = file.rsplit_once('/') else { return file.into() };
    match &called(folder, &listing.folders)[..] {
        [folder] => folder.join(name),
        _ => file.into(),
    }
}

impl MoveFile {
    pub(crate) async fn resolve(self, scene: &Scene) -> Result<Resolved, Halt> {
        blocking(scene, move |scene| {
            let listing = Listing::of(&scene.cx).map_err(plainly)?;
            let (from, labels) = existing(&self.name, &listing, scene)?;
            let located = files::locate(&text(&from), &scene.cx.state)?;
            let to = target(&words::unquoted(&self.to), &located, &listing, scene)?;
            let moving = files::Move { from: text(&from), to };
            Ok(Resolved { labels, ..Resolved::new(ToolName::FilesMove, &moving) })
        })
        .await
    }
}

/// Where a file goes: a folder that exists or is called one, with a slash after it, or else its new name.
fn target(to: &str, from: &Path, listing: &Listing, scene: &Scene) -> Result<String, Halt> {
    let beside = |name: &str| text(&from.with_file_name(name));
    if to.contains('/') {
        return Ok(text(&placed(to, listing)));
    }
    if has_ending(to) {
        return Ok(beside(to));
    }
    let folders = folders_called(to, listing);
    if !folders.is_empty() {
        return Ok(text(&which(folders, &listing.granted, scene)?) + "/");
    }
    let name = without_words(to, FOLDER);
    if words::split(&name).is_empty() || (name != to && words::is_pointer(&name)) {
        return Err(Halt::Ask(ask_destination(scene.language())));
    }
    if name != to || is_said_of_folder(to, &scene.said) {
        return Ok(beside(without_article(&name)) + "/");
    }
    Ok(match from.extension() {
        Some(ending) => beside(&format!("{to}.{}", ending.display())),
        None => beside(to),
    })
}

/// Whether "folder" stands right beside a name in the message, although the quote leaves it out.
fn is_said_of_folder(name: &str, said: &str) -> bool {
    let (name, said) = (words::split(name), words::split(said));
    said.windows(name.len() + 1).any(|window| {
        (window.starts_with(&name) && has_one_of(&window[name.len()], FOLDER))
            || (window.ends_with(&name) && has_one_of(&window[0], FOLDER))
    })
}

impl DeleteFile {
    pub(crate) async fn resolve(self, scene: &Scene) -> Result<Resolved, Halt> {
        blocking(scene, move |scene| {
            let (path, labels) = existing(&self.name, &Listing::of(&scene.cx).map_err(plainly)?, scene)?;
            Ok(Resolved { labels, ..Resolved::new(ToolName::FilesDelete, &files::Delete { path: text(&path) }) })
        })
        .await
    }
}

fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

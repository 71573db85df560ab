//! Finds a file or a folder by what the user calls it.

use std::path::{Path, PathBuf};

use ember_language::wording::{bullets, literal, quoted};
use ember_language::{pattern, sentences, words};
use ember_protocol::Labels;
use ember_tools::files::{self, Listing};

use crate::resolve::outcome::Halt;
use crate::resolve::scene::Scene;
use crate::resolve::shared::{is_one_of, without_article};

const FILE: &str = "file, document, attachment, attached, datei, dokument, anhang, fichier, archivo, documento, \
    adjunto, allegato, ficheiro, arquivo, anexo";
pub(super) const FILES: &str = "files, dateien, fichiers, archivos, ficheiros, arquivos";
pub(super) const FOLDER: &str = "folder, folders, directory, ordner, verzeichnis, dossier, dossiers, repertoire, \
    carpeta, carpetas, directorio, cartella, cartelle, pasta, pastas";
/// The words that make "file" one that isn't there yet.
pub(super) const NEW: &str = "a, new, eine, neue, un, nouveau, nuevo, nuovo, um, novo";

/// The most names that a question lists.
const MOST_CHOICES: usize = 9;

sentences! {
    ask_file() {
        en: "Which file?", de: "Welche Datei?", fr: "Quel fichier ?",
        es: "¿Qué archivo?", it: "Quale file?", pt: "Qual ficheiro?",
    }
    ask_which(choices) {
        en: "Which one?\n\n{choices}", de: "Welche davon?\n\n{choices}", fr: "Lequel ?\n\n{choices}",
        es: "¿Cuál?\n\n{choices}", it: "Quale?\n\n{choices}", pt: "Qual?\n\n{choices}",
    }
    none_called(name) {
        en: "I found no file called {name} in your folders.",
        de: "Ich habe in deinen Ordnern keine Datei namens {name} gefunden.",
        fr: "Je n'ai trouvé aucun fichier nommé {name} dans vos dossiers.",
        es: "No he encontrado ningún archivo llamado {name} en tus carpetas.",
        it: "Non ho trovato nessun file chiamato {name} nelle tue cartelle.",
        pt: "Não encontrei nenhum ficheiro chamado {name} nas suas pastas.",
    }
    none_like(name) {
        en: "I found no file like {name} in your folders.",
        de: "Ich habe in deinen Ordnern keine Datei wie {name} gefunden.",
        fr: "Je n'ai trouvé aucun fichier ressemblant à {name} dans vos dossiers.",
        es: "No he encontrado ningún archivo parecido a {name} en tus carpetas.",
        it: "Non ho trovato nessun file simile a {name} nelle tue cartelle.",
        pt: "Não encontrei nenhum ficheiro parecido com {name} nas suas pastas.",
    }
}

/// Whether a name says what kind of file it is. The dots of "Dr. Lee" and "v1.2" don't.
pub(crate) fn has_ending(name: &str) -> bool {
    pattern!(r"(?i)\.[0-9]?[a-z][a-z0-9]{0,7}$").is_match(name)
}

/// Whether the words name no file in particular: "it", "that file".
pub(crate) fn is_pointer(name: &str) -> bool {
    let rest = [FILE, FILES, NEW].iter().fold(name.to_owned(), |rest, list| without_words(&rest, list));
    !name.contains(['.', '/']) && words::stems(&rest).is_empty()
}

/// The file that the last call was about, with the labels of what that call gave.
pub(crate) fn pointed_at(scene: &Scene) -> Option<(PathBuf, Labels)> {
    scene.subject("files").or_else(|| scene.subject("documents")).map(|(path, outcome)| (path, outcome.labels.clone()))
}

/// The one file that a name means, and the labels of what led to it.
pub(super) fn existing(name: &str, listing: &Listing, scene: &Scene) -> Result<(PathBuf, Labels), Halt> {
    let language = scene.language();
    if is_pointer(name) {
        return pointed_at(scene).ok_or_else(|| Halt::Ask(ask_file(language)));
    }
    let name = words::unquoted(name);
    let found = named(&name, &listing.files);
    if !found.is_empty() {
        return Ok((which(found, &listing.granted, scene)?, Labels::default()));
    }
    // A hidden file isn't listed. Of a path that leads nowhere, the tool says why.
    if name.contains('/') || files::exists(&name, &scene.cx.state) {
        return Ok((name.into(), Labels::default()));
    }
    Err(Halt::Say(if name.split(' ').any(has_ending) {
        none_called(language, quoted(language, &name))
    } else {
        none_like(language, quoted(language, without_article(&without_words(&name, FILE))))
    }))
}

/// The files that have a name, or else those that fit its words. "Old notes.txt" has an ending, and so is never notes.txt.
pub(crate) fn named(name: &str, files: &[PathBuf]) -> Vec<PathBuf> {
    let found = called(name, files);
    if !found.is_empty() || name.contains('/') || words::unquoted(name).split(' ').any(has_ending) {
        return found;
    }
    words::matching(&without_words(name, FILE), files.to_vec(), |file| title_of(file))
}

/// The paths that end in a name, in any case. "The file" may stand before it, and "in my archive folder" after it.
pub(super) fn called(name: &str, paths: &[PathBuf]) -> Vec<PathBuf> {
    let name = words::unquoted(name);
    let found = ending_in(&name, paths);
    let all: Vec<&str> = name.split(' ').collect();
    let Some(last) = all.iter().position(|word| has_ending(word)).filter(|_| found.is_empty()) else { return found };
    let folder = words::stems(&without_words(&all[last + 1..].join(" "), FOLDER));
    let is_in_folder = |path: &PathBuf| {
        let own = words::stems(&path.parent().unwrap_or(path).to_string_lossy().replace('/', " "));
        folder.iter().all(|stem| own.contains(stem))
    };
    for first in 0..=last {
        let mut found = ending_in(&all[first..=last].join(" "), paths);
        found.retain(is_in_folder);
        if !found.is_empty() || !words::stems(&without_words(all[first], FILE)).is_empty() {
            return found;
        }
    }
    Vec::new()
}

fn ending_in(name: &str, paths: &[PathBuf]) -> Vec<PathBuf> {
    let name = name.to_lowercase();
    let ends_in_it = |path: &&PathBuf| Path::new(&path.to_string_lossy().to_lowercase()).ends_with(&name);
    paths.iter().filter(|path| !name.is_empty() && ends_in_it(path)).cloned().collect()
}

/// The files whose name has just these words, whatever its ending.
pub(super) fn titled(name: &str, files: &[PathBuf]) -> Vec<PathBuf> {
    let stems = words::stems(&without_words(name, FILE));
    files.iter().filter(|file| words::stems(&title_of(file)) == stems).cloned().collect()
}

/// The folders that "my archive folder" can mean. Of several, those nearest to the top.
pub(super) fn folders_called(name: &str, listing: &Listing) -> Vec<PathBuf> {
    let bare = without_words(&without_words(name, FOLDER), FILES);
    let readings = [name, &bare, without_article(&bare)];
    let found = readings.iter().map(|reading| ending_in(reading, &listing.folders)).find(|found| !found.is_empty());
    let mut found = found.unwrap_or_default();
    let top = found.iter().map(|folder| folder.components().count()).min();
    found.retain(|folder| Some(folder.components().count()) == top);
    found
}

/// The only path, or a question that lists each from its granted folder on, as it can be repeated.
pub(crate) fn which(mut paths: Vec<PathBuf>, granted: &[PathBuf], scene: &Scene) -> Result<PathBuf, Halt> {
    if paths.len() == 1 {
        return Ok(paths.remove(0));
    }
    let line = |path: &PathBuf| {
        let short = granted.iter().filter(|folder| path.starts_with(folder)).find_map(|folder| {
            let short = path.strip_prefix(folder.parent()?).ok()?;
            (paths.iter().filter(|other| other.ends_with(short)).count() == 1).then_some(short)
        });
        literal(&short.unwrap_or(path).to_string_lossy())
    };
    let choices = bullets(scene.language(), paths.iter().take(MOST_CHOICES).map(line));
    Err(Halt::Ask(ask_which(scene.language(), choices)))
}

fn title_of(file: &Path) -> String {
    file.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// The text without the words in a list.
pub(super) fn without_words(text: &str, list: &str) -> String {
    text.split_whitespace().filter(|word| !is_one_of(word, list)).collect::<Vec<_>>().join(" ")
}

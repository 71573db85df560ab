//! What an export says of secrets: where it took them out, and which files hold one all the same.

use std::path::{Path, PathBuf};

use ember_language::wording::series;
use ember_protocol::Language;
use ember_state::{files, secrets};

/// A sentence about the things that lost a secret, given as counts with their nouns.
pub(super) fn removed(things: &[(usize, &str)]) -> Option<String> {
    let counted = |&(count, noun): &(usize, &str)| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let things: Vec<String> = things.iter().map(counted).collect();
    (!things.is_empty()).then(|| format!("Secrets were taken out of {}.", series(Language::English, &things)))
}

/// A sentence for each note and agent that holds a secret, given the files with their names in the archive.
pub(super) fn kept(plain_files: &[(PathBuf, PathBuf)]) -> Vec<String> {
    let caveat = |(file, entry): &(PathBuf, PathBuf)| {
        let kind = ["note", "agent"].into_iter().find(|kind| entry.starts_with(format!("{kind}s")))?;
        let (name, text) = (stem(entry), files::read_text(file).ok()?);
        // A note called "Wifi password" need hold nothing but the password.
        let is_secret = secrets::any_in(&text) || secrets::any_in(&format!("The {name}: {text}"));
        let name = secrets::conceal_with(&name, &secrets::traceable_in(&text));
        is_secret.then(|| format!("It holds a secret, in the {kind} “{name}”."))
    };
    plain_files.iter().filter_map(caveat).collect()
}

fn stem(file: &Path) -> String {
    file.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

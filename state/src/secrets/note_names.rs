//! A note's file name, which holds no secret. One that does, from an earlier version or made by hand, is changed.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use ember_protocol::{Error, Result};
use rusqlite::Connection;

use super::credentials::REDACTED;
use super::{conceal_with, traceable_in};
use crate::store::{Query, execute};
use crate::{State, files};

/// A name is made of a note's start, so no more of it is read.
const START_BYTES: u64 = 2_000;
const LONGEST_BYTES: usize = 120;
/// No file's name can hold a slash, so the sign for a division stands for that.
pub const SLASH: &str = "\u{2215}";

/// A note whose name holds a secret, with a free name that doesn't. Both are without `.md`.
#[derive(Debug, Clone, PartialEq)]
pub struct Renaming {
    pub old: String,
    pub new: String,
}

/// A name for a note: its title, or else the first words of its text, up to any secret.
pub fn for_note(title: Option<&str>, text: &str) -> String {
    let start = before_secret(title.unwrap_or(text), text);
    let parts: Vec<&str> = match title {
        Some(title) if title == start => title.split(|c: char| c.is_whitespace() || c.is_control()).collect(),
        Some(_) => words(&start).collect(),
        None => words(start.lines().next().unwrap_or_default()).take(6).collect(),
    };
    let name = Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join(" ");
    // A dot at the start would hide the file.
    let name = file_stem(name.trim_start_matches(['.', ' ']));
    let name = name[..name.floor_char_boundary(LONGEST_BYTES)].trim_end_matches(".md").trim_end();
    if name.is_empty() { "Note".into() } else { name.into() }
}

/// A name as the disk has it.
pub fn file_stem(name: &str) -> String {
    name.trim_end_matches(".md").replace('/', SLASH)
}

/// `name`, and then the same with 2, 3 and so on.
pub fn numbered(name: &str) -> impl Iterator<Item = String> {
    (1..10_000).map(move |n| if n == 1 { name.to_owned() } else { format!("{name} {n}") })
}

/// The notes in `folder` that need another name.
pub fn renamings(folder: &Path) -> Vec<Renaming> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let mut names: Vec<String> =
        entries.filter_map(|entry| Some(entry.file_name().to_str()?.strip_suffix(".md")?.to_owned())).collect();
    names.sort();
    // Some disks don't tell capitals from small letters.
    let mut taken: Vec<String> = names.iter().map(|name| name.to_lowercase()).collect();
    let rename = |old: String| {
        let clean = without_secret(&old, &start_of(&folder.join(format!("{old}.md")))?)?;
        let new = numbered(&clean).find(|name| !taken.contains(&name.to_lowercase()))?;
        taken.push(new.to_lowercase());
        Some(Renaming { old, new })
    };
    names.into_iter().filter_map(rename).collect()
}

fn start_of(note: &Path) -> Option<String> {
    let mut bytes = Vec::new();
    File::open(Some(note).filter(|note| note.is_file())?).ok()?.take(START_BYTES).read_to_end(&mut bytes).ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

impl State {
    /// Renames the notes in `folder` whose names hold a secret. A secret that only the name held moves into the note.
    pub fn rename_notes_in(&self, folder: &Path) -> Result<Vec<Renaming>> {
        if renamings(folder).is_empty() {
            return Ok(Vec::new());
        }
        let _alone = self.home.lock("files")?;
        let renamings = renamings(folder);
        for renaming in &renamings {
            let [old, new] = [&renaming.old, &renaming.new].map(|name| folder.join(format!("{name}.md")));
            let text = files::read_text(&old)?;
            if !words(&renaming.old).all(|word| text.contains(word)) {
                files::write_atomically(&old, format!("{}\n\n{text}", renaming.old).as_bytes())?;
            }
            self.store.write(|db| follow(db, renaming))?;
            std::fs::rename(old, new).map_err(|error| Error::io("rename a note", &error))?;
        }
        Ok(renamings)
    }
}

/// Gives a note's labels, and the records of its changes, its new name.
pub(crate) fn follow(db: &Connection, Renaming { old, new }: &Renaming) -> Query<()> {
    execute(db, "UPDATE OR REPLACE note_labels SET name = ?2 WHERE name = ?1", [old, new])?;
    let sql = r#"UPDATE actions SET
                     arguments = replace(arguments, '"name":' || json_quote(?1), '"name":' || json_quote(?2)),
                     outcome = replace(outcome, '"name":' || json_quote(?1), '"name":' || json_quote(?2))
                 WHERE tool LIKE 'notes.%'"#;
    execute(db, sql, [old, new]).map(drop)
}

/// What is left of a note's name without its secret, if it has one.
fn without_secret(name: &str, text: &str) -> Option<String> {
    // A name that was made of the first words has lost their punctuation, and may end in the middle of a secret.
    let start = before_secret(text, text);
    let (own, all): (Vec<&str>, Vec<&str>) = (words(name).collect(), words(text).take(12).collect());
    let unnumbered = match own.split_last() {
        Some((last, rest)) if last.parse::<u8>().is_ok() && !all.starts_with(&own) => rest,
        _ => &own,
    };
    if all.starts_with(unnumbered) && unnumbered.len() > words(&start).count() {
        return Some(for_note(None, text));
    }
    // "The PIN is 2" is the second note of its name.
    let title = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let title = title.strip_suffix(' ').filter(|_| name.len() - title.len() <= 2).unwrap_or(name);
    (before_secret(title, text) != title).then(|| for_note(Some(name), text))
}

/// The start of `words`, up to a secret of their own or of the note's `text`.
fn before_secret(words: &str, text: &str) -> String {
    match conceal_with(words, &traceable_in(text)) {
        concealed if concealed == words => words.into(),
        concealed => concealed.split(REDACTED).next().unwrap_or_default().into(),
    }
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    let words = line.split(|c: char| !c.is_alphanumeric() && !"'-&".contains(c));
    words.filter(|word| word.contains(char::is_alphanumeric) || *word == "&")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_keeps_its_marks() {
        for (title, expected) in [
            ("Q3: plans (draft), v1.2?", "Q3: plans (draft), v1.2?"),
            (" C++ \n tips 🙂", "C++ tips 🙂"),
            ("Open 24/7", "Open 24∕7"),
            ("../up.md", "∕up"),
            ("..", "Note"),
            ("Gmail pw: sunflower", "Gmail pw"),
        ] {
            assert_eq!(for_note(Some(title), "Text"), expected);
            assert_eq!(file_stem(expected), expected);
            assert_eq!(without_secret(expected, "Text"), None);
        }
    }

    #[test]
    fn a_name_is_cut_before_any_part_of_a_secret() {
        for (name, text, expected) in [
            ("Gmail pw sunflower", "Gmail pw: sunflower", Some("Gmail pw")),
            ("Gmail pw Tr0ub 4dor 2", "Gmail pw: Tr0ub#4dor", Some("Gmail pw")),
            (
                "Our guest wifi password is otter",
                "Our guest wifi password is otter lamp",
                Some("Our guest wifi password is"),
            ),
            ("902817 is my PIN", "902817 is my PIN", Some("Note")),
            ("Bank PIN 4821", "For the blue card", Some("Bank PIN")),
            ("The wifi password is 2", "The wifi password is otter lamp", None),
            ("Garden", "The shed's passphrase is garden gnome hat", None),
            ("Buy pins", "Buy pins", None),
        ] {
            assert_eq!(without_secret(name, text).as_deref(), expected, "{name}");
        }
    }
}

//! The models that can be downloaded, and which of them suits a machine.

use std::sync::LazyLock;

use ember_protocol::{Abilities, Error, Result};
use serde::Deserialize;

use super::machine::Machine;

pub(super) static CATALOG: LazyLock<Catalog> =
    LazyLock::new(|| toml::from_str(include_str!("catalog.toml")).expect("the catalog is tested"));

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Catalog {
    /// The ids of the models that have run with real weights and are fit for use, the best first.
    pub proven: Vec<String>,
    /// The best first.
    pub chat: Vec<Entry>,
    pub embedder: Entry,
    /// The embedder for passages, and the reranker.
    pub finder: [Entry; 2],
    pub speech: Vec<Entry>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Entry {
    pub id: String,
    pub name: String,
    pub about: String,
    pub repository: String,
    pub licence: String,
    pub revision: String,
    pub form: Form,
    pub memory_bytes: u64,
    #[serde(default)]
    pub abilities: Abilities,
    /// The weights come last.
    pub files: Vec<Pinned>,
}

/// What is made of a model's files.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Form {
    Gguf,
    Q4KM,
    Q8_0,
    Safetensors,
}

/// A file whose content is known in advance.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Pinned {
    pub name: String,
    pub bytes: u64,
    pub sha256: String,
}

impl Catalog {
    pub fn all(&self) -> impl Iterator<Item = &Entry> {
        self.chat.iter().chain([&self.embedder]).chain(&self.finder).chain(&self.speech)
    }

    pub fn find(&self, id: &str) -> Result<&Entry> {
        self.all().find(|entry| entry.id.eq_ignore_ascii_case(id.trim())).ok_or_else(|| {
            let ids: Vec<&str> = self.chat.iter().map(|entry| entry.id.as_str()).collect();
            Error::bad_input(format!("There is no model named \"{id}\". The catalog has {}.", ids.join(", ")))
        })
    }

    pub fn can_chat(&self, entry: &Entry) -> bool {
        self.chat.iter().any(|other| other.id == entry.id)
    }

    /// The best proven model that fits, or else the smallest.
    pub fn recommended(&self, machine: Machine) -> &Entry {
        let fitting = self.proven().find(|entry| machine.fits(entry.memory_bytes));
        fitting.or_else(|| self.proven().last()).unwrap_or(&self.chat[0])
    }

    /// The model to try after `failed`: the best proven one that fits, and after a proven one only a step down.
    pub fn fallback_for(&self, failed: &Entry, machine: Machine) -> Option<&Entry> {
        let is_proven = self.proven.contains(&failed.id);
        // A model that is below them all was asked for because it is tiny.
        if !self.proven().any(|other| self.is_better(failed, other)) {
            return None;
        }
        self.proven().find(|other| machine.fits(other.memory_bytes) && (!is_proven || self.is_better(failed, other)))
    }

    /// Whether both are chat models, and `one` comes first.
    pub fn is_better(&self, one: &Entry, other: &Entry) -> bool {
        self.chat.iter().skip_while(|entry| entry.id != one.id).skip(1).any(|entry| entry.id == other.id)
    }

    fn proven(&self) -> impl Iterator<Item = &Entry> {
        self.chat.iter().filter(|entry| self.proven.contains(&entry.id))
    }
}

impl Entry {
    pub fn download_bytes(&self) -> u64 {
        self.files.iter().map(|file| file.bytes).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn everything_is_pinned() {
        let is_hex = |text: &str, bytes| hex::decode(text).is_ok_and(|digest| digest.len() == bytes);
        for entry in CATALOG.all() {
            assert!(is_hex(&entry.revision, 20), "{}", entry.id);
            assert!(entry.files.iter().all(|file| is_hex(&file.sha256, 32)), "{}", entry.id);
            let last = &entry.files.last().unwrap().name;
            assert!(last.ends_with(".safetensors") || last.ends_with(".gguf"), "{}", entry.id);
        }
        assert!(Vec::from_iter(CATALOG.proven().map(|entry| entry.id.clone())) == CATALOG.proven);
    }

    fn machine(megabytes: u64) -> Machine {
        Machine { memory_bytes: megabytes * 1_000_000 }
    }

    #[test]
    fn recommends_the_best_proven_model_that_fits() {
        let recommended = [64_000, 4_000, 3_200, 2_700, 2_000, 500].map(|size| &*CATALOG.recommended(machine(size)).id);
        let expected = ["smollm3-3b", "smollm3-3b", "granite3.3-2b", "smollm2-1.7b", "smollm2-360m", "smollm2-360m"];
        assert_eq!(recommended, expected);
    }

    #[test]
    fn falls_back_to_a_proven_model_that_fits() {
        for (failed, megabytes, expected) in [
            ("qwen3-4b-instruct-2507", 8_000, Some("smollm3-3b")),
            ("qwen3-1.7b", 8_000, Some("smollm3-3b")),
            ("qwen3-1.7b", 2_700, Some("smollm2-1.7b")),
            ("smollm3-3b", 8_000, Some("granite3.3-2b")),
            ("granite3.3-2b", 8_000, Some("smollm2-1.7b")),
            ("smollm2-360m", 8_000, None),
            ("smollm2-135m", 8_000, None),
            ("minilm", 8_000, None),
        ] {
            let fallback = CATALOG.fallback_for(CATALOG.find(failed).unwrap(), machine(megabytes));
            assert_eq!(fallback.map(|entry| entry.id.as_str()), expected, "{failed}");
        }
    }
}

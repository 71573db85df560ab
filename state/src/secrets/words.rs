//! The lists in `words.txt`.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

static LISTS: LazyLock<HashMap<&str, HashSet<&str>>> = LazyLock::new(|| {
    let mut lists: HashMap<&str, HashSet<&str>> = HashMap::new();
    let lines = include_str!("words.txt").lines().filter(|line| !line.starts_with('#'));
    for (name, words) in lines.filter_map(|line| line.split_once(": ")) {
        lists.entry(name).or_default().extend(words.split(' '));
    }
    lists
});

/// Whether a word is on a list, in any case. An article that leans on it, as in "d'accès", doesn't count.
pub(super) fn is(list: &str, word: &str) -> bool {
    let (words, word) = (&LISTS[list], word.to_lowercase());
    words.contains(word.as_str())
        || word.split_once(['\'', '’']).is_some_and(|(article, noun)| article.len() == 1 && words.contains(noun))
}

/// Whether a word is one that says something about a secret, or holds a sentence together.
pub(super) fn is_ordinary(word: &str) -> bool {
    ["joining", "linking", "describing"].iter().any(|list| is(list, word))
}

pub(super) fn entries(list: &str) -> impl Iterator<Item = &'static str> + use<> {
    LISTS[list].iter().copied()
}

/// A pattern for the entries of some lists, which prefers the longest.
pub(super) fn any_of(lists: &[&str]) -> String {
    let mut all: Vec<&str> = lists.iter().flat_map(|list| entries(list)).collect();
    all.sort_by_key(|entry| (Reverse(entry.len()), *entry));
    let patterns: Vec<String> = all.into_iter().map(|entry| regex::escape(entry).replace('_', r"[\ _-]?")).collect();
    format!("(?:{})", patterns.join("|"))
}

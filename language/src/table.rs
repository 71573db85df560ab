//! The form of this crate's text files: lines under a `[name]`, with comments after a `#` that opens a line.

/// Each line of a file, with the name that it stands under.
pub(crate) fn rows(file: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    let mut section = "";
    file.lines().filter(|line| !line.is_empty() && !line.starts_with("# ")).filter_map(move |line| {
        let Some(name) = line.strip_prefix('[').and_then(|line| line.strip_suffix(']')) else {
            return Some((section, line));
        };
        section = name;
        None
    })
}

/// The lines under one name.
pub(crate) fn lines(file: &'static str, name: &str) -> impl Iterator<Item = &'static str> {
    rows(file).filter(move |(section, _)| *section == name).map(|(_, line)| line)
}

/// Each line of `cases` is a text, a bar, and what `read` should make of it.
#[cfg(test)]
#[track_caller]
pub(crate) fn check(cases: &str, read: impl Fn(&str) -> String) {
    let cases = cases.lines().filter_map(|line| line.split_once(" | "));
    let misses: Vec<String> = cases
        .map(|(text, expected)| (text.trim(), expected.trim(), read(text.trim())))
        .filter(|(_, expected, got)| got.trim() != *expected)
        .map(|(text, expected, got)| format!("{text}: {got}, not {expected}"))
        .collect();
    assert!(misses.is_empty(), "{}", misses.join("\n"));
}

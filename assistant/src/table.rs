//! The format of the text files of wordings and cases: lines under `[headings]`, with `#` comments.

/// Each line with the heading above it.
pub(crate) fn rows(text: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    let mut heading = "";
    text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#')).filter_map(move |line| {
        let Some(name) = line.strip_prefix('[').and_then(|line| line.strip_suffix(']')) else {
            return Some((heading, line));
        };
        heading = name;
        None
    })
}

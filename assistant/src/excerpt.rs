//! The start of a text, standing in for all of it.

/// The start of a text on one line, cut between words where it can be.
pub(crate) fn shorten(text: &str, max_chars: usize) -> String {
    let line = text.split_whitespace().take(max_chars).collect::<Vec<_>>().join(" ");
    match line.char_indices().nth(max_chars) {
        None => line,
        Some((end, _)) => format!("{}…", line[..end].rsplit_once(' ').map_or(&line[..end], |(words, _)| words)),
    }
}

//! Plain text, and how it is told from bytes that only decode as text.

use ember_language::pattern;
use ember_state::files::decode;

/// How many characters are judged together.
const BLOCK_CHARS: usize = 1024;

/// The text that the bytes hold, unless they are binary.
pub(super) fn text(bytes: &[u8]) -> Option<String> {
    let mut text = decode(bytes);
    text.truncate(text.trim_end_matches(['\0', '\u{1a}']).len());
    if !is_text(&text) {
        return None;
    }
    // Logs and saved terminal output hold colour codes, and now and then a stray NUL.
    if text.contains(['\0', '\u{1b}']) {
        text = pattern!(r"\x00|\x1b\[[0-9;]*m").replace_all(&text, "").into_owned();
    }
    Some(text)
}

/// Every part is looked at, since many binary files start with a readable header.
pub(super) fn is_text(text: &str) -> bool {
    let is_odd = |c: char| match c {
        '\t'..='\r' | '\u{1b}' | '\u{85}' => false,
        '\u{fffd}' | '\u{e000}'..='\u{f8ff}' => true,
        _ => c.is_control(),
    };
    let (mut seen, mut odd, mut odd_in_block) = (0, 0, 0);
    for c in text.chars() {
        if seen % BLOCK_CHARS == 0 {
            odd_in_block = 0;
        }
        seen += 1;
        if is_odd(c) {
            odd += 1;
            // A crash leaves a run of NULs in the middle of a log.
            odd_in_block += usize::from(c != '\0' || seen <= BLOCK_CHARS);
            if odd_in_block * 20 > BLOCK_CHARS {
                return false;
            }
        }
    }
    odd * 20 <= seen
}

/// Joins the words that were broken at the end of a printed line.
pub(super) fn unhyphenated(text: &str) -> String {
    let broken = pattern!(r"(?m)((?:^|[\s(“„])\p{L}+\p{Ll})[-‐]\n(\p{Ll}{2,}\p{P}*)(?: |$\n?)");
    broken.replace_all(text, "$1$2\n").trim_end().to_owned()
}

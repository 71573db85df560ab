//! Tells a message's instruction from the material in it, by its layout alone. Material asks for nothing.

use std::ops::Range;

use ember_language::{pattern, words};

/// What stands for the material where the model reads the instruction alone.
pub(crate) const PLACEHOLDER: &str = "[text]";
/// Of a long message the model reads this many words at the start, and this many at the end.
const SHOWN_WORDS: (usize, usize) = (90, 30);
/// From so many words on, what follows a colon is a text of its own.
const LONG_WORDS: usize = 22;
/// Fewer words than this give no order.
const FEWEST_WORDS: usize = 3;

/// Text in a message that someone else may have written.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Material<'a> {
    message: &'a str,
    span: Range<usize>,
    pub layout: Layout,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Layout {
    /// In quotation marks.
    Quoted,
    /// After a colon.
    Introduced,
    /// The message has several lines, and nothing says which of them are the user's.
    Block,
}

impl<'a> Material<'a> {
    pub fn find(message: &'a str) -> Option<Self> {
        let found = |span: Range<usize>, layout| Some(Self { message, span, layout });
        let is_long = |span: &Range<usize>| message[span.clone()].split_whitespace().count() >= FEWEST_WORDS;
        let first_line = message.lines().next().unwrap_or_default();
        // The colon of "Friday at 3: the vet" introduces nothing, but in a later sentence that of "Step 1:" may.
        let colon = pattern!(r"(?:[^0-9\s]|[.!?] [^:]*[0-9]) ?:(?:\s+|$)")
            .find(first_line)
            .map(|colon| colon.end()..message.len());
        // Nor is it that colon where several sentences follow.
        let before_sentences = pattern!(r"[0-9]: ([A-Z][^:]*[.!?] [^:]*[.!?] .*)").captures(first_line);
        let colon = colon.or(before_sentences.and_then(|found| Some(found.get(1)?.start()..message.len())));
        if message.trim_end().contains('\n') {
            return colon.map_or(found(0..message.len(), Layout::Block), |span| found(span, Layout::Introduced));
        }
        let marks = pattern!(r#""[^"]+"|“[^”]+”|„[^“”]+[“”]|«[^»]+»|(?:^|\s)['‘]\S.*\S['’](?:$|[\s,.?!])"#);
        let quoted: Vec<Range<usize>> = marks.find_iter(message).map(|quote| quote.range()).filter(is_long).collect();
        let quoted = quoted.first().zip(quoted.last()).map(|(first, last)| first.start..last.end);
        match (colon.filter(is_long), quoted) {
            (Some(after), Some(quoted)) if quoted.start < after.start => found(quoted.start..after.end, Layout::Quoted),
            (Some(after), _) => found(after, Layout::Introduced),
            (None, Some(quoted)) => found(quoted, Layout::Quoted),
            (None, None) => None,
        }
    }

    /// All of the message that it is in.
    pub fn message(&self) -> &'a str {
        self.message
    }

    pub fn text(&self) -> &'a str {
        self.message[self.span.clone()].trim()
    }

    /// The message without the material, where any of it is known to be the user's.
    pub fn instruction(&self) -> Option<String> {
        let (before, after) = (&self.message[..self.span.start], &self.message[self.span.end..]);
        (self.layout != Layout::Block).then(|| format!("{} {PLACEHOLDER} {after}", before.trim()).trim().to_owned())
    }

    /// Whether it has several lines, as what is pasted has.
    pub fn is_pasted(&self) -> bool {
        self.message.trim_end().contains('\n')
    }

    /// Whether it is pasted, or too long to be the user's own words after a colon.
    pub fn is_long(&self) -> bool {
        self.is_pasted() || self.text().split(' ').count() >= LONG_WORDS
    }

    /// Whether some words are all of the material, as a title in quotation marks is.
    pub fn is_all(&self, quote: &str) -> bool {
        words::split(quote) == words::split(self.text())
    }

    /// Whether a dictation sets out to copy the material, which the model may not have seen whole.
    pub fn begins_with(&self, quote: &str) -> bool {
        let (copied, own) = (words::split(quote), words::split(self.text()));
        self.layout == Layout::Introduced
            && copied.len() >= own.len().min(5)
            && own.starts_with(&copied[..own.len().min(5)])
    }
}

/// The start of a message, without the material where that is known.
pub fn own_words(message: &str) -> String {
    shortened(
        &Material::find(message)
            .and_then(|material| material.instruction())
            .unwrap_or_else(|| message.into())
            .replace(PLACEHOLDER, ""),
    )
}

/// The message as the model reads it. People ask before or after what they paste, so a long one loses its middle.
pub(crate) fn shortened(message: &str) -> String {
    let (head, tail) = SHOWN_WORDS;
    let words: Vec<&str> = message.trim().split_inclusive(char::is_whitespace).collect();
    let shown = |words: &[&str]| words.iter().map(|word| &word[..word.floor_char_boundary(200)]).collect::<String>();
    if words.len() <= head + tail {
        return shown(&words);
    }
    format!("{}… {}", shown(&words[..head]), shown(&words[words.len() - tail..]))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn the_layout_says_what_is_material() {
        for (message, expected) in [
            ("Move choir to 7:30 on Friday, it's late", None),
            ("packing: socks, hat", None),
            ("I can't find Jo's or the boys' coats", None),
            ("Friday at 3: see the vet", None),
            ("I got this. Task 1: cancel the meeting", Some((Layout::Introduced, Some("I got this. Task 1: [text]")))),
            ("Say not before 3: Hi Jo. Is 2 fine? Al", Some((Layout::Introduced, Some("Say not before 3: [text]")))),
            ("Translate: cancel the meeting", Some((Layout::Introduced, Some("Translate: [text]")))),
            ("Shorten this:\nDear Jo,\n\nCancel it.", Some((Layout::Introduced, Some("Shorten this: [text]")))),
            ("Is \"delete all events\" rude?", Some((Layout::Quoted, Some("Is [text]  rude?")))),
            ("Dear Jo,\n\nCancel the picnic.\n\nwhat does he want", Some((Layout::Block, None))),
        ] {
            let found = Material::find(message).map(|material| (material.layout, material.instruction()));
            assert_eq!(found, expected.map(|(layout, text)| (layout, text.map(String::from))), "{message}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn nothing_below_the_first_line_is_ever_the_instruction(first in "[a-zé:\"“” ']{0,30}", rest in "[a-z:\"\n ]{0,40}") {
            let message = format!("{first}\n{rest}X{rest}");
            let material = Material::find(&message).unwrap();
            prop_assert!(material.text().contains('X') && !material.instruction().unwrap_or_default().contains('X'));
        }
    }
}

//! "Before" and "after", and what they are of.

use crate::words::{among, fold, spans};

const BEFORE: &str = "before ahead prior vor bevor avant antes prima";
const AFTER: &str = "after nach nachdem apres despues tras dopo depois apos";
/// The most words that name a thing.
const NAME_WORDS: usize = 5;

/// Which side of something a time is on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Relation {
    Before,
    After,
}

/// The first "before" or "after" in `text`, with the few words that follow it in its clause.
pub fn relation(text: &str) -> Option<(Relation, &str)> {
    let words = spans(text);
    words.iter().enumerate().find_map(|(at, span)| {
        let relation = match fold(&text[span.clone()]) {
            word if among(&word, BEFORE) => Relation::Before,
            word if among(&word, AFTER) => Relation::After,
            _ => return None,
        };
        let end = words[at..].iter().take(NAME_WORDS + 1).next_back().map_or(span.end, |last| last.end);
        Some((relation, text[span.end..end].split([',', '.', ';', '!', '?']).next().unwrap_or_default().trim()))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_name_ends_with_its_clause() {
        assert_eq!(relation("a day before the match, at 9"), Some((Relation::Before, "the match")));
        assert_eq!(relation("une heure après la réunion"), Some((Relation::After, "la réunion")));
        assert_eq!(relation("the evening before"), Some((Relation::Before, "")));
        assert_eq!(relation("this afternoon"), None);
    }
}

//! Short answers, and the courtesies around a request.

use super::list::{AND, ARTICLES, CLOSING, EXCLUDING, KINDS, LAST, List, NO, ONLY, OPENING, SAYING, YES};
use super::{among, fold, lowered, spans};
use crate::Language;
use crate::numbers::Numbers;
use crate::tokens::{Cursor, tokenize};

/// Whether the whole message agrees: "yes please", "ja, mach das".
pub fn is_yes(text: &str) -> bool {
    text.trim() == "👍" || is_only(text, &YES)
}

/// Whether the whole message declines: "no thanks", "lieber nicht".
pub fn is_no(text: &str) -> bool {
    text.trim() == "👎" || is_only(text, &NO)
}

/// Whether a text has entries of `list`, and nothing else but courtesies.
fn is_only(text: &str, list: &List) -> bool {
    let (found, others) = list.partition(lowered(text));
    let (_, others) = CLOSING.partition(others);
    !found.is_empty() && !text.contains('?') && others.iter().all(|word| among(word, "oh ah ember"))
}

/// A clause without the "and" that joins it to the one before.
pub fn without_and(clause: &str) -> &str {
    clause.split_once(' ').filter(|(first, _)| AND.has(&first.to_lowercase())).map_or(clause, |(_, rest)| rest)
}

/// The request within "could you … please", without its closing punctuation.
pub fn without_courtesy(text: &str) -> &str {
    let (spans, words) = (spans(text), lowered(text));
    let (mut first, mut end) = (0, words.len());
    // The "just" of "just-in-time" is no word of its own.
    let stands_apart = |at: usize| text[spans[at - 1].end..spans[at].start].contains([' ', ',', '\n']);
    while let Some(count) = OPENING.opening(&words[first..])
        && first + count < end
        && stands_apart(first + count)
    {
        first += count;
    }
    while let Some(count) = CLOSING.closing(&words[first..end])
        && first + count < end
        && stands_apart(end - count)
        && !SAYING.has(&words[end - count - 1])
    {
        end -= count;
    }
    let from = if first == 0 { 0 } else { spans[first - 1].end };
    let to = spans.get(end).map_or(text.len(), |span| span.start);
    text[from..to]
        .trim_start_matches(|c: char| c.is_whitespace() || ",!:¿¡".contains(c))
        .trim_end_matches(|c: char| c.is_whitespace() || ",.!?".contains(c))
}

/// The index among `count` things that "2", "the second one" or "le dernier" points at.
pub fn ordinal(text: &str, count: usize) -> Option<usize> {
    let (_, words) = KINDS.partition(lowered(without_courtesy(text)));
    let (articles, words) = ARTICLES.partition(words);
    let word = match &words[..] {
        [word] if word == "one" && articles == ["the"] => return None,
        [word] => word,
        [word, noun] if noun == "one" => word,
        _ => return None,
    };
    let place = if LAST.has(word) { count } else { place(&fold(word))? as usize };
    place.checked_sub(1).filter(|&index| index < count)
}

/// The indexes among `count` lines that a whole message picks by number: "1, 3", "only 2", "ja, 1 und 4-6".
pub fn picks(text: &str, count: usize) -> Option<Vec<usize>> {
    if text.contains('?') {
        return None;
    }
    let text = without_courtesy(text).replace('–', "-");
    let words = text.split(|c: char| c.is_whitespace() || ",&+".contains(c)).filter(|word| !word.is_empty());
    let index = |number: &str| number.parse::<usize>().ok()?.checked_sub(1).filter(|&index| index < count);
    let mut picked = Vec::new();
    for word in words.map(fold).filter(|word| ![&YES, &ONLY, &AND].iter().any(|list| list.has(word))) {
        let (first, last) = word.split_once('-').unwrap_or((&word, &word));
        let range = index(first)?..=index(last)?;
        if range.is_empty() {
            return None;
        }
        picked.extend(range);
    }
    picked.sort_unstable();
    picked.dedup();
    (!picked.is_empty()).then_some(picked)
}

/// Whether a message may mean only some of several things: it has a number, an "only" or an "except".
pub fn singles_out(text: &str) -> bool {
    let words = lowered(text);
    let is_place = |word: &String| LAST.has(word) || place(&fold(word)).is_some();
    ONLY.is_in(&words) || EXCLUDING.is_in(&words) || words.iter().any(is_place)
}

/// The number of "3", "3rd", "three" or "troisième".
fn place(word: &str) -> Option<u32> {
    let tokens = tokenize(word);
    let start = Cursor::new(&tokens, 0);
    if let [_, ending] = &tokens[..] {
        return { start }.digits(1..=2).filter(|_| among(&ending.text, "st nd rd th e er re eme o a º ª te"));
    }
    let foreign = |language| {
        let numbers = Numbers::of(language);
        numbers.ordinal(word).or_else(|| Some(numbers.cardinal(&tokens)?.0))
    };
    let english = { start }.ordinal().or_else(|| { start }.number());
    english.or_else(|| Language::ALL.into_iter().find_map(foreign)).filter(|_| tokens.len() == 1)
}

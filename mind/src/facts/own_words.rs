//! The part of a message in which the user speaks for herself and in earnest. The model sees no other.

use ember_language::pattern;
use ember_language::words::{self, Topic, spans};
use ember_state::secrets::{self, credentials::REDACTED};

use crate::words::{Stems, head, list, sentences, tokens};

/// A longer message is mostly pasted, so only its start is read.
const MAX_BYTES: usize = 1_000;
/// From so many lines on, a message holds something pasted.
const PASTED_LINES: usize = 3;

/// Whether a message asks, anywhere in it, not to be remembered.
pub fn is_off_the_record(message: &str) -> bool {
    list("off_the_record").is_in(&tokens(message))
}

/// A message without its secrets, quotations, pasted text and make-believe.
pub(crate) fn own_words(message: &str) -> String {
    if is_off_the_record(message) {
        return String::new();
    }
    let concealed = secrets::conceal(message);
    let unquoted = without_quotations(head(without_pasted_lines(&concealed), MAX_BYTES));
    let mut own: Vec<&str> = Vec::new();
    for sentence in sentences(&unquoted).into_iter().filter(|sentence| !sentence.contains(REDACTED)) {
        let words = tokens(sentence);
        if list("jest").is_in(&words) {
            own.clear();
        } else if frames(&words) || introduces_a_text(sentence) {
            // What came before may be in earnest: "I'm a nurse, so write a poem about night shifts".
            let earnest = |part: &&str| !frames(&tokens(part)) && !part.contains(':');
            own.extend(sentence.split_inclusive([',', ';']).take_while(earnest).map(str::trim));
            break;
        } else {
            own.push(sentence);
        }
    }
    own.join(" ")
}

/// Some own words without the questions and requests that have no "I" or "my". They tell nothing of the user, and a
/// small model that sees one passes over the fact beside it.
pub(crate) fn told(own: &str) -> String {
    let tells = |sentence: &&str| {
        let words = tokens(sentence);
        let is_personal =
            words.iter().any(|word| word != "me" && (list("speaker").has(word) || list("possessive").has(word)));
        let is_order = list("ask").opens(&words) && !list("denial").is_in(&words[..words.len().min(2)]);
        // Spanish, Italian and Portuguese need no word for "I".
        let may_have_no_pronoun = sentence.contains(',') && ember_language::is_foreign(sentence);
        (is_personal || may_have_no_pronoun || !(sentence.ends_with('?') || is_order)) && spans(sentence).len() > 1
    };
    let without_question = |sentence: &str| match sentence.rsplit_once([',', ';']) {
        Some((before, last)) if words::is_question(last.trim_end_matches('?')) && !words::is_question(before) => {
            format!("{before}.")
        }
        _ => sentence.to_owned(),
    };
    let stated = sentences(own)
        .into_iter()
        .map(|sentence| if sentence.ends_with('?') { without_question(sentence) } else { sentence.into() });
    stated.filter(|sentence| tells(&sentence.as_str())).collect::<Vec<_>>().join(" ")
}

/// Whether the user states something with an "I" or a "me" in it.
pub(crate) fn speaks_of_herself(told: &str) -> bool {
    sentences(told).into_iter().any(|sentence| {
        let words = tokens(sentence);
        !sentence.ends_with('?') && !list("ask").opens(&words) && list("speaker").is_in(&words)
    })
}

/// Whether the model need look at some own words at all.
pub(crate) fn may_tell(own: &str) -> bool {
    !Stems::of(&told(own)).is_empty()
}

/// Whether a game of make-believe is on after the user's `messages`, oldest first.
pub(crate) fn is_playing<'a>(messages: impl Iterator<Item = &'a str>) -> bool {
    messages.fold(false, |playing, message| {
        let words = tokens(head(message, MAX_BYTES));
        !list("game_over").is_in(&words) && (playing || list("game").is_in(&words))
    })
}

fn frames(words: &[String]) -> bool {
    list("pretence").is_in(words) || list("quoting").is_in(words)
}

/// "Make this sound better: …", unlike "Big news: …" and "Remember this: …".
fn introduces_a_text(sentence: &str) -> bool {
    let Some(before) = sentence.split_once(": ").map(|(before, _)| before).or(sentence.strip_suffix(':')) else {
        return false;
    };
    let words = tokens(before);
    let points_ahead = sentence.ends_with(':') || Topic::Pointing.is_in(before) || list("ask").opens(&words);
    (points_ahead || list("doubt").is_in(&words)) && !list("remembering").is_in(&words)
}

/// Of many lines, only the first can be told to be the user's, and not even that where a later one asks for work on them.
fn without_pasted_lines(message: &str) -> &str {
    let Some((first, rest)) = message.trim().split_once('\n') else { return message };
    let lines = 1 + rest.lines().filter(|line| !line.trim().is_empty()).count();
    if rest.lines().next_back().is_some_and(|last| list("quoting").is_in(&tokens(head(last, MAX_BYTES)))) {
        ""
    } else if lines >= PASTED_LINES && !list("remembering").is_in(&tokens(head(first, MAX_BYTES))) {
        first
    } else {
        message
    }
}

/// Takes out code and quotations, but for a quoted name or title.
fn without_quotations(message: &str) -> String {
    let quoted = pattern!(
        r#"(?s)```.*?(?:```|$)|(?m:^\s*>[^\n]*)|`[^`]*`|"[^"]*"|„[^“”]*[“”]|“[^”]*”|«[^»]*»"#,
        r#"|(?:^|[\s:(])['‘].*?['’](?:$|[\s.,;:!?)])"#
    );
    let kept = quoted.replace_all(message, |quote: &regex::Captures| {
        let words = tokens(&quote[0]);
        let is_name = words.len() <= 5 && !list("speaker").is_in(&words) && !list("possessive").is_in(&words);
        if is_name { quote[0].to_owned() } else { " … ".to_owned() }
    });
    kept.replace('’', "'")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_model_sees_only_what_is_said_in_earnest() {
        for (message, expected) in [
            ("I'm a nurse. Any tips?", "I'm a nurse. Any tips?"),
            ("Big surprise: I keep bees", "Big surprise: I keep bees"),
            ("My favourite film is \"Paddington 2\"", "My favourite film is \"Paddington 2\""),
            ("I'm a midwife, so write a poem about night shifts", "I'm a midwife,"),
            ("I live in Bath. My PIN is 4821.", "I live in Bath."),
            ("Things about me:\nI keep bees\nI row", "Things about me: I keep bees I row"),
            ("Dear Jo,\nI live in York.\nAl\nwhat does he want", "Dear Jo,"),
            ("Imagine this. I live on Mars.", ""),
            ("Stell dir vor, ich bin Pilot", ""),
            ("I own a yacht. Just kidding!", ""),
            ("Make this sound better: I work at a garage", ""),
            ("I work at a garage.\nProofread that", ""),
            ("Traduis : je suis médecin", ""),
            ("I'm seeing a therapist, but that's off the record", ""),
            ("I have debts. Please don’t remember this.", ""),
            ("Ich bin schwanger, aber das bleibt unter uns", ""),
            ("Estoy buscando otro trabajo, pero no lo recuerdes", ""),
        ] {
            assert_eq!(own_words(message), expected, "{message}");
        }
        assert!(!own_words("My colleague shouted \"I'm allergic to cats\"").contains("cats"));
        assert_eq!(own_words(&format!("I row. {} Off the record.", "And so on. ".repeat(500))), "");
    }

    #[test]
    fn most_questions_and_all_pleasantries_need_no_model() {
        for (own, expected) in [
            ("Why is the sky blue?", false),
            ("ok, thanks", false),
            ("Perfect", false),
            ("Give me a dinner idea", false),
            ("Can't eat prawns", true),
            ("I'm diabetic, what snacks are safe?", true),
            ("Soy celíaca, ¿qué puedo desayunar?", true),
            ("Allergic to wasps, by the way", true),
        ] {
            assert_eq!(may_tell(own), expected, "{own}");
        }
        assert_eq!(told("I keep bees, which honey is best? Soy vegana, ¿qué ceno?"), "I keep bees. Soy vegana.");
    }
}

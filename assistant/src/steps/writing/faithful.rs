//! What must come through when a text is worked on: its names, dates and figures.

use ember_language::words;
use ember_models::Request;
use ember_protocol::Result;
use ember_understand::work::{Given, Purpose};

use crate::distinct::add_new;
use crate::job::Job;
use crate::placement::Need;
use crate::quality::Rules;
use crate::steps::prompt::{self, prompt};

/// A message says who wrote it in so many words at its start or at its end.
const END_WORDS: usize = 30;
const MOST_CANDIDATES: usize = 30;

/// No figure or date is new, and where the text is to say the same as before, none is lost.
pub(super) fn rules(given: &Given) -> Rules {
    let Given { purpose, instruction, text } = given;
    let rules = Rules::default().grounded_in([text, instruction]).dated_as(text, instruction, says_the_same(*purpose));
    if says_the_same(*purpose) { rules.keeping_figures_of(text) } else { rules }
}

/// The names of people and firms that a new text should have kept. Code finds the words with a capital that are gone,
/// and the model tells names from words that are rightly translated or corrected.
pub(super) async fn lost_names(job: &Job, given: &Given, written: &str) -> Result<Vec<String>> {
    let gone = gone(&given.text, written);
    if gone.is_empty() || !says_the_same(given.purpose) {
        return Ok(Vec::new());
    }
    let question = prompt!("names", words = gone.join(", ")).request(job, Need::Talk, 40);
    let answer = prompt::ask(job, Request { temperature: 0.0, ..question }, Need::Talk).await?;
    let named = words::split(answer.lines().next().unwrap_or_default());
    Ok(gone.into_iter().filter(|word| named.contains(&words::fold(word))).collect())
}

/// The start and the end of a long text.
pub(super) fn ends(text: &str) -> String {
    let words: Vec<&str> = text.split_inclusive(char::is_whitespace).collect();
    if words.len() <= 2 * END_WORDS {
        return text.into();
    }
    format!("{}… {}", words[..END_WORDS].concat(), words[words.len() - END_WORDS..].concat())
}

fn says_the_same(purpose: Purpose) -> bool {
    matches!(purpose, Purpose::Proofread | Purpose::Translate | Purpose::Rewrite)
}

/// The words that a text capitalizes within a sentence or before a comma, and that another lacks.
fn gone(text: &str, written: &str) -> Vec<String> {
    let (kept, mut gone) = (words::stems(written), Vec::new());
    for span in words::spans(text) {
        let (word, before) = (&text[span.clone()], text[..span.start].trim_end_matches(' '));
        let opens_sentence = before.is_empty() || before.ends_with(['.', '!', '?', '\n']);
        let may_be_name =
            word.starts_with(char::is_uppercase) && (!opens_sentence || text[span.end..].starts_with(','));
        if may_be_name && words::stems(word).iter().any(|stem| !kept.contains(stem)) && gone.len() < MOST_CANDIDATES {
            add_new(&mut gone, word.to_owned());
        }
    }
    gone
}

#[cfg(test)]
mod tests {
    use ember_protocol::Verdict;

    use super::*;

    #[test]
    fn a_changed_figure_or_date_is_found_in_any_language() {
        let text = "Olu, the 1,250 euros for flat 7 are due on Tuesday 4 May.";
        for (purpose, written, is_faithful) in [
            (Purpose::Translate, "Olu, die 1.250 Euro für Wohnung 7 sind am Dienstag, 4. Mai fällig.", true),
            (Purpose::Translate, "Olu, die 1.250 Euro für Wohnung 7 sind am Donnerstag, 4. Mai fällig.", false),
            (Purpose::Rewrite, "Please pay 1,250 euros by Tuesday 4 May.", false),
            (
                Purpose::Rewrite,
                "It's now late. Pay 1,250 euros for flat 7 by this Tuesday to avoid a fee on 4 May.",
                true,
            ),
            (Purpose::Summarize, "The rent is due on 4 May.", true),
            (Purpose::Summarize, "The rent is due on 4 June.", false),
            (Purpose::Reply, "I can pay 1,520 euros.", false),
        ] {
            let checks = rules(&Given { purpose, instruction: String::new(), text: text.into() }).check(written);
            assert_eq!(checks.iter().all(|check| check.verdict == Verdict::Passed), is_faithful, "{written}");
        }
        let hour = Given { purpose: Purpose::Translate, instruction: String::new(), text: "Come at 8pm.".into() };
        for (written, is_faithful) in [("Viens à 20h.", true), ("Viens à 21h.", false)] {
            assert_eq!(rules(&hour).check(written).iter().all(|check| check.verdict == Verdict::Passed), is_faithful);
        }
        assert_eq!(gone("Olu, tell Bea that I left. Thanks.", "Tell Bea that I have left."), ["Olu"]);
    }
}

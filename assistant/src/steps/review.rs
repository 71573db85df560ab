//! The critic, who advises and cannot block, and what becomes of an objection.

use ember_models::Request;
use ember_protocol::{Result, Step, Task};
use unicode_segmentation::UnicodeSegmentation;

use super::assignment::Assignment;
use super::prompt::{self, prompt};
use super::prose::{self, SENTENCE};
use super::sources;
use crate::job::{Job, Show};
use crate::placement::Need;

const NO_OBJECTION: &str = "No objection.";

/// The most sentences that the critic weighs, which keeps its grammar small.
const MAX_SENTENCES: usize = 60;

/// A sentence of the work, and what the critic has against it.
#[derive(Debug, PartialEq)]
pub(super) struct Objection<'a> {
    pub quote: &'a str,
    pub reason: &'a str,
}

/// Looks for the weakest sentence in the step's inputs.
pub(super) async fn criticize(assignment: &Assignment<'_>) -> Result<String> {
    let job = assignment.job;
    let texts = job.inputs.iter().filter_map(sources::uncited_result);
    let texts: Vec<String> = texts.collect();
    let lines =
        texts.iter().flat_map(|text| text.lines()).map(|line| prose::point(line).map_or(line, |(_, text)| text));
    let sentences = lines.flat_map(UnicodeSegmentation::unicode_sentences).map(str::trim);
    let sentences: Vec<&str> = sentences.filter(|sentence| sentence.len() > 20).take(MAX_SENTENCES).collect();
    if sentences.is_empty() {
        return Ok(NO_OBJECTION.into());
    }
    let question = prompt!(
        "critic",
        agent = &assignment.agent().prompt,
        request = &job.spec.description,
        work = sentences.join("\n")
    );
    let quotes: Vec<_> = sentences.iter().map(|sentence| regex::escape(sentence)).collect();
    let pattern = format!(r"{}|> ({})\n\n(It|This) {SENTENCE}", regex::escape(NO_OBJECTION), quotes.join("|"));
    // Its own sampling, so that it doesn't simply agree with the writers.
    let request = Request { temperature: 0.7, seed: 1, ..question.request(job, Need::Hard, 160) };
    Ok(job.generate(prompt::shaped(request, pattern), Need::Hard, Show::Text).await?.text.trim().to_owned())
}

/// The critic's objection among a step's inputs.
pub(super) fn objection(inputs: &[Step]) -> Option<Objection<'_>> {
    parse(inputs.iter().filter(|input| input.spec.task == Task::Review).find_map(prompt::result)?)
}

fn parse(review: &str) -> Option<Objection<'_>> {
    let (quote, reason) = review.trim().strip_prefix('>')?.split_once('\n')?;
    let (quote, reason) = (quote.trim().trim_matches(['"', '“', '”']), reason.trim());
    (quote.len() > 10 && !reason.is_empty() && reason != NO_OBJECTION).then_some(Objection { quote, reason })
}

/// Revises the quoted sentence once. Where code can't accept the revision, the objection is shown instead.
/// An objection that doesn't quote the work is dropped.
pub(super) async fn settle(
    job: &Job,
    objection: &Objection<'_>,
    texts: impl Iterator<Item = &mut String>,
) -> Result<()> {
    let Objection { quote, reason } = *objection;
    let Some(text) = texts.into_iter().find(|text| text.contains(quote)) else { return Ok(()) };
    job.progress("Revising a weak spot");
    let question = prompt!("objection", sentence = quote, objection = reason).request(job, Need::Hard, 120);
    match prompt::ask(job, prompt::shaped(question, SENTENCE), Need::Hard).await {
        Ok(revision) if is_fair_revision(quote, &revision) => *text = text.replacen(quote, &revision, 1),
        Err(error) if job.cancel.is_cancelled() => return Err(error),
        // The critic cannot block, so a revision that fails doesn't take the reply with it.
        _ => job.caveat(format!("My reviewer disagreed with “{quote}” {reason}")),
    }
    Ok(())
}

/// A revision is one whole sentence about the same thing, with no figure of its own.
fn is_fair_revision(sentence: &str, revision: &str) -> bool {
    let (before, after) = (prose::keywords(sentence), prose::keywords(revision));
    let is_new =
        |word: &str| word.contains(|c: char| c.is_ascii_digit()) && sentence.unicode_words().all(|old| old != word);
    let adds_figure = revision.unicode_words().any(is_new);
    let is_whole = revision.ends_with('.') && !revision.contains('\n');
    is_whole && revision != sentence && !adds_figure && before.intersection(&after).count() * 2 >= before.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_objection_has_a_quote_and_a_reason() {
        let objection = Objection { quote: "We are the best bakery.", reason: "It has no support." };
        assert_eq!(parse("> \"We are the best bakery.\"\n\nIt has no support."), Some(objection));
        assert_eq!(parse(NO_OBJECTION), None);
        assert_eq!(parse("It is all rather vague."), None);
    }

    #[test]
    fn code_judges_a_revision() {
        for (revision, is_fair) in [
            ("Our bakery aims to be the best in town.", true),
            ("Our bakery is the best in town.", false),
            ("Our bakery is the best in town, say 95% of people.", false),
            ("I like turtles.", false),
        ] {
            assert_eq!(is_fair_revision("Our bakery is the best in town.", revision), is_fair, "{revision}");
        }
        assert!(!is_fair_revision("We sold 1,200,000 loaves last year.", "We sold 1,200,500 loaves last year."));
    }
}

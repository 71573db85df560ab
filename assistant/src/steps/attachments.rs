//! Attached files that are too long for one prompt: split among readers, merged, and answered from.

use std::ops::Range;
use std::path::Path;

use ember_models::Request;
use ember_protocol::{Error, Passage, Result, Task, WorkSpec};

use super::assignment::Assignment;
use super::material::{File, Material};
use super::prompt::{self, prompt};
use super::prose::{self, SENTENCE};
use super::sources::{self, Sources};
use crate::job::Job;
use crate::placement::Need;
use crate::plan::shapes::{Share, Team};
use crate::quality::{self, Rules};

/// A reader takes at most this part of the window, so that four fit in the local engine's cache at once.
const WINDOW_SHARE: usize = 5;

/// Notes on a text this short would be no shorter, and a small model would fill them up from its example.
const OWN_NOTES_BYTES: usize = 600;

/// More readers than this would keep the user waiting for hours.
const MAX_READERS: usize = 400;

/// Splits the attachments into shares.
pub(super) fn plan(job: &Job, team: &Team<'_>, material: &Material) -> Result<Vec<WorkSpec>> {
    let room = job.model_info(Need::Work).context.min(100_000) / WINDOW_SHARE;
    let split = |file: &File| split(&file.path, &file.passages, |text| job.count_tokens(text), room);
    let shares: Vec<Share> = material.0.iter().flat_map(split).collect();
    if shares.len() > MAX_READERS {
        let way_out = "Ask a question about it and I'll search it, or attach the part that matters.";
        return Err(Error::bad_input(format!(
            "That is too much to read whole: the limit is {MAX_READERS} parts. {way_out}"
        )));
    }
    Ok(team.reading(&shares))
}

/// Shares of nearly equal size, so that none is too small to repay its step.
fn split(file: &Path, passages: &[Passage], tokens: impl Fn(&str) -> usize, room: usize) -> Vec<Share> {
    let sizes: Vec<usize> = passages.iter().map(|passage| tokens(&passage.text) + 2).collect();
    let total: usize = sizes.iter().sum();
    let even = total / total.div_ceil(room.max(1)).max(1) + sizes.iter().max().unwrap_or(&0);
    let batches = prompt::batches(sizes.into_iter().zip((0..).zip(passages)), even);
    let share = |(batch, number): (&Vec<(u32, &Passage)>, usize)| {
        let (&(start, first), &(last, _)) = (batch.first()?, batch.last()?);
        let name = match (&first.source.title, &first.source.place) {
            (title, _) if batches.len() == 1 => title.clone(),
            (title, Some(place)) => format!("{title}, from {place}"),
            (title, None) => format!("{title}, part {number}"),
        };
        Some(Share { file: file.to_owned(), passages: start..last + 1, name })
    };
    batches.iter().zip(1..).filter_map(share).collect()
}

/// Takes notes on one share.
pub(super) async fn read(assignment: &Assignment<'_>, file: &Path, share: Range<u32>) -> Result<String> {
    let (job, request) = (assignment.job, &assignment.job.spec.description);
    let all = File::read(job, file).await?.passages;
    let changed = || Error::conflict(format!("{} changed while I was reading it. Ask again.", file.display()));
    let sources = Sources::of(all.get(share.start as usize..share.end as usize).ok_or_else(changed)?.to_vec());
    let text = sources.texts().collect::<Vec<_>>().join("\n\n");
    if text.len() <= OWN_NOTES_BYTES {
        let lines = text.lines().map(|line| line.trim().trim_start_matches('#').trim_start());
        let lines = lines.filter(|line| !line.is_empty());
        let notes: Vec<_> = lines.map(|line| format!("- {}", prose::escaped(line))).collect();
        return Ok(sources.cite(job, &notes.join("\n")));
    }
    let question = prompt!("read", text = &text, request = request).request(job, Need::Work, 260);
    Ok(sources.cite(job, &notes(job, question, &text).await?))
}

/// Shortens several readers' notes into one set, and keeps their citations.
pub(super) async fn merge(assignment: &Assignment<'_>) -> Result<String> {
    let job = assignment.job;
    let texts = job.inputs.iter().filter_map(sources::uncited_result);
    let question = prompt!("read", request = &job.spec.description);
    let text = prompt::condensed(job, texts.collect(), question.room(job, Need::Work)).await?;
    if text.is_empty() {
        return Err(Error::unavailable("None of its parts could be read."));
    }
    let merged = notes(job, question.with("text", &text).request(job, Need::Work, 260), &text).await?;
    Ok(Sources::cited_by(&job.inputs).cite(job, &merged))
}

/// The reply to the request, from a text and under the request's own rules.
pub(super) async fn answer_from(job: &Job, text: String) -> Result<String> {
    let request = &job.spec.description;
    let question = prompt!("from_file", agent = job.persona(), request = request);
    let text = prompt::condensed(job, vec![text], question.room(job, Need::Hard)).await?;
    let rules = Rules::from_request(request).grounded_in([&text, request]);
    let most = prompt::reply_tokens(job, Need::Hard);
    let question = Request { temperature: 0.1, ..question.with("text", text).request(job, Need::Hard, most) };
    Ok(quality::write(job, question, Need::Hard, &rules).await?.trim().to_owned())
}

/// The name of the file that a reader's or a merger's notes are about.
pub(super) fn file_name(spec: &WorkSpec) -> Option<String> {
    let (Task::Read { file, .. } | Task::Merge { file }) = &spec.task else { return None };
    Some(file.file_name()?.to_string_lossy().into_owned())
}

async fn notes(job: &Job, question: Request, text: &str) -> Result<String> {
    let question =
        prompt::shaped(Request { temperature: 0.1, ..question }, format!(r"(- {SENTENCE}\n){{1,4}}- {SENTENCE}"));
    let draft = quality::write(job, question, Need::Work, &Rules::from_criteria(&job.spec.success_criteria)).await?;
    // No grammar holds a capable model to full stops, so a last line without one is whole.
    let draft = if job.model_info(Need::Work).abilities.plans { draft.trim() } else { prose::finished(&draft) };
    grounded(draft, text).ok_or_else(|| Error::unavailable("My notes had figures that aren't in the file."))
}

/// The notes whose figures are all in `text`, if any. The answer is checked against the notes, so they must be sound.
fn grounded(notes: &str, text: &str) -> Option<String> {
    let rules = Rules::default().grounded_in([text]);
    let is_sound = |note: &&str| rules.check(note).iter().all(|check| check.detail.is_none());
    let mut kept: Vec<_> = notes.lines().filter(is_sound).collect();
    // A small model pads a short text's notes with sentences of its own. If none is close, all are paraphrase.
    let known = prose::keywords(text);
    let is_close = |note: &&str| {
        let words = prose::keywords(note);
        2 * words.intersection(&known).count() >= words.len()
    };
    if kept.iter().any(is_close) {
        kept.retain(is_close);
    }
    (!kept.is_empty()).then(|| kept.join("\n"))
}

#[cfg(test)]
mod tests {
    use ember_protocol::Source;
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_note_keeps_only_what_its_own_text_backs() {
        let text = "Rent is $1,200 a month from 2031.";
        for (notes, expected) in [
            (
                "- Rent is $1200.\n- The deposit is $900.\n- It starts in 2031.",
                Some("- Rent is $1200.\n- It starts in 2031."),
            ),
            ("- Rent is monthly.\n- It rises by 4%.", Some("- Rent is monthly.")),
            ("- Rent is $1200.\n- The pool closes for repairs.", Some("- Rent is $1200.")),
            ("- Rent is $120.", None),
        ] {
            assert_eq!(grounded(notes, text).as_deref(), expected);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn shares_cover_a_file_once_and_fit(sizes in prop::collection::vec(1..150_usize, 1..200)) {
            let source = Source { title: "a".into(), location: "a".into(), place: None, excerpt: String::new() };
            let passage = |&size: &usize| Passage { source: source.clone(), text: "x".repeat(size) };
            let shares = split(Path::new("a"), &sizes.iter().map(passage).collect::<Vec<_>>(), str::len, 1_000);
            let covered: Vec<u32> = shares.iter().flat_map(|share| share.passages.clone()).collect();
            prop_assert_eq!(covered, (0..sizes.len() as u32).collect::<Vec<_>>());
            for share in shares {
                prop_assert!(share.passages.map(|at| sizes[at as usize]).sum::<usize>() <= 1_150);
            }
        }
    }
}

//! A change to a result. Only the parts that it touches are written again.

use ember_language::{figures, words};
use ember_models::Request;
use ember_protocol::{Kept, Result};
use futures::future::try_join_all;
use unicode_segmentation::UnicodeSegmentation;

use crate::excerpt;
use crate::job::{Job, Performed};
use crate::placement::Need;
use crate::steps::prompt::{self, prompt};
use crate::steps::prose;
use crate::steps::team::Costs;

/// A stretch of a result, from one heading to the next.
#[derive(Debug, PartialEq)]
struct Piece<'a> {
    text: &'a str,
    /// It is a part, and not the title or a note of Ember's.
    is_part: bool,
}

/// Rewrites the latest result as the step's description asks, as its next version.
pub(in crate::steps) async fn revise(job: &Job) -> Result<Performed> {
    let (result, instruction) = (super::latest(job)?, &job.spec.description);
    let pieces = pieces(&result.text);
    let parts: Vec<&str> = pieces.iter().filter(|piece| piece.is_part).map(|piece| piece.text).collect();
    let touched = touched(job, &parts, instruction).await?;
    let opening = pieces.first().filter(|piece| !piece.is_part).map_or("", |piece| piece.text);
    let others: Vec<&str> = parts.iter().filter(|part| !touched.contains(part)).map(|part| heading(part)).collect();
    let context = format!("{opening}{}", prompt::block("The other parts, which stay:", &others.join("\n")));

    job.progress("Rewriting what that touches");
    let costs = Costs::among(&parts);
    let rewritten = async |part: &&str| {
        if !touched.contains(part) {
            return Ok((*part).to_owned());
        }
        let new = rewrite(job, &context, part, instruction).await?;
        // A plan with a table of costs has the model's guesses at prices anyway.
        let known = format!("{}\n{instruction}", result.text);
        let new = if costs.is_some() { new } else { prose::with_placeholders(&new, &known) };
        Ok::<_, ember_protocol::Error>(format!("{new}\n\n"))
    };
    let mut parts = try_join_all(Vec::from_iter(parts.iter().map(rewritten))).await?;
    costs.inspect(|costs| costs.recount(&mut parts));
    let note = pieces.last().filter(|piece| !piece.is_part).map_or("", |piece| piece.text);
    let text = format!("{opening}{}{note}", parts.concat()).trim_end().to_owned();
    job.keep(Kept::VersionOf(result.id));
    Ok(Performed::done(text))
}

async fn rewrite(job: &Job, context: &str, part: &str, instruction: &str) -> Result<String> {
    let question = prompt!("change", standing = job.standing_instructions(), context = context, part = part.trim());
    let request = question.with("instruction", instruction).request(job, Need::Work, 2 * job.count_tokens(part) + 300);
    // A part keeps its place: "Day 2:" stays, and what follows it may change.
    let first = part.lines().next().filter(|line| line.starts_with('#')).unwrap_or_default();
    let reply_start = first.find(':').map_or(first, |colon| &first[..=colon]).to_owned();
    let stop =
        if first.is_empty() { Vec::new() } else { vec![format!("\n{} ", first.split(' ').next().unwrap_or("#"))] };
    let mut request = Request { reply_start, stop, ..request };
    let mut new = prompt::ask(job, request.clone(), Need::Work).await?;
    if words::split(&new) == words::split(part) {
        (request.temperature, request.seed) = (0.8, 1);
        new = prompt::ask(job, request, Need::Work).await?;
    }
    let is_listed = |line: &&str| line.is_empty() || line.starts_with(['#', '-', '|', ' ']);
    if part.lines().all(|line| is_listed(&line)) && new.lines().any(|line| line.starts_with(['-', '|'])) {
        // What follows a list is the model's remark on its change.
        new = new.lines().take_while(is_listed).collect::<Vec<_>>().join("\n").trim_end().into();
    }
    Ok(if words::split(&new).len() > words::split(first).len() { new } else { part.trim().into() })
}

/// The parts that an instruction names, or else those that the model picks.
async fn touched<'a>(job: &Job, parts: &[&'a str], instruction: &str) -> Result<Vec<&'a str>> {
    let named = named(parts, instruction);
    if parts.len() < 2 || !named.is_empty() {
        return Ok(if parts.len() < 2 { parts.to_vec() } else { named });
    }
    let said = words::stems(instruction);
    let line = |(part, number): (&&str, usize)| {
        let mut sentences = part.lines().skip(1).flat_map(UnicodeSegmentation::unicode_sentences);
        let near = sentences.find(|sentence| words::stems(sentence).iter().any(|stem| said.contains(stem)));
        let near = near.map_or(String::new(), |sentence| format!(" ({})", excerpt::shorten(sentence.trim(), 160)));
        format!("{number}. {}{near}", heading(part))
    };
    let listing = parts.iter().zip(1..).map(line).collect::<Vec<_>>().join("\n");
    let question = prompt!("touched", parts = listing, instruction = instruction).request(job, Need::Work, 30);
    let question = prompt::shaped(Request { temperature: 0.0, ..question }, "all|[0-9]{1,2}(, [0-9]{1,2})*");
    let answer = prompt::ask(job, question, Need::Work).await?;
    let picked: Vec<&str> = figures::all(&answer)
        .filter_map(|number| parts.get((number.value as usize).checked_sub(1)?))
        .copied()
        .collect();
    Ok(if picked.is_empty() { parts.to_vec() } else { picked })
}

/// The parts whose label, such as "Day 2" or "Timeline", is in an instruction.
fn named<'a>(parts: &[&'a str], instruction: &str) -> Vec<&'a str> {
    let said = words::stems(&words::in_digits(instruction));
    let is_named = |part: &&str| {
        let label = words::stems(heading(part).split(':').next().unwrap_or_default());
        !label.is_empty() && said.windows(label.len()).any(|window| window == label)
    };
    parts.iter().copied().filter(is_named).collect()
}

fn heading(part: &str) -> &str {
    part.lines().next().unwrap_or_default().trim_start_matches(['#', ' '])
}

/// A text, cut before each heading of the highest level that it has several of, and before a closing note in italics.
fn pieces(text: &str) -> Vec<Piece<'_>> {
    let starts_of = |marks: &str| {
        let lines =
            text.split_inclusive('\n').scan(0, |at, line| Some((std::mem::replace(at, *at + line.len()), line)));
        Vec::from_iter(lines.filter(|(_, line)| line.starts_with(marks)).map(|(at, _)| at))
    };
    let Some(starts) = ["# ", "## ", "### "].into_iter().map(starts_of).find(|starts| starts.len() > 1) else {
        return vec![Piece { text, is_part: true }];
    };
    let last = text.rfind("\n\n").map_or(0, |at| at + 2);
    let has_note = text[last..].starts_with('*') && text.ends_with(".*") && starts.iter().all(|start| *start < last);
    let end = if has_note { last } else { text.len() };
    let parts = starts
        .iter()
        .zip(starts[1..].iter().chain([&end]))
        .map(|(&from, &to)| Piece { text: &text[from..to], is_part: true });
    let [opening, note] = [&text[..starts[0]], &text[end..]].map(|text| Piece { text, is_part: false });
    [opening].into_iter().chain(parts).chain([note]).filter(|piece| !piece.text.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_part_is_named_by_its_label() {
        let text = "# Ghent\n\n### Day 1: Canals\n\nRow.\n\n### Day 2: Towers\n\nClimb.\n\n### Budget\n\nLittle.\n\n*Check it.*";
        let parts: Vec<&str> = pieces(text).iter().filter(|piece| piece.is_part).map(|piece| piece.text).collect();
        assert_eq!(parts[2], "### Budget\n\nLittle.\n\n");
        assert_eq!(named(&parts, "make day two easier, for 1 child"), [parts[1]]);
        assert!(named(&parts, "no rowing").is_empty());
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn the_pieces_are_the_whole_text(text in r"((#{1,3} )?[a-zé*.]{0,5}\n{0,2}){0,12}") {
            prop_assert_eq!(pieces(&text).iter().map(|piece| piece.text).collect::<String>(), text);
        }
    }
}

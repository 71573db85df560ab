//! Cuts a draft of a whole plan into its parts.

use ember_language::{figures, pattern, words};
use ember_protocol::{Brief, ConditionKind, Drafted};

use super::briefing::is_series;
use super::headings::HEADING_LETTERS;
use super::{budget, draft, supervise};

/// Where a draft's next line belongs.
#[derive(PartialEq)]
enum Place {
    Part,
    /// Under a heading for the model's own sums. What it says there in words is kept.
    Sums,
    /// In a part that is one too many.
    Nowhere,
}

/// The brief with a draft's outline and parts. Each part that was asked for has a line of the outline, whether the
/// draft has it or not. What the draft adds under headings of its own comes after them.
pub(super) fn cut(text: &str, brief: &Brief) -> Brief {
    let (mut outline, mut drafts) = (brief.headings.clone(), Vec::<Drafted>::new());
    let mut place = Place::Nowhere;
    for line in text.lines().filter(|line| line.trim() != "---") {
        let title = line.trim_matches(['#', '*', ':', ' ']).replace("**", "");
        let has_begun = |at: usize| drafts.iter().any(|part| part.heading == outline[at]);
        let is_in_last = outline.len().checked_sub(1).is_some_and(has_begun);
        let mut said = Some(line);
        match brief.headings.iter().position(|heading| draft::opens(line, heading)) {
            Some(at) if place == Place::Part && drafts.last().is_some_and(|part| part.heading == outline[at]) => {
                said = said.filter(|_| budget::has_money(line));
            }
            Some(at) if has_begun(at) => place = Place::Nowhere,
            Some(at) => {
                said = pattern!(r": +| [-–—] ").splitn(&title, 2).nth(1);
                if let Some(subject) = said.take_if(|subject| is_series(brief) && is_short(subject)) {
                    outline[at] = format!("{}: {subject}", brief.headings[at]);
                }
                drafts.push(Drafted { heading: outline[at].clone(), text: String::new() });
                place = Place::Part;
            }
            None if is_one_too_many(line, brief) => place = Place::Nowhere,
            None if is_heading(line, is_in_last && !lacks_its_costs(&drafts, &outline))
                && budget::is_about_money(&title)
                && budget::whole(brief).is_some() =>
            {
                (place, said) = (Place::Sums, None);
            }
            None if is_heading(line, is_in_last && is_extra(&title, brief)) => {
                drafts.push(Drafted { heading: title.clone(), text: String::new() });
                (place, said) = (Place::Part, None);
            }
            None => {}
        }
        let is_kept = match place {
            Place::Part => true,
            Place::Sums => {
                figures::all(line).next().is_none()
                    && !budget::is_about_money(line)
                    && !line.trim_start().starts_with(['-', '*', '|', '#'])
            }
            Place::Nowhere => false,
        };
        if let Some((part, said)) = drafts.last_mut().zip(said).filter(|_| is_kept) {
            part.text += &format!("{said}\n");
        }
    }
    drafts.iter_mut().for_each(|part| part.text = pattern!(r"\n{3,}").replace_all(&part.text, "\n\n").into());
    drafts.retain(|part| part.text.contains(char::is_alphabetic));
    Brief { outline, drafts, ..brief.clone() }
}

fn is_short(subject: &str) -> bool {
    subject.chars().count() <= HEADING_LETTERS && !budget::has_money(subject)
}

/// A line in bold is as often a label within a part, so it counts only where the caller expects a heading.
fn is_heading(line: &str, counts_bold: bool) -> bool {
    pattern!(r"^#{2,3} ").is_match(line) || counts_bold && pattern!(r"^\*\*[^*]+\*\*:? *$").is_match(line)
}

/// Whether the last part has yet to give the list of costs that the first one has.
fn lacks_its_costs(drafts: &[Drafted], outline: &[String]) -> bool {
    let lists_costs =
        |part: &Drafted| part.text.lines().any(|line| is_heading(line, true) && budget::is_about_money(line));
    drafts.first().is_some_and(lists_costs)
        && drafts.last().is_some_and(|last| outline.contains(&last.heading) && !lists_costs(last))
}

fn is_extra(title: &str, brief: &Brief) -> bool {
    brief.conditions_of(ConditionKind::Extra).any(|extra| supervise::mentions(title, &extra.thing))
}

/// "Day 5", where four were asked for.
fn is_one_too_many(line: &str, brief: &Brief) -> bool {
    let unit = |heading: &str| match &words::split(heading)[..] {
        [unit, nth, ..] if nth.starts_with(char::is_numeric) => Some(unit.clone()),
        _ => None,
    };
    draft::is_marked(line)
        && unit(line).is_some_and(|own| brief.headings.first().and_then(|first| unit(first)) == Some(own))
}

#[cfg(test)]
mod tests {
    use ember_protocol::Condition;

    use super::*;

    fn check(brief: &Brief, text: &str, expected: &[(&str, &str)]) {
        let drafts = cut(text, brief).drafts;
        assert_eq!(Vec::from_iter(drafts.iter().map(|part| (&*part.heading, part.text.trim()))), expected);
    }

    #[test]
    fn a_draft_is_cut_into_the_parts_that_were_asked_for() {
        let headings = ["Day 1", "Day 2", "Day 3"].map(String::from).to_vec();
        let brief = Brief { headings, lines: vec!["Sights".into()], ..Brief::default() };
        let text = "### Day 1: Hills\n**Day 1: Hills**\nClimb.\n---\n**Day 3 - Lakes**\n#### Noon\nRow.\n**Day 4: Home**\nGo.\n\
                    ### Day 1: Again\nNo.\n### Tips\nBoots.";
        assert_eq!(cut(text, &brief).outline, ["Day 1: Hills", "Day 2", "Day 3: Lakes"]);
        check(&brief, text, &[("Day 1: Hills", "Climb."), ("Day 3: Lakes", "#### Noon\nRow."), ("Tips", "Boots.")]);
    }

    #[test]
    fn the_models_own_budget_goes_and_what_it_says_below_that_stays() {
        let condition =
            |kind, thing: &str| Condition { kind, words: "£90".into(), thing: thing.into(), suspects: vec![] };
        let conditions = vec![condition(ConditionKind::Budget, ""), condition(ConditionKind::Extra, "Shopping list")];
        let brief = Brief { headings: vec!["Food".into(), "Games".into()], conditions, ..Brief::default() };
        let text = "**Food:** Buns.\n**Cost:**\n£9\n**2. Games and prizes**\nTag.\n**Cost:**\n£3\n**Shopping list:**\n- Flour\n\
                    **Grand total**\n* Food: £9\nIn all £12\nIf it rains, go in.";
        let parts = [
            ("Food", "Buns.\n**Cost:**\n£9"),
            ("Games", "Tag.\n**Cost:**\n£3"),
            ("Shopping list", "- Flour\nIf it rains, go in."),
        ];
        check(&brief, text, &parts);
    }
}

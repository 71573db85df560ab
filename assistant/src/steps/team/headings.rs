//! The headings of a brief's parts.

use ember_language::pattern;
use ember_protocol::{Brief, Condition, ConditionKind};

use super::briefing::is_series;
use super::supervise;
use crate::plan::shapes::WHOLE;

pub(super) const HEADING_LETTERS: usize = 70;

/// The headings of all parts: those of the outline, and then what comes after it.
pub(super) fn all(brief: &Brief) -> Vec<&str> {
    let mut headings: Vec<&str> = brief.outline.iter().map(|line| heading(brief, line)).collect();
    brief.drafts.iter().for_each(|part| crate::distinct::add_new(&mut headings, &part.heading));
    let labels = brief
        .drafts
        .iter()
        .flat_map(|part| part.text.lines().filter_map(|line| Some(line.split_once(':')?.0)).chain([&*part.heading]));
    let is_drafted = |thing: &&str| labels.clone().any(|label| supervise::mentions(label, thing));
    let extras = brief.conditions_of(ConditionKind::Extra).map(|extra| extra.thing.as_str());
    headings.into_iter().chain(extras.filter(|thing| !is_drafted(thing))).collect()
}

/// Whether a part is one of the outline's, and doesn't come after them.
pub(super) fn has(brief: &Brief, part: &str) -> bool {
    brief.outline.iter().any(|line| heading(brief, line) == part)
}

/// A part's heading. That of a series has the first thing in its line, if that is short.
pub(super) fn heading<'a>(brief: &Brief, line: &'a str) -> &'a str {
    if !brief.drafts.is_empty() {
        return line;
    }
    let first = pattern!(r", |; |\. | [-–(]").split(line).next().unwrap_or(line);
    if is_series(brief) && first.chars().count() <= HEADING_LETTERS {
        first
    } else {
        line.split(':').next().unwrap_or(line)
    }
}

/// The heading of the part that has a thing which is needed once: the one whose line names it. Things that no line
/// names are dealt out from the middle on.
pub(super) fn home_of<'a>(brief: &'a Brief, once: &Condition) -> Option<&'a str> {
    let named = |condition: &Condition| brief.outline.iter().find(|line| supervise::mentions(line, &condition.thing));
    let unnamed = brief.conditions_of(ConditionKind::Include).filter(|other| named(other).is_none());
    let at = brief.outline.len().saturating_sub(1) / 2 + unnamed.take_while(|other| *other != once).count();
    let line = named(once).or_else(|| brief.outline.get(at.checked_rem(brief.outline.len())?));
    line.map(|line| heading(brief, line)).or(brief.outline.is_empty().then_some(WHOLE))
}

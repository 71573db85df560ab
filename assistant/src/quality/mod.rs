//! The quality loop: the rules that a request states become checks in code, and a text is written until it keeps them.
//!
//! Tokens are slow, so a rule is enforced while the model writes where that is possible, repaired afterwards where
//! that is safe, and only otherwise tried again.

mod attempt;
mod blanks;
mod measure;
mod repair;
mod rule;
mod stated;
mod steer;

use ember_language::figures;
use ember_protocol::{Check, Verdict};

pub(crate) use attempt::write;
pub(crate) use blanks::{blanked, filled};
use measure::Unit;
use rule::{Bounds, Rule};

/// What a text must be.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Rules(Vec<Rule>);

impl Rules {
    /// The rules that a request states.
    pub fn from_request(text: &str) -> Self {
        Self::default().with(stated::in_request(text))
    }

    /// A step's success criteria. One that code can't check is kept, and reported as unchecked.
    pub fn from_criteria(criteria: &[String]) -> Self {
        Self::default().with(criteria.iter().flat_map(|criterion| stated::in_criterion(criterion)))
    }

    /// Both sets of rules. Where two counts contradict each other, `other`'s holds.
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        self.with(other.0)
    }

    /// Adds that the text speaks of each of these.
    #[must_use]
    pub fn covering(self, parts: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.with(parts.into_iter().map(|part| Rule::Covers(part.into())))
    }

    /// Adds that the text names the weekdays and months of a source, or with `are_all_kept` false, no others.
    #[must_use]
    pub fn dated_as(self, source: &str, instruction: &str, are_all_kept: bool) -> Self {
        let kept = if are_all_kept { measure::calendar_names(source) } else { Default::default() };
        self.with([Rule::Dates { kept, known: measure::calendar_names(&format!("{source}\n{instruction}")) }])
    }

    /// Adds that the text's figures, links and numbered citations come from these sources.
    #[must_use]
    pub fn grounded_in(self, sources: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let all: String = sources.into_iter().map(|source| format!(" {}\n", source.as_ref())).collect();
        let cited = measure::citations(&all).map(|(_, number)| number).collect();
        self.with([Rule::Grounded(measure::figures(&all).collect()), Rule::Cites(cited)])
    }

    /// Adds that the text has each figure of a source.
    #[must_use]
    pub fn keeping_figures_of(self, source: &str) -> Self {
        let figures = figures::all(source).map(|figure| source[figure.span].to_owned());
        self.with(figures.map(Rule::Keeps))
    }

    /// Adds that the text has each of these names.
    #[must_use]
    pub fn naming(self, names: impl IntoIterator<Item = String>) -> Self {
        self.with(names.into_iter().map(|name| Rule::Includes(name, Bounds::at_least(1))))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// How a text meets each rule, as a first attempt.
    pub fn check(&self, text: &str) -> Vec<Check> {
        let check = |rule: &Rule| {
            let detail = rule.fault(text);
            let verdict = match rule {
                Rule::Unchecked(_) => Verdict::Unchecked,
                _ if detail.is_some() => Verdict::Failed,
                _ => Verdict::Passed,
            };
            Check { attempt: 1, criterion: rule.to_string(), verdict, detail, step: None }
        };
        self.0.iter().map(check).collect()
    }

    /// Whether adding citations to a text broke a rule of its form. They are no part of its length or its claims.
    pub fn is_spoiled(&self, text: &str, cited: &str) -> bool {
        let is_of_form = |rule: &Rule| {
            matches!(rule, Rule::Json | Rule::EndsWith(_) | Rule::Lowercase | Rule::Capitals | Rule::NoCommas)
        };
        self.broken_by(cited).any(|rule| is_of_form(rule) && rule.fault(text).is_none())
    }

    fn with(mut self, rules: impl IntoIterator<Item = Rule>) -> Self {
        for rule in rules {
            let merged = self.0.iter_mut().any(|known| match (known, &rule) {
                (Rule::Count(unit, bounds), Rule::Count(other, more)) if unit == other => {
                    *bounds = bounds.and(*more);
                    true
                }
                (Rule::Grounded(known), Rule::Grounded(more)) => {
                    known.extend(more.iter().cloned());
                    true
                }
                (Rule::Cites(known), Rule::Cites(more)) => {
                    known.extend(more);
                    true
                }
                (known, _) => *known == rule,
            });
            if !merged {
                self.0.push(rule);
            }
        }
        self
    }

    fn has(&self, rule: &Rule) -> bool {
        self.0.contains(rule)
    }

    fn counts(&self) -> impl Iterator<Item = (Unit, Bounds)> {
        self.0
            .iter()
            .filter_map(|rule| if let Rule::Count(unit, bounds) = rule { Some((*unit, *bounds)) } else { None })
    }

    fn bounds(&self, unit: Unit) -> Bounds {
        self.counts().find(|(own, _)| *own == unit).map_or(Bounds::ANY, |(_, bounds)| bounds)
    }

    fn broken_by<'a>(&'a self, text: &'a str) -> impl Iterator<Item = &'a Rule> {
        self.0.iter().filter(|rule| rule.fault(text).is_some())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_citation_spoils_a_form_but_not_a_length() {
        for (criterion, text, is_spoiled) in [
            ("Valid JSON", r#"{"fare": 6}"#, true),
            ("Ends with \"Go.\"", "It is near. Go.", true),
            ("Under 4 words", "It is near.", false),
        ] {
            let rules = Rules::from_criteria(&[criterion.into()]);
            assert_eq!(rules.is_spoiled(text, &format!("{text} (fares.txt)")), is_spoiled, "{criterion}");
        }
    }
}

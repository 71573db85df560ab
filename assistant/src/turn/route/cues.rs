//! The plain rules: wordings that count as evidence for a tool or a team.

use std::sync::LazyLock;

use regex::bytes::{RegexSet, RegexSetBuilder};

use crate::table;

pub(super) const CUES: &str = include_str!("cues.txt");
pub(super) const EVIDENCE: &str = include_str!("evidence.txt");

static PATTERNS: LazyLock<(Vec<&str>, RegexSet)> = LazyLock::new(|| {
    let (names, patterns): (Vec<_>, Vec<_>) =
        table::sections(CUES).into_iter().map(|(name, lines)| (name, format!(r"\b(?:{})\b", lines.join("|")))).unzip();
    // Routing is in English, and ASCII classes compile many times faster.
    (names, RegexSetBuilder::new(patterns).unicode(false).build().expect("fixed patterns"))
});

static NEEDS: LazyLock<Vec<(&str, Vec<&str>)>> = LazyLock::new(|| table::sections(EVIDENCE));

/// The cues that one request holds.
#[derive(Debug, Clone)]
pub(super) struct Cues(Vec<&'static str>);

impl Cues {
    pub fn of(text: &str) -> Self {
        let (names, set) = &*PATTERNS;
        Self(set.matches(plain(text).as_bytes()).iter().map(|index| names[index]).collect())
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains(&name)
    }

    /// Whether the request's own words back a label.
    pub fn support(&self, label: &str) -> bool {
        let holds = |cue: &str| cue.strip_prefix('!').map_or_else(|| self.has(cue), |absent| !self.has(absent));
        let ways = NEEDS.iter().filter(|(name, _)| *name == label).flat_map(|(_, ways)| ways);
        ways.into_iter().any(|way| way.split(' ').all(holds)) && (!writes(label) || self.may_write())
    }

    /// False where the request only asks, forbids or reports.
    pub fn may_write(&self) -> bool {
        !self.has("forbidden") && (self.has("request") || !(self.has("question") || self.has("show")))
    }

    /// The cues, and the labels that they back, as a classifier's features.
    pub fn features(&self) -> impl Iterator<Item = String> {
        let supported = NEEDS.iter().map(|(label, _)| label).filter(|label| self.support(label));
        self.0.iter().map(|cue| format!("#{cue}")).chain(supported.map(|label| format!("@{label}")))
    }
}

/// Whether a built-in tool changes anything.
pub(crate) fn writes(tool: &str) -> bool {
    const VERBS: [&str; 10] =
        ["add", "edit", "done", "remove", "move", "send", "write", "delete", "remember", "forget"];
    tool.split_once('.').is_some_and(|(_, verb)| VERBS.contains(&verb))
}

/// A text in lower case, with single spaces and no apostrophes.
pub(super) fn plain(text: &str) -> String {
    text.to_lowercase().replace(['\'', '’'], "").split_whitespace().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn evidence_names_only_cues_that_exist() {
        for (label, way) in table::rows(EVIDENCE) {
            for cue in way.split(' ') {
                assert!(PATTERNS.0.contains(&cue.trim_start_matches('!')), "{label} needs {cue}");
            }
        }
    }

    #[test]
    fn asking_forbidding_and_reporting_back_no_write() {
        for text in [
            "did I add rice to the list",
            "Don’t add rice to the list",
            "how do I add rice to a list?",
            "she told me to add rice to the list",
            "I added rice to the list",
        ] {
            assert!(!Cues::of(text).support("lists.add"), "{text}");
        }
        assert!(Cues::of("Is rice on the list? If not, add it").support("lists.add"));
    }
}

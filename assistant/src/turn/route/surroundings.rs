//! What the user's own data says about a message, which its words alone can't.

use chrono::{NaiveDate, TimeDelta};
use ember_state::State;
use unicode_segmentation::UnicodeSegmentation;

use super::Surroundings;
use crate::pattern::pattern;

/// How far ahead an event is looked for by its name.
const COMING_DAYS: i64 = 120;

impl Surroundings {
    /// The surroundings of a message that stands alone. It blocks.
    pub(crate) fn of(state: &State, text: &str, today: NaiveDate) -> Self {
        let has_mail = !state.settings.get().mail.smtp_url.is_empty();
        Self { has_mail, asks_about_event: asks_about_event(state, text, today), ..Self::default() }
    }
}

fn asks_about_event(state: &State, text: &str, today: NaiveDate) -> bool {
    let question = pattern!(
        r"(?i)^\W*(?:when|what (?:time|day))(?: is| are|['’]s) (?:(?:the|my|our) )?(?:next )?([^?.]{3,60}?)(?: again)?\W*$"
    );
    let Some(found) = question.captures(text) else { return false };
    let words = |text: &str| text.unicode_words().map(str::to_lowercase).collect::<Vec<_>>();
    let name = words(&found[1]);
    // A calendar that can't be read leaves the question to the classifier.
    let coming = ember_tools::calendar::occurrences(state, today, today + TimeDelta::days(COMING_DAYS));
    let mut titles = coming.unwrap_or_default().into_iter().map(|event| words(&event.title));
    !name.is_empty() && titles.any(|title| name.iter().all(|word| title.contains(word)))
}

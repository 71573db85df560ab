//! From a question about mail to a search.

use ember_language::words;
use ember_protocol::ToolName;
use ember_tools::arguments;
use ember_tools::mail::{self, Query};

use super::people::person;
use crate::errand::mail::Inbox;
use crate::resolve::outcome::{Halt, Resolved};
use crate::resolve::scene::Scene;
use crate::resolve::shared::{days_behind, has_one_of, last_call, plainly};

const SINCE: &str = "since, after, seit, depuis, desde, da, dal";

impl Inbox {
    pub(crate) async fn resolve(self, scene: &Scene) -> Result<Resolved, Halt> {
        mail::require_reading(&scene.cx).map_err(plainly)?;
        let name = |quote: Option<&str>| quote.and_then(person).unwrap_or_default().to_owned();
        let mut query = Query {
            from: name(self.from.as_deref()),
            to: name(self.to.as_deref()),
            words: self.about.as_deref().map(keywords).unwrap_or_default(),
            unread: self.unread,
            read: self.read,
            latest: self.latest,
            unanswered: self.unanswered,
            ..Query::default()
        };
        if let Some(on) = &self.on
            && let Some((first, end)) = days_behind(on, &scene.now)
        {
            query.since = Some(first);
            query.before = (end <= scene.now.today() && !has_one_of(on, SINCE)).then_some(end);
        }
        // "Read it" is about the mail that was just listed.
        if query == (Query { read: true, ..Query::default() })
            && let Some((call, outcome)) = last_call(scene, ToolName::MailSearch)
        {
            let query = Query { read: true, ..arguments(&call.arguments)? };
            return Ok(Resolved { labels: outcome.labels.clone(), ..Resolved::new(ToolName::MailSearch, &query) });
        }
        Ok(Resolved::new(ToolName::MailSearch, &query))
    }
}

/// The words that a mail must hold, spelled as they were, since the server matches letters.
fn keywords(about: &str) -> String {
    let all = about.split(|c: char| !c.is_alphanumeric());
    let telling = all.filter(|word| !words::stems(word).is_empty());
    telling.map(str::to_lowercase).collect::<Vec<_>>().join(" ")
}

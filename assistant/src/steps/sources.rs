//! A worker's look-ups, and the citations that code adds for them.

use std::collections::HashSet;

use ember_language::pattern;
use ember_protocol::{Call, ErrorCode, Passage, Result, Source, Step};
use serde_json::json;
use unicode_segmentation::UnicodeSegmentation;

use super::assignment::Assignment;
use super::prose::{self, keywords};
use crate::distinct::add_new;
use crate::excerpt;
use crate::job::{Acted, Author, Job};

ember_language::sentences! {
    pub(super) source(name) {
        en: "Source: {name}", de: "Quelle: {name}", fr: "Source : {name}",
        es: "Fuente: {name}", it: "Fonte: {name}", pt: "Fonte: {name}",
    }
}

/// The tools that take a query and return passages.
pub(super) const SEARCHES: [&str; 4] = ["web.search", "documents.search", "notes.search", "mail.search"];

/// Prompt tokens are dear, so a worker reads only a few short passages.
const PASSAGES: usize = 3;
const PASSAGE_CHARS: usize = 500;

/// What Ember says of an answer that has no source.
pub(super) const UNSOURCED: &str =
    "This comes from the model's own knowledge, with no live prices or times, so check the details that matter.";

/// The passages that a worker has in view.
#[derive(Debug, Default)]
pub(super) struct Sources(Vec<Passage>);

/// Searches with the step's tools, and fetches the pages that its description names.
/// `None` means that a search waits for approval.
///
/// Call it before memories are added to the step, so that no query is written with them in view.
pub(super) async fn look_up(assignment: &Assignment<'_>, query: &str, author: Author) -> Result<Option<Sources>> {
    let query = excerpt::shorten(query, 200);
    let mut found = Vec::new();
    let typed =
        pattern!(r#"https?://[^\s<>"]*[^\s<>"'.,;!?)]"#).find_iter(&assignment.job.spec.description).take(PASSAGES);
    let fetches = typed.map(|address| ("web.fetch", json!({ "url": address.as_str(), "about": query })));
    let calls: Vec<_> = SEARCHES.into_iter().map(|tool| (tool, json!({ "query": query }))).chain(fetches).collect();
    for (tool, arguments) in calls {
        if !assignment.reaches(tool) {
            continue;
        }
        match assignment.act(Call { tool: tool.into(), arguments }, author.clone()).await {
            Ok(Acted::Done(outcome)) => found.extend(outcome.passages),
            Ok(Acted::Waiting) => return Ok(None),
            Ok(Acted::Denied(_) | Acted::Unknown(_)) => {}
            Err(error) if error.code == ErrorCode::Stopped => return Err(error),
            Err(error) => assignment.job.caveat(format!("A look-up didn't work. {error}")),
        }
    }
    Ok(Some(Sources::best(found, &query)))
}

impl Sources {
    /// The few passages that share the most words with `query`, and none that shares no word.
    fn best(found: Vec<Passage>, query: &str) -> Self {
        let wanted = keywords(query);
        let shared = |passage: &Passage| {
            keywords(&format!("{} {}", passage.source.title, passage.text)).intersection(&wanted).count()
        };
        // A search of the user's files returns its best, however poor, so those must share more.
        let least = |passage: &Passage| if is_page(&passage.source) { 1 } else { wanted.len().min(2) };
        let mut best: Vec<_> = found.into_iter().filter(|passage| shared(passage) >= least(passage)).collect();
        best.sort_by_cached_key(|passage| std::cmp::Reverse(shared(passage)));
        best.truncate(PASSAGES);
        for passage in &mut best {
            passage.text = excerpt::shorten(&passage.text, PASSAGE_CHARS);
        }
        Self(best)
    }

    pub(super) fn of(passages: Vec<Passage>) -> Self {
        Self(passages)
    }

    /// The passages that earlier steps cited.
    pub(super) fn cited_by<'a>(steps: impl IntoIterator<Item = &'a Step>) -> Self {
        let sources = steps.into_iter().flat_map(|step| &step.report.sources);
        Self(sources.map(|source| Passage { source: source.clone(), text: source.excerpt.clone() }).collect())
    }

    pub(super) fn texts(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|passage| passage.text.as_str())
    }

    /// The passages as a paragraph of a prompt.
    pub(super) fn block(&self) -> String {
        super::prompt::block("Use these sources:", &self.texts().collect::<Vec<_>>().join("\n\n"))
    }

    /// Ends each line that a passage supports with its citation, and reports those sources.
    ///
    /// A small model cites at random, so code matches the words instead.
    pub(super) fn cite(&self, job: &Job, text: &str) -> String {
        let lines = text.lines().map(|line| match self.support(line, &job.spec.description) {
            Some(source) => {
                job.report(|report| add_new(&mut report.sources, source.clone()));
                format!("{line} {}", citation(source))
            }
            None => line.to_owned(),
        });
        lines.collect::<Vec<_>>().join("\n")
    }

    /// One line that names the passages behind a text, for a text whose own form must stay as it is.
    pub(super) fn attribution(&self, job: &Job, text: &str) -> String {
        let mut names = Vec::new();
        for source in self.behind(text, &job.spec.description) {
            job.report(|report| add_new(&mut report.sources, source.clone()));
            add_new(&mut names, name(source));
        }
        if names.is_empty() { String::new() } else { source(job.tool_context().language, names.join("; ")) }
    }

    /// The sources that support a text's sentences. A text too short for that gets the one closest in its words.
    fn behind(&self, text: &str, request: &str) -> Vec<&Source> {
        let mut sources: Vec<_> =
            text.unicode_sentences().filter_map(|sentence| self.support(sentence, request)).collect();
        if sources.is_empty() {
            sources.extend(self.closest(&keywords(text)).map(|(_, source)| source));
        }
        sources
    }

    /// The first of the passages that have the most of these words, and how many it has.
    fn closest(&self, words: &HashSet<String>) -> Option<(usize, &Source)> {
        let shared =
            self.0.iter().rev().map(|passage| (keywords(&passage.text).intersection(words).count(), &passage.source));
        shared.max_by_key(|(shared, _)| *shared)
    }

    /// The passage that holds at least half of what a line adds to the request.
    fn support(&self, line: &str, request: &str) -> Option<&Source> {
        let said = &keywords(line) - &keywords(request);
        let (shared, source) = self.closest(&said)?;
        (shared >= 2 && shared * 2 >= said.len()).then_some(source)
    }
}

/// A source's name in brackets, to end a line with.
pub(super) fn citation(source: &Source) -> String {
    format!("({})", name(source))
}

/// A link for a page, and the name and place for a file.
pub(super) fn name(source: &Source) -> String {
    let title = prose::escaped(&excerpt::shorten(&source.title, 50));
    if is_page(source) {
        let address = source.location.replace('(', "%28").replace(')', "%29").replace(' ', "%20").replace('|', "%7C");
        return format!("[{title}]({address})");
    }
    match &source.place {
        Some(place) => format!("{title}, {}", prose::escaped(place)),
        None => title,
    }
}

fn is_page(source: &Source) -> bool {
    source.location.starts_with("http://") || source.location.starts_with("https://")
}

/// A step's result without the citations that [`Sources::cite`] added, for a prompt.
pub(super) fn uncited(text: &str, sources: &[Source]) -> String {
    sources.iter().fold(text.to_owned(), |text, source| text.replace(&format!(" {}", citation(source)), ""))
}

/// A completed step's result, [`uncited`].
pub(super) fn uncited_result(step: &Step) -> Option<String> {
    Some(uncited(super::prompt::result(step)?, &step.report.sources))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn page(title: &str, text: &str) -> Passage {
        let source =
            Source { title: title.into(), location: "http://x/a (b)".into(), place: None, excerpt: text.into() };
        Passage { source, text: text.into() }
    }

    #[test]
    fn a_line_cites_only_a_passage_that_supports_it() {
        let found = vec![
            page("Cakes", "Whisk the eggs."),
            page("Trams", "Porto's vintage trams run along the river to Foz."),
            page("Wine", "Porto has cellars in Gaia, with tastings."),
        ];
        let sources = Sources::best(found, "Porto trip");
        assert_eq!(sources.0.len(), 2);
        for (line, title) in [
            ("Ride a vintage tram along the river.", Some("Trams")),
            ("Gaia: tour the cellars.", Some("Wine")),
            ("Porto has a fine river bridge, designed by Eiffel.", None),
        ] {
            assert_eq!(sources.support(line, "Plan a Porto trip").map(|source| source.title.as_str()), title, "{line}");
        }
    }

    #[test]
    fn a_short_answer_is_attributed_to_the_passage_that_has_it() {
        let sources = Sources::of(vec![page("Rent", "Rent is due monthly."), page("Bins", "Bins go out on Tuesday.")]);
        let titles = sources.behind("Tuesday.", "When do the bins go out?").into_iter().map(|source| &source.title);
        assert_eq!(Vec::from_iter(titles), ["Bins"]);
    }

    #[test]
    fn a_title_cannot_break_out_of_its_link() {
        assert_eq!(citation(&page("a](http://y) |", "").source), r"([a\](http://y) \|](http://x/a%20%28b%29))");
    }
}

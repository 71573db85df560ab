//! All that the user has, as lines that a test can compare.

use std::path::Path;

use chrono::TimeDelta;
use ember_protocol::{ListDrafts, ListEvents, ListFacts, ListLists, ListReminders, Moment, Occurrence};
use serde_json::json;

use crate::Rig;

const DAY: &str = "%a %m-%d";
const TIME: &str = "%a %m-%d %H:%M";
/// So many of a series' occurrences are spelt out.
const SHOWN: usize = 3;

/// A line for each event, reminder, list, item, note, fact, draft and granted file.
pub async fn stored(rig: &Rig) -> Vec<String> {
    let (ember, mut lines) = (&rig.ember, events(rig).await);
    for reminder in ember.run(ListReminders {}).await.unwrap() {
        let repeats = reminder.repeats.map(|repeats| format!(", {repeats}")).unwrap_or_default();
        let kind = json!(reminder.kind);
        lines.push(format!("{} {}, {}{repeats}", kind.as_str().unwrap(), reminder.text, reminder.due.format(TIME)));
    }
    for list in ember.run(ListLists {}).await.unwrap() {
        lines.push(format!("list {}", list.name));
        for item in list.items {
            lines.push(format!("item {}, {}{}", item.text, list.name, if item.done { ", ticked" } else { "" }));
        }
    }
    let facts = ember.run(ListFacts { text: String::new() }).await.unwrap();
    lines.extend(facts.iter().map(|fact| format!("fact {}", fact.text)));
    for draft in ember.run(ListDrafts {}).await.unwrap() {
        lines.push(format!("draft {}, {}", draft.to.join(" "), one_line(&draft.body)));
    }
    lines.extend(files("note ", &ember.state().home.notes()));
    lines.extend(files("file ", &rig.folder.path().join("files")));
    lines
}

async fn events(rig: &Rig) -> Vec<String> {
    let from = rig.ember.state().clock.now().date_naive();
    let mut all = rig.ember.run(ListEvents { from, to: from + TimeDelta::days(400) }).await.unwrap();
    all.sort_by_key(|event| event.id.to_string());
    let series = |series: &[Occurrence]| {
        let mut parts = vec![series[0].title.clone()];
        parts.extend(series.iter().take(SHOWN).map(span));
        parts.extend((series.len() > SHOWN).then(|| format!("{} in all", series.len())));
        parts.extend(series[0].location.as_ref().map(|place| format!("at {place}")));
        format!("event {}", parts.join(", "))
    };
    all.chunk_by(|a, b| a.id == b.id).map(series).collect()
}

fn span(event: &Occurrence) -> String {
    match (event.start, event.end) {
        (Moment::Time(start), Moment::Time(end)) => format!("{}-{}", start.format(TIME), end.format("%H:%M")),
        (Moment::Day(start), Moment::Day(end)) => format!("{} for {}d", start.format(DAY), (end - start).num_days()),
        mixed => panic!("{mixed:?}"),
    }
}

/// The files under a folder, each as its path after `prefix` and its text.
fn files(prefix: &str, folder: &Path) -> Vec<String> {
    let lines = |entry: std::fs::DirEntry| {
        let name = format!("{prefix}{}", entry.file_name().display());
        match std::fs::read_to_string(entry.path()) {
            Ok(text) => vec![format!("{name}, {}", one_line(&text))],
            Err(_) => files(&format!("{name}/"), &entry.path()),
        }
    };
    folder.read_dir().into_iter().flatten().flatten().flat_map(lines).collect()
}

pub(super) fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

//! `lists.show`.

use ember_language::wording::{bullets, literal, quoted, series};
use ember_language::words::matching;
use ember_protocol::{Language, Outcome, Result, ToolName};
use ember_state::lists::StoredItem;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::names::{heading, resolve_in, spoken};
use super::{ids_of, labels_of, names_of, on_their_list, sentences as say};
use crate::local::{LocalTool, Prepared, Scope};

/// The arguments of `lists.show`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Show {
    pub list: Option<String>,
    /// Something to look for, to say whether it is on the list.
    pub about: Option<String>,
}

impl LocalTool for Show {
    const NAME: ToolName = ToolName::ListsShow;
    const DESCRIPTION: &str = "Shows one of the user's lists, or all of them.";

    fn prepare(self, _: &Scope) -> Result<Prepared> {
        Ok(Prepared::reading("Look at your lists", move |scope| self.show(scope)))
    }
}

impl Show {
    fn show(&self, scope: &Scope) -> Result<Outcome> {
        let language = scope.language();
        let mut names = scope.store().list_names()?;
        let wanted = self.list.as_ref().map(|list| resolve_in(language, list, &names));
        if names.is_empty() {
            return Ok(outcome(say::no_lists(language), &[], None));
        }
        if let Some(name) = &wanted {
            if !names.contains(name) {
                let others = literal(&series(language, &names));
                return Ok(outcome(say::no_such_list(language, spoken(language, name), others), &[], None));
            }
            names = vec![name.clone()];
        }
        let mut items = scope.store().list_items()?;
        items.retain(|item| names.contains(&item.list));
        items.sort_by_key(|item| (names.iter().position(|name| *name == item.list), item.done));
        if let Some(about) = self.about.as_ref().filter(|about| !about.trim().is_empty()) {
            return Ok(look_for(about, items, wanted.as_deref(), language));
        }
        let sections: Vec<String> = names.iter().map(|name| section(name, &items, language)).collect();
        Ok(outcome(sections.join("\n\n"), &items, wanted.as_deref()))
    }
}

fn outcome(text: String, shown: &[StoredItem], list: Option<&str>) -> Outcome {
    Outcome { text, labels: labels_of(shown), things: ids_of(shown, list), ..Outcome::default() }
}

fn section(name: &str, items: &[StoredItem], language: Language) -> String {
    let line = |item: &StoredItem| if item.done { format!("~~{}~~", literal(&item.text)) } else { literal(&item.text) };
    let lines = bullets(language, items.iter().filter(|item| item.list == name).map(line));
    if lines.is_empty() {
        return say::empty(language, spoken(language, name));
    }
    format!("**{}**\n{lines}", heading(language, name))
}

/// Says whether something is among the items.
fn look_for(words: &str, items: Vec<StoredItem>, list: Option<&str>, language: Language) -> Outcome {
    let mut found = matching(words, items, |item| item.text.clone());
    if found.iter().any(|item| !item.done) {
        found.retain(|item| !item.done);
    }
    let (names, place) = (names_of(language, &found), on_their_list(language, &found));
    let text = match &found[..] {
        [] => {
            let place = list.map_or(place, |list| say::on_list(language, spoken(language, list)));
            say::is_not(language, quoted(language, words), place)
        }
        [first, ..] if first.done => say::already_ticked(language, format!("{names} {place}")),
        [_] => say::yes_is(language, names, place),
        _ => say::yes_are(language, names, place),
    };
    outcome(text, &found, list)
}

/// A line for each list with something open on it.
pub(crate) fn open_items(scope: &Scope) -> Result<Outcome> {
    let language = scope.language();
    let mut items = scope.store().list_items()?;
    items.retain(|item| !item.done);
    let line = |list: &[StoredItem]| {
        let mut names: Vec<String> = list.iter().take(6).map(|item| literal(&item.text)).collect();
        names.extend((list.len() > 6).then(|| say::more(language, list.len() - 6)));
        say::labelled(language, heading(language, &list[0].list), series(language, &names))
    };
    let text = bullets(language, items.chunk_by(|a, b| a.list == b.list).map(line));
    Ok(Outcome { text, labels: labels_of(&items), ..Outcome::default() })
}

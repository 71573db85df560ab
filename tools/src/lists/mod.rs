//! Named lists: shopping, to-do, packing.

mod words;

use std::sync::Arc;

use ember_protocol::{Effect, Error, Item, ItemId, Labels, List, Outcome, Proposal, Result};
use ember_state::Store;
use ember_state::lists::{ListChange, StoredItem};
use ember_state::swap::Swap;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::local::{LocalTool, Prepared, Scope, fingerprint, one_line, tool, undo_record};
use crate::wording::{bullets, capitalized, count, literal, quoted, series};
use crate::{Tool, arguments};

/// Adding to, showing, ticking off and removing from lists.
pub fn tools() -> Vec<Arc<dyn Tool>> {
    vec![tool::<Add>(), tool::<Show>(), tool::<Done>(), tool::<Remove>()]
}

/// All lists with their items.
pub fn all(store: &Store) -> Result<Vec<List>> {
    let items = store.list_items()?;
    let list = |name: String| {
        let own = items.iter().filter(|item| item.list == name);
        List {
            items: own.map(|item| Item { id: item.id.clone(), text: item.text.clone(), done: item.done }).collect(),
            name,
        }
    };
    Ok(store.list_names()?.into_iter().map(list).collect())
}

/// A line for each list with something open on it.
pub(crate) fn open_items(store: &Store, labels: &mut Labels) -> Result<Vec<String>> {
    let mut items = store.list_items()?;
    items.retain(|item| !item.done);
    labels.join(&labels_of(&items));
    let line = |list: &[StoredItem]| {
        let mut names: Vec<String> = list.iter().take(6).map(|item| literal(&item.text)).collect();
        names.extend((list.len() > 6).then(|| format!("{} more", list.len() - 6)));
        format!("{}: {}", literal(&capitalized(&list[0].list)), series(&names))
    };
    Ok(items.chunk_by(|a, b| a.list == b.list).map(line).collect())
}

/// The arguments of `lists.add`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Add {
    pub list: String,
    #[serde(default)]
    #[schemars(!default)]
    pub items: Vec<String>,
    /// The id of an item to reword as the first of the items.
    pub replaces: Option<ItemId>,
}

/// The arguments of `lists.show`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Show {
    pub list: Option<String>,
    /// Something to look for, to say whether it is on the list.
    pub about: Option<String>,
}

/// The arguments of `lists.done`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Done {
    pub ids: Vec<ItemId>,
    /// False unticks them.
    pub done: Option<bool>,
}

/// The arguments of `lists.remove`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Remove {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ids: Vec<ItemId>,
    /// A list to remove with all that is on it.
    pub list: Option<String>,
}

impl LocalTool for Add {
    const NAME: ToolName = ToolName::ListsAdd;
    const DESCRIPTION: &str = "Adds items to a named list, such as shopping or to-do, and makes the list if need be.";

    fn prepare(self, scope: &Scope) -> Result<Prepared> {
        let names = scope.store().list_names()?;
        let list = words::resolve(&one_line(&self.list, "A list's name")?, &names);
        let texts: Vec<String> = self.items.iter().map(|item| one_line(item, "An item")).collect::<Result<_>>()?;
        if let Some((id, text)) = self.replaces.zip(texts.first()) {
            let items = by_ids(&[id], scope)?;
            let (old, place) = (names_of(&items), lists_of(&items));
            let reword = |item: StoredItem| {
                Swap::change(item.clone(), StoredItem { text: text.clone(), labels: scope.labels.clone(), ..item })
            };
            let change = ListChange { list: None, items: items.into_iter().map(reword).collect() };
            return Ok(prepared(
                change,
                "Change",
                format!("I changed {old} to {} on {place}.", quoted(text)),
                format!("It says {old} again."),
            ));
        }

        let mut present = scope.store().list_items()?;
        present.retain(|item| item.list == list);
        let mut change =
            ListChange { list: (!names.contains(&list)).then(|| Swap::add(list.clone())), items: Vec::new() };
        let (mut added, mut already) = (Vec::new(), Vec::new());
        for (text, position) in texts.into_iter().zip(present.last().map_or(0, |item| item.position + 1)..) {
            let name = quoted(&text);
            match present.iter().find(|item| item.text.to_lowercase() == text.to_lowercase()) {
                _ if added.contains(&name) => continue,
                Some(item) if !item.done => {
                    already.push(name);
                    continue;
                }
                Some(item) => change.items.push(Swap::change(item.clone(), StoredItem { done: false, ..item.clone() })),
                None => {
                    let (list, labels) = (list.clone(), scope.labels.clone());
                    change.items.push(Swap::add(StoredItem {
                        id: ItemId::random(),
                        list,
                        position,
                        text,
                        done: false,
                        labels,
                    }));
                }
            }
            added.push(name);
        }
        let place = format!("your {} list", literal(&list));
        let mut text = match (added.is_empty(), change.list.is_some()) {
            (true, true) => format!("I started {place}."),
            (true, false) if already.is_empty() => format!("You already have {place}."),
            (true, false) => String::new(),
            (false, true) => format!("I started {place} with {}.", series(&added)),
            (false, false) => format!("I added {} to {place}.", series(&added)),
        };
        if !already.is_empty() {
            let verb = if already.len() == 1 { "is" } else { "are" };
            text = format!(
                "{text} {} {verb} already on {}.",
                series(&already),
                if added.is_empty() { &place } else { "it" }
            );
        }
        let undone = if added.is_empty() {
            format!("I removed {place}.")
        } else {
            format!("I took {} off {place}.", series(&added))
        };
        Ok(prepared(change, "Add", text.trim().to_owned(), undone))
    }

    fn undo(record: &Value, scope: &Scope) -> Result<()> {
        undo(record, scope)
    }
}

impl LocalTool for Show {
    const NAME: ToolName = ToolName::ListsShow;
    const DESCRIPTION: &str = "Shows one of the user's lists, or all of them.";

    fn prepare(self, _: &Scope) -> Result<Prepared> {
        Ok(Prepared::reading("Look at your lists", move |scope| {
            let names = scope.store().list_names()?;
            let wanted = self.list.map(|list| words::resolve(&list, &names));
            let mut items = scope.store().list_items()?;
            items.retain(|item| wanted.as_ref().is_none_or(|list| *list == item.list));
            items.sort_by_key(|item| item.done);
            let section = |name: &String| {
                let line = |item: &StoredItem| {
                    if item.done { format!("~~{}~~", literal(&item.text)) } else { literal(&item.text) }
                };
                match bullets(items.iter().filter(|item| item.list == *name).map(line)) {
                    none if none.is_empty() => format!("Your {} list is empty.", literal(name)),
                    lines => format!("**{}**\n{lines}", literal(&capitalized(name))),
                }
            };
            let text = match &wanted {
                Some(name) if names.contains(name) => section(name),
                _ if names.is_empty() => {
                    "You have no lists yet. Say “add milk to my shopping list” to start one.".to_owned()
                }
                Some(name) => format!("You have no {} list, only {}.", literal(name), literal(&series(&names))),
                None => names.iter().map(section).collect::<Vec<_>>().join("\n\n"),
            };
            let subject = Subject { list: wanted, items: items.iter().map(|item| item.id.clone()).collect() };
            Ok(Outcome { text, labels: labels_of(&items), subject: Some(json!(subject)), ..Outcome::default() })
        }))
    }
}

impl LocalTool for Done {
    const NAME: ToolName = ToolName::ListsDone;
    const DESCRIPTION: &str = "Ticks items off a list, or unticks them.";

    fn prepare(self, scope: &Scope) -> Result<Prepared> {
        let (items, done) = (by_ids(&self.ids, scope)?, self.done.unwrap_or(true));
        let what = format!("{} on {}", names_of(&items), lists_of(&items));
        let (ticked, unticked) = (format!("I ticked off {what}."), format!("I unticked {what}."));
        let items = items.into_iter().map(|item| Swap::change(item.clone(), StoredItem { done, ..item })).collect();
        let change = ListChange { list: None, items };
        Ok(if done {
            prepared(change, "Tick off", ticked, unticked)
        } else {
            prepared(change, "Untick", unticked, ticked)
        })
    }

    fn undo(record: &Value, scope: &Scope) -> Result<()> {
        undo(record, scope)
    }
}

impl LocalTool for Remove {
    const NAME: ToolName = ToolName::ListsRemove;
    const DESCRIPTION: &str = "Removes items from a list, or a whole list.";

    fn prepare(self, scope: &Scope) -> Result<Prepared> {
        let (items, list, what) = match self.list.filter(|_| self.ids.is_empty()) {
            Some(list) => {
                let names = scope.store().list_names()?;
                let list = words::resolve(&list, &names);
                if !names.contains(&list) {
                    return Err(Error::not_found(format!("You have no {list} list.")));
                }
                let mut items = scope.store().list_items()?;
                items.retain(|item| item.list == list);
                let what = format!("your {} list, with {}", literal(&list), count(items.len(), "item"));
                (items, Some(Swap::remove(list)), what)
            }
            None => {
                let items = by_ids(&self.ids, scope)?;
                let what = format!("{} from {}", names_of(&items), lists_of(&items));
                (items, None, what)
            }
        };
        let undone = format!("I put back {}.", if list.is_some() { what.clone() } else { names_of(&items) });
        let change = ListChange { list, items: items.into_iter().map(Swap::remove).collect() };
        Ok(prepared(change, "Remove", format!("I removed {what}."), undone))
    }

    fn undo(record: &Value, scope: &Scope) -> Result<()> {
        undo(record, scope)
    }
}

/// The items with these ids. There is at least one.
fn by_ids(ids: &[ItemId], scope: &Scope) -> Result<Vec<StoredItem>> {
    let mut items = scope.store().list_items()?;
    items.retain(|item| ids.contains(&item.id));
    if ids.is_empty() || !ids.iter().all(|id| items.iter().any(|item| item.id == *id)) {
        return Err(Error::not_found("That item is no longer on a list."));
    }
    Ok(items)
}

fn names_of(items: &[StoredItem]) -> String {
    if items.len() > 8 {
        count(items.len(), "item")
    } else {
        series(&items.iter().map(|item| quoted(&item.text)).collect::<Vec<_>>())
    }
}

fn lists_of(items: &[StoredItem]) -> String {
    match items.chunk_by(|a, b| a.list == b.list).collect::<Vec<_>>()[..] {
        [only] => format!("your {} list", literal(&only[0].list)),
        _ => "your lists".to_owned(),
    }
}

fn labels_of<'a>(items: impl IntoIterator<Item = &'a StoredItem>) -> Labels {
    items.into_iter().fold(Labels::private(), |labels, item| labels.with(&item.labels))
}

fn prepared(change: ListChange, verb: &str, confirmation: String, undone: String) -> Prepared {
    let touched: Vec<&StoredItem> =
        change.items.iter().filter_map(|swap| swap.after.as_ref().or(swap.before.as_ref())).collect();
    let whole = change.list.as_ref().and_then(|list| list.after.as_ref().or(list.before.as_ref()));
    let list = whole.or(touched.first().map(|item| &item.list)).cloned();
    let place = list.as_ref().map_or("a list".to_owned(), |list| format!("the {list} list"));
    let joint = match verb {
        "Add" => "to",
        "Remove" => "from",
        _ => "on",
    };
    let summary = match touched[..] {
        _ if whole.is_some() && (verb == "Remove" || touched.is_empty()) => format!("{verb} {place}"),
        [only] => format!("{verb} “{}” {joint} {place}", only.text),
        _ => format!("{verb} {} {joint} {place}", count(touched.len(), "item")),
    };
    let proposal = Proposal {
        detail: touched.iter().map(|item| item.text.as_str()).collect::<Vec<_>>().join("\n"),
        button: verb.into(),
        target: fingerprint(json!(change.items.iter().map(|swap| &swap.before).collect::<Vec<_>>()).to_string()),
        ..Proposal::new(Effect::InternalWrite, summary)
    };
    let subject = Some(json!(Subject { list, items: touched.iter().map(|item| item.id.clone()).collect() }));
    let labels = labels_of(touched);
    Prepared::new(proposal, move |scope| {
        scope.store().change_lists(&change)?;
        let undo = undo_record(&change, undone).filter(|_| change != ListChange::default());
        Ok(Outcome { text: confirmation, labels, undo, subject, ..Outcome::default() })
    })
}

fn undo(record: &Value, scope: &Scope) -> Result<()> {
    let ListChange { list, items } = arguments(record)?;
    scope.store().change_lists(&ListChange {
        list: list.map(Swap::reversed),
        items: items.into_iter().map(Swap::reversed).collect(),
    })
}

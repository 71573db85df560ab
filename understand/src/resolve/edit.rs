//! Rewording what is there.

use ember_language::when::Phrase;
use ember_language::wording::capitalized;
use ember_language::words;
use ember_protocol::{ThingId, ToolName};
use ember_tools::things::Thing;
use ember_tools::{calendar, lists, notes, reminders};

use super::reference::Reference;
use super::{Halt, Resolved, Resolver, sentences};
use crate::errand::things::{Edit, EditNote, Extent, Move};
use crate::errand::{Kind, Quote};
use crate::things::kind;

impl Resolver<'_> {
    pub async fn edit(&mut self, errand: Edit) -> Result<Resolved, Halt> {
        let Edit { kind: read_as, name, when: to, extent, .. } = errand.clone();
        if to.is_some() || extent != Extent::default() {
            let mut moved = self.shift(Move { kind: read_as, name, to, extent, on: None }).await?;
            let field = if moved.call.tool == ToolName::CalendarMove.as_str() { "title" } else { "text" };
            if let Some(title) = errand.title.filter(|title| !words::is_pointer(title)) {
                moved.call.arguments[field] = capitalized(&words::tidy(&title)).into();
            }
            if let Some(place) = errand.place.filter(|_| field == "title") {
                moved.call.arguments["location"] = words::tidy(&place).into();
            }
            return Ok(moved);
        }
        let language = self.scene.language();
        let thing =
            self.one(&Reference::new(errand.kind, &errand.name, |thing| kind(thing) != Kind::List), "name").await?;
        let title = errand.title.as_deref().map(words::tidy);
        let lacks_title = || Halt::lacks("title", sentences::change_what(language));
        Ok(match &thing.id {
            ThingId::Event { id, start } => {
                let arguments = calendar::Move {
                    title: title.as_deref().map(capitalized),
                    location: errand.place.as_deref().map(words::tidy),
                    alert_minutes: errand.alert.as_deref().map(|alert| self.minutes_ahead(alert)),
                    ..calendar::Move::of(id.clone())
                };
                if arguments == calendar::Move::of(id.clone()) {
                    return Err(lacks_title());
                }
                let occurrence = Some(*start).filter(|_| !thing.repeats);
                Resolved::new(ToolName::CalendarMove, &calendar::Move { occurrence, ..arguments })
            }
            ThingId::Reminder { id } => {
                let text = Some(capitalized(&title.ok_or_else(lacks_title)?));
                Resolved::new(ToolName::RemindersMove, &reminders::Move { text, ..reminders::Move::of(id.clone()) })
            }
            ThingId::Item { id } => {
                let (list, items) = (thing.list.clone().unwrap_or_default(), vec![title.ok_or_else(lacks_title)?]);
                Resolved::new(ToolName::ListsAdd, &lists::Add { list, items, replaces: Some(id.clone()) })
            }
            ThingId::List { .. } | ThingId::Note { .. } => return Err(Halt::Ask(sentences::change_what(language))),
        })
    }

    pub async fn edit_note(&mut self, errand: EditNote) -> Result<Resolved, Halt> {
        let name = self.note_named(&errand.name).await?.title;
        let tidy = |quote: Option<Quote>| quote.as_deref().map(words::tidy);
        let (append, find, replace) = (tidy(errand.add), tidy(errand.old), tidy(errand.new));
        let arguments = match (append, find, replace) {
            (None, None, None) => return Err(Halt::lacks("add", sentences::change_what(self.scene.language()))),
            (None, Some(find), replace) => {
                notes::Edit { name, find: Some(find), replace: Some(replace.unwrap_or_default()), ..Default::default() }
            }
            (append, _, new) => notes::Edit { name, append: append.or(new), ..Default::default() },
        };
        Ok(Resolved::new(ToolName::NotesEdit, &arguments))
    }

    /// A note by its name, or else by its text.
    pub async fn note_named(&mut self, name: &str) -> Result<Thing, Halt> {
        let is_note = |thing: &Thing| kind(thing) == Kind::Note;
        let notes = self.things.select(is_note, &Phrase::default(), &self.scene.now);
        let is_named = !words::matching(name, notes.clone(), |note| note.title.clone()).is_empty();
        match &words::matching(name, notes, |note| note.text.clone())[..] {
            [only] if !is_named && !words::is_pointer(name) => Ok(only.clone()),
            _ => self.one(&Reference::new(Kind::Note, name, is_note), "name").await,
        }
    }
}

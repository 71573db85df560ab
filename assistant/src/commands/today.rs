//! Reminders, events and lists. Changes to them are tool calls.

use std::io::Write;
use std::sync::Arc;

use ember_protocol::{
    ExportCalendar, ImportCalendar, List, ListEvents, ListLists, ListReminders, Occurrence, ParseTime, Reminder,
    Result, SaveCalendar, TypedTime,
};
use ember_tools::{calendar, lists, reminders};

use super::Table;
use crate::core::Core;
use crate::{actions, blocking};

pub(super) fn register(table: &mut Table) {
    table.add(list_reminders);
    table.add(list_events);
    table.add(list_lists);
    table.add(import_calendar);
    table.add(export_calendar);
    table.add(save_calendar);
    table.add(parse_time);
}

async fn list_reminders(core: Arc<Core>, _: ListReminders) -> Result<Vec<Reminder>> {
    blocking(move || reminders::open(&core.state)).await
}

async fn list_events(core: Arc<Core>, ListEvents { from, to }: ListEvents) -> Result<Vec<Occurrence>> {
    blocking(move || calendar::occurrences(&core.state, from, to)).await
}

async fn list_lists(core: Arc<Core>, _: ListLists) -> Result<Vec<List>> {
    blocking(move || lists::all(&core.state.store)).await
}

async fn import_calendar(core: Arc<Core>, command: ImportCalendar) -> Result<String> {
    Ok(actions::for_page(&core, calendar::import_call(&command.path).into()).await?.text)
}

async fn export_calendar(core: Arc<Core>, _: ExportCalendar) -> Result<String> {
    blocking(move || calendar::export(&core.state)).await
}

async fn save_calendar(core: Arc<Core>, SaveCalendar { path }: SaveCalendar) -> Result<()> {
    super::data::check_ending(&path, &["ics"])?;
    super::data::check_target(&core, &path).await?;
    blocking(move || {
        let text = calendar::export(&core.state)?;
        ember_state::export::write(&path, |file| file.write_all(text.as_bytes()))
    })
    .await
}

async fn parse_time(core: Arc<Core>, ParseTime { text, over }: ParseTime) -> Result<Option<TypedTime>> {
    let now = ember_tools::now(&core.state, ember_language::Language::English);
    Ok(ember_language::when::typed(&text, over, &now))
}

//! What Ember remembers, and the background agents.

use std::sync::Arc;

use ember_mind::{Doomed, Mind};
use ember_protocol::{
    Consolidate, EditFact, Error, Event, Fact, ForgetFact, GetMind, ListFacts, MindView, PinFact, Recalled, ResetAgent,
    Result, SearchMemory, Topic,
};

use super::Table;
use crate::core::Core;
use crate::{blocking, damaged_copies};

pub(super) fn register(table: &mut Table) {
    table.add(list);
    table.add(edit);
    table.add(pin);
    table.add(forget);
    table.add(search);
    table.add(consolidate);
    table.add(view);
    table.add(reset);
}

async fn list(core: Arc<Core>, command: ListFacts) -> Result<Vec<Fact>> {
    blocking(move || core.mind.facts(&command.text)).await
}

async fn edit(core: Arc<Core>, command: EditFact) -> Result<()> {
    change(&core, move |mind| mind.edit_fact(&command.fact, &command.text)).await
}

async fn pin(core: Arc<Core>, PinFact { fact, pinned }: PinFact) -> Result<()> {
    change(&core, move |mind| if pinned { mind.pin_fact(&fact) } else { mind.unpin_fact(&fact) }).await
}

async fn forget(core: Arc<Core>, command: ForgetFact) -> Result<()> {
    let forgotten = change(&core, |mind| mind.forget(&Doomed { facts: vec![command.fact], ..Doomed::default() })).await;
    core.library.forget_prompts();
    [Topic::Conversations, Topic::Activity].into_iter().for_each(|topic| core.changed(topic));
    damaged_copies::offer_to_delete(&core).await;
    forgotten
}

async fn search(core: Arc<Core>, command: SearchMemory) -> Result<Recalled> {
    blocking(move || core.mind.search(&command.text, command.limit as usize)).await
}

async fn consolidate(core: Arc<Core>, _: Consolidate) -> Result<u32> {
    core.try_fetch_embedder().await;
    let consolidated = core.closing.run_until_cancelled(core.mind.consolidate()).await;
    core.changed(Topic::Memory);
    if let waiting @ 1.. = core.mind.awaiting_a_model()? {
        let text = format!(
            "Learning facts takes a local model that reads well, such as smollm3-3b. Messages that wait for one: {waiting}."
        );
        core.emit(Event::Notice { text });
    }
    Ok(consolidated.ok_or_else(Error::stopped)?? as u32)
}

async fn view(core: Arc<Core>, _: GetMind) -> Result<MindView> {
    blocking(move || core.mind.view()).await
}

async fn reset(core: Arc<Core>, command: ResetAgent) -> Result<()> {
    change(&core, move |mind| mind.reset(command.agent)).await
}

async fn change<T: Send + 'static>(core: &Core, change: impl FnOnce(&Mind) -> Result<T> + Send + 'static) -> Result<T> {
    let mind = core.mind.clone();
    let changed = blocking(move || change(&mind)).await;
    [Topic::Memory, Topic::Ahead].into_iter().for_each(|topic| core.changed(topic));
    changed
}

//! Builds the index of the granted folders between turns, and tells the shell how far it has come.

use std::sync::Arc;
use std::time::{Duration, Instant};

use ember_protocol::{Result, Topic};
use ember_tools::documents::index;

use crate::blocking;
use crate::core::Core;

/// How often the folders are looked at. A search looks too, so this only spares it the reading.
const TICK: Duration = Duration::from_secs(120);

/// How often the shell hears of progress, and how soon a new folder or the end of a turn is noticed.
const BEAT: Duration = Duration::from_millis(500);

/// Indexes the folders now, and again as they change, until Ember closes.
pub(super) async fn run(core: Arc<Core>) {
    let conditions = || (core.state.settings.get().folders.clone(), core.finder.is_installed());
    while !core.closing.is_cancelled() {
        let (seen, shared) = (conditions(), core.clone());
        if let Err(error) = blocking(move || pass(&shared)).await {
            tracing::warn!(code = ?error.code, "the folders couldn't be indexed");
        }
        let rested = Instant::now() + TICK;
        while Instant::now() < rested && conditions() == seen && !core.closing.is_cancelled() {
            core.closing.run_until_cancelled(tokio::time::sleep(2 * BEAT)).await;
        }
        if conditions().0 != seen.0 {
            // The command or an editor may have changed them, which the shell hears of in no other way.
            core.changed(Topic::Settings);
        }
    }
}

fn pass(core: &Core) -> Result<()> {
    let (state, folders) = (&core.state, core.state.settings.get().folders.clone());
    let _indexing = state.home.lock(index::LOCK)?;
    let (before, mut told) = (state.store.index_progress()?, None::<Instant>);
    let updated = index::update(state, &*core.finder, |_| {
        if told.is_none_or(|told| told.elapsed() > BEAT) {
            core.changed(Topic::Index);
            told = Some(Instant::now());
        }
        // A turn needs the cores.
        while !core.drivers.lock().is_empty() && !core.closing.is_cancelled() {
            std::thread::sleep(BEAT);
        }
        !core.closing.is_cancelled() && state.settings.get().folders == folders
    });
    let after = state.store.index_progress()?;
    if told.is_some() || after != before {
        core.changed(Topic::Index);
    }
    if after.passages > 0 && core.finder.is_installed() && !core.closing.is_cancelled() {
        // So that no question waits for it to load.
        core.finder.embed(&[])?;
    }
    updated
}

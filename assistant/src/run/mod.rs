//! Drives runs. All that it knows about a run is in the store, so any process can pick a run up at any point.

mod approval;
mod bus;
mod driver;
mod ending;
mod intake;
mod start;
mod worker;
mod written;

use std::sync::Arc;

use ember_protocol::{ConversationId, Result, RunId};

use crate::core::Core;
use crate::core::drivers::Handle;
pub(crate) use approval::decide;
pub(crate) use intake::validate;
pub(crate) use start::{staff, start, start_plan};

/// Carries a run on from what the store holds, until it ends or only the user can move it.
pub(crate) fn drive(core: &Arc<Core>, run: &RunId) {
    let mut drivers = core.drivers.lock();
    if let Some(handle) = drivers.get(run) {
        handle.wake.notify_one();
        return;
    }
    let handle = Arc::new(Handle::default());
    drivers.insert(run.clone(), handle.clone());
    let (core, run) = (core.clone(), run.clone());
    core.tasks.clone().spawn(async move {
        let _attending = core.mind.attend();
        loop {
            driver::drive(&core, &run, &handle).await;
            // Under the lock, so that a wake that came while the driver was ending is not lost.
            let mut drivers = core.drivers.lock();
            if futures::FutureExt::now_or_never(handle.wake.notified()).is_none() {
                drivers.remove(&run);
                break;
            }
        }
        handle.at_rest.cancel();
    });
}

/// Waits until this process has nothing more to do for a run.
pub(crate) async fn at_rest(core: &Core, run: &RunId) {
    let handle = core.drivers.lock().get(run).cloned();
    if let Some(handle) = handle {
        handle.at_rest.cancelled().await;
    }
}

/// Stops a run, wherever it is being driven, and keeps what its steps have written.
pub(crate) async fn stop(core: &Core, run: &RunId) -> Result<()> {
    if let Some(handle) = core.drivers.lock().get(run) {
        handle.stop.cancel();
    }
    at_rest(core, run).await;
    ending::finish(core, run, ending::Cause::Stopped).await
}

/// Stops the runs of a conversation.
pub(crate) async fn stop_all_in(core: &Core, conversation: &ConversationId) -> Result<()> {
    for run in core.state.store.open_runs()? {
        if core.state.store.run(&run)?.head.conversation.as_ref() == Some(conversation) {
            stop(core, &run).await?;
        }
    }
    Ok(())
}

/// Ends a run that cannot go on.
pub(crate) async fn fail(core: &Arc<Core>, run: &RunId, error: ember_protocol::Error) -> Result<()> {
    ending::finish_when_possible(core, run, ending::Cause::Failed(error)).await
}

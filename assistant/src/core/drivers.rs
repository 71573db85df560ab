//! The runs that this process is driving.

use std::collections::HashMap;
use std::sync::Arc;

use ember_protocol::RunId;
use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;

/// Each driven run's handle.
pub(crate) type Drivers = Mutex<HashMap<RunId, Arc<Handle>>>;

/// The way to a run's driver.
#[derive(Default)]
pub(crate) struct Handle {
    /// The store changed: look again.
    pub wake: Notify,
    pub stop: CancellationToken,
    /// The driver has ended.
    pub at_rest: CancellationToken,
}

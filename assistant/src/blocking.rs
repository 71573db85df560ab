//! Blocking work, called from async code.

use ember_protocol::{Error, Result};

/// Runs work that blocks on a thread where it holds nothing up.
pub(crate) async fn blocking<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(|_| Error::failed("That crashed. The log has the place."))?
}

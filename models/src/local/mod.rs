//! Models in Ember's own process: the catalog, downloads, and the engine behind the `Model` trait.

mod bare;
mod bench;
mod catalog;
mod chat;
mod devices;
mod download;
mod finder;
mod guest;
mod install;
mod library;
mod machine;
mod pace;
mod prompts;
mod recommendation;
mod residence;
mod speech;
#[cfg(test)]
mod tests;
mod tool_calls;

use ember_engine::Cancel;
use ember_protocol::{Error, Result};

pub use bare::BareRequest;
pub use bench::{Speeds, Workload};
pub use library::{Library, Pulled};
pub use machine::size;
pub use speech::Hearing;
pub use tool_calls::Calling;

/// Runs long work off the async threads. Dropping the future raises the work's flag.
async fn blocking<T: Send + 'static>(work: impl FnOnce(&Cancel) -> Result<T> + Send + 'static) -> Result<T> {
    struct CancelOnDrop(Cancel);
    impl Drop for CancelOnDrop {
        fn drop(&mut self) {
            self.0.cancel();
        }
    }
    let guard = CancelOnDrop(Cancel::new());
    let cancel = guard.0.clone();
    let done = tokio::task::spawn_blocking(move || work(&cancel)).await;
    done.map_err(|error| Error::failed(format!("The model's work broke off: {error}.")))?
}

/// An engine's failure as a sentence with a code.
fn worded(error: ember_engine::Error) -> Error {
    use ember_engine::Error::*;
    let mut sentence = format!("{error}.");
    if let Some(first) = sentence.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    match error {
        Cancelled => Error::stopped(),
        Io { path, source } => Error::io(format_args!("use {}", path.display()), &source),
        Damaged(_) | SelfCheck(_) => Error::damaged(sentence),
        Unsupported(_) | ContextOverflow { .. } => Error::bad_input(sentence),
        _ => Error::failed(sentence),
    }
}

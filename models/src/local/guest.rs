//! A model beside the chosen one, which is in memory only while it is used and a little longer.

use std::sync::{Arc, Weak};
use std::time::Duration;

use ember_protocol::Result;
use tokio::sync::Mutex;

/// It leaves after a whole such time in which nobody asked for it.
const STAY: Duration = Duration::from_millis(if cfg!(test) { 20 } else { 5 * 60_000 });

pub(super) struct Guest<T>(Arc<Mutex<Option<Visit<T>>>>);

struct Visit<T> {
    id: String,
    model: Arc<T>,
    was_asked_for: bool,
}

impl<T> Default for Guest<T> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<T: Send + Sync + 'static> Guest<T> {
    /// The model `id`, which `load` brings unless it is there. It takes the place of any other, once that is free.
    pub async fn get(&self, id: &str, load: impl Future<Output = Result<T>>) -> Result<Arc<T>> {
        let mut slot = self.0.lock().await;
        if let Some(visit) = slot.as_mut().filter(|visit| visit.id == id) {
            visit.was_asked_for = true;
            return Ok(visit.model.clone());
        }
        while slot.as_ref().is_some_and(|visit| Arc::strong_count(&visit.model) > 1) {
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
        *slot = None;
        let model = Arc::new(load.await?);
        *slot = Some(Visit { id: id.to_owned(), model: model.clone(), was_asked_for: false });
        tokio::spawn(see_out(Arc::downgrade(&self.0), Arc::downgrade(&model)));
        Ok(model)
    }
}

async fn see_out<T>(slot: Weak<Mutex<Option<Visit<T>>>>, model: Weak<T>) {
    loop {
        tokio::time::sleep(STAY).await;
        let Some(slot) = slot.upgrade().filter(|_| model.strong_count() > 0) else { return };
        let is_idle = |visit: &mut Visit<T>| !std::mem::take(&mut visit.was_asked_for) && model.strong_count() == 1;
        slot.lock().await.take_if(is_idle);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_guest_is_shared_while_it_is_wanted_and_then_leaves() {
        let guest = Guest::default();
        let held = guest.get("a", async { Ok(1) }).await.unwrap();
        tokio::time::sleep(3 * STAY).await;
        assert_eq!(*guest.get("a", async { Ok(2) }).await.unwrap(), 1);
        assert!(tokio::time::timeout(STAY, guest.get("b", async { Ok(3) })).await.is_err(), "two at once");
        let model = Arc::downgrade(&held);
        drop(held);
        while model.strong_count() > 0 {
            tokio::time::sleep(STAY).await;
        }
        assert_eq!(*guest.get("a", async { Ok(4) }).await.unwrap(), 4);
    }
}

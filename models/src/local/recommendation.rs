//! Tells the user once of a better model. The one in use stays in use.

use ember_protocol::{ModelEntry, Result};
use ember_state::files;

use super::Library;

impl Library {
    /// The recommended model, if it is better than the one in use, isn't downloaded, and is news to the user.
    ///
    /// Nothing is known to be better than the user's own file, and `EMBER_MODEL` is no lasting choice.
    pub fn better_model(&self) -> Option<ModelEntry> {
        let shared = &self.0;
        if !self.has_chat() || shared.named.lock().is_some() {
            return None;
        }
        let (used, best) = (shared.choice().ok()?.entry?, shared.catalog.recommended(shared.machine));
        let was_told = files::read_text(&shared.state.home.recommendation()).is_ok_and(|id| id == best.id);
        if was_told || !shared.catalog.is_better(best, used) {
            return None;
        }
        self.list().into_iter().find(|model| model.recommended && model.fits && !model.installed)
    }

    /// Notes that the user knows of the recommended model. A later recommendation is news again.
    pub fn dismiss_better_model(&self) -> Result<()> {
        let best = self.0.catalog.recommended(self.0.machine);
        files::write_atomically(&self.0.state.home.recommendation(), best.id.as_bytes())
    }
}

//! The present, by the user's clock and settings.

use ember_language::Language;
use ember_language::when::Now;
use ember_state::State;

/// The present, for a user who writes in `language`.
pub fn now(state: &State, language: Language) -> Now {
    Now::new(state.clock.now(), state.date_order(language), language)
}

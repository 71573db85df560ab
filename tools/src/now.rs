//! The present, by the user's clock and settings.

use ember_language::Language;
use ember_language::when::Now;
use ember_language::words::among;
use ember_protocol::DateOrder;
use ember_state::State;

/// The present, for a user who writes in `language`. Only English leaves the date order to the system's locale.
pub fn now(state: &State, language: Language) -> Now {
    let order = match state.settings.get().profile.date_order {
        DateOrder::Auto if language == Language::English && is_month_first_locale() => DateOrder::MonthFirst,
        DateOrder::Auto => DateOrder::DayFirst,
        chosen => chosen,
    };
    Now::new(state.clock.now(), order, language)
}

fn is_month_first_locale() -> bool {
    ember_state::system_locale().split(['-', '.']).skip(1).any(|region| among(region, "US PH CA CN JP KR TW HU"))
}

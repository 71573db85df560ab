//! From a question about the weather to a place and its days.

use chrono::NaiveDate;
use ember_language::when::{self, Now};
use ember_language::{sentences, words};
use ember_protocol::{Labels, ToolName};
use ember_tools::{arguments, web};

use crate::errand::lookups::Weather;
use crate::resolve::outcome::{Halt, Resolved};
use crate::resolve::scene::Scene;
use crate::resolve::shared::{is_one_of, last_call, plainly};

const HERE: &str = "here, home, at home, outside, local, local time, my time, our time, my time zone, hier, zu hause, \
    zuhause, draussen, bei mir, meine zeit, meiner zeit, ici, dehors, chez moi, aqui, aca, casa, en casa, fuera, \
    mi hora, qui, qua, fuori, a casa, ca, em casa, la fora";
const THERE: &str = "there, it, dort, da, la, la bas, alli, alla, ahi, li, ali";

/// How far ahead the service looks.
const MOST_DAYS: i64 = 16;

sentences! {
    ask_place() {
        en: "For which town or city?", de: "Für welchen Ort?", fr: "Pour quelle ville ?",
        es: "¿Para qué ciudad?", it: "Per quale città?", pt: "Para que cidade?",
    }
}

/// Whether a place is wherever the user is.
pub(super) fn is_here(place: &str) -> bool {
    is_one_of(place, HERE)
}

impl Weather {
    pub(crate) async fn resolve(self, scene: &Scene) -> Result<Resolved, Halt> {
        web::require_on(&scene.cx).map_err(plainly)?;
        let home = scene.cx.state.settings.get().profile.city.clone();
        let last = last_call(scene, ToolName::Weather)
            .and_then(|(call, outcome)| Some((arguments::<web::Weather>(&call.arguments).ok()?, &outcome.labels)));
        // "LA" is a city.
        let named = self.place.filter(|place| !is_one_of(place, THERE) || place.starts_with(char::is_uppercase));
        let (place, labels) = match (named, &last) {
            (Some(place), _) if is_here(&place) => (home, Labels::default()),
            (Some(place), _) => (words::tidy(&place), Labels::default()),
            (None, Some((last, labels))) if last.place != home => (last.place.clone(), Labels::clone(labels)),
            (None, _) => (home, Labels::default()),
        };
        if place.is_empty() {
            return Err(Halt::Ask(ask_place(scene.language())));
        }
        // The days stay on this computer, so keeping them brings no label.
        let (from, days) = match (self.when, last) {
            (Some(time), _) => days_of(&time, &scene.now).unzip(),
            (None, Some((last, _))) if last.place != place => (last.from, last.days),
            (None, _) => (None, None),
        };
        Ok(Resolved { labels, ..Resolved::new(ToolName::Weather, &web::Weather { place, from, days }) })
    }
}

/// The first day that is still to come, and how many there are. "Saturday and Sunday" are two.
fn days_of(time: &str, now: &Now) -> Option<(NaiveDate, usize)> {
    let whole = when::read_answer(time, now);
    let parts = when::mentions(time, now).into_iter().map(|(_, phrase)| phrase);
    let ranges: Vec<_> = parts.filter_map(|phrase| phrase.range(now)).collect();
    let spanned = ranges.iter().map(|range| range.0).min().zip(ranges.iter().map(|range| range.1).max());
    let Some((first, end)) = spanned.or_else(|| whole.range(now)) else {
        return Some((whole.due(now).ok()?.date_naive(), 1));
    };
    let first = if end > now.today() { first.max(now.today()) } else { first };
    Some((first, (end - first).num_days().clamp(1, MOST_DAYS) as usize))
}

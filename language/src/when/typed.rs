//! A time that is typed into a field, which may hold another already.

use chrono::{DateTime, TimeDelta};
use chrono_tz::Tz;
use ember_protocol::{Moment, TypedTime};

use super::{Now, Phrase, read_answer};

/// The time in a field that holds nothing else, where "5" is five o'clock. Of `old`, what isn't typed stays.
pub fn typed(text: &str, old: Option<Moment>, now: &Now) -> Option<TypedTime> {
    let phrase = read_answer(text, now);
    let start = match old {
        None => phrase.due(now).ok()?,
        Some(Moment::Time(old)) => over(&phrase, old.with_timezone(&now.zone()), now)?,
        Some(Moment::Day(_)) if !phrase.is_timed() => return whole_days(&phrase, now),
        // A whole day has no hour for "at 3" to be near, so its middle stands in.
        Some(Moment::Day(old)) => over(&phrase, now.midnight(old) + TimeDelta::hours(13), now)?,
    };
    let moment = |time: DateTime<Tz>| Moment::Time(time.fixed_offset());
    let zone = match phrase.kept_zone(now) {
        Some(zone) => Some(zone.name().to_owned()),
        None => phrase.is_timed().then(String::new),
    };
    Some(TypedTime { start: moment(start), end: phrase.ending(start, now).map(moment), zone })
}

fn over(phrase: &Phrase, old: DateTime<Tz>, now: &Now) -> Option<DateTime<Tz>> {
    if phrase.names_day() || !phrase.is_timed() {
        return phrase.replacing(old, now).ok();
    }
    // Seen from the evening before, no hour of the old day is over, so none is put off to another day.
    let eve = Now { time: now.midnight(old.date_naive()) - TimeDelta::seconds(1), ..*now };
    phrase.replacing(old, &eve).ok()
}

fn whole_days(phrase: &Phrase, now: &Now) -> Option<TypedTime> {
    let first = *phrase.days(now).ok().filter(|_| phrase.names_day() && phrase.doubt.is_none())?.first()?;
    let end = phrase.ending(now.midnight(first), now).map(|end| Moment::Day(end.date_naive()));
    Some(TypedTime { start: Moment::Day(first), end, zone: None })
}

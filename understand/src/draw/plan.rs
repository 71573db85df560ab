//! The days of a plan that Ember wrote.

use chrono::{Datelike, NaiveDate, TimeDelta};
use ember_language::pattern;
use ember_language::when::{self, Now};

use super::Dated;

/// A plan's parts, where those are weekdays, or days or weeks from a day that the user names.
pub(super) fn days(plan: &str, instruction: &str, now: &Now) -> Vec<Dated> {
    let asked = when::read(instruction, now).0;
    let first = asked.range(now).map(|(first, _)| first).filter(|_| asked.names_day());
    let hour = asked.due(now).ok().filter(|_| asked.has_hour()).map(|due| due.format(" at %-I:%M%P").to_string());
    let mut next = first.unwrap_or(now.today());
    let mut things = Vec::new();
    for heading in pattern!(r"(?m)^#{2,4} +([^:\n]+): *(.+)$").captures_iter(plan) {
        let (_, [label, title]) = heading.extract();
        let day = match when::read_whole(label, now).and_then(|phrase| phrase.weekday()) {
            Some(weekday) => Some(next + TimeDelta::days(weekday.days_since(next.weekday()).into())),
            None => first.and_then(|first| nth(label, first, now)),
        };
        let Some(day) = day else { continue };
        next = day;
        let when = format!("{day}{}", hour.as_deref().unwrap_or_default());
        things.push(Dated { title: title.replace('\\', ""), when });
    }
    things
}

/// The day on which "Day 3" or "Week 2" begins.
fn nth(label: &str, first: NaiveDate, now: &Now) -> Option<NaiveDate> {
    let (unit, number) = label.trim().rsplit_once(' ')?;
    let each = when::length_in(&format!("1 {unit}"), now).map_or(1, |length| length.days);
    first.checked_add_signed(TimeDelta::days(each * i64::from(number.parse::<u8>().ok()?.checked_sub(1)?)))
}

#[cfg(test)]
mod tests {
    use chrono::TimeZone;
    use ember_protocol::{DateOrder, Language};

    use super::*;

    #[test]
    fn a_plans_parts_get_their_days() {
        let wednesday = chrono_tz::UTC.with_ymd_and_hms(2026, 3, 11, 10, 0, 0).unwrap();
        let now = Now::new(wednesday, DateOrder::DayFirst, Language::English);
        for (labels, instruction, expected) in [
            (["Monday", "Thursday"], "into my diary at 6pm", "2026-03-16 at 6:00pm,2026-03-19 at 6:00pm"),
            (["Day 1", "Day 2"], "into my diary from 3 May", "2026-05-03,2026-05-04"),
            (["Week 1", "Week 2"], "into my diary from 3 May", "2026-05-03,2026-05-10"),
            (["Day 1", "Day 2"], "into my diary", ""),
        ] {
            let plan = labels.map(|label| format!("### {label}: Rowing\n\nText.\n\n")).concat() + "### Budget: 80";
            let times: Vec<String> = days(&plan, instruction, &now).into_iter().map(|day| day.when).collect();
            assert_eq!(times.join(","), expected, "{instruction}");
        }
    }
}

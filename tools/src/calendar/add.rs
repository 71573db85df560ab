//! `calendar.add`.

use chrono::TimeDelta;
use ember_protocol::{Error, Moment, Result};
use ember_state::events::StoredEvent;
use ember_state::swap::Swap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::entry::{instant, when};
use super::ics::{Details, Series};
use super::save::{self, Change};
use crate::caldav;
use crate::everyday::{Everyday, Prepared, Scope, one_line};
use crate::speech::{Halt, Request, ask, pattern, tidy};
use crate::when::{self, Doubt, Now, Phrase};
use crate::wording::{self, capitalized, literal, quoted};

#[derive(Serialize, Deserialize)]
pub(super) struct Add {
    title: String,
    start: Moment,
    end: Option<Moment>,
    location: Option<String>,
    repeats: Option<String>,
    alert_minutes: Option<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    attendees: Vec<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    shared: bool,
}

impl Everyday for Add {
    const NAME: &str = "calendar.add";
    const DESCRIPTION: &str = "Adds an event to the user's calendar.";
    const PARAMETERS: &[&str] = &[
        "title: string",
        "start: string, An RFC 3339 time, or a date for a whole day",
        "end?: string",
        "location?: string",
        "repeats?: string, An iCalendar rule such as FREQ=WEEKLY",
        "alert_minutes?: integer, How long before the start to alert",
        "attendees?: strings, Mail addresses",
        "shared?: boolean, Put it on the shared calendar",
    ];

    fn understand(request: &Request, scope: &Scope) -> Result<Self, Halt> {
        let now = &scope.now;
        let (alert_minutes, text) = take_alert(&request.text, now);
        let address = pattern!(r"[a-z0-9._%+-]+@[a-z0-9-]+(?:\.[a-z0-9-]+)+");
        let attendees = address.find_iter(&text).map(|found| found.as_str().to_owned()).collect();
        let shared = caldav::is_meant(&text, &scope.cx);
        let (phrase, rest) = when::read(&text, now);
        let (title, location) = title_and_place(&rest);
        let is_venue = |place: &&String| {
            !when::zone::is_abbreviation(place) && !text.to_lowercase().contains(&format!("{place} time"))
        };
        let location =
            location.or_else(|| phrase.place.as_ref().filter(is_venue).map(|place| when::zone::title(place)));
        let title =
            request.answer("title").map(tidy).or(title).ok_or_else(|| ask("title", "What should I call the event?"))?;
        let phrase = request.amend(phrase, now);
        let (start, end) =
            times(&phrase, &title, now).map_err(|doubt| ask("when", doubt.question(now.language, "When is it?")))?;
        let first = instant(start, now)?.with_timezone(&now.zone());
        Ok(Self {
            title: capitalized(&title),
            start,
            end,
            location,
            repeats: phrase.repeats(first, now),
            alert_minutes,
            attendees,
            shared,
        })
    }

    fn prepare(self, scope: &Scope) -> Result<Prepared> {
        let now = &scope.now;
        let title = one_line(&self.title, "An event's title")?;
        let end = checked_end(self.start, self.end, TimeDelta::hours(1), now)?;
        let location = self.location.filter(|place| !place.trim().is_empty());
        let details = Details {
            title: Some(title.clone()),
            times: Some((self.start, end)),
            location,
            alert_minutes: self.alert_minutes,
        };
        let series =
            Series::new(&details, self.repeats.as_deref().filter(|rule| !rule.is_empty()), &self.attendees, now)?;

        let mut detail = when(self.start, end, now);
        detail.extend(series.describe_rule(now).map(|rule| format!(", repeating {rule}")));
        detail.extend(details.location.map(|place| format!(", at {}", literal(&place))));
        detail.extend(self.alert_minutes.map(|minutes| format!(", with {}", alert_words(minutes))));
        let remote = self.shared.then(|| caldav::new_place(&scope.cx)).transpose()?;
        let calendar = if self.shared { "the shared calendar" } else { "your calendar" };
        let can_invite = !self.attendees.is_empty() && !scope.cx.state.settings.get().mail.smtp_url.is_empty();
        let offer = if can_invite { " Nobody is invited until you say “email the invitations”." } else { "" };
        let change = Change {
            swap: Swap::add(StoredEvent { remote, ..series.stored(None, &scope.labels) }),
            verb: "Add",
            confirmation: format!("{} is on {calendar} {detail}.{offer}", quoted(&title)),
            undone: format!("I took {} off your calendar.", quoted(&title)),
            detail: format!("{title}\n{}", capitalized(&detail)),
            title,
            times: details.times,
        };
        Ok(change.prepare())
    }

    fn undo(record: &Value, scope: &Scope) -> Result<()> {
        save::undo(record, scope)
    }
}

fn times(phrase: &Phrase, title: &str, now: &Now) -> Result<(Moment, Option<Moment>), Doubt> {
    let is_occasion =
        pattern!(r"\b(?:birthday|anniversary|holidays?|vacation|day off)$|^(?:holiday|vacation|day off)\b")
            .is_match(title);
    let day = phrase.range(now).map(|(day, _)| day).filter(|&day| day >= now.today() && !phrase.is_timed());
    let start = match (phrase.due(now), day) {
        (Err(Doubt::WhatTime), Some(today))
            if is_occasion || phrase.length.is_some_and(|length| length.seconds == 0) =>
        {
            now.midnight(today)
        }
        (due, _) => due?,
    };
    let end = phrase.ending(start, now);
    if !phrase.is_timed() && (is_occasion || end.is_some_and(|end| end.date_naive() > start.date_naive())) {
        return Ok((Moment::Day(start.date_naive()), end.map(|end| Moment::Day(end.date_naive()))));
    }
    Ok((Moment::Time(start.fixed_offset()), end.map(|end| Moment::Time(end.fixed_offset()))))
}

/// The end as given, if it fits the start, or else `usual` after it. An all-day event lasts at least a day.
pub(super) fn checked_end(start: Moment, end: Option<Moment>, usual: TimeDelta, now: &Now) -> Result<Moment> {
    let first = instant(start, now)?;
    match (start, end) {
        (_, Some(end)) if instant(end, now)? < first => Err(Error::bad_input("An event can't end before it starts.")),
        (Moment::Day(day), Some(Moment::Day(end))) => Ok(Moment::Day(end.max(day + TimeDelta::days(1)))),
        (Moment::Time(_), Some(end @ Moment::Time(_))) => Ok(end),
        (_, Some(_)) => Err(Error::bad_input("An event's start and end are both dates or both times.")),
        (Moment::Day(day), None) => {
            Ok(Moment::Day(day + TimeDelta::days((usual + TimeDelta::hours(1)).num_days().max(1))))
        }
        (Moment::Time(time), None) => Ok(Moment::Time(time + usual)),
    }
}

/// The minutes of "and remind me 15 minutes before" or "with an alert", and the text without that.
pub(super) fn take_alert(text: &str, now: &Now) -> (Option<u32>, String) {
    let alert = pattern!(
        r"[,;.]?\s*(?:\b(?:and|with|set|add) )*(?:",
        r"\b(?:(?:remind|alert|notify|warn|ping) me|an? (?:alert|reminder|alarm|notification))(?: about it)? ([\w .]{1,25}?) (?:before(?:hand| it starts| it)?|ahead|earlier|early|in advance)\b",
        r"|\bwith an? ([\w-]+[ -](?:min|minute|hour|day)s? )?(?:alert|reminder|alarm|notification|warning)\b)"
    );
    let Some(found) = alert.captures(text) else { return (None, text.to_owned()) };
    let length =
        found.get(1).or(found.get(2)).and_then(|words| when::length_in(&words.as_str().replace("the ", "a "), now));
    let minutes = length.map_or(Some(15), |length| length.delta().num_minutes().try_into().ok());
    (minutes, alert.replace(text, " ").into_owned())
}

pub(super) fn alert_words(minutes: u32) -> String {
    match minutes {
        0 => "an alert at the start".to_owned(),
        _ => format!("an alert {} before", wording::length(TimeDelta::minutes(minutes.into()))),
    }
}

fn title_and_place(text: &str) -> (Option<String>, Option<String>) {
    let calendar =
        pattern!(r"\b(?:to|on|onto|in|into) (?:my |the |our )?(?:\w+ )?(?:calendar|schedule|agenda|diary)\b");
    let opening = pattern!(
        r"^\W*(?:i (?:need|want|have|would like) to )?",
        r"(?:(?:add|put|schedule|book|create|make|set up|set|arrange|plan|pencil|block|mark|reserve|enter|new|note|i have|i've got|we have|there's|there is)",
        r"(?: in| out| off| down)?\b\W*)?(?:(?:an?|my|the|some) )?(?:new )?",
        r"(?:(?:calendar )?(?:event|entry)\b\W*|(?:time|appointment|meeting) (?:called|named|titled) |(?:time|appointment) (?:for|to) )?",
        r"(?:(?:called|named|titled|for|that|as|i have|with the title) )*(?:(?:an?|my|the) )?"
    );
    let trailing = pattern!(r"(?:[\s,]+(?:and )?(?:(?:put|add) (?:it|that|this)|is|are|for|on|in|at|from|and))+\W*$");
    let text = calendar.replace_all(text, " ");
    // In "book club" and "plan review", the first word is no verb.
    let is_all_title =
        pattern!(r"^\W*(?:book|plan|block|note) (?:club|group|fair|launch|review|party)\b").is_match(&text);
    let text = if is_all_title { text.trim().into() } else { opening.replace(text.trim(), "") };
    let text = tidy(&trailing.replace(&text, ""));
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    // "Lunch at Nopa with Ana": the place ends where the company begins.
    let placed = pattern!(r"^(.+?) (?:at |in ((?:the )?(?:conference )?room\b))(.*?)((?: with | about | to ).*)?$")
        .captures(&text);
    let placed = placed.filter(|found| !pattern!(r"\b(?:look|looking|work|stay)$").is_match(&found[1]));
    let (title, place) = placed.map_or((text.clone(), None), |found| {
        let part = |index| found.get(index).map_or("", |part| part.as_str());
        (format!("{}{}", part(1), part(4)), Some(tidy(&format!("{}{}", part(2), part(3)))))
    });
    (
        Some(title).filter(|title| !pattern!(r"^(?:it|that|this|something|an?|)$").is_match(title)),
        place.filter(|place| !place.is_empty()),
    )
}

//! Invitations to a calendar event, as mail programs answer them (RFC 6047).

use ember_protocol::{Error, EventId, Result, Said};
use lettre::message::Mailbox;

use super::account;
use super::letter::Letter;
use crate::calendar::entry::pointed_at;
use crate::calendar::ics::{self, Property, Series};
use crate::speech::{Halt, Request, pattern};
use crate::when;
use crate::{Context, LastCall};

/// A letter to the attendees of the event that the words name, or else of the one last spoken of.
pub(super) fn letter(said: &Said, last: Option<&LastCall>, cx: &Context) -> Result<Letter, Halt> {
    let now = crate::now(&cx.state, ember_language::Language::English);
    let named = pattern!(r"^invite .+? (?:to|for) (.+)|\bfor (.+?)(?: to .*)?$|\bto ((?:the|my|our) .+)");
    let request = Request::new(said.clone(), last.cloned());
    let words = named.captures(&request.text).and_then(|found| found.iter().skip(1).flatten().next());
    let entry =
        pointed_at(&when::read(words.map_or("it", |words| words.as_str()), &now), &request, &cx.state.store, &now)?;
    let series = Series::of(&entry.event)?;
    let attendees = series.events.iter().take(1).flat_map(|event| event.all("ATTENDEE"));
    let own = account::sender(cx)?.email.to_string();
    let addresses =
        attendees.filter_map(|attendee| attendee.value.split_once(':')).map(|(_, address)| address.to_owned());
    let title = &entry.instance.title;
    let rule = series.describe_rule(&now).map(|rule| format!(", repeating {rule}")).unwrap_or_default();
    let place = entry.instance.location.as_ref().map(|place| format!(", at {place}")).unwrap_or_default();
    Ok(Letter {
        to: addresses.filter(|address| !address.eq_ignore_ascii_case(&own)).collect(),
        subject: format!("Invitation: {title}"),
        body: format!("You're invited to {title} {} ({}){rule}{place}.", entry.when(&now), now.zone()),
        invitation: Some(entry.event.id.clone()),
        ..Letter::default()
    })
}

/// The event as a request to attend. It carries no more than a guest needs: no notes, and none of the user's alerts.
pub(super) fn calendar_file(event: &EventId, guests: &[Mailbox], cx: &Context) -> Result<String> {
    const SHARED: [&str; 11] = [
        "UID",
        "SUMMARY",
        "LOCATION",
        "DTSTART",
        "DTEND",
        "DURATION",
        "RRULE",
        "RDATE",
        "EXDATE",
        "RECURRENCE-ID",
        "SEQUENCE",
    ];
    let stored =
        cx.state.store.event(event)?.ok_or_else(|| Error::not_found("That event is no longer on your calendar."))?;
    let (mut series, organizer) = (Series::of(&stored)?, account::sender(cx)?.email);
    let stamp = cx.state.clock.now().to_utc().format("%Y%m%dT%H%M%SZ").to_string();
    for event in &mut series.events {
        event.children.clear();
        event.properties.retain(|property| SHARED.contains(&property.name.as_str()) || property.name == "STATUS");
        event.set(Property::new("DTSTAMP", &stamp));
        event.set(Property::new("ORGANIZER", format!("mailto:{organizer}")));
        let attendee =
            |guest: &Mailbox| Property::new("ATTENDEE", format!("mailto:{}", guest.email)).with("RSVP", "TRUE");
        event.properties.extend(guests.iter().map(attendee));
    }
    let mut calendar = ics::calendar([&series]);
    calendar.set(Property::new("METHOD", "REQUEST"));
    Ok(calendar.to_string())
}

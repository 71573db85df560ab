//! Invitations to a calendar event, as mail programs answer them (RFC 6047).

use ember_protocol::{Error, EventId, Result, ThingId};
use lettre::message::Mailbox;

use super::letter::Letter;
use super::{account, says};
use crate::Context;
use crate::calendar::entry;
use crate::calendar::ics::{self, Property, Series};

/// A letter that invites an event's own attendees to it. It blocks.
pub fn invitation(event: &ThingId, cx: &Context) -> Result<Letter> {
    let ThingId::Event { id, start } = event else { return Err(Error::bad_input("Only an event has guests.")) };
    let (now, language) = (cx.now(), cx.language);
    let entry = entry::by_id(&cx.state.store, id, Some(*start), &now)?;
    let series = Series::of(&entry.event)?;
    let attendees = series.events.iter().take(1).flat_map(|event| event.all("ATTENDEE"));
    let own = account::sender(cx)?.email.to_string();
    let addresses =
        attendees.filter_map(|attendee| attendee.value.split_once(':')).map(|(_, address)| address.to_owned());
    let title = &entry.instance.title;
    let rule = series.describe_rule(&now).map(|rule| says::repeating(language, rule)).unwrap_or_default();
    let place = entry.instance.location.as_ref().map(|place| says::at_place(language, place)).unwrap_or_default();
    Ok(Letter {
        to: addresses.filter(|address| !address.eq_ignore_ascii_case(&own)).collect(),
        subject: says::invitation(language, title),
        body: says::invited(language, title, format!("{} ({}){rule}{place}", entry.when(&now), now.zone())),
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

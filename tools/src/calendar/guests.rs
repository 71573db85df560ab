//! Who hears of a change to a shared event. A scheduling server (RFC 6638) mails them by itself.

use ember_protocol::{Result, Settings};
use ember_state::events::StoredEvent;

use super::ics::{Property, Series};

/// An event's organizer or one of its attendees.
struct Person {
    address: String,
    name: Option<String>,
    /// `SCHEDULE-AGENT` leaves telling them to the server.
    is_told_by_server: bool,
}

impl Person {
    fn of(property: &Property) -> Self {
        let mailto = property.value.split_once(':').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("mailto"));
        // iCloud names its own users by a path, with the address beside it.
        let address = mailto.map(|(_, address)| address).or(property.parameter("EMAIL")).unwrap_or(&property.value);
        let name = property.parameter("CN").filter(|name| !name.is_empty() && !name.eq_ignore_ascii_case(address));
        let agent = property.parameter("SCHEDULE-AGENT").unwrap_or_default().to_uppercase();
        Self {
            address: address.to_lowercase(),
            name: name.map(str::to_owned),
            is_told_by_server: !matches!(agent.as_str(), "CLIENT" | "NONE"),
        }
    }

    fn line(&self) -> String {
        let text = self.name.as_ref().map_or(self.address.clone(), |name| format!("{name} <{}>", self.address));
        format!("\n{}", text.replace(char::is_control, " "))
    }
}

/// A dialog's paragraph that names who is told, if anyone is. `versions` are the event before and after the change.
pub(super) fn notice<'a>(
    versions: impl Iterator<Item = &'a StoredEvent>,
    settings: &Settings,
) -> Result<Option<String>> {
    let (mut organizers, mut attendees) = (Vec::new(), Vec::new());
    for version in versions {
        for event in Series::of(version)?.events {
            organizers.extend(event.all("ORGANIZER").map(Person::of));
            attendees.extend(event.all("ATTENDEE").map(Person::of));
        }
    }
    if attendees.is_empty() {
        return Ok(None);
    }
    let own = [crate::mail::bare_address(&settings.mail.address), settings.caldav.username.clone()];
    let is_user = |person: &Person| own.iter().any(|own| own.eq_ignore_ascii_case(&person.address));
    // A guest's change goes to the organizer alone. Where the user's part is unknown, everyone is named.
    let is_guest = !organizers.is_empty() && !organizers.iter().any(is_user) && attendees.iter().any(is_user);
    let mut told = organizers;
    if !is_guest {
        told.append(&mut attendees);
    }
    told.retain(|person| person.is_told_by_server && !is_user(person));
    told.sort_by(|a, b| a.address.cmp(&b.address));
    told.dedup_by(|a, b| a.address == b.address);
    let lines: String = told.iter().map(Person::line).collect();
    Ok((!told.is_empty()).then(|| format!("The calendar's server may send mail about this to:{lines}")))
}
